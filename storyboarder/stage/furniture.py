"""A set's own pieces, taken up as props so that they can be moved. A prop with an `origin` stands for such a piece."""

import functools
import math
from collections.abc import Iterable
from dataclasses import replace
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from storyboarder.stage.geometry import Point, euler
from storyboarder.stage.scenery.builder import build_piece, build_set
from storyboarder.stage.scenery.library import piece_designs
from storyboarder.stage.scenery.model import BuiltSet, Landmark, Mark, Scenery
from storyboarder.stage.staging import MAX_PROPS, Blocking, Prop

Taken = frozenset[tuple[str, Point]]  # Pieces of a set, each with the place where the set has it.

_MOST_LOOSE, _REACH = 24, 9  # So many pieces can be moved, within so many metres of the middle of the set.
_TOUCHING, _CAR_WIDTH = 0.03, 1.5  # metres


def scenery_of(prop: Prop) -> Scenery:
    """The prop's piece, as it stands or lies before it is put in its place."""
    return _overturned(prop.piece, prop.colour) if prop.is_overturned else build_piece(prop.piece, prop.colour)


@functools.lru_cache(maxsize=32)
def _overturned(piece: str, colour: str | None) -> Scenery:
    """Nobody can sit on it, and it gives no light. A cut-out cannot be tipped over."""
    built = build_piece(piece, colour)
    if not built.meshes:
        return built
    if top := next((mark for mark in built.marks if mark.kind == "table"), None):  # Its legs show from any side.
        return Scenery(built.meshes).moved((0, top.position[1] + _TOUCHING, 0), euler(pitch=180))
    # What is long falls on its side, as a bicycle does. A car shows that it is one only with its wheels in the air.
    width, _, depth = np.ptp(built.boxes, axis=(0, 1))
    tipped = Scenery(built.meshes).moved(
        turn=euler(roll=180 if width > _CAR_WIDTH else 90) if depth > 1.2 * width else euler(pitch=90)
    )
    low, high = tipped.boxes[:, 0].min(axis=0), tipped.boxes[:, 1].max(axis=0)
    return tipped.moved((-(low[0] + high[0]) / 2, -low[1], -(low[2] + high[2]) / 2))


def taken_by(props: Iterable[Prop]) -> Taken:
    return frozenset((prop.piece, prop.origin) for prop in props if prop.origin)


def set_of(blocking: Blocking) -> BuiltSet:
    """Its set, less the pieces that have become its props."""
    return set_without(blocking.set, taken_by(blocking.props))


def set_without(name: str, taken: Taken) -> BuiltSet:
    return _set_without(name, taken) if taken else build_set(name)


def loosened(blocking: Blocking) -> Blocking:
    """With all of the set's loose furniture as props. It comes first, in one order, however much has been moved."""
    own = {(prop.piece, prop.origin): prop for prop in blocking.props}
    furniture = [own.get((prop.piece, prop.origin), prop) for prop in _loose_in(blocking.set)]
    props = (*furniture, *(prop for prop in blocking.props if prop not in furniture))
    return replace(blocking, props=props) if len(props) < MAX_PROPS else blocking


def tidied(blocking: Blocking) -> Blocking:
    """Undoes `loosened`: furniture that stands where the set has it is left to the set."""
    return replace(blocking, props=tuple(prop for prop in blocking.props if prop not in _loose_in(blocking.set)))


def as_set_has(set_name: str, prop: Prop) -> Prop | None:
    """The prop before it was moved, if it is some of this set's loose furniture."""
    return next((one for one in _loose_in(set_name) if (one.piece, one.origin) == (prop.piece, prop.origin)), None)


def piece_with(set_name: str, mark: Mark) -> Prop | None:
    """The piece that one of the set's marks belongs to. A mark on bare solids has none."""
    whole = build_set(set_name).whole
    owners = (one for one in whole.landmarks if one.piece == mark.piece and mark in whole.marks[_ranges(one)[1]])
    return next((_as_prop(owner) for owner in owners if owner.scale), None)


