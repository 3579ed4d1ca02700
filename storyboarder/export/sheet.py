"""Sets a heading and rows of panels, for the PDF and the PNG sheet. Lengths are tenths of a point.

The pictures are left to the caller, which is told where they go: the PDF stores its own JPEGs.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter, QPen

from storyboarder.board.model import Entry
from storyboarder.board.panel import Panel
from storyboarder.board.revisions import Mark
from storyboarder.export.change_list import MARK_COLOURS, mark_width, paint_mark
from storyboarder.export.grid import COLUMN_GAP, Grid
from storyboarder.export.job import Job
from storyboarder.export.letterhead import Letterhead
from storyboarder.export.lettering import words_on_frames
from storyboarder.export.page_style import INK, MARGIN, SOFT, advance
from storyboarder.export.plates import export_plate
from storyboarder.painting.fonts import font
from storyboarder.render.panels import render_panel
from storyboarder.render.stage.messages import Quality
from storyboarder.render.text import Line, height_of, paint_lines, wrap, write
from storyboarder.render.watermark import paint_watermark

WORDS = frozenset({"scene", "details", "action", "dialogue", "notes"})  # The fields that are wrapped into lines.
_RULE = QColor("#9a9da3")
_BORDER = 5
_MARKED_BORDER = 22


class Slot(NamedTuple):
    """Where a picture goes."""

    panel: Panel
    box: QRectF
    page: QRectF | None = None  # What the watermark runs across, if not this picture alone.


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
        self._letterhead = Letterhead(job, self.width) if "title" in fields else None
        self.top = MARGIN + (self._letterhead.height + 200 if self._letterhead else 0)

    def texts(self) -> Iterator[str]:
        """Yields all of the user's text that will be printed."""
        job = self._job
        yield from (job.title, *job.credits) if self._letterhead else ()
        yield from words_on_frames(job)
        yield from (change.words for change in job.changes.listed(job.board)) if job.changes else ()
        for entry in job.board.entries:
            yield entry.number + self._details(entry)
            yield from (text for text, _, _ in self._paragraphs(entry, self._job.board.scene_title(entry.beat), 100))

    def row(self, first: int, grid: Grid, opens_page: bool = False) -> Row:
        indices = range(first, min(first + grid.columns, len(self._job.board.entries)))
        cells = [self._cell(index, grid, opens_page and index == first) for index in indices]
        has_label = self._fields & {"number", "duration", "details"} or any(self._mark(cell.entry) for cell in cells)
        return Row(cells, grid, label_height(grid.text) if has_label else 0)

    def paint_heading(self, painter: QPainter) -> None:
        if self._letterhead:
            self._letterhead.paint(painter)

    def paint_row(self, painter: QPainter, row: Row, top: float) -> list[Slot]:
        grid, slots = row.grid, []
        inset = 0 if grid.is_beside or grid.columns > 1 else (grid.cell - grid.text_width) / 2
        for column, cell in enumerate(row.cells):
            left = MARGIN + inset + column * (grid.cell + COLUMN_GAP)
            label = QRectF(left + grid.indent, top + row.words_top, grid.text_width, row.label)
            if not row.is_continued:
                box = QRectF(left, top, grid.frame, grid.frame_height)
                slots += _paint_frame(painter, cell.entry, box, self._mark(cell.entry))
                self._paint_label(painter, cell, label, grid.text)
            elif cell.lines:
                write(painter, label, f"{cell.entry.number}, continued", font(grid.text, bold=True), SOFT)
            paint_lines(painter, cell.lines, label.left(), label.bottom())
        return slots

    def _cell(self, index: int, grid: Grid, opens_page: bool) -> Cell:
        board = self._job.board
        entry = board.entries[index]
        heading, details = board.scene_title(entry.beat), self._details(entry)
        if heading and index and board.entries[index - 1].beat.scene == entry.beat.scene:
            heading = f"{heading} (CONT’D)" if opens_page else ""
        paragraphs = self._paragraphs(entry, heading, grid.text)
        room = grid.text_width - self._details_indent(entry, grid.text) - 4 * grid.text
        if advance(details, _small(grid.text)) > room:
            paragraphs, details = [(details, _small(grid.text), SOFT), *paragraphs], ""
        return Cell(entry, details, [line for paragraph in paragraphs for line in wrap(*paragraph, grid.text_width)])

    def _details(self, entry: Entry) -> str:
        return str(entry.panel.details) if "details" in self._fields else ""

    def _paragraphs(self, entry: Entry, heading: str, size: int) -> list[tuple[str, QFont, QColor]]:
        parts = [("scene", heading, font(round(0.92 * size), bold=True), INK)]
        if transition := entry.panel.transition:
            parts.append(("details", transition.style.upper(), _small(size), SOFT))
        parts.append(("action", entry.beat.action, font(size), INK))
        for speech in entry.beat.dialogue:
            parts += [("dialogue", speech.speaker, _small(size), SOFT), ("dialogue", speech.text, font(size), INK)]
        parts.append(("notes", _notes(entry.panel), font(size, italic=True), SOFT))
        return [(text, face, colour) for field, text, face, colour in parts if field in self._fields]

    def _mark(self, entry: Entry) -> Mark | None:
        change = self._job.changes.by_panel.get(entry.panel.id) if self._job.changes else None
        return change.mark if change else None

    def _details_indent(self, entry: Entry, size: int) -> float:
        mark = self._mark(entry)
        return self._number_width(entry, size) + (mark_width(mark, size) + 0.6 * size if mark else 0)

    def _number_width(self, entry: Entry, size: int) -> float:
        return advance(entry.number, _large(size)) + 0.7 * size if "number" in self._fields else 0

    def _paint_label(self, painter: QPainter, cell: Cell, box: QRectF, size: int) -> None:
        entry = cell.entry
        if "number" in self._fields:
            write(painter, box, entry.number, _large(size), INK)
        if mark := self._mark(entry):
            paint_mark(painter, QPointF(box.left() + self._number_width(entry, size), box.center().y()), mark, size)
        write(painter, box.adjusted(self._details_indent(entry, size), 0, 0, 0), cell.details, _small(size), SOFT)
        if "duration" in self._fields:
            seconds = f"{entry.duration:.2f}".removesuffix("0")
            write(painter, box, f"{seconds} s", font(round(0.9 * size)), SOFT, Qt.AlignmentFlag.AlignRight)


