"""A move on the stage is named from its cameras."""

from dataclasses import replace

import pytest

from storyboarder.board.frame import Frame
from storyboarder.board.move_names import MEASURED_MOVES, name_of_move
from storyboarder.board.panel import Panel
from storyboarder.board.recipes import StageRecipe
from storyboarder.board.shot import Shot
from storyboarder.directing.moves import end_of_move
from storyboarder.stage.camera import Camera
from storyboarder.stage.camera_edits import orbited, slid
from storyboarder.stage.staging import Blocking, Staging

CAMERAS = Camera(), Camera((3, 4, -2), (0, 1, 0), lens=85), Camera((0, 0.3, 1), (0, 1.5, 0), lens=18)


@pytest.mark.parametrize("camera", CAMERAS)
def test_each_stock_move_gets_its_own_name_back(camera):
    moves = [move for move in MEASURED_MOVES if move != "static"]
    assert [name_of_move(camera, end_of_move(camera, move)) for move in moves] == moves


def test_going_round_or_alongside_is_tracking_and_a_twitch_is_nothing():
    camera = Camera()
    assert name_of_move(camera, orbited(camera, 60, 0)) == name_of_move(camera, slid(camera, (2, 0, 0))) == "tracking"
    assert name_of_move(camera, slid(camera, (0.01, 0, 0))) is None


def test_the_details_name_it_as_it_is_seen_unless_the_director_has():
    staging = Staging(Blocking("room"), Camera(), end_of_move(Camera(), "pan left"))
    panel = Panel("p", "b", Frame(StageRecipe("sketch", staging, "wide", "eye")))
    assert panel.details.texts["movement"] == "Pan left"
    assert replace(panel, flipped=True).details.texts["movement"] == "Pan right"
    assert replace(panel, shot=Shot().with_text(move="Slow reveal")).details.texts["movement"] == "Slow reveal"
