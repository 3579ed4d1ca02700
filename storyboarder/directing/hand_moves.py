"""Moving, turning and removing people and props by hand. Whatever sits on them, or looks at them, follows."""

from typing import Any, get_args

import numpy as np
from numpy.typing import ArrayLike

from storyboarder.directing.floor import Floor, Spot, distance, marks_of, spot_on
from storyboarder.directing.pieces import facts_of
from storyboarder.errors import StoryboarderError
from storyboarder.stage.camera_edits import stored_angle, within_bounds
from storyboarder.stage.edits import Item, changed, items_of, released, without
from storyboarder.stage.furniture import as_set_has, set_of
from storyboarder.stage.geometry import Array, Point, Y, as_point, euler, facing, vector
from storyboarder.stage.occupancy import occupancy
from storyboarder.stage.posing.actors import pose_actor
from storyboarder.stage.posing.library import DEFAULT_POSE, poses
from storyboarder.stage.scenery.library import BARE_FLOOR, set_design
from storyboarder.stage.scenery.model import Mark
from storyboarder.stage.staging import Actor, Blocking, Prop, SupportKind

_POSE_ON: dict[SupportKind, str] = {"seat": "sit", "driver": "drive", "saddle": "ride", "bed": "lie"}
_SEAT_REACH, _BED_REACH = 0.4, 0.7  # Someone who is dropped this near to the mark takes it.
_SAME_PLACE = 0.3
_ELBOW_ROOM = 0.2  # Between someone's hips and the furniture.
WATCHED = 0.4  # A gaze that ends this near to someone's eyes is on them.
_SIDESTEPS = vector([facing(yaw) * far / 10 for far in range(16) for yaw in range(0, 360, 30)])  # Nearest first.


def floor_of(blocking: Blocking) -> Floor:
    floor = Floor(blocking.set)
    floor.set, floor.props = set_of(blocking), list(blocking.props)
    return floor


def free_supports(blocking: Blocking, index: int) -> list[Mark]:
    """The seats, beds and saddles that nobody but this actor is on."""
    taken = [actor.position for n, actor in enumerate(blocking.actors) if n != index and actor.support]
    marks = floor_of(blocking).marks(*get_args(SupportKind))
    return [mark for mark in marks if all(distance(mark.position, other) > _SAME_PLACE for other in taken)]


def dropped(blocking: Blocking, item: Item, offset: ArrayLike) -> Blocking:
    """Moves it along the floor. People take a seat that they land on, and keep out of other furniture."""
    one = item.of(blocking)
    place = _indoors(blocking, one.position + vector(offset))
    if isinstance(one, Prop):
        return _with_prop(blocking, item, position=_resting_place(blocking, item, place))
    marks = free_supports(blocking, item.index)
    if floor_of(blocking).has_standing_room:
        marks = [m for m in marks if distance(m.position, place) < (_BED_REACH if m.kind == "bed" else _SEAT_REACH)]
    if marks:
        return seated(blocking, item.index, min(marks, key=lambda mark: distance(mark.position, place)))
    if _sits_in_photo(blocking, one):
        return at_spot(blocking, item.index, Spot(as_point(place), one.yaw, one.support))
    return stood_at(blocking, item.index, place)


def nudged(blocking: Blocking, item: Item, offset: ArrayLike) -> Blocking:
    """Moves it by exactly this much, which may be upwards. Someone who is seated gets up."""
    one = item.of(blocking)
    place = _indoors(blocking, one.position + vector(offset))
    place[1] = max(place[1], min(0, one.position[1]))
    if isinstance(one, Prop):
        is_level = place[1] == one.position[1]
        return _with_prop(
            blocking, item, position=_resting_place(blocking, item, place) if is_level else as_point(place)
        )
    if one.support and not _sits_in_photo(blocking, one):
        return stood_at(blocking, item.index, place)
    return at_spot(blocking, item.index, Spot(as_point(place), one.yaw, one.support))


