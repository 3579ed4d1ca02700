"""The dialog that chooses the library's picture model, and states the cost first."""

from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QRadioButton, QVBoxLayout, QWidget

from storyboarder.inference.model_setting import ModelSize
from storyboarder.library.large.cost import Cost, in_bytes
from storyboarder.ui.dialogs.buttons import DialogButtons
from storyboarder.ui.theme import label

_WIDTH, _INDENT = 560, 24  # pixels


class PictureModelDialog(QDialog):
    """The caller reads `size_chosen` and `deletes_files` afterwards."""

    def __init__(self, current: ModelSize | None, cost: Cost, parent: QWidget):
        super().__init__(parent)
        self.setWindowTitle("Picture Model")
        self.setFixedWidth(_WIDTH)
        self._cost = cost
        self.base = QRadioButton("Base: quick on any computer")
        self.large = QRadioButton(
            "Large: finds the right picture more often" + (" (suggested for your GPU)" if cost.has_gpu else "")
        )
        self.delete = QCheckBox(f"Delete the large model's files, to free {in_bytes(cost.stored)}")
        self.costs = QWidget()
        form = QFormLayout(self.costs)
        form.setContentsMargins(_INDENT, 0, 0, 8)
        for kind, amount in cost.rows():
            form.addRow(label(kind, role="soft"), label(amount))
        self.note = label(role="soft")
        self.note.setWordWrap(True)
        self.note.setMinimumHeight(2 * self.note.fontMetrics().lineSpacing())
        self.buttons = DialogButtons(self, "")
        column = QVBoxLayout(self)
        for widget in (self.base, self.large, self.costs, self.note, self.delete, self.buttons):
            column.addWidget(widget)
        self.delete.setVisible(cost.stored > 0)
        (self.large if current == "large" else self.base).setChecked(True)
        self.large.toggled.connect(self._show_choice)
        self._show_choice()

    @property
    def size_chosen(self) -> ModelSize:
        return "large" if self.large.isChecked() else "base"

    @property
    def deletes_files(self) -> bool:
        return self.base.isChecked() and self.delete.isChecked()

    def _show_choice(self) -> None:
        if self.base.isChecked():
            verb, note = "Use Base", "The base model's index is always kept whole, so it serves at once."
        else:
            verb = "Use Large"
            note = self._cost.shortage or (
                "The base model serves until the large one has read every picture. "
                "No frame changes until you redraft, and you can go back at any time."
            )
        self.note.setText(note)
        self.delete.setEnabled(self.base.isChecked())
        self.buttons.primary.setText(verb)
        self.buttons.primary.setEnabled(self.base.isChecked() or not self._cost.shortage)
