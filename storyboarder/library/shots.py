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

from storyboarder.inference.vectors import Vectors, unit
from storyboarder.library.catalogue import ClipShot
from storyboarder.library.clips import Clip

_MEASURED, _POOLED = (160, 90), 5  # sharpness needs detail; cuts are found at 32 x 18, where motion matters less
_BLOCK = 2048  # frames compared at once
_SHORTEST = 0.3  # seconds of usable frames that make a shot
_LULL = 1.0  # seconds for which motion can hide a slow dissolve
_BLEND_REACH = 0.2  # seconds each way

_Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class _Reel:
    """A clip's frames in miniature. Levels are out of 255."""

    rate: float
    times: NDArray[np.float64]
    pixels: NDArray[np.uint8]  # (frames, 18 * 32, 3)
    sharpness: Vectors
    light: Vectors  # the level that all but the brightest tenth of a frame stays under
    contrast: Vectors
    title: _Flags  # little but white on pure black

    def each(self, measure: Callable[..., Vectors], *offsets: int) -> Vectors:
        """For each frame, `measure` of the frames at those offsets from it."""
        frames = np.arange(len(self.times))
        blocks = [
            measure(*(self.pixels[(block + offset).clip(0, frames[-1])].astype(np.float32) for offset in offsets))
            for block in np.array_split(frames, len(frames) // _BLOCK + 1)
        ]
        return np.concatenate(blocks)


def find_shots(path: Path, advanced: Callable[[float], object] = lambda share: None) -> list[ClipShot]:
    """`advanced` hears, now and then, what share of the clip has been read."""
    reel = _read(path, advanced)
    dark = reel.light < 16
    usable = ~dark & ~reel.title & ~_blends(reel)
    cuts = _cuts(reel)
    breaks = cuts | dark | reel.title | (reel.contrast < 3)  # the last is a dip to white

    starts = {0, len(dark), *np.flatnonzero(cuts).tolist(), *(sum(run) // 2 for run in _runs(~usable))}
    found: list[tuple[int, int, int]] = []  # first frame, still, last frame
    for start, end in pairwise(sorted(starts)):
        frames = start + np.flatnonzero(usable[start:end])
        between_blends = start > 0 and end < len(dark) and not breaks[start] and not breaks[end]
        if len(frames) < (_LULL if between_blends else _SHORTEST) * reel.rate:
            continue
        first, still = int(frames[0]), _best(reel, frames)
        if found and not breaks[found[-1][2] + 1 : first + 1].any() and _look_alike(reel, found[-1][1], still):
            first, earlier, _ = found.pop()  # only the light changed
            still = max(earlier, still, key=lambda frame: float(reel.sharpness[frame]))
        found.append((first, still, int(frames[-1])))
    if not found:  # very short, or a night sky, or all one slow change
        frames = np.flatnonzero(~dark if not dark.all() else reel.contrast > 2)
        if not len(frames):
            raise ValueError("it is black throughout")
        found.append((int(frames[0]), _best(reel, frames), int(frames[-1])))
    return [ClipShot(*(round(float(reel.times[frame]), 3) for frame in shot)) for shot in found]


def _read(path: Path, advanced: Callable[[float], object]) -> _Reel:
    pixels, measures = bytearray(), []
    with Clip(path) as clip:
        for number, (time, frame) in enumerate(clip.miniatures(*_MEASURED)):
            picture = Image.fromarray(frame)
            pooled = np.asarray(picture.reduce(_POOLED))
            pixels += pooled.tobytes()
            grey = np.asarray(picture.convert("L"), np.float32)
            edges = np.abs(np.diff(grey, axis=0)).mean() + np.abs(np.diff(grey, axis=1)).mean()
            levels = np.sort(pooled.max(axis=2), axis=None)
            title = (grey < 6).mean() > 0.75 and np.ptp(pooled, axis=2).mean() < 1
            measures.append((time, edges, levels[len(levels) * 9 // 10], levels.std(), title))
            if number % 50 == 0:
                advanced(min(1, time / clip.duration) if clip.duration else 0)
    if not measures:
        raise ValueError("it has no frame that can be read")
    times, *rest = np.array(measures).T
    sharpness, light, contrast, titles = (column.astype(np.float32) for column in rest)
    miniatures = np.frombuffer(pixels, np.uint8).reshape(len(times), -1, 3)
    return _Reel(clip.rate, times, miniatures, sharpness, light, contrast, titles > 0)


def _difference(some: Vectors, others: Vectors) -> Vectors:
    return np.asarray(np.abs(some - others).mean(axis=(1, 2)))


def _likeness(some: Vectors, others: Vectors) -> Vectors:
    """Their correlation, which a change of exposure leaves alone."""
    a, b = (unit((frames - frames.mean(axis=1, keepdims=True)).reshape(len(frames), -1)) for frames in (some, others))
    return np.asarray((a * b).sum(axis=1))


def _look_alike(reel: _Reel, one: int, other: int) -> bool:
    return bool(_likeness(*reel.pixels[[one, other], None].astype(np.float32))[0] > 0.7)


def _blends(reel: _Reel) -> _Flags:
    """Frames in a fade or a dissolve: each is the average of those either side, although they differ."""
    reach = max(1, round(_BLEND_REACH * reel.rate))
    across = reel.each(_difference, -reach, reach)
    bend = reel.each(lambda before, own, after: _difference(own, (before + after) / 2), -reach, 0, reach)
    return np.asarray((across > np.maximum(4, 0.2 * reel.contrast)) & (bend < 0.2 * across))


def _cuts(reel: _Reel) -> _Flags:
    """Frames that differ from the one before far more than their neighbours do, and not for a mere flash."""
    step, likeness = reel.each(_difference, -1, 0), reel.each(_likeness, -1, 0)
    # The second largest, so that neither a repeated frame nor another cut close by counts.
    jumps = step > 1.7 * np.sort(_neighbours(step, 4), axis=1)[:, -2] + 5
    # In violent action every step is large, but the layout still carries over.
    rearranges = (step > 10) & (likeness < _neighbours(likeness, 2).min(axis=1) - 0.3)
    lasts = np.minimum(reel.each(_difference, -1, 2), reel.each(_difference, -3, 0)) > 0.6 * step
    return np.asarray((jumps | rearranges) & lasts)


def _neighbours(values: Vectors, reach: int) -> Vectors:
    """(frames, 2 * reach)"""
    return np.delete(sliding_window_view(np.pad(values, reach), 2 * reach + 1), reach, axis=1)


def _runs(flags: _Flags) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return list(zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True))


def _best(reel: _Reel, frames: NDArray[np.intp]) -> int:
    """A sharp frame near the middle, neither dimmed by a fade nor lit by a flash."""
    light = (reel.light[frames] + 1) / (np.quantile(reel.light[frames], 0.7) + 1)
    exposure = np.minimum(light, 1) * np.minimum(1.15 / light, 1)
    middle = 1 - 0.5 * np.linspace(-1, 1, len(frames)) ** 2
    return int(frames[np.argmax((reel.sharpness[frames] + 0.1) * exposure**2 * middle)])
