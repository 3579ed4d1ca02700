"""A field for a number of the board's."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QDoubleSpinBox

from storyboarder.ui.widgets.fields import BoardUndoKeys


class NumberField(QDoubleSpinBox):
    """`on_change` hears only the user, once they have finished typing."""

    def __init__(self, name: str, unit: str, limits: tuple[float, float], on_change: Callable[[float], None]):
        super().__init__(suffix=f" {unit}", decimals=1, singleStep=0.1 if unit == "s" else 1)
        self.setKeyboardTracking(False)
        self.setAccessibleName(name)
        self.setRange(*limits)
        self.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.setFixedWidth(62)
        self.installEventFilter(BoardUndoKeys(self))
        self.valueChanged.connect(on_change)

    def show_value(self, value: float) -> None:
        if round(value, 1) != self.value():  # Otherwise the user may be typing in it.
            with QSignalBlocker(self):
                self.setValue(value)
