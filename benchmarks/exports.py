"""How exports grow with a board: the CPU time and memory of a whole script against those of its first part.

    python benchmarks/exports.py SCRIPT [--first N] [--share 8] [--size PIXELS] [--only .pdf .mp4 ...]

Each export runs in a process of its own, after a small one that loads the libraries. Memory is how far the peak
rose from there. A ratio no higher than the boards' own means that the export grows no faster than the board.
On Linux, CPU time includes the rendering process. Where it is more than the clock's, both cores are in use.
"""

import multiprocessing
import resource
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

from processes import cpu_seconds

from storyboarder.errors import StoryboarderError
from storyboarder.export.exporter import export
from storyboarder.export.options import Options
from storyboarder.storage.opening import read_board
from storyboarder.story.parsing import parse
from storyboarder.story.reading import read_file

TARGETS = [".pdf", ".png", "/", ".mp4", ".gif", ".otio", ".xml", ".edl", ".csv"]


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def measure(path: Path, panels: int, ending: str, size: int | None) -> tuple[float, float, float, float]:
    """CPU seconds, seconds by the clock, the peak's rise in megabytes, and the megabytes written."""
    board, media, _ = read_board(path)
    options = Options(size=None if ending == ".png" else size)
    with tempfile.TemporaryDirectory() as warm, tempfile.TemporaryDirectory() as folder:
        export(replace(board, panels=board.panels[:1]), media, f"{warm}/out{ending}", "", options)
        cpu, clock, before = cpu_seconds(), time.perf_counter(), peak_megabytes()
        export(replace(board, panels=board.panels[:panels]), media, f"{folder}/out{ending}", "", options)
        written = sum(file.stat().st_size for file in Path(folder).rglob("*") if file.is_file())
        return cpu_seconds() - cpu, time.perf_counter() - clock, peak_megabytes() - before, written / 1e6


def main() -> None:
    parser = ArgumentParser()
    parser.add_argument("script", type=Path, help="it is sketched first, unless it is a board")
    parser.add_argument("--first", type=int, help="sketch only this many of the script's beats")
    parser.add_argument("--share", type=int, default=8, help="the short board is the first 1/N")
    parser.add_argument("--size", type=int, help="of frames and video")
    parser.add_argument("--only", nargs="+", choices=TARGETS, default=TARGETS)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        path = arguments.script if arguments.script.suffix == ".sbrd" else Path(scratch, "board.sbrd")
        if path != arguments.script:
            story = parse(read_file(arguments.script).text)
            text = story.text[: story.beats[: arguments.first][-1].end]
            draft = ["draft", "-", "--source", "sketch", "-k", "1", "-o", str(path)]
            subprocess.run([sys.executable, "-m", "storyboarder", *draft], input=text.encode(), check=True)
        board = read_board(path)[0]
        long, short = len(board.panels), len(board.panels) // arguments.share
        print(
            f"{long:,} panels to {short:,}: x{long / short:.1f}; in time, x{board.duration / board.starts[short]:.1f}"
        )
        print("| Export | CPU s, short | long | ratio | Clock s, long | Memory MB, short | long | Written MB |")
        print("| --- " * 8 + "|")
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
            for ending in arguments.only:
                try:
                    a, b = (
                        pool.submit(measure, path, count, ending, arguments.size).result() for count in (short, long)
                    )
                except StoryboarderError as error:
                    print(f"| {ending} | {error} |", flush=True)
                    continue
                times = f"{a[0]:.2f} | {b[0]:.2f} | {b[0] / a[0]:.1f} | {b[1]:.2f}"
                print(f"| {ending} | {times} | {a[2]:.0f} | {b[2]:.0f} | {b[3]:.1f} |", flush=True)


if __name__ == "__main__":
    main()
