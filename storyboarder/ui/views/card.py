"""A panel in the strip: a tile with its alternatives."""

from dataclasses import dataclass
from typing import ClassVar

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QPainter

from storyboarder.board.frame import Alternative, Frame, is_same
from storyboarder.board.panel import Panel
from storyboarder.painting.fonts import font
from storyboarder.ui.controllers.frame_cache import FrameCache
from storyboarder.ui.theme import colour, icon
from storyboarder.ui.views.tile import HEADER, LINE, PAD, Tile, outline

SHOWN = 4  # How many alternatives show at a time, two by two.
_GAP, _PAGER = 4, 20
_SQUARISH = 1.2  # In narrower ratios the alternatives stand beside the frame.


@dataclass(frozen=True)
class Card(Tile):
    """A tile with a page of its alternatives under it, or beside it if the frame is narrow."""

    CAPTION_LINES: ClassVar[int] = 3

    page: int = 0  # Which page of the alternatives is showing.

    @classmethod
    def width_for(cls, height: int, aspect: float) -> int:
        room = height - PAD - HEADER - (cls.CAPTION_LINES * LINE + 10) - _PAGER - _GAP
        return int(room * aspect * (2 if aspect < _SQUARISH else 0.5)) + 2 * PAD

    @staticmethod
    def frame_at(corner: QPoint, width: int, aspect: float) -> QRect:
        width = (width - 2 * PAD - _GAP) // 2 if aspect < _SQUARISH else width - 2 * PAD
        return QRect(corner.x() + PAD, corner.y() + HEADER + 2, width, round(width / aspect))

    @property
    def box(self) -> QRect:
        return QRect(self.corner, QPoint(self.corner.x() + self.width - 1, self.pager.bottom() + 2))

    @property
    def frame(self) -> QRect:
        return self.frame_at(self.corner, self.width, self.aspect)

    @property
    def pager(self) -> QRect:
        top = max(self.slot(SHOWN - 1).bottom(), self.caption.bottom()) + 1
        return QRect(self.header.left(), top, self.header.width(), _PAGER)

    @property
    def pages(self) -> int:
        return -(-len(self.entry.panel.alternatives) // SHOWN)

    @property
    def alternatives(self) -> tuple[Alternative, ...]:
        """Those on the current page."""
        return self.entry.panel.alternatives[self.page * SHOWN : (self.page + 1) * SHOWN]

    @property
    def _half(self) -> int:
        return (self.header.width() - _GAP) // 2

    def slot(self, number: int) -> QRect:
        row, column = divmod(number, 2)
        if self.aspect < _SQUARISH:
            width, top = (self._half - _GAP) // 2, self.frame.top()
        else:
            width, top = self._half, self.caption.bottom() + 1
        height = round(width / self.aspect)
        left = self.header.right() + 1 - width - (0 if column else width + _GAP)
        return QRect(left, top + row * (height + _GAP), width, height)

    def alternative_at(self, point: QPoint) -> Alternative | None:
        return next((found for n, found in enumerate(self.alternatives) if self.slot(n).contains(point)), None)

    def paint_alternatives(
        self, painter: QPainter, frame_cache: FrameCache, is_drafting: bool, previewed: object
    ) -> None:
        painter.setOpacity(0.5 if is_drafting and self.entry.is_stale else 1)
        for number, alternative in enumerate(self.alternatives):
            slot = self.slot(number)
            frame_cache.paint(painter, slot, Panel("", "", Frame(alternative.background)))
            if is_same(alternative.background, self.entry.panel.frame.background):
                tick = QRect(slot.right() - 17, slot.top() + 3, 15, 15)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colour("well", 210))
                painter.drawEllipse(tick)
                icon("check-bold", "text").paint(painter, tick.adjusted(2, 2, -2, -2))
            if alternative.background == previewed:
                outline(painter, slot, "text")
        painter.setOpacity(1)
        if self.pages > 1:
            self._paint_pager(painter)

    def _paint_pager(self, painter: QPainter) -> None:
        first, centre = self.page * SHOWN, self.pager.center()
        painter.setFont(font(12))
        painter.setPen(colour("faint"))
        text = f"{first + 1}–{first + len(self.alternatives)} of {len(self.entry.panel.alternatives)}"
        painter.drawText(self.pager, Qt.AlignmentFlag.AlignCenter, text)
        for name, offset, is_enabled in (("left", -56, self.page > 0), ("right", 40, self.page < self.pages - 1)):
            glyph = icon(f"chevron-{name}", "soft" if is_enabled else "line")
            glyph.paint(painter, QRect(centre.x() + offset, centre.y() - 7, 16, 16))
