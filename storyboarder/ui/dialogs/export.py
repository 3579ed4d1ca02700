"""The Export dialog: what to make, its choices, and a live preview."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFormLayout,
    QGridLayout,
    QHBoxLayout,
    QListWidget,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from storyboarder.export.job import Job
from storyboarder.ui.dialogs.buttons import DialogButtons
from storyboarder.ui.dialogs.export_kinds import FIELD_NAMES, KINDS, LISTS, SWITCHES, Kind
from storyboarder.ui.dialogs.export_preview import Preview
from storyboarder.ui.theme import label
from storyboarder.ui.widgets.choice import Choice


class ExportDialog(QDialog):
    """Lets the user pick a kind of export and its options. The caller reads `kind` and `options` afterwards."""

    def __init__(self, job: Job, kind: Kind, parent: QWidget):
        super().__init__(parent)
        self.setWindowTitle("Export")
        self.kind, self.options = kind, kind.recall()
        self.kinds, self.preview = QListWidget(), Preview(job)
        self.lists = {
            name: Choice(title, values, partial(self._choose, name)) for name, (title, values) in LISTS.items()
        }
        self.switches = {name: QCheckBox(title) for name, title in SWITCHES.items()}
        self.fields = {name: QCheckBox(title) for name, title in FIELD_NAMES.items()}
        self._name, self._about = label(role="large"), label(role="soft")
        self.paperwork = QPushButton("Logo, Credits and Watermark…", autoDefault=False)
        self._has_revisions = bool(job.board.revisions)
        self._form, self._ticks = QFormLayout(), QWidget()
        self._lay_out()
        for name, switch in self.switches.items():
            switch.clicked[bool].connect(partial(self._choose, name))  # type: ignore[index]
        for tick in self.fields.values():
            tick.clicked.connect(self._choose_fields)
        self.kinds.currentRowChanged.connect(lambda row: self._show_kind(KINDS[row]))
        self.kinds.setCurrentRow(KINDS.index(kind))
        self.finished.connect(self.preview.stop)

    def _lay_out(self) -> None:
        self.kinds.setAccessibleName("What to export")
        self.kinds.addItems([kind.name for kind in KINDS])
        self.kinds.setSpacing(2)
        self.kinds.setFixedWidth(150)
        self._about.setWordWrap(True)
        for name, choice in self.lists.items():
            self._form.addRow(LISTS[name][0], choice)
        for switch in self.switches.values():
            self._form.addRow(switch)
        ticks = QGridLayout(self._ticks)
        ticks.setContentsMargins(0, 8, 0, 0)
        ticks.addWidget(label("PRINT", "heading"), 0, 0)
        for index, tick in enumerate(self.fields.values()):
            ticks.addWidget(tick, 1 + index % 5, index // 5)
        self._form.addRow(self._ticks)

        buttons = DialogButtons(self, "Export…")
        side = QWidget()
        side.setFixedWidth(244)
        column = QVBoxLayout(side)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self._name)
        column.addWidget(self._about)
        column.addSpacing(8)
        column.addLayout(self._form)
        column.addStretch()
        column.addWidget(self.paperwork)
        column.addWidget(buttons)
        row = QHBoxLayout(self)
        row.setSpacing(14)
        for part in (self.kinds, self.preview, side):
            row.addWidget(part, stretch=1 if part is self.preview else 0)
        self.resize(QSize(1180, 640).boundedTo(self.screen().availableSize() * 0.92))

    def _show_kind(self, kind: Kind) -> None:
        self.kind, self.options = kind, kind.recall()
        self._name.setText(kind.name)
        self._about.setText(kind.about)
        for name, control in {**self.lists, **self.switches, "fields": self._ticks}.items():
            self._form.setRowVisible(control, name in kind.choices and (name != "marks" or self._has_revisions))
        for name, choice in self.lists.items():
            choice.show_value(getattr(self.options, name))
        for name, switch in self.switches.items():
            switch.setChecked(bool(getattr(self.options, name)))
        for name, tick in self.fields.items():
            tick.setChecked(name in self.options.fields)
        self.fields["page"].setVisible(kind.suffix == ".pdf")
        self.paperwork.setVisible(kind.family not in ("timeline", "list"))
        self.preview.show_export(kind, self.options)

    def _choose(self, name: str, value: Any) -> None:
        self.options = replace(self.options, **{name: value})
        self.kind.remember(name, value)
        self.preview.show_export(self.kind, self.options)

    def _choose_fields(self) -> None:
        self._choose("fields", frozenset(name for name, tick in self.fields.items() if tick.isChecked()))
