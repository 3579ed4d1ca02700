"""What a picture gains when its folder's name or its keyword is in a heading, a sentence or a search."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from storyboarder.inference.vectors import Vectors
from storyboarder.library.names import Names, telling_words
from storyboarder.library.search import Rows

_PLACE_BONUS = 10.0  # In log-odds, for a name that is the heading's place. Only a far better picture outweighs it.
_FURTHER_PARTS = 0.3  # The share of it for each further part of the heading that a picture's names match.
_MENTION_ODDS = 3  # The odds that a sentence which has a name in it means one of that name's pictures.
_MOST_FOR_MENTIONS = 6.0  # log-odds


class NameMatch(NamedTuple):
    """Pictures with a name that a panel uses."""

    rows: Rows
    bonus: float  # log-odds
    part: int | None  # Which part of the heading has the name. It is None if the panel's own words do.


def name_matches(names: Names, place: str, words: str, library_size: int) -> list[NameMatch]:
    """`place` is a heading's, such as "lighthouse, lamp room". `words` are the panel's own."""
    found, whole = [], telling_words(place)
    for number, part in enumerate(map(telling_words, re.split(r"[,/]", place))):
        # One must hold the other: a hotel room is no lamp room.
        for name in (name for name in names.sharing(part) if name.words <= whole or part <= name.words):
            said, meant = len(name.words & whole) / len(name.words), len(name.words & part) / len(part)
            found.append(NameMatch(name.rows, _PLACE_BONUS * meant * said**0.5, number))
    mentioned = telling_words(words)
    for name in (name for name in names.sharing(mentioned) if name.words <= mentioned):
        found.append(NameMatch(name.rows, float(np.log1p(_MENTION_ODDS * library_size / len(name.rows))), None))
    return [match for match in found if len(match.rows) < library_size]


def searched_names(names: Names, words: str, library_size: int) -> list[NameMatch]:
    """Words that are all in a name ask for it outright, as a heading does. Others mention names, as a sentence does."""
    asked = telling_words(words)
    outright = [
        NameMatch(name.rows, _PLACE_BONUS * (len(asked) / len(name.words)) ** 0.5, 0)
        for name in names.sharing(asked)
        if asked <= name.words and len(name.rows) < library_size
    ]
    return outright or name_matches(names, "", words, library_size)


def name_bonuses(found: Sequence[NameMatch], rows: Rows, place_weights: Vectors | float = 1) -> Vectors:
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
