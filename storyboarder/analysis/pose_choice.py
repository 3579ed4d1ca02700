"""Says which pose a clause calls for, from its verb and from what people are on or in."""

from storyboarder.analysis.event import Event
from storyboarder.analysis.lexicon import set_phrases
from storyboarder.analysis.meanings import PATHS
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.scene import RESTING, posture_of
from storyboarder.analysis.things import OPENINGS, can_be_lain_on, is_a_seat, is_bed, is_small, pose_on, rests
from storyboarder.analysis.words import REFLEXIVES, phrase_ending
from storyboarder.stage.posing.library import poses
from storyboarder.stage.scenery.library import piece_kinds

_TAKING_AN_OBJECT = ("climb", "vault", "ride", "drive", "row", "sweep", "cook", "fight", "swim", "jump", "leap")
_EXERTIONS = ("throw", "kick", "push", "pull", "lift", "swing", "punch")
_CONVEYING = frozenset("carry wheel push pull drag haul lug tow lead walk roll".split())
# One does these to someone, on foot.
_PASSING = frozenset("circle pass round lead escort guide pace join walk".split())
_WEIGHTLESS = ("spaceship", "moon")
_ON_FOOT = ("standing", "kneeling", "crouching")
_SICKROOMS = ("bedroom", "hospital", "hotel room")
_ILL = frozenset("ill sick dying feverish unconscious comatose recovering convalescing hooked sedated".split())
_STATES = frozenset("lie fall get feel remain die recover convalesce hook sedate".split())
_FINDING = frozenset("find discover hide spill".split())
_FELLINGS, _GROUNDS = frozenset("throw hurl fling push slam shove".split()), frozenset("ground floor deck".split())


def pose_called_for(event: Event, is_done_to_them: bool) -> tuple[str | None, str | None]:
    """The pose, and the piece that it is taken on. `is_done_to_them` is for a passive with no agent."""
    if _is_conveying(event) and not is_done_to_them:
        return "walk", None
    if _is_laid_up(event):
        return "sleep" if event.meaning.pose == "sleep" else "lie", "bed"
    support = _support(event)
    if _is_striking_a_thing(event):
        return "swing", None
    pose = (support and _pose_on(event, support)) or _implied_pose(event) or event.meaning.pose
    if is_done_to_them and not (pose and (pose == "stand" or posture_of(pose) in RESTING)):
        pose = _pose_of_victim(event)
    is_an_embrace = pose == "fall" and "into each other arm" in event.clause.particles
    # Nobody walks in "goes back to her book".
    is_resumed = pose == "walk" and not {"go", "return"}.isdisjoint(event.clause.verb_forms)
    is_resumed &= any(noun.owner and is_small(event.referents[noun].piece) for noun in event.clause.after("to"))
    if pose is None or poses()[pose].is_gesture or is_an_embrace or is_resumed or event.meaning.attitude:
        return None, None
    if not (_is_described_on(event, support) or suits_objects(event, pose, support)):
        return None, None
    if pose in ("drive", "ride", "row") and support:
        return "row" if "boat" in piece_kinds(support) else pose_on(support) or pose, support
    if pose == "float" and event.scene.place.location in _WEIGHTLESS:
        return "fly", None
    if pose == "run" and event.meaning.pose_phrase == "burst out" and not event.clause.complements:
        return None, None  # As in "bursts out laughing".
    is_waking = pose == "lie" and "wake" in event.clause.verb_forms and event.scene.place.location == "bedroom"
    return pose, support or ("bed" if is_waking else None)


def _is_striking_a_thing(event: Event) -> bool:
    """As in "hits the panel with a wrench"."""
    has_tool = any(rests(event.referents[noun].piece) == "hand" for noun in event.clause.after("with"))
    is_on_foot = all(posture_of(event.scene.parts[name].pose) == "standing" for name in event.doers)
    return event.meaning.contact == "punch" and has_tool and is_on_foot and not event.objects


