"""From a script's text to its recipes, read from the words alone."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from storyboarder.analysis.story_analyser import StoryAnalyser
from storyboarder.board import cast_edits, edits, request_edits, story_edits
from storyboarder.board.model import Board
from storyboarder.board.moment_edits import cover_moments, undercovered
from storyboarder.board.recipes import StageRecipe
from storyboarder.board.results import take_results
from storyboarder.board.shot import Shot
from storyboarder.directing.director import Director
from storyboarder.directing.reframing import reframe
from storyboarder.directing.shooting import recipe_of
from storyboarder.export.staging import describe_staging
from storyboarder.stage.measure import shows_actor
from storyboarder.stage.sight import sight_of

TALK = "INT. DINER - NIGHT\n\nANN sits in a booth. BO sits.\n\n" + "ANN\nWell?\n\nBO\nNo.\n\n" * 5


def directed(board, only=None):
    requests = [
        replace(
            entry.request,
            wanted=entry.is_stale and (only is None or index in only),
            held=entry.panel.frame.background if entry.panel.locked or not entry.is_stale else None,
            is_locked=entry.panel.locked,
            cast=board.cast,
        )
        for index, entry in enumerate(board.entries)
    ]
    return take_results(board, Director(StoryAnalyser()).direct(requests, requests[0].settings))


def written(text, **fields):
    return story_edits.set_text(Board(source="sketch", **fields), text)


def recipes(board):
    return [panel.frame.background for panel in board.panels]


def on_screen(recipe, actor, aspect=16 / 9):
    """Where their eyes are across the frame, and whether they look to its right."""
    sight, camera = sight_of(recipe.staging.blocking), recipe.staging.camera
    return camera.project(sight.people[actor].eyes, aspect)[0], bool(sight.facing(actor) @ camera.axes[0] > 0)


@pytest.mark.parametrize("aspect", [2.39, 16 / 9, 1, 9 / 16])
def test_a_talk_opens_wide_tightens_and_keeps_the_line(aspect):
    master, *speeches = recipes(directed(written(TALK, aspect=aspect, k=1)))
    assert (master.size, speeches[0].size, speeches[-1].size) == ("wide", "over the shoulder", "close-up")
    assert len({tuple((a.position, a.yaw) for a in r.staging.blocking.actors) for r in [master, *speeches]}) == 1
    looks_right = {0: set(), 1: set()}
    for number, recipe in enumerate(speeches):
        assert shows_actor(recipe.staging, number % 2, aspect)
        looks_right[number % 2].add(on_screen(recipe, number % 2, aspect)[1])
    ann_is_left = bool(on_screen(master, 0, aspect)[0] < on_screen(master, 1, aspect)[0])
    assert looks_right == {0: {ann_is_left}, 1: {not ann_is_left}}


def test_alternatives_are_other_cameras_on_one_blocking():
    found = [other.background for other in directed(written(TALK, k=8), only=[1]).panels[1].alternatives]
    assert len({recipe.staging.blocking for recipe in found}) == 1
    assert (len({recipe.staging.camera for recipe in found}), len({recipe.size for recipe in found}) >= 4) == (8, True)


def test_a_panel_is_the_same_whichever_others_are_drafted_with_it():
    board = written(TALK, k=1)
    assert recipes(directed(board, only=[7]))[7] == recipes(directed(board))[7]


def test_a_seed_gives_one_board_and_another_seed_other_cameras():
    text = "EXT. PARK - DAY\n\nANN waits.\n\nANN\nWell?\n\nAnn waves."
    boards = [recipes(directed(written(text, k=1, seed=seed))) for seed in (1, 1, 2)]
    sides = [[round(recipe.staging.camera.axes[2, 0], 1) for recipe in board] for board in boards]
    assert (boards[0] == boards[1], sides[0] == sides[2]) == (True, False)


def test_another_shot_of_a_beat_is_of_another_size():
    board = directed(written(TALK, k=1))
    board = directed(story_edits.add_shot(board, board.panels[1].id))
    assert recipes(board)[1].size != recipes(board)[2].size


@pytest.mark.parametrize("size", ["wide", "full", "medium", "close-up", "extreme close-up", "over the shoulder"])
@pytest.mark.parametrize("angle", ["eye", "low", "high"])
def test_the_size_and_angle_that_the_user_types_are_what_is_shot(size, angle):
    board = written("EXT. PARK - DAY\n\nANN waits. BO waits.\n\nANN\nWell?", k=1)
    asked = directed(edits.describe_shots(board, [board.panels[1].id], size=size, angle=angle))
    before = recipes(directed(board))[1]
    after = reframe(before, Shot(), asked.panels[1].shot, board.aspect)
    assert after.staging.blocking == before.staging.blocking
    assert [(recipe.size, recipe.angle) for recipe in (recipes(asked)[1], after)] == [(size, angle)] * 2


def test_another_lens_keeps_the_subjects_size():
    before = recipes(directed(written("EXT. PARK - DAY\n\nANN waits.\n\nANN\nWell?", k=1)))[1]
    after = reframe(before, Shot(), Shot().with_text(lens="14"), 16 / 9)
    assert (after.size, after.staging.camera.lens) == (before.size, 14)
    assert after.staging.camera.distance < before.staging.camera.distance / 2


@pytest.mark.parametrize("move", ["dolly in", "zoom"])
def test_a_move_in_ends_tighter_with_the_head_in_frame(move):
    board = written("EXT. PARK - DAY\n\nANN waits.", k=1)
    (recipe,) = recipes(directed(edits.describe_shots(board, [board.panels[0].id], size="full", move=move)))
    start, end = recipe.staging.camera, recipe.staging.end_camera
    assert end.distance / end.lens < 0.7 * start.distance / start.lens
    assert abs(end.project(sight_of(recipe.staging.blocking).people[0].eyes, board.aspect)[1]) < 0.85


def test_the_users_blocking_holds_from_that_beat_on_through_a_redraft():
    board = directed(written("EXT. PARK - DAY\n\nANN waits. BO waits.\n\nANN\nWell?\n\nBO\nNo.", k=2))
    staging = recipes(board)[1].staging
    ann, bo = staging.blocking.actors
    moved = replace(staging.blocking, actors=(ann, replace(bo, position=(2.5, 0, 1.5))))
    board = edits.choose(board, board.panels[1].id, recipe_of(replace(staging, blocking=moved), board.aspect))
    places = [
        {recipe.staging.blocking.actors[1].position for recipe in panel.backgrounds()}
        for panel in directed(request_edits.redraft(board)).panels
    ]
    assert places == [{bo.position}, {(2.5, 0, 1.5)}, {(2.5, 0, 1.5)}]


def test_the_json_says_what_is_drawn():
    board = directed(written(TALK, k=1))
    described = describe_staging(recipes(board)[-1], {person.id: person.name for person in board.cast}, board.aspect)
    assert (described["setting"], described["inside"], described["time"]) == ("diner", True, "night")
    assert [(one["name"], one["posture"], one["in_frame"]) for one in described["people"]] == [
        ("Ann", "sitting", False),
        ("Bo", "sitting", True),
    ]
    assert np.linalg.norm(described["camera"]["facing"]) == pytest.approx(1, abs=0.01)


def test_more_people_than_the_stage_holds_still_give_a_board():
    names = [f"{first}{last}".upper() for first in ("Al", "Ber", "Cor", "Dan", "El", "Fen") for last in "aiouy"]
    board = directed(written("INT. LIFT - DAY\n\n" + "\n\n".join(f"{name}\nHello." for name in names), k=1))
    assert all(isinstance(recipe, StageRecipe) for recipe in recipes(board))


WORDS = """ANN Bo she he they him her sits runs lies sleeps swims climbs drives rides hugs tackles gives leaves
enters on in at behind the a and with to . . . car horse bed fence gun cup table door sea kitchen lift forest
POV CU OTS INSERT: overhead two-shot 雨""".split()


@settings(max_examples=40)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=30))
def test_any_words_give_recipes_that_can_be_stored(words):
    stored, board = TypeAdapter(StageRecipe), written(" ".join(words), k=3)
    for panel in directed(board).panels if board.panels else ():
        assert panel.alternatives
        for recipe in panel.backgrounds():
            assert stored.validate_json(stored.dump_json(recipe)) == recipe


def described(board):
    names = {character.id: character.name for character in board.cast}
    return [describe_staging(recipe, names, board.aspect) for recipe in recipes(board)]


def test_a_paragraph_with_several_events_is_offered_a_shot_of_each():
    board = directed(written("INT. OFFICE - DAY\n\nAnn runs in. The room is cold. She sits down.\n\nAnn sighs.", k=1))
    assert undercovered(board) == [board.panels[0]]
    covered = directed(cover_moments(board))
    assert [shot["people"][0]["posture"] for shot in described(covered)] == ["moving", "sitting", "sitting"]
    assert covered.panels[1:] == board.panels
    assert not undercovered(covered)


def test_each_cue_in_a_paragraph_gets_its_own_shot():
    board = directed(written("INT. OFFICE - DAY\n\nWIDE on Ann at the window. CLOSE on her eyes.", k=1))
    assert ["close" in recipe.size for recipe in recipes(directed(cover_moments(board)))] == [False, True]


def test_a_panel_that_was_worked_on_is_not_offered_more_shots():
    board = directed(written("INT. OFFICE - DAY\n\nAnn runs in. She sits down.", k=1))
    assert not undercovered(edits.change(board, [board.panels[0].id], duration=3))


def test_what_is_seen_through_a_window_is_a_cutaway_that_moves_nobody():
    text = "INT. DINER - NIGHT\n\nAnn sits.\n\nAnn's POV: through the window, a police car pulls up.\n\nAnn sighs."
    before, outside, reaction, after = described(directed(cover_moments(directed(written(text, k=1)))))
    assert (outside["inside"], outside["people"]) == (False, [])
    assert outside["props"] == [{"kind": "police car", "in_frame": True}]
    assert "police car" not in [prop["kind"] for prop in reaction["props"]]
    assert before["people"][0]["position"] == after["people"][0]["position"]


def test_both_faces_are_in_a_kiss():
    (shot,) = described(directed(written("Ann kisses Tom in the park.", k=1)))
    assert [person["in_frame"] for person in shot["people"]] == [True, True]


def test_a_piece_of_the_set_is_a_prop_only_once_the_story_names_it():
    plain, named = described(directed(written("EXT. STATION - DAY\n\nAnn waits.\n\nA train stands there.", k=1)))
    assert (plain["props"], named["props"]) == ([], [{"kind": "train", "in_frame": True}])


def test_a_speaker_in_bed_is_seen_from_above():
    speech = recipes(directed(written("INT. BEDROOM - NIGHT\n\nAnn and Tom lie in bed.\n\nANN\nAwake?", k=1)))[1]
    assert speech.angle == "high"
    assert shows_actor(speech.staging, 0, 16 / 9)


@pytest.mark.parametrize("room", ["OFFICE", "LIVING ROOM", "KITCHEN", "CLASSROOM"])
def test_someone_who_collapses_has_room_to_be_seen(room):
    last = described(directed(written(f"INT. {room} - DAY\n\nAnn sits.\n\nTom enters.\n\nTom collapses.", k=1)))[-1]
    assert (last["people"][1]["posture"], last["people"][1]["in_frame"]) == ("lying", True)


FLASHBACK = "EXT. PARK - DAY (FLASHBACK)\n\nANN (8) waits in her pyjamas.\n\nINT. BAR - DAY\n\nANN (35) waits."


def looks(board):
    return [recipe.staging.blocking.actors[0].appearance for recipe in recipes(board)]


def test_a_scenes_age_and_costume_do_not_spread_to_frames_that_are_drafted_later():
    board = directed(written(FLASHBACK, k=1), only=[0])
    child, woman = looks(directed(board))
    assert (child.age, child.outfit, woman.age) == ("child", "shirt", "adult")
    assert (woman.face, woman.skin) == (child.face, child.skin)
    assert woman.top != child.top


def test_someone_whom_the_user_dresses_keeps_only_the_storys_other_ages():
    board = directed(written(FLASHBACK, k=1))
    ((ann, usual),) = cast_edits.appearances(board).items()
    dressed = cast_edits.set_appearance(board, ann, replace(usual, top="#123456"))
    redrafted = directed(edits.change(dressed, [panel.id for panel in dressed.panels], drafted_for=None))
    assert looks(dressed) == looks(redrafted)
    assert [(look.age, look.top) for look in looks(dressed)] == [("child", "#123456"), ("adult", "#123456")]


def test_a_stranger_who_is_given_a_name_looks_as_they_did():
    stranger, named = looks(directed(written("INT. BAR\n\nA woman waits.\n\nThis is ANN.", k=1)))
    assert stranger == named


@pytest.mark.parametrize(
    ("line", "sizes"),
    [
        ("Ann smiles.", {"close-up"}),
        ("Ann scowls at the invoice.", {"medium", "full"}),
        ("Ann gazes at the sea, amazed.", {"wide"}),
        ("The view is lovely.", {"establishing"}),
    ],
)
def test_a_shot_has_room_for_what_its_beat_is_about(line, sizes):
    assert recipes(directed(written(f"EXT. BEACH - DAY\n\nAnn waits.\n\n{line}", k=1)))[-1].size in sizes


def test_a_beat_about_the_crowd_turns_to_face_it():
    staging = recipes(directed(written("INT. CONCERT - DAY\n\nAnn sings.\n\nThe crowd roars.", k=1)))[-1].staging
    assert staging.camera.position[2] < 3 < staging.camera.aim[2]


def test_a_loose_shot_is_not_over_the_shoulder_for_having_a_back_in_it():
    staging = recipes(directed(written(TALK, k=1)))[1].staging
    camera = staging.camera
    further = replace(camera, lens=camera.lens / 2)
    sizes = [recipe_of(replace(staging, camera=one), 16 / 9).size for one in (camera, further)]
    assert sizes == ["over the shoulder", "medium"]


def test_a_beat_about_a_feeling_is_close_on_whoever_has_it():
    text = "INT. OFFICE - DAY\n\nANN and TOM sit.\n\nHer patience is wearing thin.\n\nHer temper snaps."
    for recipe in recipes(directed(written(text, k=1)))[1:]:
        assert "close-up" in recipe.size
        assert abs(on_screen(recipe, 0)[0]) < 0.6


@pytest.mark.parametrize(
    "text",
    [
        "EXT. STREET - DAY\n\nANN and TOM get into the car, Tom at the wheel.",
        "EXT. STREET - DAY\n\nANN and TOM get into the car.\n\nTom is behind the wheel.",
        "INT. CAR - DAY\n\nANN drives. TOM sits.\n\nTom takes the wheel.",
    ],
)
def test_whoever_is_at_the_wheel_drives(text):
    blocking = recipes(directed(written(text, k=1)))[-1].staging.blocking
    assert [actor.support.kind for actor in blocking.actors] == ["seat", "driver"]
    assert len(blocking.props) <= 1


def test_to_sit_across_from_someone_is_to_join_them_at_the_table():
    text = "INT. KITCHEN - DAY\n\nANN and TOM talk.\n\nAnn sits down across from him at the table."
    assert all(actor.support.table for actor in recipes(directed(written(text, k=1)))[-1].staging.blocking.actors)


def test_someone_who_takes_a_seat_is_not_masked_by_someone_standing():
    text = "INT. KITCHEN - DAY\n\nTOM stands. ANN stands.\n\nAnn takes a seat at the table."
    recipe = recipes(directed(written(text, k=1)))[-1]
    assert abs(on_screen(recipe, 0)[0] - on_screen(recipe, 1)[0]) > 0.15
