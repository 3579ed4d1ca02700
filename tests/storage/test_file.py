import shutil
import subprocess
import sys
from contextlib import closing
from dataclasses import fields, replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boards import captions, coloured
from fixtures.make import full_board, left_at_default, parts_of
from stored import sql
from storyboarder.board import edits, story_edits
from storyboarder.board.appearances import for_cartoon
from storyboarder.board.frame import Frame, Picture, sketch_in
from storyboarder.board.model import Board
from storyboarder.board.panel import Panel
from storyboarder.board.recipes import CartoonRecipe
from storyboarder.cartoon.sketch import Appearance, Sketch
from storyboarder.errors import StoryboarderError
from storyboarder.storage import board_file
from storyboarder.storage.media import MediaStore
from storyboarder.storage.migrations import VERSION
from storyboarder.storage.pages import Pager

FIXTURES = Path(__file__).parent.parent / "fixtures"


@pytest.fixture
def saved(tmp_path):
    media = MediaStore()
    board = coloured("One 👋. <b>Two</b>. Three.", ["red", "blue", "red"], media)
    path = tmp_path / "boards" / "my board #1?.sbrd"
    path.parent.mkdir()
    board_file.save_as(board, media, path)
    return board, media, path


def update(board, media, path):
    with closing(board_file.BoardFile(path)) as own:
        own.read(MediaStore())
        own.update(Pager().snapshot(board), media)


def test_a_board_comes_back_whole_with_each_picture_stored_once(saved):
    board, media, path = saved
    loaded, copies = board_file.load(path)
    assert loaded == board
    assert all(copies.get(picture.digest) == media.get(picture.digest) is not None for picture in board.pictures())
    assert sql(path, "SELECT count(*) FROM media") == [(2,)]
    assert list(path.parent.iterdir()) == [path]


def test_recipes_extra_shots_and_parked_panels_are_saved(saved):
    board, media, path = saved
    board = story_edits.set_text(board, "One 👋. Three.")
    second_shot = Panel("extra", board.panels[1].beat, Frame(CartoonRecipe("sketch", Sketch("beach"))), notes="Low")
    board = replace(board, panels=(*board.panels, second_shot))
    update(board, media, path)
    loaded, copies = board_file.load(path)
    assert loaded == board
    assert loaded.parked[0].panel.frame.background.digest in copies


