"""Gives the people in a clause their poses, seats and gestures."""

from storyboarder.analysis.beats import Placing, Target
from storyboarder.analysis.event import Event
from storyboarder.analysis.lexicon import by_phrase, set_phrases, verb_words
from storyboarder.analysis.meanings import PATHS
from storyboarder.analysis.places import is_inside, is_vehicle
from storyboarder.analysis.scene import RESTING, posture_of
from storyboarder.analysis.things import GUNS, OPENINGS, can_be_lain_on, is_a_seat, is_bed, is_small, pose_on, rests
from storyboarder.analysis.words import REFLEXIVES, phrase_ending
from storyboarder.stage.posing.library import poses
from storyboarder.stage.scenery.library import piece_kinds

_TAKING_AN_OBJECT = ("climb", "vault", "ride", "drive", "row", "sweep", "cook", "fight", "swim", "jump", "leap")
_EXERTIONS = ("throw", "kick", "push", "pull", "lift", "swing", "punch")
_NEEDING_FEET = ("stand", "fight", "dance", "cook", "sweep", "dig", "bow", "kick", "stagger")
_NEEDING_A_PIECE = ("hold up", "hold out", "carry", "reach", "wave", "aim", "read", "stop", "drink", "hold")
_CONVEYING = frozenset("carry wheel push pull drag haul lug tow lead walk roll".split())
_PASSING = frozenset(
    "circle pass round lead escort guide pace join walk".split()
)  # One does these to someone, on foot.
_ESCORTING = frozenset("walk lead escort guide usher".split())
_HORSEMEN = frozenset("cowboy cowgirl sheriff outlaw gunslinger marshal knight king horseman jockey".split())
_IN_ANY_WAY = frozenset("speed race tear hurtle barrel chase pursue follow overtake".split())  # On foot or not.
_FINDING = frozenset("find discover hide spill".split())
_FELLINGS, _GROUNDS = frozenset("throw hurl fling push slam shove".split()), frozenset("ground floor deck".split())


