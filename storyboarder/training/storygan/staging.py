"""Stages a set-up as a sketch. Cameras and marks are few and fixed, so that a small generator can learn them sharp."""

from dataclasses import replace

from storyboarder.sources.storygan.setups import Setup
from storyboarder.stage.actors import grounded, head_of, span
from storyboarder.stage.framing import framed
from storyboarder.stage.lens import distance_for
from storyboarder.stage.sketch import Actor, Camera, Figure, Prop, Sketch
from storyboarder.stage.world import Setting, props, settings

COINS = 2  # what a set-up leaves to chance: which way the set is turned, and whether people stand near the middle
_ASPECT = 16 / 9
_HEAD = 1.6  # metres; closer shots bring every head to this height
_TRAVELLING = {"walk", "run", "sneak", "ride", "swim"}
_CAMERAS = {
    "establishing": Camera("establishing", 0, 3, 1, 8.5, 2.2, 5),
    "wide": Camera("wide", 0, 1.25, 1, 3.4, 1.25, 9),
    "full": Camera("full", 0, 0.97, 1, 2.35, 1, 15),
    "medium": Camera("medium", 0, _HEAD - 0.3, 1, 1.2, _HEAD - 0.1, 15),
    "close-up": Camera("close-up", 0, _HEAD - 0.05, 0.5, 0.56, _HEAD, 18),
}


def staged(setup: Setup, turned: bool, central: bool) -> Sketch:
    setting, camera = settings()[setup.setting], _CAMERAS[setup.size]
    if setup.size == "wide" and setting.is_inside:
        camera = replace(camera, y=1.18, height=2.95)
    figures = _figures(setup, setting, camera, central)
    things = _thing(setup, setting, camera) if setup.thing else []
    if setup.size == "close-up" and things:
        camera = replace(framed("insert", things[-1:], setting), yaw=camera.yaw)
    elif setup.size == "close-up" and setting.is_water:  # swimmers cannot be raised to the lens
        camera = replace(camera, y=0.31, eye=0.36)
    camera = replace(camera, yaw=camera.yaw if turned else -camera.yaw)
    return Sketch(setup.setting, setup.time, setup.weather, (*things, *figures), camera=camera)


def _figures(setup: Setup, setting: Setting, camera: Camera, central: bool) -> list[Figure]:
    sides = [(side, figure) for side, figure in ((-1, setup.left), (1, setup.right)) if figure]
    widths = [(box := span([figure]))[2] - box[0] for figure in setup.figures]
    if len(sides) == 2:
        central = central and setup.size != "medium" and max(widths) < 1
    reach = camera.height * _ASPECT * (0.08 if central or (widths and max(widths) > 2.2) else 0.2)
    if len(sides) == 2 and all(figure.pose == "embrace" for figure in setup.figures):
        reach = 0.2
    together = len(sides) == 2 and all(figure.pose in _TRAVELLING for figure in setup.figures)
    figures = [
        grounded(replace(figure, x=side * reach, facing=1 if side < 0 or together else -1), setting)
        for side, figure in sides
    ]
    if setup.size in {"medium", "close-up"} and figures and not setting.is_water:
        lift = _HEAD - max(head_of(figure)[1] for figure in figures)
        figures = [replace(figure, y=figure.y + lift, x=2 * figure.x - head_of(figure)[0]) for figure in figures]
    return figures


def _thing(setup: Setup, setting: Setting, camera: Camera) -> list[Actor]:
    """Opposite someone alone, or else in the middle; and as far back as it must be to fit."""
    assert setup.thing
    kind, side = props()[setup.thing], bool(setup.left) - bool(setup.right)
    left, _, right, top = kind.extent
    room = 0.42 if setup.figures else 0.7
    shrink = max(1, top / (0.7 * camera.height), (right - left) / (room * _ASPECT * camera.height))
    is_distant = kind.rests == "far" or (kind.rests == "water" and not (setting.is_water or setting.is_submerged))
    shrink = max(shrink, 2.2 if kind.rests == "sky" and top > 1 else 1, 3.5 if is_distant else 1)
    z = 0 if setting.is_inside else (shrink - 1) * distance_for(camera.height)
    shrink = 1 if setting.is_inside else shrink
    y = 0.8 if setting.is_submerged else 0
    if kind.rests == "sky":
        y = max(0, camera.eye + (camera.y + 0.42 * camera.height - camera.eye) * shrink - top)
    x = side * 0.22 * _ASPECT * camera.height * shrink - (left + right) / 2 * (-1 if side > 0 else 1)
    prop = Prop(setup.thing, x=x, y=y, z=z + 0.4 * (len(setup.figures) == 2), facing=-1 if side > 0 else 1)
    return [replace(prop, kind="table"), replace(prop, y=0.75)] if kind.rests == "table" else [prop]
