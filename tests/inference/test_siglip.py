import json
import subprocess
import sys
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, strategies
from PIL import Image
from tokenizers import Tokenizer

import pictures
from storyboarder.inference import checkpoint, convert
from storyboarder.inference.devices import cpu_session
from storyboarder.inference.siglip import PictureTower, TextTower, tower_pixels
from storyboarder.inference.vectors import unit

TEXTS = ["A Red circle rolls in.", "Élodie’s café, 3 p.m.!", "雨の駅。彼女は振り返る。", "She waves 👋"]


@pytest.fixture(scope="module")
def reference(siglip, tmp_path_factory):
    folder = pictures.draw_all(tmp_path_factory.mktemp("reference"), ["red-circle", "yellow-star"])
    Image.effect_mandelbrot((500, 700), (-2, -1.5, 1, 1.5), 60).convert("RGB").save(folder / "fractal.png")
    paths = sorted(map(str, folder.iterdir()))
    job = json.dumps([TEXTS, paths, str(folder / "out.npz")])
    subprocess.run([sys.executable, Path(__file__).with_name("reference.py"), job], check=True)
    return {**np.load(folder / "out.npz"), "paths": paths}


def test_tokens_match_transformers(reference, text_tower):
    assert [text_tower.tokenise(text) for text in TEXTS] == [[ids] for ids in reference["ids"].tolist()]


@pytest.fixture(scope="module")
def whole_tokenizer(siglip):
    tokenizer = Tokenizer.from_file(str(checkpoint.BASE.folder() / checkpoint.TOKENIZER))
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True
    return tokenizer


@given(text=strategies.text(max_size=80) | strategies.text("the quick-brown<>/.0", max_size=200))
@example(text="<b>Run</b> & hide <table> <unused7> <0x41> <eos> a> </a \0 𓀀 .................")
def test_any_text_gets_the_whole_tokenizers_tokens(text_tower, whole_tokenizer, text):
    plain = " ".join(unicodedata.normalize("NFC", text).lower().split())
    ours = [token for window in text_tower.tokenise(text) for token in window if token > 1]
    assert ours == whole_tokenizer.encode(plain, add_special_tokens=False).ids


@pytest.mark.parametrize(("precision", "least"), [("fp32", 0.999), ("int8", 0.99)])
def test_the_text_tower_matches_transformers(reference, precision, least):
    assert (TextTower(precision=precision).encode(TEXTS) * reference["texts"]).sum(axis=1).min() >= least


@pytest.mark.parametrize(("precision", "least"), [("fp32", 0.999), ("int8", 0.96)])
def test_the_picture_tower_matches_transformers(reference, precision, least):
    tower = PictureTower(precision=precision)
    ours = np.stack([tower.encode(Image.open(path)) for path in reference["paths"]])
    assert (ours * reference["pictures"]).sum(axis=1).min() >= least


def test_the_graph_for_directml_gives_the_same_vectors(reference):
    model = convert.build(checkpoint.BASE, "vision", "fp32", fast_gelu=True)
    assert "Gelu" not in {node.op_type for node in model.graph.node}
    session = cpu_session(model.SerializeToString())
    pixels = tower_pixels(Image.open(reference["paths"][0]), checkpoint.PICTURE_SIZE)
    ours = unit(session.run(None, {"input": pixels[None]})[0][0])
    assert ours @ reference["pictures"][0] >= 0.999


def test_the_end_of_a_long_text_counts(text_tower):
    start = "And so it goes on and on. " * 12
    one, other = text_tower.encode([start + "A volcano erupts.", start + "A kitten sleeps."])
    volcano = text_tower.encode(["a volcano"])[0]
    assert [len(window) for window in text_tower.tokenise(start)] == [64, 64]
    assert one @ volcano > other @ volcano


def test_a_typed_special_token_is_only_text(text_tower):
    assert text_tower.tokenise("a <eos> b")[0].count(1) == 1
