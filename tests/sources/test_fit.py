import numpy as np
import pytest

from storyboarder.inference.vectors import unit
from storyboarder.sources.cnsi.fit import fits_badly, kinship
from storyboarder.sources.cnsi.rivals import Rivals
from storyboarder.sources.cnsi.sequence import Looks


def looks(*vectors):
    return Looks(unit(np.array(vectors, np.float32)), np.zeros(len(vectors), np.float32))


def test_kinship_is_the_share_of_pairs_that_belong_together_less_the_usual():
    assert kinship(looks([1, 0, 0], [1, 1, 0], [0, 0, 1])) == pytest.approx(1 / 3 - 0.3, abs=0.02)
    assert kinship(looks([1, 0, 0])) == 0


@pytest.mark.parametrize(("margin", "weak"), [(-0.02, [True, True]), (0.02, [True, False]), (0.06, [False, False])])
def test_frames_that_belong_together_excuse_only_a_middling_sentence(margin, weak):
    picture = np.eye(1, 768, dtype=np.float32)
    rivals, sentence = Rivals(0.1 * picture, 0.1 * picture), (0.1 + margin) * picture
    assert [fits_badly(sentence, picture, rivals, kin)[0] for kin in (-0.3, 0.7)] == weak


def test_the_bar_is_the_tenth_best_of_sentences_and_words_together():
    texts = np.column_stack([np.arange(300), -np.arange(300)]).astype(np.float32)
    assert Rivals(texts[::2], texts[1::2]).bar(np.eye(2, dtype=np.float32)).tolist() == [290, -9]
