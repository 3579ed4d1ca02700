import math
import shutil

import numpy as np
import pytest

import pictures
from corpora import STORY, figures, write_rows
from storyboarder.analysis.entities import Role
from storyboarder.board.frame import Picture
from storyboarder.cli import main
from storyboarder.library.search import PictureIndex
from storyboarder.progress import silent
from storyboarder.training.evaluation.judge import Judge
from storyboarder.training.evaluation.metrics import mean, median, rank_of, salient_rank
from storyboarder.training.evaluation.pool import Dataset, PicturePool, Story, load
from storyboarder.training.evaluation.report import consistency, retrieval
from storyboarder.training.evaluation.resolved_people import resolved_coherence_of
from storyboarder.training.evaluation.situations import album_folders, situations
from storyboarder.training.features import Features


def test_intervals_resample_albums_not_sentences():
    hits = [1] * 100 + [0] * 100
    assert mean(hits, ["a"] * 100 + ["b"] * 100) == (0.5, 0, 1)
    margin = 1.96 * math.sqrt(0.25 / 200)
    assert mean(hits, list(map(str, range(200)))) == pytest.approx((0.5, 0.5 - margin, 0.5 + margin), abs=0.01)


def test_albums_count_by_their_size():
    assert mean([1, 1, 1, 0], list("aaab")).value == 0.75
    assert median([1, 2, 3, math.inf], list("aaab")) == (2.5, 2, math.inf)


def test_recall_and_gain_worked_by_hand():
    ranks = [rank_of(truth, np.array([7, 3, 5, 1, 0, 2])) for truth in (7, 3, 2, 9)]
    assert ranks == [1, 2, 6, math.inf]
    result = retrieval(ranks, [1, 1, 200, 200], list("abcd"))
    assert [recall.value for recall in result.recalls] == [0.25, 0.5, 0.75, 0.75]
    assert [gain.value for gain in result.gains] == [-0.25, 0, 0.25, 0.25]
    assert result.median_rank.value == 4


def test_a_story_is_salient_only_when_one_rank_passes_on_every_panel():
    entities = [set("abcdefghij"), set("klmnopqrst"), set("ab"), set("a"), set("kl")].__getitem__
    truths = np.array([0, 1])
    assert salient_rank(truths, [[2], [4]], entities) == 1
    assert salient_rank(truths, [[3, 2], [4, 4]], entities) == 2  # a tenth exactly is too little
    assert salient_rank(truths, [[2, 3], [3, 4]], entities) == math.inf


def test_consistency_worked_by_hand():
    features = np.array([[1, 0], [1, 0], [-1, 0], [-1, 0]], np.float32)
    judge = Judge("", features, np.ones((4, 1)), ["School Bus"], [{"dog"}, set(), set(), set()])
    assert judge.entities(0) == {"dog", "bus"}
    story = Story("a", ["", "", "", "", ""], np.array([0, 1, 1, 1, 1]))
    result = consistency([story], [list(np.array([[0], [1], [1], [2], [0]]))], judge)
    assert (result.likeness.value, result.same_album.value, result.repeats.value) == (0, 0.25, 0.5)
    assert consistency([Story("a", [""], np.array([0]))], [[np.array([0])]], judge).likeness is None


def test_albums_become_folders_and_the_other_pictures_fill_folders_of_their_size():
    stories = [Story("a", [], np.array([0, 1])), Story("a", [], np.array([1, 2])), Story("b", [], np.array([3, 4, 5]))]
    folders = album_folders(stories, 30, np.random.default_rng(0))
    assert (folders[:6].tolist(), np.bincount(folders).tolist()) == ([0, 0, 0, 1, 1, 1], [3] * 10)


