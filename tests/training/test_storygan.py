import itertools
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import pictures
from corpora import STORY, write_rows
from storyboarder.progress import silent
from storyboarder.sources.storygan.facts import LASTING, NONE, vocabulary
from storyboarder.training.storygan import own_world
from storyboarder.training.storygan.clevr import COLOURS, Solid, render
from storyboarder.training.storygan.layered.cartoon_world import CartoonWorld
from storyboarder.training.storygan.layered.memory_stories import UNTOLD, memory_story

TINY = ("--width", "4", "--size", "64x64", "--batch", "2", "--steps", "3")


def test_the_networks_in_torch():
    arguments = ["-m", "pytest", "--noconftest", "-q", Path(__file__).with_name("storygan_with_torch.py")]
    result = subprocess.run([sys.executable, *arguments], capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout


def test_training_keeps_faiss_away_from_torch():
    modules = ", ".join(f"storyboarder.training.storygan.{name}" for name in ("training", "own_world"))
    code = f"import sys, {modules}; sys.exit('faiss' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_no_held_out_frame_is_ever_trained_on():
    def frames(world):
        return {tuple(facts[:-2]) for number in range(12) for facts in world.story(number, (64, 64)).facts}

    assert len(frames(CartoonWorld(held_out=True))) > 50
    assert frames(CartoonWorld()).isdisjoint(frames(CartoonWorld(held_out=True)))


def test_a_setting_is_told_only_when_it_changes():
    places = len(vocabulary()["setting"])
    for number in range(8):
        story = CartoonWorld().story(number, (64, 64))
        assert story.sentences[:, :places].any(axis=1).tolist() == [True, *np.diff(story.facts[:, 0]).astype(bool)]


def test_the_memory_s_stories_are_told_as_the_app_tells_them():
    words, rng, returns = {name: vocabulary()[name] for name in LASTING}, np.random.default_rng(0), 0
    for _ in range(20):
        story, known = memory_story(20, rng), dict.fromkeys(LASTING, UNTOLD)
        for sentence, facts in zip(story.sentences, story.facts, strict=True):
            parts = np.split(sentence, np.cumsum([len(values) for values in words.values()])[:-1])
            told = {name: part.argmax() for name, part in zip(LASTING, parts, strict=True) if part.any()}
            assert [name for name in told if told[name] == known[name] or words[name][told[name]] == NONE] == []
            known |= told
            assert list(known.values()) == facts.tolist()
        looks = [look for look, _ in itertools.groupby(map(tuple, story.facts[:, -10:]))]
        returns += len(looks) > len(set(looks))
    assert returns > 5  # People come back to a side that another has had.


def test_each_clevr_frame_adds_a_solid_and_keeps_the_rest():
    red, blue = Solid(1, 1, False, False, 0, 0), Solid(0, 2, False, False, 8, 0.4)
    (empty, one, two), (_, first, still) = render([red, blue], (64, 64))
    assert first.sum() > 30
    assert (first == still).all()
    assert (one[first] == two[first]).all()
    assert np.argmax(one[first].mean(axis=0)) == np.argmax(COLOURS[red.colour])
    assert (two != one).any(axis=2).sum() > 30
    assert np.ptp(empty, axis=2).max() == 0


@pytest.mark.parametrize(("frames", "enough", "starts"), [(3, 1000, [0]), (8, 1000, [0, 1, 2, 3]), (12, 2, [0, 5, 7])])
def test_a_user_s_stories_overlap_unless_there_are_many(frames, enough, starts, tmp_path, monkeypatch):
    monkeypatch.setattr(own_world, "_ENOUGH_STORIES", enough)
    monkeypatch.setattr(own_world.Features, "encode", lambda _, captions: np.array(captions, np.float32))
    numbers = [str(number) for number in range(frames)]
    for number in numbers:
        Image.new("L", (64, 64), 10 * int(number)).save(tmp_path / f"{number}.png")
    write_rows(tmp_path / "stories.jsonl", [{"sentences": numbers, "pictures": numbers, "album": "a"}])
    world = own_world.OwnWorld(tmp_path / "stories.jsonl", [], silent)
    stories = [world.story(number, (64, 64)) for number in range(world.count)]
    expected = [[min(start + step, frames - 1) for step in range(5)] for start in starts]
    assert [story.sentences.tolist() for story in stories] == expected
    assert [(story.frames[:, 0, 0, 0] // 10).tolist() for story in stories] == expected


@pytest.mark.parametrize("data", ["stage", "stories.jsonl", "boards"])
def test_the_command_trains_a_model_that_drafts(data, siglip, command, tmp_path):
    pictures.draw_all(tmp_path)
    write_rows(tmp_path / "stories.jsonl", [{**STORY, "album": "a"}])
    if data == "boards":
        (tmp_path / "boards").mkdir()
        command("draft", "-", "--source", "sketch", "-o", "boards/one.sbrd", stdin="A man walks. He sits.")
    trained = command("train", "storygan", "--data", data, "-o", "out", *TINY)
    assert trained.returncode == 0, trained.stderr
    story = "A dog runs. " * 6 + "A woman waves."
    for folder in ("once/", "again/"):
        options = ["--source", "storygan", "--generator", "out/storygan.onnx", "--seed", "5", "--json", "-o", folder]
        frames = [panel["frame"] for panel in json.loads(command("draft", "-", *options, stdin=story).stdout)["panels"]]
        assert frames == [{"source": "storygan", "path": None}] * 7
    once, again = ([path.read_bytes() for path in sorted(tmp_path.glob(f"{name}/*.png"))] for name in ("once", "again"))
    assert (len(once), once) == (7, again)


def test_a_clevr_model_is_refused_for_stories(command):
    assert command("train", "storygan", "--data", "clevr", "--paper", "-o", "out", *TINY).returncode == 0
    result = command("draft", "-", "--source", "storygan", "--generator", "out/storygan.onnx", stdin="A dog runs.")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "reads clevr vectors" in result.stderr
