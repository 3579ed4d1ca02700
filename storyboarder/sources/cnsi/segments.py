"""Cuts a board into segments that are drafted together, so that context is near and cost is linear."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple, TypeVar

from storyboarder.board.frame import Background
from storyboarder.board.request import FrameRequest
from storyboarder.board.shot import Size
from storyboarder.sources.cnsi.preferences import Preferences, preferences_of
from storyboarder.sources.cnsi.search_words import SearchWords, asked_size, naming_words, place_in, search_words
from storyboarder.story.headings import SceneContext, is_inside

_PASSAGE_LENGTH = 5  # The encoder reads this many sentences together, as in training.
_SEGMENT_LENGTH = 3  # A segment has about this many passages.
_ANCHOR_REACH = 5  # The frames of this many slots on either side of a segment still influence it.
Item = TypeVar("Item")


class Location(NamedTuple):
    """Where a scene is, at whatever time."""

    place: str
    is_inside: bool | None


class Anchor(NamedTuple):
    """A frame that is staying, and pulls the open ones towards its scene."""

    background: Background
    is_locked: bool


@dataclass(frozen=True)
class Slot:
    """One frame to find. A speaker's lines in a scene share one slot a size, as they would share a set-up."""

    words: SearchWords
    naming_words: str
    wanted: tuple[int, ...]  # The indices of the requests that are waiting for it.
    held: Background | None
    is_locked: bool
    is_search: bool
    like: Background | None
    is_shared: bool
    size: Size | None
    preferences: Preferences
    is_scripted_action: bool  # As against prose, a speech or a bare heading.


@dataclass(frozen=True)
class Segment:
    """A few passages of one scene, whose frames are chosen together."""

    scene: int | None
    location: Location | None
    start: int  # The index of the first request that is waiting for it.
    passages: Sequence[Sequence[Slot]]
    anchors: Sequence[Anchor]  # Those in it or near it.

    @property
    def slots(self) -> list[Slot]:
        return [slot for passage in self.passages for slot in passage]


def segments(requests: Sequence[FrameRequest]) -> Iterator[Segment]:
    """The segments in which a frame is wanted. None crosses from one scene to another."""
    for scene, members in groupby(range(len(requests)), lambda index: requests[index].beat.scene):
        indices = list(members)
        if not any(requests[index].wanted for index in indices):
            continue
        slots, end = _slots(requests, indices), 0
        for passages in _cut(_cut(slots, _PASSAGE_LENGTH), _SEGMENT_LENGTH):
            start, end = end, end + sum(map(len, passages))
            if wanted := [index for slot in slots[start:end] for index in slot.wanted]:
                near = slots[max(0, start - _ANCHOR_REACH) : end + _ANCHOR_REACH]
                anchors = [Anchor(slot.held, slot.is_locked) for slot in near if slot.held]
                yield Segment(scene, location_of(requests[wanted[0]].scene), wanted[0], passages, anchors)


def location_of(scene: SceneContext) -> Location | None:
    place = place_in(scene.slugline)
    return Location(place, is_inside(scene.slugline)) if place else None


def _slots(requests: Sequence[FrameRequest], indices: Sequence[int]) -> list[Slot]:
    setups: dict[Hashable, list[int]] = {}
    for index in indices:
        request, beat = requests[index], requests[index].beat
        is_plain_speech = beat.dialogue and not (beat.action or request.search or request.like)
        is_first_shot = not (beat.id and index and requests[index - 1].beat.id == beat.id)
        key: Hashable = index
        if is_plain_speech and is_first_shot:
            key = (beat.dialogue[0].speaker, beat.dialogue[0].is_unseen, request.shot.size.value)
        setups.setdefault(key, []).append(index)
    return [_slot([requests[index] for index in own], own) for own in setups.values()]


def _slot(requests: Sequence[FrameRequest], indices: Sequence[int]) -> Slot:
    holder = max(requests, key=lambda request: (request.is_locked and bool(request.held), bool(request.held)))
    wanted = tuple(index for index, request in zip(indices, requests, strict=True) if request.wanted)
    first = requests[0]
    is_search, is_shared = bool(first.search.strip()), len(requests) > 1
    size = None if first.like else asked_size(first)
    return Slot(
        search_words(first),
        naming_words(first),
        wanted,
        holder.held,
        holder.is_locked,
        is_search,
        first.like,
        is_shared,
        size,
        preferences_of(first),
        bool(first.scene.heading and first.beat.action) and not is_search,
    )


def _cut(items: Sequence[Item], size: int) -> list[Sequence[Item]]:
    """Cuts the items into runs of about `size`, with the longer ones first."""
    count = max(1, round(len(items) / size))
    ends = [run * (len(items) // count) + min(run, len(items) % count) for run in range(count + 1)]
    return [items[start:end] for start, end in pairwise(ends)]
