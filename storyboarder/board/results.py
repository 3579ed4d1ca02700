"""Puts what sources found on the board."""

from collections.abc import Callable, Collection
from dataclasses import replace

from storyboarder.board.cast_edits import admit_cast
from storyboarder.board.edits import update
from storyboarder.board.frame import Background, ranked
from storyboarder.board.model import Board, Entry
from storyboarder.board.panel import Panel
from storyboarder.board.recipes import StageRecipe
from storyboarder.board.request import DraftResult, FrameResult
from storyboarder.stage.camera import Camera


def take_results(board: Board, draft: DraftResult) -> Board:
    """Fill the panels that still make the requests that were answered. Any other result has come too late."""

    def filled(panel: Panel, result: FrameResult) -> Panel:
        if not panel.locked:
            panel = panel.with_background(result.alternatives[0].background)
        return replace(
            panel,
            alternatives=result.alternatives,
            drafted_for=result.digest,
            weak=result.is_weak,
            moments=result.moments,
        )

    return _take(board, draft, lambda entry: entry.is_stale, filled)


def take_alternatives(board: Board, draft: DraftResult) -> Board:
    """Gives the sketches that have only their frame the rest of their alternatives. No frame changes."""

    def completed(panel: Panel, result: FrameResult) -> Panel:
        first = panel.alternatives[0].background
        others = [one.background for one in result.alternatives if _camera(one.background) != _camera(first)]
        return replace(panel, alternatives=ranked([first, *others[: board.k - 1]]))

    return _take(board, draft, lambda entry: entry.lacks_alternatives, completed)


def _take(
    board: Board, draft: DraftResult, is_waiting: Callable[[Entry], bool], change: Callable[[Panel, FrameResult], Panel]
) -> Board:
    offered = {result.panel: result for result in draft.results}
    due = [
        entry.panel
        for entry in board.entries
        if entry.panel.id in offered and is_waiting(entry) and offered[entry.panel.id].digest == entry.digest
    ]
    if not due:
        return board
    changed = update(board, [panel.id for panel in due], lambda panel: change(panel, offered[panel.id]))
    return admit_cast(changed, draft.cast, replaced=due)


def _camera(background: Background) -> Camera | None:
    return background.staging.camera if isinstance(background, StageRecipe) else None


def keep_results(before: Board, after: Board, panel_ids: Collection[str] | None = None) -> Board:
    """For an edit that changes requests but should change no frame: the panels that were current stay so."""
    current = {entry.panel.id for entry in before.entries if not entry.is_stale}
    if panel_ids is not None:
        current.intersection_update(panel_ids)
    digests = {entry.panel.id: entry.digest for entry in after.entries if entry.panel.id in current and entry.is_stale}
    return update(after, digests, lambda panel: replace(panel, drafted_for=digests[panel.id]))
