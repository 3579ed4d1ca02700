"""Where each part of a board lies in the timeline."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QRectF, QSize

from storyboarder.board.model import Board
from storyboarder.board.sound import TRACKS, PlacedClip, Track
from storyboarder.board.stacking import StackedClip, stack

GUTTER = 88  # The width of the tracks' names. These are all in pixels.
MARGIN = 8  # Between the names and the board's start.
RULER, LABEL = 22, 18
_TRANSITION = 20
_LEAST_TRANSITION = 5  # One is shown reaching this far at any zoom, so that it can be seen and grasped.
_TALLEST_PICTURES, _TALLEST_TRACK = 190, 96


@dataclass(frozen=True)
class Tracks:
    """A board with its clips sorted into tracks, muted ones too. It is kept for as long as the board is unchanged."""

    board: Board

    @cached_property
    def clips(self) -> dict[Track, list[StackedClip]]:
        anchors = self.board.anchors
        placed = [
            PlacedClip(clip, anchors[clip.beat] + clip.offset) for clip in self.board.clips if clip.beat in anchors
        ]
        return {track: stack(found for found in placed if found.clip.track == track) for track in TRACKS}

    @cached_property
    def by_id(self) -> dict[str, StackedClip]:
        return {stacked.placed.clip.id: stacked for clips in self.clips.values() for stacked in clips}

    @cached_property
    def end(self) -> float:
        """Sound may run on past the last panel."""
        return max([self.board.duration, *(stacked.placed.end for stacked in self.by_id.values())])


@dataclass(frozen=True)
class Geometry:
    """Turns times into positions and back, at one zoom and scroll. It is made afresh for each paint or click."""

    tracks: Tracks
    size: QSize
    scale: float  # Pixels a second.
    scroll: int  # In pixels.

    @property
    def board(self) -> Board:
        return self.tracks.board

    def x_of(self, seconds: float) -> float:
        return GUTTER + MARGIN + seconds * self.scale - self.scroll

    def time_at(self, x: float) -> float:
        return (x - GUTTER - MARGIN + self.scroll) / self.scale

    @cached_property
    def times(self) -> tuple[float, float]:
        """The first and the last in view."""
        return self.time_at(GUTTER), self.time_at(self.size.width())

    @cached_property
    def panels(self) -> range:
        """The indices of those in view."""
        starts, (first, last) = self.board.starts, self.times
        return range(max(0, bisect_right(starts, first) - 1), min(len(starts) - 1, bisect_left(starts, last)))

    def clips(self, track: Track) -> list[StackedClip]:
        """Those in view."""
        first, last = self.times
        return [found for found in self.tracks.clips[track] if found.placed.start < last and found.placed.end > first]

    @cached_property
    def scenes(self) -> QRectF:
        """The band of headings, which prose does without."""
        return QRectF(0, RULER, self.size.width(), LABEL if self.board.story.scenes else 2)

    @cached_property
    def pictures(self) -> QRectF:
        top = self.scenes.bottom()
        return QRectF(0, top, self.size.width(), min(_TALLEST_PICTURES, round(0.44 * (self.size.height() - top))))

    @cached_property
    def lanes(self) -> dict[Track, QRectF]:
        top = self.pictures.bottom()
        height = min(_TALLEST_TRACK, (self.size.height() - top) // len(TRACKS))
        return {track: QRectF(0, top + n * height, self.size.width(), height) for n, track in enumerate(TRACKS)}

    def track_at(self, y: float) -> Track | None:
        return next((track for track, lane in self.lanes.items() if lane.top() <= y < lane.bottom()), None)

    def panel_box(self, index: int) -> QRectF:
        left, right = (round(self.x_of(time)) for time in self.board.starts[index : index + 2])
        return QRectF(left, self.pictures.top() + 1, right - left, self.pictures.height() - 4)

    def transition_box(self, edge: int) -> QRectF | None:
        if (ramp := self.board.ramp(edge)) is None:
            return None
        x, reach = self.x_of(self.board.starts[edge]), max(_LEAST_TRANSITION, ramp.length * self.scale)
        before, after = reach if edge > 0 else 0, reach if edge < len(self.board.panels) else 0
        return QRectF(x - before, self.pictures.bottom() - 5 - LABEL - _TRANSITION, before + after, _TRANSITION)

    def clip_box(self, stacked: StackedClip) -> QRectF:
        placed, lane = stacked.placed, self.lanes[stacked.placed.clip.track].adjusted(0, 2, 0, -2)
        height = lane.height() / stacked.rows
        width = max(2, placed.clip.length * self.scale)
        return QRectF(self.x_of(placed.start), lane.top() + stacked.row * height, width, max(1, height - 1))
