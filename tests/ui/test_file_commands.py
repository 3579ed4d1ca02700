import os
import shutil
from dataclasses import replace

import pypdfium2
import pytest
from PIL import Image
from PySide6.QtWidgets import QLineEdit, QMessageBox

from boards import captions, coloured
from pictures import STORY, STORY_FRAMES, is_near
from stored import sql
from storyboarder.board import edits, story_edits
from storyboarder.board.model import Board
from storyboarder.storage import backup, board_file
from storyboarder.storage.locks import is_in_use
from storyboarder.storage.media import MediaStore
from storyboarder.ui.application import opened_on


def choosing(path):
    def act(dialog):
        dialog.setDirectory(str(path.parent))
        dialog.findChild(QLineEdit, "fileNameEdit").setText(path.name)
        dialog.accept()

    return act


def clicking(button):
    return lambda box: box.button(button).click()


def test_a_saved_board_opens_and_exports_with_the_library_gone(library_user, library, start, tmp_path):
    library_user.answer(choosing(tmp_path / "Scene 1.5"))
    library_user.press("Ctrl+S")
    library_user.wait(lambda: library_user.window.status.saved.text() == "Saved")
    library_user.window.close()
    shutil.rmtree(library)

    user = start()
    user.window.file_commands.open(tmp_path / "Scene 1.5.sbrd")
    user.wait_for_files()
    assert (user.frames, user.window.editor.text()) == (STORY_FRAMES, STORY)
    user.wait(lambda: "out of reach" in user.banner_text)
    user.window.export_commands.export_to(f"{tmp_path}/board.pdf")
    user.window.export_commands.export_to(f"{tmp_path}/frames/")
    user.wait(lambda: not user.window.export_commands.is_busy)
    assert "black cross" in pypdfium2.PdfDocument(tmp_path / "board.pdf")[0].get_textpage().get_text_bounded()
    assert is_near(Image.open(tmp_path / "frames/002.png").getpixel((960, 540)), (0, 0, 255))


def test_an_opened_story_is_never_written_to(user, tmp_path):
    (tmp_path / "story.txt").write_text("One.\u00a0Two.")
    user.window.file_commands.open(tmp_path / "story.txt")
    user.wait_for_files()
    assert not user.window.document.is_modified
    user.type("Half. ")
    user.answer(lambda dialog: dialog.accept())
    user.press("Ctrl+S")
    user.wait_for_files()
    assert (tmp_path / "story.txt").read_text() == "One.\u00a0Two."
    assert captions(board_file.load(tmp_path / "story.sbrd")[0]) == ["Half.", "One.", "Two."]


def saved_as(user, path):
    user.window.file_commands.save_to(path)
    user.wait_for_files()
    return path


def entries(menu):
    menu.aboutToShow.emit()
    return {action.text(): action for action in menu.actions() if action.text()}


def test_a_board_with_a_file_saves_itself_and_closes_unasked(user, tmp_path):
    user.type("One.")
    path = saved_as(user, tmp_path / "board.sbrd")
    user.type(" Two.")
    assert user.window.status.saved.text() == "Saving…"
    user.wait(lambda: user.window.status.saved.text() == "Saved")
    assert (captions(board_file.load(path)[0]), user.window.isWindowModified()) == (["One.", "Two."], False)
    user.type(" Three.")
    user.window.close()
    user.wait(lambda: not user.window.isVisible())
    assert (captions(board_file.load(path)[0]), list(tmp_path.iterdir())) == (["One.", "Two.", "Three."], [path])
    assert not is_in_use(path)


@pytest.mark.parametrize("answer", ["Save", "Discard"])
def test_closing_asks_about_a_board_that_has_no_file(user, tmp_path, answer):
    user.type("One.")
    user.wait(backup.backups)
    user.answer(clicking(QMessageBox.StandardButton.Cancel))
    user.window.close()
    user.wait_for_files()
    assert user.window.isVisible()

    def reply(box):
        user.answer(choosing(tmp_path / "board"))
        box.button(QMessageBox.StandardButton[answer]).click()

    user.answer(reply)
    user.window.close()
    user.wait(lambda: not user.window.isVisible())
    saved = [captions(board_file.load(path)[0]) for path in tmp_path.iterdir()]
    assert (saved, backup.unsaved()) == ([["One."]] if answer == "Save" else [], [])


