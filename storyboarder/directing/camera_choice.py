"""Chooses the camera for a set-up, by checking what each one would see."""

import numpy as np

from storyboarder.directing.camera_positions import FILL, cameras_for
from storyboarder.directing.candidates import Candidates
from storyboarder.directing.setup import Setup
from storyboarder.stage.camera import Camera
from storyboarder.stage.geometry import Array, Z, as_point, facing, unit, vector
from storyboarder.stage.scenery.library import set_design
from storyboarder.stage.sight import Sight

# What each fault costs. Only their sizes against one another matter.
_HIDDEN_SUBJECT, _HIDDEN_OTHER, _CLUTTER, _CROSSED_LINE, _OFF_AXIS = 9, 4, 7, 6, 0.7
_OUTSIDE_ROOM, _WIDER_LENS, _BARE_SIDE, _SHOULDER_ASTRAY, _INTRUDER, _LOOSE = 1.6, 0.9, 0.25, 5, 1.1, 1.5
_UPSIDE_DOWN, _HEADLESS, _LOOMING, _IN_THE_WAY = 5, 3.5, 30, 6
_SHOULDER_ROOM = 0.62
_MASKING, _AT_THE_LENS = 0.45, 0.6  # Metres: of someone from the line of sight, and of what they hold from the camera.
FAILURE = 5.5  # A shot that costs more than this does not show what it was meant to.

_PROBES = vector([(x, y, 1) for y in (-0.55, 0.1, 0.7) for x in (-0.8, -0.4, 0, 0.4, 0.8)])  # Places in the frame.
_FOREGROUND = 0.6  # Of the way to the subject.
_STRUCK = 0.3  # A camera within this many metres of a wall strikes it.
_AGAINST_A_WALL = 0.7  # A piece within this many metres of a struck wall goes with it.
_FINALISTS = 10  # So many cameras at a time have their view checked, until no other could be better.


def choose_camera(setup: Setup, sight: Sight, aspect: float) -> tuple[Camera, float]:
    """The best camera, and the cost of its faults."""
    cameras = cameras_for(setup, sight, aspect)
    costs = _placing_costs(cameras, setup, sight) + _framing_costs(cameras, setup, sight)
    costs += _masking_costs(cameras, setup, sight)
    order = np.argsort(costs, kind="stable")
    best, least = order[0], np.inf
    for batch in np.split(order, range(_FINALISTS, len(order), _FINALISTS)):
        if costs[batch[0]] >= least:
            break
        totals = costs[batch] + _view_costs(cameras[batch], setup, sight)
        if totals.min() < least:
            best, least = batch[totals.argmin()], totals.min()
    position, aim = as_point(cameras.positions[best]), as_point(cameras.aims[best])
    return Camera(position, aim, float(cameras.lenses[best]), setup.roll, 8 if setup.size in FILL else 4), float(least)


def _placing_costs(cameras: Candidates, setup: Setup, sight: Sight) -> Array:
    """The faults in where each camera stands."""
    positions = cameras.positions
    back = unit((positions - cameras.aims) * (1, 0, 1))
    costs = _BARE_SIDE * (1 - back @ Z)  # A set's best wall is the one at the back.
    if setup.over is None:
        costs += _WIDER_LENS * np.log(cameras.lenses.max() / cameras.lenses)
    if setup.bearing is not None:
        costs += 2 * (1 - back @ facing(setup.bearing))
    else:
        for rank, actor in enumerate(setup.actors[:4]):
            cosines = unit(positions - sight.people[actor].eyes) @ sight.facing(actor)
            error = (np.degrees(np.arccos(np.clip(cosines, -1, 1))) - setup.off_axis) / 45
            costs += _OFF_AXIS * (error**2 if rank == 0 else 0.45 * np.maximum(error, 0) ** 2)
    if setup.actors:  # Someone who is lying down is not shown upside down.
        crown = unit(sight.face(setup.actors[0])[0] - sight.face(setup.actors[0])[1])
        costs += _UPSIDE_DOWN * np.maximum(-cameras.axes[:, 1] @ crown, 0)
    if setup.side and setup.seen_by is None:
        subject = sight.people[setup.actors[0]].eyes if setup.actors else cameras.aims
        costs += _CROSSED_LINE * (unit(positions - subject) @ setup.side < 0.08)
    if room := set_design(sight.blocking.set).room:
        beyond = np.abs(positions[:, ::2]) - vector(room.size)[::2] / 2
        costs += _OUTSIDE_ROOM * np.maximum(beyond, 0).sum(axis=1)
        if setup.points:  # A wall is struck with all that stands against it, as a stove does.
            gaps = vector(room.size)[::2] / 2 - np.abs(middle := vector(setup.points).mean(axis=0)[::2])
            is_struck = (beyond > -_STRUCK) & (positions[:, ::2] * middle > 0)
            costs += _HIDDEN_OTHER * (is_struck & (gaps < _AGAINST_A_WALL)).any(axis=1)
    return vector(costs)


