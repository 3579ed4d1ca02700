"""Times five sentences on their way to five sketches on screen, in a real window: python benchmarks/five_sentences.py

Each story is put in all at once, which is the slowest way to type it. The models are warm, and the story is new.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

from watched_window import Span, frames_shown, is_at_rest, open_window, wait

from storyboarder.ui.commands.file_menu import SAMPLE
from storyboarder.ui.window import Window

_SENTENCES = Path(__file__).with_name("sketch-sentences.txt")
_STORIES = 7


def tell(window: Window, story: str) -> tuple[Span, Span]:
    """Until the five frames show, and from then until their alternatives do."""
    wait(lambda: not window.document.board.panels, after=window.editor.clear)
    frames = wait(lambda: frames_shown(window) == [True] * 5, after=partial(window.editor.insertPlainText, story))
    return frames, wait(partial(is_at_rest, window))


def report(name: str, spans: Sequence[Span]) -> None:
    clocks = [span.clock for span in spans]
    cpu, stall = median(span.cpu for span in spans), max(span.stall for span in spans)
    times = f"median {median(clocks):.2f} s, at worst {max(clocks):.2f} s"
    print(f"{name}: {times}; {cpu:.2f} s of CPU; longest stall {1000 * stall:.0f} ms")


def main() -> None:
    sentences = _SENTENCES.read_text().splitlines()
    stories = [" ".join(sentences[first : first + 5]) for first in range(0, 5 * _STORIES, 5)]
    with open_window() as window:
        print(f"The sample, models cold: {tell(window, SAMPLE.read_text())[0]}")
        new = [tell(window, story) for story in stories]
        report("Five frames on screen", [frames for frames, _ in new])
        report("Then their alternatives", [alternatives for _, alternatives in new])
        window.document.edit("Look", replace(window.document.board, look="grey"))
        report("Five frames, drawn again in grey (baseline)", [wait(lambda: all(frames_shown(window)))])


if __name__ == "__main__":
    main()
