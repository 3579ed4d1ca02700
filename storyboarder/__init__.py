"""Storyboarder. Its modules are internal: programs use the command line (docs/command-line.md)."""

import os

# Before NumPy loads: its idle threads would spin for a tenth of a second, on the cores that the text tower needs.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
