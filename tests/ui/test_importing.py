import json

from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, QUrl
from PySide6.QtWidgets import QApplication

from shot_lists import as_xlsx, described


def test_cells_pasted_from_a_spreadsheet_become_shots_in_one_step(user):
    cells = QMimeData()
    cells.setText("A kettle steams on a stove.\tGood morning to you.\r\nTea pours into a mug.\tTake yours along.\r\n")
    cells.setHtml("<table><tr><td>…</td></tr></table>")
    QApplication.clipboard().setMimeData(cells)
    user.window.editor.setFocus()
    user.press("Ctrl+V")
    QApplication.clipboard().clear()
    assert described(user.board) == [
        {"caption": "A kettle steams on a stove.\nVO: Good morning to you."},
        {"caption": "Tea pours into a mug.\nVO: Take yours along."},
    ]
    assert user.window.editor.text() == user.board.story.text
    assert "2 panels. The table has no header" in user.banner_text
    user.press("Ctrl+Z")
    assert user.window.editor.text() == ""


def test_a_dropped_workbook_opens_and_takes_a_new_draft(user, tmp_path):
    for name, seconds in (("one.xlsx", 3), ("two.xlsx", 5)):
        (tmp_path / name).write_bytes(as_xlsx([["Action", "Seconds"], ["A dog runs.", seconds]]))
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(tmp_path / "one.xlsx")])
    user.drop(dropped, QPoint(5, 5), user.window)
    assert described(user.board) == [{"caption": "A dog runs.", "seconds": 3}]
    user.window.file_commands.drafts.import_new_draft(tmp_path / "two.xlsx")
    user.wait_for_files()
    assert described(user.board) == [{"caption": "A dog runs.", "seconds": 5}]


def test_a_wonder_unit_scene_shows_its_picture_and_is_not_the_boards_file(user, tmp_path):
    (tmp_path / "images").mkdir()
    Image.new("RGB", (160, 90), "red").save(tmp_path / "images" / "b-posterframe.jpg")
    (tmp_path / "a.storyboarder").write_text(json.dumps({"aspectRatio": 16 / 9, "boards": [{"url": "b.png"}]}))
    user.window.file_commands.open(tmp_path / "a.storyboarder")
    user.wait_for_files()
    shown = user.viewer_image()
    assert shown.pixelColor(shown.rect().center()).getRgb()[:3] > (250, 0, 0)
    assert shown.pixelColor(shown.rect().center()).green() < 5
    assert user.window.document.path is None
