import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from readings import analyse, beats, parts, pieces, requests_of, searched
from storyboarder.analysis import lexicon
from storyboarder.analysis.beats import CameraCue, Placing, Target
from storyboarder.analysis.story_analyser import StoryAnalyser
from storyboarder.analysis.words import FUNCTION_WORDS
from storyboarder.board import story_edits
from storyboarder.board.model import Board
from storyboarder.stage.appearance import Appearance
from storyboarder.stage.posing.library import contacts, poses
from storyboarder.stage.scenery.library import set_design, set_names


@pytest.fixture(params=["words alone", "with spaCy"])
def analyser(request):
    return StoryAnalyser(request.getfixturevalue("pipeline") if request.param == "with spaCy" else None)


def person(name):
    return Target("person", name)


def test_seats_and_what_is_held_last_until_the_text_changes_them(analyser):
    lines = "Ann sits on the sofa with a book.", "Tom enters.", "She hands it to him.", "Ann stands up.", "Tom leaves."
    board = beats(analyser, *lines, "Ann smiles.")
    ann = [(parts(beat)["Ann"].pose, parts(beat)["Ann"].on, parts(beat)["Ann"].holding) for beat in board]
    assert ann == [("sit", "sofa", "book")] * 2 + [("sit", "sofa", None)] + [("stand", None, None)] * 3
    assert parts(board[2])["Ann"].contact == ("hand over", "Tom")
    tom = [(part.enters, part.holding, part.exits) for beat in board for part in beat.parts if part.who == "Tom"]
    assert tom == [(True, None, False), (False, "book", False), (False, "book", False), (False, "book", True)]


@pytest.mark.parametrize(
    ("line", "doer", "contact"),
    [
        ("Ann punches Tom.", "Ann", ("punch", "Tom")),
        ("Ann is tackled by Tom.", "Tom", ("tackle", "Ann")),
        ("Tom shakes her hand.", "Tom", ("handshake", "Ann")),
        ("They hug.", "Ann", ("hug", "Tom")),
        ("She helps him up.", "Ann", ("help up", "Tom")),
        ("Tom shakes his head.", "Tom", None),
        ("Ann does not hit Tom.", "Ann", None),
        ("Ann wants to kiss Tom.", "Ann", None),
    ],
)
def test_contacts_have_the_right_doer_and_receiver(analyser, line, doer, contact):
    last = beats(analyser, "Ann and Tom wait.", line)[-1]
    assert {part.who: part.contact for part in last.parts} == {"Ann": None, "Tom": None, doer: contact}


@pytest.mark.parametrize(
    ("line", "pose"),
    [
        ("Ann goes down on one knee.", "kneel on one knee"),
        ("Ann is thrown to the floor.", "sprawl"),
        ("Ann trips and lands on her back.", "sprawl"),
        ("Ann climbs the stairs.", "walk"),
    ],
)
def test_a_verb_takes_its_pose_from_what_follows_it(analyser, line, pose):
    assert parts(beats(analyser, "Ann waits.", line)[-1])["Ann"].pose == pose


@pytest.mark.parametrize("opening", ["That night Tom", "That night, Tom", "One night Tom", "At night Tom"])
def test_a_time_before_a_name_is_read(analyser, opening):
    requests = [entry.request for entry in story_edits.set_text(Board(), f"Tom waits. {opening} runs.").entries]
    last = analyser.analyse(requests, range(2)).beats[1]
    assert (last.place.time, list(parts(last))) == ("night", ["Tom"])


def test_a_chaser_runs_behind(analyser):
    (beat,) = beats(analyser, "Ben chases Carl.", heading="EXT. STREET - DAY")
    assert [(part.pose, part.placing) for part in beat.parts] == [
        ("run", Placing("behind", person("Carl"))),
        ("run", None),
    ]


@pytest.mark.parametrize(
    "line",
    [
        "Ann has no gun.",
        "Ann owns a dog.",
        "Ann fights like a tiger.",
        "Ann thinks about Tom and the dog.",
        "Ann misses her brother.",
        "Ann waits in a leather jacket.",
        "Ann looks through the window at a horse.",
        "Through the window, a policeman waves.",
        "On the screen, a dog runs.",
        "Her heart is a drum.",
        "Ann leans against the glass.",
        "Tom never came.",
        "TOM (V.O.)\nTake the knife.",
        "TOM\n(over the radio)\nCome in.",
    ],
)
def test_what_is_not_there_stays_off_the_stage(analyser, line):
    last = beats(analyser, "Ann waits.", line)[-1]
    assert (list(parts(last)), pieces(last)) == (["Ann"], set())


def test_speakers_are_on_the_set_and_address_someone(analyser):
    lines = "ANN\nWell?", "BEN\nGone.", "CARL\n(to Ann)\nLiar.", "ANN\nQuiet, Ben."
    said = [(beat.speaker, parts(beat)[beat.speaker].attends_to.name) for beat in beats(analyser, *lines)]
    assert said == [("Ann", "Ben"), ("Ben", "Ann"), ("Carl", "Ann"), ("Ann", "Ben")]


def test_a_counted_group_is_those_who_go_on_to_speak_and_a_large_one_is_a_crowd(analyser):
    first, *_ = beats(analyser, "Three people sit at a table.", "ANN\nOne.", "BEN\nTwo.", "CARL\nThree.")
    assert ({part.who: part.pose for part in first.parts}, first.place.crowd) == (
        {"Ann": "sit", "Ben": "sit", "Carl": "sit"},
        False,
    )
    assert beats(analyser, "Twenty people wait.")[0].place.crowd


