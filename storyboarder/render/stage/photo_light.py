"""Lights the cast to suit the photo that they stand in."""

from dataclasses import replace

import numpy as np
from PIL import Image

from storyboarder.stage.assembly import Assembly
from storyboarder.stage.camera_edits import floor_axes
from storyboarder.stage.geometry import Y, unit, vector
from storyboarder.stage.light import scene_light
from storyboarder.stage.scenery.library import set_design
from storyboarder.stage.staging import Staging

_TINT = 0.3  # The power of the photo's colour cast that the light takes.
_DIMMEST = 0.8  # The cast's exposure in the darkest photo. Their faces must still read.


def lit_by(backdrop: Image.Image, assembly: Assembly, staging: Staging) -> Assembly:
    """The key comes from the photo's brighter side. It is high, since a long shadow would run on up a wall."""
    assert staging.location
    design = set_design(staging.location.set)
    light = scene_light(design, staging.blocking.time, staging.blocking.weather)
    left, right = np.asarray(backdrop.resize((2, 1), Image.Resampling.BOX), np.float64)[0] / 255
    colour = (left + right) / 2 + 0.04
    tint = (colour / colour.max()) ** _TINT * np.interp(colour.max(), (0.15, 0.55), (_DIMMEST, 1))
    across, away = floor_axes(staging.camera)
    side = 1 if right.sum() > left.sum() else -1
    cast_key, cast_shade = vector(light.cast_key * tint), vector(light.cast_shade * tint)
    light = replace(
        light,
        key=(light.key + cast_key) / 2 * tint,
        shade=(light.shade + cast_shade) / 2 * tint,
        cast_key=cast_key,
        cast_shade=cast_shade,
        haze=colour,
        key_direction=unit(0.62 * side * across - 0.5 * away + Y),
    )
    return replace(assembly, design=design, light=light)
