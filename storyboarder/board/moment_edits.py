"""Gives a paragraph with several events a shot of each."""

from storyboarder.board.model import Board
from storyboarder.board.panel import Panel
from storyboarder.board.parking import with_panels


def undercovered(board: Board) -> list[Panel]:
    """The panels that are alone on a beat of several moments. One that the user has worked on is as they want it."""
    lone = (entry for entry in board.entries if entry.panel.moments > 1 and entry.coverage == 1)
    return [e.panel for e in lone if e.panel.moment is None and not (e.is_stale or e.panel.is_worked_on)]


def cover_moments(board: Board) -> Board:
    """Each such panel keeps its frame, which shows how the beat ends. The new ones come before it."""
    due, taken = {panel.id for panel in undercovered(board)}, {panel.id for panel in board.all_panels()}
    panels: list[Panel] = []
    for panel in board.panels:
        for moment in range(panel.moments - 1) if panel.id in due else ():
            # The id is the same whenever the script is drafted again, so an editor's link to its still holds.
            if (shot_id := f"{panel.id}m{moment}") not in taken:
                panels.append(Panel(shot_id, panel.beat, source=panel.source, moment=moment))
        panels.append(panel)
    return with_panels(board, panels)
