"""Folder names and embedded keywords, as words by which pictures can be found."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from storyboarder.story.vocabulary import words_for

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]{2,}")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
_SERIAL = re.compile(r"[^\W_]*\d[a-z]+\d[^\W_]*", re.IGNORECASE)  # Such as a digest, whose letters spell nothing.
_FILING = """the an of and at in on to for from with by my our
    album all archive backup batch camera card clip copy dcim desktop download dump edit export favorite favourite file
    final folder footage image img jpeg jpg library loc location media misc new original other photo pic picture proxy
    raw recce ref reference roll rush scout scouting select set shoot shot still take temp test tmp unsorted video
    jan feb mar apr may jun jul aug sep sept oct nov dec january february march april june july august september
    october november december"""


def _stems(text: str) -> set[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    words = _WORD.findall(_CAMEL_CASE.sub(" ", _SERIAL.sub(" ", plain)).casefold())
    return {re.sub(r"(?<=..)(?:(?<=ch|sh)es|(?<!s)s)$", "", word) for word in words}


_EMPTY_WORDS = _stems(_FILING) | words_for("int", "ext", "inside", "outside", "scene", "day", "night")


def telling_words(text: str) -> frozenset[str]:
    """The words that could name a place or a subject, without case, accents, numbers or plural endings."""
    return frozenset(_stems(text) - _EMPTY_WORDS)


class Name(NamedTuple):
    """A folder's name or a keyword, and the rows of the pictures that have it."""

    words: frozenset[str]
    rows: NDArray[np.int64]


class Names:
    """Finds a library's names by their words."""

    def __init__(self, rows_by_text: Mapping[str, Sequence[int]] = {}):
        merged: dict[frozenset[str], list[int]] = defaultdict(list)
        for text, rows in rows_by_text.items():
            merged[telling_words(text)] += rows
        self._by_word: dict[str, list[Name]] = defaultdict(list)
        for words, rows in merged.items():
            name = Name(words, np.unique(rows))
            for word in words:
                self._by_word[word].append(name)

    def sharing(self, words: frozenset[str]) -> list[Name]:
        """The names that have any of these words."""
        return [*{name.words: name for word in sorted(words) for name in self._by_word.get(word, ())}.values()]