def test_work_never_saved_is_offered_at_the_next_launch_even_one_on_a_file(user, start, tmp_path):
    user.type("One. Two.")
    board = user.board
    user.window.close_unasked()
    (tmp_path / "story.txt").write_text("Another.")

    user = start(lambda: opened_on(tmp_path / "story.txt"))
    user.wait(lambda: captions(user.board) == ["Another."] and "never saved to a file" in user.banner_text)
    assert next(iter(entries(user.window.file_commands.recent_menu))).startswith("Untitled — unsaved, today at")
    user.click_banner("Recover")
    user.wait(lambda: user.board == board)
    assert (user.window.editor.text(), user.window.isWindowModified()) == ("One. Two.", True)
    user.window.close_unasked()

    user = start()
    user.wait(lambda: "never saved to a file" in user.banner_text)
    user.answer(clicking(QMessageBox.StandardButton.Discard))
    user.click_banner("Discard…")
    user.wait_for_files()
    assert backup.backups() == []


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on file sizes")
def test_a_failed_autosave_says_so_until_it_is_put_right(user, tmp_path):
    import resource

    user.type("One.")
    path = saved_as(user, tmp_path / "board.sbrd")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        user.type(" Two.")
        user.wait(lambda: user.banner_text.startswith("Saving failed. Cannot write"))
        assert user.window.status.saved.text() == "Saving failed"
        assert list(user.window.status.banner.buttons) == ["Save As…", "Try Again"]
        user.answer(clicking(QMessageBox.StandardButton.Cancel))
        user.window.close()
        user.wait_for_files()
        assert user.window.isVisible()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    user.click_banner("Try Again")
    user.wait(lambda: user.window.status.saved.text() == "Saved")
    assert (captions(board_file.load(path)[0]), "Saving failed" in user.banner_text) == (["One.", "Two."], False)


def alarmed(user, words):
    user.wait(lambda: words in user.banner_text)
    assert (user.window.status.saved.text(), user.window.isWindowModified()) == ("Not saved", True)
    return list(user.window.status.banner.buttons)


def is_saved(user):
    return user.window.status.saved.text() == "Saved"


def test_a_renamed_file_is_followed_and_a_deleted_one_is_saved_again_only_when_asked(user, tmp_path):
    user.type("One.")
    renamed = saved_as(user, tmp_path / "board.sbrd").rename(tmp_path / "final.sbrd")
    assert alarmed(user, "board.sbrd has been renamed to final.sbrd.") == ["Keep Saving to It", "Save As…"]
    user.type(" Two.")
    user.click_banner("Keep Saving to It")
    user.wait(lambda: is_saved(user))
    assert (captions(board_file.load(renamed)[0]), user.window.document.title) == (["One.", "Two."], "final")

    renamed.unlink()
    alarmed(user, "It has been deleted or moved")
    user.press("Ctrl+S")
    user.wait_for_files()
    assert list(tmp_path.iterdir()) == []
    user.window.file_commands.save_to(tmp_path / "nowhere" / "board.sbrd")
    user.wait(lambda: "It has been deleted or moved" in user.banner_text and "there is no folder" in user.banner_text)
    user.click_banner("Save It There Again")
    user.wait(lambda: is_saved(user))
    assert (board_file.load(renamed)[0], list(tmp_path.iterdir())) == (user.board, [renamed])


def test_a_file_replaced_by_another_film_can_be_opened_and_ours_stays_on_offer(user, tmp_path):
    user.type("One.")
    path, ours = saved_as(user, tmp_path / "board.sbrd"), user.board
    board_file.save_as(theirs := story_edits.set_text(Board(source="none"), "Theirs."), MediaStore(), tmp_path / "new")
    (tmp_path / "new").replace(path)
    assert alarmed(user, "Another program or computer") == ["Save Mine As…", "Open Theirs", "Overwrite…"]
    user.click_banner("Open Theirs")
    user.wait(lambda: user.board == theirs and "Yours is in File > Open Recent" in user.banner_text)
    assert [found.read(None) for found in backup.unsaved()] == [ours]


def test_a_half_written_file_is_overwritten_only_when_the_user_is_sure(user, tmp_path):
    user.type("One.")
    os.truncate(path := saved_as(user, tmp_path / "board.sbrd"), 8192)
    user.type(" Two.")
    alarmed(user, "only half written it")
    for answer, size_is_kept in (("Cancel", True), ("Yes", False)):
        user.answer(clicking(QMessageBox.StandardButton[answer]))
        user.click_banner("Overwrite…")
        user.wait_for_files()
        assert (path.stat().st_size == 8192) == size_is_kept
    assert (board_file.load(path)[0], is_saved(user)) == (user.board, True)


def test_closing_with_the_file_gone_asks_and_the_next_launch_offers_the_board(user, start, tmp_path):
    user.type("One.")
    path, board = saved_as(user, tmp_path / "board.sbrd"), user.board
    path.unlink()
    alarmed(user, "no longer in")
    user.answer(clicking(QMessageBox.StandardButton.Discard))
    user.window.close()
    user.wait(lambda: not user.window.isVisible())

    user = start()
    user.wait(lambda: "“board” has work that is not in its file" in user.banner_text)
    user.click_banner("Recover")
    user.wait(lambda: user.board == board)
    assert not path.exists()


def test_a_sync_client_that_writes_the_same_board_again_raises_no_alarm(user, tmp_path, monkeypatch):
    monkeypatch.setattr("storyboarder.ui.controllers.autosave._QUIET_SECONDS", 600)  # However slow the machine is.
    monkeypatch.setattr("storyboarder.ui.controllers.autosave._MOST_PATIENT_SECONDS", 600)
    user.type("One.")
    data = (path := saved_as(user, tmp_path / "board.sbrd")).read_bytes()
    path.write_bytes(data[:5000])
    user.wait(lambda: user.window.status.saved.text() == "Checking the file…")
    assert user.window.file_commands.trouble is None
    path.write_bytes(data)
    user.wait(lambda: is_saved(user))


