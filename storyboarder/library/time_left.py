"""Estimates how long indexing has still to run.

Reading a picture, scanning a clip for its shots and encoding a shot's still differ in cost by orders of magnitude, and
a clip's bytes say little of any. So each kind of work is counted and timed apart.
"""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from storyboarder.library.inspection import Footage

# Work is counted in rough seconds of one core. They only weigh the kinds against each other until each has been timed.
_PICTURE, _STILL, _FRAME, _PIXEL = 0.25, 0.3, 8e-4, 3e-9
_TRUST = 0.5  # After this much of one kind of work, its own pace counts for more than that of all kinds.
_USUAL_SHOT = 6.0  # Seconds. The estimate of the cutting starts as if two shots of this length had been seen.
_USUAL_FOOTAGE, _USUAL_BYTES = Footage(1, 25, 1920 * 1080), 2_000_000
_WARM_UP = 1.2  # Work before the first estimate. The decoders are still starting up during the earliest.


@dataclass
class _Tally:
    """One kind of work."""

    left: float  # Only what is known of: a clip's stills join it when they are found.
    done: float = 0
    spent: float = 0  # Real seconds, summed over the streams.

    def add(self, work: float, seconds: float) -> None:
        self.left, self.done, self.spent = self.left - work, self.done + work, self.spent + seconds


@dataclass
class _Scan:
    """A clip whose shots have yet to be found."""

    length: float  # seconds
    work: float
    started: float = 0
    share: float = 0  # How much of it has been scanned.


class TimeLeft:
    """Is told of work as it is done, on one thread. Any thread may call `scan_reached`."""

    def __init__(
        self,
        pictures: int,
        clips: Mapping[str, int],
        measured: Mapping[str, Footage],
        streams: int,
        clock: Callable[[], float] = time.monotonic,
    ):
        """`clips` has each clip's bytes, in order of path. One that was not `measured` is like the last that was."""
        self._streams, self._clock = streams, clock
        self._waiting: dict[str, _Scan] = {}
        self._running: dict[str, _Scan] = {}
        like, its_size = _USUAL_FOOTAGE, _USUAL_BYTES
        for path, size in clips.items():
            if path in measured:
                like, its_size = measured[path], max(size, 1)
            length = like.seconds * size / its_size
            self._waiting[path] = _Scan(length, length * like.rate * (_FRAME + _PIXEL * like.pixels))
        self._pictures, self._stills = _Tally(pictures * _PICTURE), _Tally(0)
        self._scans = _Tally(sum(scan.work for scan in self._waiting.values()))
        self._unscanned_length = sum(scan.length for scan in self._waiting.values())
        self._scanned_length, self._cuts = 2 * _USUAL_SHOT, 2
        self._share_done = 0.0

    def picture_worked_on(self, seconds: float, is_finished: bool) -> None:
        self._pictures.add(_PICTURE if is_finished else 0, seconds)

    def still_finished(self, seconds: float) -> None:
        self._stills.add(_STILL, seconds)

    def scan_started(self, clip: str) -> None:
        self._running[clip] = scan = self._waiting.pop(clip)
        scan.started = self._clock()

    def scan_reached(self, clip: str, share: float) -> None:
        self._running[clip].share = share

    def scan_finished(self, clip: str, seconds: float, new_stills: int) -> None:
        scan = self._running.pop(clip)
        self._scans.add(scan.work, seconds)
        self._stills.left += new_stills * _STILL
        self._unscanned_length -= scan.length
        self._scanned_length += scan.length
        self._cuts += max(0, new_stills - 1)

    def estimate(self) -> tuple[float, float | None]:
        """The share of the whole that is done, which never falls, and the seconds left if they can be told yet."""
        now, running = self._clock(), self._running.values()
        scanned = sum(scan.share * scan.work for scan in running)
        scanning = sum(now - scan.started for scan in running if scan.share)
        scans = _Tally(self._scans.left - scanned, self._scans.done + scanned, self._scans.spent + scanning)
        clips = len(self._waiting) + len(running)
        unfound = _STILL * (clips + self._unscanned_length * self._cuts / self._scanned_length)
        tallies = (self._pictures, scans, _Tally(self._stills.left + unfound, self._stills.done, self._stills.spent))
        done, spent = sum(tally.done for tally in tallies), sum(tally.spent for tally in tallies)
        if done < _WARM_UP:
            return 0, None
        usual_pace = spent / done
        paces = [(tally.spent + _TRUST * usual_pace) / (tally.done + _TRUST) for tally in tallies]
        left = sum(pace * max(0, tally.left) for pace, tally in zip(paces, tallies, strict=True)) / self._streams
        # One clip is scanned by one stream, however many are free, and its stills come after that.
        for scan in running:
            stills = _STILL * (1 + scan.length * self._cuts / self._scanned_length)
            left = max(left, paces[1] * scan.work * (1 - scan.share) + paces[2] * stills / self._streams)
        self._share_done = max(self._share_done, spent / (spent + left * self._streams))
        return self._share_done, left
