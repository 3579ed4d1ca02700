"""Sets a heading and rows of panels, for the PDF and the PNG sheet. Lengths are tenths of a point.

The pictures are left to the caller, which is told where they go: the PDF stores its own JPEGs.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPen

from storyboarder.board.model import Entry
from storyboarder.board.panel import Panel
from storyboarder.board.timing import running_time
from storyboarder.export.grid import COLUMN_GAP, Grid
from storyboarder.export.job import Job
from storyboarder.export.plates import export_plate
from storyboarder.painting.fonts import font
from storyboarder.progress import counted
from storyboarder.render.panels import render_panel
from storyboarder.render.text import Line, height_of, paint_lines, wrap, write

MARGIN = 380
INK, SOFT = QColor("#1b1c1e"), QColor("#5f6267")
WORDS = frozenset({"scene", "details", "action", "dialogue", "notes"})  # The fields that are wrapped into lines.
_RULE = QColor("#9a9da3")
_BORDER = 5
_TITLE_LINES = 4


class Slot(NamedTuple):
    """Where a picture goes."""

    panel: Panel
    box: QRectF


@dataclass(frozen=True)
class Cell:
    """One panel's text, broken into lines."""

    entry: Entry
    details: str  # The shot's details, if they fit in the line with its number.
    lines: Sequence[Line]


@dataclass(frozen=True)
class Row:
    """The cells that stand side by side."""

    cells: Sequence[Cell]
    grid: Grid
    label: float  # The height of the line with a shot's number and duration.
    is_continued: bool = False  # It has no frames, only the rest of a long text.

    @property
    def words_top(self) -> float:
        return 0 if self.grid.is_beside or self.is_continued else self.grid.frame_height + 0.35 * self.grid.text

    @property
    def height(self) -> float:
        words = self.words_top + self.label + max(height_of(cell.lines) for cell in self.cells)
        return words if self.is_continued else max(words, self.grid.frame_height)

    def parts(self, tallest: float) -> Iterator["Row"]:
        """Cuts the row between lines into rows no taller than `tallest`."""
        if self.height <= tallest:
            yield self
            return
        line_height = max(line.height for cell in self.cells for line in cell.lines)
        row, start = self, 0
        while start < max(len(cell.lines) for cell in self.cells):
            end = start + max(0, int((tallest - row.words_top - row.label) / line_height))
            yield replace(row, cells=[replace(cell, lines=cell.lines[start:end]) for cell in self.cells])
            row, start = replace(self, label=label_height(self.grid.text), is_continued=True), end


