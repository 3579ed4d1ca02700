"""Tells when a panel's frame does not show its sentence.

The weights are a logistic regression on model-labelled panels. docs/method.md says how far it can be trusted.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from storyboarder.analysis.word_vectors import word_vectors
from storyboarder.inference.vectors import Vectors
from storyboarder.sources.cnsi.background_queries import BackgroundQueries
from storyboarder.sources.cnsi.search_words import SearchWords

# The first three weigh cosines with the frame, less that of its hundredth best background query.
_SENTENCE_WEIGHT = 47
_CLARITY_WEIGHT = 105  # That of its tenth best, which is high for a frame with one clear subject.
_PERSON_WEIGHT = 39  # That of the word for a person. Many wrong frames are the right place with nobody in it.
_KINSHIP_WEIGHT = 2.4  # A vague sentence is served by a frame that goes with its neighbours'.
_LENGTH_COST = 0.45  # This is for the logarithm of its length in words: the more it says, the less is shown.
_SETTING_COST = 1.0  # A frame may have been chosen for the heading, and show nothing of the action.
_CUT_OFF = 1.8
_SURE_MARGIN = 0.058  # This is a caption's usual margin for its own photo.
_PEOPLE = ("a photo of a man.", "a photo of a woman.", "a photo of a child.")


def find_weak_matches(
    words: Sequence[SearchWords],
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
    person = (frames @ np.stack([word_vectors()[text] for text in _PEOPLE]).T).max(axis=1)
    evidence = (
        _SENTENCE_WEIGHT * (cosines - hundredth)
        + _CLARITY_WEIGHT * (tenth - hundredth)
        + _PERSON_WEIGHT * (person - hundredth)
        + _KINSHIP_WEIGHT * same_scene.sum(axis=1) / max(len(frames) - 1, 1)
        - _LENGTH_COST * np.log([max(len(one.sentence.split()), 1) for one in words])
        - _SETTING_COST * np.array([bool(one.setting) for one in words])
    )
    return np.asarray((evidence < _CUT_OFF) & (cosines - tenth < _SURE_MARGIN))
