"""What a panel shows: a background, which is a picture or a recipe, and the layers over it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from pydantic import Field

from storyboarder.board.framing import FURTHEST, Framing, Offset
from storyboarder.board.layers import MAX_LAYERS, Layer
from storyboarder.board.overlays import MAX_OVERLAYS, Colour, Overlay, TextOverlay
from storyboarder.board.recipes import CartoonRecipe, Recipe, StageRecipe
from storyboarder.board.source_info import SKETCH
from storyboarder.cartoon.sketch import Sketch
from storyboarder.stage.staging import Location

MAX_FACES = 6  # A picture keeps only its largest.


@dataclass(frozen=True)
class Face:
    """Where a face is in a picture, in the units of `board.framing`."""

    x: Offset  # Of its centre.
    y: Offset
    height: Annotated[float, Field(ge=0, le=FURTHEST)]  # From the chin to the hairline.


@dataclass(frozen=True)
class Picture:
    """A picture known by its content. The board keeps a copy, so `path` only says where it came from."""

    source: str  # A source's name, or "import" for one that was dropped or pasted.
    digest: str
    path: str | None = None
    timecode: float | None = None  # Seconds into `path`, if that is a clip.
    # The SMPTE timecode that the clip itself gives that frame. It has a semicolon if it is drop-frame.
    embedded_timecode: Annotated[str, Field(pattern=r"^[0-9]{2}:[0-9]{2}:[0-9]{2}[:;][0-9]{2,3}$")] | None = None
    # The default crop keeps these in view. The largest comes first, and None means that none were looked for.
    faces: Annotated[tuple[Face, ...], Field(max_length=MAX_FACES)] | None = None
    crop: Framing | None = None  # The default crop, if the picture was offered as a close-up of one of its faces.
    kind: Literal["picture"] = field(default="picture", kw_only=True)

    @property
    def key(self) -> str:
        return self.digest


Background = Annotated[Picture | Recipe, Field(discriminator="kind")]


@dataclass(frozen=True)
class Frame:
    """A panel's picture. Any part may be absent: one can draw or put a title on an empty panel."""

    background: Background | None = None
    layers: Annotated[tuple[Layer, ...], Field(max_length=MAX_LAYERS)] = ()  # The lowest comes first.
    overlays: Annotated[tuple[Overlay, ...], Field(max_length=MAX_OVERLAYS)] = ()  # The same. They cover the layers.
    card: Colour | None = None  # What overlays lie on where there is no background. None is white.

    @property
    def is_empty(self) -> bool:
        """A super that only repeats the script does not count."""
        return self.background is None and not self.layers and not self.has_own_overlays

    @property
    def has_own_overlays(self) -> bool:
        return any(not (isinstance(overlay, TextOverlay) and overlay.is_automatic) for overlay in self.overlays)

    @property
    def texts(self) -> list[str]:
        """The words of its supers and titles."""
        return [overlay.text for overlay in self.overlays if isinstance(overlay, TextOverlay)]

    @property
    def arrows(self) -> tuple[int, ...]:
        """The actors whose way a 3-D sketch marks."""
        return self.background.staging.arrows if isinstance(self.background, StageRecipe) else ()

    def without_arrows(self, actors: Collection[int]) -> "Frame":
        if not isinstance(self.background, StageRecipe):
            return self
        return replace(self, background=self.background.without_arrows(actors))


@dataclass(frozen=True)
class Alternative:
    """A background that a source found for a panel. Choosing it leaves the panel's layers as they are."""

    background: Background
    score: float


def is_same(one: Background | None, other: Background | None) -> bool:
    """A picture is the same wherever it came from, and whether or not its faces are known."""
    if isinstance(one, Picture) and isinstance(other, Picture):
        return (one.digest, one.crop) == (other.digest, other.crop)
    return one == other


def ranked(backgrounds: Iterable[Background]) -> tuple[Alternative, ...]:
    """For a source that has an order but no scores. Give the best first."""
    return tuple(Alternative(background, round(1 - rank / 20, 2)) for rank, background in enumerate(backgrounds))


def as_recipe(sketch: Sketch) -> CartoonRecipe:
    return CartoonRecipe(SKETCH.name, sketch)


def photo_of(location: Location) -> Picture:
    return Picture("import", location.digest, location.path)


def location_in(background: Background | None) -> Location | None:
    return background.staging.location if isinstance(background, StageRecipe) else None


def picture_in(background: Background | None) -> Picture | None:
    """The picture that it is, or the photo that a sketch is set in."""
    if location := location_in(background):
        return photo_of(location)
    return background if isinstance(background, Picture) else None


def sketch_in(background: Background | None) -> Sketch | None:
    return background.sketch if isinstance(background, CartoonRecipe) else None