def test_looks_are_the_stages_traits(analyser):
    text = (
        "INT. BAR\n\nCOLE (70s), a bald man in a grey coat, sits.\n\nMAYA (30s, nurse) waves at BELLWEATHER-SMYTHE (9)."
    )
    looks = {found.name: Appearance(**dict(found.traits)) for found in analyse(analyser, text).people}
    assert list(looks) == ["Cole", "Maya", "Bellweather-Smythe"]
    cole = looks["Cole"]
    assert (cole.build, cole.age, cole.hair, cole.outfit, cole.top) == ("man", "elder", "bald", "coat", "#8d9096")
    assert (looks["Maya"].outfit, looks["Bellweather-Smythe"].age) == ("scrubs", "child")


@pytest.mark.parametrize(
    ("line", "cue"),
    [
        ("ECU on Ann's eyes.", CameraCue("extreme close-up", subjects=(person("Ann"),))),
        ("MS: Ann waves.", CameraCue("medium")),
        ("Low angle, wide. Ann waves.", CameraCue("wide", "low")),
        ("From above, Ann waves.", CameraCue(angle="high")),
        ("Over Tom's shoulder on Ann.", CameraCue("over the shoulder", subjects=(person("Ann"),), from_person="Tom")),
        ("Tom's POV: Ann waves.", CameraCue(angle="point of view", from_person="Tom")),
        ("Tracking, 85mm: Ann runs left to right.", CameraCue(move="tracking", lens=85, direction="left to right")),
        ("Ann looks over her shoulder.", CameraCue()),
        ("Ann stands close to Tom, eyes wide.", CameraCue()),
        ("MS. CHO waves.", CameraCue()),
    ],
)
def test_camera_cues(analyser, line, cue):
    assert beats(analyser, "Ann and Tom wait.", line)[-1].cue == cue


def test_a_cue_on_its_own_line_governs_the_next_beat_only(analyser):
    board = beats(analyser, "Ann waits.", "Low angle.", "Ann waves.", "Ann sits.")
    assert [beat.cue.angle for beat in board[-2:]] == ["low", None]


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("INT. TRAIN STATION - NIGHT", "station hall"),
        ("INT. HOTEL - KITCHEN - DAY", "kitchen"),
        ("INT. TOM'S TAXI - MOVING", "car interior"),
        ("EXT. HOSPITAL - DAY", "building front"),
        ("INT. THE VOID", "room"),
        ("EXT. THE VOID", "open ground"),
    ],
)
def test_headings_give_a_set(analyser, heading, name):
    assert beats(analyser, "Ann waits.", heading=heading)[0].place.set == name


def test_no_interior_is_put_outside():
    for phrase in lexicon.set_phrases():
        (beat,) = beats(StoryAnalyser(), "Ann waits.", heading=f"INT. {phrase.upper()} - DAY")
        assert set_design(beat.place.set).is_inside, phrase


def test_a_stretch_is_read_from_the_start_of_its_scene():
    requests = requests_of("INT. BAR\n\nTom waits.\n\nINT. OFFICE\n\nAnn sits.\n\n" + "She smiles.\n\n" * 70)
    whole = StoryAnalyser().analyse(requests, range(len(requests))).beats
    assert StoryAnalyser().analyse(requests, range(60, 62)).beats == {index: whole[index] for index in range(1, 62)}


def test_search_words_stand_in_for_one_beat(analyser):
    requests = requests_of("INT. BAR\n\nAnn sits.\n\nShe smiles.\n\nShe frowns.")
    plain = analyser.analyse(requests, range(3))
    found = analyser.analyse(searched(requests, 1, "A soldier runs in the forest"), range(3))
    assert (found.beats[1].place.set, list(parts(found.beats[1]))) == ("forest", ["Soldier"])
    assert (found.beats[2], [someone.name for someone in found.people]) == (plain.beats[2], ["Ann", "Soldier"])


def test_the_word_data_uses_only_names_that_exist():
    verbs, places = lexicon.verb_words(), lexicon.place_words()
    assert {*verbs.poses, *frozenset().union(*verbs.held.values())} <= poses().keys()
    assert verbs.contacts.keys() <= contacts().keys()
    assert {*verbs.held, *lexicon.vocabulary().things} <= lexicon.piece_rests().keys()
    assert {name for sets in places.parts.values() for name in sets} <= set(set_names())
    assert {*places.sets, *places.vehicles, *places.interiors, *places.exteriors, *places.implied} <= set(set_names())


WORDS = sorted({*lexicon.pose_phrases(), *lexicon.contact_phrases(), *lexicon.act_phrases(), *lexicon.piece_phrases()})
GLUE = [*sorted(FUNCTION_WORDS), *"Ann Tom BO nurse men , . 's ( ) \" : 雨 👋 12 CU POV".split() * 8]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from(["", "INT. CAR\n\n"]), st.lists(st.sampled_from(GLUE) | st.sampled_from(WORDS), max_size=30))
def test_any_words_give_a_reading_that_holds_together(heading, words):
    analysis = analyse(StoryAnalyser(), f"{heading}Ann waits. {' '.join(words)}")
    for beat in analysis.beats.values():
        assert beat.place.set in set_names()
        assert parts(beat).keys() <= {someone.name for someone in analysis.people}
        assert {part.pose for part in beat.parts} <= poses().keys()
        assert {target.name for target in beat.featured if target.kind == "person"} <= parts(beat).keys()
