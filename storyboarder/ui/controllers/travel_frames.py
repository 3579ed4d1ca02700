"""The frames of a camera move on the stage, drawn as playback asks for them."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from storyboarder.board.model import Board, Look
from storyboarder.board.recipes import StageRecipe
from storyboarder.errors import StoryboarderError
from storyboarder.render.plates import Plate, load_travel_plate
from storyboarder.storage.media import MediaStore
from storyboarder.ui.background.tasks import Tasks

_LONGEST = 960  # The most pixels on a frame's longer side. A draft has no more detail than that.


class _Shot(NamedTuple):
    """All that a frame depends on, but for the moment."""

    recipe: StageRecipe
    media: MediaStore
    width: int
    aspect: float
    look: Look


class TravelFrames(QObject):
    """Draws one frame at a time, always the latest asked for, so a slow machine drops frames and keeps time."""

    loaded = Signal()

    def __init__(self, parent: QObject):
        super().__init__(parent)
        self._tasks = Tasks(self)
        self._latest: tuple[_Shot, float, Plate] | None = None
        self._undrawable: _Shot | None = None

    @property
    def is_loading(self) -> bool:
        return bool(self._tasks.pending)

    def plate(self, board: Board, media: MediaStore, recipe: StageRecipe, width: float, moment: float) -> Plate | None:
        """The newest frame of this move. With None, its two stills have to stand for it."""
        shot = _Shot(recipe, media, round(min(width, _LONGEST * min(1, board.aspect))), board.aspect, board.look)
        if moment == 0:
            self._latest = None
        latest = self._latest if self._latest and self._latest[0] == shot else None
        if not (self._tasks.pending or moment == 0 or shot == self._undrawable or (latest and latest[1] == moment)):
            work = partial(load_travel_plate, *shot, moment, "draft")
            self._tasks.run(work, partial(self._store, shot, moment), partial(self._give_up, shot))
        return latest[2] if latest else None

    def close(self) -> None:
        self._tasks.close()

    def _store(self, shot: _Shot, moment: float, plate: Plate) -> None:
        self._latest = shot, moment, plate
        self.loaded.emit()

    def _give_up(self, shot: _Shot, _: StoryboarderError) -> None:
        self._undrawable, self._latest = shot, None
        self.loaded.emit()
