"""Turns a blocking and a camera into the list of what is to be drawn."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from storyboarder.stage.camera import Camera
from storyboarder.stage.figures import View, actor_instance, extra_instances
from storyboarder.stage.furniture import scenery_of, set_of
from storyboarder.stage.geometry import Array, as_point, euler, placement
from storyboarder.stage.instance import Instance, Model, Role
from storyboarder.stage.light import Light, scene_light
from storyboarder.stage.people.skeleton import PosedSkeleton
from storyboarder.stage.posing.actors import pose_actors
from storyboarder.stage.scenery.builder import build_backing, build_piece
from storyboarder.stage.scenery.design import SetDesign
from storyboarder.stage.scenery.library import piece_designs
from storyboarder.stage.scenery.model import Cutout, Lamp, Scenery
from storyboarder.stage.staging import Blocking


@dataclass(frozen=True, eq=False)
class Assembly:
    """All that one camera may see."""

    design: SetDesign
    light: Light
    instances: tuple[Instance, ...]
    lamps: tuple[Lamp, ...] = ()
    cutouts: tuple[Cutout, ...] = ()


def assemble(blocking: Blocking, camera: Camera, width: int, height: int) -> Assembly:
    """For a frame of this many pixels, which decides how finely people are built."""
    built = set_of(blocking)
    ground, fixed = _ground_and_rest(built.fixed)
    cast = list(zip(blocking.actors, pose_actors(blocking), strict=True))
    view = View(camera, width, height)
    is_above_ground = camera.position[1] > built.design.ground_level
    room, standing = built.design.room, built.walls_seen_from(camera.position)
    placed = [
        *(_held(actor.holding, posed) for actor, posed in cast if actor.holding),
        *_props(blocking),
        _Placed(fixed),
        *(_Placed(built.walls[wall]) for wall in standing),
        *(_Placed(build_backing(wall, room)) for wall in standing if room and len(standing) < len(built.walls)),
    ]
    # What is likely to be in front comes first, so that what it hides need not be painted.
    instances = (
        *(actor_instance(actor, posed, view) for actor, posed in cast),
        *extra_instances(blocking, view),
        *(Instance(_model_of(one.scenery), one.role, one.placement) for one in placed),
        *([Instance(ground, "ground")] if is_above_ground else []),  # It is struck like a wall.
    )
    # A struck wall's lamps stay on, or the light would change with the camera.
    lit = [*placed, *(_Placed(wall) for wall in built.walls.values() if all(wall is not one.scenery for one in placed))]
    return Assembly(
        built.design,
        scene_light(built.design, blocking.time, blocking.weather),
        instances,
        tuple(lamp for one in lit for lamp in one.fittings().lamps),
        tuple(cutout for one in placed for cutout in one.fittings().cutouts),
    )


@dataclass(frozen=True, eq=False)
class _Placed:
    """Scenery, and where it goes. Its meshes are not moved, so that dragging a prop builds nothing."""

    scenery: Scenery
    placement: Array = field(default_factory=placement)
    role: Role = "scenery"

    def fittings(self) -> Scenery:
        """Its lamps and cut-outs, in the set's space."""
        fittings = replace(self.scenery, meshes=(), marks=())
        if np.array_equal(self.placement, np.eye(4)):
            return fittings
        scale = float(np.linalg.norm(self.placement[:3, 0]))
        return fittings.moved(self.placement[:3, 3], self.placement[:3, :3] / scale, scale)


def _props(blocking: Blocking) -> Iterator[_Placed]:
    for prop in blocking.props:
        yield _Placed(scenery_of(prop), placement(prop.position, euler(prop.yaw) * prop.scale))


def _held(name: str, posed: PosedSkeleton) -> _Placed:
    design = piece_designs().get(name)
    if design is None:
        return _Placed(Scenery(cutouts=(Cutout(name, as_point(posed.grip[:3, 3]), is_held=True),)))
    turn = euler(design.grip.yaw, design.grip.pitch, design.grip.roll)
    return _Placed(build_piece(name), posed.grip @ placement(-turn @ design.grip.at, turn), "held")


@functools.lru_cache(maxsize=16)
def _ground_and_rest(fixed: Scenery) -> tuple[Model, Scenery]:
    """The builder puts the ground first."""
    return Model(fixed.meshes[:1]), replace(fixed, meshes=fixed.meshes[1:])


@functools.lru_cache(maxsize=96)
def _model_of(scenery: Scenery) -> Model:
    return Model(scenery.meshes)
