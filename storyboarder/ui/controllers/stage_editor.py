"""Editing the selected panel's sketch on the 3-D stage. Posing, measuring and building sets are done on a thread."""

from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from storyboarder.board.cast_edits import with_character
from storyboarder.board.character import Character
from storyboarder.board.panel import Panel
from storyboarder.board.recipes import CartoonRecipe, Recipe, StageRecipe
from storyboarder.board.stage_edits import restage
from storyboarder.directing.conversion import staging_from
from storyboarder.directing.hand_moves import removed
from storyboarder.directing.shooting import recipe_of
from storyboarder.directing.survey import Survey, survey_of
from storyboarder.errors import StoryboarderError
from storyboarder.render.plan import FloorPlan, floor_plan
from storyboarder.render.stage import painter as stage_painter
from storyboarder.stage.camera import Camera
from storyboarder.stage.edits import Item, items_of, with_blocking
from storyboarder.stage.furniture import loosened, tidied
from storyboarder.stage.location import still_at, with_moved_camera
from storyboarder.stage.scenery.library import set_names
from storyboarder.stage.staging import Actor, Blocking, Prop, Staging
from storyboarder.ui.background.tasks import Tasks
from storyboarder.ui.controllers.player import Player
from storyboarder.ui.document import Document

Change = Callable[[Staging], Staging]


@dataclass(frozen=True)
class StageEdit:
    """One change to a staging, and its name in the Edit menu. `change` is called on another thread."""

    name: str
    change: Change
    run: Hashable = None  # As in `Document.edit`.
    is_camera_by_hand: bool = False
    joins: Character | None = None  # They join the cast in the same undo step.
    picks_addition: bool = False
    moment: float = 0  # The part of a camera move that is shown while the edit is made.


@dataclass(frozen=True, eq=False)
class StageView:
    """A panel's staging, with all that the handles and the plan show of it."""

    panel: str  # An id.
    staging: Staging  # The set's loose furniture is among its props, as it is for every `Change`.
    survey: Survey
    plan: FloorPlan

    @property
    def items(self) -> list[Item]:
        """The people, the props, and then the furniture."""
        blocking = self.staging.blocking
        return sorted(items_of(blocking), key=self.is_furniture)

    def is_furniture(self, item: Item) -> bool:
        return item.kind == "prop" and self.staging.blocking.props[item.index].origin is not None


@dataclass(frozen=True, eq=False)
class _Job:
    """Work for the thread. With no edit, it only looks at the panel."""

    panel: str
    edit: StageEdit | None = None
    is_trial: bool = False  # A step of a drag. It is shown, but not put on the board.


CameraEditor = Callable[[Callable[[Camera], Camera], Hashable], StageEdit]  # One of the next three.


def camera_edit(move: Callable[[Camera], Camera], run: Hashable = None) -> StageEdit:
    """The end of its move goes with it."""
    return StageEdit("Move Camera", lambda staging: with_moved_camera(staging, move(staging.camera)), run, True)


def start_camera_edit(move: Callable[[Camera], Camera], run: Hashable = None) -> StageEdit:
    """The end of its move stays where it is."""

    def change(staging: Staging) -> Staging:
        return replace(with_moved_camera(staging, move(staging.camera)), end_camera=staging.end_camera)

    return StageEdit("Camera Move", change, run and (run, "start"), True)


def end_camera_edit(move: Callable[[Camera], Camera], run: Hashable = None) -> StageEdit:
    """A still shot becomes a move."""

    def change(staging: Staging) -> Staging:
        return replace(staging, end_camera=move(staging.end_camera or staging.camera))

    return StageEdit("Camera Move", change, run and (run, "end"), True, moment=1)


def blocking_edit(name: str, change: Callable[[Blocking], Blocking], run: Hashable = None) -> StageEdit:
    return StageEdit(name, lambda staging: with_blocking(staging, change(staging.blocking)), run)


