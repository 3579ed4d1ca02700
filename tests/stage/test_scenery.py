"""Everything in resources/stage must build, and hold together."""

from collections import Counter

import numpy as np
import pytest

from storyboarder.cartoon import world
from storyboarder.stage.geometry import euler
from storyboarder.stage.scenery.builder import build_piece, build_set
from storyboarder.stage.scenery.library import piece_designs, set_design, set_names


def test_every_piece_builds_from_known_pieces():
    for name in piece_designs():
        built = build_piece(name)
        assert built.meshes, name
        assert np.isfinite(built.boxes).all(), name
        assert {cutout.name for cutout in built.cutouts} <= world.props().keys(), name


@pytest.mark.parametrize("name", set_names())
def test_every_set_builds_from_known_pieces(name):
    built = build_set(name).whole
    assert np.isfinite(built.boxes).all()
    assert {cutout.name for cutout in built.cutouts} <= world.props().keys()


def test_every_setting_of_the_cartoon_has_a_set_of_its_kind():
    sets = {(name, set_design(name).is_inside) for name in set_names()}
    assert {(name, setting.is_inside) for name, setting in world.settings().items()} <= sets


def test_a_word_names_one_set():
    counts = Counter(word for name in set_names() for word in {name, *set_design(name).words})
    assert [word for word, count in counts.items() if count > 1] == []


def test_a_mark_goes_with_its_piece():
    (seat,) = build_piece("chair").moved((2, 1, 0), euler(90)).marks
    assert (seat.kind, seat.piece, seat.position, seat.yaw, seat.floor) == ("seat", "chair", (1.96, 1.455, 0), 90, 1)


def test_a_wall_is_struck_with_its_door_when_the_camera_is_behind_it():
    room = build_set("room")
    (door,) = room.walls["left"].marks
    assert (door.position[0] < -2.5, door.yaw) == (True, 90)
    assert set(room.walls) - set(room.walls_seen_from((-5, 4, 0))) == {"left", "ceiling"}


@pytest.mark.parametrize("name", ["clipboard", "ticket", "credit card", "pizza"])
def test_the_layers_of_a_thin_prop_share_no_underside(name):
    undersides = [mesh.points[:, 1].min() for mesh in build_piece(name).meshes[:2]]
    assert abs(undersides[0] - undersides[1]) > 5e-5
