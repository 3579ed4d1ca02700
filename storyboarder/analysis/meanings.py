"""Looks a clause up in the verb lexicon."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar, cast

from storyboarder.analysis.activity_finder import find_activity, find_stroke
from storyboarder.analysis.clause import Clause
from storyboarder.analysis.lexicon import (
    act_phrases,
    attitude_phrases,
    by_phrase,
    contact_phrases,
    piece_phrases,
    piece_phrases_by_use,
    pose_phrases,
    verb_words,
    vocabulary,
)
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.word_lists import Act, Activity
from storyboarder.analysis.words import DENIALS, REFLEXIVES, Word, phrase_ending
from storyboarder.stage.posing.library import poses
from storyboarder.stage.staging import Expression

Value = TypeVar("Value")
_FEELINGS_AS_VERBS_ONLY = frozenset("wave miss love beam bark swallow gulp freeze narrow faint cheer hiss nap".split())

_HANDLING = frozenset(("take", "put down", "put away", "give"))
_LITERAL_WITH_A_THING = ("hang back", "hang up", "give up", "give away")
PATHS = ("across", "along", "through", "toward", "towards", "past", "up", "down", "into", "out of", "away from")
_WAYS = frozenset("along past uphill downhill upstairs downstairs indoors onward onwards ashore".split())


class Meaning(NamedTuple):
    """What the lexicon says of a clause. Whether it applies depends on who and what the clause's nouns are."""

    pose: str | None = None
    pose_phrase: str = ""  # The phrase that gave the pose.
    contact: str | None = None
    contact_phrase: str = ""
    acts: frozenset[Act] = frozenset()
    act_phrase: str = ""
    expression: Expression | None = None
    is_idiom: bool = False
    attitude: str | None = None  # The pose that an expression such as "on her knees" gives, whatever the verb.
    activity: Activity | None = None  # With one, the clause has no pose, contact or acts of its own.
    activity_phrase: str = ""


def meaning_of(clause: Clause, location: str = "") -> Meaning:
    """With a `location`, "shoots" on a football pitch is football."""
    phrases = list(dict.fromkeys(phrases_of(clause)))
    idiom = next((at for at, phrase in enumerate(phrases) if _is_idiom(phrase, clause)), None)
    phrases = phrases if idiom is None else phrases[: idiom + 1]
    pose_phrase, pose = _first(phrases, pose_phrases())
    contact_phrase, contact = _first(phrases, contact_phrases())
    act_phrase, acts = _first(phrases, act_phrases())
    if acts and not clause.objects and " " not in act_phrase and not clause.is_passive:
        acts -= _HANDLING  # To stand a bottle somewhere is to put it down, but to stand is not.
    feeling = _first(phrases, _expression_phrases())[1]
    nouns = [*clause.remarks, *clause.objects, *clause.after("in", "with", "into"), *clause.subjects]
    described = [word for noun in nouns if _may_show_feeling(noun, clause) for word in noun.words]
    adverbs = [Word(particle, (particle,)) for particle in clause.particles]
    expression = feeling or expression_in([*described, *adverbs], with_verbs=False)
    rivals = (pose_phrase, contact_phrase, act_phrase)
    if found := find_stroke(clause, phrases, location) or find_activity(clause, phrases, rivals):
        return Meaning(expression=expression, activity=found[0], activity_phrase=found[1])
    if pose_phrase == "go down" and clause.after("down", "to", "into", "toward", "towards"):
        pose = "walk"
    attitude = _first(clause.particles, attitude_phrases())[1]
    if idiom is None and not (pose or contact or acts or feeling) and _follows_a_path(clause, phrases):
        pose = "walk"
    if pose and poses()[pose].posture in ("moving", "airborne") and _goes_nowhere(clause):
        return Meaning(expression=expression, is_idiom=True)
    return Meaning(
        pose,
        pose_phrase,
        contact,
        contact_phrase,
        acts or frozenset(),
        act_phrase,
        expression,
        idiom is not None,
        attitude,
    )


