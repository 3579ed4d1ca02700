"""The cast in a photo of a real place."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from places import GROUND, saved, yard
from storyboarder.board.shot import Shot
from storyboarder.directing import hand_edits, hand_moves
from storyboarder.directing.locations import on_location, survey_photo
from storyboarder.directing.reframing import reframe, with_move
from storyboarder.directing.shooting import recipe_of
from storyboarder.errors import StoryboarderError
from storyboarder.library.copies import import_picture
from storyboarder.render.backdrops import draw_sketch
from storyboarder.stage.appearance import Appearance
from storyboarder.stage.camera import Camera
from storyboarder.stage.camera_edits import orbited
from storyboarder.stage.edits import Item
from storyboarder.stage.location import (
    for_aspect,
    keeping_heads,
    on_photo,
    shown,
    still_at,
    with_moved_camera,
    with_perspective,
)
from storyboarder.stage.measure import shows_actor
from storyboarder.stage.staging import Actor, Blocking, Location, Staging
from storyboarder.storage.media import MediaStore

WIDE_SCREEN = 16 / 9
PLACE = Location("0" * 64, None, 4 / 3, 30, horizon=-0.05, spot=(0.1, 0.3))
PAIR = Actor("a", Appearance(), (-0.6, 0, 0), 90), Actor("t", Appearance("man"), (0.6, 0, 0), -90)
WIDE = Staging(Blocking("street", actors=PAIR), Camera((1, 2.5, 6), (0, 1, 0)))
CLOSE = replace(WIDE, camera=Camera((0.5, 1.55, 0.5), (-0.6, 1.5, 0), lens=85))


def where(staging, point):
    return on_photo(staging.location, staging.camera, point)


def at_table():
    blocking = Blocking("kitchen", actors=PAIR)
    blocking = hand_moves.seated(blocking, 0, hand_moves.free_supports(blocking, 0)[0])
    return Staging(blocking, Camera((0, 1.6, 3), (0, 0.9, -1)))


@pytest.mark.parametrize("aspect", [WIDE_SCREEN, 2.39, 9 / 16])
@pytest.mark.parametrize("shape", [4 / 3, 3 / 4])
def test_a_wide_shot_shows_everyone_with_the_photographers_eye_level_on_the_horizon(shape, aspect):
    camera = replace(WIDE.camera, lens=24)
    staging = on_location(replace(WIDE, camera=camera), replace(PLACE, shape=shape), aspect)
    assert staging.location.is_matched
    assert shown(staging, aspect).centre == pytest.approx(staging.location.centre, abs=1e-3)
    for index, actor in enumerate(PAIR):
        x, _, z = actor.position
        assert shows_actor(staging, index, aspect)
        assert where(staging, (x, PLACE.height, z))[1] == pytest.approx(PLACE.horizon, abs=0.002)


def test_a_close_shot_keeps_its_camera_and_its_reverse_has_another_part_of_the_photo():
    reverse = replace(WIDE, camera=Camera((-0.5, 1.6, 0.5), (0.6, 1.6, 0), lens=85))
    one, other = (on_location(staging, PLACE, WIDE_SCREEN) for staging in (CLOSE, reverse))
    assert (one.camera, other.camera) == (CLOSE.camera, reverse.camera)
    assert other.location.centre[0] - one.location.centre[0] > one.location.span


def test_a_new_horizon_leaves_the_feet_where_they_are_and_takes_the_eyes_with_it():
    alone = replace(WIDE, blocking=replace(WIDE.blocking, actors=PAIR[:1]))
    before, feet = on_location(alone, PLACE, WIDE_SCREEN), np.array(PAIR[0].position)
    after = with_perspective(before, -0.15, PLACE.height)
    assert where(after, feet) == pytest.approx(where(before, feet), abs=0.025)
    assert where(after, feet + np.array((0, PLACE.height, 0)))[1] == pytest.approx(-0.15, abs=0.002)


def test_the_crop_keeps_the_heads_as_the_horizon_rises_or_the_frame_changes_shape():
    before = on_location(replace(WIDE, camera=Camera((0, 1.4, 4), (0, 1, 0))), PLACE, WIDE_SCREEN)
    risen, crown = with_perspective(before, -0.2, PLACE.height), (0.6, 1.8, 0)
    assert risen.camera.project(crown, WIDE_SCREEN)[1] > 1
    for staging, aspect in [
        (keeping_heads(before, risen, WIDE_SCREEN), WIDE_SCREEN),
        *((for_aspect(before, WIDE_SCREEN, aspect), aspect) for aspect in (2.39, 9 / 16)),
    ]:
        drawn = replace(staging, location=shown(staging, aspect))
        assert staging.camera.project(crown, aspect)[1] < 1
        assert where(drawn, (0, PLACE.height, 0))[1] == pytest.approx(staging.location.horizon, abs=0.002)


def test_orbiting_a_matched_shot_turns_the_cast_and_keeps_the_photos_perspective():
    before = on_location(WIDE, PLACE, WIDE_SCREEN)
    after = with_moved_camera(before, orbited(before.camera, 40, 20))
    assert after.camera.axes[0] @ before.camera.axes[0] == pytest.approx(np.cos(np.radians(40)), abs=0.01)
    assert where(after, (0, PLACE.height, 0))[1] == pytest.approx(PLACE.horizon, abs=0.002)


def test_typing_a_size_goes_between_the_photos_ground_and_a_soft_part_of_it():
    wide = recipe_of(on_location(WIDE, PLACE, WIDE_SCREEN), WIDE_SCREEN)
    close = reframe(wide, Shot(), Shot().with_text(size="CU"), WIDE_SCREEN)
    full = reframe(close, Shot(), Shot().with_text(size="Full"), WIDE_SCREEN)
    assert (close.size, close.staging.location.is_matched) == ("close-up", False)
    assert close.staging.location.span < wide.staging.location.span / 2
    assert full.staging.location.is_matched
    assert full.staging.camera.position[1] == pytest.approx(PLACE.height)


@pytest.mark.parametrize("move", ["push in", "pull out", "pan left", "pan right"])
def test_the_photo_travels_with_a_move_and_has_room_for_it(move):
    staging = with_move(on_location(WIDE, PLACE, WIDE_SCREEN), move, WIDE_SCREEN)
    end = still_at(staging, 1)
    drawn, subject = replace(end, location=shown(end, WIDE_SCREEN)), staging.camera.aim
    assert (end.location.centre, end.location.span) != (staging.location.centre, staging.location.span)
    assert where(drawn, subject) == pytest.approx(where(staging, subject), abs=0.03)


def test_the_seat_and_table_in_use_come_along_and_go_back_to_the_set():
    staging = on_location(at_table(), PLACE, WIDE_SCREEN)
    assert [prop.piece for prop in staging.blocking.props] == ["dining chair", "kitchen table"]
    back = hand_edits.relocated(staging, "kitchen", WIDE_SCREEN)
    assert (back.location, back.blocking) == (None, at_table().blocking)


def test_without_the_drawn_chair_they_sit_on_whatever_the_photo_has_there():
    blocking = hand_moves.removed(on_location(at_table(), PLACE, WIDE_SCREEN).blocking, Item("prop", 0))
    moved = hand_moves.dropped(blocking, Item("actor", 0), (-2, 0, 0)).actors[0]
    assert moved.support == at_table().blocking.actors[0].support
    assert moved.position[0] == pytest.approx(blocking.actors[0].position[0] - 2)


def test_the_photo_is_drawn_as_it_is_with_the_cast_and_their_shadows_on_it(tmp_path):
    media = MediaStore()
    picture = import_picture(saved(yard(), tmp_path / "yard.jpg", FocalLengthIn35mmFilm=35), media)
    staging = on_location(WIDE, survey_photo(picture, media, WIDE), WIDE_SCREEN)
    assert (staging.location.lens, staging.location.horizon) == pytest.approx((36.4, -0.1), abs=0.02)
    empty = replace(staging, blocking=replace(staging.blocking, actors=()))
    night = replace(empty, blocking=replace(empty.blocking, time="night"))
    cast, bare, dark = (np.asarray(draw_sketch(s, media, (320, 180), "colour"), int) for s in (staging, empty, night))
    top = round((0.375 + staging.location.centre[1]) * 320 - 90)
    assert np.abs(bare - np.asarray(yard().resize((320, 240)))[top : top + 180]).mean() < 3
    shares = cast / GROUND
    is_shadow = (np.ptp(shares, axis=-1) < 0.1) & (np.abs(shares.mean(axis=-1) - 0.6) < 0.2)
    assert (is_shadow & (np.abs(bare - GROUND).max(axis=-1) < 6)).sum() > 60
    assert 0.03 < (np.abs(cast - bare).max(axis=-1) > 20).mean() < 0.3
    assert dark.mean() < 0.5 * bare.mean()


def test_a_photo_that_is_gone_or_is_a_mere_strip_is_named(tmp_path):
    media = MediaStore()
    with pytest.raises(StoryboarderError, match="photo has changed or gone"):
        draw_sketch(on_location(WIDE, PLACE, WIDE_SCREEN), media, (64, 36), "colour")
    strip = import_picture(saved(Image.new("RGB", (900, 10)), tmp_path / "strip.jpg"), media)
    with pytest.raises(StoryboarderError, match="too narrow"):
        survey_photo(strip, media, WIDE)
