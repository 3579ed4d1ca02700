"""The Frame pane: where the current panel's frame is from, how its alternatives are found, and its crop."""

import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePath

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QGridLayout, QHBoxLayout, QMenu, QPushButton, QSizePolicy, QToolButton, QWidget

from storyboarder.board import edits
from storyboarder.board.frame import Background, Picture, sketch_in
from storyboarder.board.framing import MAX_ZOOM
from storyboarder.board.recipes import StageRecipe
from storyboarder.board.source_info import SOURCES, source_named
from storyboarder.ui.document import Document
from storyboarder.ui.theme import label, tooltip
from storyboarder.ui.viewer.viewer import Viewer
from storyboarder.ui.views.tile import LOCK_HINT
from storyboarder.ui.widgets.choice import Choice
from storyboarder.ui.widgets.fields import LineField
from storyboarder.ui.widgets.slider import Slider

_ZOOM_STEPS = 16  # The slider's steps for each doubling.


class FramePane(QWidget):
    """Has the controls for the current panel's source, lock, search words and crop."""

    def __init__(self, document: Document, viewer: Viewer, actions: Mapping[str, QAction], moves: QMenu):
        """`actions` are the menus' own, by id."""
        super().__init__()
        self._document, self._viewer, self._actions = document, viewer, actions
        self._origin = label(role="soft")
        self._origin.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.source = Choice("This frame from", {source.name: source.label for source in SOURCES}, document.take_from)
        self.lock = QCheckBox("Locked")
        self.lock.setToolTip(LOCK_HINT)
        self.search = LineField("Search text", "Search for other words", 500)
        self.search.setToolTip("This panel's frames are found from these words. The caption stays as it is")
        self.like = QPushButton()
        self.zoom = Slider("Zoom", -2 * _ZOOM_STEPS, _step_of(MAX_ZOOM), self._set_zoom)
        self._move = QPushButton("Camera Move")
        self._move.setMenu(moves)
        crop = QWidget()
        row = QHBoxLayout(crop)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(2)
        row.addWidget(label("Zoom  ", "soft"))
        row.addWidget(self.zoom, 1)
        for action in (actions["flip"], actions["reset_crop"]):
            row.addWidget(button := QToolButton())
            button.setDefaultAction(action)

        grid = QGridLayout(self)
        grid.setContentsMargins(12, 6, 6, 6)
        grid.setSpacing(5)
        rows: list[list[QWidget]] = [
            [self._origin],
            [self.source, self.lock],
            [self.search],
            [self.like],
            [crop],
            [self._move],
        ]
        for line, widgets in enumerate(rows):
            for column, widget in enumerate(widgets):
                grid.addWidget(widget, line, column, 1, 2 // len(widgets))
        grid.setRowStretch(len(rows), 1)

        self.lock.clicked.connect(document.toggle_lock)
        self.search.typed.connect(self._set_search)
        self.like.clicked.connect(lambda: self._like_command.trigger())
        for command in (actions["more_like"], actions["back_to_words"]):  # They may be updated after this pane is.
            command.enabledChanged.connect(lambda _: self._refresh())
        document.changed.connect(self._refresh)
        document.selected.connect(self._refresh)
        self._refresh()

    @property
    def _like_command(self) -> QAction:
        entry = self._document.entry
        return self._actions["back_to_words"] if entry and entry.panel.like else self._actions["more_like"]

    def _refresh(self) -> None:
        entry = self._document.entry
        panel = entry.panel if entry else None
        background = panel.frame.background if panel else None
        self.setEnabled(panel is not None)
        self._origin.setText(_origin_of(background))
        self._origin.setToolTip(tooltip(background.path or "" if isinstance(background, Picture) else ""))
        self.source.show_value(panel and self._document.board.source_of(panel).name)
        self.lock.setChecked(bool(panel and panel.locked))
        self.search.show_text(panel.search if panel else "")
        self.zoom.setEnabled(background is not None)
        self.zoom.show_value(_step_of(panel.framing.zoom) if panel and panel.framing else 0)
        self.like.setText(self._like_command.iconText())
        self.like.setEnabled(self._like_command.isEnabled())

    def _set_zoom(self, step: int, run: object) -> None:
        if (panel := self._document.panel) and (plate := self._viewer.plate):
            zoom = round(max(plate.least_zoom, 2 ** (step / _ZOOM_STEPS)), 4)
            self._document.work_on("Crop", run, framing=replace(panel.framing or plate.home, zoom=zoom))

    def _set_search(self, words: str, run: int) -> None:
        if entry := self._document.entry:
            board = edits.change(self._document.board, [entry.panel.id], search=words if words.strip() else "")
            self._document.edit("Search Text", board, run=("search", entry.panel.id, run))


def _step_of(zoom: float) -> int:
    return round(math.log2(zoom) * _ZOOM_STEPS)


def _origin_of(background: Background | None) -> str:
    if isinstance(background, StageRecipe):
        return f"{'On location' if background.staging.location else 'Sketch'}, {background.size}"
    if sketch := sketch_in(background):
        return f"Sketch, {sketch.camera.size}"
    if not isinstance(background, Picture):
        return "No frame"
    if source_named(background.source).uses_generator:
        return "Generated frame"
    return PurePath(background.path).name if background.path else "Pasted picture"
