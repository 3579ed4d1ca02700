"""Looks a clause up among the activities, such as fishing and playing cards."""

import functools
from collections.abc import Collection, Sequence

from storyboarder.analysis.clause import Clause
from storyboarder.analysis.lexicon import activities, verb_words, vocabulary
from storyboarder.analysis.word_lists import Activity
from storyboarder.analysis.words import REFLEXIVES, phrase_ending

_SEVERAL = frozenset("we they couple family everyone group".split())
_PERFORMING = frozenset("play perform jam rehearse".split())


def find_activity(clause: Clause, phrases: Sequence[str], rivals: Collection[str]) -> tuple[Activity, str] | None:
    """With the words that name it. `phrases` are the clause's, of which `rivals` have some other meaning."""
    if clause.is_passive or ("take" in clause.verb_forms and any(noun.of for noun in clause.objects)):
        return None  # Whoever takes a picture of someone is not in it.
    if not _PERFORMING.isdisjoint(clause.verb_forms):
        players = (_by("players").get(form) for noun in clause.subjects for form in noun.head.noun_forms)
        is_particular = any(" " in phrase and phrase in _by("verbs") for phrase in phrases)
        if (played := next(filter(None, players), None)) and not is_particular:
            return played, ""
    if named := _named(clause):
        return named
    has_object = any(
        noun.pronoun not in REFLEXIVES and vocabulary().measures.isdisjoint(noun.head.noun_forms)
        for noun in clause.objects
    )
    has_object |= bool(clause.after("of"))  # As in "plays a round of darts".
    is_joint = len(clause.subjects) > 1 or any(n.head.is_plural or n.head.lower in _SEVERAL for n in clause.subjects)
    is_joint &= not any(noun.head.is_plural or noun.of for noun in clause.objects)  # They take one picture together.
    for phrase in [*(f"{phrase} together" for phrase in phrases if is_joint), *phrases]:
        if phrase in _by("verbs") and (" " in phrase or not has_object):
            return _by("verbs")[phrase], phrase
        if f"{phrase} *" in _by("verbs") and not any(noun.is_person or noun.is_body_part for noun in clause.objects):
            return _by("verbs")[f"{phrase} *"], phrase
        if phrase in rivals and " " in phrase:
            break
    return None


def find_stroke(clause: Clause, phrases: Sequence[str], location: str) -> tuple[Activity, str] | None:
    """The game that is played here, if the clause has one of its strokes."""
    game = sports().get(location)
    if game is None or clause.is_passive or any(noun.is_person for noun in clause.objects):
        return None
    is_of_the_ball = all(noun.pronoun or "ball" in noun.head.lower for noun in clause.objects)
    strokes = (phrase for phrase in phrases if phrase in game.strokes and (" " in phrase or is_of_the_ball))
    return next(((game, stroke) for stroke in strokes if not clause.after("at") or "swing" in stroke), None)


@functools.cache
def sports() -> dict[str, Activity]:
    """By the sets that they are played on."""
    return _by("grounds")


def _named(clause: Clause) -> tuple[Activity, str] | None:
    """As in "does yoga", "goes for a swim" and "plays a game of chess"."""
    nouns = [] if clause.is_copula else [*clause.objects[:1], *(noun.of for noun in clause.objects[:1] if noun.of)]
    if "go" in clause.verb_forms or (clause.is_copula and "out" in clause.particles):
        nouns += clause.after("for", "on")
    for noun in nouns:
        if phrase := phrase_ending(noun.words, _by("nouns")):
            activity = _by("nouns")[phrase]
            if not (activity.light_verbs or verb_words().light).isdisjoint(clause.verb_forms):
                return activity, phrase
    return None


@functools.cache
def _by(kind: str) -> dict[str, Activity]:
    return {phrase: activity for activity in activities().values() for phrase in getattr(activity, kind)}