def turned(blocking: Blocking, item: Item, yaw: float) -> Blocking:
    one = item.of(blocking)
    if isinstance(one, Prop):
        return _with_prop(blocking, item, yaw=stored_angle(yaw))
    return changed(
        at_spot(blocking, item.index, Spot(one.position, stored_angle(yaw), one.support)), item, looks_at=None
    )


def scaled(blocking: Blocking, item: Item, factor: float) -> Blocking:
    """Only a prop can be scaled."""
    if isinstance(prop := item.of(blocking), Prop):
        return _with_prop(blocking, item, scale=round(max(0.05, min(20, prop.scale * factor)), 3))
    return blocking


def removed(blocking: Blocking, item: Item) -> Blocking:
    """Whoever sat on it stands, and whatever lay on it falls. On location they stay, on what the photo shows there.

    The set's own furniture goes back to where the set has it.
    """
    gone, rest = item.of(blocking), without(blocking, item)
    if isinstance(gone, Prop) and (home := as_set_has(blocking.set, gone)):
        if home == gone:
            raise StoryboarderError("The set's own furniture cannot be removed; drag it out of the shot.")
        upright = changed(blocking, item, is_overturned=False)
        return _with_prop(upright, item, position=home.position, yaw=home.yaw, scale=home.scale)
    return _without_support(rest, gone) if isinstance(gone, Prop) and blocking.set != BARE_FLOOR else rest


def overturned(blocking: Blocking, item: Item, is_overturned: bool) -> Blocking:
    """Tips a prop over, or stands it up again."""
    if not isinstance(prop := item.of(blocking), Prop):
        return blocking
    return _without_support(changed(blocking, item, is_overturned=is_overturned), prop)


def _without_support(blocking: Blocking, prop: Prop) -> Blocking:
    """Whoever sat on it stands, and whatever lay on it falls."""
    for index, _ in _sitters(blocking, prop):
        blocking = stood_at(blocking, index, blocking.actors[index].position)
    for load in _loads(blocking, prop):
        blocking = changed(blocking, load, position=as_point(vector(load.of(blocking).position) * (1, 0, 1)))
    return blocking


def seated(blocking: Blocking, index: int, mark: Mark) -> Blocking:
    """They keep their pose if they only go from one seat to another."""
    actor, spot = blocking.actors[index], spot_on(mark)
    assert spot.support
    if actor.support is None or actor.support.kind != spot.support.kind:
        blocking = _with_stance(blocking, index, _POSE_ON[spot.support.kind])
    return at_spot(blocking, index, spot)


def stood_at(blocking: Blocking, index: int, place: Array | Point) -> Blocking:
    """At the nearest place that is clear of the furniture. They get up, if they were on something."""
    actor = blocking.actors[index]
    places = _indoors(blocking, vector(place) + _SIDESTEPS)
    is_clear = occupancy(blocking.set, blocking.props).clearance(places) >= _ELBOW_ROOM
    if actor.support:
        blocking = _with_stance(blocking, index, DEFAULT_POSE)
    return at_spot(blocking, index, Spot(as_point(places[is_clear.argmax()]), actor.yaw))


def at_spot(blocking: Blocking, index: int, spot: Spot) -> Blocking:
    """Their hands go with them, and so do the eyes of whoever was watching them."""
    was, item = blocking.actors[index], Item("actor", index)
    if spot == (was.position, was.yaw, was.support):
        return blocking

    def carried(hand: Point | None) -> Point | None:
        return hand and within_bounds(spot.position + euler(spot.yaw - was.yaw) @ (vector(hand) - was.position))

    hands = {"left_hand": carried(was.left_hand), "right_hand": carried(was.right_hand)}
    return with_eyelines(blocking, changed(released(blocking, index), item, **spot._asdict(), **hands), index)


def with_eyelines(before: Blocking, after: Blocking, index: int) -> Blocking:
    """Those who looked at this actor before still do."""
    for watcher, actor in enumerate(before.actors):
        if watcher != index and actor.looks_at and _is_watching(actor, before.actors[index]):
            after = changed(after, Item("actor", watcher), looks_at=eyes_of(after.actors[index]))
    return after


