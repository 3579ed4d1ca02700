"""Names a shot from its geometry, and tells who and what is in it."""

from itertools import permutations

import numpy as np

from storyboarder.stage.camera import Camera
from storyboarder.stage.geometry import Array, unit, vector
from storyboarder.stage.sight import Sight, sight_of
from storyboarder.stage.staging import ShotAngle, ShotSize, Staging

# How many metres tall the frame is at its subject, for a grown-up: what a camera aims for, and the most that counts.
FRAME_HEIGHTS: dict[ShotSize, tuple[float, float]] = {
    "extreme close-up": (0.15, 0.28),
    "close-up": (0.44, 0.56),
    "medium close-up": (0.72, 0.92),
    "medium": (1.1, 1.9),
    "full": (2.2, 3.1),
    "wide": (3.3, 8),
    "establishing": (11, np.inf),
}
_NARROWEST = 0.8  # An upright frame is made this share as wide as a level one is tall.
_LARGEST_INSERT = _LARGEST_OVER_SHOULDER = 1.3


def frame_height(camera: Camera, aspect: float) -> float:
    """At the camera's aim, as `FRAME_HEIGHTS` counts it."""
    return float(2 * camera.distance * half_height(camera, aspect))


def half_height(camera: Camera, aspect: float) -> float:
    """Half the frame's height at one metre. An upright frame is judged by its width, or it would cut the ears off."""
    half_width, half = camera.half_field(aspect)
    return float(min(half, half_width / _NARROWEST))


def shot_size(staging: Staging, aspect: float) -> ShotSize:
    camera, sight = staging.camera, sight_of(staging.blocking)
    height, actors = frame_height(camera, aspect), range(len(sight.people))
    if height < _LARGEST_INSERT and not any(_is_framed(camera, sight.face(n)[:1], aspect).all() for n in actors):
        return "insert"
    if height < _LARGEST_OVER_SHOULDER and any(
        _is_over(sight, *pair, camera, aspect) for pair in permutations(actors, 2)
    ):
        return "over the shoulder"
    size = next(size for size, (_, most) in FRAME_HEIGHTS.items() if height < most)
    # A frame that cuts a standing person at the knee holds the whole of one who sits or lies.
    is_whole = size == "medium" and any(_is_whole_subject(sight, n, camera, aspect) for n in actors)
    return "full" if is_whole else size


def shot_angle(camera: Camera) -> ShotAngle:
    pitch = np.degrees(np.arcsin(np.clip(camera.axes[2, 1], -1, 1)))
    return "overhead" if pitch < -65 else "high" if pitch < -24 else "low" if pitch > 9 else "eye"


def shows_actor(staging: Staging, actor: int, aspect: float) -> bool:
    """Whether enough of them is in the picture, and unhidden, to be recognised."""
    sight = sight_of(staging.blocking)
    face, body = (
        _seen(sight, staging.camera, points, aspect, actor) for points in (sight.face(actor), sight.body(actor))
    )
    return bool(face[0] or face.mean() >= 0.5 or body.mean() >= 0.35)


def shows_points(staging: Staging, points: Array, aspect: float, holder: int | None = None) -> bool:
    """Whether any of these points of a thing is in the picture and unhidden."""
    return bool(_seen(sight_of(staging.blocking), staging.camera, points, aspect, holder).any())


def _seen(sight: Sight, camera: Camera, points: Array, aspect: float, owner: int | None) -> Array:
    is_hidden = sight.hides(vector([camera.position]), points[None], () if owner is None else [owner])[0]
    return vector(_is_framed(camera, points, aspect) * ~is_hidden)


def _is_framed(camera: Camera, points: Array, aspect: float) -> Array:
    seen = camera.project(points, aspect)
    return vector((np.abs(seen[:, :2]) < 1).all(axis=1) & (seen[:, 2] > 0))


def _is_whole_subject(sight: Sight, actor: int, camera: Camera, aspect: float) -> bool:
    body = sight.body(actor)
    return bool(_is_framed(camera, body, aspect).all() and camera.project(body[0], aspect)[2] < 1.25 * camera.distance)


def _is_over(sight: Sight, near: int, subject: int, camera: Camera, aspect: float) -> bool:
    """Whether the camera is on the subject's face, from close behind someone who is turned towards them."""
    head, eyes = sight.body(near)[0], sight.people[subject].eyes
    (x, y, depth), subject_depth = camera.project(head, aspect), camera.project(eyes, aspect)[2]
    is_level = -0.4 < y < 1.5 if shot_angle(camera) == "eye" else abs(y) < 2.5
    is_in_front = abs(x) < 1.2 and is_level and 0 < depth < 0.75 * subject_depth
    is_aimed_at = _is_framed(camera, eyes[None], aspect).all() and abs(subject_depth / camera.distance - 1) < 0.2
    is_from_behind = sight.facing(near) @ unit((head - camera.position) * (1, 0, 1)) > 0.3
    return bool(is_in_front and is_aimed_at and is_from_behind and sight.facing(subject) @ camera.axes[2] < -0.3)
