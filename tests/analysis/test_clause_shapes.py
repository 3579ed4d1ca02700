"""What the reader takes from the shape of a clause, whatever its verb."""

import pytest

from readings import analyse, beats, parts, pieces
from storyboarder.analysis.scene import posture_of
from storyboarder.analysis.story_analyser import StoryAnalyser


@pytest.fixture
def analyser(pipeline):
    return StoryAnalyser(pipeline)


def prose(analyser, text):
    return list(analyse(analyser, text).beats.values())


@pytest.mark.parametrize(
    ("line", "posture"),
    [
        ("Ann squelches across the carpet.", "moving"),
        ("Ann wheels a trolley along the wall.", "moving"),
        ("Ann limps along, leaning on a cane.", "moving"),
        ("Ann ends up flat on her back.", "lying"),
        ("Ann waits on her knees.", "kneeling"),
        ("Ann plumps onto the sofa.", "sitting"),
        ("Ann, in an armchair, cradles a vase.", "sitting"),
        ("On the sofa lies Ann.", "lying"),
        ("Ann has sat down.", "sitting"),
        ("Ann squats a few feet away.", "crouching"),
        ("Ann goes down the corridor.", "moving"),
        ("Ann lays down the gun.", "standing"),
        ("Ann sits with a basket on her knees.", "sitting"),
    ],
)
def test_a_posture_is_read_from_more_than_the_verb(analyser, line, posture):
    assert posture_of(parts(beats(analyser, line)[-1])["Ann"].pose) == posture


@pytest.mark.parametrize(
    ("line", "contact"),
    [
        ("Ann lays a hand on his back.", "comfort"),
        ("Her fingers clamp round his wrist.", "grab"),
        ("Ann runs her fingers through his hair.", "comfort"),
        ("They walk arm in arm.", "hold hands"),
        ("Ann looks at his hands.", None),
        ("Ann runs her fingers through her hair.", None),
    ],
)
def test_what_is_done_to_another_body_is_a_touch(analyser, line, contact):
    last = parts(beats(analyser, "Ann and Tom wait.", line)[-1])
    assert last["Ann"].contact == (contact and (contact, "Tom"))
    assert posture_of(last["Tom"].pose) != "lying"


@pytest.mark.parametrize(
    ("line", "held"),
    [
        ("Torch in hand, Ann creeps in.", "torch"),
        ("Ann waits, her rifle ready.", "rifle"),
        ("Ann waits, a knife suddenly in her fist.", "knife"),
        ("Ann stands with her hat in her hands.", "hat"),
        ("Ann lifts out a rabbit.", "rabbit"),
        ("Ann waits, a candle on the table.", None),
        ("Ann looks for a map.", None),
    ],
)
def test_what_is_held_need_not_be_the_object(analyser, line, held):
    assert parts(beats(analyser, line)[-1])["Ann"].holding == held


@pytest.mark.parametrize(
    ("line", "stays"),
    [
        ("She lets the bag fall.", True),
        ("She lets go of it.", True),
        ("She tosses it aside.", True),
        ("The bag slips from her fingers.", True),
        ("She stuffs it into a locker.", False),
    ],
)
def test_there_are_many_ways_to_let_go(analyser, line, stays):
    last = beats(analyser, "Ann picks up a duffel bag.", line)[-1]
    assert parts(last)["Ann"].holding is None
    assert ("duffel bag" in pieces(last)) == stays


def test_a_thrown_thing_is_in_the_air_and_then_gone(analyser):
    _, thrown, after = beats(analyser, "Ann holds a bottle.", "She hurls it at the wall.", "Ann sighs.")
    assert [(thing.piece, thing.thrown_by) for thing in thrown.things] == [("bottle", "Ann")]
    assert not pieces(after)


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("Eli lay in the dust. Hank knelt by the boy.", {"Eli", "Hank"}),
        ("Father Dunne prayed in the church. The priest got up.", {"Father Dunne"}),
        ("Gail sat down. Her daughter Becca came in. Becca hugged her mother.", {"Gail", "Becca"}),
        ("A widow sat in the office. Her name was Mrs. Quill.", {"Mrs Quill"}),
        ("Two robbers, Vince and Otto, ran into the bank.", {"Vince", "Otto"}),
        ("Borin the dwarf sat on a rock. The dwarf stood up.", {"Borin"}),
        ("Tom sat at the desk his grandfather built.", {"Tom"}),
        ("Ann and Tom sat down. When she had gone, he wept.", {"Tom"}),
        ("Mist hung over the lake.", set()),
    ],
)
def test_nobody_is_cast_twice_or_by_mistake(analyser, text, people):
    assert set(parts(prose(analyser, text)[-1])) == people


