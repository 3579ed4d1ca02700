"""Tells which pictures fit a sentence that is read alone, with no help from the story."""

import numpy as np
from numpy.typing import NDArray

from storyboarder.inference.vectors import Vectors
from storyboarder.sources.cnsi.background_queries import BackgroundQueries

# These are shares of how far the best picture stands above the library's mean score.
_NO_FIT, _WHOLE_FIT, _AMONG_THE_BEST = 0.4, 0.6, 0.8
# Between these margins a sentence becomes plain. The first is above a vague one's, and the second a clear caption's.
_VAGUE, _PLAIN = 0.04, 0.07
_JUDGED = 8  # A sentence's best margin is looked for among this many of its best pictures.


class SentenceFit:
    """How well each of some pictures fits each of some sentences. `library` is a sample of the library's vectors."""

    def __init__(self, sentences: Vectors, pictures: Vectors, library: Vectors, background_queries: BackgroundQueries):
        self._pictures, self._background_queries = pictures, background_queries
        self.cosines: Vectors = sentences @ pictures.T
        rises = self.cosines - (sentences @ library.mean(axis=0))[:, None]
        self._shares = rises / rises.max(axis=1, keepdims=True).clip(1e-6)
        # (sentences, pictures), from 0 for no fit to 1 for a whole one.
        self.degrees: Vectors = np.interp(self._shares, [_NO_FIT, _WHOLE_FIT], [0, 1]).astype(np.float32)

    def plainness(self) -> Vectors:
        """From 0, for a sentence that describes no picture, to 1, for one that does so as clearly as a caption."""
        best = np.unique(np.argsort(-self.cosines, axis=1)[:, :_JUDGED])
        return np.asarray(np.interp(self.margins(best).max(axis=1), [_VAGUE, _PLAIN], [0, 1]), np.float32)

    def showing(self, sentence: int, among: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Which of these pictures surely show the sentence: its best, and others that it describes as little else."""
        shares = self._shares[sentence]
        shows = among & (shares >= _AMONG_THE_BEST)
        doubtful = np.flatnonzero(among & ~shows & (shares >= _WHOLE_FIT))
        shows[doubtful] = self.margins(doubtful)[sentence] > 0
        return np.asarray(shows)

    def margins(self, columns: NDArray[np.int64]) -> Vectors:
        """(sentences, columns): how far each sentence outscores the background queries on each of these pictures."""
        return np.asarray(self.cosines[:, columns] - self._background_queries.threshold(self._pictures[columns]))
