"""Who and what is really on the set, and who has left it."""

import pytest

from readings import beats, parts, pieces
from storyboarder.analysis.story_analyser import StoryAnalyser


@pytest.fixture
def last(pipeline):
    return lambda *lines, heading="INT. OFFICE - DAY": beats(StoryAnalyser(pipeline), *lines, heading=heading)[-1]


@pytest.mark.parametrize(
    ("line", "cast"),
    [
        ("Ann argues with a man we can't see.", {"Ann"}),
        ("Ann waves to an unseen neighbour.", {"Ann"}),
        ("A man coughs off-screen.", {"Ann"}),
        ("A man sings in another room.", {"Ann"}),
        ("A guard can be heard.", {"Ann"}),
        ("The noise of the street, vendors shouting.", {"Ann"}),
        ("A man looks off-screen.", {"Ann", "Man"}),
    ],
)
def test_those_who_are_only_heard_are_not_staged(last, line, cast):
    assert set(parts(last("Ann waits.", line))) == cast


@pytest.mark.parametrize(
    "line", ["Ann hangs the letter back on its nail.", "Ann hands the letter in.", "Ann files it away."]
)
def test_what_is_given_up_is_gone(last, line):
    assert not pieces(last("Ann holds a letter.", line))


def test_a_paper_that_is_read_can_be_handed_on(last):
    cast = parts(last("Tom sips his tea.", "Ann leafs through a form. She passes it to Tom."))
    assert (cast["Ann"].holding, cast["Tom"].holding) == (None, "sheet of paper")


@pytest.mark.parametrize(
    ("line", "things"),
    [
        ("A ring glints on her finger.", set()),
        ("Round her neck we see a key.", set()),
        ("The tables have turned.", set()),
        ("Ann ignores the elephant in the room.", set()),
        ("The tables are turned over.", {"table"}),
    ],
)
def test_what_is_worn_or_only_a_saying_is_not_left_about(last, line, things):
    assert pieces(last("Ann waits.", line)) == things


@pytest.mark.parametrize(
    ("lines", "cast"),
    [
        (["Ann leaves.", "Bo follows her."], {"Tom"}),
        (["Ann leaves. Bo follows."], {"Tom"}),
        (["Ann stands.", "Bo follows Ann."], {"Tom"}),
        (["Ann walks to the window.", "Bo follows Ann."], {"Ann", "Bo", "Tom"}),
    ],
)
def test_whoever_follows_someone_out_is_gone(last, lines, cast):
    assert set(parts(last("Ann, Tom and Bo sit.", *lines, "Tom yawns."))) == cast


@pytest.mark.parametrize(
    ("line", "in_bed"),
    [
        ("Ann visits her uncle.", {"Uncle"}),
        ("Ann stands by Tom's bed.", {"Tom"}),
        ("A nurse talks to a patient.", {"Patient"}),
        ("A patient walks in.", set()),
        ("Ann visits the doctor.", set()),
    ],
)
def test_a_patient_is_found_in_bed(last, line, in_bed):
    beat = last(line, heading="INT. HOSPITAL ROOM - DAY")
    assert {part.who for part in beat.parts if part.on == "bed"} == in_bed


@pytest.mark.parametrize("line", ["Tom kneels at the wheel.", "Tom is at the back wheel."])
def test_not_everyone_at_a_wheel_is_driving(last, line):
    assert parts(last("A car stands there.", line, heading="EXT. ROAD - DAY"))["Tom"].on is None
