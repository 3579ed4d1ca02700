"""The measurements that speed.py runs, each in a process of its own. Each imports only what it measures.

python benchmarks/speed_probes.py PROBE ARGUMENT...  prints its findings as JSON.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from storyboarder.ui.window import Window

Findings = dict[str, float]


def usual_indexing(folder: str, count: str, out: str) -> Findings:
    """transformers, fp32 and Pillow on the first `count` photos, in batches of 8 on every core. Loading is left out."""
    import numpy as np
    import torch
    from PIL import Image
    from safetensors.torch import load_file
    from transformers import AutoConfig, SiglipImageProcessorPil, SiglipModel

    from storyboarder.inference.checkpoint import BASE, WEIGHTS

    config = AutoConfig.from_pretrained(BASE.repository, revision=BASE.revision)
    model = SiglipModel.from_pretrained(None, config=config, state_dict=load_file(BASE.folder() / WEIGHTS)).eval()
    processor = SiglipImageProcessorPil.from_pretrained(BASE.repository, revision=BASE.revision)
    paths, vectors, start = sorted(Path(folder).iterdir())[: int(count)], [], time.perf_counter()
    with torch.inference_mode():
        for first in range(0, len(paths), 8):
            pixels = processor(
                [Image.open(path).convert("RGB") for path in paths[first : first + 8]], return_tensors="pt"
            )
            vectors.append(model.vision_model(**pixels).pooler_output.numpy())
    np.save(out, np.concatenate(vectors))
    return {"seconds": time.perf_counter() - start}


def listing(folder: str) -> Findings:
    return {"bytes": sum(os.stat(f"{root}/{name}").st_size for root, _, names in os.walk(folder) for name in names)}


def rescan(folder: str) -> Findings:
    from storyboarder.cli import main

    assert main(["index", folder]) == 0
    return {"loaded a model": "onnxruntime" in sys.modules}


def bare_texts(stories: str) -> Findings:
    """The text tower alone, on each story's five sentences and on the whole of it."""
    from storyboarder.inference.siglip import TextTower

    tower = TextTower()
    return {"seconds": median(_timed(tower.encode, [*story, " ".join(story)]) for story in json.loads(stories))}


def drafting(stories: str) -> Findings:
    import numpy as np

    from storyboarder.board.model import Board
    from storyboarder.board.results import take_results
    from storyboarder.board.story_edits import set_text
    from storyboarder.drafting.drafter import Drafter
    from storyboarder.library.listing import Listing
    from storyboarder.paths import home
    from storyboarder.progress import silent
    from storyboarder.sources.resources import Resources

    drafter, five, one = Drafter(Resources(silent)), [], []
    drafter.warm_up()
    for story in json.loads(stories):
        board = set_text(Board(k=12), " ".join(story))
        five.append(_timed(drafter.draft, board))
        board = take_results(board, drafter.draft(board))
        assert all(panel.frame.background for panel in board.panels)
        one.append(_timed(drafter.draft, set_text(board, " ".join([*story[:2], f"At dusk, {story[2]}", *story[3:]]))))
    index, truth = drafter.resources.index(), np.load(home() / "truth.npz")
    assert isinstance(index.pictures, Listing)
    found = index.pictures.ids[index.nearest(truth["queries"], 10)]
    recall = np.mean([np.isin(exact, ours).mean() for exact, ours in zip(truth["ids"], found, strict=True)])
    return {"five": median(five), "one": median(one), "recall": float(recall), "peak": _memory(os.getpid(), "VmHWM")}


def empty_window() -> Findings:
    from PySide6.QtWidgets import QApplication, QMainWindow

    application, window = QApplication([]), QMainWindow()
    window.show()
    application.processEvents()
    return {"at": time.time()}


def launch() -> Findings:
    """The real start-up, until its first paint."""
    from PySide6.QtWidgets import QApplication

    from storyboarder.cli import main

    def painted(*_: object) -> None:
        QApplication.processEvents()
        findings["at"] = time.time()
        QApplication.closeAllWindows()

    findings: Findings = {}
    setattr(QApplication, "exec", painted)  # noqa: B010 (importing unittest.mock would add a tenth to the time)
    main([])
    return findings


def typing_while_indexing(stories: str, folder: str) -> Findings:
    user = _User()
    idle_stall = user.longest_stall(lambda: user.rest(2))
    user.window.indexer.add(Path(folder))
    user.wait(lambda: user.window.indexer.is_searchable and bool(user.window.indexer.folders))
    sentences = [sentence for story in json.loads(stories) for sentence in story]
    busy: list[float] = []
    stall = user.longest_stall(lambda: busy.extend(map(user.type, sentences[:5])))
    assert user.window.indexer.is_busy
    user.window.indexer.pause()
    user.window.editor.clear()
    idle = list(map(user.type, sentences[5:10]))
    user.window.stop_work()
    return {"stall": stall, "idle stall": idle_stall, "busy": median(busy), "idle": median(idle)}


def browsing(stories: str) -> Findings:
    """Types a story, searches, then scrolls the whole library."""
    import multiprocessing

    user = _User()
    pane, bar = user.window.library, user.window.library.grid.verticalScrollBar()
    for sentence in json.loads(stories)[0]:
        user.type(sentence)
    everything = len(pane.grid.tiles.listing or ())
    pane.search.setText("a dog on a beach")
    user.wait(lambda: len(pane.grid.tiles.listing or ()) < everything)
    pane.search.clear()
    user.wait(lambda: len(pane.grid.tiles.listing or ()) == everything and not user.window.indexer.is_busy)

    def scroll() -> None:
        for step in range(300):
            bar.setValue(bar.maximum() * step // 300)
            user.rest(0.016)

    stall = user.longest_stall(scroll)
    processes = [os.getpid(), *(child.pid or 0 for child in multiprocessing.active_children())]
    findings = {"stall": stall, "memory": sum(_memory(process, "VmRSS") for process in processes)}
    user.window.stop_work()
    return findings


class _User:
    """Drives a real window as a person would, and times it."""

    def __init__(self) -> None:
        from PySide6.QtWidgets import QApplication

        from storyboarder.ui import application, theme

        theme.apply(QApplication([]))
        self.window: Window = application.opened_on(None)
        self.window.resize(1366, 768)
        self.window.show()
        self.wait(lambda: bool(self.window.scheduler.device))

    def rest(self, seconds: float) -> None:
        from PySide6.QtCore import QEventLoop, QTimer

        loop = QEventLoop()
        QTimer.singleShot(round(1000 * seconds), loop.quit)
        loop.exec()

    def wait(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + 300
        while not condition():
            assert time.monotonic() < deadline
            self.rest(0.01)

    def type(self, sentence: str) -> float:
        """Returns the seconds from the last key to the frame."""
        from PySide6.QtTest import QTest

        for key in f"{sentence} ":
            self.rest(0.04)
            QTest.keyClicks(self.window.editor, key)
        return _timed(self.wait, lambda: not any(entry.is_stale for entry in self.window.document.board.entries))

    def longest_stall(self, work: Callable[[], object]) -> float:
        """The longest that a 2 ms timer waits."""
        from PySide6.QtCore import Qt, QTimer

        ticks, timer = [time.perf_counter()], QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
        timer.start()
        work()
        timer.stop()
        return max(later - earlier for earlier, later in pairwise(ticks))


def _timed(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def _memory(process: int, kind: str) -> float:
    """A line of the process's status, in GB. It works only on Linux."""
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(kind)) * 1024 / 1e9


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
