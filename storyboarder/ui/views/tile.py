"""One panel with its number and caption: where its parts are, and how they are painted."""

import functools
from dataclasses import dataclass
from typing import ClassVar

from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPen

from storyboarder.board.model import Entry
from storyboarder.painting.fonts import font
from storyboarder.render.text import Line, wrap
from storyboarder.ui.controllers.frame_cache import FrameCache
from storyboarder.ui.theme import colour, icon

LOCK_HINT = "A locked frame stays when you retype or redraft"
PAD, HEADER, LINE = 7, 22, 17
_MIDDLE = Qt.AlignmentFlag.AlignVCenter


@dataclass(frozen=True)
class Tile:
    """A panel's geometry in a view. It is made afresh for each paint or click."""

    CAPTION_LINES: ClassVar[int] = 2

    entry: Entry
    corner: QPoint
    width: int
    aspect: float
    is_extra_shot: bool = False  # It is another shot of the previous panel's beat.

    @property
    def box(self) -> QRect:
        return QRect(self.corner, QPoint(self.corner.x() + self.width - 1, self.caption.bottom()))

    @property
    def header(self) -> QRect:
        return QRect(self.corner.x() + PAD, self.corner.y() + 2, self.width - 2 * PAD, HEADER - 2)

    @property
    def frame(self) -> QRect:
        width = self.header.width()
        return QRect(self.header.left(), self.corner.y() + HEADER + 2, width, round(width / self.aspect))

    @property
    def lock(self) -> QRect:
        return QRect(self.header.right() - 19, self.header.top(), 20, 20)

    @property
    def caption(self) -> QRect:
        return QRect(self.header.left(), self.frame.bottom() + 1, self.header.width(), self.CAPTION_LINES * LINE + 10)

    def paint(
        self, painter: QPainter, frame_cache: FrameCache, selected: bool, current: bool, is_drafting: bool
    ) -> None:
        panel = self.entry.panel
        waiting = is_drafting and self.entry.awaits_frame
        if selected:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour("raised"))
            painter.drawRoundedRect(self.box.adjusted(1, 0, -1, 0), 6, 6)
        self._paint_header(painter, selected, current)
        self._paint_caption(painter, selected)
        painter.setOpacity(0.5 if waiting and panel.frame.background else 1)
        frame_cache.paint(painter, self.frame, panel, "Looking…" if waiting else "No frame")
        painter.setOpacity(1)
        if panel.changed:
            tag(painter, self.frame.topLeft() + QPoint(4, 4), "Changed", colour("news"))
        if selected:
            outline(painter, self.frame, "accent", 2 if current else 1)

    def _paint_header(self, painter: QPainter, selected: bool, current: bool) -> None:
        panel, line = self.entry.panel, self.header.adjusted(1, 0, 0, 0)
        painter.setFont(font(14, bold=True))
        painter.setPen(colour("accent" if selected else "text"))
        painter.drawText(line, _MIDDLE, self.entry.number)
        line.setLeft(line.left() + painter.fontMetrics().horizontalAdvance(self.entry.number) + 9)
        painter.setFont(font(13))
        painter.setPen(colour("soft"))
        duration = f"{self.entry.duration:.1f} s"
        painter.drawText(line, _MIDDLE, duration)
        badge = self.lock.adjusted(3, 3, -3, -3)
        if panel.locked or (current and panel.frame.background):
            (icon("lock", "accent") if panel.locked else icon("lock-open-variant-outline", "faint")).paint(
                painter, badge
            )
        for glyph, shown in (("text", panel.notes or panel.client_notes), ("magnify", panel.search or panel.like)):
            if shown:
                badge.translate(-18, 0)
                icon(glyph).paint(painter, badge)
        if panel.weak and not panel.locked:  # The label stays off the picture, which may still be the best there is.
            line.setLeft(line.left() + painter.fontMetrics().horizontalAdvance(duration) + 9)
            words = "Weak match" if badge.left() - line.left() > 76 else "Weak"
            painter.setFont(font(12, bold=True))
            painter.setPen(colour("alarm"))
            painter.drawText(line, _MIDDLE, words)

    def _paint_caption(self, painter: QPainter, selected: bool) -> None:
        box, details = self.caption, str(self.entry.panel.details)
        lines = _elided_lines(details, box.width(), 1, True, colour("soft").rgb())
        words = "Another shot of the same beat" if self.is_extra_shot else self.entry.beat.caption[:400]
        ink = colour("faint" if self.is_extra_shot else "text" if selected else "soft")
        lines += _elided_lines(words, box.width(), self.CAPTION_LINES - len(lines), False, ink.rgb())
        for number, line in enumerate(lines):
            line.paint(painter, box.left(), box.top() + 5 + number * LINE)


def outline(painter: QPainter, box: QRect, tint: str, width: int = 2) -> None:
    painter.setPen(QPen(colour(tint), width, j=Qt.PenJoinStyle.MiterJoin))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(QRectF(box).adjusted(-width / 2, -width / 2, width / 2, width / 2))


def tag(painter: QPainter, corner: QPoint, text: str, fill: QColor) -> None:
    """Paints a word on a badge, over a picture."""
    painter.setFont(font(12, bold=True))
    box = QRect(corner.x(), corner.y(), painter.fontMetrics().horizontalAdvance(text) + 12, 18)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(fill)
    painter.drawRoundedRect(box, 3, 3)
    painter.setPen(QColor("white"))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def paint_scene_heading(painter: QPainter, box: QRect, heading: str, summary: str = "") -> None:
    painter.setFont(font(12, bold=True))
    painter.setPen(colour("text"))
    heading = painter.fontMetrics().elidedText(
        " ".join(heading[:200].splitlines()), Qt.TextElideMode.ElideRight, box.width()
    )
    painter.drawText(box, _MIDDLE, heading)
    rest = box.adjusted(painter.fontMetrics().horizontalAdvance(heading) + 8, 0, 0, 0)
    if summary and rest.width() > 0:
        painter.setFont(font(12))
        painter.setPen(colour("soft"))
        painter.drawText(rest, _MIDDLE, summary)
        rest.setLeft(rest.left() + painter.fontMetrics().horizontalAdvance(summary) + 8)
    if rest.width() > 0:
        painter.fillRect(rest.left(), rest.center().y() + 1, rest.width(), 1, colour("line"))


@functools.lru_cache(maxsize=500)
def _elided_lines(text: str, width: int, most: int, bold: bool, rgb: int) -> tuple[Line, ...]:
    """Wraps the text into at most `most` lines, and elides the last if need be."""
    text, style, ink = " ".join(text.split()), font(12 if bold else 13, bold), QColor(rgb)
    lines = wrap(text, style, ink, width)
    if len(lines) > most:
        cut = lines[0].layout.lineAt(most - 1).textStart()
        rest = text.encode("utf-16-le")[2 * cut :].decode("utf-16-le")
        last = QFontMetrics(style).elidedText(rest, Qt.TextElideMode.ElideRight, width - 4)
        lines[most - 1 :] = wrap(last, style, ink, width)[:1]
    return tuple(lines)
