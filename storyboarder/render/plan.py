"""Paints a floor plan: a set from above, with its furniture, marks, props, people and numbered cameras."""

import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QPolygonF, QTransform

from storyboarder.directing.floor import marks_of
from storyboarder.directing.pieces import corners_of
from storyboarder.painting.fonts import font
from storyboarder.stage.camera import Camera
from storyboarder.stage.camera_edits import floor_axes
from storyboarder.stage.furniture import scenery_of, set_of
from storyboarder.stage.geometry import Array, Point, Y, euler, facing, rotation, vector
from storyboarder.stage.scenery.model import Mark, Scenery
from storyboarder.stage.staging import Actor, Blocking

_CUT = 1.3  # Metres. As on an architect's plan, whatever is wholly above this height is left out.
_SMALLEST, _LARGEST = 0.22, 40  # The lengths of the solids that are drawn.
_AROUND = 30  # How far from the middle of the set they may be.
_MARGIN = 0.6
PERSON_RADIUS, CAMERA_RADIUS = 9, 8  # In the painter's units, so that they can be read at any scale.
# Where a number that would cover another is tried: so many camera radii away, and so many degrees round from behind.
_RINGS, _TURNS = (1.2, 2.4, 3.6, 5, 7, 9), (0, 40, -40, 80, -80, 120, -120)


class PlanInks(NamedTuple):
    """The colours of a plan. The defaults are for paper."""

    paper: QColor = QColor("white")
    line: QColor = QColor("#8b8e94")
    text: QColor = QColor("#1a1b1d")
    accent: QColor = QColor("#b45f06")


class PlanCamera(NamedTuple):
    """A shot's camera, with the shot's number."""

    number: str
    camera: Camera
    is_current: bool = False
    is_end: bool = False  # Of a move. It is drawn hollow.


class Footprint(NamedTuple):
    """One solid from above. The outline is in metres: x, and z down the page."""

    outline: QPolygonF
    colour: QColor


@dataclass(frozen=True, eq=False)
class FloorPlan:
    """A blocking, ready to paint."""

    blocking: Blocking
    floor: QRectF  # The room, or outside the space that people may walk in.
    has_walls: bool
    furniture: tuple[Footprint, ...]  # The set's, lowest first.
    props: tuple[Footprint, ...]
    marks: tuple[Mark, ...]


def floor_plan(blocking: Blocking) -> FloorPlan:
    """It is slow the first time for each set, and may be called from any thread."""
    built = set_of(blocking)
    width, depth = built.design.room.size[::2] if built.design.room else built.design.floor_space
    props = []
    for prop in sorted(blocking.props, key=lambda prop: prop.position[1]):
        x, _, z = prop.position
        placed = QTransform().translate(x, z).rotate(-prop.yaw).scale(prop.scale, prop.scale)
        own = [Footprint(placed.map(outline), colour) for outline, colour in _footprints(scenery_of(prop))]
        props += own or [Footprint(_hull(corners_of(prop)), QColor(prop.colour or "grey"))]
    marks = (*built.whole.marks, *(mark for prop in blocking.props for mark in marks_of(prop)))
    floor = QRectF(-width / 2, -depth / 2, width, depth)
    return FloorPlan(blocking, floor, built.design.room is not None, _footprints(built.whole), tuple(props), marks)


def fitted_view(plan: FloorPlan, cameras: Iterable[Camera], box: QRectF, surroundings: float = _AROUND) -> QTransform:
    """From metres to the box, so that it shows the people, that much floor round them, and these cameras."""
    people = [actor.position for actor in plan.blocking.actors] or [(0, 0, 0)]
    around = QPolygonF([QPointF(x, z) for x, _, z in people]).boundingRect()
    floor = around.adjusted(-surroundings, -surroundings, surroundings, surroundings).intersected(plan.floor)
    places: list[Point] = [(floor.left(), 0, floor.top()), (floor.right(), 0, floor.bottom())]
    places += [*people, *(camera.position for camera in cameras)]
    low, high = np.min(places, axis=0)[::2] - _MARGIN, np.max(places, axis=0)[::2] + _MARGIN
    scale, (x, z) = min(vector((box.width(), box.height())) / (high - low)), (low + high) / 2
    return QTransform().translate(box.center().x(), box.center().y()).scale(scale, scale).translate(-x, -z)


def on_plan(view: QTransform, point: ArrayLike) -> QPointF:
    x, _, z = vector(point).tolist()
    return view.map(QPointF(x, z))


