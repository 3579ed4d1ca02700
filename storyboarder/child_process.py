"""Both ends of the pipes to a child process that runs native code, which may crash or hang.

This is not multiprocessing, because its workers may have no children.
"""

import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import IO, Any

LOST = (EOFError, OSError, pickle.UnpicklingError)  # What talking to a child raises once it has gone.


class Child:
    """A process that runs a module, in which a `Parent` answers."""

    def __init__(self, module: str, environment: Mapping[str, str] | None = None):
        own = {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # Native libraries complain there, in their own words.
            env={**os.environ, **own, **(environment or {})},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self.id = self._process.pid

    def send(self, message: object) -> None:
        assert self._process.stdin
        _send(self._process.stdin, message)

    def receive(self, patience: float) -> Any:
        """A child that is silent for that many seconds is killed."""
        assert self._process.stdout
        watchdog = threading.Timer(patience, self.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            return pickle.load(self._process.stdout)
        finally:
            watchdog.cancel()

    def kill(self) -> None:
        """It may be called while another thread is waiting for an answer."""
        self._process.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError):
            self._process.communicate()


class Parent:
    """The child's end. It takes over the standard streams, and ends the process when the parent has gone."""

    def __init__(self) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        self._outgoing = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Whatever a library prints is no answer.
        # On Windows, a library that loads while another thread is reading the standard input waits for that read.
        incoming = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())
        self._messages: queue.SimpleQueue[Any] = queue.SimpleQueue()
        threading.Thread(target=self._listen, args=(incoming,), daemon=True).start()

    def send(self, message: object) -> None:
        _send(self._outgoing, message)

    def receive(self) -> Any:
        return self._messages.get()

    def _listen(self, incoming: IO[bytes]) -> None:
        """The pipe closes however the parent ends. This process then goes too, even if its work has hung."""
        try:
            while True:
                self._messages.put(pickle.load(incoming))
        finally:
            os._exit(0)


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))  # It is pickled whole first, so that a failure leaves no half of it in the pipe.
    pipe.flush()
