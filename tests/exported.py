"""Exports a small board, and reads exports back."""

import av
import pypdfium2
import pytest
from PIL import Image, ImageSequence

from boards import coloured
from pictures import is_near
from storyboarder.board import edits
from storyboarder.board.timing_edits import set_transition
from storyboarder.board.transition import Transition
from storyboarder.export.exporter import export
from storyboarder.export.options import RATES, Options
from storyboarder.progress import silent
from storyboarder.storage.media import MediaStore

COLOURS = [(255, 0, 0), (0, 128, 0), (0, 0, 255)]


class Writer:
    """The first three panels are red, green and blue; any others have no frame."""

    def __init__(self, folder):
        self.folder, self.media = folder, MediaStore()

    def __call__(self, name, text="One. Two. Three.", change=lambda board: board, report=silent, **options):
        self.board = change(coloured(text, COLOURS, self.media))
        self.warnings = export(self.board, self.media, f"{self.folder}/{name}", "untitled", Options(**options), report)
        return self.folder / name


def pages(path):
    """Only the text that is really on each page."""
    return [" ".join(page.get_textpage().get_text_bounded().split()) for page in pypdfium2.PdfDocument(path)]


def colours_across(picture, y):
    row = [picture.getpixel((x, round(y * picture.height))) for x in range(picture.width)]
    found = [colour for pixel in row for colour in COLOURS if is_near(pixel, colour)]
    return list(dict.fromkeys(found))


def timed(*seconds):
    def change(board):
        for panel, duration in zip(board.panels, seconds, strict=True):
            board = edits.change(board, [panel.id], duration=duration)
        return board

    return change


def with_every_transition(board):
    """Two seconds each: up from black, a dissolve, a fade through black, and down to black."""
    board = timed(2, 2, 2)(board)
    for edge, style, length in [(0, "fade", 0.5), (1, "dissolve", 1), (2, "fade", 1), (3, "fade", 0.5)]:
        board = set_transition(board, edge, Transition(style, length))
    return board


def read_timeline(path, fps="24"):
    otio = pytest.importorskip("opentimelineio", reason="NOT TESTED: OpenTimelineIO has no wheel for this Python")
    return otio.adapters.read_from_file(str(path), **({"rate": float(RATES[fps])} if path.suffix == ".edl" else {}))


def watched(path):
    """The MP4's frames, or the GIF's."""
    if path.suffix == ".gif":
        return [frame.convert("RGB") for frame in ImageSequence.Iterator(Image.open(path))]
    with av.open(path) as video:
        return [frame.to_image() for frame in video.decode(video=0)]
