"""A set-up as a director asks for it, before anyone has found a place for the camera."""

from dataclasses import dataclass

from storyboarder.stage.geometry import Point
from storyboarder.stage.staging import ShotAngle, ShotSize


@dataclass(frozen=True)
class Setup:
    """What a shot is of, and how. Actors are indices into the blocking's."""

    size: ShotSize
    actors: tuple[int, ...] = ()  # Whom it must show. The first is its subject.
    points: tuple[Point, ...] = ()  # What else it must show, such as a prop's corners.
    angle: ShotAngle = "eye"
    lens: float | None = None  # Millimetres. With None the size decides.
    roll: float = 0
    over: int | None = None  # Whose shoulder it is over.
    seen_by: int | None = None  # Whose point of view it is.
    side: Point | None = None  # A level unit vector: the side of the line that the camera keeps to.
    off_axis: float = 30  # How many degrees round from the subject's face the camera would like to be.
    bearing: float | None = None  # The yaw from the subject to the camera, where that has been decided.
    elevation: float | None = None  # Degrees above the subject, where the angle's usual one would not see it.
    is_asked_for: bool = False  # A cue calls for it, so it is taken even if its view is poor.
