"""Puts a sketch's people in a photo of a real place, framed as the sketch had them.

A shot that shows their feet is matched to the photo, which then decides its lens and its angle. A closer one keeps its
own camera, and has a part of the photo behind it.
"""

import math
from contextlib import suppress
from dataclasses import replace

import numpy as np

from storyboarder.board.frame import Picture
from storyboarder.directing.floor import distance, marks_of
from storyboarder.directing.hand_moves import table_under
from storyboarder.directing.pieces import corners_of, facts_of
from storyboarder.errors import StoryboarderError
from storyboarder.library.copies import copy_picture, isolated_decoder, original, pixels
from storyboarder.library.decode import UnreadablePicture
from storyboarder.library.perspective import guess_horizon, guess_spot, lens_of
from storyboarder.stage.camera import SENSOR, Camera
from storyboarder.stage.camera_edits import floor_axes, with_camera
from storyboarder.stage.furniture import piece_with, set_of, tidied
from storyboarder.stage.geometry import Array, facing, vector
from storyboarder.stage.location import (
    LEAST_DROP,
    cropped,
    focal_length,
    frame_sides,
    half_photo,
    matched_camera,
    on_photo,
    still_at,
    stored_place,
    widest_span,
    yaw_of,
)
from storyboarder.stage.measure import FRAME_HEIGHTS, frame_height, shot_size
from storyboarder.stage.scenery.library import BARE_FLOOR, set_design
from storyboarder.stage.sight import sight_of
from storyboarder.stage.staging import MAX_PROPS, SHAPES, Blocking, Location, Staging
from storyboarder.storage.media import MediaStore

_USUAL_LENS = 30  # Millimetres, between a phone's and a compact camera's.
_EYE_LEVEL, _INDOOR_HEIGHT = 1.5, 1.35  # Metres. A room is usually photographed from a little lower.
_INDOOR_DISTANCE = 2.8  # The most metres from the lens to the nearest of the cast, even if that hides their feet.
_SURVEYED_SIDE = 960  # pixels
_MATCHED_ZOOM, _CLOSE_ZOOMS = 1.8, (1.25, 3)  # A tighter crop would no longer say where it is.
_FILL = 0.92  # The share of the frame that the cast may take.
_STEP_BACK, _STEPS = 0.94, 40  # Each step takes their feet this share of the way from the horizon.
_STEPS_FOR_HEIGHT = 6  # Outdoors. Further back they would stand on something, so their feet are cut off instead.
_LARGEST_SUBJECT = 1.6  # A prop of a greater radius, in metres, need not be wholly in a frame that has people.


def survey_photo(picture: Picture, media: MediaStore, sketch: Staging) -> Location:
    """A first guess at how it was taken, if it shows the place of this sketch. The board gets its copy of it."""
    if not (copy_picture(picture, media) and (photo := pixels(picture, media, _SURVEYED_SIDE))):
        raise StoryboarderError("That picture has changed or gone; reconnect its folder, or choose another.")
    shape, lens = photo.width / photo.height, None
    if not SHAPES[0] <= shape <= SHAPES[1]:
        raise StoryboarderError(
            "That picture is too narrow a strip for people to stand in; crop it, or choose another."
        )
    if picture.timecode is None and (path := original(picture)):  # The board's copy has no EXIF.
        with suppress(UnreadablePicture):
            lens = isolated_decoder().call(lens_of, path)
    is_inside = set_design((sketch.location or sketch.blocking).set).is_inside
    height = _INDOOR_HEIGHT if is_inside else _EYE_LEVEL
    location = Location(picture.digest, picture.path, round(shape, 5), lens or _USUAL_LENS, height=height)
    horizon = guess_horizon(photo, focal_length(location))
    x, y = guess_spot(photo, horizon)
    if is_inside:  # A cupboard or a worktop passes for the floor, so they stand in front of everything.
        x, y = x / 2, max(half_photo(location)[1], horizon + focal_length(location) * height / _INDOOR_DISTANCE)
    return replace(location, horizon=stored_place((0, horizon))[1], spot=stored_place((x, y)))


def on_location(staging: Staging, location: Location, aspect: float) -> Staging:
    """The set goes, apart from the seats and tables that are in use."""
    set_name = (staging.location or staging.blocking).set
    blocking = staging.blocking if staging.location else _without_set(tidied(staging.blocking))
    return framed(replace(staging, blocking=blocking, location=replace(location, set=set_name)), aspect)


def framed(staging: Staging, aspect: float) -> Staging:
    """Chooses the part of the photo that suits the camera, and matches the camera to it if the floor is seen."""
    if staging.location is None:
        return staging
    is_wide = frame_height(staging.camera, aspect) > FRAME_HEIGHTS["medium"][1] or shot_size(staging, aspect) == "full"
    staging = (_matched if is_wide else _backed)(staging, replace(staging.location, is_matched=is_wide), aspect)
    return _with_end_on_photo(staging, aspect)


def _without_set(blocking: Blocking) -> Blocking:
    """A crowd goes too, since it would stand all over the walls."""
    marks = set_of(blocking).whole.marks
    tables = [mark for mark in marks if mark.kind == "table"]
    used = [table_under(tables, prop.position) for prop in blocking.props if prop.position[1] > 0]
    for actor in blocking.actors:
        if support := actor.support:
            used += [m for m in marks if m.kind == support.kind and distance(m.position, actor.position) < 0.1]
            ahead = (actor.position + facing(actor.yaw) * reach for reach in (0.5, 0.7))
            used += [table_under(tables, place) for place in ahead if support.table]
    pieces = dict.fromkeys(filter(None, (piece_with(blocking.set, mark) for mark in used if mark)))
    # The inside of a car is a piece too, but the photo shows that.
    furniture = [prop for prop in pieces if all(mark.kind != "driver" for mark in marks_of(prop))]
    return replace(blocking, set=BARE_FLOOR, props=(*blocking.props, *furniture)[:MAX_PROPS], crowd=False, fixtures=())


