"""Gives the people in a clause their poses and seats."""

from storyboarder.analysis.beats import Placing, Target, Thing
from storyboarder.analysis.event import Event
from storyboarder.analysis.lexicon import by_phrase, verb_words
from storyboarder.analysis.places import is_inside, is_vehicle
from storyboarder.analysis.pose_choice import pose_called_for
from storyboarder.analysis.scene import RESTING, SceneState, posture_of
from storyboarder.analysis.things import can_be_lain_on, is_bed, pose_on, rests
from storyboarder.analysis.word_lists import Activity
from storyboarder.stage.scenery.library import piece_kinds

_NEEDING_FEET = ("stand", "fight", "dance", "cook", "sweep", "dig", "bow", "kick", "stagger")
_ESCORTING = frozenset("walk lead escort guide usher".split())
_HORSEMEN = frozenset("cowboy cowgirl sheriff outlaw gunslinger marshal knight king horseman jockey".split())
_IN_ANY_WAY = frozenset("speed race tear hurtle barrel chase pursue follow overtake".split())  # On foot or not.


def take_pose(event: Event, is_done_to_them: bool) -> None:
    """`is_done_to_them` is for a passive with no agent, such as "Ann is seated" or "Ann is shot"."""
    scene, (pose, support) = event.scene, pose_called_for(event, is_done_to_them)
    if pose is None:
        return
    is_escorting = pose == "walk" and not _ESCORTING.isdisjoint(event.clause.verb_forms)
    for name in [*event.doers, *(event.objects if is_escorting else ())]:
        is_a_passenger = pose == "drive" and name != event.doers[0]
        is_unmounted = not (support or scene.parts[name].on or is_inside(scene.place.location))
        if is_unmounted and pose == "ride" and any(noun.article == "the" for noun in event.clause.objects):
            return  # It is something that the stage lacks, such as the subway.
        if is_unmounted and (is_a_passenger or pose in ("ride", "row")):
            support = _mount(event, pose)
        if fitted := _fitted(event, name, "sit" if is_a_passenger else pose, support):
            _strike(scene, name, fitted, support)


def _strike(scene: SceneState, name: str, pose: str, support: str | None) -> None:
    """A pose may bring its tool, as digging does a shovel."""
    if (tool := by_phrase(verb_words().held).get(pose)) and scene.parts[name].holding not in (
        tool,
        *verb_words().serving.get(tool, ()),
    ):
        scene.take(name, tool)
        scene.activities[name] = Activity(pose=pose, holding=(tool,))
    if pose == "climb":  # As in "fetches a ladder and climbs up".
        scene.put_down_bulky(name)
    is_supported = posture_of(pose) in ("sitting", "lying")
    scene.set_pose(name, pose, support if is_supported else None)
    if pose == "cook" and scene.place.location == "kitchen":
        scene.change(name, placing=Placing("at", Target("thing", "stove")))
        scene.put(Thing("stove"))
        scene.featured.append(Target("thing", "stove"))
    if is_supported:
        scene.change(name, exits=False)
        scene.things.pop(support or "", None)


def _mount(event: Event, pose: str) -> str:
    """What they ride, row or are driven in, where the clause does not say."""
    if pose == "drive":
        return "car"
    if pose == "row":
        return next((piece for piece in event.scene.things if "boat" in piece_kinds(piece)), "boat")
    if not {"cycle", "pedal", "bike"}.isdisjoint(event.clause.verb_forms):
        return "bicycle"
    here = (piece for piece in event.scene.things if pose_on(piece) in ("ride", "cycle"))
    is_in_town = event.scene.place.location in ("street", "suburb", "park", "alley", "car park", "playground")
    is_in_town &= _HORSEMEN.isdisjoint(noun.role for noun in event.clause.subjects)
    return next(here, "bicycle" if is_in_town else "horse")


def take_wheel(event: Event) -> None:
    """Whoever is said to be at the wheel drives, and whoever was taken to be driving is a passenger."""
    scene = event.scene
    is_taken = event.meaning.pose_phrase == "take wheel"
    for name in (event.doers if is_taken else event.referents.people(event.clause.at_the_wheel()))[:1]:
        here = [scene.parts[name].on, *(part.on for part in scene.parts.values()), *scene.things]
        vehicle = next((piece for piece in here if piece and pose_on(piece) == "drive"), None)
        if vehicle or is_vehicle(scene.place.location):
            for part in [part for part in scene.parts.values() if part.pose == "drive" and part.on == vehicle]:
                scene.change(part.who, pose="sit")
            _strike(scene, name, "drive", vehicle)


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
    if event.clause.is_participle and posture_of(pose) == "moving" and is_bed(part.on):
        return None  # A fragment such as "Coming up to the bed" is not about whoever lies in it.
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
