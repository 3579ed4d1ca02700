"""Reads the words that name a piece only when it is put to use. "The staff" are people until someone carries it."""

from storyboarder.analysis.beats import Thing
from storyboarder.analysis.clause import Clause
from storyboarder.analysis.lexicon import piece_phrases, piece_phrases_by_use, vocabulary
from storyboarder.analysis.meanings import Meaning
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.scene import SceneState
from storyboarder.analysis.things import can_be_held
from storyboarder.analysis.words import phrase_ending

_HANDLING_ACTS = ("take", "give", "throw", "put down", "put away")
_HANDLING_VERBS = frozenset("rock nurse swaddle fill blow ring coil uncoil twirl crack wring smoke light peel".split())


def things_in_use(clause: Clause, meaning: Meaning, scene: SceneState) -> dict[NounPhrase, Thing]:
    """Once such a piece is on the set, its word goes on meaning it."""
    found = {}
    for noun in (*clause.nouns(), *clause.remarks):
        phrase = phrase_ending(noun.words, piece_phrases_by_use())
        if phrase is None or noun.name or noun.article in ("no", "any") or phrase_ending(noun.words, piece_phrases()):
            continue
        piece = piece_phrases_by_use()[phrase]
        is_used = _is_handled(noun, clause, meaning) if can_be_held(piece) else _is_sat_on(noun, clause, meaning)
        is_used |= noun.article in ("a", "an") and not (noun.of or noun.role) and noun in clause.subjects
        if (
            (is_used and (noun.article or noun.owner or noun in clause.remarks))
            or piece in scene.things
            or scene.holder_of(piece)
        ):
            found[noun] = Thing(piece)
    return found


def _is_handled(noun: NounPhrase, clause: Clause, meaning: Meaning) -> bool:
    if meaning.act_phrase == "take" and noun.article == "a" and not clause.complements:  # As in "takes a bow".
        return False
    if noun in clause.objects[-1:]:  # In "gives the baby a bottle", the baby stays where it is.
        return not (meaning.acts.isdisjoint(_HANDLING_ACTS) and _HANDLING_VERBS.isdisjoint(clause.verb_forms))
    if "take" in meaning.acts and noun in clause.after(*meaning.act_phrase.split()[1:]):  # "Leafs through a form".
        return True
    if noun in clause.remarks:  # As in "Ann walks in, her badge raised".
        return clause.verb is not None and not noun.head.is_plural
    holds = {"arm", *vocabulary().hands}
    return (
        any(not holds.isdisjoint(other.head.noun_forms) for other in clause.after("in"))
        or (noun in clause.after("with") and (noun.is_indefinite or bool(noun.role or noun.owner)))
        or (noun in clause.after("on") and "lean" in clause.verb_forms)
        or (noun in clause.after("from") and meaning.pose == "drink")
    )


def _is_sat_on(noun: NounPhrase, clause: Clause, meaning: Meaning) -> bool:
    return noun in clause.after("on", "onto", "in", "into") and not (noun.of or meaning.is_idiom)
