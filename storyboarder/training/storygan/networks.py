"""StoryGAN's generating side: Table 5 of the paper's appendix, and its three simpler variants."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from storyboarder.training.storygan.layered.painter import LayeredPainter
from storyboarder.training.storygan.layered.recall import Recall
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
    painter: Literal["table", "steered", "layered"] = "table"  # the last paints the stage alone
    gain: float = 1  # on the sentences. A unit vector's numbers are so faint that the noise would drown them

    @property
    def gist(self) -> int:
        return self.kernels * self.state

    @property
    def critic_width(self) -> int:
        """Halved for our wide frames, where the discriminators would otherwise cost more than the generator."""
        return self.width if self.painter == "table" else max(1, self.width // 2)


class Noise(NamedTuple):
    """Standard normal."""

    story: Tensor  # (stories, state): for the conditioning augmentation
    start: Tensor  # (stories, state): the GRU's first state
    frames: Tensor  # (stories, length, noise)


class Plan(NamedTuple):
    codes: Tensor  # (stories, length, code): all that the painter is told, which is the gists or the facts
    story: Tensor  # (stories, state): h_0
    kl: Tensor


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

    def steady(self) -> None:
        """Starts the kernels nearly constant. A linear layer cannot read a state through filters that keep changing."""
        if hasattr(self, "filter"):
            norm = self.filter.layers[1]
            assert isinstance(norm, nn.BatchNorm1d)
            nn.init.constant_(norm.weight, 0.05)
            nn.init.normal_(norm.bias, std=2)

    def forward(self, sentences: Tensor, story: Tensor, noise: Noise) -> Tensor:
        """(stories, length, gist)."""
        shape = self.shape
        inputs = self.read(torch.cat([noise.frames, sentences], dim=-1))
        states = story[:, None].expand(-1, shape.length, -1)
        if shape.variant in {"svc", "imagegan"}:
            return torch.as_tensor(self.join(torch.cat([inputs, states], dim=-1)))
        if shape.variant == "storygan":
            inputs, _ = self.gru(inputs, noise.start[None])
            states, _ = self.text2gist(inputs, story[None].contiguous())
        kernels = self.filter(inputs).view(-1, shape.kernels, TAPS)
        return filtered(states.reshape(-1, shape.state), kernels).view(-1, shape.length, shape.gist).div(TAPS**0.5)


class Generator(nn.Module):
    def __init__(self, shape: Shape):
        super().__init__()
        self.shape = shape
        self.recall = Recall(shape.gist) if shape.painter == "layered" else None
        heard = replace(shape, sentence=len(self.recall.lasting)) if self.recall else shape
        self.story_encoder, self.context_encoder = StoryEncoder(heard), ContextEncoder(heard)
        self.painter: nn.Module
        if self.recall:
            self.painter = LayeredPainter(shape.size, shape.width)
        else:
            painter = SteeredPainter if shape.painter == "steered" else TablePainter
            self.painter = painter(shape.gist, shape.size, shape.width)
        if shape.painter != "table":
            self.context_encoder.steady()

    def gists(self, sentences: Tensor, noise: Noise) -> Plan:
        sentences = sentences * self.shape.gain
        story, kl = self.story_encoder(sentences, noise.story)
        return Plan(self.context_encoder(sentences, story, noise), story, kl)

    def plan(self, sentences: Tensor, noise: Noise) -> Plan:
        if self.recall is None:
            return self.gists(sentences, noise)
        plan = self.gists(sentences[..., self.recall.lasting], noise)
        return plan._replace(codes=self.recall.facts(self.recall(plan.codes), sentences, noise.frames))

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
