"""Where the whole board's frames come from, and the settings of that source."""

from dataclasses import replace
from pathlib import PurePath

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from storyboarder.board.source_info import NO_SOURCE, SOURCES, source_named
from storyboarder.ui.controllers.draft_scheduler import DraftScheduler
from storyboarder.ui.document import Document
from storyboarder.ui.theme import label
from storyboarder.ui.widgets.choice import Choice
from storyboarder.ui.widgets.slider import Slider

_STEPS = 10


class SourcePane(QWidget):
    """Sits under the story, and shows only the settings that the sources in use read."""

    def __init__(self, document: Document, scheduler: DraftScheduler, new_takes: QAction):
        super().__init__()
        self._document = document
        self.source = Choice(
            "Frames from", {source.name: source.label for source in (*SOURCES, NO_SOURCE)}, scheduler.set_source
        )
        self.continuity = Slider("Continuity", 0, _STEPS, self._set_continuity)
        self.continuity.setToolTip("How strongly the frames are drawn to one another")
        self.caveat = label(role="hint")
        self.caveat.setWordWrap(True)
        self._takes = QPushButton(new_takes.iconText())
        self._takes.clicked.connect(new_takes.trigger)

        self._library = QWidget()
        rows = QVBoxLayout(self._library)
        rows.setContentsMargins(0, 0, 0, 0)
        rows.setSpacing(0)
        rows.addLayout(_pair(label("Continuity"), self.continuity))
        ends = QHBoxLayout()
        ends.addWidget(label("Each sentence alone", "hint"), 1)
        ends.addWidget(label("Same place, same people", "hint"))
        rows.addLayout(ends)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(_pair(label("Frames from"), self.source))
        for widget in (self._library, self.caveat, self._takes):
            column.addWidget(widget)
        document.changed.connect(self._refresh)
        self._refresh()

    def _set_continuity(self, step: int, run: object) -> None:
        self._document.edit("Continuity", replace(self._document.board, continuity=step / _STEPS), run)

    def _refresh(self) -> None:
        board = self._document.board
        sources = [source_named(name) for name in {board.source, *(panel.source for panel in board.panels)} if name]
        self.source.show_value(board.source)
        self.continuity.show_value(round(board.continuity * _STEPS))
        self._library.setVisible(any(source.searches_library for source in sources))
        self.caveat.setText(_caveat(board.generator))
        for widget in (self.caveat, self._takes):
            widget.setVisible(any(source.uses_generator for source in sources))


def _pair(name: QWidget, control: QWidget) -> QHBoxLayout:
    row = QHBoxLayout()
    row.addWidget(name, 2)
    row.addWidget(control, 3)
    return row


def _caveat(generator: str | None) -> str:
    if generator:
        return f"StoryGAN frames show only the world that {PurePath(generator).name[:40]} was trained on."
    return "StoryGAN paints flat cartoons of up to two people and a prop. To place people and the camera, use sketches."
