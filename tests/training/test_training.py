import itertools
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import pictures
from corpora import HELD_OUT, SENTENCES, STORY, figures, write_coco, write_dii, write_rows, write_sis
from storyboarder.cli import main
from storyboarder.cli.arguments import parse
from storyboarder.inference.vectors import unit
from storyboarder.sources.cnsi.encoder import STORY_WEIGHT, StoryEncoder

HERE = Path(__file__).parent


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, encoding="utf-8", **options)


def test_the_networks_in_torch():
    result = python("-m", "pytest", "--noconftest", "-q", HERE / "with_torch.py")
    assert result.returncode == 0, result.stdout


def test_the_cnns_in_torchvision():
    if python("-c", "import torchvision").returncode:
        pytest.skip("TORCHVISION IS NOT INSTALLED, SO THE PAPER'S CNNS WERE NOT TESTED")
    result = python("-m", "pytest", "--noconftest", "-q", HERE / "with_torchvision.py")
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize(("module", "clash"), [("cli.evaluate", "torch"), ("training.cnsi.shipped", "faiss")])
def test_torch_and_faiss_never_meet(module, clash):
    result = python("-c", f"import sys, storyboarder.{module}; print({clash!r} in sys.modules)")
    assert result.stdout.strip() == "False", result.stderr


def test_the_commands_train_models_and_evaluate_them(siglip, pipeline, command, tmp_path):
    folder = pictures.draw_all(tmp_path / "photos/train", pictures.STORY_FRAMES)
    pictures.shape("pink-arrow").save(folder / f"{HELD_OUT}.png")
    write_rows(tmp_path / "photos/train.jsonl", [{"picture": p.stem, "captions": [p.stem]} for p in folder.iterdir()])
    story = {**STORY, "captions": [[name] for name in pictures.STORY_FRAMES]}
    write_rows(tmp_path / "vist/train.jsonl", [{**story, "album": album} for album in ("a", HELD_OUT)])

    trained = command("train", "cnsi", "--data", ".", "-o", "out")
    assert trained.returncode == 0, trained.stderr
    output = command("evaluate", "vist/train.jsonl", "--pictures", folder, "--models", "out").stdout
    assert output.startswith("10 sentences from 2 albums, a pool of 6 pictures.")
    for method in ("+ the coherence vector (the default)", "The default, by order violation"):
        assert figures(output, "Recall", method) == ["100.0"] * 4 + ["1"]


