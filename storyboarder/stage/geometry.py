"""Vectors and rotations."""

import functools

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Indices = NDArray[np.int64]
Point = tuple[float, float, float]

X, Y, Z = np.eye(3)


def vector(values: ArrayLike) -> Array:
    return np.asarray(values, np.float64)


def as_point(values: ArrayLike) -> Point:
    """To the millimetre, for storing."""
    x, y, z = (round(value, 3) + 0.0 for value in vector(values).tolist())  # Adding zero turns -0.0 into 0.0.
    return x, y, z


def unit(vectors: ArrayLike) -> Array:
    """Along the last axis. A zero vector stays zero."""
    values = vector(vectors)
    return vector(values / (np.sqrt(np.add.reduce(values * values, axis=-1, keepdims=True)) + 1e-12))


def rotation(axis: ArrayLike, degrees: float) -> Array:
    """(3, 3), anticlockwise as seen from the tip of `axis`."""
    x, y, z = unit(axis)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    angle = np.radians(degrees)
    return vector(np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross)


def euler(yaw: float = 0, pitch: float = 0, roll: float = 0) -> Array:
    """(3, 3). A positive pitch tips +z down, and a positive roll lifts +x."""
    return _euler(float(yaw), float(pitch), float(roll)).copy()


@functools.lru_cache(maxsize=1024)  # Sets are built from a few angles, over and over.
def _euler(yaw: float, pitch: float, roll: float) -> Array:
    return rotation(Y, yaw) @ rotation(X, pitch) @ rotation(Z, roll)


def placement(offset: ArrayLike = (0, 0, 0), turn: Array | None = None) -> Array:
    """(4, 4): a turn, which may scale too, and then an offset."""
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = np.eye(3) if turn is None else turn, offset
    return matrix


def facing(yaw: float) -> Array:
    """The level unit vector that something at this yaw faces along."""
    return np.array([np.sin(np.radians(yaw)), 0, np.cos(np.radians(yaw))])


def wrapped(degrees: float) -> float:
    """The same angle, from -180 up to 180."""
    return (degrees + 180) % 360 - 180


def yaw_towards(origin: ArrayLike, target: ArrayLike) -> float:
    x, _, z = vector(target) - vector(origin)
    return float(np.degrees(np.arctan2(x, z)))


def smoothstep(low: float, high: float, values: ArrayLike) -> Array:
    """Eases from 0 at `low` to 1 at `high`."""
    share = np.clip((vector(values) - low) / (high - low), 0, 1)
    return vector(share * share * (3 - 2 * share))
