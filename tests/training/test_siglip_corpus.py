import numpy as np
import pytest

from storyboarder.progress import silent
from storyboarder.training.cnsi.siglip_corpus import captioned_stories, principal_axes, word_vectors
from storyboarder.training.data import IllustratedStory, is_held_out
from storyboarder.training.evaluation.paper_ablation import found_by_others


def story(album, picture, captions):
    return IllustratedStory(album=album, sentences=["It was."], pictures=[picture], captions=[captions])


def test_a_story_is_kept_if_any_story_captions_its_photos():
    kept = captioned_stories([story("a", "cat", []), story("a", "dog", []), story("a", "cat", ["A cat."])])
    assert [(s.pictures, s.captions) for s in kept] == [(["cat"], [["A cat."]])] * 2


def test_a_limit_takes_whole_albums_and_a_fair_share_of_those_held_out():
    first = captioned_stories([story(str(n % 1000), "cat", ["A cat."]) for n in range(2000)])[:400]
    albums = {s.album for s in first}
    assert len(albums) == 200
    assert 10 <= sum(map(is_held_out, albums)) <= 30


def test_the_first_principal_axis_is_the_widest_direction():
    vectors = np.random.default_rng(0).normal(size=(200, 3)) * [1, 9, 3] + 50
    assert np.abs(principal_axes(vectors, 2)).argmax(axis=0).tolist() == [1, 2]
    assert principal_axes(vectors[:2], 3).shape == (3, 1)


def test_siglip_s_word_vectors_put_like_words_together(siglip):
    vectors = word_vectors(["dog", "dogs", "wedding", "weddings", "ocean", "sea"], silent)
    assert np.argsort(vectors @ vectors.T)[:, -2].tolist() == [1, 0, 3, 2, 5, 4]


def test_the_control_counts_only_other_albums_sentences():
    tops, truths = np.array([[0, 1], [0, 1], [0, 2], [3, 2]]), np.array([0, 1, 1, 4])
    assert found_by_others(tops, truths, ["a", "a", "b", "c"]) == pytest.approx([1 / 2, 0, 2 / 3, 0])