def _is_laid_up(event: Event) -> bool:
    """Whoever is ill or lies down in a room with a bed is in the bed, unless the story puts them elsewhere."""
    clause = event.clause
    if event.scene.place.location not in _SICKROOMS or _support(event) or _is_to_the_ground(event):
        return False
    said = {noun.head.lower for noun in (*clause.objects, *clause.remarks)} | {clause.verb_forms[0]}
    is_ill = not said.isdisjoint(_ILL) and (clause.is_copula or not _STATES.isdisjoint(clause.verb_forms))
    is_lying = event.meaning.pose in ("lie", "sleep") and not (
        clause.objects or clause.after("on", "in", "across", "under")
    )
    return is_ill or (is_lying and all(_is_free_to_lie(event, name) for name in event.doers))


def _is_free_to_lie(event: Event, name: str) -> bool:
    part = event.scene.parts[name]
    return not part.on and posture_of(part.pose) not in RESTING


def _support(event: Event) -> str | None:
    clause = event.clause
    places = [*clause.after("on", "onto", "in", "into", "aboard", "atop"), *clause.objects]
    places += clause.after("from") if "look" in event.meaning.acts else _seats_spoken_from(event)
    return next((piece for noun in places if pose_on(piece := event.referents[noun].piece)), None)


def _pose_on(event: Event, support: str) -> str | None:
    """The pose that a seat, a bed or a vehicle makes of the verb. None leaves it to the verb."""
    clause, pose, acts = event.clause, event.meaning.pose, event.meaning.acts
    is_entered = support in (event.referents[noun].piece for noun in clause.after("onto", "into"))
    is_self_moved = all(noun.pronoun in REFLEXIVES or not (noun.article or noun.owner) for noun in clause.objects)
    if pose is None and is_entered and is_self_moved and not (event.objects or acts & {"look", "address"}):
        return pose_on(support)  # Any verb will do, as in "she plumps onto the sofa".
    if is_bed(support) and (pose in ("slump", "fall", "dive") or "flat" in clause.particles):
        return "lie"
    if pose in ("fall", "sprawl") and pose_on(support) == "sit" and not can_be_lain_on(support):
        return "slump"
    is_mounted = pose_on(support) in ("ride", "cycle") and support in (
        event.referents[n].piece for n in clause.after("on")
    )
    if is_mounted and posture_of(pose or "") == "moving" and not clause.objects:
        return pose_on(support)  # As in "races off on her bicycle".
    is_boarding = pose in ("climb", "jump", "sit", "hide") or (pose == "walk" and rests(support) == "vehicle")
    is_there = (clause.is_copula or "look" in acts) and pose != "walk"
    if (is_boarding or is_there) and not clause.objects:
        is_as_said = pose in ("sleep", "sprawl") or (pose == "sit" and rests(support) == "ground")
        return pose if is_as_said else pose_on(support)
    if (pose and not poses()[pose].is_gesture) or not _is_described_on(event, support):
        return None
    is_occupied = event.meaning.activity or pose in ("read", "write", "type", "eat", "drink", "text", "phone")
    return "sit up in bed" if is_bed(support) and is_occupied else pose_on(support)


def _implied_pose(event: Event) -> str | None:
    clause, pose = event.clause, event.meaning.pose
    if pose == "sleep" and (any(map(is_a_seat, clause.after("in", "on"))) or _is_at_a_seat(event)):
        return "sleep sitting"
    is_into_a_place = any(phrase_ending(noun.words, set_phrases()) for noun in clause.after("into"))
    if pose is None and is_into_a_place and not {"slip", "break"}.isdisjoint(clause.verb_forms) and not clause.objects:
        return "sneak"
    if pose is None and "flat" in clause.particles and not clause.objects:
        return "sprawl"
    if (pose is None or poses()[pose].is_gesture) and _is_at_a_seat(event):
        return "sit"
    is_getting_off = any(pose_on(event.referents[noun].piece) for noun in clause.after("out of", "off"))
    return "stand" if pose is None and is_getting_off and not clause.objects else None


