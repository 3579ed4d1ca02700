"""Starts Qt and shows the window."""

import gc
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QEvent, QMessageLogContext, QtMsgType, Signal, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from storyboarder.board.story_edits import set_text
from storyboarder.errors import StoryboarderError
from storyboarder.paths import home
from storyboarder.system import qt_failure
from storyboarder.ui import preferences, theme
from storyboarder.ui.commands.file_menu import SAMPLE
from storyboarder.ui.log import start_log
from storyboarder.ui.window import Window


class Application(QApplication):
    """Passes on the files that macOS asks the app to open. It sends them as events, not as arguments."""

    file_requested = Signal(Path)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self.file_requested.emit(Path(event.file()))
            return True
        return super().event(event)


def launch(file: Path | None) -> None:
    """It turns on the garbage collector, which the caller may have turned off to import faster."""
    qInstallMessageHandler(_explain_instead_of_aborting)
    application = Application(["storyboarder"])
    qInstallMessageHandler(None)
    start_log()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Qt's loop would swallow Ctrl+C.
    theme.apply(application)
    theme.choose(str(preferences.recall("appearance")))
    with theme.lifted(application):
        window = opened_on(file)
    application.file_requested.connect(window.file_commands.open)
    window.show()
    gc.freeze()  # What is here now lives as long as the app does, so no collection need walk it.
    gc.enable()
    application.exec()


def opened_on(file: Path | None) -> Window:
    window = Window()
    if file:
        window.file_commands.open(file)
    elif _is_first_launch():
        # The sample is known to be plain text, so it can be there at the first paint, before the readers have loaded.
        document = window.document
        document.replace(set_text(document.board, SAMPLE.read_text(encoding="utf-8")), document.media)
    return window


def _is_first_launch() -> bool:
    with suppress(OSError, StoryboarderError):
        (home() / "launched").touch(exist_ok=False)
        return True
    return False


def _explain_instead_of_aborting(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    if kind == QtMsgType.QtFatalMsg:
        print(qt_failure(window=True, detail="the display does not answer"), file=sys.stderr, flush=True)
        os._exit(1)  # Qt aborts as soon as this returns.
