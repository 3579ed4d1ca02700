"""The outline of a stored sound, for drawing its waveform."""

import threading
from collections import OrderedDict
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from storyboarder.audio import stored
from storyboarder.audio.samples import RATE
from storyboarder.storage.media import MediaStore

PEAKS_A_SECOND = 100

Peaks = NDArray[np.float32]  # The highest level, from 0 to 1, in each hundredth of a second of the whole sound.

_WINDOW = RATE // PEAKS_A_SECOND
_MOST_KEPT = 2_000  # Sounds. A key names its content, so one cache serves every board.
_cache: OrderedDict[str, Peaks] = OrderedDict()
_lock = threading.Lock()


def known_peaks(key: str) -> Peaks | None:
    """What `peaks` has already found. This is quick enough to call while painting."""
    with _lock:
        if key in _cache:
            _cache.move_to_end(key)
        return _cache.get(key)


def peaks(media: MediaStore, key: str) -> Peaks:
    """The first call decodes the whole sound, so make it off the GUI thread. A lost sound has no peaks."""
    if (found := known_peaks(key)) is None:
        found = _measure(media, key)
        if key in media:
            with _lock:
                _cache[key] = found
                if len(_cache) > _MOST_KEPT:
                    _cache.popitem(last=False)
    return found


def _measure(media: MediaStore, key: str) -> Peaks:
    found: list[float] = []
    levels = np.zeros(0, np.float32)
    with suppress(stored.LostSound):
        for block in stored.read(media, key):
            levels = np.concatenate([levels, np.abs(block).max(axis=1)])
            whole = len(levels) // _WINDOW * _WINDOW
            found += levels[:whole].reshape(-1, _WINDOW).max(axis=1).tolist()
            levels = levels[whole:]
    if len(levels):
        found.append(float(levels.max()))
    return np.minimum(np.array(found, np.float32), 1)
