"""Tells when a clause fills the background with people."""

from storyboarder.analysis.clause import Clause
from storyboarder.analysis.groups import LARGEST_GROUP
from storyboarder.analysis.lexicon import people_words, set_phrases
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.words import phrase_ending

_MANY = frozenset("many countless numerous lot lots plenty".split())
_FULL = frozenset("packed crowded bustling jammed teeming heaving thronged filled".split())
_SEATING = frozenset(
    "pew stand seat bleacher gallery hall room house place stadium arena church theatre theater".split()
)
_AS_ONE = frozenset("town village city school class office room bar neighborhood neighbourhood".split())
_REACTING = frozenset("laugh cheer applaud clap gasp erupt roar watch stare turn come gather groan".split())


def is_a_crowd(noun: NounPhrase) -> bool:
    """Whether the phrase stands for many people, and for nobody in particular."""
    if noun.name or noun.article == "no":
        return False
    if noun.number is not None and noun.number <= LARGEST_GROUP:
        return False
    is_many = bool(noun.number) or not _MANY.isdisjoint(word.lower for word in noun.words)
    return noun.head.lower in people_words().crowds or (is_many and noun.head.is_plural and bool(noun.role))


def tells_of_a_crowd(clause: Clause, is_script: bool) -> bool:
    """As in "a crowded bar", "the pews are full", "the whole town cheers" and "at the wedding"."""
    if clause.is_denied or clause.is_unreal:
        return False
    heads = {form for noun in clause.subjects for form in noun.head.noun_forms}
    told = (*clause.objects, *clause.remarks)
    said = {clause.verb_forms[0], *(word.lower for noun in told for word in noun.words)}
    is_a_place = bool(heads & _SEATING) or any(phrase_ending(noun.words, set_phrases()) for noun in clause.subjects)
    if is_a_place and (said & _FULL or "full" in said):
        contents = [*clause.after("with", "of"), *(noun.of for noun in told if noun.of)]
        return all(noun.is_person or is_a_crowd(noun) for noun in contents)
    if heads & {*_AS_ONE, "hundred", "thousand", "dozen"} and not _REACTING.isdisjoint(clause.verb_forms):
        return True
    things = (noun for noun in clause.nouns() if not noun.is_person)
    if any(
        word.lower in _FULL - {"packed", "jammed", "heaving", "filled"} for noun in things for word in noun.words[:-1]
    ):
        return True
    is_held = clause.is_copula or not {"have", "throw", "host", "attend", "join", "watch"}.isdisjoint(clause.verb_forms)
    events = [*clause.subjects, *(clause.objects if is_held else ())]
    events += [] if is_script else clause.after("at", "to", "during")  # A script stays where its heading is.
    return any(_head_of(noun) in people_words().gatherings and (noun.article or noun.owner) for noun in events)


def _head_of(noun: NounPhrase) -> str:
    """A time may have run on from it, as in "a concert last night"."""
    words = [word.lower for word in noun.words]
    return words[-3] if len(words) > 2 and words[-2] == "last" else words[-1]
