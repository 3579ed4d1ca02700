"""The floor plans at the end of a PDF: a scene's set from above, with its people and its numbered cameras."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from math import dist
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from storyboarder.board.model import Board, Entry
from storyboarder.board.recipes import StageRecipe
from storyboarder.export.grid import COLUMN_GAP
from storyboarder.export.page_style import INK, SOFT
from storyboarder.painting.fonts import font
from storyboarder.render.plan import (
    PlanCamera,
    PlanInks,
    fitted_view,
    floor_plan,
    paint_blocking,
    paint_path,
    paint_set,
)
from storyboarder.render.text import Line, height_of, paint_lines, wrap
from storyboarder.stage.camera import Camera
from storyboarder.stage.geometry import Point
from storyboarder.stage.staging import Actor, Blocking, Prop, Staging

_MOST_SHOTS = 20  # A longer scene goes on to another plan, where its people may stand elsewhere.
_SAME_PLACE, _SAME_WAY = 0.4, 0.96  # Cameras within these metres and this cosine of each other share a symbol.
_LEAST_STEP = 0.5  # Metres. A shorter move gets no line.
_PLAN_UNIT = 9  # The plan's symbols are sized for a screen. One of its pixels is this many tenths of a point.
_KEY_WIDTH, _TEXT = 2000, 90


class _Shot(NamedTuple):
    """A panel that was sketched on the stage."""

    entry: Entry
    staging: Staging


@dataclass(frozen=True)
class PlanPage:
    """A run of shots of one scene on one set."""

    shots: Sequence[_Shot]

    def paint(self, painter: QPainter, board: Board, box: QRectF) -> None:
        """The key goes beside the plan, or under it on an upright page."""
        first = self.shots[0]
        place = board.scene_title(first.entry.beat) or first.staging.blocking.set.capitalize()
        heading = wrap(f"FLOOR PLAN  ·  {place}", font(125, bold=True), INK, box.width())[:3]
        box = QRectF(box)
        box.setTop(paint_lines(painter, heading, box.left(), box.top()) + 100)
        names = {character.id: character.name for character in board.cast}
        key = QRectF(box)
        if box.width() > box.height():
            key.setLeft(box.right() - _KEY_WIDTH)
            box.setRight(key.left() - COLUMN_GAP)
        else:
            key.setTop(box.bottom() - min(box.height() / 2, height_of(self._key(names, _TEXT, key.width()))))
            box.setBottom(key.top() - COLUMN_GAP)
        keys = (self._key(names, size, key.width()) for size in range(_TEXT, 20, -6))
        lines = next((lines for lines in keys if height_of(lines) <= key.height() + 1), [])
        paint_lines(painter, lines, key.left(), key.top())
        self._paint_plan(painter, box, names, board.aspect)

    def _key(self, names: dict[str, str], size: int, width: float) -> list[Line]:
        people = ", ".join(filter(None, (names.get(actor.character) for actor in self._blocking().actors)))
        lines = wrap(people, font(size, bold=True), INK, width)
        for shot, first in zip(self.shots, self._setups(), strict=True):
            place = "" if shot is first else f"  (from {first.entry.number})"
            lines += wrap(f"{shot.entry.number}   {shot.entry.panel.details}{place}", font(size), INK, width)
        if self._paths():
            lines += wrap(
                "People stand where they begin. A dashed line is a move.", font(size, italic=True), SOFT, width
            )
        return lines

    def _paint_plan(self, painter: QPainter, box: QRectF, names: dict[str, str], aspect: float) -> None:
        plan, inks, paths = floor_plan(self._blocking()), PlanInks(line=SOFT), self._paths()
        area = QRectF(0, 0, box.width() / _PLAN_UNIT, box.height() / _PLAN_UNIT)
        cameras = [
            PlanCamera(shot.entry.number, shot.staging.camera)
            for shot, first in zip(self.shots, self._setups(), strict=True)
            if shot is first
        ]
        shown = [*(shot.camera for shot in cameras), *(Camera(place) for path in paths for place in path)]
        view = fitted_view(plan, shown, area.adjusted(16, 16, -16, -16))
        painter.save()
        painter.setClipRect(box)
        painter.translate(box.topLeft())
        painter.scale(_PLAN_UNIT, _PLAN_UNIT)
        paint_set(painter, view, plan, inks)
        for start, end in paths:
            paint_path(painter, view, start, end, inks)
        paint_blocking(painter, view, plan, names, cameras, aspect, inks)
        painter.setPen(QPen(SOFT, 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(area)
        painter.restore()

    def _blocking(self) -> Blocking:
        """Everyone and everything that these shots bring on, each where it first appears."""
        actors: dict[str, Actor] = {}
        props: dict[tuple[str, int], Prop] = {}
        for _, staging in self.shots:
            for actor in staging.blocking.actors:
                if actor.character:
                    actors.setdefault(actor.character, actor)
            for piece, same in groupby(sorted(staging.blocking.props, key=_piece_of), _piece_of):
                for count, prop in enumerate(same):
                    props.setdefault((piece, count), prop)
        return replace(self.shots[0].staging.blocking, actors=tuple(actors.values()), props=tuple(props.values()))

    def _setups(self) -> list[_Shot]:
        """For each shot, the first one that has its camera in the same place."""
        firsts: list[_Shot] = []
        for shot in self.shots:
            same = (first for first in firsts if _is_same_setup(shot.staging.camera, first.staging.camera))
            firsts.append(next(same, shot))
        return firsts

    def _paths(self) -> list[tuple[Point, Point]]:
        """The people's moves from shot to shot, and the cameras' within one."""
        places: dict[str, list[Point]] = {}
        paths = []
        for _, staging in self.shots:
            for actor in staging.blocking.actors:
                if actor.character:
                    places.setdefault(actor.character, []).append(actor.position)
            if staging.end_camera:
                paths.append((staging.camera.position, staging.end_camera.position))
        paths += [step for track in places.values() for step in pairwise(track)]
        return [(start, end) for start, end in dict.fromkeys(paths) if dist(start[::2], end[::2]) > _LEAST_STEP]


def plan_pages(board: Board) -> Iterator[PlanPage]:
    """Only 3-D sketches have a place on a plan."""
    backgrounds = ((entry, entry.panel.frame.background) for entry in board.entries)
    shots = (_Shot(entry, recipe.staging) for entry, recipe in backgrounds if isinstance(recipe, StageRecipe))
    for _, group in groupby(shots, lambda shot: (shot.entry.beat.scene, shot.staging.blocking.set)):
        run = list(group)
        pages = -(-len(run) // _MOST_SHOTS)
        for page in range(pages):
            yield PlanPage(run[page * len(run) // pages : (page + 1) * len(run) // pages])


def _piece_of(prop: Prop) -> str:
    return prop.piece


def _is_same_setup(one: Camera, other: Camera) -> bool:
    return dist(one.position[::2], other.position[::2]) < _SAME_PLACE and one.axes[2] @ other.axes[2] > _SAME_WAY
