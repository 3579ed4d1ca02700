"""Makes the copies that let a board open and export without its library."""

import atexit
import functools
import io
import tempfile
from collections.abc import Set
from contextlib import suppress
from pathlib import Path
from typing import IO

from PIL import Image

from storyboarder.board.frame import Face, Picture
from storyboarder.board.model import Board
from storyboarder.errors import StoryboarderError, reason
from storyboarder.library import picture_cache
from storyboarder.library.catalogue import open_catalogue
from storyboarder.library.decode import UnreadablePicture, decode
from storyboarder.library.decoder_process import DecoderProcess
from storyboarder.library.digests import digest_of, split_digest, still_digest
from storyboarder.library.file_types import is_clip
from storyboarder.library.scanning import is_placeholder
from storyboarder.paths import is_remote
from storyboarder.storage.media import MediaStore, graphic_names, panels_needing, sound_names
from storyboarder.storage.wording import lost_graphics, lost_sounds, pictures_for

_LONGEST = 4096  # The longest side of a copy, in pixels.
THUMBNAIL_SIZE = 256


def import_picture(source: Path | bytes, media: MediaStore) -> Picture:
    """A dropped or pasted picture as a frame. A clip gives its middle frame."""
    name = source.name if isinstance(source, Path) else "the pasted picture"
    try:
        jpeg, timecode, embedded_timecode, faces = isolated_decoder().call(_copy_of_source, source)
        digest = digest_of(source) if isinstance(source, Path) else picture_cache.put(source)
    except (UnreadablePicture, OSError) as error:
        raise StoryboarderError(
            f"Cannot use {name} ({reason(error)}); choose a JPEG, PNG, HEIC or other ordinary picture."
        ) from error
    digest = digest if timecode is None else still_digest(digest, timecode)
    media.add(digest, jpeg)
    # The path is only a label from here on, so a name that is not valid Unicode may lose its odd bytes.
    path = str(source).encode(errors="replace").decode() if isinstance(source, Path) else None
    return Picture("import", digest, path, timecode, embedded_timecode, faces)


@functools.cache
def isolated_decoder() -> DecoderProcess:
    """A decoder in a process of its own, since a file that has not been through indexing might crash it."""
    decoder = DecoderProcess()
    atexit.register(decoder.close)
    return decoder


def _copy_of_source(source: Path | bytes) -> tuple[bytes, float | None, str | None, tuple[Face, ...]]:
    timecode = embedded_timecode = None
    if isinstance(source, Path) and is_clip(source):
        from storyboarder.library.clips import Clip  # This loads FFmpeg, which most pictures do not need.

        with Clip(source) as clip:
            timecode = round(clip.frame_time(clip.duration / 2), 3)
            embedded_timecode = clip.embedded_timecode(timecode)
    picture = decode(source, _LONGEST, timecode)
    return as_jpeg(picture), timecode, embedded_timecode, faces_in(picture)


def faces_in(picture: Image.Image) -> tuple[Face, ...]:
    from storyboarder.library.face_detector import bundled_detector  # This loads ONNX Runtime.

    return bundled_detector().faces(picture)


def original(picture: Picture) -> Path | None:
    """A file that holds the picture: where it came from or, if it has moved, where the catalogue has seen it.

    Checking the digest also keeps a board from someone else from helping itself to our files.
    """
    digest, _ = split_digest(picture.digest)

    def holds(name: str) -> bool:
        with suppress(OSError, ValueError):
            path = Path(name)
            return path.is_file() and not is_placeholder(path, path.stat()) and digest_of(path) == digest
        return False

    if picture.path and not is_remote(picture.path) and holds(picture.path):
        return Path(picture.path)
    with suppress(StoryboarderError):
        if holds(str(path := picture_cache.path_of(digest))):
            return path
    with suppress(StoryboarderError), open_catalogue() as catalogue:
        return next((Path(name) for name in catalogue.paths_of(digest) if holds(name)), None)
    return None


def pixels(picture: Picture, media: MediaStore | None, longest: int) -> Image.Image | None:
    """The picture, from the board's copy or else the original. Returns None if neither can be read."""
    if longest <= THUMBNAIL_SIZE:  # A strip shows dozens, and a clip's frame or a HEIC can take a second.
        with suppress(StoryboarderError, UnreadablePicture), open_catalogue() as catalogue:
            # A board that copied the picture before its decoding was corrected goes on showing that copy.
            differs = media is not None and picture.digest in media and catalogue.was_misread(picture.digest)
            if not differs and (thumbnail := catalogue.thumbnail(picture.digest)):
                return decode(thumbnail, longest)
    with suppress(UnreadablePicture):
        if media is not None and (copy := media.get(picture.digest)):
            return decode(copy, longest)
        if path := original(picture):
            return decode(path, longest, split_digest(picture.digest)[1])
    return None


def copy_picture(picture: Picture, media: MediaStore) -> bool:
    """Copy the picture from where it was found, unless that is done; False if it is no longer there."""
    if picture.digest not in media and (found := pixels(picture, media, _LONGEST)):
        media.add(picture.digest, as_jpeg(found))
    return picture.digest in media


def copy_all(board: Board, media: MediaStore) -> list[str]:
    """Copy every frame; returns warnings if some could not be."""
    for picture in board.pictures():
        copy_picture(picture, media)
    gone = media.missing(board.picture_keys())
    warnings = [lost_graphics(names)] if (names := graphic_names(board, gone)) else []
    if numbers := panels_needing(board, gone - board.graphic_keys()):
        warnings.append(
            f"The picture for panel {', '.join(numbers)} has changed or gone and is left blank; "
            "reconnect its folder or choose another frame."
        )
    return warnings


def replace_lost(board: Board, media: MediaStore, lost: Set[str]) -> str:
    """Copy pictures that damage has destroyed from their originals again, and say what is still lost."""
    for picture in board.pictures():
        if picture.digest in lost:
            copy_picture(picture, media)
    gone = media.missing(lost)
    sentences = [lost_sounds(names)] if (names := sound_names(board, gone)) else []
    if names := graphic_names(board, gone):
        sentences.append(lost_graphics(names))
    lost = lost - board.sound_keys() - board.graphic_keys()
    gone &= lost
    if copied := lost - gone:
        sentences.append(
            f"Storyboarder has copied {pictures_for(panels_needing(board, copied))} from the original again."
        )
    if gone:
        sentences.append(
            f"There is no good copy of {pictures_for(panels_needing(board, gone))}; "
            "reconnect the original's folder or choose another frame."
        )
    return " ".join(sentences)


def as_jpeg(picture: Image.Image) -> bytes:
    def encode_into(file: IO[bytes]) -> bytes:
        with file:
            picture.save(file, "JPEG", quality=95, subsampling=0)
            file.seek(0)
            return file.read()

    try:
        # Pillow holds Python's lock while it encodes into memory, which would stall the window.
        return encode_into(tempfile.TemporaryFile())
    except OSError:
        return encode_into(io.BytesIO())
