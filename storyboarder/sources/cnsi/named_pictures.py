"""Favours the pictures whose folder's name or keyword is in a panel's heading or in its words."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from storyboarder.inference.vectors import Vectors
from storyboarder.library.names import Names, telling_words
from storyboarder.library.search import PictureIndex, Rows
from storyboarder.sources.cnsi.search_words import CLOSE_SIZES
from storyboarder.sources.cnsi.segments import Segment

_PLACE_BONUS = 10.0  # In log-odds, for a name that is the heading's place. Only a far better picture outweighs it.
_FURTHER_PARTS = 0.3  # The share of it for each further part of the heading that a picture's names match.
_MENTION_ODDS = 3  # The odds that a sentence which has a name in it means one of that name's pictures.
_MOST_FOR_MENTIONS = 6.0  # log-odds
_OUTRIGHT = 7.0  # A picture with this many is named outright, as only a heading can do.


class _Match(NamedTuple):
    """Pictures with a name that a panel uses."""

    rows: Rows
    bonus: float  # log-odds
    part: int | None  # Which part of the heading has the name. It is None if the panel's own words do.


class NamedPictures:
    """The pictures that a segment's slots name."""

    def __init__(self, segment: Segment, index: PictureIndex):
        self._slots, place = segment.slots, segment.location.place if segment.location else ""
        self._matches = [
            _matches(index.groups.names, "" if slot.is_search else place, slot.naming_words, len(index))
            for slot in self._slots
        ]
        # The rows of each name. Slots that use one name share its array.
        self.rows = [*{id(match.rows): match.rows for matches in self._matches for match in matches}.values()]

    def bonuses(self, rows: Rows, fits: Vectors) -> tuple[Vectors, Vectors]:
        """Two (slots, rows) arrays: the log-odds that names add, and how surely they name each row, from 0 to 1."""
        # A close shot shows little of its place, so the place only chooses among the pictures that fit it.
        weights = [fit if slot.size in CLOSE_SIZES else 1 for slot, fit in zip(self._slots, fits, strict=True)]
        bonuses = np.stack(
            [_bonuses(found, rows, weight) for found, weight in zip(self._matches, weights, strict=True)]
        )
        return bonuses, (bonuses / _OUTRIGHT).clip(max=1)


def _matches(names: Names, place: str, words: str, library_size: int) -> list[_Match]:
    """`place` is a heading's, such as "lighthouse, lamp room". `words` are the panel's own."""
    found, whole = [], telling_words(place)
    for number, part in enumerate(map(telling_words, re.split(r"[,/]", place))):
        # One must hold the other: a hotel room is no lamp room.
        for name in (name for name in names.sharing(part) if name.words <= whole or part <= name.words):
            said, meant = len(name.words & whole) / len(name.words), len(name.words & part) / len(part)
            found.append(_Match(name.rows, _PLACE_BONUS * meant * said**0.5, number))
    mentioned = telling_words(words)
    for name in (name for name in names.sharing(mentioned) if name.words <= mentioned):
        found.append(_Match(name.rows, float(np.log1p(_MENTION_ODDS * library_size / len(name.rows))), None))
    return [match for match in found if len(match.rows) < library_size]


def _bonuses(found: Sequence[_Match], rows: Rows, place_weights: Vectors | float) -> Vectors:
    """One panel's log-odds for each of these rows. `place_weights` scale those that come from its heading."""
    by_part: dict[int, Vectors] = {}
    mentions = np.zeros(len(rows), np.float32)
    for match in found:
        bonuses = np.float32(match.bonus) * np.isin(rows, match.rows)
        if match.part is None:
            mentions += bonuses
        else:
            by_part[match.part] = np.maximum(by_part.get(match.part, 0), bonuses)
    parts = np.array([np.zeros_like(mentions), *by_part.values()])
    for_place = (1 - _FURTHER_PARTS) * parts.max(axis=0) + _FURTHER_PARTS * parts.sum(axis=0)
    return np.asarray(place_weights * for_place + np.minimum(mentions, _MOST_FOR_MENTIONS), np.float32)
