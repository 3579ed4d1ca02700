"""The timeline, driven with the pointer and the keys. The board has five panels of two seconds."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt

from boards import coloured
from sounds import beeps, stored_sound
from storyboarder.board import sound_edits, story_edits
from storyboarder.board.model import Board
from storyboarder.board.transition import Transition
from storyboarder.storage.media import MediaStore
from storyboarder.ui.theme import colour

LEFT, PLAIN, SHIFT = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier


class Cutter:
    """A user at the timeline, who points by seconds and tracks."""

    def __init__(self, user):
        self.user, self.pane, self.view = user, user.window.timeline, user.window.timeline.view
        self.document, self.press = user.window.document, user.press

    @property
    def durations(self):
        return [entry.duration for entry in self.user.board.entries]

    @property
    def span(self):
        (placed,) = self.user.board.placed_clips
        return placed.clip.track, round(placed.start, 3), round(placed.end, 3)

    def point(self, seconds, row):
        shown = self.view.shown
        if row in shown.lanes:
            y = shown.lanes[row].center().y()
        else:
            handle, transition = shown.lanes["effects"].top() + 5, shown.pictures.bottom() - 32
            y = {"ruler": 10, "picture": shown.pictures.top() + 10, "transition": transition, "handle": handle}[row]
        return QPoint(round(shown.x_of(seconds)), round(y))

    def click(self, seconds, row):
        self.user.qtbot.mouseClick(self.view.viewport(), LEFT, pos=self.point(seconds, row))

    def drag(self, start, end, row, to_row=None, held=PLAIN, before_release=lambda: None):
        first, last = self.point(start, row), self.point(end, to_row or row)
        self.user.qtbot.mousePress(self.view.viewport(), LEFT, held, first)
        for point in ((first + last) / 2, last):
            self.user.move(self.view.viewport(), point, held)
        before_release()
        self.user.qtbot.mouseRelease(self.view.viewport(), LEFT, held, last)


@pytest.fixture
def cutter(user):
    """A sound of three seconds starts at 2.5, and beeps one second in."""
    media = MediaStore()
    board = replace(coloured("One. Two. Three. Four. Five.", ["red", "blue"], media), source="none")
    board = sound_edits.add(board, stored_sound(media, "<b>Door</b>", beeps(3, [1])), "effects", 2.5)
    user.window.document.replace(board, media)
    assert not user.window.timeline.isVisible()
    user.press("Ctrl+4")
    user.wait(lambda: user.window.timeline.view.hasFocus() and user.window.timeline.view.width() > 900)
    return Cutter(user)


def test_it_takes_the_strips_place_on_a_small_screen_and_gives_it_back(cutter):
    window = cutter.user.window
    assert (window.strip.isVisible(), window.width(), window.height()) == (False, 1366, 700)
    cutter.press("Space")
    assert (window.player.is_playing, cutter.view.hasFocus()) == (True, True)
    cutter.press("Ctrl+1")
    assert (window.strip.isVisible(), cutter.pane.isVisible()) == (True, False)


def test_dragging_an_edge_is_one_step_that_moves_the_later_sound_or_rolls(cutter):
    cutter.drag(2, 3.02, "picture")
    assert (cutter.durations, cutter.span) == ([3, 2, 2, 2, 2], ("effects", 3.5, 6.5))
    cutter.press("Ctrl+Z")
    assert cutter.document.history.undo_name is None
    cutter.drag(6, 5.5, "picture", held=SHIFT)
    assert cutter.durations == [2, 2, 1.5, 2.5, 2]


@pytest.mark.parametrize("keys", ["Esc", "Del"])
def test_a_drag_that_is_interrupted_retimes_nothing(cutter, keys):
    cutter.drag(10, 9, "picture", before_release=lambda: cutter.press(keys))
    assert set(cutter.durations) == {2}


def test_a_clip_is_moved_trimmed_and_faded_and_snaps_to_a_cut(cutter):
    cutter.drag(4, 7.46, "effects")
    assert (cutter.span, cutter.user.board.clips[0].beat) == (("effects", 6, 9), cutter.user.board.panels[3].beat)
    cutter.drag(6.03, 6.53, "effects")
    cutter.drag(8.97, 8.47, "effects")
    cutter.drag(6.54, 7.04, "handle")
    clip = cutter.user.board.clips[0]
    assert (cutter.span, clip.trim, clip.fade_in) == (("effects", 6.5, 8.5), 0.5, 0.5)
    cutter.drag(7.5, 7.5, "effects", "music")
    assert cutter.span == ("music", 6.5, 8.5)


def test_the_keys_do_what_the_pointer_does(cutter):
    for keys in ("Right", ".", ".", ">", "D"):
        cutter.press(keys)
    assert (cutter.durations[1], cutter.user.board.transition(1)) == (3.2, Transition("dissolve"))
    for keys in ("Down", ",", "Ctrl+Shift+Right", "[", "Ctrl+Shift+Right", "]"):
        cutter.press(keys)
    assert (cutter.span, cutter.pane.time.text()) == (("effects", 3, 4), "0:04.00")
    cutter.pane.clip_fields.level.stepBy(-6)
    assert cutter.user.board.clips[0].gain == -6
    for keys in ("Del", "]"):
        cutter.press(keys)
    assert (cutter.user.board.clips, cutter.durations) == ((), [2, 2, 2, 2, 2])


def test_choosing_another_panel_lets_go_of_the_clip_but_scrubbing_does_not(cutter):
    cutter.click(4, "effects")
    cutter.click(7, "ruler")
    assert (cutter.document.index, cutter.pane.clip_fields.isVisible()) == (3, True)
    cutter.document.select(0)
    assert not cutter.pane.clip_fields.isVisible()


def test_a_dissolve_is_made_lengthened_and_played(cutter):
    user = cutter.user
    user.qtbot.mouseDClick(cutter.view.viewport(), LEFT, pos=cutter.point(2, "picture"))
    cutter.drag(2.4, 2.9, "transition")
    assert user.board.transition(1) == Transition("dissolve", 2)
    cutter.drag(0.5, 2.5, "ruler")
    assert user.viewer_image().pixelColor(50, 20).getRgb()[:3] == pytest.approx((64, 0, 191), abs=6)
    user.pick(cutter.pane.transitions[0].style_choice, "Fade")
    assert user.viewer_image().pixelColor(50, 20).getRgb()[:3] == pytest.approx((0, 0, 128), abs=6)


def test_a_waveform_shows_where_the_sound_is(cutter):
    cutter.view.grab()
    cutter.user.wait(lambda: not cutter.view.waveforms.is_loading)
    image, y = cutter.view.viewport().grab().toImage(), cutter.point(0, "effects").y() + 2
    marked = [x for x in range(100, image.width()) if image.pixelColor(x, y) == colour("effects")]
    assert marked
    assert [cutter.view.shown.time_at(x) for x in marked] == pytest.approx([3.525] * len(marked), abs=0.05)


def test_the_fit_dialog_says_what_cannot_be_done_and_does_what_can(cutter):
    def answer(dialog):
        dialog.length.setText("1")
        assert ("need 2.5 s" in dialog.outcome.text(), dialog.buttons.primary.isEnabled()) == (True, False)
        dialog.length.setText(":30")
        dialog.buttons.primary.click()

    cutter.user.answer(answer)
    cutter.user.choose("Board", "Fit to a Length…")
    assert (cutter.durations, cutter.pane.total.text()) == ([6] * 5, "/ 0:30.00")


def test_a_long_board_follows_the_selection_and_zooms_out_to_its_whole(cutter):
    text = " ".join(f"Shot {number} goes by." for number in range(400))
    cutter.document.replace(story_edits.set_text(Board(source="none"), text), MediaStore())
    cutter.press("End")
    assert 399 in cutter.view.shown.panels
    assert len(cutter.view.shown.panels) < 40
    cutter.press("Z")
    cutter.view.grab()
    assert cutter.view.shown.panels == range(400)
    cutter.document.replace(Board(source="none"), MediaStore())
    cutter.view.grab()
    cutter.drag(1, 2, "picture")
    assert cutter.pane.total.text() == "/ 0:00.00"
