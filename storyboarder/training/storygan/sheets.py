"""Sample sheets, to look at while a run goes on."""

from pathlib import Path

import torch
from PIL import Image
from torch import Tensor

from storyboarder.files import replacing


def write_sheet(true: Tensor, made: Tensor, across: int, path: Path) -> None:
    """Both (n, 3, height, width), from 0 to 1. Each row of true pictures is followed by the generated ones."""
    rows = torch.stack([part[: len(part) // across * across].unflatten(0, (-1, across)) for part in (true, made)], 1)
    pixels = rows.flatten(0, 1).permute(0, 3, 1, 4, 2).flatten(2, 3).flatten(0, 1)
    with replacing(path) as temporary:
        Image.fromarray((pixels.clamp(0, 1) * 255).round().byte().cpu().numpy()).save(temporary, "PNG")
