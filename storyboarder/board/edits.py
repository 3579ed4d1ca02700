"""Changes to panels, each as a function from the board to the next one."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from storyboarder.board.model import Alternative, Board, Frame, Panel


@dataclass(frozen=True)
class Offer:
    """What a source found for a panel, and the request that it was found for."""

    sought: str
    alternatives: tuple[Alternative, ...]
    source: str = "library"
    weak: bool = False


@dataclass(frozen=True)
class Draft:
    offers: dict[str, Offer] = field(default_factory=dict)  # by panel id
    notices: tuple[str, ...] = ()
    outdated: int = 0  # unlocked frames that are holding still although the story has moved under them


def choose(board: Board, panel_id: str, frame: Frame | None) -> Board:
    return change(board, [panel_id], frame=frame, locked=True)


def set_locked(board: Board, panel_id: str, locked: bool) -> Board:
    return change(board, [panel_id], locked=locked)


def set_duration(board: Board, panel_id: str, seconds: float) -> Board:
    return change(board, [panel_id], duration=seconds)


def set_notes(board: Board, panel_id: str, notes: str) -> Board:
    return change(board, [panel_id], notes=notes)


def redraft(board: Board) -> Board:
    """Ask for every panel's alternatives again; locked frames will stay."""
    return replace(board, panels=tuple(replace(panel, sought=None) for panel in board.panels))


def set_source(board: Board, source: str) -> Board:
    """Redraft the whole board from another source."""
    return redraft(replace(board, source=source, panels=tuple(replace(panel, source=None) for panel in board.panels)))


def take_from(board: Board, panel_id: str, source: str) -> Board:
    """Have one panel's frame found in `source`, in place of whatever it has."""
    return change(board, [panel_id], source=source, sought=None, locked=False, weak=False)


def weak_panels(board: Board) -> list[Panel]:
    return [panel for panel in board.panels if panel.weak and not panel.locked]


def fill_weak(board: Board, source: str) -> Board:
    weak = {panel.id for panel in weak_panels(board)}
    panels = (replace(p, source=source, sought=None, weak=False) if p.id in weak else p for p in board.panels)
    return replace(board, panels=tuple(panels))


def take_offers(board: Board, offers: Mapping[str, Offer]) -> Board:
    """Fill the panels that are still waiting for these words. Any other offer has come too late."""
    panels = []
    for shot in board.shots:
        panel, offer = shot.panel, offers.get(shot.panel.id)
        if offer and shot.is_stale and (offer.sought, offer.source) == (shot.request, board.source_of(panel)):
            frame = panel.frame if panel.locked else offer.alternatives[0].frame
            panel = replace(panel, frame=frame, alternatives=offer.alternatives, sought=offer.sought, weak=offer.weak)
        panels.append(panel)
    return replace(board, panels=tuple(panels))


def change(board: Board, panel_ids: Collection[str], **changes: Any) -> Board:
    wanted = set(panel_ids)
    return replace(board, panels=tuple([replace(p, **changes) if p.id in wanted else p for p in board.panels]))
