"""What people do once they are in their places: their pose, where they look, and what they reach for."""

from collections.abc import Mapping
from dataclasses import replace

from storyboarder.analysis.beats import BeatAnalysis, Part, Target
from storyboarder.directing.floor import distance
from storyboarder.directing.parts import attention, support_for
from storyboarder.directing.pieces import facts_of
from storyboarder.directing.positions import Positions
from storyboarder.directing.wardrobe import dress_for_scene
from storyboarder.stage.geometry import Array, Point, Y, as_point, facing, unit, vector, wrapped
from storyboarder.stage.people.body import skeleton_of
from storyboarder.stage.posing.library import poses
from storyboarder.stage.staging import Actor, Contact

_ARMS_REACH, _SWIMMING_DEPTH = 0.95, 1.3  # metres
_STRUMMED = ("guitar", "electric guitar", "lute")
_WHILE_PLAYING = (None, "sing", "talk", "shout", "tinker", "carry")  # With these, it would be held before the face.


def act(positions: Positions, parts: list[Part], beat: BeatAnalysis, cast: Mapping[str, Actor]) -> tuple[Actor, ...]:
    """In the order of the parts."""
    actors = {part.who: _actor(positions, part, cast[part.who], parts) for part in parts}
    return tuple(
        replace(
            actors[part.who], looks_at=_gaze(positions, part, beat, actors), right_hand=_reach(positions, part, beat)
        )
        for part in parts
    )


def _actor(positions: Positions, part: Part, character: Actor, parts: list[Part]) -> Actor:
    spot, names = positions.spots[part.who], [other.who for other in parts]
    pose = part.pose
    if poses()[pose].posture == "sitting" and support_for(part) and not spot.support:
        pose = "sit on the ground" if support_for(part) in ("seat", "bed") else "stand"
    if pose == "stand" and character.appearance.face % 3 == 0:  # People do not all stand alike.
        pose = "relaxed"
    if spot.support and spot.support.kind != "bed" and poses()[pose].posture == "lying":
        pose = "sleep sitting" if pose == "sleep" else "slump"
    if spot.support and spot.support.kind == "driver" and pose == "sit":
        pose = "drive"
    is_submerged = positions.floor.set.design.medium == "underwater" and not spot.support
    has_partner = part.contact and part.contact[1] in names and part.contact[1] != part.who
    return replace(
        dress_for_scene(character, part),
        position=as_point(spot.position + Y * _SWIMMING_DEPTH * is_submerged),
        yaw=wrapped(spot.yaw),
        pose=pose,
        gesture="play guitar" if part.holding in _STRUMMED and part.gesture in _WHILE_PLAYING else part.gesture,
        expression=part.expression,
        support=spot.support,
        holding=part.holding,
        contact=Contact(part.contact[0], names.index(part.contact[1])) if part.contact and has_partner else None,
    )


def _gaze(positions: Positions, part: Part, beat: BeatAnalysis, actors: Mapping[str, Actor]) -> Point | None:
    target = attention(part, beat)
    if target is None or part.expression == "asleep":
        return None
    if target.kind == "person":
        return as_point(_eyes(actors[target.name])) if target.name in actors else None
    if holder := next((actor for actor in actors.values() if actor.holding == target.name), None):
        return as_point(_eyes(holder) + 0.4 * facing(holder.yaw) - 0.4 * Y)
    there = positions.locate(target, positions.spots[part.who].position)
    lift = 1.5 if target.name in ("door", "window") else facts_of(target.name).height / 2
    return there and as_point(there + Y * lift)


def _reach(positions: Positions, part: Part, beat: BeatAnalysis) -> Point | None:
    """Where their hand goes when the beat is about it and a thing that lies within reach."""
    is_handling = beat.is_about_hands or part.gesture == "reach"
    if not is_handling or part.holding or part.contact or Target("person", part.who) not in beat.featured:
        return None
    here = positions.spots[part.who].position
    for prop in positions.floor.props:
        is_at_hand = prop.position[1] > 0.3 and distance(prop.position, here) < _ARMS_REACH
        if is_at_hand and Target("thing", prop.piece) in beat.featured:
            return as_point(prop.position + 0.14 * unit((vector(here) - prop.position) * (1, 0, 1)) + 0.04 * Y)
    return None


def _eyes(actor: Actor) -> Array:
    """About where they are, without posing anyone."""
    height, support = skeleton_of(actor.appearance).height, actor.support.height if actor.support else 0
    posture = poses()[actor.pose].posture
    if posture == "lying":
        return vector(actor.position + Y * (support + 0.2) - 0.4 * height * facing(actor.yaw))
    share = {"sitting": 0.45, "kneeling": 0.68, "crouching": 0.55, "swimming": 0.08}.get(posture, 0.93)
    return vector(actor.position + Y * (support + share * height))
