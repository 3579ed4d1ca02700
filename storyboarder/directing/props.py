"""Finds a place on the set for a thing that the story brings."""

from collections.abc import Sequence

import numpy as np

from storyboarder.analysis.beats import FLOOR, Thing
from storyboarder.directing.floor import Floor, Spot, distance
from storyboarder.directing.pieces import PieceFacts, facts_of
from storyboarder.stage.appearance import Appearance
from storyboarder.stage.geometry import Array, Point, X, Y, as_point, euler, facing, vector, yaw_towards
from storyboarder.stage.posing.actors import pose_actor
from storyboarder.stage.scenery.model import Mark
from storyboarder.stage.staging import Actor, Prop

OBSTACLE_POSES = ("vault", "leap", "jump", "climb")
_CLIMBED = 0.42, 2.4  # How far ahead of a climber their obstacle is, and how tall.
_THROWN = 0.9, 1.6  # How far ahead of its thrower a thing is, and how high.
_ANY_HEIGHT = ("fence", "chain-link fence", "gate", "barrier")
_MOST_COPIES = 4
_ARMS_REACH = 1.5  # To a table's edge.
_TALLEST_INDOORS = 2.6


def place_thing(floor: Floor, thing: Thing, people: Sequence[Spot], owner: Spot | None, is_moving: bool) -> list[Prop]:
    """Brings it on, near `owner` if it can. It brings nothing if the set has one already, or if it would not fit."""
    facts, owner = facts_of(thing.piece), owner or Spot((0, 0, 0), 0)
    is_scenery = not facts.is_small and facts.rests != "animal"
    is_too_big = (facts.rests in ("far", "vehicle") and facts.radius > 1.2) or facts.height > _TALLEST_INDOORS
    scale = 1.0
    if is_too_big and facts.rests == "animal" and floor.set.design.is_inside:  # The story needs it, so it is shrunk.
        is_too_big, scale = False, round(_TALLEST_INDOORS / facts.height, 2)
        facts = facts._replace(radius=facts.radius * scale, height=_TALLEST_INDOORS)
    if (is_scenery and floor.find(thing.piece, owner.position)) or (is_too_big and floor.set.design.is_inside):
        return []
    if thing.thrown_by:
        in_the_air = as_point(owner.position + _THROWN[0] * facing(owner.yaw) + _THROWN[1] * Y)
        return [floor.bring(Prop(thing.piece, in_the_air, round(owner.yaw + 40), colour=thing.colour))]
    if thing.on == FLOOR and facts.is_small and floor.has_standing_room:
        places = (owner.position + 0.55 * facing(owner.yaw + 30 - 50 * copy) for copy in range(thing.count))
        return [floor.bring(Prop(thing.piece, floor.room_near(at, [], 0.15), 40, colour=thing.colour)) for at in places]
    seats = [mark for mark in floor.marks("seat", "bed") if thing.on and thing.on in mark.piece]
    if free := [mark for mark in seats if all(distance(mark.position, person.position) > 0.4 for person in people)]:
        return [floor.bring(Prop(thing.piece, free[0].position, free[0].yaw + 50, colour=thing.colour))]
    if thing.piece == "surfboard" and is_moving and (water := floor.marks("water")):
        return [floor.bring(Prop(thing.piece, water[0].position, 60, colour=thing.colour))]
    brought = []
    for copy in range(min(thing.count, _MOST_COPIES)):
        position, yaw = _place(floor, facts, people, owner, copy)
        if is_moving and facts.rests == "animal":  # It goes along with them.
            yaw = owner.yaw
        brought.append(floor.bring(Prop(thing.piece, position, round(yaw), scale, thing.colour)))
    return brought


def place_obstacle(floor: Floor, thing: Thing, person: Spot, pose: str) -> list[Prop]:
    """Puts what someone climbs or jumps over right across their way. Anything too large for that is not brought."""
    facts = facts_of(thing.piece)
    clearance = float(pose_actor(Actor("", Appearance(), pose=pose)).joints[:, 1].min())
    ahead, height = _CLIMBED if pose == "climb" else (0, max(clearance, 0.4))
    if facts.is_small or facts.rests != "ground" or (pose != "climb" and facts.height > 2 * height):
        return []
    scale = round(height / facts.height, 2) if thing.piece in _ANY_HEIGHT else 1
    position = as_point(person.position + ahead * facing(person.yaw))
    return [floor.bring(Prop(thing.piece, position, person.yaw, scale, thing.colour))]


