"""Records the microphone into a board's media."""

import secrets
from array import array
from collections.abc import Generator
from typing import NamedTuple

import miniaudio
import numpy as np

from storyboarder.audio import devices, stored
from storyboarder.audio.samples import RATE, Samples, audible_span, levelling_gain
from storyboarder.board.sound import Sound
from storyboarder.errors import StoryboarderError
from storyboarder.storage.media import MediaStore

MAX_SECONDS = 300  # A take is held in memory until it is kept.

_SILENT = 0.001  # A take that never gets louder than this is from a microphone that is muted or not allowed.
_CLICK = RATE // 8  # The last samples have the click that stopped the take, so they are not taken for a word.


class Take(NamedTuple):
    """A stored recording, with the trims and the gain that would make it a clean line."""

    sound: Sound
    head: float  # The seconds of quiet at its beginning, and then at its end.
    tail: float
    gain: float  # In decibels.


class Recorder:
    """Listens from when it is made, so that a meter can show the level, and keeps what it hears after `start`."""

    def __init__(self) -> None:
        self.level = 0.0  # The latest peak, from 0 to 1.
        self._blocks: list[Samples] | None = None
        self._count = 0
        self._microphone = devices.open_microphone()
        next(callback := self._callback())
        try:
            self._microphone.start(callback)
        except miniaudio.MiniaudioError as error:
            self.close()
            raise StoryboarderError("The microphone does not start; close other programs that use it.") from error

    @property
    def seconds(self) -> float:
        return self._count / RATE

    def start(self) -> None:
        self._count, self._blocks = 0, []

    def close(self) -> None:
        self._microphone.close()

    def keep(self, media: MediaStore, name: str) -> Take:
        """Call `close` first."""
        samples = np.concatenate([np.zeros((1, 1), np.float32), *(self._blocks or [])])
        if np.abs(samples).max() < _SILENT:
            raise StoryboarderError("The microphone heard nothing; unmute it, and let Storyboarder use it.")
        key = f"sound-{secrets.token_hex(16)}"
        sound = Sound(key, name, stored.store(media, key, [samples]))
        words = audible_span(samples[: max(len(samples) - _CLICK, len(samples) // 2, 1)], margin=RATE // 8)
        gain = 20 * np.log10(levelling_gain(samples[words]))
        return Take(sound, words.start / RATE, sound.length - words.stop / RATE, round(float(gain)))

    def _callback(self) -> Generator[None, "array[float]", None]:
        while True:
            block = np.array((yield), np.float32).reshape(-1, 1)
            self.level = float(np.abs(block).max(initial=0))
            if self._blocks is not None and self.seconds < MAX_SECONDS:
                self._blocks.append(block)
                self._count += len(block)
