"""What a clause does with things: who takes, gives, throws or puts down which, and which are just there."""

from collections.abc import Sequence
from dataclasses import replace

from storyboarder.analysis.beats import FLOOR, Target, Thing
from storyboarder.analysis.event import Event
from storyboarder.analysis.lexicon import act_phrases, pose_phrases, verb_words, vocabulary
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.scene import posture_of
from storyboarder.analysis.things import TABLES, can_be_held, can_be_picked_up, height_of, is_handy, pose_on, rests

_OUT_OF_SIGHT = frozenset(
    "pocket bag coat jacket drawer holster purse belt waistband sleeve backpack sheath scabbard satchel handbag "
    "apron safe briefcase locker cupboard glovebox cloak boot shirt mouth bin trash fire".split()
)
# Where a thing is when someone has hold of it, by preposition.
_HOLDS = {
    "in": frozenset("hand fist palm glove finger grip grasp lap arm tooth mouth".split()),
    "between": frozenset("hand finger tooth lip knee".split()),
    "under": frozenset(["arm"]),
    "over": frozenset("shoulder arm".split()),
    "on": frozenset("lap shoulder hip knee".split()),
    "across": frozenset("lap knee".split()),
    "to": frozenset("ear chest lip eye".split()),
    "at": frozenset("ear lip".split()),
    "from": frozenset("lip".split()),
}
# Where a thing is when someone is wearing it.
_WORN = dict.fromkeys(("around", "round"), frozenset("neck throat wrist ankle waist".split()))
_WORN |= {"on": frozenset("finger wrist ankle lapel".split()), "from": frozenset("neck ear wrist".split())}
_LARGEST_CARRIED = 0.5  # Metres. A taller animal that is taken somewhere walks there.
_FOOTWEAR = ("shoe", "sneaker", "high heel", "boot")
_FALLING = ("to", "onto", "across", "from", "out of", "into", "off", "down")


def handle_things(event: Event, doers: Sequence[str]) -> None:
    if event.meaning.pose == "check watch":  # It stays on the wrist.
        return
    if event.meaning.pose == "photograph":  # The picture that they take is no thing.
        for noun in event.clause.objects:
            if (subject := event.referents[noun.of or noun].thing) and subject.piece != "photograph":
                event.scene.put(subject)
                event.scene.featured.append(Target("thing", subject.piece))
        return
    scene, referents = event.scene, event.referents
    doers = [name for name in doers if name in scene.parts]
    handled = _handled(event)
    done = next(([noun] for noun in handled if doers and _handle(event, noun, doers)), [])
    for name in doers[:1] if done and is_under_a_table(event) else ():
        if scene.parts[name].holding and posture_of(scene.parts[name].pose) == "sitting":
            scene.change(name, gesture="under table")
    if "take" in event.meaning.acts and event.clause.subjects and not doers:  # An animal takes it.
        for noun in handled:
            scene.empty_hands(scene.holder_of(referents[noun].piece) or "")
    unknown = [noun for noun in event.clause.objects if noun.article == "the" and not referents[noun].targets]
    if doers and unknown and event.meaning.acts in ({"put down"}, {"put away"}) and not event.meaning.is_idiom:
        scene.empty_hands(doers[0])  # It is another word for what they hold.
    if doers and not done:
        _hand_over_unseen(event, doers[0])
    if doers and event.meaning.act_phrase == "hang up" and scene.parts[doers[0]].holding == "phone":
        scene.empty_hands(doers[0])
    for noun in (*event.clause.nouns(), *event.clause.remarks):
        if noun in done or (thing := referents[noun].thing) is None or _is_only_a_word(event, noun, thing):
            continue
        holders = _holders(event, noun, thing, doers)
        is_free = not (done and holders == doers[:1] and scene.parts[holders[0]].holding)
        if holders and is_free:
            for name in holders:
                scene.take(name, thing.piece)
            done.append(noun)
        elif not holders:
            _leave_about(event, noun, thing, doers)


def _hand_over_unseen(event: Event, doer: str) -> None:
    """The stage may lack what is given, but their hands can still meet."""
    given = [noun for noun in event.clause.objects if not noun.is_person and noun.article and not noun.is_body_part]
    if event.meaning.act_phrase not in ("give", "hand", "pass", "offer") or event.meaning.is_idiom or not given:
        return
    word = given[0].head.noun_forms[-1]
    is_a_deed = word in pose_phrases() or word in act_phrases() or word in vocabulary().abstract
    is_a_deed |= bool(event.meaning.contact or event.meaning.expression)
    if not (is_a_deed or event.referents[given[0]].thing) and (receiver := _receiver(event, given[0], doer)):
        event.scene.change(doer, contact=("hand over", receiver), gesture=None)


