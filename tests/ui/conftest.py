from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent, QMouseEvent
from PySide6.QtWidgets import QApplication

from boards import quartered
from pictures import STORY
from storyboarder.board import edits, story_edits
from storyboarder.board.frame import Frame
from storyboarder.board.model import Board
from storyboarder.storage.media import MediaStore
from storyboarder.ui import theme
from storyboarder.ui.window import Window

TIMEOUT_MS = 120_000  # ms; only a failure waits this long
SCRIPT = """INT. HALL - DAY

Ann waits. She taps her foot.

A door opens.

Bo comes in.

EXT. PARK - NIGHT

A dog runs.

Rain falls.
"""


class User:
    """Drives a real window with events, as a person would."""

    def __init__(self, qtbot, window):
        self.qtbot = qtbot
        self.window = window
        self.window.resize(1366, 700)
        with qtbot.waitActive(self.window):
            self.window.show()
        self.wait(lambda: self.window.indexer.folders is not None)

    @property
    def board(self):
        return self.window.document.board

    @property
    def frames(self):
        return [
            panel.frame.background and Path(getattr(panel.frame.background, "path", "sketch") or "pasted").stem
            for panel in self.board.panels
        ]

    @property
    def banner_text(self):
        notice = self.window.status.banner.notice
        return notice.text if notice else ""

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=TIMEOUT_MS)

    def wait_for_frames(self):
        self.wait(lambda: self.board.panels and not any(entry.is_stale for entry in self.board.entries))
        self.wait(lambda: not self.window.scheduler.owes_alternatives)

    def wait_for_files(self):
        self.wait(lambda: not self.window.tasks.pending)

    def type(self, text):
        self.window.editor.setFocus()
        self.qtbot.keyClicks(self.window.editor, text)

    def press(self, keys):
        self.window.activateWindow()  # there is no window manager to do it after a dialog
        self.wait(self.window.isActiveWindow)
        self.qtbot.keySequence(self.window.focusWidget() or self.window, keys)

    def click(self, box, held=Qt.KeyboardModifier.NoModifier):
        view = self.window.grid if self.window.workspace.is_grid else self.window.strip
        self.qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, held, box.center())

    def stroke(self, *shares):
        """Drags through these places in the viewer's frame."""
        viewer = self.window.viewer
        self.wait(lambda: viewer.canvas)
        box = viewer.frame_box
        first, *rest = (box.topLeft() + QPoint(round(x * box.width()), round(y * box.height())) for x, y in shares)
        self.qtbot.mousePress(viewer, Qt.MouseButton.LeftButton, pos=first)
        for point in rest:
            self.qtbot.mouseMove(viewer, point)
        self.qtbot.mouseRelease(viewer, Qt.MouseButton.LeftButton, pos=[first, *rest][-1])

    def move(self, widget, point, held):
        """Drags to there, with these keys held."""
        place, buttons = QPointF(point), (Qt.MouseButton.NoButton, Qt.MouseButton.LeftButton)
        QApplication.sendEvent(widget, QMouseEvent(QEvent.Type.MouseMove, place, place, *buttons, held))

    def viewer_image(self):
        """What the viewer shows of the panel."""
        viewer = self.window.viewer
        viewer.grab()
        self.wait(lambda: not self.window.frame_cache.is_loading)
        return viewer.grab(viewer.frame_box).toImage()

    def choose(self, *path):
        """Follows these titles through the menus."""
        menu = self.window.menuBar()
        for title in path:
            action = next(action for action in menu.actions() if action.text().replace("&", "") == title)
            menu = action.menu()
        assert action.isEnabled()
        action.trigger()

    def click_banner(self, name):
        self.qtbot.mouseClick(self.window.status.banner.buttons[name], Qt.MouseButton.LeftButton)

    def drop(self, data, point, widget=None):
        widget = widget or self.window.strip.viewport()
        held = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        for kind in (QDragEnterEvent, QDragMoveEvent, QDropEvent):
            QApplication.sendEvent(widget, kind(QPointF(point), *held))
        self.wait_for_files()

    def answer(self, act):
        """Calls `act` with the next dialog, once it is open."""

        def look():
            if dialog := QApplication.activeModalWidget():
                timer.stop()
                try:
                    act(dialog)
                except BaseException:
                    dialog.close()  # Left open, it would hang the test instead of failing it.
                    raise

        timer = QTimer(self.window, interval=10)
        timer.timeout.connect(look)
        timer.start()

    def pick(self, choice, text):
        choice.setCurrentIndex(choice.findText(text))
        choice.activated.emit(choice.currentIndex())

    def card(self, index):
        return self.window.strip.tile(index)


@pytest.fixture(scope="session", autouse=True)
def _themed(qapp):
    theme.apply(qapp)


@pytest.fixture
def start(qtbot):
    users = []

    def launch(make=Window):
        users.append(User(qtbot, make()))
        return users[-1]

    yield launch
    for user in users:
        user.window.close_unasked()
        user.window.deleteLater()


@pytest.fixture
def user(siglip, start):
    """On a text-only board, so that no frame arrives unasked."""
    user = start()
    user.window.document.replace(Board(source="none", k=12), MediaStore())
    return user


@pytest.fixture
def script_user(user):
    """On a script of five beats in two scenes, each showing `quartered`."""
    media = MediaStore()
    board = story_edits.set_text(Board(source="none"), SCRIPT)
    board = edits.change(board, [panel.id for panel in board.panels], frame=Frame(quartered(media)))
    user.window.document.replace(board, media)
    user.window.strip.setFocus()
    return user


@pytest.fixture
def library_user(library, start):
    """With five sentences typed and boarded."""
    user = start()
    user.type(STORY)
    user.wait_for_frames()
    return user
