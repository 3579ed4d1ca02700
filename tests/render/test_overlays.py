import struct
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from boards import hue, quartered
from storyboarder.board.frame import Frame
from storyboarder.board.framing import Framing
from storyboarder.board.model import Board
from storyboarder.board.overlays import GraphicOverlay, TextOverlay
from storyboarder.board.panel import Panel
from storyboarder.board.story_edits import set_text
from storyboarder.errors import StoryboarderError
from storyboarder.painting.pixels import as_picture
from storyboarder.render.captions import paint_caption
from storyboarder.render.graphic_files import import_graphic
from storyboarder.render.overlays import overlay_box
from storyboarder.render.panels import render_panel
from storyboarder.storage.media import MediaStore


def ring():
    """A red frame, twice as wide as it is tall, around a hole and inside a transparent margin."""
    pixels = np.zeros((60, 100, 4), np.uint8)
    pixels[10:50, 10:90] = 255, 0, 0, 255
    pixels[20:40, 30:70] = 0
    return Image.fromarray(pixels)


def save_sixteen_bits(path):
    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    rows = b"".join(b"\0" + row.astype(">u2").tobytes() for row in np.asarray(ring(), np.uint16) * 257)
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 100, 60, 16, 6, 0, 0, 0))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b""))


SVG = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 60"><style>.a{fill:#f00}</style>
<defs><clipPath id="all"><rect width="100" height="60"/></clipPath></defs>
<path clip-path="url(#all)" class="a" fill-rule="evenodd" d="M10 10h80v40h-80zM30 20h40v20h-40z"/></svg>"""
WRITERS = {
    "plain.png": lambda path: ring().save(path),
    "palette.png": lambda path: ring().quantize(4).save(path),
    "deep.png": save_sixteen_bits,
    "lossless.webp": lambda path: ring().save(path, lossless=True),
    "drawn.SVG": lambda path: path.write_text(SVG),
}


def painted(media, frame, aspect=16 / 9, **fields):
    return render_panel(Board(aspect=aspect), Panel("", "", frame, **fields), media, 320, moment=0.5)


@pytest.mark.parametrize("name", WRITERS)
def test_a_logo_keeps_its_transparency_and_loses_its_margin(tmp_path, name):
    WRITERS[name](tmp_path / name)
    logo = import_graphic(tmp_path / name, media := MediaStore())
    image = painted(media, Frame(overlays=(GraphicOverlay(logo, size=1),), card="#0000ff"), aspect=1)
    assert (logo.aspect, logo.is_light) == (pytest.approx(2, abs=0.01), False)
    assert [hue(image, *place) for place in ((0.02, 0.5), (0.5, 0.5), (0.5, 0.2))] == ["red", "blue", "blue"]


def test_a_cmyk_logo_has_its_colour_and_a_white_one_is_known_to_be_light(tmp_path):
    media = MediaStore()
    Image.new("CMYK", (40, 40), (0, 255, 255, 0)).save(tmp_path / "print.jpg")
    Image.merge("LA", (Image.new("L", (100, 60), 255), ring().getchannel("A"))).save(tmp_path / "white.png")
    printed = GraphicOverlay(import_graphic(tmp_path / "print.jpg", media))
    assert hue(painted(media, Frame(overlays=(printed,))), 0.5, 0.5) == "red"
    assert import_graphic(tmp_path / "white.png", media).is_light


def test_a_file_that_is_no_logo_is_refused_by_name(tmp_path):
    Image.new("RGBA", (9, 9)).save(tmp_path / "clear.png")
    for name in ("cut.svg", "logo.eps"):
        (tmp_path / name).write_text("<svg")
    causes = {"clear.png": "wholly transparent", "cut.svg": "not an SVG", "logo.eps": "vector", "gone.png": "no such"}
    for name, cause in causes.items():
        with pytest.raises(StoryboarderError, match=f"{name}.*{cause}"):
            import_graphic(tmp_path / name, MediaStore())


@pytest.mark.parametrize(
    ("element", "cause"),
    [
        ('<clipPath id="c"><circle r="9"/></clipPath>', "clipping paths"),
        ('<clipPath id="c"><rect width="100" height="60"/></clipPath>', "clipping paths"),
        ('<svg><circle r="9"/></svg>', "inside another"),
        ('<image href="photo.png"/>', "another file"),
    ],
)
def test_an_svg_that_would_be_drawn_wrongly_is_refused(tmp_path, element, cause):
    (tmp_path / "logo.svg").write_text(SVG.replace("</svg>", f"{element}</svg>"))
    with pytest.raises(StoryboarderError, match=cause):
        import_graphic(tmp_path / "logo.svg", MediaStore())


def test_sixteen_bit_grey_keeps_its_transparent_level(tmp_path):
    Image.fromarray(np.asarray(ring())[..., 3].astype(np.uint16) * 99).save(tmp_path / "grey.png", transparency=0)
    assert import_graphic(tmp_path / "grey.png", MediaStore()).aspect == 2


def test_a_crop_a_flip_and_a_move_leave_overlays_put():
    media = MediaStore()
    frame = Frame(quartered(media), overlays=(TextOverlay("Left", 0.2, 0.2, 0.2, "#ff00ff"),))
    changes = ({}, {"flipped": True}, {"framing": Framing(0.1, 0.1, 3)}, {"end_framing": Framing(zoom=2)})
    masks = [(np.asarray(as_picture(painted(media, frame, **each))) == (255, 0, 255)).all(axis=2) for each in changes]
    assert masks[0].sum() > 100
    assert all((mask != masks[0]).sum() < 20 for mask in masks)


@pytest.mark.parametrize("aspect", [0.25, 9 / 16, 2.39, 4])
def test_overlays_are_whole_at_any_ratio(tmp_path, aspect):
    ring().save(tmp_path / "logo.png")
    box, logo = QRectF(0, 0, 400 * aspect, 400), GraphicOverlay(import_graphic(tmp_path / "logo.png", MediaStore()))
    for overlay in (logo, TextOverlay("word " * 200), TextOverlay("W" * 300), TextOverlay("\n"), TextOverlay("")):
        place = overlay_box(replace(overlay, x=1, y=0, size=1), box)
        assert box.adjusted(-0.01, -0.01, 0.01, 0.01).contains(place)


def test_text_on_a_bare_frame_contrasts_with_its_card():
    for card, ground, ink in ((None, "white", "black"), ("#000000", "black", "white")):
        image = painted(MediaStore(), Frame(overlays=(TextOverlay("I", size=0.6),), card=card))
        assert (hue(image, 0.1, 0.1), hue(image, 0.5, 0.5)) == (ground, ink)


def test_a_thread_never_paints_text_that_a_finished_one_laid_out():
    """A later thread often gets the same identifier, but the first one's fonts are gone."""
    frame = Frame(overlays=(TextOverlay("Paris"),))
    images = [painted(MediaStore(), frame)]
    for _ in range(4):
        with ThreadPoolExecutor(1) as thread:
            images.append(thread.submit(painted, MediaStore(), frame).result())
        time.sleep(0.02)  # The system's thread outlives Python's by a moment.
    assert all(image == images[0] for image in images)


@pytest.mark.parametrize(
    ("heights", "is_at_head"), [((), False), ((0.72,), False), ((0.93,), True), ((0.07, 0.93), False)]
)
def test_a_caption_moves_off_small_print(heights, is_at_head):
    entry = set_text(Board(), "Ann waits.").entries[0]
    frame = Frame(overlays=tuple(TextOverlay("Terms apply.", y=y, size=0.075) for y in heights))
    image = QImage(320, 180, QImage.Format.Format_RGB32)
    image.fill("grey")
    with QPainter(image) as painter:
        paint_caption(painter, QRectF(image.rect()), entry._replace(panel=replace(entry.panel, frame=frame)))
    head, foot = np.split(np.asarray(as_picture(image).convert("L")), 2)
    assert (np.ptp(head) > 0, np.ptp(foot) > 0) == (is_at_head, not is_at_head)
