"""Turns typing into edits of the board. A long story is read again on a thread, once the keys pause."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from storyboarder.errors import StoryboarderError
from storyboarder.story.model import Story
from storyboarder.story.revise import revised
from storyboarder.ui.document import Document
from storyboarder.ui.tasks import Tasks

_LONG = 10_000  # letters; a shorter story is read between two keystrokes
_PAUSE_MS = 150


@dataclass(frozen=True, eq=False)
class _Typed:
    text: str
    run: int
    over: Story  # what the board held


class Typist(QObject):
    caught_up = Signal()  # the board has taken the text, or refused it

    def __init__(self, document: Document, parent: QObject):
        super().__init__(parent)
        self._document = document
        self._held: _Typed | None = None
        self._tasks = Tasks(self)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._read_aside)

    @property
    def is_behind(self) -> bool:
        """Whether the editor has text that the board is still to get."""
        return self._held is not None and self._held.over is self._document.board.story

    def type(self, text: str, run: int) -> None:
        self._held = _Typed(text, run, self._document.board.story)
        if len(text) < _LONG:
            self.catch_up()
        else:
            self._pause.start()

    def catch_up(self) -> None:
        """Called before anything else acts on the story."""
        if self._held and self.is_behind:
            self._deliver(self._held, None)

    def close(self) -> None:
        self._pause.stop()
        self._tasks.close()

    def _read_aside(self) -> None:
        if (held := self._held) and self.is_behind:
            read = partial(revised, held.over, held.text, self._document.before_typing(held.run).story)
            self._tasks.run(read, partial(self._deliver, held), lambda _: self.catch_up())

    def _deliver(self, held: _Typed, story: Story | None) -> None:
        if held is not self._held or not self.is_behind:
            return
        self._held, document = None, self._document
        try:
            document.retell(story or revised(held.over, held.text, document.before_typing(held.run).story), held.run)
        except StoryboarderError as error:
            document.refused.emit(error)
        self.caught_up.emit()
