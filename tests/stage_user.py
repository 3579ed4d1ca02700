"""Gestures for directing a sketch in the window."""

from PySide6.QtCore import QPointF, Qt

from storyboarder.board import edits, story_edits
from storyboarder.board.character import Character
from storyboarder.board.frame import Frame
from storyboarder.board.model import Board
from storyboarder.render.plan import on_plan
from storyboarder.stage.appearance import Appearance
from storyboarder.stage.camera import Camera
from storyboarder.stage.edits import Item
from storyboarder.stage.staging import Actor, Blocking, Prop
from storyboarder.storage.media import MediaStore

LEFT, SHIFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.NoModifier
ANN, TOM, CHAIR = Item("actor", 0), Item("actor", 1), Item("prop", 0)
BLOCKING = Blocking(
    "open ground",
    actors=(Actor("a", Appearance(), (-1, 0, 0)), Actor("t", Appearance("man", hair="short"), (1.4, 0, 0))),
    props=(Prop("chair", (0.2, 0, 0)),),
)
CAMERAS = Camera((0, 1.6, 5), (0, 0.9, 0)), Camera((2.5, 1.6, 2), (1.4, 1.4, 0))
CAST = Character("a", ("Ann",)), Character("t", ("Tom",))


def show(user, *backgrounds):
    board = story_edits.set_text(Board(source="none", cast=CAST), "Ann waits. Tom waits.")
    for panel, background in zip(board.panels, backgrounds, strict=False):
        board = edits.change(board, [panel.id], frame=Frame(background))
    user.window.document.replace(board, MediaStore())
    user.wait(lambda: user.window.viewer.canvas and user.window.stage_editor.view)


def staging(user, index=0):
    """Once the edits under way have been made."""
    user.wait(lambda: not user.window.stage_editor.is_busy)
    return user.board.panels[index].frame.background.staging


def actor(user, item=ANN):
    return item.of(staging(user).blocking)


def overlay(user):
    user.wait(lambda: not user.window.stage_editor.is_busy)
    return user.window.viewer.stage_handles.overlay(user.window.viewer.canvas)


def drag(user, widget, start, end, held=PLAIN, releases=True):
    start, end = (QPointF(point).toPoint() for point in (start, end))
    user.qtbot.mousePress(widget, LEFT, held, start)
    for point in ((start + end) / 2, end):
        user.move(widget, point, held)
    if releases:
        user.qtbot.mouseRelease(widget, LEFT, held, end)
    user.wait(lambda: not user.window.stage_editor.is_busy)


def drag_item(user, item, shift, held=PLAIN):
    box = overlay(user).box(item)
    start = box.center() - QPointF(0, box.height() / 5)  # By the chest, clear of the hands' handles.
    drag(user, user.window.viewer, start, start + shift, held)


def drag_on_plan(user, start, end):
    plan = user.window.plan
    if not plan.isVisible():
        user.choose("View", "Floor Plan")
        user.wait(plan.isVisible)
        plan.grab()
    drag(user, plan, on_plan(plan.view, start), on_plan(plan.view, end))


def keys(user, *pressed, held=PLAIN, widget=None):
    for key in pressed:
        user.qtbot.keyClick(widget or user.window.viewer, key, held)
    staging(user)


def choose(user, button, search):
    def search_and_enter(dialog):
        user.wait(dialog.grid.model().rowCount)
        user.qtbot.keyClicks(dialog.search, search)
        user.qtbot.keyClick(dialog.search, Qt.Key.Key_Return)

    user.answer(search_and_enter)
    button.click()
    staging(user)


def undoes_to(user, board, steps):
    for _ in range(steps):
        assert user.board != board
        user.press("Ctrl+Z")
    return user.board == board
