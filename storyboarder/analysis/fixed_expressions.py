"""Finds fixed expressions, such as "in front of" and "flat on her back", which are read as one word."""

import functools
from collections.abc import Sequence
from typing import Literal, NamedTuple

from storyboarder.analysis.lexicon import attitude_phrases, verb_words
from storyboarder.analysis.words import ARTICLES, FUNCTION_WORDS, POSSESSIVES, REFLEXIVES, Word

_PREPOSITIONS = {
    "in front of": "opposite",
    "on top of": "on",
    "across from": "opposite",
    "next to": "beside",
    "close to": "beside",
    "out of": "out of",
    "away from": "away from",
    "instead of": "without",
    "except for": "except",
    "apart from": "except",
    "on to": "onto",
    "in back of": "behind",
    "with back to": "back to",
    "back turned to": "back to",
    "ahead of": "ahead of",
    "along with": "with",
    "together with": "with",
}
_LEFT_OUT = (ARTICLES - {"each", "no"}) | POSSESSIVES | {"'s"}
_LONGEST = 7  # In words.


class FixedExpression(NamedTuple):
    """What some words in a row amount to."""

    kind: Literal["preposition", "adverb"]
    word: Word
    length: int  # In words.


def fixed_expression(words: Sequence[Word], start: int) -> FixedExpression | None:
    """The longest that begins at that index."""
    found, phrases = None, [""]
    if words[start].lower in _LEFT_OUT or words[start].is_name:
        return None
    for end, word in enumerate(words[start : start + _LONGEST], start + 1):
        if word.lower in _LEFT_OUT:
            continue
        forms = ("self",) if word.lower in REFLEXIVES else word.noun_forms
        phrases = [
            longer for phrase in phrases for form in forms if (longer := f"{phrase} {form}".strip()) in _starts()
        ]
        for phrase in reversed(phrases):  # The words as written win, so that "on her feet" is not "on foot".
            if phrase in _PREPOSITIONS:
                found = FixedExpression("preposition", _as_word(_PREPOSITIONS[phrase]), end - start)
            elif phrase in _adverbs() and not _goes_on(words, end) and not _is_literal(phrase, words[end]):
                found = FixedExpression("adverb", _as_word(phrase), end - start)
        if not phrases:
            break
    return found


def _goes_on(words: Sequence[Word], end: int) -> bool:
    """There is no one lying down in "on the back seat" or "on the back of a horse"."""
    following = words[end]
    is_word = not (following.is_punctuation or following.is_name or following.lower in FUNCTION_WORDS)
    is_open = words[end - 2].lower in ARTICLES or words[end - 1].lower in ("first", "last")
    is_a_part = following.lower == "of" and words[end - 2].lower != "far"
    return is_a_part or (is_word and is_open and following.tag in ("NN", "JJ", ""))


def _is_literal(phrase: str, following: Word) -> bool:
    """Real tables are "turned over"."""
    return phrase in verb_words().sayings and following.lower in ("over", "upside", "upside down", "to", "towards")


def _as_word(phrase: str) -> Word:
    return Word(phrase, (phrase,))


@functools.cache
def _adverbs() -> frozenset[str]:
    return verb_words().adverbials.union(attitude_phrases(), verb_words().sayings)


@functools.cache
def _starts() -> frozenset[str]:
    """Each expression's first word, its first two, and so on."""
    phrases = [phrase.split() for phrase in (*_PREPOSITIONS, *_adverbs())]
    return frozenset(" ".join(words[:count]) for words in phrases for count in range(1, len(words) + 1))
