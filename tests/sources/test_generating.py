"""The bundled generator, as a story meets it."""

import itertools
import lzma
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from storyboarder.board import request_edits, story_edits
from storyboarder.board.model import Board
from storyboarder.board.results import take_results
from storyboarder.drafting.drafter import Drafter
from storyboarder.library import picture_cache
from storyboarder.paths import TRAINED_MODELS
from storyboarder.progress import silent
from storyboarder.sources.resources import Resources
from storyboarder.sources.storygan.facts import vocabulary
from storyboarder.sources.storygan.model import StoryGan
from storyboarder.sources.storygan.training_run import MODEL
from storyboarder.training.storygan.layered.cartoon_world import CartoonWorld

STORY = """A woman walks on the beach. She runs. She jumps. She waves. She dances. She kneels.
That night she walks in the forest."""


@pytest.fixture(scope="module")
def drafter(text_tower):
    resources = Resources(silent)
    resources.texts = text_tower
    return Drafter(resources)


@pytest.fixture
def draft(drafter):
    def run(board):
        board = story_edits.set_text(Board(source="storygan"), board) if isinstance(board, str) else board
        return take_results(board, drafter.draft(board))

    return run


def pixels(frame):
    with Image.open(picture_cache.path_of(frame.digest)) as picture:
        return np.asarray(picture, float)


def test_the_model_is_small():
    assert (TRAINED_MODELS / MODEL).stat().st_size < 40_000_000


def test_a_lasting_fact_is_told_once_and_the_model_remembers_it(draft, monkeypatch):
    told, paint = [], StoryGan.paint
    monkeypatch.setattr(StoryGan, "paint", lambda self, *given: told.append(given[0][0]) or paint(self, *given))
    draft(STORY)
    settings_told = np.vstack(told)[:7, : len(vocabulary()["setting"])].sum(axis=1)
    assert settings_told.tolist() == [1, 0, 0, 0, 0, 0, 1]


def test_a_story_longer_than_the_model_s_keeps_its_place_until_it_moves(draft):
    frames = [pixels(panel.frame.background) for panel in draft(STORY).panels]
    assert {frame.shape for frame in frames} == {(288, 512, 3)}
    assert [frame.mean() > 130 for frame in frames] == [True] * 6 + [False]
    red, _, blue = np.array([frame[-12:].mean(axis=(0, 1)) for frame in frames[:6]]).T
    assert (red > blue + 20).all()  # sand


def test_alternatives_differ_visibly(draft):
    for panel in draft(STORY).panels:
        takes = [pixels(found.background) for found in panel.alternatives]
        assert len(takes) == 4
        assert min(np.abs(a - b).mean() for a, b in itertools.combinations(takes, 2)) > 2


def test_a_seed_reproduces_a_board_and_another_changes_it(draft):
    def offered(board):
        return [panel.alternatives for panel in board.panels]

    board = draft(STORY)
    assert offered(draft(STORY)) == offered(board) != offered(draft(request_edits.new_takes(board)))
    assert offered(draft(request_edits.redraft(board))) == offered(board)


def test_unseen_stories_told_once_come_out_close_to_the_stage_s_own_frames():
    model, world, errors = StoryGan(), CartoonWorld(seed=2, held_out=True), []
    for number in range(6):
        story, noise = world.story(number, (512, 288)), model.noise(1, np.random.default_rng(number))
        noise[-1][0, :, : model.staging_bits] = 2 * story.facts[:, -model.staging_bits :] - 1
        frames = model.paint(story.sentences[None], noise, [1, 2, 3, 4]).frames
        errors += list(np.abs(frames.astype(float) - story.frames[1:]).mean(axis=(1, 2, 3)))
    assert np.quantile(errors, 0.8) < 7  # out of 255


@pytest.mark.parametrize("name", ["stage", "own"])
def test_a_model_that_the_release_trained_still_drafts(name, draft, tmp_path):
    path = tmp_path / "mine.onnx"
    path.write_bytes(lzma.decompress((Path(__file__).parents[1] / f"fixtures/format-2/{name}.onnx.xz").read_bytes()))
    board = draft(story_edits.set_text(Board(source="storygan", generator=str(path)), STORY))
    assert [pixels(panel.frame.background).shape for panel in board.panels] == [(64, 64, 3)] * 7
    assert not StoryGan(path).remembers


def notices(drafter, story):
    return drafter.draft(story_edits.set_text(Board(source="storygan", k=1), story)).notices


@pytest.mark.parametrize(
    ("story", "named"),
    [
        ("A man sits in the courtroom.", "courtroom (painted as office)"),
        (
            "INT. COURTROOM - NIGHT\n\nAnn waits.\n\nINT. COURTROOM - LATER\n\nBo waits.",
            "INT. COURTROOM (painted as office)",
        ),
        ("EXT. ZIGGURAT - DAY\n\nAnn waits.", "EXT. ZIGGURAT (painted as "),
        ("Two people talk in an igloo.", "igloo (painted as cabin)"),
        ("A boy sits on a swing in the park.", "swing (left out)"),
        ("A woman stands in a planetarium.", "planetarium (painted as "),
        ("A girl holds an accordion in the park.", "accordion (left out)"),
        ("In the kitchen, a man picks up a theremin.", "theremin (left out)"),
        ("A woman looks at a whale in the kitchen.", "whale in the kitchen (left out)"),
    ],
)
def test_a_place_or_thing_that_the_model_lacks_is_named(story, named, drafter, pipeline):
    (notice,) = notices(drafter, story)
    assert notice.startswith(f"The StoryGAN model does not know: {named}")
    assert notice.count("(") == 1


@pytest.mark.parametrize(
    "story",
    ["She takes a look in a hurry. She has an idea.", "INT. ANN'S KITCHEN - DAY\n\nAnn draws a revolver.", STORY],
)
def test_what_the_model_knows_gets_no_notice(story, drafter, pipeline):
    assert notices(drafter, story) == ()


def test_a_notice_lasts_as_long_as_its_words(drafter, pipeline):
    board, told = Board(source="storygan", k=1), []
    for text in ("A boy holds a flute.", "A boy holds a flute. He waves.", "A boy holds a book. He waves."):
        board = story_edits.set_text(board, text)
        result = drafter.draft(board)
        board = take_results(board, result)
        told.append("flute" in " ".join(result.notices))
    assert told == [True, True, False]
