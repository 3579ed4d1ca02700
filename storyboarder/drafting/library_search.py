"""The Library pane's search. It runs in the drafting process, which has the text model and the index ready."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from storyboarder.board.frame import Picture
from storyboarder.drafting import jobs
from storyboarder.inference.checkpoint import PICTURE_SIZE
from storyboarder.inference.vectors import Vectors
from storyboarder.library.catalogue import Ids, open_catalogue
from storyboarder.library.decode import decode
from storyboarder.library.listing import Listing
from storyboarder.library.tags import TagFilter
from storyboarder.progress import Report

_RESULTS = 300


@dataclass(frozen=True)
class Example:
    """A picture to search by."""

    picture: Picture
    jpeg: bytes  # in case it is not one of the library's


def search(report: Report, query: str | Example, folder: Path | None, wanted: TagFilter) -> Ids:
    """The best matches that pass the filter, best first. With no query, all the pictures that pass it."""
    from storyboarder.library.filtering import best_rows, matching_rows  # This loads FAISS.
    from storyboarder.library.large.search import search_words

    resources = jobs.drafter(report).resources
    index = resources.library.index(str(folder) if folder else None)
    if not len(index) or not isinstance(index.pictures, Listing):
        return np.zeros(0, np.int64)
    if not query:
        return index.pictures.ids[matching_rows(index, wanted)]
    if isinstance(query, str):
        return index.pictures.ids[search_words(query, index, resources.texts, resources.large, _RESULTS, wanted).rows]
    return index.pictures.ids[best_rows(index, _vector_of(query, report)[0], _RESULTS, wanted)]


def _vector_of(example: Example, report: Report) -> Vectors:
    from storyboarder.inference.siglip import PictureTower  # the window imports this module too

    with open_catalogue() as catalogue:
        if known := catalogue.id_of(example.picture.digest):
            return catalogue.vectors(np.array([known]))
    return PictureTower(report).encode(decode(example.jpeg, 4 * PICTURE_SIZE))[None]
