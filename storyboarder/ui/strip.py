"""The filmstrip: every panel with its alternatives under it. Only the panels in view are painted."""

from PySide6.QtCore import QEvent, QMimeData, QPoint, QRect, QSize, Qt, QTimer, Signal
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
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QFrame

from storyboarder.board.model import Frame, Picture
from storyboarder.ui import transfer
from storyboarder.ui.card import LOCK_HINT, SHOWN, Card, outline, width_for_height
from storyboarder.ui.document import Document
from storyboarder.ui.frame_cache import FrameCache
from storyboarder.ui.theme import colour, tooltip

_MARGIN = 6
_IN_VIEW = 5  # the usual story fits without scrolling
_NARROWEST = 140
_EDGE = 40  # a drag this near the end scrolls


class Strip(QAbstractScrollArea):
    menu_requested = Signal(QPoint, object)  # with the alternative under the pointer, if any

    def __init__(self, document: Document, frames: FrameCache, placer: transfer.Placer):
        super().__init__()
        self.setAccessibleName("Panels")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAcceptDrops(True)
        self.setMouseTracking(True)
        self.setMinimumHeight(270)
        self._document, self._frames, self._placer = document, frames, placer
        self._is_seeking = False
        self._pages: dict[str, tuple[str | None, int]] = {}  # by panel: the words sought, and the page
        self._looked_at: int | None = None  # the panel whose alternative the viewer is previewing
        self._pressed: QPoint | None = None
        self._dragged: tuple[QPoint, bool] | None = None  # where, and whether it is a panel on the move
        self._scroller = QTimer(self, interval=16)
        self._scroller.timeout.connect(self._scroll_under_drag)
        document.changed.connect(self._lay_out)
        document.selected.connect(self._reveal)
        for repaint in (document.previewed, frames.loaded):
            repaint.connect(self.viewport().update)

    def sizeHint(self) -> QSize:
        return QSize(1000, 350)

    def set_seeking(self, seeking: bool) -> None:
        self._is_seeking = seeking
        self.viewport().update()

    def card(self, place: int) -> Card:
        board = self._document.board
        shot = board.shots[place]
        sought, page = self._pages.get(shot.panel.id, (None, 0))
        current = sought == shot.panel.sought and page * SHOWN < len(shot.panel.alternatives)
        return Card(shot, QPoint(self._left_of(place), _MARGIN), self._pitch, board.aspect, page * current)

    # Geometry

    @property
    def _pitch(self) -> int:
        # Room for the scroll bar is always left, so that panels keep their size when it appears.
        height = self.height() - self.horizontalScrollBar().sizeHint().height() - _MARGIN
        fitting = width_for_height(height, self._document.board.aspect)
        return max(_NARROWEST, min(fitting, (self.width() - 2 * _MARGIN) // _IN_VIEW))

    def _left_of(self, place: int) -> int:
        return _MARGIN + place * self._pitch - self.horizontalScrollBar().value()

    def _place_at(self, point: QPoint) -> int | None:
        place = (point.x() - self._left_of(0)) // self._pitch
        return place if 0 <= place < len(self._document.board.panels) else None

    def _gap_at(self, point: QPoint) -> int:
        return max(0, min(round((point.x() - self._left_of(0)) / self._pitch), len(self._document.board.panels)))

    def _lay_out(self) -> None:
        bar = self.horizontalScrollBar()
        bar.setRange(0, max(0, len(self._document.board.panels) * self._pitch + 2 * _MARGIN - self.width()))
        bar.setPageStep(self.width())
        bar.setSingleStep(self._pitch // 4)
        self.viewport().update()

    def _reveal(self) -> None:
        bar, left = self.horizontalScrollBar(), self._document.place * self._pitch
        if self._pressed is None:  # a panel must not slide away under the pointer
            bar.setValue(min(max(bar.value(), left + self._pitch + 2 * _MARGIN - self.width()), left))
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def paintEvent(self, event: QPaintEvent) -> None:
        document, count = self._document, len(self._document.board.panels)
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.viewport().rect(), colour("pane"))
            first = self.horizontalScrollBar().value() // self._pitch
            for place in range(max(0, first - 1), min(count, first + self.width() // self._pitch + 2)):
                looked_at = document.preview if place == self._looked_at else None
                self.card(place).paint(painter, self._frames, place == document.place, self._is_seeking, looked_at)
            for place in range(count, _IN_VIEW):  # the panels to come
                width = self._pitch - 14
                box = QRect(self._left_of(place) + 7, _MARGIN + 24, width, round(width / document.board.aspect))
                outline(painter, box, "raised", 1)
            if self._dragged and self._dragged[1]:
                x = self._left_of(self._gap_at(self._dragged[0]))
                painter.fillRect(x - 1, _MARGIN, 3, self.card(0).box.height(), colour("accent"))
            elif self._dragged and (target := self._place_at(self._dragged[0])) is not None:
                painter.fillRect(self.card(target).frame, colour("accent", 70))
                outline(painter, self.card(target).frame, "accent", 3)

    # Pointer

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if (place := self._place_at(point)) is not None:
            self._pressed = point if event.button() == Qt.MouseButton.LeftButton else None
            self._document.select(place)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if self._pressed is None:
            place = self._place_at(point)
            found = None if place is None else self.card(place).alternative_at(point)
            self._look_at(place, found.frame if found else None)
            self.viewport().setToolTip(tooltip(self._hint_at(point)))
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if found else Qt.CursorShape.ArrowCursor)
        elif (point - self._pressed).manhattanLength() >= QApplication.startDragDistance():
            pressed, self._pressed = self._pressed, None
            self._start_drag(pressed)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point, self._pressed = self._pressed, None
        if point is None or (place := self._place_at(point)) is None:
            return
        card = self.card(place)
        if alternative := card.alternative_at(point):
            self._placer.choose(place, alternative.frame)
        elif card.lock.contains(point):
            self._document.toggle_lock()
        elif card.pager.contains(point):
            self._turn_to(card, card.page + (1 if point.x() > card.pager.center().x() else -1))
        self._reveal()

    def wheelEvent(self, event: QWheelEvent) -> None:
        QApplication.sendEvent(self.horizontalScrollBar(), event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._document.shot:
            found = self.card(self._document.place).alternative_at(event.pos())
            self.menu_requested.emit(event.globalPos(), found and found.frame)

    def leaveEvent(self, event: QEvent) -> None:
        self._document.show_preview(None)

    def _hint_at(self, point: QPoint) -> str:
        if (place := self._place_at(point)) is None:
            return ""
        card = self.card(place)
        if alternative := card.alternative_at(point):
            path = alternative.frame.path if isinstance(alternative.frame, Picture) else None
            return f"Click to use it, or drag it to any panel\n{path or ''}"
        if card.lock.contains(point):
            return LOCK_HINT
        return card.shot.beat.caption if card.caption.contains(point) else ""

    def _look_at(self, place: int | None, frame: Frame | None) -> None:
        self._looked_at = place
        self._document.show_preview(frame)

    def _turn_to(self, card: Card, page: int) -> None:
        if 0 <= page < card.pages:
            self._pages[card.shot.panel.id] = (card.shot.panel.sought, page)
            self.viewport().update()

    # Keyboard

    def keyPressEvent(self, event: QKeyEvent) -> None:
        document, key, keys = self._document, event.key(), Qt.Key
        if document.shot is None:
            event.ignore()
            return
        card, last = self.card(document.place), len(document.board.panels) - 1
        places = {
            keys.Key_Left: document.place - 1,
            keys.Key_Right: document.place + 1,
            keys.Key_Home: 0,
            keys.Key_End: last,
        }
        if key in places:
            document.select(places[keys(key)])
        elif key in (keys.Key_Down, keys.Key_Up):
            self._step_through(card, 1 if key == keys.Key_Down else -1)
        elif key in (keys.Key_Return, keys.Key_Enter) and document.preview and self._looked_at is not None:
            self._placer.choose(self._looked_at, document.preview)
        elif 0 <= key - keys.Key_1 < len(card.alternatives):
            self._placer.choose(document.place, card.alternatives[key - keys.Key_1].frame)
        elif key == keys.Key_Escape:
            document.show_preview(None)
        else:
            event.ignore()

    def _step_through(self, card: Card, step: int) -> None:
        frames = [alternative.frame for alternative in card.shot.panel.alternatives]
        current = self._document.preview or card.shot.panel.frame
        if frames:
            number = (frames.index(current) + step) % len(frames) if current in frames else 0
            self._turn_to(card, number // SHOWN)
            self._look_at(self._document.place, frames[number])

    # Dragging

    def _start_drag(self, point: QPoint) -> None:
        if (place := self._place_at(point)) is None:
            return
        card = self.card(place)
        alternative = card.alternative_at(point)
        drag = QDrag(self)
        drag.setMimeData(
            transfer.frame_data(alternative.frame) if alternative else transfer.panel_data(card.shot.panel.id)
        )
        slots = [card.slot(number) for number in range(SHOWN)] if alternative else []
        box = next((slot for slot in slots if slot.contains(point)), card.frame)
        drag.setPixmap(self.viewport().grab(box))
        drag.setHotSpot(QPoint(box.width() // 2, box.height() // 2))
        self._document.show_preview(None)
        drag.exec(Qt.DropAction.CopyAction)

    def _moving(self, data: QMimeData) -> bool:
        return transfer.panel_in(data) in {panel.id for panel in self._document.board.panels}

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self._moving(event.mimeData()) or transfer.has_pictures(event.mimeData()):
            self._scroller.start()
            transfer.accept(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self._dragged = (event.position().toPoint(), self._moving(event.mimeData()))
        transfer.accept(event)
        self.viewport().update()

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._end_drag()

    def dropEvent(self, event: QDropEvent) -> None:
        self._end_drag()
        point, data, board = event.position().toPoint(), event.mimeData(), self._document.board
        if self._moving(data):
            self._document.move(transfer.panel_in(data), self._gap_at(point))
        else:
            place = self._place_at(point)
            self._placer.drop(len(board.panels) if place is None else place, data)
        transfer.accept(event)

    def _end_drag(self) -> None:
        self._dragged = None
        self._scroller.stop()
        self.viewport().update()

    def _scroll_under_drag(self) -> None:
        if self._dragged:
            x, bar = self._dragged[0].x(), self.horizontalScrollBar()
            bar.setValue(bar.value() + (min(x - _EDGE, 0) + max(x - self.width() + _EDGE, 0)) // 2)
