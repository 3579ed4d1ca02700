"""The ways in which a sentence names someone or something that is not on the set."""

from collections.abc import Iterator, Sequence

from storyboarder.analysis.clause import Clause, Complement
from storyboarder.analysis.lexicon import set_phrases
from storyboarder.analysis.looks import is_worn
from storyboarder.analysis.meanings import Meaning
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.places import is_inside
from storyboarder.analysis.scene import posture_of
from storyboarder.analysis.things import can_be_held, thing_named
from storyboarder.analysis.words import BE, phrase_ending

PICTURES = frozenset("tv television screen monitor photo photograph picture painting poster portrait video".split())
_USED_AS_NAMES = frozenset("mom mum dad mommy daddy grandma grandpa granny nana grandad".split())
_PANES = frozenset("window windscreen windshield glass porthole peephole blind curtain".split())
_SPOKEN_OF = ("about", "of", "like", "without", "than", "during", "as", "since")  # Whatever follows these is.
_AT_A_PANE = ("on", "against", "behind", "down", "through")  # After these, "the glass" is a window.
_SERVING = frozenset("pour serve open hold play sing dance perform pose".split())
_LOUDSPEAKERS = frozenset("radio intercom loudspeaker loudspeakers speakers comms headset earpiece tannoy".split())
_ABSENT = frozenset("gone away absent missing late nowhere abroad".split())
_OUT_OF_SHOT = frozenset(("unseen", "offscreen", "off screen", "off camera", "offstage", "off stage"))
_SOUNDS = frozenset("sound noise hubbub murmur echo".split())
_SOUNDING = frozenset("shout yell scream call cry sob laugh cough sing argue talk speak bark honk whistle".split())


def unseen_in(sentence: Sequence[Clause]) -> Iterator[NounPhrase]:
    """As in "a man we can't see", "an unseen crowd" and "a baby cries in the next room"."""
    is_listing_sounds = False
    for before, clause in zip([Clause(), *sentence], sentence, strict=False):
        yield from (noun for noun in clause.nouns() if any(word.lower in _OUT_OF_SHOT for word in noun.words[:-1]))
        if clause.is_denied and "see" in clause.verb_forms and any(noun.pronoun == "we" for noun in clause.subjects):
            yield from clause.objects or [n for n in before.nouns() if not (before.verb and n in before.subjects)][-1:]
        if _is_only_heard(clause):
            yield from clause.subjects
        elif is_listing_sounds and clause.verb and clause.verb.tag != "VBZ":  # As in "Street noise, men shouting".
            yield from (noun for noun in clause.subjects if noun.is_indefinite)
        is_listing_sounds |= clause.is_copula and any(_SOUNDS.intersection(n.head.noun_forms) for n in clause.subjects)


def _is_only_heard(clause: Clause) -> bool:
    if clause.is_passive:
        return not {"hear", "overhear", "page"}.isdisjoint(clause.verb_forms)
    said = {*clause.particles, *(noun.head.lower for noun in (*clause.objects, *clause.remarks))}
    rooms = [noun for noun in clause.after("in", "from") if noun.head.lower == "room"]
    is_next_door = any(noun.article == "another" or noun.words[0].lower in ("next", "other") for noun in rooms)
    is_addressed = any(noun.is_person for noun in (*clause.objects, *clause.after("to", "at", "with")))
    is_away = is_next_door or not said.isdisjoint(_OUT_OF_SHOT)
    return is_away and not is_addressed and not _SOUNDING.isdisjoint(clause.verb_forms)


