"""The Library pane's menu for narrowing it by shot size, faces, inside or out, and time of day."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu, QWidget

from storyboarder.library.sizes import PICTURE_SIZES
from storyboarder.library.tags import TagFilter

# The labels of the values of each of the filter's fields.
_LABELS: dict[str, dict[Any, str]] = {
    "size": {size: size.title() for size in PICTURE_SIZES},
    "faces": {"none": "No Faces", "any": "With Faces", "one": "One Face", "two": "Two Faces", "group": "A Group"},
    "inside": {True: "Inside", False: "Outside"},
    "time": {"day": "Day", "night": "Night"},
}


class FilterMenu(QMenu):
    """Has a section for each tag, in which one value or none is ticked. `wanted` is the filter that they make."""

    changed = Signal()

    def __init__(self, parent: QWidget):
        super().__init__(parent)
        self.wanted = TagFilter()
        self._show_all = self.addAction("All Pictures", self._clear)
        self._show_all.setEnabled(False)
        self._groups = {tag: QActionGroup(self) for tag in _LABELS}
        for tag, group in self._groups.items():
            group.setExclusionPolicy(QActionGroup.ExclusionPolicy.ExclusiveOptional)
            group.triggered.connect(self._read)
            self.addSeparator()
            for text in _LABELS[tag].values():
                group.addAction(self.addAction(text)).setCheckable(True)

    @property
    def summary(self) -> str:
        ticked = [action.text().lower() for action in self.actions() if action.isChecked()]
        return f"Only: {', '.join(ticked)}" if ticked else ""

    def _clear(self) -> None:
        for action in self.actions():
            action.setChecked(False)
        self._read()

    def _read(self) -> None:
        ticked = {
            tag: value
            for tag, group in self._groups.items()
            for value, action in zip(_LABELS[tag], group.actions(), strict=True)
            if action.isChecked()
        }
        self.wanted = TagFilter(**ticked)
        self._show_all.setEnabled(bool(ticked))
        self.changed.emit()
