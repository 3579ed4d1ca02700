"""Keeps the drafting process's copy of the board up to date. Sending a feature whole would stall the window."""

from dataclasses import dataclass, replace

from storyboarder.board.model import Board
from storyboarder.board.panel import Panel
from storyboarder.story.model import Story


@dataclass(frozen=True)
class BoardDelta:
    """What has changed between two boards."""

    settings: Board  # Without its story and panels.
    story: Story | None  # None if it is as before.
    panels: tuple[Panel | int, ...]  # A number is the index that an unchanged panel had before.

    @classmethod
    def between(cls, before: Board | None, board: Board) -> "BoardDelta":
        """Alternatives and parked panels are left out: no source reads them."""
        indices = {id(panel): index for index, panel in enumerate(before.panels)} if before else {}
        panels = (indices[id(p)] if id(p) in indices else _bare(p) for p in board.panels)
        story = None if before and before.story is board.story else board.story
        return cls(replace(board, story=Story(), panels=(), parked=()), story, tuple(panels))


def _bare(panel: Panel) -> Panel:
    return replace(panel, alternatives=()) if panel.alternatives else panel


class BoardReplica:
    """The drafting process's copy of the board."""

    def __init__(self) -> None:
        self._board = Board()

    def updated(self, delta: BoardDelta) -> Board:
        before = self._board
        panels = (before.panels[panel] if isinstance(panel, int) else panel for panel in delta.panels)
        self._board = replace(delta.settings, story=delta.story or before.story, panels=tuple(panels))
        return self._board
