"""What StoryGAN learns from, whatever the world."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

CELL = 8  # The side, in pixels, of a cell: the unit of emphasis, and of the layered painter's work.


class Story(NamedTuple):
    """One training example: a few sentences with their true frames."""

    sentences: NDArray[np.float32]  # (frames, sentence)
    frames: NDArray[np.uint8]  # (frames, height, width, 3)
    emphasis: NDArray[np.uint8]  # (frames, height / CELL, width / CELL): how much each part's errors count
    facts: NDArray[np.int64]  # (frames, facts): every fact's true value, given or not, then the staging bits.
    placements: NDArray[np.float32]  # (frames, actors, 6): where each actor's plate goes.


@dataclass(frozen=True)
class SentenceFormat:
    """What the sentence vectors mean. The exported model carries it."""

    name: str  # "stage" for the cartoon, "clevr", or a text encoder's name.
    width: int
    vocabulary: dict[str, list[str]] = field(default_factory=dict)
    staging_bits: int = 0  # The signs of this many noise values each decide something that the sentences leave open.
    caption_words: tuple[str, ...] = ()  # Every word that a text encoder was given, so that the app can name others.


class World(Protocol):
    """A source of training stories."""

    @property
    def sentence_format(self) -> SentenceFormat: ...

    @property
    def length(self) -> int:
        """Frames a story."""

    @property
    def count(self) -> int | None:
        """How many stories there are, or None if there is no end of them."""

    def story(self, number: int, size: tuple[int, int]) -> Story: ...


def plain_story(sentences: NDArray[np.float32], frames: Sequence[NDArray[np.uint8]]) -> Story:
    """A story of which nothing is known but its sentences and pixels."""
    height, width, _ = frames[0].shape
    emphasis = np.ones((len(frames), height // CELL, width // CELL), np.uint8)
    unknown = np.zeros((len(frames), 0))
    return Story(sentences, np.stack(frames), emphasis, unknown.astype(np.int64), unknown.astype(np.float32))
