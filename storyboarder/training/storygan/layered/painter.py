"""Paints a frame from facts: networks paint the plates, another places them, and a last finishes the whole."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from storyboarder.sources.storygan.facts import SIDES, vocabulary
from storyboarder.sources.storygan.setups import Size
from storyboarder.training.storygan.layered.bodies import BODY_FACTS, all_bodies
from storyboarder.training.storygan.layered.cells import gated_step
from storyboarder.training.storygan.layered.deblocking import deblock, despeckle
from storyboarder.training.storygan.layered.facts import SummedEmbedding, columns, counts
from storyboarder.training.storygan.layered.layers import (
    BodyNumbers,
    FigureLayer,
    ForegroundLayer,
    Lighting,
    SetLayer,
    ThingLayer,
)
from storyboarder.training.storygan.layered.staging import ASPECT, Actors
from storyboarder.training.storygan.stories import CELL

IN_FOCUS: tuple[Size, ...] = ("establishing", "wide", "full")  # The shots whose set is sharp.
OUT_OF_FOCUS: tuple[Size, ...] = ("medium", "close-up", "insert")
_DETAIL_GAIN = 30


class PlacementNetwork(nn.Module):
    """Predicts where each actor's plate goes: (n, actors, 6), as `plates.placements_of` gives them."""

    def __init__(self, width: int):
        super().__init__()
        names = ["size", "thing", "central", *(f"{side}.{name}" for side in SIDES for name in (*BODY_FACTS, "holding"))]
        self.columns, hidden = columns(names), 6 * width
        self.lighting, self.numbers = Lighting(), BodyNumbers()
        sizes = [*(counts()[name] for name in names), counts()["setting"], 2, Lighting.SIZES[1]]
        self.read = SummedEmbedding([*sizes, *[len(all_bodies())] * len(SIDES)], hidden, std=0.3)
        self.steps = nn.ModuleList(gated_step(hidden) for _ in range(3))
        self.placements = nn.Linear(hidden, 6 * len(Actors._fields))

    def forward(self, facts: Tensor) -> Tensor:
        setting = facts[:, columns(["setting"])]
        place = [setting, self.lighting.inside[setting], self.lighting.ground[setting]]
        x = self.read(torch.cat([facts[:, self.columns], *place, self.numbers(facts)], dim=1))
        for step in self.steps:
            x = x + step(x)
        return torch.as_tensor(self.placements(x).unflatten(1, (-1, 6)))


