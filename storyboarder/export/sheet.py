"""Lays panels out in rows under a heading, for the PDF and the PNG sheet. Lengths are tenths of a point."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from storyboarder.board.model import Board, Shot, running_time
from storyboarder.board.stills import Stills
from storyboarder.progress import counted
from storyboarder.render.fonts import font
from storyboarder.render.panels import render_panel
from storyboarder.render.text import Line, wrap

MARGIN = 400
HEADING = 520
ROW_GAP = 240
_COLUMN_GAP = 220
_LABEL = 220  # the line under a frame, with its number and duration
_TEXT = 105
_SPEAKER = 90
_INK, _SOFT, _RULE = QColor("#1b1c1e"), QColor("#64676c"), QColor("#9a9da3")
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class Row:
    shots: Sequence[Shot]
    lines: Sequence[Sequence[Line]]  # for each shot
    frame_height: float  # 0 in a row that only continues long text

    @property
    def height(self) -> float:
        return self.frame_height + _LABEL + max(sum(line.height for line in lines) for lines in self.lines)


class Sheet:
    def __init__(self, board: Board, stills: Stills, title: str, width: float, columns: int):
        self._board = board
        self._stills = stills
        self._title = " ".join(title.split())
        self._width = width - 2 * MARGIN
        self._columns = columns
        self._cell = (self._width - (columns - 1) * _COLUMN_GAP) / columns

    def rows(self, tallest: float = 1e9) -> Iterator[Row]:
        """Text is never clipped: a row grows with it, and past `tallest` it goes on in another."""
        shots = self._board.shots
        headings = self._scene_headings()
        for first in range(0, len(shots), self._columns):
            group = shots[first : first + self._columns]
            lines = [self._lines(shot, headings.get(shot.panel.id, "")) for shot in group]
            frame_height = self._cell / self._board.aspect
            line_height = max(line.height for column in lines for line in column)
            while any(lines):
                room = max(1, int((tallest - frame_height - _LABEL) / line_height))
                yield Row(group, [column[:room] for column in lines], frame_height)
                lines, frame_height = [column[room:] for column in lines], 0

    def paint_heading(self, painter: QPainter) -> None:
        summary = f"{counted(len(self._board.shots), 'panel')}  ·  {running_time(self._board.duration)}"
        box = QRectF(MARGIN, MARGIN - 40, self._width, 300)
        room = self._width - QFontMetricsF(font(_TEXT)).horizontalAdvance(summary) - _COLUMN_GAP
        size = next((s for s in (200, 160, 120) if self._width_of_title(s) <= room), 120)
        title = QFontMetricsF(font(size, bold=True)).elidedText(self._title, Qt.TextElideMode.ElideRight, room)
        _write(painter, box, title, size, _INK, _LEFT, bold=True)
        _write(painter, box, summary, _TEXT, _SOFT, _RIGHT)
        painter.fillRect(QRectF(MARGIN, box.bottom() + 20, self._width, 8), _INK)

    def paint_page_number(self, painter: QPainter, text: str, bottom: float) -> None:
        _write(painter, QRectF(MARGIN, bottom - MARGIN, self._width, 160), text, 90, _SOFT, _RIGHT)

    def paint_row(self, painter: QPainter, row: Row, top: float, pixels_a_unit: float) -> None:
        for column, (shot, lines) in enumerate(zip(row.shots, row.lines, strict=True)):
            x = MARGIN + column * (self._cell + _COLUMN_GAP)
            label = QRectF(x, top + row.frame_height + 30, self._cell, _LABEL - 40)
            if row.frame_height:
                self._paint_frame(painter, shot, QRectF(x, top, self._cell, row.frame_height), pixels_a_unit)
                _write(painter, label, shot.number, 120, _INK, _LEFT, bold=True)
                _write(painter, label, f"{shot.duration:.1f} s", 95, _SOFT, _RIGHT)
            elif lines:
                _write(painter, label, f"{shot.number}, continued", _TEXT, _SOFT, _LEFT, bold=True)
            y = top + row.frame_height + _LABEL
            for line in lines:
                line.paint(painter, x, y)
                y += line.height

    def _width_of_title(self, size: int) -> float:
        return QFontMetricsF(font(size, bold=True)).horizontalAdvance(self._title)

    def _scene_headings(self) -> dict[str, str]:
        """By the id of each scene's first panel."""
        first = {shot.beat.scene: shot.panel.id for shot in reversed(self._board.shots)}
        return {panel: self._board.story.scenes[scene] for scene, panel in first.items() if scene is not None}

    def _lines(self, shot: Shot, scene_heading: str) -> list[Line]:
        lines = wrap(scene_heading, font(_TEXT, bold=True), _INK, self._cell)
        lines += wrap(str(shot.panel.details), font(_SPEAKER, bold=True), _SOFT, self._cell)
        lines += wrap(shot.beat.action if shot.beat.caption else " ", font(_TEXT), _INK, self._cell)
        for speech in shot.beat.dialogue:
            lines += wrap(speech.speaker, font(_SPEAKER, bold=True), _SOFT, self._cell)
            lines += wrap(speech.text, font(_TEXT), _INK, self._cell)
        return lines + wrap(shot.panel.notes.strip(), font(_TEXT, italic=True), _SOFT, self._cell)

    def _paint_frame(self, painter: QPainter, shot: Shot, box: QRectF, pixels_a_unit: float) -> None:
        if shot.panel.frame or shot.panel.marks or shot.panel.move:
            width = round(box.width() * pixels_a_unit)
            painter.drawImage(box, render_panel(self._board, shot.panel, self._stills, width))
        painter.setPen(QPen(_INK if shot.panel.frame else _RULE, 6, j=Qt.PenJoinStyle.MiterJoin))
        painter.drawRect(box)


def _write(
    painter: QPainter, box: QRectF, text: str, size: int, colour: QColor, align: Qt.AlignmentFlag, bold: bool = False
) -> None:
    painter.setFont(font(size, bold))
    painter.setPen(colour)
    painter.drawText(box, align | Qt.AlignmentFlag.AlignAbsolute, text)
