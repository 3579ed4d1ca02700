"""Gives the clips of a track that overlap a row each, for the window's timeline and the editor's."""

from collections.abc import Iterable
from typing import NamedTuple

from storyboarder.board.sound import PlacedClip
from storyboarder.board.timing import SLACK


class StackedClip(NamedTuple):
    """A clip and its row. `rows` is how many the run of overlapping clips that it is in needs."""

    placed: PlacedClip
    row: int
    rows: int


def stack(clips: Iterable[PlacedClip]) -> list[StackedClip]:
    """In the order that they start, each in the first row that is free."""
    runs: list[tuple[list[float], list[tuple[PlacedClip, int]]]] = []  # When each row is next free, and the clips.
    for placed in sorted(clips, key=lambda placed: placed.start):
        if not runs or max(runs[-1][0]) <= placed.start + SLACK:
            runs.append(([], []))
        ends, members = runs[-1]
        row = next((row for row, end in enumerate(ends) if end <= placed.start + SLACK), len(ends))
        ends[row : row + 1] = [placed.end]
        members.append((placed, row))
    return [StackedClip(placed, row, len(ends)) for ends, members in runs for placed, row in members]