def test_one_command_runs_the_paper_s_experiment_on_the_official_files(siglip, pipeline, tmp_path):
    folder = pictures.draw_all(tmp_path / "images")
    pictures.shape("pink-arrow").save(folder / f"{HELD_OUT}.png")
    (folder / "broken.png").write_bytes(b"not a picture")
    captions = {name: [f"A {name.replace('-', ' ')}."] * 2 for name in pictures.SHAPES}
    write_coco(tmp_path / "coco.json", {**captions, HELD_OUT: ["A pink arrow."]})
    write_dii(tmp_path / "dii.json", captions)
    pairs = list(zip(pictures.STORY_FRAMES, SENTENCES, strict=True))
    stories = [(album, dict((pairs * 2)[i : i + 2])) for album in ("a", "b", HELD_OUT) for i in range(5)]
    write_sis(tmp_path / "train.json", [*stories, ("a", {"lost": "Gone."}), ("a", {"broken": "Cracked."})])
    write_sis(tmp_path / "test.json", stories[:5])

    options = "--captions coco.json --story-file train.json --pictures images --test test.json dii.json -o out"
    result = python(HERE / "small_paper.py", "train", "cnsi", "--paper", *options.split(), cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert "Leaving out 1 of the 17 records in train.json" in result.stderr
    assert "broken.png, which cannot be read" in result.stderr
    assert result.stdout.startswith("10 sentences from 1 album, a pool of 5 pictures.")
    assert "judged by small over 40 ImageNet classes" in result.stdout
    for network in ("BL", "NSI", "CNSI"):
        assert float(figures(result.stdout, "Recall", f"The paper's {network}")[0]) >= 60  # chance is 20


def test_the_paper_s_networks_learn_from_captions_and_find_real_pictures(siglip, pipeline, tmp_path, capsys):
    folder = pictures.draw_all(tmp_path / "photos/train")
    pictures.shape("pink-arrow").save(folder / f"{HELD_OUT}.png")
    described = {name: [f"a {name.replace('-', ' ')}"] for name in pictures.SHAPES}
    # No photo of the stories is ever seen in training.
    seen = {name: captions for name, captions in described.items() if name not in pictures.STORY_FRAMES}
    rows = [{"picture": name, "captions": captions} for name, captions in {**seen, HELD_OUT: ["a pink arrow"]}.items()]
    write_rows(tmp_path / "photos/train.jsonl", rows)
    pairs = list(zip(pictures.STORY_FRAMES, SENTENCES, strict=True))
    stories = [
        {
            "album": album,
            "sentences": [sentence for _, sentence in two],
            "pictures": [f"lost-{name}" for name, _ in two],
            "captions": [described[name] for name, _ in two],
        }
        for album in ("a", "b", HELD_OUT)
        for two in itertools.pairwise(pairs + pairs[:1])
    ]
    write_rows(tmp_path / "vist/train.jsonl", [*stories, STORY])

    options = "--paper --stand-ins --data . -o out"
    result = python(HERE / "small_paper.py", "train", "cnsi", *options.split(), cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert "15 stories of 30 sentences" in result.stderr
    test = [{**story, "pictures": [stem.removeprefix("lost-") for stem in story["pictures"]]} for story in stories]
    command = ["evaluate", str(write_rows(tmp_path / "test.jsonl", test)), f"--pictures={folder}", "--captioned"]
    assert main([*command, *[f"--only-paper={tmp_path / 'out'}"] * 2]) == 0
    output = capsys.readouterr().out
    recalls = [float(figures(output, "Recall", f"The paper's {name}")[0]) for name in ("BL", "NSI", "CNSI")]
    assert min(recalls) >= 50  # chance is 20
    gain = float(figures(output, "Points gained", "The paper's NSI over BL")[0])
    assert gain == pytest.approx(recalls[1] - recalls[0], abs=0.11)
    assert main([*command, f"--paper={tmp_path / 'out'}"]) == 0
    assert float(figures(capsys.readouterr().out, "Recall", "The paper's BL")[0]) == recalls[0]


def test_train_s_options_may_come_before_its_model():
    assert parse("train -o stage --seed=3 cnsi --data d".split()) == parse(
        "train cnsi --data d -o stage --seed 3".split()
    )
    assert parse("train --seed 3 stage -o out".split()).model == "stage"


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ("", "give their folder with --data"),
        ("--data . --glove words.txt", "--glove is only for the paper's networks"),
        ("--paper --captions coco.json", "give --data, or --captions, --story-file and --pictures"),
        ("--data . --stand-ins", "--stand-ins is only for the paper's networks"),
        ("--paper --data . --stand-ins --cnn vgg16", "leave --cnn out"),
        ("--paper --data . --test no.json dii.json", "There is no file no.json"),
    ],
)
def test_what_training_lacks_is_explained_at_once(capsys, tmp_path, options, error):
    assert main(["train", "cnsi", "-o", str(tmp_path), *options.split()]) == 1
    assert error in capsys.readouterr().err


def test_the_shipped_encoder_is_trained_and_uses_context_and_coherence(text_tower):
    passage = text_tower.encode(["We went to the zoo.", "It was huge.", "A day at the zoo."])
    other = np.vstack([text_tower.encode(["We baked a cake."]), passage[1:]])
    encoder, zeros = StoryEncoder(), np.zeros(64, np.float32)
    query = encoder.queries(passage, zeros)[1]
    assert 0.8 < query @ unit(passage[1] + STORY_WEIGHT * passage[2]) < 0.999
    assert not np.allclose(query, encoder.queries(other, zeros)[1], atol=1e-4)
    assert not np.allclose(query, encoder.queries(passage, np.eye(64, dtype=np.float32)[0])[1], atol=1e-5)