def _is_only_a_word(event: Event, noun: NounPhrase, thing: Thing) -> bool:
    """Nothing is there in "poses for a picture", "in this photo", "towards CAMERA" or "Tom waits, a lion at bay"."""
    clause = event.clause
    if not set(event.meaning.activity_phrase.split()).isdisjoint(noun.head.noun_forms):
        return True  # The activity brings what it needs.
    if noun in clause.objects and not {"draw", "sketch"}.isdisjoint(clause.verb_forms) and noun.is_indefinite:
        return not can_be_held(thing.piece)  # One draws a sword from its sheath, but a horse on paper.
    if event.meaning.activity and noun in clause.objects and rests(thing.piece) == "hand":
        return True
    if noun in clause.subjects and clause.verb and clause.verb.tag == "VBN" and event.scene.holder_of(thing.piece):
        return not clause.auxiliaries and noun.is_indefinite  # It is the same one, in "finds a key taped there".
    is_footwear = thing.piece in _FOOTWEAR and noun in clause.after("with", "in") and not noun.article
    if _is_on_a_body(event, noun, thing) or is_footwear or ("wear" in clause.verb_forms and noun in clause.objects):
        return True  # The stage cannot put a piece on someone, and it would lie on the ground.
    if thing.piece == "photograph":
        is_shown = clause.is_copula and not clause.after("on", "in", "above", "beside") and noun.of is not None
        return is_shown or noun in clause.after("in", "for") or not {"take", "snap"}.isdisjoint(clause.verb_forms)
    if thing.piece == "camera":
        return noun in clause.after("to", "toward", "towards", "at", "into", "past", "for") and not noun.is_indefinite
    is_placed = any(
        host is noun and (near.is_person or near.article or near.owner) for _, near, host in clause.complements
    )
    return noun in clause.remarks and noun.article in ("a", "an") and rests(thing.piece) == "animal" and not is_placed


def _is_on_a_body(event: Event, noun: NounPhrase, thing: Thing) -> bool:
    """As in "a ring on her finger" and "Round his neck hangs a key"."""
    hosts = [
        host
        for preposition, part, host in event.clause.complements
        if not _WORN.get(preposition, frozenset()).isdisjoint(part.head.noun_forms)
    ]
    is_only_seen = not event.doers or event.clause.is_copula or "look" in event.meaning.acts
    return noun in hosts or (bool(hosts) and is_only_seen and can_be_held(thing.piece))


def _handled(event: Event) -> list[NounPhrase]:
    """The things that the verb may act on: its objects, or what follows the preposition that it is listed with."""
    clause, meaning = event.clause, event.meaning
    if meaning.activity:
        return []
    nouns = [*clause.objects, *clause.after(*meaning.act_phrase.split()[1:])]
    if "give" in meaning.acts and event.objects:  # As in "presents her with a rose".
        nouns += clause.after("with")
    nouns += [noun.of for noun in clause.objects if noun.of and (noun.is_person or not noun.article)]
    pieces = ((noun, event.referents[noun].piece) for noun in nouns)
    return [noun for noun, piece in pieces if piece and (_is_picked_up(event, piece) or event.scene.holder_of(piece))]


def _is_picked_up(event: Event, piece: str) -> bool:
    """Nothing is lifted in "takes a chair" or "takes his dog to the park"."""
    clause = event.clause
    if verb_words().lifting.isdisjoint(clause.verb_forms):
        return is_handy(piece)
    is_led = rests(piece) == "animal" and height_of(piece) > _LARGEST_CARRIED and not clause.after("in", "from")
    is_led &= event.meaning.act_phrase in ("take", "take out", "bring", "bring in", "fetch")
    return can_be_picked_up(piece) and not (is_led or (event.meaning.pose == "sit" and pose_on(piece)))


