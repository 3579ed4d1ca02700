"""Playback: one moment of the board, and the full-screen window that shows only that."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QCloseEvent, QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from storyboarder.board.panel import Panel
from storyboarder.board.transition import Blend, blend_at
from storyboarder.render.captions import paint_caption
from storyboarder.ui.controllers.frame_cache import FrameCache
from storyboarder.ui.controllers.player import Player
from storyboarder.ui.document import Document
from storyboarder.ui.theme import colour
from storyboarder.ui.widgets.layout import fitted

_AHEAD = 2  # How many panels are loaded before they are due.


def paint_moment(painter: QPainter, box: QRect, document: Document, frame_cache: FrameCache, player: Player) -> None:
    if entry := document.entry:
        for panel in reversed(document.board.panels[document.index + 1 :][:_AHEAD]):
            frame_cache.plate(panel, box.width() * painter.device().devicePixelRatio())
        frame_cache.paint(painter, box, entry.panel, moment=player.moment or 0)
        board, index = document.board, document.index
        blend = blend_at(player.seconds, entry.duration, board.ramp(index), board.ramp(index + 1))
        if blend and blend.neighbour:
            _paint_neighbour(painter, box, board.panels[index + blend.neighbour], blend, frame_cache)
        if player.shows_captions:
            paint_caption(painter, QRectF(box), entry, player.moment or 0)
        if blend and not blend.neighbour:
            painter.fillRect(box, QColor.fromRgbF(0, 0, 0, blend.opacity))


def _paint_neighbour(painter: QPainter, box: QRect, panel: Panel, blend: Blend, frame_cache: FrameCache) -> None:
    """The other shot of a dissolve. It is painted apart, or its layers would show through one another."""
    image = QImage(box.size() * painter.device().devicePixelRatio(), QImage.Format.Format_RGB32)
    image.fill(colour("blank"))
    with QPainter(image) as apart:
        frame_cache.paint_still(apart, QRectF(image.rect()), panel, 1 if blend.neighbour < 0 else 0)
    painter.setOpacity(blend.opacity)
    painter.drawImage(box, image)
    painter.setOpacity(1)


class Screening(QWidget):
    """The full-screen playback window."""

    def __init__(self, document: Document, frame_cache: FrameCache, player: Player, parent: QWidget):
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle(document.title)
        self.setAccessibleName("Full-screen playback")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setCursor(Qt.CursorShape.BlankCursor)
        self._document, self._frame_cache, self._player = document, frame_cache, player
        for signal in (player.moved, frame_cache.loaded):
            signal.connect(self.update)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.black)
            box = fitted(self.rect(), self._document.board.aspect)
            paint_moment(painter, box, self._document, self._frame_cache, self._player)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._player.toggle()
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._document.select(self._document.index + (1 if event.key() == Qt.Key.Key_Right else -1))
        elif event.key() == Qt.Key.Key_Escape:
            self.close()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._player.stop()
