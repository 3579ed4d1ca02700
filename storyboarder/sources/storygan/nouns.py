"""Finds the nouns for places and things in a beat, including those that the analysis has no word for."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from storyboarder.analysis.clause import Clause
from storyboarder.analysis.clause_finder import clauses_of
from storyboarder.analysis.cues import directions_in
from storyboarder.analysis.lexicon import piece_phrases, set_phrases, vocabulary
from storyboarder.analysis.meanings import meaning_of
from storyboarder.analysis.names import mark_names
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.word_lists import listed
from storyboarder.analysis.words import Word, phrase_ending, sentences_of
from storyboarder.errors import StoryboarderError
from storyboarder.inference import english

Kind = Literal["place", "thing"]
_HANDLING = frozenset(("take", "put down", "put away", "give", "throw"))
_ABSTRACT_ENDINGS = (
    "ness",
    "tion",
    "sion",
    "ity",
    "ence",
    "ance",
    "ment",
    "ship",
    "hood",
    "ism",
    "cess",
    "mony",
    "ing",
)
_ABSTRACT = frozenset(
    listed(
        "idea, thing, story, event, problem, opportunity, series, area, middle, background, foreground, midst, "
        "meantime, past, future, world, sky, sunlight, moonlight, dark, gloom, afternoon, week, weekend, month, year, "
        "spring, autumn, mood, breath, nap, photo, selfie, lesson, role, life, everything, something, nothing"
    )
)


class Noun(NamedTuple):
    """A word for a place or a thing."""

    word: Word
    kind: Kind
    phrase: str  # The whole name that the word ends, such as "crime lab".
    listed_as: str = ""  # The set or the piece that the analysis has for it, if any.


def nouns_in(text: str) -> Iterator[Noun]:
    pipeline = None
    with suppress(StoryboarderError):  # Without it, only the listed nouns are found.
        pipeline = english.load()
    for sentence in sentences_of(directions_in(text).action, pipeline):
        for clause in clauses_of(mark_names(sentence, ())):
            if not (clause.is_unreal or clause.is_denied or meaning_of(clause).is_idiom):
                yield from filter(None, (_classified(noun, clause) for noun in clause.nouns()))


def _classified(noun: NounPhrase, clause: Clause) -> Noun | None:
    if noun.is_person or noun.pronoun or noun.is_body_part:
        return None
    if phrase := phrase_ending(noun.words, piece_phrases()):
        return Noun(noun.head, "thing", phrase, piece_phrases()[phrase])
    if phrase := phrase_ending(noun.words, set_phrases()):
        return Noun(noun.head, "place", phrase, set_phrases()[phrase])
    if not _seems_concrete(noun):
        return None
    is_object, acts = noun in clause.objects, meaning_of(clause).acts
    if noun in clause.after("in", "into", "inside", "at", "aboard", "through") or (is_object and "enter" in acts):
        return None if "look" in acts else Noun(noun.head, "place", noun.head.lower)
    is_brought_on = noun.article in ("a", "an") and (noun in clause.subjects or (is_object and not clause.is_copula))
    return Noun(noun.head, "thing", noun.head.lower) if is_brought_on or (is_object and acts & _HANDLING) else None


def _seems_concrete(noun: NounPhrase) -> bool:
    """The nouns in "takes a look", "in a hurry" and "at the end" are verbs too, as few rare places and things are."""
    head = noun.head
    is_abstract = head.may_be_verb or any(
        form.endswith(_ABSTRACT_ENDINGS) or form in _ABSTRACT or form in vocabulary().measures
        for form in head.noun_forms
    )
    return bool(noun.article or noun.owner) and head.tag.startswith("NN") and not (noun.of or is_abstract)
