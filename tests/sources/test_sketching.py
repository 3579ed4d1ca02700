from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from boards import by_name, cast_of, dressed
from storyboarder.analysis.lexicon import known_verbs, piece_phrases, roles, set_phrases
from storyboarder.analysis.story_analyser import StoryAnalyser
from storyboarder.analysis.word_matcher import WordMatcher
from storyboarder.board import request_edits, story_edits
from storyboarder.board.appearances import for_stage
from storyboarder.board.frame import Frame
from storyboarder.board.model import Board
from storyboarder.board.results import take_results
from storyboarder.cartoon.actors import bounds_of
from storyboarder.cartoon.painter.scene import render_sketch
from storyboarder.cartoon.sketch import Appearance, Prop
from storyboarder.directing.cartoon.director import CartoonDirector
from storyboarder.drafting.drafter import Drafter
from storyboarder.progress import silent
from storyboarder.sources.resources import Resources

KNOWN = sorted({*known_verbs(), *piece_phrases(), *roles(), *set_phrases()})
STORY = (
    "In the kitchen, Mara argues with her brother Tom. She walks her dog along the beach at sunset. "
    "Close on Mara, worried. That night he runs through the forest with a lantern. At dawn they hug at the harbour."
)
SCRIPT = """INT. CAFE - NIGHT

NELL, a detective, sits by the window. BRUNO enters.

NELL
I dreamt of the beach at dawn.

BRUNO
(angry)
Not again.

INSERT: a key.

EXT. ROOFTOP - DAY

Bruno waves.
"""


@pytest.fixture(params=["words alone", "with models"])
def source(request):
    return CartoonDirector() if request.param == "words alone" else request.getfixturevalue("full_source")


@pytest.fixture(scope="module")
def full_source(pipeline, text_tower):
    return CartoonDirector(StoryAnalyser(pipeline, WordMatcher(text_tower)))


@pytest.fixture
def draft(text_tower):
    def run(board):
        drafter = Drafter(Resources(silent))
        drafter.resources.texts = text_tower
        return take_results(board, drafter.draft(board))

    return run


def coverage(source, text, k=12, seed=0):
    requests = [entry.request for entry in story_edits.set_text(Board(), text).entries]
    return by_name(source.direct(requests, k, seed))


def sketches(source, text, seed=0):
    return [shots[0] for shots in coverage(source, text, 1, seed)]


def doings(sketch):
    return [(figure.character, figure.pose) for figure in sketch.figures]


def things(sketch):
    return [actor.kind for actor in sketch.actors if isinstance(actor, Prop)]


def test_it_reads_who_does_what_where_and_when(source):
    board = sketches(source, STORY)
    assert [(sketch.setting, sketch.time) for sketch in board] == [
        ("kitchen", "day"),
        ("beach", "dusk"),
        ("beach", "dusk"),
        ("forest", "night"),
        ("harbour", "dawn"),
    ]
    assert list(map(doings, board)) == [
        [("Mara", "point"), ("Tom", "stand")],
        [("Mara", "walk")],
        [("Mara", "stand")],
        [("Tom", "run")],
        [("Mara", "embrace"), ("Tom", "embrace")],
    ]
    assert (things(board[1]), board[3].figures[0].holding) == (["dog"], "lantern")
    assert (board[2].camera.size, board[2].figures[0].expression) == ("close-up", "worried")


def test_a_script_is_placed_by_its_headings_and_not_by_what_is_said(source):
    board = sketches(source, SCRIPT)
    assert [(sketch.setting, sketch.time) for sketch in board] == [("cafe", "night")] * 4 + [("rooftop", "day")]
    assert (board[1].camera.size, board[1].figures[0].character, board[1].figures[0].on) == (
        "over the shoulder",
        "Nell",
        "chair",
    )
    assert (board[2].figures[0].character, board[2].figures[0].expression) == ("Bruno", "angry")
    assert (board[3].camera.size, "key" in things(board[3])) == ("insert", True)
    assert doings(board[4]) == [("Bruno", "wave")]


def test_characters_keep_their_look_and_their_side_in_every_shot(source):
    shots = [shot for shots in coverage(source, STORY) for shot in shots]
    assert len({(figure.character, figure.appearance) for shot in shots for figure in shot.figures}) == 2
    for shot in shots:
        places = {figure.character: figure.x for figure in shot.figures}
        assert places.get("Mara", -99) < places.get("Tom", 99)
        assert all(figure.facing == (1 if figure.character == "Mara" else -1) for figure in shot.figures)