def test_saving_in_place_drops_unused_pictures_and_leaves_no_side_file(saved):
    board, media, path = saved
    inode = path.stat().st_ino
    update(edits.choose(board, board.panels[1].id, None), media, path)
    assert (sql(path, "SELECT count(*) FROM media"), path.stat().st_ino) == ([(1,)], inode)
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("save", ["update", "replace"])
def test_dying_in_the_middle_of_a_save_leaves_the_last_board_and_opening_it_tidies_up(saved, save):
    board, _, path = saved
    script = f"""
import os, pathlib
from storyboarder.board import edits, model
from storyboarder.storage import board_file, media, pages
own, store = board_file.BoardFile(pathlib.Path({str(path)!r})), media.MediaStore()
board = own.read(store)
for number, panel in enumerate(board.panels):
    board = edits.choose(board, panel.id, model.Picture("import", str(number)))
    store.add(str(number), b"")
blobs = [os.urandom(9_000_000), os.urandom(9_000_000)]  # more than SQLite's cache, so the file is touched
store.item = lambda key: media.Media.of(key, blobs.pop()) if blobs else os._exit(9)
own.{save}(pages.Pager().snapshot(board), store)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert len(list(path.parent.iterdir())) == 2
    copies = MediaStore()
    assert board_file.BoardFile(path).read(copies) == board
    assert all(picture.digest in copies for picture in board.pictures())
    assert list(path.parent.iterdir()) == [path]


def test_an_edit_writes_only_its_own_pages():
    text = " ".join(f"Rider {number} crosses." for number in range(1000))
    pager, board = Pager(), story_edits.set_text(Board(), text)
    before = pager.snapshot(board).pages.keys()
    noted = pager.snapshot(edits.change(board, [board.panels[500].id], notes="Low"))
    typed = pager.snapshot(story_edits.set_text(board, text.replace("Rider 1 crosses", "A dog barks. Rider 1 crosses")))
    assert len(before) > 50
    assert (len(noted.pages.keys() - before), len(typed.pages.keys() - before) <= 4) == (1, True)
    assert typed == Pager().snapshot(typed.board)


_TEXTS = st.lists(
    st.sampled_from(["Go. ", "She waits… ", "\n\n", "INT. BAR - DAY\n\n", "AL\nHi.\n", "雨。", "👋", " "])
)


@settings(max_examples=25)
@given(st.lists(st.tuples(_TEXTS, st.integers(1, 12), st.text(st.characters(), max_size=8)), min_size=1, max_size=4))
def test_any_run_of_boards_saved_in_place_opens_as_saved(tmp_path_factory, steps):
    path, pager, board = tmp_path_factory.mktemp("run") / "board.sbrd", Pager(), Board()
    with closing(board_file.BoardFile(path)) as own:
        own.replace(pager.snapshot(board), MediaStore())
        for pieces, times, words in steps:
            board = story_edits.set_text(board, "".join(pieces) * times)
            if board.panels:
                board = edits.change(board, [board.panels[-1].id], notes=words)
            own.update(snapshot := pager.snapshot(board), MediaStore())
            assert board_file.load(path)[0] == board
            assert {key for (key,) in sql(path, "SELECT key FROM pages")} == snapshot.pages.keys()


def test_a_picture_whose_file_name_is_not_unicode_is_saved(saved):
    board, media, path = saved
    board = edits.choose(board, board.panels[0].id, Picture("library", "0a", "/photos/caf\udce9.jpg"))
    update(board, media, path)
    assert board_file.load(path)[0] == board


@pytest.mark.parametrize(
    "spoil",
    [
        lambda board: replace(board, aspect=0),
        lambda board: replace(board, panels=(replace(board.panels[0], duration=-1), *board.panels[1:])),
        lambda board: replace(board, story=replace(board.story, text="a" * 5_000_001)),
    ],
)
def test_a_board_that_would_not_open_is_not_saved_over_one_that_does(saved, spoil):
    board, media, path = saved
    with pytest.raises(StoryboarderError, match=r"undo the last change|too large to save"):
        board_file.save_as(spoil(board), media, path)
    assert board_file.load(path)[0] == board


def test_a_newer_format_is_refused_untouched(saved):
    *_, path = saved
    sql(path, f"PRAGMA user_version = {VERSION + 1}")
    before = path.read_bytes()
    with pytest.raises(StoryboarderError, match="newer Storyboarder"):
        board_file.load(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_every_format_version_opens(tmp_path, version):
    path = Path(shutil.copy(FIXTURES / f"board-v{version}.sbrd", tmp_path))
    board, media = board_file.load(path)
    assert sql(path, "PRAGMA user_version") == [(version,)]
    assert (board.story.title, captions(board)[:2]) == ("Fixture", ["A red frame.", "A drafted frame."])
    first, second, third = board.panels[:3]
    sketch = sketch_in(third.frame.background)
    assert (sketch.setting, sketch.figures[0].pose, sketch.actors[1].kind) == ("beach", "walk", "dog")
    (mara,) = board.cast
    assert (mara.name, mara.id) == ("Mara", sketch.figures[0].character)
    assert for_cartoon(mara.appearance) == sketch.figures[0].appearance == Appearance(hat="cap")
    assert (first.locked, first.duration, first.notes) == (True, 4.5, "Hold on this")
    assert media.get(first.frame.background.digest).startswith(b"\xff\xd8")
    assert (second.locked, second.frame.background) == (False, second.alternatives[0].background)
    assert version > 2 or not board.entries[1].is_stale
    assert [parked.caption for parked in board.parked] == ["A cut frame."]

    update(board, media, path)
    again, copies = board_file.load(path)
    assert (again, sql(path, "PRAGMA user_version")) == (board, [(VERSION,)])
    assert copies.get(first.frame.background.digest) == media.get(first.frame.background.digest)


def test_the_newest_fixture_has_every_field_and_each_is_read(tmp_path):
    """If this fails, the model has changed: docs/board-format.md says what to do."""
    assert board_file.load(Path(shutil.copy(FIXTURES / f"board-v{VERSION}.sbrd", tmp_path)))[0] == full_board(
        MediaStore()
    )
    assert left_at_default(full_board(MediaStore())) == set()


def test_a_board_with_every_field_is_saved_with_every_picture(tmp_path):
    board = full_board(media := MediaStore())
    board_file.save_as(board, media, tmp_path / "board.sbrd")
    loaded, copies = board_file.load(tmp_path / "board.sbrd")
    assert (loaded, {picture.digest in copies for picture in board.pictures()}) == (board, {True})


def test_the_newest_fixtures_sketches_are_found_under_the_keys_that_they_were_stored_with(tmp_path):
    board, copies = board_file.load(Path(shutil.copy(FIXTURES / f"board-v{VERSION}.sbrd", tmp_path)))
    assert [key in copies for key in board.sketch_copies()] == [True, True]


def test_every_stored_key_is_documented():
    manual = (FIXTURES.parent.parent / "docs" / "board-format.md").read_text(encoding="utf-8")
    keys = {field.name for part in parts_of(full_board(MediaStore())) for field in fields(part)}
    assert {key for key in keys if f"`{key}`" not in manual} == set()
