"""Gives freed memory back to the system."""

import ctypes
import sys


def trim() -> None:
    """glibc keeps what is freed between blocks that are still in use, which over a feature comes to hundreds of MB."""
    if sys.platform == "linux" and (malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        malloc_trim(0)
