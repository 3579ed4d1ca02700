"""What a clause does with things: who takes, gives, throws or puts down which, and which are just there."""

from collections.abc import Sequence

from storyboarder.analysis.beats import Target, Thing
from storyboarder.analysis.clause import Clause
from storyboarder.analysis.lexicon import vocabulary
from storyboarder.analysis.meanings import Meaning
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.references import Referents
from storyboarder.analysis.scene import SceneState, posture_of
from storyboarder.analysis.things import can_be_held, pose_on, rests

_OUT_OF_SIGHT = frozenset("pocket bag coat jacket drawer holster purse belt waistband sleeve backpack".split())


def handle_things(
    clause: Clause, meaning: Meaning, referents: Referents, scene: SceneState, doers: Sequence[str]
) -> None:
    if meaning.pose == "photograph":  # The picture that they take is no thing.
        return
    doers = [name for name in doers if name in scene.parts]
    handled = list(clause.objects)
    if meaning.act_phrase.partition(" ")[2] in ("around", "on", "over", "for") and "take" in meaning.acts:
        handled += clause.after(meaning.act_phrase.partition(" ")[2])
    done: list[NounPhrase] = []
    for noun in handled if doers else ():
        thing = referents[noun].thing
        if thing and can_be_held(thing.piece) and not done and _handle(noun, thing, clause, meaning, referents, scene):
            done.append(noun)
    for noun in handled if "take" in meaning.acts and clause.subjects and not doers else ():  # An animal takes it.
        scene.empty_hands(scene.holder_of(referents[noun].piece) or "")
    if doers and meaning.act_phrase == "hang up" and scene.parts[doers[0]].holding == "phone":
        scene.empty_hands(doers[0])
    hands = [noun for noun in clause.after("in") if not vocabulary().hands.isdisjoint(noun.head.noun_forms)]
    hands += [noun for noun in clause.after("in", "on") if noun.head.lower in ("lap", "arms")]
    hands += [noun for noun in clause.after("to", "at") if noun.head.lower == "ear"]
    for preposition, noun, host in clause.complements:
        thing = referents[noun].thing
        holders = referents[host].people if host and host.is_person and not meaning.contact else doers
        is_with = preposition == "with" or (preposition == "under" and referents[noun].piece == "umbrella")
        is_with |= preposition == "on" and "lean" in clause.verb_forms and rests(referents[noun].piece) == "hand"
        if is_with and thing and holders and holders[0] in scene.parts and can_be_held(thing.piece):
            is_seated = posture_of(scene.parts[holders[0]].pose) == "sitting"
            if not (is_seated and rests(thing.piece) != "hand") and not done:
                scene.take(holders[0], thing.piece)
                done.append(noun)
    for noun in (*clause.nouns(), *(clause.remarks if hands else ())):
        thing = referents[noun].thing
        holders = referents.people(hands) or doers
        is_left = noun in clause.after("out of", "off", "from") and pose_on(referents[noun].piece)
        if thing is None or noun in done or is_left or (noun.pronoun and rests(thing.piece) != "animal"):
            continue
        if doers and not clause.objects and noun in clause.after("in") and can_be_held(thing.piece):
            continue  # Nobody is in a ring or a book, except in a manner of speaking.
        if hands and holders and can_be_held(thing.piece):
            scene.take(holders[0], thing.piece)
        elif scene.holder_of(thing.piece) is None or (noun.article in ("a", "an") and not clause.is_copula):
            scene.put(thing)
        elif noun in clause.subjects and meaning.pose in ("fall", "sprawl", "lie"):
            scene.empty_hands(scene.holder_of(thing.piece) or "")
            scene.put(thing)


def _handle(
    noun: NounPhrase, thing: Thing, clause: Clause, meaning: Meaning, referents: Referents, scene: SceneState
) -> bool:
    """Returns whether anyone laid a hand on it."""
    acts, piece = meaning.acts, thing.piece
    doers = [name for name in referents.people(clause.subjects) if name in scene.parts]
    if not doers:
        return False
    doer = doers[0]
    nouns = [other for other in (*clause.objects, *clause.after("to", "into")) if other is not noun]
    receiver = next((name for name in referents.people(nouns) if name != doer), None)
    is_hidden = any(
        not _OUT_OF_SIGHT.isdisjoint(other.head.noun_forms) for other in clause.after("in", "into", "inside")
    )
    if receiver is None and meaning.act_phrase in ("hand over", "hand back", "give back") and len(scene.parts) == 2:
        receiver = next(name for name in scene.parts if name != doer)
    if receiver and acts & {"give", "throw"} and "offer" not in clause.verb_forms:
        _release(scene, doer, piece)
        scene.take(receiver, piece)
        scene.featured.append(Target("person", receiver))
        if "give" in acts:
            scene.change(doer, contact=("hand over", receiver), gesture=None)
    elif ("throw" in acts and clause.after("on", "onto")) or ("put down" in acts and not is_hidden):
        if clause.after("under", "from", "out of"):
            scene.take(doer, piece)
        else:
            _release(scene, doer, piece)
            scene.put(thing)
    elif "throw" in acts or "put away" in acts or (is_hidden and "put down" in acts):
        scene.take(doer, piece)
        scene.letting_go.add(doer)
    elif (
        "take" in acts
        or meaning.pose in ("read", "text")
        or (rests(piece) == "hand" and not acts & {"look", "address"} and meaning.pose != "kick")
    ):
        holder = scene.holder_of(piece)
        if holder and holder not in doers and not (noun.is_indefinite or (noun.owner and noun.owner.pronoun)):
            scene.empty_hands(holder)
        for name in doers if noun.head.is_plural or not (noun.article or noun.owner) else doers[:1]:
            scene.take(name, piece)
    else:
        return False
    return True


def _release(scene: SceneState, name: str, piece: str) -> None:
    if scene.parts[name].holding == piece:
        scene.empty_hands(name)
