"""The main loop of a process that runs jobs for the window."""

import ctypes
import multiprocessing
import os
import signal
import sys
import threading
from multiprocessing.connection import Connection

from storyboarder import heap
from storyboarder.errors import as_user_error
from storyboarder.system import give_way_to_the_window


def serve(connection: Connection, low_priority: bool) -> None:
    """For each job received, sends back any number of Progress and then its result or its error."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The window decides when a worker stops.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if low_priority:
        lower_priority()
    else:
        give_way_to_the_window()
    report = connection.send
    while True:
        try:
            job, arguments = connection.recv()
        except EOFError:
            return
        try:
            report(job(report, *arguments))
        except Exception as error:
            report(as_user_error(error))
        heap.trim()


def lower_priority() -> None:
    """Goes well below drafting, but not so low that other programs starve it. Child processes inherit it."""
    if sys.platform == "win32":
        # -1 is this process, and 0x4000 is "below normal".
        ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(-1), 0x4000)
    else:
        os.nice(10)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
