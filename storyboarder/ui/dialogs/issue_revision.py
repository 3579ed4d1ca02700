"""The dialog that names a revision."""

import re

from PySide6.QtWidgets import QCheckBox, QDialog, QLineEdit, QVBoxLayout, QWidget

from storyboarder.board import edits
from storyboarder.board.credits import shown_credits, today
from storyboarder.board.model import Board
from storyboarder.board.paperwork import MAX_CREDIT
from storyboarder.board.revisions import issue, standing
from storyboarder.ui.dialogs.buttons import DialogButtons
from storyboarder.ui.theme import label

_LISTED = 6  # How many earlier revisions are named.


class IssueDialog(QDialog):
    """Asks for the name, and whether the shots should keep their numbers. `issued` is the edit."""

    def __init__(self, board: Board, parent: QWidget):
        super().__init__(parent)
        self.setWindowTitle("Issue a Revision")
        self.setMinimumWidth(400)
        self._board = board
        self.name = QLineEdit(_next_name(board), maxLength=MAX_CREDIT)
        self.name.setAccessibleName("Name")
        self.name.selectAll()
        self.freeze = QCheckBox("Freeze the shot numbers, so that notes on them stay true")
        self.freeze.setChecked(True)
        self.outcome, self._buttons = label(role="soft"), DialogButtons(self, "Issue")
        self.outcome.setWordWrap(True)
        column = QVBoxLayout(self)
        for widget in (label("Name", "soft"), self.name, self.outcome, self.freeze):
            column.addWidget(widget)
        if earlier := [f"{revision.name}, {revision.date}" for revision in board.revisions[-_LISTED:]]:
            column.addWidget(label("ISSUED SO FAR", "heading"))
            column.addWidget(label("\n".join(reversed(earlier)), "soft"))
        column.addSpacing(8)
        column.addWidget(self._buttons)
        self._now = standing(board)
        self.name.textChanged.connect(self._show_outcome)
        self._show_outcome()

    def issued(self, board: Board) -> Board:
        return issue(edits.freeze_numbers(board) if self.freeze.isChecked() else board, self.name.text(), today())

    def _show_outcome(self) -> None:
        name, names = " ".join(self.name.text().split()), [revision.name for revision in self._board.revisions]
        self._buttons.primary.setEnabled(bool(name) and name not in names[:-1])
        if not names:
            self.outcome.setText("The board is recorded as it is now. Later exports mark what has changed.")
        elif name in names:
            self.outcome.setText("This replaces the last revision." if name == names[-1] else "That name is taken.")
        else:
            self.outcome.setText(f"Since {names[-1]}: {'no changes' if self._now.issued else self._now.changes}.")


def _next_name(board: Board) -> str:
    """A version that the user has typed, or the last name counted on."""
    if board.paperwork.version or not board.revisions:
        return shown_credits(board, standing(board)).version or "v1"
    counted, found = re.subn(r"[0-9]+(?=\D*$)", lambda number: str(int(number[0]) + 1), board.revisions[-1].name)
    return counted if found else f"v{len(board.revisions) + 1}"