def _handle(event: Event, noun: NounPhrase, doers: Sequence[str]) -> bool:
    """Returns whether anyone laid a hand on it."""
    clause, meaning, scene, thing = event.clause, event.meaning, event.scene, event.referents[noun].thing
    assert thing
    acts, piece, doer = meaning.acts, thing.piece, doers[0]
    is_hidden = any(_is_out_of_sight(other) for other in clause.after("in", "into", "inside", "to"))
    is_fetched = bool(clause.after("from", "out of")) and not clause.after("to", "onto", "on", "into", "in")
    is_fetched |= is_under_a_table(event)
    is_set_aside = not {"aside", "away", "down"}.isdisjoint(clause.particles) and meaning.act_phrase != "take down"
    is_put_away = ("put away" in acts and "take" not in acts) or (is_hidden and acts & {"put down", "give", "throw"})
    is_given_up = "give" in acts and not {"in", "up", "away", "back", "over"}.isdisjoint(clause.particles)
    if "give" in acts and noun.pronoun == "it" and scene.holder_of(piece) not in (None, doer):
        piece = scene.parts[doer].holding or piece  # They cannot give what someone else has.
    if acts & {"give", "throw"} and (receiver := _receiver(event, noun, doer)):
        scene.release(doer, piece)
        scene.take(receiver, piece)
        scene.featured.append(Target("person", receiver))
        if "throw" not in acts:
            scene.change(doer, contact=("hand over", receiver), gesture=None)
    elif is_fetched and "throw" not in acts:
        _take(event, noun, piece, doers)
    elif is_given_up or is_put_away:
        scene.release(doer, piece)
        scene.things.pop(piece, None)
    elif (
        "put down" in acts or ("throw" in acts and clause.after("on", "onto")) or (is_set_aside and "take" not in acts)
    ):
        scene.release(doer, piece)
        is_let_fall = "drop" in clause.verb_forms and not clause.after("on", "onto", "into")
        is_let_fall |= any(place.head.lower in ("floor", "ground") for place in clause.after("on", "onto", "to"))
        scene.put(replace(thing, on=FLOOR if is_let_fall else None))
    elif "throw" in acts and ("take" not in acts or clause.after("at", "into", "over", "across", "out of")):
        scene.empty_hands(doer)
        scene.things[piece] = replace(thing, thrown_by=doer if meaning.pose == "throw" else None)
    elif "take" in acts or meaning.pose in ("read", "text") or _is_used(event, piece):
        _take(event, noun, piece, doers)
    else:
        return False
    return True


def is_under_a_table(event: Event) -> bool:
    return any(event.referents[noun].piece in TABLES for noun in event.clause.after("under", "beneath", "below"))


def _is_out_of_sight(noun: NounPhrase) -> bool:
    return not _OUT_OF_SIGHT.isdisjoint(noun.head.noun_forms)


def _is_used(event: Event, piece: str) -> bool:
    """Whatever one does to a hand prop, bar looking at it or kicking it, one holds it."""
    return rests(piece) == "hand" and not event.meaning.acts & {"look", "address"} and event.meaning.pose != "kick"


def _receiver(event: Event, given: NounPhrase, doer: str) -> str | None:
    clause, scene = event.clause, event.scene
    if "offer" in clause.verb_forms and not event.objects:
        return None
    nouns = [other for other in (*clause.objects, *clause.after("to", "into", "in")) if other is not given]
    others = [name for name in event.referents.people(nouns) if name != doer]
    is_passed = event.meaning.act_phrase.startswith(("hand", "give", "pass")) and len(scene.parts) == 2
    is_into_a_hand = any(noun.is_body_part and noun.owner for noun in clause.after("into")) and len(scene.parts) == 2
    if not others and (is_passed or is_into_a_hand):
        others = [name for name in scene.parts if name != doer]
    return next(iter(others), None)


def _take(event: Event, noun: NounPhrase, piece: str, doers: Sequence[str]) -> None:
    """Taking "the gun" takes it from whoever has it. "A gun" and "her gun" are others."""
    holder = event.scene.holder_of(piece)
    is_from_them = holder in event.referents.people(event.clause.after("from", "out of", "off"))
    is_another = noun.is_indefinite or (noun.owner is not None and bool(noun.owner.pronoun))
    if holder and holder not in doers and (is_from_them or not is_another):
        event.scene.empty_hands(holder)
    for name in doers if noun.head.is_plural or not (noun.article or noun.owner) else doers[:1]:
        event.scene.take(name, piece)


