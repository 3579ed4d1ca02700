"""Names a move on the stage from its two cameras."""

import math

from storyboarder.board.shot import Move
from storyboarder.stage.camera import Camera
from storyboarder.stage.geometry import vector

# The moves that two cameras can show. Any other, such as handheld, says how the camera is carried.
MEASURED_MOVES = ("static", "push in", "pull out", "pan left", "pan right", "tilt up", "tilt down", "crane", "zoom")
_LEAST = 0.02  # A smaller change, as a share of the distance, the lens or the frame, is no move.


def name_of_move(start: Camera, end: Camera, is_flipped: bool = False) -> Move | None:
    """The largest part of it. A camera that travels is named for that, however it turns to keep its subject."""
    distance = max(start.distance, 0.01)
    right, up, _ = (start.axes @ (vector(end.position) - start.position) / distance).tolist()
    nearer = 1 - math.dist(end.position, start.aim) / distance
    travels: dict[Move, float] = {"push in": nearer, "pull out": -nearer, "tracking": abs(right), "crane": abs(up)}
    x, y, ahead = (start.axes @ end.axes[2]).tolist()
    across = math.atan2(x, ahead) * (-1 if is_flipped else 1)
    turns: dict[Move, float] = {"pan right": across, "pan left": -across, "tilt up": y, "tilt down": -y}
    turns["zoom"] = abs(math.log(end.lens / start.lens))
    parts = travels if max(travels.values()) > max(_LEAST, max(turns.values()) / 3) else turns
    return max(parts, key=parts.__getitem__) if max(parts.values()) > _LEAST else None
