"""The floor plan beside the viewer, where people, props and the scene's cameras are dragged about."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QPolygonF,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from storyboarder.board.model import Entry
from storyboarder.board.recipes import StageRecipe
from storyboarder.directing import hand_moves
from storyboarder.painting.pixels import SMOOTH
from storyboarder.render import plan
from storyboarder.render.plan import PlanCamera, PlanInks, on_plan
from storyboarder.stage.camera import Camera
from storyboarder.stage.camera_edits import within_bounds
from storyboarder.stage.edits import Item
from storyboarder.stage.furniture import taken_by
from storyboarder.stage.geometry import Array, facing, vector, yaw_towards
from storyboarder.ui.controllers.stage_editor import (
    CameraEditor,
    StageEdit,
    StageEditor,
    StageView,
    blocking_edit,
    camera_edit,
    end_camera_edit,
)
from storyboarder.ui.document import Document
from storyboarder.ui.theme import colour
from storyboarder.ui.viewer.orbiting import CLICK
from storyboarder.ui.viewer.stage_keys import camera_key, item_key
from storyboarder.ui.viewer.tool import DELETE_KEYS

_NEIGHBOURS = 7  # How many of the scene's cameras are shown on either side of the current one.
_KNOB, _TURN_ARM = 4, 24  # Pixels: a handle's radius, and how far the one that turns is from what it turns.
_STEPS = vector([(0.1, 0, 0), (0, 0, -0.1)])  # Those of the Right and Up keys, in metres.
_SURROUNDINGS = 0.9, 3.5  # Metres of floor beyond the people, in a small pane and in a large one.
_PANE_SIDES = 200, 500  # Pixels, for those two. With more floor, the symbols would lie on one another.
_DISTANT = 7  # Metres from a camera to its aim.
_ZOOMS, _ZOOM_A_NOTCH = (0.15, 6), 1.15

_Mover = Callable[[Array], StageEdit]  # Makes the edit for a drag of this many metres.


@dataclass(frozen=True)
class _Drag:
    """How things stood when a drag began. The plan holds still until it ends."""

    start: QPointF
    view: QTransform
    mover: _Mover


class PlanPane(QWidget):
    """Shows the current panel's blocking from above. Pressing on another shot's camera goes to that shot."""

    def __init__(self, document: Document, editor: StageEditor):
        super().__init__()
        self.setAccessibleName("Floor plan")
        self.setMinimumSize(150, 150)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self._document, self._editor = document, editor
        self._shown: StageView | None = None  # It outlasts the editor's view, or the plan would blink between panels.
        self._drag: _Drag | None = None
        self._browsed = QTransform()  # The user's zoom and pan, in pixels.
        self._panned_from: QPointF | None = None
        self._backdrop: tuple[object, QPixmap] = (None, QPixmap())  # The painted set, after what it was painted for.
        editor.changed.connect(self._refresh)

    @property
    def view(self) -> QTransform:
        """From metres to pixels."""
        if self._drag or self._shown is None:
            return self._drag.view if self._drag else QTransform()
        box, cameras = QRectF(self.rect()), [shot.camera for shot in self._cameras(self._shown).values()]
        # A distant camera would shrink the people to a heap, so only its own shot makes room for it.
        near = [camera for camera in cameras if camera.distance < _DISTANT]
        surroundings = float(np.interp(min(box.width(), box.height()), _PANE_SIDES, _SURROUNDINGS))
        return plan.fitted_view(self._shown.plan, [*near, *_ends(self._shown)], box, surroundings) * self._browsed

    def event(self, event: QEvent) -> bool:
        """Keeps the Delete key, so that it never deletes the whole panel."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(event.key() in DELETE_KEYS)
            return event.isAccepted()
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            view, (take_hold, mover) = self.view, self._handle_at(event.position())
            self._drag = _Drag(event.position(), view, mover) if mover else None
            self._panned_from = None if mover else event.position()
            take_hold()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)
        if self._drag is None:
            self._browse(self._browsed.inverted()[0])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._panned_from is not None:
            moved = event.position() - self._panned_from
            self._browse(QTransform.fromTranslate(moved.x(), moved.y()))
            self._panned_from = event.position()
        elif self._drag is None:
            is_on_handle = self._handle_at(event.position())[1] is not None
            self.setCursor(Qt.CursorShape.OpenHandCursor if is_on_handle else Qt.CursorShape.ArrowCursor)
        elif (moved := event.position() - self._drag.start).manhattanLength() >= CLICK or self._editor.is_dragging:
            self._editor.drag(self._drag.mover(vector((moved.x(), 0, moved.y())) / self._drag.view.m11()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = self._panned_from = None
        self._editor.drop()

    def wheelEvent(self, event: QWheelEvent) -> None:
        zoom, x, y = self._browsed.m11(), event.position().x(), event.position().y()
        factor = max(_ZOOMS[0], min(_ZOOMS[1], zoom * _ZOOM_A_NOTCH ** (event.angleDelta().y() / 120))) / zoom
        self._browse(QTransform(factor, 0, 0, factor, x * (1 - factor), y * (1 - factor)))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """With nothing picked, the keys move the camera."""
        key, editor = event.key(), self._editor
        shift_held = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if key == Qt.Key.Key_Escape:
            self._drag = None
            editor.cancel_drag()
            editor.pick(None)
        elif editor.is_dragging:
            return
        elif key in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self._document.select(self._document.index + (1 if key == Qt.Key.Key_PageDown else -1))
        elif not item_key(editor, key, shift_held, _STEPS):
            event.setAccepted(camera_key(editor, camera_edit, key, shift_held, self._document.board.aspect))

    def paintEvent(self, event: QPaintEvent) -> None:
        board, view = self._document.board, self.view
        inks = PlanInks(colour("field"), colour("faint"), colour("text"), colour("accent"))
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), inks.paper)
            if (shown := self._shown) is None:
                return
            painter.setRenderHints(SMOOTH)
            painter.drawPixmap(0, 0, self._set_picture(shown, view, inks))
            names = {person.id: person.name for person in board.cast}
            cameras = [*self._cameras(shown).values(), *_camera_b(shown)]
            if end := shown.staging.end_camera:
                plan.paint_path(painter, view, shown.staging.camera.position, end.position, inks)
            plan.paint_blocking(painter, view, shown.plan, names, cameras, board.aspect, inks)
            painter.setPen(QPen(inks.accent, 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            if (item := self._editor.item) and (picked := self._editor.picked):
                painter.drawEllipse(on_plan(view, picked.position), plan.PERSON_RADIUS + 3, plan.PERSON_RADIUS + 3)
                painter.setBrush(inks.accent)
                painter.drawEllipse(on_plan(view, _turn_handle(shown, item, view)), _KNOB, _KNOB)
            else:
                for camera in _ends(shown):
                    painter.drawEllipse(on_plan(view, camera.aim), _KNOB, _KNOB)
            if self.hasFocus():
                painter.setPen(inks.line)
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(self.rect())

    def _browse(self, change: QTransform) -> None:
        self._browsed *= change
        self.update()

    def _refresh(self) -> None:
        if view := self._editor.view:
            if self._shown and view.staging.blocking.set != self._shown.staging.blocking.set:
                self._browsed = QTransform()
            self._shown = view
        self.update()

    def _set_picture(self, shown: StageView, view: QTransform, inks: PlanInks) -> QPixmap:
        key = (
            shown.staging.blocking.set,
            taken_by(shown.staging.blocking.props),
            view,
            inks,
            self.size(),
            self.devicePixelRatio(),
        )
        if key != self._backdrop[0]:
            picture = QPixmap(self.size() * self.devicePixelRatio())
            picture.setDevicePixelRatio(self.devicePixelRatio())
            picture.fill(inks.paper)
            with QPainter(picture) as painter:
                painter.setRenderHints(SMOOTH)
                plan.paint_set(painter, view, shown.plan, inks)
            self._backdrop = key, picture
        return self._backdrop[1]

    def _cameras(self, shown: StageView) -> dict[int, PlanCamera]:
        """By the index of their panel."""
        entries, current = self._document.board.entries, self._document.index
        cameras: dict[int, PlanCamera] = {}
        for run in (range(current, len(entries)), range(current, -1, -1)):
            nearest = run[: _NEIGHBOURS + 1]
            for index in takewhile(lambda n: entries[n].beat.scene == entries[current].beat.scene, nearest):
                if camera := _camera_of(entries[index], shown):
                    cameras[index] = PlanCamera(entries[index].number, camera, index == current)
        return cameras

    def _handle_at(self, point: QPointF) -> tuple[Callable[[], None], _Mover | None]:
        """What pressing there selects, and what dragging from there does."""
        editor, view, shown = self._editor, self.view, self._editor.view
        if shown is None:
            return lambda: None, None

        def gap(place: Array | tuple[float, float, float]) -> float:
            return QLineF(on_plan(view, place), point).length()

        blocking, item = shown.staging.blocking, editor.item
        if item and gap(handle := _turn_handle(shown, item, view)) < 2 * _KNOB:
            return lambda: None, partial(_turn, item, handle)
        handles: list[tuple[float, Callable[[], None], _Mover]] = []
        for index, actor in enumerate(blocking.actors):
            one = Item("actor", index)
            handles.append((gap(actor.position), partial(editor.pick, one), partial(_move, one)))
        cameras = self._cameras(shown)
        numbers = plan.number_boxes(view, blocking, [*cameras.values(), *_camera_b(shown)])
        for (index, shot), number in zip(cameras.items(), numbers, strict=False):
            # Cameras often stand on one another, and then the current one is meant.
            away = min(gap(shot.camera.position), QLineF(number.center(), point).length())
            away -= 3 if shot.is_current else 0
            handles.append((away, partial(self._select_camera, index), partial(_move_camera, camera_edit, "position")))
        if end := shown.staging.end_camera:  # Where it lies on the start, as in a pan, the start is meant.
            take = partial(editor.pick, None)
            handles.append((gap(end.position) - 2, take, partial(_move_camera, end_camera_edit, "position")))
        if item is None:  # The aim is usually on someone, so it is taken only from very near.
            for camera, edit in zip(_ends(shown), (camera_edit, end_camera_edit), strict=False):
                handles.append((gap(camera.aim) + _KNOB + 2, lambda: None, partial(_move_camera, edit, "aim")))
        away, take_hold, mover = min(handles, key=lambda handle: handle[0], default=(0, lambda: None, None))
        if mover and away <= plan.PERSON_RADIUS + 3:
            return take_hold, mover
        prop = _prop_at(shown, view, point)
        return partial(editor.pick, prop), partial(_move, prop) if prop else None

    def _select_camera(self, index: int) -> None:
        self._document.select(index)
        self._editor.pick(None)


def _camera_of(entry: Entry, shown: StageView) -> Camera | None:
    """None unless it is on the set that is shown."""
    if entry.panel.id == shown.panel:
        return shown.staging.camera
    recipe = entry.panel.frame.background
    is_here = isinstance(recipe, StageRecipe) and recipe.staging.blocking.set == shown.staging.blocking.set
    return recipe.staging.camera if isinstance(recipe, StageRecipe) and is_here else None


def _camera_b(shown: StageView) -> list[PlanCamera]:
    """The end of the current move, if there is one."""
    return [PlanCamera("B", end, is_current=True, is_end=True)] if (end := shown.staging.end_camera) else []


def _ends(shown: StageView) -> list[Camera]:
    """The current camera, and where its move ends if it has one."""
    return [*filter(None, (shown.staging.camera, shown.staging.end_camera))]


def _prop_at(shown: StageView, view: QTransform, point: QPointF) -> Item | None:
    """The smallest that is there."""
    props = {item: corners for item, corners in shown.survey.outlines.items() if item.kind == "prop"}
    boxes = {item: QPolygonF([on_plan(view, c) for c in corners]).boundingRect() for item, corners in props.items()}
    under = [item for item, box in boxes.items() if box.adjusted(-3, -3, 3, 3).contains(point)]
    return min(under, key=lambda item: boxes[item].width() * boxes[item].height(), default=None)


def _turn_handle(shown: StageView, item: Item, view: QTransform) -> Array:
    one = item.of(shown.staging.blocking)
    return vector(one.position + facing(one.yaw) * _TURN_ARM / view.m11())


def _turn(item: Item, handle: Array, offset: Array) -> StageEdit:
    return blocking_edit(
        "Turn", lambda b: hand_moves.turned(b, item, yaw_towards(item.of(b).position, handle + offset))
    )


def _move(item: Item, offset: Array) -> StageEdit:
    return blocking_edit("Move", lambda blocking: hand_moves.dropped(blocking, item, offset))


def _move_camera(edit: CameraEditor, part: str, offset: Array) -> StageEdit:
    """`part` is "position" or "aim". The other stays where it is."""

    def move(camera: Camera) -> Camera:
        moved = within_bounds(getattr(camera, part) + offset)
        return replace(camera, aim=moved) if part == "aim" else replace(camera, position=moved)

    return edit(move, None)
