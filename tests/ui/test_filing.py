import shutil

import pypdfium2
from PIL import Image
from PySide6.QtWidgets import QLineEdit, QMessageBox

from boards import captions
from pictures import STORY, STORY_FRAMES, is_near
from storyboarder.board import file


def choosing(path):
    def act(dialog):
        dialog.setDirectory(str(path.parent))
        dialog.findChild(QLineEdit, "fileNameEdit").setText(path.name)
        dialog.accept()

    return act


def clicking(button):
    return lambda box: box.button(button).click()


def test_a_saved_board_opens_and_exports_with_the_library_gone(director, library, start, tmp_path):
    director.answer(choosing(tmp_path / "Scene 1.5"))
    director.press("Ctrl+S")
    director.wait(lambda: director.window.status.saved.text() == "Saved")
    director.window.close()
    shutil.rmtree(library)

    user = start()
    user.window.filing.open(tmp_path / "Scene 1.5.sbrd")
    user.wait_for_files()
    assert (user.frames, user.window.editor.text()) == (STORY_FRAMES, STORY)
    user.wait(lambda: "out of reach" in user.advice)
    user.answer(choosing(tmp_path / "board"))
    user.press("Ctrl+E")
    (tmp_path / "frames").mkdir()
    user.answer(choosing(tmp_path / "frames"))
    user.window.commands.export_frames.trigger()
    user.wait_for_files()
    assert "black cross" in pypdfium2.PdfDocument(tmp_path / "board.pdf")[0].get_textpage().get_text_bounded()
    assert is_near(Image.open(tmp_path / "frames/002.png").getpixel((960, 540)), (0, 0, 255))


def test_an_opened_story_is_never_written_to(user, tmp_path):
    (tmp_path / "story.txt").write_text("One.\u00a0Two.")
    user.window.filing.open(tmp_path / "story.txt")
    user.wait_for_files()
    assert not user.window.document.is_modified
    user.type("Half. ")
    user.answer(lambda dialog: dialog.accept())
    user.press("Ctrl+S")
    user.wait_for_files()
    assert (tmp_path / "story.txt").read_text() == "One.\u00a0Two."
    assert captions(file.load(tmp_path / "story.sbrd")[0]) == ["Half.", "One.", "Two."]


def test_closing_asks_about_changes_and_saves_them(user, tmp_path):
    user.type("One.")
    user.window.filing.save_to(tmp_path / "board.sbrd")
    user.wait_for_files()
    user.type(" Two.")
    user.answer(clicking(QMessageBox.StandardButton.Cancel))
    user.window.close()
    user.wait_for_files()
    assert user.window.isVisible()
    user.answer(clicking(QMessageBox.StandardButton.Save))
    user.window.close()
    user.wait(lambda: not user.window.isVisible())
    assert captions(file.load(tmp_path / "board.sbrd")[0]) == ["One.", "Two."]


def test_a_failed_save_says_so_and_offers_another_place(user, tmp_path):
    (tmp_path / "drive").mkdir()
    user.type("One.")
    user.window.filing.save_to(tmp_path / "drive/board.sbrd")
    user.wait_for_files()
    shutil.rmtree(tmp_path / "drive")
    user.type(" Two.")
    user.press("Ctrl+S")
    user.wait_for_files()
    assert (user.advice.startswith("Cannot write"), user.window.status.saved.text()) == (True, "Unsaved changes")
    user.answer(choosing(tmp_path / "rescued"))
    user.click_banner("Save As…")
    user.wait_for_files()
    assert captions(file.load(tmp_path / "rescued.sbrd")[0]) == ["One.", "Two."]


def test_a_file_that_does_not_open_leaves_the_board_alone(user, tmp_path):
    (tmp_path / "bad.sbrd").write_text("nonsense")
    user.type("One.")
    user.answer(clicking(QMessageBox.StandardButton.Discard))
    user.window.filing.open(tmp_path / "bad.sbrd")
    user.wait_for_files()
    assert (captions(user.board), "is damaged" in user.advice) == (["One."], True)
