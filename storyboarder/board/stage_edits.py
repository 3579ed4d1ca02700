"""Puts a sketch that was changed by hand on the board, with all that follows from the change."""

from collections.abc import Callable
from dataclasses import replace

from storyboarder.board.edits import change, update, work_on
from storyboarder.board.frame import Background
from storyboarder.board.model import Board
from storyboarder.board.move_names import MEASURED_MOVES
from storyboarder.board.panel import Panel
from storyboarder.board.recipes import CartoonRecipe, StageRecipe
from storyboarder.board.results import keep_results
from storyboarder.board.shot import Shot
from storyboarder.stage.edits import with_blocking
from storyboarder.stage.location import for_aspect, keeping_heads, with_perspective
from storyboarder.stage.staging import Location, Staging


def restage(board: Board, panel_id: str, recipe: StageRecipe, is_camera_by_hand: bool = False) -> Board:
    """Locks the panel. A new blocking holds from its beat on, and a camera moved by hand is measured afresh."""
    index = board.index_of(panel_id)
    panel = board.panels[index]
    was = panel.frame.background
    shot = _as_measured(panel.shot, was, recipe) if is_camera_by_hand else panel.shot
    after = work_on(board, panel_id, frame=replace(panel.frame, background=recipe), shot=shot)
    if isinstance(was, StageRecipe) and recipe.staging.location:
        after = _with_shared_perspective(after, panel_id, was, recipe.staging.location)
    if isinstance(was, StageRecipe) and was.staging.blocking == recipe.staging.blocking:
        return after
    set_name = was.staging.blocking.set if isinstance(was, StageRecipe) else recipe.staging.blocking.set
    same_beat = [p.id for p in board.panels if p is not panel and (p.beat, p.search) == (panel.beat, panel.search)]
    after = update(after, same_beat, lambda other: _with_blocking_of(other, recipe, set_name))
    return change(after, [panel_id, *_later_sketches(board, index, set_name)], anchor=recipe.key)


def set_aspect(board: Board, aspect: float) -> Board:
    """Staged frames are shot again for the new shape. Cartoons fit any shape, so they stay as they are."""
    cartoons = [panel.id for panel in board.panels if isinstance(panel.frame.background, CartoonRecipe)]
    after = _on_location(board, lambda _, staging: for_aspect(staging, board.aspect, aspect))
    return keep_results(board, replace(after, aspect=aspect), cartoons)


def _on_location(board: Board, edit: Callable[[Panel, Staging], Staging]) -> Board:
    """Changes the staging of every panel that is on location."""

    def changed(panel: Panel) -> Panel:
        recipe = panel.frame.background
        if not (isinstance(recipe, StageRecipe) and recipe.staging.location):
            return panel
        background = replace(recipe, staging=edit(panel, recipe.staging))
        return replace(panel, frame=replace(panel.frame, background=background))

    return replace(board, panels=tuple(map(changed, board.panels)))


def _as_measured(shot: Shot, was: Background | None, recipe: StageRecipe) -> Shot:
    """Without the words that the cameras may no longer bear out."""
    before, after = was.staging if isinstance(was, StageRecipe) else None, recipe.staging
    is_start_moved = before is None or before.camera != after.camera
    if is_start_moved:
        shot = shot.with_text(size="", angle="", lens="")
    is_carried = before is None or (is_start_moved and before.end_camera != after.end_camera)
    is_new_move = not is_carried and (after.end_camera or not is_start_moved)
    return shot.with_text(move="") if is_new_move and shot.move.value in MEASURED_MOVES else shot


def _with_shared_perspective(board: Board, panel_id: str, was: StageRecipe, now: Location) -> Board:
    """A photo has one horizon and was taken from one height, in whichever panels it is."""
    old = was.staging.location
    if old is None or (old.horizon, old.height) == (now.horizon, now.height):
        return board

    def corrected(panel: Panel, staging: Staging) -> Staging:
        if panel.id == panel_id:
            return keeping_heads(was.staging, staging, board.aspect)
        if staging.location and staging.location.digest == now.digest:
            return keeping_heads(staging, with_perspective(staging, now.horizon, now.height), board.aspect)
        return staging

    return _on_location(board, corrected)


def _with_blocking_of(panel: Panel, recipe: StageRecipe, set_name: str) -> Panel:
    """It keeps its own camera."""
    own = panel.frame.background
    if not isinstance(own, StageRecipe) or own.staging.blocking.set != set_name:
        return panel
    background = replace(own, staging=with_blocking(own.staging, recipe.staging.blocking))
    return replace(panel, frame=replace(panel.frame, background=background))


def _later_sketches(board: Board, index: int, set_name: str) -> list[str]:
    """To the end of the scene, or in prose to the next change of place. An old board's cartoons hold still."""
    found = []
    for entry in board.entries[index + 1 :]:
        panel, shown = entry.panel, entry.panel.frame.background
        is_elsewhere = isinstance(shown, StageRecipe) and shown.staging.blocking.set != set_name
        if entry.beat.scene != board.entries[index].beat.scene or (is_elsewhere and not (panel.locked or panel.search)):
            break
        if board.source_of(panel).places_camera and not isinstance(shown, CartoonRecipe):
            found.append(panel.id)
    return found
