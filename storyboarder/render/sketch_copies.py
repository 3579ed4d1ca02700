"""Keeps the pixels of locked 3-D sketches, so that an approved board never repaints and opens without OpenGL.

A copy is made for the board's aspect ratio, in grey or in colour. The pencil look is a finish over the colour.
"""

import io
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from storyboarder.board.model import Board, Look
from storyboarder.board.recipes import StageRecipe, copy_variant
from storyboarder.errors import StoryboarderError
from storyboarder.render.backdrops import draw_sketch
from storyboarder.render.stage.messages import Quality, StageLook
from storyboarder.storage.media import MediaStore

_SIDE = 1920  # A copy's longer side, in pixels: that of the frames and the video, and the most that a PDF holds.
_QUALITY = 88
_COMPARED_BLOCK = 4  # Pictures are compared in blocks of this many pixels a side, which averages JPEG's noise out.
_TOLERANCE = 16  # The most that a block may differ by, of 255, in two pictures that count as the same.


class _Copy(NamedTuple):
    """A stored picture."""

    picture: Image.Image
    is_stand_in: bool  # It was made for another look or aspect ratio, and carried over for want of OpenGL.


def missing_copies(board: Board, media: MediaStore) -> Iterator[StageRecipe]:
    """The stills that `copy_sketch` has yet to store."""
    return (still for key, still in board.sketch_copies().items() if key not in media)


def copy_sketch(still: StageRecipe, board: Board, media: MediaStore) -> bool:
    """Returns False if it can be neither drawn nor carried over from the board's last look or aspect ratio."""
    variant = copy_variant(board.look == "grey", board.aspect)
    key, look = still.copy_key(variant), stage_look(board.look)
    if key in media:
        return True
    try:
        picture = draw_sketch(still.staging, media, _copy_size(board.aspect), look)
    except StoryboarderError:
        # Saving drops what the board no longer needs, which would leave this machine with nothing to show.
        if other := _any_copy(still, media):
            media.add(key, other)
        return key in media
    jpeg = io.BytesIO()
    picture.save(jpeg, "JPEG", quality=_QUALITY, subsampling="4:4:4", comment=variant)
    media.add(key, jpeg.getvalue())
    return True


def sketch_pixels(
    still: StageRecipe, media: MediaStore, size: tuple[int, int], aspect: float, look: StageLook, quality: Quality
) -> Image.Image:
    """From the board's copy if it has one, and otherwise drawn. Raises StoryboarderError if neither can be had."""
    variant = copy_variant(look == "grey", aspect)
    copy = _opened(media.get(still.copy_key(variant)), variant)
    if copy and not copy.is_stand_in:
        # A larger picture is drawn afresh for sharpness, but only if that would change nothing else.
        with suppress(StoryboarderError):
            if max(size) > _SIDE and _is_drawn_the_same(still, media, copy.picture, look):
                return draw_sketch(still.staging, media, size, look)
        return ImageOps.fit(copy.picture, size, Image.Resampling.LANCZOS)
    try:
        return draw_sketch(still.staging, media, size, look, quality)
    except StoryboarderError:
        if not (copy := copy or _opened(_any_copy(still, media), variant)):
            raise
    picture = ImageOps.fit(copy.picture, size, Image.Resampling.LANCZOS)
    return picture.convert("L") if look == "grey" else picture


def stage_look(look: Look) -> StageLook:
    return "grey" if look == "grey" else "colour"


def _copy_size(aspect: float) -> tuple[int, int]:
    return round(_SIDE * min(1, aspect)), round(_SIDE * min(1, 1 / aspect))


def _any_copy(still: StageRecipe, media: MediaStore) -> bytes | None:
    key = min(media.keys_starting(still.copy_key("")), default=None)  # "colour" sorts before "grey".
    return media.get(key) if key else None


def _opened(jpeg: bytes | None, variant: str) -> _Copy | None:
    """A stranger's board may hold anything under the key. What is not a JPEG of our size counts as no copy."""
    with suppress(OSError, ValueError, Image.DecompressionBombError):
        picture = Image.open(io.BytesIO(jpeg or b""), formats=["JPEG"])
        if max(picture.size) <= _SIDE:
            return _Copy(picture.convert("RGB"), picture.info.get("comment") != variant.encode())
    return None


def _is_drawn_the_same(still: StageRecipe, media: MediaStore, copy: Image.Image, look: StageLook) -> bool:
    fresh = draw_sketch(still.staging, media, copy.size, look)
    now, then = (np.asarray(picture.convert("L").reduce(_COMPARED_BLOCK), np.int16) for picture in (fresh, copy))
    return bool(np.abs(now - then).max() <= _TOLERANCE)
