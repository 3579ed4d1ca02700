"""The animatic as a looping GIF. Pictures are written as they come, since Pillow's `save` would keep them all."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

from PIL import GifImagePlugin, Image
from PySide6.QtGui import QImage

from storyboarder.export.animatic import play
from storyboarder.export.job import Job
from storyboarder.export.pictures import as_pillow
from storyboarder.files import replacing

_LONGER_SIDE = 640
_TICK = 20  # milliseconds; browsers stretch any shorter delay
_STRIDE = 4  # ticks between the pictures of a camera move
_LONGEST = 655_000  # milliseconds, the most that a delay holds


def write(job: Job, path: Path) -> None:
    with replacing(path) as temporary, temporary.open("wb") as file:
        for number, (image, delay) in enumerate(_held(job)):
            picture = _in_palette(image)
            if number == 0:
                file.writelines(GifImagePlugin.getheader(picture.copy(), info={"loop": 0})[0])
            file.writelines(GifImagePlugin.getdata(picture, duration=delay, include_color_table=True))
        file.write(b";")


def _held(job: Job) -> Iterator[tuple[QImage, int]]:
    """Each picture, with its milliseconds."""
    shown, delay = QImage(), 0
    for image in play(job, job.frame_size(_LONGER_SIDE), Fraction(1000, _TICK), _STRIDE):
        if delay and (image is not None or delay >= _LONGEST):
            yield shown, delay
            delay = 0
        shown, delay = shown if image is None else image, delay + _TICK
    yield shown, delay


def _in_palette(image: QImage) -> Image.Image:
    """Dithered, or skies would band. The palette is found on a small copy, which is much faster."""
    picture = as_pillow(image)
    small = picture.resize((min(picture.width, 240), min(picture.height, 135)), Image.Resampling.NEAREST)
    return picture.quantize(palette=small.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1))
