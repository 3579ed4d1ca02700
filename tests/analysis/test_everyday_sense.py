"""What any reader takes for granted: what stays in a hand, who is a person, and how people are found."""

import pytest

from readings import analyse, beats, parts, pieces
from storyboarder.analysis.story_analyser import StoryAnalyser


def script(*lines, heading="EXT. PARK - DAY"):
    return beats(StoryAnalyser(None), *lines, heading=heading)[-1]


def prose(text):
    return list(analyse(StoryAnalyser(None), text).beats.values())


@pytest.mark.parametrize(
    ("lines", "held"),
    [
        (["Ann takes a chair."], None),
        (["Ann lifts a chair."], "chair"),
        (["Ann takes her dog to the pond."], None),
        (["Ann picks up her dog."], "dog"),
        (["Ann holds a book.", "Ann throws a ball."], None),
        (["Ann holds a book.", "Ann claps."], None),
        (["Ann opens an app on her phone."], "phone"),
        (["Ann digs in her pocket."], None),
        (["Ann stops and drinks from her bottle."], "bottle"),
        (["Ann shoots."], None),
        (["Ann fetches a ladder and climbs up."], None),
    ],
)
def test_what_is_in_the_hand(lines, held):
    assert parts(script(*lines))["Ann"].holding == held


def test_prose_forgets_a_cup_but_not_a_gun():
    story = prose("Ann holds a cup and Tom holds a gun. Ann smiles at Tom. Tom nods at Ann. Ann sighs at Tom.")
    assert pieces(story[1]) == {"cup", "gun"}
    assert pieces(story[-1]) == {"gun"}


def test_hands_meet_over_a_thing_that_the_stage_lacks():
    assert parts(script("Ann hands Tom a widget."))["Ann"].contact == ("hand over", "Tom")
    assert parts(script("Ann gives Tom a lesson."))["Ann"].contact is None


@pytest.mark.parametrize(
    ("line", "pose"),
    [
        ("Ann runs into trouble.", "stand"),
        ("Ann is on her feet.", "stand"),
        ("Ann bursts out laughing.", "stand"),
        ("Ann returns the key.", "stand"),
        ("Ann reads a story in bed.", "sit up in bed"),
        ("Ann feeds the ducks from a bench.", "sit"),
        ("Ann hits the lock with a hammer.", "swing"),
    ],
)
def test_the_pose_is_the_one_that_is_meant(line, pose):
    assert parts(script(line))["Ann"].pose == pose


def test_a_stroke_is_of_the_game_that_is_played_there():
    assert parts(script("Ann serves.", heading="EXT. TENNIS COURT - DAY"))["Ann"].holding == "tennis racket"
    assert parts(script("Ann shoots.", heading="EXT. BASKETBALL COURT - DAY"))["Ann"].holding == "basketball"
    assert parts(script("Ann serves."))["Ann"].holding is None
    assert parts(script("Ann and Tom play tennis."))["Tom"].placing.relation == "far from"


@pytest.mark.parametrize("thing", ["a marble soldier", "a family of ducks", "the duck family", "Big Ben"])
def test_a_likeness_an_animal_or_a_landmark_is_nobody(thing):
    assert list(parts(prose(f"Ann looks at {thing}.")[0])) == ["Ann"]


def test_people_are_counted_once():
    assert len(script("The band waits.").parts) == 3
    assert len(script("Ann takes the hand of the groom, Harlan.").parts) == 2
    assert len(script("Ann waits. Tom collapses.", "Ann stares at the body.").parts) == 2
    assert len(prose("Two friends wait. Sam smiles and waves.")[-1].parts) == 2
    assert not prose("Pip the rabbit waits.")[0].parts


def test_a_corpse_is_found_lying_and_a_pupil_seated():
    assert parts(script("Ann kneels beside a body."))["Corpse"].pose == "sprawl"
    assert script("A BOY (9) smiles.", heading="INT. CLASSROOM - DAY").parts[0].pose == "sit"
    assert script("ANN (40) smiles.", heading="INT. CLASSROOM - DAY").parts[0].pose == "stand"


def test_they_are_still_the_couple_after_a_waiter_has_come():
    story = prose("Ann and Tom sit in a cafe. A waiter smiles. They walk to the beach.")
    assert set(parts(story[-1])) == {"Ann", "Tom"}


def test_whoever_has_a_teddy_is_a_child_unless_it_is_a_childs():
    assert ("age", "child") in parts(prose("Tom is sad. He has lost his teddy.")[0])["Tom"].looks
    assert not parts(prose("Tom is sad. His son has lost his teddy.")[0])["Tom"].looks


def test_a_raincoat_is_for_one_scene():
    wet, dry = beats(StoryAnalyser(None), "ANN, in a raincoat, waits.", "INT. KITCHEN - NIGHT", "Ann waits.")
    assert ("outfit", "coat") in parts(wet)["Ann"].looks
    assert not parts(dry)["Ann"].looks


def test_whoever_an_alarm_clock_wakes_is_in_bed_and_dressed_for_it():
    ann = parts(script("An alarm clock rings.", "Ann groans.", heading="INT. BEDROOM - MORNING"))["Ann"]
    assert ann.on == "bed"
    assert ("outfit", "shirt") in ann.looks


def test_a_diver_is_swimming_afterwards():
    assert parts(script("Ann dives.", "Ann smiles.", heading="EXT. POOL - DAY"))["Ann"].pose == "swim"


def test_a_waitress_does_not_sit_down_with_her_customer():
    beat = script("Tom sits. A WAITRESS smiles.", "WAITRESS\nCoffee?", heading="INT. DINER - DAY")
    assert parts(beat)["Waitress"].pose == "stand"


def test_she_buries_her_face_in_her_own_hands():
    ann = parts(script("Ann and Sue wait.", "Ann buries her face in her hands."))["Ann"]
    assert (ann.gesture, ann.contact) == ("head in hands", None)


def test_a_centred_line_is_not_staged():
    assert not pieces(script("> THE LAST GUN <"))
    assert pieces(script("A gun.")) == {"gun"}
