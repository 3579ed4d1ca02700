"""The whole board as one PNG sheet."""

import math
from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from storyboarder.errors import StoryboarderError
from storyboarder.export.change_list import ChangeList
from storyboarder.export.grid import ROW_GAP, Grid, cell_width
from storyboarder.export.job import Job
from storyboarder.export.lettering import warn_of_missing_fonts
from storyboarder.export.page_style import MARGIN
from storyboarder.export.sheet import WORDS, Sheet, picture_for
from storyboarder.files import replacing
from storyboarder.painting.pixels import SMOOTH, as_png
from storyboarder.progress import Progress
from storyboarder.render.watermark import paint_watermark

_COLUMN = 2600
_TEXT = 105
_PIXELS_A_UNIT = 0.3
_FEWEST_PIXELS_A_UNIT = 0.1  # Below this, the text cannot be read.
_MAX_PIXELS = 80_000_000  # Many viewers refuse more.
_MAX_SIDE = 32_000  # Qt paints no further.


def write(job: Job, path: Path) -> None:
    contact = ContactSheet(job)
    warn_of_missing_fonts(job, contact.sheet.texts())
    image = contact.paint(contact.scale(), contact.height)
    job.report(Progress("Saving the sheet"))
    with replacing(path) as temporary:
        temporary.write_bytes(as_png(image))


class ContactSheet:
    """Lays all the panels out in one picture, about as many across as down."""

    def __init__(self, job: Job):
        self._job, options, count = job, job.options, len(job.board.entries)
        columns = 2 if count in (1, 2, 4) else max(3, round(math.sqrt(count)))
        if options.size:
            columns = max(1, min(columns, int((options.size / _FEWEST_PIXELS_A_UNIT - 2 * MARGIN) / _COLUMN)))
        self.width = columns * _COLUMN + 2 * MARGIN
        self.sheet = Sheet(job, self.width, options.fields - WORDS if options.captions is False else options.fields)
        cell = cell_width(self.sheet.width, columns)
        grid = Grid(columns, -(-count // columns), cell, cell, job.board.aspect, _TEXT)
        self._rows = [self.sheet.row(first, grid) for first in job.tracked("Laying out", range(0, count, columns))]
        self.height = self.sheet.top + sum(row.height + ROW_GAP for row in self._rows) - ROW_GAP + MARGIN
        self._changes = ChangeList.of(job, self.sheet.width)
        self.height += self._changes.height + ROW_GAP if self._changes else 0

    def scale(self) -> float:
        """How many pixels there are to a unit of length."""
        most = min(math.sqrt(_MAX_PIXELS / (self.width * self.height)), _MAX_SIDE / self.height)
        size = self._job.options.size
        if most < (size / self.width if size else _FEWEST_PIXELS_A_UNIT):
            raise StoryboarderError("The board is too long for one PNG sheet; export a PDF or a folder of frames.")
        return size / self.width if size else min(_PIXELS_A_UNIT, most)

    def paint(self, scale: float, down_to: float) -> QImage:
        image = QImage(round(self.width * scale), round(down_to * scale), QImage.Format.Format_RGB32)
        image.fill("white")
        with QPainter(image) as painter:
            painter.setRenderHints(SMOOTH)
            painter.scale(scale, scale)
            self.sheet.paint_heading(painter)
            top, slots = self.sheet.top, []
            for row in self._job.tracked("Setting text", self._rows):
                if top < down_to:
                    slots += self.sheet.paint_row(painter, row, top)
                top += row.height + ROW_GAP
            if not slots:  # Otherwise each picture has the watermark.
                whole = QRectF(0, 0, self.width, self.height)
                paint_watermark(painter, whole, self._job.board.paperwork.watermark, is_on_paper=True)
            if self._changes and top < down_to:
                self._changes.paint(painter, top)
            pictures = self._job.drawn("Drawing the sheet", slots, lambda slot: picture_for(self._job, slot, scale))
            for slot, picture in zip(slots, pictures, strict=True):
                painter.drawImage(slot.box, picture)
        return image
