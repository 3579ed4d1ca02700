"""The networks that each paint one kind of plate, a part of a frame, from facts."""

import itertools
from collections.abc import Sequence

import torch
from torch import Tensor, nn

from storyboarder.cartoon.shapes import rgba
from storyboarder.cartoon.world import settings
from storyboarder.sources.storygan.facts import NONE, SIDES, vocabulary
from storyboarder.sources.storygan.setups import Size
from storyboarder.training.storygan.layered.bodies import BODY_FACTS, all_bodies, body_numbers, head_squares
from storyboarder.training.storygan.layered.cells import (
    CellDecoder,
    LearnedMaps,
    PlateLayer,
    SmoothMaps,
    cells_in,
    mix,
    with_alpha,
)
from storyboarder.training.storygan.layered.facts import SummedEmbedding, columns, counts, starts_of
from storyboarder.training.storygan.stories import CELL

_HEAD_TRAITS = ("expression", "hair", "outfit", "hat", "beard", "glasses")
_COLOURED_PARTS = ("top", "skin", "hair_colour")


def _channels(at_default: int, width: int) -> int:
    """A learned map's channels, which are `at_default` in a network of width 32."""
    return max(2, at_default * width // 32)


class Lighting(nn.Module):
    """Reduces facts to two indices, (n, 2): the light, and whether the actors are on land, in water or under it."""

    SIZES = (2 * counts()["time"] * counts()["weather"], 3)
    inside: Tensor
    ground: Tensor

    def __init__(self) -> None:
        super().__init__()
        locations = [settings()[name] for name in vocabulary()["setting"]]
        self.register_buffer(
            "inside", torch.tensor([int(location.is_inside) for location in locations]), persistent=False
        )
        ground = torch.tensor([location.is_water + 2 * location.is_submerged for location in locations])
        self.register_buffer("ground", ground, persistent=False)

    def forward(self, facts: Tensor) -> Tensor:
        setting, time, weather = facts[:, columns(["setting", "time", "weather"])].unbind(1)
        light = (2 * time + self.inside[setting]) * counts()["weather"] + weather
        return torch.stack([light, self.ground[setting]], dim=1)


class BodyNumbers(nn.Module):
    """Reduces facts to the number of the body on each side, (n, 2)."""

    numbers: Tensor
    strides: Tensor

    def __init__(self) -> None:
        super().__init__()
        numbers = torch.tensor(body_numbers())
        self.register_buffer("numbers", numbers.flatten(), persistent=False)
        self.register_buffer("strides", torch.tensor(numbers.stride()), persistent=False)

    def forward(self, facts: Tensor) -> Tensor:
        indices = (facts[:, columns(["size", *(f"{side}.{name}" for name in BODY_FACTS)])] for side in SIDES)
        return self.numbers[torch.stack([(index * self.strides).sum(dim=1) for index in indices], dim=1)]


class SetLayer(PlateLayer):
    """Paints the set behind the actors, in RGB, for the sizes of shot in `shots`."""

    shots: Tensor
    views: Tensor

    def __init__(self, size: tuple[int, int], width: int, shots: Sequence[Size], channels: int, hidden: int):
        super().__init__(size)
        count, sizes, style = counts(), vocabulary()["size"], 2 * width
        self.register_buffer("shots", torch.tensor([shots.index(s) if s in shots else 0 for s in sizes]), False)
        # A room has no establishing shot.
        pairs = itertools.product(shots, vocabulary()["setting"])
        exists = torch.tensor([shot != "establishing" or not settings()[name].is_inside for shot, name in pairs])
        self.register_buffer("views", (exists.cumsum(0) - 1).clamp(min=0).view(len(shots), -1), persistent=False)
        self.lighting = Lighting()
        self.style = SummedEmbedding([Lighting.SIZES[0], count["setting"], count["time"]], style)
        self.places = LearnedMaps(2 * int(exists.sum()), cells_in(size), _channels(channels, width))
        self.skies = LearnedMaps(2 * len(shots) * (count["time"] + 2), cells_in(size), _channels(6, width))
        self.washes = SmoothMaps(2 * int(exists.sum()), size, _channels(10, width))
        features = sum(_channels(own, width) for own in (channels, 6, 10))
        self.decoder = CellDecoder(features, style, hidden * width, colours=4, code=3)
        self.tint = SummedEmbedding([Lighting.SIZES[0]], 3, std=0)

    def forward(self, facts: Tensor, cells: Tensor) -> Tensor:
        setting, time, weather, size, turned = facts[:, columns(["setting", "time", "weather", "size", "turned"])].T
        light, shot, times = self.lighting(facts)[:, :1], self.shots[size], counts()["time"]
        # A clear sky has the hour's sun or moon, and a storm has its lightning.
        clear, storm = (weather == vocabulary()["weather"].index(name) for name in ("clear", "storm"))
        sky = torch.where(clear & (self.lighting.inside[setting] == 0), time, times + storm.long())
        view = 2 * self.views[shot, setting] + turned
        features = [
            self.places(view, cells),
            self.washes(view, cells),
            self.skies(2 * (shot * (times + 2) + sky) + turned, cells),
        ]
        colour, logits = self.decoder(features, self.style(torch.stack([light[:, 0], setting, time], dim=1)))
        return mix((0.5 + colour) * (1 + self.tint(light))[:, None, :, None], logits)


class ForegroundLayer(PlateLayer):
    """Paints what goes over the actors, in RGBA: a wide shot's near pieces, the weather and the vignette."""

    def __init__(self, size: tuple[int, int], width: int):
        super().__init__(size)
        self.lighting = Lighting()
        self.style = SummedEmbedding([Lighting.SIZES[0]], width)
        self.pieces = LearnedMaps(1 + counts()["setting"], cells_in(size), _channels(6, width))
        self.weather = LearnedMaps(counts()["weather"], cells_in(size), _channels(12, width))
        self.decoder = CellDecoder(_channels(6, width) + _channels(12, width), width, 2 * width, colours=3, code=4)

    def forward(self, facts: Tensor, cells: Tensor) -> Tensor:
        setting, weather, size = facts[:, columns(["setting", "weather", "size"])].T
        pieces = self.pieces((1 + setting) * (size == vocabulary()["size"].index("wide")), cells)
        code, logits = self.decoder([pieces, self.weather(weather, cells)], self.style(self.lighting(facts)[:, :1]))
        return mix(with_alpha(0.5 + code[:, :, :3], code[:, :, 3:] - 0.25), logits)


class FigureLayer(PlateLayer):
    """Paints one person, facing right, for either side of the frame, in RGBA.

    The decoder never learns a person's colours. It says how much of the top's, the skin's and the hair's each colour of
    its palette takes, so any appearance can be mixed.
    """

    squares: Tensor
    traits: Tensor
    inks: Tensor
    parts: Tensor

    def __init__(self, size: tuple[int, int], width: int):
        super().__init__(size)
        count, style = counts(), 2 * width
        self.lighting, self.numbers = Lighting(), BodyNumbers()
        self.bodies = LearnedMaps(len(all_bodies()), cells_in(size), _channels(10, width))
        squares, head_cells = head_squares(size[0] // CELL, size[1] // CELL)
        self.register_buffer("squares", torch.tensor(squares), persistent=False)
        traits = [count[f"left.{name}"] - 1 for name in _HEAD_TRAITS]  # There is no map for nobody.
        self.register_buffer("traits", starts_of(traits), persistent=False)
        self.heads = LearnedMaps(sum(traits), head_cells, _channels(6, width))
        looks = [count[f"left.{name}"] for name in ("age", "build", "skin", *_HEAD_TRAITS)]
        self.style = SummedEmbedding(
            [*looks, count["size"], Lighting.SIZES[1], 2 * count["time"], count["weather"]], style
        )
        features = _channels(10, width) + len(traits) * _channels(6, width)
        self.decoder = CellDecoder(features, style, 5 * width, colours=6, code=4 + len(_COLOURED_PARTS))
        inks = [vocabulary()[f"left.{name}"] for name in _COLOURED_PARTS]
        colours = [(0, 0, 0) if ink == NONE else rgba(ink)[:3] for ink in itertools.chain(*inks)]
        self.register_buffer("inks", torch.tensor(colours), persistent=False)
        self.register_buffer("parts", starts_of([len(own) for own in inks]), persistent=False)
        self.tint = SummedEmbedding([Lighting.SIZES[0]], 3, std=0)

    def forward(self, facts: Tensor, side: Tensor, flipped: Tensor, cells: Tensor) -> Tensor:
        """`side` and `flipped` are (n,), each 0 or 1. A flipped figure is lit from the other side."""

        def own(*names: str) -> Tensor:
            left, right = (facts[:, columns([f"{which}.{name}" for name in names])] for which in SIDES)
            return torch.where(side[:, None] == 0, left, right)

        body, (light, ground) = self.numbers(facts).gather(1, side[:, None])[:, 0], self.lighting(facts).chunk(2, dim=1)
        size, time, weather = facts[:, columns(["size", "time", "weather"])].chunk(3, dim=1)
        looks = own("age", "build", "skin", *_HEAD_TRAITS)
        style = self.style(torch.cat([looks, size, ground, 2 * time + flipped[:, None], weather], dim=1))
        features = [self.bodies(body, cells), self._head(body, own(*_HEAD_TRAITS), cells)]
        code, logits = self.decoder(features, style)
        inks = self.inks[own(*_COLOURED_PARTS) + self.parts].transpose(1, 2)[:, None]
        colour = (0.3 + code[:, :, :3] + inks @ code[:, :, 4:]) * (1 + self.tint(light))[:, None, :, None]
        return mix(self.cleared(with_alpha(colour, code[:, :, 3:4]), features), logits)

    def _head(self, body: Tensor, traits: Tensor, cells: Tensor) -> Tensor:
        """Each trait's features, side by side. They are zeros outside the head's square."""
        left, top, side, first = self.squares[body].chunk(4, dim=1)
        across = self.size[0] // CELL
        column, row = cells % across - left, cells // across - top
        is_inside = (column >= 0) & (column < side) & (row >= 0) & (row < side)
        own = (first + row * side + column) * is_inside
        maps = (traits - 1).clamp(min=0) + self.traits
        return torch.cat([self.heads(trait, own) for trait in maps.unbind(1)], dim=-1) * is_inside[..., None]


class ThingLayer(PlateLayer):
    """Paints one prop, stretched to fill its plate, in RGBA."""

    def __init__(self, size: tuple[int, int], width: int):
        super().__init__(size)
        self.lighting = Lighting()
        self.things = LearnedMaps(counts()["thing"], cells_in(size), _channels(14, width))
        self.style = SummedEmbedding([counts()["thing"], Lighting.SIZES[0], counts()["time"]], width)
        self.decoder = CellDecoder(_channels(14, width), width, 4 * width, colours=4, code=4)
        self.tint = SummedEmbedding([Lighting.SIZES[0]], 3, std=0)

    def forward(self, facts: Tensor, thing: Tensor, cells: Tensor) -> Tensor:
        light = self.lighting(facts)[:, :1]
        style = self.style(torch.cat([thing[:, None], light, facts[:, columns(["time"])]], dim=1))
        features = [self.things(thing, cells)]
        code, logits = self.decoder(features, style)
        colour = (0.5 + code[:, :, :3]) * (1 + self.tint(light))[:, None, :, None]
        return mix(self.cleared(with_alpha(colour, code[:, :, 3:]), features), logits)