def take_pose(event: Event, is_done_to_them: bool) -> None:
    """`is_done_to_them` is for a passive with no agent, such as "Ann is seated" or "Ann is shot"."""
    clause, scene, pose = event.clause, event.scene, event.meaning.pose
    places = [*clause.after("on", "onto", "in", "into", "aboard", "atop"), *clause.objects]
    places += clause.after("from") if "look" in event.meaning.acts else []
    support = next((piece for noun in places if pose_on(piece := event.referents[noun].piece)), None)
    is_boarding = (
        support
        and not clause.objects
        and (clause.is_copula or "look" in event.meaning.acts or pose in ("climb", "jump", "sit", "walk", "hide"))
    )
    entered = [event.referents[noun].piece for noun in clause.after("onto", "into")]
    is_self_moved = all(noun.pronoun in REFLEXIVES or not (noun.article or noun.owner) for noun in clause.objects)
    is_self_moved &= not event.objects and not event.meaning.acts & {"look", "address"}
    if support and pose is None and is_self_moved and support in entered:
        pose = pose_on(support)  # Any verb will do, as in "she flounces onto the sofa".
    elif is_bed(support) and (pose in ("slump", "fall", "dive") or "flat" in clause.particles):
        pose = "lie"
    elif support and pose in ("fall", "sprawl") and not can_be_lain_on(support) and pose_on(support) == "sit":
        pose = "slump"
    elif support and is_boarding and (pose != "walk" or rests(support) == "vehicle"):
        pose = (
            pose if pose in ("sleep", "sprawl") or (pose == "sit" and rests(support) == "ground") else pose_on(support)
        )
    elif (pose is None or poses()[pose].is_gesture) and support and _is_described_on(event, support):
        pose = pose_on(support)
    elif pose == "sleep" and any(map(is_a_seat, clause.after("in", "on"))):
        pose = "sleep sitting"
    elif pose is None and "flat" in clause.particles and not clause.objects:
        pose = "sprawl"
    elif (pose is None or poses()[pose].is_gesture) and _is_at_a_seat(event):
        pose = "sit"
    elif pose is None and any(pose_on(event.referents[noun].piece) for noun in clause.after("out of", "off")):
        pose = "stand" if not clause.objects else None
    elif is_done_to_them and not {"shoot", "kill", "knock", "stab"}.isdisjoint(clause.verb_forms):
        pose, is_done_to_them = "sprawl" if clause.particles or clause.after("on", "to") else "fall", False
    elif is_done_to_them and not _FELLINGS.isdisjoint(clause.verb_forms) and clause.after("against", "into"):
        pose, is_done_to_them = "recoil", False
    elif is_done_to_them and not _FELLINGS.isdisjoint(clause.verb_forms) and _is_to_the_ground(event):
        pose, is_done_to_them = "sprawl", False
    if pose == "fall" and "into each other arm" in clause.particles:
        return
    if _is_conveying(event) and not is_done_to_them:
        for name in event.doers:
            scene.set_pose(name, _fitted(event, name, "walk", None) or scene.parts[name].pose)
        return
    if (
        pose is None
        or poses()[pose].is_gesture
        or (is_done_to_them and posture_of(pose) not in RESTING and pose != "stand")
    ):
        return
    if not (_is_described_on(event, support) or suits_objects(event, pose, support)) or event.meaning.attitude:
        return
    if pose in ("drive", "ride", "row") and support:
        pose = "row" if "boat" in piece_kinds(support) else pose_on(support) or pose
    if pose == "lie" and not support and "wake" in clause.verb_forms and scene.place.location == "bedroom":
        support = "bed"
    is_escorting = pose == "walk" and not _ESCORTING.isdisjoint(clause.verb_forms)
    for name in [*event.doers, *(event.objects if is_escorting else ())]:
        if pose in ("ride", "row") and not (support or scene.parts[name].on):
            support = _mount(event, pose)
        is_a_passenger = pose == "drive" and name != event.doers[0]
        support = support or ("car" if is_a_passenger and not is_inside(scene.place.location) else None)
        if fitted := _fitted(event, name, "sit" if is_a_passenger else pose, support):
            if (tool := by_phrase(verb_words().held).get(fitted)) and not scene.parts[name].holding:
                scene.take(name, tool)
            is_supported = posture_of(fitted) in ("sitting", "lying")
            scene.set_pose(name, fitted, support if is_supported else None)
            if is_supported:
                scene.change(name, exits=False)
            if support and is_supported:
                scene.things.pop(support, None)


def _mount(event: Event, pose: str) -> str | None:
    """What they ride or row, where the clause does not say."""
    if pose == "row":
        return next((piece for piece in event.scene.things if "boat" in piece_kinds(piece)), "boat")
    if not {"cycle", "pedal", "bike"}.isdisjoint(event.clause.verb_forms):
        return "bicycle"
    here = (piece for piece in event.scene.things if pose_on(piece) in ("ride", "cycle"))
    is_in_town = event.scene.place.location in ("street", "suburb", "park", "alley", "car park", "playground")
    is_in_town &= _HORSEMEN.isdisjoint(noun.role for noun in event.clause.subjects)
    return next(here, None if is_inside(event.scene.place.location) else "bicycle" if is_in_town else "horse")


def _is_described_on(event: Event, support: str | None) -> bool:
    """As in "Ann, in an armchair, pours the tea"."""
    clause = event.clause
    places = [noun for link, noun, host in clause.complements if link in ("in", "on") and host in clause.subjects]
    is_of_the_object = event.meaning.acts & {"put down", "throw", "look"} or not _FINDING.isdisjoint(clause.verb_forms)
    if not (is_of_the_object or event.objects) and pose_on(support or "") == "sit":  # As in "eats lunch on a bench".
        places += clause.after("on", "in")
    return any(event.referents[noun].piece == support for noun in places)


def _is_conveying(event: Event) -> bool:
    """Whoever carries or wheels something somewhere is walking."""
    clause = event.clause
    places = [noun for noun in clause.after(*PATHS, "to", "round", "around") if not noun.is_body_part]
    is_on_foot = all(posture_of(event.scene.parts[name].pose) == "standing" for name in event.doers)
    is_small_move = (
        any(is_small(event.referents[noun].piece) for noun in clause.objects) and "push" in clause.verb_forms
    )
    return not _CONVEYING.isdisjoint(clause.verb_forms) and bool(places) and is_on_foot and not is_small_move


