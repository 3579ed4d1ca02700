"""Puts the pictures that the user chooses, drops or pastes on panels."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QImage

from storyboarder.board import edits, request_edits
from storyboarder.board.frame import Background, Picture, location_in
from storyboarder.board.panel import Panel
from storyboarder.board.recipes import StageRecipe
from storyboarder.directing.locations import on_location
from storyboarder.library.copies import import_picture
from storyboarder.painting.pixels import as_png
from storyboarder.progress import counted
from storyboarder.ui.background.tasks import Tasks
from storyboarder.ui.controllers.stage_editor import StageEdit
from storyboarder.ui.document import Document
from storyboarder.ui.drag_data import background_in, has_pictures, picture_files, sound_files

_CHOOSE = "Choose Frame"


class FramePlacer(QObject):
    """Puts the user's own choice on a panel, which locks it and pulls its neighbours towards it."""

    told = Signal(str)
    covered = Signal(str, StageRecipe)  # A picture has replaced this sketch, on the panel with this id.
    sounds_dropped = Signal(int, list)  # It carries a panel's index, and the files' paths.
    chosen = Signal(list)  # The ids of the panels that have just been given a frame.
    restaged = Signal(StageEdit)  # For the sketch that has just been chosen.

    def __init__(self, document: Document, tasks: Tasks, parent: QObject):
        super().__init__(parent)
        self._document = document
        self._tasks = tasks

    def choose(self, index: int, background: Background | None) -> None:
        panel = self._document.board.panels[index]
        board = edits.choose(self._document.board, panel.id, background)
        if isinstance(background, Picture):
            board = request_edits.pull_neighbours(board, [panel.id])
        self._document.select(index)
        self._document.edit(_CHOOSE, board, run := object())
        is_other_take = isinstance(background, StageRecipe) and background in (a.background for a in panel.alternatives)
        if isinstance(background, Picture):
            self._announce_covered(panel)
        elif is_other_take and (location := location_in(panel.frame.background)):
            # A source's alternatives are on the set, but the scene is still played in the photo.
            self.restaged.emit(StageEdit(_CHOOSE, partial(on_location, location=location, aspect=board.aspect), run))
        self.chosen.emit([panel.id])

    def drop(self, index: int, data: QMimeData) -> None:
        if sounds := sound_files(data):
            self.sounds_dropped.emit(index, sounds)
        if not has_pictures(data):
            if not sounds:
                self.told.emit("There is no picture to paste; copy one, or its file, first.")
        elif index >= len(self._document.board.panels):
            self.told.emit("Write a sentence first, then drop the picture on its panel.")
        elif background := background_in(data):
            self.choose(index, background)
        else:
            self.import_pictures(index, picture_files(data) or [QImage(data.imageData())])

    def import_pictures(self, index: int, pictures: Sequence[Path | QImage]) -> None:
        """Several pictures fill this panel and those after it, as one step."""
        document, media = self._document, self._document.media
        panels = document.board.panels[index : index + len(pictures)]
        document.select(index)

        def read() -> list[Background]:
            sources = (as_png(p) if isinstance(p, QImage) else p for p in pictures[: len(panels)])
            return [import_picture(source, media) for source in sources]

        def put(backgrounds: list[Background]) -> None:
            if document.media is not media:
                return  # Another board has been opened.
            board = document.board
            for panel, background in zip(panels, backgrounds, strict=True):
                board = edits.choose(board, panel.id, background)
            document.edit("Place Picture", request_edits.pull_neighbours(board, [panel.id for panel in panels]))
            if len(pictures) == 1:
                self._announce_covered(panels[0])
            self.chosen.emit([panel.id for panel in panels])
            if spare := len(pictures) - len(panels):
                self.told.emit(f"{counted(spare, 'picture')} had no panel to go on; write more sentences for them.")

        self._tasks.run(read, put)

    def _announce_covered(self, before: Panel) -> None:
        if isinstance(before.frame.background, StageRecipe):
            self.covered.emit(before.id, before.frame.background)
