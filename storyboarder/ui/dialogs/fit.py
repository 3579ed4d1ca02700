"""The dialog that fits the board to a length."""

from PySide6.QtWidgets import QDialog, QLineEdit, QVBoxLayout, QWidget

from storyboarder.board.fitting import fit
from storyboarder.board.model import Board
from storyboarder.board.timing import exact_time, read_running_time
from storyboarder.errors import StoryboarderError
from storyboarder.progress import counted
from storyboarder.ui.dialogs.buttons import DialogButtons
from storyboarder.ui.theme import label

_SLOTS = (6, 10, 15, 20, 30, 45, 60, 90, 120)  # The lengths that commercials are sold in, in seconds.


class FitDialog(QDialog):
    """Says, as the length is typed, whether it can be reached. The caller reads `seconds` afterwards."""

    def __init__(self, board: Board, parent: QWidget):
        super().__init__(parent)
        self.setWindowTitle("Fit to a Length")
        self._board = board
        nearest = min(_SLOTS, key=lambda slot: abs(slot - board.duration))
        self.length = QLineEdit(str(nearest) if board.duration < 150 else f"{round(board.duration / 60)}:00")
        self.length.setAccessibleName("Length")
        self.length.setPlaceholderText("Seconds, or minutes and seconds")
        self.length.selectAll()
        self.outcome = label(role="soft")
        self.outcome.setWordWrap(True)
        self.outcome.setMinimumHeight(60)
        self.buttons = DialogButtons(self, "Fit")
        self.setMinimumWidth(380)
        column = QVBoxLayout(self)
        heading = label(f"The board runs {exact_time(board.duration)}. How long should it be?")
        for widget in (heading, self.length, self.outcome, self.buttons):
            column.addWidget(widget)
        self.length.textChanged.connect(self._try_length)
        self.length.setFocus()
        self._try_length()

    @property
    def seconds(self) -> float | None:
        return read_running_time(self.length.text())

    def _try_length(self) -> None:
        self.buttons.primary.setEnabled(False)
        if self.seconds is None:
            self.outcome.setText("Type a length, such as 30, 7.5 or 1:30.")
            return
        try:
            fitted = fit(self._board, self.seconds)
        except StoryboarderError as error:
            self.outcome.setText(str(error))
            return
        changed = sum(
            was.duration != now.duration for was, now in zip(self._board.entries, fitted.entries, strict=True)
        )
        self.outcome.setText(
            f"This retimes {counted(changed, 'panel')}. Times that you set stay, and no line is cut short."
        )
        self.buttons.primary.setEnabled(True)
