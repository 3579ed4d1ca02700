"""The jobs of the window's drafting process. The model libraries are imported only there."""

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING

from storyboarder.board.request import DraftResult
from storyboarder.drafting.board_delta import BoardDelta, BoardReplica
from storyboarder.drafting.queue import Work
from storyboarder.progress import Report

if TYPE_CHECKING:
    from storyboarder.drafting.drafter import Drafter

_replica = BoardReplica()


@functools.cache
def drafter(report: Report) -> "Drafter":
    from storyboarder.drafting.drafter import Drafter
    from storyboarder.sources.resources import Resources

    return Drafter(Resources(report, may_download=False))


def prepare(report: Report, warm: bool) -> tuple[str, str]:
    """The device's name and why it is not a GPU; with `warm`, after loading the models onto it."""
    from storyboarder.inference.devices import Device

    if warm:
        drafter(report).warm_up()
    device = drafter(report).resources.texts.device if warm else Device()
    return device.name, device.fallback


def draft(
    report: Report, delta: BoardDelta, work: Work, panels: Sequence[str], why_no_stage: str | None = None
) -> DraftResult:
    """The window says whether it can draw the stage, so that this process needs no OpenGL of its own."""
    board = _replica.updated(delta)
    drafter(report).resources.why_no_stage = why_no_stage
    match work:
        case "frames":
            return drafter(report).draft_frames(board, panels)
        case "alternatives":
            return drafter(report).draft_alternatives(board, panels)
        case "reading":
            drafter(report).read_until(board, panels[-1])
            return DraftResult()
