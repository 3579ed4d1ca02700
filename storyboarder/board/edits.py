"""Changes to panels, each as a function from the board to the next one."""

import hashlib
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any

from storyboarder.board.frame import Background
from storyboarder.board.model import Board
from storyboarder.board.panel import MAX_NUMBER, Panel
from storyboarder.errors import StoryboarderError


def update(board: Board, panel_ids: Collection[str], edit: Callable[[Panel], Panel]) -> Board:
    wanted = set(panel_ids)
    return replace(board, panels=tuple([edit(panel) if panel.id in wanted else panel for panel in board.panels]))


def change(board: Board, panel_ids: Collection[str], **fields: Any) -> Board:
    return update(board, panel_ids, lambda panel: replace(panel, **fields))


def choose(board: Board, panel_id: str, background: Background | None) -> Board:
    return update(board, [panel_id], lambda panel: replace(panel.with_background(background), locked=True))


def work_on(board: Board, panel_id: str, **fields: Any) -> Board:
    """Crop, flip, draw on or redraw a panel's frame. That locks it, or the next draft would replace it."""
    panel = board.panels[board.index_of(panel_id)]
    return change(board, [panel_id], locked=panel.locked or panel.frame.background is not None, **fields)


def clear_layers(board: Board, panel_ids: Collection[str]) -> Board:
    """A sketch's own arrows go too. That locks it, or the next draft would bring them back."""

    def clear(panel: Panel) -> Panel:
        frame = replace(panel.frame.without_arrows(panel.frame.arrows), layers=())
        return replace(panel, frame=frame, locked=panel.locked or bool(panel.frame.arrows))

    return update(board, panel_ids, clear)


def describe_shots(board: Board, panel_ids: Collection[str], **texts: str) -> Board:
    """Takes any of size, angle, move and lens, in the director's words."""
    return update(board, panel_ids, lambda panel: replace(panel, shot=panel.shot.with_text(**texts)))


def set_number(board: Board, panel_id: str, number: str) -> Board:
    """With no number, the panel is counted again."""
    number = " ".join(number.split()).upper()[:MAX_NUMBER]
    if number and any(panel.number == number and panel.id != panel_id for panel in board.panels):
        raise StoryboarderError(
            f"Another shot is already {number}; give this one another number, or renumber that one."
        )
    return change(board, [panel_id], number=number)


def with_repeatable_ids(board: Board) -> Board:
    """For a new board: a shot gets the same id whenever its script is read, by its fixed number or else its words."""
    seen: Counter[str] = Counter()
    panels = []
    for entry in board.entries:
        name = entry.panel.number or f"{entry.scene.heading}\n{entry.beat.caption}"
        seen[name] += 1
        digest = hashlib.sha256(f"{seen[name]} {name}".encode(errors="replace")).hexdigest()
        panels.append(replace(entry.panel, id=digest[:12]))
    return replace(board, panels=tuple(panels))


def freeze_numbers(board: Board) -> Board:
    numbers = {entry.panel.id: entry.number for entry in board.entries if entry.number != entry.panel.number}
    return update(board, numbers, lambda panel: replace(panel, number=numbers[panel.id][:MAX_NUMBER]))


def renumber(board: Board) -> Board:
    return change(board, [panel.id for panel in board.panels if panel.number], number="")
