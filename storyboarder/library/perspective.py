"""First guesses at how a photo of a place was taken: its lens, its horizon, and where there is ground to stand on.

Places are in the photo's widths, from its centre, right and down.
"""

import math
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image

from storyboarder.library.decode import open_picture

Array = NDArray[np.float64]

_LENSES = 8, 1200  # Millimetres. A tag outside these is taken to be wrong.
_FULL_FRAME = 36, math.hypot(36, 24)  # Its longer side and its diagonal.
_MILLIMETRES = {2: 25.4, 3: 10, 4: 1}  # In each of EXIF's units of resolution.

_SIDE = 480  # Pixels, at which lines are found.
_LEAST_GRADIENT, _LEAST_LENGTH, _MOST_LINES = 3.0, 0.035, 250
_DIRECTIONS = 8
_UPRIGHT = math.radians(20)  # A line within this angle of the vertical is taken for a plumb one.
_USUAL_HORIZON, _HORIZON_SPREAD = -0.07, 0.17  # In the photo's heights. Most photos look a little down.
_PLUMB_WEIGHT, _SKYLINE_WEIGHT, _EVIDENCE, _SKY_COST = 0.7, 1.2, 7.0, 7.0

_COLUMNS = 48  # Of the grid on which the ground and the sky are looked for.
_GROUND_TOLERANCE = 30  # How far a cell's colour may be from that of the ground below it, of 255.


def lens_of(path: Path) -> float | None:
    """From its EXIF, in millimetres on a sensor whose longer side is 36. None if that does not say."""
    with suppress(Exception):  # Cameras and editors write nearly anything in these tags.
        with open_picture(path) as file:
            tags, size = file.getexif().get_ifd(ExifTags.IFD.Exif), file.size
        if equivalent := tags.get(ExifTags.Base.FocalLengthIn35mmFilm):  # It is equivalent along the diagonal.
            lens = equivalent * _FULL_FRAME[0] / _FULL_FRAME[1] * math.hypot(*size) / max(size)
        else:
            # The recorded size is the sensor's, which a resized copy no longer has.
            pixels = max(tags[ExifTags.Base.ExifImageWidth], tags[ExifTags.Base.ExifImageHeight])
            unit = _MILLIMETRES[tags.get(ExifTags.Base.FocalPlaneResolutionUnit, 2)]
            sensor = pixels / float(tags[ExifTags.Base.FocalPlaneXResolution]) * unit
            lens = float(tags[ExifTags.Base.FocalLength]) * _FULL_FRAME[0] / sensor
        return round(float(lens), 1) if _LENSES[0] <= lens <= _LENSES[1] else None
    return None


def guess_horizon(picture: Image.Image, focal: float) -> float:
    """`focal` is the focal length in the picture's widths.

    Level edges meet on the horizon, plumb ones lean together by as much as the camera tilts, and a sea or a plain
    ends at it. Each height is scored on all three, on how usual it is, and on not being up in the sky.
    """
    height = picture.height / picture.width
    heights = np.linspace(-0.75, 0.4, 93) * height
    middles, directions, lengths = _lines(picture)
    is_plumb = np.abs(directions[:, 0]) < math.sin(_UPRIGHT)

    # The vanishing points are homogeneous, so that one may be at infinity.
    yaws, rolls = np.radians(np.arange(-88, 90, 1.5)), np.radians(np.arange(-3, 3.1, 1))
    y, yaw = np.meshgrid(heights, yaws, indexing="ij")
    level = np.stack([focal * np.sin(yaw), y * np.cos(yaw), np.cos(yaw)], axis=-1)
    y, roll = np.meshgrid(heights, rolls, indexing="ij")
    plumb = np.stack([focal * np.sin(roll), focal * np.cos(roll), -y / focal], axis=-1)

    votes = _votes(level, middles[~is_plumb], directions[~is_plumb], lengths[~is_plumb], 1.2)
    best = np.take_along_axis(votes, votes.sum(axis=-1).argmax(axis=1)[:, None, None], axis=1)
    score = best.sum(axis=(1, 2)) + np.maximum(votes - best, 0).sum(axis=-1).max(axis=1)
    votes = _votes(plumb, middles[is_plumb], directions[is_plumb], lengths[is_plumb], 1.5)
    score += _PLUMB_WEIGHT * votes.sum(axis=-1).max(axis=1)
    is_flat = np.abs(directions[:, 1]) < 0.04
    along = np.exp(-0.5 * ((heights[:, None] - middles[is_flat, 1]) / 0.008) ** 2) @ lengths[is_flat]
    score += _SKYLINE_WEIGHT * np.clip(along - 0.25, 0, 0.6)

    score *= _EVIDENCE / math.sqrt(1 + lengths.sum() / 4)
    score -= 0.5 * ((heights / height - _USUAL_HORIZON) / _HORIZON_SPREAD) ** 2
    sky = _sky(picture)
    sky = np.interp(heights, np.linspace(-height / 2, height / 2, len(sky)), sky)
    return round(float(heights[(score - _SKY_COST * np.clip(sky - 0.08, 0, 0.5)).argmax()]), 4)


