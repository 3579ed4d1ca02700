"""A real window, off screen and in an empty home, with the clocks and gauges that its benchmarks read. Linux only."""

import gc
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from processes import cpu_seconds
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from storyboarder.paths import home
from storyboarder.ui import theme
from storyboarder.ui.window import Window

_PATIENCE = 600  # seconds


class Span(NamedTuple):
    """What a wait took, in seconds."""

    clock: float
    cpu: float  # Of all the app's processes.
    stall: float  # The longest that a 2 ms timer was kept waiting.
    busy: float  # The most CPU time that the GUI thread used between two of its ticks.

    def __str__(self) -> str:
        stalls = f"longest stall {1000 * self.stall:.0f} ms ({1000 * self.busy:.0f} of the GUI thread's own)"
        return f"{self.clock:.2f} s; {self.cpu:.2f} s of CPU; {stalls}"


@contextmanager
def open_window() -> Iterator[Window]:
    """It has the usual home's models, and they are loaded by the time that it is given."""
    if QApplication.instance() is None:
        theme.apply(QApplication(["storyboarder", "-platform", "offscreen"]))
    models = home("models").resolve()
    usual = os.environ.get("STORYBOARDER_HOME", str(home()))
    with tempfile.TemporaryDirectory() as folder:
        os.environ["STORYBOARDER_HOME"] = folder
        Path(folder, "models").symlink_to(models, target_is_directory=True)
        window = Window()
        window.resize(1366, 736)
        window.show()
        gc.freeze()  # As at a real launch.
        try:
            yield window
        finally:
            window.close_unasked()
            os.environ["STORYBOARDER_HOME"] = usual


def wait(condition: Callable[[], object], after: Callable[[], object] = lambda: None) -> Span:
    """Does `after`, and runs the window until the condition holds."""
    loop, timer = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    cpu, ticks = cpu_seconds(), [(time.perf_counter(), time.thread_time())]

    def tick() -> None:
        ticks.append((time.perf_counter(), time.thread_time()))
        if len(ticks) % 5 == 0 and (condition() or ticks[-1][0] - ticks[0][0] > _PATIENCE):
            loop.quit()

    after()
    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    assert condition(), "the window never got there"
    clocks, busy = zip(*ticks, strict=True)
    longest = (max(later - earlier for earlier, later in pairwise(times)) for times in (clocks, busy))
    return Span(clocks[-1] - clocks[0], cpu_seconds() - cpu, *longest)


def frames_shown(window: Window) -> list[bool]:
    """For each panel in view, whether its frame is current and has been drawn."""
    assert window.scheduler.error is None, window.scheduler.error
    entries = [window.document.board.entries[index] for index in window.strip.in_view()]
    return [not entry.is_stale and window.frame_cache.has_plate(entry.panel) for entry in entries]


def is_at_rest(window: Window) -> bool:
    """Whether all that is in view, alternatives included, has been drawn."""
    return all(frames_shown(window)) and not (window.scheduler.owes_alternatives or window.frame_cache.is_loading)
