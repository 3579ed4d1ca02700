"""Sets and pieces once they are built."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from storyboarder.stage.geometry import Array, Point, as_point, facing, vector, yaw_towards
from storyboarder.stage.mesh import Mesh
from storyboarder.stage.scenery.design import MarkKind, Pair, SetDesign, Wall


@dataclass(frozen=True)
class Mark:
    """A spot to stand, sit or lie at, to put things on, to enter by, to look out of or to swim at."""

    kind: MarkKind
    position: (
        Point  # A seat's or a bed's is its surface, under the hips. A door's or a window's is the floor before it.
    )
    yaw: float  # The way that its user faces. On a bed, that is towards their feet; at a door, into the set.
    piece: str  # The innermost piece that it is part of, such as "chair"; empty if the set has it.
    floor: float = 0  # The height that the piece stands at.
    table: float | None = None  # For a seat: how far above `floor` the table in front of it is.
    size: Pair = (0, 0)  # Of a table's top.


@dataclass(frozen=True)
class Lamp:
    position: Point
    colour: str
    strength: float


@dataclass(frozen=True)
class Cutout:
    """One of the cartoon's props, for which there is no solid. It stands upright and faces the camera."""

    name: str
    position: Point = (0, 0, 0)
    scale: float = 1
    colour: str | None = None
    is_held: bool = False  # Then `position` is a hand's, and not the ground's.


@dataclass(frozen=True)
class Landmark:
    """Where a piece stands, so that someone can go to it, look at it or move it."""

    piece: str
    position: Point = (0, 0, 0)
    yaw: float = 0
    scale: float | None = 1  # None if it is stretched or tipped over, as no prop can be.
    colour: str | None = None
    starts: tuple[int, ...] = (0, 0, 0)  # The indices of its first mesh, mark and lamp in the scenery.


@dataclass(frozen=True, eq=False)
class Scenery:
    """Solids, with the marks, lamps and cut-outs that come with them."""

    meshes: tuple[Mesh, ...] = ()
    marks: tuple[Mark, ...] = ()
    lamps: tuple[Lamp, ...] = ()
    cutouts: tuple[Cutout, ...] = ()
    landmarks: tuple[Landmark, ...] = ()

    @classmethod
    def joined(cls, parts: Iterable["Scenery"]) -> "Scenery":
        parts = list(parts)
        landmarks: list[Landmark] = []
        before: tuple[int, ...] = (0, 0, 0)
        for part in parts:
            landmarks += [replace(one, starts=_added(one.starts, before)) for one in part.landmarks]
            before = _added(before, part.counts)
        return cls(
            tuple(mesh for part in parts for mesh in part.meshes),
            tuple(mark for part in parts for mark in part.marks),
            tuple(lamp for part in parts for lamp in part.lamps),
            tuple(cutout for part in parts for cutout in part.cutouts),
            tuple(landmarks),
        )

    @property
    def counts(self) -> tuple[int, ...]:
        """Of its meshes, marks and lamps."""
        return len(self.meshes), len(self.marks), len(self.lamps)

    @cached_property
    def boxes(self) -> Array:
        """(meshes, 2, 3): the lowest and the highest corner of each mesh, for finding what is in the way."""
        return vector([(mesh.points.min(axis=0), mesh.points.max(axis=0)) for mesh in self.meshes]).reshape(-1, 2, 3)

    def moved(self, offset: ArrayLike = (0, 0, 0), turn: Array | None = None, scale: ArrayLike = 1) -> "Scenery":
        """As `Mesh.moved`."""
        factors = np.broadcast_to(vector(scale), 3)
        matrix = (np.eye(3) if turn is None else turn) * factors
        across, up, along = np.abs(factors).tolist()

        def point(position: ArrayLike) -> Point:
            return as_point(matrix @ vector(position) + vector(offset))

        def turned(yaw: float) -> float:
            return round(yaw_towards((0, 0, 0), matrix @ facing(yaw)), 1)

        def moved_landmark(one: Landmark) -> Landmark:
            scale = one.scale * up if one.scale and across == up == along and matrix[1, 1] > 0.999 * up else None
            return replace(one, position=point(one.position), yaw=turned(one.yaw), scale=scale)

        def moved_mark(mark: Mark) -> Mark:
            return replace(
                mark,
                position=point(mark.position),
                yaw=turned(mark.yaw),
                floor=point((mark.position[0], mark.floor, mark.position[2]))[1],
                table=mark.table and mark.table * up,
                size=(mark.size[0] * across, mark.size[1] * along),
            )

        return Scenery(
            tuple(mesh.moved(offset, turn, factors) for mesh in self.meshes),
            tuple(map(moved_mark, self.marks)),
            tuple(replace(lamp, position=point(lamp.position)) for lamp in self.lamps),
            tuple(replace(one, position=point(one.position), scale=one.scale * up) for one in self.cutouts),
            tuple(map(moved_landmark, self.landmarks)),
        )


def _added(one: tuple[int, ...], other: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(map(operator.add, one, other))


@dataclass(frozen=True, eq=False)
class BuiltSet:
    """A set, with each wild wall apart from the rest so that it can be struck when the camera is behind it."""

    name: str
    design: SetDesign
    fixed: Scenery
    walls: dict[Wall, Scenery]

    @cached_property
    def whole(self) -> Scenery:
        return Scenery.joined([self.fixed, *self.walls.values()])

    def walls_seen_from(self, position: ArrayLike) -> list[Wall]:
        """A wall is struck a little before the camera reaches it, along with whatever is on it."""
        if self.design.room is None:
            return []
        x, y, z = vector(position)
        width, height, depth = self.design.room.size
        room: dict[Wall, float] = {
            "back": z + depth / 2,
            "front": depth / 2 - z,
            "left": x + width / 2,
            "right": width / 2 - x,
            "ceiling": height - y,
        }
        return [wall for wall, clearance in room.items() if clearance > min(0.3, width / 12, height / 12)]
