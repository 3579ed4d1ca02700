"""Lets another program, such as the window, stop a long command in the same way on every system."""

import _thread
import os
import signal
import sys
import threading

from storyboarder.worker import lower_priority


def stop_when_input_ends() -> None:
    """The end of the standard input then acts as Ctrl+C does. The command also gives way to its supervisor's work."""
    lower_priority()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts with it ignored.
    # On Windows, a library that loads while another thread is reading the standard input waits for that read.
    incoming = os.dup(sys.stdin.fileno())
    os.dup2(os.open(os.devnull, os.O_RDONLY), sys.stdin.fileno())

    def wait() -> None:
        while os.read(incoming, 4096):
            pass
        _thread.interrupt_main()

    threading.Thread(target=wait, daemon=True).start()
