"""Tells when nothing in the library fits a sentence."""

import numpy as np
from numpy.typing import NDArray

from storyboarder.inference.vectors import Vectors
from storyboarder.sources.cnsi.rivals import Rivals
from storyboarder.sources.cnsi.sequence import Looks

_MARGIN = 0.018  # marks a sixth of training pages whose own picture is there
_KINSHIP, _USUAL_KIN = 0.04, 0.3
_OWN_SHARE = 0.3
_SURE = 0.058  # a caption's usual margin for its own photo


def kinship(chosen: Looks) -> float:
    """How much more than usual the frames are of one place and cast, as a story's own pictures would be."""
    count = len(chosen.vectors)
    return float(chosen.kin(chosen).sum()) / (count * (count - 1)) - _USUAL_KIN if count > 1 else 0


def fits_badly(sentences: Vectors, pictures: Vectors, rivals: Rivals, kin: float) -> NDArray[np.bool_]:
    """For each of a stretch's sentences: whether it describes no picture clearly better than its rivals do.

    Scores differ too much from one kind of picture to another for a flat cut-off. A vague sentence is given the
    benefit of the doubt where those around it fit, or where their frames belong together.
    """
    margins = (sentences @ pictures.T - rivals.bar(pictures)).max(axis=1)
    fit = _OWN_SHARE * margins + (1 - _OWN_SHARE) * margins.mean() + _KINSHIP * kin
    return np.asarray((fit < _MARGIN) & (margins < _SURE))