def _pose_of_victim(event: Event) -> str | None:
    """As in "Ann is shot" and "Ann is thrown to the floor"."""
    clause = event.clause
    if not {"shoot", "kill", "knock", "stab"}.isdisjoint(clause.verb_forms):
        return "sprawl" if clause.particles or clause.after("on", "to") else "fall"
    if "hit" in clause.verb_forms and not clause.after("by", "with"):
        return "stagger"
    if _FELLINGS.isdisjoint(clause.verb_forms):
        return None
    return "recoil" if clause.after("against", "into") else "sprawl" if _is_to_the_ground(event) else None


def _is_described_on(event: Event, support: str | None) -> bool:
    """As in "Ann, in an armchair, pours the tea"."""
    clause = event.clause
    places = [noun for link, noun, host in clause.complements if link in ("in", "on") and host in clause.subjects]
    is_of_the_object = event.meaning.acts & {"put down", "throw", "look"} or not _FINDING.isdisjoint(clause.verb_forms)
    if not (is_of_the_object or event.objects) and pose_on(support or "") == "sit":  # As in "eats lunch on a bench".
        places += clause.after("on", "in")
    if not is_of_the_object and event.meaning.pose != "carry":  # As in "reads her a story in bed".
        places += [noun for noun in clause.after("in") if noun.head.lower == "bed" and not event.meaning.contact]
    return any(event.referents[noun].piece == support for noun in (*places, *_seats_spoken_from(event)))


def _seats_spoken_from(event: Event) -> list[NounPhrase]:
    """As in "waves from her throne"."""
    is_in_place = event.meaning.pose is not None and poses()[event.meaning.pose].is_gesture
    is_in_place &= not event.clause.objects
    return event.clause.after("from") if is_in_place or "feed" in event.clause.verb_forms else []


def _is_conveying(event: Event) -> bool:
    """Whoever carries or wheels something somewhere is walking."""
    clause = event.clause
    places = [noun for noun in clause.after(*PATHS, "to", "round", "around") if not noun.is_body_part]
    is_on_foot = all(posture_of(event.scene.parts[name].pose) in _ON_FOOT for name in event.doers)
    is_small_move = (
        any(is_small(event.referents[noun].piece) for noun in clause.objects) and "push" in clause.verb_forms
    )
    return not _CONVEYING.isdisjoint(clause.verb_forms) and bool(places) and is_on_foot and not is_small_move


def suits_objects(event: Event, pose: str, support: str | None) -> bool:
    """One runs, but does not run by running a company. One throws a ball, but not by throwing a fit."""
    objects = [noun for noun in event.clause.objects if noun.article or noun.owner or noun.is_person or noun.pronoun]
    if not objects and pose in ("push", "pull", "lift"):
        is_at_a_person = any(
            noun.is_body_part for noun in event.clause.after("at", "on")
        )  # As in "tugs at his collar".
        return not (event.clause.objects or event.clause.particles or is_at_a_person)
    piece = event.referents[objects[0]].piece if objects else ""
    is_handled = is_small(piece) and posture_of(pose) in ("lying", "moving")  # As in "lays down the gun".
    is_handled |= bool(piece) and "move" in event.clause.verb_forms
    if not objects or (" " in event.meaning.pose_phrase and pose not in _EXERTIONS and not is_handled):
        return True
    if pose in _EXERTIONS:
        return piece not in ("", *OPENINGS) and (pose in ("throw", "kick", "swing") or not is_small(piece))
    if pose in ("drive", "ride"):
        return bool(support) or not objects[0].is_person
    is_a_way = phrase_ending(objects[0].words, set_phrases()) is not None
    is_a_way |= pose == "walk" and not _PASSING.isdisjoint(event.clause.verb_forms) and not is_small(piece)
    is_a_goal = bool(event.meaning.acts & {"chase", "approach", "enter"}) and not is_handled  # Not "returns the key".
    return pose in _TAKING_AN_OBJECT or is_a_way or is_a_goal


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
