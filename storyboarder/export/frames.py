"""The board as a folder of numbered PNGs."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from storyboarder.board.model import Entry
from storyboarder.export.job import Job
from storyboarder.export.lettering import warn_of_missing_fonts, words_on_frames
from storyboarder.export.plates import export_plate
from storyboarder.export.still_folder import Still, write_stills
from storyboarder.painting.fonts import font
from storyboarder.render.captions import caption_lines
from storyboarder.render.panels import paint_panel
from storyboarder.render.text import height_of, paint_lines, wrap
from storyboarder.render.watermark import paint_watermark

_WIDTH = 1920
_BAND = 0.14  # This is the caption band's height, as a share of the frame's longer side.


def write(job: Job, folder: Path) -> None:
    captions = (_label(entry) + entry.beat.caption for entry in job.board.entries if job.options.captions)
    warn_of_missing_fonts(job, [*captions, *words_on_frames(job)])
    size = job.frame_size(round(_WIDTH / min(1, job.board.aspect)))
    draw, entries = partial(frame_of, job, size, captioned=bool(job.options.captions)), job.board.entries
    names = file_names(len(entries))
    stills = [Still((name,), partial(draw, entry)) for name, entry in zip(names, entries, strict=True)]
    write_stills(job, folder, stills)


def file_names(count: int) -> list[str]:
    digits = max(3, len(str(count)))
    return [f"{number:0{digits}}.png" for number in range(1, count + 1)]


def frame_of(job: Job, size: tuple[int, int], entry: Entry, captioned: bool = False) -> QImage:
    """A caption goes on a band under the picture, of one height for the whole board."""
    width, height = size
    band = 2 * round(max(size) * _BAND / 2) if captioned else 0
    image = QImage(width, height + band, QImage.Format.Format_RGB32)
    image.fill("white")
    with QPainter(image) as painter:
        plate = export_plate(job, entry.panel, width)
        paint_panel(painter, QRectF(0, 0, width, height), entry.panel, plate, job.media)
        paint_watermark(painter, QRectF(0, 0, width, height), job.board.paperwork.watermark)
        if captioned:
            _paint_band(painter, QRectF(0, height, width, band), entry)
    return image


def _label(entry: Entry) -> str:
    return "   ".join(filter(None, (entry.number, str(entry.panel.details))))


def _paint_band(painter: QPainter, band: QRectF, entry: Entry) -> None:
    """Paint the number, shot and caption, shrinking them until they fit."""
    size, scale = 100, band.height() / 680
    while True:
        width = (band.width() - band.height() / 4) / scale
        lines = wrap(_label(entry), font(size * 4 // 5, bold=True), QColor("#a2a5ab"), width)
        lines += caption_lines(entry.beat, size, width)
        fitting = 0.84 * band.height() / (height_of(lines) * scale)
        if fitting >= 1:
            break
        scale *= min(0.9, fitting**0.5)  # Smaller type also takes fewer lines, so the height goes as the square.
    painter.fillRect(band, QColor("#26282b"))
    painter.translate(band.left() + band.height() / 8, band.top() + 0.09 * band.height())
    painter.scale(scale, scale)
    paint_lines(painter, lines, 0, 0)
