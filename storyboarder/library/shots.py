"""Cuts a clip into its shots, and chooses the frame that stands for each.

Not scenedetect, which needs OpenCV and finds neither dissolves nor a frame worth showing.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image

from storyboarder.inference.vectors import Vectors
from storyboarder.library.catalogue import ClipShot
from storyboarder.library.clips import Clip

_MEASURED, _POOLED = (160, 90), 5  # sharpness needs detail; cuts are found at 32 x 18, where motion matters less
_BLOCK = 4096  # frames compared at once
_SHORTEST = 0.3  # seconds of usable frames that make a shot
_BLEND_REACH = 0.2  # seconds each way

_Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class _Reel:
    times: NDArray[np.float64]
    pixels: NDArray[np.uint8]  # (frames, 18 * 32 * 3)
    sharpness: Vectors
    light: Vectors  # the level that all but the brightest tenth of a frame stays under
    contrast: Vectors
    rate: float

    def change(self, before: int, after: int) -> Vectors:
        """For each frame, the mean difference between the frames that far before and after it."""
        return self._measure(before, after, lambda earlier, own, later: later - earlier)

    def bend(self, reach: int) -> Vectors:
        """How far each frame is from the average of those either side. In a fade or a dissolve it is that average."""
        return self._measure(reach, reach, lambda earlier, own, later: own - (earlier + later) / 2)

    def _measure(self, before: int, after: int, difference: Callable[[Vectors, Vectors, Vectors], Vectors]) -> Vectors:
        count, blocks = len(self.times), []
        for start in range(0, count, _BLOCK):
            own = np.arange(start, min(start + _BLOCK, count))
            trio = (self.pixels[(own + step).clip(0, count - 1)].astype(np.float32) for step in (-before, 0, after))
            blocks.append(np.abs(difference(*trio)).mean(axis=1))
        return np.concatenate(blocks)

    def likeness(self, one: int, other: int) -> float:
        """Their correlation, which a change of exposure leaves alone."""
        a, b = (
            self.pixels[frame].reshape(-1, 3) - self.pixels[frame].reshape(-1, 3).mean(axis=0) for frame in (one, other)
        )
        return float((a * b).sum() / (np.linalg.norm(a) * np.linalg.norm(b) + 1e-6))


def find_shots(path: Path, advanced: Callable[[float], object] = lambda share: None) -> list[ClipShot]:
    """`advanced` hears, now and then, what share of the clip has been read."""
    reel = _read(path, advanced)
    black = reel.light < 16
    reach = max(1, round(_BLEND_REACH * reel.rate))
    across = reel.change(reach, reach)
    blending = (across > np.maximum(4, 0.2 * reel.contrast)) & (reel.bend(reach) < 0.2 * across)
    cuts = _cuts(reel)
    usable = ~black & ~blending

    starts = {0, len(black), *np.flatnonzero(cuts).tolist()}
    starts.update((first + last) // 2 for first, last in _runs(~usable))
    found: list[tuple[int, int, int]] = []  # first frame, still, last frame
    for start, end in pairwise(sorted(starts)):
        frames = start + np.flatnonzero(usable[start:end])
        if len(frames) < min(_SHORTEST * reel.rate, len(black) / 2):
            continue
        first, still = int(frames[0]), _best(reel, frames)
        if found and not cuts[found[-1][2] + 1 : first + 1].any() and reel.likeness(found[-1][1], still) > 0.6:
            first, earlier, _ = found.pop()  # only the light changed
            still = max(earlier, still, key=lambda frame: float(reel.sharpness[frame]))
        found.append((first, still, int(frames[-1])))
    if not found and not black.all():  # all one slow change, such as a sunrise
        frames = np.flatnonzero(~black)
        found.append((int(frames[0]), _best(reel, frames), int(frames[-1])))
    if not found:
        raise ValueError("it is black throughout")
    return [ClipShot(*(round(float(reel.times[frame]), 3) for frame in shot)) for shot in found]


def _read(path: Path, advanced: Callable[[float], object]) -> _Reel:
    pixels, measures = bytearray(), []
    with Clip(path) as clip:
        for number, (time, frame) in enumerate(clip.miniatures(*_MEASURED)):
            picture = Image.fromarray(frame)
            pixels += (pooled := picture.reduce(_POOLED)).tobytes()
            grey = np.asarray(picture.convert("L"), np.float32)
            edges = np.abs(np.diff(grey, axis=0)).mean() + np.abs(np.diff(grey, axis=1)).mean()
            levels = np.sort(np.asarray(pooled).max(axis=2), axis=None)
            measures.append((time, edges, levels[len(levels) * 9 // 10], levels.std()))
            if number % 50 == 0:
                advanced(min(1, time / clip.duration) if clip.duration else 0)
    if not measures:
        raise ValueError("it has no frame that can be read")
    times, *rest = np.array(measures).T
    sharpness, light, contrast = (column.astype(np.float32) for column in rest)
    return _Reel(times, np.frombuffer(pixels, np.uint8).reshape(len(times), -1), sharpness, light, contrast, clip.rate)


def _cuts(reel: _Reel) -> _Flags:
    """Frames that differ from the one before far more than their neighbours do, and not for a mere flash."""
    step = reel.change(1, 0)
    around = np.delete(sliding_window_view(np.pad(step, 4), 9), 4, axis=1)
    # The second largest, so that neither a repeated frame nor another cut close by counts.
    usual = np.sort(around, axis=1)[:, -2]
    lasting = np.minimum(reel.change(1, 2), reel.change(3, 0))
    return np.asarray((step > 1.7 * usual + 5) & (lasting > 0.6 * step))


def _runs(flags: _Flags) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return list(zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True))


def _best(reel: _Reel, frames: NDArray[np.intp]) -> int:
    """A sharp frame near the middle, neither dimmed by a fade nor lit by a flash."""
    light = reel.light[frames]
    exposure = np.minimum(light / np.quantile(light, 0.7), 1) * np.minimum(1.15 * np.quantile(light, 0.7) / light, 1)
    middle = 1 - 0.5 * np.linspace(-1, 1, len(frames)) ** 2
    return int(frames[np.argmax(reel.sharpness[frames] * exposure**2 * middle)])
