import numpy as np
import pytest

from storyboarder.analysis.word_vectors import word_vectors
from storyboarder.inference.vectors import unit
from storyboarder.sources.cnsi.background_queries import BackgroundQueries
from storyboarder.sources.cnsi.weak_matches import Wording, find_weak_matches

PEOPLE = [word_vectors()[f"a photo of a {person}."] for person in ("man", "woman", "child")]
FRAMES = np.linalg.svd(PEOPLE)[2][-2:]  # They show nobody.
SHORT = Wording("A dog runs.")


def is_weak(margin, same_scene=0.0, words=SHORT):
    """For a sentence that outscores every background query on its frame by this margin."""
    background_queries = BackgroundQueries(np.zeros((1, 768)), np.zeros((1, 768)))
    together = same_scene * (1 - np.eye(2))
    return find_weak_matches([words] * 2, margin * FRAMES, FRAMES, together, background_queries)[0]


@pytest.mark.parametrize(("margin", "weak"), [(-0.1, [True, True]), (0.01, [True, False]), (0.06, [False, False])])
def test_frames_that_belong_together_excuse_only_a_middling_sentence(margin, weak):
    assert [is_weak(margin, same_scene) for same_scene in (0, 1)] == weak


def test_a_long_sentence_under_a_heading_needs_more_but_a_clear_match_is_never_weak():
    scripted = Wording("He runs, and then he stops. " * 20, is_scripted_action=True)
    assert (is_weak(0.01, 1), is_weak(0.01, 1, scripted), is_weak(0.06, 0, scripted)) == (False, True, False)


def test_a_sentence_about_a_man_is_not_shown_by_a_woman():
    woman = unit(PEOPLE[1] - PEOPLE[0])[None]
    background_queries = BackgroundQueries(np.zeros((1, 768)), np.zeros((1, 768)))
    marks = [
        find_weak_matches([Wording(sentence)], -0.1 * woman, woman, np.zeros((1, 1)), background_queries)[0]
        for sentence in ("She waits.", "He waits.")
    ]
    assert marks == [False, True]


def test_a_sentence_agrees_with_a_picture_whose_best_queries_are_like_it():
    dogs, boats = np.eye(2, dtype=np.float32)
    queries = BackgroundQueries(np.tile(dogs, (10, 1)), np.tile(boats, (10, 1)))
    assert queries.agreement(np.stack([dogs, boats]), np.stack([dogs, dogs])) == pytest.approx([1, -1], abs=1e-5)


def test_the_threshold_is_the_tenth_best_of_sentences_and_words_together():
    texts = np.column_stack([np.arange(300), -np.arange(300)]).astype(np.float32)
    assert BackgroundQueries(texts[::2], texts[1::2]).threshold(np.eye(2, dtype=np.float32)).tolist() == [290, -9]
