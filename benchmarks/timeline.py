"""What the timeline costs the GUI thread on a feature, beside a commercial. Each panel has a picture and a line.

python benchmarks/timeline.py [--panels 1700]
"""

import io
import os
import statistics
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PIL import Image
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from storyboarder.audio import stored
from storyboarder.board import edits, story_edits, timing_edits
from storyboarder.board.frame import Frame
from storyboarder.board.model import Board
from storyboarder.board.sound import SoundClip
from storyboarder.library.copies import import_picture
from storyboarder.storage.media import MediaStore
from storyboarder.ui import theme
from storyboarder.ui.timeline.grips import Pull, grip_at
from storyboarder.ui.window import Window

_REPEATS = 15


def made_up_board(panels: int, media: MediaStore) -> Board:
    board = story_edits.set_text(
        Board(source="none"), " ".join(f"Shot {n} goes by very slowly." for n in range(panels))
    )
    Image.radial_gradient("L").save(png := io.BytesIO(), "PNG")
    board = edits.change(
        board, [panel.id for panel in board.panels], frame=Frame(import_picture(png.getvalue(), media))
    )
    length = stored.store(media, "sound-line", [np.random.default_rng(0).normal(0, 0.1, (96_000, 1)).astype("f4")])
    clips = (SoundClip(p.id, "sound-line", "A line", "dialogue", length, p.beat, holds_beat=True) for p in board.panels)
    return timing_edits.toggle_transition(replace(board, clips=tuple(clips)), range(0, panels, 4))


def measure(window: Window, panels: int) -> dict[str, float]:
    """The median milliseconds of the thread's CPU time, with the window's repainting."""
    view, editor, media = window.timeline.view, window.timeline.editor, MediaStore()

    def cost(act: Callable[[int], object]) -> float:
        times = []
        for step in range(1, _REPEATS + 1):
            started = time.thread_time()
            act(step)
            QApplication.processEvents()
            times.append(time.thread_time() - started)
        return 1000 * statistics.median(times)

    def drag(step: int) -> None:
        if editor.grip is None:
            point = QPointF(view.shown.x_of(editor.document.board.starts[2]), view.shown.pictures.top() + 5)
            if grip := grip_at(view.shown, point, 0, None):
                editor.start_drag(grip)
        editor.drag(Pull(step / 10, None, False))

    def drop(step: int) -> None:
        drag(step)
        editor.end_drag()

    window.document.replace(made_up_board(panels, media), media)
    view.grab()
    while window.frame_cache.is_loading or view.waveforms.is_loading:
        time.sleep(0.05)
        QApplication.processEvents()
    costs = {"The playhead moves": cost(lambda step: editor.seek(0.6 + step / 60)), "A step of a drag": cost(drag)}
    costs["Its last step and the drop"] = cost(drop)
    costs["A zoom"] = cost(lambda step: view.zoom(1.1 if step % 2 else 1 / 1.1))
    costs["The whole board is painted"] = cost(lambda _: view.zoom_to_board())
    return costs


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--panels", type=int, default=1700)
    panels = parser.parse_args().panels
    with tempfile.TemporaryDirectory() as home:
        os.environ["STORYBOARDER_HOME"] = home
        theme.apply(QApplication(["timeline", "-platform", "offscreen"]))
        window = Window()
        window.resize(1366, 736)
        window.show()
        window.workspace.show_timeline(True)
        short, long = measure(window, 12), measure(window, panels)
        window.close_unasked()
    print(f"| ms | 12 panels | {panels:,} |\n| --- | --- | --- |")
    for work in short:
        print(f"| {work} | {short[work]:.0f} | {long[work]:.0f} |")


if __name__ == "__main__":
    main()
