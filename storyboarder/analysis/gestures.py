"""Gives the people in a clause their gestures."""

from storyboarder.analysis.activity_finder import sports
from storyboarder.analysis.beats import Placing, Target
from storyboarder.analysis.event import Event
from storyboarder.analysis.lexicon import activities, by_phrase, verb_words
from storyboarder.analysis.things import GUNS, is_small
from storyboarder.analysis.word_lists import Activity
from storyboarder.stage.posing.library import poses
from storyboarder.stage.scenery.library import piece_kinds

_PUT_AWAY_AFTER = ("pen", "camera")
_WITH_BOTH_HANDS = ("clap", "cheer", "hands up", "arms folded", "head in hands", "hands on head", "cover ears", "type")
_RAISED_IN_TRIUMPH = ("trophy", "medal", "flag", "sword", "baby")
_NEEDING_A_PIECE = ("hold up", "hold out", "carry", "reach", "wave", "aim", "read", "stop", "drink", "hold", "knock")


def make_gesture(event: Event) -> None:
    """A gesture may put something in an empty hand, as drinking does a cup."""
    gesture, scene = event.meaning.pose, event.scene
    is_on_a_call = any(noun.head.lower.endswith("phone") for noun in event.clause.after("on"))
    is_on_a_call |= any(
        [word.lower for word in n.words[-2:]] == ["phone", "call"] for n in event.clause.after("on", "in")
    )
    is_answered = "answer" in event.clause.verb_forms and any(
        event.referents[noun].piece == "phone" or (noun.pronoun == "it" and "phone" in scene.things)
        for noun in event.clause.objects
    )
    if is_answered or (is_on_a_call and not event.clause.objects):
        gesture = gesture if gesture in ("text", "type") else "phone"
    for preposition, noun, host in event.clause.complements:  # As in "Ann waits, her hands on her hips".
        if host and (attitude := f"{host.head.lower} {preposition} {noun.head.lower}") in poses():
            gesture = attitude
    is_armed = any(event.referents[noun].piece in GUNS for noun in event.clause.objects)
    is_at_someone = bool(event.referents.people(event.clause.after("at", "on", "against", "to", "into")))
    if is_armed and is_at_someone and not event.meaning.acts & {"give", "throw", "put down", "put away"}:
        gesture = "aim"
    if gesture == "hands up" and event.scene.place.location in sports():  # It is no surrender.
        gesture = "cheer"
    if gesture is None or not poses()[gesture].is_gesture:
        return
    if gesture == "think" and event.clause.verb_forms[0] == "thought" and not event.clause.complements:
        return  # As in "she thought it was funny".
    named = [piece for noun in event.clause.objects if (piece := event.referents[noun].piece)]
    if gesture in ("drink", "read"):
        named += [piece for noun in event.clause.after("from") if (piece := event.referents[noun].piece)]
    implied = by_phrase(verb_words().held).get(gesture)
    has_object = any(
        noun.article or noun.owner or noun.is_person or noun.head.is_plural or (noun.pronoun and gesture == "read")
        for noun in event.clause.objects
    )
    is_at_nothing = event.meaning.pose_phrase == "shoot" and not (event.clause.objects or event.clause.complements)
    if is_at_nothing and not any(gun in scene.things or scene.holder_of(gun) for gun in GUNS):
        return  # As in "he shoots and scores".
    is_bare = " " not in event.meaning.pose_phrase and has_object and not named
    if (
        is_bare and gesture in _NEEDING_A_PIECE and not (gesture == "aim" and event.objects)
    ):  # As in "raises an eyebrow".
        return
    if gesture in ("drink", "read"):
        is_told = not any(noun.pronoun for noun in event.clause.objects)  # "It" may have been misread.
        named = [piece for piece in named if is_told or _serves(piece, implied)]
        implied = named[0] if named and is_small(named[0]) else implied
    for name in event.doers:
        if name not in scene.parts:
            continue
        held = scene.parts[name].holding
        is_unfit = held not in GUNS if implied in GUNS else not _serves(held, implied)
        if implied and is_unfit and (implied in (*named, "camera") or not (named and is_small(named[0]))):
            scene.take(name, implied)
            if implied in _PUT_AWAY_AFTER and implied not in named:
                scene.activities[name] = Activity(holding=(implied,))
        if gesture == "eat" and held and held not in (*named, *activities()["eating"].holding) and not named:
            scene.empty_hands(name)
        if gesture in _WITH_BOTH_HANDS and held and held not in (*named, *_RAISED_IN_TRIUMPH):
            scene.empty_hands(name)
        if gesture == "type" and name in scene.newcomers and scene.parts[name].pose == "stand":
            scene.set_pose(name, "work")
        is_rifle = gesture == "aim" and "rifle" in piece_kinds(scene.parts[name].holding or "")
        if gesture in ("knock", "open door") and not scene.parts[name].on:
            scene.change(name, placing=scene.parts[name].placing or Placing("at", Target("thing", "door")))
        scene.change(name, gesture="aim rifle" if is_rifle else gesture)


def _serves(held: str | None, implied: str | None) -> bool:
    """Whether a gesture can be made with what is in the hand. Nobody drinks from a bunch of flowers."""
    others = verb_words().serving.get(implied or "")
    return held is not None and (others is None or held == implied or held in others)
