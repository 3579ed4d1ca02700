"""The key light's shadow maps. They do not depend on the way that the camera looks, so most frames reuse them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from OpenGL import GL

from storyboarder.render.stage.memory import GpuCache
from storyboarder.render.stage.models import GpuModel
from storyboarder.render.stage.programs import program
from storyboarder.render.stage.targets import Target
from storyboarder.stage.camera import Camera
from storyboarder.stage.geometry import Array, as_point, placement, vector

Caster = tuple[GpuModel, Array]  # A model and its placement.
_DEPTH = 150  # How many metres a map reaches towards the light, at least.
_LEAST_RADIUS = 4  # metres
_NORMAL_LENS = 50  # Millimetres. A longer lens sees less, and so needs a smaller map.
_LEAST_TEXELS = 3  # Anything smaller casts no shadow.
_BUDGET = 32 << 20  # bytes


@dataclass(frozen=True, eq=False)
class ShadowMap:
    texture: int
    to_clip: Array  # (4, 4)
    texel: float  # metres


class Shadows:
    """The set and the cast have a map each: the set's seldom changes, and the cast's is small and so is sharp."""

    def __init__(self) -> None:
        self.cache: GpuCache[Target] = GpuCache(_BUDGET)

    def of_set(self, casters: Sequence[Caster], towards_key: Array, camera: Camera, side: int) -> ShadowMap:
        """It covers what is round the subject, in steps, so that a camera can move some way within one map."""
        reach = 2 * camera.distance * min(1, _NORMAL_LENS / camera.lens)
        radius = 2 ** math.ceil(math.log2(max(_LEAST_RADIUS, reach)))
        step = radius / 2
        return self._map(casters, towards_key, np.round(vector(camera.aim) / step) * step, radius, side)

    def of_cast(self, casters: Sequence[Caster], towards_key: Array, side: int) -> ShadowMap:
        corners = [
            (model.centres + sign * model.half_sizes) @ placed[:3, :3].T + placed[:3, 3]
            for model, placed in casters
            for sign in (-1, 1)
        ]
        if not corners:
            return self._map((), towards_key, np.zeros(3), 1, 1)
        points = np.concatenate(corners)
        low, high = points.min(axis=0), points.max(axis=0)
        return self._map(casters, towards_key, (low + high) / 2, 0.56 * float(np.linalg.norm(high - low)) + 0.1, side)

    def _map(self, casters: Sequence[Caster], towards_key: Array, centre: Array, radius: float, side: int) -> ShadowMap:
        axes = (
            Camera(as_point(towards_key), (0, 0, 0)).axes / vector((radius, radius, max(_DEPTH, 2 * radius)))[:, None]
        )
        to_clip = placement(-axes @ centre, axes)

        def draw() -> Target:
            target = Target((side, side), "depth")
            target.use()
            GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
            for model, placed in casters:
                program("shadow", "shadow").use({"to_clip": to_clip, "placement": placed})
                model.draw(model.casts_shadow & model.in_view(to_clip @ placed, _LEAST_TEXELS * 2 / side))
            return target

        key = (to_clip.tobytes(), side, *((model.serial, placed.tobytes()) for model, placed in casters))
        return ShadowMap(self.cache.get(key, draw).textures[0], to_clip, 2 * radius / side)
