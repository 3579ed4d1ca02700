"""Selects the pictures of an index by their tags."""

import weakref
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from storyboarder.inference.vectors import Vectors
from storyboarder.library.database import catalogue_errors
from storyboarder.library.listing import Listing
from storyboarder.library.search import PictureIndex, Rows
from storyboarder.library.size_probe import Sizes, bundled_probe
from storyboarder.library.surroundings import bundled_surroundings_probe
from storyboarder.library.tags import FACE_COUNTS, TagFilter

_BLOCK = 4096  # A scan holds this many vectors at a time.


class VectorTags(NamedTuple):
    """The tags that are read from pictures' vectors, with an entry for each picture."""

    sizes: Sizes
    times: NDArray[np.object_]  # Each is a `PictureTime`.
    inside: NDArray[np.bool_]


_tags_by_index: weakref.WeakKeyDictionary[PictureIndex, VectorTags] = weakref.WeakKeyDictionary()


def vector_tags(pictures: Vectors) -> VectorTags:
    night, inside = bundled_surroundings_probe().surroundings(pictures)
    times = np.array(["day", "night"], object)[(night > 0.5).astype(int)]
    return VectorTags(bundled_probe().sizes(pictures), times, inside > 0.5)


def matching_rows(index: PictureIndex, wanted: TagFilter) -> Rows:
    """A picture whose faces have yet to be found passes no filter on faces."""
    matches = np.ones(len(index), bool)
    for column, value in enumerate((wanted.size, wanted.time, wanted.inside)):
        if value is not None:
            matches &= _tags_of(index)[column] == value
    if wanted.faces and isinstance(listing := index.pictures, Listing):
        with catalogue_errors():
            matches &= np.isin(listing.ids, listing.catalogue.ids_with_faces(*FACE_COUNTS[wanted.faces]))
    return np.flatnonzero(matches)


def best_rows(index: PictureIndex, query: Vectors, count: int, wanted: TagFilter) -> Rows:
    """The matching rows that are best for one (768,) query, best first."""
    if not wanted:
        return np.asarray(index.nearest(query[None], min(count, len(index)))[0])
    return best_among(matching_rows(index, wanted), index, query, count)


def best_among(rows: Rows, index: PictureIndex, query: Vectors, count: int) -> Rows:
    scores = np.concatenate([index.vectors(block) @ query for block in _blocks(rows)])
    return rows[np.argsort(-scores, kind="stable")[:count]]


def _tags_of(index: PictureIndex) -> VectorTags:
    if index not in _tags_by_index:
        blocks = [vector_tags(index.vectors(block)) for block in _blocks(np.arange(len(index)))]
        _tags_by_index[index] = VectorTags(*map(np.concatenate, zip(*blocks, strict=True)))
    return _tags_by_index[index]


def _blocks(rows: Rows) -> list[Rows]:
    return np.array_split(rows, len(rows) // _BLOCK + 1)
