"""Everything needed to draw a frame of the stage. Field names are stored in board files."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from storyboarder.stage.appearance import Appearance, Colour
from storyboarder.stage.camera import Camera, Degrees, Metres, Position

MAX_ACTORS, MAX_PROPS = 24, 60
# The limits of a location: of its photo's width over its height, and of the fields that are in metres or photo widths.
SHAPES, HEIGHTS, NARROWEST_CROP, FURTHEST_PLACE = (0.05, 40), (0.1, 200), 0.001, 50

Name = Annotated[str, Field(max_length=80)]  # A name that this version lacks is drawn as the default, or not at all.
Time = Literal["dawn", "day", "dusk", "night"]
Weather = Literal["clear", "cloudy", "rain", "storm", "snow", "fog"]
Expression = Literal[
    "calm",
    "talking",
    "happy",
    "laughing",
    "sad",
    "crying",
    "angry",
    "shouting",
    "afraid",
    "surprised",
    "worried",
    "determined",
    "disgusted",
    "sly",
    "asleep",
]
ShotSize = Literal[
    "establishing",
    "wide",
    "full",
    "medium",
    "medium close-up",
    "close-up",
    "extreme close-up",
    "over the shoulder",
    "insert",
]
ShotAngle = Literal["eye", "low", "high", "overhead"]
SupportKind = Literal["seat", "bed", "saddle", "driver"]
_OnPhoto = Annotated[float, Field(ge=-FURTHEST_PLACE, le=FURTHEST_PLACE)]


@dataclass(frozen=True)
class Support:
    """What someone sits or lies on. Heights are above their `position`."""

    kind: SupportKind
    piece: Name  # Such as "booth" or "horse".
    height: Metres
    table: Metres | None = None  # The height of a table that is right in front of them.


@dataclass(frozen=True)
class Contact:
    """Something that one person does to another, such as a hug. It poses them both, and draws the partner in."""

    action: Name
    partner: Annotated[int, Field(ge=0, lt=MAX_ACTORS)]  # An index into the blocking's actors.


@dataclass(frozen=True)
class Actor:
    """A person on the stage, and what they are doing."""

    character: Name  # A character's id; empty for an extra.
    appearance: Appearance
    position: Position = (0, 0, 0)  # On the floor, under their hips.
    yaw: Degrees = 0
    pose: Name = "stand"
    gesture: Name | None = None  # Another pose, whose arms and upper body replace those of `pose`.
    expression: Expression = "calm"
    support: Support | None = None
    looks_at: Position | None = None
    holding: Name | None = None  # A piece, in the right hand.
    left_hand: Position | None = None  # Where a hand must reach, whatever the pose says.
    right_hand: Position | None = None
    contact: Contact | None = None
    usual: Appearance | None = None  # How they look in the rest of the story, if this scene's age or costume differs.


@dataclass(frozen=True)
class Prop:
    """A piece that the story or the user has brought on to the set."""

    piece: Name
    position: Position = (0, 0, 0)
    yaw: Degrees = 0
    scale: Annotated[float, Field(ge=0.05, le=20)] = 1
    colour: Colour | None = None
    origin: Position | None = None  # Where the set has this piece, if it is one of the set's own that was moved.
    is_overturned: bool = False  # A table or a car is upside down, and anything else on its front or side.


@dataclass(frozen=True)
class Blocking:
    """Where everyone and everything is during one beat. All of a beat's cameras look at the same blocking."""

    set: Name
    time: Time = "day"
    weather: Weather = "clear"
    actors: Annotated[tuple[Actor, ...], Field(max_length=MAX_ACTORS)] = ()
    props: Annotated[tuple[Prop, ...], Field(max_length=MAX_PROPS)] = ()
    crowd: bool = False
    # The set's own pieces that the story names. They are listed with the props, but it is the set that draws them.
    fixtures: Annotated[tuple[Prop, ...], Field(max_length=MAX_PROPS)] = ()


@dataclass(frozen=True)
class Location:
    """A photo of a real place, in place of the set. Places on it are in its widths, from its centre, right and down."""

    digest: str  # These two are as a picture's.
    path: str | None
    shape: Annotated[float, Field(ge=SHAPES[0], le=SHAPES[1])]  # Its width over its height.
    lens: Annotated[float, Field(ge=4, le=2000)]  # The photographer's, as a camera's.
    horizon: _OnPhoto = 0
    height: Annotated[float, Field(ge=HEIGHTS[0], le=HEIGHTS[1])] = 1.5  # The photographer's lens, above the ground.
    spot: tuple[_OnPhoto, _OnPhoto] = (0, 0.3)  # Where the cast stands.
    set: Name = ""  # The set that it replaces, which says whether it is inside.
    centre: tuple[_OnPhoto, _OnPhoto] = (0, 0)  # These two are the crop. `span` is the frame's longer side.
    span: Annotated[float, Field(ge=NARROWEST_CROP, le=FURTHEST_PLACE)] = 1
    is_matched: bool = False  # The camera has the photo's perspective. Otherwise the photo is only a soft backing.


@dataclass(frozen=True)
class Staging:
    """A blocking and a camera on it."""

    blocking: Blocking
    camera: Camera = Camera()
    end_camera: Camera | None = None  # Where a move ends.
    # The actors, by index, whose way is marked with an arrow. The arrows are painted over the picture.
    arrows: Annotated[tuple[Annotated[int, Field(ge=0, lt=MAX_ACTORS)], ...], Field(max_length=MAX_ACTORS)] = ()
    location: Location | None = None  # With one, the blocking is on the bare floor.