def paint_set(painter: QPainter, view: QTransform, plan: FloorPlan, inks: PlanInks) -> None:
    """The part of the plan that never changes. Clip the painter first: an outdoor set runs far beyond its floor."""
    _paint_footprints(painter, view, plan.furniture, inks, strength=0.22)
    if plan.has_walls:
        painter.setPen(QPen(inks.line, 3))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(view.mapRect(plan.floor))


def paint_blocking(
    painter: QPainter,
    view: QTransform,
    plan: FloorPlan,
    names: Mapping[str, str],
    cameras: Sequence[PlanCamera],
    aspect: float,
    inks: PlanInks,
) -> None:
    """Everything that goes over `paint_set`. `names` are by character id."""
    _paint_footprints(painter, view, plan.props, inks, strength=0.6)
    for mark in plan.marks:
        _paint_mark(painter, view, mark, inks)
    others = [camera for camera in cameras if not camera.is_current]
    boxes = dict(zip(cameras, number_boxes(view, plan.blocking, cameras), strict=True))
    for camera in others:
        _paint_camera(painter, view, camera, boxes[camera], aspect, inks)
    for camera in others:
        _paint_number(painter, camera, boxes[camera], inks)
    for actor in plan.blocking.actors:
        _paint_person(painter, view, actor, names.get(actor.character, ""), inks)
    for camera in sorted((camera for camera in cameras if camera.is_current), key=lambda camera: not camera.is_end):
        _paint_camera(painter, view, camera, boxes[camera], aspect, inks)
        _paint_number(painter, camera, boxes[camera], inks)


def number_boxes(view: QTransform, blocking: Blocking, cameras: Sequence[PlanCamera]) -> list[QRectF]:
    """Where each camera's number goes: on the camera, or else in the nearest clear place, behind it if it can be."""
    metrics, boxes = QFontMetricsF(font(10)), {}
    taken = [
        _box_round(on_plan(view, actor.position), 2 * PERSON_RADIUS, 2 * PERSON_RADIUS) for actor in blocking.actors
    ]
    for index, shot in sorted(enumerate(cameras), key=lambda numbered: not numbered[1].is_current):
        width = max(2 * CAMERA_RADIUS, metrics.horizontalAdvance(shot.number) + 6)
        own = _box_round(on_plan(view, shot.camera.position), width, 2 * CAMERA_RADIUS)
        behind = -floor_axes(shot.camera)[1]
        steps = (rotation(Y, turn) @ behind * ring * CAMERA_RADIUS for ring in _RINGS for turn in _TURNS)
        places = chain([own], (own.translated(step[0], step[2]) for step in steps))
        clear = (box for box in places if not any(box.adjusted(-1, -1, 1, 1).intersects(other) for other in taken))
        boxes[index] = own if shot.is_current else next(clear, own)
        taken.append(boxes[index])
    return [boxes[index] for index in range(len(cameras))]


def _box_round(centre: QPointF, width: float, height: float) -> QRectF:
    return QRectF(centre.x() - width / 2, centre.y() - height / 2, width, height)


def paint_path(painter: QPainter, view: QTransform, start: Point, end: Point, inks: PlanInks) -> None:
    """A dashed arrow."""
    path = QLineF(on_plan(view, start), on_plan(view, end))
    painter.setPen(QPen(inks.accent, 1.2, Qt.PenStyle.DashLine))
    painter.drawLine(path)
    painter.setPen(QPen(inks.accent, 1.2))
    for turn in (155, 205):
        painter.drawLine(QLineF.fromPolar(8, path.angle() + turn).translated(path.p2()))


@functools.lru_cache(maxsize=256)
def _footprints(scenery: Scenery) -> tuple[Footprint, ...]:
    low, high = scenery.boxes[:, 0], scenery.boxes[:, 1]
    length = (high - low)[:, ::2].max(axis=1)
    is_near = (np.maximum(low, -high)[:, ::2] < _AROUND).all(axis=1)
    is_drawn = is_near & (low[:, 1] < _CUT) & (high[:, 1] > 0) & (length > _SMALLEST) & (length < _LARGEST)
    meshes = [scenery.meshes[n] for n in sorted(np.flatnonzero(is_drawn), key=lambda n: high[n, 1])]
    return tuple(Footprint(_hull(mesh.points), QColor.fromRgbF(*mesh.colours[0].tolist())) for mesh in meshes)


def _hull(points: Array) -> QPolygonF:
    from scipy.spatial import ConvexHull, QhullError  # At the top, it would slow the launch.

    flat = points[:, ::2]
    try:
        flat = flat[ConvexHull(flat).vertices]
    except QhullError:  # An upright card is only a line from above.
        flat = flat[np.lexsort(flat.T)[[0, -1]]]
    return QPolygonF([QPointF(x, z) for x, z in flat.tolist()])


