"""The board as it plays, picture by picture, for the MP4 and the GIF."""

from collections.abc import Iterator
from fractions import Fraction

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from storyboarder.board.model import Shot
from storyboarder.export.job import Job
from storyboarder.export.lettering import warn_of_missing_fonts
from storyboarder.export.timing import cuts
from storyboarder.render.captions import caption_pages, paint_caption
from storyboarder.render.panels import paint_panel, plate_for


class Take:
    """One shot, ready to be painted at any moment."""

    def __init__(self, job: Job, shot: Shot, size: tuple[int, int]):
        self._shot, self._size, self._box = shot, size, QRectF(0, 0, *size)
        self._plate = plate_for(job.board, shot.panel, job.stills, size[0])
        self._pages = caption_pages(self._box, shot) if _is_captioned(job, shot) else 0

    def differs(self, earlier: float, later: float) -> bool:
        first, second = (min(int(moment * self._pages), self._pages - 1) for moment in (earlier, later))
        return bool(self._shot.panel.move) or first != second

    def at(self, moment: float) -> QImage:
        image = QImage(*self._size, QImage.Format.Format_RGB32)
        image.fill("black")
        with QPainter(image) as painter:
            paint_panel(painter, self._box, self._shot.panel, self._plate, moment)
            if self._pages:
                paint_caption(painter, self._box, self._shot, moment)
        return image


def play(job: Job, size: tuple[int, int], rate: Fraction, stride: int = 1) -> Iterator[QImage | None]:
    """For every frame, its picture, or None if the last one is held. A shot changes every `stride` frames at most."""
    warn_of_missing_fonts(job, (shot.beat.caption for shot in job.board.shots if _is_captioned(job, shot)))
    edit = cuts(job.board, rate)
    progress = job.tracked("Making the animatic", range(edit[-1].end))
    for cut in edit:
        take, shown = Take(job, cut.shot, size), 0.0
        for frame, _ in zip(range(cut.length), progress, strict=False):
            moment = frame / max(1, (cut.length - 1) // stride * stride)
            is_due = frame % stride == 0 and frame + stride <= cut.length + stride // 2
            if frame == 0 or (is_due and take.differs(shown, moment)):
                shown = moment
                yield take.at(moment)
            else:
                yield None


def _is_captioned(job: Job, shot: Shot) -> bool:
    """A panel with nothing to show gets its words regardless."""
    return bool(job.options.captions) or not (shot.panel.frame or shot.panel.marks)
