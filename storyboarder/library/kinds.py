"""Which files the library takes, by their endings, and how each kind is known by its content."""

import functools
import hashlib
import os
from pathlib import Path

from storyboarder.files import sha256

PICTURES = frozenset(".jpg .jpeg .jpe .jfif .mpo .png .webp .avif .heic .heif .hif .tif .tiff .gif .bmp".split())
RAWS = frozenset(".3fr .arw .cr2 .cr3 .crw .dng .erf .iiq .mrw .nef .nrw .orf .pef .raf .rw2 .rwl .sr2 .srw".split())
CLIPS = frozenset(".mp4 .m4v .mov .mkv .webm".split())
SUFFIXES = PICTURES | RAWS | CLIPS

_SAMPLES, _SAMPLE = 64, 1 << 16


def is_raw(path: Path) -> bool:
    return path.suffix.lower() in RAWS


def is_clip(path: Path) -> bool:
    return path.suffix.lower() in CLIPS


def digest_of(path: Path) -> str:
    """A picture's SHA-256. A clip may be 100 GB, so its length and 4 MB from all along it stand for it."""
    status = path.stat()
    if is_clip(path) and status.st_size > _SAMPLES * _SAMPLE:
        return _sampled(path, status.st_size, status.st_mtime_ns)
    return sha256(path)


@functools.lru_cache(maxsize=256)
def _sampled(path: Path, size: int, modified: int) -> str:
    digest = hashlib.sha256(str(size).encode())
    with path.open("rb") as file:
        for sample in range(_SAMPLES):
            file.seek(sample * (size - _SAMPLE) // (_SAMPLES - 1), os.SEEK_SET)
            digest.update(file.read(_SAMPLE))
    return digest.hexdigest()


def still_digest(clip: str, timecode: float) -> str:
    """What a frame of a clip is known by."""
    return f"{clip}@{round(timecode * 1000)}"


def parts_of(digest: str) -> tuple[str, float | None]:
    """The digest of the file that holds the picture, and the timecode if that is a clip."""
    file, _, milliseconds = digest.partition("@")
    return file, int(milliseconds) / 1000 if milliseconds.isdecimal() else None
