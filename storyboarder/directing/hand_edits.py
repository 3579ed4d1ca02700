"""Posing people, adding to a sketch and changing its set by hand. The camera keeps its subject."""

from dataclasses import replace

import numpy as np

from storyboarder.board.shot import Shot
from storyboarder.directing.floor import Spot, distance, marks_of
from storyboarder.directing.hand_moves import (
    at_spot,
    eyes_of,
    floor_of,
    free_supports,
    seated,
    stood_at,
    table_under,
    with_eyelines,
)
from storyboarder.directing.pieces import corners_of, facts_of
from storyboarder.directing.props import put_down
from storyboarder.directing.reframing import reframe
from storyboarder.directing.shooting import recipe_of
from storyboarder.errors import StoryboarderError
from storyboarder.stage.camera_edits import floor_axes, slid, with_camera, within_bounds
from storyboarder.stage.edits import Item, changed, released
from storyboarder.stage.furniture import tidied
from storyboarder.stage.geometry import Array, Y, facing, vector, yaw_towards
from storyboarder.stage.measure import FRAME_HEIGHTS, frame_height
from storyboarder.stage.posing.library import DEFAULT_POSE, poses
from storyboarder.stage.scenery.library import set_design
from storyboarder.stage.staging import MAX_ACTORS, MAX_PROPS, Actor, Blocking, Contact, Prop, Staging, SupportKind

_USUAL_PIECE: dict[SupportKind, str] = {"seat": "chair", "driver": "car", "saddle": "bicycle", "bed": "bed"}
_FEW_STEPS = 2.0  # Metres. Someone who is told to sit goes this far for a seat, and otherwise is brought one.
_PLACES_ACROSS = (0, 0.35, -0.35, 0.7, -0.7)  # In the frame, where a newcomer may go.
_WATER = ("afloat", "underwater")


def with_pose(staging: Staging, index: int, pose: str, aspect: float) -> Staging:
    blocking = with_eyelines(staging.blocking, posed(staging.blocking, index, pose), index)
    is_matched = staging.location is not None and staging.location.is_matched
    is_close = frame_height(staging.camera, aspect) < FRAME_HEIGHTS["medium"][1] and not is_matched
    return (
        _following(staging, blocking)
        if is_close and _subject(staging) == index
        else replace(staging, blocking=blocking)
    )


def posed(blocking: Blocking, index: int, pose: str, reach: float = _FEW_STEPS) -> Blocking:
    """They get a seat if the pose needs one, and leave theirs if it cannot be done there."""
    actor, design = blocking.actors[index], poses()[pose]
    kind = actor.support.kind if actor.support else None
    if design.support and design.support != kind and (design.support, kind) != ("seat", "driver"):
        blocking = _supported(blocking, index, design.support, reach)
    elif kind and not design.support and not (kind == "bed" and design.posture in ("lying", "sitting")):
        blocking = stood_at(blocking, index, actor.position) if floor_of(blocking).has_standing_room else blocking
    return changed(blocking, Item("actor", index), pose=pose, left_hand=None, right_hand=None)


def with_gesture(blocking: Blocking, item: Item, gesture: str | None) -> Blocking:
    """It replaces a pose that was itself only a gesture, and frees hands that were placed."""
    pose = blocking.actors[item.index].pose
    pose = DEFAULT_POSE if pose in poses() and poses()[pose].is_gesture else pose
    return changed(blocking, item, pose=pose, gesture=gesture, left_hand=None, right_hand=None)


def looking_at(blocking: Blocking, item: Item, target: Item | None) -> Blocking:
    """With no target they look ahead."""
    seen = target and target.of(blocking)
    if isinstance(seen, Prop):
        return changed(blocking, item, looks_at=within_bounds(corners_of(seen).mean(axis=0)))
    return changed(blocking, item, looks_at=eyes_of(seen) if seen else None)


