"""Puts on a board's panels what a list of shots says besides its words."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from storyboarder.board.model import Board
from storyboarder.board.overlay_edits import follow_supers
from storyboarder.board.panel import MAX_NUMBER, Panel
from storyboarder.board.shot import Shot
from storyboarder.importing.shots import ListedShot, ShotList
from storyboarder.story.supers import find_supers


def fill_panels(board: Board, shots: Mapping[str, ListedShot], shot_list: ShotList) -> Board:
    """`shots` are the list's, by beat. Each fills its beat's first panel, and what it leaves unsaid stays as it is."""
    waiting = dict(shots)
    owners = [waiting.pop(panel.beat, None) for panel in board.panels]
    labels = {_label(line) for shot in shot_list.shots for line in shot.notes} - {""}
    # Numbers that only count from 1 are not fixed, so that they go on counting when panels are added or moved.
    only_count = all(shot.number in ("", str(index)) for index, shot in enumerate(shot_list.shots, 1))
    taken = {panel.number for panel, shot in zip(board.panels, owners, strict=True) if not (shot and shot.number)}
    panels = []
    for panel, shot in zip(board.panels, owners, strict=True):
        if shot:
            panel = _fill(panel, shot, labels)
        if shot and shot.number:
            if only_count:
                panel = replace(panel, number="")
            elif shot.number in taken or len(shot.number) > MAX_NUMBER:
                panel = replace(panel, number="", notes=_merge_notes(panel.notes, [f"Shot: {shot.number}"], set()))
            else:
                panel = replace(panel, number=shot.number)
                taken.add(shot.number)
        panels.append(panel)
    return replace(board, panels=tuple(panels))


def _fill(panel: Panel, listed: ListedShot, labels: set[str]) -> Panel:
    if listed.picture:
        panel = replace(panel.with_background(listed.picture), locked=True)
    given = {name: term for name, term in vars(listed.shot).items() if term.text}
    noted = find_supers(panel.notes, is_list=True)  # The last draft's supers are among these.
    earlier = [words for words in noted if words in listed.supers or words.text in panel.frame.texts]
    return replace(
        follow_supers(panel, earlier, listed.supers),
        shot=Shot(**(vars(panel.shot) | given)),
        duration=listed.duration or panel.duration,
        notes=_merge_notes(panel.notes, listed.notes, labels),
        client_notes=_merge_notes(panel.client_notes, listed.client_notes, labels),
    )


def _merge_notes(old: str, new: Sequence[str], labels: set[str]) -> str:
    """A line under one of the list's labels, such as "SFX", came from its last draft. Any other is the director's."""
    if not old:
        return "\n".join(new)
    lines = [line for note in new for line in note.split("\n")]
    fresh, was = set(lines), old.split("\n")
    kept = [line for line in was if line in fresh or _label(line) not in labels]
    present = set(kept)
    return "\n".join(kept + [line for line in lines if line not in present])


def _label(line: str) -> str:
    label, colon, _ = line.partition(": ")
    return label if colon else ""
