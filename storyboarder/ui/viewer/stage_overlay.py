"""Where a staging's people, props, hands and gazes are in the viewer."""

import math
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPolygonF

from storyboarder.cartoon.sketch import Sketch
from storyboarder.directing.conversion import items_from
from storyboarder.stage.edits import Item
from storyboarder.stage.geometry import Array, vector
from storyboarder.stage.measure import frame_height
from storyboarder.stage.scenery.model import Mark
from storyboarder.ui.controllers.stage_editor import StageView
from storyboarder.ui.viewer.handles import flat_box
from storyboarder.ui.viewer.tool import Canvas

Limb = Literal["left_hand", "right_hand", "looks_at"]  # The fields of an actor that a handle sets.
RING = QRectF(-9, -4, 18, 8)  # In pixels, about a seat or a bed.
_NEAREST = 0.1  # Anything nearer to the lens than this many metres is not on the screen.
_BODY_RADIUS = 0.09  # A click this near to a person's outline, or to the middle of a bone, is on them.
_PROP_HANDICAP = 5  # A prop counts as this much larger, so that a click on a sitter takes them and not their chair.
_LARGEST_FURNITURE = 0.3  # Of the frame's area.
_GAZE_LENGTH = 0.22  # Of the frame's height.


class StageOverlay:
    """Projects a staging on to a canvas. Given `flat`, the canvas shows that cartoon, not yet converted."""

    def __init__(self, view: StageView, canvas: Canvas, flat: Sketch | None):
        self._view, self._canvas, self._flat = view, canvas, flat
        self.camera = view.staging.camera

    def on_screen(self, point: ArrayLike) -> QPointF | None:
        """None if it is behind the camera."""
        seen = self._project(vector(point)[None])
        return QPointF(*seen[0, :2]) if len(seen) else None

    def box(self, item: Item) -> QRectF:
        if self._flat:
            actor = items_from(self._flat).get(item)
            return flat_box(actor, self._flat, self._canvas) if actor else QRectF()
        seen = self._project(self._view.survey.outlines[item])
        corners = [QPointF(*seen[:, :2].min(axis=0)), QPointF(*seen[:, :2].max(axis=0))] if len(seen) else []
        return QPolygonF(corners).boundingRect().intersected(QRectF(self._canvas.box))

    def item_at(self, point: QPointF, picked: Item | None = None) -> Item | None:
        """Where several overlap, the smallest, which could not be reached otherwise.

        The set's furniture gives way to anything else. A piece that fills the shot is background until it is picked.
        """
        boxes = {item: self.box(item) for item in self._view.survey.outlines}
        under = [
            item for item, box in boxes.items() if not box.isEmpty() and box.adjusted(-3, -3, 3, 3).contains(point)
        ]
        under = [item for item in under if item.kind == "prop" or self._flat or self._is_on_body(item, point)]
        areas = {item: boxes[item].width() * boxes[item].height() for item in under}
        largest = _LARGEST_FURNITURE * self._canvas.box.width() * self._canvas.box.height()
        under = [item for item in under if not self._view.is_furniture(item)] or [
            item for item in under if (item == picked or areas[item] < largest) and self._is_within(item, point)
        ]
        return min(under, key=lambda item: areas[item] * (_PROP_HANDICAP if item.kind == "prop" else 1), default=None)

    def support_at(self, point: QPointF) -> Mark | None:
        """The nearest seat, bed or saddle whose ring is there."""
        rings = ((mark, self.on_screen(mark.position)) for mark in self._view.survey.supports)
        under = [mark for mark, ring in rings if ring and RING.translated(ring).adjusted(-3, -3, 3, 3).contains(point)]
        return min(under, key=lambda mark: math.dist(mark.position, self.camera.position), default=None)

    def limbs(self, item: Item) -> dict[Limb, Array]:
        """Where an actor's handles are on the set. The gaze's is a little way along their eyeline."""
        if item.kind == "prop" or self._flat:
            return {}
        person = self._view.survey.people[item.index]
        palms = [(person.joint(f"hand_{side}") + person.joint(f"middle_01_{side}")) / 2 for side in "lr"]
        reach = _GAZE_LENGTH * frame_height(self.camera, self._canvas.plate.aspect)
        return {"left_hand": palms[0], "right_hand": palms[1], "looks_at": person.eyes + person.gaze * min(reach, 0.9)}

    def _is_within(self, item: Item, point: QPointF) -> bool:
        """Whether its outline surrounds the point, which leaves no gap of half a turn between its corners."""
        x, y = (self._project(self._view.survey.outlines[item])[:, :2] - (point.x(), point.y())).T
        bearings = np.sort(np.arctan2(y, x))
        return bool(np.diff(bearings, append=bearings[0] + 2 * np.pi).max() < np.pi)

    def _is_on_body(self, item: Item, point: QPointF) -> bool:
        person = self._view.survey.people[item.index]
        parents = person.joints[np.maximum(person.skeleton.parents, 0)]
        middles = ((person.joints + parents) / 2)[np.asarray(person.skeleton.parents) > 0]
        seen = self._project(np.concatenate([self._view.survey.outlines[item], middles]))
        whole_width = self._canvas.plate.width * abs(self._canvas.to_screen.m11())
        pixels_a_metre = whole_width / 2 / self.camera.half_field(self._canvas.plate.aspect)[0] / seen[:, 2]
        return bool((np.hypot(*(seen[:, :2] - (point.x(), point.y())).T) < _BODY_RADIUS * pixels_a_metre + 3).any())

    def _project(self, points: Array) -> Array:
        """(points, 3): the pixel and the depth of each that is in front of the camera."""
        plate, to_screen = self._canvas.plate, self._canvas.to_screen
        seen = self.camera.project(points, plate.aspect)
        scale = (plate.width / 2 * to_screen.m11(), -plate.height / 2 * to_screen.m22(), 1)
        return vector(seen[seen[:, 2] > _NEAREST] * scale + (to_screen.dx(), to_screen.dy(), 0))
