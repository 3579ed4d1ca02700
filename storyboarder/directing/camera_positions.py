"""The cameras that would frame a set-up, from all round. `camera_choice` finds the best of them."""

from dataclasses import replace

import numpy as np

from storyboarder.directing.candidates import Candidates
from storyboarder.directing.setup import Setup
from storyboarder.stage.camera import Camera
from storyboarder.stage.geometry import Array, Y, unit, vector
from storyboarder.stage.measure import FRAME_HEIGHTS, half_height
from storyboarder.stage.posing.actors import postures
from storyboarder.stage.sight import Sight
from storyboarder.stage.staging import ShotAngle, ShotSize

# The lenses for each size, the usual one first. A wider one is for a tight spot.
_LENSES: dict[ShotSize, tuple[float, ...]] = {
    "extreme close-up": (100, 50),
    "close-up": (75, 50, 32),
    "medium close-up": (60, 40, 28),
    "medium": (45, 32, 24),
    "full": (35, 24),
    "wide": (28, 20),
    "establishing": (28, 20),
    "insert": (50, 28),
}
_LOW_LENSES = (24, 18)  # A low camera has to be near its subject to look up at them.
# How far above the frame's middle the eyes are, as a share of half its height.
_EYE_LINES: dict[ShotSize, float] = {"extreme close-up": 0.05, "close-up": 0.16, "medium close-up": 0.34, "medium": 0.5}
_ELEVATIONS: dict[ShotAngle, float] = {"eye": 3, "low": -26, "high": 36, "overhead": 80}
_SHOULDER_SLOPES: dict[ShotAngle, float] = {"low": -0.27, "high": 0.44}  # From the subject's eyes to the lens.
_LOOK_ROOM = 0.26  # How far off centre a face is, as a share of half the frame's width.
FILL: dict[ShotSize, float] = {"full": 0.86, "wide": 0.76, "establishing": 0.6, "insert": 0.7}  # Of the frame, at most.
_SMALLEST_INSERT, _SHOULDER_FRAME = 0.36, 0.8  # Frame heights.
_LOWEST = 0.22  # A lens's height.


def cameras_for(setup: Setup, sight: Sight, aspect: float) -> Candidates:
    if setup.seen_by is not None:
        cameras = _point_of_view(setup, sight, aspect)
    elif setup.over is not None and setup.actors:
        cameras = _over_the_shoulder(setup, sight, aspect)
    else:
        cameras = _framed(setup, sight, _all_round(setup, sight, aspect))
        if cameras.positions[:, 1].min() < _LOWEST:  # Raising a camera spoils its framing, so it is framed again.
            cameras = _framed(setup, sight, _above_ground(cameras))
    return _above_ground(cameras)


def _above_ground(cameras: Candidates) -> Candidates:
    return replace(cameras, positions=np.maximum(cameras.positions, (-np.inf, _LOWEST, -np.inf)))


def _framed(setup: Setup, sight: Sight, cameras: Candidates) -> Candidates:
    """Keeps each camera's lens and direction."""
    if len(setup.actors) == 1 and not setup.points and setup.size in _EYE_LINES:
        return _single(setup, sight, cameras)
    return _fitted(setup, _must_show(setup, sight), cameras)


def _must_show(setup: Setup, sight: Sight) -> Array:
    """(points, 3). A shot of nobody and nothing shows the middle of the set."""
    shown = [_part_shown(sight, actor, setup.size) for actor in setup.actors]
    points = np.concatenate([vector(setup.points).reshape(-1, 3), *shown])
    return points if len(points) else vector([(-1, 0.2, 0), (1, 2.2, 0)])


def _part_shown(sight: Sight, actor: int, size: ShotSize) -> Array:
    if size in FILL:
        is_afloat = postures(sight.blocking)[actor] == "swimming" and sight.people[actor].eyes[1] < 0.5
        return np.maximum(sight.outline(actor), (-np.inf, 0, -np.inf)) if is_afloat else sight.outline(actor)
    head, person = sight.body(actor)[0], sight.people[actor]
    lowest = person.joint("spine_01" if size == "medium" else "spine_03")
    reach = 2 * person.skeleton.head_radius
    return np.vstack([head + reach * np.eye(3), head - reach * np.eye(3), lowest])


