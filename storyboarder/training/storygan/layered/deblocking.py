"""Hides the marks that painting a cell at a time leaves in a plate. Nothing here is learned."""

import torch
from torch import Tensor
from torch.nn import functional

from storyboarder.training.storygan.stories import CELL

_SEAM_STEP = 0.1  # A step much larger than this, of a range of 1, is taken for a true edge.
_LEAST_NEIGHBOURS = 0.1  # In covered cells. Every true part of a figure has more than this around it.


def deblock(plates: Tensor) -> Tensor:
    """Spreads the small steps between cells into ramps, as a video decoder does. (n, channels, height, width)."""
    return _deblock_rows(_deblock_rows(plates).transpose(2, 3)).transpose(2, 3)


def despeckle(plates: Tensor) -> Tensor:
    """Clears each cell of RGBA plates that stands alone. One whose mix saturated early in training never recovers."""
    cover = functional.avg_pool2d(plates[:, 3:], CELL)
    is_joined = 9 * functional.avg_pool2d(cover, 3, 1, 1) - cover > _LEAST_NEIGHBOURS
    return plates * functional.interpolate(is_joined.float(), scale_factor=CELL)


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
