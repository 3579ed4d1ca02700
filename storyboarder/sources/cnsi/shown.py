"""The frames that a board shows so far: what repeating one costs, and which were at the place that a scene is at."""

from collections import Counter
from collections.abc import Sequence
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from storyboarder.board.frame import Background
from storyboarder.board.request import FrameRequest
from storyboarder.inference.vectors import Vectors
from storyboarder.sources.cnsi.picking import REPEAT_COST
from storyboarder.sources.cnsi.segments import Anchor, Location, Segment, location_of

# Costs in log-odds. A film may have more shots than there are pictures, and it returns to a place's set-ups.
_REPEAT_ELSEWHERE, _REPEAT_AT_ITS_PLACE = 6.0, 1.5
_ANCHORS = 4  # A place's other frames make a segment's anchors up to this many, as if it were amid a scene there.


class _Frame(NamedTuple):
    """A frame on the board."""

    position: int  # The index of its request.
    scene: int | None
    location: Location | None
    background: Background
    is_locked: bool


class Shown:
    """Starts with the frames that are staying, and is told of each that is chosen."""

    def __init__(self, requests: Sequence[FrameRequest]):
        self._frames = [
            _Frame(index, request.beat.scene, location_of(request.scene), request.held, request.is_locked)
            for index, request in enumerate(requests)
            if request.held
        ]

    def add(self, segment: Segment, background: Background) -> None:
        self._frames.append(_Frame(segment.start, segment.scene, segment.location, background, False))

    def count_in(self, segment: Segment) -> int:
        """How many different pictures its scene has used."""
        return len({frame.background.key for frame in self._frames if frame.scene == segment.scene})

    def repeat_costs(self, segment: Segment, keys: Sequence[str]) -> Vectors:
        """For the pictures with these keys."""
        in_scene = Counter(frame.background.key for frame in self._frames if frame.scene == segment.scene)
        here = Counter(key for _, key in {(frame.scene, frame.background.key) for frame in self._here(segment)})
        elsewhere = Counter(frame.background.key for frame in self._frames if frame.background.key not in here)
        return np.array(
            [
                REPEAT_COST * in_scene[key] + _REPEAT_AT_ITS_PLACE * here[key] + _REPEAT_ELSEWHERE * elsewhere[key]
                for key in keys
            ]
        )

    def anchors(self, segment: Segment) -> list[Anchor]:
        """The segment's own, then other frames at its place: the locked ones first, and then the nearest."""
        own = {anchor.background.key for anchor in segment.anchors}
        others = [frame for frame in self._here(segment) if frame.background.key not in own]
        others.sort(key=lambda frame: (not frame.is_locked, abs(frame.position - segment.start)))
        recalled = {frame.background.key: Anchor(frame.background, False) for frame in others}
        return [*segment.anchors, *islice(cycle(recalled.values()), max(_ANCHORS - len(own), 1))]

    def _here(self, segment: Segment) -> list[_Frame]:
        return [frame for frame in self._frames if segment.location and frame.location == segment.location]
