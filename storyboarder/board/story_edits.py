"""Changes to a board's story and to the order of its panels, with the text and the panels kept in step.

An edit that the text cannot express raises a StoryboarderError that says why.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace

from storyboarder.board import parking, sound_anchors
from storyboarder.board.limits import check_text
from storyboarder.board.model import Board, Entry
from storyboarder.board.panel import Panel, Parked
from storyboarder.board.parking import match_panels, with_panels
from storyboarder.board.renaming import follow_retyped_names
from storyboarder.board.results import keep_results
from storyboarder.errors import StoryboarderError
from storyboarder.story import rewriting
from storyboarder.story.identity import reparse_keeping_ids
from storyboarder.story.model import Beat, Story, new_id
from storyboarder.story.new_draft import read_new_draft
from storyboarder.story.passages import Passage
from storyboarder.story.prose import add_full_stop

NEW_BEAT = "New beat."


def set_text(board: Board, text: str, earlier: Board | None = None) -> Board:
    """The board for a new text. `earlier` is the board before this run of typing (see `reparse_keeping_ids`)."""
    check_text(board.story, text)
    story, head, tail = reparse_keeping_ids(board.story, text, earlier.story if earlier else None)
    after = parking.match_panels_between(board, story, head, tail, earlier or board)
    return follow_retyped_names(after, earlier or board)


def import_new_draft(board: Board, text: str) -> Board:
    """The board for a new draft: what it brought or reworded is marked as changed, and what it cut is parked."""
    check_text(board.story, text)
    after = follow_retyped_names(match_panels(board, read_new_draft(board.story, text)), board)
    was = {entry.beat.id: _as_written(entry) for entry in board.entries}
    panels = [
        entry.panel if was.get(entry.beat.id) == _as_written(entry) else replace(entry.panel, changed=True)
        for entry in after.entries
    ]
    # Unlike typing, an import cuts what the user has not looked at, so even a frame that was only drafted is kept.
    kept = {panel.id for panel in (*panels, *(parked.panel for parked in after.parked))}
    cut = (
        Parked(entry.beat.caption, entry.panel)
        for entry in board.entries
        if entry.panel.frame.background and entry.panel.id not in kept
    )
    return replace(after, panels=tuple(panels), parked=(*after.parked, *cut))


def mark_seen(board: Board, panel_ids: Collection[str]) -> Board:
    return with_panels(board, [replace(p, changed=False) if p.id in panel_ids else p for p in board.panels])


def split(board: Board, panel_id: str, at: int | None = None) -> Board:
    """Cut a panel's beat in two at this offset in the story's text, or where it best divides."""
    beat = _entry(board, panel_id).beat
    return sound_anchors.follow_speech(board, _rewrite(board, rewriting.split(board.story, beat, at)), beat)


def merge(board: Board, panel_ids: Collection[str]) -> Board:
    """Make one beat of neighbours, or of one beat and the next. It keeps the first panels that were worked on."""
    beats = _beats(board, panel_ids)
    if len(beats) == 1:
        index = board.story.beats.index(beats[0])
        beats = list(board.story.beats[index : index + 2])
    if len(beats) < 2:
        raise StoryboarderError("There is no next beat to merge with; select the one before it.")
    ids = {beat.id for beat in beats}
    survivor = next((p.beat for p in board.panels if p.beat in ids and p.is_worked_on), beats[0].id)
    return _rewrite(sound_anchors.gather(board, beats, survivor), rewriting.merge_beats(board.story, beats, survivor))


def insert(board: Board, panel_id: str | None, words: str = NEW_BEAT, before: bool = False) -> Board:
    """A new beat after a panel's beat, or before it, in the same scene. With no panel, at the end."""
    return _insert(board, panel_id, before, new_id(), words)


def duplicate(board: Board, panel_ids: Collection[str]) -> Board:
    """Copy these panels with their beats, text and all. One of a beat's several shots is copied as another shot."""
    copies = {beat: new_id() for beat in _beats_wholly_in(board, panel_ids)}
    panels: list[Panel] = []
    for panel in board.panels:
        panels += [panel, _copy(panel, copies.get(panel.beat, panel.beat))] if panel.id in panel_ids else [panel]
    story = rewriting.duplicate_beats(board.story, copies) if copies else board.story
    board = sound_anchors.copy_clips(board, copies)
    return _ignore_added_stops(board, match_panels(replace(board, panels=()), story, added=panels))


def delete(board: Board, panel_ids: Collection[str]) -> Board:
    """Take panels out, parking those that were worked on. A beat goes, text and all, with the last of its shots."""
    cut = _beats_wholly_in(board, panel_ids)
    story, with_sound = rewriting.delete_beats(board.story, cut), cut & sound_anchors.beats_with_sound(board)
    gone = (
        Parked(entry.beat.caption, entry.panel)
        for entry in board.entries
        if entry.panel.id in panel_ids and (entry.panel.is_worked_on or entry.beat.id in with_sound)
    )
    left = tuple(panel for panel in board.panels if panel.id not in panel_ids)
    return _ignore_added_stops(board, match_panels(replace(board, panels=left, parked=(*board.parked, *gone)), story))


