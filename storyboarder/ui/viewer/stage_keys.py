"""The keys that move people, props and the camera, in the viewer and on the floor plan."""

from PySide6.QtCore import Qt

from storyboarder.directing import hand_moves
from storyboarder.stage import camera_edits
from storyboarder.stage.geometry import Array, Y, vector, yaw_towards
from storyboarder.stage.measure import frame_height
from storyboarder.stage.staging import Actor
from storyboarder.ui.controllers.stage_editor import CameraEditor, StageEditor
from storyboarder.ui.viewer.tool import ARROW_KEYS, DELETE_KEYS, ENTER_KEYS, ZOOM_KEYS

TURN_KEYS: dict[int, int] = {Qt.Key.Key_BracketLeft: -1, Qt.Key.Key_BracketRight: 1}
_TURN, _ORBIT, _ROLL = 15, 5, 2  # Degrees for each press.
_PAN = 0.08  # Of half the frame.


def step_length(editor: StageEditor, aspect: float) -> float:
    """In metres. It is shorter in a closer shot."""
    return max(0.02, min(0.25, frame_height(editor.view.staging.camera, aspect) / 25)) if editor.view else 0


def item_key(editor: StageEditor, key: int, shift_held: bool, steps: Array) -> bool:
    """Returns whether it used the key. `steps` is (2, 3): one step on the floor to the right, and one up the screen."""
    view, item, picked = editor.view, editor.item, editor.picked
    if view and key in ENTER_KEYS:
        order = [None, *view.items]
        editor.pick(order[(order.index(item) + (-1 if shift_held else 1)) % len(order)])
    elif view is None or picked is None:
        return False
    elif key in ARROW_KEYS:
        up = Y * float(steps[1] @ steps[1]) ** 0.5 if shift_held else steps[1]
        offset = ARROW_KEYS[key].x() * steps[0] - ARROW_KEYS[key].y() * up
        editor.edit_item("Move", hand_moves.nudged, offset, run="nudge")
    elif key in TURN_KEYS:
        turn = TURN_KEYS[key] * _TURN
        editor.edit_item("Turn", lambda b, item: hand_moves.turned(b, item, item.of(b).yaw + turn), run="turn")
    elif key in ZOOM_KEYS and isinstance(picked, Actor):  # People grow by coming nearer.
        offset = (vector(view.staging.camera.position) - picked.position) * (1, 0, 1)
        editor.edit_item("Move", hand_moves.nudged, offset * (1 - 1 / ZOOM_KEYS[key]), run="nudge")
    elif key in ZOOM_KEYS:
        editor.edit_item("Scale", hand_moves.scaled, ZOOM_KEYS[key], run="scale")
    elif key == Qt.Key.Key_F:
        to_camera = yaw_towards(picked.position, view.staging.camera.position)
        editor.edit_item("Flip", lambda b, item: hand_moves.turned(b, item, 2 * to_camera - item.of(b).yaw))
    elif key in DELETE_KEYS:
        editor.remove()
    else:
        return False
    return True


def camera_key(
    editor: StageEditor, mover: CameraEditor, key: int, shift_held: bool, aspect: float, mirror: int = 1
) -> bool:
    """Returns whether it used the key. `mirror` is -1 if the picture is flipped."""
    if editor.view is None:
        return False
    run = ("camera", editor.view.panel)
    if key in ARROW_KEYS:
        right, up = mirror * ARROW_KEYS[key].x(), -ARROW_KEYS[key].y()
        if shift_held:
            editor.edit(mover(lambda c: camera_edits.panned(c, (-right * _PAN, -up * _PAN), aspect), run))
        else:
            editor.edit(mover(lambda c: camera_edits.orbited(c, right * _ORBIT, up * _ORBIT), run))
    elif key in ZOOM_KEYS:
        editor.edit(mover(lambda c: camera_edits.dollied(c, ZOOM_KEYS[key]), run))
    elif key in TURN_KEYS:
        editor.edit(mover(lambda c: camera_edits.rolled(c, mirror * TURN_KEYS[key] * _ROLL), run))
    else:
        return False
    return True
