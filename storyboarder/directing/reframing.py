"""Changes a sketch's size, angle, lens or move, and nothing else of it."""

import math
from dataclasses import replace

import numpy as np

from storyboarder.board.recipes import StageRecipe
from storyboarder.board.shot import Move, Shot
from storyboarder.directing.camera_choice import choose_camera
from storyboarder.directing.cues import ANGLES, DUTCH_ROLL
from storyboarder.directing.locations import framed
from storyboarder.directing.moves import end_of_move
from storyboarder.directing.setup import Setup
from storyboarder.directing.shooting import recipe_of
from storyboarder.stage.camera import Camera
from storyboarder.stage.camera_edits import with_camera
from storyboarder.stage.geometry import as_point, vector, wrapped, yaw_towards
from storyboarder.stage.measure import shows_actor
from storyboarder.stage.sight import Sight, sight_of
from storyboarder.stage.staging import Staging

_SINGLES = ("medium close-up", "close-up", "extreme close-up")
_CLEAR_OF_SHOULDER = 48  # degrees


def reframe(recipe: StageRecipe, before: Shot, after: Shot, aspect: float) -> StageRecipe:
    """Follows the details that differ between the two shots. The camera keeps its subject and its side."""
    staging = recipe.staging
    camera = staging.camera
    if after.size.value not in (None, before.size.value) or after.angle.value not in (None, before.angle.value):
        camera, _ = choose_camera(_setup(recipe, after, aspect), sight_of(staging.blocking), aspect)
    elif after.lens.value and after.lens.value != before.lens.value:
        camera = _with_lens(camera, after.lens.value)
    moved = with_camera(staging, camera)
    if after.move != before.move or (camera != staging.camera and after.move.value):
        moved = replace(moved, end_camera=end_of_move(camera, after.move.value))
    return recipe_of(_on_its_photo(staging, moved, aspect), aspect)


def with_move(staging: Staging, move: Move | None, aspect: float) -> Staging:
    return _on_its_photo(staging, replace(staging, end_camera=end_of_move(staging.camera, move)), aspect)


def _on_its_photo(before: Staging, after: Staging, aspect: float) -> Staging:
    """On location, a new camera or a new move needs another part of the photo."""
    is_new = after.camera != before.camera or after.end_camera not in (None, before.end_camera)
    return framed(after, aspect) if is_new else after


def _with_lens(camera: Camera, lens: float) -> Camera:
    """The camera goes in or out, so that the subject stays the same size."""
    offset = (vector(camera.position) - camera.aim) * min(lens / camera.lens, 500 / max(camera.distance, 0.01))
    return replace(camera, position=as_point(np.clip(camera.aim + offset, -999, 999)), lens=lens)


def _setup(recipe: StageRecipe, shot: Shot, aspect: float) -> Setup:
    staging, size = recipe.staging, shot.size.value or recipe.size
    camera, sight = staging.camera, sight_of(staging.blocking)
    actors = _by_prominence(staging, sight)
    seen = tuple(actor for actor in actors if shows_actor(staging, actor, aspect)) or actors[:1]
    setup = Setup(
        "medium",
        seen,
        angle=ANGLES.get(shot.angle.value, recipe.angle if shot.angle.value is None else "eye"),
        lens=shot.lens.value,
        roll=DUTCH_ROLL if shot.angle.value == "dutch" else 0,
        bearing=yaw_towards(camera.aim, camera.position),
    )
    if shot.angle.value == "point of view" and len(actors) > 1:
        return replace(setup, actors=actors[:1], seen_by=actors[1])
    if size == "two-shot":
        return replace(setup, actors=actors[:2])
    if size == "over the shoulder":
        return replace(setup, size=size, actors=actors[:1], over=actors[1], bearing=None) if actors[1:] else setup
    if size == "insert" or (size in _SINGLES and not actors):
        centre = sight.people[actors[0]].grip[:3, 3] if actors and recipe.size != "insert" else camera.aim
        return replace(setup, size="insert", actors=(), points=(as_point(vector(centre)),))
    if recipe.size == "over the shoulder" and actors[1:] and setup.bearing is not None:
        # The camera swings out past the shoulder, on its own side of the line.
        line = yaw_towards(sight.people[actors[0]].eyes, sight.people[actors[1]].eyes)
        setup = replace(setup, bearing=line + math.copysign(_CLEAR_OF_SHOULDER, wrapped(setup.bearing - line)))
    if size in _SINGLES or recipe.size == "over the shoulder":
        setup = replace(setup, actors=actors[:1])
    return replace(setup, size=size, actors=actors if size in ("wide", "establishing") else setup.actors)


def _by_prominence(staging: Staging, sight: Sight) -> tuple[int, ...]:
    """Every actor, starting with the one whose face is nearest to where the camera is in focus."""
    aim = vector(staging.camera.aim)
    return tuple(sorted(range(len(sight.people)), key=lambda n: float(np.linalg.norm(sight.people[n].eyes - aim))))
