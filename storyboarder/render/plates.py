"""A plate is a whole background in the board's look, before any crop. Loading one is slow, so views cache them."""

import math
from dataclasses import dataclass, field, replace

from PIL import Image
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage

from storyboarder.board.frame import Background, Picture, sketch_in
from storyboarder.board.framing import Framing
from storyboarder.board.layers import Stroke
from storyboarder.board.model import Look
from storyboarder.board.recipes import StageRecipe
from storyboarder.cartoon.painter.scene import render_sketch
from storyboarder.cartoon.sketch import Sketch
from storyboarder.library.copies import pixels
from storyboarder.painting.pixels import as_image, as_picture
from storyboarder.render.arrows import movement_arrows
from storyboarder.render.backdrops import draw_sketch
from storyboarder.render.camera_moves import framing_within, heading
from storyboarder.render.looks import apply_look
from storyboarder.render.sketch_copies import sketch_pixels, stage_look
from storyboarder.render.stage.messages import Quality
from storyboarder.render.stage.painter import MAX_SIDE
from storyboarder.render.subject import default_crop
from storyboarder.stage.location import still_at
from storyboarder.stage.staging import Staging
from storyboarder.storage.media import MediaStore

_MAX_PIXELS = 17_000_000  # Enough for a square 4K picture.
_MAX_SIDE = 8192


@dataclass(frozen=True)
class Plate:
    """A background's image and its extent. Lengths are in picture widths, as in `board.framing`."""

    image: QImage | None  # With None, there is nothing to show but the layers.
    aspect: float  # The panel's aspect ratio.
    width: float
    height: float
    home: Framing = field(default_factory=Framing)  # The default crop, which keeps the subject in view.
    arrows: dict[int, Stroke] = field(default_factory=dict)  # A 3-D sketch's own, by actor.
    move: "StageMove | None" = None

    @classmethod
    def blank(cls, aspect: float) -> "Plate":
        return cls(None, aspect, 1, 1 / aspect)

    @property
    def bounds(self) -> QRectF:
        return QRectF(-self.width / 2, -self.height / 2, self.width, self.height)

    @property
    def least_zoom(self) -> float:
        """The zoom at which the whole picture shows."""
        ratio = self.width / self.height / self.aspect
        return max(0.01, min(ratio, 1 / ratio))

    def view(self, framing: Framing | None) -> QRectF:
        framing = framing or self.home
        width = min(self.width, self.height * self.aspect) / max(framing.zoom, self.least_zoom)
        height = width / self.aspect
        across, down = max(0, self.width - width) / 2, max(0, self.height - height) / 2
        x, y = max(-across, min(across, framing.x)), max(-down, min(down, framing.y))
        return QRectF(x - width / 2, y - height / 2, width, height)


@dataclass(frozen=True)
class StageMove:
    """Where a camera on the stage ends, and how that picture lies to the one at the start."""

    end: Plate
    end_within_start: QRectF | None  # As for a push in.
    start_within_end: QRectF | None  # As for a pull out.
    heading: QPointF


def load_plate(
    background: Background | None, media: MediaStore, width: int, aspect: float, look: Look, quality: Quality = "final"
) -> Plate:
    """Sharp enough to fill a panel `width` pixels wide without zooming.

    It is blank if a picture is out of reach or a cartoon's setting is unknown. A 3-D sketch that can be neither found
    among the media nor drawn raises StoryboarderError.
    """
    if isinstance(background, Picture):
        return _photographed(background, media, width, aspect, look)
    if isinstance(background, StageRecipe):
        return _staged(background, media, width, aspect, look, quality)
    if sketch := sketch_in(background):
        return _sketched(sketch, width, aspect, look)
    return Plate.blank(aspect)


def plate_key(background: Background) -> str:
    """Backgrounds with one key give the same plate. A picture's own key leaves out its default crop."""
    if isinstance(background, Picture):
        return f"{background.key} {hash((background.faces, background.crop))}"
    return background.key


