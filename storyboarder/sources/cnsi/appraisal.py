"""What the ranking knows of a picture whatever the story. It is kept, since an edit meets the same pictures again."""

import weakref
from typing import NamedTuple

import numpy as np

from storyboarder.inference.vectors import Vectors
from storyboarder.library.search import PictureIndex, Rows
from storyboarder.sources.cnsi.background_queries import BackgroundQueries
from storyboarder.sources.cnsi.joint_choice import WhitenedPictures
from storyboarder.sources.cnsi.whitening import whitening_for

_MOST_KEPT = 4096  # Pictures, at 3 kB each.

_kept: weakref.WeakKeyDictionary[PictureIndex, dict[int, Vectors]] = weakref.WeakKeyDictionary()


class Appraisal(NamedTuple):
    """Some of a library's pictures, with what is known of each."""

    rows: Rows
    vectors: Vectors  # (pictures, 768)
    whitened: WhitenedPictures
    hubness: Vectors  # (pictures,)


def appraise(rows: Rows, index: PictureIndex, background_queries: BackgroundQueries) -> Appraisal:
    kept, vectors = _kept.setdefault(index, {}), index.vectors(rows)
    if len(kept) > _MOST_KEPT:
        kept.clear()
    is_new = np.array([row not in kept for row in rows.tolist()])
    new = [*whitening_for(index).whiten(vectors[is_new]), background_queries.hubness(vectors[is_new], index)]
    kept.update(zip(rows[is_new].tolist(), np.column_stack(new), strict=True))
    table = np.stack([kept[row] for row in rows.tolist()])
    return Appraisal(rows, vectors, WhitenedPictures(table[:, :-2], table[:, -2]), table[:, -1])
