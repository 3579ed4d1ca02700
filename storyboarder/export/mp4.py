"""The animatic as H.264 and AAC, at a constant frame rate, which every player and editor takes.

Most of an animatic is held pictures, and an encoder takes nearly as long over a repeated frame as over a new one.
But "no change, n frames after a keyframe" is the same few bytes whatever the picture. So those frames are encoded
once, on plain grey, and a held picture costs only its keyframe.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import count
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer
from av.video.frame import PictureType
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from PySide6.QtGui import QImage

from storyboarder.audio.encoding import AAC, SoundEncoder
from storyboarder.audio.mixing import mix
from storyboarder.audio.samples import RATE
from storyboarder.errors import reason
from storyboarder.export.animatic import play
from storyboarder.export.job import Job
from storyboarder.export.timing import cuts
from storyboarder.files import cannot_write, replacing

LONGEST_HOLD = 96  # The most frames from one keyframe to the next.

_LONGER_SIDE = 1920
_ENCODING = {
    "preset": "superfast",
    "qp": "23",
    # To be reused, a frame must come out at once, refer only to the one before, and be a keyframe only if told.
    "tune": "zerolatency",
    "forced-idr": "1",
    "x264-params": "ref=1:bframes=0:weightp=0:scenecut=0:keyint=infinite",
    "colorspace": "bt709",
    "color_primaries": "bt709",
    "color_trc": "bt709",
    "color_range": "tv",
}


def write(job: Job, path: Path) -> None:
    size = job.frame_size(_LONGER_SIDE, even=True)
    pictures = play(job, size, job.options.rate, LONGEST_HOLD)
    try:
        with replacing(path) as temporary:
            encode(job, temporary, size, pictures, {"title": job.title}, with_sound=bool(job.board.placed_clips))
    except av.FFmpegError as error:
        raise cannot_write(path, reason(error)) from error


def encode(
    job: Job,
    path: Path,
    size: tuple[int, int],
    pictures: Iterable[tuple[QImage, int]],
    metadata: dict[str, str],
    with_sound: bool = False,
) -> None:
    """Each picture comes with how many frames it lasts, which is `LONGEST_HOLD` at most."""
    rate = job.options.rate
    with av.open(str(path), "w", "mp4", options={"movflags": "+faststart"}) as container:
        container.metadata.update(metadata)
        stream = container.add_stream("libx264", rate, dict(_ENCODING))
        stream.width, stream.height = size
        stream.pix_fmt = "yuv420p"
        soundtrack = _Soundtrack(job, container) if with_sound else None
        for number, (data, is_keyframe) in enumerate(_Encoder(stream).frames(pictures)):
            packet = av.Packet(data)
            packet.stream, packet.time_base, packet.is_keyframe = stream, 1 / rate, is_keyframe
            packet.pts, packet.dts, packet.duration = number, number, 1
            container.mux(packet)
            if soundtrack:
                soundtrack.write_until((number + 1) / rate)
        if soundtrack:
            soundtrack.finish()


class _Soundtrack:
    """Writes the mix in step with the pictures, or the muxer would hold one of the two in memory."""

    def __init__(self, job: Job, container: OutputContainer):
        self._encoder, rate = SoundEncoder(container, AAC), job.options.rate
        self._blocks = mix(job.board, job.media, end=float(cuts(job.board, rate)[-1].end / rate), warn=job.warn)

    def write_until(self, seconds: Fraction) -> None:
        while self._encoder.written < seconds * RATE and (block := next(self._blocks, None)) is not None:
            self._encoder.write(block)

    def finish(self) -> None:
        self._encoder.finish()


class _Encoder:
    """Encodes pictures, and repeats ready-made "no change" frames for as long as each is held."""

    def __init__(self, stream: av.VideoStream):
        self._stream, self._clock, self._reformatter = stream, count(), VideoReformatter()
        planes = np.full((stream.height * 3 // 2, stream.width), 128, np.uint8)  # H.264 predicts mid-grey exactly.
        grey = av.VideoFrame.from_ndarray(planes, "yuv420p")
        _, *self._unchanged = (self._encode(grey, is_keyframe=number == 0) for number in range(LONGEST_HOLD))

    def frames(self, pictures: Iterable[tuple[QImage, int]]) -> Iterator[tuple[bytes, bool]]:
        """Each frame's bytes, and whether it is a keyframe."""
        room = 0  # How many more predicted frames may follow before a keyframe is due.
        for image, held in pictures:
            is_keyframe = held > 1 or not room
            yield self._encode(self._to_yuv(image), is_keyframe), is_keyframe
            yield from ((data, False) for data in self._unchanged[: held - 1])
            room = 0 if held > 1 else (room or LONGEST_HOLD) - 1

    def _encode(self, frame: av.VideoFrame, is_keyframe: bool) -> bytes:
        frame.pts, frame.pict_type = next(self._clock), PictureType.I if is_keyframe else PictureType.P
        (packet,) = self._stream.encode(frame)
        return bytes(packet)

    def _to_yuv(self, image: QImage) -> av.VideoFrame:
        pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
        frame = av.VideoFrame.from_ndarray(pixels, "bgra")
        return self._reformatter.reformat(
            frame, format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG
        )