def label_height(size: int) -> float:
    return 1.6 * size


def _notes(panel: Panel) -> str:
    """The crew reads what the client was told too, unless its own notes say the same."""
    own = panel.notes.strip()
    known = set(own.split("\n"))
    told = "\n".join(line for line in panel.client_notes.strip().split("\n") if line not in known)
    return f"{own}\nFor the client: {told}".strip() if told.strip() else own


def _paint_frame(painter: QPainter, entry: Entry, box: QRectF, mark: Mark | None) -> list[Slot]:
    """Paints an empty frame's box, to draw in by hand. Any other frame is left to the caller, as a slot."""
    if mark:
        painter.setPen(QPen(MARK_COLOURS[mark], _MARKED_BORDER, j=Qt.PenJoinStyle.MiterJoin))
        painter.drawRect(box.adjusted(-8, -8, 8, 8))
    if not entry.panel.frame.is_empty or entry.panel.frame.overlays or entry.panel.end_framing:
        return [Slot(entry.panel, box)]
    painter.setPen(QPen(_RULE, _BORDER, j=Qt.PenJoinStyle.MiterJoin))
    painter.drawRect(box)
    return []


def picture_for(job: Job, slot: Slot, pixels_a_unit: float, quality: Quality = "final") -> QImage:
    """The border is part of the image, because a separate line would show unevenly beside it."""
    width = max(1, round(slot.box.width() * pixels_a_unit))
    image = render_panel(job.board, slot.panel, job.media, width, plate=export_plate(job, slot.panel, width, quality))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(INK, 2 * _BORDER * pixels_a_unit, j=Qt.PenJoinStyle.MiterJoin))
        painter.drawRect(QRectF(image.rect()))
        painter.scale(pixels_a_unit, pixels_a_unit)
        painter.translate(-slot.box.topLeft())
        paint_watermark(painter, slot.page or slot.box, job.board.paperwork.watermark)
    return image


def _small(size: int) -> QFont:
    return font(round(0.86 * size), bold=True)


def _large(size: int) -> QFont:
    return font(round(1.15 * size), bold=True)
