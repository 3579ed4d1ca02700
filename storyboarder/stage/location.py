"""How a location's photo and the stage's camera fit together.

Places on the photo are in its widths, from its centre, right and down. A camera is matched to the photo when it has
the photographer's height and the crop's lens and tilt, so that the stage's floor lies on the photo's ground.
"""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from storyboarder.stage.camera import SENSOR, Camera
from storyboarder.stage.camera_edits import floor_axes, with_camera, within_bounds
from storyboarder.stage.geometry import Array, Y, euler, vector, yaw_towards
from storyboarder.stage.staging import FURTHEST_PLACE, HEIGHTS, NARROWEST_CROP, Location, Staging
from storyboarder.stage.travel import camera_at

LEAST_DROP = 0.02  # The cast's feet stay this far below the horizon, or they would be infinitely far off.
_NEAREST = 0.3  # metres
_STANDING, _SEATED = 1.92, 1.45  # Metres: a little above a head.
_MARGIN = 1.05


def focal_length(location: Location) -> float:
    """In the photo's widths."""
    return location.lens / SENSOR * max(1, 1 / location.shape)


def frame_sides(aspect: float) -> Array:
    """(2,): a frame's width and height, as shares of its longer side."""
    return vector((min(1, aspect), min(1, 1 / aspect)))


def half_photo(location: Location) -> Array:
    """(2,): half of its width and its height."""
    return vector((0.5, 0.5 / location.shape))


def widest_span(location: Location, aspect: float, roll: float = 0) -> float:
    return float((2 * half_photo(location) / _extent(aspect, roll)).min())


def cropped(location: Location, centre: ArrayLike, span: float, aspect: float, roll: float = 0) -> Location:
    """With the crop that is nearest to this one and stays on the photo."""
    span = max(NARROWEST_CROP, min(span, widest_span(location, aspect, roll)))
    room = np.maximum(half_photo(location) - span * _extent(aspect, roll) / 2, 0)
    return replace(location, centre=stored_place(np.clip(centre, -room, room)), span=round(span, 5))


def shown(staging: Staging, aspect: float) -> Location:
    """Its location as it is drawn. The crop may have been made for another aspect ratio."""
    location = staging.location
    assert location
    return cropped(location, location.centre, location.span, aspect, staging.camera.roll)


def stored_place(place: ArrayLike) -> tuple[float, float]:
    x, y = np.clip(vector(place), -FURTHEST_PLACE, FURTHEST_PLACE).tolist()
    return round(x, 4), round(y, 4)


def on_photo(location: Location, camera: Camera, points: ArrayLike) -> Array:
    """(..., 2): where these points of the stage lie on the photo."""
    return vector(location.centre + camera.project(points, 1)[..., :2] * (1, -1) * location.span / 2)


def matched_camera(location: Location, anchor: ArrayLike, yaw: float, f_stop: float) -> Camera:
    """It looks along `yaw`, and sees `anchor`, which is on the floor, at the location's spot."""
    focal = focal_length(location)
    forward = euler(yaw, math.degrees(math.atan2(location.centre[1] - location.horizon, focal)))[:, 2]
    lens = max(4, min(2000, round(SENSOR * focal / location.span, 2)))
    ray = _ray_to_spot(location, Camera((0, 0, 0), within_bounds(forward * 100), lens))
    position = vector(anchor) + ray * location.height / ray[1]
    depth = max(_NEAREST, float((vector(anchor) + Y - position) @ forward))
    return Camera(within_bounds(position), within_bounds(position + forward * depth), lens, f_stop=f_stop)


def with_location(staging: Staging, location: Location) -> Staging:
    """A matched camera follows, so that the cast keeps to its spot on the ground."""
    if not (staging.location and staging.location.is_matched):
        return replace(staging, location=location)
    x, y = location.spot
    location = replace(location, spot=stored_place((x, max(y, location.horizon + LEAST_DROP))))
    camera = matched_camera(location, _anchor(staging), yaw_of(staging.camera), staging.camera.f_stop)
    return replace(with_camera(staging, camera), location=location)


