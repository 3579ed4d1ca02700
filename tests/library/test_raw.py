import io
import struct

import numpy as np
import pytest
from PIL import Image

from pictures import is_near
from storyboarder.library.decode import UnreadablePicture, decode

BYTE, TEXT, SHORT, LONG = 1, 2, 3, 4


def directory(tags):
    """A TIFF directory whose values all fit in their entries."""
    entries = b""
    for tag, (kind, *values) in sorted(tags.items()):
        packed = struct.pack(f"<{len(values)}{'BBHI'[kind - 1]}", *values)
        entries += struct.pack("<HHI4s", tag, kind, len(values), packed)
    return struct.pack("<H", len(tags)) + entries + bytes(4)


def dng(path, preview, orientation):
    """A sensor that saw light in its top left corner only, with a JPEG preview."""
    sensor = np.full((200, 300), 200, "<u2")
    sensor[:100, :100] = 50_000
    buffer = io.BytesIO()
    preview.save(buffer, "JPEG")
    jpeg, second, data = buffer.getvalue(), 512, 1024

    def picture(size, bits, compression, photometric, samples, start, length):
        shorts = {258: bits, 259: compression, 262: photometric, 277: samples}
        longs = {256: size[0], 257: size[1], 273: start, 278: size[1], 279: length}
        return {tag: (SHORT, v) for tag, v in shorts.items()} | {tag: (LONG, v) for tag, v in longs.items()}

    first = picture(preview.size, 8, 7, 6, 3, data + sensor.nbytes, len(jpeg))
    first |= {254: (LONG, 1), 271: (TEXT, *b"Us\0"), 272: (TEXT, *b"One\0"), 274: (SHORT, orientation)}
    first |= {330: (LONG, second), 50706: (BYTE, 1, 4, 0, 0)}
    mosaic = picture((300, 200), 16, 1, 32803, 1, data, sensor.nbytes)
    mosaic |= {254: (LONG, 0), 33421: (SHORT, 2, 2), 33422: (BYTE, 0, 1, 1, 2)}
    head = (b"II*\0" + struct.pack("<I", 8) + directory(first)).ljust(second, b"\0") + directory(mosaic)
    path.write_bytes(head.ljust(data, b"\0") + sensor.tobytes() + jpeg)
    return path


@pytest.mark.parametrize(
    ("orientation", "size", "corner"),
    [(1, (900, 600), (9, 9)), (3, (900, 600), (890, 590)), (6, (600, 900), (590, 9)), (8, (600, 900), (9, 890))],
)
def test_a_raw_file_shows_its_preview_upright(tmp_path, orientation, size, corner):
    preview = Image.new("RGB", (900, 600), "blue")
    preview.paste("red", (0, 0, 300, 300))
    picture = decode(dng(tmp_path / "shot.DNG", preview, orientation), 1000)
    assert picture.size == size
    assert is_near(picture.getpixel(corner), (255, 0, 0))


def test_a_raw_file_with_only_a_tiny_preview_is_developed(tmp_path):
    picture = decode(dng(tmp_path / "shot.dng", Image.new("RGB", (60, 40), "blue"), 6), 1000)
    assert picture.size == (100, 150)
    assert min(picture.getpixel((90, 10))) > 200
    assert max(picture.getpixel((10, 140))) < 60


def test_a_damaged_raw_file_is_refused(tmp_path):
    (tmp_path / "shot.nef").write_bytes(b"not from a camera" * 100)
    with pytest.raises(UnreadablePicture, match="damaged"):
        decode(tmp_path / "shot.nef", 100)
