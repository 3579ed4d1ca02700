"""How the window copes with a feature: python benchmarks/long_script.py SCRIPT [PART...] [--stops N]

Each part opens the script as sketches in a new window, with the models warm. The parts are `opening`, `scrolling` and
`editing`.
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from processes import megabytes
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from watched_window import Span, frames_shown, is_at_rest, open_window, wait

from storyboarder.board.edits import change
from storyboarder.board.recipes import StageRecipe
from storyboarder.board.request import DraftResult
from storyboarder.storage.locks import is_in_use
from storyboarder.storage.media import MediaStore
from storyboarder.ui.commands.file_menu import SAMPLE
from storyboarder.ui.document import blank_board
from storyboarder.ui.window import Window

_REPEATS = 15


def open_story(window: Window, path: Path) -> Span:
    """Waits for its text panels."""
    document = window.document
    document.replace(blank_board(), MediaStore())  # Edits to the last board would stop it with a question.
    return wait(lambda: document.board.panels, after=partial(window.file_commands.open, path))


def opening(window: Window, script: Path, stops: int) -> None:
    print(f"Text panels: {open_story(window, script)}")
    print(f"Then the frames in view: {wait(lambda: all(frames_shown(window)))}")
    jump = partial(window.document.select, len(window.document.board.panels) // 2)
    print(f"Jumping at once to the middle, its first frame: {wait(lambda: any(frames_shown(window)), after=jump)}")
    print(f"Then the rest in view, and their alternatives: {wait(partial(is_at_rest, window))}")
    jump = partial(window.document.select, len(window.document.board.panels) // 4)
    print(f"Jumping back to a part that has been read: {wait(lambda: any(frames_shown(window)), after=jump)}")


def scrolling(window: Window, script: Path, stops: int) -> None:
    """Stops at even intervals, until the frames there are drawn."""
    open_story(window, script)
    document, stalls, sets = window.document, [], set()
    for stop in range(1, stops + 1):
        jump = partial(document.select, stop * (len(document.board.panels) - 1) // stops)
        stalls.append(wait(lambda: all(frames_shown(window)), after=jump))
        recipes = (document.board.panels[index].frame.background for index in window.strip.in_view())
        sets |= {recipe.staging.blocking.set for recipe in recipes if isinstance(recipe, StageRecipe)}
        if stop % max(1, stops // 4) == 0:
            used = megabytes("VmRSS")
            each = ", ".join(f"{amount:.0f}" for amount in used)
            print(f"After {stop} stops and {len(sets)} sets: {sum(used):.0f} MB in all processes ({each})", flush=True)
    print(f"Each process's peak, summed: {sum(megabytes('VmHWM')):.0f} MB")
    print(f"The stop with the longest stall: {max(stalls, key=lambda span: span.stall)}")


def editing(window: Window, script: Path, stops: int) -> None:
    short = costs(window)
    open_story(window, script)
    document = window.document
    span = wait(lambda: document.board.panels[-1].drafted_for and all(p.drafted_for for p in document.board.panels))
    print(f"Directing all {len(document.board.panels):,} frames: {span}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "board.sbrd")
        span = wait(lambda: window.file_commands.state == "Saved", after=partial(window.file_commands.save_to, path))
        print(f"Saving it, {path.stat().st_size / 1e6:.1f} MB: {span}")
        document.replace(blank_board(), MediaStore())
        wait(lambda: not is_in_use(path))
        print(f"Opening that: {open_story(window, path)}")
        jump = partial(document.select, len(document.board.panels) // 2)
        print(f"Its middle, with alternatives: {wait(partial(is_at_rest, window), after=jump)}")
        long = costs(window)
        document.replace(blank_board(), MediaStore())
    print(f"{'median ms':<12}{'five panels':>12}{'script':>10}{'ratio':>8}")
    for name in short:
        print(f"{name:<12}{short[name] * 1000:>12.1f}{long[name] * 1000:>10.1f}{long[name] / short[name]:>8.1f}")


def cost(act: Callable[[], object]) -> float:
    """The GUI thread's CPU time, repainting included."""
    start = time.thread_time()
    act()
    QApplication.processEvents()
    return time.thread_time() - start


def costs(window: Window) -> dict[str, float]:
    document, bar = window.document, window.strip.horizontalScrollBar()

    def scroll(step: int) -> None:
        bar.setValue(bar.value() + 40)
        window.strip.viewport().update()  # Five panels do not scroll, so the repaint is forced.

    def offer(step: int) -> None:
        entry = document.board.entries[document.index]
        document.history.amend(change(document.board, [entry.panel.id], drafted_for=None))
        found = entry.panel.alternatives
        document.accept_results(DraftResult((entry.request.result(found[1:] + found[:1]),)))

    acts: dict[str, Callable[[int], object]] = {
        "scroll": scroll,
        "select": lambda step: document.select(len(document.board.panels) // 2 + step % 2),
        "offer": offer,
        "edit": lambda step: document.change("Duration", duration=1 + step / 10),
        "undo": lambda step: document.undo(),
        "keystroke": lambda step: QTest.keyClick(window.editor, Qt.Key.Key_A),
    }
    window.strip.setFocus()
    medians = {}
    for name, act in acts.items():
        if name == "keystroke":
            window.editor.setFocus()
        times = []
        for step in range(_REPEATS):
            wait(lambda: not window.frame_cache.is_loading)
            times.append(cost(partial(act, step)))
        medians[name] = statistics.median(times)
    return medians


def main() -> None:
    parts = {part.__name__: part for part in (opening, scrolling, editing)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("script", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", default=list(parts))
    parser.add_argument("--stops", type=int, default=48, help="how many places `scrolling` looks at")
    arguments = parser.parse_args()
    for name in arguments.parts:
        with open_window() as window:
            open_story(window, SAMPLE)
            wait(partial(is_at_rest, window))
            parts[name](window, arguments.script, arguments.stops)


if __name__ == "__main__":
    main()
