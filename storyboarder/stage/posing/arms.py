"""Places the shoulders, the arms and the hands."""

from dataclasses import dataclass

import numpy as np

from storyboarder.stage.geometry import Array, Y, Z, vector
from storyboarder.stage.posing.design import Arm
from storyboarder.stage.posing.hands import palm_offset, place_grip, place_hand
from storyboarder.stage.posing.landmarks import ON_THE_HEAD, axes_of, landmark
from storyboarder.stage.posing.proportions import OUTWARDS, SIDES, Side
from storyboarder.stage.posing.rig import Rig, bend
from storyboarder.stage.posing.vectors import basis, bearing, clamp, cross, direction, length, level_part, swing, turn

# These skip validation, which would build a schema as the window launches.
_HANGING = Arm.model_construct(at=(0.06, -0.52, 0.06), level=True, idle=True, palm=(-1, 0, -0.3))
# This one goes to a point that is given.
_REACHING = Arm.model_construct(level=True, elbow=(0.6, -0.8, -0.3), palm=(-0.7, -0.7, 0), hand="open")
_WRIST_LIMIT, _AIM_YAW, _AIM_PITCH = 75, 115, 75  # degrees
_TABLE_EDGE = 0.24  # How far a table starts in front of someone's seat.
_LAP = 0.2  # Hands meet at least this far above a seat, a bed or the floor.
_DESK_DROP = 0.3  # With no table, the hands work this far below the shoulders.


@dataclass(frozen=True)
class _Goal:
    """What is asked of a hand, in the set's space."""

    point: Array
    axes: Array  # Those that the arm's vectors are in.
    palm: Array
    fingers: Array | None


def place_arms(rig: Rig, partner: Rig | None = None) -> None:
    for side in SIDES:
        arm = _arm(rig, side)
        goal = _goal(rig, side, arm, partner)
        _place_arm(rig, side, arm, goal)
    place_grip(rig, goal.axes)


def shortfall(rig: Rig, partner: Rig | None = None) -> Array:
    """From the furthest that a hand can reach to where it must be, for whichever hand falls shorter.

    Only a hand that must touch the partner, the wheel or a given point is counted.
    """
    body, gaps = rig.body, [np.zeros(3)]
    for side in SIDES:
        arm = _arm(rig, side)
        is_touching = partner is not None and (arm.partner or arm.of == "between")
        if is_touching or arm.of == "seat" or _given_point(rig, side) is not None:
            span = _goal(rig, side, arm, partner).point - landmark(rig, "shoulder", side)
            gaps.append(direction(span) * max(0, length(span) - body.reach))
    return max(gaps, key=length)


def _given_point(rig: Rig, side: Side) -> Array | None:
    point = rig.stance.left_hand if side == "l" else rig.stance.right_hand
    return None if point is None else vector(point)


def _arm(rig: Rig, side: Side) -> Arm:
    if _given_point(rig, side) is not None:
        return _REACHING.model_copy(update={"palm": (-1, 0, 0)}) if side == "r" and rig.stance.grip else _REACHING
    return (rig.pose.left_arm if side == "l" else rig.pose.right_arm) or _HANGING


def _goal(rig: Rig, side: Side, arm: Arm, partner: Rig | None) -> _Goal:
    body, mirror = rig.body, np.array((OUTWARDS[side], 1, 1))
    anchor, axes, scale = _anchor(rig, side, arm, partner)
    offset = vector(arm.at) * scale
    if arm.of in ("shoulder", "front") and not arm.partner:
        # A stout waist pushes a low hand outwards, and a hand in front of it forwards.
        is_ahead, is_low = clamp(arm.at[2] / 0.2, 0, 1), clamp(-arm.at[1] / 0.3, 0, 1)
        offset += (body.extra_width * is_low * (1 - is_ahead), 0, body.extra_depth * is_ahead * is_low)
    if arm.aims and rig.stance.looks_at is not None:
        yaw, pitch = bearing((rig.stance.looks_at - anchor) @ rig.level)
        axes = rig.level @ turn(clamp(yaw, -_AIM_YAW, _AIM_YAW), clamp(pitch, -_AIM_PITCH, _AIM_PITCH))
    point = anchor + axes @ (offset * mirror)
    if arm.grounded:
        point[1] = rig.floor + offset[1]
    given = _given_point(rig, side)
    fingers = None if arm.fingers is None else axes @ (arm.fingers * mirror)
    return _Goal(point if given is None else given, axes, axes @ (arm.palm * mirror), fingers)


