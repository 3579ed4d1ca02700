"""Moves the stage's people and props in the viewer, and their hands and eyes, by pointer and keyboard."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import get_args

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from storyboarder.board.frame import sketch_in
from storyboarder.directing import hand_edits, hand_moves
from storyboarder.stage.camera_edits import floor_axes, shift_in_view, shift_on_floor, within_bounds
from storyboarder.stage.edits import Item, changed
from storyboarder.stage.geometry import Array, Y, vector
from storyboarder.stage.staging import Blocking
from storyboarder.ui.controllers.stage_editor import StageEditor, StageView, blocking_edit
from storyboarder.ui.document import Document
from storyboarder.ui.theme import colour
from storyboarder.ui.viewer.location_handles import LocationHandles
from storyboarder.ui.viewer.orbiting import CLICK, Orbit, shift_in_frame
from storyboarder.ui.viewer.stage_keys import item_key, step_length
from storyboarder.ui.viewer.stage_overlay import RING, Limb, StageOverlay
from storyboarder.ui.viewer.tool import ARROW_KEYS, DELETE_KEYS, Canvas, Tool

_GRIP, _KNOB = 10, 4.5  # Pixels: the side of the grip that scales a prop, and the radius of a limb's handle.
_LIMB_NAMES: dict[Limb, str] = {"left_hand": "Left Hand", "right_hand": "Right Hand", "looks_at": "Gaze"}


@dataclass(frozen=True, eq=False)
class _Drag:
    """How things stood when a drag began."""

    item: Item
    start: QPointF
    view: StageView
    overlay: StageOverlay
    is_scaling: bool


class StageHandles(Tool):
    """The Select tool, on the stage. A drag that starts on nobody moves the camera, or fits the cast to a photo."""

    def __init__(self, document: Document, editor: StageEditor):
        super().__init__(document)
        self._editor, self._orbit = editor, Orbit(document, editor)
        self.location = LocationHandles(document, editor)
        self._drag: _Drag | None = None
        self._active: tuple[Item, Limb] | None = None  # The handle that was last dragged, or chosen by keyboard.
        editor.changed.connect(self._forget_other_handle)

    def overlay(self, canvas: Canvas) -> StageOverlay | None:
        flat = None if self._editor.is_dragging else sketch_in(canvas.panel.frame.background)
        return StageOverlay(self._editor.view, canvas, flat) if self._editor.view else None

    def hint(self, canvas: Canvas) -> str:
        if self._limb:
            return f"{_LIMB_NAMES[self._limb].capitalize()}: arrow keys move it, Delete lets it go"
        if isinstance(self._drag, _Drag) and self._drag.item.kind == "actor" and self._editor.is_dragging:
            return "Drop them on a ring to sit or lie there; Shift lifts them"
        if self.location.location and not self._editor.item:
            return self.location.hint(canvas)
        return str(canvas.panel.details)

    def cursor(self, canvas: Canvas, point: QPointF) -> Qt.CursorShape:
        if (overlay := self.overlay(canvas)) is None:
            return Qt.CursorShape.ArrowCursor
        if self.location.is_on_horizon(canvas, point):
            return Qt.CursorShape.SizeVerCursor
        if self._limb_at(overlay, point):
            return Qt.CursorShape.CrossCursor
        if self._grip(overlay).contains(point):
            return Qt.CursorShape.SizeBDiagCursor
        is_on_item = overlay.item_at(point, self._editor.item)
        return Qt.CursorShape.OpenHandCursor if is_on_item else Qt.CursorShape.ArrowCursor

    def paint(self, painter: QPainter, canvas: Canvas) -> None:
        view, overlay, item = self._editor.view, self.overlay(canvas), self._editor.item
        self.location.paint(painter, canvas)
        if view is None or overlay is None or item is None:
            return
        painter.setPen(QPen(colour("accent"), 1.5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(overlay.box(item))
        painter.fillRect(self._grip(overlay), colour("accent"))
        painter.setClipRect(canvas.box)
        if self._drag and self._editor.is_dragging and item.kind == "actor" and not self._limb:
            for place in filter(None, (overlay.on_screen(mark.position) for mark in view.survey.supports)):
                painter.drawEllipse(RING.translated(place))
            return
        for limb, point in overlay.limbs(item).items():
            if knob := overlay.on_screen(point):
                if limb == "looks_at" and (eyes := overlay.on_screen(view.survey.people[item.index].eyes)):
                    painter.drawLine(eyes + (knob - eyes) * 0.4, knob)
                painter.setBrush(colour("accent") if limb == self._limb else colour("scrim", 170))
                painter.drawEllipse(knob, _KNOB, _KNOB)

    def press(self, canvas: Canvas, point: QPointF) -> None:
        view, overlay, item = self._editor.view, self.overlay(canvas), self._editor.item
        self._drag = self._active = None
        if view is None or overlay is None:
            return
        is_scaling = (
            item is not None and item.kind == "prop" and self._grip(overlay).adjusted(-3, -3, 3, 3).contains(point)
        )
        self.location.let_go()
        if self.location.is_on_horizon(canvas, point):
            self._editor.pick(item := None)
        elif item and (limb := self._limb_at(overlay, point)):
            self._active = item, limb
        elif not is_scaling:
            self._editor.pick(item := overlay.item_at(point, item))
        if item:
            self._drag = _Drag(item, point, view, overlay, is_scaling)
        else:
            self._background.press(canvas, point)

    def drag(self, canvas: Canvas, point: QPointF, shift_held: bool) -> None:
        if (drag := self._drag) is None:
            self._background.drag(canvas, point, shift_held)
        elif (point - drag.start).manhattanLength() >= CLICK or self._editor.is_dragging:
            self._editor.drag(blocking_edit(*self._dragged(drag, canvas, point, shift_held)))

    def release(self, canvas: Canvas) -> None:
        self._drag = None
        self._background.release(canvas)

    def zoom(self, canvas: Canvas, factor: float, about: QPointF | None = None) -> None:
        self._background.zoom(canvas, factor)

    def key(self, canvas: Canvas, key: int) -> bool:
        return self._key(canvas, key, shift_held=False)

    def shifted_key(self, canvas: Canvas, key: int) -> bool:
        return self._key(canvas, key, shift_held=True)

    @property
    def _background(self) -> Tool:
        return self.location if self.location.location else self._orbit

    @property
    def _limb(self) -> Limb | None:
        return self._active[1] if self._active and self._active[0] == self._editor.item else None

    def _forget_other_handle(self) -> None:
        """Otherwise the arrow keys would move a hand, and not the person, when they are next picked."""
        if self._active and self._active[0] != self._editor.item:
            self._active = None

    def _dragged(
        self, drag: _Drag, canvas: Canvas, point: QPointF, shift_held: bool
    ) -> tuple[str, Callable[[Blocking], Blocking]]:
        """The edit's name, and its change."""
        item, camera, moved = drag.item, drag.overlay.camera, point - drag.start
        shift, aspect = shift_in_frame(canvas, moved), canvas.plate.aspect
        if limb := self._limb:
            if limb == "looks_at" and (target := drag.overlay.item_at(point)) not in (None, item):
                return "Gaze", partial(hand_edits.looking_at, item=item, target=target)
            start = drag.overlay.limbs(item)[limb]
            return _LIMB_NAMES[limb], partial(
                _reaching, item, limb, start + shift_in_view(camera, start, shift, aspect)
            )
        if drag.is_scaling:
            growth = (moved.x() - 2 * moved.y()) / 2 / max(drag.overlay.box(item).height(), 20)
            return "Scale", partial(hand_moves.scaled, item=item, factor=1 + growth)
        position = item.of(drag.view.staging.blocking).position
        if shift_held:
            right, offset = floor_axes(camera)[0], shift_in_view(camera, position, shift, aspect)
            return "Move", partial(hand_moves.nudged, item=item, offset=right * (offset @ right) + Y * offset[1])
        # A ring that was behind them when they were taken hold of is not one that they have been brought to.
        mark = drag.overlay.support_at(point) if item.kind == "actor" else None
        if mark and mark != drag.overlay.support_at(drag.start):
            return "Move", partial(hand_moves.dropped, item=item, offset=(vector(mark.position) - position) * (1, 0, 1))
        # The floor is taken to pass through the middle of what is dragged, so that it stays under the pointer.
        middle = drag.view.survey.outlines[item].mean(axis=0)
        return "Move", partial(hand_moves.dropped, item=item, offset=shift_on_floor(camera, middle, shift, aspect))

    def _key(self, canvas: Canvas, key: int, shift_held: bool) -> bool:
        editor, overlay, item, limb = self._editor, self.overlay(canvas), self._editor.item, self._limb
        if overlay is None:
            return False
        if item is None and self.location.location and self.location.key(canvas, key):
            return True
        step = step_length(editor, canvas.plate.aspect)
        right, away = floor_axes(overlay.camera) * step
        limbs = overlay.limbs(item) if item else {}
        if item and limbs and key == Qt.Key.Key_G:
            order: list[Limb | None] = [None, *get_args(Limb)]
            limb = order[(order.index(limb) + 1) % len(order)]
            self._active = (item, limb) if limb else None
        elif limb in limbs and limb and key in ARROW_KEYS:
            offset = ARROW_KEYS[key].x() * canvas.mirror * right - ARROW_KEYS[key].y() * (
                away if shift_held else Y * step
            )
            editor.edit_item(_LIMB_NAMES[limb], _nudged_limb, limb, limbs[limb], offset, run=limb)
        elif limb and key in DELETE_KEYS:
            editor.edit_item(_LIMB_NAMES[limb], lambda blocking, item: changed(blocking, item, **{str(limb): None}))
        else:
            return item_key(editor, key, shift_held, vector([canvas.mirror * right, away]))
        return True

    def _grip(self, overlay: StageOverlay) -> QRectF:
        item = self._editor.item
        if item is None or item.kind == "actor" or (box := overlay.box(item)).isEmpty():
            return QRectF()
        return QRectF(box.right() - _GRIP / 2, box.top() - _GRIP / 2, _GRIP, _GRIP)

    def _limb_at(self, overlay: StageOverlay, point: QPointF) -> Limb | None:
        limbs = overlay.limbs(self._editor.item) if self._editor.item else {}
        knobs = {limb: overlay.on_screen(place) for limb, place in limbs.items()}
        gaps = {limb: QLineF(knob, point).length() for limb, knob in knobs.items() if knob}
        return min((limb for limb in gaps if gaps[limb] < _KNOB + 1.5), key=gaps.__getitem__, default=None)


def _reaching(item: Item, limb: Limb, place: Array, blocking: Blocking) -> Blocking:
    return changed(blocking, item, **{str(limb): within_bounds(place)})


def _nudged_limb(blocking: Blocking, item: Item, limb: Limb, shown: Array, offset: Array) -> Blocking:
    """A hand goes on from its target, so that no key press is lost. A gaze's target may be far beyond its handle."""
    target = None if limb == "looks_at" else getattr(blocking.actors[item.index], limb)
    return _reaching(item, limb, vector(target or shown) + offset, blocking)
