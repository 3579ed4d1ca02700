"""The board as a folder of numbered PNGs."""

import os
import secrets
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from storyboarder.board.model import Entry
from storyboarder.errors import StoryboarderError, reason
from storyboarder.export.job import Job
from storyboarder.export.lettering import warn_of_missing_fonts, words_on_frames
from storyboarder.export.plates import export_plate
from storyboarder.files import cannot_write
from storyboarder.painting.fonts import family, font
from storyboarder.painting.pixels import as_png
from storyboarder.render.captions import caption_lines
from storyboarder.render.panels import paint_panel
from storyboarder.render.text import height_of, paint_lines, wrap
from storyboarder.render.watermark import paint_watermark

_WIDTH = 1920
_SIGNATURE_KEY = "Storyboarder"
_STAGING_PREFIX = ".storyboarder-"
_BAND = 0.14  # This is the caption band's height, as a share of the frame's longer side.


def write(job: Job, folder: Path) -> None:
    captions = (_label(entry) + entry.beat.caption for entry in job.board.entries if job.options.captions)
    warn_of_missing_fonts(job, [*captions, *words_on_frames(job)])
    size = job.frame_size(round(_WIDTH / min(1, job.board.aspect)))
    write_numbered(job, folder, partial(frame_of, job, size, captioned=bool(job.options.captions), is_watermarked=True))


def file_names(count: int) -> list[str]:
    digits = max(3, len(str(count)))
    return [f"{number:0{digits}}.png" for number in range(1, count + 1)]


def frame_of(
    job: Job, size: tuple[int, int], entry: Entry, captioned: bool = False, is_watermarked: bool = False
) -> QImage:
    """A caption goes on a band under the picture, of one height for the whole board."""
    width, height = size
    band = 2 * round(max(size) * _BAND / 2) if captioned else 0
    image = QImage(width, height + band, QImage.Format.Format_RGB32)
    image.fill("white")
    with QPainter(image) as painter:
        plate = export_plate(job, entry.panel, width)
        paint_panel(painter, QRectF(0, 0, width, height), entry.panel, plate, job.media)
        if is_watermarked:
            paint_watermark(painter, QRectF(0, 0, width, height), job.board.paperwork.watermark)
        if captioned:
            _paint_band(painter, QRectF(0, height, width, band), entry)
    return image


def write_numbered(job: Job, folder: Path, draw: Callable[[Entry], QImage]) -> None:
    """Replaces an earlier export's frames, stale ones too, and touches no other file."""
    names = file_names(len(job.board.entries))
    created = not folder.exists()
    family()  # This may start Qt, which must not happen on a thread that only draws.
    try:
        folder.mkdir(exist_ok=True)
        earlier = job.tracked("Checking the earlier frames", list(folder.glob("[0-9]*.png")))
        ours = {path.name for path in earlier if _is_untouched_frame(path)}
        if taken := next((name for name in names if name not in ours and os.path.lexists(folder / name)), None):
            raise StoryboarderError(
                f"{folder / taken} is in the way and is not a frame as exported; move it or choose another folder."
            )
        with _staging_folder(folder) as staging:
            for name, image in zip(names, job.drawn("Drawing frames", job.board.entries, draw), strict=True):
                image.setText(_SIGNATURE_KEY, _signature(name, image))
                (staging / name).write_bytes(as_png(image))
            for name in names:
                (staging / name).replace(folder / name)
        for name in ours.difference(names):
            (folder / name).unlink()
    except OSError as error:
        raise cannot_write(folder, reason(error)) from error
    finally:
        if created:
            with suppress(OSError):
                folder.rmdir()  # This succeeds only if the export failed and left it empty.


@contextmanager
def _staging_folder(folder: Path) -> Iterator[Path]:
    """A hidden folder to draw into. Any that a killed export left behind is removed first."""
    for leftover in folder.glob(f"{_STAGING_PREFIX}????????"):
        with suppress(OSError):
            if all(path.match("[0-9]*.png") for path in leftover.iterdir()):
                shutil.rmtree(leftover)
    # tempfile's folders are private, and on Windows a file keeps those permissions when it is moved out.
    staging = folder / f"{_STAGING_PREFIX}{secrets.token_hex(4)}"
    staging.mkdir()
    try:
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)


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


def _signature(name: str, image: QImage) -> str:
    return f"{name} {zlib.crc32(image.constBits()):08x}"


def _is_untouched_frame(path: Path) -> bool:
    """Whether an export wrote this file as it stands. One that was renamed or painted on belongs to the user."""
    image = QImage(str(path))
    return not image.isNull() and image.text(_SIGNATURE_KEY) == _signature(path.name, image)
