"""Reads a user's audio file into a board's media, or refuses it by name."""

import struct
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import IO

import av
import numpy as np
from av.container import InputContainer

from storyboarder.audio.samples import RATE, Samples
from storyboarder.audio.stored import store
from storyboarder.board.sound import Sound
from storyboarder.errors import StoryboarderError, reason
from storyboarder.files import sha256
from storyboarder.media_tags import LENIENT_TAGS
from storyboarder.progress import Progress, Report, silent
from storyboarder.storage.media import MediaStore

MAX_BYTES = 2_000_000_000
MAX_SECONDS = 3_600

# FFmpeg's other formats include playlists, which open whatever they name.
_FORMATS = "wav,w64,mp3,mov,flac,aiff,caf,ogg,aac"
_BAD_PACKETS = 2
_SHORTFALL = 0.25  # How many seconds a lossy file may lack of its stated length, which can count the padding.
_UNKNOWN_SIZE = 0x7FFF_0000  # A program that writes a WAV as a stream states a size of this or more.
_DAMAGED = "is damaged or was cut short; export it again"
_TOO_LONG = f"is over {MAX_SECONDS // 60} minutes long; import the part that you need"


class _Refused(Exception):
    """Its message follows the file's name."""


def read_sound(path: Path, media: MediaStore, report: Report = silent) -> Sound:
    """Nothing is stored unless the whole file is good."""
    try:
        if not path.is_file():
            raise _Refused("is not a file; check its name")
        if path.stat().st_size > MAX_BYTES:
            raise _Refused(f"is over {MAX_BYTES // 10**9} GB; import the part that you need")
        with path.open("rb") as file, _open(file) as container:
            key = f"sound-{sha256(path)[:32]}"
            length = store(media, key, _samples(container, f"Reading {path.name}", report))
        if not length:
            raise _Refused("has no sound in it; choose another file")
    except _Refused as refusal:
        raise StoryboarderError(f"{path} {refusal}.") from None
    except (av.FFmpegError, ValueError) as error:
        raise StoryboarderError(f"{path} {_DAMAGED}.") from error
    except OSError as error:
        raise StoryboarderError(f"Cannot read {path} ({reason(error)}); check that it can be reached.") from error
    return Sound(key, path.stem.encode(errors="replace").decode(), length)


def _open(file: IO[bytes]) -> InputContainer:
    header, size = file.read(8), file.seek(0, 2)
    # FFmpeg plays what there is of a WAV that was cut short, and says nothing. Some writers count the header twice.
    if header.startswith(b"RIFF") and size + 100 < struct.unpack("<I", header[4:].ljust(4, b"\1"))[0] < _UNKNOWN_SIZE:
        raise _Refused(_DAMAGED)
    file.seek(0)
    try:
        container: InputContainer = av.open(file, "r", options={"format_whitelist": _FORMATS}, **LENIENT_TAGS)
    except (av.FFmpegError, OSError) as error:
        raise _Refused("is damaged, or is not WAV, MP3, M4A or FLAC; export it again as one of those") from error
    return container


def _samples(container: InputContainer, task: str, report: Report) -> Iterator[Samples]:
    if not container.streams.audio:
        return
    decoder, count = _Decoder(container), 0
    if decoder.is_length_stated and decoder.length > MAX_SECONDS:
        raise _Refused(_TOO_LONG)
    for block in _resampled(decoder.frames(), decoder.layout):
        if (count + len(block)) // RATE > count // RATE:
            report(Progress(task, min(count // RATE, int(decoder.length)), int(decoder.length)))
        count += len(block)
        if count > MAX_SECONDS * RATE:
            raise _Refused(_TOO_LONG)
        yield block
    if decoder.falls_short(count / RATE):
        raise _Refused(_DAMAGED)


class _Decoder:
    """Decodes a file's first sound, and tells whether all of it was there. FFmpeg passes over most damage."""

    def __init__(self, container: InputContainer):
        self._container, self._stream, self._format = container, container.streams.audio[0], container.format.name
        stream = self._stream
        if stream.codec_context is None:
            raise _Refused("is copy-protected, or in a codec that cannot be read; export it as WAV")
        self.layout = "mono" if stream.channels == 1 else "stereo"
        self.length = float(stream.duration * stream.time_base) if stream.duration and stream.time_base else 0
        # These two state a length only in a header that also gives a delay. Otherwise it is guessed from the size.
        self.is_length_stated = self._format not in {"mp3", "aac"} or bool(stream.start_time)
        self._bytes_read = 0

    def frames(self) -> Iterator[av.AudioFrame]:
        """A tag at an MP3's end does not decode, and a join in one costs a packet or two. Neither is damage."""
        bad_packets = 0
        for packet in self._container.demux(self._stream):
            try:
                frames = self._stream.decode(packet)
            except av.InvalidDataError:
                if self._format != "mp3":
                    raise
                bad_packets += 1
                continue
            if frames and packet.size:
                if bad_packets > _BAD_PACKETS:
                    raise _Refused(_DAMAGED)
                self._bytes_read = (packet.pos or 0) + packet.size
            yield from frames

    def falls_short(self, seconds: float) -> bool:
        """Call this with the length of all the frames."""
        if self._format == "mp3" and self._bytes_read < 0.95 * (self._container.size or 0):
            return False  # With so large a tag at the end, FFmpeg distrusts the header and guesses.
        return self.is_length_stated and seconds < self.length - (0.01 if self._format == "flac" else _SHORTFALL)


def _resampled(frames: Iterator[av.AudioFrame], layout: str) -> Iterator[Samples]:
    """The rate and the channels may change along the way, as in MP3s that were joined."""
    for _, run in groupby(frames, lambda frame: (frame.format.name, frame.layout.name, frame.sample_rate)):
        # Only into whole numbers does FFmpeg scale a downmix so that it cannot clip.
        resampler = av.AudioResampler("s32p", layout, RATE)
        for frame in run:
            frame.pts = None
            yield from map(_as_floats, resampler.resample(frame))
        yield from map(_as_floats, resampler.resample(None))


def _as_floats(frame: av.AudioFrame) -> Samples:
    return frame.to_ndarray().T.astype(np.float32) / np.float32(2**31)
