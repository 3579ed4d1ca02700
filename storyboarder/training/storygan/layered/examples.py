"""Endless examples for each part of the layered painter: what the part is given, and then the truth."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from storyboarder.cartoon.sketch import Figure, Sketch
from storyboarder.cartoon.world import settings
from storyboarder.sources.storygan.facts import vocabulary
from storyboarder.sources.storygan.setups import Setup, Size, nearest_trained
from storyboarder.training.storygan.layered import plates
from storyboarder.training.storygan.layered.bodies import Body, all_bodies, body_of, head_squares
from storyboarder.training.storygan.layered.cartoon_world import (
    CartoonWorld,
    is_held_out,
    random_location,
    random_staging_bits,
    with_any_traits,
)
from storyboarder.training.storygan.layered.staging import to_sketch
from storyboarder.training.storygan.stories import CELL

Rows = tuple[NDArray[Any], ...]  # Arrays of one length, with a row of each for an example.
# How often each size of shot is drawn. A set of middling focus has more to learn than a blur.
_SET_SIZES: dict[Size, int] = {"establishing": 3, "wide": 5, "full": 5, "medium": 5, "close-up": 3, "insert": 2}
_FLAT_ODDS = 0.4  # A flat cell is taken this often, against one with edges.
_BUSY_STEP = 6  # The mean step between pixels, out of 255, from which a cell counts as having edges.
_ANY_BODY = 0.6  # This share of set-ups gets a body drawn evenly from all, since stories leave many of them rare.


class Plate(NamedTuple):
    """A true plate."""

    given: tuple[Any, ...]  # The facts, and whatever else its layer takes.
    pixels: plates.Pixels
    emphasis: plates.Pixels | int = 1  # How many times over each cell counts. At 0 it is left out.


def cells_of(plate: Plate, rng: np.random.Generator) -> Rows:
    """What is given, the cell's number and its pixels (channels, pixels), for each busy cell and some flat ones.

    Most of a cartoon is flat, and is soon learned.
    """
    height, width, channels = plate.pixels.shape
    grid = plate.pixels.reshape(height // CELL, CELL, width // CELL, CELL, channels)
    # One colour is enough to find the edges by, with the alpha if there is one.
    probe = plate.pixels[..., 1::2].sum(axis=2, dtype=np.int16)
    steps = np.abs(np.diff(probe, axis=0, append=probe[-1:])) + np.abs(np.diff(probe, axis=1, append=probe[:, -1:]))
    detail = steps.reshape(-1, CELL, width).sum(axis=1).reshape(height // CELL, -1, CELL).sum(axis=2) / CELL**2
    odds = plate.emphasis * (_FLAT_ODDS + (1 - _FLAT_ODDS) * np.sqrt(np.minimum(detail / _BUSY_STEP, 1)))
    numbers = np.repeat(np.arange(odds.size), (odds + rng.random(odds.shape)).astype(int).flatten())
    rows, columns = np.divmod(numbers, width // CELL)
    pixels = grid[rows, :, columns].transpose(0, 3, 1, 2).reshape(len(numbers), 1, channels, CELL**2)
    given = (np.repeat(np.array(part, np.int16)[None], len(numbers), axis=0) for part in plate.given)
    return *given, numbers[:, None], pixels


def _covered(pixels: plates.Pixels) -> NDArray[np.bool_]:
    """Which cells of an RGBA plate have anything in them."""
    rows = pixels[..., 3].reshape(len(pixels) // CELL, CELL, -1).max(axis=1)
    return np.asarray(rows.reshape(len(rows), -1, CELL).max(axis=2) > 0)


def _empty_sets(world: CartoonWorld, shots: Sequence[Size], rng: random.Random) -> Iterator[tuple[Any, Sketch]]:
    while True:
        (shot,) = rng.choices(shots, [_SET_SIZES[shot] for shot in shots])
        setup, staging_bits = replace(nearest_trained(random_location(rng)), size=shot), random_staging_bits(rng)
        is_missing = shot == "establishing" and settings()[setup.setting].is_inside
        if not is_missing and not is_held_out(setup):  # An empty set is a frame too, so it may be held out.
            yield world.facts(setup, staging_bits), to_sketch(setup, *staging_bits)[0]


def set_plates(
    shots: Sequence[Size], world: CartoonWorld, size: tuple[int, int], rng: random.Random
) -> Iterator[Plate]:
    for facts, sketch in _empty_sets(world, shots, rng):
        yield Plate((facts,), plates.set_plate(sketch, size))


def foreground_plates(world: CartoonWorld, size: tuple[int, int], rng: random.Random) -> Iterator[Plate]:
    wide: list[Size] = ["wide"] * 6  # Only wide shots differ from set to set.
    for facts, sketch in _empty_sets(world, [*wide, "full", "close-up"], rng):
        yield Plate((facts,), plates.foreground_plate(sketch, size))


def thing_plates(world: CartoonWorld, size: tuple[int, int], rng: random.Random) -> Iterator[Plate]:
    things = vocabulary()["thing"]
    for facts, sketch in _empty_sets(world, ["wide"], rng):
        if not settings()[sketch.setting].is_water:
            thing = rng.randrange(1, len(things))
            pixels = plates.thing_plate(sketch, things[thing], size)
            yield Plate((facts, thing), pixels, _covered(pixels).astype(np.uint8))


def _setups(world: CartoonWorld, rng: random.Random) -> Iterator[tuple[Setup, list[bool]]]:
    bodies = list(all_bodies())
    while True:
        for setup in world.setups(rng):
            own = _with_body(setup, rng.choice(bodies), rng) if rng.random() < _ANY_BODY else setup
            if not is_held_out(own):
                yield own, random_staging_bits(rng)


def _with_body(setup: Setup, body: Body, rng: random.Random) -> Setup:
    """The first person gets that body, and likelier a rare hairstyle, outfit or hat."""

    def changed(figure: Figure | None) -> Figure | None:
        build, age = body.figure.appearance.build, body.figure.appearance.age
        if figure is None:
            return None
        appearance = replace(figure.appearance, build=figure.appearance.build if age == "child" else build, age=age)
        return replace(
            figure, appearance=with_any_traits(appearance, 0.5, rng), pose=body.figure.pose, on=body.figure.on
        )

    size = "wide" if (setup.size, body.size) == ("wide", "full") else body.size
    left, right = (changed(setup.left), setup.right) if setup.left else (None, changed(setup.right))
    return nearest_trained(replace(setup, size=size, left=left, right=right))


def figure_plates(world: CartoonWorld, size: tuple[int, int], rng: random.Random) -> Iterator[Plate]:
    # A body's cell counts once anything has been seen in it, since a skirt or a shadow is there only at times.
    in_use = np.zeros((len(all_bodies()), size[1] // CELL, size[0] // CELL), bool)
    for cells, (left, top, side, _) in zip(in_use, head_squares(size[0] // CELL, size[1] // CELL)[0], strict=True):
        cells[max(0, top) : top + side, max(0, left) : left + side] = True
    for setup, staging_bits in _setups(world, rng):
        side = rng.randrange(2)
        # Close-ups have few bodies and many cells, so fewer of them are enough.
        if (setup.left, setup.right)[side] and (setup.size != "close-up" or rng.random() < 0.6):
            sketch, actors = to_sketch(setup, *staging_bits)
            figure = (actors.left, actors.right)[side]
            assert figure
            pixels, emphasis = plates.figure_plate(sketch, figure, size)
            cells = in_use[all_bodies()[body_of(figure, setup.size)]]
            cells |= _covered(pixels)
            yield Plate((world.facts(setup, staging_bits), side, figure.facing < 0), pixels, emphasis * cells)


def placement_examples(world: CartoonWorld, rng: random.Random) -> Iterator[Rows]:
    for setup, staging_bits in _setups(world, rng):
        yield world.facts(setup, staging_bits)[None], plates.placements_of(*to_sketch(setup, *staging_bits))[None]
