"""Paints plates a cell at a time, from learned features. A cell needs no neighbour, so training can skip easy ones.

Cells are numbered along a plate's rows. Channels run from 0 to 1, and colours are premultiplied by alpha.
"""

import torch
from torch import Tensor, nn

from storyboarder.training.storygan.stories import CELL

_MAX_LOGIT = 20  # Its exponential is far from overflowing.


def cells_in(size: tuple[int, int]) -> int:
    return (size[0] // CELL) * (size[1] // CELL)


class LearnedMaps(nn.Module):
    """Learned features for each cell, in one map for each value of a fact, or of a few facts combined.

    They are what a linear layer would write from the facts' one-hot vector.
    """

    def __init__(self, maps: int, cells: int, channels: int):
        super().__init__()
        self.cells = cells
        self.rows = nn.Embedding(maps * cells, channels, sparse=True)
        nn.init.zeros_(self.rows.weight)

    def forward(self, maps: Tensor, cells: Tensor) -> Tensor:
        """(n,) and (n, m) to (n, m, channels)."""
        return torch.as_tensor(self.rows(maps[:, None] * self.cells + cells))


class SmoothMaps(nn.Module):
    """Learned features on a coarse grid, blended across the cells between its points.

    Neighbours share them, so skies and glows are learned sooner, and without the mosaic that cells alone leave.
    """

    _SPACING = 3  # Cells.

    def __init__(self, maps: int, size: tuple[int, int], channels: int):
        super().__init__()
        self.columns = size[0] // CELL
        self.across, down = ((side // CELL - 1) // self._SPACING + 2 for side in size)
        self.points = LearnedMaps(maps, self.across * down, channels)

    def forward(self, maps: Tensor, cells: Tensor) -> Tensor:
        """(n,) and (n, m) to (n, m, channels)."""
        row, column = cells // self.columns, cells % self.columns
        first = row // self._SPACING * self.across + column // self._SPACING
        down, along = ((index % self._SPACING / self._SPACING)[..., None] for index in (row, column))
        above, below = (
            torch.lerp(self.points(maps, left), self.points(maps, left + 1), along)
            for left in (first, first + self.across)
        )
        return torch.lerp(above, below, down)


class CellDecoder(nn.Module):
    """Gives each cell a small palette, and each of its pixels a mix of those colours.

    A cartoon is flat colours that meet at edges. A mix keeps the flats clean and the edges hard.
    """

    def __init__(self, features: int, style: int, hidden: int, colours: int, code: int):
        """`code` is how many numbers describe each of the palette's `colours`."""
        super().__init__()
        self.colours, self.code = colours, code
        self.read, self.steer = nn.Linear(features, hidden), nn.Linear(style, hidden, bias=False)
        self.steps = nn.ModuleList(gated_step(hidden) for _ in range(2))
        self.palette, self.shares = nn.Linear(hidden, colours * code), nn.Linear(hidden, colours * CELL**2)
        # A cell's pixels must start alike, or they settle into a chequerboard.
        for weight in self.shares.parameters():
            weight.data = weight.data[:colours].repeat_interleave(CELL**2, dim=0)

    def forward(self, features: list[Tensor], style: Tensor) -> tuple[Tensor, Tensor]:
        """(n, m, features) and (n, style) to codes (n, m, code, colours) and logits (n, m, colours, pixels)."""
        x = self.read(torch.cat(features, dim=-1)) + self.steer(style)[:, None]
        for step in self.steps:
            x = x + step(x)
        codes = 0.25 * self.palette(x).view(*x.shape[:2], self.code, self.colours)
        return codes, self.shares(x).view(*x.shape[:2], self.colours, CELL**2)


def gated_step(width: int) -> nn.Module:
    return nn.Sequential(nn.Linear(width, 2 * width), _SwiGlu(), nn.Linear(width, width))


class _SwiGlu(nn.Module):
    """The gated activation of Shazeer, 2020. It halves the last axis."""

    def forward(self, x: Tensor) -> Tensor:
        value, gate = x.chunk(2, dim=-1)
        return value * nn.functional.silu(gate)


def mix(palette: Tensor, logits: Tensor) -> Tensor:
    """(n, m, channels, colours) and (n, m, colours, pixels) to (n, m, channels, pixels).

    The softmax is written out, since ONNX Runtime's is slow on any axis but the last.
    """
    weights = logits.clamp(-_MAX_LOGIT, _MAX_LOGIT).exp()
    sums = torch.cat([palette, torch.ones_like(palette[:, :, :1])], dim=2) @ weights
    return sums[:, :, :-1] / sums[:, :, -1:]


def with_alpha(colour: Tensor, cover: Tensor) -> Tensor:
    """An RGBA palette whose first colour is clear."""
    alpha = torch.sigmoid(12 * cover + 2) * (torch.arange(int(cover.shape[-1]), device=cover.device) > 0)
    return torch.cat([colour * alpha, alpha], dim=2)


class PlateLayer(nn.Module):
    """A network that paints one kind of plate.

    Its `forward` takes what is given of n plates, then (n, m) cell numbers, and returns (n, m, channels, pixels).
    """

    def __init__(self, size: tuple[int, int]):
        super().__init__()
        self.size = size

    def cleared(self, palette: Tensor, features: list[Tensor]) -> Tensor:
        """Outside training, a cell whose features were never learned is clear. Training skips cells that always are."""
        if self.training:
            return palette
        return palette * (torch.cat(features, dim=-1).abs().sum(dim=-1) > 0)[..., None, None]

    def plates(self, facts: Tensor, *given: Tensor) -> Tensor:
        """Whole plates: (n, channels, height, width)."""
        cells = self(facts, *given, torch.arange(cells_in(self.size), device=facts.device).expand(facts.shape[0], -1))
        (width, height), channels = self.size, int(cells.shape[2])
        grid = cells.reshape(-1, height // CELL, width // CELL, channels, CELL, CELL)
        return torch.as_tensor(grid.permute(0, 3, 1, 4, 2, 5).reshape(-1, channels, height, width))
