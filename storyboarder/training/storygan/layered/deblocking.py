"""Spreads the small steps between a plate's cells into ramps, as a video decoder does. Nothing here is learned."""

import torch
from torch import Tensor
from torch.nn import functional

from storyboarder.training.storygan.stories import CELL

_SEAM_STEP = 0.1  # A step much larger than this, of a range of 1, is taken for a true edge.


def deblock(plates: Tensor) -> Tensor:
    """(n, channels, height, width) to the same."""
    return _deblock_rows(_deblock_rows(plates).transpose(2, 3)).transpose(2, 3)


def _deblock_rows(plates: Tensor) -> Tensor:
    width = int(plates.shape[3])
    # These are the two columns on each side of every seam.
    a, b, c, d = (plates[..., CELL + offset : width - 2 : CELL] for offset in range(-2, 2))
    slopes = torch.stack([b - a, d - c])
    steps = c - b - slopes.mean(dim=0)
    detail = (steps.square() + 4 * slopes.square().sum(dim=0)).mean(dim=1, keepdim=True)
    steps = functional.avg_pool2d(steps * (-detail / _SEAM_STEP**2).exp(), (5, 1), 1, (2, 0))
    seams, pixels = torch.arange(CELL, width, CELL, device=plates.device), torch.arange(width, device=plates.device)
    beyond = (pixels + 0.5 - seams[:, None]) / CELL
    return plates - steps @ (beyond.sign() * (1 - beyond.abs()).clamp(min=0).square() / 2)