def _paint_footprints(
    painter: QPainter, view: QTransform, footprints: Iterable[Footprint], inks: PlanInks, strength: float
) -> None:
    """`strength` is the share of each one's own colour, the rest being the paper's."""
    painter.setPen(QPen(_mixed(inks.paper, inks.line, 0.5 + strength / 2), 0.8))
    for outline, colour in footprints:
        painter.setBrush(_mixed(inks.paper, colour, strength))
        painter.drawPolygon(view.map(outline))


def _paint_mark(painter: QPainter, view: QTransform, mark: Mark, inks: PlanInks) -> None:
    centre = on_plan(view, mark.position)
    painter.setPen(QPen(inks.line, 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if mark.kind == "door":
        across, inwards = euler(mark.yaw) @ (0.3, 0, 0), 0.25 * facing(mark.yaw)
        painter.drawPolyline(
            [on_plan(view, mark.position + step) for step in (across - inwards, 0 * across, -across - inwards)]
        )
    elif mark.kind in ("stand", "window"):
        for slant in (QPointF(2, 2), QPointF(2, -2)):
            painter.drawLine(centre - slant, centre + slant)
    elif mark.kind != "table":
        painter.drawEllipse(centre, 2, 2)


def _paint_camera(
    painter: QPainter, view: QTransform, shot: PlanCamera, number: QRectF, aspect: float, inks: PlanInks
) -> None:
    camera, ink = shot.camera, inks.accent if shot.is_current else inks.line
    centre, half_angle = on_plan(view, camera.position), float(np.degrees(np.arctan(camera.half_field(aspect)[0])))
    ahead = floor_axes(camera)[1]
    edges = [rotation(Y, side * half_angle) @ ahead for side in (-1, 1)]
    stub = 2.3 * CAMERA_RADIUS / view.m11()
    reach = max(stub, float((vector(camera.aim) - camera.position) @ ahead / (edges[0] @ ahead)))
    painter.setPen(Qt.PenStyle.NoPen)
    for length, alpha in [(reach, 22 if shot.is_end else 45), (stub, 255)] if shot.is_current else [(stub, 150)]:
        painter.setBrush(QColor(ink.red(), ink.green(), ink.blue(), alpha))
        painter.drawPolygon([centre, *(on_plan(view, camera.position + edge * length) for edge in edges)])
    painter.setPen(QPen(ink, 1))
    painter.drawLine(centre, number.center())


def _paint_number(painter: QPainter, shot: PlanCamera, body: QRectF, inks: PlanInks) -> None:
    ink = inks.accent if shot.is_current else inks.line
    painter.setFont(font(10))
    painter.setPen(QPen(ink, 1.2))
    is_filled = shot.is_current and not shot.is_end
    painter.setBrush(ink if is_filled else inks.paper)
    painter.drawRoundedRect(body, 3, 3)
    painter.setPen(inks.paper if is_filled else inks.text)
    painter.drawText(body, Qt.AlignmentFlag.AlignCenter, shot.number)


def _paint_person(painter: QPainter, view: QTransform, actor: Actor, name: str, inks: PlanInks) -> None:
    """A disc in the colour of their top, with their initials, and a nose for the way that they face."""
    centre, top, radius = on_plan(view, actor.position), QColor(actor.appearance.top), PERSON_RADIUS
    nose = [(0, 1.65), (-35, 0.9), (35, 0.9)]
    painter.setPen(QPen(inks.text, 1))
    painter.setBrush(inks.text)
    painter.drawPolygon([centre + QPointF(*facing(actor.yaw + turn)[::2] * radius * far) for turn, far in nose])
    painter.setBrush(top)
    painter.drawEllipse(centre, radius, radius)
    painter.setFont(font(10))
    painter.setPen(QColor("black" if top.lightnessF() > 0.45 else "white"))
    disc = QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
    painter.drawText(disc, Qt.AlignmentFlag.AlignCenter, _initials(name))


def _initials(name: str) -> str:
    words = name.split()
    return (words[0][0] + words[-1][0]).upper() if len(words) > 1 else name[:2].capitalize()


def _mixed(one: QColor, other: QColor, share: float) -> QColor:
    channels = [(colour.redF(), colour.greenF(), colour.blueF()) for colour in (one, other)]
    return QColor.fromRgbF(*(vector((1 - share, share)) @ channels).tolist())
