"""Tells where a story is from its occasion, its people and its things, when it does not say."""

import functools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from storyboarder.analysis.clause import Clause
from storyboarder.analysis.lexicon import place_words, set_phrases, topics
from storyboarder.analysis.meanings import meaning_of, phrases_of
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.places import is_hint
from storyboarder.analysis.word_lists import Topic
from storyboarder.analysis.words import phrase_ending, phrases_in
from storyboarder.stage.scenery.library import NEUTRAL_GROUND, NEUTRAL_ROOM
from storyboarder.stage.staging import Time

Clauses = Sequence[Clause]  # Those of one beat.

BEATS_AHEAD = 4  # So many later beats have a say in where this one is.
_STRONG, _LIKELY = 3.0, 1.0  # What a clue is worth.
_TO_DRESS = 1.4  # More than one likely clue.
_SPOKEN_OF = 0.45  # The share of that which is left if it is only spoken of.
_MODIFYING = 0.3  # Or if it only says what kind of thing something is, as in "beach towel".
_FADING = 0.68  # The share of that which is left for each beat further on.
_ELSEWHERE = ("after", "before", "since", "until", "without", "than", "from")


class Clue(NamedTuple):
    """A phrase, and a set that it points to."""

    phrase: str
    set: str
    weight: float
    is_occasion: bool = False


def likeliest(beats: Sequence[Clauses], least: float = _LIKELY) -> str:
    """Where the first of these beats is, by all that they mention. It is empty if too little points anywhere."""
    hinted = _scores(beats)
    scores = dict(hinted)
    for name, weight in _named(beats).items():  # A wedding with a church in it is held in the church.
        held = (other for other in hinted if other == name or (topics()[other].occasions and will_do(name, other)))
        scores[name] = weight + (max(map(hinted.__getitem__, held), default=0) if weight >= _LIKELY else 0)
        scores[name] = max(scores[name], hinted.get(name, 0))
    enough = [name for name in scores if scores[name] >= least]
    best = max(enough, key=lambda name: (name != NEUTRAL_GROUND, scores[name]), default="")
    return best and dressed(best, beats)


def dressed(location: str, beats: Sequence[Clauses]) -> str:
    """The set that these beats make of a plain one, as a parade makes a parade route of a street."""
    scores = _scores(beats)
    while fitting := [name for name in scores if location in topics()[name].instead_of and scores[name] >= _TO_DRESS]:
        location = max(fitting, key=scores.__getitem__)
        del scores[location]
    return location


def called_for(clauses: Clauses, here: str) -> str:
    """The set that this beat cannot do without. It is empty if `here` will do."""
    moving = (clause for clause in clauses if _is_real(clause) and "here" not in clause.particles)
    clues = {clue for clause in moving for clue in _present(clause)}
    at_home = {clue.phrase for clue in clues if will_do(here, clue.set)}
    scores = _totals({clue: clue.weight for clue in clues if clue.phrase not in at_home})
    best = max(scores, key=scores.__getitem__, default="")
    least = 2 * _LIKELY if here in (NEUTRAL_ROOM, NEUTRAL_GROUND) else _STRONG
    return best if best and scores[best] >= least else ""


def will_do(here: str, wanted: str) -> bool:
    """Whether what belongs on the `wanted` set can be played `here`."""
    return here == wanted or here in topics().get(wanted, Topic()).also or stands_for(here, wanted)


def stands_for(here: str, plain: str) -> bool:
    return plain in topics().get(here, Topic()).instead_of


def usual_time(location: str) -> Time | None:
    return topics().get(location, Topic()).time


def draws_a_crowd(location: str, beats: Sequence[Clauses]) -> bool:
    """Whether an occasion is being held there. One in a private house has only the people who are mentioned."""
    clauses = [clause for beat in beats for clause in beat]
    attended = (
        clue for clause in filter(_is_real, clauses) for clue in _present(clause) if will_do(location, clue.set)
    )
    own = (clue for clause in clauses for clue, _ in _clues_in(clause) if clue.set == location)
    return location not in place_words().private and any(clue.is_occasion for clue in (*attended, *own))


def is_an_occasion(phrase: str) -> bool:
    return any(clue.is_occasion for clue in _clues().get(phrase, ()))


def is_a_clue(noun: NounPhrase) -> bool:
    return phrase_ending(noun.words, _clues()) is not None


