"""Plays a board's mix, and says how much of it has been heard, so that the picture can follow the sound."""

import queue
import threading
import time
from collections.abc import Generator
from contextlib import closing, suppress

from storyboarder.board.model import Board
from storyboarder.errors import StoryboarderError, as_user_error
from storyboarder.storage.media import MediaStore

_AHEAD = 10  # How many blocks of the mix are kept ready: a second of it.
_FRAME_BYTES = 8  # A stereo pair of floats.
_STALLED = 5.0  # The seconds without a request after which a device is taken to have gone.
_POLL = 0.02  # In seconds: how soon the thread notices that playback has ended.
_RUN_ON = 1.0  # The seconds of silence after the board's end, which carry the clock past it.
_GONE = "The sound device has stopped, so playback is silent. Pause and play to try it again."


class Playback:
    """One run of playback. Its own thread loads the libraries, opens the device and mixes, so the caller never waits.

    The device's callback only copies what is ready. If nothing is, the clock stops with the sound.
    """

    def __init__(self, board: Board, media: MediaStore, start: float):
        self.notices: queue.SimpleQueue[str] = queue.SimpleQueue()  # For the user.
        self._start, self._rate, self._latency = start, 1, 0.0
        self._ready: queue.Queue[bytes] = queue.Queue(_AHEAD)
        self._sent = (0.0, 0.0, time.monotonic())  # The seconds sent before and after the last request, and its time.
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(board, media), daemon=True)
        self._thread.start()

    def position(self) -> float | None:
        """The time on the board that is being heard, or None if playback must go on in silence."""
        before, after, asked = self._sent
        if time.monotonic() - asked > _STALLED and not self._ended.is_set():
            self.notices.put(_GONE)
            self._ended.set()
        if self._ended.is_set():
            return None
        # What the device was last given lies behind all that it already held.
        return self._start + max(0, min(before - self._latency + time.monotonic() - asked, after))

    def close(self, wait: bool = False) -> None:
        """`wait` is for the program's end, which must not come while the device is calling into Python."""
        self._ended.set()
        if wait:
            self._thread.join(_STALLED)

    def _run(self, board: Board, media: MediaStore) -> None:
        try:
            self._play(board, media)
        except Exception as error:
            self.notices.put(str(as_user_error(error)))
        self._ended.set()

    def _play(self, board: Board, media: MediaStore) -> None:
        import miniaudio

        from storyboarder.audio import devices, mixing, samples

        self._rate, self._latency = samples.RATE, devices.PERIOD
        blocks = mixing.mix(board, media, self._start, board.duration + _RUN_ON, self.notices.put)
        with closing(devices.open_speakers()) as speakers, closing(blocks):
            self._sent = (0.0, 0.0, time.monotonic())
            for number, block in enumerate(blocks):
                while not self._ended.is_set():
                    with suppress(queue.Full):
                        self._ready.put(block.tobytes(), timeout=_POLL)
                        break
                if self._ended.is_set():
                    return
                if number == 2:  # By now there is enough to fill the device.
                    next(callback := self._callback())
                    try:
                        speakers.start(callback)
                    except miniaudio.MiniaudioError as error:
                        raise StoryboarderError(_GONE) from error
            self._ended.wait()

    def _callback(self) -> Generator[bytes, int, None]:
        """The device sends how many samples it wants, and plays silence for any that it is not given."""
        spare, sent = b"", 0
        wanted = yield b""
        while True:
            size = 0 if self._ended.is_set() else wanted * _FRAME_BYTES
            with suppress(queue.Empty):
                while len(spare) < size:
                    spare += self._ready.get_nowait()
            part, spare = spare[:size], spare[size:]
            before, sent = sent, sent + len(part) // _FRAME_BYTES
            self._sent = (before / self._rate, sent / self._rate, time.monotonic())
            wanted = yield part
