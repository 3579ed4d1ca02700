"""Favours the pictures whose folder's name or keyword is in a panel's heading or in its words."""

import numpy as np

from storyboarder.inference.vectors import Vectors
from storyboarder.library.name_matches import name_bonuses, name_matches
from storyboarder.library.search import PictureIndex, Rows
from storyboarder.sources.cnsi.search_words import CLOSE_SIZES
from storyboarder.sources.cnsi.segments import Segment

_OUTRIGHT = 7.0  # A picture with this many is named outright, as only a heading can do.


class NamedPictures:
    """The pictures that a segment's slots name."""

    def __init__(self, segment: Segment, index: PictureIndex):
        self._slots, place = segment.slots, segment.location.place if segment.location else ""
        self._matches = [
            name_matches(index.groups.names, "" if slot.is_search else place, slot.naming_words, len(index))
            for slot in self._slots
        ]
        # The rows of each name. Slots that use one name share its array.
        self.rows = [*{id(match.rows): match.rows for matches in self._matches for match in matches}.values()]

    def bonuses(self, rows: Rows, fits: Vectors) -> tuple[Vectors, Vectors]:
        """Two (slots, rows) arrays: the log-odds that names add, and how surely they name each row, from 0 to 1."""
        # A close shot shows little of its place, so the place only chooses among the pictures that fit it.
        weights = [fit if slot.size in CLOSE_SIZES else 1 for slot, fit in zip(self._slots, fits, strict=True)]
        bonuses = np.stack(
            [name_bonuses(found, rows, weight) for found, weight in zip(self._matches, weights, strict=True)]
        )
        return bonuses, (bonuses / _OUTRIGHT).clip(max=1)