def with_perspective(staging: Staging, horizon: float, height: float) -> Staging:
    assert staging.location
    horizon, height = stored_place((0, horizon))[1], round(max(HEIGHTS[0], min(HEIGHTS[1], height)), 3)
    return with_location(staging, replace(staging.location, horizon=horizon, height=height))


def for_aspect(staging: Staging, before: float, after: float) -> Staging:
    """With a crop that suits the new aspect ratio, and a camera that still matches it."""
    location = shown(staging, after)
    fitted = staging if location == staging.location else with_location(staging, location)
    return keeping_heads(staging, fitted, after, before)


def keeping_heads(before: Staging, after: Staging, aspect: float, old_aspect: float | None = None) -> Staging:
    """The crop widens and slides to keep the heads that it had, as when people grow with a rising horizon."""
    location = after.location
    if not (location and location.is_matched):
        return after
    actors = after.blocking.actors
    feet = vector([actor.position for actor in actors]).reshape(-1, 3)
    crowns = feet + Y * vector([_SEATED if actor.support else _STANDING for actor in actors])[:, None]
    x, y, depth = before.camera.project(crowns, old_aspect or aspect).T
    were_seen = (np.abs(x) < 1) & (y < 1.1) & (depth > 0)
    if not (after.camera.project(crowns[were_seen], aspect)[:, 1] > 1).any():
        return after
    rows = on_photo(location, after.camera, np.concatenate([crowns[were_seen], feet[were_seen]]))[:, 1]
    side = frame_sides(aspect)[1]
    widest = location.span if after.end_camera else widest_span(location, aspect)  # A move needs the rest.
    span = min(max(location.span, np.ptp(rows) * _MARGIN / side), widest)
    return with_location(after, cropped(location, (location.centre[0], rows.min() + span * side / 2), span, aspect))


def with_moved_camera(staging: Staging, camera: Camera) -> Staging:
    """For a camera that is moved by hand. A matched one keeps its height and its tilt, so the cast seems to move."""
    location, was = staging.location, staging.camera
    if not (location and location.is_matched):
        return with_camera(staging, camera)
    position = vector((camera.position[0], was.position[1], camera.position[2]))
    forward = euler(yaw_of(camera) - yaw_of(was)) @ was.axes[2]
    level = replace(was, position=within_bounds(position), aim=within_bounds(position + forward * camera.distance))
    spot = stored_place(on_photo(location, level, _anchor(staging)))
    return replace(with_camera(staging, level), location=replace(location, spot=spot))


def still_at(staging: Staging, moment: float) -> Staging:
    """What the camera sees that far through its move. The photo is taken to hang where the camera starts in focus."""
    start, camera, location = staging.camera, camera_at(staging, moment), staging.location
    if location and camera != start:
        ahead = float((vector(start.aim) - camera.position) @ start.axes[2])
        along = max(ahead, _NEAREST) / max(float(camera.axes[2] @ start.axes[2]), 0.5)
        centre = on_photo(location, start, camera.position + camera.axes[2] * along)
        span = location.span * max(ahead, _NEAREST) / max(start.distance, _NEAREST) * start.lens / camera.lens
        location = replace(location, centre=stored_place(centre), span=round(max(NARROWEST_CROP, span), 5))
    return Staging(staging.blocking, camera, location=location)


def yaw_of(camera: Camera) -> float:
    return yaw_towards((0, 0, 0), floor_axes(camera)[1])


def _anchor(staging: Staging) -> Array:
    """The place on the floor that is seen at the location's spot."""
    assert staging.location
    ray = _ray_to_spot(staging.location, staging.camera)
    return vector(staging.camera.position - ray * staging.camera.position[1] / ray[1])


def _ray_to_spot(location: Location, camera: Camera) -> Array:
    """It always slopes down."""
    x, y = (vector(location.spot) - location.centre) * 2 / location.span
    ray = camera.ray(x, -y, 1)
    return vector((ray[0], min(ray[1], -0.003), ray[2]))


def _extent(aspect: float, roll: float) -> Array:
    """(2,): the sides of the upright box round a rolled frame whose longer side is 1."""
    cosine, sine = abs(math.cos(math.radians(roll))), abs(math.sin(math.radians(roll)))
    return vector(frame_sides(aspect) @ vector([(cosine, sine), (sine, cosine)]))
