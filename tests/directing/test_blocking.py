"""Blocking, from analyses that are written out here, so that no reading of text is involved."""

from dataclasses import replace
from itertools import combinations

import pytest

from storyboarder.analysis.beats import BeatAnalysis, Part, Place, Placing, Target, Thing
from storyboarder.directing.blocking import SceneBlocker
from storyboarder.directing.floor import distance
from storyboarder.stage.appearance import Appearance
from storyboarder.stage.geometry import facing, unit, vector
from storyboarder.stage.scenery.library import set_names
from storyboarder.stage.staging import Actor


def person(name):
    return Target("person", name)


def blocked(place, *beats):
    """Each beat is its parts, or an analysis."""
    blocker, blockings = SceneBlocker(place), []
    for beat in beats:
        beat = beat if isinstance(beat, BeatAnalysis) else BeatAnalysis(Place(place), parts=tuple(beat))
        blockings.append(blocker.block(beat, {part.who: Actor(part.who, Appearance()) for part in beat.parts}))
    return blockings


def faces(one, other):
    return facing(one.yaw) @ unit((vector(other.position) - one.position) * (1, 0, 1))


def test_people_keep_their_seats_in_the_sets_own_booth():
    ann, bo = Part("Ann", "sit"), Part("Bo", "sit")
    first, second = blocked("diner", [ann, replace(bo, placing=Placing("opposite", person("Ann")))], [ann, bo])
    assert first == second
    assert [(actor.support.piece, bool(actor.support.table)) for actor in first.actors] == [("booth", True)] * 2
    assert min(faces(*first.actors), faces(*first.actors[::-1])) > 0.9
    assert not first.props


def test_a_table_is_brought_where_the_set_has_none():
    at_table = Placing("at", Target("thing", "table"))
    (blocking,) = blocked("meadow", [Part(name, "sit", placing=at_table) for name in ("Ann", "Bo")])
    assert sorted(prop.piece for prop in blocking.props) == ["chair", "chair", "table"]
    assert all(actor.support.table for actor in blocking.actors)


def test_a_chaser_is_behind_and_going_the_same_way():
    (blocking,) = blocked("street", [Part("Ann", "run", placing=Placing("behind", person("Bo"))), Part("Bo", "run")])
    ann, bo = blocking.actors
    assert (faces(bo, ann) < -0.8, faces(ann, bo) > 0.8) == (True, True)


def test_someone_who_leaves_heads_for_the_sets_door():
    before, leaving = blocked("room", [Part("Ann")], [Part("Ann", "walk", exits=True)])
    door = SceneBlocker("room").floor.find("door", (0, 0, 0))
    assert distance(leaving.actors[0].position, door) < distance(before.actors[0].position, door)
    assert faces(leaving.actors[0], Actor("", Appearance(), door)) > 0.9


def test_a_small_thing_goes_on_the_table_and_a_hand_goes_to_it():
    featured = (person("Ann"), Target("thing", "key"))
    beat = BeatAnalysis(Place("diner"), parts=(Part("Ann", "sit"),), things=(Thing("key"),), featured=featured)
    (blocking,) = blocked("diner", replace(beat, is_about_hands=True))
    (key,), (ann,) = blocking.props, blocking.actors
    assert key.position[1] == pytest.approx(ann.support.table, abs=0.02)
    assert distance(ann.right_hand, key.position) < 0.2


@pytest.mark.parametrize("place", set_names())
def test_a_few_people_fit_on_every_set_without_sharing_a_spot(place):
    parts = [Part("Ann"), Part("Bo", "sit")]
    (blocking,) = blocked(place, parts)
    assert all(distance(one.position, other.position) > 0.33 for one, other in combinations(blocking.actors, 2))


def test_nobody_stands_in_the_fire():
    (blocking,) = blocked("campsite", [Part(name) for name in ("Ann", "Bo", "Cy", "Di", "Ed")])
    fire = SceneBlocker("campsite").floor.find("fire", (0, 0, 0))
    assert min(distance(actor.position, fire) for actor in blocking.actors) > 0.9
