"""Builds sets and pieces from their designs."""

import functools
import random
from dataclasses import replace

import numpy as np

from storyboarder.stage import solids
from storyboarder.stage.geometry import euler, facing, vector
from storyboarder.stage.mesh import Mesh, rgb
from storyboarder.stage.scenery.design import Part, Room, SetDesign, Wall
from storyboarder.stage.scenery.library import piece_designs, set_design
from storyboarder.stage.scenery.model import BuiltSet, Cutout, Lamp, Landmark, Mark, Scenery
from storyboarder.stage.scenery.signs import lettering

_HORIZON = 600  # How far the ground runs.
_RUN_ON = 60  # And a room's floor and walls.
_WALL = 0.06  # Its thickness.
_LAYER = 0.0001  # How much higher each part of a small piece is than the one before it.
_LAMPLIGHT, _SET_COLOUR = "#ffd9a0", "#9a948c"
_WALL_YAWS: dict[Wall, float] = {"back": 0, "left": 90, "front": 180, "right": 270}


@functools.lru_cache(maxsize=1024)
def build_piece(name: str, colour: str | None = None) -> Scenery:
    """A name that has no design is taken for one of the cartoon's props."""
    design = piece_designs().get(name)
    if design is None:
        return Scenery(cutouts=(Cutout(name, colour=colour),), landmarks=(Landmark(name),))
    parts = [_build_part(part, colour or design.colour) for part in design.parts]
    if design.rests in ("hand", "table"):  # These are seen from below, where layers that share a plane would flicker.
        parts = [part.moved((0, order * _LAYER, 0)) for order, part in enumerate(parts)]
    built = Scenery.joined(parts)
    marks = tuple(replace(mark, piece=mark.piece or name) for mark in built.marks)
    return replace(built, marks=marks, landmarks=(Landmark(name, colour=colour), *built.landmarks))


@functools.lru_cache(maxsize=16)
def build_set(name: str) -> BuiltSet:
    design = set_design(name)
    fixed = [_build_part(part, _SET_COLOUR) for part in design.parts if not (part.wall and design.room)]
    walls: dict[Wall, Scenery] = {}
    if design.room:
        walls = {wall: _build_wall(wall, design.room, design.parts) for wall in (*_WALL_YAWS, "ceiling")}
    return BuiltSet(name, design, Scenery.joined([_build_ground(design), *fixed]), walls)


def _build_ground(design: SetDesign) -> Scenery:
    """A room's floor runs on past its walls, for a camera that is outside them."""
    side = 2 * (_HORIZON if design.room is None else _RUN_ON)
    ground = solids.box((side, 0.1, side), design.ground).moved((0, design.ground_level - 0.1, 0))
    return Scenery((replace(ground, surface=design.ground_surface, casts_shadow=False),))


def _build_wall(wall: Wall, room: Room, parts: tuple[Part, ...]) -> Scenery:
    width, height, depth = room.size
    dressing = [_build_part(part, _SET_COLOUR) for part in parts if part.wall == wall]
    if wall == "ceiling":
        built = Scenery.joined(
            [Scenery((solids.box((width, _WALL, depth), room.ceiling).moved((0, height, 0)),)), *dressing]
        )
    else:
        length, distance = (width, depth / 2) if wall in ("back", "front") else (depth, width / 2)
        flat = solids.box((length + 2 * _WALL, height, _WALL), room.walls).moved((0, 0, -_WALL / 2))
        built = Scenery.joined([Scenery((replace(flat, surface=room.wall_surface),)), *dressing])
        built = built.moved(-distance * facing(_WALL_YAWS[wall]), euler(_WALL_YAWS[wall]))
    # The key light comes from outside the room, so these must let it in.
    return replace(built, meshes=tuple(replace(mesh, casts_shadow=False) for mesh in built.meshes))


