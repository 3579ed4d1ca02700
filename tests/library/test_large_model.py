"""Choosing the large picture model, with a tiny checkpoint in its place."""

import io
import json
import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import large_model
import pictures
from storyboarder.cli.dispatch import main
from storyboarder.errors import StoryboarderError
from storyboarder.files import sha256
from storyboarder.inference import checkpoint, model_files, model_setting
from storyboarder.inference.siglip import PictureTower, TextTower
from storyboarder.library.catalogue import open_catalogue
from storyboarder.library.indexing import index
from storyboarder.library.large import table
from storyboarder.library.large.cost import estimate_cost
from storyboarder.library.large.indexing import get_model, read_pictures
from storyboarder.library.large.search import LargeModel, search_words
from storyboarder.library.search import Library
from storyboarder.library.tags import TagFilter
from storyboarder.progress import silent

WORDS = "A red circle rolls in."


@pytest.fixture(scope="module")
def tiny(siglip, tmp_path_factory):
    return large_model.write_checkpoint(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(autouse=True)
def large(tiny, own_models, hub, monkeypatch):
    monkeypatch.setattr(checkpoint, "LARGE", tiny)
    hub.files[checkpoint.WEIGHTS] = (tiny.peaks.parent / checkpoint.WEIGHTS).read_bytes()
    # `setup` would read gigabytes to check the base model.
    damaged_files = model_files.damaged_files
    monkeypatch.setattr(model_files, "damaged_files", lambda model: damaged_files(model) if model is tiny else [])
    return tiny


@pytest.fixture
def search(text_tower):
    """It stays warm from one search to the next, as the window's drafting process does."""
    library, model = Library(), LargeModel(silent)

    def search():
        rows, cosines = search_words(WORDS, found := library.index(), text_tower, model, 99, TagFilter())
        return {Path(found.pictures[row].path).stem: cosine for row, cosine in zip(rows, cosines, strict=True)}

    return search


def choose_large():
    model_setting.choose("large")
    get_model(silent)


def by_large_model(names):
    query, tower = TextTower(model=checkpoint.LARGE).encode([WORDS])[0], PictureTower(model=checkpoint.LARGE)
    return pytest.approx({name: tower.encode(pictures.shape(name)) @ query for name in names}, abs=1e-3)


def test_the_base_model_serves_until_the_large_one_has_read_every_picture(library, search):
    def stop_early(progress):
        if progress.done == 2:
            raise KeyboardInterrupt

    by_base = search()
    choose_large()
    assert search() == by_base
    with pytest.raises(KeyboardInterrupt):
        read_pictures(stop_early)
    with open_catalogue() as catalogue:  # The other streams may have read more by then.
        catalogue._write("DELETE FROM large_vectors WHERE rowid > 2")
    table.announce_vectors()
    assert (search(), estimate_cost().pictures) == (by_base, len(by_base) - 2)

    assert read_pictures(silent) == 0
    by_large = search()
    assert by_large == by_large_model(by_base)
    assert list(by_large.values()) == sorted(by_large.values(), reverse=True)

    model_setting.choose("base")
    assert search() == by_base
    model_setting.choose("large")
    assert search() == by_large
    checkpoint.LARGE.delete()
    assert search() == by_base


def test_a_file_that_changed_is_not_stored_under_its_old_content(library, search):
    choose_large()
    pictures.shape("blue-square").save(library / "red-circle.png")
    assert read_pictures(silent) == 1
    assert next(iter(search())) == "red-circle"  # The base model still serves, from what it read.
    index([library], silent)
    assert read_pictures(silent) == 0


def test_a_clips_stills_are_read_and_an_unplugged_folder_holds_nothing_back(library, tmp_path):
    (clips := tmp_path / "clips").mkdir()
    pictures.film(clips / "take.mp4", pictures.still("red-circle") + pictures.still("blue-square"))
    index([clips], silent)
    library.rename(tmp_path / "unplugged")
    choose_large()
    assert read_pictures(silent) == 0
    stills = LargeModel(silent).index_for(Library().index()).sample
    tower = PictureTower(model=checkpoint.LARGE)
    shapes = np.stack([tower.encode(pictures.shape(name)) for name in ("red-circle", "blue-square")])
    assert (stills @ shapes.T).argmax(axis=1).tolist() == [0, 1]
    (tmp_path / "unplugged").rename(library)
    assert LargeModel(silent).index_for(Library().index()) is None


def test_setup_states_the_cost_first_and_drafts_then_follow_the_large_model(library, hub, capsys, monkeypatch):
    def drafted():
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(WORDS.encode())))
        assert main(["draft", "-", "--json"]) == 0
        return Path(json.loads(capsys.readouterr().out)["panels"][0]["frame"]["path"]).stem

    monkeypatch.setattr("sys.stdin", SimpleNamespace(isatty=lambda: True, readline=lambda: "n\n"))
    assert main(["setup", "--model", "large"]) == 0
    said = capsys.readouterr().err
    assert re.search(r"Download +6\d MB.*Disk +8\d MB.*under a minute for 8 pictures", said, re.DOTALL)
    assert (hub.starts, model_setting.chosen()) == ([], None)

    monkeypatch.setattr("sys.stdin", io.StringIO())
    assert main(["setup", "--model", "large"]) == 0
    assert "the library uses it" in capsys.readouterr().err
    query = TextTower(model=checkpoint.LARGE).encode([WORDS])[0]
    table.add_vector(sha256(library / "pink-arrow.png"), query)  # To the large model, this now is the red circle.
    assert drafted() == "pink-arrow"
    model_setting.choose("base")
    assert drafted() == "red-circle"


def test_indexing_reads_new_pictures_with_both_models_and_never_starts_the_download(shapes, hub, capsys):
    model_setting.choose("large")
    assert main(["index", str(shapes)]) == 0
    assert ("large picture model is missing" in capsys.readouterr().err, hub.starts) == (True, [])

    folder = checkpoint.LARGE.peaks.parent
    checkpoint.checkpoint_in(folder).copy_from(folder, silent)
    assert main(["search", WORDS, "--library", str(shapes), "--json"]) == 0
    lines = map(json.loads, capsys.readouterr().out.splitlines())
    assert {Path(line["path"]).stem: line["score"] for line in lines} == by_large_model(pictures.SHAPES)


def test_a_disk_that_is_too_full_is_named_before_anything_is_downloaded(hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=5_000_000))
    with pytest.raises(StoryboarderError, match=r"needs 8\d MB of disk, and 5 MB is free"):
        get_model(silent)
    assert hub.starts == []
