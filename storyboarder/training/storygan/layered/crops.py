"""Crops of true frames and of the painter's composites, on which the finisher is trained against the discriminators."""

import random
from collections import deque

import torch
from torch import Tensor

from storyboarder.training.storygan.layered.painter import LayeredPainter
from storyboarder.training.storygan.stories import CELL
from storyboarder.training.storygan.story_buffer import Batch, StoryBuffer

_KEPT_STORIES = 60
_STEPS_A_STORY = 8  # Compositing a story costs as much as several steps, and it has many crops.


class Crops:
    """Keeps the latest stories' composites, and cuts batches from them."""

    def __init__(self, stories: StoryBuffer, painter: LayeredPainter, size: tuple[int, int]):
        self._stories, self._painter, self._size = stories, painter, size
        self._kept: deque[tuple[Batch, Tensor]] = deque(maxlen=_KEPT_STORIES)
        self._steps = 0

    @torch.no_grad()
    def sample(self, stories: int) -> tuple[Batch, Tensor]:
        """The true crops, and the same parts of the composites as (stories * length, 3, height, width)."""
        if self._steps % _STEPS_A_STORY == 0 or len(self._kept) < 2 * stories:
            story = self._stories.sample(1)
            # The true placements are used, since a figure that is one pixel off would learn to blur.
            self._kept.append((story, self._painter.eval().composite(story.facts[0], story.placements[0])))
        self._steps += 1
        crops, composites = zip(*(self._crop(*kept) for kept in random.choices(self._kept, k=stories)), strict=True)
        return Batch(*map(torch.cat, zip(*crops, strict=True))), torch.cat(composites)

    def _crop(self, story: Batch, composites: Tensor) -> tuple[Batch, Tensor]:
        """Each frame is cut around a cell that is drawn by its emphasis, so people and faces come up most."""
        (across, down), (rows, columns) = (side // CELL for side in self._size), story.emphasis.shape[2:]
        frames, emphases, made = [], [], []
        for frame, emphasis, composite in zip(story.frames[0], story.emphasis[0], composites, strict=True):
            row, column = divmod(int(torch.multinomial(emphasis.flatten().float(), 1)), columns)
            top, left = min(max(row - down // 2, 0), rows - down), min(max(column - across // 2, 0), columns - across)
            high, wide = slice(CELL * top, CELL * (top + down)), slice(CELL * left, CELL * (left + across))
            frames.append(frame[high, wide])
            emphases.append(emphasis[top : top + down, left : left + across])
            made.append(composite[:, high, wide])
        return story._replace(frames=torch.stack(frames)[None], emphasis=torch.stack(emphases)[None]), torch.stack(made)