class StageEditor(QObject):
    """Applies edits in the order given, for the viewer, the plan and the panes. A cartoon's first edit converts it."""

    changed = Signal()
    restaged = Signal(Staging)  # The current panel's picture is out of date, and should be of this.
    cancelled = Signal()  # What `restaged` last carried is no longer wanted.

    def __init__(self, document: Document, player: Player, parent: QObject):
        super().__init__(parent)
        self._document, self._player = document, player
        self._view: StageView | None = None
        self._viewed: object = None  # What `_view` is of, or soon will be.
        self._picked: tuple[str, Item] | None = None  # With the panel's id.
        self._drag: _Job | None = None  # Its latest step.
        self._waiting: deque[_Job] = deque()
        self._running: _Job | None = None  # None too if its result is no longer wanted.
        self._has_opengl = True  # Until it is found missing.
        self._tasks = Tasks(self)
        for signal in (document.changed, document.selected, player.changed):
            signal.connect(self._follow_document)
        document.rewound.connect(self._forget_work)

    @property
    def is_active(self) -> bool:
        """Whether the current panel can be edited on the stage."""
        return self._recipe_in(self._document.panel) is not None

    @property
    def is_busy(self) -> bool:
        return bool(self._tasks.pending)

    @property
    def is_dragging(self) -> bool:
        return self._drag is not None

    @property
    def view(self) -> StageView | None:
        """It lags a moment behind the board, and is None until a newly selected panel has been looked at."""
        panel = self._document.panel
        return self._view if self._view and panel and self._view.panel == panel.id and self.is_active else None

    @property
    def item(self) -> Item | None:
        view, picked = self.view, self._picked
        return picked[1] if view and picked and picked[0] == view.panel and picked[1] in view.survey.outlines else None

    @property
    def picked(self) -> Actor | Prop | None:
        return self.item.of(self.view.staging.blocking) if self.view and self.item else None

    def pick(self, item: Item | None) -> None:
        panel = self._document.panel
        self._picked = (panel.id, item) if panel and item else None
        self.changed.emit()

    def edit(self, edit: StageEdit, panel_id: str | None = None) -> None:
        """By default, of the current panel."""
        if panel := self._document.panel:
            self._queue(_Job(panel_id or panel.id, edit))

    def edit_item(self, name: str, change: Callable[..., Blocking], *arguments: Any, run: Hashable = None) -> None:
        """`change` is given the blocking, the picked item and `arguments`."""
        if item := self.item:
            run = run and (self._picked, run)
            self.edit(blocking_edit(name, lambda blocking: change(blocking, item, *arguments), run))

    def remove(self) -> None:
        self.edit_item("Remove", removed)
        self.pick(None)

    def drag(self, edit: StageEdit) -> None:
        """Shows what the edit would do. Each step of a drag starts from the staging as it was before the drag."""
        if panel := self._document.panel:
            self._drag = _Job(panel.id, edit, is_trial=True)
            self._queue(self._drag)
            self._document.dragged.emit()

    def drop(self) -> None:
        """Puts the drag's last step on the board."""
        drag, self._drag = self._drag, None
        if drag:
            self._queue(replace(drag, is_trial=False))

    def cancel_drag(self) -> None:
        if self._drag:
            self._forget_work()
            self._follow_document()

    def close(self) -> None:
        self._tasks.close()

    def _recipe_in(self, panel: Panel | None) -> Recipe | None:
        background = panel.frame.background if panel else None
        if isinstance(background, CartoonRecipe):
            return background if self._has_opengl and background.sketch.setting in set_names() else None
        return background if isinstance(background, StageRecipe) else None

    def _panel(self, panel_id: str) -> Panel | None:
        return next((panel for panel in self._document.board.panels if panel.id == panel_id), None)

    def _follow_document(self) -> None:
        panel = self._document.panel
        recipe = self._recipe_in(panel)
        wanted = (panel.id, recipe, self._document.board.aspect) if panel and recipe else None
        if wanted != self._viewed and not self._player.is_playing:
            self._viewed = wanted
            if wanted:
                self._queue(_Job(wanted[0]))
        self.changed.emit()

    def _forget_work(self) -> None:
        self._waiting.clear()
        self._running = self._drag = self._viewed = None
        self.cancelled.emit()

    def _queue(self, job: _Job) -> None:
        """What is only to be shown gives way to later work on the current panel."""
        if self._document.panel and job.panel == self._document.panel.id:
            self._waiting = deque(one for one in self._waiting if one.edit and not one.is_trial)
        self._waiting.append(job)
        self._start_next()

    def _start_next(self) -> None:
        while self._waiting and not self._tasks.pending:
            job = self._waiting.popleft()
            if recipe := self._recipe_in(self._panel(job.panel)):
                self._running = job
                work = partial(_work, job, recipe, self._document.board.aspect)
                self._tasks.run(work, partial(self._finish, job, recipe), self._fail)

    def _finish(self, job: _Job, before: Recipe, result: tuple[StageView, StageRecipe | None] | None) -> None:
        panel = self._panel(job.panel)
        if result is None:
            self._has_opengl = False
            self.cancelled.emit()
        elif job is self._running and panel and panel.frame.background == before:
            self._accept(job, *result)
        elif job is self._running and job.edit and not job.is_trial:
            self._waiting.appendleft(job)  # A draft has replaced the frame meanwhile, so that one is edited instead.
        self._start_next()
        self.changed.emit()

    def _accept(self, job: _Job, view: StageView, recipe: StageRecipe | None) -> None:
        document, edit, earlier = self._document, job.edit, self.view
        if document.panel and document.panel.id == job.panel:
            self._view = view
            if edit and (recipe or job.is_trial):
                self.restaged.emit(still_at(_tidied(view.staging), edit.moment))
            elif edit:
                self.cancelled.emit()
            if edit and edit.picks_addition and earlier:
                added = [item for item in items_of(view.staging.blocking) if item not in earlier.survey.outlines]
                self._picked = (job.panel, added[-1]) if added else None
        if edit and recipe:
            board = with_character(document.board, edit.joins) if edit.joins else document.board
            document.edit(edit.name, restage(board, job.panel, recipe, edit.is_camera_by_hand), edit.run)

    def _fail(self, error: StoryboarderError) -> None:
        self.cancelled.emit()
        self._document.refused.emit(error)
        self._start_next()


def _work(job: _Job, recipe: Recipe, aspect: float) -> tuple[StageView, StageRecipe | None] | None:
    """There is a recipe only if the board should change. None means that a cartoon cannot be converted."""
    if isinstance(recipe, CartoonRecipe) and stage_painter.why_unavailable():
        return None
    before = recipe.staging if isinstance(recipe, StageRecipe) else staging_from(recipe.sketch, aspect)
    after = _tidied(job.edit.change(_loosened(before))) if job.edit else before
    shown = _loosened(after)
    view = StageView(job.panel, shown, survey_of(shown.blocking), floor_plan(shown.blocking))
    return view, None if job.is_trial or shown == _loosened(before) else recipe_of(after, aspect)


def _loosened(staging: Staging) -> Staging:
    return replace(staging, blocking=loosened(staging.blocking))


def _tidied(staging: Staging) -> Staging:
    return replace(staging, blocking=tidied(staging.blocking))
