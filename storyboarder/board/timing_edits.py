"""Changes to when the cuts fall and how they are made.

An edge is the index of the panel that starts there, so the board's end is the number of its panels.
"""

from collections.abc import Collection
from dataclasses import replace

from storyboarder.board import edits
from storyboarder.board.model import Board
from storyboarder.board.panel import LONGEST, SHORTEST
from storyboarder.board.transition import LONGEST_TRANSITION, Style, Transition


def set_duration(board: Board, index: int, seconds: float) -> Board:
    """The panels after it move."""
    return edits.change(board, [board.panels[index].id], duration=round(max(SHORTEST, min(LONGEST, seconds)), 3))


def move_edge(board: Board, edge: int, seconds: float, roll: bool = False) -> Board:
    """Ends the panel before `edge` at that time. To `roll`, the next panel takes up the change, so no other moves."""
    start = board.starts[edge - 1]
    if not roll or edge == len(board.panels):
        return set_duration(board, edge - 1, seconds - start)
    end = board.starts[edge + 1]
    seconds = max(start + SHORTEST, end - LONGEST, min(seconds, end - SHORTEST, start + LONGEST))
    return set_duration(set_duration(board, edge - 1, seconds - start), edge, end - seconds)


def set_transition(board: Board, edge: int, transition: Transition | None) -> Board:
    """At either end of the board there is only black to blend with, so any style is a fade."""
    if transition:
        transition = replace(transition, length=round(max(SHORTEST, min(LONGEST_TRANSITION, transition.length)), 3))
    length = transition.length if transition else 0
    if edge == 0:
        return replace(board, fade_in=length)
    if edge == len(board.panels):
        return replace(board, fade_out=length)
    return edits.change(board, [board.panels[edge].id], transition=transition)


def toggle_transition(board: Board, edges: Collection[int], style: Style | None = None) -> Board:
    """Gives these edges that style, or plain cuts if they all have it. With no style, any will do, or a dissolve."""
    inner = [board.panels[edge] for edge in edges if 0 < edge < len(board.panels)]
    ends = [edge for edge in edges if edge in (0, len(board.panels))]
    is_off = all(map(board.transition, ends)) and all(
        p.transition and style in (None, p.transition.style) for p in inner
    )
    transition = None if is_off else Transition(style or "dissolve")
    for edge in ends:
        board = set_transition(board, edge, transition)
    return edits.change(board, [panel.id for panel in inner], transition=transition)
