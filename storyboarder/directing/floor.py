"""One location's floor during a scene: its marks, the props brought on to it, and where there is room."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from storyboarder.directing.pieces import distances_to, facts_of, stands_for
from storyboarder.stage.furniture import scenery_of
from storyboarder.stage.geometry import Array, Point, as_point, euler, vector
from storyboarder.stage.occupancy import CELL, occupancy
from storyboarder.stage.scenery.builder import build_set
from storyboarder.stage.scenery.library import piece_designs
from storyboarder.stage.scenery.model import Landmark, Mark, Scenery
from storyboarder.stage.staging import MAX_PROPS, Prop, Support

PERSON_RADIUS = 0.3
_NEARBY = 9  # A piece further from the middle of the set than this is only background, unless it is large.
_FURTHEST_MARK, _OPEN_WATER = 14, 2.5
_KEPT_CLEAR = {"fire": 0.8}  # The radius of each piece that is low enough to step in, though nobody would.


class Spot(NamedTuple):
    """Where someone is."""

    position: Point
    yaw: float
    support: Support | None = None


class Floor:
    """Answers where things are and where they can go. It knows nothing of the story."""

    def __init__(self, set_name: str):
        self.set = build_set(set_name)
        self.props: list[Prop] = []
        width, depth = self.set.design.floor_space
        self.has_standing_room = width * depth > 0
        x, z = np.meshgrid(*(np.arange(-side / 2, side / 2 + CELL, 2 * CELL) for side in (width, depth)))
        self._points = np.stack([x, np.zeros_like(x), z], axis=-1).reshape(-1, 3)
        self._clearance = occupancy(set_name).clearance(self._points)

    def marks(self, *kinds: str) -> list[Mark]:
        """The set's own come first, in the order that its design lists them."""
        brought = (mark for prop in self.props for mark in marks_of(prop))
        marks = (*self.set.whole.marks, *brought)
        return [mark for mark in marks if mark.kind in kinds and distance(mark.position, (0, 0, 0)) < _FURTHEST_MARK]

    def find(self, thing: str, near: Point) -> Point | None:
        """The nearest door, window or piece of that name. One that was brought on is preferred to the set's."""
        brought = [prop.position for prop in self.props if stands_for(prop, thing)]
        marked = [mark.position for mark in self.marks(thing)]
        standing = [landmark.position for landmark in self.set.whole.landmarks if _is_a(landmark.piece, thing)]
        reach = _NEARBY + 8 * facts_of(thing).radius
        own = [position for position in marked or standing if distance(position, (0, 0, 0)) < reach]
        return min(brought or own, key=lambda position: distance(position, near), default=None)

    def piece_at(self, thing: str, position: Point) -> Prop | None:
        """The prop or the piece of the set that `find` found there."""
        own = (Prop(one.piece, one.position, one.yaw, one.scale or 1) for one in self.set.whole.landmarks)
        return next((one for one in (*self.props, *own) if one.position == position and _is_a(one.piece, thing)), None)

    def is_underfoot(self, position: Point) -> bool:
        """Whether it is dry ground, as far as the marks tell."""
        return all(distance(mark.position, position) > _OPEN_WATER for mark in self.marks("water"))

    def is_in_a_vehicle(self, position: Point) -> bool:
        return any(distances_to(prop, vector([position]))[0] < PERSON_RADIUS / 2 for prop in self._vehicles())

    def _vehicles(self) -> list[Prop]:
        """They are too long for a circle to stand for."""
        return [prop for prop in self.props if facts_of(prop.piece).rests == "vehicle"]

    def bring(self, prop: Prop) -> Prop:
        self.props = [*self.props, prop][-MAX_PROPS:]
        return prop

    def room_near(self, wanted: Array | Point, people: Iterable[Point], radius: float = PERSON_RADIUS) -> Point:
        """The nearest place with that much room. Where there is none, it is the least crowded."""
        room = self._clearance.copy()
        standing = [(prop.position, facts_of(prop.piece)) for prop in self.props if prop.position[1] < 0.3]
        taken = [(position, facts.radius) for position, facts in standing if not facts.is_small]
        pieces: list[Landmark | Prop] = [*self.set.whole.landmarks, *self.props]
        taken += [(one.position, _KEPT_CLEAR[one.piece]) for one in pieces if one.piece in _KEPT_CLEAR]
        for position, size in [*taken, *((position, 0.45) for position in people)]:
            room = np.minimum(room, np.linalg.norm((self._points - position)[:, ::2], axis=1) - size)
        for prop in self._vehicles():
            room = np.minimum(room, distances_to(prop, self._points))
        walk = np.linalg.norm((self._points - vector(wanted))[:, ::2], axis=1)
        return as_point(self._points[(walk + 25 * np.maximum(radius - room, 0)).argmin()])


def _is_a(piece: str, thing: str) -> bool:
    """A story cannot name a piece that only dresses sets, so its "sink" is the kitchen sink."""
    design = piece_designs().get(piece)
    return piece == thing or (design is not None and design.kind_of == thing and not design.rests)


def marks_of(prop: Prop) -> tuple[Mark, ...]:
    return Scenery(marks=scenery_of(prop).marks).moved(prop.position, euler(prop.yaw), prop.scale).marks


def spot_on(mark: Mark) -> Spot:
    """For a mark that one sits or lies on."""
    assert mark.kind in ("seat", "bed", "saddle", "driver")
    x, y, z = mark.position
    return Spot((x, mark.floor, z), mark.yaw, Support(mark.kind, mark.piece, round(y - mark.floor, 3), mark.table))


def distance(one: Array | Point, other: Array | Point) -> float:
    """Along the floor."""
    return float(np.hypot(one[0] - other[0], one[2] - other[2]))
