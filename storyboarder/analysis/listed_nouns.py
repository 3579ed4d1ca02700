"""Whether some words end in a noun that the lexicon has: a piece, a set or a role."""

from collections.abc import Sequence

from storyboarder.analysis.lexicon import (
    piece_phrases,
    piece_rests,
    roles,
    set_phrases,
)
from storyboarder.analysis.words import Word, phrase_ending


def names_an_animal(words: Sequence[Word]) -> bool:
    phrase = phrase_ending(words, piece_phrases())
    return phrase is not None and piece_rests()[piece_phrases()[phrase]] == "animal"


def is_listed_noun(words: Sequence[Word]) -> bool:
    return any(phrase_ending(words, table) for table in (piece_phrases(), set_phrases(), roles()))


def is_listed_compound(words: Sequence[Word]) -> bool:
    return any(" " in (phrase_ending(words, table) or "") for table in (piece_phrases(), set_phrases(), roles()))
