"""Finds someone a seat, a bed or a mount: the set's own where it has one, and otherwise one that is brought on."""

from collections.abc import Collection, Sequence

from storyboarder.analysis.beats import BACK_SEAT, Part
from storyboarder.directing.floor import Floor, Spot, distance, marks_of, spot_on
from storyboarder.directing.pieces import facts_of
from storyboarder.stage.geometry import Point, as_point, euler, facing, unit, vector, yaw_towards
from storyboarder.stage.scenery.builder import build_piece
from storyboarder.stage.scenery.model import Mark
from storyboarder.stage.staging import Prop, SupportKind

_USABLE: dict[SupportKind, tuple[str, ...]] = {
    "seat": ("seat", "driver"),
    "driver": ("driver",),
    "saddle": ("saddle",),
    "bed": ("bed",),
}
_USUAL: dict[SupportKind, str] = {"seat": "chair", "driver": "car", "saddle": "bicycle", "bed": "bed"}
_TABLES = ("table", "desk", "counter")
_ROUND_A_TABLE = ((0.88, 0, 0), (-0.88, 0, 0), (0.3, 0, -0.62), (-0.35, 0, -0.62), (0.3, 0, 0.62), (-0.35, 0, 0.62))
_TABLE_HEIGHT = 0.75
_TOO_FAR_TO_JOIN = 2.6  # Rather than sit this far from their companion, someone draws up a chair.


def take_support(
    floor: Floor, part: Part, kind: SupportKind, others: Sequence[Spot], companion: Spot | None, near: Point
) -> Spot | None:
    """`companion` is whom they join, and `near` where they are now. None means that the ground will have to do."""
    target = part.placing.target.name if part.placing else None
    wants_table = target in _TABLES or part.on in _TABLES or part.pose == "work"
    piece = None if part.on in _TABLES else part.on
    kinds = tuple({mark.kind for mark in build_piece(piece).marks} & _USABLE.keys()) if piece else ()
    if kind == "saddle" and not kinds and (piece or floor.set.design.is_inside):
        if not floor.set.design.is_inside:  # Nobody can sit on a cut-out, so they stand by it.
            if piece and not floor.find(piece, near):
                floor.bring(Prop(piece, floor.room_near(vector(near) + facing(150), [near], facts_of(piece).radius)))
            return None
        kind = "seat"  # They ride on a train or a bus.
    marks = _free(floor.marks(*kinds or _USABLE[kind]), others)
    if kind == "seat" and not kinds and floor.has_standing_room:  # Nobody sits down in a parked car unasked.
        marks = [mark for mark in marks if facts_of(mark.piece).rests not in ("vehicle", "water")]
    # A story's chair may be the set's stool, but its horse or its bed must be one.
    is_particular = piece and kinds and piece != "chair" and floor.has_standing_room
    if is_particular and not (kind == "seat" and facts_of(piece or "").rests == "ground" and _has_like(marks, piece)):
        marks = [mark for mark in marks if piece and piece in mark.piece]
    if part.placing and part.placing.target == BACK_SEAT and (wheels := floor.marks("driver")):
        marks = [mark for mark in marks if _ahead_of(wheels[0], mark.position) < -0.3] or marks
    if wants_table and floor.has_standing_room:
        marks = [mark for mark in marks if mark.table] or _lay_table(floor, others, near)
    if marks:
        relation = part.placing.relation if part.placing else None
        costs = [_cost(mark, order, kind, piece, companion, relation, near) for order, mark in enumerate(marks)]
        best = marks[costs.index(min(costs))]
        is_apart = companion and companion.support and distance(best.position, companion.position) > _TOO_FAR_TO_JOIN
        if not (is_apart and kind == "seat" and not is_particular and floor.has_standing_room):
            return spot_on(best)
        return _bring(floor, "chair", kind, others, companion, near) or spot_on(best)
    if not (piece and kinds) and (kind == "bed" or (kind == "seat" and not floor.set.design.is_inside)):
        return None
    return _bring(floor, piece if piece and kinds else _USUAL[kind], kind, others, companion, near)


