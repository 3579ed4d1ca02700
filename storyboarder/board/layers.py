"""What is drawn on a frame's background, and moves with it. Positions and widths are as in `framing`."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from storyboarder.board.framing import Point

MAX_LAYERS = 500
MAX_POINTS = 2_000

Ink = Literal["white", "black", "red", "yellow", "blue"]


@dataclass(frozen=True)
class Stroke:
    """An arrow or a pen line. An arrow's points are its tail, its bend and its tip."""

    kind: Literal["arrow", "pen"]
    points: Annotated[tuple[Point, ...], Field(min_length=1, max_length=MAX_POINTS)]
    ink: Ink = "white"
    width: Annotated[float, Field(gt=0, le=1)] = 0.006


Layer = Annotated[Stroke, Field(discriminator="kind")]
