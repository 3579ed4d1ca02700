"""The story's text: one of the board's two views."""

import os
from bisect import bisect_right

from PySide6.QtCore import QEvent, QMimeData, QObject, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QTextCursor
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QTextEdit

from storyboarder.errors import StoryboarderError
from storyboarder.story.reading import tidied
from storyboarder.ui import transfer
from storyboarder.ui.document import Document
from storyboarder.ui.keystrokes import Keystrokes
from storyboarder.ui.theme import colour


class BoardUndoKeys(QObject):
    """Leaves the undo keys to the window, so that a text field shares the board's one history."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and (event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo))
        )


class TextField(QPlainTextEdit):
    """Text that belongs to the board, and has no history of its own."""

    typed = Signal(str, int)  # with its run of keystrokes

    def __init__(self, name: str, placeholder: str):
        super().__init__(placeholderText=placeholder, tabChangesFocus=True, undoRedoEnabled=False)
        self.setAccessibleName(name)
        self.installEventFilter(BoardUndoKeys(self))
        self.is_being_set = False
        self._keystrokes, self._text = Keystrokes(), ""
        self.textChanged.connect(self._changed)

    def text(self) -> str:
        return self._text

    def show_text(self, text: str) -> None:
        """Change only what differs, so that the view does not jump."""
        if text == self.text():
            return
        old = self.text()
        start = len(os.path.commonprefix([old, text]))
        tail = len(os.path.commonprefix([old[start:][::-1], text[start:][::-1]]))
        cursor = self.span(start, len(old) - tail)
        self.is_being_set = True
        cursor.insertText(text[start : len(text) - tail])
        self.setTextCursor(cursor)
        self.is_being_set = False

    def caret(self) -> int:
        return len(self.text().encode("utf-16-le")[: 2 * self.textCursor().position()].decode("utf-16-le", "ignore"))

    def span(self, start: int, end: int) -> QTextCursor:
        """A cursor over these code points; Qt counts an emoji as two."""
        text, cursor = self.text(), QTextCursor(self.document())
        cursor.setPosition(len(text[:start].encode("utf-16-le")) // 2)
        cursor.setPosition(len(text[:end].encode("utf-16-le")) // 2, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def insertFromMimeData(self, source: QMimeData) -> None:
        self.insertPlainText(tidied(source.text()))
        self.ensureCursorVisible()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = self.createStandardContextMenu()
        for action in menu.actions():
            action.setVisible(action.objectName() not in {"edit-undo", "edit-redo"})
        menu.exec(event.globalPos())
        menu.deleteLater()

    def _changed(self) -> None:
        # Not toPlainText, which turns no-break spaces into ordinary ones.
        old, self._text = self._text, self.document().toRawText().replace("\u2029", "\n").replace("\u2028", "\n")
        if not self.is_being_set and old != self._text:
            self.typed.emit(self._text, self._keystrokes.run_of(old, self._text, self.caret()))


class LineField(QLineEdit):
    """One line of the board's text."""

    typed = Signal(str, int)  # with its run of keystrokes

    def __init__(self, name: str, placeholder: str, longest: int):
        super().__init__(placeholderText=placeholder, maxLength=longest)
        self.setAccessibleName(name)
        self.installEventFilter(BoardUndoKeys(self))
        self._keystrokes, self._before = Keystrokes(), ""
        self.textEdited.connect(self._edited)

    def show_text(self, text: str) -> None:
        self._before = text
        if text != self.text():
            self.setText(text)

    def _edited(self, text: str) -> None:
        old, self._before = self._before, text
        self.typed.emit(text, self._keystrokes.run_of(old, text, self.cursorPosition()))


class StoryEditor(TextField):
    brought = Signal(QMimeData)  # a picture or a file, which is not for the text

    def __init__(self, document: Document):
        super().__init__("Story", "Type or paste your story.\nEach sentence becomes a panel.")
        self.setObjectName("story")
        self._document = document
        self._is_caret_leading = False
        self.typed.connect(self._retell)
        self.cursorPositionChanged.connect(self._select_at_caret)
        document.changed.connect(self._show_story)
        document.selected.connect(self._highlight)
        document.replaced.connect(self._start_over)

    def select_beat(self) -> None:
        if shot := self._document.shot:
            self.setFocus()
            self.setTextCursor(self.span(shot.beat.start, shot.beat.end))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self._highlight()

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return source.hasText() or source.hasImage()

    def insertFromMimeData(self, source: QMimeData) -> None:
        # Word processors put a picture of the text on the clipboard too, and browsers a picture's address.
        has_words = source.hasText() and not source.hasUrls()
        if transfer.files_in(source) or (source.hasImage() and not has_words):
            self.brought.emit(source)
        else:
            super().insertFromMimeData(source)

    def _retell(self, text: str, run: int) -> None:
        try:
            self._document.type(text, run)
        except StoryboarderError as error:
            self._show_story()
            self._document.refused.emit(error)
        self._select_at_caret()

    def _show_story(self) -> None:
        self.show_text(self._document.board.story.text)

    def _start_over(self) -> None:
        self._show_story()
        self.is_being_set = True
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.is_being_set = False

    def _select_at_caret(self) -> None:
        board = self._document.board
        # The caret moves before a change of text is announced.
        is_current = self.document().characterCount() - 1 == len(self.text().encode("utf-16-le")) // 2
        if not self.is_being_set and is_current and self.text() == board.story.text:
            shots, current = board.shots, self._document.shot
            last = max(0, bisect_right(shots, self.caret(), key=lambda shot: shot.beat.start) - 1)
            if current and current.beat is not shots[last].beat:
                self._is_caret_leading = True
                self._document.select(last + 1 - shots[last].coverage)
                self._is_caret_leading = False

    def _highlight(self) -> None:
        marks = []
        if shot := self._document.shot:
            mark = QTextEdit.ExtraSelection()
            mark.cursor = self.span(shot.beat.start, shot.beat.end)
            mark.format.setBackground(colour("accent", 52))
            marks.append(mark)
            is_writing = self.window().focusWidget() is self  # also while another window is in front
            if not is_writing and not self._is_caret_leading:  # typing will go on at the end of that beat
                self.is_being_set = True
                for offset in (shot.beat.start, shot.beat.end):  # so that both ends scroll into view
                    self.setTextCursor(self.span(offset, offset))
                self.is_being_set = False
        self.setExtraSelections(marks)
