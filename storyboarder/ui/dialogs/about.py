"""The dialog that says which version this is, and where it keeps things."""

import platform
from contextlib import suppress
from importlib.metadata import version

from PySide6.QtCore import Qt, qVersion
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QVBoxLayout, QWidget

from storyboarder.errors import StoryboarderError
from storyboarder.paths import home
from storyboarder.ui.log import log_folder
from storyboarder.ui.theme import label


class AboutDialog(QDialog):
    """Its details can be selected, to paste into a report of a fault."""

    def __init__(self, parent: QWidget):
        super().__init__(parent)
        self.setWindowTitle("About Storyboarder")
        lines = [f"Python {platform.python_version()}, Qt {qVersion()} (LGPL 3), {platform.platform(terse=True)}"]
        with suppress(StoryboarderError):
            lines += [f"Models, backups and settings: {home()}", f"Log: {log_folder()}"]
        self.heading = label(f"Storyboarder {version('storyboarder')}", "large")
        self.details = label("\n".join(lines), "soft")
        self.details.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.setSpacing(12)
        summary = label("Type a story, get a storyboard. Your stories and pictures stay on this computer.")
        for widget in (self.heading, summary, self.details, buttons):
            column.addWidget(widget)
