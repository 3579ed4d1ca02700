"""Long stories of lasting facts alone, on which the memory is trained and checked.

They go as real boards do: places last for a run of panels, and a small cast takes turns at the frame's two sides. But
every value is as likely as any other, so that none can be guessed.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from storyboarder.sources.storygan.facts import LASTING, SIDES, vocabulary

UNTOLD = -1  # The value of a fact that the story has not given yet.
_MOST_PEOPLE = 6
_SIZES = np.array([len(vocabulary()[name]) for name in LASTING])
_OF_PLACE = np.array(["." not in name for name in LASTING])
_OF_SIDES = [np.array([name.startswith(f"{side}.") for name in LASTING]) for side in SIDES]


class MemoryStory(NamedTuple):
    """What each panel tells, and all that should be known by then."""

    sentences: NDArray[np.float32]  # (panels, all lasting values): a fact is given only when it changes.
    facts: NDArray[np.int64]  # (panels, lasting facts): the value last told, or UNTOLD.


def memory_story(panels: int, rng: np.random.Generator) -> MemoryStory:
    values = np.zeros((panels, len(LASTING)), np.int64)  # For a person's traits, 0 means that nobody is there.
    values[:, _OF_PLACE] = _places(panels, rng)
    # Two people differ in anything from one trait to all, and only the traits that differ are told.
    first, *others = rng.integers(1, _SIZES[_OF_SIDES[0]], (_MOST_PEOPLE + 1, _OF_SIDES[0].sum()))
    cast = np.where(rng.random(np.shape(others)) < rng.uniform(0.2, 1.6), others, first)
    cast = cast[: rng.integers(2, _MOST_PEOPLE + 1)]
    for side in _OF_SIDES:
        who = _held(rng.integers(len(cast), size=panels), rng.random(panels) < rng.random())
        is_shown = rng.random(panels) < rng.uniform(0.1, 1)
        values[:, side] = cast[who] * is_shown[:, None]

    is_seen = _OF_PLACE | (values > 0)
    known = np.where(np.logical_or.accumulate(is_seen), _held(values, is_seen), UNTOLD)
    is_told = np.diff(known, axis=0, prepend=UNTOLD) != 0
    sentences = np.zeros((panels, _SIZES.sum()), np.float32)
    sentences[is_told.nonzero()[0], (known + _SIZES.cumsum() - _SIZES)[is_told]] = 1
    return MemoryStory(sentences, known)


def _places(panels: int, rng: np.random.Generator) -> NDArray[np.int64]:
    """Some stories never move, and some move in every other panel. The time and the weather change less often."""
    rates = rng.random() ** 2 * np.array([0.9, 0.4, 0.4])
    return _held(rng.integers(_SIZES[_OF_PLACE], size=(panels, 3)), rng.random((panels, 3)) < rates)


def _held(values: NDArray[np.int64], changes: NDArray[np.bool_]) -> NDArray[np.int64]:
    """Down the first axis, keeps each value until the next panel that `changes` it."""
    panels = np.arange(len(values)).reshape(-1, *[1] * (values.ndim - 1))
    return np.take_along_axis(values, np.maximum.accumulate(changes * panels), axis=0)
