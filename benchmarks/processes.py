"""The CPU time and memory of this process and its children. Only Linux tells of the children."""

import os
import time
from contextlib import suppress
from pathlib import Path


def cpu_seconds() -> float:
    """With all their threads."""
    rows = (Path(f"/proc/{child}/stat").read_text().rpartition(")")[2].split() for child in _children())
    return time.process_time() + sum(int(row[11]) + int(row[12]) for row in rows) / os.sysconf("SC_CLK_TCK")


def megabytes(kind: str) -> list[float]:
    """A line of each one's status, this process's first. VmRSS is the memory in use, and VmHWM its peak."""
    statuses = (Path(f"/proc/{process}/status").read_text().splitlines() for process in ("self", *_children()))
    return [sum(int(line.split()[1]) * 1024 / 1e6 for line in lines if line.startswith(kind)) for lines in statuses]


def _children() -> list[str]:
    children = []
    for listing in Path("/proc/self/task").glob("*/children"):
        with suppress(OSError):  # Its thread has just ended.
            children += listing.read_text().split()
    return children
