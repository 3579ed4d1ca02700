"""Moving a camera by hand. Shifts are across the frame, which runs from -1 to 1, right and up."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from storyboarder.stage.camera import Camera
from storyboarder.stage.geometry import Array, Point, Y, as_point, rotation, unit, vector, wrapped
from storyboarder.stage.staging import Staging

Shift = tuple[float, float]

_LIMIT = 900  # Metres from the origin. A board cannot store much more.
_LOWEST = 0.05  # The lens stays this far above the ground.
_NEAREST, _FURTHEST = 0.15, 400  # From the aim.
_STEEPEST = 89  # degrees
_LEAST_SLOPE = 0.27  # A floor that is seen at a flatter slope than this would turn a twitch into a long walk.
_LONGEST_DRAG = 30  # metres


def within_bounds(point: ArrayLike) -> Point:
    return as_point(np.clip(vector(point), -_LIMIT, _LIMIT))


def orbited(camera: Camera, right: float, up: float) -> Camera:
    """The camera goes this many degrees round its aim."""
    back, distance = -camera.axes[2], max(camera.distance, _NEAREST)
    floor = np.degrees(np.arcsin(np.clip((_LOWEST - camera.aim[1]) / distance, -1, 1)))
    pitch = np.degrees(np.arcsin(np.clip(back[1], -1, 1)))
    pitch = np.radians(np.clip(pitch + up, max(-_STEEPEST, min(floor, pitch)), _STEEPEST))
    level = rotation(Y, right) @ -floor_axes(camera)[1]
    return replace(camera, position=within_bounds(camera.aim + distance * (np.cos(pitch) * level + np.sin(pitch) * Y)))


def slid(camera: Camera, offset: ArrayLike) -> Camera:
    """The lens and the aim move together."""
    x, y, z = vector(offset)
    step = vector((x, max(y, min(0, _LOWEST - camera.position[1])), z))
    return replace(camera, position=within_bounds(camera.position + step), aim=within_bounds(camera.aim + step))


def panned(camera: Camera, shift: Shift, aspect: float) -> Camera:
    """The camera slides so that its subject moves by `shift`."""
    return slid(camera, -shift_in_view(camera, camera.aim, shift, aspect))


def dollied(camera: Camera, factor: float) -> Camera:
    """The subject grows by `factor`."""
    position = camera.aim - camera.axes[2] * np.clip(camera.distance / factor, _NEAREST, _FURTHEST)
    position[1] = max(position[1], min(camera.position[1], _LOWEST))
    return replace(camera, position=within_bounds(position))


def rolled(camera: Camera, degrees: float) -> Camera:
    return replace(camera, roll=stored_angle(camera.roll + degrees))


def stored_angle(degrees: float) -> float:
    """From -180 to 180, and to a tenth of a degree."""
    return round(wrapped(degrees), 1)


def with_camera(staging: Staging, camera: Camera) -> Staging:
    """A move is carried along, so that a push in still pushes in."""
    start, end = staging.camera, staging.end_camera
    if end and camera != start:
        narrowing = start.lens / camera.lens  # A pan crosses the same share of the frame on any lens.
        turn = start.axes.T * (narrowing, narrowing, 1) @ camera.axes * camera.distance / max(start.distance, _NEAREST)
        position, aim = map(within_bounds, (vector([end.position, end.aim]) - start.aim) @ turn + camera.aim)
        lens, roll = end.lens * camera.lens / start.lens, stored_angle(end.roll + camera.roll - start.roll)
        end = replace(end, position=position, aim=aim, lens=max(4, min(2000, round(lens, 2))), roll=roll)
    return replace(staging, camera=camera, end_camera=end)


def floor_axes(camera: Camera) -> Array:
    """(2, 3): the level unit vectors to the camera's right, and away from it."""
    right = unit(replace(camera, roll=0).axes[0] * (1, 0, 1))
    return vector([right, np.cross(Y, right)])


def shift_in_view(camera: Camera, point: ArrayLike, shift: Shift, aspect: float) -> Array:
    """How a point must move, at its own depth, to move by `shift` in the frame."""
    depth = max(float((vector(point) - camera.position) @ camera.axes[2]), _NEAREST)
    return vector(camera.half_field(aspect) * shift * depth @ camera.axes[:2])


def shift_on_floor(camera: Camera, point: ArrayLike, shift: Shift, aspect: float) -> Array:
    """As `shift_in_view`, but the point keeps its height: up the frame is further away."""
    ray = vector(point) - camera.position
    ray[1] = min(ray[1], -_LEAST_SLOPE * max(float(np.hypot(ray[0], ray[2])), _NEAREST))
    moved = ray + shift_in_view(camera, point, shift, aspect)
    step = (moved * ray[1] / min(moved[1], ray[1] / 8) - ray) * (1, 0, 1)
    return vector(step * min(1, _LONGEST_DRAG / (float(np.linalg.norm(step)) + 1e-9)))
