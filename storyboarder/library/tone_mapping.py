"""Brings high dynamic range video, which phones now record by default, into sRGB. The curves are BT.2100's.

Not FFmpeg's own mapping, which takes seconds to set up for each frame.
"""

import functools

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

PQ, HLG = 16, 18  # transfer characteristics, as a file numbers them
_WHITE = 203  # nits
_KNEE = 0.5  # of white; highlights above it are rolled off
_TO_709 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])
_STEPS = 33

_Levels = NDArray[np.float64]


def tone_mapped(picture: Image.Image, transfer: int) -> Image.Image:
    return picture.filter(_table(transfer))


@functools.cache
def _table(transfer: int) -> ImageFilter.Color3DLUT:
    signal = np.indices((_STEPS,) * 3).reshape(3, -1).T[:, ::-1] / (_STEPS - 1)  # red changes fastest
    light = np.maximum((_pq_nits if transfer == PQ else _hlg_nits)(signal) @ _TO_709.T / _WHITE, 0)
    peak = np.maximum(light.max(axis=1, keepdims=True), _KNEE)
    light *= (_KNEE + (1 - _KNEE) * np.tanh((peak - _KNEE) / (1 - _KNEE))) / peak
    return ImageFilter.Color3DLUT(_STEPS, (light ** (1 / 2.2)).ravel().tolist())


def _pq_nits(signal: _Levels) -> _Levels:
    power = signal ** (1 / 78.84375)
    return np.asarray(
        10_000 * (np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** (1 / 0.1593017578)
    )


def _hlg_nits(signal: _Levels) -> _Levels:
    scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    return np.asarray(1000 * scene * (scene @ [0.2627, 0.6780, 0.0593])[:, None] ** 0.2)
