"""Tells when nothing in the library fits a sentence."""

import functools

import numpy as np
from numpy.typing import NDArray

from storyboarder.inference.vectors import Vectors
from storyboarder.sources.word_vectors import word_vectors

_RIVALS = 10  # a few of the thousand words will name the picture's subject outright


@functools.cache
def _everyday_words() -> Vectors:
    return np.stack(list(word_vectors().values()))


def signs_of_fit(sentences: Vectors, passages: Vectors, pictures: Vectors, odds: Vectors) -> Vectors:
    rivals = np.partition(_everyday_words() @ pictures.T, -_RIVALS, axis=0)[-_RIVALS]
    own, whole = sentences @ pictures.T - rivals, passages @ pictures.T - rivals
    best = odds.argmax(axis=1)
    n = np.arange(len(own))
    return np.stack(
        [
            own.max(axis=1),
            whole.max(axis=1),
            odds.max(axis=1),
            own[n, best],
            whole[n, best],
            (sentences @ pictures.T).max(1),
            (passages @ pictures.T).max(1),
            np.full(len(n), odds.max(1).mean()),
            np.full(len(n), own.max(1).mean()),
        ],
        axis=1,
    )


def fits_badly(sentences: Vectors, passages: Vectors, pictures: Vectors, odds: Vectors) -> NDArray[np.bool_]:
    return signs_of_fit(sentences, passages, pictures, odds)[:, 0] < 0.025
