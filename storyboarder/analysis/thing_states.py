"""Reads the states that things are left in: a door that stands open, and furniture that is overturned."""

from dataclasses import replace

from storyboarder.analysis.beats import Placing, Target, Thing
from storyboarder.analysis.event import Event
from storyboarder.analysis.lexicon import verb_words
from storyboarder.analysis.meanings import phrases_of
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.places import is_vehicle
from storyboarder.analysis.things import OPEN_DOOR, OPENINGS, TABLES, height_of, is_small, rests

_OVERTURNED = frozenset(("overturned", "upturned", "upended", "toppled", "knocked over"))
_OPEN = frozenset(("open", "opened", "ajar", "half open", "wide open"))
_SHUT = frozenset("close closed shut slam lock locked bolt".split())
_CRASHING = frozenset("fall crash tumble topple stumble stagger smash slam crumple collapse".split())
_LIGHT = frozenset("bin chair stool box crate barrel table easel ladder".split())  # A falling body takes these along.
_TALLEST = 2.1  # Metres. Nothing taller can be overturned.


def open_or_shut_door(event: Event) -> None:
    clause, scene = event.clause, event.scene
    doors = [noun for noun in clause.nouns() if event.referents[noun].piece == "door"]
    if not doors or is_vehicle(scene.place.location):
        return
    said = {word.lower for noun in doors for word in noun.words}
    if any(noun in (*clause.subjects, *clause.objects) for noun in doors):
        said |= {*clause.verb_forms, *(noun.head.lower for noun in (*clause.objects, *clause.remarks))}
        said |= {"open"} if "kick" in said and not {"in", "down"}.isdisjoint(clause.particles) else set()
    if not said.isdisjoint(_OPEN) or ("doorway" in said and event.doers):
        scene.put(Thing(OPEN_DOOR))
    elif not said.isdisjoint(_SHUT):
        scene.things.pop(OPEN_DOOR, None)


def overturn_things(event: Event) -> bool:
    """Returns whether that is all that the clause does, as in "he knocks over a chair"."""
    clause, scene = event.clause, event.scene
    said = {clause.verb_forms[0], *(noun.head.lower for noun in (*clause.objects, *clause.remarks))}
    is_upset = not verb_words().upsetting.isdisjoint(phrases_of(clause)) or not _OVERTURNED.isdisjoint(said)
    is_crash = bool(event.doers) and not _CRASHING.isdisjoint(clause.verb_forms) and not clause.objects
    upset = []
    if is_upset and not is_crash:
        upset = [noun for noun in (*clause.objects, *clause.after("over", "down")) if event.referents[noun].thing]
        upset = upset or ([] if event.doers else clause.subjects)
    described = [noun for noun in clause.nouns() if not _OVERTURNED.isdisjoint(word.lower for word in noun.words[:-1])]
    hit = [
        noun for noun in clause.after("into", "over", "through") if is_crash and event.referents[noun].piece in _LIGHT
    ]
    if "fall" in clause.verb_forms or "collapse" in clause.verb_forms:  # To fall into a chair is to sit in it.
        hit = [noun for noun in hit if event.referents[noun].piece != "chair" or noun in clause.after("over")]
    done = [noun for noun in (*upset, *described, *hit) if _overturn(event, noun)]
    for name in event.doers if any(noun in done for noun in hit) else ():
        scene.set_pose(name, "fall")
        scene.change(name, placing=None)
    is_their_doing = any(noun in done for noun in upset)
    for name in event.doers if is_their_doing else ():
        piece = next(event.referents[noun].piece for noun in upset if noun in done)
        if not is_small(piece):
            scene.end_activity(name)
            scene.set_pose(name, "kick" if "kick" in clause.verb_forms else "push")
            scene.change(name, attends_to=Target("thing", piece), placing=Placing("at", Target("thing", piece)))
    return is_their_doing or any(noun in done for noun in hit)


def _overturn(event: Event, noun: NounPhrase) -> bool:
    """A coin that is flipped or a page that is turned over is no such thing."""
    thing, scene = event.referents[noun].thing, event.scene
    if thing is None or thing.piece in (*OPENINGS, "baby") or not 0 < height_of(thing.piece) < _TALLEST:
        return False
    is_only_turned = not {"flip", "turn", "go"}.isdisjoint(event.clause.verb_forms) and thing.piece not in TABLES
    is_upright = rests(thing.piece) in ("ground", "vehicle") or (
        is_small(thing.piece) and height_of(thing.piece) > 0.08
    )
    if not is_upright or (is_only_turned and thing.piece not in _LIGHT and rests(thing.piece) != "vehicle"):
        return False
    if holder := scene.holder_of(thing.piece):
        scene.empty_hands(holder)
    scene.things.pop(thing.piece, None)
    scene.things[thing.piece] = replace(thing, is_overturned=True)
    return True