def _backed(staging: Staging, location: Location, aspect: float) -> Staging:
    """Opposite cameras get opposite sides of the photo, so that a reverse has its own background."""
    camera = staging.camera
    widest, focal = widest_span(location, aspect, camera.roll), focal_length(location)
    span = float(np.clip(SENSOR * focal / camera.lens, widest / _CLOSE_ZOOMS[1], widest / _CLOSE_ZOOMS[0]))
    span = min(span, widest / _room_for_move(staging, aspect))
    right, up, _ = camera.axes[2].tolist()
    # The photo's horizon lies where the camera's does, as far as the photo reaches.
    drop = -span * camera.lens / SENSOR * math.tan(math.asin(np.clip(up, -0.95, 0.95)))
    centre = (0.5 * location.spot[0] + 0.8 * right * (0.5 - span / 2), location.horizon + drop)
    return replace(staging, location=cropped(location, centre, span, aspect, camera.roll))


def _matched(staging: Staging, location: Location, aspect: float) -> Staging:
    was, sides = staging.camera, frame_sides(aspect)
    points = _subjects(staging, aspect)
    right, away = floor_axes(was)
    anchor = right * (np.ptp(points @ right) / 2 + (points @ right).min()) + away * (points @ away).min()
    widest = widest_span(location, aspect) / _room_for_move(staging, aspect)
    # The share of the frame that the sketch gave them.
    share = np.clip((np.ptp(was.project(points, aspect)[:, :2], axis=0) / 2).max(), 0.05, _FILL)
    is_full = frame_height(was, aspect) < FRAME_HEIGHTS["full"][1]

    def seen(location: Location) -> Array:
        """(2, 2): the corners of the box round them on the photo."""
        places = on_photo(location, matched_camera(location, anchor, yaw_of(was), was.f_stop), points)
        return vector([places.min(axis=0), places.max(axis=0)])

    x, y = location.spot
    y = max(y, location.horizon + LEAST_DROP)
    steps_for_height = 0 if set_design(location.set).is_inside else _STEPS_FOR_HEIGHT
    for step in range(_STEPS):
        location = cropped(
            replace(location, spot=stored_place((x, y))), (x, (y + location.horizon) / 2), widest, aspect
        )
        box = seen(location)
        is_too_wide, is_too_tall = np.ptp(box, axis=0) > _FILL * widest * sides
        if not (is_too_wide or (is_too_tall and step < steps_for_height)):
            break
        y = location.horizon + max((y - location.horizon) * _STEP_BACK, LEAST_DROP)
    overhang = max(box[1, 0] - _FILL / 2, 0) + min(box[0, 0] + _FILL / 2, 0)
    location = replace(location, spot=stored_place((x - overhang, y)))
    box = seen(location)
    span = float(np.clip((np.ptp(box, axis=0) / sides).max() / share, widest / _MATCHED_ZOOM, widest))
    span = span if is_full else widest
    # They are centred a little low, unless that would cut a head off.
    half_height = span * sides[1] / 2
    spare = max(half_height - np.ptp(box[:, 1]) / 2, 0)
    centre = (box[:, 0].mean(), min(box[:, 1].mean() - 0.4 * spare, box[0, 1] + _FILL * half_height))
    location = cropped(location, centre, span, aspect)
    return replace(with_camera(staging, matched_camera(location, anchor, yaw_of(was), was.f_stop)), location=location)


def _subjects(staging: Staging, aspect: float) -> Array:
    """(points, 3) round the people and things that are in the frame, or else a place where someone might stand."""
    blocking, camera, sight = staging.blocking, staging.camera, sight_of(staging.blocking)
    people = [sight.outline(actor) for actor in range(len(blocking.actors))]
    small = [corners_of(prop) for prop in blocking.props if facts_of(prop.piece).radius < _LARGEST_SUBJECT]
    for subjects in (people + small, map(corners_of, blocking.props)):
        if found := [points for points in subjects if _is_in_frame(camera, points.mean(axis=0), aspect)]:
            return np.concatenate(found)
    x, _, z = camera.aim
    return vector([(x, 0, z), (x, _EYE_LEVEL, z)])


def _is_in_frame(camera: Camera, point: Array, aspect: float) -> bool:
    x, y, depth = camera.project(point, aspect)
    return bool(abs(x) < 1 and abs(y) < 1 and depth > 0.5 * camera.distance)


def _room_for_move(staging: Staging, aspect: float) -> float:
    """How many times larger than the starting crop the photo must be for the end of a move to stay on it."""
    start, end = _ends(staging)
    apart = (np.abs(vector(end.centre) - start.centre) / frame_sides(aspect)).max()
    return float(np.clip(max(end.span, apart + (start.span + end.span) / 2) / start.span, 1, _MATCHED_ZOOM))


def _with_end_on_photo(staging: Staging, aspect: float) -> Staging:
    """The start makes way for a pan. A matched shot can shift only sideways, since its ground goes with it."""
    start, end = _ends(staging)
    shift = (vector(cropped(end, end.centre, end.span, aspect).centre) - end.centre) * (1, not start.is_matched)
    moved = cropped(start, start.centre + shift, start.span, aspect, staging.camera.roll)
    spot = stored_place(vector(start.spot) + (vector(moved.centre) - start.centre) * start.is_matched)
    return replace(staging, location=replace(moved, spot=spot))


def _ends(staging: Staging) -> tuple[Location, Location]:
    start, end = staging.location, still_at(staging, 1).location
    assert start
    assert end
    return start, end
