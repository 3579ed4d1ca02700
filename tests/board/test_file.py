import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from boards import captions, coloured
from storyboarder.board import edits, file, retelling
from storyboarder.board.model import Panel, Recipe
from storyboarder.board.stills import Stills
from storyboarder.errors import StoryboarderError
from storyboarder.stage.edits import chosen_looks
from storyboarder.stage.sketch import Look, sketch_in

FIXTURES = Path(__file__).parent.parent / "fixtures"


@pytest.fixture
def saved(tmp_path):
    stills = Stills()
    board = coloured("One 👋. <b>Two</b>. Three.", ["red", "blue", "red"], stills)
    path = tmp_path / "boards" / "my board #1?.sbrd"
    path.parent.mkdir()
    file.save_as(board, stills, path)
    return board, stills, path


def sql(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(statement).fetchall()


def test_a_board_comes_back_whole_with_each_picture_stored_once(saved):
    board, stills, path = saved
    loaded, copies = file.load(path)
    assert loaded == board
    assert all(copies.get(picture.digest) == stills.get(picture.digest) is not None for picture in board.pictures())
    assert sql(path, "SELECT count(*) FROM stills") == [(2,)]
    assert list(path.parent.iterdir()) == [path]


def test_recipes_extra_shots_and_parked_panels_are_saved(saved):
    board, stills, path = saved
    board = retelling.retell(board, "One 👋. Three.")
    second_shot = Panel("extra", board.panels[1].beat, Recipe("other", {"figures": [{"x": 0.5}]}), notes="Low")
    board = replace(board, panels=(*board.panels, second_shot))
    file.save(board, stills, path)
    loaded, copies = file.load(path)
    assert loaded == board
    assert loaded.parked[0].panel.frame.digest in copies


def test_saving_in_place_drops_unused_pictures_and_leaves_no_side_file(saved):
    board, stills, path = saved
    inode = path.stat().st_ino
    file.save(edits.choose(board, board.panels[1].id, None), stills, path)
    assert (sql(path, "SELECT count(*) FROM stills"), path.stat().st_ino) == ([(1,)], inode)
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("save", ["save", "save_as"])
def test_dying_in_the_middle_of_a_save_leaves_the_last_board(saved, save):
    board, _, path = saved
    script = f"""
import os, pathlib
from storyboarder.board import edits, retelling, file, model
path = pathlib.Path({str(path)!r})
board, stills = file.load(path)
for number, panel in enumerate(board.panels):
    board = edits.choose(board, panel.id, model.Picture("import", str(number)))
blobs = [os.urandom(9_000_000), os.urandom(9_000_000)]  # more than SQLite's cache, so the file is touched
stills.get = lambda digest: blobs.pop() if blobs else os._exit(9)
file.{save}(board, stills, path)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    loaded, copies = file.load(path)
    assert loaded == board
    assert all(picture.digest in copies for picture in board.pictures())


def test_a_deleted_file_is_written_again_and_a_lost_folder_is_reported(saved):
    board, stills, path = saved
    path.unlink()
    file.save(board, stills, path)
    assert file.load(path)[0] == board
    shutil.rmtree(path.parent)
    with pytest.raises(StoryboarderError, match="there is no folder"):
        file.save(board, stills, path)


def test_a_newer_format_is_refused_untouched(saved):
    *_, path = saved
    sql(path, f"PRAGMA user_version = {file.VERSION + 1}")
    before = path.read_bytes()
    with pytest.raises(StoryboarderError, match="newer Storyboarder"):
        file.load(path)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b""),
        lambda path: path.write_text("Once upon a time."),
        lambda path: path.write_bytes(path.read_bytes()[:-5000]),
        lambda path: sql(path, "DELETE FROM board"),
        lambda path: sql(path, "UPDATE board SET document = '[]'"),
        lambda path: sql(path, "UPDATE board SET document = json_set(document, '$.aspect', 0)"),
        lambda path: sql(path, "UPDATE board SET document = json_set(document, '$.panels[0].beat', 'x')"),
        lambda path: sql(path, "UPDATE board SET document = json_set(document, '$.story.beats[0].end', 999)"),
    ],
)
def test_a_damaged_file_gets_a_clear_error(saved, damage):
    *_, path = saved
    damage(path)
    with pytest.raises(StoryboarderError, match="damaged or is not a board"):
        file.load(path)


@pytest.mark.parametrize("version", range(1, file.VERSION + 1))
def test_every_format_version_opens(tmp_path, version):
    board, stills = file.load(Path(shutil.copy(FIXTURES / f"board-v{version}.sbrd", tmp_path)))
    assert (board.story.title, captions(board)[:2]) == ("Fixture", ["A red frame.", "A drafted frame."])
    first, second, third = board.panels
    sketch = sketch_in(third.frame)
    assert (sketch.setting, sketch.figures[0].pose, sketch.actors[1].kind) == ("beach", "walk", "dog")
    assert chosen_looks(board) == {"Mara": sketch.figures[0].look} == {"Mara": Look(hat="cap")}
    assert (first.locked, first.duration, first.notes) == (True, 4.5, "Hold on this")
    assert stills.get(first.frame.digest).startswith(b"\xff\xd8")
    assert (second.locked, second.frame, second.sought) == (False, second.alternatives[0].frame, "A drafted frame.")
    assert [parked.caption for parked in board.parked] == ["A cut frame."]
