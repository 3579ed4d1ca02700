"""Tells when nothing in the library fits a sentence."""

import functools

import numpy as np
from numpy.typing import NDArray

from storyboarder.inference.vectors import Vectors
from storyboarder.sources.cnsi.sequence import Looks
from storyboarder.sources.word_vectors import word_vectors

_RIVALS = 10  # a few of the thousand words will name the picture's subject outright
_MARGIN = 0.034  # marks a seventh of training pages whose own picture is there
_KINSHIP, _USUAL_KIN = 0.04, 0.3
_OWN_SHARE = 0.3
_SURE = 0.065  # a caption's usual margin for its own photo


@functools.cache
def _everyday_words() -> Vectors:
    return np.stack(list(word_vectors().values()))


def kinship(chosen: Looks) -> float:
    """How much more than usual the frames are of one place and cast, as a story's own pictures would be."""
    count = len(chosen.vectors)
    return float(chosen.kin(chosen).sum()) / (count * (count - 1)) - _USUAL_KIN if count > 1 else 0


def fits_badly(sentences: Vectors, pictures: Vectors, kin: float) -> NDArray[np.bool_]:
    """For each of a stretch's sentences: whether it describes no picture clearly better than everyday words do.

    Scores differ too much from one kind of picture to another for a flat cut-off. A vague sentence is given the
    benefit of the doubt where those around it fit, or where their frames belong together.
    """
    rivals = np.partition(_everyday_words() @ pictures.T, -_RIVALS, axis=0)[-_RIVALS]
    margins = (sentences @ pictures.T - rivals).max(axis=1)
    fit = _OWN_SHARE * margins + (1 - _OWN_SHARE) * margins.mean() + _KINSHIP * kin
    return np.asarray((fit < _MARGIN) & (margins < _SURE))