class Finisher(nn.Module):
    """Gives a composite back the sharpness that its plates lose in being learned and scaled.

    It sees only about a cell to each side, so it can be trained on crops. It starts as the identity.
    """

    def __init__(self, width: int):
        super().__init__()
        hidden = max(8, width * 3 // 4)
        last = nn.Conv2d(hidden, 12, 3, padding=1, padding_mode="replicate")
        for weight in last.parameters():
            nn.init.zeros_(weight)
        # The first layer halves the size, since a CPU is slow with few channels.
        first = nn.Conv2d(3, hidden, 6, 2, padding=2, padding_mode="replicate")
        middle = nn.Conv2d(hidden, hidden, 3, padding=2, dilation=2, padding_mode="replicate")
        self.layers = nn.Sequential(first, nn.SiLU(), middle, nn.SiLU(), last, nn.PixelShuffle(2))

    def forward(self, frames: Tensor) -> Tensor:
        # The faults are tiny beside the colours, so it reads only the detail, magnified.
        detail = frames - functional.avg_pool2d(frames, 3, 1, 1, count_include_pad=False)
        return torch.as_tensor(frames + self.layers(_DETAIL_GAIN * detail) / _DETAIL_GAIN)


class LayeredPainter(nn.Module):
    """Paints the cartoon from separate plates. It is not in the paper.

    Each pose, set and prop is learned once, not in every combination, so one core can learn them sharply.
    """

    held: Tensor
    is_in_focus: Tensor

    def __init__(self, size: tuple[int, int], width: int):
        super().__init__()
        self.size, self.table = size, vocabulary()["thing"].index("table")
        things = [vocabulary()["thing"].index(thing) for thing in vocabulary()["left.holding"]]
        self.register_buffer("held", torch.tensor(things), persistent=False)
        self.register_buffer("is_in_focus", torch.tensor([s in IN_FOCUS for s in vocabulary()["size"]]), False)
        rows = size[1] // CELL
        self.sets = SetLayer(size, width, IN_FOCUS, channels=17, hidden=4)
        # The cartoon itself paints a blurred set small, and enlarges it.
        self.blurred_sets = SetLayer((size[0] // 2, size[1] // 2), width, OUT_OF_FOCUS, channels=10, hidden=4)
        self.foregrounds = ForegroundLayer(size, width)
        self.figures = FigureLayer((rows * 10 // 9 * CELL, size[1]), width)
        self.things = ThingLayer((rows * 2 // 3 * CELL, rows * 5 // 9 * CELL), width)
        self.placements, self.finisher = PlacementNetwork(width), Finisher(width)

    def forward(self, facts: Tensor) -> Tensor:
        """(n, facts) to (n, 3, height, width), from -1 to 1."""
        return torch.as_tensor(self.finisher(self.composite(facts, self.placements(facts))))

    def composite(self, facts: Tensor, placements: Tensor) -> Tensor:
        """The plates laid over each other, unfinished."""
        frames = self._sets(facts)
        thing, *holding = facts[:, columns(["thing", *(f"{side}.holding" for side in SIDES)])].unbind(1)
        props = {"table": torch.full_like(thing, self.table), "thing": thing}
        props |= {f"{side}_holding": self.held[held] for side, held in zip(SIDES, holding, strict=True)}
        for actor, placement in zip(Actors._fields, placements.unbind(1), strict=True):
            shown = placement[:, 5] > 0.5
            rows = _rows_where(shown)
            if actor in props:
                plates = self.things.plates(facts[rows], props[actor][rows])
            else:
                side, flipped = torch.full_like(rows, SIDES.index(actor)), (placement[rows, 4] < 0).long()
                plates = deblock(despeckle(self.figures.plates(facts[rows], side, flipped)))
            placed = place_plates(plates * shown[rows, None, None, None], placement[rows], self.size)
            frames = frames.index_put((rows,), _over(placed, frames[rows]))
        return 2 * _over(self.foregrounds.plates(facts), frames) - 1

    def _sets(self, facts: Tensor) -> Tensor:
        is_sharp = self.is_in_focus[facts[:, columns(["size"])[0]]]
        sharp, blurred = _rows_where(is_sharp), _rows_where(~is_sharp)
        small = deblock(self.blurred_sets.plates(facts[blurred]))
        smoothed = functional.avg_pool2d(small, 3, 1, 1, count_include_pad=False)  # Any grain would show in a blur.
        enlarged = functional.interpolate(smoothed, scale_factor=2, mode="bilinear")
        # Each frame's position among the sharp sets followed by the blurred ones.
        among_sharp, among_blurred = (own.long().cumsum(0) - 1 for own in (is_sharp, ~is_sharp))
        order = torch.where(is_sharp, among_sharp, sharp.shape[0] + among_blurred)
        return torch.cat([deblock(self.sets.plates(facts[sharp])), enlarged])[order]


def _rows_where(is_wanted: Tensor) -> Tensor:
    """If there are none it gives the last row, since ONNX Runtime cannot reshape an empty batch."""
    return torch.cat([is_wanted[:-1], is_wanted[-1:] | (is_wanted.long().sum() == 0)]).nonzero()[:, 0]


def _over(plates: Tensor, frames: Tensor) -> Tensor:
    return torch.addcmul(plates[:, :3], frames, 1 - plates[:, 3:])


def place_plates(plates: Tensor, placements: Tensor, size: tuple[int, int]) -> Tensor:
    """Scales, mirrors and moves plates (n, channels, height, width) to `placements` (n, 6), in a frame of `size`."""
    x, y, wide, high, facing, _ = placements[..., None, None].unbind(1)
    mirror = torch.where(facing < 0, -1.0, 1.0)
    across = _resampling(x / ASPECT, mirror * wide.clamp(-6, 2).exp() / ASPECT, int(plates.shape[3]), size[0])
    down = _resampling(y, high.clamp(-6, 2).exp(), int(plates.shape[2]), size[1])
    return down[:, None] @ plates @ across[:, None].transpose(2, 3)


def _resampling(middle: Tensor, extent: Tensor, before: int, after: int) -> Tensor:
    """Cubic weights (n, after, before), widened where a plate shrinks. Inputs are shares of the frame.

    The kernel is Keys's with a = -0.75, which keeps thin lines stronger than Catmull-Rom does.
    """
    source, target = ((torch.arange(count, device=middle.device) + 0.5) / count - 0.5 for count in (before, after))
    widening = (before / (after * extent.abs())).clamp(min=1)
    gap = (((target[:, None] - middle) / extent - source) * before / widening).abs().clamp(max=2)
    weights = torch.where(gap < 1, (1.25 * gap - 2.25) * gap * gap + 1, ((3.75 - 0.75 * gap) * gap - 6) * gap + 3)
    return weights / weights.sum(dim=2, keepdim=True).clamp(min=0.9 * widening)
