"""The PDF's cover: the first picture, the title, the logo and the credits. Lengths are tenths of a point."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from storyboarder.board.frame import Frame
from storyboarder.board.panel import Panel
from storyboarder.board.recipes import StageRecipe
from storyboarder.board.timing import running_time
from storyboarder.export.grid import COLUMN_GAP
from storyboarder.export.job import Job
from storyboarder.export.letterhead import logo_size, paint_logo
from storyboarder.export.page_style import DOT, INK, MARGIN, SOFT, advance
from storyboarder.export.sheet import Slot
from storyboarder.painting.fonts import font
from storyboarder.progress import counted
from storyboarder.render.text import Line, height_of, paint_lines, wrap, write

_LOGO = QSizeF(1700, 620)  # The room for it.
_PICTURE = 0.58  # The largest share of the page's height that the picture takes.
_NARROWEST = 0.7  # The words line up with the picture's edges, if it has at least this share of the room.
_ROW_GAP = 110
_CREDIT_GAP = 330


def paint_cover(painter: QPainter, job: Job, page: QSizeF) -> list[Slot]:
    board, room = job.board, page.width() - 4 * MARGIN
    panel = next((_unmarked(panel) for panel in board.panels if panel.frame.background), None)
    tall = min(room / board.aspect, _PICTURE * page.height()) if panel else 0
    width = tall * board.aspect if tall * board.aspect >= _NARROWEST * room else room
    logo = logo_size(job, _LOGO.boundedTo(QSizeF(width / 4, page.height())))
    title = _set_title(job.title, width - logo.width() - COLUMN_GAP, page.height() / 5)
    credits = _set_credits(job, width)
    words = 730 + height_of(title) + max(corner.y() + height_of(lines) for corner, lines in credits)
    tall = max(0, min(tall, page.height() - MARGIN - words))  # Very long credits take its room.
    left, top = (page.width() - width) / 2, (page.height() - tall - words) / 2

    scenes = [counted(len(board.story.scenes), "scene")] if board.story.scenes else []
    facts = DOT.join(["STORYBOARD", *scenes, counted(len(board.entries), "panel"), running_time(board.duration)])
    write(painter, QRectF(left, top + tall + 300, width, 200), facts, font(115, bold=True), SOFT)
    bottom = paint_lines(painter, title, left, top + tall + 500)
    paint_logo(painter, QRectF(QPointF(left + width - logo.width(), bottom - 90 - logo.height()), logo), job)
    painter.fillRect(QRectF(left, bottom + 80, width, 8), INK)
    for corner, lines in credits:
        paint_lines(painter, lines, left + corner.x(), bottom + 230 + corner.y())
    return [Slot(panel, QRectF(left, top, tall * board.aspect, tall))] if panel and tall else []


def _set_title(title: str, width: float, height: float) -> list[Line]:
    size = 460
    while height_of(lines := wrap(title, font(size, bold=True), INK, width)) > height and size > 9:
        size = size * 5 // 6
    return lines


def _set_credits(job: Job, width: float) -> list[tuple[QPointF, list[Line]]]:
    """Each is a label over its value, with its corner. They fill one row after another."""
    cells = {name: value for name, value in job.dated_credits._asdict().items() if value}
    if changes := job.changes:
        cells[f"since {changes.since.name}"] = str(changes)
    placed, x, y, bottom = [], 0.0, 0.0, 0.0
    for label, value in cells.items():
        parts = [(label.upper(), font(80, bold=True), SOFT), (value, font(120), INK)]
        wide = min(width, max(advance(text, face) for text, face, _ in parts) + 30)
        lines = [line for part in parts for line in wrap(*part, wide)]
        if x and x + wide > width:
            x, y = 0, bottom + _ROW_GAP
        placed.append((QPointF(x, y), lines))
        x, bottom = x + wide + _CREDIT_GAP, max(bottom, y + height_of(lines))
    return placed


def _unmarked(panel: Panel) -> Panel:
    """Its picture alone, with no drawing, overlay, arrows or camera move."""
    background = panel.frame.background
    still = background.stills[0] if isinstance(background, StageRecipe) else background
    return replace(panel, end_framing=None, frame=Frame(still))
