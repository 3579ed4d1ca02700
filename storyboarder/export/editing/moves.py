"""The editor's movies of camera moves on the 3-D stage, which no keyframes on a still could show."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtGui import QImage

from storyboarder.export.animatic import ShotPainter
from storyboarder.export.job import Job
from storyboarder.export.timing import Cut, handle_length


def write_move(job: Job, size: tuple[int, int], cut: Cut, path: Path, signature: str) -> None:
    """Its handles hold the first and the last picture, as the animatic does through a dissolve."""
    from storyboarder.export import mp4  # The Export dialog imports this module, and should not wait for FFmpeg.

    mp4.encode(job, path, size, _pictures(job, size, cut, mp4.LONGEST_HOLD), {"comment": signature})


def _pictures(job: Job, size: tuple[int, int], cut: Cut, longest: int) -> Iterator[tuple[QImage, int]]:
    shot, last, handle = ShotPainter(job, cut.entry, size), cut.length - 1, handle_length(job.options.rate)
    for frame in job.tracked(f"Drawing the move of shot {cut.entry.number}", range(cut.length)):
        image, held = shot.picture(frame / max(1, last)), 1 + handle * ((frame == 0) + (frame == last))
        for done in range(0, held, longest):
            yield image, min(longest, held - done)
