"""Decides whether a clause has one person touch another, and how that leaves them both."""

from storyboarder.analysis.beats import Placing, Target
from storyboarder.analysis.event import Event
from storyboarder.analysis.lexicon import vocabulary
from storyboarder.analysis.places import is_vehicle
from storyboarder.analysis.scene import RESTING, posture_of

_MUTUAL = ("handshake", "hug", "kiss", "hold hands", "dance", "high five")
_FROM_A_SEAT = (
    "strangle",
    "hug",
    "slap",
    "hold hands",
    "comfort",
    "whisper",
    "kiss",
    "grab",
    "high five",
    "handshake",
    "hand over",
)
_FLOORING, _FLOORS = ("tackle", "pin down"), ("ground", "floor", "canvas")


# What a hand on this part of someone else amounts to. Anywhere else it is a gentle touch.
_TOUCHES = {"hand": "hold hands", "finger": "hold hands", "throat": "strangle", "mouth": "restrain"}
_TOUCHES |= dict.fromkeys(("wrist", "collar", "sleeve", "lapel", "ankle"), "grab")
_UPON = ("on", "onto", "over", "around", "round", "against", "by", "in", "through", "under", "across", "to")
_LINKED = {"arm in arm": "hold hands", "hand in hand": "hold hands", "cheek to cheek": "dance"}
_LINKED |= dict.fromkeys(("in each other arm", "into each other arm"), "hug")


def touch_in_passing(event: Event) -> None:
    """Whatever the verb, what is done to another person's body is done by touching them."""
    clause, scene, meaning = event.clause, event.scene, event.meaning
    if not event.doers or (doer := event.doers[0]) not in scene.parts or scene.parts[doer].contact:
        return
    others = [name for name in (*event.doers, *event.referents.people(clause.after("with"))) if name != doer]
    if (linked := next(filter(None, map(_LINKED.get, clause.particles)), None)) and others:
        scene.change(doer, contact=(linked, others[0]))
        return
    is_from_afar = meaning.acts & {"look", "imagine"} or meaning.pose in ("aim", "point", "wave", "thumbs up")
    has_thing = any(event.referents[noun].thing for noun in (*clause.objects, *clause.remarks))
    is_by_hand = bool(event.objects) or any(noun.is_body_part for noun in (*clause.objects, *clause.remarks))
    is_figurative = meaning.is_idiom and not is_by_hand
    if is_from_afar or has_thing or is_figurative or not (is_by_hand or event.is_body_part or meaning.contact):
        return
    for noun in (*clause.after(*_UPON), *clause.objects):
        owners = event.referents[noun].people if noun.owner else event.objects
        partner = next((name for name in owners if name not in event.doers), None)
        if partner and noun.is_body_part and vocabulary().untouched.isdisjoint(noun.head.noun_forms):
            touch = next(filter(None, map(_TOUCHES.get, noun.head.noun_forms)), "comfort")
            scene.change(doer, contact=(touch, partner), attends_to=Target("person", partner), gesture=None)
            return


