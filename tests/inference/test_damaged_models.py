"""A damaged model file is rebuilt, fetched again or named. The real models are only ever read here."""

import mmap
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from storyboarder.errors import ModelUnavailable, StoryboarderError
from storyboarder.inference import bundled, checkpoint, integrity, model_files
from storyboarder.inference.siglip import PictureTower, TextTower
from storyboarder.paths import TRAINED_MODELS

TEXT, VISION, TABLE = "text-int8-v1.onnx", "vision-int8-v3.onnx", "vocabulary-v1.db"


@pytest.fixture
def models(text_tower, tmp_path, monkeypatch):
    """The model's folder in an offline home of its own, made of links to the real files."""
    model_files.tower_file(checkpoint.BASE, "vision", "int8")
    real = checkpoint.BASE.folder()
    monkeypatch.setenv("STORYBOARDER_HOME", str(tmp_path / "own"))
    monkeypatch.setenv("STORYBOARDER_SPACY", str(tmp_path))
    monkeypatch.setenv("STORYBOARDER_DEVICE", "cpu")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    for name in (*checkpoint.BASE.files, TEXT, VISION, TABLE):
        assert name not in checkpoint.BASE.files or integrity.is_intact(real / name, checkpoint.BASE.files[name].digest)
        (checkpoint.BASE.folder() / name).symlink_to(real / name)
        shutil.copy(real / f"{name}.receipt", checkpoint.BASE.folder())
    yield checkpoint.BASE.folder()
    shutil.rmtree(tmp_path / "own")


def own_copy(link, length=None):
    """Put a copy in the link's place, with the same time."""
    real = link.resolve()
    link.unlink()
    with real.open("rb") as file:
        link.write_bytes(file.read(length))
    shutil.copystat(real, link)
    return link


def overwrite_unseen(path, offset, data):
    """As a failing disk does it, with no change of size or time."""
    before = path.stat()
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(data)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_an_ordinary_launch_reads_no_file_in_full(models, monkeypatch):
    monkeypatch.setattr(integrity, "sha256", lambda path: pytest.fail(f"{path} was read"))
    assert checkpoint.BASE.is_present()
    assert TextTower().encode(["A dog runs."]).shape == (1, 768)


def test_a_released_home_with_cut_files_is_rebuilt_offline(models, text_tower):
    for receipt in models.glob("*.receipt"):
        receipt.unlink()
    assert checkpoint.BASE.is_present()
    cut = [own_copy(models / name, 100_000) for name in (TEXT, VISION, TABLE)]
    assert model_files.damaged_files(checkpoint.BASE) == cut
    assert np.allclose(TextTower().encode(["A dog runs."]), text_tower.encode(["A dog runs."]), atol=0.02)
    assert PictureTower().encode(Image.new("RGB", (9, 9))).shape == (768,)
    assert model_files.damaged_files(checkpoint.BASE) == []


def test_a_table_that_breaks_unseen_is_rebuilt_when_it_fails(models, text_tower):
    overwrite_unseen(own_copy(models / TABLE), 0, bytes(8192))
    assert np.allclose(TextTower().encode(["A cat."]), text_tower.encode(["A cat."]), atol=0.02)


def test_doctor_finds_one_changed_byte_and_setup_mends_it(models, command):
    table = own_copy(models / TABLE)
    intact = table.read_bytes()
    overwrite_unseen(table, 5_000_000, bytes([intact[5_000_000] ^ 1]))
    assert f"{table} is damaged; run `storyboarder setup`" in command("doctor").stdout
    result = command("setup")
    assert (result.returncode, table.read_bytes() == intact) == (0, True), result.stderr


def test_a_cut_tokenizer_does_not_stop_work_that_has_no_need_of_it(models):
    cut = own_copy(models / checkpoint.TOKENIZER, 1000)
    assert TextTower().encode(["A dog runs."]).shape == (1, 768)
    (models / TABLE).unlink()
    with pytest.raises(ModelUnavailable, match=f"to replace the damaged .*{cut.name} .*connect to the internet"):
        TextTower()


def test_cut_weights_are_fetched_again_and_never_kill_a_running_tower(models, hub, monkeypatch):
    with (models / checkpoint.WEIGHTS).open("rb") as real:
        hub.files[checkpoint.WEIGHTS] = memoryview(mmap.mmap(real.fileno(), 0, access=mmap.ACCESS_READ))
    weights = own_copy(models / checkpoint.WEIGHTS, 1 << 20)
    assert not checkpoint.BASE.is_present()
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    tower = TextTower()
    assert (checkpoint.BASE.is_present(), len(hub.starts)) == (True, 1)

    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    os.truncate(weights, 1 << 20)
    with pytest.raises(ModelUnavailable, match=r"damaged .*model\.safetensors \(HF_HUB_OFFLINE is set\)"):
        tower.encode(["A dog runs."])


def test_the_bundled_models_match_their_digests():
    listed = (TRAINED_MODELS / "SHA256SUMS").read_text().split()[1::2]
    assert listed == sorted(path.name for path in TRAINED_MODELS.glob("*.onnx"))
    assert bundled.damaged_files() == []


@pytest.mark.parametrize("damage", ["cut", "flipped", "missing"])
@pytest.mark.parametrize(
    ("name", "load"), [("cnsi-order.onnx", bundled.open_model), ("cnsi-rivals.npz", bundled.read_arrays)]
)
def test_a_damaged_bundled_model_is_named_with_the_remedy(tmp_path, monkeypatch, name, load, damage):
    monkeypatch.setattr(bundled, "TRAINED_MODELS", tmp_path)
    path = Path(shutil.copy(TRAINED_MODELS / name, tmp_path))
    bundled.update_digests(tmp_path)
    load(path)
    if damage == "cut":
        os.truncate(path, 100_000)
    elif damage == "flipped":
        overwrite_unseen(path, 100_000, bytes([path.read_bytes()[100_000] ^ 1]))
    else:
        path.unlink()
    with pytest.raises(StoryboarderError, match=f"{name} is (damaged|missing); install Storyboarder again"):
        load(path)
