"""Zooms and scrolls the timeline."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from storyboarder.ui.timeline.editor import TimelineEditor
from storyboarder.ui.timeline.geometry import GUTTER, MARGIN, Geometry

ZOOM_STEP = 1.5
_USUAL_SCALE, _CLOSEST_SCALE = 24.0, 600.0  # In pixels a second.
_ROOM_AFTER = 48  # The pixels after the end, for dragging into.
_MOST_PIXELS = 1e9  # A scroll bar counts in 32 bits.


class Scroller(QAbstractScrollArea):
    """Until the user zooms or drags, it shows the whole board if that leaves its panels wide enough to read."""

    def __init__(self, editor: TimelineEditor):
        super().__init__(horizontalScrollBarPolicy=Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.horizontalScrollBar().setSingleStep(40)
        self.editor = editor
        self._chosen_scale: float | None = None
        editor.document.replaced.connect(self._forget_zoom)

    @property
    def shown(self) -> Geometry:
        scale = self._chosen_scale or max(_USUAL_SCALE, self._scale_for(self.editor.tracks.board.duration))
        scale = min(scale, _MOST_PIXELS / max(1, self.editor.tracks.end))
        return Geometry(self.editor.tracks, self.viewport().size(), scale, self.horizontalScrollBar().value())

    def zoom(self, factor: float, x: float | None = None) -> None:
        """What is at `x` stays there. By default that is the playhead, or the middle if that is out of view."""
        before = self.shown
        if x is None:
            x = before.x_of(self.editor.playhead)
            x = x if GUTTER <= x <= self.viewport().width() else (GUTTER + self.viewport().width()) / 2
        widest = min(_USUAL_SCALE, self._scale_for(before.tracks.end)) / 2
        self._chosen_scale = max(widest, min(_CLOSEST_SCALE, before.scale * factor))
        self.lay_out()
        self.scroll_by(self.shown.x_of(before.time_at(x)) - x)

    def zoom_to_board(self) -> None:
        self._chosen_scale = self._scale_for(self.editor.tracks.board.duration)
        self.lay_out()
        self.horizontalScrollBar().setValue(0)

    def hold_zoom(self) -> None:
        self._chosen_scale = self.shown.scale

    def scroll_by(self, pixels: float) -> None:
        self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() + round(pixels))

    def reveal(self, start: float, end: float) -> None:
        """Scrolls only if these times are out of view, and then a page at a time, so playback seldom does."""
        first, last = (shown := self.shown).times
        if end < first or start > last - _ROOM_AFTER / 4 / shown.scale:
            self.scroll_by(shown.x_of(start) - GUTTER - 0.1 * self.viewport().width())

    def lay_out(self) -> None:
        bar, room, shown = self.horizontalScrollBar(), self.viewport().width() - GUTTER, self.shown
        overflow = round(shown.tracks.end * shown.scale) + MARGIN + _ROOM_AFTER - room
        bar.setRange(0, max(0, overflow, bar.value() if self.editor.grip else 0))  # Nothing slides under a drag.
        bar.setPageStep(room)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.lay_out()

    def wheelEvent(self, event: QWheelEvent) -> None:
        turn = event.angleDelta().x() or event.angleDelta().y()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom(ZOOM_STEP ** (turn / 240), event.position().x())
        else:
            self.scroll_by(-(event.pixelDelta().x() or event.pixelDelta().y() or turn))

    def _scale_for(self, seconds: float) -> float:
        room = max(1, self.viewport().width() - GUTTER - MARGIN - _ROOM_AFTER)
        return room / max(seconds, 5)

    def _forget_zoom(self) -> None:
        self._chosen_scale = None
