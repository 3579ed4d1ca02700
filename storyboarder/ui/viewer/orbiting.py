"""Moves the stage's camera in the viewer."""

from PySide6.QtCore import QPointF, Qt

from storyboarder.stage.camera_edits import Shift, dollied, orbited, panned
from storyboarder.ui.controllers.stage_editor import CameraEditor, StageEditor, camera_edit
from storyboarder.ui.document import Document
from storyboarder.ui.viewer.stage_keys import camera_key
from storyboarder.ui.viewer.tool import Canvas, Tool

CLICK = 4  # A pointer that has moved fewer pixels than this has only clicked.
_DEGREES_A_PIXEL = 0.25


def shift_in_frame(canvas: Canvas, shift: QPointF) -> Shift:
    """From the viewer's pixels to the camera's frame, through any crop or flip."""
    moved = canvas.shift_on_plate(shift)
    return 2 * moved.x() / canvas.plate.width, -2 * moved.y() / canvas.plate.height


class Orbit(Tool):
    """The Orbit Camera tool. The picture follows the pointer, as if the set were on a turntable."""

    def __init__(self, document: Document, editor: StageEditor):
        super().__init__(document)
        self._editor = editor
        self._start: QPointF | None = None

    def hint(self, canvas: Canvas) -> str:
        if not self._editor.is_active:
            return "Only a 3-D sketch has a camera to move."
        return "Drag to orbit, Shift-drag to pan, scroll to dolly"

    def cursor(self, canvas: Canvas, point: QPointF) -> Qt.CursorShape:
        return Qt.CursorShape.SizeAllCursor if self._editor.is_active else Qt.CursorShape.ArrowCursor

    def mover(self, canvas: Canvas) -> CameraEditor:
        """It decides which of a move's cameras is moved."""
        return camera_edit

    def press(self, canvas: Canvas, point: QPointF) -> None:
        self._start = point

    def drag(self, canvas: Canvas, point: QPointF, shift_held: bool) -> None:
        if self._start is None or ((point - self._start).manhattanLength() < CLICK and not self._editor.is_dragging):
            return
        moved, aspect = point - self._start, canvas.plate.aspect
        if shift_held:
            shift = shift_in_frame(canvas, moved)
            self._editor.drag(self.mover(canvas)(lambda camera: panned(camera, shift, aspect), None))
        else:
            right, up = -canvas.mirror * moved.x() * _DEGREES_A_PIXEL, moved.y() * _DEGREES_A_PIXEL
            self._editor.drag(self.mover(canvas)(lambda camera: orbited(camera, right, up), None))

    def release(self, canvas: Canvas) -> None:
        self._start = None
        self._editor.drop()

    def zoom(self, canvas: Canvas, factor: float, about: QPointF | None = None) -> None:
        if not self._editor.is_dragging:
            self._editor.edit(self.mover(canvas)(lambda camera: dollied(camera, factor), ("camera", canvas.panel.id)))

    def key(self, canvas: Canvas, key: int) -> bool:
        return camera_key(self._editor, self.mover(canvas), key, False, canvas.plate.aspect, canvas.mirror)

    def shifted_key(self, canvas: Canvas, key: int) -> bool:
        return camera_key(self._editor, self.mover(canvas), key, True, canvas.plate.aspect, canvas.mirror)