def _place(floor: Floor, facts: PieceFacts, people: Sequence[Spot], owner: Spot, copy: int) -> tuple[Point, float]:
    standing = [person.position for person in people]
    size = max(2 * facts.radius, facts.height)
    if facts.is_small:
        return put_down(floor, facts, standing, owner), owner.yaw + 20
    if facts.rests == "water" and (water := floor.marks("water")):
        return as_point(water[0].position + vector((2 + copy * size, 0, -0.5 * size))), 75
    if facts.rests == "far" or size > 9:
        far, boxes = vector((0.4 * size + copy * size, 0, -6 - 1.6 * size)), floor.set.whole.boxes
        # A statue that would be lost in or behind the set's buildings stands before them.
        way = np.linspace(0, 1, 20)[:, None, None] * far + 2 * Y
        if facts.radius > 2 or not ((boxes[:, 0] < way) & (way < boxes[:, 1])).all(axis=-1).any():
            return as_point(far), 20
        return floor.room_near(far, standing, facts.radius), 20
    if facts.rests == "sky" or floor.set.design.medium == "underwater":
        height = 1.9 if floor.set.design.is_inside else 2 + 0.7 * size
        return as_point(vector((1.3 + 0.5 * size + copy * 1.3 * size, height + 0.3 * (copy % 2), -1.2 * size))), 250
    if facts.rests == "vehicle" and facts.radius > 1:
        return floor.room_near(vector(owner.position) - (0, 0, 1 + facts.radius), standing, facts.radius), 75
    wanted = owner.position + facing(owner.yaw) * (0.9 + facts.radius) if people else vector((0, 0, 0))
    underfoot = [prop.position for prop in floor.props if prop.position[1] < 0.1 and facts_of(prop.piece).is_small]
    position = floor.room_near(wanted, [*standing, *underfoot], facts.radius)
    return position, yaw_towards(position, owner.position) + 25 if people and facts.rests == "animal" else 40


def put_down(floor: Floor, facts: PieceFacts, standing: Sequence[Point], owner: Spot) -> Point:
    """On the table at hand. With none, a hand prop goes on the ground, and a table is brought for the rest."""
    tables = [(distance(_nearest_on(mark, owner.position), owner.position), mark) for mark in floor.marks("table")]
    gap, table = min(tables, key=lambda pair: pair[0], default=(np.inf, None))
    if table is None and facts.rests == "table" and floor.has_standing_room:
        floor.bring(Prop("table", floor.room_near(owner.position + facing(owner.yaw), standing, 0.7)))
        table, gap = floor.marks("table")[-1], 0
    if table is None or (gap > _ARMS_REACH and standing and facts.rests == "hand"):
        return floor.room_near(owner.position + 0.7 * facing(owner.yaw + 30), [], 0.15)
    wanted = owner.position + 0.62 * facing(owner.yaw)
    places = [_nearest_on(table, wanted + step * 0.24 * (euler(owner.yaw) @ X)) for step in (0, 1, -1, 2, -2)]
    places += [_nearest_on(table, wanted + 0.3 * facing(owner.yaw))]
    loads = [prop for prop in floor.props[-8:] if prop.position[1] > 0.2]

    def room(place: Array) -> float:
        gaps = (distance(place, load.position) - facts_of(load.piece).radius - facts.radius for load in loads)
        return min([0, *gaps])

    return as_point(max(places, key=room))


def _nearest_on(table: Mark, point: Array | Point) -> Array:
    turn, (width, depth) = euler(table.yaw), table.size
    half = np.maximum(vector((width / 2 - 0.14, 0, depth / 2 - 0.14)), 0)
    return vector(table.position + turn @ np.clip(turn.T @ (vector(point) - table.position), -half, half))
