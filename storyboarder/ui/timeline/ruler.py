"""Paints what frames the tracks: the ruler, the tracks' names and grounds, and the playhead."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPolygonF

from storyboarder.board.timing import exact_time, running_time
from storyboarder.painting.fonts import font
from storyboarder.ui.theme import colour, icon
from storyboarder.ui.timeline.geometry import GUTTER, RULER, Geometry

# The seconds between labels, each with how many ticks divide them.
_STEPS = {0.2: 2, 0.5: 5, 1: 10, 2: 4, 5: 5, 10: 10, 30: 6, 60: 6, 120: 4, 300: 5, 600: 10, 1800: 6, 3600: 6}
_LABEL_ROOM = 64  # In pixels.
_GLYPHS = {"picture": "filmstrip", "dialogue": "account-voice", "effects": "waveform", "music": "music-note"}


def paint_ground(painter: QPainter, geometry: Geometry) -> None:
    width, height = geometry.size.width(), geometry.size.height()
    painter.fillRect(0, 0, width, height, colour("field"))
    for lane in (geometry.pictures, *geometry.lanes.values()):
        painter.fillRect(QRectF(0, lane.bottom() - 1, width, 1), colour("raised"))
    painter.fillRect(0, 0, width, RULER, colour("pane"))
    painter.fillRect(0, RULER - 1, width, 1, colour("line"))
    _paint_ticks(painter, geometry)


def paint_past_end(painter: QPainter, geometry: Geometry) -> None:
    """Dims the sound that is never heard, since the picture has ended."""
    if (left := max(0, geometry.x_of(geometry.board.duration))) < geometry.size.width():
        painter.fillRect(QRectF(left + 1, RULER, geometry.size.width(), geometry.size.height()), colour("well", 165))


def paint_names(painter: QPainter, geometry: Geometry) -> None:
    painter.fillRect(0, 0, GUTTER, geometry.size.height(), colour("pane"))
    painter.fillRect(GUTTER - 1, 0, 1, geometry.size.height(), colour("line"))
    painter.setFont(font(12, bold=True))
    for name, lane in [("picture", geometry.pictures), *geometry.lanes.items()]:
        painter.fillRect(QRectF(0, lane.bottom() - 1, GUTTER, 1), colour("line"))
        icon(_GLYPHS[name], name if name in geometry.lanes else "soft").paint(
            painter, 9, round(lane.center().y()) - 8, 16, 16
        )
        painter.setPen(colour("soft"))
        painter.drawText(QRectF(31, lane.top(), GUTTER, lane.height()), Qt.AlignmentFlag.AlignVCenter, name.title())


def paint_playhead(painter: QPainter, geometry: Geometry, seconds: float) -> None:
    if GUTTER <= (x := geometry.x_of(seconds)) <= geometry.size.width():
        x = round(x) + 0.5
        painter.fillRect(QRectF(x - 0.5, RULER, 1, geometry.size.height()), colour("alarm"))
        corners = [(-5.5, -12), (5.5, -12), (5.5, -5), (0, 1), (-5.5, -5)]
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour("alarm"))
        painter.drawPolygon(QPolygonF([QPointF(x + across, RULER + down) for across, down in corners]))


def _paint_ticks(painter: QPainter, geometry: Geometry) -> None:
    hours = 3600 * math.ceil(_LABEL_ROOM / geometry.scale / 3600)
    step = next((step for step in _STEPS if step * geometry.scale >= _LABEL_ROOM), hours)
    parts, (first, last) = _STEPS.get(step, 2), geometry.times
    painter.setFont(font(11))
    painter.setPen(colour("soft"))
    for tick in range(max(0, math.floor(first / step)) * parts, math.ceil(last / step * parts)):
        seconds, is_labelled = tick * step / parts, tick % parts == 0
        x, height = round(geometry.x_of(seconds)), 14 if is_labelled else 4
        painter.fillRect(x, RULER - 1 - height, 1, height, colour("faint" if is_labelled else "hover"))
        if is_labelled:
            painter.drawText(x + 4, RULER - 8, running_time(seconds) if step >= 1 else exact_time(seconds)[:-1])
