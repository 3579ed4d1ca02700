"""Which parts of a set are solid, as a coarse grid. It tells where one can stand, and what a camera can see."""

import functools
from collections.abc import Iterable
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from storyboarder.stage.furniture import Taken, scenery_of, set_without, taken_by
from storyboarder.stage.geometry import Array, euler, vector
from storyboarder.stage.scenery.builder import build_set
from storyboarder.stage.scenery.design import Wall
from storyboarder.stage.scenery.model import Scenery
from storyboarder.stage.staging import Prop

CELL = 0.1
_LOW, _HIGH = vector((-12, 0.06, -12)), vector((12, 4.06, 12))  # The grid starts just above the ground.
_SHAPE = tuple(((_HIGH - _LOW) / CELL).round().astype(int).tolist())
_BODY = slice(2, 16)  # The layers between a person's shins and their chin.
_MOST_STEPS = 256  # Along one edge of a triangle.
_RAY_STEPS = 96
_FIXED = 1
_WALL_BITS: dict[Wall, int] = {wall: 2 << number for number, wall in enumerate(get_args(Wall))}

Cells = NDArray[np.uint8]


class Occupancy:
    """A set and its props. Each cell has a bit for each wild wall that fills it, and one for all the rest."""

    def __init__(self, set_name: str, cells: Cells):
        self._set, self._cells = build_set(set_name), cells

    @functools.cached_property
    def _clearance(self) -> Array:
        from scipy.ndimage import distance_transform_edt  # At the top, it would slow the launch.

        return vector(distance_transform_edt(~self._cells[:, _BODY].any(axis=1))) * CELL

    def clearance(self, points: Array) -> Array:
        """(...,): how far each of (..., 3) points is from anything that a standing person would bump into."""
        x, _, z = np.moveaxis(np.clip(_cell_of(points), 0, np.array(_SHAPE) - 1), -1, 0)
        return vector(self._clearance[x, z])

    def blocks(self, cameras: Array, targets: Array, margin: float) -> NDArray[np.bool_]:
        """(cameras, targets): whether a solid lies between (cameras, 3) and their (cameras, targets, 3).

        The last `margin` metres are not looked at, since a cell is coarser than what stands in it.
        """
        rays = targets - cameras[:, None]
        lengths = np.linalg.norm(rays, axis=-1, keepdims=True)
        rays = rays * np.clip(1 - margin / np.maximum(lengths, 1e-6), 0, 1)
        steps = int(np.clip(lengths.max() / CELL * 1.3, 2, _RAY_STEPS))
        shares = np.linspace(0, 1, steps, dtype=np.float32)[:, None]
        points = cameras[:, None, None].astype(np.float32) + rays[:, :, None].astype(np.float32) * shares
        index, is_inside = _flat_index(points)
        found = self._cells.reshape(-1)[index * is_inside] * is_inside
        standing = [_FIXED + sum(_WALL_BITS[wall] for wall in self._set.walls_seen_from(at)) for at in cameras]
        return np.asarray((found & np.array(standing, np.uint8)[:, None, None]).any(axis=-1))


@functools.lru_cache(maxsize=8)
def occupancy(set_name: str, props: tuple[Prop, ...] = ()) -> Occupancy:
    cells = _set_cells(set_name, taken_by(props)).copy()
    for prop in props:
        _fill(
            cells,
            _piece_points(Prop(prop.piece, is_overturned=prop.is_overturned)) * prop.scale @ euler(prop.yaw).T
            + prop.position,
            _FIXED,
        )
    return Occupancy(set_name, cells)


@functools.lru_cache(maxsize=16)  # Each takes 2 MB.
def _set_cells(name: str, taken: Taken) -> Cells:
    built, cells = set_without(name, taken), np.zeros(_SHAPE, np.uint8)
    for scenery, bit in [(built.fixed, _FIXED), *((built.walls[wall], _WALL_BITS[wall]) for wall in built.walls)]:
        for points in _surface_points(scenery):
            _fill(cells, points, bit)
    return cells


@functools.lru_cache(maxsize=64)
def _piece_points(piece: Prop) -> Array:
    return np.concatenate([np.zeros((0, 3)), *_surface_points(scenery_of(piece))])


def _surface_points(scenery: Scenery) -> Iterable[Array]:
    """Batches of points, less than a cell apart, on the triangles that reach into the grid."""
    corners = np.concatenate([np.zeros((0, 3, 3)), *(mesh.points[mesh.triangles] for mesh in scenery.meshes)])
    corners = corners[((corners.max(axis=1) > _LOW) & (corners.min(axis=1) < _HIGH)).all(axis=1)]
    # Start from the corner opposite the longest edge, so that a long thin triangle takes few steps one way.
    opposite = np.linalg.norm(np.roll(corners, 1, axis=1) - np.roll(corners, 2, axis=1), axis=-1).argmax(axis=1)
    corners = np.take_along_axis(corners, ((opposite[:, None] + np.arange(3)) % 3)[..., None], axis=1)
    edges = corners[:, 1:] - corners[:, :1]
    needed = np.clip(np.linalg.norm(edges, axis=-1) / CELL * 1.3, 1, _MOST_STEPS)
    steps = 2 ** np.ceil(np.log2(needed)).astype(int)  # Rounded up, so that many triangles share one pattern.
    for across, along in sorted(set(map(tuple, steps.tolist()))):
        alike = (steps[:, 0] == across) & (steps[:, 1] == along)
        yield (corners[alike, :1] + _shares(across, along) @ edges[alike]).reshape(-1, 3)


@functools.cache
def _shares(across: int, along: int) -> Array:
    """(points, 2): how far along two of a triangle's edges each point of a grid over it lies."""
    shares = np.stack(np.meshgrid(np.linspace(0, 1, across + 1), np.linspace(0, 1, along + 1)), axis=-1)
    return vector(shares[shares.sum(axis=-1) <= 1.001])


def _cell_of(points: NDArray[np.floating]) -> NDArray[np.int32]:
    return np.asarray(np.floor((points - _LOW.astype(points.dtype)) / CELL), np.int32)


def _flat_index(points: NDArray[np.floating]) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
    """Each point's cell in the flattened grid, and whether it is in the grid. One axis at a time is much quicker."""
    index, is_inside = np.zeros(points.shape[:-1], np.int32), np.ones(points.shape[:-1], bool)
    for axis, (low, count) in enumerate(zip(_LOW.astype(points.dtype), _SHAPE, strict=True)):
        cell = np.floor((points[..., axis] - low) / CELL).astype(np.int32)
        is_inside &= (cell >= 0) & (cell < count)
        index = index * count + cell
    return index, is_inside


def _fill(cells: Cells, points: Array, bit: int) -> None:
    index, is_inside = _flat_index(points)
    cells.reshape(-1)[index[is_inside]] |= bit
