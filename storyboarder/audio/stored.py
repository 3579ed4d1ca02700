"""Sounds in a board's media. All are Opus in Ogg, which is small and can be entered at any sample."""

import io
from collections.abc import Generator, Iterable

import av
import numpy as np

from storyboarder.audio.encoding import OPUS, encode
from storyboarder.audio.packed import Packed
from storyboarder.audio.samples import RATE, Samples
from storyboarder.errors import StoryboarderError
from storyboarder.storage.media import MediaStore

_PRE_ROLL = RATE // 2  # Opus needs some samples before the first wanted one to settle.


class LostSound(StoryboarderError):
    """The board has no good copy of a sound."""

    def __init__(self) -> None:
        super().__init__("The board has no good copy of a sound; remove its clip and import it again.")


def pack(blocks: Iterable[Samples]) -> Packed:
    count = encode(blocks, file := io.BytesIO(), OPUS)
    return Packed(file.getvalue(), count / RATE)


def store(media: MediaStore, key: str, blocks: Iterable[Samples]) -> float:
    """Returns the sound's length in seconds."""
    return pack(blocks).keep(media, key)


def read(media: MediaStore, key: str, first: int = 0) -> Generator[Samples, None, None]:
    """A stored sound from sample `first` on, a little at a time, in its own one or two channels."""
    if key not in media:
        raise LostSound
    try:
        # A board may come from anyone, so FFmpeg gets to try no other format.
        with media.open(key) as file, av.open(file, "r", "ogg", options={"codec_whitelist": "opus"}) as container:
            stream = container.streams.audio[0]
            if stream.codec_context.name != "opus" or stream.channels > 2:
                raise LostSound
            if first > _PRE_ROLL:
                container.seek(first - _PRE_ROLL, stream=stream)
            position = None
            for frame in container.decode(stream):
                if position is None:
                    position = frame.pts or 0
                if position + frame.samples > first:
                    yield frame.to_ndarray().T[max(0, first - position) :].astype(np.float32, copy=False)
                position += frame.samples
    except (av.FFmpegError, IndexError, ValueError) as error:
        raise LostSound from error