def spoken_of(clause: Clause) -> list[NounPhrase]:
    """Its nouns that are somewhere else: all that follow "tells her about", or "a painting of"."""
    meaning, words = meaning_of(clause), place_words()
    is_looking = "look" in meaning.acts or not {"show", "hold", "find", "hang"}.isdisjoint(clause.verb_forms)

    def depicts(noun: NounPhrase | None) -> bool:
        forms = noun.head.noun_forms if noun else ()
        return not words.depictions.isdisjoint(forms) or (is_looking and not words.photographs.isdisjoint(forms))

    is_imagined = "imagine" in meaning.acts and words.at_hand.isdisjoint(clause.verb_forms)
    is_imagined |= "show" in clause.verb_forms and not any(noun.is_person for noun in clause.subjects)
    told = [*clause.objects] if is_imagined else []  # Whatever hangs on one of these is told of too.
    elsewhere = []
    for preposition, noun, host in clause.complements:
        is_a_topic = preposition in ("about", "like") or (
            preposition == "of" and (is_imagined or "address" in meaning.acts)
        )
        if (
            is_a_topic
            or (host in told and not (host and host.pronoun))
            or (depicts(host) and _follows(preposition, host))
        ):
            told.append(noun)
        elif preposition in _ELSEWHERE or (preposition == "for" and words.attending.isdisjoint(clause.verb_forms)):
            elsewhere.append(noun)
    unseen = [*told, *elsewhere, *(noun for noun in clause.nouns() if noun.article == "no")]
    return [*unseen, *(noun.of for noun in clause.nouns() if noun.of and (noun in unseen or depicts(noun)))]


def _follows(preposition: str, depiction: NounPhrase | None) -> bool:
    """A "ticket to the coast" and a "photo of Ann on the beach" run on elsewhere. A "map in the attic" is there."""
    return preposition == "to" or bool(depiction and depiction.of)


def _is_real(clause: Clause) -> bool:
    """There is still a beach in "the beach is not calm"."""
    return not (clause.is_unreal or (clause.is_denied and not (clause.is_copula and clause.objects)))


def _scores(beats: Sequence[Clauses]) -> dict[str, float]:
    """A phrase counts in full where it is worth most, and for less wherever else it comes."""
    mentions = defaultdict[Clue, list[float]](list)
    for ahead, beat in enumerate(beats):
        for clause in beat:
            unseen = spoken_of(clause)
            for clue, noun in _clues_in(clause):
                mentions[clue].append(_FADING**ahead * (1 if _is_real(clause) and noun not in unseen else _SPOKEN_OF))
    return _totals({clue: clue.weight * (max(shares) + sum(shares)) / 2 for clue, shares in mentions.items()})


def _totals(worth: dict[Clue, float]) -> dict[str, float]:
    totals = defaultdict[str, float](float)
    for clue in sorted(worth):  # In order, so that a tie always goes the same way.
        totals[clue.set] += worth[clue]
    return totals


def _named(beats: Sequence[Clauses]) -> dict[str, float]:
    """The places that they name in passing."""
    named: dict[str, float] = {}
    for ahead, beat in enumerate(beats):
        for clause in beat:
            unseen = spoken_of(clause)
            for noun in _nouns(clause):
                for end, phrase in phrases_in(noun.words, set_phrases()):
                    if is_hint(phrase) or phrase in _clues() or noun.role:
                        continue
                    share = 1 if _is_real(clause) and noun not in unseen else _SPOKEN_OF
                    share *= _FADING**ahead * (1 if end == len(noun.words) - 1 else _MODIFYING)
                    name = "beach" if set_phrases()[phrase] == "sea" else set_phrases()[phrase]
                    named[name] = max(named.get(name, 0), share * _STRONG)
    return named


def _present(clause: Clause) -> Iterator[Clue]:
    """Its clues to where it is itself. To plan a wedding, or to buy a wedding dress, is not to be at one."""
    unseen, attending = spoken_of(clause), place_words().attending
    venues = [*clause.after("at", "to", "during", "into", "in", "for"), *clause.remarks]
    if not attending.isdisjoint(clause.verb_forms) or clause.is_copula:
        venues += [*clause.objects, *([] if clause.is_copula and clause.complements else clause.subjects)]
    for clue, noun in _clues_in(clause):
        is_attended = noun is not None and noun in venues and phrase_ending(noun.words, _clues()) == clue.phrase
        is_attended |= clue.set == "fireworks display"  # They are seen wherever they are mentioned.
        if noun not in unseen and (is_attended or not clue.is_occasion):
            yield clue


def _clues_in(clause: Clause) -> Iterator[tuple[Clue, NounPhrase | None]]:
    for noun in _nouns(clause):
        for _, phrase in phrases_in(noun.words, _clues()):
            yield from ((clue, noun) for clue in _clues()[phrase])
    if deed := next((f"to {verb}" for verb in phrases_of(clause) if f"to {verb}" in _clues()), None):
        yield from ((clue, None) for clue in _clues()[deed])


def _nouns(clause: Clause) -> Iterator[NounPhrase]:
    for noun in (*clause.nouns(), *clause.remarks):
        yield from (part for part in (noun, noun.of, noun.owner, *noun.descriptions) if part)


@functools.cache
def _clues() -> dict[str, list[Clue]]:
    table: dict[str, list[Clue]] = {}
    for name, topic in topics().items():
        for phrase in topic.occasions | topic.sure | topic.likely:
            weight = _LIKELY if phrase in topic.likely else _STRONG
            table.setdefault(phrase, []).append(Clue(phrase, name, weight, phrase in topic.occasions))
    return table
