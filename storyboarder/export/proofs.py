"""Previews of exports, painted by the code that will make them."""

from typing import NamedTuple

from PySide6.QtGui import QImage, QPainter

from storyboarder.export.animatic import ShotPainter
from storyboarder.export.editing.stills import first_frame
from storyboarder.export.frames import file_names, frame_of
from storyboarder.export.job import Job
from storyboarder.export.pages import Pages
from storyboarder.export.png import ContactSheet
from storyboarder.export.sheet import picture_for
from storyboarder.export.timing import cuts, timecode
from storyboarder.painting.pixels import SMOOTH


class Proof(NamedTuple):
    """A preview of one page, frame or shot of an export."""

    image: QImage
    caption: str
    position: int = 0
    total: int = 1  # How many there are to look at.


def of_page(job: Job, pages: Pages, index: int, side: int) -> Proof:
    """Here and below, `side` is the proof's longer side, in pixels."""
    index, scale = min(index, len(pages) - 1), side / max(pages.width, pages.height)
    image = QImage(round(pages.width * scale), round(pages.height * scale), QImage.Format.Format_RGB32)
    image.fill("white")
    with QPainter(image) as painter:
        painter.setRenderHints(SMOOTH)
        painter.scale(scale, scale)
        for slot in job.tracked("Drawing", pages.paint(painter, index)):
            painter.drawImage(slot.box, picture_for(job, slot, scale))
    return Proof(image, f"Page {index + 1:,} of {len(pages):,}", index, len(pages))


def of_sheet(job: Job, side: int) -> Proof:
    sheet = ContactSheet(job)
    size = f"{round(sheet.width * sheet.scale())} × {round(sheet.height * sheet.scale())} px"
    shown = min(sheet.height, sheet.width)
    return Proof(sheet.paint(side / sheet.width, shown), size if shown == sheet.height else f"The top of {size}")


def of_frame(job: Job, index: int, side: int) -> Proof:
    entries = job.board.entries
    image = frame_of(job, _proof_size(job, side), entries[index], bool(job.options.captions))
    return Proof(image, f"{file_names(len(entries))[index]} of {len(entries):,}", index, len(entries))


def of_cut(job: Job, index: int, side: int, moving: bool) -> Proof:
    """A shot of the animatic if `moving`, and otherwise of a timeline."""
    edit, rate, size = cuts(job.board, job.options.rate), job.options.rate, _proof_size(job, side)
    entry, start = edit[index].entry, edit[index].start
    image = ShotPainter(job, entry, size).at(0) if moving else first_frame(job, size, entry)
    caption = f"Shot {entry.number} at {timecode(start, rate)} of {timecode(edit[-1].end, rate)}"
    return Proof(image, caption, index, len(edit))


def _proof_size(job: Job, side: int) -> tuple[int, int]:
    width, height = job.frame_size(side)
    scale = min(1, side / max(width, height))
    return round(width * scale), round(height * scale)
