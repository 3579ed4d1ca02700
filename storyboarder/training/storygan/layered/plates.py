"""Paints the true plates, the separate parts of a frame that the generator learns, and says where each belongs."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage

from storyboarder.cartoon.actors import scene_point
from storyboarder.cartoon.light import light
from storyboarder.cartoon.painter import actors
from storyboarder.cartoon.painter.scene import background, paint_foreground, smooth_painter
from storyboarder.cartoon.projection import Projection
from storyboarder.cartoon.sketch import Camera, Figure, Prop, Sketch
from storyboarder.cartoon.world import props, settings
from storyboarder.training.storygan.layered.bodies import body_of, window_of
from storyboarder.training.storygan.layered.staging import ASPECT, Actors, head_of
from storyboarder.training.storygan.stories import CELL

Pixels = NDArray[np.uint8]  # (height, width, channels); colours are premultiplied by alpha
FIGURE_ASPECT = 10 / 9
_GROUNDED = {"animal", "ground", "vehicle", "far"}  # These kinds of prop cast a shadow wherever they are put.


def set_plate(sketch: Sketch, size: tuple[int, int]) -> Pixels:
    """What is behind the actors, in RGB."""
    setting = settings()[sketch.setting]
    return _pixels(background(sketch, setting, light(sketch.time, sketch.weather, setting), *size))[..., :3]


def foreground_plate(sketch: Sketch, size: tuple[int, int]) -> Pixels:
    setting, image = settings()[sketch.setting], _transparent_image(*size)
    with smooth_painter(image) as painter:
        lit = light(sketch.time, sketch.weather, setting)
        paint_foreground(painter, Projection(sketch.camera, *size), sketch, setting, lit)
    return _pixels(image)


def figure_plate(sketch: Sketch, figure: Figure, size: tuple[int, int]) -> tuple[Pixels, Pixels]:
    """The figure facing right, whichever way they face in the frame, and how much each cell counts."""
    setting = settings()[sketch.setting]
    image = _transparent_image(*size)
    projection = Projection(_window(sketch, figure), *size)
    with smooth_painter(image) as painter:
        actors.paint(painter, projection, figure, setting, light(sketch.time, sketch.weather, setting))
    emphasis = np.ones((size[1] // CELL, size[0] // CELL), np.uint8)
    if sketch.camera.size != "close-up":  # Its face has cells enough.
        emphasise(emphasis, face_of(Projection(projection.camera, *emphasis.shape[::-1]), figure), 2)
    return _pixels(image)[:, :: figure.facing], emphasis[:, :: figure.facing]


def thing_plate(sketch: Sketch, kind: str, size: tuple[int, int]) -> Pixels:
    """The prop, stretched to fill the plate. It is lit as in the sketch, but its long shadow would not fit."""
    prop, setting = Prop(kind, y=0 if props()[kind].rests in _GROUNDED else 5), settings()[sketch.setting]
    left, bottom, right, top = _padded_extent(kind)
    scale = min(size[0] / (right - left), 2 * size[1] / (top - bottom))
    image = _transparent_image(round(scale * (right - left)), round(scale * (top - bottom)))
    middle = prop.y + (bottom + top) / 2
    camera = Camera("full", (left + right) / 2, middle, right - left, top - bottom, middle)
    with smooth_painter(image) as painter:
        lit = replace(light(sketch.time, sketch.weather, setting), shadow=0)
        actors.paint(painter, Projection(camera, image.width(), image.height()), prop, setting, lit)
    return _pixels(image.scaled(*size, mode=Qt.TransformationMode.SmoothTransformation))


def placements_of(sketch: Sketch, actors: Actors) -> NDArray[np.float32]:
    """The (actors, 6) placements: each plate's middle and log size in frame heights, its facing, and 1 if shown."""
    projection, placements = Projection(sketch.camera, ASPECT, 1), np.zeros((len(actors), 6), np.float32)
    for placement, actor in zip(placements, actors, strict=True):
        if isinstance(actor, Figure):
            window = _window(sketch, actor)
            middle, width, height = (window.x, window.y, 0.0), window.width, window.height
        elif actor:
            left, bottom, right, top = _padded_extent(actor.kind)
            middle = scene_point(actor, ((left + right) / 2, (bottom + top) / 2))
            width, height = (right - left) * actor.scale, (top - bottom) * actor.scale
        else:
            continue
        (x, y), scale = projection.project(middle), projection.pixels_per_metre(actor.z)
        placement[:] = x - ASPECT / 2, y - 0.5, math.log(width * scale), math.log(height * scale), actor.facing, 1
    return placements


def face_of(projection: Projection, figure: Figure) -> QRectF:
    (x, y), reach = projection.project(head_of(figure)), 0.12 * projection.pixels_per_metre(0)
    return QRectF(x - reach, y - reach, 2 * reach, 2 * reach)


def emphasise(emphasis: Pixels, box: QRectF, weight: int) -> None:
    cells = box.toAlignedRect().intersected(QRectF(0, 0, *emphasis.shape[::-1]).toRect())
    emphasis[cells.top() : cells.bottom() + 1, cells.left() : cells.right() + 1] = weight


def _window(sketch: Sketch, figure: Figure) -> Camera:
    """The camera of a figure's plate."""
    (x, y, _), window = head_of(figure), window_of(body_of(figure, sketch.camera.size))
    x, y = x + window.ahead * window.cell * figure.facing, y + window.up * window.cell
    return Camera("full", x, y, FIGURE_ASPECT * window.height, window.height, y)


def _padded_extent(kind: str) -> tuple[float, float, float, float]:
    """A prop's extent, with room for its shadow."""
    left, bottom, right, top = props()[kind].extent
    across, up = 0.06 * (right - left), 0.07 * (top - bottom)
    return left - across, bottom - up, right + across, top + up / 2


def _transparent_image(width: int, height: int) -> QImage:
    image = QImage(max(1, width), max(1, height), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    return image


def _pixels(image: QImage) -> Pixels:
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)[..., [2, 1, 0, 3]]
