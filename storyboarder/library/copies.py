"""Makes the copies that let a board open and export without its library."""

import io
from contextlib import suppress
from pathlib import Path

from PIL import Image

from storyboarder.board.model import Board, Picture
from storyboarder.board.stills import Stills
from storyboarder.errors import StoryboarderError, reason
from storyboarder.files import sha256
from storyboarder.library import loose
from storyboarder.library.catalogue import open_catalogue
from storyboarder.library.decode import UnreadablePicture, decode

_LONGEST = 4096


def import_picture(source: Path | bytes, stills: Stills) -> Picture:
    """A dropped or pasted picture as a frame."""
    name = source.name if isinstance(source, Path) else "the pasted picture"
    try:
        jpeg = _jpeg(decode(source, _LONGEST))
        digest = sha256(source) if isinstance(source, Path) else loose.put(source)
    except (UnreadablePicture, OSError) as error:
        raise StoryboarderError(
            f"Cannot use {name} ({reason(error)}); choose a JPEG, PNG, HEIC or other ordinary picture."
        ) from error
    stills.add(digest, jpeg)
    # Only a label from here on, so a name that is not valid Unicode may lose its odd bytes.
    path = str(source).encode(errors="replace").decode() if isinstance(source, Path) else None
    return Picture("import", digest, path)


def original(picture: Picture) -> Path | None:
    """A file that holds the picture: where it came from or, if it has moved, where the catalogue has seen it.

    Checking the digest also keeps a board from someone else from helping itself to our files.
    """

    def holds(name: str) -> bool:
        with suppress(OSError, ValueError):
            return Path(name).is_file() and sha256(Path(name)) == picture.digest
        return False

    if picture.path and holds(picture.path):
        return Path(picture.path)
    with suppress(StoryboarderError):
        if holds(str(path := loose.path_of(picture.digest))):
            return path
    with suppress(StoryboarderError), open_catalogue() as catalogue:
        return next((Path(name) for name in catalogue.paths_of(picture.digest) if holds(name)), None)
    return None


def pixels(picture: Picture, stills: Stills, longest: int) -> Image.Image | None:
    """From the board's copy or else the original; None if neither can be read."""
    source = stills.get(picture.digest) or original(picture)
    with suppress(UnreadablePicture):
        return decode(source, longest) if source else None
    return None


def keep(picture: Picture, stills: Stills) -> bool:
    """Copy the picture from where it was found, unless that is done; False if it is no longer there."""
    if picture.digest not in stills and (path := original(picture)):
        with suppress(UnreadablePicture):
            stills.add(picture.digest, _jpeg(decode(path, _LONGEST)))
    return picture.digest in stills


def keep_all(board: Board, stills: Stills) -> list[str]:
    """Copy every frame; returns a warning if some could not be."""
    lost = {picture.digest for picture in board.pictures() if not keep(picture, stills)}
    numbers = [s.number for s in board.shots if isinstance(s.panel.frame, Picture) and s.panel.frame.digest in lost]
    if not numbers:
        return []
    return [
        f"The picture for panel {', '.join(numbers)} has changed or gone and is left blank; "
        "reconnect its folder or choose another frame."
    ]


def _jpeg(picture: Image.Image) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG", quality=95, subsampling=0)
    return buffer.getvalue()
