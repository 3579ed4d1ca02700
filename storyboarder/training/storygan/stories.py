"""What StoryGAN learns from, whatever the world."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

CELL = 8  # pixels a side, of the emphasis map


class Story(NamedTuple):
    sentences: NDArray[np.float32]  # (frames, sentence)
    frames: NDArray[np.uint8]  # (frames, height, width, 3)
    emphasis: NDArray[np.uint8]  # (frames, height / CELL, width / CELL): how much each part's errors count
    facts: NDArray[np.int64]  # (frames, facts): the true value of each, told or not; the coins come last
    marks: NDArray[np.float32]  # (frames, actors, 6): where each of the stage's actors is


@dataclass(frozen=True)
class Language:
    """What the sentence vectors mean. The exported model carries it."""

    name: str  # "stage", "clevr", or a text encoder's
    width: int
    vocabulary: dict[str, list[str]] = field(default_factory=dict)
    coins: int = 0  # the first noise numbers' signs each decide something that sentences leave unsaid


class World(Protocol):
    @property
    def language(self) -> Language: ...

    @property
    def length(self) -> int:
        """Frames a story."""

    @property
    def count(self) -> int | None:
        """None where there is no end of stories."""

    def story(self, number: int, size: tuple[int, int]) -> Story: ...


def plain_story(sentences: NDArray[np.float32], frames: Sequence[NDArray[np.uint8]]) -> Story:
    """One of which nothing is known but its sentences and pixels."""
    height, width, _ = frames[0].shape
    emphasis = np.ones((len(frames), height // CELL, width // CELL), np.uint8)
    unknown = np.zeros((len(frames), 0))
    return Story(sentences, np.stack(frames), emphasis, unknown.astype(np.int64), unknown.astype(np.float32))
