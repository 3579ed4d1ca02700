"""Paints a frame's supers, titles and logos, and tells where each one is."""

import functools
import math
import weakref
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from storyboarder.board.frame import Frame
from storyboarder.board.overlays import Graphic, GraphicOverlay, Overlay, TextOverlay
from storyboarder.painting.fonts import font
from storyboarder.render.text import Line, cached_per_thread, height_of, wrap
from storyboarder.storage.media import MediaStore

PAPER = "#ffffff"
_TYPE = 100  # Text is set at this size and scaled, so that it breaks at the same words in any box.
_SAFE = 0.9  # The share of a frame that text may fill.
_PADDING = 0.3 * _TYPE  # At each end of a line.
_EDGE = [QPointF(math.cos(step * math.pi / 4), math.sin(step * math.pi / 4) + 0.4) * 3 for step in range(8)]


class _Block(NamedTuple):
    """A text broken into lines. Lengths are in the units of `_TYPE`."""

    lines: list[Line]
    size: QSizeF
    unit: float  # The share of the frame's height that one unit takes.


def paint_overlays(painter: QPainter, box: QRectF, frame: Frame, media: MediaStore) -> None:
    for overlay in frame.overlays:
        place = overlay_box(overlay, box)
        if isinstance(overlay, GraphicOverlay):
            paint_graphic(painter, place, overlay.graphic, media)
        else:
            _paint_text(painter, place, overlay, _block(overlay, box), frame)


def overlay_box(overlay: Overlay, box: QRectF) -> QRectF:
    """Where it is painted when the frame fills `box`."""
    if isinstance(overlay, GraphicOverlay):
        size = fitted_size(overlay.graphic, box.size()) * overlay.size
    else:
        block = _block(overlay, box)
        size = block.size * block.unit * box.height()
    left = max(0, min(overlay.x * box.width() - size.width() / 2, box.width() - size.width()))
    top = max(0, min(overlay.y * box.height() - size.height() / 2, box.height() - size.height()))
    return QRectF(box.topLeft() + QPointF(left, top), size)


def fitted_size(graphic: Graphic, room: QSizeF) -> QSizeF:
    return QSizeF(graphic.aspect, 1).scaled(room, Qt.AspectRatioMode.KeepAspectRatio)


def paint_graphic(painter: QPainter, box: QRectF, graphic: Graphic, media: MediaStore) -> None:
    """One that damage has destroyed is left out."""
    if graphic.key in media:
        pixels = painter.deviceTransform().mapRect(box).size()
        side = 2 ** math.ceil(math.log2(max(pixels.width(), pixels.height(), 16)))
        painter.drawImage(box, _reduced(weakref.ref(media), graphic.key, side))


def text_colour(overlay: TextOverlay, frame: Frame) -> QColor:
    is_on_light = frame.background is None and _is_light(QColor(frame.card or PAPER))
    return QColor(overlay.colour or ("#17181a" if is_on_light else "#ffffff"))


@functools.lru_cache(maxsize=48)
def _reduced(media: weakref.ref[MediaStore], key: str, side: int) -> QImage:
    """A painter samples too few pixels to shrink a picture by more than half."""
    store = media()
    image = QImage.fromData((store and store.get(key)) or b"")
    image = image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
    if max(image.width(), image.height()) <= side:
        return image
    return image.scaled(side, side, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation)


def _paint_text(painter: QPainter, place: QRectF, overlay: TextOverlay, block: _Block, frame: Frame) -> None:
    colour = text_colour(overlay, frame)
    opposite = QColor("black" if _is_light(colour) else "white")
    painter.save()
    painter.translate(place.topLeft())
    painter.scale(*[place.height() / block.size.height()] * 2)
    if overlay.has_band:
        opposite.setAlpha(185)
        painter.fillRect(QRectF(QPointF(), block.size), opposite)
    elif frame.background:  # A soft edge keeps it legible on any picture.
        opposite.setAlpha(48)
        for shift in _EDGE:
            _paint_centred(painter, block, opposite, shift)
    _paint_centred(painter, block, colour, QPointF())
    painter.restore()


def _paint_centred(painter: QPainter, block: _Block, colour: QColor, shift: QPointF) -> None:
    for index, line in enumerate(block.lines):
        left = block.size.width() / 2 - line.ink.center().x()
        replace(line, colour=colour).paint(painter, left + shift.x(), index * line.height + shift.y())


def _block(overlay: TextOverlay, box: QRectF) -> _Block:
    return _set_block(overlay.text, overlay.size, round(box.width() / box.height(), 2))


@cached_per_thread
def _set_block(text: str, size: float, aspect: float) -> _Block:
    """The type shrinks until all of it is inside the frame."""
    unit = size * min(1, aspect) / _TYPE
    while True:
        lines = wrap(text or " ", font(_TYPE, bold=True), QColor(), _SAFE * aspect / unit - 2 * _PADDING)
        width = max(line.ink.width() for line in lines) + 2 * _PADDING
        if height_of(lines) * unit <= _SAFE and width * unit <= aspect:
            return _Block(lines, QSizeF(width, height_of(lines)), unit)
        unit *= 0.9


def _is_light(colour: QColor) -> bool:
    return 0.3 * colour.redF() + 0.59 * colour.greenF() + 0.11 * colour.blueF() > 0.5
