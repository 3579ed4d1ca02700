"""Tells when a panel's frame does not show its sentence.

The weights are a logistic regression on model-labelled panels. docs/method.md says how far it can be trusted.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from storyboarder.analysis.word_vectors import word_vectors
from storyboarder.inference.vectors import Vectors
from storyboarder.sources.cnsi.background_queries import BackgroundQueries

# The first three weigh cosines with the frame, less that of its hundredth best background query.
_SENTENCE_WEIGHT = 42
_CLARITY_WEIGHT = 73  # That of its tenth best, which is high for a frame with one clear subject.
_PERSON_WEIGHT = 28  # That of the word for a person. Many wrong frames are the right place with nobody in it.
_AGREEMENT_WEIGHT = 3.5  # The texts that best describe a right frame say much what its sentence says.
_GENDER_WEIGHT = 20  # A woman's picture does not show what "he" does.
_KINSHIP_WEIGHT = 2.3  # A vague sentence is served by a frame that goes with its neighbours'.
_LENGTH_COST = 0.47  # This is for the logarithm of its length in words: the more it says, the less is shown.
_ACTION_COST = 1.4  # A script says exactly who does what, and few libraries have that.
_CUT_OFF = 1.7  # It marks 13% of the right frames among those that it was set on.
_SURE_MARGIN = 0.058  # This is a caption's usual margin for its own photo.
_PEOPLE = ("a photo of a man.", "a photo of a woman.", "a photo of a child.")
_OF_A_MAN, _OF_A_WOMAN = {"he", "him", "his", "man"}, {"she", "her", "woman"}


class Wording(NamedTuple):
    """What a frame should show."""

    sentence: str
    is_scripted_action: bool = False


def find_weak_matches(
    words: Sequence[Wording],
    sentences: Vectors,
    frames: Vectors,
    same_scene: Vectors,
    background_queries: BackgroundQueries,
) -> NDArray[np.bool_]:
    """For each panel, whether its frame probably does not show its sentence.

    sentences, frames: (panels, 768). same_scene: (panels, panels), the probability for each two of the frames.
    """
    cosines = (sentences * frames).sum(axis=1)
    tenth, hundredth = background_queries.threshold(frames), background_queries.threshold(frames, 100)
    people = frames @ np.stack([word_vectors()[text] for text in _PEOPLE]).T
    evidence = (
        _SENTENCE_WEIGHT * (cosines - hundredth)
        + _CLARITY_WEIGHT * (tenth - hundredth)
        + _PERSON_WEIGHT * (people.max(axis=1) - hundredth)
        + _AGREEMENT_WEIGHT * background_queries.agreement(sentences, frames)
        + _GENDER_WEIGHT * (people[:, 0] - people[:, 1]) * np.array([_gender(one.sentence) for one in words])
        + _KINSHIP_WEIGHT * same_scene.sum(axis=1) / max(len(frames) - 1, 1)
        - _LENGTH_COST * np.log([max(len(one.sentence.split()), 1) for one in words])
        - _ACTION_COST * np.array([one.is_scripted_action for one in words])
    )
    return np.asarray((evidence < _CUT_OFF) & (cosines - tenth < _SURE_MARGIN))


def _gender(sentence: str) -> int:
    """1 if it speaks only of a man, -1 if only of a woman, and otherwise 0."""
    words = set(re.findall(r"\w+", sentence.lower()))
    return bool(words & _OF_A_MAN) - bool(words & _OF_A_WOMAN)
