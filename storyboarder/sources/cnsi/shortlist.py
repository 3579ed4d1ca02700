"""Chooses the few hundred pictures among which a segment's frames are found."""

from collections.abc import Sequence

import numpy as np

from storyboarder.inference.vectors import Vectors
from storyboarder.library.search import PictureIndex, Rows
from storyboarder.sources.cnsi.belonging import belonging_for
from storyboarder.sources.cnsi.scores import Score

_SHORTLIST = 480  # This many candidates are shared among a segment's queries.
_MAX_EXTRA_DEPTH = 200  # Each query looks further down as its scene uses pictures up, but no further than this.
_LEADERS = 3  # The companions of this many of each query's best pictures are looked at.
_COMPANIONS = 150  # The queries share this many more candidates from those, and as many from each name's pictures.
_MOST_READ = 2000  # No more than this many of either are looked at.


def shortlist(
    queries: Vectors, score: Score, index: PictureIndex, anchors: Rows, named: Sequence[Rows], used: int, k: int
) -> Rows:
    """At least `k` rows, in order.

    anchors: the rows of the frames that are staying. named: the rows of each name that the segment uses.
    used: how many pictures its scene has shown.
    """
    queries, extra = np.unique(queries, axis=0), min(used, _MAX_EXTRA_DEPTH)
    best = score.best(queries, index, _SHORTLIST // len(queries) + extra)
    if len(np.unique(best)) < min(k, len(index)):
        best = score.best(queries, index, k)

    def best_among(rows: Rows) -> Rows:
        if len(rows) <= _COMPANIONS:
            return rows
        scores = score(queries, index.vectors(rows))
        return rows[np.argsort(-scores, axis=1)[:, : _COMPANIONS // len(queries) + extra].ravel()]

    # A vague sentence's picture is seldom among its best, but is often beside a neighbour's.
    companions = belonging_for(index).companions(np.concatenate([anchors, best[:, :_LEADERS].ravel()]))
    groups = (rows[:: len(rows) // _MOST_READ + 1] for rows in (companions, *named))
    return np.unique(np.concatenate([best.ravel(), *map(best_among, groups)]))
