"""Mixes a board's clips as a stream, so that memory does not grow with the film's length."""

from collections import deque
from collections.abc import Callable, Generator

import numpy as np

from storyboarder.audio import levels, stored
from storyboarder.audio.levels import DUCK_ATTACK, DUCK_RELEASE, Curve
from storyboarder.audio.samples import RATE, Samples
from storyboarder.board.model import Board
from storyboarder.board.sound import PlacedClip
from storyboarder.storage.media import MediaStore
from storyboarder.storage.wording import lost_sounds

Warn = Callable[[str], None]

_BLOCK = 4_800  # In samples.
_MOST_AT_ONCE = 64  # Each clip that is playing has a decoder.
_DECLICK = 0.005  # The seconds of fade at an edge that was trimmed.
_KNEE = 0.9  # Peaks above this are rounded off, so that a loud sum does not crackle.


def mix(
    board: Board, media: MediaStore, start: float = 0, end: float | None = None, warn: Warn = lambda warning: None
) -> Generator[Samples, None, None]:
    """The board's sound in stereo blocks, from `start` to `end`, which is by default the board's.

    Every sample's time is counted from the board's start, so nothing drifts. A sound that is lost is silent, and
    `warn` is given a sentence that names it.
    """
    first, last = round(start * RATE), round((board.duration if end is None else end) * RATE)
    waiting = deque(placed for placed in board.placed_clips if placed.end + DUCK_RELEASE > start)
    playing: list[_PlayingClip] = []
    for position in range(first, last, _BLOCK):
        times = np.arange(position, min(position + _BLOCK, last)) / RATE
        playing = [clip for clip in playing if clip.placed.end + DUCK_RELEASE > times[0]]
        while waiting and waiting[0].start - DUCK_ATTACK <= times[-1]:
            placed = waiting.popleft()
            if len(playing) < _MOST_AT_ONCE:
                playing.append(_PlayingClip(placed, media, board.duration))
            else:
                warn(f"Over {_MOST_AT_ONCE} sounds play at once, so some are left out.")
        block = np.zeros((len(times), 2), np.float32)
        ducking = levels.ducking([clip.placed for clip in playing], times)
        for clip in playing:
            try:
                clip.add_to(block, position, times, ducking)
            except stored.LostSound:
                warn(lost_sounds([clip.placed.clip.name]))
        yield _limited(block)


class _PlayingClip:
    """One clip as the mix passes through it. Its sound is opened when it is first heard."""

    def __init__(self, placed: PlacedClip, media: MediaStore, board_end: float):
        self.placed, self._media, self._board_end = placed, media, board_end
        self._first = round(placed.start * RATE)
        self._last = self._first + round(placed.clip.length * RATE)
        self._source: Generator[Samples, None, None] | None = None
        self._spare: Samples = np.zeros((0, 1), np.float32)

    def add_to(self, block: Samples, position: int, times: Curve, ducking: Curve | float) -> None:
        clip = self.placed.clip
        begin, end = max(self._first - position, 0), min(self._last - position, len(block))
        if begin >= end:
            return
        if self._source is None:
            skipped = round(clip.trim * RATE) + position + begin - self._first
            self._source = stored.read(self._media, clip.sound, skipped)
        gain = self._gain(times, ducking)
        while begin < end:
            if not len(self._spare):
                if (more := next(self._source, None)) is None:
                    return
                self._spare = more
            part, self._spare = self._spare[: end - begin], self._spare[end - begin :]
            block[begin : begin + len(part)] += part * gain[begin : begin + len(part), None]
            begin += len(part)

    def _gain(self, times: Curve, ducking: Curve | float) -> Curve:
        placed = self.placed
        gain = levels.gain(placed, self._board_end, times, ducking)
        if placed.clip.trim:
            gain *= levels.ramp(times - placed.start, _DECLICK)
        if placed.clip.trim_end:
            gain *= levels.ramp(placed.end - times, _DECLICK)
        return gain


def _limited(block: Samples) -> Samples:
    loud = np.abs(block) > _KNEE
    over = (np.abs(block[loud]) - _KNEE) / (1 - _KNEE)
    block[loud] = np.sign(block[loud]) * (_KNEE + (1 - _KNEE) * np.tanh(over))
    return block
