"""Simple solids, about the origin. Triangles run anticlockwise as seen from outside."""

import functools
from dataclasses import replace
from itertools import product

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from storyboarder.stage.geometry import Array, Indices, unit, vector
from storyboarder.stage.mesh import Mesh, make_mesh, quads_to_triangles

Colour = str | Array
_CREASE = 0.7  # A profile's corner is left sharp where the cosine of its turn is below this.


def surface_grid(points: Array, colour: Colour, is_closed: bool = True) -> Mesh:
    """A skin over (rows, columns, 3) points. If it is closed, the last column joins the first."""
    rows, columns = points.shape[:2]
    return make_mesh(points.reshape(-1, 3), grid_triangles(rows, columns, is_closed), colour)


def box(size: ArrayLike, colour: Colour, rounding: float = 0) -> Mesh:
    """It stands on the origin. `rounding` is the radius of its edges."""
    half = vector(size) / 2
    radius = min(rounding, half.min())
    stops = [sorted({-side, radius - side, side - radius, side}) for side in half.tolist()]
    flat: list[list[float]] = []
    facings, triangles = [], []
    for axis, side in product(range(3), (-1, 1)):
        across, up = ((axis + 1) % 3, (axis + 2) % 3)[::side]
        triangles.append(grid_triangles(len(stops[up]), len(stops[across]), is_closed=False) + len(flat))
        for height, width in product(stops[up], stops[across]):
            point = {axis: side * stops[axis][-1], across: width, up: height}
            flat.append([point[0], point[1], point[2]])
            facings.append([side * (axis == n) for n in range(3)])
    core = np.clip(flat, radius - half, half - radius)
    outwards = unit(flat - core) if radius else vector(facings)
    return make_mesh(core + outwards * radius + (0, half[1], 0), np.concatenate(triangles), colour, outwards)


def lathe(profile: ArrayLike, colour: Colour, sides: int = 16) -> Mesh:
    """Turns (radius, height) pairs, from the bottom up, about the y axis."""
    pairs = vector(profile)
    directions = unit(np.diff(pairs, axis=0))
    is_crease = np.concatenate([[False], (directions[:-1] * directions[1:]).sum(axis=1) < _CREASE, [False]])
    radii, heights = np.repeat(pairs, 1 + is_crease, axis=0).T  # A doubled ring shares no normals.
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)
    rings = [np.outer(radii, np.sin(angles)), np.outer(heights, np.ones(sides)), np.outer(radii, np.cos(angles))]
    return surface_grid(np.stack(rings, axis=-1), colour)


def cylinder(radius: float, height: float, top_radius: float, colour: Colour, sides: int = 16) -> Mesh:
    """It stands on the origin. With no radius at the top it is a cone."""
    profile = [(0, 0), (radius, 0), (top_radius, height), (0, height)]
    return lathe(profile if top_radius else profile[:3], colour, sides)


def ball(radii: ArrayLike, colour: Colour, sides: int = 12) -> Mesh:
    """Centred on the origin, with one radius or three."""
    angles = np.linspace(0, np.pi, max(5, sides // 2 + 2))
    sphere = lathe(np.stack([np.sin(angles), -np.cos(angles)], axis=1), colour, sides)
    return replace(sphere, normals=unit(sphere.points)).moved(scale=radii)


def tube(path: ArrayLike, radii: ArrayLike, colour: Colour, sides: int = 8) -> Mesh:
    """Along a path of points, with one radius or one for each point. Its ends are closed."""
    points = vector(path)
    along = unit(np.gradient(points, axis=0))
    across = unit(np.cross(along, np.eye(3)[np.abs(along).max(axis=0).argmin()]))
    angles = np.linspace(0, 2 * np.pi, sides, endpoint=False)[:, None]
    ring = across[:, None] * np.cos(angles) + np.cross(along, across)[:, None] * np.sin(angles)
    rings = points[:, None] + ring * np.broadcast_to(vector(radii), len(points))[:, None, None]
    start, end = (np.tile(point, (1, sides, 1)) for point in (points[0], points[-1]))
    return surface_grid(np.concatenate([start, rings[:1], rings, rings[-1:], end]), colour)


def slab(outline: ArrayLike, depth: float, colour: Colour) -> Mesh:
    """A polygon in x and y, which may be concave, made `depth` thick about z = 0."""
    corners = vector(outline)
    if _cross(corners, np.roll(corners, -1, axis=0)).sum() < 0:
        corners = corners[::-1]
    front, back = (np.column_stack([corners, np.full(len(corners), z)]) for z in (depth / 2, -depth / 2))
    next_front, next_back = np.roll(front, -1, axis=0), np.roll(back, -1, axis=0)
    cap = _ear_triangles(corners)
    edges = [np.stack([front, back, next_back], axis=1), np.stack([front, next_back, next_front], axis=1)]
    points = np.concatenate([front[cap], back[cap[:, ::-1]], *edges]).reshape(-1, 3)
    return make_mesh(points, np.arange(len(points)).reshape(-1, 3), colour)


def card(width: float, height: float, texture: Image.Image) -> Mesh:
    """A picture that stands on the origin and faces +z."""
    points = vector([(-0.5, 0, 0), (0.5, 0, 0), (0.5, 1, 0), (-0.5, 1, 0)]) * (width, height, 1)
    blank = make_mesh(points, [(0, 1, 2), (0, 2, 3)], "#ffffff")
    return replace(blank, texture=texture, uv=vector([(0, 1), (1, 1), (1, 0), (0, 0)]), casts_shadow=False)


@functools.lru_cache(maxsize=256)
def grid_triangles(rows: int, columns: int, is_closed: bool) -> Indices:
    """The array is shared, so it must not be changed."""
    row, column = np.meshgrid(np.arange(rows - 1), np.arange(columns if is_closed else columns - 1), indexing="ij")
    here, above, beside = row * columns, (row + 1) * columns, (column + 1) % columns
    quads = np.stack([here + column, here + beside, above + beside, above + column], axis=-1)
    return quads_to_triangles(quads.reshape(-1, 4))


def _cross(first: Array, second: Array) -> Array:
    return vector(first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0])


def _ear_triangles(corners: Array) -> Indices:
    """Triangulates an anticlockwise polygon by cutting off, each time, a corner that has no other inside it."""

    def is_ear(triangle: list[int]) -> bool:
        a, b, c = corners[triangle]
        others = corners[[index for index in left if index not in triangle]]
        is_inside = np.all([_cross(end - start, others - start) > 0 for start, end in ((a, b), (b, c), (c, a))], axis=0)
        return bool(_cross(b - a, c - b) > 0 and not is_inside.any())

    left, triangles = list(range(len(corners))), []
    while len(left) > 2:
        candidates = [[left[n - 2], left[n - 1], left[n]] for n in range(len(left))]
        triangles.append(next(filter(is_ear, candidates), candidates[0]))
        left.remove(triangles[-1][1])
    return np.array(triangles)
