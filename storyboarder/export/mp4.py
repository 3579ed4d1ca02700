"""The animatic as H.264, at a constant frame rate, which every player and editor takes."""

from pathlib import Path

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter
from PySide6.QtGui import QImage

from storyboarder.errors import reason
from storyboarder.export.animatic import play
from storyboarder.export.job import Job
from storyboarder.files import cannot_write, replacing

_LONGER_SIDE = 1920
_ENCODING = {
    "preset": "superfast",
    "tune": "stillimage",
    "crf": "20",
    "bf": "0",  # held frames gain nothing from them
    "colorspace": "bt709",
    "color_primaries": "bt709",
    "color_trc": "bt709",
    "color_range": "tv",
}


def write(job: Job, path: Path) -> None:
    try:
        with replacing(path) as temporary:
            _encode(job, temporary)
    except av.FFmpegError as error:
        raise cannot_write(path, reason(error)) from error


def _encode(job: Job, path: Path) -> None:
    size, rate, reformatter = job.frame_size(_LONGER_SIDE, even=True), job.options.rate, VideoReformatter()
    with av.open(str(path.absolute()), "w", "mp4", options={"movflags": "+faststart"}) as container:
        container.metadata["title"] = job.title
        stream = container.add_stream("libx264", rate, dict(_ENCODING))
        stream.width, stream.height = size
        stream.pix_fmt = "yuv420p"
        stream.thread_type = "AUTO"
        for number, image in enumerate(play(job, size, rate)):
            if image is not None:
                frame = _as_video(image, reformatter)
            frame.pts, frame.time_base = number, 1 / rate
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))


def _as_video(image: QImage, reformatter: VideoReformatter) -> av.VideoFrame:
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)
    frame = av.VideoFrame.from_ndarray(pixels, "bgra")
    return reformatter.reformat(
        frame, format="yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range=ColorRange.MPEG
    )
