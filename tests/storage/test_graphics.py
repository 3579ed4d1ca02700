"""Logos and pack shots are saved, backed up and mended as pictures are."""

from dataclasses import replace

import pytest
from PIL import Image

from stored import edited, flip
from storyboarder.board import overlay_edits, story_edits
from storyboarder.board.model import Board
from storyboarder.board.paperwork import Paperwork
from storyboarder.cli import main
from storyboarder.render.graphic_files import import_graphic
from storyboarder.storage import board_file
from storyboarder.storage.media import MediaStore
from storyboarder.storage.opening import open_board, read_board


@pytest.fixture
def branded(tmp_path):
    """The board's path, and its graphics' bytes by name. The pack shot is on a parked panel."""
    media, graphics = MediaStore(), {}
    for name, sigma in (("logo.png", 20), ("pack.png", 60)):
        Image.effect_noise((16, 16), sigma).save(tmp_path / name)
        graphics[name] = import_graphic(tmp_path / name, media)
    board = story_edits.set_text(Board(paperwork=Paperwork(logo=graphics["logo.png"])), "One. Two.")
    board = overlay_edits.add_graphic(board, board.panels[1].id, graphics["pack.png"])
    board_file.save_as(story_edits.delete(board, [board.panels[1].id]), media, tmp_path / "a.sbrd")
    return tmp_path / "a.sbrd", {name: media.get(graphic.key) for name, graphic in graphics.items()}


@pytest.mark.parametrize("name", ["logo.png", "pack.png"])
def test_a_damaged_graphic_comes_back_from_the_backup(branded, name):
    path, data = branded
    opened = open_board(path)
    edited(opened, "A note")
    opened.saver.close()
    flip(path, data[name][60:100])
    board, media, damage = read_board(path)
    assert f"restored “{name}” from the backup" in damage.notice
    assert {graphic.name: media.get(graphic.key) for graphic in board.graphics()} == data


def test_a_lost_logo_is_named_and_the_pdf_goes_on_without_it(branded, tmp_path, capsys):
    path, data = branded
    flip(path, data["logo.png"][60:100])
    main(["export", str(path), "-o", str(tmp_path / "a.pdf"), "--cover"])
    assert "no good copy of “logo.png”; choose that file again" in capsys.readouterr().err
    assert (tmp_path / "a.pdf").exists()


def test_the_flags_are_stored_and_a_bad_logo_writes_nothing(branded, tmp_path, capsys):
    path, _ = branded
    flags = ["-o", str(tmp_path / "b.sbrd"), "--watermark", "Not  final", "--logo"]
    assert main(["export", str(path), *flags, str(path)]) == 1
    assert ("Cannot use a.sbrd" in capsys.readouterr().err, (tmp_path / "b.sbrd").exists()) == (True, False)
    assert main(["export", str(path), *flags, str(tmp_path / "pack.png")]) == 0
    paperwork = board_file.load(tmp_path / "b.sbrd")[0].paperwork
    assert (replace(paperwork, logo=None), paperwork.logo.name) == (Paperwork(watermark="Not final"), "pack.png")