def _framing_costs(cameras: Candidates, setup: Setup, sight: Sight) -> Array:
    """People who are cut by the frame's edge or loom in front of its subject, and needlessly loose frames."""
    heights = cameras.distances * cameras.half_fields[:, 1]
    costs = _LOOSE * np.log(heights / heights.min()) if setup.over is None else np.zeros(len(heights))
    for actor in range(len(sight.people)):
        if actor in setup.actors or actor == setup.seen_by:
            continue
        x, y, depth = cameras.project(sight.body(actor)[:1])[:, 0].T
        # Half the width of their head and shoulders, in the frame's units.
        breadth = 0.2 / np.maximum(depth, 0.05) / cameras.half_fields[:, 0]
        if actor == setup.over:
            covered = np.minimum(np.abs(x) + 0.6 * breadth, 1) - (np.abs(x) - 0.6 * breadth)  # By their head, of 2.
            costs += _SHOULDER_ASTRAY * (np.abs(x) - 0.72) ** 2 + _LOOMING * np.maximum(covered - _SHOULDER_ROOM, 0)
            continue
        body_x, body_y, body_depth = cameras.project(sight.body(actor)).transpose(2, 0, 1)
        is_body_seen = ((np.abs(body_x) < 1 + 0.5 * breadth[:, None]) & (np.abs(body_y) < 1) & (body_depth > 0)).any(
            axis=1
        )
        if setup.size != "insert":
            costs += _HEADLESS * (is_body_seen & (y > 0.9))
        is_seen = (depth > 0) & (np.abs(x) < 1 + breadth) & (y > -1.2)
        is_cut, is_in_front = np.abs(x) > 1 - 0.7 * breadth, depth < 0.9 * cameras.distances
        costs += _INTRUDER * is_seen * (0.15 + 0.5 * is_cut + is_in_front)
        costs += _IN_THE_WAY * is_seen * is_in_front * (y > -0.4) * np.minimum(breadth, 0.5) * np.maximum(1 - x**2, 0)
    return vector(costs)


def _masking_costs(cameras: Candidates, setup: Setup, sight: Sight) -> Array:
    """Someone who stands in front of a seated subject, or who holds something up to the lens."""
    costs, actors = np.zeros(len(cameras.positions)), sight.blocking.actors
    if not setup.actors:
        return costs
    subject = actors[setup.actors[0]]
    rays = (cameras.positions - subject.position) * (1, 0, 1)
    for index, other in enumerate(actors):
        if index in (setup.actors[0], setup.over, setup.seen_by):
            continue
        if other.holding:
            gaps = np.linalg.norm(cameras.positions - sight.people[index].grip[:3, 3], axis=1)
            costs += _HIDDEN_SUBJECT * (gaps < _AT_THE_LENS)
        if subject.support and not (other.support or other.contact) and index in setup.actors:
            offset = (vector(other.position) - subject.position) * (1, 0, 1)
            aside = np.linalg.norm(np.cross(unit(rays), offset), axis=1)
            costs += _HIDDEN_OTHER * (aside < _MASKING) * (rays @ offset > 0)
    return costs


def _view_costs(cameras: Candidates, setup: Setup, sight: Sight) -> Array:
    """Faces and things that are hidden, and whatever crowds the lens."""
    positions = cameras.positions
    viewer = [] if setup.seen_by is None else [setup.seen_by]

    def hidden_share(points: Array, ignoring: list[int], margin: float = 0.22) -> Array:
        targets = np.broadcast_to(points, (len(positions), *points.shape))
        return vector(sight.hides(positions, targets, [*ignoring, *viewer], margin).mean(axis=1))

    costs = np.zeros(len(positions))
    for rank, actor in enumerate(setup.actors[:6]):
        costs += (_HIDDEN_OTHER if rank else _HIDDEN_SUBJECT) * hidden_share(sight.face(actor), [actor])
        if rank == 0 and setup.size in ("medium", "full", "wide"):
            costs += 0.6 * _HIDDEN_OTHER * hidden_share(sight.body(actor)[1::2], [actor])
        elif rank == 0:  # A face that only just clears a screen looks as if it were hiding.
            bust = vector([sight.people[actor].joint(bone) for bone in ("neck_01", "spine_03")])
            costs += _HIDDEN_SUBJECT * hidden_share(bust, [actor, *([] if setup.over is None else [setup.over])])
    if setup.over is not None:  # It is no shot over their shoulder if the furniture hides them.
        costs += _HIDDEN_SUBJECT * hidden_share(sight.body(setup.over)[:1], [setup.over], margin=0.12)
    if setup.points:
        points = vector(setup.points)
        centre, radius = points.mean(axis=0), float(np.linalg.norm(np.ptp(points, axis=0))) / 2
        # Shrunk to the middle, so that a hand round a thing does not count as hiding it.
        core = centre + 0.4 * (points[::2] - centre)
        costs += (_HIDDEN_OTHER if setup.actors else _HIDDEN_SUBJECT) * hidden_share(core, [], max(0.14, 0.6 * radius))

    spread = np.column_stack([cameras.half_fields, np.ones(len(positions))]) * cameras.distances[:, None] * _FOREGROUND
    probes = positions[:, None] + (_PROBES * spread[:, None]) @ cameras.axes
    shown = [*setup.actors, *viewer, *([] if setup.over is None else [setup.over])]
    return vector(costs + _CLUTTER * sight.hides(positions, probes, shown, 0).mean(axis=1))
