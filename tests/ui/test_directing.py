from PySide6.QtCore import QMimeData, QPoint, Qt, QUrl
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

import pictures
from boards import captions
from pictures import STORY, STORY_FRAMES, is_near
from storyboarder.board.frame import Picture
from storyboarder.ui import drag_data


def urls(*paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    return data


def retype(user, old, new):
    editor = user.window.editor
    start = editor.text().index(old)
    editor.setFocus()
    editor.setTextCursor(editor.span(start, start + len(old)))
    user.type(new)


def test_five_sentences_and_their_alternatives_are_in_view_on_a_laptop(library_user):
    window, strip = library_user.window, library_user.window.strip
    assert library_user.frames == STORY_FRAMES
    assert (window.width(), window.height(), strip.horizontalScrollBar().maximum()) == (1366, 700, 0)
    for card in map(library_user.card, range(5)):
        assert strip.viewport().rect().contains(card.box)
        assert len(card.alternatives) == 4
    centre = library_user.card(1).frame.center()
    library_user.wait(lambda: is_near(strip.viewport().grab().toImage().pixelColor(centre).getRgb(), (0, 0, 255)))
    assert window.status.device.text().startswith(("CPU", "CUDA", "DirectML", "CoreML"))
    assert window.status.library.text().startswith("8 pictures")


def test_only_the_edited_frame_follows_the_typing_and_never_a_chosen_one(library_user):
    before = library_user.board
    retype(library_user, "blue square", "purple ring")
    library_user.wait_for_frames()
    assert library_user.frames == ["red-circle", "purple-ring", *STORY_FRAMES[2:]]
    assert library_user.board.panels[2:] == before.panels[2:]
    library_user.press("Ctrl+Z")
    assert (library_user.board, library_user.window.editor.text()) == (before, STORY)

    chosen = library_user.card(1).alternatives[2].background
    library_user.click(library_user.card(1).slot(2))
    retype(library_user, "blue square", "pink arrow")
    library_user.press("Ctrl+R")
    library_user.wait_for_frames()
    assert library_user.board.panels[1].frame.background == chosen


def test_the_banner_names_the_panels_that_a_choice_changed_and_can_change_them_back(library_user):
    def give_the_first_panel_the_fourth_s_picture():
        library_user.window.frame_placer.choose(0, library_user.board.panels[3].frame.background)
        library_user.wait(lambda: library_user.banner_text == "To go with panel 1, panel 4 changed.")
        assert library_user.frames[3] != STORY_FRAMES[3]

    give_the_first_panel_the_fourth_s_picture()
    library_user.press("Ctrl+Z")
    assert (library_user.frames, library_user.banner_text) == (STORY_FRAMES, "")
    give_the_first_panel_the_fourth_s_picture()
    library_user.click_banner("Change Back")
    assert library_user.frames == [STORY_FRAMES[3], *STORY_FRAMES[1:]]
    assert not any(entry.is_stale for entry in library_user.board.entries)


def test_alternatives_are_chosen_by_drag_click_and_keyboard(library_user):
    library_user.window.source_pane.continuity.setValue(0)  # so that a choice leaves its neighbours alone
    library_user.wait_for_frames()
    before, strip = library_user.board, library_user.window.strip
    offered = [[found.background for found in panel.alternatives] for panel in before.panels]
    library_user.drop(drag_data.background_data(offered[0][1]), library_user.card(4).frame.center())
    library_user.click(library_user.card(0).pager.adjusted(100, 0, 0, 0))
    library_user.click(library_user.card(0).slot(1))
    assert strip.hasFocus()
    for key in (Qt.Key.Key_Right, Qt.Key.Key_3, Qt.Key.Key_Right, Qt.Key.Key_Down):
        library_user.qtbot.keyClick(strip, key)
    assert (library_user.window.document.preview, library_user.board.panels[2].locked) == (offered[2][1], False)
    library_user.qtbot.keyClick(strip, Qt.Key.Key_Return)

    after = library_user.board
    wanted = [offered[0][5], offered[1][2], offered[2][1], offered[3][0], offered[0][1]]
    assert [panel.frame.background for panel in after.panels] == wanted
    assert [panel.locked for panel in after.panels] == [True, True, True, False, True]
    for _ in range(4):
        library_user.press("Ctrl+Z")
    assert library_user.board == before
    for _ in range(4):
        library_user.press("Ctrl+Shift+Z")
    assert library_user.board == after


def test_dragging_a_panel_reorders_the_text_too(user):
    user.type("One here. Two here. Three here.")
    user.drop(drag_data.panel_data(user.board.panels[2].id), user.card(0).box.topLeft() + QPoint(5, 50))
    assert user.window.editor.text() == "Three here. One here. Two here."
    user.press("Ctrl+]")
    assert captions(user.board) == ["One here.", "Three here.", "Two here."]
    user.press("Ctrl+Z")
    user.press("Ctrl+Z")
    assert user.window.editor.text() == "One here. Two here. Three here."


def test_dropped_files_fill_panels_in_counting_order(user, tmp_path):
    user.type("One. Two. Three. Four.")
    for name in ("1", "2", "11"):
        pictures.shape("red-circle").rotate(int(name)).save(tmp_path / f"{name}.jpg")
    user.drop(urls(*sorted(tmp_path.iterdir())), user.card(1).frame.center())
    assert user.frames == [None, "1", "2", "11"]
    user.press("Ctrl+Z")
    assert user.frames == [None] * 4


def test_a_printed_script_pasted_whole_is_read_as_its_file_would_be(user):
    QApplication.clipboard().setText(
        "4  INT. SHED - DAY  4\n\nRain.\n\n          TOM\n\n     Late?\n\n    (CONTINUED)\n"
    )
    user.window.editor.paste()
    QApplication.clipboard().clear()
    assert user.window.editor.text() == "INT. SHED - DAY #4#\n\nRain.\n\nTOM\nLate?\n"


def test_a_picture_pasted_while_typing_goes_on_the_current_panel(user):
    user.type("One. Two.")
    image = QImage(60, 40, QImage.Format.Format_RGB32)
    image.fill("red")
    QApplication.clipboard().setImage(image)
    user.press("Ctrl+V")
    user.wait_for_files()
    QApplication.clipboard().clear()
    assert (user.frames, user.window.editor.text()) == ([None, "pasted"], "One. Two.")
    viewer = user.window.viewer
    user.wait(lambda: is_near(viewer.grab().toImage().pixelColor(viewer.rect().center()).getRgb(), (255, 0, 0)))


def test_a_damaged_picture_is_explained_and_changes_nothing(user, tmp_path):
    user.type("One.")
    (tmp_path / "bad.jpg").touch()
    user.drop(urls(tmp_path / "bad.jpg"), user.card(0).frame.center())
    assert (user.frames, user.banner_text.startswith("Cannot use bad.jpg")) == ([None], True)


def test_the_editor_and_the_strip_select_together_past_an_emoji(user):
    editor = user.window.editor
    editor.insertPlainText("She waves 👋👋👋. He nods. They go.")
    user.click(user.card(1).frame)
    assert [mark.cursor.selectedText() for mark in editor.extraSelections()] == ["He nods."]
    editor.setFocus()
    editor.setTextCursor(editor.span(13, 13))
    assert user.window.document.index == 0


def test_typing_undoes_a_sentence_at_a_time(user):
    user.type("One here. Two here.")
    user.press("Ctrl+Z")
    assert user.window.editor.text() == "One here. "
    user.press("Ctrl+Z")
    assert user.board.panels == ()


def test_notes_and_duration_share_the_boards_history(user):
    user.type("One.")
    inspector = user.window.shot_pane
    inspector.duration.setFocus()
    inspector.duration.selectAll()
    user.qtbot.keyClicks(inspector.duration, "7\t")
    inspector.notes.setFocus()
    user.qtbot.keyClicks(inspector.notes, "Low angle")
    assert (user.board.entries[0].duration, user.board.panels[0].notes) == (7, "Low angle")
    user.press("Ctrl+Z")
    assert (user.board.entries[0].duration, inspector.notes.text()) == (7, "")
    inspector.duration.setFocus()
    user.press("Ctrl+Z")
    assert inspector.duration.value() == 2


def test_the_strip_scrolls_to_the_sentence_being_typed(user):
    user.window.editor.insertPlainText("Another beat. " * 50)
    assert user.window.strip.viewport().rect().contains(user.card(49).box)


def test_a_deletion_is_undone_apart_from_the_typing_before_it(user):
    user.type("One here. Two here.")
    user.press("Ctrl+A")
    user.type("x")
    user.press("Ctrl+Z")
    assert user.window.editor.text() == "One here. Two here."
    user.press("Ctrl+A")
    user.press("Del")
    user.press("Ctrl+Z")
    assert user.window.editor.text() == "One here. Two here."


def test_a_note_stays_with_its_sentence_while_a_typo_is_mended_in_front_of_it(user):
    user.type("A dog runs. A cat sits.")
    user.window.shot_pane.notes.insertPlainText("Low angle")
    editor = user.window.editor
    for at, keys in ((12, "Children play fotball"), (27, "o"), (34, " in the park. ")):
        editor.setTextCursor(editor.span(at, at))
        user.type(keys)
    assert captions(user.board)[1:] == ["Children play football in the park.", "A cat sits."]
    assert [panel.notes for panel in user.board.panels] == ["", "", "Low angle"]


def test_a_frame_dropped_past_the_last_panel_is_explained(user):
    user.type("One.")
    user.drop(drag_data.background_data(Picture("library", "0")), user.card(0).frame.center() + QPoint(450, 0))
    assert (user.frames, user.banner_text.startswith("Write a sentence first")) == ([None], True)


def test_a_file_of_an_unknown_kind_is_not_opened_as_a_story(user, tmp_path):
    user.type("One.")
    (tmp_path / "art.svg").write_text("<svg/>")
    user.drop(urls(tmp_path / "art.svg"), QPoint(600, 200), user.window)
    assert (captions(user.board), user.banner_text.startswith("Cannot use art.svg")) == (["One."], True)
