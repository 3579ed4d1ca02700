import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, QRectF, Qt, QUrl

from boards import hue
from exported import pages
from storyboarder.render.overlays import overlay_box


@pytest.fixture
def logo(tmp_path):
    Image.new("RGBA", (80, 40), "black").save(tmp_path / "logo.png")
    return tmp_path / "logo.png"


def overlays(user):
    return user.window.document.panel.frame.overlays


def test_a_super_is_added_typed_placed_and_removed_from_the_keyboard(script_user):
    user = script_user
    assert not user.window.overlay_pane.isVisible()
    user.wait(lambda: user.window.viewer.canvas)
    user.press("Ctrl+Shift+T")
    user.qtbot.keyClicks(user.window.focusWidget(), "Paris")
    for keys in ("Esc", "Left", "Shift+Up", "+"):
        user.press(keys)
    (text,) = overlays(user)
    assert (text.text, text.x, text.y, text.size) == ("Paris", 0.49, 0.67, 0.0825)
    assert not user.window.document.panel.locked
    user.press("F2")
    user.qtbot.keyClicks(user.window.focusWidget(), "Rome")
    user.press("Esc")
    user.press("Del")
    assert (overlays(user), len(user.board.panels)) == ((), 5)
    user.press("Ctrl+Z")
    assert overlays(user)[0].text == "Rome"


def test_a_dropped_logo_is_dragged_and_sized_in_one_step_each(script_user, logo):
    user, data = script_user, QMimeData()
    data.setUrls([QUrl.fromLocalFile(logo)])
    user.press("T")
    user.drop(data, QPoint(5, 5), user.window)
    user.window.viewer.set_tool("select")  # A click on an overlay brings its tool back.
    user.stroke((0.5, 0.5), (0.4, 0.4), (0.25, 0.25))
    assert (hue(user.viewer_image(), 0.25, 0.25), hue(user.viewer_image(), 0.6, 0.4)) == ("black", "green")
    box = overlay_box(overlays(user)[0], QRectF(0, 0, 16, 9))
    corner, centre = (box.right() / 16, box.bottom() / 9), (0.25, 0.25)
    user.stroke(corner, ((corner[0] + centre[0]) / 2, (corner[1] + centre[1]) / 2))
    assert overlays(user)[0].size == pytest.approx(0.2, abs=0.02)
    for _ in range(2):
        user.window.document.undo()
    assert (overlays(user)[0].x, overlays(user)[0].size) == (0.5, 0.4)


def test_the_clients_pdf_has_the_paperwork_and_marks_but_not_the_crews_notes(script_user, logo, tmp_path, monkeypatch):
    user, pane = script_user, script_user.window.shot_pane
    monkeypatch.setattr(user.window.file_commands.chooser, "file", lambda *_: logo)
    monkeypatch.setattr(user.window.file_commands.chooser, "target", lambda *asked: tmp_path / f"{asked[2]}.pdf")

    def fill(dialog):
        dialog.fields["client"].setText("Acme")
        dialog.fields["title"].setText("Hall")
        user.qtbot.mouseClick(dialog.choose, Qt.MouseButton.LeftButton)
        user.wait(dialog.remove.isEnabled)
        dialog.accept()

    user.answer(fill)
    user.choose("Board", "Paperwork…")
    for client_notes in ("Cold", " and wet"):
        user.qtbot.keyClicks(pane.notes, "Cheap")
        user.qtbot.keyClicks(pane.client_notes, client_notes)
        user.answer(lambda dialog: dialog.accept())
        user.choose("Board", "Issue a Revision…")
    user.answer(lambda dialog: dialog.accept())
    user.click_banner("Client's PDF…")
    user.wait(lambda: "Exported" in user.banner_text)
    text = " ".join(pages(tmp_path / "Hall v2.pdf"))
    assert all(words in text for words in ("CLIENT Acme", "1 CHANGED", "Cold and wet", "Changes since v1"))
    assert "Cheap" not in text
    assert (user.board.paperwork.logo.name, user.board.panels[4].number) == ("logo.png", "5")