def take_attitude(event: Event) -> None:
    """In "he knocks her flat on her back", it is the object who lies there."""
    pose, clause = event.meaning.attitude, event.clause
    is_of_a_thing = any(event.referents[noun].thing for noun in (*clause.objects, *clause.remarks))
    is_of_a_thing |= bool(event.objects) and event.meaning.contact in ("comfort", "slap", "carry")  # A pat on the back.
    is_landing = clause.is_copula or clause.is_passive or bool(event.objects) or "flat on back" in clause.particles
    is_landing |= bool(event.meaning.pose) or not {"land", "roll", "flop", "end", "go"}.isdisjoint(clause.verb_forms)
    if pose is None or is_of_a_thing or event.is_body_part or (pose == "sprawl" and not is_landing):
        return
    places = (event.referents[noun].piece for noun in clause.after("on", "onto", "in"))
    bed = next((piece for piece in places if can_be_lain_on(piece) and posture_of(pose) == "lying"), None)
    bed = "bed" if pose == "lie" else bed  # They are under the covers.
    for name in event.objects or event.doers:
        is_at_ease = pose == "sprawl" and event.meaning.pose in ("lie", "sleep", "float")
        event.scene.set_pose(name, event.meaning.pose or pose if is_at_ease else pose, bed)
        if bed:
            event.scene.things.pop(bed, None)


def suits_objects(event: Event, pose: str, support: str | None) -> bool:
    """One runs, but does not run by running a company. One throws a ball, but not by throwing a fit."""
    objects = [noun for noun in event.clause.objects if noun.article or noun.owner or noun.is_person or noun.pronoun]
    if not objects and pose in ("push", "pull", "lift"):
        return not event.clause.objects and not event.clause.particles
    piece = event.referents[objects[0]].piece if objects else ""
    is_handled = is_small(piece) and posture_of(pose) in ("lying", "moving")  # As in "lays down the gun".
    if not objects or (" " in event.meaning.pose_phrase and pose not in _EXERTIONS and not is_handled):
        return True
    if pose in _EXERTIONS:
        return piece not in ("", *OPENINGS) and (pose in ("throw", "kick", "swing") or not is_small(piece))
    if pose in ("drive", "ride"):
        return bool(support) or not objects[0].is_person
    is_a_way = phrase_ending(objects[0].words, set_phrases()) is not None
    is_a_way |= pose == "walk" and not _PASSING.isdisjoint(event.clause.verb_forms) and not is_small(piece)
    return pose in _TAKING_AN_OBJECT or is_a_way or bool(event.meaning.acts & {"chase", "approach", "enter"})


def _fitted(event: Event, name: str, pose: str, support: str | None) -> str | None:
    """The pose as it suits where they are already. None leaves them as they are."""
    part = event.scene.parts.get(name)
    if part is None:
        return None
    was, location = posture_of(part.pose), event.scene.place.location
    is_minor = posture_of(pose) in ("standing", "airborne") and name in event.scene.busy and was != "standing"
    is_minor |= name in event.scene.busy and not {"go", "leave", "come"}.isdisjoint(event.clause.verb_forms)
    if event.clause.is_participle and is_minor:  # In "she walks, leaning on a stick", she still walks.
        return None
    is_aboard = part.pose in ("drive", "ride", "cycle") or rests(part.on or "") == "vehicle"
    if is_aboard and posture_of(pose) == "moving" and not _IN_ANY_WAY.isdisjoint(event.clause.verb_forms):
        return None
    if is_vehicle(location):
        pose = "sit" if pose in ("sit up in bed", "sit on the ground") else pose
        return "sleep sitting" if pose == "sleep" else pose if posture_of(pose) == "sitting" else None
    if pose in ("sit back", "sit forward", "slump") and was != "sitting" and not support:
        if "sit" in event.clause.verb_forms:
            return "sit"
        return pose if name in event.scene.newcomers and "lean" not in event.clause.verb_forms else None
    if pose == "lie" and "wake" in event.clause.verb_forms and was == "sitting":
        return None
    if pose == "sit up in bed" and not is_bed(support or part.on) and location not in ("bedroom", "hospital"):
        return "sit on the ground" if was == "lying" and not part.on else "sit" if was in RESTING else None
    if pose in ("sleep", "lie") and was == "sitting" and not is_bed(part.on) and not support:
        return "sleep sitting" if pose == "sleep" and part.pose != "sit up in bed" else pose
    if pose == "sit" and is_bed(support or part.on) and event.clause.after("in"):
        return "sit up in bed"
    if pose == "drive" and is_inside(location) and not support:
        return None
    is_on_their_feet = pose in _NEEDING_FEET or "stand" in event.clause.verb_forms
    if posture_of(pose) == "standing" and was in RESTING and not is_on_their_feet:
        return "sit forward" if pose == "lean on table" and was == "sitting" else None
    return pose


