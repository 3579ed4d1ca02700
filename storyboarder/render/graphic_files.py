"""Reads a logo or a pack shot into a board's media, with its transparency. It is here because SVG needs Qt."""

import hashlib
import io
from pathlib import Path

import numpy as np
from PIL import Image

from storyboarder.board.overlays import Graphic
from storyboarder.errors import StoryboarderError, reason
from storyboarder.library.copies import isolated_decoder
from storyboarder.library.decode import UnreadablePicture, decode_with_transparency
from storyboarder.storage.media import MediaStore

SUFFIXES = [".png", ".svg", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".gif", ".bmp", ".avif", ".heic"]
_LONGEST = 2048  # Pixels.
_LIGHT = 215  # A grey level above this is lost on white paper.
_LOST_SHARE = 0.5  # With more of its outline than this that light, a logo needs a dark ground.


def import_graphic(path: Path, media: MediaStore) -> Graphic:
    try:
        png, aspect, is_light = isolated_decoder().call(_read, path)
    except UnreadablePicture as error:
        cause = reason(error).partition(";")[0]  # The remedy for a frame is not the one for a logo.
        raise StoryboarderError(f"Cannot use {path.name} ({cause}); save it as a PNG, or choose another.") from error
    key = f"graphic-{hashlib.sha256(png).hexdigest()}"
    media.add(key, png, "image/png")
    return Graphic(key, path.name.encode(errors="replace").decode(), aspect, is_light)


def _read(path: Path) -> tuple[bytes, float, bool]:
    """Returns it as a PNG without its transparent margins, its aspect ratio, and whether it is light."""
    if path.suffix.lower() == ".svg":
        from storyboarder.render.svg import draw_svg  # Other pictures do without Qt.

        picture = draw_svg(path.read_bytes(), _LONGEST)
    else:
        picture = decode_with_transparency(path, _LONGEST)
    if (ink := picture.getchannel("A").getbbox()) is None:
        raise ValueError("it is wholly transparent")
    is_light = _has_light_outline(picture)
    picture, png = picture.crop(ink), io.BytesIO()
    picture.save(png, "PNG")
    return png.getvalue(), picture.width / picture.height, is_light


def _has_light_outline(picture: Image.Image) -> bool:
    """Only what borders on transparency counts, so white lettering on a dark badge does not."""
    alpha = np.asarray(picture.getchannel("A"))
    solid = alpha > alpha.max() // 2
    around = np.pad(solid, 1, mode="edge")
    outline = solid & ~(around[:-2, 1:-1] & around[2:, 1:-1] & around[1:-1, :-2] & around[1:-1, 2:])
    return bool(outline.any() and (np.asarray(picture.convert("L"))[outline] > _LIGHT).mean() > _LOST_SHARE)