def move(board: Board, panel_ids: str | Collection[str], before: str | None, scene: int | None = None) -> Board:
    """Move panels in front of another, or to the end.

    Within their own beat, shots change places; otherwise their beats move, text and all. Between two scenes, `scene`
    says which they join.
    """
    ids = {panel_ids} if isinstance(panel_ids, str) else set(panel_ids)
    gap = len(board.panels) if before is None else board.panels.index(_entry(board, before).panel)
    beats = _beats(board, ids)
    own = [index for index, panel in enumerate(board.panels) if len(beats) == 1 and panel.beat == beats[0].id]
    if len(own) > len(ids) and own[0] <= gap <= own[-1] + 1:
        above, below = ([p for p in side if p.id not in ids] for side in (board.panels[:gap], board.panels[gap:]))
        return with_panels(board, [*above, *(panel for panel in board.panels if panel.id in ids), *below])
    index = len(board.story.beats) if before is None else board.story.beats.index(board.entries[gap].beat)
    return _rewrite(board, rewriting.move_beats(board.story, {beat.id for beat in beats}, index, scene))


def add_shot(board: Board, panel_id: str) -> Board:
    """Another shot of a panel's beat, right after it, waiting for a frame."""
    panel = _entry(board, panel_id).panel
    index = board.panels.index(panel) + 1
    shot = Panel(new_id(), panel.beat, source=panel.source, moment=panel.moment)
    return with_panels(board, [*board.panels[:index], shot, *board.panels[index:]])


def restore(board: Board, parked_id: str, after: str | None = None, as_shot: bool = False) -> Board:
    """Bring a parked panel back: to its beat if that is still here, and otherwise with its words, after a panel.

    With `as_shot` it comes without its words, as another shot of the beat of the panel `after`.
    """
    parked = next(parked for parked in parking.parked(board) if parked.panel.id == parked_id)
    before, board = board, parking.discard(board, [parked_id])
    panel = replace(parked.panel, beat=_entry(board, after).beat.id) if as_shot and after else parked.panel
    if any(beat.id == panel.beat for beat in board.story.beats):
        return sound_anchors.follow_panels(before, match_panels(board, board.story, added=[panel]))
    return _insert(board, after, False, panel.beat, rewriting.write_caption(board.story, parked.caption), [panel])


def added(before: Board, after: Board) -> list[str]:
    """The ids of the panels that an edit brought."""
    known = {panel.id for panel in before.panels}
    return [panel.id for panel in after.panels if panel.id not in known]


def _insert(
    board: Board, panel_id: str | None, before: bool, beat_id: str, words: str, panels: Iterable[Panel] = ()
) -> Board:
    beats = board.story.beats
    neighbour = _entry(board, panel_id).beat if panel_id else beats[-1] if beats else None
    index = beats.index(neighbour) if neighbour else 0
    if neighbour and not (before and panel_id):
        index += 1
    story = rewriting.insert_beat(board.story, index, Passage(beat_id, neighbour.scene if neighbour else None, words))
    return _ignore_added_stops(board, match_panels(board, story, added=panels))


def _rewrite(board: Board, story: Story) -> Board:
    return board if story is board.story else _ignore_added_stops(board, match_panels(board, story))


def _as_written(entry: Entry) -> object:
    return entry.beat.caption, entry.scene.heading, entry.scene.time


def _ignore_added_stops(before: Board, after: Board) -> Board:
    """Keeps a panel current if its beat has only gained a full stop, which an edit may have had to add."""
    was = {entry.panel.id: entry for entry in before.entries}
    given_a_stop = [
        entry.panel.id
        for entry in after.entries
        if (old := was.get(entry.panel.id))
        and old.beat.action != entry.beat.action == add_full_stop(old.beat.action)
        and entry._replace(beat=replace(entry.beat, action=old.beat.action)).digest == old.digest
    ]
    return keep_results(before, after, given_a_stop) if given_a_stop else after


def _copy(panel: Panel, beat: str) -> Panel:
    return replace(panel, id=new_id(), beat=beat, number="", changed=False)


def _entry(board: Board, panel_id: str) -> Entry:
    return next(entry for entry in board.entries if entry.panel.id == panel_id)


def _beats(board: Board, panel_ids: Collection[str]) -> list[Beat]:
    return list({entry.beat.id: entry.beat for entry in board.entries if entry.panel.id in panel_ids}.values())


def _beats_wholly_in(board: Board, panel_ids: Collection[str]) -> set[str]:
    """The beats that have no other panels."""
    return {panel.beat for panel in board.panels} - {p.beat for p in board.panels if p.id not in panel_ids}