def with_loads(set_name: str, piece: str, position: Point) -> list[Prop]:
    """One of the set's pieces, followed by what stands on it. It is empty if that cannot all be moved."""
    fixed = build_set(set_name).fixed
    found = next((one for one in fixed.landmarks if (one.piece, one.position) == (piece, position) and one.scale), None)
    return list(map(_as_prop, _with_loads(fixed, found))) if found else []


def _with_loads(fixed: Scenery, piece: Landmark) -> list[Landmark]:
    is_on = _rests_on(fixed, piece)
    solid = (one for one in fixed.landmarks if one.scale and one.piece in piece_designs())
    loads = [one for one in solid if is_on[_ranges(one)[0]].any() and one.position[1] > piece.position[1]]
    for load in loads:
        is_on[_ranges(load)[0]] = False
    return [] if is_on.any() else [piece, *loads]  # A bare solid cannot be a prop, and would be left in the air.


def _as_prop(landmark: Landmark) -> Prop:
    assert landmark.scale
    scale = round(max(0.05, min(20, landmark.scale)), 3)
    return Prop(landmark.piece, landmark.position, landmark.yaw, scale, landmark.colour, landmark.position)


def _ranges(landmark: Landmark) -> tuple[slice, ...]:
    """Those of its meshes, marks and lamps in the scenery that it is part of."""
    counts = build_piece(landmark.piece, landmark.colour).counts
    return tuple(slice(start, start + count) for start, count in zip(landmark.starts, counts, strict=True))


@functools.lru_cache(maxsize=16)
def _set_without(name: str, taken: Taken) -> BuiltSet:
    built = build_set(name)
    walls = {wall: _without(scenery, taken) for wall, scenery in built.walls.items()}
    return replace(built, fixed=_without(built.fixed, taken), walls=walls)


def _without(scenery: Scenery, taken: Taken) -> Scenery:
    gone = [one for one in scenery.landmarks if (one.piece, one.position) in taken]
    if not gone:
        return scenery
    meshes, marks, lamps = (np.ones(count, bool) for count in scenery.counts)
    for landmark in gone:
        for is_kept, span in zip((meshes, marks, lamps), _ranges(landmark), strict=True):
            is_kept[span] = False
    return replace(
        scenery,
        meshes=tuple(compress(scenery.meshes, meshes)),
        marks=tuple(compress(scenery.marks, marks)),
        lamps=tuple(compress(scenery.lamps, lamps)),
        landmarks=tuple(one for one in scenery.landmarks if one not in gone),
    )


@functools.lru_cache(maxsize=40)
def _loose_in(set_name: str) -> tuple[Prop, ...]:
    """Nearest to the middle first, each followed by what stands on it. Those on a wild wall stay with the wall."""
    fixed, designs = build_set(set_name).fixed, piece_designs()
    solid = [one for one in fixed.landmarks if one.scale and one.piece in designs]
    near = [one for one in solid if designs[one.piece].is_loose and math.hypot(*one.position[::2]) < _REACH]
    found: list[Landmark] = []
    for piece in sorted(near, key=lambda one: math.hypot(*one.position[::2])):
        if len(found) + len(group := _with_loads(fixed, piece)) <= _MOST_LOOSE:
            found += group
    return tuple(dict.fromkeys(map(_as_prop, found)))


def _rests_on(scenery: Scenery, piece: Landmark) -> NDArray[np.bool_]:
    """(meshes,): which of the others stand on this piece's table top."""
    meshes, marks, _ = _ranges(piece)
    boxes, is_on = scenery.boxes, np.zeros(len(scenery.meshes), bool)
    low, high, middles = boxes[meshes, 0].min(axis=0), boxes[meshes, 1].max(axis=0), boxes.mean(axis=1)
    is_over = ((middles > low) & (middles < high))[:, ::2].all(axis=1)
    for top in (mark for mark in scenery.marks[marks] if mark.kind == "table"):
        is_on |= is_over & (np.abs(boxes[:, 0, 1] - top.position[1]) < _TOUCHING)
    is_on[meshes] = False
    return is_on