def _all_round(setup: Setup, sight: Sight, aspect: float) -> Candidates:
    """Each lens from each direction, a metre from the origin. Only their lenses and directions are meant."""
    usual = _LOW_LENSES if setup.angle == "low" and setup.size in FILL else _LENSES.get(setup.size, _LENSES["medium"])
    bearings = np.arange(0, 360, 12) if setup.bearing is None else setup.bearing + np.arange(-48, 49, 12)
    if setup.angle == "overhead":  # At any other bearing the room would look askew.
        bearings = np.arange(0, 360, 90)
    lenses, yaws = (grid.ravel() for grid in np.meshgrid([setup.lens] if setup.lens else usual, np.radians(bearings)))
    elevation = np.radians(_elevation(setup, sight))
    back = np.column_stack([np.sin(yaws), np.zeros_like(yaws), np.cos(yaws)]) * np.cos(elevation) + Y * np.sin(
        elevation
    )
    return Candidates(back, np.zeros_like(back), vector(lenses), aspect)


def _elevation(setup: Setup, sight: Sight) -> float:
    """A thing on a table, a face on a pillow and a bowed head cannot be seen from their own height."""
    if setup.elevation is not None:
        return setup.elevation
    if setup.angle == "eye" and setup.size == "insert":
        return 20
    if setup.angle == "eye" and setup.actors:
        person, lift = sight.people[setup.actors[0]], sight.facing(setup.actors[0])[1]
        if postures(sight.blocking)[setup.actors[0]] == "lying":
            return 24 if setup.size in FILL else 55
        if lift > 0.6 or person.eyes[1] < 0.5:
            return 18 if setup.size in FILL or lift < 0.6 else 38
        if setup.points and setup.size == "medium":
            return 22
        if lift < -0.25 and setup.size not in FILL:  # From below, a table would hide what they are bent over.
            actor = sight.blocking.actors[setup.actors[0]]
            return 12 if setup.size == "medium" and actor.support and actor.support.table else -7
    if setup.angle == "low" and setup.actors and setup.size not in FILL:
        support = sight.blocking.actors[setup.actors[0]].support
        if support and support.table:
            return -13  # Any lower, and the lens would be under the table.
    return _ELEVATIONS[setup.angle]


def _single(setup: Setup, sight: Sight, cameras: Candidates) -> Candidates:
    """The eyes go on the upper third, with room on the side that they look to."""
    (actor,), (right, up, forward) = setup.actors, cameras.axes.swapaxes(0, 1)
    height = FRAME_HEIGHTS[setup.size][0] * _scale(sight, actor)
    distances = _distances_for(height, cameras)
    look_room = 0 if setup.size == "extreme close-up" or cameras.aspect < 1 else _LOOK_ROOM
    across = look_room * distances * cameras.half_fields[:, 0] * np.clip(2.5 * right @ sight.facing(actor), -1, 1)
    half_frame = distances * cameras.half_fields[:, 1]
    aims = sight.people[actor].eyes + right * across[:, None] - up * _EYE_LINES[setup.size] * half_frame[:, None]
    return replace(cameras, positions=aims - forward * distances[:, None], aims=aims)


