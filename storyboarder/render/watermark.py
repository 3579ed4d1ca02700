"""Faint words across a page or a frame, which discourage passing it on."""

import math

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from storyboarder.painting.fonts import font
from storyboarder.render.text import write

_TYPE = 100  # It is set at this size and scaled.
_SPAN = 0.72  # The most of the diagonal that it takes.
_TALLEST = 0.2  # As a share of the shorter side.
_ON_PAPER = [(0, QColor(0, 0, 0, 24))]  # Each pass has an offset and a colour.
_ON_PICTURE = [(2, QColor(0, 0, 0, 44)), (0, QColor(255, 255, 255, 78))]  # One or the other shows on any tone.


def paint_watermark(painter: QPainter, box: QRectF, text: str, is_on_paper: bool = False) -> None:
    if not (text := " ".join(text.split())):
        return
    face = font(_TYPE, bold=True)
    length = max(1, QFontMetricsF(face).horizontalAdvance(text))
    sides = box.width(), box.height()
    scale = min(_SPAN * math.hypot(*sides) / length, _TALLEST * min(sides) / _TYPE)
    painter.save()
    painter.translate(box.center())
    painter.rotate(-math.degrees(math.atan2(box.height(), box.width())))
    painter.scale(scale, scale)
    for offset, colour in _ON_PAPER if is_on_paper else _ON_PICTURE:
        write(painter, QRectF(offset - 1, offset - 1, 2, 2), text, face, colour, Qt.AlignmentFlag.AlignHCenter)
    painter.restore()
