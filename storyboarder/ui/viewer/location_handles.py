"""Fits the cast to a location's photo in the viewer: its horizon, where they stand, their size, and its crop."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import Literal

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from storyboarder.painting.fonts import font
from storyboarder.stage.geometry import Array, vector
from storyboarder.stage.location import cropped, shown, stored_place, with_location, with_perspective
from storyboarder.stage.staging import Location, Staging
from storyboarder.ui.controllers.stage_editor import StageEdit, StageEditor
from storyboarder.ui.document import Document
from storyboarder.ui.theme import colour
from storyboarder.ui.viewer.orbiting import CLICK
from storyboarder.ui.viewer.tool import ARROW_KEYS, ZOOM_KEYS, Canvas, Tool

Handle = Literal["horizon", "cast", "photo"]
_TAB = QRectF(0, -9, 56, 18)  # The horizon's handle, in pixels from the left end of its line.
_STEP = 0.01  # For each key press, as a share of the frame's longer side.
_NAMES: dict[Handle, str] = {"horizon": "Horizon", "cast": "Move Cast", "photo": "Move Photo"}
_KEY_HINTS: dict[Handle, str] = {
    "horizon": "Horizon: Up and Down move it, + and - size the cast",
    "cast": "Cast: arrow keys move them, + and - size them",
    "photo": "Photo: arrow keys slide it, + and - zoom it",
}


class LocationHandles(Tool):
    """What the Select tool does with the background of a sketch on location."""

    def __init__(self, document: Document, editor: StageEditor):
        super().__init__(document)
        self._editor = editor
        self._start: QPointF | None = None
        self._dragged: Handle | None = None
        self._chosen: tuple[str, Handle] | None = None  # By keyboard, with the panel's id.

    @property
    def location(self) -> Location | None:
        return self._editor.view.staging.location if self._editor.view else None

    def hint(self, canvas: Canvas) -> str:
        if handle := self._chosen_in(canvas):
            return _KEY_HINTS[handle]
        if self._dragged == "horizon":
            return "Put it at the photographer's eye level, where level lines meet"
        if "cast" in self._handles():
            return "Drag places the cast, scroll sizes them, Shift-drag slides the photo"
        return "Drag to slide the photo, scroll to zoom it"

    def is_on_horizon(self, canvas: Canvas, point: QPointF) -> bool:
        return self.horizon_tab(canvas).adjusted(-3, -3, 3, 3).contains(point)

    def horizon_tab(self, canvas: Canvas) -> QRectF:
        """It stays at the frame's edge when the horizon is beyond that. Only a matched shot has one."""
        if "horizon" not in self._handles():
            return QRectF()
        y = min(max(self._horizon_y(canvas), canvas.box.top() - _TAB.top()), canvas.box.bottom() - _TAB.bottom())
        return _TAB.translated(canvas.box.left(), y)

    def paint(self, painter: QPainter, canvas: Canvas) -> None:
        if (tab := self.horizon_tab(canvas)).isEmpty():
            return
        is_held = "horizon" in (self._dragged, self._chosen_in(canvas))
        painter.save()
        painter.setClipRect(canvas.box)
        if is_held:
            painter.setPen(QPen(colour("accent"), 1.5))
            y = self._horizon_y(canvas)
            painter.drawLine(QPointF(canvas.box.left(), y), QPointF(canvas.box.right(), y))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour("accent") if is_held else colour("scrim", 190))
        painter.drawRoundedRect(tab, 3, 3)
        painter.setPen(QColor("black" if is_held else "white"))
        painter.setFont(font(12))
        painter.drawText(tab, Qt.AlignmentFlag.AlignCenter, "Horizon")
        painter.restore()

    def press(self, canvas: Canvas, point: QPointF) -> None:
        self._start, self._chosen = point, None
        self._dragged = "horizon" if self.is_on_horizon(canvas, point) else None

    def drag(self, canvas: Canvas, point: QPointF, shift_held: bool) -> None:
        if self._start is None or ((point - self._start).manhattanLength() < CLICK and not self._editor.is_dragging):
            return
        self._dragged = self._dragged or ("cast" if "cast" in self._handles() and not shift_held else "photo")
        self._editor.drag(_move(self._dragged, canvas.shift_on_plate(point - self._start), canvas.plate.aspect))

    def release(self, canvas: Canvas) -> None:
        self._start = self._dragged = None
        self._editor.drop()

    def zoom(self, canvas: Canvas, factor: float, about: QPointF | None = None) -> None:
        if not self._editor.is_dragging:
            is_photo = self._chosen_in(canvas) == "photo" or "cast" not in self._handles()
            name, scale = ("Zoom Photo", _zoomed) if is_photo else ("Size Cast", _resized)
            self._editor.edit(StageEdit(name, partial(scale, factor, canvas.plate.aspect), (name, canvas.panel.id)))

    def key(self, canvas: Canvas, key: int) -> bool:
        handle = self._chosen_in(canvas)
        if key == Qt.Key.Key_G:
            order: list[Handle | None] = [None, *self._handles()]
            handle = order[(order.index(handle) + 1) % len(order)]
            self._chosen = (canvas.panel.id, handle) if handle else None
        elif handle and key in ARROW_KEYS:
            shift = QPointF(ARROW_KEYS[key].x() * canvas.mirror, ARROW_KEYS[key].y()) * _STEP
            self._editor.edit(_move(handle, shift, canvas.plate.aspect, self._chosen))
        elif handle and key in ZOOM_KEYS:
            self.zoom(canvas, ZOOM_KEYS[key])
        else:
            return False
        return True

    def let_go(self) -> None:
        self._start = self._dragged = self._chosen = None

    def _handles(self) -> tuple[Handle, ...]:
        if (location := self.location) is None:
            return ()
        return ("horizon", "cast", "photo") if location.is_matched else ("photo",)

    def _chosen_in(self, canvas: Canvas) -> Handle | None:
        panel, handle = self._chosen or (None, None)
        return handle if panel == canvas.panel.id and handle in self._handles() else None

    def _horizon_y(self, canvas: Canvas) -> float:
        assert self._editor.view
        location = shown(self._editor.view.staging, canvas.plate.aspect)
        return canvas.to_screen.map(QPointF(0, (location.horizon - location.centre[1]) / location.span)).y()


def _move(handle: Handle, shift: QPointF, aspect: float, run: Hashable = None) -> StageEdit:
    """`shift` is on the plate."""
    return StageEdit(_NAMES[handle], partial(_moved, handle, vector((shift.x(), shift.y())), aspect), run)


def _moved(handle: Handle, shift: Array, aspect: float, staging: Staging) -> Staging:
    location = shown(staging, aspect)
    shift = shift * location.span
    if handle == "horizon":
        return with_perspective(staging, location.horizon + shift[1], location.height)
    if handle == "cast":
        return with_location(staging, replace(location, spot=stored_place(location.spot + shift)))
    return with_location(
        staging, cropped(location, location.centre - shift, location.span, aspect, staging.camera.roll)
    )


def _resized(factor: float, aspect: float, staging: Staging) -> Staging:
    """People are taller against a photo that was taken from lower down."""
    location = shown(staging, aspect)
    return with_perspective(staging, location.horizon, location.height / factor)


def _zoomed(factor: float, aspect: float, staging: Staging) -> Staging:
    location = shown(staging, aspect)
    return with_location(
        staging, cropped(location, location.centre, location.span / factor, aspect, staging.camera.roll)
    )