def _sits_in_photo(blocking: Blocking, actor: Actor) -> bool:
    """Whether they are on a seat that only a location's photo shows."""
    marks = (mark for prop in blocking.props for mark in marks_of(prop))
    is_on_prop = any(mark.kind != "table" and distance(mark.position, actor.position) < 0.1 for mark in marks)
    return blocking.set == BARE_FLOOR and actor.support is not None and not is_on_prop


def _is_watching(watcher: Actor, other: Actor) -> bool:
    return watcher.looks_at is not None and bool(np.linalg.norm(vector(eyes_of(other)) - watcher.looks_at) < WATCHED)


def eyes_of(actor: Actor) -> Point:
    return within_bounds(pose_actor(actor).eyes)


def table_under(marks: list[Mark], place: Array | Point) -> Mark | None:
    def is_under(table: Mark) -> bool:
        local = euler(table.yaw).T @ (vector(place) - table.position)
        return table.kind == "table" and bool((np.abs(local[::2]) <= vector(table.size) / 2).all())

    return next(filter(is_under, marks), None)


def _with_stance(blocking: Blocking, index: int, pose: str) -> Blocking:
    """A pose that was only a gesture, such as a wave, goes on as one."""
    actor = blocking.actors[index]
    gesture = actor.pose if actor.pose in poses() and poses()[actor.pose].is_gesture else actor.gesture
    return changed(blocking, Item("actor", index), pose=pose, gesture=gesture, left_hand=None, right_hand=None)


def _with_prop(blocking: Blocking, item: Item, **fields: Any) -> Blocking:
    was, after = blocking.props[item.index], changed(blocking, item, **fields)
    prop = after.props[item.index]
    for index, number in _sitters(blocking, was):
        after = at_spot(after, index, spot_on(marks_of(prop)[number]))
    turn = euler(prop.yaw - was.yaw) * prop.scale / was.scale
    for load in _loads(blocking, was):
        place = prop.position + turn @ (vector(load.of(blocking).position) - was.position)
        after = changed(after, load, position=within_bounds(place))
    return after


def _sitters(blocking: Blocking, prop: Prop) -> list[tuple[int, int]]:
    """Each one's index, and that of the prop's mark that they are on."""
    return [
        (index, number)
        for number, mark in enumerate(marks_of(prop))
        for index, actor in enumerate(blocking.actors)
        if actor.support and actor.support.kind == mark.kind and distance(actor.position, mark.position) < 0.1
    ]


def _loads(blocking: Blocking, prop: Prop) -> list[Item]:
    """The props that lie on this one."""
    tops, props = list(marks_of(prop)), (item for item in items_of(blocking) if item.kind == "prop")
    return [item for item in props if item.of(blocking) != prop and _lies_on(tops, item.of(blocking).position)]


def _lies_on(marks: list[Mark], position: Point) -> bool:
    table = table_under(marks, position)
    return table is not None and abs(table.position[1] - position[1]) < 0.05


def _resting_place(blocking: Blocking, item: Item, place: Array) -> Point:
    """A small thing goes up on to a table, and down off it. One that is in the air stays there."""
    prop, tables = blocking.props[item.index], floor_of(without(blocking, item)).marks("table")
    if facts_of(prop.piece).is_small and (prop.position[1] == 0 or _lies_on(tables, prop.position)):
        table = table_under(tables, place)
        return as_point(place * (1, 0, 1) + Y * (table.position[1] if table else 0))
    return as_point(place)


def _indoors(blocking: Blocking, places: Array) -> Array:
    """(..., 3): kept within the walls, if the set has any."""
    room = set_design(blocking.set).room
    limit = vector(room.size) * (0.5, 1, 0.5) - (0.1, 0, 0.1) if room else vector((500, 500, 500))
    return vector(np.clip(places, -limit, limit))
