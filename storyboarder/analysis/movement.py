"""Reads where people go: in, out, after someone, or up to something."""

from storyboarder.analysis.beats import BACK_SEAT, Placing, Relation, Target
from storyboarder.analysis.event import Event
from storyboarder.analysis.lexicon import set_phrases
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.places import is_inside, is_vehicle
from storyboarder.analysis.pose_choice import suits_objects
from storyboarder.analysis.scene import posture_of
from storyboarder.analysis.things import OPENINGS, TABLES, is_a_seat, is_small, pose_on
from storyboarder.analysis.word_lists import listed
from storyboarder.analysis.words import phrase_ending

_RELATIONS: dict[str, Relation] = {"opposite": "opposite", "behind": "behind", "away from": "away from"}
_RELATIONS |= {"back to": "back to"}
_RELATIONS |= dict.fromkeys(("beside", "by", "near", "alongside", "with"), "beside")
_RELATIONS |= dict.fromkeys(("at", "in", "against", "around", "over", "under", "on"), "at")
_RELATIONS |= dict.fromkeys(("to", "toward", "towards", "for", "into"), "towards")
_FAR_OFF = frozenset(
    listed("in distance, in background, at far side, on far side, at far end, far away, far off, some way off")
)


def move_people(event: Event) -> None:
    """Only a newcomer can enter. Anyone else who comes "in" is moving about the set."""
    clause, scene, acts = event.clause, event.scene, event.meaning.acts
    is_moving = posture_of(event.meaning.pose or "") == "moving" and suits_objects(event, "walk", None)
    ways = [noun for noun in clause.after("out of", "out", "through") if _is_a_way_out(event, noun)]
    has_thing = any(event.referents[noun].thing or noun.is_body_part for noun in clause.objects)
    is_left = not clause.objects or _is_a_way_out(event, clause.objects[0]) or "exit" in clause.verb_forms
    is_left &= not any(event.referents[noun].piece == "door" for noun in clause.objects) or "exit" in clause.verb_forms
    is_off = not {"out", "off", "away"}.isdisjoint(clause.particles) and not clause.after("of", "from", "to", "onto")
    enters = ("enter" in acts and not has_thing and not event.objects) or (is_moving and _comes_in(event))
    exits = ("exit" in acts and is_left) or (is_moving and not enters and (is_off or bool(ways)))
    exits |= clause.is_perfect and "go" in clause.verb_forms and not (clause.objects or clause.complements)
    exits &= event.meaning.pose != "back away"
    if not is_inside(scene.place.location) and "exit" not in acts:  # Outdoors, one steps out from behind things.
        exits &= not {"off", "away"}.isdisjoint(clause.particles)
    exits |= is_moving and not enters and _follows_out(event)
    for name in event.objects if exits and is_moving else ():  # As in "escorts her out".
        scene.change(name, exits=True)
    for name in event.doers:
        if name not in scene.parts:
            continue
        if exits and clause.is_perfect:  # As in "when she had gone".
            scene.remove(name)
            continue
        if enters and name in scene.newcomers and not exits:
            scene.change(name, enters=True)
        elif exits and not (name in scene.newcomers and (ways or "come" in clause.verb_forms) and "exit" not in acts):
            scene.change(name, exits=True)
        if (exits or scene.parts[name].enters) and not event.meaning.pose and not clause.is_copula:
            scene.set_pose(name, "walk" if exits or enters else scene.parts[name].pose)
        if placing := _placing(event, name, is_moving):
            scene.change(name, placing=placing)
            _match_company(event, name, placing)


def _follows_out(event: Event) -> bool:
    """They follow someone who is leaving. In a room, so is someone who has been given nowhere else to go."""
    clause, scene = event.clause, event.scene
    if "follow" not in clause.verb_forms or "chase" not in event.meaning.acts or clause.complements:
        return False
    leaving = scene.just_left | {name for name, part in scene.parts.items() if part.exits}
    if not event.objects:
        return bool(leaving) and all(noun.pronoun in ("him", "her", "them") for noun in clause.objects)
    leader = scene.parts[event.objects[0]]
    is_about = leader.who in scene.just_moved | scene.newcomers or posture_of(leader.pose) != "standing"
    is_anyone_left = len(scene.parts) > len(event.doers) + len(event.objects)
    return leader.who in leaving or (is_inside(scene.place.location) and is_anyone_left and not is_about)


def _comes_in(event: Event) -> bool:
    is_in = not {"in", "inside"}.isdisjoint(event.clause.particles)
    return is_in or any(_is_a_way_out(event, noun) for noun in event.clause.after("into"))


def _is_a_way_out(event: Event, noun: NounPhrase) -> bool:
    is_a_place = phrase_ending(noun.words, set_phrases()) is not None
    return event.referents[noun].piece == "door" or noun.head.lower in ("room", "frame", "sight") or is_a_place


