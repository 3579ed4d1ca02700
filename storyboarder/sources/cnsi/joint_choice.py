"""Scores a segment's frames together. The paper picks each alone, which wanders from place to place.

The constants were set on training data: docs/method.md says how.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax

from storyboarder.inference.vectors import Vectors

# The log-odds for one standard deviation of score, and for its square.
_LINEAR_WEIGHT, _SQUARE_WEIGHT = 1.33, 0.08
# The other sentences' mean score is subtracted, since what fits them all cannot say which shot this is.
_CONTRAST_WEIGHT = 1.4
_PASSAGE_WEIGHT = 0.5  # The whole passage's text says better where the scene is.
_HUBNESS_WEIGHT = 0.4  # This penalises a picture that would suit any story.
# How far density counts against a picture, and against a pair's likeness.
_DENSITY_WEIGHT = 5
_PAIR_DENSITY_WEIGHT = 0.68
# The likeness at which two pictures are as likely as not to show one scene, and the slope there.
_SAME_SCENE_LIKENESS, _SAME_SCENE_SLOPE = 0.12, 30
CUT_PROBABILITY = 0.004  # The probability of a cut to somewhere else.
_COUPLING = 0.3  # The weight of the other panels' messages.
_SHARPNESS, _ROUNDS = 1.8, 4
_FITTED_OTHERS = 4  # The constants were fitted on stories of five panels.
_LOCKED_WEIGHT = 2  # This weight is shared among the locked frames, beyond the 1 that every anchor has.
# The log-odds that a lock is of its neighbours' scene, and the probability that a panel cuts away even so.
_RELATED_LOG_ODDS, _CUTAWAY = 1.0, 0.1


class WhitenedPictures(NamedTuple):
    """Pictures in the library's whitened space, where likeness means the same place and cast."""

    vectors: Vectors  # (pictures, 768), unit
    density: Vectors  # (pictures,): how like their neighbours in the library they are.

    def of(self, rows: list[int]) -> "WhitenedPictures":
        return WhitenedPictures(self.vectors[rows], self.density[rows])

    def same_scene_probability(self, other: "WhitenedPictures") -> Vectors:
        """The probability, for each of these pictures and each of the others, that they show the same scene."""
        likeness = self.vectors @ other.vectors.T
        expected = _PAIR_DENSITY_WEIGHT * (self.density[:, None] + other.density) / 2
        same_scene = expit(_SAME_SCENE_SLOPE * (likeness - expected - _SAME_SCENE_LIKENESS))
        return np.where(likeness > 0.999, 0, same_scene)  # A picture is no evidence for itself.


def to_log_odds(scores: Vectors) -> Vectors:
    """Turns standardised scores into log-odds."""
    return np.asarray(_LINEAR_WEIGHT * scores + _SQUARE_WEIGHT * np.square(scores.clip(0)))


def own_log_odds(scores: Vectors, passages: Vectors, hubness: Vectors, density: Vectors, strength: float) -> Vectors:
    """Log-odds (panels, candidates) from the words, before the other panels' frames are thought of.

    scores, passages: (panels, candidates), standardised: for each panel's query, and for its passage's text.
    hubness, density: (candidates,), how high other stories' sentences score them, and how like the library they are.
    """
    others = len(scores) - 1
    contrast = _CONTRAST_WEIGHT * (scores.sum(axis=0) - scores) / max(others, 1)
    penalty = _HUBNESS_WEIGHT * hubness + _DENSITY_WEIGHT * density
    context = min(strength, 1) * min(others / _FITTED_OTHERS, 1)
    return np.asarray(to_log_odds(scores) + context * (_PASSAGE_WEIGHT * passages - contrast - penalty))


def anchor_weights(own: Vectors, bonds: Vectors, is_locked: NDArray[np.bool_], library_size: int) -> Vectors:
    """How many open panels each frame that is staying counts for.

    A lock counts for more, but only as far as its scene could serve the open panels, whose log-odds are `own`.
    bonds: (anchors, candidates).
    """
    if not (is_locked.any() and len(own)):
        return np.ones(len(bonds), np.float32)
    scenes = bonds.clip(max=1).T
    # This is how much likelier each panel is to find its picture in each anchor's scene than chance would have it.
    ratios = (softmax(own, axis=1) @ scenes + 1e-6) / (scenes.sum(axis=0) / library_size + 1e-6)
    # A long scene moves on, so only its more favourable half is heard.
    evidence = np.sort(np.log(_CUTAWAY + (1 - _CUTAWAY) * ratios), axis=0)[-max(_FITTED_OTHERS, len(own) // 2) :]
    related = expit(_RELATED_LOG_ODDS + evidence.mean(axis=0) * min(len(own), _FITTED_OTHERS))
    return np.where(is_locked, related * (1 + _LOCKED_WEIGHT / is_locked.sum()), 1).astype(np.float32)


def joint_log_odds(
    own: Vectors,
    bonds: Vectors,
    is_open: NDArray[np.bool_],
    anchor_bonds: Vectors,
    weights: Vectors,
    freedom: Vectors,
    strength: float,
) -> Vectors:
    """Log-odds (panels, candidates), by belief propagation: each panel favours the scene that the others may show.

    bonds: (candidates, candidates), how strongly two belong together. anchor_bonds: (anchors, candidates), likewise.
    is_open: (panels,), those whose frame is yet to be chosen. weights: (anchors,), from `anchor_weights`.
    freedom: (panels, candidates), the share of the others' pull that each panel takes towards each candidate.
    """
    other_frames = int(is_open.sum()) + len(weights) - 1
    # Panels that agree are not independent, so each counts for less when there are more.
    coupling = freedom * strength**2 * _COUPLING * (_FITTED_OTHERS / max(other_frames, _FITTED_OTHERS)) ** 0.5
    own = own + coupling * (weights @ _pull(anchor_bonds))
    heard = (1 - np.eye(len(own), dtype=np.float32)) * is_open
    messages = np.zeros_like(own)
    for iteration in range(_ROUNDS):
        fresh = _pull(softmax(_SHARPNESS * (own + coupling * (heard @ messages)), axis=1) @ bonds)
        messages = (messages + fresh) / 2 if iteration else fresh
    return np.asarray(own + coupling * (heard @ messages), np.float32)


def _pull(bonds: Vectors) -> Vectors:
    """In log-odds. It is 0 towards another scene."""
    return np.asarray(np.log1p(bonds / CUT_PROBABILITY))