@functools.lru_cache(maxsize=32)
def build_backing(wall: Wall, room: Room) -> Scenery:
    """A wall running on behind itself, far past the room, so that no void shows where its neighbour is struck."""
    width, height, depth = room.size
    if wall == "ceiling":
        backing = solids.box((2 * _RUN_ON, _WALL, 2 * _RUN_ON), room.ceiling).moved((0, height + _WALL / 2, 0))
    else:
        flat = replace(solids.box((2 * _RUN_ON, _RUN_ON, _WALL), room.walls), surface=room.wall_surface)
        distance = (depth if wall in ("back", "front") else width) / 2 + _WALL
        backing = flat.moved(-distance * facing(_WALL_YAWS[wall]), euler(_WALL_YAWS[wall]))
    return Scenery((replace(backing, casts_shadow=False),))


def _build_part(part: Part, main: str) -> Scenery:
    shape = _build_shape(part, main).moved(turn=euler(part.yaw, part.pitch, part.roll), scale=part.scale)
    copies = [shape.moved(part.at)]
    if scatter := part.scatter:
        rng = random.Random(f"{part.piece} {scatter}")  # A place is the same every time that it is built.
        copies = [
            shape.moved(
                vector(part.at) + facing(rng.uniform(*scatter.arc)) * rng.uniform(*scatter.radii),
                euler(rng.uniform(0, 360)),
                1 + rng.uniform(-scatter.vary, scatter.vary),
            )
            for _ in range(scatter.count)
        ]
    for count, *step in part.repeat:
        copies = [copy.moved(n * vector(step)) for n in range(count) for copy in copies]
    for axis in part.mirror:
        copies += [copy.moved(scale=(-1, 1, 1) if axis == "x" else (1, 1, -1)) for copy in copies]
    return Scenery.joined(copies)


def _build_shape(part: Part, main: str) -> Scenery:
    colour = part.colour and _paint(part.colour, main)
    if part.piece is not None:
        return build_piece(part.piece, colour)
    if part.lamp is not None:
        return Scenery(lamps=(Lamp((0, 0, 0), colour or _LAMPLIGHT, part.lamp),))
    if part.mark is not None:
        is_raised = part.mark not in ("stand", "door", "window", "water")
        size = part.size if part.mark == "table" else (0, 0)
        return Scenery(marks=(Mark(part.mark, (0, 0, 0), 0, "", -part.at[1] if is_raised else 0, part.table, size),))
    solid = _build_solid(part, colour or main, _paint(part.ink, main))
    return Scenery((replace(solid, surface=part.surface, glow=part.glow),))


def _build_solid(part: Part, colour: str, ink: str) -> Mesh:
    if part.box:
        return solids.box(part.box, colour, part.rounding)
    if part.cylinder:
        radius, height, top = (*part.cylinder, part.cylinder[0])[:3]
        return solids.cylinder(radius, height, top, colour, part.sides or _sides_for(radius))
    if part.ball:
        return solids.ball(part.ball, colour, part.sides or _sides_for(float(np.max(part.ball))))
    if part.lathe:
        return solids.lathe(part.lathe, colour, part.sides or _sides_for(max(radius for radius, _ in part.lathe)))
    if part.tube:
        return solids.tube(part.tube, part.radius, colour, part.sides or 6)
    if part.hoop:
        circle = [part.hoop * facing(yaw) for yaw in range(0, 361, 24)]
        return solids.tube(circle, part.radius, colour, part.sides or 6)
    if part.slab:
        return solids.slab(part.slab, part.depth, colour)
    return solids.card(*part.size, lettering(part.sign or "", part.size[0] / part.size[1], ink, colour))


def _sides_for(radius: float) -> int:
    return 8 if radius < 0.02 else 12 if radius < 0.15 else 16


def _paint(paint: str, main: str) -> str:
    if paint.startswith("#"):
        return paint
    shades = {"main": rgb(main), "main-dark": rgb(main) * 0.68, "main-light": rgb(main) * 0.65 + 0.35}
    return "#" + bytes((shades[paint] * 255).round().astype(np.uint8)).hex()
