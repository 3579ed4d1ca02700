"""Keeps a folder of exported pictures up to date. Each is signed, so that a file of the user's is never touched."""

import os
import secrets
import shutil
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from PySide6.QtGui import QImage, QImageReader

from storyboarder.errors import StoryboarderError, reason
from storyboarder.export.job import Job
from storyboarder.files import cannot_write
from storyboarder.painting.fonts import family
from storyboarder.painting.pixels import as_png

_SIGNATURE_KEY = "Storyboarder"
_STAGING_PREFIX = ".storyboarder-"


class Still(NamedTuple):
    """A picture to write under one name or several. They are relative to the folder, and have no spaces."""

    names: tuple[str, ...]
    draw: Callable[[], QImage]


class Movie(NamedTuple):
    """An MP4 among the stills."""

    name: str
    write: Callable[[Path, str], None]  # It is given the file, and a signature to store as its comment.


def write_stills(job: Job, folder: Path, stills: Sequence[Still], movies: Sequence[Movie] | None = None) -> None:
    """Replaces an earlier export's stills, stale ones too, once all are drawn. So with its movies, unless None."""
    targets = [folder / name for still in stills for name in still.names]
    targets += [folder / movie.name for movie in movies or ()]
    patterns = ["*.png"] if movies is None else ["*.png", "*.mp4"]
    folders = list(dict.fromkeys([folder, *(target.parent for target in targets)]))
    created = [place for place in folders if not place.exists()]
    try:
        folder.mkdir(exist_ok=True)
        found = [path for place in folders for pattern in patterns for path in place.glob(pattern)]
        ours = set(filter(_is_untouched, job.tracked("Checking the earlier frames", found)))
        if taken := next((target for target in targets if target not in ours and os.path.lexists(target)), None):
            raise StoryboarderError(
                f"{taken} is in the way and is not a frame as exported; move it or choose another folder."
            )
        with _staging_folder(folder) as staging:
            drawn = _draw(job, staging, stills)
            for movie in movies or ():
                drawn.append(staging / f"{len(drawn)}.mp4")
                movie.write(drawn[-1], f"{_SIGNATURE_KEY} {Path(movie.name).name}")
            for place in folders:
                place.mkdir(exist_ok=True)
            for path, target in zip(drawn, targets, strict=True):
                path.replace(target)
        for stale in ours.difference(targets):
            stale.unlink()
    except OSError as error:
        raise cannot_write(folder, reason(error)) from error
    finally:
        for place in reversed(created):
            with suppress(OSError):
                place.rmdir()  # This succeeds only if the export failed and left it empty.


def _draw(job: Job, staging: Path, stills: Sequence[Still]) -> list[Path]:
    """Returns a file for each name."""
    family()  # This may start Qt, which must not happen on a thread that only draws.
    paths, images = [], job.drawn("Drawing frames", stills, lambda still: still.draw())
    for number, (still, image) in enumerate(zip(stills, images, strict=True)):
        image.setText(_SIGNATURE_KEY, " ".join([*(Path(name).name for name in still.names), _checksum(image)]))
        first, *others = (staging / f"{number}-{index}.png" for index in range(len(still.names)))
        first.write_bytes(as_png(image))
        for other in others:
            try:
                other.hardlink_to(first)  # It takes no more room.
            except OSError:
                shutil.copyfile(first, other)
        paths += [first, *others]
    return paths


@contextmanager
def _staging_folder(folder: Path) -> Iterator[Path]:
    """A hidden folder to draw into. Any that a killed export left behind is removed first."""
    for leftover in folder.glob(f"{_STAGING_PREFIX}????????"):
        with suppress(OSError):
            if all(path.match("[0-9]*.png") or path.match("[0-9]*.mp4") for path in leftover.iterdir()):
                shutil.rmtree(leftover)
    # tempfile's folders are private, and on Windows a file keeps those permissions when it is moved out.
    staging = folder / f"{_STAGING_PREFIX}{secrets.token_hex(4)}"
    staging.mkdir()
    try:
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _checksum(image: QImage) -> str:
    return f"{zlib.crc32(image.constBits()):08x}"


def _is_untouched(path: Path) -> bool:
    """Whether an export wrote this file as it stands. One that was renamed or painted on belongs to the user."""
    if path.suffix == ".mp4":
        import av  # The Export dialog imports this module, and should not wait for FFmpeg.

        from storyboarder.media_tags import LENIENT_TAGS

        with suppress(av.FFmpegError), av.open(str(path), "r", "mp4", **LENIENT_TAGS) as movie:
            return bool(movie.metadata.get("comment") == f"{_SIGNATURE_KEY} {path.name}")
        return False
    reader = QImageReader(str(path))
    *names, checksum = reader.text(_SIGNATURE_KEY).split(" ")
    return path.name in names and not (image := reader.read()).isNull() and checksum == _checksum(image)