def _photographed(background: Picture, media: MediaStore, width: int, aspect: float, look: Look) -> Plate:
    picture = pixels(background, media, max(2 * width, 2 * round(width / aspect), 256))
    if picture is None:
        return Plate.blank(aspect)
    shape = picture.width / picture.height
    across = width * max(1, shape / aspect)
    size = _within_limits(across, across / shape)
    if max(size) > 2 * max(width, width / aspect):  # That copy is too coarse for a panorama.
        picture = pixels(background, media, max(size)) or picture
    home = default_crop(background, picture, aspect)
    picture = picture.resize(size, Image.Resampling.BICUBIC if size[0] > picture.width else Image.Resampling.LANCZOS)
    picture = apply_look(picture, look, width * size[0] / across, is_photograph=True)
    return Plate(as_image(picture), aspect, 1, 1 / shape, home)


def _sketched(sketch: Sketch, width: int, aspect: float, look: Look) -> Plate:
    image = render_sketch(sketch, *_within_limits(width, width / aspect))
    if image is None:
        return Plate.blank(aspect)
    if look != "original":
        image = as_image(apply_look(as_picture(image), look, image.width(), is_photograph=False))
    # A sketch has no edges of its own. Its width is taken at 16:9, so strokes stay on the actors at any ratio.
    camera = sketch.camera
    across = max(camera.width, camera.height * aspect) / max(camera.width, camera.height * 16 / 9)
    return Plate(image, aspect, across, across / aspect)


def load_travel_plate(
    recipe: StageRecipe, media: MediaStore, width: int, aspect: float, look: Look, moment: float, quality: Quality
) -> Plate:
    """What a moving camera sees at that moment of the shot. Raises StoryboarderError if it cannot be drawn."""
    size = _within_limits(width, width / aspect, MAX_SIDE)
    picture = draw_sketch(still_at(recipe.staging, eased(moment)), media, size, stage_look(look), quality)
    # Arrows are left out, since each frame would find them another place.
    return _stage_plate(picture, {}, aspect, look)


def draft_plate(staging: Staging, media: MediaStore, width: int, aspect: float, look: Look) -> Plate:
    """Rough, and quick enough to follow a drag. It shows no arrows, and only the start of a move."""
    picture = draw_sketch(staging, media, _within_limits(width, width / aspect), stage_look(look), "draft")
    return _stage_plate(picture, {}, aspect, look)


def eased(moment: float) -> float:
    """How far a move has gone. It eases in and out, as a camera operator would."""
    return moment * moment * (3 - 2 * moment)


def _staged(recipe: StageRecipe, media: MediaStore, width: int, aspect: float, look: Look, quality: Quality) -> Plate:
    size, staging = _within_limits(width, width / aspect, MAX_SIDE), recipe.staging
    plates = [
        _stage_plate(
            sketch_pixels(still, media, size, aspect, stage_look(look), quality),
            movement_arrows(replace(still.staging, arrows=staging.arrows), aspect),
            aspect,
            look,
        )
        for still in recipe.stills
    ]
    if (end := staging.end_camera) is None:
        return plates[0]
    start = staging.camera
    move = StageMove(
        plates[1], framing_within(start, end, aspect), framing_within(end, start, aspect), heading(start, end)
    )
    return replace(plates[0], move=move)


def _stage_plate(picture: Image.Image, arrows: dict[int, Stroke], aspect: float, look: Look) -> Plate:
    # The grey look's markers are tinted. They are made neutral, to match the photographs beside them.
    picture = apply_look(picture, look, picture.width, is_photograph=False)
    # The lens spans the longer side, so with that as the unit, strokes stay on the actors at any ratio.
    return Plate(as_image(picture), aspect, min(1, aspect), min(1, 1 / aspect), arrows=arrows)


def _within_limits(width: float, height: float, longest: int = _MAX_SIDE) -> tuple[int, int]:
    scale = min(1, math.sqrt(_MAX_PIXELS / (width * height)), longest / max(width, height))
    return max(1, round(width * scale)), max(1, round(height * scale))
