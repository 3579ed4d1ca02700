"""Paints a panel's caption over its picture, for playback and the animatic."""

from dataclasses import replace

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from storyboarder.board.model import Entry
from storyboarder.painting.fonts import font
from storyboarder.render.overlays import overlay_box
from storyboarder.render.text import Line, cached_per_thread, height_of, wrap
from storyboarder.story.model import Beat, Speech

_SIZE = 40  # Text is set at this size and scaled, so that it breaks at the same words in any box.
_LINES = 3


def paint_caption(painter: QPainter, box: QRectF, entry: Entry, moment: float = 0) -> None:
    """A long caption shows a few lines at a time as `moment` runs from 0 to 1."""
    scale, pages = _scale(box), caption_pages(box, entry)
    width = box.width() / scale
    first = min(int(moment * pages), pages - 1) * _LINES
    lines = _lines(entry.beat, round(width))[first : first + _LINES]
    painter.save()
    painter.translate(box.left(), _top(box, entry, scale * height_of(lines), scale * _SIZE / 2))
    painter.scale(scale, scale)
    top = 0.0
    for line in lines:
        ink = line.layout.lineAt(line.number).naturalTextRect()
        left = (width - ink.width()) / 2
        painter.fillRect(QRectF(left - _SIZE / 3, top, ink.width() + 2 * _SIZE / 3, line.height), QColor(0, 0, 0, 175))
        line.paint(painter, left - ink.left(), top)
        top += line.height
    painter.restore()


def caption_pages(box: QRectF, entry: Entry) -> int:
    """A long caption is shown a few lines at a time. Returns how many such pages it has."""
    return -(-len(_lines(entry.beat, round(box.width() / _scale(box)))) // _LINES)


def spoken_only(entry: Entry) -> Entry:
    """The entry as subtitles caption it: no action, names or parentheticals, and a dash where speakers take turns."""
    said = [speech for speech in entry.beat.dialogue if speech.spoken]
    dash = "– " if len({speech.speaker for speech in said}) > 1 else ""
    subtitles = tuple(Speech("", dash + speech.spoken) for speech in said)
    return entry._replace(beat=replace(entry.beat, action="", dialogue=subtitles))


def caption_lines(beat: Beat, size: int, width: float) -> list[Line]:
    """The colours suit a dark ground: action is white, and speech is yellow."""
    lines = wrap(" ".join(beat.action.split()), font(size), QColor("white"), width)
    for speech in beat.dialogue:
        words = f"{speech.speaker}: {speech.text}" if speech.speaker else speech.text
        lines += wrap(" ".join(words.split()), font(size), QColor("#ffe9a8"), width)
    return lines


def _top(box: QRectF, entry: Entry, height: float, margin: float) -> float:
    """A caption goes at the foot of the frame, or at its head if it covers fewer supers and logos there."""
    overlays = [overlay_box(overlay, box) for overlay in entry.panel.frame.overlays]
    return min(
        (box.bottom() - margin - height, box.top() + margin),
        key=lambda top: sum(place.top() < top + height and top < place.bottom() for place in overlays),
    )


def _scale(box: QRectF) -> float:
    return min(box.width() / 20, box.height() / 19) / _SIZE


def _lines(beat: Beat, width: int) -> list[Line]:
    return _cached_lines(beat, round(0.88 * width))


@cached_per_thread
def _cached_lines(beat: Beat, width: int) -> list[Line]:
    return caption_lines(beat, _SIZE, width)
