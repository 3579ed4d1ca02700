"""A library's own geometry: what sets its pictures apart from each other."""

import weakref

import numpy as np

from storyboarder.inference.vectors import Vectors, unit
from storyboarder.library.search import PictureIndex
from storyboarder.sources.cnsi.sequence import Looks

_RIDGE = 2.5  # times the mean variance: only directions that vary more than this are damped much
_CROWD = slice(9, 31)  # a picture's nearest few are itself and its set-up; the next say how crowded its kind is


class Space:
    """A few directions, such as indoors against outdoors, carry most of SigLIP's variance and drown the details."""

    def __init__(self, sample: Vectors):
        self._centre = sample.mean(axis=0)
        centred = sample - self._centre
        variances, directions = np.linalg.eigh(centred.T @ centred)
        typical = variances.sum() / min(sample.shape) + 1e-12
        damping = (1 + variances.clip(0) / (_RIDGE * typical)) ** -0.5
        self._whitening = (directions * damping) @ directions.T
        self._half_whitening = (directions * damping**0.5) @ directions.T
        self._sample = unit(centred @ self._whitening)

    def query(self, texts: Vectors) -> Vectors:
        """Ranks raw pictures as if they were half whitened: a sentence often does mean indoors or outdoors."""
        return np.asarray(texts @ self._half_whitening)

    def kin_query(self, looks: Looks) -> Vectors:
        """Ranks raw pictures by their likeness to these."""
        return np.asarray(looks.vectors @ self._whitening)

    def looks(self, pictures: Vectors) -> Looks:
        """Crowding is high for pictures that resemble much of the library, whose likeness means little."""
        vectors = unit((pictures - self._centre) @ self._whitening)
        crowd = np.sort(vectors @ self._sample.T, axis=1)[:, ::-1][:, _CROWD]
        return Looks(vectors, crowd.sum(axis=1) / max(crowd.shape[1], 1))


_spaces: weakref.WeakKeyDictionary[PictureIndex, Space] = weakref.WeakKeyDictionary()


def space_of(index: PictureIndex) -> Space:
    if index not in _spaces:
        _spaces[index] = Space(index.sample)
    return _spaces[index]
