"""A set's own furniture, taken up as props."""

import numpy as np
import pytest

from storyboarder.directing.floor import marks_of
from storyboarder.stage.furniture import loosened, set_of, tidied
from storyboarder.stage.geometry import euler
from storyboarder.stage.scenery.builder import build_piece, build_set
from storyboarder.stage.staging import Blocking


def corners(sceneries):
    return np.concatenate([scenery.boxes for scenery in sceneries]).reshape(-1, 3)


@pytest.mark.parametrize("name", ["kitchen", "cafe", "restaurant", "office", "classroom", "living room"])
def test_the_furniture_and_the_rest_of_the_set_make_up_the_whole(name):
    blocking, whole = loosened(Blocking(name)), build_set(name).whole
    rest = set_of(blocking).whole
    pieces = [build_piece(p.piece, p.colour).moved(p.position, euler(p.yaw), p.scale) for p in blocking.props]
    marks = [*rest.marks, *(mark for prop in blocking.props for mark in marks_of(prop))]
    assert blocking.props
    assert np.sort(corners([rest, *pieces]), axis=0) == pytest.approx(np.sort(corners([whole]), axis=0), abs=0.25)
    assert sorted(np.round([m.position for m in marks], 1).tolist()) == sorted(
        np.round([m.position for m in whole.marks], 1).tolist()
    )
    assert len(rest.lamps) + sum(len(piece.lamps) for piece in pieces) == len(whole.lamps)
    assert tidied(blocking) == Blocking(name)
