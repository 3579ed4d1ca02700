"""The units that a sentence is divided into."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from storyboarder.analysis.lexicon import vocabulary
from storyboarder.analysis.listed_nouns import names_an_animal
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.words import Word

Kind = Literal["noun", "verb", "auxiliary", "denial", "preposition", "adverb", "comma", "and", "subordinator", "who"]


class Chunk(NamedTuple):
    """One unit of a sentence."""

    kind: Kind
    word: Word
    noun: NounPhrase | None = None


def with_portions_joined(chunks: Sequence[Chunk]) -> list[Chunk]:
    """Makes one phrase of "a cup of tea", whose head is the cup, and of "a pile of books", whose head is the books."""
    joined: list[Chunk] = []
    for chunk in chunks:
        first = joined[-2].noun if len(joined) > 1 and joined[-1].word.lower == "of" else None
        if not (first and chunk.noun):
            joined.append(chunk)
            continue
        joined.pop()
        is_of_a_person = first.is_body_part and chunk.noun.is_person
        is_a_portion = not vocabulary().portions.isdisjoint(first.head.noun_forms)
        is_a_portion |= first.head.lower == "family" and names_an_animal(chunk.noun.words)
        if is_a_portion and not is_of_a_person:
            chunk.noun.article = chunk.noun.article or first.article
            if first.head.lower in vocabulary().numbers:
                chunk.noun.words.insert(0, first.head)
            joined[-1] = chunk
        elif is_of_a_person:
            first.owner = chunk.noun
        else:
            first.of = first.of or chunk.noun
    return joined
