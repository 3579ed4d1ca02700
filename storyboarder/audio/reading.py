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
from storyboarder.progress import Progress, Report, silent
from storyboarder.storage.media import MediaStore

MAX_BYTES = 2_000_000_000
MAX_SECONDS = 3_600

# FFmpeg's other formats include playlists, which open whatever they name.
_FORMATS = "wav,w64,mp3,mov,flac,aiff,caf,ogg,aac"
_BAD_PACKETS = 2  # A tag at the end of an MP3, or a join in it, can read as a packet that does not decode.
_SHORTFALL = 0.25  # How many seconds a file may lack of the length that it states.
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
    # FFmpeg plays what there is of a WAV that was cut short, and says nothing. Some writers count the header in.
    if header.startswith(b"RIFF") and size < struct.unpack("<I", header[4:].ljust(4, b"\1"))[0] < _UNKNOWN_SIZE:
        raise _Refused(_DAMAGED)
    file.seek(0)
    try:
        return av.open(file, "r", options={"format_whitelist": _FORMATS}, metadata_errors="replace")
    except (av.FFmpegError, OSError) as error:
        raise _Refused("is damaged, or is not WAV, MP3, M4A or FLAC; export it again as one of those") from error


def _samples(container: InputContainer, task: str, report: Report) -> Iterator[Samples]:
    if not container.streams.audio:
        return
    stream = container.streams.audio[0]
    if stream.codec_context is None:
        raise _Refused("is copy-protected, or in a codec that cannot be read; export it as WAV")
    stated = float(stream.duration * stream.time_base) if stream.duration and stream.time_base else 0
    # These two have a length only if the encoder wrote a header. Otherwise it is a guess from the first bit rate.
    is_exact = container.format.name not in {"mp3", "aac"} or bool(stream.start_time)
    if is_exact and stated > MAX_SECONDS:
        raise _Refused(_TOO_LONG)
    count = 0
    for block in _resampled(_frames(container, stream), "mono" if stream.channels == 1 else "stereo"):
        if (count + len(block)) // RATE > count // RATE:
            report(Progress(task, min(count // RATE, int(stated)), int(stated)))
        count += len(block)
        if count > MAX_SECONDS * RATE:
            raise _Refused(_TOO_LONG)
        yield block
    if is_exact and count / RATE < stated - _SHORTFALL:
        raise _Refused(_DAMAGED)


def _frames(container: InputContainer, stream: av.AudioStream) -> Iterator[av.AudioFrame]:
    allowed = 0
    if container.format.name == "mp3":
        allowed = _BAD_PACKETS
    else:
        stream.codec_context.options = {"err_detect": "crccheck+explode"}
    for packet in container.demux(stream):
        try:
            yield from stream.decode(packet)
        except av.InvalidDataError:
            if (allowed := allowed - 1) < 0:
                raise


def _resampled(frames: Iterator[av.AudioFrame], layout: str) -> Iterator[Samples]:
    """The rate and the channels may change along the way, as in MP3s that were joined."""
    for _, run in groupby(frames, lambda frame: (frame.format.name, frame.layout.name, frame.sample_rate)):
        resampler = av.AudioResampler("fltp", layout, RATE)
        for frame in run:
            frame.pts = None
            yield from map(_finite, resampler.resample(frame))
        yield from map(_finite, resampler.resample(None))


def _finite(frame: av.AudioFrame) -> Samples:
    return np.nan_to_num(frame.to_ndarray().T.astype(np.float32)).clip(-1, 1)
