"""Encodes samples into a container, for the stored sounds and for every export that has sound."""

from collections.abc import Iterable
from fractions import Fraction
from typing import IO, NamedTuple, cast

import av
import numpy as np
from av.container import OutputContainer

from storyboarder.audio.samples import RATE, Samples


class Encoding(NamedTuple):
    """A container and a codec, by FFmpeg's names."""

    container: str
    codec: str
    bit_rate: int = 0  # For each channel, in bits a second.


WAV = Encoding("wav", "pcm_s16le")
AAC = Encoding("mp4", "aac", 80_000)
OPUS = Encoding("ogg", "libopus", 80_000)

# The defaults take two to three times as long, for a gain that matters only at lower bit rates.
_OPTIONS = {"aac": {"aac_coder": "fast"}, "libopus": {"compression_level": "5"}}


class SoundEncoder:
    """Adds a sound stream to a container, and writes samples to it."""

    def __init__(self, container: OutputContainer, encoding: Encoding, channels: int = 2):
        self._container, self._layout = container, "mono" if channels == 1 else "stereo"
        options = dict(_OPTIONS.get(encoding.codec, {}))
        self._stream = cast(av.AudioStream, container.add_stream(encoding.codec, RATE, options, layout=self._layout))
        self._stream.bit_rate = encoding.bit_rate * channels
        self.written = 0  # In samples.

    def write(self, samples: Samples) -> None:
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples).reshape(1, -1), "flt", self._layout)
        frame.sample_rate, frame.time_base, frame.pts = RATE, Fraction(1, RATE), self.written
        self.written += len(samples)
        self._container.mux(self._stream.encode(frame))

    def finish(self) -> None:
        self._container.mux(self._stream.encode(None))


def encode(blocks: Iterable[Samples], file: IO[bytes], encoding: Encoding) -> int:
    """Returns how many samples there were. With none, nothing is written."""
    with av.open(file, "w", encoding.container, options={"fflags": "+bitexact"}) as container:
        encoder = None
        for block in filter(len, blocks):
            encoder = encoder or SoundEncoder(container, encoding, block.shape[1])
            encoder.write(block)
        if encoder:
            encoder.finish()
    return encoder.written if encoder else 0
