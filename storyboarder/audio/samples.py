"""The one form that sound has in memory, and simple measures of speech."""

import numpy as np
from numpy.typing import NDArray

RATE = 48_000  # Samples a second.

Samples = NDArray[np.float32]  # (samples, channels), where 1 is full scale.

_AUDIBLE = 0.03  # As a share of the loudest sample: 30 dB under it.
_MARGIN = RATE // 20  # A word starts and ends more quietly than that.
_SPEECH_LEVEL, _HIGHEST_PEAK = 0.12, 0.85  # The root mean square is 18 dB under full scale.


def audible_span(samples: Samples, margin: int = _MARGIN) -> slice:
    """All but the quiet before the first word and after the last."""
    levels = np.abs(samples).max(axis=1)
    heard = np.flatnonzero(levels >= _AUDIBLE * levels.max())
    return slice(max(0, int(heard[0]) - margin), min(len(samples), int(heard[-1]) + margin))


def levelling_gain(samples: Samples) -> float:
    """The factor that makes speech as loud as the rest of the dialogue."""
    mean, peak = float(np.sqrt(np.mean(samples**2))), float(np.abs(samples).max())
    return min(_SPEECH_LEVEL / mean, _HIGHEST_PEAK / peak) if mean else 1
