"""The clock of playback. Where the board has sound it is the speakers', so the picture cannot drift from it."""

import time

from PySide6.QtCore import QObject, Signal

from storyboarder.audio.playback import Playback
from storyboarder.ui.document import Document

_SETTLE = 0.06  # The seconds between a jump and its sound, so that scrubbing does not open a device at every step.


class SoundClock(QObject):
    """Plays the board's sound, and tells the player how far to advance."""

    told = Signal(str)

    def __init__(self, document: Document, parent: QObject):
        super().__init__(parent)
        self._document = document
        self._playback: Playback | None = None
        self._playing: object = None  # The timing and the clips that it was started on.
        self._is_silent = False  # The device has failed in this run.
        self._last_tick = self._jumped = 0.0
        self._said: set[str] = set()
        document.replaced.connect(self._said.clear)

    def start(self) -> None:
        self.stop()
        self._last_tick, self._is_silent = time.monotonic(), False

    def stop(self, wait: bool = False) -> None:
        if self._playback:
            self._playback.close(wait)
            self._playback = None

    def jump(self) -> None:
        """The playhead has been moved."""
        self.stop()
        self._jumped = time.monotonic()

    def tick(self, playhead: float) -> float:
        """How many seconds the picture is behind. It holds still until the sound begins."""
        board, now = self._document.board, time.monotonic()
        passed, self._last_tick = now - self._last_tick, now
        if self._playback and self._playing != (board.starts, board.placed_clips):
            self.jump()
        if self._is_silent or not board.placed_clips:
            return passed
        if self._playback is None:
            if now - self._jumped > _SETTLE:
                self._playback = Playback(board, self._document.media, playhead)
                self._playing = (board.starts, board.placed_clips)
            return 0
        position = self._playback.position()
        while not self._playback.notices.empty():
            if (notice := self._playback.notices.get()) not in self._said:
                self._said.add(notice)
                self.told.emit(notice)
        if position is None:
            self._playback, self._is_silent = None, True
            return passed
        return max(0, position - playhead)
