"""Tells night from day and inside from out by a picture's stored vector, so that no picture is encoded again."""

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from storyboarder.inference import bundled
from storyboarder.inference.vectors import Vectors
from storyboarder.paths import TRAINED_MODELS

SURROUNDINGS_PROBE = "surroundings.npz"


class Surroundings(NamedTuple):
    """For each picture, the probability that it is by night, and that it is inside."""

    night: Vectors
    inside: Vectors


@dataclass(frozen=True)
class SurroundingsProbe:
    """Two linear classifiers of SigLIP's picture vectors, in the order of `Surroundings`."""

    weights: Vectors  # (768, 2)
    biases: Vectors  # (2,)

    @classmethod
    def load(cls, models: Path) -> Self:
        stored = bundled.read_arrays(models / SURROUNDINGS_PROBE)
        return cls(stored["weights"], stored["biases"])

    def surroundings(self, pictures: Vectors) -> Surroundings:
        """`pictures` is (pictures, 768)."""
        return Surroundings(*(0.5 + 0.5 * np.tanh((pictures @ self.weights + self.biases).T / 2)))


@functools.cache
def bundled_surroundings_probe() -> SurroundingsProbe:
    return SurroundingsProbe.load(TRAINED_MODELS)
