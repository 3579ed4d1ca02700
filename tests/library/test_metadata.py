import sqlite3
import struct
from contextlib import closing
from datetime import UTC, datetime

import pytest
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

import pictures
from storyboarder.library.indexing import index, refresh
from storyboarder.library.metadata import Metadata, read_metadata
from storyboarder.library.metadata_table import stored_metadata
from storyboarder.progress import silent

NOON = datetime(2024, 5, 6, 12, 0, 30, tzinfo=UTC).timestamp()
XMP = """<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<rdf:Description xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:subject><rdf:Bag>
<rdf:li>Café</rdf:li><rdf:li>old mill</rdf:li>
</rdf:Bag></dc:subject></rdf:Description></rdf:RDF></x:xmpmeta>""".encode()


def exif(taken="2024:05:06 12:00:30", latitude=(33, 52, 30), longitude=(70, 30, 0), **fields):
    tags = Image.Exif()
    tags.update({Base.Make: "Acme", Base.Model: "One "} | {Base[name]: value for name, value in fields.items()})
    tags[IFD.Exif] = {Base.DateTimeOriginal: taken}
    tags[IFD.GPSInfo] = {
        GPS.GPSLatitudeRef: "S",
        GPS.GPSLatitude: latitude,
        GPS.GPSLongitudeRef: "W",
        GPS.GPSLongitude: longitude,
    }
    return tags.tobytes()


def saved(path, **options):
    pictures.shape("red-circle").save(path, **options)
    return path


@pytest.mark.parametrize("ending", ["jpg", "webp", "heic", "avif"])
def test_a_photo_gives_its_time_place_camera_and_keywords(tmp_path, ending):
    found = read_metadata(saved(tmp_path / f"photo.{ending}", exif=exif(), xmp=XMP))
    assert found == Metadata(NOON, -33.875, -70.5, "Acme One", "Café\nold mill")


def test_a_raw_file_gives_the_exif_at_its_head(tmp_path):
    (path := tmp_path / "photo.nef").write_bytes(exif(XMLPacket=XMP).removeprefix(b"Exif\0\0"))
    assert read_metadata(path) == Metadata(NOON, -33.875, -70.5, "Acme One", "Café\nold mill")


def test_keywords_are_read_from_iptc_and_from_windows(tmp_path):
    path = saved(tmp_path / "photo.jpg", exif=exif(XPKeywords="灯台;pier\0".encode("utf-16-le")))
    record = b"".join(b"\x1c\x02\x19" + struct.pack(">H", len(word)) + word for word in (b"pier", b"fogs"))
    segment = b"Photoshop 3.0\08BIM\x04\x04\0\0" + struct.pack(">I", len(record)) + record
    jpeg = path.read_bytes()
    path.write_bytes(jpeg[:2] + b"\xff\xed" + struct.pack(">H", len(segment) + 2) + segment + jpeg[2:])
    assert read_metadata(path).keywords == "pier\nfogs\n灯台"


def test_blank_and_broken_fields_cost_only_themselves(tmp_path):
    blank = exif("0000:00:00 00:00:00", (0, 0, 0), (0, 0, 0))
    assert read_metadata(saved(tmp_path / "a.jpg", exif=blank, xmp=XMP[:99])) == Metadata(camera="Acme One")
    assert read_metadata(saved(tmp_path / "b.jpg", exif=b"Exif\0\0broken", xmp=XMP)).keywords == "Café\nold mill"
    assert read_metadata(saved(tmp_path / "c.png")) == Metadata()


def test_a_clip_gives_its_time_and_place(tmp_path):
    def tag(stream):
        stream.container.metadata.update(creation_time="2024-05-06T12:00:30Z", location="-33.875-070.5/")

    found = read_metadata(pictures.film(tmp_path / "clip.mp4", pictures.still("red-circle", 2), tag))
    assert found == Metadata(NOON, -33.875, -70.5)


def test_a_catalogue_without_metadata_gains_it_and_nothing_is_encoded(shapes, home):
    saved(shapes / "scouted.jpg", exif=exif())
    index([shapes], silent)
    with closing(sqlite3.connect(home / "catalogue.db")) as db, db:
        db.execute("DELETE FROM metadata")
    assert [result.encoded for result in refresh(silent)] == [0]
    assert [row[1:] for row in stored_metadata([shapes])] == [(NOON, -33.875, -70.5, "Acme One", None)]