def _placing(event: Event, name: str, is_moving: bool) -> Placing | None:
    clause, meaning = event.clause, event.meaning
    followed = event.objects or event.referents.people(clause.after("after", "on"))
    if "chase" in meaning.acts and followed and followed[0] != name:
        return Placing("behind", Target("person", followed[0]))
    if "back to back" in clause.particles and name in event.doers[1:]:
        return Placing("back to", Target("person", event.doers[0]))
    if any(noun.words[0].lower in ("back", "backseat", "rear") for noun in clause.after("in", "into")):
        return Placing("at", BACK_SEAT) if is_vehicle(event.scene.place.location) else None
    if other := _kept_away_from(event, name):
        return Placing("far from", Target("person", other))
    aims = [target for noun in clause.objects for target in event.referents[noun].targets]
    if meaning.acts & {"approach", "chase"} and aims and is_moving:
        return Placing("towards", aims[0])
    is_at_an_opening = any(event.referents[noun].piece in OPENINGS for noun in clause.after("at", "against"))
    is_handling = meaning.acts & {"give", "put down", "take"} and not is_at_an_opening
    if (is_handling or meaning.acts & {"look", "address", "throw"}) and not is_moving:
        return None
    found = []
    for preposition, noun, host in clause.complements:
        is_at_their_side = noun.head.lower in ("left", "right", "side", "shoulder", "elbow") and not clause.objects
        relation = (
            "beside" if is_at_their_side and preposition in ("at", "on", "to", "by") else _RELATIONS.get(preposition)
        )
        targets = [target for target in event.referents[noun].targets if target.name not in event.doers]
        if relation is None or not targets or (host in clause.objects and host and host.is_person):
            continue
        piece = event.referents[noun].piece
        if piece and (is_small(piece) or piece == event.scene.parts[name].on or preposition == "with"):
            continue
        is_upon_them = not (piece or is_at_their_side) and preposition in ("at", "in", "on")
        if (relation == "towards" and not is_moving) or is_upon_them:
            continue
        if preposition != "with" or posture_of(event.meaning.pose or "") in ("sitting", "moving"):
            found.append(Placing("at" if piece and relation in ("beside", "opposite") else relation, targets[0]))
    return min(found, key=lambda placing: placing.target.name not in TABLES, default=None)


def _kept_away_from(event: Event, name: str) -> str | None:
    """Whom they are a long way from, as one is who hides, who watches from a roof or who is "in the distance"."""
    clause, scene = event.clause, event.scene
    others = [other for other in scene.parts if other not in (*scene.newcomers, *event.doers)]
    places = clause.after("from", "behind", "under", "in")
    is_off_the_set = not any(event.referents[noun].targets for noun in places)
    is_hiding = "hide" in clause.verb_forms and event.meaning.pose in ("hide", "crouch") and not clause.objects
    is_watching = "watch" in clause.verb_forms and bool(clause.after("from")) and name in scene.newcomers
    is_far_off = name in scene.newcomers and not _FAR_OFF.isdisjoint(clause.particles)
    return others[0] if others and (is_far_off or (is_off_the_set and (is_hiding or is_watching))) else None


def _match_company(event: Event, name: str, placing: Placing) -> None:
    """Whoever is chased runs too, and whoever is joined at a table is sitting there already."""
    scene, pose = event.scene, event.scene.parts[name].pose
    other = scene.parts.get(placing.target.name)
    if other and pose == "sit" and other.pose in ("sit on the ground", "sit cross-legged", "hug knees"):
        scene.set_pose(name, "sit on the ground")
    if other and posture_of(pose) == "sitting" and placing.relation == "beside" and other.who not in scene.posed:
        scene.set_pose(other.who, pose, scene.parts[name].on)  # The story had not said that they were standing.
    is_keeping_up = placing.relation in ("behind", "beside") and event.clause.is_copula
    if other and is_keeping_up and posture_of(other.pose) == "moving" and name not in scene.busy:
        scene.set_pose(name, other.pose)
    if "chase" in event.meaning.acts and placing.relation == "behind":
        if posture_of(pose) not in ("moving", "sitting", "swimming") or not event.meaning.pose:
            scene.set_pose(name, pose := "walk")
        if posture_of(pose) == "moving" and posture_of(scene.parts[placing.target.name].pose) != "moving":
            scene.set_pose(placing.target.name, "run" if pose in ("run", "sprint") else "walk")
        scene.change(placing.target.name, placing=None)


def place_others(event: Event) -> None:
    """As in "sits across from Walt", "with June in the passenger seat" and "sees Walt behind her"."""
    scene, referents = event.scene, event.referents
    doer = scene.parts.get(event.doers[0]) if event.doers else None
    for preposition, noun, host in event.clause.complements:
        for name in referents[noun].people if doer and preposition in ("opposite", "beside", "with") else ():
            is_joined = doer and posture_of(doer.pose) in ("sitting", "moving", "swimming") and event.meaning.pose
            if doer and is_joined and name in scene.newcomers - scene.busy and name in scene.parts and name != doer.who:
                scene.set_pose(name, "sit" if doer.pose in ("drive", "row") else doer.pose, doer.on)
                scene.change(name, enters=doer.enters, exits=doer.exits)
        is_sat_opposite = doer and preposition == "opposite" and event.meaning.pose == "sit"
        for name in referents[noun].people if is_sat_opposite else ():
            if name not in scene.posed:  # The story had not said that they were standing.
                scene.set_pose(name, "sit")
        for name in referents[noun].people if doer and preposition == "ahead of" else ():
            scene.change(name, placing=Placing("behind", Target("person", event.doers[0])))
        is_hosted = host and host not in event.clause.subjects and not host.is_body_part and not event.meaning.contact
        for name in referents[host].people if is_hosted else ():
            piece, targets = referents[noun].piece, referents[noun].targets
            if preposition in ("in", "on") and (pose_on(piece) or is_a_seat(noun)):
                scene.set_pose(name, pose_on(piece) or "sit", piece or None)
                scene.things.pop(piece, None)
            elif preposition in ("behind", "beside", "by", "at", "in") and targets and not is_small(piece):
                relation: Relation = "at" if piece else "behind" if preposition == "behind" else "beside"
                if targets[0].name != name and (not piece or name in scene.newcomers):
                    scene.change(name, placing=Placing(relation, targets[0]))
