"""The heading of every page: the logo, the title, whom it is for and by, and which version it is."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter

from storyboarder.board.timing import running_time
from storyboarder.export.grid import COLUMN_GAP
from storyboarder.export.job import Job
from storyboarder.export.page_style import DOT, INK, MARGIN, SOFT, advance, elided
from storyboarder.painting.fonts import font
from storyboarder.progress import counted
from storyboarder.render.overlays import fitted_size, paint_graphic
from storyboarder.render.text import Line, height_of, paint_lines, wrap, write

_TITLE_LINES = 4
_SMALL = 95
_LOGO = QSizeF(1100, 330)  # The room for it.
_CHIP = 0.14  # The dark margin around a light logo, as a share of its room's height.
_RIGHT = Qt.AlignmentFlag.AlignRight


class Letterhead:
    """Measures and paints the heading, between the margins of a page."""

    def __init__(self, job: Job, width: float):
        self._job, self._width, credits = job, width, job.credits
        self._summary = DOT.join([counted(len(job.board.entries), "panel"), running_time(job.board.duration)])
        issue = DOT.join(filter(None, [credits.version, job.dated_credits.date])) if any(credits) else ""
        self._issue = elided(issue, font(_SMALL, bold=True), width / 3)
        logo = logo_size(job, _LOGO)
        self._indent = 0 if logo.isEmpty() else logo.width() + COLUMN_GAP
        right = max(advance(self._summary, font(_SMALL)), advance(self._issue, font(_SMALL, bold=True)))
        room = width - self._indent - right - COLUMN_GAP
        names = filter(None, [credits.client, credits.agency, credits.director and f"Director: {credits.director}"])
        self._lines = _set_title(job.title, room) + wrap(DOT.join(names), font(_SMALL), SOFT, room)
        self.height = max(height_of(self._lines), logo.height(), 290 if issue else 0)

    def paint(self, painter: QPainter) -> None:
        top = MARGIN - 40
        bottom = top + self.height
        logo = QRectF(QPointF(MARGIN, 0), logo_size(self._job, _LOGO))
        logo.moveTop(top + (self.height - logo.height()) / 2)
        paint_logo(painter, logo, self._job)
        paint_lines(painter, self._lines, MARGIN + self._indent, bottom - height_of(self._lines))
        box = QRectF(MARGIN, bottom - (138 if self._issue else 170), self._width, 150)
        write(painter, box, self._summary, font(_SMALL), SOFT, _RIGHT)
        write(painter, box.translated(0, -140), self._issue, font(_SMALL, bold=True), INK, _RIGHT)
        painter.fillRect(QRectF(MARGIN, bottom + 40, self._width, 8), INK)


def logo_size(job: Job, room: QSizeF) -> QSizeF:
    """It is empty if the board has no logo."""
    logo = job.board.paperwork.logo
    if logo is None or logo.key not in job.media:
        return QSizeF(0, 0)
    margins = QSizeF(2, 2) * (_CHIP * room.height() if logo.is_light else 0)
    return fitted_size(logo, room - margins) + margins


def paint_logo(painter: QPainter, box: QRectF, job: Job) -> None:
    """A light logo is set on a dark ground, or the paper would swallow it."""
    if (logo := job.board.paperwork.logo) is None or box.isEmpty():
        return
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
    if logo.is_light:
        painter.fillRect(box, INK)
        margin = _CHIP * min(box.width(), box.height())
        inside = QRectF(QPointF(), fitted_size(logo, box.size() - QSizeF(2, 2) * margin))
        inside.moveCenter(box.center())
        box = inside
    paint_graphic(painter, box, logo, job.media)
    painter.restore()


def _set_title(title: str, room: float) -> list[Line]:
    """A long title is set smaller, and then on more lines. Only the cover has all of a very long one."""
    face = font(next((size for size in (180, 150) if advance(title, font(size, bold=True)) <= room), 120), bold=True)
    return wrap(elided(title, face, _TITLE_LINES * room), face, INK, room)
