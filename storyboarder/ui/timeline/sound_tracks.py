"""Paints the clips of sound, with their waveforms and fades."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QObject, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPen

from storyboarder.board.sound import TRACKS, PlacedClip
from storyboarder.ui.background.tasks import Tasks
from storyboarder.ui.document import Document
from storyboarder.ui.theme import colour
from storyboarder.ui.timeline.geometry import GUTTER, Geometry
from storyboarder.ui.timeline.grips import fade_handles
from storyboarder.ui.timeline.picture_track import paint_label, part_in_view

_LEAST_WIDTH = 10  # A clip that is narrower than this, in pixels, is only a bar.
_NAME = 16  # The height of its name.
_CURVE = 0.6  # Levels are raised to this power, or quiet sound would not show.


class Waveforms(QObject):
    """Measures the sounds that are in view, one at a time and off the GUI thread."""

    loaded = Signal()

    def __init__(self, document: Document, parent: QObject):
        super().__init__(parent)
        self._document, self._tasks = document, Tasks(self)

    @property
    def is_loading(self) -> bool:
        return bool(self._tasks.pending)

    def levels(self, placed: PlacedClip, times: np.ndarray) -> np.ndarray | None:
        """The clip's highest level between each of these times on the board and the next, from 0 to 1.

        It is None until the sound has been measured, and `loaded` then says so.
        """
        from storyboarder.audio.peaks import PEAKS_A_SECOND, known_peaks, peaks  # This loads FFmpeg.

        clip, media = placed.clip, self._document.media
        found = known_peaks(clip.sound)
        if found is None and clip.sound in media and not self._tasks.pending:
            self._tasks.run(partial(peaks, media, clip.sound), lambda _: self.loaded.emit())
        if found is None or not len(found):
            return None
        played = times - placed.start
        indices = np.clip(((played + clip.trim) * PEAKS_A_SECOND).astype(int), 0, len(found) - 1)
        levels = np.maximum.reduceat(found[: indices[-1] + 1], indices)[:-1] * 10 ** (clip.gain / 20)
        for fade, time in ((clip.fade_in, played[1:]), (clip.fade_out, clip.length - played[:-1])):
            levels = levels * np.clip(time / fade, 0, 1) if fade else levels
        return np.minimum(levels, 1)

    def close(self) -> None:
        self._tasks.close()


def paint_sound(painter: QPainter, geometry: Geometry, waveforms: Waveforms, picked: str | None) -> None:
    for track in TRACKS:
        for stacked in geometry.clips(track):
            box, placed = geometry.clip_box(stacked), stacked.placed
            if box.width() >= _LEAST_WIDTH:
                _paint_clip(painter, geometry, box, placed, waveforms, placed.clip.id == picked)
            else:
                tint = "accent" if placed.clip.id == picked else "hover" if placed.clip.is_muted else track
                painter.fillRect(box, colour(tint, 200))


def _paint_clip(
    painter: QPainter, geometry: Geometry, box: QRectF, placed: PlacedClip, waveforms: Waveforms, is_picked: bool
) -> None:
    clip, seen = placed.clip, part_in_view(geometry, box)
    tint = "faint" if clip.is_muted else clip.track
    has_name = box.height() >= 2 * _NAME
    painter.save()
    wave = seen.adjusted(0, _NAME if has_name else 1, 0, -2)
    columns = np.arange(math.ceil(wave.left()), math.floor(wave.right()) + 1)
    if (
        len(columns) > 1
        and (levels := waveforms.levels(placed, geometry.times[0] + (columns - GUTTER) / geometry.scale)) is not None
    ):
        middle, heights = round(wave.center().y()), (levels**_CURVE * wave.height() / 2).tolist()
        painter.setPen(colour(tint))
        painter.drawLines(
            [QLineF(x, middle - h, x, middle + h) for x, h in zip(columns.tolist(), heights, strict=False)]
        )

    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(colour(tint, 70 if is_picked else 46))
    painter.setPen(QPen(colour("accent"), 2) if is_picked else QPen(colour(tint, 170), 1))
    painter.drawRoundedRect(box.intersected(seen.adjusted(-9, 0, 9, 0)).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3)
    painter.setPen(QPen(colour("text", 150), 1))
    for x, reach in ((box.left(), clip.fade_in), (box.right(), -clip.fade_out)):
        if reach:
            painter.drawLine(QLineF(x, box.bottom(), x + reach * geometry.scale, box.top()))
    if has_name:
        notes = ["muted"] if clip.is_muted else [f"{clip.gain:+g} dB"] if clip.gain else []
        name = QRectF(seen.left() + 8, box.top() + 1, seen.width() - 11, _NAME)
        paint_label(painter, name, ", ".join([clip.name, *notes]), colour("soft" if clip.is_muted else "text"))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour("accent"))
    for handle in fade_handles(box, placed, geometry.scale) if is_picked else ():
        painter.drawRoundedRect(handle, 2, 2)
    painter.restore()