def _partner(event: Event, contact: str) -> str | None:
    """Whom it is done to. There is nobody in "shakes his head" or "grabs the bag"."""
    clause, scene = event.clause, event.scene
    phrase, partners = event.meaning.contact_phrase.split(), event.objects
    if not partners and any(noun.is_body_part for noun in clause.objects) and len(phrase) == 1:
        return None
    if event.meaning.pose == "head in hands" and any(n.head.lower == "hands" for n in clause.after("in")):
        return None  # To bury one's face in anything else of someone's is to hug them.
    if len(phrase) > 1:
        linked = event.referents.people(clause.after(*phrase[1:], "with"))
        partners = partners or [name for name in linked if name not in event.doers]
    has_thing = any(event.referents[noun].thing for noun in clause.objects)
    if contact in ("shove", "carry") and any(noun.is_body_part for noun in clause.objects):
        return None
    if not partners and contact in _MUTUAL and not has_thing and phrase[0] not in ("spin", "twirl", "hold", "dance"):
        is_theirs = len(phrase) > 1 or not clause.objects or clause.objects[0].head.lower in ("other", "goodbye")
        others = [name for name in scene.parts if name != event.doers[0]]
        is_plain = len(others) == 1 and (contact != "hold hands" or clause.objects[0].owner is not None)
        partners = (event.doers[1:] or (others if is_plain else [])) if is_theirs else []
    elif (
        not partners
        and phrase[0] in ("hold", "dance")
        and len(event.doers) == 2
        and len(phrase) > (phrase[0] == "hold")
    ):
        partners = event.doers[1:]
    if contact == "punch" and has_thing and not partners:  # As in "smashes a bottle over his head".
        struck = event.referents.people([noun for noun in clause.after("over") if noun.is_body_part])
        partners = [name for name in struck if name not in event.doers]
    return partners[0] if partners and (not has_thing or contact in ("punch", "slap")) else None


def make_contact(event: Event) -> bool:
    """Returns whether there was one."""
    clause, scene, contact = event.clause, event.scene, event.meaning.contact
    if not (contact and event.doers and (partner := _partner(event, contact))):
        return False
    doer, phrase = event.doers[0], event.meaning.contact_phrase.split()
    if doer not in scene.parts or partner not in scene.parts:
        return False
    is_wheeled = any(event.referents[noun].piece == "wheelchair" for noun in clause.after("in"))
    if phrase == ["wheel"] and not is_wheeled and (scene.parts[partner].on or clause.after("on", "in")):
        return False  # They are on a stretcher, or the like.
    if contact == "shove" and (is_wheeled or phrase == ["wheel"]):
        scene.set_pose(partner, "sit", "wheelchair")
        scene.set_pose(doer, "push")
        scene.change(doer, placing=Placing("behind", Target("person", partner)))
        return True
    if phrase == ["tuck", "in"]:
        scene.set_pose(partner, "lie", scene.parts[partner].on or "bed")
    is_one_up = any(posture_of(scene.parts[name].pose) == "standing" for name in (doer, partner))
    for name in (doer, partner) if contact in _MUTUAL and partner in event.doers and is_one_up else ():
        scene.set_pose(name, "stand")
    is_in_bed = scene.parts[partner].on is not None or scene.parts[partner].pose == "sleep"
    postures = posture_of(scene.parts[doer].pose), posture_of(scene.parts[partner].pose)
    is_floored = contact in _FLOORING or any(n.head.lower in _FLOORS for n in clause.after("to", "onto"))
    if phrase[0] == "knock" and contact == "punch" and is_floored:  # The blow has landed.
        scene.set_pose(doer, "punch")
        scene.set_pose(partner, "fall")
        scene.change(doer, attends_to=Target("person", partner))
        return True
    for name in (doer, partner) if contact in ("handshake", "high five", "dance") else ():
        scene.empty_hands(name)
    if postures[1] == "lying" and contact not in ("help up", "carry") and not is_in_bed:
        scene.set_pose(doer, "kneel")
        contact = "pin down" if contact in ("restrain", "strangle") else contact
    elif postures[0] == "moving" and contact == "hold hands":
        scene.change(doer, contact=(contact, partner))
        return True
    elif not (postures[0] in RESTING and contact in _FROM_A_SEAT) and not (postures[0] == "lying" and contact == "hug"):
        scene.set_pose(doer, "sit" if is_vehicle(scene.place.location) else "stand")
    if is_floored:
        scene.set_pose(partner, "lie")
        scene.change(partner, on=None, placing=None)
    elif contact in ("help up", "dance", "carry") or postures[1] in ("moving", "airborne"):
        scene.set_pose(partner, "stand")
    scene.change(doer, contact=(contact, partner), attends_to=Target("person", partner), placing=None, gesture=None)
    return True
