"""Marks new and changed shots, and lists them with the omitted ones. Lengths are tenths of a point."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from storyboarder.board.revisions import ListedChange, Mark
from storyboarder.export.job import Job
from storyboarder.export.page_style import INK, MARGIN, SOFT, advance
from storyboarder.painting.fonts import font
from storyboarder.render.text import Line, height_of, paint_lines, wrap, write

MARK_COLOURS: dict[Mark, QColor] = {"New": QColor("#1e7d46"), "Changed": QColor("#c2410c"), "Omitted": SOFT}
_TEXT = 100
_ROW_GAP = 45


@dataclass(frozen=True)
class ChangeList:
    """A heading and a row for each of some changes."""

    heading: list[Line]
    rows: Sequence[tuple[ListedChange, list[Line]]]
    indent: float  # From the margin to the rows' words.

    @classmethod
    def of(cls, job: Job, width: float) -> "ChangeList | None":
        if not (changes := job.changes):
            return None
        listed = changes.listed(job.board)
        numbers = max(advance(change.number, font(_TEXT, bold=True)) for change in listed)
        indent = mark_width("Changed", _TEXT) + numbers + 2 * _TEXT
        rows = [(change, wrap(change.words, font(_TEXT), INK, width - indent)) for change in listed]
        return cls(wrap(changes.heading, font(125, bold=True), INK, width), rows, indent)

    @property
    def height(self) -> float:
        return height_of(self.heading) + sum(height_of(lines) + _ROW_GAP for _, lines in self.rows)

    def parts(self, tallest: float) -> list["ChangeList"]:
        """Cuts it between rows into lists no taller than `tallest`."""
        parts, first, height = [], 0, height_of(self.heading)
        for index, (_, lines) in enumerate(self.rows):
            if index > first and height + height_of(lines) + _ROW_GAP > tallest:
                parts.append(ChangeList(self.heading, self.rows[first:index], self.indent))
                first, height = index, height_of(self.heading)
            height += height_of(lines) + _ROW_GAP
        return [*parts, ChangeList(self.heading, self.rows[first:], self.indent)]

    def paint(self, painter: QPainter, top: float) -> None:
        top = paint_lines(painter, self.heading, MARGIN, top) + _ROW_GAP
        for change, lines in self.rows:
            paint_mark(painter, QPointF(MARGIN, top + 0.68 * _TEXT), change.mark, _TEXT)
            number = QRectF(MARGIN + mark_width("Changed", _TEXT) + _TEXT, top, 1, 1.36 * _TEXT)
            write(painter, number, change.number, font(_TEXT, bold=True), INK)
            top = paint_lines(painter, lines, MARGIN + self.indent, top) + _ROW_GAP


def mark_width(mark: Mark, size: int) -> float:
    return advance(mark.upper(), font(round(0.74 * size), bold=True)) + 0.7 * size


def paint_mark(painter: QPainter, left: QPointF, mark: Mark, size: int) -> None:
    """A word on a colour, so that it survives a black-and-white copy. `left` is the middle of its left edge."""
    box = QRectF(left.x(), left.y() - 0.56 * size, mark_width(mark, size), 1.12 * size)
    painter.fillRect(box, MARK_COLOURS[mark])
    face = font(round(0.74 * size), bold=True)
    write(painter, box, mark.upper(), face, QColor("white"), Qt.AlignmentFlag.AlignHCenter)
