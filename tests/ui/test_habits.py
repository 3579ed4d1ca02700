"""What people expect of a desktop app."""

import re
import shutil
from collections import Counter
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QMenu, QSplitter, QWidget

from storyboarder.paths import home
from storyboarder.ui.theme import icon


def test_every_control_has_a_name_for_a_screen_reader(script_user):
    def is_unnamed(widget):
        is_part = isinstance(widget.parent(), QComboBox | QAbstractSpinBox) or widget.window() is not script_user.window
        takes_focus = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
        words = widget.accessibleName() or (isinstance(widget, QAbstractButton) and widget.text())
        return takes_focus and not is_part and not words

    assert [widget for widget in script_user.window.findChildren(QWidget) if is_unnamed(widget)] == []


def test_no_two_commands_share_a_shortcut_or_a_menu_letter(script_user):
    actions = [
        action
        for action in script_user.window.findChildren(QAction)
        if action.shortcutContext() != Qt.ShortcutContext.WidgetShortcut
    ]
    keys = Counter(keys.toString() for action in actions for keys in action.shortcuts())
    assert [name for name, uses in keys.items() if name and uses > 1] == []
    for menu in (script_user.window.menuBar(), *script_user.window.findChildren(QMenu)):
        letters = [letter.lower() for action in menu.actions() for letter in re.findall(r"&(\w)", action.text())]
        assert sorted(letters) == sorted(set(letters)), [action.text() for action in menu.actions()]


def test_f6_goes_round_the_panes(script_user):
    visited = []
    for _ in range(6):
        script_user.press("F6")
        visited.append(script_user.window.focusWidget().accessibleName().split()[0].strip(","))
    assert visited == ["Viewer", "Frame", "Duration", "Cast", "Story", "Strip"]


def test_the_layout_and_the_light_appearance_are_remembered(script_user, start):
    def brightness(user):
        glyph = icon("square").pixmap(16, 16).toImage().pixelColor(8, 8).lightness()
        return user.window.strip.grab().toImage().pixelColor(2, 2).lightness() > 127, glyph > 127

    assert brightness(script_user) == (False, True)
    script_user.choose("View", "Appearance", "Light")
    script_user.window.findChild(QSplitter, "left").setSizes([250, 400])
    sizes = script_user.window.findChild(QSplitter, "left").sizes()
    script_user.window.close_unasked()
    later = start()
    assert (brightness(later), later.window.findChild(QSplitter, "left").sizes()) == ((True, False), sizes)
    later.choose("View", "Appearance", "Dark")


def test_the_layout_that_version_0_1_0_saved_opens_with_room_for_the_later_panes(start, siglip):
    shutil.copy(Path(__file__).parents[1] / "fixtures/window-0.1.0.ini", home() / "window.ini")
    user = start()
    sides = user.window.findChild(QSplitter, "sides").sizes()
    assert (sides[0], user.window.strip.isVisible(), user.window.timeline.isVisible()) == (380, True, False)
    user.window.document.type_text("Ann waits.", run=0)
    user.choose("View", "Timeline")
    user.wait(lambda: user.window.timeline.view.height() >= 170)
    assert user.window.minimumSizeHint().boundedTo(QSize(1366, 700)) == user.window.minimumSizeHint()


def test_find_goes_round_the_story_and_selects_the_panel(script_user):
    window, indices = script_user.window, []
    script_user.press("Ctrl+F")
    script_user.qtbot.keyClicks(window.focusWidget(), "a do")
    for keys in ("Return", "Return", "Shift+Return", "Esc"):
        indices.append(window.document.index)
        script_user.press(keys)
    assert (indices, window.editor.textCursor().selectedText(), window.editor.hasFocus()) == (
        [1, 3, 1, 3],
        "A do",
        True,
    )
