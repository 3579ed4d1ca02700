import numpy as np
import pytest

from storyboarder.inference.vectors import unit
from storyboarder.sources.cnsi.fit import fits_badly, kinship
from storyboarder.sources.cnsi.sequence import Looks
from storyboarder.sources.word_vectors import word_vectors


def looks(*vectors):
    return Looks(unit(np.array(vectors, np.float32)), np.zeros(len(vectors), np.float32))


def test_kinship_is_the_share_of_pairs_that_belong_together_less_the_usual():
    assert kinship(looks([1, 0, 0], [1, 1, 0], [0, 0, 1])) == pytest.approx(1 / 3 - 0.3, abs=0.02)
    assert kinship(looks([1, 0, 0])) == 0


@pytest.mark.parametrize(("margin", "weak"), [(0.0, [True, True]), (0.04, [True, False]), (0.07, [False, False])])
def test_frames_that_belong_together_excuse_only_a_middling_sentence(margin, weak):
    picture = unit(np.random.default_rng(0).standard_normal((1, 768), np.float32))
    rival = np.sort(np.stack(list(word_vectors().values())) @ picture[0])[-10]
    sentence = (rival + margin) * picture
    assert [fits_badly(sentence, picture, kin)[0] for kin in (-0.3, 0.7)] == weak
