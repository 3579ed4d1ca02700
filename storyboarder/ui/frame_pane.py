"""The selected panel's frame: where it is from, and how its alternatives are sought."""

from pathlib import PurePath

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QGridLayout, QPushButton, QSizePolicy, QWidget

from storyboarder.board import seeking
from storyboarder.board.model import Frame, Picture
from storyboarder.stage.sketch import sketch_in
from storyboarder.ui.card import LOCK_HINT
from storyboarder.ui.choice import Choice
from storyboarder.ui.document import Document
from storyboarder.ui.editor import LineField
from storyboarder.ui.source_pane import SOURCE_NAMES
from storyboarder.ui.theme import label, tooltip


class FramePane(QWidget):
    def __init__(self, document: Document, more_like: QAction, back_to_words: QAction):
        super().__init__()
        self._document, self._more_like, self._back_to_words = document, more_like, back_to_words
        self._origin = label(role="soft")
        self._origin.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.source = Choice("This frame from", SOURCE_NAMES, document.take_from)
        self.lock = QCheckBox("Locked")
        self.lock.setToolTip(LOCK_HINT)
        self.search = LineField("Search text", "Search for other words", 500)
        self.search.setToolTip("Frames are sought for these words. The caption stays as it is")
        self.like = QPushButton()

        grid = QGridLayout(self)
        grid.setContentsMargins(12, 6, 6, 6)
        grid.setSpacing(5)
        rows: list[list[QWidget]] = [[self._origin], [self.source, self.lock], [self.search], [self.like]]
        for row, widgets in enumerate(rows):
            for column, widget in enumerate(widgets):
                grid.addWidget(widget, row, column, 1, 2 // len(widgets))
        grid.setRowStretch(len(rows), 1)

        self.lock.clicked.connect(document.toggle_lock)
        self.search.typed.connect(self._set_search)
        self.like.clicked.connect(lambda: self._like_command.trigger())
        document.changed.connect(self._refresh)
        document.selected.connect(self._refresh)
        self._refresh()

    @property
    def _like_command(self) -> QAction:
        shot = self._document.shot
        return self._back_to_words if shot and shot.panel.like else self._more_like

    def _refresh(self) -> None:
        shot = self._document.shot
        panel = shot.panel if shot else None
        frame = panel.frame if panel else None
        self.setEnabled(panel is not None)
        self._origin.setText(_origin_of(frame))
        self._origin.setToolTip(tooltip(frame.path or "" if isinstance(frame, Picture) else ""))
        self.source.show_value(panel and self._document.board.source_of(panel))
        self.lock.setChecked(bool(panel and panel.locked))
        self.search.show_text(panel.search if panel else "")
        self.like.setText(self._like_command.iconText())
        self.like.setEnabled(self._like_command.isEnabled())

    def _set_search(self, words: str, run: int) -> None:
        if shot := self._document.shot:
            board = seeking.set_search(self._document.board, shot.panel.id, words if words.strip() else "")
            self._document.edit("Search Text", board, run=("search", shot.panel.id, run))


def _origin_of(frame: Frame | None) -> str:
    if sketch := sketch_in(frame):
        return f"Sketch, {sketch.camera.size}"
    if not isinstance(frame, Picture):
        return "No frame"
    if frame.source == "storygan":
        return "Generated thumbnail"
    return PurePath(frame.path).name if frame.path else "Pasted picture"
