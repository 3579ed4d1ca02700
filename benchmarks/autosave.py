"""What an autosave costs on a whole film, as a ratio to five panels of it.

    python benchmarks/autosave.py SCRIPT [--sketches]

Every panel has a chosen picture with a small copy, and twelve alternatives. With `--sketches`, each has a 3-D sketch
instead, and every tenth its alternatives too. A save covers the file and its backup.
"""

import hashlib
import os
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from storyboarder.board import edits, story_edits
from storyboarder.board.frame import Alternative, Picture
from storyboarder.board.model import Board
from storyboarder.board.request import DraftResult
from storyboarder.board.results import take_alternatives, take_results
from storyboarder.board.source_info import SKETCH
from storyboarder.drafting.drafter import Drafter
from storyboarder.progress import silent
from storyboarder.sources.resources import Resources
from storyboarder.storage.media import MediaStore
from storyboarder.storage.saver import BoardSaver
from storyboarder.story.reading import read_file

Edit = Callable[[Board, int], Board]
_ROUNDS = 25


def filled(text: str, media: MediaStore) -> Board:
    def picture(name: str) -> Picture:
        return Picture("library", hashlib.sha256(name.encode()).hexdigest(), f"/pictures/location scout/{name}.jpg")

    board, results = story_edits.set_text(Board(k=12), text), []
    for entry in board.entries:
        found = [picture(f"{entry.panel.id}-{rank}") for rank in range(12)]
        results.append(entry.request.result(Alternative(frame, 0.5) for frame in found))
        media.add(found[0].digest, os.urandom(20_000))
    return take_results(board, DraftResult(tuple(results)))


def sketched(text: str, media: MediaStore) -> Board:
    drafter, board = Drafter(Resources(silent)), story_edits.set_text(Board(source=SKETCH.name, k=12), text)
    ids = [panel.id for panel in board.panels]
    board = take_results(board, drafter.draft_frames(board, set(ids)))
    return take_alternatives(board, drafter.draft_alternatives(board, ids[::10]))


def note(board: Board, turn: int) -> Board:
    return edits.change(board, [board.panels[turn * 97 % len(board.panels)].id], notes=f"Take {turn}")


def type_a_letter(board: Board, turn: int) -> Board:
    """Near the top, where it moves every later beat."""
    text, at = board.story.text, board.story.beats[1].end - 2
    return story_edits.set_text(board, f"{text[:at]}e{text[at:]}")


def saver_of(board: Board, media: MediaStore, path: Path) -> BoardSaver:
    saver = BoardSaver(board, media)
    saver.save_as(path)
    while saver.is_due:
        saver.save()
    return saver


def longest_stall(work: Callable[[], object]) -> float:
    """How long this thread, standing for the window's, is kept waiting while another works."""
    thread, longest = threading.Thread(target=work), 0.0
    last = time.perf_counter()
    thread.start()
    while thread.is_alive():
        time.sleep(0.001)
        longest, last = max(longest, time.perf_counter() - last), time.perf_counter()
    return longest


def main(script: str, *flags: str) -> None:
    media, fill = MediaStore(), sketched if "--sketches" in flags else filled
    film = fill(read_file(Path(script)).text, media)
    boards = [fill(film.story.text[: film.story.beats[4].end], media), film]
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["STORYBOARDER_HOME"] = scratch
        savers = [saver_of(board, media, Path(scratch, f"{len(board.panels)}.sbrd")) for board in boards]
        for name, edit in {"A note": note, "A letter typed": type_a_letter}.items():
            wall: list[list[float]] = [[], []]
            cpu: list[list[float]] = [[], []]
            for turn in range(_ROUNDS):
                for side, saver in enumerate(savers):
                    boards[side] = edit(boards[side], turn)
                    saver.follow(boards[side], "", is_work=True)
                    start, used = time.perf_counter(), time.process_time()
                    saver.save()
                    wall[side].append(time.perf_counter() - start)
                    cpu[side].append(time.process_time() - used)
                    if saver.failure:
                        raise saver.failure
            for clock, times in {"elapsed": wall, "CPU": cpu}.items():
                few, many = (1000 * statistics.median(side) for side in times)
                sizes = f"{few:.1f} ms on {len(boards[0].panels)} panels, {many:.1f} ms on {len(film.panels):,}"
                print(f"{name}, {clock}: {sizes}; ratio {many / few:.1f}")
        redrafted = replace(film, panels=tuple(replace(panel, drafted_for=None) for panel in film.panels))
        savers[1].follow(redrafted, "", is_work=True)
        stall = longest_stall(savers[1].save)
        print(f"While every panel is saved at once, another thread waits at most {1000 * stall:.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
