"""The one form that sound has in memory."""

import numpy as np
from numpy.typing import NDArray

RATE = 48_000  # Samples a second.

Samples = NDArray[np.float32]  # (samples, channels), where 1 is full scale.
