"""Changes to a board's story, with the panels kept in step."""

from dataclasses import replace

from storyboarder.board.model import MAX_PANELS, Board, Panel, Parked
from storyboarder.errors import StoryboarderError
from storyboarder.story.model import Story, new_id
from storyboarder.story.revise import reordered, revised


def retell(board: Board, text: str, earlier: Board | None = None) -> Board:
    """The board for a new text. `earlier` is the board before this run of typing (see `revised`)."""
    story = revised(board.story, text, earlier.story if earlier else None)
    return _restage(board, story, earlier or board)


def move(board: Board, panel_id: str, before: str | None) -> Board:
    """Move a panel's beat, text and all, in front of another panel's, or to the end."""
    shots = {shot.panel.id: shot for shot in board.shots}
    beats = list(board.story.beats)
    place = len(beats) if before is None else beats.index(shots[before].beat)
    origin = beats.index(shots[panel_id].beat)
    if place in (origin, origin + 1):
        return board
    beats.insert(place - (origin < place), beats.pop(origin))
    moved = _restage(board, reordered(board.story, beats, shots[panel_id].beat), board)
    # A full stop added by the move is no reason to look for another frame.
    settled = {shot.panel.id for shot in board.shots if not shot.is_stale}
    panels = (replace(s.panel, sought=s.request) if s.panel.id in settled else s.panel for s in moved.shots)
    return replace(moved, panels=tuple(panels))


def _restage(board: Board, story: Story, earlier: Board) -> Board:
    """Give every beat of `story` its panels, and park the worked-on panels of beats that are gone."""
    if len(story.beats) > MAX_PANELS:
        raise StoryboarderError(f"The story has over {MAX_PANELS:,} beats; split it into several boards.")
    now, then = _panels_by_beat(board), _panels_by_beat(earlier)
    words_then = {beat.id: beat.caption for beat in earlier.story.beats}
    words_now = {beat.id: beat.caption for beat in board.story.beats}
    parked = list(board.parked)
    panels: list[Panel] = []
    for beat in story.beats:
        came_back = words_then.get(beat.id) == beat.caption != words_now.get(beat.id)
        own = then[beat.id] if came_back else now.get(beat.id) or then.get(beat.id)
        if own is None:  # cut and pasted, perhaps
            found = [spot for spot in parked if spot.caption == beat.caption]
            own = [replace(s.panel, beat=beat.id) for s in found if s.panel.beat == found[-1].panel.beat]
        if beat.id not in now:
            parked = [spot for spot in parked if spot.panel.id not in {panel.id for panel in own}]
        panels += own or [Panel(new_id(), beat.id)]

    staged = {panel.id for panel in panels}
    for panel in board.panels:
        if panel.id not in staged and panel.is_worked_on:
            captions = dict.fromkeys([words_then.get(panel.beat, words_now[panel.beat]), words_now[panel.beat]])
            parked += [Parked(caption, panel) for caption in captions]
    return replace(board, story=story, panels=tuple(panels), parked=tuple(parked))


def _panels_by_beat(board: Board) -> dict[str, list[Panel]]:
    panels: dict[str, list[Panel]] = {}
    for panel in board.panels:
        panels.setdefault(panel.beat, []).append(panel)
    return panels
