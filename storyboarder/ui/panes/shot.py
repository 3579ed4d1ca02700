"""The selected shots' numbers, details, timing and notes."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QGridLayout, QHBoxLayout, QWidget

from storyboarder.board import edits
from storyboarder.board.panel import LONGEST, MAX_NUMBER, SHORTEST
from storyboarder.board.recipes import StageRecipe
from storyboarder.board.shot import MAX_TERM, USUAL_TEXTS, Shot
from storyboarder.directing.reframing import reframe
from storyboarder.directing.shooting import recipe_of
from storyboarder.stage.staging import Staging
from storyboarder.ui.controllers.stage_editor import StageEdit, StageEditor
from storyboarder.ui.document import Document
from storyboarder.ui.theme import label
from storyboarder.ui.widgets.fields import BoardUndoKeys, LineField, TextField
from storyboarder.ui.widgets.layout import tabbed


class ShotPane(QWidget):
    """Edits the number, duration, shot and notes of the selected panels."""

    def __init__(self, document: Document, stage_editor: StageEditor):
        super().__init__()
        self._document, self._stage_editor = document, stage_editor
        self._heading = label(role="heading")
        self.number = LineField("Shot number", "", MAX_NUMBER)
        self.number.setToolTip("A number that you type, such as 4A, stays when other shots come and go")
        self.duration = QDoubleSpinBox(suffix=" s", decimals=1, minimum=SHORTEST, maximum=LONGEST, singleStep=0.5)
        self.duration.setAccessibleName("Duration")
        self.duration.setToolTip("Duration: guessed from the text until you set it")
        self.duration.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.duration.installEventFilter(BoardUndoKeys(self))
        self.terms = {name: self._term(name, usual) for name, usual in USUAL_TEXTS.items()}
        self.notes = TextField("Notes", "Notes for the crew")
        self.client_notes = TextField("Notes for the client", "Notes for the client")
        self.note_tabs = tabbed("Whom the notes are for", {"CREW": self.notes, "CLIENT": self.client_notes})
        self.note_tabs.setTabToolTip(0, "The client's PDF and the review page never show these")
        for notes in (self.notes, self.client_notes):
            notes.setMinimumHeight(30)

        grid = QGridLayout(self)
        grid.setContentsMargins(10, 10, 12, 10)
        grid.setSpacing(5)
        grid.addWidget(self._heading, 0, 0, 1, 2)
        for column, (name, field) in enumerate((("No.", self.number), ("Time", self.duration))):
            row = QHBoxLayout()
            row.addWidget(label(name, "soft"))
            row.addWidget(field, 1)
            field.setMinimumWidth(50)
            grid.addLayout(row, 1, column)
            grid.setColumnStretch(column, 1)
        for index, term in enumerate(self.terms.values()):
            grid.addWidget(term, 2 + index // 2, index % 2)
        grid.addWidget(self.note_tabs, 4, 0, 1, 2)
        grid.setRowStretch(4, 1)

        self.number.editingFinished.connect(self._set_number)
        self.duration.valueChanged.connect(lambda seconds: document.change("Duration", "duration", duration=seconds))
        self.notes.typed.connect(partial(self._set_notes, "notes"))
        self.client_notes.typed.connect(partial(self._set_notes, "client_notes"))
        document.changed.connect(self._refresh)
        document.selected.connect(self._refresh)
        self._numbered = ("", "")  # The panel whose number the field shows, and that number.
        self._refresh()

    def _term(self, name: str, usual: list[str]) -> QComboBox:
        """A field that lists the usual terms, and takes any other that is typed."""
        box = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert, maxVisibleItems=20)
        field = LineField(name.capitalize(), name.capitalize(), MAX_TERM)
        box.setAccessibleName(name.capitalize())
        box.setToolTip(name.capitalize())
        box.setLineEdit(field)
        box.setCompleter(None)  # type: ignore[arg-type]
        box.installEventFilter(BoardUndoKeys(box))
        box.addItems(usual)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setMinimumContentsLength(4)
        box.view().setMinimumWidth(150)
        field.typed.connect(partial(self._set_term, name))
        box.textActivated.connect(partial(self._set_term, name))
        return box

    def _refresh(self) -> None:
        document, entry = self._document, self._document.entry
        self.setEnabled(entry is not None)
        if document.others:
            self._heading.setText(f"{len(document.selection):,} SHOTS SELECTED")
        else:
            self._heading.setText(
                f"SHOT · {document.index + 1:,} OF {len(document.board.panels):,}" if entry else "SHOT"
            )
        for field in (self.number, self.note_tabs):
            field.setEnabled(not document.others)
        numbered = (entry.panel.id, entry.number) if entry else ("", "")
        if numbered != self._numbered:  # Otherwise the user may be typing one.
            self._numbered = numbered
            self.number.show_text(numbered[1])
        for name, box in self.terms.items():
            term = getattr(entry.panel.shot, name).text if entry else ""
            measured = getattr(entry.panel.details, name).text if entry and not document.others else ""
            if line := box.lineEdit():
                line.setPlaceholderText(measured if measured and not term else name.capitalize())
            if isinstance(line, LineField) and term != line.text():
                box.setCurrentIndex(box.findText(term))
                line.show_text(term)
                line.setCursorPosition(0)
        self.notes.show_text(entry.panel.notes if entry else "")
        self.client_notes.show_text(entry.panel.client_notes if entry else "")
        for tab, (name, notes) in enumerate((("CREW", self.notes), ("CLIENT", self.client_notes))):
            self.note_tabs.setTabText(tab, f"{name} •" if notes.text() else name)
        with QSignalBlocker(self.duration):
            if entry is None:
                self.duration.setValue(SHORTEST)
                self.duration.clear()
            elif entry.duration != self.duration.value() or not self.duration.hasFocus():
                self.duration.setValue(entry.duration)

    def _set_number(self) -> None:
        panel_id, number = self._numbered
        if panel_id and self.number.text() != number:
            self._document.attempt("Shot Number", edits.set_number, panel_id, self.number.text())
            self.number.show_text(self._numbered[1])

    def _set_term(self, name: str, term: str, run: int | None = None) -> None:
        """An unlocked sketch is shot again by its source. A locked one is reframed, in the same undo step."""
        before, selection = self._document.board, self._document.selection
        board, step = edits.describe_shots(before, selection, **{name: term}), (name, selection, run or object())
        self._document.edit(name.capitalize(), board, step)
        for was, panel in zip(before.panels, board.panels, strict=True):
            is_staged = panel.locked and isinstance(panel.frame.background, StageRecipe)
            if is_staged and panel.shot.values != was.shot.values:
                change = partial(_reframed, was.shot, panel.shot, board.aspect)
                self._stage_editor.edit(StageEdit(name.capitalize(), change, step), panel.id)

    def _set_notes(self, field: str, notes: str, run: int) -> None:
        self._document.change("Notes", (field, run), **{field: notes})


def _reframed(before: Shot, after: Shot, aspect: float, staging: Staging) -> Staging:
    return reframe(recipe_of(staging, aspect), before, after, aspect).staging
