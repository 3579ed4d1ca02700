"""Layers that are fixed to the frame and not to its picture: supers, titles, logos and pack shots.

`x` and `y` are the centre, as shares of the frame's width and height. One that would leave the frame is shown moved
back in, so it is whole at any aspect ratio.
"""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field

MAX_OVERLAYS = 20
MAX_TEXT = 1_000  # In characters.
SMALLEST_OVERLAY = 0.015

Colour = Annotated[str, Field(pattern=r"^#[0-9a-f]{6}$")]
Share = Annotated[float, Field(ge=0, le=1)]
Scale = Annotated[float, Field(ge=SMALLEST_OVERLAY, le=1)]


@dataclass(frozen=True)
class Graphic:
    """A stored picture that keeps its transparency and is never cropped."""

    key: Annotated[str, Field(pattern=r"^graphic-[0-9a-f]{64}$")]  # In the board's media.
    name: str
    aspect: Annotated[float, Field(ge=1e-4, le=1e4)]
    is_light: bool = False  # It would not show on white.


@dataclass(frozen=True)
class TextOverlay:
    """A super or a title. Its lines are centred, and wrap inside the frame."""

    text: Annotated[str, Field(max_length=MAX_TEXT)]
    x: Share = 0.5
    y: Share = 0.5
    size: Scale = 0.07  # The type's size, as a share of the frame's shorter side.
    colour: Colour | None = None  # None is white, or black on a light card.
    has_band: bool = False  # A strip of contrasting colour lies behind it.
    is_automatic: bool = False  # The script put it here, and the user has not touched it.
    kind: Literal["text"] = field(default="text", kw_only=True)


@dataclass(frozen=True)
class GraphicOverlay:
    """A logo or a pack shot."""

    graphic: Graphic
    x: Share = 0.5
    y: Share = 0.5
    size: Scale = 0.4  # At 1 it is as large as fits in the frame.
    kind: Literal["graphic"] = field(default="graphic", kw_only=True)


Overlay = Annotated[TextOverlay | GraphicOverlay, Field(discriminator="kind")]