def looks_elsewhere(clause: Clause, meaning: Meaning, location: str, is_watched: bool) -> bool:
    """Whether the rest of the sentence is beyond a window, or in a picture. `is_watched` if anyone is here to see."""
    if not is_inside(location):
        return False
    is_seen = not meaning.pose or not any(noun.is_person for noun in clause.subjects)
    for preposition, noun, host in clause.complements:
        forms, is_fronted = set(noun.head.noun_forms), host is None and not meaning.acts
        if preposition in ("through", "out", "out of", "outside", "beyond") and forms & _PANES:
            is_passing = not is_seen and posture_of(meaning.pose or "") in ("moving", "airborne")
            return "throw" not in meaning.acts and not is_passing
        if preposition in ("on", "in") and forms & PICTURES and is_fronted:
            return True
    is_going = any(noun.name or noun.pronoun for noun in clause.subjects) and "look" not in meaning.acts
    is_going |= not is_watched and any(noun.is_person for noun in clause.subjects)
    return ("outside" in clause.particles or bool(clause.after("outside"))) and not is_going


def denies_presence(clause: Clause, meaning: Meaning) -> bool:
    """As in "Tom never came", "Tom is away" and "Tom calls from the kitchen"."""
    is_from_afar = any(phrase_ending(noun.words, set_phrases()) for noun in clause.after("from"))
    if is_from_afar and not {"call", "shout", "yell", "phone", "ring"}.isdisjoint(clause.verb_forms):
        return True
    is_relayed = any(noun.head.lower in _LOUDSPEAKERS for noun in clause.after("over", "through"))
    if is_relayed and "address" in meaning.acts:
        return True
    said = {*clause.particles, *(noun.head.lower for noun in clause.objects)}
    if clause.is_copula or (clause.verb_forms[0] == "gone" and not BE.isdisjoint(clause.auxiliaries)):
        said.add(clause.verb_forms[0])
        return not said.isdisjoint(_ABSENT) or (clause.is_denied and not said.isdisjoint(("here", "there", "home")))
    return clause.is_denied and (
        "enter" in meaning.acts or not {"answer", "reply", "call"}.isdisjoint(clause.verb_forms)
    )


def is_thought(meaning: Meaning) -> bool:
    return "imagine" in meaning.acts and not (meaning.pose and " " in meaning.pose_phrase)


def is_not_there(complement: Complement, clause: Clause, meaning: Meaning) -> bool:
    preposition, noun, _ = complement
    if preposition in _SPOKEN_OF:
        is_pointed_out = preposition == "like" and noun.article in ("this", "these")
        return not (is_pointed_out or meaning.act_phrase == f"let go {preposition}")
    if is_thought(meaning) and meaning.act_phrase.endswith(f" {preposition}"):  # As in "waits for a bus".
        return True
    if noun.is_person:
        is_called = preposition in ("for", "from", "to") and (is_thought(meaning) or meaning.pose == "phone")
        is_a_sender = preposition in ("for", "from") and bool(noun.name) and not meaning.pose
        is_a_sender &= _SERVING.isdisjoint(clause.verb_forms)
        return is_called or is_a_sender or is_an_office(noun)
    is_clothing = preposition in ("in", "with") and is_worn(noun) and not is_in_hand(noun, clause)
    is_a_pane = preposition in _AT_A_PANE and noun.article == "the" and noun.head.lower == "glass"
    is_an_occasion = preposition in ("after", "before") and not noun.article
    return is_clothing or is_a_pane or is_an_occasion


def is_an_office(noun: NounPhrase) -> bool:
    """Nobody else is there in "stands guard" or "on guard"."""
    is_bare = not (noun.name or noun.article or noun.owner or noun.head.text[0].isupper() or noun.number)
    return bool(noun.role) and is_bare and not noun.head.is_plural and noun.role not in _USED_AS_NAMES


def is_in_hand(noun: NounPhrase, clause: Clause) -> bool:
    return any(host is noun and link == "in" and part.is_body_part for link, part, host in clause.complements)


def is_only_had(clause: Clause, noun: NounPhrase) -> bool:
    """To have a sister or a boat is not to have them here, nor is to write her a letter."""
    if noun.is_person and len(clause.objects) > 1 and not {"write", "send", "mail"}.isdisjoint(clause.verb_forms):
        return True
    thing = thing_named(noun)
    return "have" in clause.verb_forms and not (thing and can_be_held(thing.piece))
