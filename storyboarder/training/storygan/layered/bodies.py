"""Numbers every body that a figure's plate can show, and frames each so that its head falls on a corner of the cells.

Heads of one size and tilt then have the same pixels in any pose, so a face or a hat is learned once for all of them.
"""

import functools
import itertools
import math
from dataclasses import replace
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from storyboarder.cartoon.body import body
from storyboarder.cartoon.sketch import Age, Appearance, Build, Figure
from storyboarder.cartoon.world import poses, props
from storyboarder.sources.storygan.facts import vocabulary
from storyboarder.sources.storygan.setups import LONG, MOUNTS, SEATS, Setup, Size, nearest_trained
from storyboarder.training.storygan.layered.staging import head_of

BODY_FACTS = ("pose", "on", "age", "build")
_ROWS = 36  # Of cells, in a plate of the default size. Heads are not so well aligned in a smaller one.
_HEAD_REACH = 2.1  # Hair and hats stay within this many radii of the head's middle.
_TILT_STEP = 0.3  # Heads share their maps if their tilts move their outlines by less than this much of a cell.


class Window(NamedTuple):
    """The part of the scene that a figure's plate covers. Its middle is counted in cells from the head."""

    ahead: int
    up: int
    height: float  # Metres.

    @property
    def cell(self) -> float:
        return self.height / _ROWS


class Body(NamedTuple):
    """A figure with no clothes, face or colours, in a shot. Wide shots have the bodies of full ones."""

    size: Size
    figure: Figure


def body_of(figure: Figure, size: str) -> Body:
    age, build = figure.appearance.age, figure.appearance.build
    bare = Figure("", Appearance("woman" if age == "child" else build, age), figure.pose, on=figure.on)
    return Body("medium" if size == "medium" else "close-up" if size == "close-up" else "full", bare)


@functools.cache
def window_of(body: Body) -> Window:
    if body.size == "close-up":
        ahead, up, height = 0.0, -0.06, 0.6
    elif body.size == "medium":
        ahead, up, height = 0.16, -0.32, 1.27
    else:
        x, y, _ = head_of(body.figure)
        ahead, up, height = -x, 1.01 - y, 4 if body.figure.on in LONG else 2.35
    return Window(round(ahead / height * _ROWS), round(up / height * _ROWS), height)


@functools.cache
def all_bodies() -> dict[Body, int]:
    """Each body that is trained on, with its number."""
    plain = (Figure("", Appearance(), pose, on=on) for pose in poses() for on in (None, *SEATS, *MOUNTS))
    setups = (Setup("park", size=size, left=figure) for figure in plain for size in ("full", "medium", "close-up"))
    stances = dict.fromkeys((setup.size, setup.figures[0]) for setup in map(nearest_trained, setups))
    bodies = dict.fromkeys(
        body_of(replace(figure, appearance=Appearance(build, age)), size)
        for (size, figure), build, age in itertools.product(stances, get_args(Build), get_args(Age))
    )
    return dict(zip(bodies, itertools.count()))


@functools.cache
def body_numbers() -> NDArray[np.int64]:
    """Indexed by the size and then `BODY_FACTS`. What is never trained on, nobody included, is body 0."""
    words = [vocabulary()["size"], *(vocabulary()[f"left.{name}"] for name in BODY_FACTS)]
    numbers = np.zeros([len(values) for values in words], np.int64)
    stances = dict.fromkeys((own.figure.pose, own.figure.on) for own in all_bodies())
    for size, (pose, on), age, build in itertools.product(get_args(Size), stances, get_args(Age), get_args(Build)):
        index = tuple(map(list.index, words, (size, pose, str(on), age, build)))
        numbers[index] = all_bodies().get(body_of(Figure("", Appearance(build, age), pose, on=on), size), 0)
    return numbers


def head_squares(columns: int, rows: int) -> tuple[NDArray[np.int64], int]:
    """For each body, the square of cells around its head, and how many cells all the different squares have.

    A square is its left column, its top row, its side, and the number of its first cell among them all.
    """
    firsts: dict[tuple[int, float, int], int] = {}
    squares, count = [], 0
    for own in all_bodies():
        window, (radius, tilt) = window_of(own), _head_radius_and_tilt(own.figure)
        radius, scale = radius / window.cell, rows / _ROWS
        half = math.ceil(_HEAD_REACH * radius * scale)
        if (head := (half, round(radius, 2), round(tilt * radius / _TILT_STEP))) not in firsts:
            firsts[head], count = count, count + 4 * half**2
        column, row = round(columns / 2 - window.ahead * scale), round(rows / 2 + window.up * scale)
        squares.append((column - half, row - half, 2 * half, firsts[head]))
    return np.array(squares), count


def _head_radius_and_tilt(figure: Figure) -> tuple[float, float]:
    """In metres and radians."""
    seated = props()[figure.on].pose if figure.on else ""
    _, (x, y, _), *_ = body(figure.appearance, figure.pose, seated=seated).behind[0].basis
    return math.hypot(x, y), math.atan2(y, x)
