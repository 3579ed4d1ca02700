"""Weighs a stretch's frames together. The paper picks each alone, which wanders from place to place.

The constants were set on training data: docs/method.md says how.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax

from storyboarder.inference.vectors import Vectors

_EVIDENCE, _STRONG_EVIDENCE = 1.33, 0.08  # log-odds for a standard deviation of score, and for its square
_CONTRAST = 1.4  # against the other sentences' mean: what fits them all cannot say which shot this is
_PASSAGE = 0.5  # the whole passage's text says better where we are
_APPEAL = 0.4  # against a picture that would suit any story
_CROWDED, _CROWDED_PAIR = 5, 0.68
_KIN, _KIN_EDGE = 0.12, 30  # the likeness at which two pictures are evens to be of one place and cast; its steepness
_STRAY = 0.004  # the chance of a cut to somewhere else
_PULL = 0.3
_SHARPNESS, _ROUNDS = 1.8, 4
_FITTED_OTHERS = 4  # the constants are for five panels


class Looks(NamedTuple):
    vectors: Vectors  # (pictures, 768), unit
    crowding: Vectors  # (pictures,)

    def of(self, rows: list[int]) -> "Looks":
        return Looks(self.vectors[rows], self.crowding[rows])

    def kin(self, other: "Looks") -> Vectors:
        """(these, others): the chance that two pictures are of one place and cast."""
        likeness = self.vectors @ other.vectors.T
        kin = expit(_KIN_EDGE * (likeness - _CROWDED_PAIR * (self.crowding[:, None] + other.crowding) / 2 - _KIN))
        return np.where(likeness > 0.999, 0, kin)  # a picture is no evidence for itself


def evidence(scores: Vectors) -> Vectors:
    """Standardised scores as log-odds."""
    return np.asarray(_EVIDENCE * scores + _STRONG_EVIDENCE * np.square(scores.clip(0)))


def pull_together(
    scores: Vectors,
    passages: Vectors,
    appeal: Vectors,
    candidates: Looks,
    is_open: NDArray[np.bool_],
    anchors: Looks,
    votes: Vectors,
    strength: float = 1,
) -> Vectors:
    """Log-odds (panels, candidates), by belief propagation: each panel favours the kin of what the others may show.

    scores, passages: (panels, candidates), standardised: for each panel's query, and for its passage's text.
    appeal: (candidates,), how high the sentences of other stories score them.
    is_open: (panels,), those whose frame is yet to be chosen.
    anchors: frames that are staying, each with as much say as `votes` open panels.
    """
    others = 1 - np.eye(len(scores), dtype=np.float32)
    company = int(is_open.sum()) + len(votes) - 1
    context = min(strength, 1) * min((len(scores) - 1) / _FITTED_OTHERS, 1)
    contrast = _CONTRAST * others @ scores / max(len(scores) - 1, 1)
    # Voices that agree are not independent, so more of them count for less each.
    pull = strength**2 * _PULL * (_FITTED_OTHERS / max(company, _FITTED_OTHERS)) ** 0.5
    commonplace = _APPEAL * appeal + _CROWDED * candidates.crowding
    own = evidence(scores) + context * (_PASSAGE * passages - contrast - commonplace)
    own = own + pull * votes @ np.log(anchors.kin(candidates) + _STRAY)

    kin, pulls, messages = candidates.kin(candidates), pull * others * is_open, np.zeros_like(own)
    for turn in range(_ROUNDS):
        fresh = np.log(softmax(_SHARPNESS * (own + pulls @ messages), axis=1) @ kin + _STRAY)
        messages = (messages + fresh) / 2 if turn else fresh
    return np.asarray(own + pulls @ messages, np.float32)
