"""Draws a sketch, over its location's photo if it has one."""

import functools
import math

import numpy as np
from PIL import Image, ImageFilter, ImageStat

from storyboarder.board.frame import Picture, photo_of
from storyboarder.errors import StoryboarderError
from storyboarder.library.copies import pixels
from storyboarder.render.stage.messages import Quality, StageLook
from storyboarder.render.stage.painter import render_staging
from storyboarder.stage.location import shown
from storyboarder.stage.measure import frame_height
from storyboarder.stage.scenery.library import set_design
from storyboarder.stage.staging import Staging, Time
from storyboarder.storage.media import MediaStore

_SIDES = (1024, 2048, 4096)  # Those at which a photo is decoded. There are few, so that a drag decodes it once.
_SOFTEST = 0.0065  # The blur's radius behind a close-up, as a share of the frame's longer side.
_SHARP_FROM, _SOFTEST_AT = 2.4, 0.4  # The frame's height at its subject, in metres.
# A scout goes by day. These multiply a bright photo's colours, outside and inside, for a scene at another time.
_GRADES: dict[Time, tuple[tuple[float, float, float], tuple[float, float, float]]] = {
    "dawn": ((0.96, 0.86, 0.84), (0.96, 0.9, 0.86)),
    "dusk": ((0.88, 0.68, 0.62), (0.95, 0.83, 0.72)),
    "night": ((0.3, 0.37, 0.58), (0.84, 0.73, 0.62)),
}
_DARK, _BRIGHT = 55, 100  # The mean levels, of 255, of a photo that needs none of its grade and one that needs it all.


def draw_sketch(
    staging: Staging, media: MediaStore, size: tuple[int, int], look: StageLook, quality: Quality = "final"
) -> Image.Image:
    """Raises StoryboarderError if it cannot be drawn."""
    backdrop = _backdrop(staging, media, size).tobytes() if staging.location else None
    return render_staging(staging, *size, look, quality=quality, backdrop=backdrop)


def _backdrop(staging: Staging, media: MediaStore, size: tuple[int, int]) -> Image.Image:
    """The part of the photo that is behind the cast, at the time of day and in the focus of the shot."""
    aspect, camera = size[0] / size[1], staging.camera
    location = shown(staging, aspect)
    needed = max(size) / location.span * max(1, 1 / location.shape)
    photo, level = _photo(photo_of(location), media, next((side for side in _SIDES if side >= needed), _SIDES[-1]))
    # A transform does not average, so the photo is first reduced to within twice the frame's scale.
    photo = photo.reduce(max(1, int(location.span * photo.width / max(size))))
    step = location.span * photo.width / max(size)  # The photo's pixels in one of the frame's.
    cosine, sine = (step * turn(math.radians(camera.roll)) for turn in (math.cos, math.sin))
    turn = np.array([(cosine, -sine), (sine, cosine)])
    corner = np.array(photo.size) / 2 + np.array(location.centre) * photo.width - turn @ size / 2
    mapping = np.column_stack([turn, corner]).ravel().tolist()
    edge = tuple(round(channel) for channel in ImageStat.Stat(photo.reduce(max(1, min(photo.size) // 8))).mean)
    picture = photo.transform(size, Image.Transform.AFFINE, mapping, Image.Resampling.BICUBIC, fillcolor=edge)
    if not location.is_matched:
        softness = np.interp(frame_height(camera, aspect), (_SOFTEST_AT, _SHARP_FROM), (1, 0)) ** 1.5
        picture = picture.filter(ImageFilter.GaussianBlur(float(softness) * _SOFTEST * max(size)))
    if grades := _GRADES.get(staging.blocking.time):
        grade, share = np.array(grades[set_design(location.set).is_inside]), np.interp(level, (_DARK, _BRIGHT), (0, 1))
        picture = picture.point(np.outer(1 + (grade - 1) * share, range(256)).round().astype(int).ravel().tolist())
    return picture


@functools.lru_cache(maxsize=2)
def _photo(picture: Picture, media: MediaStore, longest: int) -> tuple[Image.Image, float]:
    """With its mean level."""
    if (photo := pixels(picture, media, longest)) is None:
        raise StoryboarderError(
            "A location's photo has changed or gone; reconnect its folder, or put the cast in another picture."
        )
    return photo, ImageStat.Stat(photo.convert("L")).mean[0]