def _anchor(rig: Rig, side: Side, arm: Arm, partner: Rig | None) -> tuple[Array, Array, float]:
    """The point that the hand is placed from, the axes that its vectors are in, and their scale."""
    body, shoulder = rig.body, landmark(rig, "shoulder", side)
    if arm.of == "table":
        edge = rig.origin + rig.level @ Z * max(_TABLE_EDGE, ((shoulder - rig.origin) @ rig.level)[2] + 0.1)
        table = _table_height(rig)
        edge[1] = shoulder[1] - _DESK_DROP * body.arm_scale if table is None else table
        return edge + rig.level @ Z * body.extra_depth, rig.level, body.arm_scale
    if arm.of == "seat":
        return level_part(rig.origin) + Y * rig.surface, rig.level, 1
    if arm.of == "between":
        return _between(rig, shoulder, arm, partner) if partner else (shoulder, rig.level, body.arm_scale)
    if arm.partner and partner:
        nearer = min(SIDES, key=lambda other: length(landmark(partner, "shoulder", other) - shoulder))
        point = landmark(partner, arm.of, nearer)
        if arm.of == "back" and length(point - shoulder) > body.reach:
            # An arm that cannot get round someone holds their side, at the same height.
            point = level_part(landmark(partner, "waist", nearer)) + Y * point[1]
            point -= rig.level[:, 0] * OUTWARDS[side] * arm.at[0] * partner.body.arm_scale
        return point, rig.level, partner.body.arm_scale
    is_level = (arm.level or arm.aims) and (rig.pose.posture != "lying" or arm.grounded or arm.aims)
    scale = body.head_scale if arm.of in ON_THE_HEAD else body.arm_scale
    return landmark(rig, arm.of, side), rig.level if is_level else axes_of(rig, arm.of), scale


def _between(rig: Rig, shoulder: Array, arm: Arm, partner: Rig) -> tuple[Array, Array, float]:
    """Where two hands meet, so that each arm does its share. Both people find the same point."""
    is_left = partner.pose.left_arm is not None and partner.pose.left_arm.of == "between"
    theirs = landmark(partner, "shoulder", "l" if is_left else "r")
    scales = rig.body.arm_scale, partner.body.arm_scale
    anchor = shoulder + (theirs - shoulder) * scales[0] / sum(scales)
    # Hands that meet high are limited by the lower shoulder, and hands that meet low by the higher one.
    limit = min(shoulder[1], theirs[1]) if arm.at[1] > 0 else max(shoulder[1], theirs[1])
    anchor[1] += 0.6 * (limit - anchor[1])
    anchor[1] = max(anchor[1], max(rig.surface, partner.surface) + _LAP - arm.at[1] * min(scales))
    return anchor, rig.level, min(scales)


def _table_height(rig: Rig) -> float | None:
    support = rig.stance.support
    return None if support is None or support.table is None else float(rig.origin[1]) + support.table


def _place_arm(rig: Rig, side: Side, arm: Arm, goal: _Goal) -> None:
    body, outwards, chest = rig.body, OUTWARDS[side], rig.turn("spine_03")
    bones = (f"upperarm_{side}", f"lowerarm_{side}", f"hand_{side}")
    point, lowest = goal.point.copy(), rig.lowest
    table = _table_height(rig)
    if table is not None and not arm.under_table and ((point - rig.origin) @ rig.level)[2] > _TABLE_EDGE - 0.05:
        lowest = table
    is_flat = goal.palm[1] < -0.9 * length(goal.palm)
    # A hand that lies palm down on a surface flattens its fingers, which would otherwise curl through it.
    is_pressed = is_flat and point[1] < lowest + 0.3 * body.palm
    point[1] = max(point[1], lowest + (0.008 if is_flat else 0.55 * body.palm))

    # The collar bone follows the hand: forwards for a reach, and up for a raised arm.
    _, up, ahead = (point - landmark(rig, "shoulder", side)) @ chest / (body.upper_arm + body.forearm)
    lift = rig.pose.shrug + 20 * clamp(up + 0.15, 0, 1) - 3
    rig.place(f"clavicle_{side}", chest @ turn(-outwards * 15 * clamp(ahead, -1, 1), 0, outwards * lift))

    shoulder = rig.start_of(bones[0])
    pole = chest @ (vector(arm.elbow) * (outwards, 1, 1) + (outwards * 4 * body.extra_width, 0, 0))
    lowest += body.arm_radius
    # A first pass, with a straight wrist, shows which way the forearm will lie.
    elbow, tip = bend(shoulder, point, (body.upper_arm, body.forearm + 0.7 * body.palm), pole, lowest)
    along = direction(tip - elbow, -Y)
    if goal.fingers is not None:
        along = swing(along, goal.fingers, _WRIST_LIMIT) @ along
    axes = basis(level_part(along) if is_pressed else along, goal.palm)
    elbow, wrist = bend(shoulder, point - palm_offset(body, axes), (body.upper_arm, body.forearm), pole, lowest)
    rig.place_limb(bones, elbow, wrist, cross(body.span(*bones[:2]), body.span(*bones[1:])))
    grip = rig.stance.grip if side == "r" else None
    place_hand(rig, side, axes, grip.style if grip else "resting" if is_pressed else arm.hand)
