import pytest

from readings import analyse, beats
from storyboarder.analysis import lexicon
from storyboarder.analysis.story_analyser import StoryAnalyser
from storyboarder.stage.scenery.library import set_names


@pytest.fixture
def analyser(pipeline):
    return StoryAnalyser(pipeline)


def places(analyser, text):
    return [beat.place for beat in analyse(analyser, text).beats.values()]


@pytest.mark.parametrize(
    ("text", "sets"),
    [
        ("Ann waits. The judge bangs her gavel.", "courtroom, courtroom"),
        ("It is the day of the wedding. Ann waits.", "wedding garden, wedding garden"),
        ("It is the day of the wedding. Ann waits in the church.", "church, church"),
        ("Ann waits in the street. The parade begins.", "parade route, parade route"),
        ("Ann sits in the restaurant. It is her birthday.", "restaurant, restaurant"),
        ("Ann waits. Then she rides the roller coaster.", "room, fairground"),
        ("Ann stares at the blackboard. Tom waits in the corridor.", "classroom, corridor"),
        ("Ann sits in the office. She attends a concert.", "office, concert stage"),
        ("Ann sits in the office. At home she cooks.", "office, kitchen"),
        ("Ann sits in the office. She decides to go to the zoo.", "office, zoo"),
        ("Ann sits in the office. She goes to the dentist.", "office, consulting room"),
        ("Ann sits in the office. She takes the elevator.", "office, lift"),
        ("Ann sits in the office. She walks home through the rain.", "office, suburb"),
        ("Ann walks in the park. She waits outside the church.", "park, church front"),
        ("Ann walks in the park. She waits for Tom at the bus stop.", "park, bus stop"),
    ],
)
def test_a_story_is_where_its_occasion_and_its_things_are(analyser, text, sets):
    assert [place.set for place in places(analyser, text)] == sets.split(", ")


@pytest.mark.parametrize(
    "line",
    [
        "She tells Tom about a wolf in the mountains.",
        "She buys a ticket to the coast.",
        "She looks at a photograph of Tom on the beach.",
        "She plans the wedding.",
        "After the concert, she yawns.",
        "There is no beach.",
        "She talks to the doctor.",
        "A bride walks in.",
    ],
)
def test_a_place_that_is_only_spoken_of_is_not_gone_to(analyser, line):
    assert places(analyser, f"Ann sits in the office. {line}")[-1].set == "office"


def test_fireworks_are_by_night_and_draw_a_crowd_and_a_party_at_home_does_not(analyser):
    fireworks, party = (places(analyser, f"Ann watches the {what}.")[0] for what in ("fireworks", "housewarming"))
    assert (fireworks.time, fireworks.crowd, party.set, party.crowd) == ("night", True, "party room", False)


@pytest.mark.parametrize(
    ("text", "times"),
    [
        ("Ann sits in the kitchen at dawn. She walks to the park.", ["dawn", "day"]),
        ("Ann sits in the park at midnight. Two weeks later, she waits.", ["night", "day"]),
        ("Ann sits in the park. She hurries before it gets dark.", ["day", "day"]),
    ],
)
def test_a_time_lasts_no_longer_than_it_can(analyser, text, times):
    assert [place.time for place in places(analyser, text)] == times


def test_a_heading_that_tells_nothing_takes_its_set_from_the_action_or_the_scene_before(analyser):
    assert beats(analyser, "The bartender pours a whisky.", heading="INT. THE BLUE HERON - DAY")[0].place.set == "bar"
    script = "EXT. FARM - DAY\n\nAnn waits.\n\nEXT. BY THE PUMP - DAY\n\nTom waits."
    assert [place.set for place in places(analyser, script)] == ["farm", "farm"]


def test_the_topics_name_only_sets_that_exist():
    named = {name for own, topic in lexicon.topics().items() for name in (own, *topic.also, *topic.instead_of)}
    words = lexicon.place_words()
    assert named | words.private | words.shut_at_night <= set(set_names())
