"""Triangles, and what they are made of."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from storyboarder.stage.geometry import Array, Indices, unit, vector

# The renderer draws each scenery surface's pattern in the mesh's own colour, at its real size.
ScenerySurface = Literal[
    "plain",
    "chequer",
    "brick",
    "tile",
    "planks",
    "stone",
    "asphalt",
    "grass",
    "sand",
    "water",
    "foliage",
    "window",  # A pane seen from indoors. It shows the sky, the time of day and the weather.
    "glass",  # A pane seen from outdoors: dark by day, and lit at night.
    "facade",  # A distant building's wall, with rows of such panes.
]
Surface = Literal[ScenerySurface, "cloth", "skin", "hair", "feature"]  # A feature is an eye, a lash or a tooth.


@dataclass(frozen=True, eq=False)
class Mesh:
    """One piece of one surface. The renderer inks the edge between any two meshes, unless they share a `part`."""

    points: Array  # (vertices, 3)
    normals: Array  # (vertices, 3)
    triangles: Indices  # (triangles, 3)
    colours: Array  # (vertices, 3), sRGB from 0 to 1.
    surface: Surface = "plain"
    glow: float = 0  # At 1 it shows its own colour in any light.
    casts_shadow: bool = True
    part: str = ""
    texture: Image.Image | None = None  # It multiplies `colours`. Where it is transparent, nothing is drawn.
    uv: Array | None = None  # (vertices, 2), from the texture's top left.

    def moved(self, offset: ArrayLike = (0, 0, 0), turn: Array | None = None, scale: ArrayLike = 1) -> "Mesh":
        """Scaled, then turned, then offset. A negative scale mirrors it."""
        points, normals, triangles = self.points, self.normals, self.triangles
        x, y, z = factors = (vector(scale) * (1, 1, 1)).tolist()
        if factors != [1, 1, 1]:
            points, normals = points * factors, unit(normals / factors)
            triangles = triangles[:, ::-1] if x * y * z < 0 else triangles
        if turn is not None:
            points, normals = points @ turn.T, normals @ turn.T
        return replace(self, points=points + vector(offset), normals=normals, triangles=triangles)


def rgb(colour: str) -> Array:
    """From "#rrggbb"."""
    return vector(list(bytes.fromhex(colour[1:]))) / 255


def make_mesh(points: ArrayLike, triangles: ArrayLike, colour: str | Array, normals: Array | None = None) -> Mesh:
    """In one colour. Without `normals` it is smooth wherever triangles share a vertex."""
    corners, faces = vector(points), np.asarray(triangles, np.int64)
    colours = np.tile(rgb(colour) if isinstance(colour, str) else colour, (len(corners), 1))
    return Mesh(corners, smooth_normals(corners, faces) if normals is None else normals, faces, colours)


def merged(meshes: Sequence[Mesh]) -> Mesh:
    """One mesh, of the first's surface, part and texture."""
    starts = np.cumsum([0, *(len(mesh.points) for mesh in meshes[:-1])])
    uv = [mesh.uv for mesh in meshes if mesh.uv is not None]
    return replace(
        meshes[0],
        points=np.concatenate([mesh.points for mesh in meshes]),
        normals=np.concatenate([mesh.normals for mesh in meshes]),
        triangles=np.concatenate([mesh.triangles + start for mesh, start in zip(meshes, starts, strict=True)]),
        colours=np.concatenate([mesh.colours for mesh in meshes]),
        uv=np.concatenate(uv) if uv else None,
    )


def smooth_normals(points: Array, triangles: Indices) -> Array:
    first, second, third = points[triangles.T]
    across = np.cross(second - first, third - first)
    sums = [np.bincount(triangles.ravel(), np.repeat(across[:, axis], 3), len(points)) for axis in range(3)]
    return unit(np.stack(sums, axis=1))


def quads_to_triangles(quads: Indices) -> Indices:
    return np.concatenate([quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]])
