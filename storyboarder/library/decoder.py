"""Runs the decoders in a process of their own, so that a file which crashes or hangs one costs only that file."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, TypeVar

from storyboarder.errors import StoryboarderError
from storyboarder.library.decode import UnreadablePicture, unreadable_on_failure

Result = TypeVar("Result")
_PATIENCE = 300  # seconds without a word; a busy machine can take minutes over a huge scan


class DecoderClosed(Exception):
    """The work in hand was abandoned, which says nothing about its file."""


class Decoder:
    """One call at a time; `close` may come from any thread."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._turn = threading.Lock()

    def call(
        self, function: Callable[..., Result], *arguments: object, advanced: Callable[[float], object] | None = None
    ) -> Result:
        """`function(*arguments)`, followed by `advanced` if that is given. Any failure is an UnreadablePicture."""
        with self._turn:
            for _ in range(2):  # once might be bad luck, such as a shortage of memory
                try:
                    result: Result = self._converse((function, arguments, advanced is not None), advanced)
                except (EOFError, OSError, pickle.UnpicklingError):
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
        with self._turn:
            self._stop()

    def _converse(self, request: object, advanced: Callable[[float], object] | None) -> Any:
        if self._closed:
            raise DecoderClosed
        process = self._process or self._start()
        assert process.stdin
        _send(process.stdin, request)
        while True:
            kind, value = _receive(process)
            if kind == "result":
                return value
            if kind == "unreadable":
                raise UnreadablePicture(value)
            if advanced:
                advanced(value)

    def _start(self) -> subprocess.Popen[bytes]:
        # Not multiprocessing, whose workers may have no children.
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,  # native decoders complain there, in their own words
                env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
            assert self._process.stdout
            pickle.load(self._process.stdout)  # it is ready
        except (EOFError, OSError) as error:  # no file is to blame
            self._stop()
            if self._closed:
                raise DecoderClosed from None
            raise StoryboarderError(
                "The picture decoder does not start; free some memory, or install again."
            ) from error
        return self._process

    def _stop(self) -> None:
        if process := self._process:
            process.kill()
            with suppress(OSError):
                process.communicate()
        self._process = None


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _receive(process: subprocess.Popen[bytes]) -> Any:
    assert process.stdout
    watchdog = threading.Timer(_PATIENCE, process.kill)
    watchdog.daemon = True
    watchdog.start()
    try:
        return pickle.load(process.stdout)
    finally:
        watchdog.cancel()


def _serve() -> None:
    """Ends when the pipes close, so it does not outlive a caller that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # whatever a decoder prints is no answer
    _send(answers, ("ready", None))
    while True:
        function, arguments, reports = pickle.load(sys.stdin.buffer)
        try:
            with unreadable_on_failure():
                result = function(*arguments, *[lambda share: _send(answers, ("advanced", share))] * reports)
        except UnreadablePicture as error:
            _send(answers, ("unreadable", str(error)))
        else:
            _send(answers, ("result", result))


if __name__ == "__main__":
    _serve()
