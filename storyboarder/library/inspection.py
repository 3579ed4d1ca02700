"""Looks at a file's headers and first frame, for what the catalogue must know besides its pixels."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from storyboarder.library.decode import has_converted_colours
from storyboarder.library.file_types import is_clip, is_raw


class Footage(NamedTuple):
    """How much there is to decode in a clip."""

    seconds: float
    rate: float  # Frames a second.
    pixels: int  # In a frame.


def footage_of(path: Path) -> Footage:
    from storyboarder.library.clips import Clip  # FFmpeg is slow to load, and a folder of photos does without it.

    with Clip(path) as clip:
        return Footage(clip.duration, clip.rate, clip.first.frame.width * clip.first.frame.height)


def embedded_timecodes(path: Path, times: Sequence[float]) -> dict[float, str]:
    """The clip's own timecode at each of these times, in seconds. It is empty if the clip has none."""
    from storyboarder.library.clips import Clip

    with Clip(path) as clip:
        return {seconds: timecode for seconds in times if (timecode := clip.embedded_timecode(seconds))}


def was_misread(path: Path) -> bool:
    """Whether the decoders that filled version 2 of the catalogue gave other pixels for this file than ours do."""
    if not is_clip(path):
        return not is_raw(path) and has_converted_colours(path)
    from storyboarder.library.clips import Clip
    from storyboarder.library.video_frames import colour_space, is_mirrored

    with Clip(path) as clip:
        frame = clip.first.frame
        return colour_space(frame).needs_conversion or is_mirrored(frame) or clip.is_interlaced(frame)