def test_an_unknown_name_is_a_woman_if_nobody_else_could_be_she(analyser):
    board = beats(analyser, "Tom lies on the sofa.", "Zorvek walks in.", "He sits up.", "She kneels.")
    assert {name: posture_of(part.pose) for name, part in parts(board[-1]).items()} == {
        "Tom": "sitting",
        "Zorvek": "kneeling",
    }


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("Ann walks down the street at two in the morning.", "night"),
        ("Ann walks down the street as the sun comes up.", "dawn"),
        ("Ann walks down the street in evening clothes.", "day"),
        ('"It is two in the morning," Ann lies, in the street.', "day"),
    ],
)
def test_the_time_is_told_by_the_clock_and_the_sun(analyser, text, time):
    assert prose(analyser, text)[0].place.time == time


@pytest.mark.parametrize("line", ["She rests her head on his shoulder.", "She rises by stages.", "Tom naps."])
def test_a_word_that_could_be_a_place_does_not_move_the_story(analyser, line):
    assert prose(analyser, f"Ann and Tom sit in the park. {line}")[-1].place.set == "park"


def test_a_question_and_who_asked_it_are_one_beat(analyser):
    assert len(prose(analyser, 'Ann waits. "Who is it?" Tom asked. "Me!" Ann runs.')) == 4


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("Tom wakes up. He brushes his teeth.", "bathroom"),
        ("Tom sits in the kitchen. He runs for the bus.", "house front|suburb"),
        ("Tom walks in the park. He falls asleep in his armchair.", "living room"),
        ("Tom waits at the station. He boards the train.", "train carriage"),
        ("Tom stands in the street outside the saloon. Inside, Ann waits.", "bar"),
        ("Tom cooks in the forest. He bakes a potato.", "forest"),
    ],
)
def test_prose_goes_where_its_action_needs(analyser, text, place):
    assert prose(analyser, text)[-1].place.set in place.split("|")


def test_when_time_jumps_only_those_who_are_named_are_there(analyser):
    last = prose(analyser, "Ann and Tom sit in the park. The next day, Tom waits.")[-1]
    assert (last.place.set, [(part.who, part.pose) for part in last.parts]) == ("park", [("Tom", "stand")])


def test_a_bulky_thing_is_held_only_if_it_is_lifted(analyser):
    opened, lifted = beats(analyser, "Ann opens a chest.", "Ann lifts the chest.")
    assert (parts(opened)["Ann"].holding, parts(lifted)["Ann"].holding) == (None, "chest")


def test_extras_leave_a_crowded_set_once_the_story_forgets_them(analyser):
    board = beats(analyser, "Ann and Tom wait. A CLERK and a PORTER and a GUARD wait.", *["Ann looks at Tom."] * 5)
    assert (len(board[1].parts), len(board[-1].parts)) == (5, 2)


def test_of_several_who_drive_only_one_is_at_the_wheel(analyser):
    (beat,) = prose(analyser, "Ann and Tom drive to the mountains.")
    assert [(part.pose, part.on) for part in beat.parts] == [("drive", None), ("sit", "car")]


def test_a_rider_who_speeds_off_stays_on(analyser):
    last = beats(analyser, "Ann rides a motorcycle.", "She speeds off.", heading="EXT. ROAD - DAY")[-1]
    assert parts(last)["Ann"].on == "motorcycle"


def test_two_who_get_into_a_car_in_a_garage_are_both_in_it(analyser):
    (beat,) = beats(analyser, "Ann and Tom get into the car.", heading="INT. GARAGE - DAY")
    assert [part.on for part in beat.parts] == ["car", "car"]
