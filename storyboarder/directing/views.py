"""The set-ups for a beat that is about the place or its crowd, and not about anyone in it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from storyboarder.analysis.beats import BeatAnalysis
from storyboarder.directing.floor import distance
from storyboarder.directing.setup import Setup
from storyboarder.stage.crowd import extras_in
from storyboarder.stage.geometry import Y, as_point, vector, wrapped
from storyboarder.stage.scenery.library import set_design
from storyboarder.stage.staging import Blocking, ShotSize

_NEXT_VIEW, _SIDE_VIEW = 65, 45  # degrees
_FEW_EXTRAS = 5


def of_place(master: Setup, last: Setup | None, is_far: bool) -> Iterator[Setup]:
    """It is seen from its best side, and then from either side of that. `is_far` makes its people very small."""
    size: ShotSize = "establishing" if is_far and not (last and last.size == "establishing") else "wide"
    bearing = (-_SIDE_VIEW if (last.bearing or 0) > 0 else _SIDE_VIEW) if last and last.size == size else 0
    if last or is_far:  # Otherwise the scene's own master is the view.
        yield replace(master, size=size, bearing=bearing)
    if is_far:  # It does not matter if the people are hidden.
        yield Setup("establishing", bearing=bearing)


def of_empty_set(beat: BeatAnalysis, last: Setup | None, is_inside: bool) -> Iterator[Setup]:
    """Each shot of a place with nobody in it looks another way."""
    if last is None or beat.is_new_place:
        yield Setup("wide" if is_inside else "establishing")
    bearing = wrapped((last.bearing or 0) + _NEXT_VIEW) if last else 0
    yield Setup("wide" if is_inside or (last and last.size != "wide") else "establishing", bearing=bearing)


def with_audience(master: Setup, blocking: Blocking) -> Iterator[Setup]:
    """A stage's audience is behind the usual camera, so its master is taken from the side to show both."""
    depth, extras = set_design(blocking.set).crowd_depth, extras_in(blocking)
    if extras and depth and depth[0] > 0:
        nearest = sorted(extras, key=lambda extra: distance(extra.position, (0, 0, 0)))[:_FEW_EXTRAS]
        heads = (as_point(extra.position + 1.2 * Y) for extra in nearest)
        yield replace(master, points=(*heads, (0, 0, -2), (0, 2, -2)), bearing=_SIDE_VIEW)


def of_crowd(blocking: Blocking) -> Iterator[Setup]:
    """From in front, on those who are in the thick of it."""
    if extras := extras_in(blocking):
        places = vector([extra.position for extra in extras])
        middle = extras[int(np.linalg.norm(places - places.mean(axis=0), axis=1).argmin())]
        nearest = sorted(extras, key=lambda extra: distance(extra.position, middle.position))[:_FEW_EXTRAS]
        points = tuple(as_point(extra.position + height * Y) for extra in nearest for height in (0.3, 1.8))
        yield Setup("wide", points=points, bearing=middle.yaw)