def test_a_damaged_picture_is_mended_on_opening_and_the_file_repaired_on_request(user, tmp_path):
    board = coloured("One. Two.", ["red", "blue"], media := MediaStore())
    board_file.save_as(replace(board, source="none"), media, path := tmp_path / "board.sbrd")
    sql(path, "UPDATE media SET data = x'00' WHERE key = ?", max(board.media_keys()))
    user.window.file_commands.open(path)
    user.wait(lambda: "from the original again" in user.banner_text)
    user.answer(clicking(QMessageBox.StandardButton.Yes))
    user.click_banner("Repair the File…")
    user.wait(lambda: is_saved(user))
    assert board_file.load(path)[1].count == 2


def test_a_board_cut_short_opens_from_the_recent_files_and_can_be_saved_again(user, tmp_path):
    user.type("One. Two.")
    path = saved_as(user, tmp_path / "Cat & Mouse.sbrd")
    user.press("Ctrl+N")
    user.wait(lambda: not is_in_use(path))
    os.truncate(path, 6000)
    entries(user.window.file_commands.recent_menu)[f"Cat && Mouse.sbrd — {tmp_path.name}"].trigger()
    user.wait_for_files()
    assert (captions(user.board), "is damaged or was cut short" in user.banner_text) == (["One.", "Two."], True)
    user.answer(choosing(tmp_path / "mended"))
    user.click_banner("Save As…")
    user.wait_for_files()
    assert (board_file.load(tmp_path / "mended.sbrd")[0], path.stat().st_size) == (user.board, 6000)


def test_a_second_window_gets_a_copy_and_the_first_can_open_its_own_board_again(user, start, tmp_path):
    user.type("One.")
    path = saved_as(user, tmp_path / "board.sbrd")
    second = start(lambda: opened_on(path))
    second.wait(lambda: "open in another window" in second.banner_text)
    second.type("Theirs. ")
    second.window.close_unasked()
    user.window.file_commands.open(path)
    user.wait(lambda: user.window.document.path == path and not user.window.tasks.pending)
    assert captions(user.board) == captions(board_file.load(path)[0]) == ["One."]


def test_an_earlier_version_is_browsed_restored_and_undone(user, tmp_path):
    user.type("One. Two.")
    saved_as(user, tmp_path / "board.sbrd")
    first = user.board
    user.window.document.edit("Notes", edits.change(first, [first.panels[1].id], notes="Low"))
    user.window.file_commands.save()
    seen = []

    def browse(dialog):
        user.wait(lambda: dialog.board)
        seen.append(dialog.restore.isEnabled())
        dialog.list.setCurrentRow(1)
        user.wait(lambda: dialog.board)
        seen.extend(dialog.panels.item(row).text() for row in range(dialog.panels.count()))
        dialog.restore.click()

    user.answer(browse)
    user.window.file_commands.drafts.show_versions()
    user.wait(lambda: user.board == first)
    assert seen == [False, "2  Two."]
    user.click_banner("Undo")
    assert user.board.panels[1].notes == "Low"


def test_a_new_draft_keeps_the_work_and_says_what_changed(user, tmp_path):
    user.type("A man walks in. He sits down at the bar. A dog barks. Night falls.")
    user.window.document.edit("Notes", edits.change(user.board, [user.board.panels[1].id], notes="Low"))
    (tmp_path / "draft.txt").write_text("Rain. A man walks in. He sits down at the long bar. A dog barks.")
    user.answer(choosing(tmp_path / "draft.txt"))
    user.window.file_commands.drafts.ask_new_draft()
    user.wait_for_files()
    assert user.banner_text.startswith(
        "Imported draft.txt: 1 panel added, 1 panel reworded, 1 panel cut. Found 4 panels"
    )
    assert [panel.notes for panel in user.board.panels] == ["", "", "Low", ""]


def test_opening_a_script_says_what_was_understood(user, tmp_path):
    (tmp_path / "script.txt").write_bytes("INT. SHED - DAY\n\nRain.\n\nTOM\nIt’s late.".encode("cp1252"))
    user.window.file_commands.open(tmp_path / "script.txt")
    user.wait_for_files()
    assert user.banner_text.startswith("Found 1 scene, 1 speaker (TOM) and 2 panels. The file is not valid UTF-8")


def test_a_file_that_does_not_open_leaves_the_board_alone(user, tmp_path):
    (tmp_path / "bad.sbrd").write_text("nonsense")
    user.type("One.")
    user.answer(clicking(QMessageBox.StandardButton.Discard))
    user.window.file_commands.open(tmp_path / "bad.sbrd")
    user.wait_for_files()
    assert (captions(user.board), "is damaged" in user.banner_text) == (["One."], True)
