"""The Library pane's lists for narrowing it by shot size, faces, time of day, and inside or out."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from storyboarder.library.sizes import PICTURE_SIZES
from storyboarder.library.tags import TagFilter
from storyboarder.ui.widgets.choice import Choice

_SIZES = {None: "Any shot size"} | {size: size.capitalize() for size in PICTURE_SIZES}
_FACES = {
    None: "Faces or not",
    "none": "No faces",
    "any": "With faces",
    "one": "One face",
    "two": "Two faces",
    "group": "Three or more",
}
_TIMES = {None: "Day or night", "day": "Day", "night": "Night"}
_SIDES = {None: "Inside or out", True: "Inside", False: "Outside"}


class Filters(QWidget):
    """Holds the filter that the user has chosen, as `wanted`."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.wanted = TagFilter()
        self.sizes = Choice("Shot size", _SIZES, partial(self._choose, "size"))
        self.faces = Choice("Faces", _FACES, partial(self._choose, "faces"))
        self.sides = Choice("Inside or outside", _SIDES, partial(self._choose, "inside"))
        self.times = Choice("Time of day", _TIMES, partial(self._choose, "time"))
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        for number, choice in enumerate((self.sizes, self.faces, self.sides, self.times)):
            grid.addWidget(choice, *divmod(number, 2))

    def _choose(self, tag: str, value: Any) -> None:
        self.wanted = replace(self.wanted, **{tag: value})
        self.changed.emit()
