"""The selected panel's details."""

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QDoubleSpinBox, QHBoxLayout, QVBoxLayout, QWidget

from storyboarder.board import edits
from storyboarder.board.model import LONGEST, SHORTEST
from storyboarder.ui.document import Document
from storyboarder.ui.editor import BoardUndoKeys, TextField
from storyboarder.ui.theme import label


class Inspector(QWidget):
    def __init__(self, document: Document):
        super().__init__()
        self._document = document
        self._heading = label(role="heading")
        self.duration = QDoubleSpinBox(suffix=" s", decimals=1, minimum=SHORTEST, maximum=LONGEST, singleStep=0.5)
        self.duration.setAccessibleName("Duration")
        self.duration.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.duration.installEventFilter(BoardUndoKeys(self))
        self.notes = TextField("Notes", "Notes for the crew")
        self.notes.setMinimumHeight(40)

        timing = QHBoxLayout()
        timing.addWidget(label("Duration"), 1)
        timing.addWidget(self.duration)
        column = QVBoxLayout(self)
        column.setContentsMargins(12, 10, 12, 12)
        column.setSpacing(6)
        column.addWidget(self._heading)
        column.addLayout(timing)
        column.addWidget(self.notes, 1)

        self.duration.valueChanged.connect(self._set_duration)
        self.notes.typed.connect(self._set_notes)
        document.changed.connect(self._refresh)
        document.selected.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        shot = self._document.shot
        self.setEnabled(shot is not None)
        self._heading.setText(f"PANEL {shot.number} OF {len(self._document.board.panels)}" if shot else "PANEL")
        self.notes.show_text(shot.panel.notes if shot else "")
        with QSignalBlocker(self.duration):
            if shot is None:
                self.duration.setValue(SHORTEST)
                self.duration.clear()
            elif shot.duration != self.duration.value() or not self.duration.hasFocus():
                self.duration.setValue(shot.duration)

    def _set_duration(self, seconds: float) -> None:
        if shot := self._document.shot:
            board = edits.set_duration(self._document.board, shot.panel.id, seconds)
            self._document.edit("Duration", board, run=("duration", shot.panel.id))

    def _set_notes(self, notes: str, run: int) -> None:
        if shot := self._document.shot:
            board = edits.set_notes(self._document.board, shot.panel.id, notes)
            self._document.edit("Notes", board, run=("notes", shot.panel.id, run))
