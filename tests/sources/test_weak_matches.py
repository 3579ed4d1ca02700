import numpy as np
import pytest

from storyboarder.analysis.word_vectors import word_vectors
from storyboarder.sources.cnsi.background_queries import BackgroundQueries
from storyboarder.sources.cnsi.search_words import SearchWords
from storyboarder.sources.cnsi.weak_matches import find_weak_matches

PEOPLE = [word_vectors()[f"a photo of a {person}."] for person in ("man", "woman", "child")]
FRAMES = np.linalg.svd(PEOPLE)[2][-2:]  # They show nobody.
SHORT = SearchWords("A dog runs.")


def is_weak(margin, same_scene=0.0, words=SHORT):
    """For a sentence that outscores every background query on its frame by this margin."""
    background_queries = BackgroundQueries(np.zeros((1, 768)), np.zeros((1, 768)))
    together = same_scene * (1 - np.eye(2))
    return find_weak_matches([words] * 2, margin * FRAMES, FRAMES, together, background_queries)[0]


@pytest.mark.parametrize(("margin", "weak"), [(-0.1, [True, True]), (0.01, [True, False]), (0.06, [False, False])])
def test_frames_that_belong_together_excuse_only_a_middling_sentence(margin, weak):
    assert [is_weak(margin, same_scene) for same_scene in (0, 1)] == weak


def test_a_long_sentence_under_a_heading_needs_more_but_a_clear_match_is_never_weak():
    scripted = SearchWords("He runs, and then he stops. " * 20, "street, day")
    assert (is_weak(0.01, 1), is_weak(0.01, 1, scripted), is_weak(0.06, 0, scripted)) == (False, True, False)


def test_the_threshold_is_the_tenth_best_of_sentences_and_words_together():
    texts = np.column_stack([np.arange(300), -np.arange(300)]).astype(np.float32)
    assert BackgroundQueries(texts[::2], texts[1::2]).threshold(np.eye(2, dtype=np.float32)).tolist() == [290, -9]
