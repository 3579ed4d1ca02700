"""Opens a clip's video and gives its frames with their times, however well or badly the container keeps time."""

import functools
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, dropwhile, pairwise
from pathlib import Path
from typing import NamedTuple, TypeAlias

import av
from av.container import InputContainer

from storyboarder.library.file_types import REEXPORT_CLIP
from storyboarder.media_tags import LENIENT_TAGS

# These have an index and a true presentation time for every frame. Boards hold times that count from their start.
_INDEXED = ("mov", "matroska")
# These often leave out the order in which frames are shown, so the order in which they are decoded gives the time.
_DECODE_ORDER = ("avi", "mxf", "mpeg")
# Transport and program streams have no index, and their clock starts again where recordings were joined.
_MPEG = ("mpegts", "mpeg")
# Bare video has no clock at all.
_BARE = ("mpegvideo", "h264", "hevc")
# Formats are named because FFmpeg would otherwise follow a playlist with a clip's ending to other files or the network.
_OPTIONS = {
    "format_whitelist": ",".join([*_INDEXED, *_DECODE_ORDER, *_MPEG, *_BARE, "asf", "dv", "flv", "ogg"]),
    "protocol_whitelist": "file",
}
_MAX_RATE = 1000  # Frames a second. A container that reports this many is reporting its clock's resolution.
_CLOCK_SAMPLES = 32
_MAX_GAP = 10  # Seconds. A clock that leaps further ahead has been reset.
_MXF_CLOSING_PACK = bytes.fromhex("060e2b34020501010d01020101110100")  # The random index pack's key.

_Packet: TypeAlias = "av.Packet[av.VideoStream]"


class TimedFrame(NamedTuple):
    """A decoded frame and when it is shown, in seconds from the start of the clip."""

    seconds: float
    frame: av.VideoFrame


class VideoStream:
    """The video in a clip. Only the iterator that `frames` returned last may be read."""

    def __init__(self, path: Path):
        self._path = path
        self._file, self._stream = _open(path)
        self._is_at_start = True
        self._format = self._file.format.name.partition(",")[0]
        rates = (self._stream.average_rate, self._stream.guessed_rate)
        self.rate = next((Fraction(rate) for rate in rates if rate and rate < _MAX_RATE), Fraction(24))
        self.pixel_aspect = float(self._stream.sample_aspect_ratio or 1)
        self.tags = [dict(part.metadata) for part in (self._stream, *self._file.streams, self._file)]
        # If timestamps cannot be trusted for seeking, the clip is read from its start and given new ones.
        self._needs_retiming = (
            self._format in _BARE
            or (self._format in _MPEG and not _has_steady_clock(path))
            or (self._format == "mxf" and not _is_finished_mxf(path))
        )

    def close(self) -> None:
        self._file.close()

    @property
    def codec(self) -> av.VideoCodecContext:
        return self._stream.codec_context

    @functools.cached_property
    def duration(self) -> float:
        """In seconds. It is measured if the file does not say, as a recording that was never finished does not."""
        if self._file.duration and not self._needs_retiming:
            return self._file.duration / av.time_base
        file, stream = _open(self._path)
        with file:
            times = [_decode_time(packet) for packet in self._retimed(file.demux(stream)) if packet.size]
        return max(times) - min(times) + 1 / self.rate if times else 0

    @property
    def first(self) -> TimedFrame:
        clock, frame = self._first_by_clock
        return TimedFrame(max(0, clock - self._origin), frame)

    def frames(self, start: float = 0) -> Iterator[TimedFrame]:
        """The frames from a key frame at or before `start` to the end."""
        origin = self._origin
        for clock, frame in self._frames_by_clock(start + origin):
            yield TimedFrame(max(0, clock - origin), frame)

    @functools.cached_property
    def _first_by_clock(self) -> TimedFrame:
        for timed in self._decoded(self._packets_from_start()):
            return timed
        raise ValueError("it has no frame that can be read")

    @functools.cached_property
    def _origin(self) -> float:
        """What the file's clock reads at the start of the clip. A camcorder's may read hours."""
        if self._format in _INDEXED:
            return (self._file.start_time or 0) / av.time_base
        return self._first_by_clock.seconds

    def _frames_by_clock(self, target: float) -> Iterator[TimedFrame]:
        # A seek can land after the key frame that the target needs, so aim earlier until it does not.
        # A program stream's times are only guessed until a stamped packet comes by, so it needs a run-up in any case.
        lead = 1 if self._format == "mpeg" else 0
        while target - lead > self._origin and not self._needs_retiming:
            self._is_at_start = False
            try:
                self._file.seek(round((target - lead) * av.time_base))
            except av.FFmpegError:
                break
            frames = self._decoded(dropwhile(_cannot_start, self._file.demux(self._stream)))
            if (landed := next(frames, None)) and landed.seconds <= target:
                return chain([landed], frames)
            lead = 3 * lead + 1
        return self._decoded(_skipped_to(target, self._packets_from_start()))

    def _packets_from_start(self) -> Iterator[_Packet]:
        if not self._is_at_start:  # Not every container can seek to its very first packet.
            self._file.close()
            self._file, self._stream = _open(self._path)
        self._is_at_start = False
        packets = self._file.demux(self._stream)
        return self._retimed(packets) if self._needs_retiming else packets

    def _retimed(self, packets: Iterable[_Packet]) -> Iterator[_Packet]:
        """Gives the packets decode times that run on without a break."""
        expected, offset = 0, None
        for packet in packets:
            if packet.size and packet.time_base:
                if packet.dts is None:
                    packet.dts = expected
                else:
                    if offset is None or not -0.1 < (packet.dts + offset - expected) * packet.time_base < _MAX_GAP:
                        offset = expected - packet.dts
                    packet.dts += offset
                expected = packet.dts + (packet.duration or round(1 / self.rate / packet.time_base))
            yield packet

    def _decoded(self, packets: Iterable[_Packet]) -> Iterator[TimedFrame]:
        """Frames with times by the file's own clock. Damaged packets are passed over, as a player would."""
        by_decode_order = self._needs_retiming or self._format in _DECODE_ORDER
        last: float | None = None
        for packet in packets:
            try:
                frames = self._stream.decode(packet)
            except av.InvalidDataError:
                continue
            for frame in frames:
                ticks = frame.dts if by_decode_order else frame.pts
                if ticks is not None:
                    clock = float(ticks * (self._stream.time_base or 0))
                else:  # The frames that a decoder holds until the end have no decode time.
                    clock = _decode_time(packet) if last is None else last + 1 / self.rate
                last = clock
                yield TimedFrame(clock, frame)


