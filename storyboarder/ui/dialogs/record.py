"""The Record dialog: the words to say, the microphone's level, and one button that starts and ends a take."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QDialog, QHBoxLayout, QPlainTextEdit, QProgressBar, QVBoxLayout, QWidget

from storyboarder.audio.recording import MAX_SECONDS, Recorder
from storyboarder.board.model import Entry
from storyboarder.board.sound import TRACKS, Track
from storyboarder.painting.fonts import font
from storyboarder.ui.dialogs.buttons import DialogButtons
from storyboarder.ui.theme import label
from storyboarder.ui.widgets.choice import Choice

_METER_MS = 50


class RecordDialog(QDialog):
    """It is accepted when there is a take to keep. The caller reads `track` afterwards."""

    def __init__(self, recorder: Recorder, entry: Entry, parent: QWidget):
        super().__init__(parent)
        self.setWindowTitle(f"Record for Shot {entry.number}")
        self.track: Track = "dialogue" if entry.beat.dialogue else "effects"
        self._recorder, self._is_recording = recorder, False
        speeches = "\n\n".join(f"{speech.speaker}\n{speech.text}" for speech in entry.beat.dialogue)
        words = QPlainTextEdit(speeches or entry.beat.action, readOnly=True, tabChangesFocus=True)
        words.setAccessibleName("The beat's words")
        words.setFont(font(18))
        self.meter = QProgressBar(textVisible=False, maximum=100)
        self.meter.setAccessibleName("Microphone level")
        self._state = label("Speak to try the level.", "soft")
        self.tracks = Choice("Track", TRACKS, lambda track: setattr(self, "track", track))
        self.tracks.show_value(self.track)
        self.buttons = DialogButtons(self, "Record")

        row = QHBoxLayout()
        row.addWidget(self._state, 1)
        row.addWidget(self.tracks)
        column = QVBoxLayout(self)
        column.setSpacing(10)
        column.addWidget(words, 1)
        column.addWidget(self.meter)
        column.addLayout(row)
        column.addWidget(self.buttons)
        self.resize(440, 280)
        self.buttons.primary.setFocus()
        self._timer = QTimer(self, interval=_METER_MS)
        self._timer.timeout.connect(self._refresh)
        self._timer.start()
        self.finished.connect(self._timer.stop)

    def accept(self) -> None:
        if self._is_recording:
            super().accept()
        else:
            self._is_recording = True
            self._recorder.start()
            self.buttons.primary.setText("Stop and Keep")

    def _refresh(self) -> None:
        self.meter.setValue(round(100 * min(1, self._recorder.level) ** 0.5))
        if self._is_recording:
            self._state.setText(f"Recording: {self._recorder.seconds:.1f} s")
            if self._recorder.seconds >= MAX_SECONDS:
                self.accept()