def looking_aside(blocking: Blocking, item: Item) -> Blocking:
    actor = blocking.actors[item.index]
    return changed(blocking, item, looks_at=within_bounds(eyes_of(actor) + 3 * facing(actor.yaw + 50)))


def with_contact(blocking: Blocking, index: int, action: str | None) -> Blocking:
    """Their partner is whoever is nearest. Any earlier contact of either ends."""
    here, item = blocking.actors[index].position, Item("actor", index)
    blocking = changed(released(blocking, index), item, contact=None)
    others = [other for other in range(len(blocking.actors)) if other != index]
    if action is None or not others:
        return blocking
    partner = min(others, key=lambda other: distance(blocking.actors[other].position, here))
    blocking = changed(released(blocking, partner), Item("actor", partner), contact=None)
    return changed(blocking, item, contact=Contact(action, partner))


def with_actor(staging: Staging, actor: Actor, aspect: float) -> Staging:
    """In the frame, where there is most room, and facing the camera."""
    blocking, floor = staging.blocking, floor_of(staging.blocking)
    if len(blocking.actors) == MAX_ACTORS:
        raise StoryboarderError(f"A sketch holds {MAX_ACTORS} people at most; remove someone, or tick Crowd.")
    position = floor.room_near(_gap(staging, aspect), [other.position for other in blocking.actors])
    actor = replace(actor, position=position, yaw=round(yaw_towards(position, staging.camera.position)))
    blocking = replace(blocking, actors=(*blocking.actors, actor))
    return replace(staging, blocking=_settled(blocking, len(blocking.actors) - 1))


def with_prop(staging: Staging, piece: str, aspect: float) -> Staging:
    blocking, camera, facts = staging.blocking, staging.camera, facts_of(piece)
    if len(blocking.props) == MAX_PROPS:
        raise StoryboarderError(f"A sketch holds {MAX_PROPS} props at most; remove one first.")
    floor, place = floor_of(blocking), _gap(staging, aspect)
    people, away = [actor.position for actor in blocking.actors], floor_axes(camera)[1]
    if facts.is_small:
        place = vector(
            put_down(floor, facts, people, Spot(within_bounds(place - 0.6 * away), yaw_towards(-away, away)))
        )
    elif facts.rests == "sky":
        place = place + away * 3 * facts.radius + Y * (camera.aim[1] + 0.2 * frame_height(camera, aspect))
    elif facts.rests == "far" or facts.radius > 2.5:
        place = place + away * (2 + 2 * facts.radius)
    else:
        place = vector(floor.room_near(place, people, facts.radius))
    prop = Prop(piece, within_bounds(place), round(yaw_towards(place, camera.position)) + 35)
    # A table may have been brought for it, unless that would be one prop too many.
    props = floor.props if len(floor.props) < MAX_PROPS else blocking.props
    return replace(staging, blocking=replace(blocking, props=(*props, prop)))


def relocated(staging: Staging, set_name: str, aspect: float) -> Staging:
    """Everyone finds room or a seat on the new set, and the camera a clear view of the same size.

    The old set's furniture stays behind, and so does a location's photo.
    """
    if set_name == staging.blocking.set:
        return staging
    before = tidied(staging.blocking)
    is_return = staging.location is not None and staging.location.set == set_name
    props = tuple(prop for prop in before.props if is_return or not prop.origin)
    blocking = replace(before, set=set_name, props=props, fixtures=())
    staging = replace(staging, location=None)
    own_marks = [mark for prop in blocking.props for mark in marks_of(prop)]
    for index, actor in enumerate(before.actors):
        if actor.support is None:
            blocking = _settled(stood_at(blocking, index, actor.position), index)
        elif all(distance(mark.position, actor.position) > 0.1 for mark in own_marks):
            blocking = _supported(changed(blocking, Item("actor", index), support=None), index, actor.support.kind, 6)
            blocking = changed(blocking, Item("actor", index), pose=actor.pose, gesture=actor.gesture)
    furniture = tuple(prop for prop in before.props if prop.origin)
    old_tables, floor = floor_of(replace(before, props=furniture)).marks("table"), floor_of(blocking)
    for index, prop in enumerate(blocking.props):
        if prop.position[1] > 0 and not is_return and table_under(old_tables, prop.position):
            near = min(blocking.actors, key=lambda actor: distance(actor.position, prop.position), default=prop)
            place = put_down(floor, facts_of(prop.piece)._replace(rests="hand"), [], Spot(near.position, near.yaw))
            floor.props[index] = replace(prop, position=place)
    blocking = tidied(replace(blocking, props=tuple(floor.props)))
    moved = _following(staging, blocking)
    if not blocking.actors:
        return moved
    shot = Shot().with_text(size=recipe_of(staging, aspect).size)
    return with_camera(moved, reframe(recipe_of(moved, aspect), Shot(), shot, aspect).staging.camera)