def test_alternatives_are_real_coverage(source):
    (shots,) = coverage(source, "In the cafe, Ada gives Finn a letter.", k=7)
    assert {shot.camera.size for shot in shots} == {"wide", "full", "medium", "close-up", "over the shoulder", "insert"}
    assert {figure.character for shot in shots for figure in shot.figures if figure.from_behind} == {"Ada", "Finn"}


def test_a_seed_gives_one_board(source):
    assert sketches(source, STORY, 3) == sketches(source, STORY, 3) != sketches(source, STORY, 4)


def test_a_sentence_with_nothing_to_draw_shows_who_is_there(source):
    first, second = sketches(source, "An old man sits in the park in the rain. Nothing will ever be the same.")
    assert (second.setting, second.weather, second.figures[0].appearance) == (
        "park",
        "rain",
        first.figures[0].appearance,
    )
    assert (second.figures[0].appearance.age, second.figures[0].on) == ("elder", "bench")


def test_a_pronoun_overrules_a_guess_from_a_name(source):
    first, second = sketches(source, "Sam waits in the street. She waves.")
    assert (first.figures[0].appearance.build, doings(second)) == ("woman", [("Sam", "wave")])


@pytest.mark.parametrize(
    ("text", "setting"),
    [
        ("She stands in the garden and looks at the moon.", "garden"),
        ("He waits on the beach. The ball rolls into the sea.", "beach"),
        ("They rest on the beach. They swim.", "sea"),
        ("At home, the family sits around the kitchen table.", "kitchen"),
        ("Tom waits in the office. He thinks about the beach.", "office"),
        ("Anna sits in the kitchen. The doctor enters. She dreams of going to the beach.", "kitchen"),
        ("Anna sits in the kitchen. She goes outside.", "suburb"),
        ("Priya waits at the harbour. Tom searches the bedroom. Meanwhile, Priya paces.", "harbour"),
        ("EXT. HOSPITAL - DAY\n\nAnna waits.", "street"),
    ],
)
def test_the_story_ends_up_where_a_reader_would_put_it(source, text, setting):
    assert sketches(source, text)[-1].setting == setting


def test_those_who_have_left_or_are_only_heard_are_not_in_the_shot(source):
    script = "INT. KITCHEN - DAY\n\nAnna sits. Tom leaves.\n\nANNA\nAlone.\n\nNARRATOR (V.O.)\nShe was."
    assert {f.character for shots in coverage(source, script)[1:] for shot in shots for f in shot.figures} == {"Anna"}


def test_script_names_ages_and_vehicles(source):
    script = "INT. KITCHEN - DAY\n\nMr. Smith sits. Mrs. Smith runs.\n\nROSA (60s) waves. Her grandson LEO (8) jumps."
    script += "\n\nINT. CAR - NIGHT\n\nMR. SMITH\nGo.\n\nMRS. SMITH\nNo."
    couple, family, _, car = sketches(source, script)
    assert sorted(doings(couple)) == [("Mr Smith", "sit"), ("Mrs Smith", "run")]
    assert [(figure.appearance.age, figure.pose) for figure in family.figures] == [("elder", "wave"), ("child", "jump")]
    assert (car.setting, car.figures[0].on, car.figures[0].appearance.build) == ("road", "car", "woman")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Alarm clock flips to five. MAYA (30s, nurse) sits. Steam. The nurse waves at a DOCTOR.", {"Maya", "Doctor"}),
        ("MS: Maya sips. MCU Tom waves. SFX: Thud. Super: a logo. Whoosh goes the kettle.", {"Maya", "Tom"}),
        ("BANG! Gravel. Ms. Okafor waves.", {"Ms Okafor"}),
    ],
)
def test_labels_sizes_and_sounds_are_not_cast(source, text, names):
    assert {figure.character for sketch in sketches(source, text) for figure in sketch.figures} == names


def test_an_animal_with_a_name_stays_an_animal(source):
    board = sketches(source, "A rabbit named Pip lives in the meadow. Pip hops. He sleeps in the forest.")
    assert [(things(sketch), sketch.figures) for sketch in board] == [(["rabbit"], [])] * 3


def test_props_are_rung_shared_and_carried(source):
    text = "The phone rings in the hallway. Anna and Tom sit on a bench. Tom enters with a cake."
    phone, bench, cake = sketches(source, text)
    assert ("phone" in things(phone), "ring" in things(phone)) == (True, False)
    assert ([figure.on for figure in bench.figures], cake.figures[0].holding) == (["bench", "bench"], "cake")