def _open(path: Path) -> tuple[InputContainer, av.VideoStream]:
    try:
        file = av.open(str(path.absolute()), container_options=_OPTIONS, **LENIENT_TAGS)
    except (av.InvalidDataError, av.EOFError, av.ArgumentError) as error:
        raise ValueError("it is empty, damaged or not a clip") from error
    videos = [stream for stream in file.streams.video if not stream.disposition & av.stream.Disposition.attached_pic]
    if not videos:
        problem = "it has sound only" if file.streams.audio else f"it has no video that can be read; {REEXPORT_CLIP}"
    elif videos[0].codec_context is None:
        problem = f"its codec is not one that can be read; {REEXPORT_CLIP}"
    elif videos[0].codec_context.name == "prores_raw":  # FFmpeg would give the sensor's undeveloped values.
        problem = f"it is camera raw video; {REEXPORT_CLIP}"
    else:
        videos[0].thread_type = "AUTO"
        return file, videos[0]
    file.close()
    raise ValueError(problem)


def _cannot_start(packet: _Packet) -> bool:
    return not packet.is_keyframe or (packet.pts is None and packet.dts is None)


def _decode_time(packet: _Packet) -> float:
    return float((packet.dts or 0) * (packet.time_base or 0))


def _skipped_to(target: float, packets: Iterator[_Packet]) -> Iterator[_Packet]:
    """Seeks by reading: drops the packets that are not needed to show `target`."""
    # Two groups of pictures are kept, since a group may refer to the one before it.
    previous: list[_Packet] = []
    current: list[_Packet] = []
    for packet in packets:
        if _decode_time(packet) > target - 1:  # A decoder may hold frames back, though never for a second.
            return chain(previous, current, [packet], packets)
        if packet.is_keyframe:
            previous, current = current, []
        current.append(packet)
    return chain(previous, current)


def _is_finished_mxf(path: Path) -> bool:
    """One that was cut short has lost its index, and a seek in it gives the wrong frame with the right time."""
    with path.open("rb") as file:
        size = file.seek(-4, os.SEEK_END) + 4
        file.seek(max(0, size - int.from_bytes(file.read(4))))  # The closing pack ends with its own length.
        return file.read(len(_MXF_CLOSING_PACK)) == _MXF_CLOSING_PACK


def _has_steady_clock(path: Path) -> bool:
    """Whether the timestamps, sampled all along a transport or program stream, rise without a leap."""
    file, stream = _open(path)
    times = []
    with file, suppress(av.FFmpegError):
        for sample in range(_CLOCK_SAMPLES):
            file.seek(path.stat().st_size * sample // _CLOCK_SAMPLES, unsupported_byte_offset=True)
            if (timed := next((packet for packet in file.demux(stream) if packet.dts is not None), None)) is not None:
                times.append(_decode_time(timed))
    steps = sorted(later - earlier for earlier, later in pairwise(times))
    # Samples are evenly spaced in bytes, so a still passage makes a long step too. It is then read the slow way.
    return bool(steps) and steps[0] >= 0 and steps[-1] < _MAX_GAP + 10 * steps[len(steps) // 2]
