"""What the strip and the grid share: selecting, dragging panels, and taking drops. Only what is in view is painted."""

from dataclasses import dataclass

from PySide6.QtCore import QMimeData, QPoint, QRect, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QDrag,
    QDragEnterEvent,
    QDragLeaveEvent,
    QDragMoveEvent,
    QDropEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QFrame

from storyboarder.board import story_edits
from storyboarder.board.frame import Background
from storyboarder.ui import drag_data
from storyboarder.ui.controllers.frame_cache import FrameCache
from storyboarder.ui.controllers.frame_placer import FramePlacer
from storyboarder.ui.document import Document
from storyboarder.ui.theme import colour, tooltip
from storyboarder.ui.views.tile import LOCK_HINT, Tile, outline

MARGIN = 6
SCENE_HEADING = 28  # The height of one, in pixels.
_EDGE = 40  # A drag this near the end scrolls.
_EXTEND_KEY, _TOGGLE_KEY = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


@dataclass(frozen=True)
class Gap:
    """Where a dragged panel would go: beside the panel at `index`, and so in its scene."""

    index: int
    is_after: bool


class PanelView(QAbstractScrollArea):
    """The base of the strip and the grid, which each say where a panel's tile is."""

    menu_requested = Signal(QPoint, object)  # It carries the alternative under the pointer, if any.
    panels_shown = Signal(object)  # It carries the range of indices that are in view.

    def __init__(self, name: str, document: Document, frame_cache: FrameCache, frame_placer: FramePlacer):
        super().__init__()
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAcceptDrops(True)
        self.setMouseTracking(True)
        self._document, self._frame_cache, self._frame_placer = document, frame_cache, frame_placer
        self._is_drafting = False
        self._pressed: QPoint | None = None
        self._dragged: tuple[QPoint, bool] | None = None  # Where a drag is, and whether it carries a panel.
        self._scroller = QTimer(self, interval=16)
        self._scroller.timeout.connect(self._scroll_under_drag)
        document.changed.connect(self._lay_out)
        document.selected.connect(self._show_selection)
        frame_cache.loaded.connect(self.viewport().update)

    def set_drafting(self, is_drafting: bool) -> None:
        if is_drafting != self._is_drafting:
            self._is_drafting = is_drafting
            self.viewport().update()

    # What each view defines

    def tile(self, index: int) -> Tile:
        raise NotImplementedError

    def in_view(self) -> range:
        raise NotImplementedError

    def _lay_out(self) -> None:
        raise NotImplementedError

    def _paint_rest(self, painter: QPainter) -> None:
        raise NotImplementedError

    def _index_for_key(self, key: int) -> int | None:
        """The index that this key selects, if any."""
        here, keys = self._document.index, Qt.Key
        last = len(self._document.board.panels) - 1
        indices: dict[int, int] = {
            keys.Key_Left: here - 1,
            keys.Key_Right: here + 1,
            keys.Key_Home: 0,
            keys.Key_End: last,
        }
        return indices.get(key)

    def _alternative_at(self, point: QPoint) -> Background | None:
        return None

    def _click(self, index: int, point: QPoint) -> None:
        self._document.select(index)
        if self.tile(index).lock.contains(point):
            self._document.toggle_lock()

    # Geometry and painting

    def _is_extra_shot(self, index: int) -> bool:
        panels = self._document.board.panels
        return index > 0 and panels[index - 1].beat == panels[index].beat

    def _index_at(self, point: QPoint) -> int | None:
        return next((index for index in self.in_view() if self.tile(index).box.contains(point)), None)

    def _gap_at(self, point: QPoint) -> Gap | None:
        def distance(index: int) -> tuple[int, int]:
            box = self.tile(index).box
            return max(box.top() - point.y(), point.y() - box.bottom(), 0), abs(box.center().x() - point.x())

        index = min(self.in_view(), key=distance, default=None)
        return None if index is None else Gap(index, point.x() > self.tile(index).box.center().x())

    def _show_selection(self) -> None:
        if entry := self._document.entry:
            self.setAccessibleDescription(f"Shot {entry.number}: {entry.beat.caption[:400]}")
            if self._pressed is None and self.isVisible():  # A panel must not slide away under the pointer.
                self._reveal(self.tile(self._document.index).box)
        self.viewport().update()

    def _reveal(self, box: QRect) -> None:
        room, across, down = self.viewport().rect(), self.horizontalScrollBar(), self.verticalScrollBar()
        across.setValue(across.value() + min(box.left() - MARGIN, max(0, box.right() + MARGIN - room.right())))
        down.setValue(
            down.value() + min(box.top() - MARGIN - SCENE_HEADING, max(0, box.bottom() + MARGIN - room.bottom()))
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()
        self._show_selection()

    def showEvent(self, event: QShowEvent) -> None:
        self._lay_out()
        self._show_selection()

    def paintEvent(self, event: QPaintEvent) -> None:
        document, selection, indices = self._document, self._document.selection, self.in_view()
        self.panels_shown.emit(indices)
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.viewport().rect(), colour("pane"))
            for index in reversed(indices):  # The last frame asked for is the first to be loaded.
                tile = self.tile(index)
                tile.paint(
                    painter,
                    self._frame_cache,
                    tile.entry.panel.id in selection,
                    index == document.index,
                    self._is_drafting,
                )
            self._paint_rest(painter)
            if self._dragged:
                self._paint_target(painter, *self._dragged)

    def _paint_target(self, painter: QPainter, point: QPoint, is_panel: bool) -> None:
        if is_panel and (gap := self._gap_at(point)):
            box = self.tile(gap.index).box
            painter.fillRect(
                box.right() - 2 if gap.is_after else box.left(), box.top(), 3, box.height(), colour("accent")
            )
        elif (index := self._index_at(point)) is not None:
            painter.fillRect(self.tile(index).frame, colour("accent", 70))
            outline(painter, self.tile(index).frame, "accent", 3)

    # Pointer and keyboard

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, document = event.position().toPoint(), self._document
        if (index := self._index_at(point)) is None:
            return
        is_left = event.button() == Qt.MouseButton.LeftButton
        if is_left and event.modifiers() & _EXTEND_KEY:
            document.extend_to(index)
        elif is_left and event.modifiers() & _TOGGLE_KEY:
            document.toggle(index)
        else:
            self._pressed = point if is_left else None
            if document.board.panels[index].id in document.selection:  # The user may be about to drag them all.
                document.select_panels(document.selection, index)
            else:
                document.select(index)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if self._pressed is None:
            self.viewport().setToolTip(tooltip(self._hint_at(point)))
        elif (point - self._pressed).manhattanLength() >= QApplication.startDragDistance():
            pressed, self._pressed = self._pressed, None
            self._start_drag(pressed)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point, self._pressed = self._pressed, None
        if point is not None and (index := self._index_at(point)) is not None:
            self._click(index, point)
            self._show_selection()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._document.entry:
            by_pointer = event.reason() == QContextMenuEvent.Reason.Mouse
            self.menu_requested.emit(event.globalPos(), self._alternative_at(event.pos()) if by_pointer else None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index = self._index_for_key(event.key()) if self._document.entry else None
        if index is not None:
            (self._document.extend_to if event.modifiers() & _EXTEND_KEY else self._document.select)(index)
        elif event.key() == Qt.Key.Key_Escape:
            self._document.show_preview(None)
            self._document.select(self._document.index)
        else:
            event.ignore()

    def _hint_at(self, point: QPoint) -> str:
        if (index := self._index_at(point)) is None:
            return ""
        tile = self.tile(index)
        if tile.lock.contains(point):
            return LOCK_HINT
        parts = (str(tile.entry.panel.details), tile.entry.beat.caption[:2000], tile.entry.panel.notes[:2000])
        return "\n".join(filter(None, parts)) if tile.caption.contains(point) else ""

    # Dragging

    def _start_drag(self, point: QPoint) -> None:
        if (index := self._index_at(point)) is not None:
            self._drag(drag_data.panel_data(self._document.board.panels[index].id), self.tile(index).frame)

    def _drag(self, data: QMimeData, box: QRect) -> None:
        drag = QDrag(self)
        drag.setMimeData(data)
        drag.setPixmap(self.viewport().grab(box))
        drag.setHotSpot(QPoint(box.width() // 2, box.height() // 2))
        self._document.show_preview(None)
        drag.exec(Qt.DropAction.CopyAction)

    def _is_panel(self, data: QMimeData) -> bool:
        return drag_data.panel_in(data) in {panel.id for panel in self._document.board.panels}

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self._is_panel(event.mimeData()) or drag_data.suits_a_panel(event.mimeData()):
            self._scroller.start()
            drag_data.accept(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self._dragged = (event.position().toPoint(), self._is_panel(event.mimeData()))
        drag_data.accept(event)
        self.viewport().update()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._end_drag()

    def dropEvent(self, event: QDropEvent) -> None:
        self._end_drag()
        point, data = event.position().toPoint(), event.mimeData()
        if not self._is_panel(data):
            index = self._index_at(point)
            self._frame_placer.drop(len(self._document.board.panels) if index is None else index, data)
        elif gap := self._gap_at(point):
            self._move(drag_data.panel_in(data), gap)
        drag_data.accept(event)

    def _move(self, panel_id: str, gap: Gap) -> None:
        document, board = self._document, self._document.board
        following = gap.index + 1 if gap.is_after else gap.index
        moved = document.selection if panel_id in document.selection else {panel_id}
        before = board.panels[following].id if following < len(board.panels) else None
        document.attempt("Move", story_edits.move, moved, before, board.entries[gap.index].beat.scene)

    def _end_drag(self) -> None:
        self._dragged = None
        self._scroller.stop()
        self.viewport().update()

    def _scroll_under_drag(self) -> None:
        if self._dragged:
            x, y = self._dragged[0].x(), self._dragged[0].y()
            for bar, at, room in (
                (self.horizontalScrollBar(), x, self.width()),
                (self.verticalScrollBar(), y, self.height()),
            ):
                bar.setValue(bar.value() + (min(at - _EDGE, 0) + max(at - room + _EDGE, 0)) // 2)
