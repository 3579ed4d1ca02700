"""Sets people to an activity, with its pose, its tool and its things, and takes them off it again."""

from storyboarder.analysis.beats import Placing, Target, Thing
from storyboarder.analysis.event import Event
from storyboarder.analysis.lexicon import activities, verb_words
from storyboarder.analysis.meanings import phrases_of
from storyboarder.analysis.places import is_inside, is_vehicle
from storyboarder.analysis.scene import RESTING, SceneState, posture_of
from storyboarder.analysis.things import GUNS, OPENINGS, TABLES, height_of, is_small, rests
from storyboarder.analysis.word_lists import Activity

_ASIDES = (None, "talk", "shout", "laugh", "explain", "whisper", "think")  # One can do these and carry on.
_TOOLS = ("wrench", "hammer", "screwdriver", "pliers", "knife", "scissors", "cloth", "sponge", "torch", "drill")
_LOW = 0.7  # Metres. One has to bend to anything lower that is on the ground.


def break_off(event: Event) -> None:
    """Whoever does something else stops what they were at. A tool that the clause names stays in their hand."""
    clause, meaning, scene = event.clause, event.meaning, event.scene
    named = {event.referents[noun].piece for noun in clause.nouns()}
    has_object = any((noun.article or noun.owner) and not noun.is_body_part for noun in clause.objects)
    is_busy = meaning.pose not in _ASIDES or not meaning.acts <= {"look", "address", "imagine"}
    is_busy |= has_object and not (meaning.acts or meaning.pose or clause.is_copula)
    if not (is_busy or meaning.contact or meaning.activity or meaning.attitude):
        return
    for name in [*event.doers, *(event.objects if meaning.contact else ())]:
        held = scene.parts[name].holding
        if name not in scene.busy or meaning.activity:  # In "she paints, standing by the door", she still paints.
            scene.end_activity(name)
        if held and held in named:
            scene.take(name, held)


def take_up_activity(event: Event) -> None:
    activity, scene = event.meaning.activity, event.scene
    doers = [name for name in event.doers if name in scene.parts]
    if not (activity and doers) or event.is_body_part or (activity.is_outdoors and is_inside(scene.place.location)):
        return
    if activity.inside and is_inside(scene.place.location) and scene.parts[doers[0]].holding not in activity.holding:
        activity = activities()[activity.inside]
    company = [name for name in event.referents.people(event.clause.after("with", "against")) if name not in doers]
    named = [event.referents[noun].piece for noun in event.clause.nouns()]
    is_aboard = is_vehicle(scene.place.location)
    for piece in () if is_aboard else filter(None, (*activity.things, activity.at)):
        if piece not in TABLES or activity.pose is None:  # Those who sit down are found a table with their seats.
            scene.put(Thing(piece))
            scene.featured.append(Target("thing", piece))
    for number, name in enumerate([*doers, *company]):
        if not is_aboard:
            _take_place(scene, name, activity, activity.others if number and activity.others else activity.pose)
        if not (number and activity.others):
            _take_tool(scene, name, activity, named)
        if activity.is_played_apart and number and not is_inside(scene.place.location):
            rival = Target("person", doers[0])
            scene.change(name, placing=Placing("far from", rival), attends_to=rival)
            scene.change(doers[0], attends_to=Target("person", name))
        if activity.expression:
            scene.change(name, expression=activity.expression)
        scene.activities[name] = activity
        scene.busy.add(name)


def _take_place(scene: SceneState, name: str, activity: Activity, pose: str | None) -> None:
    part = scene.parts[name]
    # Someone who is in a seat or a bed already stays there, unless it takes them to their feet.
    is_seated = posture_of(part.pose) in ("sitting", "lying") and not activity.on
    is_in_place = pose in (None, "pose for photo") or posture_of(pose or "") == "sitting"
    if not (is_seated and is_in_place and (activity.at is None or activity.at in TABLES or is_small(activity.at))):
        if pose or activity.at or posture_of(part.pose) == "moving":
            scene.set_pose(name, pose or "stand", activity.on if posture_of(pose or "") in RESTING else None)
        if activity.at and pose == activity.pose:
            scene.change(name, placing=Placing("at", Target("thing", activity.at)))
        scene.things.pop(activity.on or "", None)
        scene.change(name, exits=False)
    if watched := activity.faces or (None if activity.at in TABLES else activity.at):
        scene.change(name, attends_to=Target("thing", watched))


def _take_tool(scene: SceneState, name: str, activity: Activity, named: list[str]) -> None:
    """Whatever else was in their hand is put away, unless the clause has just put it there."""
    held = scene.parts[name].holding
    if activity.holding:
        scene.take(
            name, next((piece for piece in (*named, held) if piece in activity.holding), None) or activity.holding[0]
        )
    elif held not in named and (activity.gesture or activity.at):
        scene.empty_hands(name)
    scene.change(name, gesture=activity.gesture)


def tend_thing(event: Event) -> None:
    """Whoever mends, opens or feeds something that they cannot pick up goes to it, and puts their hands to it."""
    clause, scene, words = event.clause, event.scene, verb_words()
    phrase = next((phrase for phrase in phrases_of(clause) if phrase in words.tending or phrase in words.handiwork), "")
    nouns = [*clause.objects, *clause.after(*phrase.split()[1:])]
    if not phrase or event.meaning.activity or event.meaning.is_idiom:
        return
    named = [event.referents[noun].piece for noun in clause.nouns()]
    pieces = (event.referents[noun].piece for noun in nouns)
    piece = next((piece for piece in pieces if piece in scene.things or piece == "window"), None)
    is_fiddly = phrase in words.handiwork and not any(noun.is_person or noun.is_body_part for noun in nouns)
    if rests(piece or "") in ("far", "sky", "water") or not (piece or is_fiddly):
        return
    for part in [scene.parts[name] for name in event.doers if name in scene.parts]:
        is_occupied = part.gesture or part.pose == "cook" or (clause.is_participle and part.who in scene.busy)
        if is_occupied or (piece and part.on == piece) or posture_of(part.pose) == "lying":
            continue
        if piece and posture_of(part.pose) not in RESTING:
            is_low = piece not in OPENINGS and not is_small(piece) and height_of(piece) < _LOW
            scene.set_pose(part.who, "bend over" if is_low else "stand")
            scene.change(part.who, placing=Placing("at", Target("thing", piece)))
        if is_fiddly and part.holding not in (*named, *GUNS, *_TOOLS):
            scene.empty_hands(part.who)
        is_at_arms_length = piece and (scene.parts[part.who].pose == "bend over" or posture_of(part.pose) in RESTING)
        scene.change(part.who, gesture="reach" if is_at_arms_length else "tinker")
        if piece:
            scene.change(part.who, attends_to=Target("thing", piece))
