"""What the window's worker processes run. No Qt; the model libraries load only in the workers."""

import ctypes
import functools
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Sequence
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING

from storyboarder.board.edits import Draft
from storyboarder.errors import StoryboarderError, reason
from storyboarder.progress import Report
from storyboarder.ui.mirror import Mirror, Update

if TYPE_CHECKING:
    from storyboarder.drafting import Drafter

_mirror = Mirror()


def presentable(error: BaseException) -> StoryboarderError:
    if isinstance(error, StoryboarderError):
        return error
    traceback.print_exception(error)
    return StoryboarderError(f"Something went wrong ({reason(error)}); try again, or run `storyboarder doctor`.")


def serve(connection: Connection, yielding: bool) -> None:
    """A worker's life: for each job, send any number of Progress, then its result or its error."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the window decides when we stop
    threading.Thread(target=_die_with_parent, daemon=True).start()
    if yielding:
        _lower_priority()
    report = connection.send
    while True:
        try:
            job, arguments = connection.recv()
        except EOFError:
            return
        try:
            report(job(report, *arguments))
        except Exception as error:
            report(presentable(error))


def _lower_priority() -> None:
    """Well below a draft's, but not so far that other programs starve it. Its children inherit it."""
    if sys.platform == "win32":
        ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(-1), 0x4000)  # this process; below normal
    else:
        os.nice(10)


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


@functools.cache
def drafter(report: Report) -> "Drafter":
    from storyboarder.drafting import Drafter

    return Drafter(report, may_download=False)


def prepare(report: Report, warm: bool) -> tuple[str, str]:
    """The device's name and why it is not a GPU; with `warm`, after loading the models onto it."""
    from storyboarder.inference.devices import choose_device

    device = drafter(report).warm_up() if warm else choose_device()
    return device.name, device.fallback


def draft(report: Report, update: Update, sources: Sequence[str], panels: Sequence[str]) -> Draft:
    board = _mirror.updated(update)
    return drafter(report).draft(board, sources, panels)


def index(report: Report, folders: Sequence[Path]) -> None:
    """Index these folders; with none, bring the whole library up to date."""
    from storyboarder.library import indexing

    if folders:
        indexing.index(folders, report)
    else:
        indexing.refresh(report)


def get_model(report: Report, folder: Path | None) -> None:
    """From the user's folder, or else from the hub."""
    from storyboarder.inference import checkpoint
    from storyboarder.inference.siglip import TextTower

    if folder:
        checkpoint.adopt(folder, report)
    TextTower(report)
