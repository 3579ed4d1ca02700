"""Tells whether a beat is about more than its people, so that the camera does not close in on a face and miss it."""

from collections.abc import Sequence

from storyboarder.analysis.beats import Interest
from storyboarder.analysis.clause import Clause
from storyboarder.analysis.lexicon import people_words, place_words, set_phrases, vocabulary
from storyboarder.analysis.meanings import expression_in, meaning_of
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.places import is_hint
from storyboarder.analysis.topics import is_an_occasion, spoken_of
from storyboarder.analysis.words import phrase_ending

_TAKING_IN = frozenset("enjoy love admire explore tour photograph".split())


def interest_of(clauses: Sequence[Clause]) -> Interest:
    real = [clause for clause in clauses if not (clause.is_unreal or clause.is_denied)]
    subjects = [noun for clause in real for noun in clause.subjects]
    if subjects and subjects[0].head.lower in people_words().crowds:
        return "crowd"
    if real and all(_is_of_a_view(clause) or (clause is not real[0] and not _has_business(clause)) for clause in real):
        return "view"
    return "business" if any(map(_has_business, real)) else "people"


def _is_of_a_view(clause: Clause) -> bool:
    """As in "The walls were high", "She gazes at the sea" and "He was awed by the towers"."""
    meaning = meaning_of(clause)
    if not any(noun.is_person for noun in clause.subjects):
        return any(map(_is_scenery, clause.subjects or clause.objects))
    is_taking_in = "look" in meaning.acts or not _TAKING_IN.isdisjoint(clause.verb_forms)
    seen = [*clause.objects, *clause.after("at", "over", "across")] if is_taking_in else []
    return any(map(_is_scenery, [*seen, *(clause.after("by", "at") if meaning.expression else ())]))


def _has_business(clause: Clause) -> bool:
    """Whether someone deals with a thing, which a close-up would leave out."""
    unseen = spoken_of(clause)
    nouns = [*([] if clause.is_copula else clause.objects), *clause.after("at", "into", "over", "under", "through")]
    return any(
        (noun.article or noun.owner)
        and not (noun.is_person or noun.is_body_part or noun in unseen or expression_in([noun.head]))
        and vocabulary().measures.isdisjoint(noun.head.noun_forms)
        and place_words().intangible.isdisjoint(noun.head.noun_forms)
        for noun in nouns
    )


def _is_scenery(noun: NounPhrase) -> bool:
    phrase = phrase_ending(noun.words, set_phrases())
    is_a_place = bool(phrase and (not is_hint(phrase) or is_an_occasion(phrase))) and not noun.is_person
    return is_a_place or not place_words().scenery.isdisjoint(noun.head.noun_forms)
