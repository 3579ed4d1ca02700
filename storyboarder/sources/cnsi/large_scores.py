"""The large picture model's part in a draft. It scores the pictures that the base model finds."""

import weakref

import numpy as np

from storyboarder.inference.vectors import Vectors
from storyboarder.library.large.search import LargeIndex
from storyboarder.library.search import PictureIndex, Rows
from storyboarder.sources.cnsi.whitening import Whitening

_DEPTH = 300  # The large model looks through this many of the base model's best pictures for each query.
_ADDED = 10  # It adds this many of them to the shortlist.
# This is a judgement. The base model keeps a share, since the story encoder reads only its vectors.
_SHARE = 0.7

_whitenings: weakref.WeakKeyDictionary[LargeIndex, Whitening] = weakref.WeakKeyDictionary()


class LargeScores:
    """Scores pictures against (queries, 1024) vectors from the large model's text tower."""

    def __init__(self, index: LargeIndex, queries: Vectors):
        if index not in _whitenings:
            _whitenings[index] = Whitening(index.sample)
        self._index, self._queries = index, _whitenings[index].query(queries)

    def shortlist(self, base_queries: Vectors, index: PictureIndex) -> Rows:
        """Each query's best few rows, among the many that the base model finds for its own queries."""
        rows = np.unique(index.nearest(base_queries, _DEPTH))
        return rows[np.argsort(-self._queries @ self._index.vectors(rows).T, axis=1)[:, :_ADDED]]

    def blended(self, base_scores: Vectors, rows: Rows) -> Vectors:
        """(queries, rows). Each model's scores are in standard deviations above the library's mean, so they add."""
        typical = self._queries @ self._index.sample.T
        rises = self._queries @ self._index.vectors(rows).T - typical.mean(axis=1, keepdims=True)
        return np.asarray(_SHARE * rises / (typical.std(axis=1, keepdims=True) + 1e-6) + (1 - _SHARE) * base_scores)
