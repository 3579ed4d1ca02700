"""Activities bring their poses and tools, and things are left in the states that the story gives them."""

import pytest

from readings import beats, parts, pieces
from storyboarder.analysis.lexicon import activities, piece_rests, verb_words
from storyboarder.analysis.story_analyser import StoryAnalyser
from storyboarder.stage.posing.library import poses


def read(*lines, heading="EXT. PARK - DAY"):
    return beats(StoryAnalyser(None), *lines, heading=heading)


def doing(beat, name="Ann"):
    part = parts(beat)[name]
    return part.pose, part.gesture, part.holding


def test_every_name_in_the_activities_exists():
    for activity in activities().values():
        assert {activity.pose, activity.others} - {None} <= {n for n, pose in poses().items() if not pose.is_gesture}
        assert activity.gesture is None or poses()[activity.gesture].is_gesture
        assert {*activity.holding, *activity.things, activity.on, activity.at} - {None} <= piece_rests().keys()
        assert activity.faces in (None, *activity.things)
        assert activity.inside in (None, *activities())
    assert frozenset().union(*verb_words().serving.values()) <= piece_rests().keys()


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Ann goes fishing.", ("stand", "fish", "fishing rod")),
        ("Ann plays the violin.", ("stand", "play violin", "violin")),
        ("Ann does her homework.", ("work", "write", "pencil")),
        ("Ann plays a game of tennis.", ("swing", None, "tennis racket")),
        ("Ann eats dinner.", ("sit", "eat", "fork")),
        ("Ann takes a selfie.", ("pose for photo", "selfie", "phone")),
        ("Ann decides to climb the fence.", ("climb", None, None)),
        ("Ann raises a toast.", ("stand", "hold up", "glass")),
        ("Ann takes a picture of Bo with his dog.", ("stand", "photograph", "camera")),
        ("Ann checks her watch.", ("stand", "check watch", None)),
        ("Ann races off on her bicycle.", ("ride", None, None)),
        ("Ann picks the lock.", ("stand", "tinker", None)),
    ],
)
def test_an_activity_has_its_pose_and_its_tool(line, expected):
    assert doing(read("Ann waits.", line)[-1]) == expected


@pytest.mark.parametrize(
    "line", ["Ann fishes in her pocket.", "Ann plays along.", "Ann hates golf.", "If Ann slips, she is dead."]
)
def test_words_that_only_look_like_an_activity_stage_none(line):
    assert doing(read("Ann waits.", line)[-1]) == ("stand", None, None)


def test_an_activity_lasts_through_talk_and_ends_with_the_next_action():
    *_, talking, leaving = read("Ann paints.", "ANN\nNearly done.", "Ann walks away.")
    assert doing(talking) == ("stand", "paint", "paintbrush")
    assert doing(leaving) == ("walk", None, None)


@pytest.mark.parametrize("line", ["Ann and Bo pose for a picture.", "Ann and Bo take a photo."])
def test_those_who_pose_have_no_picture_and_no_camera(line):
    (beat,) = read(line)
    assert [part.pose for part in beat.parts] == ["pose for photo"] * 2
    assert not pieces(beat)


@pytest.mark.parametrize(("thing", "held"), [("a hammer", "cup"), ("a bottle", "bottle")])
def test_nobody_drinks_from_what_holds_no_drink(thing, held):
    assert doing(read(f"Ann picks up {thing}.", "Ann drinks.")[-1]) == ("stand", "drink", held)


def test_whoever_mends_a_large_thing_goes_to_it():
    part = parts(read("Ann repairs the fence.")[-1])["Ann"]
    assert (part.gesture, part.placing.target.name) == ("tinker", "fence")


def test_no_tent_is_pitched_indoors():
    assert pieces(read("Ann goes camping.")[-1]) == {"tent", "fire"}
    assert not pieces(read("Ann goes camping.", heading="INT. OFFICE - DAY")[-1])


def test_a_patient_is_in_bed():
    part = parts(read("Ann is ill.", heading="INT. HOSPITAL - DAY")[-1])["Ann"]
    assert (part.pose, part.on) == ("lie", "bed")


def test_diners_sit_and_their_waiter_stands():
    (beat,) = read("ANN smiles at a WAITER.", heading="INT. RESTAURANT - DAY")
    assert {part.who: part.pose for part in beat.parts} == {"Ann": "sit", "Waiter": "stand"}


def test_a_gun_stays_under_the_table():
    last = read("Ann sits at the table.", "Ann draws a gun under the table.", "ANN\nSit still.")[-1]
    assert doing(last) == ("sit", "under table", "gun")


@pytest.mark.parametrize(
    ("line", "overturned"),
    [
        ("Ann flips the table.", ["table"]),
        ("Ann knocks over a chair.", ["chair"]),
        ("An overturned bin blocks the path.", ["bin"]),
        ("Ann crashes into the bins.", ["bin"]),
        ("Ann flips a coin.", []),
        ("Ann falls into a chair.", []),
    ],
)
def test_what_is_overturned_stays_so(line, overturned):
    assert [thing.piece for thing in read(line, "Bo waits.")[-1].things if thing.is_overturned] == overturned


def test_a_door_is_open_until_it_is_shut():
    story = read(
        "Ann waits.",
        "Ann goes to the door. She opens it.",
        "Ann smiles.",
        "Ann shuts the door.",
        heading="INT. OFFICE - DAY",
    )
    assert ["open door" in pieces(beat) for beat in story] == [False, True, True, False]