def _is_to_the_ground(event: Event) -> bool:
    return any(noun.head.lower in _GROUNDS for noun in event.clause.after("to", "onto"))


def _is_at_a_seat(event: Event) -> bool:
    """Someone who is said to be at a table is sitting at it, unless they only look or point at it."""
    if event.meaning.acts and not event.scene.newcomers.issuperset(event.doers):
        return False
    tables = event.clause.after("at", "behind", "around", "round")
    tables = [noun for noun in tables if noun.owner or "look" not in event.meaning.acts]
    is_at_table = any(event.referents[noun].piece in ("table", "desk", "piano") for noun in tables)
    seats = event.clause.after("from") if "look" in event.meaning.acts else event.clause.after("to")
    is_from_a_seat = any(noun.head.noun_forms[-1] == "chair" for noun in seats) and not event.meaning.pose
    return is_at_table or is_from_a_seat or any(map(is_a_seat, event.clause.after("in", "on", "into", "onto")))


def make_gesture(event: Event) -> None:
    """A gesture may put something in an empty hand, as drinking does a cup."""
    gesture, scene = event.meaning.pose, event.scene
    is_on_a_call = any(noun.head.lower.endswith("phone") for noun in event.clause.after("on"))
    is_on_a_call |= any(
        [word.lower for word in n.words[-2:]] == ["phone", "call"] for n in event.clause.after("on", "in")
    )
    if is_on_a_call and not event.clause.objects:
        gesture = gesture if gesture in ("text", "type") else "phone"
    for preposition, noun, host in event.clause.complements:  # As in "Ann waits, her hands on her hips".
        if host and (attitude := f"{host.head.lower} {preposition} {noun.head.lower}") in poses():
            gesture = attitude
    is_armed = any(event.referents[noun].piece in GUNS for noun in event.clause.objects)
    is_at_someone = bool(event.referents.people(event.clause.after("at", "on", "against", "to", "into")))
    if is_armed and is_at_someone and not event.meaning.acts & {"give", "throw", "put down", "put away"}:
        gesture = "aim"
    if gesture is None or not poses()[gesture].is_gesture:
        return
    named = [piece for noun in event.clause.objects if (piece := event.referents[noun].piece)]
    implied = by_phrase(verb_words().held).get(gesture)
    has_object = any(
        noun.article or noun.owner or noun.is_person or noun.head.is_plural for noun in event.clause.objects
    )
    is_bare = " " not in event.meaning.pose_phrase and has_object and not named
    if (
        is_bare and gesture in _NEEDING_A_PIECE and not (gesture == "aim" and event.objects)
    ):  # As in "raises an eyebrow".
        return
    if gesture == "drink":
        named += [piece for noun in event.clause.after("from") if (piece := event.referents[noun].piece)]
        implied = named[0] if named and is_small(named[0]) else implied
    for name in event.doers:
        if name not in scene.parts:
            continue
        held = scene.parts[name].holding
        is_unfit = held not in GUNS if implied in GUNS else held is None or gesture == "phone"
        if implied and is_unfit and (implied in (*named, "camera") or not (named and is_small(named[0]))):
            scene.take(name, implied)
        if gesture == "type" and name in scene.newcomers and scene.parts[name].pose == "stand":
            scene.set_pose(name, "work")
        is_rifle = gesture == "aim" and "rifle" in piece_kinds(scene.parts[name].holding or "")
        if gesture in ("knock", "open door") and not scene.parts[name].on:
            scene.change(name, placing=scene.parts[name].placing or Placing("at", Target("thing", "door")))
        scene.change(name, gesture="aim rifle" if is_rifle else gesture)
