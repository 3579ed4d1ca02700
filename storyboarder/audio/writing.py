"""Writes samples, or a board's whole mix, to a file. The name's ending gives the format."""

from collections.abc import Iterable
from pathlib import Path

import av

from storyboarder.audio.encoding import AAC, MP3, WAV, encode
from storyboarder.audio.mixing import mix
from storyboarder.audio.samples import Samples
from storyboarder.board.model import Board
from storyboarder.errors import reason
from storyboarder.files import cannot_write, replacing
from storyboarder.storage.media import MediaStore

_ENCODINGS = {".wav": WAV, ".m4a": AAC, ".mp3": MP3}


def write_mix(board: Board, media: MediaStore, path: Path) -> list[str]:
    """In stereo at 48 kHz. Returns warnings."""
    warnings: list[str] = []
    write_samples(mix(board, media, warn=warnings.append), path)
    return list(dict.fromkeys(warnings))


def write_samples(blocks: Iterable[Samples], path: Path) -> None:
    try:
        with replacing(path) as temporary, temporary.open("wb") as file:
            encode(blocks, file, _ENCODINGS[path.suffix.lower()])
    except av.FFmpegError as error:
        raise cannot_write(path, reason(error)) from error
