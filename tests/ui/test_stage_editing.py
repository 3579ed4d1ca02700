"""Directing the 3-D stage in the window: the viewer, the floor plan and the panes."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from boards import cast_of
from stage_user import (
    ANN,
    BLOCKING,
    CAMERAS,
    CHAIR,
    LEFT,
    PLAIN,
    SHIFT,
    TOM,
    actor,
    choose,
    drag,
    drag_item,
    drag_on_plan,
    keys,
    overlay,
    show,
    staging,
    undoes_to,
)
from storyboarder.board import edits, story_edits
from storyboarder.board.frame import as_recipe
from storyboarder.board.model import Board
from storyboarder.board.recipes import StageRecipe
from storyboarder.cartoon import sketch as cartoon
from storyboarder.directing.hand_moves import free_supports, seated
from storyboarder.directing.shooting import recipe_of
from storyboarder.render.plan import on_plan
from storyboarder.render.plates import load_plate
from storyboarder.stage.appearance import Appearance
from storyboarder.stage.camera import Camera
from storyboarder.stage.staging import Actor, Blocking, Prop, Staging
from storyboarder.storage import board_file
from storyboarder.storage.media import MediaStore


@pytest.fixture
def director(user):
    show(user, *(recipe_of(Staging(BLOCKING, camera), 16 / 9) for camera in CAMERAS))
    return user


def test_someone_dragged_to_a_chair_sits_and_dragged_off_stands(director):
    before, to_chair = (
        director.board,
        overlay(director).on_screen((0.2, 1, 0)) - overlay(director).on_screen((-1, 1, 0)),
    )
    drag_item(director, ANN, to_chair)
    assert (actor(director).pose, actor(director).support.piece) == ("sit", "chair")
    assert director.board.panels[0].locked
    drag_item(director, ANN, -to_chair)
    assert (actor(director).pose, actor(director).support) == ("stand", None)
    assert undoes_to(director, before, steps=2)


def test_the_pointer_on_a_distant_seats_ring_seats_them_there(user):
    show(user, recipe_of(Staging(replace(BLOCKING, props=(Prop("chair", (0.2, 0, -6)),)), CAMERAS[0]), 16 / 9))
    ring = overlay(user).on_screen(user.window.stage_editor.view.survey.supports[0].position)
    drag(user, user.window.viewer, overlay(user).box(ANN).center(), ring)
    assert actor(user).support.piece == "chair"


@pytest.mark.parametrize("flipped", [False, True])
def test_a_dragged_person_follows_the_pointer(director, flipped):
    director.window.document.work_on("Flip", flipped=flipped)
    start = overlay(director).box(TOM).center()
    drag_item(director, TOM, QPointF(25, 0))
    assert overlay(director).box(TOM).center().x() == pytest.approx(start.x() + 25, abs=3)
    drag_item(director, TOM, QPointF(0, -12))
    assert actor(director, TOM).position[2] < -0.3
    drag_item(director, TOM, QPointF(0, -12), SHIFT)
    assert actor(director, TOM).position[1] > 0.1


def test_a_drag_is_shown_in_draft_and_refined_on_release_and_escape_abandons_it(director):
    viewer, before, sharp = director.window.viewer, director.board, director.viewer_image()
    corner = QPointF(viewer.frame_box.topLeft() + QPoint(10, 10))
    drag(director, viewer, corner, corner + QPointF(120, 0), releases=False)
    director.wait(lambda: viewer.grab(viewer.frame_box).toImage() != sharp)
    assert director.board == before
    keys(director, Qt.Key.Key_Escape)
    director.qtbot.mouseRelease(viewer, LEFT)
    assert (director.viewer_image(), director.board) == (sharp, before)

    drag(director, viewer, corner, corner + QPointF(120, 0))
    assert director.board != before
    director.wait(lambda: not director.window.frame_cache.is_loading)
    director.viewer_image()
    shown, background = viewer.plate.image, director.board.panels[0].frame.background
    assert shown == load_plate(background, MediaStore(), shown.width(), 16 / 9, "original").image
    assert staging(director).camera.position[0] < -2
    assert staging(director).camera.distance == pytest.approx(CAMERAS[0].distance, abs=0.01)


def test_moving_the_camera_clears_the_typed_shot_so_that_the_measured_one_shows(director):
    document, viewer = director.window.document, director.window.viewer
    size = director.window.shot_pane.terms["size"].lineEdit()
    assert size.placeholderText() == "Full"
    document.attempt("Size", lambda board: edits.describe_shots(board, document.selection, size="My own size"))
    before, middle = director.board, QPointF(viewer.frame_box.center())
    for _ in range(6):
        wheel = QWheelEvent(
            middle, middle, QPoint(), QPoint(0, -120), Qt.MouseButton.NoButton, PLAIN, Qt.NoScrollPhase, False
        )
        QApplication.sendEvent(viewer, wheel)
    assert staging(director).camera.distance == pytest.approx(CAMERAS[0].distance * 1.1**6, abs=0.02)
    assert (size.text(), size.placeholderText()) == ("", "Wide")
    assert undoes_to(director, before, steps=1)


def test_a_locked_sketch_is_reframed_in_the_step_that_changes_its_shot(director):
    drag_item(director, ANN, QPointF(-20, 0))
    before, blocking, terms = director.board, staging(director).blocking, director.window.shot_pane.terms
    for name, text in (("size", "Close-up"), ("angle", "Low angle"), ("lens", "85 mm")):
        terms[name].textActivated.emit(text)
        staging(director)
    recipe = director.board.panels[0].frame.background
    assert (recipe.size, recipe.angle, recipe.staging.camera.lens) == ("close-up", "low", 85)
    assert recipe.staging.blocking == blocking
    assert undoes_to(director, before, steps=3)


def test_undo_drops_an_edit_that_is_still_being_worked_out(director):
    director.window.document.toggle_lock()
    before = director.board
    director.window.shot_pane.terms["size"].textActivated.emit("Close-up")
    director.window.document.undo()
    staging(director)
    assert director.board == before


def test_a_stock_move_moves_the_real_camera_and_follows_it(director):
    before = director.board
    director.choose("Frame", "Camera Move", "Push in")
    director.choose("Frame", "Tool", "Orbit Camera")
    keys(director, *[Qt.Key.Key_Right] * 6)
    start, end = staging(director).camera, staging(director).end_camera
    assert start.position[0] > 2
    assert (end.distance / start.distance, end.axes[2] @ start.axes[2]) == pytest.approx((0.6, 1), abs=0.01)
    director.choose("Frame", "Camera Move", "None")
    assert staging(director).end_camera is None
    assert undoes_to(director, before, steps=3)


def test_everything_in_the_viewer_works_from_the_keyboard(director):
    key = Qt.Key
    keys(director, key.Key_Return, key.Key_Left, key.Key_Left, key.Key_Up, key.Key_BracketRight)
    x, y, z = actor(director).position
    assert (x < -1.1, y, z < 0, actor(director).yaw) == (True, 0, True, 15)
    keys(director, key.Key_G, key.Key_Up, key.Key_Up)
    assert actor(director).left_hand
    keys(director, key.Key_Delete)
    assert actor(director).left_hand is None
    keys(director, key.Key_Return, key.Key_Return, key.Key_Plus)
    assert actor(director, CHAIR).scale == 1.1
    keys(director, key.Key_Return, held=SHIFT)
    keys(director, key.Key_Delete)
    assert [one.character for one in staging(director).blocking.actors] == ["a"]
    assert len(director.board.panels) == 2


def test_a_hand_and_a_gaze_are_dragged(director):
    director.window.stage_editor.pick(ANN)

    def knob(limb):
        return overlay(director).on_screen(overlay(director).limbs(ANN)[limb])

    raised = knob("right_hand") + QPointF(-12, -35)
    drag(director, director.window.viewer, knob("right_hand"), raised)
    assert (knob("right_hand") - raised).manhattanLength() < 8
    drag(director, director.window.viewer, knob("looks_at"), overlay(director).box(TOM).center())
    assert director.window.stage_pane.gaze.currentText() == "At Tom"
    assert actor(director).position == (-1, 0, 0)


def test_the_plan_moves_people_and_any_camera_of_the_scene(director):
    before = director.board
    drag_on_plan(director, (-1, 0, 0), (0.25, 0, 0.1))
    assert actor(director).support.piece == "chair"
    drag_on_plan(director, CAMERAS[1].position, (-2, 0, 2))
    moved = staging(director, 1).camera
    assert director.window.document.index == 1
    assert np.allclose(moved.position, (-2, 1.6, 2), atol=0.1)
    assert (moved.aim, staging(director, 0).camera) == (CAMERAS[1].aim, CAMERAS[0])
    assert undoes_to(director, before, steps=2)
    director.choose("View", "Floor Plan")
    assert not director.window.plan.isVisible()


def test_the_pane_changes_the_place_and_the_people_and_it_is_all_saved(director, tmp_path):
    pane = director.window.stage_pane
    choose(director, pane.set, "kitch")
    director.pick(pane.time, "Night")
    choose(director, pane.prop, "cat")
    assert pane.item.currentText() == "Cat"
    director.pick(pane.person, "Someone new")
    staging(director)
    for button, search in [
        (pane.pose, "sit"),
        (pane.gesture, "wave"),
        (pane.expression, "laugh"),
        (pane.holding, "book"),
    ]:
        choose(director, button, search)
    blocking = staging(director).blocking
    new = blocking.actors[2]
    assert (blocking.set, blocking.time, blocking.props[1].piece) == ("kitchen", "night", "cat")
    assert (new.pose, new.support.kind, new.gesture, new.expression) == ("sit", "seat", "wave", "laughing")
    assert (new.holding, cast_of(director.board)["Person 1"]) == ("book", new.appearance)
    director.window.file_commands.save_to(tmp_path / "board.sbrd")
    director.wait_for_files()
    assert board_file.load(tmp_path / "board.sbrd")[0] == director.board


def test_the_dress_dialog_has_every_trait_and_a_portrait_that_follows(director):
    def dress(dialog):
        director.wait(lambda: not dialog.figure.pixmap().isNull())
        plain = dialog.figure.pixmap().toImage()
        director.pick(dialog.choices["physique"], "Heavy")
        dialog.another_face.click()
        director.wait(lambda: dialog.figure.pixmap().toImage() != plain)
        dialog.accept()

    director.answer(dress)
    director.window.cast.dress.click()
    assert {staging(director, n).blocking.actors[0].appearance for n in (0, 1)} == {
        Appearance(physique="heavy", face=1)
    }


def test_a_cartoon_stays_as_it_is_until_it_is_edited_and_undo_brings_it_back(user):
    figure = cartoon.Figure("a", cartoon.Appearance(), pose="wave", holding="book", x=-0.5)
    sketch = cartoon.Sketch("beach", "dusk", actors=(cartoon.Prop("dog", x=1.2), figure))
    show(user, as_recipe(sketch))
    before = user.board
    drag_item(user, ANN, QPointF(1, 0))
    assert (user.window.stage_editor.item, user.board) == (ANN, before)
    drag_item(user, ANN, QPointF(-30, 0))
    assert isinstance(user.board.panels[0].frame.background, StageRecipe)
    blocking = staging(user).blocking
    assert (blocking.set, blocking.time, blocking.props[0].piece) == ("beach", "dusk", "dog")
    assert replace(blocking.actors[0], position=(0, 0, 0), yaw=0) == Actor(
        "a", Appearance(), pose="wave", holding="book"
    )
    assert undoes_to(user, before, steps=1)


def test_a_new_blocking_holds_for_the_later_beats_and_a_new_size_reshoots_an_unlocked_panel(user):
    script = "INT. KITCHEN - DAY\n\nAnn waits.\n\nAnn frowns.\n\nAnn smiles.\n"
    user.window.document.replace(story_edits.set_text(Board(source="sketch", k=2), script), MediaStore())
    user.wait_for_frames()
    first = staging(user, 0)
    user.window.document.select(1)
    start = staging(user, 1).blocking.actors[0].position
    drag_on_plan(user, start, np.add(start, (0.9, 0, 0.3)))
    user.wait_for_frames()
    moved = staging(user, 1).blocking.actors[0].position
    assert np.linalg.norm(np.subtract(moved, start)) > 0.5
    assert (staging(user, 0), staging(user, 2).blocking.actors[0].position) == (first, moved)

    user.window.document.select(2)
    user.window.shot_pane.terms["size"].textActivated.emit("Extreme close-up")
    user.wait_for_frames()
    assert (user.board.panels[2].frame.background.size, user.board.panels[2].locked) == ("extreme close-up", False)


@pytest.fixture
def kitchen(user):
    blocking = Blocking("kitchen", actors=BLOCKING.actors)
    blocking = seated(blocking, 0, free_supports(blocking, 0)[0])
    show(user, recipe_of(Staging(blocking, Camera((0, 1.7, 3), (0, 0.8, -1), lens=28)), 16 / 9))
    return user


def test_a_sets_own_chair_is_dragged_with_its_sitter_and_put_back(kitchen):
    before = staging(kitchen).blocking
    ann = np.array(before.actors[0].position)
    view = kitchen.window.stage_editor.view
    chair = min(view.items[2:], key=lambda item: np.linalg.norm(item.of(view.staging.blocking).position - ann))
    kitchen.window.stage_editor.pick(chair)
    assert not kitchen.window.stage_pane.remove.isEnabled()
    keys(kitchen, *[Qt.Key.Key_Down] * 4)
    (moved,) = staging(kitchen).blocking.props
    assert moved.position[2] - moved.origin[2] == pytest.approx(actor(kitchen).position[2] - ann[2], abs=0.01)
    assert moved.position[2] > moved.origin[2] + 0.3
    assert len(kitchen.window.stage_editor.view.survey.supports) == len(view.survey.supports)
    kitchen.window.stage_pane.remove.click()
    assert staging(kitchen).blocking == before


def test_a_sets_own_chair_is_overturned_under_its_sitter_and_put_back(kitchen):
    ann, view = np.array(actor(kitchen).position), kitchen.window.stage_editor.view
    chair = min(view.items[2:], key=lambda item: np.linalg.norm(item.of(view.staging.blocking).position - ann))
    kitchen.window.stage_editor.pick(chair)
    kitchen.window.stage_pane.overturned.click()
    assert [prop.is_overturned for prop in staging(kitchen).blocking.props] == [True]
    assert actor(kitchen).support is None
    kitchen.window.stage_pane.remove.click()
    assert not staging(kitchen).blocking.props


def test_a_sets_own_table_is_dragged_in_the_viewer_and_on_the_plan(kitchen):
    before, top = kitchen.board, overlay(kitchen).on_screen((0, 0.75, -1.25))
    drag(kitchen, kitchen.window.viewer, top, top + QPointF(0, 14))
    (table,) = staging(kitchen).blocking.props
    assert (table.piece, table.position[2] > table.origin[2] + 0.3) == ("kitchen table", True)
    drag_on_plan(kitchen, table.position, np.add(table.position, (0, 0, 1)))
    assert staging(kitchen).blocking.props[0].position[2] == pytest.approx(table.position[2] + 1, abs=0.1)
    assert undoes_to(kitchen, before, steps=2)


def test_a_move_is_made_by_framing_its_end_in_the_viewer_and_is_named(director):
    before = director.board
    director.choose("Frame", "Tool", "Camera Move")
    keys(director, *[Qt.Key.Key_Plus] * 4)
    assert staging(director).camera == CAMERAS[0]
    assert director.board.panels[0].details.texts["movement"] == "Push in"
    end = staging(director).end_camera
    keys(director, Qt.Key.Key_Return, Qt.Key.Key_Minus)
    assert (staging(director).camera.distance > CAMERAS[0].distance, staging(director).end_camera) == (True, end)
    keys(director, Qt.Key.Key_Delete)
    assert (staging(director).end_camera, director.board.panels[0].details.texts["movement"]) == (None, "")
    assert undoes_to(director, before, steps=3)


def test_a_moves_end_is_dragged_on_the_plan_and_named_afresh(director):
    director.choose("Frame", "Camera Move", "Pull out")
    end = staging(director).end_camera.position
    drag_on_plan(director, end, (-3.5, 0, 3.5))
    assert staging(director).camera == CAMERAS[0]
    assert staging(director).end_camera.position == pytest.approx((-3.5, end[1], 3.5), abs=0.15)
    assert director.board.panels[0].details.texts["movement"] == "Tracking"


def test_a_hand_is_let_go_with_the_person(director):
    keys(director, Qt.Key.Key_Return, Qt.Key.Key_G, Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Left)
    assert (actor(director).left_hand, actor(director).position[0] < -1) == (None, True)


def test_the_plan_is_panned_by_its_empty_floor_and_fitted_again_by_a_double_click(director):
    plan, before = director.window.plan, director.board
    drag_on_plan(director, (-1, 0, 2), (-1, 0, 2))
    home = on_plan(plan.view, (-1, 0, 2))
    drag(director, plan, home, home + QPointF(30, 10))
    assert on_plan(plan.view, (-1, 0, 2)) - home == QPointF(30, 10)
    director.qtbot.mouseDClick(plan, LEFT, PLAIN, (home + QPointF(30, 10)).toPoint())
    assert (on_plan(plan.view, (-1, 0, 2)), director.board) == (home, before)