def _has_like(marks: Sequence[Mark], piece: str | None) -> bool:
    """Whether the set's seats will pass for this one."""
    return bool(marks) and piece in ("office chair", "booth")


def _ahead_of(mark: Mark, position: Point) -> float:
    return float((vector(position) - mark.position) @ facing(mark.yaw))


def _free(marks: Sequence[Mark], others: Collection[Spot]) -> list[Mark]:
    """A sitter's knees need room, so someone who is standing takes up more than a neighbour on the same bench."""
    gaps = [(other.position, 0.35 if other.support else 0.75) for other in others]
    return [mark for mark in marks if all(distance(mark.position, position) > gap for position, gap in gaps)]


def _cost(
    mark: Mark, order: int, kind: str, piece: str | None, companion: Spot | None, relation: str | None, near: Point
) -> float:
    cost = 0.04 * min(order, 20) + 1.5 * (mark.kind != kind) - 3 * bool(piece and piece in mark.piece)
    if companion is None or companion.support is None:
        return cost + 0.25 * distance(mark.position, companion.position if companion else near)
    apart = distance(mark.position, companion.position)
    towards = unit((vector(mark.position) - companion.position) * (1, 0, 1))
    face_to_face = min(facing(companion.yaw) @ towards, -facing(mark.yaw) @ towards)
    side_by_side = facing(companion.yaw) @ facing(mark.yaw) - abs(facing(companion.yaw) @ towards)
    behind = -facing(companion.yaw) @ towards
    suits = side_by_side if relation == "beside" else behind if relation == "behind" else face_to_face
    return float(cost + 1.5 * apart - (3 if relation in ("beside", "opposite", "behind") else 1.5) * suits)


def _lay_table(floor: Floor, others: Sequence[Spot], near: Point) -> list[Mark]:
    """Draws one more chair up to the table that was brought on, bringing that first if need be."""
    table = next((prop for prop in floor.props if prop.piece == "table"), None)
    table = table or floor.bring(Prop("table", floor.room_near(near, [other.position for other in others], 1.2)))
    places = (as_point(table.position + euler(table.yaw) @ vector(offset)) for offset in _ROUND_A_TABLE)
    for place in (place for place in places if all(distance(place, other.position) > 0.35 for other in others)):
        yaw = round(yaw_towards(place, table.position) / 90) * 90
        chair = next((prop for prop in floor.props if prop.position == place), None) or floor.bring(
            Prop("chair", place, yaw)
        )
        return [Mark(mark.kind, mark.position, mark.yaw, mark.piece, table=_TABLE_HEIGHT) for mark in marks_of(chair)]
    return []


def _bring(
    floor: Floor, piece: str, kind: SupportKind, others: Sequence[Spot], companion: Spot | None, near: Point
) -> Spot | None:
    company = [other.position for other in others if companion and distance(other.position, companion.position) < 2.5]
    wanted = companion.position + facing(companion.yaw) * 1.5 if companion else vector(near)
    centre = vector(company).mean(axis=0) if company else wanted
    is_travelling = facts_of(piece).rests != "ground"
    if companion and is_travelling:
        wanted = companion.position + 1.7 * facing(companion.yaw + 130)
    elif len(company) > 1:  # They make a third side, upstage, where they hide nobody.
        wanted = centre + facing(180)
    position = floor.room_near(wanted, [other.position for other in others], facts_of(piece).radius)
    if facts_of(piece).rests == "water" and (water := floor.marks("water")):
        position = water[0].position
    yaw = 80 if is_travelling else yaw_towards(position, centre) if companion else 30
    prop = Prop(piece, position, round(yaw))
    marks = [mark for mark in marks_of(prop) if mark.kind in _USABLE]
    if not marks or not floor.has_standing_room:
        return None
    floor.bring(prop)
    return spot_on(min(marks, key=lambda mark: mark.kind != kind))
