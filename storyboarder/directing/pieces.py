"""What directing needs to know of a piece, whether it is a solid or one of the cartoon's cut-outs."""

import functools
from typing import NamedTuple

import numpy as np

from storyboarder.cartoon import world
from storyboarder.stage.furniture import scenery_of
from storyboarder.stage.geometry import Array, Point, Y, as_point, euler, facing, vector, wrapped
from storyboarder.stage.scenery.builder import build_piece
from storyboarder.stage.scenery.library import piece_designs
from storyboarder.stage.scenery.model import Scenery
from storyboarder.stage.staging import Prop

_UNKNOWN_EXTENT = (-0.3, 0, 0.3, 0.5)
_USED_FROM_BEHIND = ("lawnmower", "trolley", "pram", "wheelbarrow", "vacuum cleaner", "drum", "ball")
STOOD_ON = {"surfboard": 0.06, "skateboard": 0.1, "treadmill": 0.05, "exercise mat": 0}  # With the height of each.
_ASIDE = 52  # degrees
_ARMS_LENGTH = 0.42  # From someone's hips to what they work on, in metres.


class PieceFacts(NamedTuple):
    """Where a piece belongs, and how much room it takes."""

    rests: str  # As in `PieceDesign`.
    radius: float  # Of a circle that covers most of its footprint.
    height: float

    @property
    def is_small(self) -> bool:
        return self.rests in ("hand", "table") and self.height < 0.9


@functools.cache
def facts_of(piece: str) -> PieceFacts:
    design, cutout = piece_designs().get(piece), world.props().get(piece)
    width, height, depth = np.ptp(_bounds(build_piece(piece), piece), axis=0).tolist()
    rests = design.rests if design else cutout and cutout.rests
    return PieceFacts(rests or "ground", (width + depth + max(width, depth)) / 6, height)


def stands_for(prop: Prop, thing: str) -> bool:
    """Whether it is what a story calls that. A set's "dining chair" is its chair, once it has been moved."""
    return prop.piece == thing or (prop.origin is not None and prop.piece.endswith(f" {thing}"))


def working_spot(piece: Prop, is_against_a_wall: bool) -> tuple[Point, float]:
    """Where to stand to use it, and which way to face: before its front, or behind a thing that is pushed or kicked."""
    (_, _, back), (_, _, front) = _bounds(build_piece(piece.piece), piece.piece) * piece.scale
    if piece.piece in STOOD_ON:
        return as_point(piece.position + STOOD_ON[piece.piece] * Y), piece.yaw
    if piece.piece in _USED_FROM_BEHIND:
        return as_point(piece.position + (back - _ARMS_LENGTH) * facing(piece.yaw)), piece.yaw
    if is_against_a_wall:  # They stand aside, so that a camera in the room can see their face.
        face = piece.position + front * facing(piece.yaw)
        aside = min((_ASIDE, -_ASIDE), key=lambda turn: float(facing(piece.yaw + turn) @ piece.position))
        return as_point(face + 1.4 * _ARMS_LENGTH * facing(piece.yaw + aside)), wrapped(piece.yaw + 1.15 * aside + 180)
    return as_point(piece.position + (front + _ARMS_LENGTH) * facing(piece.yaw)), wrapped(piece.yaw + 180)


def corners_of(prop: Prop) -> Array:
    """(8, 3): the corners of the box round it."""
    corners = np.stack(np.meshgrid(*_bounds(scenery_of(prop), prop.piece).T), axis=-1).reshape(8, 3)
    return vector(corners * prop.scale @ euler(prop.yaw).T + prop.position)


def distances_to(prop: Prop, points: Array) -> Array:
    """(points,): how far each is from its footprint, along the floor. It is negative inside."""
    low, high = _bounds(scenery_of(prop), prop.piece)[:, ::2] * prop.scale
    local = ((points - prop.position) @ euler(prop.yaw))[:, ::2]
    return vector(np.maximum(low - local, local - high).max(axis=1))


def _bounds(built: Scenery, piece: str) -> Array:
    """(2, 3): its lowest and highest corner. A cut-out turns to the camera, so it is as deep as it is wide."""
    if len(boxes := built.boxes):
        return vector([boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)])
    left, _, right, top = cutout.extent if (cutout := world.props().get(piece)) else _UNKNOWN_EXTENT
    half = (right - left) / 2
    return vector([(-half, 0, -half), (half, top, half)])
