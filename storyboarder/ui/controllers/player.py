"""Plays the board in real time, with its sound. The current panel is the playhead."""

from bisect import bisect_right

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from storyboarder.ui.controllers.sound_clock import SoundClock
from storyboarder.ui.document import Document

_TICK_MS = 16


class Player(QObject):
    """Keeps the time in playback, and selects each panel as it comes up."""

    changed = Signal()  # Playback has started or stopped, or its captions were switched.
    moved = Signal()

    def __init__(self, document: Document, parent: QObject):
        super().__init__(parent)
        self.shows_captions = True
        self._document = document
        self._elapsed: float | None = None  # Seconds into the current panel. None while it is shown as a still.
        self._is_selecting = False
        self._shown: tuple[int, object] = (0, None)  # The current panel's index, and the panels that it was among.
        self.clock = SoundClock(document, self)
        self._timer = QTimer(self, interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        document.selected.connect(self._start_panel)
        document.replaced.connect(self.stop)

    @property
    def is_playing(self) -> bool:
        return self._timer.isActive()

    @property
    def moment(self) -> float | None:
        entry = self._document.entry
        return None if self._elapsed is None or entry is None else min(1, self._elapsed / entry.duration)

    @property
    def seconds(self) -> float:
        """How far playback is into the current panel."""
        return self._elapsed or 0

    def toggle(self) -> None:
        (self.pause if self.is_playing else self.play)()

    def play(self) -> None:
        """Resumes where it was paused. If the last panel is selected, it starts from the top."""
        document = self._document
        if document.entry:
            if self._elapsed is None and document.index == len(document.board.panels) - 1:
                document.select(0)
            self._elapsed = self.seconds
            self._shown = (document.index, document.board.panels)
            self.clock.start()
            self._timer.start()
            self.changed.emit()

    def pause(self) -> None:
        self._timer.stop()
        self.clock.stop()
        self.changed.emit()

    def stop(self) -> None:
        if self._elapsed is not None:
            self._elapsed = None
            self.pause()
            self.moved.emit()

    def close(self) -> None:
        self.clock.stop(wait=True)
        self.stop()

    def toggle_captions(self) -> None:
        self.shows_captions = not self.shows_captions
        self.changed.emit()

    def seek(self, seconds: float) -> None:
        if starts := self._document.board.starts[:-1]:
            index = max(0, bisect_right(starts, seconds) - 1)
            self.clock.jump()
            self._show(index, seconds - starts[index])

    def advance(self, seconds: float) -> None:
        self.clock.jump()
        self._move_on(seconds)

    def _tick(self) -> None:
        self._move_on(self.clock.tick(self._document.board.starts[self._document.index] + self.seconds))

    def _move_on(self, seconds: float) -> None:
        entries, index, elapsed = self._document.board.entries, self._document.index, self.seconds + seconds
        while index < len(entries) and elapsed >= entries[index].duration:
            index, elapsed = index + 1, elapsed - entries[index].duration
        if index < len(entries):
            self._show(index, elapsed)
        else:
            self._document.select(len(entries) - 1)
            self.stop()

    def _show(self, index: int, elapsed: float) -> None:
        self._is_selecting = True
        self._document.select(index)
        self._elapsed, self._is_selecting = elapsed, False
        self._shown = (index, self._document.board.panels)
        self.moved.emit()

    def _start_panel(self) -> None:
        """Goes to the start of a panel that the user has selected or changed. An edit of the sound moves nothing."""
        (index, panels), self._shown = self._shown, (self._document.index, self._document.board.panels)
        if not self._is_selecting and not (index == self._document.index and panels is self._document.board.panels):
            self.clock.jump()
            self._elapsed = 0 if self.is_playing else None
            self.moved.emit()
