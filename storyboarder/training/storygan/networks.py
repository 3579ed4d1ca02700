"""StoryGAN's generating side: Table 5 of the paper's appendix, and its three simpler variants."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from storyboarder.training.storygan.painters import SteeredPainter, TablePainter

Variant = Literal["storygan", "svfn", "svc", "imagegan"]
TAPS = 64  # of each of the filter network's kernels


@dataclass(frozen=True)
class Shape:
    """The defaults are the paper's."""

    sentence: int = 128
    length: int = 4  # frames a story
    size: tuple[int, int] = (64, 64)  # width and height: multiples of 16, from 64
    width: int = 64  # channels at the finest scale
    state: int = 128
    kernels: int = 16
    noise: int = 10
    variant: Variant = "storygan"
    painter: Literal["table", "steered"] = "table"
    facts: tuple[int, ...] = ()  # how many values each fact has, in a world that has facts; the coins come last
    coins: int = 0

    @property
    def gist(self) -> int:
        return self.kernels * self.state


class Noise(NamedTuple):
    """Standard normal."""

    story: Tensor  # (stories, state): for the conditioning augmentation
    start: Tensor  # (stories, state): the GRU's first state
    frames: Tensor  # (stories, length, noise)


class Plan(NamedTuple):
    codes: Tensor  # (stories, length, code): all that the painter is told
    story: Tensor  # (stories, state): h_0
    kl: Tensor
    recalled: Tensor  # (stories, length, facts, most values): logits; empty where there are no facts


def draw_noise(shape: Shape, stories: int, device: torch.device) -> Noise:
    sizes = ((shape.state,), (shape.state,), (shape.length, shape.noise))
    return Noise(*(torch.randn(stories, *size, device=device) for size in sizes))


class StoryEncoder(nn.Module):
    def __init__(self, shape: Shape):
        super().__init__()
        self.read = _Dense(shape.sentence * shape.length, shape.state, nn.ReLU())
        self.heads = nn.Linear(shape.state, 2 * shape.state)  # Table 5 has none for the mean and variance

    def forward(self, sentences: Tensor, noise: Tensor) -> tuple[Tensor, Tensor]:
        """h_0, and the KL term as a mean over stories and dimensions."""
        mean, log_variance = self.heads(self.read(sentences.flatten(1))).float().chunk(2, dim=-1)
        kl = 0.5 * (mean.square() + log_variance.exp() - log_variance - 1).mean()
        return mean + (0.5 * log_variance).exp() * noise, kl


def filtered(states: Tensor, kernels: Tensor) -> Tensor:
    """Each state (n, state) slid under its own kernels (n, kernels, taps), to (n, kernels, state).

    A gather and a matrix product, since ONNX providers want a convolution's weights constant.
    """
    taps, width = int(kernels.shape[-1]), int(states.shape[-1])
    padded = functional.pad(states, ((taps - 1) // 2, taps // 2))
    windows = torch.arange(taps, device=states.device)[:, None] + torch.arange(width, device=states.device)
    return kernels @ (padded[:, windows] if torch.onnx.is_in_onnx_export() else padded.unfold(1, width, 1))


class ContextEncoder(nn.Module):
    """Sentences and noise to each frame's gist. Only the full model has the GRU and Text2Gist."""

    def __init__(self, shape: Shape):
        super().__init__()
        self.shape = shape
        self.read = _Dense(shape.noise + shape.sentence, shape.state, nn.ReLU())
        if shape.variant == "storygan":
            self.gru = nn.GRU(shape.state, shape.state, batch_first=True)
            self.text2gist = nn.GRU(shape.state, shape.state, batch_first=True)  # its gates are a GRU's
        if shape.variant in {"storygan", "svfn"}:
            self.filter = _Dense(shape.state, shape.kernels * TAPS, nn.Tanh())
        else:
            self.join = _Dense(2 * shape.state, shape.gist, nn.ReLU())

    def forward(self, sentences: Tensor, story: Tensor, noise: Noise) -> Tensor:
        """(stories, length, gist)."""
        shape = self.shape
        tossed = torch.cat([noise.frames[..., : shape.coins].sign(), noise.frames[..., shape.coins :]], dim=-1)
        inputs = self.read(torch.cat([tossed, sentences], dim=-1))
        states = story[:, None].expand(-1, shape.length, -1)
        if shape.variant in {"svc", "imagegan"}:
            return torch.as_tensor(self.join(torch.cat([inputs, states], dim=-1)))
        if shape.variant == "storygan":
            inputs, _ = self.gru(inputs, noise.start[None])
            states, _ = self.text2gist(inputs, story[None].contiguous())
        kernels = self.filter(inputs).view(-1, shape.kernels, TAPS)
        return filtered(states.reshape(-1, shape.state), kernels).view(-1, shape.length, shape.gist).div(TAPS**0.5)


class Recall(nn.Module):
    """Not in the paper: names each fact from the gist. The painter then gets clean facts, and no history."""

    places: Tensor
    missing: Tensor

    def __init__(self, shape: Shape):
        super().__init__()
        self.name = nn.Linear(shape.gist, sum(shape.facts))
        # Facts are padded to one length, so that a single softmax serves them all.
        exists = torch.arange(max(shape.facts)) < torch.tensor(shape.facts)[:, None]
        self.register_buffer("places", exists.flatten().nonzero()[:, 0], persistent=False)
        self.register_buffer("slots", (exists.flatten().cumsum(0) - 1).view_as(exists), persistent=False)
        self.register_buffer("missing", -1e4 * ~exists, persistent=False)

    def forward(self, gists: Tensor) -> Tensor:
        """(..., gist) to logits (..., facts, most values)."""
        return torch.as_tensor(self.name(gists)[..., self.slots] + self.missing)

    def code(self, beliefs: Tensor) -> Tensor:
        """(..., facts, most values) to (..., all values)."""
        return beliefs.flatten(-2)[..., self.places]


class Generator(nn.Module):
    def __init__(self, shape: Shape):
        super().__init__()
        self.shape = shape
        self.story_encoder = StoryEncoder(shape)
        self.context_encoder = ContextEncoder(shape)
        self.recall = Recall(shape) if shape.facts else None
        painter = SteeredPainter if shape.painter == "steered" else TablePainter
        self.painter = painter(sum(shape.facts) or shape.gist, shape.size, shape.width)

    def plan(self, sentences: Tensor, noise: Noise) -> Plan:
        story, kl = self.story_encoder(sentences, noise.story)
        gists = self.context_encoder(sentences, story, noise)
        if self.recall is None:
            return Plan(gists, story, kl, gists[..., :0, None])
        recalled = self.recall(gists)
        return Plan(self.recall.code(recalled.softmax(dim=-1)), story, kl, recalled)

    def forward(self, sentences: Tensor, noise: Noise) -> Tensor:
        """(stories, length, sentence) to (stories * length, 3, height, width), from -1 to 1."""
        return torch.as_tensor(self.painter(self.plan(sentences, noise).codes.flatten(0, 1)))


class _Dense(nn.Module):
    """Linear, batch norm and an activation, over the last axis."""

    def __init__(self, inputs: int, outputs: int, activation: nn.Module):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(inputs, outputs, bias=False), nn.BatchNorm1d(outputs), activation)
        self.outputs = outputs

    def forward(self, x: Tensor) -> Tensor:
        return torch.as_tensor(self.layers(x.flatten(0, -2)).view(*x.shape[:-1], self.outputs))
