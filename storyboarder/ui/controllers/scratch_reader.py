"""Has the board's lines spoken in another process, and keeps that scratch read up to date as they are edited."""

from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from storyboarder.audio import scratch_read
from storyboarder.audio.packed import Packed
from storyboarder.board import sound_scratch
from storyboarder.board.model import Board
from storyboarder.board.voice import Line, Voice
from storyboarder.errors import StoryboarderError
from storyboarder.progress import Progress
from storyboarder.ui.background.worker import Worker
from storyboarder.ui.document import Document

_PAUSE_MS = 1200  # A line is not spoken while it is being typed.
_BATCH = 4  # How many lines are spoken at a time. The board takes each batch as it comes.


class ScratchReader(QObject):
    """Turning it on is an undo step. The lines that follow belong to whichever edit is the latest."""

    changed = Signal()
    started = Signal()
    told = Signal(str, object, bool)  # With the arguments of `Status.tell`.

    def __init__(self, document: Document, parent: QObject):
        super().__init__(parent)
        self.progress: Progress | None = None
        self._document = document
        self._is_asked = False  # The user has turned it on, and no line is on the board yet.
        self._has_failed = False
        self._casting: dict[str, Voice] = {}  # For speakers who have no clip yet.
        self._lengths: dict[str, float] = {}  # Of all the lines spoken for this board, so that undo needs no new ones.
        self._spoken = 0  # How many lines there have been since it was last idle.
        self._worker = Worker(self)
        self._worker.progressed.connect(self._show)
        self._worker.failed.connect(self._fail)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._continue)
        document.changed.connect(self._pause.start)
        document.dragged.connect(self._pause.start)
        document.replaced.connect(self._forget)

    @property
    def is_on(self) -> bool:
        return self._is_asked or sound_scratch.is_on(self._document.board)

    def toggle(self) -> None:
        if self.is_on:
            self._halt()
            self._document.edit("Remove Scratch Read", sound_scratch.remove_all(self._document.board))
        elif not any(beat.dialogue for beat in self._document.board.story.beats):
            self.told.emit(scratch_read.NOTHING_TO_READ, None, False)
        else:
            self._is_asked, self._has_failed = True, False
            self._cast()
            self.started.emit()

    def close(self) -> None:
        self._pause.stop()
        self._worker.stop()

    def _continue(self) -> None:
        board, media = self._document.board, self._document.media
        if self._worker.is_busy:
            return
        # A story with no speech at all keeps its clips, since it may have been cut to be pasted.
        if self._has_failed or not self.is_on or not any(beat.dialogue for beat in board.story.beats):
            self._halt()
            return
        casting = self._casting | sound_scratch.casting_of(board)
        if set(sound_scratch.speaker_keys(board).values()) - casting.keys():
            self._cast()
            return
        self._lengths |= {key: length for key, length in sound_scratch.lengths_of(board).items() if key in media}
        self._place(sound_scratch.place_lines(board, casting, self._lengths))
        if unspoken := scratch_read.unspoken_lines(board, casting, self._lengths):
            self._show(Progress("Speaking the lines", self._spoken, self._spoken + len(unspoken)))
            batch = unspoken[:_BATCH]
            self._worker.run(scratch_read.speak_lines, batch, done=partial(self._keep, batch))
        else:
            self._tell(scratch_read.cut_short_notices(self._document.board) if self._spoken else [])
            self._halt()

    def _cast(self) -> None:
        def done(result: tuple[dict[str, Voice], list[str]]) -> None:
            self._casting = result[0]
            self._tell(result[1])
            self._continue()

        self._show(Progress("Casting the voices"))
        self._worker.run(scratch_read.cast, self._document.board, done=done)

    def _keep(self, lines: list[Line], sounds: list[Packed]) -> None:
        try:
            for line, packed in zip(lines, sounds, strict=True):
                self._lengths[line.key] = packed.keep(self._document.media, line.key)
        except StoryboarderError as error:
            self._fail(error)
            return
        self._spoken += len(lines)
        self._continue()

    def _place(self, board: Board) -> None:
        if board is not self._document.board:
            is_first, self._is_asked = self._is_asked, False
            if is_first:
                self._document.edit("Scratch Read", board)
            else:
                self._document.amend(board)

    def _fail(self, error: StoryboarderError) -> None:
        """It is not tried again unasked, or every keystroke would bring the same error."""
        was_asked, self._has_failed = self._is_asked, True
        self._halt()
        self.told.emit(str(error), {"Try Again": partial(self._retry, was_asked)}, True)

    def _retry(self, is_asked: bool) -> None:
        self._is_asked, self._has_failed = is_asked, False
        self._continue()

    def _forget(self) -> None:
        self._lengths, self._has_failed = {}, False
        self._halt()

    def _halt(self) -> None:
        if self._worker.is_busy:
            self._worker.stop()
        self._is_asked, self._casting, self._spoken = False, {}, 0
        if self.progress:
            self._show(None)

    def _show(self, progress: Progress | None) -> None:
        self.progress = progress
        self.changed.emit()

    def _tell(self, notices: list[str]) -> None:
        if notices:
            self.told.emit(" ".join(notices), None, False)