def expression_in(words: Sequence[Word], with_verbs: bool = True) -> Expression | None:
    if any(word.lower in DENIALS for word in words):
        return None
    forms = (form for word in words if not word.is_name for form in word.forms)
    return _first([f for f in forms if with_verbs or f not in _FEELINGS_AS_VERBS_ONLY], _expression_phrases())[1]


@functools.cache
def _expression_phrases() -> dict[str, Expression]:
    return cast(
        dict[str, Expression], by_phrase({str(name): words for name, words in vocabulary().expressions.items()})
    )


def _is_idiom(phrase: str, clause: Clause) -> bool:
    """To "dig in" is one, but to dig in the garden is not."""
    if phrase in _LITERAL_WITH_A_THING and any(map(_may_be_a_piece, clause.objects)):
        return False
    ending = phrase.partition(" ")[2]
    return phrase in verb_words().idioms and (ending not in ("in", "on", "over") or ending in clause.particles)


def _may_be_a_piece(noun: NounPhrase) -> bool:
    is_listed = any(phrase_ending(noun.words, known) for known in (piece_phrases(), piece_phrases_by_use()))
    return noun.pronoun == "it" or (is_listed and bool(noun.article or noun.owner))


def _goes_nowhere(clause: Clause) -> bool:
    """Nobody moves in "walked right into that" or "runs into trouble"."""
    ends = [noun.head.noun_forms for noun in clause.after("into", "to", "through", "out of", "from", "at")]
    return bool(ends) and not any(map(vocabulary().abstract.isdisjoint, ends))


def _follows_a_path(clause: Clause, phrases: Sequence[str]) -> bool:
    """English makes a verb of motion out of almost any verb, as in "she squelches across the field"."""
    is_known = clause.is_copula or clause.is_passive or not verb_words().vague.isdisjoint(phrases)
    has_object = any(noun.article or noun.owner or noun.is_person for noun in clause.objects)
    paths = [noun for noun in clause.after(*PATHS) if not noun.is_body_part and not noun.pronoun]
    return not (is_known or has_object) and bool(paths or not _WAYS.isdisjoint(clause.particles))


def _may_show_feeling(noun: NounPhrase, clause: Clause) -> bool:
    """A "sad smile" and "in tears" do. A "dead plant" and an "angry customer" say nothing of the subject."""
    if noun in clause.subjects:
        return noun.is_person or noun.is_body_part or noun.head.lower == "tears"
    return not noun.is_person and (noun.is_body_part or expression_in([noun.head], with_verbs=False) is not None)


def _first(phrases: Sequence[str], table: Mapping[str, Value]) -> tuple[str, Value | None]:
    return next(((phrase, table[phrase]) for phrase in phrases if phrase in table), ("", None))


def phrases_of(clause: Clause) -> Iterator[str]:
    """The phrases that the clause might be listed under, the most particular first."""
    objects = [form for noun in clause.objects[:2] for form in _heads(noun)]
    links = [c.preposition for c in clause.complements[:3] if c.host not in clause.remarks]
    linked = [f"{c.preposition} {form}" for c in clause.complements[:3] for form in _heads(c.noun)]
    particles = clause.particles[:3]
    endings = [
        *(f"{noun} {rest}" for noun in objects for rest in (*linked, *links, *particles)),
        *(f"{particle} {rest}" for particle in particles for rest in (*objects, *linked, *links)),
        *objects,
        *linked,
        *particles,
        *([] if any(noun.article or noun.owner or noun.pronoun for noun in clause.objects) else links),
    ]
    for ending in endings:
        yield from (f"{verb} {ending}" for verb in clause.verb_forms)
    yield from reversed(clause.verb_forms[:2])
    yield from clause.verb_forms[2:]


def _heads(noun: NounPhrase) -> tuple[str, ...]:
    return ("self",) if noun.pronoun in REFLEXIVES else () if noun.name else noun.head.noun_forms