class Sheet:
    """Measures and paints the title and the rows, for a page of a given width."""

    def __init__(self, job: Job, width: float, fields: frozenset[str]):
        self.width = width - 2 * MARGIN
        self._job, self._fields = job, fields
        self._summary = f"{counted(len(job.board.entries), 'panel')}  ·  {running_time(job.board.duration)}"
        self._title = self._set_title() if "title" in fields else []
        self.top = MARGIN + (height_of(self._title) + 200 if self._title else 0)

    def texts(self) -> Iterator[str]:
        """Yields all of the user's text that will be printed."""
        yield self._job.title if self._title else ""
        for entry in self._job.board.entries:
            yield entry.number + self._details(entry)
            yield from (text for text, _, _ in self._paragraphs(entry, self._job.board.scene_title(entry.beat), 100))

    def row(self, first: int, grid: Grid, opens_page: bool = False) -> Row:
        indices = range(first, min(first + grid.columns, len(self._job.board.entries)))
        cells = [self._cell(index, grid, opens_page and index == first) for index in indices]
        return Row(cells, grid, label_height(grid.text) if self._fields & {"number", "duration", "details"} else 0)

    def paint_heading(self, painter: QPainter) -> None:
        if self._title:
            bottom = paint_lines(painter, self._title, MARGIN, MARGIN - 40)
            box = QRectF(MARGIN, bottom - 170, self.width, 150)
            write(painter, box, self._summary, font(95), SOFT, Qt.AlignmentFlag.AlignRight)
            painter.fillRect(QRectF(MARGIN, bottom + 40, self.width, 8), INK)

    def paint_row(self, painter: QPainter, row: Row, top: float) -> list[Slot]:
        grid, slots = row.grid, []
        inset = 0 if grid.is_beside or grid.columns > 1 else (grid.cell - grid.text_width) / 2
        for column, cell in enumerate(row.cells):
            left = MARGIN + inset + column * (grid.cell + COLUMN_GAP)
            label = QRectF(left + grid.indent, top + row.words_top, grid.text_width, row.label)
            if not row.is_continued:
                slots += _paint_frame(painter, cell.entry, QRectF(left, top, grid.frame, grid.frame_height))
                self._paint_label(painter, cell, label, grid.text)
            elif cell.lines:
                write(painter, label, f"{cell.entry.number}, continued", font(grid.text, bold=True), SOFT)
            paint_lines(painter, cell.lines, label.left(), label.bottom())
        return slots

    def _set_title(self) -> list[Line]:
        """A long title is set smaller, and then on more lines. Only the cover has all of a very long one."""
        room = self.width - _advance(self._summary, font(95)) - COLUMN_GAP
        size = next((s for s in (180, 150) if _advance(self._job.title, font(s, bold=True)) <= room), 120)
        metrics = QFontMetricsF(font(size, bold=True))
        title = metrics.elidedText(self._job.title, Qt.TextElideMode.ElideRight, _TITLE_LINES * room)
        return wrap(title, font(size, bold=True), INK, room)

    def _cell(self, index: int, grid: Grid, opens_page: bool) -> Cell:
        board = self._job.board
        entry = board.entries[index]
        heading, details = board.scene_title(entry.beat), self._details(entry)
        if heading and index and board.entries[index - 1].beat.scene == entry.beat.scene:
            heading = f"{heading} (CONT’D)" if opens_page else ""
        paragraphs = self._paragraphs(entry, heading, grid.text)
        room = grid.text_width - self._number_width(entry, grid.text) - 4 * grid.text
        if _advance(details, _small(grid.text)) > room:
            paragraphs, details = [(details, _small(grid.text), SOFT), *paragraphs], ""
        return Cell(entry, details, [line for paragraph in paragraphs for line in wrap(*paragraph, grid.text_width)])

    def _details(self, entry: Entry) -> str:
        return str(entry.panel.details) if "details" in self._fields else ""

    def _paragraphs(self, entry: Entry, heading: str, size: int) -> list[tuple[str, QFont, QColor]]:
        parts = [("scene", heading, font(round(0.92 * size), bold=True), INK)]
        parts.append(("action", entry.beat.action, font(size), INK))
        for speech in entry.beat.dialogue:
            parts += [("dialogue", speech.speaker, _small(size), SOFT), ("dialogue", speech.text, font(size), INK)]
        parts.append(("notes", entry.panel.notes.strip(), font(size, italic=True), SOFT))
        return [(text, face, colour) for field, text, face, colour in parts if field in self._fields]

    def _number_width(self, entry: Entry, size: int) -> float:
        return _advance(entry.number, _large(size)) + 0.7 * size if "number" in self._fields else 0

    def _paint_label(self, painter: QPainter, cell: Cell, box: QRectF, size: int) -> None:
        entry = cell.entry
        if "number" in self._fields:
            write(painter, box, entry.number, _large(size), INK)
        write(painter, box.adjusted(self._number_width(entry, size), 0, 0, 0), cell.details, _small(size), SOFT)
        if "duration" in self._fields:
            seconds = f"{entry.duration:.2f}".removesuffix("0")
            write(painter, box, f"{seconds} s", font(round(0.9 * size)), SOFT, Qt.AlignmentFlag.AlignRight)


def label_height(size: int) -> float:
    return 1.6 * size


def _paint_frame(painter: QPainter, entry: Entry, box: QRectF) -> list[Slot]:
    """Paints an empty frame's box, to draw in by hand. Any other frame is left to the caller, as a slot."""
    if not entry.panel.frame.is_empty or entry.panel.frame.overlays or entry.panel.end_framing:
        return [Slot(entry.panel, box)]
    painter.setPen(QPen(_RULE, _BORDER, j=Qt.PenJoinStyle.MiterJoin))
    painter.drawRect(box)
    return []


def picture_for(job: Job, slot: Slot, pixels_a_unit: float) -> QImage:
    """The border is part of the image, because a separate line would show unevenly beside it."""
    width = max(1, round(slot.box.width() * pixels_a_unit))
    image = render_panel(job.board, slot.panel, job.media, width, plate=export_plate(job, slot.panel, width))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(INK, 2 * _BORDER * pixels_a_unit, j=Qt.PenJoinStyle.MiterJoin))
        painter.drawRect(QRectF(image.rect()))
    return image


def _advance(text: str, face: QFont) -> float:
    return QFontMetricsF(face).horizontalAdvance(text)


def _small(size: int) -> QFont:
    return font(round(0.86 * size), bold=True)


def _large(size: int) -> QFont:
    return font(round(1.15 * size), bold=True)
