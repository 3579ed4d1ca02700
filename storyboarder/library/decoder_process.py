"""Runs the decoders in a process of their own, so that a file which crashes or hangs one costs only that file."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from storyboarder.child_process import LOST, Child, Parent
from storyboarder.errors import StoryboarderError
from storyboarder.library.decode import UnreadablePicture, unreadable_on_failure

Result = TypeVar("Result")
_TIMEOUT = 300  # Seconds of silence. A busy machine can take minutes over a huge scan.
_START_TIMEOUT = 300  # seconds


class DecoderClosed(Exception):
    """The call was abandoned because the decoder was closed, so its file is not to blame."""


class DecoderProcess:
    """Runs functions in a child process, one call at a time. `close` may come from any thread."""

    def __init__(self) -> None:
        self._process: Child | None = None
        self._closed = False
        self._lock = threading.Lock()

    def call(
        self, function: Callable[..., Result], *arguments: object, on_progress: Callable[[float], object] | None = None
    ) -> Result:
        """Returns `function(*arguments)`. Any failure is an UnreadablePicture.

        If `on_progress` is given, the function gets a last argument by which it reports its progress, from 0 to 1.
        """
        with self._lock:
            for _ in range(2):  # One crash might be bad luck, such as a shortage of memory.
                try:
                    result: Result = self._exchange((function, arguments, on_progress is not None), on_progress)
                except LOST:
                    self._stop()
                    if self._closed:
                        raise DecoderClosed from None
                else:
                    return result
        raise UnreadablePicture("it crashes or hangs the decoder")

    def close(self) -> None:
        self._closed = True
        if process := self._process:
            process.kill()
        with self._lock:
            self._stop()

    def _exchange(self, request: object, on_progress: Callable[[float], object] | None) -> Any:
        if self._closed:
            raise DecoderClosed
        process = self._process or self._start()
        process.send(request)
        while True:
            kind, value = process.receive(_TIMEOUT)
            if kind == "result":
                return value
            if kind == "unreadable":
                raise UnreadablePicture(value)
            if on_progress:
                on_progress(value)

    def _start(self) -> Child:
        try:
            self._process = Child(__name__)
            self._process.receive(_START_TIMEOUT)  # This waits until it is ready.
        except LOST as error:  # No file is to blame.
            self._stop()
            if self._closed:
                raise DecoderClosed from None
            raise StoryboarderError(
                "The picture decoder does not start; free some memory, or install again."
            ) from error
        return self._process

    def _stop(self) -> None:
        if process := self._process:
            process.close()
        self._process = None


def _serve() -> None:
    caller = Parent()
    caller.send(("ready", None))
    while True:
        function, arguments, reports = caller.receive()
        if reports:
            arguments = (*arguments, lambda share: caller.send(("progress", share)))
        try:
            with unreadable_on_failure():
                result = function(*arguments)
        except UnreadablePicture as error:
            caller.send(("unreadable", str(error)))
        else:
            caller.send(("result", result))


if __name__ == "__main__":
    _serve()
