"""Writes samples to a WAV file."""

from collections.abc import Iterable
from pathlib import Path

import av

from storyboarder.audio.encoding import WAV, encode
from storyboarder.audio.samples import Samples
from storyboarder.errors import reason
from storyboarder.files import cannot_write, replacing


def write_samples(blocks: Iterable[Samples], path: Path) -> None:
    try:
        with replacing(path) as temporary, temporary.open("wb") as file:
            encode(blocks, file, WAV)
    except av.FFmpegError as error:
        raise cannot_write(path, reason(error)) from error
