"""The data that poses are written in. docs/stage.md explains it with examples.

Lengths are metres on an adult whose hip joints are 0.9 m high and whose palm reaches 0.54 m from the shoulder; they are
scaled to each person. Angles are (yaw, pitch, roll) in degrees: to their left, forwards, and towards their right.
"""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from storyboarder.stage.geometry import Point
from storyboarder.stage.staging import SupportKind

Posture = Literal["standing", "moving", "sitting", "lying", "kneeling", "crouching", "airborne", "swimming"]
# "front" is midway between the shoulders. The others, from "eyes" on, are on the skin or the clothes.
HeadLandmark = Literal["eyes", "mouth", "cheek", "ear"]
Landmark = Literal[
    "shoulder", "front", HeadLandmark, "throat", "chest", "belly", "back", "waist", "hip", "thigh", "knee"
]


class _Data(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Arm(_Data):
    """Where a hand goes. In each vector x is outwards, so the same numbers suit either arm."""

    at: Point = (0, 0, 0)  # The middle of the palm, from `of`.
    # "between" is where the two hands of a contact meet. From "seat", `at` is not scaled: it suits a steering wheel.
    of: Landmark | Literal["table", "seat", "between"] = "shoulder"
    partner: bool = False  # The landmark is the partner's, on their nearer side.
    level: bool = False  # The vectors stay level. Otherwise they turn with the chest, or with the head for its parts.
    grounded: bool = False  # The height in `at` is from the floor or the bed.
    under_table: bool = False  # Otherwise a hand keeps above the table that its owner sits at.
    aims: bool = False  # The arm swings from straight ahead to whatever they look at.
    idle: bool = False  # The arm has nothing to do, so it may carry a prop or rest on a table.
    elbow: Point = (0.4, -0.6, -0.6)  # The way that the elbow points, from the chest.
    palm: Point = (-1, 0, 0)  # The way that the palm faces.
    fingers: Point | None = None  # The way that the hand points. By default it follows the forearm.
    hand: str = "loose"  # A shape in hands.toml.


class Leg(_Data):
    """Where a foot goes. Here x is to the person's left for both legs."""

    at: Point  # The ankle's x and z, and the gap under the foot.
    tilt: float = 0  # It lifts the heel, or the toes if it is negative.
    splay: float = 8  # It turns the knee and the toes outwards.
    loose: bool = False  # The foot follows the shin, where it would otherwise stay level.
    kneels: bool = False  # The knee is on the floor, towards `at`, with the shin behind it.


class Hold(_Data):
    """How a prop lies, where the hand's own turn will not do. The vectors are in the right arm's axes."""

    up: Point = (0, 1, 0)  # The grip's y.
    ahead: Point = (0, 0, 1)  # Its z.
    shared: bool = False  # It is midway between the hands.


class Pose(_Data):
    """A whole body's attitude. A gesture gives only the upper body, and leaves out any arm that it does not need."""

    words: tuple[str, ...] = ()  # What else a story calls it.
    like: str | None = None  # The pose that it takes its other values from.
    posture: Posture = "standing"
    support: SupportKind | None = None  # What it cannot do without.
    is_gesture: bool = False
    either_side: bool = False  # Half of all people do it mirrored, so that a group does not move as one.
    empty_handed: bool = False  # With a prop in the right hand, it is left to the other.
    way: Point = (0, 0, 1)  # Where a moving or airborne pose is going, for its arrow. All zeros is nowhere.

    hips: Point = (0, 0.9, 0)  # They drop until planted feet reach the floor, and rise until the trunk clears it.
    seat: float = 0.45  # How far the feet are below a seat. On a higher one they dangle.
    pelvis: Point = (0, 0, 0)
    roll_over: float = 0  # It turns the body about its own length: 180 is face down, for someone lying.
    spine: Point = (0, 0, 0)  # From the pelvis to the chest.
    head: Point = (0, 0, 0)  # From the chest.
    shrug: float = 0  # How far the shoulders lift, in degrees.
    absorbed: bool = False  # The head stays as it is posed, whatever there is to look at.

    left_arm: Arm | None = None
    right_arm: Arm | None = None
    prop: Hold | None = None
    left_leg: Leg = Field(default_factory=lambda: Leg(at=(0.1, 0, 0)))
    right_leg: Leg = Field(default_factory=lambda: Leg(at=(-0.1, 0, 0)))


class Role(_Data):
    """One person's share of a contact. Its upper body is laid over their pose, as a gesture is."""

    pose: str | None = None  # It replaces their own pose, unless they are on a seat or a bed.
    yaw: float = 0  # From facing the other.
    spine: Point = (0, 0, 0)
    head: Point = (0, 0, 0)
    shrug: float = 0
    absorbed: bool = False  # Otherwise they look at the other.
    left_arm: Arm | None = None
    right_arm: Arm | None = None


class ContactDesign(_Data):
    """Something that one person does to another."""

    words: tuple[str, ...] = ()
    distance: float  # Between their hips, for two adults.
    offset: float = 0  # How far the partner is to the actor's left.
    stoop: float = 0  # The share of the difference in their eyes' heights that the higher one makes up.
    meet: tuple[Landmark, Landmark] | None = None  # The actor's and the partner's, which are brought together.
    lifts: bool = False  # The partner is off the ground, in the actor's arms.
    with_child: str | None = None  # The contact that is used instead where one of them is a child.
    actor: Role
    partner: Role


class HandShape(_Data):
    """How the fingers lie."""

    curl: tuple[float, float, float, float]  # Degrees at each joint, from the index finger to the little one.
    spread: float = 2  # Degrees between neighbours.
    thumb: tuple[Point, Point, Point]  # Each bone's direction: along the hand, to the thumb's side, out of the palm.
