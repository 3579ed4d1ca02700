"""Sets where a move on the stage ends, by looking through that camera."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from storyboarder.board.frame import Frame
from storyboarder.render.move_marks import paint_outline
from storyboarder.render.panels import paint_panel
from storyboarder.ui.controllers.stage_editor import (
    CameraEditor,
    StageEdit,
    StageEditor,
    end_camera_edit,
    start_camera_edit,
)
from storyboarder.ui.document import Document
from storyboarder.ui.viewer.orbiting import Orbit
from storyboarder.ui.viewer.tool import DELETE_KEYS, ENTER_KEYS, Canvas

_INSET, _MARGIN = 0.24, 6  # The other end's picture: its share of the frame, and its pixels from the corner.


class EndCamera(Orbit):
    """The Camera Move tool on a 3-D sketch. It shows the end, B, with the start, A, in a corner, or the reverse."""

    def __init__(self, document: Document, editor: StageEditor):
        super().__init__(document, editor)
        self._on_start: str | None = None  # The id of the panel whose start is being shown.

    def hint(self, canvas: Canvas) -> str:
        if not self._has_move:
            return "Drag, Shift-drag or scroll to frame where the move ends"
        shown, other = ("Start", "end") if self._shows_start(canvas) else ("End", "start")
        return f"{shown}: drag, Shift-drag or scroll. Enter shows the {other}"

    def cursor(self, canvas: Canvas, point: QPointF) -> Qt.CursorShape:
        is_on_inset = self._has_move and _inset(canvas).contains(point)
        return Qt.CursorShape.PointingHandCursor if is_on_inset else super().cursor(canvas, point)

    def paint(self, painter: QPainter, canvas: Canvas) -> None:
        box, plate, undrawn = QRectF(canvas.box), canvas.plate, replace(canvas.panel, frame=Frame())
        if plate.move:  # A draft has only the end that is being moved, and is on show already.
            ends = [("B", plate.move.end), ("A", replace(plate, move=None))]
            ordered = reversed(ends) if self._shows_start(canvas) else ends
            for (letter, still), place in zip(ordered, (box, _inset(canvas)), strict=True):
                paint_panel(painter, place, undrawn, still, self._document.media)
                paint_outline(painter, box, place, letter)
        elif self._has_move:
            paint_outline(painter, box, box, "A" if self._shows_start(canvas) else "B")

    def press(self, canvas: Canvas, point: QPointF) -> None:
        if self._has_move and _inset(canvas).contains(point):
            self._switch(canvas)
        else:
            super().press(canvas, point)

    def key(self, canvas: Canvas, key: int) -> bool:
        if key in ENTER_KEYS:
            self._switch(canvas)
        elif key in DELETE_KEYS:
            remove = StageEdit("Remove Camera Move", lambda s: replace(s, end_camera=None), is_camera_by_hand=True)
            self._editor.edit(remove)
        else:
            return super().key(canvas, key)
        return True

    def mover(self, canvas: Canvas) -> CameraEditor:
        return start_camera_edit if self._shows_start(canvas) else end_camera_edit

    @property
    def _has_move(self) -> bool:
        return bool(self._editor.view and self._editor.view.staging.end_camera)

    def _shows_start(self, canvas: Canvas) -> bool:
        return self._has_move and self._on_start == canvas.panel.id

    def _switch(self, canvas: Canvas) -> None:
        self._on_start = None if self._on_start == canvas.panel.id or not self._has_move else canvas.panel.id


def _inset(canvas: Canvas) -> QRectF:
    box = QRectF(QPointF(), canvas.box.size().toSizeF() * _INSET)
    box.moveBottomRight(QRectF(canvas.box).bottomRight() - QPointF(_MARGIN, _MARGIN))
    return box