def _supported(blocking: Blocking, index: int, kind: SupportKind, reach: float) -> Blocking:
    """On the nearest free one within `reach`, or else on one that is brought to them."""
    actor, has_room = blocking.actors[index], floor_of(blocking).has_standing_room
    marks = free_supports(blocking, index)
    if has_room:
        marks = [mark for mark in marks if mark.kind == kind and distance(mark.position, actor.position) < reach]
    if not marks and has_room and len(blocking.props) < MAX_PROPS:
        blocking = stood_at(blocking, index, actor.position)
        prop = Prop(_USUAL_PIECE[kind], blocking.actors[index].position, actor.yaw)
        blocking = replace(blocking, props=(*blocking.props, prop))
        marks = [mark for mark in marks_of(prop) if mark.kind == kind]
    if not marks:
        return blocking
    return seated(blocking, index, min(marks, key=lambda mark: distance(mark.position, actor.position)))


def _settled(blocking: Blocking, index: int) -> Blocking:
    """Nobody stands up in a car or on the sea, or swims on land."""
    actor, item = blocking.actors[index], Item("actor", index)
    if not floor_of(blocking).has_standing_room:
        return _supported(blocking, index, "seat", np.inf)
    is_swimming = poses().get(actor.pose, poses()[DEFAULT_POSE]).posture == "swimming"
    if is_swimming != (set_design(blocking.set).medium in _WATER):
        x, _, z = actor.position
        blocking = changed(blocking, item, pose=DEFAULT_POSE if is_swimming else "tread water")
        return at_spot(blocking, index, Spot((x, 0, z), actor.yaw))
    return blocking


def _gap(staging: Staging, aspect: float) -> Array:
    """The place on the floor, in the frame and as far off as the aim, that is furthest from everyone else."""
    camera, blocking = staging.camera, staging.blocking
    across = floor_axes(camera)[0] * camera.half_field(aspect)[0] * camera.distance
    taken = [actor.position for actor in blocking.actors] + [prop.position for prop in blocking.props]
    places = [vector(vector(camera.aim) * (1, 0, 1) + share * across) for share in _PLACES_ACROSS]
    return max(places, key=lambda place: min([1.0, *(distance(place, other) for other in taken)]))


def _subject(staging: Staging) -> int | None:
    """The actor whose eyes are nearest to the camera's aim."""
    gaps = [np.linalg.norm(vector(eyes_of(actor)) - staging.camera.aim) for actor in staging.blocking.actors]
    return int(np.argmin(gaps)) if gaps else None


def _following(staging: Staging, blocking: Blocking) -> Staging:
    """With the new blocking, and the camera moved as far as its subject's eyes have."""
    camera, subject = staging.camera, _subject(staging)
    if subject is not None:
        camera = slid(camera, vector(eyes_of(blocking.actors[subject])) - eyes_of(staging.blocking.actors[subject]))
    return with_camera(replace(staging, blocking=blocking), camera)
