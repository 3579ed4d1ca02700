"""Searches with the large model. Its texts are compared with its own picture vectors, and never with the base's."""

import functools
import weakref
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from storyboarder.inference import checkpoint, model_setting
from storyboarder.inference.siglip import TextTower
from storyboarder.inference.vectors import TextEncoder, Vectors
from storyboarder.library.catalogue import Ids
from storyboarder.library.database import catalogue_errors
from storyboarder.library.filtering import best_among, best_rows, matching_rows
from storyboarder.library.large import table
from storyboarder.library.listing import Listing
from storyboarder.library.name_matches import name_bonuses, searched_names
from storyboarder.library.search import PictureIndex, Rows
from storyboarder.library.tags import TagFilter
from storyboarder.progress import Report

_SAMPLE = 2048
_DEPTH = 1000  # A search by words judges this many of the base model's best pictures again.
_LOG_ODDS_PER_DEVIATION = 2  # This is what a standard deviation of score is worth in a draft, among the best pictures.


class LargeIndex:
    """The large model's view of one index. `vectors` gives those of some of the index's `count` rows."""

    def __init__(self, texts: TextEncoder, vectors: Callable[[Rows], Vectors], count: int):
        self.texts, self.vectors = texts, vectors
        # The sample stands for the whole library wherever a mean or a spread is needed.
        self.sample = vectors(np.arange(0, count, count // _SAMPLE + 1))


class Matches(NamedTuple):
    """The rows that a search found, best first."""

    rows: Rows
    scores: Vectors  # Each is the cosine with the words, plus what the picture's names add.


class LargeModel:
    """Knows where the large model may serve, and keeps it warm."""

    def __init__(self, report: Report):
        self._report = report
        self._indexes: weakref.WeakKeyDictionary[PictureIndex, LargeIndex | None] = weakref.WeakKeyDictionary()

    def index_for(self, index: PictureIndex) -> LargeIndex | None:
        """None unless the model is chosen, is here, and has read every one of the index's pictures."""
        listing = index.pictures
        if not (model_setting.chosen() == "large" and checkpoint.LARGE.is_present() and isinstance(listing, Listing)):
            return None
        if index not in self._indexes:
            with catalogue_errors():
                is_whole = len(listing) > 0 and not len(table.unread_among(listing.ids))
            vectors = functools.partial(_stored_vectors, listing.ids)
            self._indexes[index] = LargeIndex(self._texts, vectors, len(listing)) if is_whole else None
        return self._indexes[index]

    @functools.cached_property
    def _texts(self) -> TextTower:
        return TextTower(self._report, model=checkpoint.LARGE)


def search_words(
    words: str, index: PictureIndex, texts: TextEncoder, large: LargeModel, count: int, wanted: TagFilter
) -> Matches:
    """The best pictures that pass the filter: by the large model where it serves, and else by the base's `texts`."""
    query, large_index = texts.encode([words])[0], large.index_for(index)
    depth = count if large_index is None else max(count, _DEPTH)
    rows = best_rows(index, query, depth, wanted)
    if named := searched_names(index.groups.names, words, len(index)):
        passing = matching_rows(index, wanted)
        best_named = (best_among(np.intersect1d(match.rows, passing), index, query, depth) for match in named)
        rows = np.unique(np.concatenate([rows, *best_named]))
    if large_index is not None:
        query = large_index.texts.encode([words])[0]
    judge = index if large_index is None else large_index
    per_log_odd = (judge.sample @ query).std() / _LOG_ODDS_PER_DEVIATION
    scores = judge.vectors(rows) @ query + per_log_odd * name_bonuses(named, rows)
    order = np.argsort(-scores, kind="stable")[:count]
    return Matches(rows[order], scores[order])


def _stored_vectors(ids: Ids, rows: Rows) -> Vectors:
    with catalogue_errors():
        return table.vectors(ids[rows])
