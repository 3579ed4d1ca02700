"""Putting the cast in a picture, in the window."""

import csv
from dataclasses import replace

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl

from places import WALL, saved, yard
from stage_user import ANN, BLOCKING, CAMERAS, CAST, SHIFT, actor, drag, drag_item, keys, staging
from storyboarder.board import edits, story_edits
from storyboarder.board.frame import Frame, Picture, location_in, ranked
from storyboarder.board.model import Board
from storyboarder.cli.dispatch import main
from storyboarder.directing.shooting import recipe_of
from storyboarder.library.copies import import_picture
from storyboarder.render.panels import render_panel
from storyboarder.stage.camera import Camera
from storyboarder.stage.staging import Staging
from storyboarder.storage import board_file
from storyboarder.storage.media import MediaStore

SCRIPT = "EXT. YARD - DAY\n\nAnn waits.\n\nTom waits.\n\nThey both wait.\n\nEXT. FIELD - DAY\n\nAnn rests.\n"
CLOSE = Camera((1.4, 1.6, 1.3), (1.4, 1.6, 0), lens=85)


@pytest.fixture
def photo(tmp_path):
    return saved(yard(), tmp_path / "yard.jpg")


@pytest.fixture
def scout(user, photo):
    """Has just dropped the photo on the first of four sketches."""
    board = story_edits.set_text(Board(source="none", cast=CAST), SCRIPT)
    for panel, camera in zip(board.panels, (CAMERAS[0], CLOSE, CAMERAS[0], CAMERAS[0]), strict=True):
        board = edits.change(board, [panel.id], frame=Frame(recipe_of(Staging(BLOCKING, camera), 16 / 9)))
    user.window.document.replace(board, MediaStore())
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(photo)])
    user.drop(data, user.card(0).frame.center())
    return user


def locations(user):
    user.wait(lambda: not (user.window.location_placer.is_busy or user.window.stage_editor.is_busy))
    return [location_in(panel.frame.background) for panel in user.board.panels]


def use_for_scene(user):
    user.click_banner("Use It for the Scene")
    locations(user)
    user.wait(lambda: user.window.viewer.canvas and user.window.stage_editor.view)


def test_dropping_a_photo_on_a_sketch_offers_to_put_its_cast_there(scout):
    assert isinstance(scout.board.panels[0].frame.background, Picture)
    scout.click_banner("Put the Cast in It")
    assert [bool(location) for location in locations(scout)] == [True, False, False, False]
    assert staging(scout).blocking.actors == BLOCKING.actors
    assert scout.board.panels[0].locked
    assert "replaced a sketch" not in scout.banner_text


def test_one_key_does_the_scene_and_one_undo_takes_it_back(scout):
    before = [panel.frame for panel in scout.board.panels]
    scout.window.strip.setFocus()
    scout.press("Shift+J")
    assert [location and location.is_matched for location in locations(scout)] == [True, False, True, None]
    assert staging(scout, 1).camera == CLOSE
    scout.window.document.undo()
    assert [panel.frame for panel in scout.board.panels] == before


def test_the_horizon_is_dragged_for_every_shot_in_the_photo_and_people_for_their_own(scout):
    use_for_scene(scout)
    viewer, before = scout.window.viewer, locations(scout)
    tab = viewer.stage_handles.location.horizon_tab(viewer.canvas).center()
    drag(scout, viewer, tab, tab + QPointF(0, 20))
    moved = before[0].horizon + 20 / viewer.frame_box.width() * before[0].span
    assert [location.horizon for location in locations(scout)[:3]] == pytest.approx([moved] * 3, abs=0.003)
    scout.window.document.undo()
    assert locations(scout) == before
    drag_item(scout, ANN, QPointF(-40, 0))
    assert actor(scout).position[0] < BLOCKING.actors[0].position[0] - 0.2
    assert locations(scout) == before


def test_the_keys_reach_the_horizon_the_cast_and_the_photo(scout):
    use_for_scene(scout)
    before = locations(scout)[0]
    keys(scout, Qt.Key.Key_G, Qt.Key.Key_Up, Qt.Key.Key_Plus)
    keys(scout, Qt.Key.Key_G, Qt.Key.Key_Left)
    keys(scout, Qt.Key.Key_G, Qt.Key.Key_Plus)
    after = locations(scout)[0]
    assert after.horizon < before.horizon
    assert after.height < before.height
    assert after.spot[0] < before.spot[0]
    assert after.span < before.span


def test_dragging_the_background_places_the_cast_or_slides_the_photo(scout):
    use_for_scene(scout)
    viewer, before = scout.window.viewer, locations(scout)[0]
    corner = QPointF(viewer.frame_box.topRight()) + QPointF(-60, 30)
    drag(scout, viewer, corner, corner + QPointF(-30, 0))
    placed = locations(scout)[0]
    assert (placed.spot[0] < before.spot[0], placed.centre) == (True, before.centre)
    drag(scout, viewer, corner, corner + QPointF(0, 15), SHIFT)
    assert (locations(scout)[0].centre[1] < placed.centre[1], locations(scout)[0].spot) == (True, placed.spot)


def test_it_is_saved_whole_and_exported_once_the_photo_is_gone(scout, photo, tmp_path):
    use_for_scene(scout)
    board_file.save_as(scout.board, scout.window.document.media, tmp_path / "yard.sbrd")
    photo.unlink()
    board, media = board_file.load(tmp_path / "yard.sbrd")
    image = render_panel(replace(board, aspect=2.39), board.panels[0], media, 160)
    assert board.panels == scout.board.panels
    assert any(image.pixelColor(x, 3).getRgb()[:3] == pytest.approx(WALL, abs=10) for x in range(image.width()))
    assert main(["export", str(tmp_path / "yard.sbrd"), "-o", str(tmp_path / "shots.csv")]) == 0
    with (tmp_path / "shots.csv").open(encoding="utf-8-sig") as file:
        assert [row["Source file"] for row in csv.DictReader(file)] == [str(photo)] * 3 + [""]


def test_another_take_stays_in_the_photo_until_it_is_sent_back_to_the_set(scout):
    use_for_scene(scout)
    document, take = scout.window.document, recipe_of(Staging(BLOCKING, CLOSE), 16 / 9)
    document.change("Takes", alternatives=ranked([take]))
    before = scout.board
    scout.window.strip.setFocus()
    scout.press("1")
    assert (locations(scout)[0].is_matched, staging(scout).camera) == (False, CLOSE)
    document.undo()
    assert scout.board == before
    scout.choose("Frame", "Location", "Back to the Set")
    assert [bool(location) for location in locations(scout)] == [False, True, True, False]
    assert staging(scout).blocking == BLOCKING


def test_a_panel_that_never_had_a_sketch_gets_its_people_from_the_story(user, photo):
    media, board = MediaStore(), story_edits.set_text(Board(source="none", k=1), SCRIPT)
    board = edits.change(board, [board.panels[0].id], frame=Frame(import_picture(photo, media)))
    user.window.document.replace(board, media)
    user.choose("Frame", "Location", "Use This Picture for the Scene")
    assert [bool(location) for location in locations(user)] == [True, True, True, False]
    assert len(staging(user, 2).blocking.actors) == 2
    user.window.document.undo()
    assert user.board.panels == board.panels
