"""The pages as a PDF. Qt sets the text; PDFium then adds the pictures, which Qt would store far too large."""

import io
import re
from functools import partial
from pathlib import Path

import pypdfium2
from PIL import Image
from PySide6.QtCore import QBuffer, QMarginsF, QSizeF
from PySide6.QtGui import QPageLayout, QPageSize, QPainter, QPdfWriter

from storyboarder.export.job import Job
from storyboarder.export.lettering import look_alikes, warn_of_missing_fonts
from storyboarder.export.options import PAPERS
from storyboarder.export.pages import UNITS_A_POINT, Pages
from storyboarder.export.sheet import Slot, picture_for
from storyboarder.files import replacing
from storyboarder.painting.pixels import as_picture

_UNITS_AN_INCH = 72 * UNITS_A_POINT
_PICTURE_DPI = 250
_LONGEST = 1920  # The most pixels on a picture's longer side, however large it is printed.
_MOST_BYTES = 150_000  # For one picture, so that sixty panels can go by e-mail.


def write(job: Job, path: Path) -> None:
    pages = Pages(job)
    texts = [*pages.sheet.texts(), *((job.title, *job.credits) if job.options.cover else ())]
    warn_of_missing_fonts(job, texts)
    words, slots = _set_words(job, pages)
    document, written = pypdfium2.PdfDocument(_make_searchable(words, look_alikes(texts))), io.BytesIO()
    try:
        jpegs = job.drawn("Drawing pages", [slot for on_page in slots for slot in on_page], partial(_jpeg, job))
        for index, on_page in enumerate(slots):
            page = document[index]
            for slot in on_page:
                page.insert_obj(_pdf_image(document, page, next(jpegs), slot))
            page.gen_content()
            page.close()
        document.save(written)  # Neither library reports a failed write, so Python does the writing.
    finally:
        document.close()
    with replacing(path) as temporary:
        temporary.write_bytes(written.getbuffer())


def _set_words(job: Job, pages: Pages) -> tuple[bytes, list[list[Slot]]]:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(job.title)
    writer.setCreator("Storyboarder")
    writer.setResolution(_UNITS_AN_INCH)
    paper = QPageSize(QSizeF(*PAPERS[job.options.paper]), QPageSize.Unit.Point)
    writer.setPageLayout(QPageLayout(paper, QPageLayout.Orientation[job.options.orientation.title()], QMarginsF()))
    slots = []
    with QPainter(writer) as painter:
        for index in job.tracked("Setting text", range(len(pages))):
            if index:
                writer.newPage()
            slots.append(pages.paint(painter, index))
    return bytes(buffer.data().data()), slots


def _make_searchable(pdf: bytes, meant: dict[str, str]) -> bytes:
    """Qt names a glyph after the first character that has it, so a search for the one that was typed would fail."""
    codes = {b"<%04X>" % ord(other): b"<%04X>" % ord(letter) for other, letter in meant.items() if letter <= "\uffff"}

    def corrected(characters: re.Match[bytes]) -> bytes:
        return re.sub(rb"<[0-9A-F]{4}>", lambda code: codes.get(code[0], code[0]), characters[0])

    # These are the fonts' maps. No length changes, so offsets stay valid.
    return re.sub(rb"> \[(?:<[0-9A-F]{4}> ?)+\]\n", corrected, pdf)


def _jpeg(job: Job, slot: Slot) -> io.BytesIO:
    """Encodes the picture at the best quality that is small enough."""
    sharpness = min(_PICTURE_DPI / _UNITS_AN_INCH, _LONGEST / max(slot.box.width(), slot.box.height()))
    picture = as_picture(picture_for(job, slot, sharpness, "print"))
    while True:
        for quality, subsampling in ((88, "4:4:4"), (80, "4:2:0"), (62, "4:2:0")):
            jpeg = io.BytesIO()
            picture.save(jpeg, "JPEG", quality=quality, subsampling=subsampling)
            if jpeg.tell() <= _MOST_BYTES:
                jpeg.seek(0)
                return jpeg
        picture = picture.resize((picture.width * 5 // 6, picture.height * 5 // 6), Image.Resampling.LANCZOS)


def _pdf_image(
    document: pypdfium2.PdfDocument, page: pypdfium2.PdfPage, jpeg: io.BytesIO, slot: Slot
) -> pypdfium2.PdfImage:
    image = pypdfium2.PdfImage.new(document)
    image.load_jpeg(jpeg, inline=True)
    box = slot.box
    left, bottom, width, height = (side / UNITS_A_POINT for side in (box.x(), box.bottom(), box.width(), box.height()))
    image.set_matrix(pypdfium2.PdfMatrix(width, 0, 0, height, left, page.get_height() - bottom))
    return image
