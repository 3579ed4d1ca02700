"""Keeps a board's panels in step with its story, and the panels of beats that were cut in case they come back."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from storyboarder.board.limits import check_beats, check_panels
from storyboarder.board.model import Board
from storyboarder.board.overlay_edits import follow_supers
from storyboarder.board.panel import Panel, Parked
from storyboarder.board.sound_anchors import beats_with_sound, follow_panels
from storyboarder.story.model import Beat, Story, new_id
from storyboarder.story.supers import find_supers, labelled_actions


def match_panels(board: Board, story: Story, earlier: Board | None = None, added: Iterable[Panel] = ()) -> Board:
    """Give every beat of `story` its panels, and park the worked-on panels of beats that are gone."""
    check_beats(len(story.beats))
    earlier = earlier or board
    now, then = by_beat([*board.panels, *added]), by_beat(earlier.panels)
    words_then = {beat.id: beat.caption for beat in earlier.story.beats}
    words_now = {beat.id: beat.caption for beat in board.story.beats}
    actions_then, actions_now, actions = (labelled_actions(each.beats) for each in (earlier.story, board.story, story))
    parked_by_caption: dict[str, list[Panel]] = {}
    for item in board.parked:
        parked_by_caption.setdefault(item.caption, []).append(item.panel)
    placed: dict[str, Panel] = {}
    for beat in story.beats:
        came_back = words_then.get(beat.id) == beat.caption != words_now.get(beat.id)
        own = then[beat.id] if came_back else now.get(beat.id) or then.get(beat.id)
        if own is None:  # The beat is new, but its words may have been cut and pasted.
            found = [panel for panel in parked_by_caption.get(beat.caption, []) if panel.id not in placed]
            own = [replace(panel, beat=beat.id) for panel in found if panel.beat == found[-1].beat]
        own = [panel for panel in own if panel.id not in placed]
        known = actions_now if beat.id in actions_now and not came_back else actions_then
        was = known.get(beat.id, actions[beat.id]) if own else ""
        own = own or [Panel(new_id(), beat.id)]
        if was != actions[beat.id]:  # A beat's supers go on its first shot.
            own[0] = follow_supers(own[0], find_supers(was), find_supers(actions[beat.id]))
        placed |= {panel.id: panel for panel in own}

    parked = [item for item in board.parked if item.panel.id not in placed]
    with_sound = beats_with_sound(board)
    for panel in board.panels:
        if panel.id not in placed and (panel.is_worked_on or panel.beat in with_sound):
            captions = dict.fromkeys([words_then.get(panel.beat, words_now[panel.beat]), words_now[panel.beat]])
            parked += [Parked(caption, panel) for caption in captions]
    return follow_panels(board, with_panels(replace(board, story=story, parked=tuple(parked)), placed.values()))


def match_panels_between(board: Board, story: Story, head: int, tail: int, earlier: Board) -> Board:
    """A quicker `match_panels`, for a story whose first `head` and last `tail` beats are unchanged."""
    check_beats(len(story.beats))
    old, new = (version.beats[head : len(version.beats) - tail] for version in (board.story, story))
    ids = {beat.id for beat in old + new}

    def part(whole: Board, beats: Iterable[Beat]) -> Board:
        panels = tuple([panel for panel in whole.panels if panel.beat in ids])
        return replace(whole, story=Story(beats=tuple(beats)), panels=panels)

    now = part(board, old)
    start = next((index for index, panel in enumerate(board.panels) if panel.beat in ids), 0)
    after = match_panels(now, Story(beats=new), part(earlier, [beat for beat in earlier.story.beats if beat.id in ids]))
    panels = board.panels[:start] + after.panels + board.panels[start + len(now.panels) :]
    return follow_panels(board, with_panels(replace(after, story=story, clips=board.clips), panels))


def with_panels(board: Board, panels: Collection[Panel]) -> Board:
    check_panels(len(panels))
    return replace(board, panels=tuple(panels))


def parked(board: Board) -> list[Parked]:
    """Returns each parked panel once, with the last caption that it had. The latest comes first."""
    return list({item.panel.id: item for item in board.parked}.values())[::-1]


def discard(board: Board, panel_ids: Collection[str]) -> Board:
    return replace(board, parked=tuple(item for item in board.parked if item.panel.id not in panel_ids))


def by_beat(panels: Iterable[Panel]) -> dict[str, list[Panel]]:
    grouped: dict[str, list[Panel]] = {}
    for panel in panels:
        grouped.setdefault(panel.beat, []).append(panel)
    return grouped
