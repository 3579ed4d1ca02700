"""The first guesses at how a photo was taken."""

import pytest
from PIL import Image, ImageDraw

from places import GROUND, saved, yard
from storyboarder.library.perspective import guess_horizon, guess_spot, lens_of


@pytest.mark.parametrize(
    ("size", "tags", "lens"),
    [
        ((600, 400), {"FocalLengthIn35mmFilm": 50}, 50),
        ((300, 400), {"FocalLengthIn35mmFilm": 26}, 27),  # A phone's is equivalent along a 4:3 diagonal.
        (
            (600, 400),  # A resized copy, from a sensor 22.5 mm wide.
            {"FocalLength": 25.0, "ExifImageWidth": 4500, "ExifImageHeight": 3000, "FocalPlaneXResolution": 5080.0},
            40,
        ),
        ((600, 400), {"FocalLength": 4.2}, None),
        ((600, 400), {"FocalLengthIn35mmFilm": 0}, None),
        ((600, 400), {"FocalLengthIn35mmFilm": 65535}, None),
        ((600, 400), {}, None),
    ],
)
def test_the_lens_is_read_from_exif_where_that_says_enough(tmp_path, size, tags, lens):
    assert lens_of(saved(Image.new("RGB", size), tmp_path / "scout.jpg", **tags)) == lens


@pytest.mark.parametrize(("horizon", "size"), [(-0.25, (960, 720)), (0.15, (960, 720)), (-0.3, (540, 960))])
def test_the_horizon_is_found_where_level_lines_meet(horizon, size):
    assert guess_horizon(yard(horizon, size), focal=1) == pytest.approx(horizon, abs=0.02)


@pytest.mark.parametrize("size", [(640, 480), (1, 1), (4000, 200)])
def test_a_picture_with_no_clues_gets_a_horizon_near_its_middle(size):
    picture, height = Image.new("RGB", size, "grey"), size[1] / size[0]
    horizon = guess_horizon(picture, focal=1)
    assert abs(horizon) < 0.1 * height
    assert horizon < guess_spot(picture, horizon)[1] < height / 2


@pytest.mark.parametrize("side", [-1, 1])
def test_people_are_stood_beside_what_is_in_the_way(side):
    picture = Image.new("RGB", (800, 600), GROUND)
    ImageDraw.Draw(picture).rectangle((300 if side > 0 else 0, 200, 800 if side > 0 else 500, 560), "navy")
    assert guess_spot(picture, horizon=-0.1)[0] * side < -0.15
