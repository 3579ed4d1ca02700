"""Paints the panels at their lengths, with their scenes and transitions."""

import math
from collections.abc import Collection
from itertools import groupby

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from storyboarder.board.model import Entry
from storyboarder.painting.fonts import font
from storyboarder.ui.controllers.frame_cache import FrameCache
from storyboarder.ui.theme import colour, icon
from storyboarder.ui.timeline.geometry import GUTTER, LABEL, Geometry

_LEAST_WIDTH = 14  # A panel that is narrower than this, in pixels, is only a bar.
_LEAST_SCALE = 4  # Nor are frames loaded at fewer pixels a second than this.


def paint_pictures(painter: QPainter, geometry: Geometry, frame_cache: FrameCache, selection: Collection[str]) -> None:
    entries, outlines = geometry.board.entries, []
    _paint_scenes(painter, geometry)
    for index in geometry.panels:
        box, entry = geometry.panel_box(index), entries[index]
        is_selected = entry.panel.id in selection
        if box.width() >= _LEAST_WIDTH:
            _paint_panel(painter, geometry, box.adjusted(1, 0, -1, 0), entry, frame_cache, is_selected)
        elif box.width():
            tint = colour("hover" if (entry.beat.scene or 0) % 2 else "line")
            painter.fillRect(box.adjusted(0, 0, -1 if box.width() > 2 else 0, 0), tint)
        if is_selected:
            outlines.append(box.adjusted(1, 1, -1, -1) if box.width() > 3 else box)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(colour("accent"), 2, j=Qt.PenJoinStyle.MiterJoin))
    painter.drawRects(outlines)
    if geometry.scale >= _LEAST_SCALE:
        for edge in range(geometry.panels.start, geometry.panels.stop + 1):
            _paint_transition(painter, geometry, edge)


def paint_label(painter: QPainter, box: QRectF, text: str, tint: QColor, bold: bool = False) -> float:
    """One line, elided to fit, or left out if there is no room to say anything. Returns its width."""
    painter.setFont(font(12, bold))
    painter.setPen(tint)
    metrics = painter.fontMetrics()
    shown = metrics.elidedText(" ".join(text[:400].split()), Qt.TextElideMode.ElideRight, int(box.width()))
    if len(shown) < min(3, len(text)) or shown == "…":
        return 0
    painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, shown)
    return metrics.horizontalAdvance(shown)


def part_in_view(geometry: Geometry, box: QRectF) -> QRectF:
    return box.intersected(QRectF(GUTTER, 0, geometry.size.width() - GUTTER, geometry.size.height()))


def _paint_scenes(painter: QPainter, geometry: Geometry) -> None:
    board, band = geometry.board, geometry.scenes
    for scene, run in groupby(geometry.panels, key=lambda index: board.entries[index].beat.scene):
        indices = list(run)
        left, right = geometry.x_of(board.starts[indices[0]]), geometry.x_of(board.starts[indices[-1] + 1])
        if scene is not None and right - left > _LEAST_WIDTH:
            painter.fillRect(QRectF(round(left), band.top() + 4, 1, band.height() - 4), colour("faint"))
            room = part_in_view(geometry, QRectF(left, band.top() + 1, right - left, band.height()))
            paint_label(painter, room.adjusted(5, 0, -4, 0), board.story.scenes[scene].title, colour("soft"), bold=True)


def _paint_panel(
    painter: QPainter, geometry: Geometry, box: QRectF, entry: Entry, frame_cache: FrameCache, is_selected: bool
) -> None:
    seen = part_in_view(geometry, box)
    painter.fillRect(seen, colour("raised"))
    strip = box.adjusted(0, LABEL + 1, 0, -LABEL - 1)
    painter.fillRect(part_in_view(geometry, strip), colour("blank"))
    if geometry.scale >= _LEAST_SCALE and strip.height() > 0 and not entry.panel.frame.is_empty:
        _paint_frames(painter, geometry, strip, entry, frame_cache)
    line = QRectF(seen.left() + 6, box.top() + 1, seen.width() - 9, LABEL)
    if width := paint_label(painter, line, entry.number, colour("accent" if is_selected else "text"), bold=True):
        line.setLeft(line.left() + width + 7)
        width = paint_label(painter, line, f"{entry.duration:.1f} s", colour("soft")) if line.width() > 32 else 0
        if entry.panel.duration and width and line.width() > width + 16:
            icon("pin", "faint").paint(painter, int(line.left() + width + 3), int(line.top()) + 3, 12, 12)
    words = QRectF(seen.left() + 6, box.bottom() - LABEL - 1, seen.width() - 9, LABEL)
    paint_label(painter, words, entry.beat.caption, colour("text" if is_selected else "soft"))


def _paint_frames(painter: QPainter, geometry: Geometry, strip: QRectF, entry: Entry, frame_cache: FrameCache) -> None:
    """The frame is repeated along the panel, to show its move. Repeats are dimmed, or they would pass for cuts."""
    width, seen = max(1, round(strip.height() * geometry.board.aspect)), part_in_view(geometry, strip)
    count = math.ceil(strip.width() / width)
    first, last = ((x - strip.left()) / width for x in (seen.left(), seen.right()))
    painter.save()
    painter.setClipRect(seen)
    for number in range(max(0, math.floor(first)), math.ceil(last)):
        box = QRectF(strip.left() + number * width, strip.top(), width, strip.height())
        if count == 1:  # The middle says most about a frame that there is no room for.
            box.moveCenter(strip.center())
        frame_cache.paint_still(painter, box, entry.panel, number / max(1, count - 1))
        if number:
            painter.fillRect(box, colour("raised", 140))
    painter.restore()


def _paint_transition(painter: QPainter, geometry: Geometry, edge: int) -> None:
    """Its lines are the two shots' strengths: they cross in a dissolve, and meet at nothing in a fade."""
    box, transition = geometry.transition_box(edge), geometry.board.transition(edge)
    if box is None or transition is None:
        return
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor("white"), 1))
    painter.setBrush(colour("scrim", 190))
    painter.drawRoundedRect(box, 3, 3)
    inner, cut = box.adjusted(2, 2, -2, -2), geometry.x_of(geometry.board.starts[edge])
    if transition.style == "dissolve":
        painter.drawLines([QLineF(inner.topLeft(), inner.bottomRight()), QLineF(inner.bottomLeft(), inner.topRight())])
    else:
        tops = (x for x in (inner.left(), inner.right()) if abs(x - cut) > 3)
        painter.drawLines([QLineF(x, inner.top(), cut, inner.bottom()) for x in tops])
    painter.restore()
