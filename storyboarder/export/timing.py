"""The board's seconds as whole frames. The video, the timelines and the shot list all cut here, so they agree."""

from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from storyboarder.board.model import Board, Entry
from storyboarder.board.transition import LONGEST_TRANSITION, Blend, Ramp, blend_at

_DROP_FRAME_RATE = Fraction(30000, 1001)
_DROPPED = 2  # Drop-frame timecode skips this many numbers as a minute starts, unless that is every tenth.
_MINUTE = 60 * 30 - _DROPPED  # In frames.
_TEN_MINUTES = 10 * _MINUTE + _DROPPED


class Cut(NamedTuple):
    """Where an entry starts and ends, and how far its transitions reach into it, all in video frames."""

    entry: Entry
    start: int
    end: int  # The first frame after it.
    head: Ramp | None = None
    tail: Ramp | None = None

    @property
    def length(self) -> int:
        return self.end - self.start

    def blend(self, frame: int) -> Blend | None:
        """`frame` counts from its start. Each is taken at its middle, so a transition is even about the cut."""
        return blend_at(frame + 0.5, self.length, self.head, self.tail)


def cuts(board: Board, rate: Fraction) -> list[Cut]:
    """Each cut falls on the frame nearest its time on the board. Rounding the lengths instead would drift."""
    edges = [frame_at(start, rate) for start in board.starts]
    lengths = [end - start for start, end in pairwise(edges)]

    def ramp(edge: int) -> Ramp | None:
        if found := board.ramp(edge):
            room = min(lengths[max(0, edge - 1) : edge + 1]) // 2  # Rounding must not make two of them overlap.
            if frames := min(frame_at(found.length, rate), room):
                return Ramp(found.style, frames)
        return None

    ramps = pairwise(map(ramp, range(len(edges))))
    return [Cut(entry, *span, *ends) for entry, span, ends in zip(board.entries, pairwise(edges), ramps, strict=True)]


def frame_at(seconds: float, rate: Fraction) -> int:
    return int(seconds * rate + 0.5)


def handle_length(rate: Fraction) -> int:
    """The spare frames of an editor's clip before its shot and after it: enough for the longest dissolve."""
    return round(LONGEST_TRANSITION / 2) * round(rate)


def is_drop_frame(rate: Fraction) -> bool:
    return rate == _DROP_FRAME_RATE


def timecode(frame: int, rate: Fraction) -> str:
    """At 29.97 it is drop-frame, and keeps to the clock. 23.976 has no such count, so it counts as 24 does."""
    if is_drop_frame(rate):
        tens, rest = divmod(frame, _TEN_MINUTES)
        frame += _DROPPED * (9 * tens + max(0, rest - _DROPPED) // _MINUTE)
    seconds, frames = divmod(frame, round(rate))
    separator = ";" if is_drop_frame(rate) else ":"
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}{separator}{frames:02}"
