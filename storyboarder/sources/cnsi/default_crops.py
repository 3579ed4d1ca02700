"""Gives the pictures that were found what their default crops need: their faces, and for a close-up a crop to one."""

import functools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PIL import Image, ImageFilter

from storyboarder.board.frame import Alternative, Picture
from storyboarder.board.framing import MAX_ZOOM, Framing
from storyboarder.board.request import DraftResult, FrameRequest, FrameResult
from storyboarder.board.shot import Size
from storyboarder.board.source_info import LIBRARY
from storyboarder.library.catalogue import Catalogue, open_catalogue
from storyboarder.library.copies import pixels
from storyboarder.library.database import retry_if_rebuilt
from storyboarder.library.tagging import with_faces
from storyboarder.sources.cnsi.preferences import is_close_on_a_person
from storyboarder.sources.cnsi.search_words import asked_size

_ASPECT = 16 / 9  # Like any crop, it keeps its centre and zoom at another ratio.
_FACE_SHARES: dict[Size, float] = {"close-up": 0.5, "medium close-up": 0.3}  # Of the frame's height.
_LEAST_LINES = 400  # The crop must be this many pixels high in the original.
_LONGEST = 4096  # A board's copy has no more pixels than this.
_LEAST_ZOOM = 1.3  # A picture that needs less is close enough already.
_LEAST_SHARPNESS = 0.2
_JUDGED_SIDE = 120  # A face's sharpness is judged at this size, in pixels.
_MOST_CROPPED = 4  # Only this many alternatives of a panel are tried, since each must be decoded.


@retry_if_rebuilt
def with_default_crops(draft: DraftResult, requests: Sequence[FrameRequest]) -> DraftResult:
    by_panel = {request.panel: request for request in requests}
    with open_catalogue() as catalogue:
        return replace(draft, results=tuple(_cropped(one, by_panel[one.panel], catalogue) for one in draft.results))


def _cropped(result: FrameResult, request: FrameRequest, catalogue: Catalogue) -> FrameResult:
    size = asked_size(request) if is_close_on_a_person(request) else None
    alternatives = []
    for rank, alternative in enumerate(result.alternatives):
        background = alternative.background
        if isinstance(background, Picture) and background.source == LIBRARY.name:
            background = with_faces(catalogue, background)
            if size and rank < _MOST_CROPPED:
                background = closed_in(background, size)
        alternatives.append(Alternative(background, alternative.score))
    return replace(result, alternatives=tuple(alternatives))


@functools.lru_cache(maxsize=1024)
def closed_in(picture: Picture, size: Size) -> Picture:
    """The picture cropped to its largest face, or unchanged if that is too small, too soft or close enough already."""
    if not picture.faces:
        return picture
    face = picture.faces[0]
    height = face.height / _FACE_SHARES[size]  # The crop's, in picture widths.
    if not _LEAST_ZOOM <= 1 / _ASPECT / max(height, 1e-6) <= MAX_ZOOM:
        return picture
    # A portrait's longer side is its height, so twice the width that is needed is asked for.
    image = pixels(picture, None, min(_LONGEST, round(2 * _LEAST_LINES / height)))
    if image is None or height * image.width < _LEAST_LINES:
        return picture
    zoom = min(1 / _ASPECT, image.height / image.width) / height
    centre = np.array([face.x, face.y]) * image.width + np.array(image.size) / 2
    reach = 0.4 * face.height * image.width  # The hair and the background are left out.
    if zoom < _LEAST_ZOOM or sharpness(image.crop((*(centre - reach), *(centre + reach)))) < _LEAST_SHARPNESS:
        return picture
    # The eyes go near the upper third.
    return replace(picture, crop=Framing(face.x, round(face.y + (height - face.height) * 0.12, 4), round(zoom, 4)))


def sharpness(face: Image.Image) -> float:
    """How strong its fine detail is beside its coarse. Neither exposure nor the skin's shade changes that."""
    grey = face.convert("L").resize((_JUDGED_SIDE, _JUDGED_SIDE), Image.Resampling.LANCZOS)
    whole, soft, softer = (np.asarray(grey.filter(ImageFilter.GaussianBlur(r)), np.float32) for r in (0, 1, 4))
    return float((whole - soft).std() / ((soft - softer).std() + 1))
