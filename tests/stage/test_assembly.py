"""What is put before the renderer: walls, people, held pieces and crowds."""

import math
from dataclasses import replace

import numpy as np
import pytest

from storyboarder.stage.appearance import Appearance
from storyboarder.stage.assembly import assemble
from storyboarder.stage.camera import Camera
from storyboarder.stage.crowd import extras_in, out_of_the_way
from storyboarder.stage.posing.actors import pose_actors
from storyboarder.stage.scenery.builder import build_set
from storyboarder.stage.scenery.library import piece_designs
from storyboarder.stage.staging import Actor, Blocking, Prop

ANN, BOB = Actor("ann", Appearance()), Actor("bob", Appearance("man", hair="short"), (1, 0, 0))
WIDE = Camera()
CROWDED = Blocking("open ground", actors=(ANN, BOB), props=(Prop("table", (-3, 0, 2), 90, 2),), crowd=True)


def instances(blocking, camera=WIDE, role="actor"):
    return [one for one in assemble(blocking, camera, 640, 360).instances if one.role == role]


def test_a_wall_that_the_camera_is_behind_is_not_drawn():
    front = set(build_set("room").walls["front"].meshes)
    for z, is_drawn in ((2, True), (6, False)):
        drawn = {
            mesh for one in instances(Blocking("room"), Camera((0, 1.5, z)), "scenery") for mesh in one.model.meshes
        }
        assert (front <= drawn) == is_drawn


def test_a_person_has_more_triangles_the_larger_they_are_in_the_frame():
    cameras = [Camera((0, 1.5, distance), (0, 1.5, 0)) for distance in (30, 4, 0.8)]
    figures = [instances(Blocking("room", actors=(ANN,)), camera)[0] for camera in cameras]
    far, middle, near = (sum(len(mesh.triangles) for mesh in figure.model.meshes) for figure in figures)
    assert far < middle < near


def test_moving_one_person_builds_nobody_else_again():
    before = instances(Blocking("room", actors=(ANN, BOB)))
    after = instances(Blocking("room", actors=(ANN, replace(BOB, position=(1.2, 0, 0)))))
    assert [old.model is new.model for old, new in zip(before, after, strict=True)] == [True, False]


def test_a_piece_is_held_by_its_grip():
    name, design = max(piece_designs().items(), key=lambda item: math.hypot(*item[1].grip.at))
    blocking = Blocking("room", actors=(replace(BOB, holding=name, yaw=70),))
    (held,) = instances(blocking, role="held")
    assert held.placement @ (*design.grip.at, 1) == pytest.approx(pose_actors(blocking)[0].grip[:, 3])


def test_extras_stand_clear_of_the_actors_the_props_and_each_other():
    spots = np.array([extra.position for extra in extras_in(CROWDED)])
    assert len(spots) > 15
    assert min(math.dist(spot, actor.position) for spot in spots for actor in CROWDED.actors) >= 1
    assert not (np.abs(spots - (-3, 0, 2))[:, ::2] < (0.85, 1.4)).all(axis=1).any()
    assert np.sort(np.linalg.norm(spots[:, None] - spots, axis=-1))[:, 1].min() > 0.6
    assert extras_in(replace(CROWDED, crowd=False)) == ()


@pytest.mark.parametrize("name", ["diner", "rooftop"])
def test_extras_keep_to_the_floor_and_out_of_the_furniture(name):
    built = build_set(name)
    standing = np.array([extra.position for extra in extras_in(Blocking(name, crowd=True)) if not extra.actor.support])
    floor = built.design.room.size[::2] if built.design.room else built.design.floor_space
    assert (np.abs(standing[:, ::2]) < np.array(floor) / 2).all()
    for height in (0.4, 0.73, 1.2):
        points = (standing + np.array((0, height, 0)))[:, None]
        assert not ((built.whole.boxes[:, 0] < points) & (points < built.whole.boxes[:, 1])).all(axis=2).any()


@pytest.mark.parametrize("degrees", range(0, 360, 45))
def test_extras_keep_their_places_and_never_stand_between_the_lens_and_an_actor(degrees):
    eye = np.array([7 * math.sin(math.radians(degrees)), 1.5, 7 * math.cos(math.radians(degrees))])
    everyone = extras_in(CROWDED)
    kept = out_of_the_way(everyone, CROWDED, Camera(tuple(eye), (0.5, 1.2, 0)), 16 / 9)
    assert len(everyone) / 3 < len(kept)
    assert set(kept) <= set(everyone)
    for actor in CROWDED.actors:
        sight = np.linspace(eye, actor.position, 100)[:, ::2]
        assert min(np.linalg.norm(sight - extra.position[::2], axis=1).min() for extra in kept) > 0.4


def test_the_walls_run_on_past_one_that_is_struck():
    def reach(z):
        drawn = instances(Blocking("room"), Camera((0, 1.5, z)), "scenery")
        return max(mesh.points[:, 2].max() for one in drawn for mesh in one.model.meshes)

    assert reach(2) < 4 < 20 < reach(6)
