"""The extras who fill a crowded place. They are the same people in the same places, from every camera."""

import functools
import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from storyboarder.stage.appearance import Age, Appearance, Hair, Outfit, Physique
from storyboarder.stage.camera import Camera
from storyboarder.stage.furniture import scenery_of, set_of
from storyboarder.stage.geometry import Array, Point, Y, as_point, euler, vector, yaw_towards
from storyboarder.stage.scenery.builder import build_set
from storyboarder.stage.scenery.model import BuiltSet, Mark
from storyboarder.stage.staging import Actor, Blocking, Prop, Support

_WARDROBE = 10  # How many different extras there are. Each is built once, and drawn wherever they stand.
_MOST_STANDING, _MOST_SEATED = 36, 24
_FEW_STANDING = 6  # Where most of the crowd has a seat.
_SPACING = 1.25  # The metres between standing extras, before they are shuffled about.
_RADIUS, _HEIGHT = 0.32, 1.8  # Of the room that one needs, in metres.
_STEP = 0.12  # Anything lower than this can be stood on.
_PERSONAL_SPACE = 1.0  # The metres left clear round an actor.
_LOOMING = 0.6  # One who is in front of the subject is left out if they are taller than this share of the frame.
_OUTDOOR_SPREAD = 1.3  # Outdoors a crowd spills this far beyond the set's floor space.
_STANDING_POSES = ("stand", "arms folded", "hands on hips", "hands in pockets", "talk")
_MUTED = ("#6f7f96", "#96786a", "#7c8f74", "#a3926a", "#8a6f88", "#5f6b73", "#a8a49a", "#9c6660", "#587078", "#85807a")
_SKINS = ("#e8bd9a", "#8a5a3c", "#c99268", "#f0cdb0", "#66412c")
_HAIR_COLOURS = ("#2a2020", "#5a3d28", "#1c181c", "#9a7a48")


@dataclass(frozen=True)
class Extra:
    """One of the crowd. `actor` is at the origin, so that all who look alike can share their meshes."""

    actor: Actor
    position: Point
    yaw: float


@functools.lru_cache(maxsize=16)
def extras_in(blocking: Blocking) -> tuple[Extra, ...]:
    """The set's crowd, less those whose places the actors and the props have taken."""
    if not blocking.crowd:
        return ()

    seats = {mark.position[::2] for mark in set_of(blocking).whole.marks}

    def is_clear(extra: Extra) -> bool:
        if extra.actor.support and extra.position[::2] not in seats:  # The user has moved their chair.
            return False
        room = _PERSONAL_SPACE * (0.6 if extra.actor.support else 1)
        if any(math.dist(actor.position[::2], extra.position[::2]) < room for actor in blocking.actors):
            return False
        return not any(_stands_in(prop, extra.position) for prop in blocking.props)

    return tuple(filter(is_clear, _crowd_of(blocking.set)))


def out_of_the_way(extras: Sequence[Extra], blocking: Blocking, camera: Camera, aspect: float) -> list[Extra]:
    """Leaves out those who would hide an actor or the camera's aim, or would loom in front of the lens."""
    if not extras:
        return []
    bodies = vector([actor.position + Y * height for actor in blocking.actors for height in (0.9, 1.5)]).reshape(-1, 3)
    seen = camera.project(bodies, aspect)
    is_in_frame = (seen[:, 2] > 0) & (np.abs(seen[:, :2]) < 1.1).all(axis=1)
    sights = np.vstack([camera.aim, bodies[is_in_frame]]) - camera.position
    offsets = vector([extra.position for extra in extras]) - camera.position

    # (extras, sights): how far along each line of sight it comes closest to each extra, as seen from above.
    shares = np.clip(offsets[:, ::2] @ sights[:, ::2].T / ((sights[:, ::2] ** 2).sum(axis=1) + 1e-9), 0, 1)
    misses = sights * shares[..., None] - offsets[:, None]
    is_close = np.linalg.norm(misses[..., ::2], axis=-1) < 1.7 * _RADIUS
    hides = (is_close & (misses[..., 1] < _HEIGHT + 0.1) & (shares < 1)).any(axis=1)
    depths = (offsets + Y * _HEIGHT / 2) @ camera.axes[2]
    frame_heights = 2 * camera.half_field(aspect)[1] * depths
    looms = (depths < 0.85 * camera.distance) & (frame_heights * _LOOMING < _HEIGHT)
    return [extra for extra, is_in_the_way in zip(extras, hides | looms, strict=True) if not is_in_the_way]


