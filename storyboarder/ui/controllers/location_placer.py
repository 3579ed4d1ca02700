"""Puts a panel's people, or a whole scene's, in the picture that it shows."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from storyboarder.board import edits
from storyboarder.board.frame import Picture, location_in, picture_in
from storyboarder.board.model import Board
from storyboarder.board.panel import Panel
from storyboarder.board.recipes import StageRecipe
from storyboarder.board.source_info import SKETCH
from storyboarder.directing.locations import on_location, survey_photo
from storyboarder.directing.shooting import recipe_of
from storyboarder.errors import StoryboarderError
from storyboarder.render.stage.painter import why_unavailable
from storyboarder.stage.staging import Location
from storyboarder.storage.media import MediaStore
from storyboarder.ui.background.tasks import Tasks
from storyboarder.ui.document import Document

_NAME = "Put Cast in Picture"


@dataclass(frozen=True, eq=False)
class _Request:
    """A picture, and the panels whose people are to stand in it. It is also the run that makes one undo step."""

    picture: Picture
    panels: tuple[str, ...]  # Ids. The first is the one that showed the picture.


class LocationPlacer(QObject):
    """A panel that has no sketch is first given one by the sketch source, which takes a moment."""

    told = Signal(str, object)  # The arguments of `Status.tell`.

    def __init__(self, document: Document, tasks: Tasks, parent: QObject):
        super().__init__(parent)
        self._document, self._tasks = document, tasks
        self._covered: dict[str, StageRecipe] = {}  # The sketches that pictures have replaced, by panel id.
        self._request: _Request | None = None  # Until it is done, or undone.
        self._is_waiting = False  # For sketches.
        document.changed.connect(self._carry_on)
        document.rewound.connect(self._give_up)
        document.replaced.connect(self._covered.clear)

    @property
    def is_busy(self) -> bool:
        return self._request is not None

    def offer(self, panel_id: str, sketch: StageRecipe) -> None:
        """Call it when a picture has taken the place of this sketch."""
        self._covered[panel_id] = sketch
        choices = {
            "Put the Cast in It": partial(self.place, panel_id),
            "Use It for the Scene": partial(self.place, panel_id, is_for_scene=True),
        }
        self.told.emit("The picture has replaced a sketch. Is it the location?", choices)

    def place(self, panel_id: str, is_for_scene: bool = False) -> None:
        board = self._document.board
        panel = next((panel for panel in board.panels if panel.id == panel_id), None)
        if panel is None or (picture := picture_in(panel.frame.background)) is None:
            self.told.emit("That panel no longer shows the picture; put it there again first.", None)
            return
        others = self._rest_of_scene(board, panel) if is_for_scene else []
        panels = [one for one in (panel, *others) if not _is_set_in(one, picture)]
        if not panels:
            self.told.emit("The cast is in this picture already.", None)
            return
        request = _Request(picture, tuple(dict.fromkeys(one.id for one in (panel, *panels))))
        unsketched = [one.id for one in panels if self._sketch_of(one) is None]
        self.told.emit("Sketching the people for this picture…" if unsketched else "", None)
        board = edits.change(board, unsketched, source=SKETCH.name, drafted_for=None, weak=False)
        self._request, self._is_waiting = request, True
        self._document.edit(_NAME, edits.change(board, [panel.id], locked=True), request)
        self._carry_on()

    def _rest_of_scene(self, board: Board, panel: Panel) -> list[Panel]:
        """Pictures that the user has chosen stay. Prose has no scenes, so there it is the sketches on the same set."""
        index = board.index_of(panel.id)
        scene, set_name = board.entries[index].beat.scene, self._set_of(panel)
        found = []
        for entries in (board.entries[:index][::-1], board.entries[index + 1 :]):
            for entry in entries:
                is_chosen = entry.panel.locked and not isinstance(entry.panel.frame.background, StageRecipe)
                is_same_set = set_name is not None and self._set_of(entry.panel) == set_name
                if entry.beat.scene != scene or (scene is None and not is_same_set):
                    break
                found += [] if is_chosen else [entry.panel]
        return found

    def _sketch_of(self, panel: Panel) -> StageRecipe | None:
        offered = (alternative.background for alternative in panel.alternatives)
        sketches = (panel.frame.background, self._covered.get(panel.id), *offered)
        return next((sketch for sketch in sketches if isinstance(sketch, StageRecipe)), None)

    def _set_of(self, panel: Panel) -> str | None:
        sketch = self._sketch_of(panel)
        return (sketch.staging.location or sketch.staging.blocking).set if sketch else None

    def _carry_on(self) -> None:
        if not (self._is_waiting and (request := self._request)):
            return
        board, media = self._document.board, self._document.media
        entries = {entry.panel.id: entry for entry in board.entries}
        panels = [entries[panel_id].panel for panel_id in request.panels if panel_id in entries]
        if any(entries[panel.id].is_stale and self._sketch_of(panel) is None for panel in panels):
            return
        self._is_waiting = False
        wanted = (panel for panel in panels if not _is_set_in(panel, request.picture))
        sketches = {panel.id: sketch for panel in wanted if (sketch := self._sketch_of(panel))}
        # A photo that is already in use keeps the horizon that the user gave it.
        used = filter(None, (location_in(panel.frame.background) for panel in (*panels[:1], *board.panels)))
        known = next((location for location in used if location.digest == request.picture.digest), None)
        work = partial(_placed, request.picture, known, sketches, media, board.aspect)
        self._tasks.run(work, partial(self._put, request, panels), partial(self._fail, request))

    def _put(self, request: _Request, before: list[Panel], placed: dict[str, StageRecipe]) -> None:
        if request is not self._request:
            return
        self._request, shown = None, {panel.id: panel.frame.background for panel in before}

        def put(panel: Panel) -> Panel:
            if panel.locked and panel.frame.background != shown[panel.id]:
                return panel  # The user has worked on it meanwhile.
            return replace(panel.with_background(placed[panel.id]), locked=True, weak=False)

        self.told.emit("", None)
        self._document.edit(_NAME, edits.update(self._document.board, placed, put), request)

    def _fail(self, request: _Request, error: StoryboarderError) -> None:
        if request is self._request:
            self._request = None
            self._document.refused.emit(error)

    def _give_up(self) -> None:
        if self._request:
            self._request = None
            self.told.emit("", None)


def _is_set_in(panel: Panel, picture: Picture) -> bool:
    location = location_in(panel.frame.background)
    return location is not None and location.digest == picture.digest


def _placed(
    picture: Picture, known: Location | None, sketches: dict[str, StageRecipe], media: MediaStore, aspect: float
) -> dict[str, StageRecipe]:
    if reason := why_unavailable():
        raise StoryboarderError(f"People can be put in a picture only on the 3-D stage. {reason}")
    if not sketches:
        raise StoryboarderError(
            "There is no sketch to take the people from; choose Sketch as the panel's source first."
        )
    location = known or survey_photo(picture, media, next(iter(sketches.values())).staging)
    return {panel: recipe_of(on_location(one.staging, location, aspect), aspect) for panel, one in sketches.items()}
