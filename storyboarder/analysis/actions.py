"""Plays one clause on the set, and notes what people attend to and feel."""

from storyboarder.analysis.activities import break_off, take_up_activity, tend_thing
from storyboarder.analysis.beats import Target
from storyboarder.analysis.contacts import make_contact, touch_in_passing
from storyboarder.analysis.event import Event
from storyboarder.analysis.gestures import make_gesture
from storyboarder.analysis.handling import handle_things
from storyboarder.analysis.lexicon import vocabulary
from storyboarder.analysis.meanings import expression_in
from storyboarder.analysis.movement import move_people, place_others
from storyboarder.analysis.postures import take_attitude, take_pose, take_wheel
from storyboarder.analysis.scene import RESTING, posture_of
from storyboarder.analysis.thing_states import open_or_shut_door, overturn_things
from storyboarder.analysis.things import TABLES


def play_event(event: Event) -> None:
    """A clause that is denied or unreal still says whom the beat is about, but changes nothing of them."""
    clause, scene = event.clause, event.scene
    nouns = [*clause.subjects, *clause.objects] if not event.objects or not clause.is_passive else []
    scene.featured += [target for noun in nouns for target in event.referents[noun].targets]
    scene.featured += [Target("person", name) for name in (*event.doers, *event.objects)]
    scene.featured += [target for c in clause.complements for target in event.referents[c.noun].targets]
    scene.featured += [target for noun in clause.remarks for target in event.referents[noun].targets]
    if clause.is_unreal:
        return
    if clause.is_denied:
        place_others(event)
        return
    is_done_to_them = clause.is_passive and not event.objects
    if not (clause.is_copula or clause.is_passive or event.is_body_part):
        for name in event.doers if event.meaning.pose or event.meaning.acts or event.meaning.expression else ():
            scene.wake(name)
    open_or_shut_door(event)
    if overturn_things(event):
        _feel(event)
        return
    break_off(event)
    has_contact = not is_done_to_them and make_contact(event)
    if not has_contact and not event.is_body_part:
        take_pose(event, is_done_to_them)
    take_attitude(event)
    take_wheel(event)
    for name in event.doers[1:]:  # In "he and a girl drink tea", she sits if he is sitting.
        if name in scene.newcomers - scene.busy:
            scene.seat_with_the_rest(name)
    handle_things(event, [] if is_done_to_them else event.doers)
    if not event.is_body_part and not has_contact:
        move_people(event)
    if not has_contact and not is_done_to_them:
        make_gesture(event)
        touch_in_passing(event)
    place_others(event)
    if not has_contact and not is_done_to_them:
        take_up_activity(event)
        tend_thing(event)
    _attend(event)
    _feel(event)
    _note_hands_and_things(event)


def _attend(event: Event) -> None:
    clause, meaning = event.clause, event.meaning
    is_directed = meaning.pose in ("aim", "point", "wave", "shout", "throw", "reach", "knock", "open door", "loom")
    is_directed |= any(event.scene.parts[name].gesture == "aim" for name in event.doers if name in event.scene.parts)
    if not (is_directed or meaning.acts & {"look", "address", "give"}):
        return
    nouns = [*clause.after("at", "to", "toward", "towards", "on", "over", "for"), *clause.objects]
    nouns += [noun for noun in clause.after("with") if noun.is_person]
    nouns += clause.after("out", "out of", "through")
    targets = [target for noun in nouns for target in event.referents[noun].targets]
    for name in event.doers:
        held = event.scene.parts[name].holding if name in event.scene.parts else None
        others = [t for t in targets if t.name != name and not (is_directed and t.name == held)]
        if others and (others[0].kind == "person" or "address" not in meaning.acts):
            event.scene.change(name, attends_to=others[0])
        elif len(event.doers) == 2 and not targets and (meaning.pose or any(n.head.lower == "other" for n in nouns)):
            event.scene.change(name, attends_to=Target("person", next(n for n in event.doers if n != name)))
    if "address" in meaning.acts and len(event.doers) == 1 and (event.objects or not clause.objects):
        event.scene.speaker = event.scene.speaker or event.doers[0]


def _feel(event: Event) -> None:
    for name in event.doers if event.meaning.expression else ():
        event.scene.change(name, expression=event.meaning.expression)
        part = event.scene.parts.get(name)
        is_dozing = any(noun.head.lower == "asleep" for noun in (*event.clause.remarks, *event.clause.objects))
        if part and is_dozing and part.pose in ("stand", "sit"):
            event.scene.set_pose(name, "sleep sitting")
        elif part and part.expression == "asleep" and posture_of(part.pose) not in RESTING:
            event.scene.change(name, expression="calm")
    for noun in event.clause.nouns():
        own = expression_in([word for phrase in (noun, *noun.descriptions) for word in phrase.words[:-1]], False)
        for name in event.referents[noun].people if own and own != "asleep" else ():
            event.scene.change(name, expression=own)


def _note_hands_and_things(event: Event) -> None:
    scene, clause = event.scene, event.clause
    is_first = bool(scene.featured) and scene.featured[0].name in event.doers
    has_hands = any(not vocabulary().hands.isdisjoint(noun.head.noun_forms) for noun in clause.subjects)
    if has_hands and event.doers and is_first and scene.parts[event.doers[0]].contact is None:
        scene.is_about_hands = True
    faces = [noun for noun in clause.subjects if noun.is_body_part]
    faces += [] if event.doers else clause.after("down", "across", "over", "in", "on", "from")  # As tears do.
    has_face = any(noun.owner and not vocabulary().face.isdisjoint(noun.head.noun_forms) for noun in faces)
    has_face |= bool(event.doers) and any(noun.is_a_feeling for noun in clause.subjects)
    scene.is_about_a_face |= has_face and not scene.busy
    if any((noun.article or noun.owner) and not noun.is_person for noun in clause.objects):
        scene.last_thing = None  # "It" would now mean this object, which may have no piece.
    for target in (t for noun in clause.nouns() for t in event.referents[noun].targets):
        if target.kind == "thing" and target.name not in ("window", *TABLES):
            scene.last_thing = target.name
            return