def guess_spot(picture: Image.Image, horizon: float) -> tuple[float, float]:
    """Where people can stand: a little way into the deepest stretch of even ground that starts at the bottom edge."""
    cells = _cells(picture)[::-1]
    ground, is_clear, depths = cells[0], np.ones(_COLUMNS, bool), np.zeros(_COLUMNS)
    for row in cells[1:]:
        is_clear &= np.linalg.norm(row - ground, axis=-1) < _GROUND_TOLERANCE
        ground, depths = 0.75 * ground + 0.25 * row, depths + is_clear
    bottom = picture.height / picture.width / 2
    below = max(bottom - horizon, 0)
    depths = np.minimum(depths * 2 * bottom / len(cells), 0.6 * below)
    breadth = _COLUMNS // 4
    room = np.quantile(np.lib.stride_tricks.sliding_window_view(depths, breadth), 0.3, axis=1)
    places = (np.arange(len(room)) + breadth / 2) / _COLUMNS - 0.5
    best = (room - 0.4 * below * np.abs(places) - 2 * below * np.maximum(np.abs(places) - 0.25, 0)).argmax()
    return round(float(places[best]), 4), round(bottom - 0.03 * below - 0.4 * float(room[best]), 4)


def _cells(picture: Image.Image) -> Array:
    """(rows, columns, 3)."""
    rows = max(4, min(4 * _COLUMNS, round(_COLUMNS * picture.height / picture.width)))
    return np.asarray(picture.resize((_COLUMNS, rows), Image.Resampling.BOX), np.float64)


def _sky(picture: Image.Image) -> Array:
    """(rows,): the share of each that is bright and bluish, and has been so from the top edge down."""
    cells = _cells(picture)
    red, green, blue = np.moveaxis(cells, -1, 0)
    is_skylike = (blue > 125) & (blue > red + 4) & (blue > green - 4)
    return np.asarray(np.logical_and.accumulate(is_skylike).mean(axis=1))


def _lines(picture: Image.Image) -> tuple[Array, Array, Array]:
    """The longest straight edges: (lines, 2) middles, (lines, 2) unit directions and (lines,) lengths.

    An edge is a connected run of pixels whose gradients point the same way, as in Burns, Hanson and Riseman (1986).
    """
    from scipy import ndimage  # At the top, it would slow the launch.

    small = picture.convert("L")
    small.thumbnail((_SIDE, _SIDE))
    grey = np.sqrt(np.asarray(small, np.float64) * 255)  # This lifts the edges in shadows.
    down, right = (ndimage.gaussian_filter(grey, 1.0, order=order) for order in ((1, 0), (0, 1)))
    strength, turns = np.hypot(down, right), np.arctan2(down, right) / (2 * np.pi)
    is_edge = np.pad(strength[4:-4, 4:-4] > _LEAST_GRADIENT, 4) if min(grey.shape) > 8 else strength < 0
    y, x = np.nonzero(is_edge)
    weights = strength[y, x]
    places = (np.column_stack([x, y]) + 0.5 - np.array(small.size) / 2) / small.width
    found = [np.zeros((0, 5))]
    for offset in (0, 0.5):  # An edge that straddles two directions is whole in the other set of them.
        bins = np.floor(turns * _DIRECTIONS + offset) % _DIRECTIONS
        for direction in range(_DIRECTIONS):
            labels = ndimage.label(is_edge & (bins == direction), np.ones((3, 3)))[0][y, x]
            found.append(_fitted(labels, places, weights, 1 / small.width))
    lines = np.concatenate(found)
    lines = lines[np.argsort(-lines[:, 4])[: 2 * _MOST_LINES]]
    return lines[:, :2], lines[:, 2:4], lines[:, 4] / 2  # Most were found twice.


def _fitted(labels: NDArray[np.int32], places: Array, weights: Array, pixel: float) -> Array:
    """(lines, 5): the middle, direction and length of each labelled run that is long and thin. 0 is no run."""

    def mean(values: Array) -> Array:
        return (np.bincount(labels, values * weights) / np.maximum(np.bincount(labels, weights), 1e-9))[1:]

    x, y = mean(places[:, 0]), mean(places[:, 1])
    xx, yy, xy = mean(places[:, 0] ** 2) - x**2, mean(places[:, 1] ** 2) - y**2, mean(places.prod(axis=1)) - x * y
    angle, gap = np.arctan2(2 * xy, xx - yy) / 2, np.hypot(xx - yy, 2 * xy)
    length, width = (np.sqrt(6 * np.maximum(xx + yy + sign * gap, 0)) for sign in (1, -1))
    is_line = (length > _LEAST_LENGTH) & (width < np.minimum(length / 5, 7 * pixel))
    return np.asarray(np.column_stack([x, y, np.cos(angle), np.sin(angle), length])[is_line])


def _votes(points: Array, middles: Array, directions: Array, lengths: Array, degrees: float) -> Array:
    """(..., lines): each line's length, as far as it points at each of (..., 3) homogeneous points."""
    across, down = (points[..., axis, None] - points[..., 2:] * middles[:, axis] for axis in (0, 1))
    sines = (across * directions[:, 1] - down * directions[:, 0]) / (np.hypot(across, down) + 1e-9)
    return np.asarray(lengths / (1 + (sines / math.radians(degrees)) ** 2) ** 2)
