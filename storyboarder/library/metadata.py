"""Reads what a file says about itself: when, where and with what it was shot, and its keywords."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from defusedxml import ElementTree
from PIL import Image, IptcImagePlugin
from PIL.ExifTags import GPS, IFD, Base
from PIL.ImageFile import ImageFile

from storyboarder.library.decode import open_picture
from storyboarder.library.file_types import is_clip, is_raw

_IPTC_KEYWORDS = (2, 25)
_XMP_KEYWORDS = ".//{http://purl.org/dc/elements/1.1/}subject//{http://www.w3.org/1999/02/22-rdf-syntax-ns#}li"
_ISO_6709 = re.compile(r"([+-]\d+(?:\.\d+)?)([+-]\d+(?:\.\d+)?)")


class Metadata(NamedTuple):
    """What one file says. Whatever it leaves out, or says unreadably, is None."""

    taken: float | None = None  # Seconds since 1970, by the camera's own clock.
    latitude: float | None = None  # degrees
    longitude: float | None = None
    camera: str | None = None
    keywords: str | None = None  # One a line.


def read_metadata(path: Path) -> Metadata:
    """No pixels are decoded, except a RAW file's preview if that is where its EXIF is."""
    if is_clip(path):
        return _from_clip(path)
    if is_raw(path):
        return _from_raw(path)
    with open_picture(path) as file:
        return _from_picture(file)


def _from_picture(file: ImageFile) -> Metadata:
    # Asking a PNG for EXIF that is not in its header would decode it whole.
    has_exif = file.format != "PNG" or "exif" in file.info
    exif = (has_exif and _or_none(file.getexif)) or Image.Exif()
    return _from_exif(exif, file.info.get("xmp"), _or_none(_iptc_keywords, file) or [])


def _from_raw(path: Path) -> Metadata:
    from storyboarder.library import raw  # LibRaw is slow to load.

    with path.open("rb") as file, suppress(SyntaxError):  # Most RAW formats start as a TIFF does.
        exif = Image.Exif()
        exif.load_from_fp(file)
        return _from_exif(exif, exif.get(Base.XMLPacket), [])
    preview, _ = raw.preview(path)
    return _from_picture(open_picture(preview)) if isinstance(preview, bytes) else Metadata()


def _from_exif(exif: Image.Exif, xmp: bytes | None, keywords: list[str]) -> Metadata:
    details = _or_none(exif.get_ifd, IFD.Exif) or {}
    taken = _or_none(lambda: datetime.strptime(details[Base.DateTimeOriginal][:19], "%Y:%m:%d %H:%M:%S"))
    from_windows = _or_none(lambda: bytes(exif[Base.XPKeywords]).decode("utf-16-le").split(";"))
    return _tidied(
        taken,
        _or_none(lambda: _gps_position(exif.get_ifd(IFD.GPSInfo))),
        [exif.get(Base.Make), exif.get(Base.Model), details.get(Base.BodySerialNumber)],
        # Programs write the same keywords to XMP as to IPTC, and only XMP is sure of its encoding.
        [*(_or_none(_xmp_keywords, xmp) or keywords), *(from_windows or [])],
    )


def _from_clip(path: Path) -> Metadata:
    from storyboarder.library.video_stream import VideoStream  # FFmpeg is slow to load.

    video = VideoStream(path)
    video.close()
    tags = {key.lower().removeprefix("com.apple.quicktime."): text for part in video.tags for key, text in part.items()}
    position = _ISO_6709.match(tags.get("location.iso6709") or tags.get("location", ""))
    return _tidied(
        _or_none(datetime.fromisoformat, tags.get("creationdate") or tags.get("creation_time")),
        (float(position[1]), float(position[2])) if position else None,
        [tags.get("make"), tags.get("model")],
        tags.get("keywords", "").split(","),
    )


def _tidied(
    taken: datetime | None, position: tuple[float, float] | None, camera: Iterable[object], keywords: Iterable[object]
) -> Metadata:
    # A camera with no fix writes zeros.
    is_on_earth = position and any(position) and abs(position[0]) <= 90 and abs(position[1]) <= 180
    latitude, longitude = position if position and is_on_earth else (None, None)
    seconds = taken.replace(tzinfo=UTC).timestamp() if taken else None
    return Metadata(seconds, latitude, longitude, _joined(" ", camera), _joined("\n", keywords))


def _joined(separator: str, parts: Iterable[object]) -> str | None:
    texts = (" ".join(part.replace("\0", " ").split()) for part in parts if isinstance(part, str))
    return separator.join(dict.fromkeys(filter(None, texts))) or None


def _gps_position(gps: Mapping[int, Any]) -> tuple[float, float]:
    def degrees(angle: GPS, hemisphere: GPS) -> float:
        size = sum(float(part) / 60**place for place, part in enumerate(gps[angle]))
        return -size if gps.get(hemisphere) in ("S", "W") else size

    return degrees(GPS.GPSLatitude, GPS.GPSLatitudeRef), degrees(GPS.GPSLongitude, GPS.GPSLongitudeRef)


def _xmp_keywords(packet: bytes) -> list[str]:
    return [item.text or "" for item in ElementTree.fromstring(packet.strip(b"\0 \r\n")).iterfind(_XMP_KEYWORDS)]


def _iptc_keywords(file: ImageFile) -> list[str]:
    found = (IptcImagePlugin.getiptcinfo(file) or {}).get(_IPTC_KEYWORDS, [])
    return [word.decode(errors="replace") for word in ([found] if isinstance(found, bytes) else found)]


def _or_none(read: Callable[..., Any], *arguments: object) -> Any:
    """One broken or missing field is no reason to lose the others, and a broken one can raise anything."""
    with suppress(Exception):
        return read(*arguments)
    return None
