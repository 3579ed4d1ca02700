"""Overturned furniture, open doors and people at work, as they are blocked."""

from readings import beats
from storyboarder.analysis.story_analyser import StoryAnalyser
from storyboarder.directing.blocking import SceneBlocker
from storyboarder.directing.floor import distance, marks_of
from storyboarder.directing.pieces import corners_of, distances_to
from storyboarder.stage.appearance import Appearance
from storyboarder.stage.furniture import set_of
from storyboarder.stage.geometry import facing, unit, vector
from storyboarder.stage.posing.actors import pose_actor
from storyboarder.stage.staging import Actor


def blocked(heading, *lines):
    story = beats(StoryAnalyser(None), *lines, heading=heading)
    blocker = SceneBlocker(story[0].place.set)
    return [blocker.block(beat, {part.who: Actor(part.who, Appearance()) for part in beat.parts}) for beat in story]


def tables(blocking):
    return [mark for mark in set_of(blocking).whole.marks if mark.kind == "table"]


def test_it_is_their_own_table_that_is_overturned():
    before, after, later = blocked(
        "INT. DINER - DAY", "Ann and Bo sit at a table.", "Ann flips the table.", "Bo sighs."
    )
    (table,) = after.props
    assert table.is_overturned
    assert not marks_of(table)
    assert distance(table.origin, before.actors[0].position) < 1
    assert len(tables(after)) == len(tables(before)) - 1
    assert before.actors[1].support.table
    assert not after.actors[1].support.table
    assert later.props == after.props


def test_nobody_stands_inside_a_vehicle_that_is_brought_on():
    blocking = blocked("EXT. GAS STATION - DAY", "Ann waits by her truck. Bo waves.", "A police car arrives.")[-1]
    people = vector([actor.position for actor in blocking.actors])
    assert len(blocking.props) == 2
    assert all(distances_to(prop, people).min() > 0 for prop in blocking.props)


def test_two_who_sit_on_the_ground_are_side_by_side():
    ann, bo = blocked("EXT. MEADOW - DAY", "Ann and Bo talk.", "They sit on the grass.")[-1].actors
    assert ann.yaw == bo.yaw
    assert abs(unit(vector(bo.position) - ann.position) @ facing(ann.yaw)) < 0.5


def test_someone_who_runs_up_is_still_some_way_off_and_then_joins_them():
    _, running, joined = blocked("EXT. MEADOW - DAY", "Ann waits.", "Bo runs.", "Bo smiles.")
    assert distance(*(actor.position for actor in running.actors)) > 2.2
    assert distance(*(actor.position for actor in joined.actors)) < 1.6


def test_a_dropped_thing_is_on_the_floor_even_beside_a_table():
    (dropped,) = blocked("INT. KITCHEN - DAY", "Ann sits at the table.", "Ann drops a book.")[-1].props
    (placed,) = blocked("INT. KITCHEN - DAY", "Ann sits at the table.", "Ann puts down a book.")[-1].props
    assert dropped.position[1] == 0 < placed.position[1]


def test_bins_lie_behind_whoever_falls_into_them():
    blocking = blocked("EXT. ALLEY - DAY", "Ann waits.", "Ann falls into the bins.")[-1]
    (ann,) = blocking.actors
    assert [(prop.piece, prop.is_overturned) for prop in blocking.props] == [("bin", True)] * 2
    for prop in blocking.props:
        assert distance(prop.position, ann.position) < 1.3
        assert facing(ann.yaw) @ (vector(prop.position) - ann.position) < 0
        assert abs(corners_of(prop)[:, 1].min()) < 0.01
        assert corners_of(prop)[:, 1].max() < 0.65


def test_an_open_door_is_where_the_set_has_its_door():
    (blocking,) = blocked("INT. KITCHEN - DAY", "The door opens.")
    (door,) = blocking.props
    assert door.position in [one.position for one in set_of(blocking).whole.landmarks if one.piece == "door"]


def test_a_gun_under_the_table_is_lower_than_its_top():
    (ann,) = blocked("INT. DINER - DAY", "Ann sits at a table.", "Ann draws a gun under the table.")[-1].actors
    assert pose_actor(ann).grip[1, 3] < ann.support.table - 0.08


def test_a_painter_faces_the_front_of_her_easel():
    (blocking,) = blocked("EXT. MEADOW - DAY", "Ann paints.")
    (ann,), (easel,) = blocking.actors, blocking.props
    assert distance(ann.position, easel.position) < 0.8
    assert facing(easel.yaw) @ unit(vector(ann.position) - easel.position) > 0.95
    assert facing(ann.yaw) @ facing(easel.yaw) < -0.95


def test_those_who_pose_stand_abreast_and_face_the_front():
    (blocking,) = blocked("EXT. MEADOW - DAY", "Ann, Bo and Cy pose for a photo.")
    assert len({actor.position[2] for actor in blocking.actors}) == 1
    assert all(abs(actor.yaw) < 15 for actor in blocking.actors)
