"""The data that sets and props are written in. docs/stage.md explains it with examples."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from storyboarder.stage.appearance import Colour
from storyboarder.stage.geometry import Point
from storyboarder.stage.mesh import ScenerySurface

Pair = tuple[float, float]
Paint = Annotated[str, Field(pattern=r"^(#[0-9a-f]{6}|main|main-dark|main-light)$")]  # "main" is the piece's colour.
Wall = Literal["back", "front", "left", "right", "ceiling"]  # At -z, +z, -x, +x and the top.
MarkKind = Literal["stand", "seat", "driver", "saddle", "bed", "table", "door", "window", "water"]
_SHAPES = ("box", "cylinder", "ball", "lathe", "tube", "hoop", "slab", "sign", "piece", "lamp", "mark")


class _Data(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Scatter(_Data):
    """Copies strewn over a ring about a part's position, each turned and sized a little differently."""

    count: int
    radii: Pair  # The ring's inner and outer radius.
    arc: Pair = (0, 360)  # The yaws that it spans.
    vary: float = 0.25  # How much sizes differ, as a share.


class Part(_Data):
    """One line of a piece or a set: a solid, another piece, a lamp or a mark, and where it goes."""

    box: Point | None = None  # Its width, height and depth. It stands on `at`.
    cylinder: Pair | Point | None = None  # Its radius and height, and the top's radius if that differs.
    ball: float | Point | None = None  # Its radius or radii, about `at`.
    lathe: tuple[Pair, ...] | None = None  # (radius, height) pairs, from the bottom up.
    tube: tuple[Point, ...] | None = None  # A path, with `radius`.
    hoop: float | None = None  # The radius of a level ring about `at`, which is a tube of `radius`.
    slab: tuple[Pair, ...] | None = None  # An outline in x and y, with `depth`.
    sign: str | None = None  # Words in `ink` on a card of `size`.
    piece: str | None = None
    lamp: float | None = None  # A light's strength; 1 is a table lamp.
    mark: MarkKind | None = None  # A spot to use. A seat's, bed's or table's `at` is on its surface.

    radius: float | tuple[float, ...] = 0.02
    depth: float = 0.05
    rounding: float = 0
    sides: int | None = None  # Of a round solid. By default it follows the size.
    size: Pair = (1, 0.4)  # Of a sign, or of the top of a table mark.
    ink: Paint = "#17131a"
    table: float | None = None  # For a seat: the height of the table that is right in front of it.

    colour: Paint | None = None  # By default a solid has the main colour, and a piece has its own.
    surface: ScenerySurface = "plain"
    glow: float = 0

    at: Point = (0, 0, 0)
    yaw: float = 0
    pitch: float = 0
    roll: float = 0
    scale: float | Point = 1
    repeat: tuple[tuple[int, float, float, float], ...] = ()  # Each is a count and a step. Two make a grid.
    scatter: Scatter | None = None
    mirror: Literal["", "x", "z", "xz"] = ""  # It adds the reflections of all the above.
    # In a set, the wall that it goes away with. `at` and `yaw` are then from the foot of that wall's middle, with +z
    # into the room; for the ceiling they are the set's own.
    wall: Wall | None = None

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if sum(getattr(self, shape) is not None for shape in _SHAPES) != 1:
            raise ValueError(f"a part needs exactly one of {', '.join(_SHAPES)}")
        return self


class Grip(_Data):
    """How a piece is held. The hand closes round the y axis at `at`, with the thumb up and the knuckles towards +z."""

    at: Point = (0, 0, 0)
    yaw: float = 0  # These turn the piece in the hand.
    pitch: float = 0
    roll: float = 0
    style: Literal["handle", "pistol", "cup", "flat", "hanging", "two hands"] = "handle"


class PieceDesign(_Data):
    """A prop, or a part of sets. It stands on the origin and faces +z."""

    parts: tuple[Part, ...]
    colour: Colour = "#9a948c"
    words: tuple[str, ...] = ()  # What else a story calls it.
    # Where it goes when a story brings it on. One that only dresses sets has None.
    rests: Literal["hand", "table", "ground", "animal", "vehicle", "far", "sky", "water"] | None = None
    grip: Grip = Field(default_factory=Grip)
    # A commoner piece, such as "bed" for a stretcher. People use it as they do that one, and cartoons draw that one.
    kind_of: str | None = None
    is_loose: bool = False  # Where a set has it, the user can drag it about.


class Room(_Data):
    """Four walls, a floor and a ceiling about the origin."""

    size: Point
    walls: Colour
    wall_surface: ScenerySurface = "plain"
    ceiling: Colour = "#d8d4cc"


class SetDesign(_Data):
    """A place. It is finished on all sides, so that a reverse has a background of its own."""

    parts: tuple[Part, ...]
    words: tuple[str, ...] = ()  # What else a story calls it.
    like: str | None = None  # The set that it dresses. That gives the other values, and the parts before its own.
    is_inside: bool = False
    room: Room | None = None  # Without one, the ground runs to the horizon.
    ground: Colour = "#8a8578"
    ground_surface: ScenerySurface = "plain"
    ground_level: float = 0  # It is below zero where people stand on something high, such as a roof or a quay.
    medium: Literal["air", "afloat", "underwater", "space"] = "air"
    outlook: Literal["town", "country", "sky"] = "town"  # What its windows show.
    floor_space: Pair = (5, 4)  # The width and depth, about the origin, that people may walk in.
    crowd_depth: Pair | None = None  # The least and most z at which a crowd stands, if it keeps off the action.
    key_light: Pair = (35, 40)  # The main light's yaw and elevation.
