"""The tracks of the timeline, under the pointer and the keys. Only what is in view is painted."""

from bisect import bisect_right

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QShowEvent,
)
from PySide6.QtWidgets import QApplication, QToolTip

from storyboarder.board.timing import exact_time
from storyboarder.board.timing_edits import toggle_transition
from storyboarder.ui.controllers.frame_cache import FrameCache
from storyboarder.ui.theme import colour, tooltip
from storyboarder.ui.timeline import keys, ruler
from storyboarder.ui.timeline.editor import TimelineEditor
from storyboarder.ui.timeline.geometry import GUTTER, RULER, Geometry
from storyboarder.ui.timeline.grips import Grip, Pull, grip_at
from storyboarder.ui.timeline.picture_track import paint_pictures
from storyboarder.ui.timeline.scroller import ZOOM_STEP, Scroller
from storyboarder.ui.timeline.sound_tracks import Waveforms, paint_sound
from storyboarder.ui.views.tile import tag

_ZOOM_KEYS: dict[int, float] = {
    Qt.Key.Key_Plus: ZOOM_STEP,
    Qt.Key.Key_Equal: ZOOM_STEP,
    Qt.Key.Key_Minus: 1 / ZOOM_STEP,
}


class TimelineView(Scroller):
    """Paints the tracks once into a pixmap, so that playback has only the playhead to paint."""

    menu_requested = Signal(QPoint, object)  # As the strip's. It never carries an alternative.
    clip_menu_requested = Signal(QPoint)
    panels_shown = Signal(object)  # It carries the range of indices that are in view.

    def __init__(self, editor: TimelineEditor, frame_cache: FrameCache):
        super().__init__(editor)
        self.setAccessibleName("Timeline")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumHeight(170)
        self._frame_cache, self.waveforms = frame_cache, Waveforms(editor.document, self)
        self._painted: QPixmap | None = None
        self._pressed: tuple[QPointF, float] | None = None  # Where the button went down, and the time there.
        self._pointer = QPointF()
        self._has_moved = self._is_scrubbing = self._is_rolling = False
        self._edge_timer = QTimer(self, interval=30)
        self._edge_timer.timeout.connect(self._scroll_under_drag)
        for signal in (frame_cache.loaded, self.waveforms.loaded):
            signal.connect(self._repaint)
        editor.changed.connect(self._refresh)
        editor.player.moved.connect(self._follow_playhead)

    # Keeping up

    def lay_out(self) -> None:
        super().lay_out()
        self._repaint()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self._repaint()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()
        self._follow_playhead()

    def _repaint(self) -> None:
        self._painted = None
        self.viewport().update()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        self.lay_out()
        if placed := self.editor.picked:
            self.setAccessibleDescription(
                f"{placed.clip.track.title()} at {exact_time(placed.start)}: {placed.clip.name}"
            )
        elif entry := self.editor.document.entry:
            self.setAccessibleDescription(f"Shot {entry.number}, {entry.duration:g} s: {entry.beat.caption[:400]}")

    def _follow_playhead(self) -> None:
        if self.isVisible():
            if self._pressed is None and (self.editor.player.is_playing or not self.editor.picked):
                self.reveal(self.editor.playhead, self.editor.playhead)
            self.viewport().update()

    # Painting

    def paintEvent(self, event: QPaintEvent) -> None:
        shown, ratio = self.shown, self.devicePixelRatio()
        if self._painted is None or self._painted.devicePixelRatio() != ratio:
            self._painted = self._paint_tracks(shown, ratio)
            self.panels_shown.emit(shown.panels)
        with QPainter(self.viewport()) as painter:
            painter.drawPixmap(0, 0, self._painted)
            if shown.board.panels:
                ruler.paint_playhead(painter, shown, self.editor.playhead)
            if (grip := self.editor.grip) and self._has_moved:
                left = max(GUTTER, min(int(self._pointer.x()) + 10, self.width() - 190))
                tag(painter, QPoint(left, 2), grip.readout(shown.board), colour("news"))

    def _paint_tracks(self, shown: Geometry, ratio: float) -> QPixmap:
        pixmap, picked = QPixmap(shown.size * ratio), self.editor.picked
        pixmap.setDevicePixelRatio(ratio)
        with QPainter(pixmap) as painter:
            ruler.paint_ground(painter, shown)
            paint_pictures(painter, shown, self._frame_cache, () if picked else self.editor.document.selection)
            paint_sound(painter, shown, self.waveforms, picked.clip.id if picked else None)
            ruler.paint_past_end(painter, shown)
            ruler.paint_names(painter, shown)
        return pixmap

    # The pointer

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, document = event.position(), self.editor.document
        if event.button() != Qt.MouseButton.LeftButton or point.x() < GUTTER or not document.board.panels:
            return
        self._pressed, self._has_moved = (point, self.shown.time_at(point.x())), False
        self._is_scrubbing = False
        if grip := self._grip_at(point):
            self.editor.start_drag(grip)
        elif (index := self._panel_at(point)) is not None:
            self.editor.pick(None)
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                document.extend_to(index)
            elif event.modifiers() & Qt.KeyboardModifier.ControlModifier:
                document.toggle(index)
            else:
                document.select(index)
        else:
            self._is_scrubbing = True
            if point.y() > RULER:
                self.editor.pick(None)
            self.editor.seek(self._pressed[1])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        self._is_rolling = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if self._pressed is None:
            grip = self._grip_at(self._pointer)
            self.viewport().setCursor(grip.cursor if grip else Qt.CursorShape.ArrowCursor)
        elif (
            self._has_moved
            or (self._pointer - self._pressed[0]).manhattanLength() >= QApplication.startDragDistance() / 3
        ):
            self._has_moved = True
            if self.editor.grip:
                self.hold_zoom()
            self._edge_timer.start()
            self._drag()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._edge_timer.stop()
            self.editor.end_drag()
            self._pressed = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        grip = self._grip_at(event.position())
        if grip and (edge := grip.edge) is not None:
            self.editor.edit("Transition", lambda board: toggle_transition(board, [edge]))
        else:
            self.mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        document = self.editor.document
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            grip, index = self._grip_at(QPointF(event.pos())), self._panel_at(QPointF(event.pos()))
            self.editor.pick(grip.clip if grip else None)
            if index is not None and document.board.panels[index].id not in document.selection:
                document.select(index)
        if self.editor.picked:
            self.clip_menu_requested.emit(event.globalPos())
        elif document.panel:
            self.menu_requested.emit(event.globalPos(), None)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            grip, index = self._grip_at(QPointF(event.pos())), self._panel_at(QPointF(event.pos()))
            caption = "" if index is None else self.shown.board.entries[index].beat.caption
            QToolTip.showText(event.globalPos(), tooltip((grip.hint if grip else caption)[:400]), self)
            return True
        return super().viewportEvent(event)

    def _grip_at(self, point: QPointF) -> Grip | None:
        return grip_at(self.shown, point, self.editor.playhead, self.editor.picked)

    def _panel_at(self, point: QPointF) -> int | None:
        shown = self.shown
        index = bisect_right(shown.board.starts, shown.time_at(point.x())) - 1
        return index if shown.pictures.contains(point) and index in shown.panels else None

    def _drag(self) -> None:
        if self._pressed:
            shown = self.shown
            time = shown.time_at(self._pointer.x())
            if self.editor.grip:
                self.editor.drag(Pull(time - self._pressed[1], shown.track_at(self._pointer.y()), self._is_rolling))
            elif self._is_scrubbing:
                self.editor.seek(time)

    def _scroll_under_drag(self) -> None:
        x = self._pointer.x()
        if beyond := min(0, x - GUTTER) + max(0, x - self.viewport().width() + 12):
            self.scroll_by(beyond)
            self._drag()

    # The keys

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.PaletteChange:
            self._painted = None
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            # Delete is kept for a picked clip, so that it never deletes the panel above.
            event.setAccepted(event.key() in keys.DELETE_KEYS and self.editor.picked is not None)
            return event.isAccepted()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if self.editor.grip:  # Any other key would change what is being dragged.
            if key == Qt.Key.Key_Escape:
                self.editor.cancel_drag()
        elif key in _ZOOM_KEYS:
            self.zoom(_ZOOM_KEYS[key])
        elif key == Qt.Key.Key_Z and not event.modifiers():
            self.zoom_to_board()
        elif not (self.editor.document.panel and keys.press(self.editor, event)):
            event.ignore()
        elif placed := self.editor.picked:
            self.reveal(placed.start, placed.end)
