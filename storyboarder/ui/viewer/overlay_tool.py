"""The tool that places and sizes a frame's supers, titles and logos."""

from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from storyboarder.board.overlays import TextOverlay
from storyboarder.render.overlays import overlay_box
from storyboarder.ui.controllers.overlay_editor import OverlayEditor
from storyboarder.ui.document import Document
from storyboarder.ui.theme import colour
from storyboarder.ui.viewer.tool import ARROW_KEYS, DELETE_KEYS, ENTER_KEYS, ZOOM_KEYS, Canvas, Tool

_REACH = 7  # How near the pointer must be to a corner, or an overlay to the frame's middle, in pixels.
_NUDGE, _STRIDE = 0.01, 0.05  # An arrow key's step without Shift and with it, as shares of the frame.
_TITLE_SAFE = 0.05  # The margin that broadcasters keep clear of text, as a share of the frame.


class _Grip(NamedTuple):
    """Where a drag began, and what the overlay was like then."""

    point: QPointF
    centre: QPointF
    size: float
    is_corner: bool
    run: object


class OverlayTool(Tool):
    """Drags an overlay to move it, or its corners to size it."""

    def __init__(self, document: Document, editor: OverlayEditor):
        super().__init__(document)
        self._editor = editor
        self._grip: _Grip | None = None
        document.rewound.connect(self._let_go)

    def hint(self, canvas: Canvas) -> str:
        return "Drag to move, or a corner to size" if self._editor.overlay else "Add a text or a logo, on the right"

    def index_at(self, canvas: Canvas, point: QPointF) -> int | None:
        """The topmost overlay there."""
        return max((index for index, box in enumerate(_boxes(canvas)) if box.contains(point)), default=None)

    def cursor(self, canvas: Canvas, point: QPointF) -> Qt.CursorShape:
        if self._is_on_corner(canvas, point):
            return Qt.CursorShape.SizeFDiagCursor
        return Qt.CursorShape.ArrowCursor if self.index_at(canvas, point) is None else Qt.CursorShape.SizeAllCursor

    def paint(self, painter: QPainter, canvas: Canvas) -> None:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if self._grip:
            across, down = canvas.box.width() * _TITLE_SAFE, canvas.box.height() * _TITLE_SAFE
            painter.setPen(QPen(colour("faint"), 1, Qt.PenStyle.DashLine))
            painter.drawRect(QRectF(canvas.box).adjusted(across, down, -across, -down))
        if self._editor.overlay:
            box = _boxes(canvas)[self._editor.index]
            painter.setPen(QPen(colour("accent"), 1.5))
            painter.drawRect(box)
            for corner in _corners(box):
                painter.fillRect(QRectF(corner.x() - 3.5, corner.y() - 3.5, 7, 7), colour("accent"))

    def press(self, canvas: Canvas, point: QPointF) -> None:
        is_corner = self._is_on_corner(canvas, point)
        index = self._editor.index if is_corner else self.index_at(canvas, point)
        if index is not None:
            self._editor.pick(index)
            size = canvas.panel.frame.overlays[index].size
            self._grip = _Grip(point, _boxes(canvas)[index].center(), size, is_corner, object())

    def drag(self, canvas: Canvas, point: QPointF, shift_held: bool) -> None:
        """It snaps to the frame's middle lines, unless Shift is held."""
        if (grip := self._grip) is None:
            return
        if grip.is_corner:
            growth = QLineF(grip.centre, point).length() / max(1, QLineF(grip.centre, grip.point).length())
            self._editor.resize(grip.size * growth, grip.run)
            return
        off = grip.centre + point - grip.point - QRectF(canvas.box).center()
        x, y = (0 if abs(part) < _REACH and not shift_held else part for part in (off.x(), off.y()))
        self._editor.move_to(0.5 + x / canvas.box.width(), 0.5 + y / canvas.box.height(), grip.run)

    def release(self, canvas: Canvas) -> None:
        self._let_go()

    def zoom(self, canvas: Canvas, factor: float, about: QPointF | None = None) -> None:
        if overlay := self._editor.overlay:
            self._editor.resize(overlay.size * factor, "zoom")

    def key(self, canvas: Canvas, key: int) -> bool:
        return self._use_key(canvas, key, _NUDGE, 1)

    def shifted_key(self, canvas: Canvas, key: int) -> bool:
        return self._use_key(canvas, key, _STRIDE, -1)

    def _use_key(self, canvas: Canvas, key: int, step: float, onward: int) -> bool:
        editor = self._editor
        if editor.overlay is None:
            return key in DELETE_KEYS
        if key in ARROW_KEYS:
            # It goes from where it is shown, which at an edge is not where it was put.
            centre, shift = _boxes(canvas)[editor.index].center() - canvas.box.topLeft(), ARROW_KEYS[key] * step
            editor.move_to(
                centre.x() / canvas.box.width() + shift.x(), centre.y() / canvas.box.height() + shift.y(), "keys"
            )
        elif key in ZOOM_KEYS:
            self.zoom(canvas, ZOOM_KEYS[key])
        elif key in ENTER_KEYS:
            editor.pick(editor.index + onward)
        elif key in DELETE_KEYS:
            editor.remove()
        elif key == Qt.Key.Key_F2 and isinstance(editor.overlay, TextOverlay):
            editor.words_wanted.emit()
        else:
            return False
        return True

    def _is_on_corner(self, canvas: Canvas, point: QPointF) -> bool:
        corners = _corners(_boxes(canvas)[self._editor.index]) if self._editor.overlay else []
        return any(QLineF(corner, point).length() <= _REACH for corner in corners)

    def _let_go(self) -> None:
        self._grip = None


def _boxes(canvas: Canvas) -> list[QRectF]:
    return [overlay_box(overlay, QRectF(canvas.box)) for overlay in canvas.panel.frame.overlays]


def _corners(box: QRectF) -> list[QPointF]:
    return [box.topLeft(), box.topRight(), box.bottomLeft(), box.bottomRight()]