def test_a_lock_is_measured_against_the_same_sentences_without_it():
    index = PictureIndex([Picture("library", str(row)) for row in range(12)], np.eye(12, 768, dtype=np.float32))
    pool = PicturePool(index, {}, [[f"caption {row}"] for row in range(12)])
    stories = [Story(str(album), ["One.", "Two."], np.array([2 * album, 2 * album + 1])) for album in range(6)]
    *_, unlocked, locked = situations(stories, pool)
    assert (locked.stories, locked.compared_with) == (unlocked.stories, unlocked.name)
    story = locked.stories[0]
    assert len({truth // 2 for truth in story.truths}) == 5
    assert locked.scored(story) == unlocked.scored(story) == [0, 1, 3, 4]
    assert [request.held.key for request in locked.requests(story) if request.is_locked] == [str(story.truths[2])]
    assert not any(request.held for request in unlocked.requests(story))


def test_resolved_people_make_a_name_and_its_pronouns_one_entity(pipeline):
    always_the_subject = 16 * Role.SUBJECT + 4 * Role.SUBJECT + Role.SUBJECT
    assert resolved_coherence_of(["Mara runs.", "She jumps.", "She sits."])[0][always_the_subject] == 1


def test_the_pool_knows_nothing_of_names_and_counts_copies_once(siglip, tmp_path):
    named = pictures.draw_all(tmp_path / "named", pictures.STORY_FRAMES[:3])
    (renamed := tmp_path / "renamed").mkdir()
    for stem, name in zip("zyxw", [*pictures.STORY_FRAMES[:3], "red-circle"], strict=True):
        shutil.copy(named / f"{name}.png", renamed / f"{stem}.png")

    def loaded(folder, stem):
        path = write_rows(tmp_path / "stories.jsonl", [{"album": "a", "sentences": ["Red."], "pictures": [stem]}])
        (story,), pool = load(Dataset(path, [folder]), Features(silent), print)
        return story.truths.tolist(), pool.index.pictures, pool.index.vectors(np.arange(3)).tolist()

    assert loaded(named, "red-circle") == loaded(renamed, "z") == loaded(renamed, "w")


def test_the_command_tells_right_answers_from_wrong_ones(siglip, pipeline, tmp_path, capsys):
    folder = pictures.draw_all(tmp_path / "shapes")
    shifted = {**STORY, "album": "b", "pictures": pictures.STORY_FRAMES[1:] + pictures.STORY_FRAMES[:1]}
    assert main(["evaluate", str(write_rows(tmp_path / "s.jsonl", [STORY, shifted])), "--pictures", str(folder)]) == 0
    output = capsys.readouterr().out
    assert output.startswith("10 sentences from 2 albums, a pool of 8 pictures.")
    assert figures(output, "Recall", "Chance") == ["12.5", "62.5", "100.0", "100.0", "4.5"]
    assert "50.0 [0.0, 100.0]" in output
    assert figures(output, "Recall", "Each sentence alone")[0] == "50.0"
    assert figures(output, "Saliency", "The true pictures") == ["100.0"] * 3
    assert figures(output, "Neighbouring", "Each sentence alone")[1:] == ["100.0", "0.0"]
    assert "judged by SigLIP 2" in output
    assert figures(output, "Folders and locks", "A folder an album")[0] == "50.0"
    present, removed = (float(part.split()[0]) for part in output.split("Marked weak, %:")[1].split(", and "))
    assert present < 50 < removed


def test_captions_can_stand_in_for_pictures(siglip, pipeline, tmp_path, capsys):
    captions = [[f"a {name.replace('-', ' ')}"] for name in pictures.STORY_FRAMES]
    uncaptioned = {"album": "b", "sentences": ["Gone."], "pictures": ["lost"]}
    path = write_rows(tmp_path / "s.jsonl", [{**STORY, "captions": captions}, uncaptioned])
    assert main(["evaluate", str(path), "--text-only"]) == 0
    output = capsys.readouterr().out
    assert output.startswith("5 sentences from 1 album, a pool of 5 captions, standing in for pictures.")
    assert figures(output, "Recall", "Each sentence alone")[0] == "100.0"


@pytest.mark.parametrize(
    ("options", "error"),
    [
        (["--text-only"], "has all its pictures captioned; add --captions"),
        (["--text-only", "--paper", "."], "need real pictures"),
        (["--text-only", "--only-paper", "."], "need real pictures"),
        (["--pictures", ".", "--paper", "."], "There is no paper.json in ."),
        (["--pictures", "."], "names the picture red-circle, which is missing"),
    ],
)
def test_what_cannot_be_measured_is_explained(tmp_path, monkeypatch, capsys, options, error):
    monkeypatch.chdir(tmp_path)
    assert main(["evaluate", str(write_rows(tmp_path / "s.jsonl", [STORY])), *options]) == 1
    assert error in capsys.readouterr().err
