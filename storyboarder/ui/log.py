"""The window's log: a copy of its standard error, which nobody sees when it is started from the desktop."""

import faulthandler
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO

from storyboarder.errors import StoryboarderError
from storyboarder.paths import home

_LARGEST = 1_000_000  # Bytes. A larger log is set aside at the next launch, in place of the one before.


def log_folder() -> Path:
    return home("logs")


def start_log() -> None:
    """Without a folder to write to, the window runs with no log."""
    with suppress(OSError, StoryboarderError):
        path = log_folder() / "window.log"
        if path.exists() and path.stat().st_size > _LARGEST:
            path.replace(path.with_name("window-earlier.log"))
        file = path.open("a", buffering=1, encoding="utf-8", errors="backslashreplace")
        print(f"Started at {time.strftime('%Y-%m-%d %H:%M:%S')}", file=file)
        faulthandler.enable(file)  # A crash in native code leaves the Python stack there.
        sys.stderr = _Tee(sys.stderr, file)


class _Tee:
    """A stream that also writes to the log."""

    def __init__(self, stream: TextIO, log: TextIO):
        self._stream, self._log = stream, log

    def write(self, text: str) -> int:
        with suppress(OSError):  # A full disk must not hide the error that is being reported.
            self._log.write(text)
        return self._stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