def _holders(event: Event, noun: NounPhrase, thing: Thing, doers: Sequence[str]) -> list[str]:
    """Who has a thing that the verb does not act on, as in "with a torch" and "a gun in her hand"."""
    clause, referents, scene = event.clause, event.referents, event.scene
    is_hand_prop = rests(thing.piece) == "hand"
    for preposition, part, host in clause.complements:
        is_hold = not _HOLDS.get(preposition, frozenset()).isdisjoint(part.head.noun_forms)
        is_of_it = host is noun or (referents[host].thing is None and noun in (*clause.subjects, *clause.objects))
        if is_hold and is_of_it and can_be_picked_up(thing.piece):
            featured = [target.name for target in scene.featured]
            return _present(event, referents[part].people or doers or featured)[:1]
    if event.is_body_part and noun in clause.after("around", "round", "about") and can_be_held(thing.piece):
        return _present(event, [*doers, *(target.name for target in scene.featured)])[:1]
    if not can_be_picked_up(thing.piece) or rests(thing.piece) in ("animal", "vehicle") or pose_on(thing.piece):
        return []
    if noun in clause.subjects and is_hand_prop and noun.owner and noun.owner.name and not clause.is_copula:
        owner = noun.owner.name.title()  # As in "Ann's fork stops in mid-air".
        return [name for name in scene.parts if owner in name and not clause.after("on", "in", "onto", "across")][:1]
    if noun in clause.remarks:  # As in "Ann waits, her gun ready".
        is_elsewhere = any(host is noun for _, _, host in clause.complements)
        return list(doers[:1]) if is_hand_prop and not is_elsewhere else []
    preposition, _, host = next((c for c in clause.complements if c.noun is noun), ("", noun, None))
    if preposition == "with" or (preposition == "under" and thing.piece == "umbrella"):
        is_described = host is not None and host.is_person and not (host.pronoun or noun.owner or event.meaning.contact)
        is_each = noun.head.is_plural or any(other.head.lower == "each" for other in clause.remarks)
        holders = _present(event, referents[host].people if is_described else doers)
        is_seated = bool(holders) and posture_of(scene.parts[holders[0]].pose) == "sitting"
        return [] if is_seated and not is_hand_prop else holders if is_each else holders[:1]
    is_new = thing.piece not in scene.things and scene.holder_of(thing.piece) is None
    is_placed = any(host is noun for _, _, host in clause.complements)
    is_pored_over = preposition == "at" and "look" in event.meaning.acts and thing.piece in vocabulary().pored_over
    # As in "opens an app on his phone" and "dries his hands on a towel".
    is_their_own = noun.owner is not None and bool(noun.owner.pronoun) and not event.meaning.pose
    is_used = preposition in ("on", "in", "into") and is_hand_prop and (is_their_own or thing.piece == "towel")
    is_used &= not event.meaning.acts & {"put down", "put away", "throw", "give"}
    return list(doers[:1]) if (is_pored_over or is_used) and is_new and not is_placed else []


def _present(event: Event, names: Sequence[str]) -> list[str]:
    return [name for name in names if name in event.scene.parts]


def _leave_about(event: Event, noun: NounPhrase, thing: Thing, doers: Sequence[str]) -> None:
    """Puts a thing that is only mentioned on the set, unless someone has it."""
    clause, scene = event.clause, event.scene
    is_left = noun in clause.after("out of", "off", "from") and pose_on(thing.piece)
    # Nobody is in a ring or a book, except in a manner of speaking.
    is_figurative = bool(doers) and not clause.objects and noun in clause.after("in") and can_be_held(thing.piece)
    holder = scene.holder_of(thing.piece)
    ways = clause.complements if rests(thing.piece) == "animal" else clause.after(*_FALLING)
    has_fallen = event.meaning.pose in ("fall", "sprawl", "lie") or bool(clause.verb and ways)
    has_fallen |= not {"drop", "slip", "clatter", "shatter", "roll", "skitter"}.isdisjoint(clause.verb_forms)
    if holder and noun in clause.subjects and has_fallen:
        scene.empty_hands(holder)
        scene.put(thing)
    elif is_left or is_figurative or (noun.pronoun and rests(thing.piece) != "animal"):
        return
    elif holder is None or noun.number or (noun.article in ("a", "an") and not clause.is_copula):
        seats = (event.referents[other].piece for other in clause.after("on", "onto") if other is not noun)
        seat = next(filter(pose_on, seats), None) if can_be_picked_up(thing.piece) and not doers else None
        scene.put(replace(thing, on=seat))
