"""A process that runs model work for the window.

Not a thread: loading a tokenizer or an ONNX session holds Python's lock for seconds, which would freeze the
window, and a thread cannot be stopped in the middle of a download.
"""

import io
import multiprocessing
import pickle
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from storyboarder.errors import StoryboarderError
from storyboarder.progress import Progress
from storyboarder.worker import serve


class _YieldingBuffer(io.BytesIO):
    """Pickling a feature holds Python's lock for long enough to stall the window. A call to Python lets go of it."""

    def write(self, data: Any) -> int:
        return super().write(data)


class Worker(QObject):
    """Runs one job at a time. The process stays alive between jobs, to keep its models loaded."""

    progressed = Signal(Progress)
    failed = Signal(StoryboarderError)
    _received = Signal(object, object)

    def __init__(self, parent: QObject, low_priority: bool = False):
        super().__init__(parent)
        self._low_priority = low_priority
        self._running: tuple[BaseProcess, Connection] | None = None
        self._done: Callable[[Any], None] | None = None
        self._thread: threading.Thread | None = None
        self._received.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def is_busy(self) -> bool:
        return self._done is not None

    @property
    def process(self) -> BaseProcess | None:
        """The process that will take the next job, or None if a new one must be started."""
        return self._running[0] if self._running and self._running[0].is_alive() else None

    def run(self, job: Callable[..., object], *arguments: object, done: Callable[[Any], None]) -> None:
        assert not self.is_busy
        if self._running is None or self.process is None:
            context = multiprocessing.get_context("spawn")  # A fork would copy Qt's threads half-way.
            ours, theirs = context.Pipe()
            process = context.Process(target=serve, args=(theirs, self._low_priority), daemon=True)
            process.start()
            theirs.close()
            self._running = process, ours
        self._done = done
        self._thread = threading.Thread(target=self._exchange, args=(self._running[1], (job, arguments)), daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """End the process at once. Every job writes so that it can be killed and taken up again."""
        if self._running and self._thread:
            self._running[0].kill()
            self._thread.join()
        self._running = self._done = None

    def _exchange(self, connection: Connection, request: object) -> None:
        try:
            pickle.dump(request, pickled := _YieldingBuffer())
            connection.send_bytes(pickled.getbuffer())
            while isinstance(message := connection.recv(), Progress):
                self._received.emit(connection, message)
        except (EOFError, OSError):
            message = StoryboarderError("A background task stopped, perhaps short of memory; try again.")
        self._received.emit(connection, message)

    def _deliver(self, connection: Connection, message: object) -> None:
        if self._running is None or self._running[1] is not connection or self._done is None:
            return  # It is from a job that was stopped.
        if isinstance(message, Progress):
            self.progressed.emit(message)
            return
        done, self._done = self._done, None
        if isinstance(message, StoryboarderError):
            self.failed.emit(message)
        else:
            done(message)