def _fitted(setup: Setup, points: Array, cameras: Candidates) -> Candidates:
    """As near as each can be with all the points in frame, but no nearer than its size allows."""
    seen = points @ cameras.axes.swapaxes(1, 2)
    centres = (seen.min(axis=1, keepdims=True) + seen.max(axis=1, keepdims=True)) / 2
    offsets, fields = seen - centres, cameras.half_fields[:, None] * FILL.get(setup.size, 0.9)
    fitting = (np.abs(offsets[..., :2]) / fields - offsets[..., 2:]).max(axis=(1, 2))
    height = _SMALLEST_INSERT if setup.size == "insert" else FRAME_HEIGHTS.get(setup.size, (1,))[0]
    if setup.size in ("full", "medium"):
        height *= 0.8  # Someone who sits or lies needs less.
    distances = np.maximum(fitting, _distances_for(height, cameras))
    aims = (centres @ cameras.axes)[:, 0]
    if setup.size in ("wide", "establishing") and setup.angle in ("eye", "low"):
        aims += Y * (0.22 if setup.size == "establishing" else 0.08) * height  # Nothing happens on the floor in front.
    elif setup.size not in FILL:
        # Whatever height is to spare goes under the people, and not over their heads.
        spare = distances * fields[:, 0, 1] - offsets[..., 1].max(axis=1)
        aims -= cameras.axes[:, 1] * 0.7 * np.maximum(spare, 0)[:, None]
    positions = aims - cameras.axes[:, 2] * distances[:, None]
    return replace(cameras, positions=positions, aims=aims)


def _over_the_shoulder(setup: Setup, sight: Sight, aspect: float) -> Candidates:
    assert setup.over is not None
    eyes, near = sight.people[setup.actors[0]].eyes, sight.body(setup.over)[0]
    along = unit(eyes - near)
    offsets = vector([0.3, 0.4, 0.5, 0.62, 0.75])
    behind, aside = (grid.reshape(-1, 1) for grid in np.meshgrid((1.2, 0.85, 0.55), [*offsets, *-offsets]))
    positions = near - along * behind + unit(np.cross(along, Y)) * aside
    if slope := _SHOULDER_SLOPES.get(setup.angle):
        positions[:, 1] = eyes[1] + slope * np.linalg.norm((eyes - positions)[:, ::2], axis=1)
    distances = np.linalg.norm(eyes - positions, axis=1)
    fitting = _lenses_for(_SHOULDER_FRAME * _scale(sight, setup.actors[0]), distances, aspect).clip(24, 120)
    lenses = np.full_like(fitting, setup.lens) if setup.lens else fitting
    cameras = Candidates(positions, np.broadcast_to(eyes, positions.shape), lenses, aspect)
    halves = distances[:, None] * cameras.half_fields
    shifts = halves * np.column_stack(
        [0.3 * np.sign(cameras.project(near[None])[:, 0, 0]), np.full_like(distances, -0.34)]
    )
    return replace(cameras, aims=eyes + (shifts[:, None] @ cameras.axes[:, :2])[:, 0])


def _point_of_view(setup: Setup, sight: Sight, aspect: float) -> Candidates:
    assert setup.seen_by is not None
    person = sight.people[setup.seen_by]
    if setup.actors or setup.points:
        points = _must_show(setup, sight)
        aim, extent = points.mean(axis=0), float(np.ptp(points, axis=0).max())
    else:
        aim, extent = person.eyes + 3 * unit(person.gaze * (1, 0.2, 1)), 2.5
    position = person.eyes + 0.2 * unit(aim - person.eyes)  # Just clear of their own nose.
    fitting = _lenses_for(1.25 * max(extent, 0.3), vector([np.linalg.norm(aim - position)]), aspect).clip(24, 85)
    return Candidates(position[None], aim[None], vector([setup.lens]) if setup.lens else fitting, aspect)


def _distances_for(height: float, cameras: Candidates) -> Array:
    """From where each lens makes the frame that tall."""
    return cameras.lenses * height / 2 / half_height(Camera(lens=1), cameras.aspect)


def _lenses_for(height: float, distances: Array, aspect: float) -> Array:
    """In steps of 5 mm, as a crew would call them."""
    return vector(np.round(2 * half_height(Camera(lens=1), aspect) * distances / height / 5) * 5)


def _scale(sight: Sight, actor: int) -> float:
    """A child is framed tighter, but not in proportion, since their head is large."""
    return 0.55 + 0.45 * sight.people[actor].skeleton.height / 1.72
