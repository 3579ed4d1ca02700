"""Shows the states that the story leaves things in: overturned furniture, and a door that stands open."""

from collections.abc import Sequence
from dataclasses import replace

from storyboarder.analysis.beats import Thing
from storyboarder.analysis.things import OPEN_DOOR
from storyboarder.directing.floor import Floor, Spot, distance
from storyboarder.directing.pieces import facts_of, stands_for
from storyboarder.stage.furniture import piece_with, set_without, taken_by, with_loads
from storyboarder.stage.geometry import Array, Point, facing, unit, vector, yaw_towards
from storyboarder.stage.scenery.library import piece_designs
from storyboarder.stage.staging import Prop

_WITHIN_REACH = 2.2  # Metres. A piece that is further from whoever overturns it is not the one that is meant.
_SPILL = 0.45  # How far apart the things that were on a table land.
_OPENED = {"door": OPEN_DOOR, "glass door": OPEN_DOOR, "steel door": OPEN_DOOR, "double door": "open double door"}


def open_door(floor: Floor, near: Point) -> list[Prop]:
    """Lays an open door over the set's nearest. Nothing is brought where the set has none."""
    marks = sorted(floor.marks("door"), key=lambda mark: distance(mark.position, near))
    door = next((door for mark in marks if (door := piece_with(floor.set.name, mark))), None)
    if door is None or door.piece not in _OPENED:
        return []
    colour = door.colour or piece_designs()[door.piece].colour
    return [floor.bring(replace(door, piece=_OPENED[door.piece], colour=colour, origin=None))]


def overturn(floor: Floor, thing: Thing, people: Sequence[Spot], owner: Spot | None, is_falling: bool) -> list[Prop]:
    """Tips over the piece at hand, or brings one on that is lying there. Whoever falls into it has it behind them."""
    standing = [person.position for person in people]
    here, yaw = (owner.position, owner.yaw) if owner else ((0, 0, 0), 0)
    upright, *loads = _at_hand(floor, thing.piece, here) or [Prop(thing.piece, here, colour=thing.colour)]
    floor.props = [prop for prop in floor.props if prop not in (upright, *loads)]
    radius, tipped = max(facts_of(upright.piece).radius, facts_of(upright.piece).height / 2), []
    for copy in range(min(thing.count, 3)):
        if facts_of(thing.piece).is_small and upright.position[1] > 0:
            position = upright.position
        elif is_falling:
            position = floor.room_near(here + 0.95 * facing(yaw + 180 + (-32, 38, 0)[copy]), [], 0.1)
        else:
            position = floor.room_near(_thrown_to(upright.position, here, yaw), standing, radius)
        away = yaw_towards(here, position) + 35 * copy + 20
        origin = None if copy else upright.origin
        tipped.append(
            floor.bring(replace(upright, position=position, yaw=round(away), origin=origin, is_overturned=True))
        )
    for number, load in enumerate(loads):
        wanted = tipped[0].position + (radius + _SPILL) * facing(tipped[0].yaw + 50 * number - 40)
        floor.bring(replace(load, position=floor.room_near(wanted, standing, 0.15)))
    floor.set = set_without(floor.set.name, taken_by(floor.props))
    return tipped


def _thrown_to(position: Point, person: Point, yaw: float) -> Array:
    if distance(position, person) < 0.1:
        return vector(person + 1.1 * facing(yaw))
    return vector(position + 0.4 * unit((vector(position) - person) * (1, 0, 1)))


def _at_hand(floor: Floor, piece: str, near: Point) -> list[Prop]:
    """The nearest one that is upright, followed by whatever stands on it."""
    brought = [prop for prop in floor.props if stands_for(prop, piece) and not prop.is_overturned]
    options = [[prop] for prop in brought]
    for landmark in floor.set.whole.landmarks:
        is_named = landmark.piece == piece or landmark.piece.endswith(f" {piece}")
        if is_named and distance(landmark.position, near) < _WITHIN_REACH:
            options.append(with_loads(floor.set.name, landmark.piece, landmark.position))
    found = min(filter(None, options), key=lambda props: distance(props[0].position, near), default=None)
    if found is None:
        return []
    reach, top = facts_of(found[0].piece).radius + 0.25, found[0].position[1] + 0.3
    return [
        *found,
        *(p for p in floor.props if p.position[1] > top and distance(p.position, found[0].position) < reach),
    ]
