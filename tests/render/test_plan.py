from itertools import combinations

from PySide6.QtGui import QTransform

from storyboarder.render.plan import PlanCamera, number_boxes, on_plan
from storyboarder.stage.camera import Camera
from storyboarder.stage.staging import Blocking


def test_the_numbers_of_cameras_in_one_place_are_apart_and_the_current_one_stays_on_its_camera(qapp):
    view, camera = QTransform.fromScale(40, 40), Camera((0, 1.5, 3))
    boxes = number_boxes(view, Blocking("room"), [PlanCamera(f"12.{n}", camera, n == 3) for n in range(8)])
    assert [pair for pair in combinations(boxes, 2) if pair[0].intersects(pair[1])] == []
    assert boxes[3].center() == on_plan(view, camera.position)
