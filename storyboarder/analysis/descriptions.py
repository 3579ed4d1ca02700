"""Gives people the looks that a clause describes."""

from collections.abc import Callable, Sequence

from storyboarder.analysis.clause import Clause
from storyboarder.analysis.lexicon import first_names, people_words
from storyboarder.analysis.looks import adjective_traits, age_in, costume_in, is_worn, stated_age, worn_traits
from storyboarder.analysis.meanings import Meaning
from storyboarder.analysis.names import first_name_of
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.roster import BUILDS, NARRATOR, Roster

_CLOTHES = ("outfit", "hat", "top")
_CHANGING = frozenset("put don pull change slip".split())
_SHEDDING = frozenset("take pull shrug peel slip throw".split())
_AGE_LINKS = ("at", "of", "in", "about", "around")  # As in "At ten, Ann", "a man of fifty" and "in her sixties".


def describe(
    clause: Clause, meaning: Meaning, roster: Roster, people: Callable[[Sequence[NounPhrase]], list[str]]
) -> None:
    """`people` says who on the set some nouns stand for."""
    if clause.is_denied or clause.is_unreal:
        return
    subjects = people([noun for noun in clause.subjects if noun.is_person])
    is_a_change = not _CHANGING.isdisjoint(clause.verb_forms) or "now" in clause.particles
    for preposition, noun, host in clause.complements:
        is_on_them = preposition == "in" or (preposition == "with" and not (host and host.pronoun))
        is_on_them |= preposition == "into" and is_a_change
        is_on_them &= not (clause.objects and not (host and host.is_person) and _is_put_in_it(clause, meaning))
        wearers = people([host] if host else []) or subjects
        for name in wearers if is_on_them and is_worn(noun) else ():
            _dress(roster, name, noun, is_a_change)
        if preposition in _AGE_LINKS and (age := age_in(noun)) and _gives_an_age(preposition, noun, host):
            for name in wearers:
                roster.tell_age(name, age)
    for noun in clause.nouns() if len(subjects) == 1 else ():  # In "The doctor hugs her parents", she is a woman.
        is_kin = noun.role in (*people_words().companions, "parents") and noun not in clause.subjects
        is_alone = len(roster.recent) == 1  # Then nothing can be anyone else's.
        build = BUILDS.get(noun.owner.pronoun) if noun.owner and (is_kin or is_alone) else None
        is_unknown = roster.records[subjects[0]].role != NARRATOR and first_name_of(subjects[0]) not in first_names()
        if build and is_unknown:
            roster.records[subjects[0]].implied.setdefault("build", build)
    is_being = clause.is_copula or "turn" in clause.verb_forms
    is_shed = "remove" in clause.verb_forms or (
        "off" in clause.particles and not _SHEDDING.isdisjoint(clause.verb_forms)
    )
    for name in subjects:
        for noun in clause.objects if is_shed else ():
            _undress(roster, name, noun)
        for noun in clause.objects if "wear" in meaning.acts or "have" in clause.verb_forms else ():
            _dress(roster, name, noun, is_a_change)
        for noun in [*clause.remarks, *(clause.objects if is_being else ())]:
            if noun.role and noun.article != "no" and not noun.head.is_plural and noun in clause.objects:
                if clause.is_copula:
                    roster.describe_as(name, noun)
            elif age := age_in(noun) or ("" if noun.role else stated_age(noun)):
                roster.tell_age(name, age)
            elif not (noun.article or noun.owner) and len(noun.words) < 4:
                is_adjective = bool(adjective_traits(noun.words[-1:])) or is_worn(noun)
                roster.describe(name, adjective_traits(noun.words) if is_adjective else {})


def _is_put_in_it(clause: Clause, meaning: Meaning) -> bool:
    """Nobody is dressed by "carries it in his hat"."""
    return bool(meaning.acts & {"take", "put down", "put away"}) and any(noun.owner for noun in clause.after("in"))


def _dress(roster: Roster, name: str, noun: NounPhrase, is_a_change: bool) -> None:
    """What someone wears when they are first seen is what they usually do. Anything else is for the scene."""
    record, traits, costume = roster.records[name], worn_traits(noun.words), costume_in(noun.words)
    if [word.lower for word in noun.words] == ["uniform"] and "outfit" in record.implied:
        return  # It is that of their job.
    is_first = record.first_scene is None or (record.first_scene == roster.scene and not is_a_change)
    if costume or not is_first or ("outfit" in traits and "outfit" in record.traits):
        clothes = {trait: traits.pop(trait) for trait in _CLOTHES if trait in traits} | costume
        record.costume = clothes if "outfit" in clothes else record.costume | clothes
    roster.describe(name, traits)


def _undress(roster: Roster, name: str, noun: NounPhrase) -> None:
    traits = worn_traits(noun.words)
    if "hat" in traits:
        roster.records[name].costume["hat"] = "none"
    elif traits.get("outfit") in ("coat", "jacket", "apron"):
        roster.records[name].costume["outfit"] = "shirt"


def _gives_an_age(preposition: str, noun: NounPhrase, host: NounPhrase | None) -> bool:
    """A bare number after "at" is as likely to be a time."""
    if preposition == "in":
        return noun.owner is not None and noun.head.lower.endswith("s")
    if preposition == "at":
        return noun.words[0].lower in ("age", "aged") or (age_in(noun) or "child") not in ("small child", "child")
    return host is not None and host.is_person and not host.head.is_plural
