"""Where the crop of a picture with no known face goes: to skin with detail in it, or else to detail that stands out.

Version 0.1.0 cropped every picture so and stored nothing of it. Its boards would change if these results did.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

_SIDE = 96  # The picture is judged at this size, in pixels.
_CACHE_SIZE = 50_000

_Map = NDArray[np.float32]
# Saliency summed by column and by row, for each digest. Two sizes of a picture could otherwise get different crops.
_profiles: dict[str, tuple[_Map, _Map]] = {}


def salient_centre(digest: str, picture: Image.Image, aspect: float) -> tuple[float, float]:
    """Returns the crop's centre, in the units of `board.framing`."""
    profiles = _profiles.get(digest)
    if profiles is None:
        if len(_profiles) > _CACHE_SIZE:
            _profiles.clear()
        saliency = _saliency(picture)
        profiles = _profiles.setdefault(digest, (saliency.sum(0), saliency.sum(1)))
    height = picture.height / picture.width
    return _peak(profiles[0], min(1, height * aspect)), _peak(profiles[1], min(1, 1 / aspect / height)) * height


def _peak(profile: _Map, window: float) -> float:
    """The best middle for a window over that share of the profile, from -0.5 to 0.5."""
    if window > 0.99 or profile.max() < 1e-12:
        return 0
    positions = (np.arange(len(profile)) + 0.5) / len(profile) - 0.5
    return round(float(positions[np.argmax(_gaussian(positions[:, None] - positions, window / 4) @ profile)]), 4)


def _saliency(picture: Image.Image) -> _Map:
    width, height = (max(1, round(side * _SIDE / max(picture.size))) for side in picture.size)
    small = picture.resize((width, height), Image.Resampling.BOX).convert("YCbCr")
    colours = np.asarray(small, np.float32) / np.array([255, 128, 128], np.float32)  # (rows, columns, 3)
    light, blue, red = colours[..., 0], colours[..., 1] - 1, colours[..., 2] - 1
    # Skin of every shade has much the same hue, and much the same saturation for its lightness.
    hue, saturation = np.degrees(np.arctan2(red, blue)), np.hypot(red, blue) / 2 / (light + 0.15)
    skin = (
        _gaussian(hue - 125, 12) * _gaussian(np.log((saturation + 1e-3) / 0.16), 0.5) * np.clip(6 * light - 0.4, 0, 1)
    )
    detail = np.clip(8 * np.abs(light - _blur(light, 1.5)), 0, 1)
    # What also shows at the sides of its row is background: sand, wood, a wall.
    sides = np.concatenate([colours[:, :4], colours[:, -4:]], 1)
    contrast = 0.13 + 0.87 * np.clip(6 * np.linalg.norm(colours[:, :, None] - sides[:, None], axis=-1).min(-1), 0, 1)
    face = _blur(skin * contrast, 3.5) * np.sqrt(_blur(detail * _blur(skin, 1), 3.5))
    down, across = ((np.arange(side, dtype=np.float32) + 0.5) / side for side in light.shape)
    prior = _gaussian(down[:, None] - 0.3, 0.25) * _gaussian(across - 0.5, 0.35)  # Heads are high and central.
    return np.asarray(((face + 0.12 * _blur(detail * contrast, 3.5)) * prior) ** 4, np.float32)


def _gaussian(offsets: NDArray[np.floating], spread: float) -> _Map:
    return np.asarray(np.exp(-0.5 * (offsets / spread) ** 2), np.float32)


def _blur(levels: NDArray[np.inexact], radius: float) -> _Map:
    picture = Image.fromarray((np.clip(levels, 0, 1) * 255).astype(np.uint8))
    return np.asarray(picture.filter(ImageFilter.GaussianBlur(radius)), np.float32) / np.float32(255)
