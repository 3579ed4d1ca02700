"""Tells people by how they are on the set: whom "the two" are, and that a corpse is lying down."""

from collections.abc import Sequence

from storyboarder.analysis.beats import Target
from storyboarder.analysis.clause import Clause
from storyboarder.analysis.lexicon import vocabulary
from storyboarder.analysis.looks import MINORS
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.places import is_inside, is_vehicle
from storyboarder.analysis.roster import Roster
from storyboarder.analysis.scene import SceneState, posture_of

_MOUNTS = {"cyclist": "bicycle", "motorcyclist": "motorcycle", "jockey": "horse", "horseman": "horse"}
_CARERS = frozenset("doctor dr nurse surgeon physician specialist consultant midwife therapist dentist".split())


def picked_out(noun: NounPhrase, scene: SceneState, roster: Roster, others: Sequence[str]) -> list[str]:
    """As in "the others", "the two conspirators", "the taller one" and "the body". `others` are not meant."""
    present, head = roster.latest(scene.parts), noun.head.lower
    if noun.article != "the" or noun.of or noun.name:
        return []
    if head == "others":
        return present[1:]
    if head == "other":
        return present[1:] if len(present) == 2 and not others else []
    if head == "body":
        return [name for name in present if posture_of(scene.parts[name].pose) == "lying" and name not in others][:1]
    if head == "one" and len(noun.words) > 1 and not noun.descriptions:
        return [name for name in present if roster.records[name].is_one_of_several and name not in others][:1]
    count = noun.number if noun.head.is_plural else vocabulary().numbers.get(head)
    return list(scene.parts) if count == len(present) > 1 else []


def pose_by_role(scene: SceneState, roster: Roster, name: str, noun: NounPhrase, role: str) -> None:
    """What they do when they come on, until the clause says otherwise."""
    location, is_new = scene.place.location, name in scene.newcomers - scene.busy
    if role in ("driver", "cabbie") and is_vehicle(location):
        scene.set_pose(name, "drive")
    elif is_new and (role == "corpse" or any(word.lower in ("dead", "unconscious") for word in noun.words)):
        scene.set_pose(name, "sprawl")
        scene.change(name, expression="asleep")
    elif is_new and role in _MOUNTS and not is_inside(location):
        scene.set_pose(name, "ride", _MOUNTS[role])
    elif is_new and location == "bedroom" and "alarm clock" in scene.things and len(scene.parts) == 1:
        scene.change(name, pose="lie", on="bed")
    elif is_new and location == "classroom" and roster.records[name].all_traits.get("age") in MINORS:
        scene.change(name, pose="sit")


def patients_in(clause: Clause) -> list[NounPhrase]:
    """On a ward, these are "a patient", whoever is visited, and whoever is named as having a bed or a chart."""
    nouns = list(clause.nouns())
    owners = [noun.owner for noun in nouns if noun.owner and noun.head.lower in ("bed", "bedside", "chart")]
    visited = clause.objects if "visit" in clause.verb_forms else []
    found = [*(noun for noun in nouns if noun.role == "patient"), *visited, *(n for n in owners if not n.pronoun)]
    singles = (noun for noun in found if noun.is_person and not noun.head.is_plural)
    return [noun for noun in singles if _CARERS.isdisjoint(word.lower for word in noun.words)]


def put_to_bed(scene: SceneState, names: Sequence[str], visitors: Sequence[str]) -> None:
    """Only those who have just been found here, and only until the clause says otherwise."""
    for name in names:
        if name in scene.newcomers - scene.busy:
            scene.set_pose(name, "lie", "bed")
            scene.featured += [Target("person", shown) for shown in (*visitors, name)]
