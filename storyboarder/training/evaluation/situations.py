"""The default method in the situations that a director meets: a library in folders, and a locked frame."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from storyboarder.board.request import FrameRequest
from storyboarder.library.groups import NO_GROUP, Grouping, Groups
from storyboarder.library.search import PictureIndex, Rows
from storyboarder.story.model import Beat
from storyboarder.training.evaluation.pool import PicturePool, Story

_CAPTION_SETS, _SET_LENGTH = 120, 5


@dataclass(frozen=True)
class Situation:
    """Stories to draft from a library. It is compared with the situation that `compared_with` names."""

    name: str
    index: PictureIndex
    stories: Sequence[Story]
    compared_with: str | None = None
    scores_middle: bool = True  # Whether each story's middle sentence is scored.
    locks_middle: bool = False  # Whether it has its true picture locked.

    def requests(self, story: Story) -> list[FrameRequest]:
        requests = [FrameRequest(Beat("", 0, 0, text), panel=str(n)) for n, text in enumerate(story.sentences)]
        middle = len(requests) // 2
        held = self.index.pictures[story.truths[middle]] if self.locks_middle else None
        requests[middle] = replace(requests[middle], wanted=not held, held=held, is_locked=bool(held))
        return requests

    def scored(self, story: Story) -> list[int]:
        """The indices of the sentences that are scored."""
        return [n for n in range(len(story.truths)) if self.scores_middle or n != len(story.truths) // 2]


def situations(stories: Sequence[Story], pool: PicturePool) -> Iterator[Situation]:
    rng, index = np.random.default_rng(0), pool.index
    folders = album_folders(stories, len(index), rng)
    yield Situation("Pixels alone", index, stories)
    yield Situation("A folder an album", _in_folders(index, folders), stories, "Pixels alone")
    yield Situation("The folders shuffled", _in_folders(index, rng.permutation(folders)), stories, "Pixels alone")

    for name, lock, chosen in (
        ("Stories", "a related lock", [story for story in stories if len(story.sentences) > 1]),
        ("Plain captions", "an unrelated lock", caption_sets(stories, pool, rng)),
    ):
        if chosen:
            yield Situation(f"{name}, no lock", index, chosen, scores_middle=False)
            yield Situation(f"{name}, {lock}", index, chosen, f"{name}, no lock", False, locks_middle=True)


def album_folders(stories: Sequence[Story], count: int, rng: np.random.Generator) -> Rows:
    """A folder for each of `count` rows: its album's. The rest are dealt at random into folders of the same sizes."""
    folders = np.full(count, NO_GROUP)
    numbers: dict[str, int] = {}
    for story in stories:
        folders[story.truths] = numbers.setdefault(story.album, len(numbers))
    sizes = np.unique(folders[folders != NO_GROUP], return_counts=True)[1]
    others = rng.permutation(np.flatnonzero(folders == NO_GROUP))
    folders[others] = len(numbers) + np.repeat(np.arange(len(others)), rng.choice(sizes, len(others)))[: len(others)]
    return folders


def caption_sets(stories: Sequence[Story], pool: PicturePool, rng: np.random.Generator) -> list[Story]:
    """Sets of captions, each of a picture from another album. So a lock on one is unrelated to the rest."""
    captioned: dict[str, set[int]] = defaultdict(set)
    for story in stories:
        if rows := [row for row in story.truths.tolist() if pool.captions[row]]:
            captioned[story.album].update(rows)
    sets = []
    for _ in range(_CAPTION_SETS if len(captioned) >= _SET_LENGTH else 0):
        albums = rng.choice(sorted(captioned), _SET_LENGTH, replace=False)
        truths = np.array([rng.choice(sorted(captioned[album])) for album in albums])
        # Intervals resample the albums of the locks.
        sets.append(Story(str(albums[_SET_LENGTH // 2]), [pool.captions[row][0] for row in truths], truths))
    return sets


def _in_folders(index: PictureIndex, folders: Rows) -> PictureIndex:
    return PictureIndex(index.pictures, index.vectors(np.arange(len(index))), Groups([Grouping(folders)]))
