"""The window in which a StoryGAN model is trained on a folder of boards."""

import os
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import (
    QDialog,
    QDoubleSpinBox,
    QHBoxLayout,
    QLineEdit,
    QProgressBar,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from storyboarder.sources.storygan.training_run import CHECKPOINT, MODEL, SAMPLES, why_no_training
from storyboarder.ui import preferences
from storyboarder.ui.background.training_process import Outcome, TrainingProcess
from storyboarder.ui.dialogs.file_chooser import FileChooser
from storyboarder.ui.theme import colour, label
from storyboarder.ui.widgets.choice import Choice
from storyboarder.ui.widgets.layout import fitted


class Preset(NamedTuple):
    """A size of network, with the command's options for it."""

    label: str
    options: tuple[str, ...]


PRESETS = {
    "128x80": Preset("128x80: minutes to learn", ("--width", "16", "--batch", "4")),
    "256x144": Preset("256x144: hours without a GPU", ()),
}
_ABOUT = (
    "A model learns the look of the saved boards in a folder, from their frames and captions. It paints small, blurred "
    "thumbnails of the places and people in them, and nothing else. You can keep working while it trains."
)


class SampleSheet(QWidget):
    """Shows a run's latest sheet, as large as fits."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Sample sheet")
        self.image = QImage()

    def load(self, path: Path | None) -> None:
        self.image = QImage(str(path)) if path else QImage()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("raised"))
            if self.image.isNull():
                painter.setPen(colour("soft"))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "Samples appear here every half minute.")
            else:
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(fitted(self.rect(), self.image.width() / self.image.height()), self.image)


class TrainingDialog(QDialog):
    """Starts, stops and resumes a run. The run goes on while this is closed, and its files say how far it has got."""

    model_chosen = Signal(Path)
    ended_unseen = Signal(object, str)  # The finished model's path, or else None and why it failed.

    def __init__(self, chooser: FileChooser, parent: QWidget):
        super().__init__(parent)
        self.setWindowTitle("Train a StoryGAN Model")
        self._chooser, self.process = chooser, TrainingProcess(self)
        self.folder = QLineEdit(str(preferences.recall("training/boards") or ""), readOnly=True)
        self.folder.setPlaceholderText("A folder of saved boards")
        self.folder.setAccessibleName("Folder of boards")
        self.choose, self.run = QPushButton("Choose…"), QPushButton()
        self.use, close = QPushButton("Use for This Board"), QPushButton("Close")
        self._size = next(
            (size for size in PRESETS if size == preferences.recall("training/size")), next(iter(PRESETS))
        )
        self.sizes = Choice("Size", {size: preset.label for size, preset in PRESETS.items()}, self._set_size)
        self.sizes.setMinimumContentsLength(22)
        self.sizes.show_value(self._size)
        self.minutes = QDoubleSpinBox(suffix=" min in all", decimals=0, minimum=1, maximum=10_000)
        self.minutes.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.minutes.setValue(float(str(preferences.recall("training/minutes") or 20)))
        self.minutes.setAccessibleName("Length of the run")
        self.sheet, self.bar, self.state = SampleSheet(), QProgressBar(textVisible=False), label()
        self.state.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._lay_out(close)
        self.choose.clicked.connect(self._ask_folder)
        self.run.clicked.connect(self._start_or_stop)
        self.use.clicked.connect(self._use)
        close.clicked.connect(self.close)
        self.process.said.connect(self._show_line)
        self.process.stepped.connect(self._show_step)
        self.process.ended.connect(self._show_end)
        self._show_earlier_run()

    def _lay_out(self, close: QPushButton) -> None:
        about, settings, buttons = label(_ABOUT, "soft"), QHBoxLayout(), QHBoxLayout()
        for text in (about, self.state):
            text.setWordWrap(True)
            text.setMinimumWidth(200)  # Otherwise a long path would widen the window.
        for widget in (self.folder, self.choose, self.sizes, self.minutes):
            settings.addWidget(widget, int(widget is self.folder))
        buttons.addWidget(label("Each row of your frames is followed by the model's.", "hint"), 1)
        for button in (close, self.use, self.run):
            buttons.addWidget(button)
        self.run.setProperty("primary", True)
        self.run.setDefault(True)
        column = QVBoxLayout(self)
        column.setSpacing(10)
        column.addWidget(about)
        column.addLayout(settings)
        column.addWidget(self.sheet, 1)
        column.addWidget(self.bar)
        column.addWidget(self.state)
        column.addLayout(buttons)
        self.resize(QSize(720, 680).boundedTo(self.screen().availableSize() * 0.9))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._enable()

    @property
    def _out(self) -> Path:
        """Each size has a folder of its own, since one cannot carry on from another's checkpoint."""
        return Path(self.folder.text(), f"storygan-{self._size}")

    def _has(self, name: str) -> bool:
        return bool(self.folder.text()) and os.path.isfile(self._out / name)

    def _ask_folder(self) -> None:
        if folder := self._chooser.folder("Choose a Folder of Boards"):
            self.folder.setText(str(folder))
            self._show_earlier_run()

    def _set_size(self, size: str) -> None:
        self._size = size
        self._show_earlier_run()

    def _show_earlier_run(self) -> None:
        self.sheet.load(self._out / SAMPLES if self._has(SAMPLES) else None)
        self.bar.reset()
        if self._has(MODEL):
            self.state.setText(f"There is a model in {self._out}. To train it further, add minutes and resume.")
        elif self._has(CHECKPOINT):
            self.state.setText(f"There is an unfinished run in {self._out}.")
        else:
            self.state.setText(f"The model will go in {self._out}." if self.folder.text() else "Choose a folder.")
        self._enable()

    def _enable(self) -> None:
        is_running, lacking = self.process.is_running, why_no_training()
        if lacking:
            self.state.setText(lacking)
        for widget in (self.choose, self.sizes, self.minutes):
            widget.setEnabled(not is_running)
        self.run.setText("Stop" if is_running else "Resume" if self._has(CHECKPOINT) else "Start")
        self.run.setEnabled(not self.process.is_stopping if is_running else bool(self.folder.text()) and not lacking)
        self.use.setEnabled(self._has(MODEL) and not is_running)

    def _start_or_stop(self) -> None:
        if self.process.is_running:
            self.state.setText("Saving and stopping…")
            self.process.stop()
        else:
            boards, size, minutes = self.folder.text(), self._size, round(self.minutes.value())
            for key, value in {"boards": boards, "size": size, "minutes": minutes}.items():
                preferences.remember(f"training/{key}", value)
            self.state.setText("Starting…")
            self.bar.setMaximum(0)
            options = ["--size", size, "--minutes", str(minutes), *PRESETS[size].options]
            self.process.start(Path(boards), self._out, options)
        self._enable()

    def _show_line(self, line: str) -> None:
        if not self.process.is_stopping:
            self.state.setText(line)

    def _show_step(self, per_cent: int, steps: int) -> None:
        self.bar.setMaximum(100)
        self.bar.setValue(per_cent)
        self._show_line(f"Training: {per_cent}%, step {steps:,}.")
        self.sheet.load(self._out / SAMPLES)

    def _show_end(self, outcome: Outcome, cause: str) -> None:
        self.bar.setMaximum(100)
        if outcome == "finished":
            self.bar.setValue(100)
            self.state.setText(
                f"Finished. The model is {self._out / MODEL}. To train it further, add minutes and resume."
            )
        else:
            self.state.setText(cause or "Stopped. What it has learned is kept.")
        self._enable()
        if outcome != "stopped" and not self.isVisible():
            self.ended_unseen.emit(self._out / MODEL if outcome == "finished" else None, cause)

    def _use(self) -> None:
        self.model_chosen.emit(self._out / MODEL)
        self.close()