@functools.lru_cache(maxsize=16)
def _crowd_of(set_name: str) -> tuple[Extra, ...]:
    built, rng = build_set(set_name), random.Random(set_name)
    seats = [mark for mark in built.whole.marks if mark.kind == "seat"]
    seated = rng.sample(seats, min(_MOST_SEATED, len(seats) * 2 // 3))
    spots = _standing_room(built, rng)[: _FEW_STANDING if len(seated) > 2 * _FEW_STANDING else _MOST_STANDING]
    standing = [
        Extra(_extra(index), spot, yaw_towards(spot, (0, 0, 0)) + rng.uniform(-75, 75))
        for index, spot in enumerate(spots)
    ]
    return (*(_seated(index, seat) for index, seat in enumerate(seated)), *standing)


def _standing_room(built: BuiltSet, rng: random.Random) -> list[Point]:
    design = built.design
    if design.medium in ("afloat", "underwater"):
        return []
    half = vector(design.floor_space) / 2
    if design.room:
        half = vector(design.room.size[::2]) / 2 - 2 * _RADIUS
    elif not design.is_inside and design.ground_level == 0:  # Beyond a roof's or a deck's floor space there is a drop.
        half = half * _OUTDOOR_SPREAD
    back, front = design.crowd_depth or (-half[1], half[1])
    spacing = max(_SPACING, float(np.sqrt(half[0] * (front - back) / _MOST_STANDING)))
    scenery = built.whole
    boxes = scenery.boxes[1:].copy()  # The first is the ground's.
    boxes[[mesh.surface == "water" for mesh in scenery.meshes[1:]], 1, 1] += _HEIGHT  # Nobody stands in a pool.
    grid = [
        as_point((x + rng.uniform(-0.25, 0.25) * spacing, 0, z + rng.uniform(-0.25, 0.25) * spacing))
        for x in np.arange(spacing / 4 - half[0], half[0] - spacing / 4, spacing)
        for z in np.arange(back + spacing / 4, front - spacing / 4, spacing)
    ]
    rng.shuffle(grid)
    return [spot for spot in grid if not _touches(boxes, vector(spot))]


def _stands_in(prop: Prop, position: Point) -> bool:
    offset = vector(position) - prop.position
    boxes = scenery_of(prop).boxes * prop.scale  # A cut-out has none.
    return bool(np.linalg.norm(offset) < 2 * _RADIUS) or _touches(boxes, offset @ euler(prop.yaw))


def _touches(boxes: Array, spot: Array) -> bool:
    """Whether someone standing at the spot would be inside one of these (boxes, 2, 3)."""
    low, high = spot + vector((-_RADIUS, _STEP, -_RADIUS)), spot + vector((_RADIUS, _HEIGHT, _RADIUS))
    return bool(((boxes[:, 0] < high) & (boxes[:, 1] > low)).all(axis=1).any())


def _seated(index: int, seat: Mark) -> Extra:
    x, height, z = seat.position
    support = Support("seat", seat.piece, round(height - seat.floor, 2), seat.table)
    return Extra(replace(_extra(index), pose="sit", support=support), (x, seat.floor, z), seat.yaw)


def _extra(index: int) -> Actor:
    """They are dressed in muted colours, so that the cast stands out."""
    number = index % _WARDROBE
    hairs: tuple[Hair, ...] = ("bob", "short", "bun", "cropped", "long", "swept", "ponytail", "curly", "bob", "balding")
    outfits: tuple[Outfit, ...] = ("jacket", "jumper", "coat", "shirt", "t-shirt", "jacket", "dress", "suit")
    ages: tuple[Age, ...] = ("adult", "adult", "middle-aged")
    physiques = get_args(Physique)
    appearance = Appearance(
        build="man" if number % 2 else "woman",
        age=ages[number % len(ages)],
        skin=_SKINS[number % len(_SKINS)],
        hair=hairs[number],
        hair_colour=_HAIR_COLOURS[number % len(_HAIR_COLOURS)],
        outfit=outfits[number % len(outfits)],
        top=_MUTED[number],
        bottom="#454a58",
        physique=physiques[number // 2 % len(physiques)],
        face=number,
    )
    return Actor("", appearance, pose=_STANDING_POSES[number % len(_STANDING_POSES)])