def test_frames_hold_still_but_those_that_the_story_now_contradicts_are_counted(draft, text_tower):
    board = draft(story_edits.set_text(Board(source="sketch"), "Anna sits in the kitchen. She drinks tea. She cries."))
    drafter = Drafter(Resources(silent))
    drafter.resources.texts = text_tower
    for old, new, contradicted in (
        ("sits", "waits", 0),
        ("kitchen", "forest", 2),
        ("Anna", "A nurse", 2),
        ("Anna", "Maria", 0),
    ):
        result = drafter.draft(story_edits.set_text(board, board.story.text.replace(old, new)))
        assert ([found.panel for found in result.results], result.contradicted) == ([board.panels[0].id], contradicted)


def test_what_is_denied_is_not_drawn(source):
    (sketch,) = sketches(source, "In the park, the boy does not run and has no dog.")
    assert (doings(sketch), things(sketch)) == ([("Boy", "stand")], [])


def test_people_and_props_stand_clear_of_each_other(source):
    (sketch,) = sketches(source, "A woman and a boy feed a horse and a goat at the farm.")
    boxes = sorted(bounds_of([actor]) for actor in sketch.actors)
    assert len(boxes) == 4
    assert all(left[2] < right[0] for left, right in pairwise(boxes))


def test_unheard_wording_lands_on_the_nearest_thing(full_source):
    assert {"dachshund", "welder"}.isdisjoint(KNOWN)
    first, second = sketches(full_source, "A welder enters the trattoria with a dachshund. He slumbers.")
    assert (first.setting in {"cafe", "dining room"}, things(first)) == (True, ["dog"])
    assert doings(second) == [("Welder", "lie")]


def test_a_new_look_reaches_every_frame_and_outlasts_a_redraft(draft):
    appearance = Appearance(build="man", age="child", hat="crown")
    board = dressed(draft(story_edits.set_text(Board(source="sketch"), STORY)), "Tom", for_stage(appearance))
    elsewhere = replace(board, panels=tuple(replace(panel, frame=Frame(), drafted_for=None) for panel in board.panels))
    for version in (
        board,
        draft(elsewhere),
        draft(request_edits.redraft(story_edits.set_text(board, STORY + " Tom sleeps."))),
    ):
        frames = [found.background for panel in version.panels for found in panel.alternatives]
        assert {frame.cast().get(board.cast[1].id) for frame in frames} - {None} == {for_stage(appearance)}
        assert list(cast_of(version)) == ["Mara", "Tom"]


def test_a_character_added_at_the_top_takes_nobodys_look(draft):
    board = draft(story_edits.set_text(Board(source="sketch"), STORY))
    after = draft(story_edits.set_text(board, f"Rosa waves to Mara in the street. {STORY} Mara smiles."))
    cast = cast_of(after)
    assert cast["Mara"] == cast_of(board)["Mara"]
    assert len({appearance.top for appearance in cast.values()}) == 3


def test_the_starter_library_answers_until_there_is_a_folder(draft, request):
    board = story_edits.set_text(Board(), "An elephant on the savanna. A rocket on the moon.")
    assert [panel.frame.background.staging.blocking.set for panel in draft(board).panels] == ["savanna", "moon"]
    library = request.getfixturevalue("library")
    assert {Path(a.background.path).parent for panel in draft(board).panels for a in panel.alternatives} == {library}


def test_weak_matches_are_marked_and_can_be_sketched(library, draft):
    board = draft(story_edits.set_text(Board(), "A red circle. A submarine surfaces in the harbour."))
    assert [panel.weak for panel in board.panels] == [False, True]
    filled = draft(request_edits.sketch_weak(board))
    assert (filled.panels[0], filled.panels[1].frame.background.staging.blocking.set) == (board.panels[0], "harbour")


GLUE = "the a her his they we I he she him and in on with at , . 's not Mara TOM Dr. \" 👋 雨 is old two".split()


@settings(max_examples=120)
@given(st.lists(st.sampled_from(GLUE) | st.sampled_from(KNOWN), min_size=1, max_size=25))
def test_any_words_give_sketches_that_can_be_stored_and_drawn(words):
    for shots in coverage(CartoonDirector(), " ".join(words)):
        assert None not in shots
        assert render_sketch(shots[0], 32, 18) is not None
