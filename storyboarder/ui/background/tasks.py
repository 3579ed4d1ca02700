"""Runs file work on threads, and hands the results back on the GUI thread."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from storyboarder.errors import StoryboarderError, as_user_error

Result = TypeVar("Result")
# The GUI thread waits this many seconds for Python's lock each time that Qt calls back while a task is running. A
# repaint calls back dozens of times, so Python's usual 5 ms would add up to a stall.
_SWITCH_INTERVAL = 0.0005


def _lower_priority() -> None:
    """Lets the GUI thread have a core first. Only on Linux is a thread's niceness its own."""
    if sys.platform == "linux":
        os.nice(4)


class Tasks(QObject):
    """Runs tasks on one thread, so that they finish in the order given."""

    failed = Signal(StoryboarderError)
    _finished = Signal(object, object, object)

    def __init__(self, parent: QObject):
        super().__init__(parent)
        sys.setswitchinterval(_SWITCH_INTERVAL)
        self.pending = 0
        self._closed = False
        self._pool = ThreadPoolExecutor(1, initializer=_lower_priority)
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def run(
        self,
        work: Callable[[], Result],
        done: Callable[[Result], object],
        failed: Callable[[StoryboarderError], object] | None = None,
    ) -> None:
        """`done` gets the result. A failure goes to `failed`, or without that to the signal of that name."""
        if not self._closed:
            self.pending += 1
            self._pool.submit(work).add_done_callback(lambda future: self._finished.emit(future, done, failed))

    def close(self) -> None:
        """Waits for the running task, and drops the rest."""
        self._closed = True
        self._pool.shutdown(cancel_futures=True)

    def _deliver(
        self, future: Future[Any], done: Callable[[Any], object], failed: Callable[[Any], object] | None
    ) -> None:
        self.pending -= 1
        if self._closed:
            return
        if error := future.exception():
            (failed or self.failed.emit)(as_user_error(error))
        else:
            done(future.result())
