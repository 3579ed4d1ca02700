"""StoryGAN's generator: Table 5 of the paper's appendix, and its three simpler variants.

Checkpoints store the modules' attribute names, so those must not change.
"""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from storyboarder.training.storygan.layered.fact_decoder import FactDecoder
from storyboarder.training.storygan.layered.painter import LayeredPainter
from storyboarder.training.storygan.painters import SteeredPainter, TablePainter

Variant = Literal["storygan", "svfn", "svc", "imagegan"]
TAPS = 64  # The length of each of the filter network's kernels.


@dataclass(frozen=True)
class NetworkConfig:
    """The sizes and the kind of a StoryGAN. The defaults are the paper's. Checkpoints store the field names."""

    sentence: int = 128
    length: int = 4  # Frames a story.
    size: tuple[int, int] = (64, 64)  # Width and height: multiples of 16, from 64.
    width: int = 64  # Channels at the finest scale.
    state: int = 128
    kernels: int = 16
    noise: int = 10
    variant: Variant = "storygan"
    painter: Literal["table", "steered", "layered"] = "table"  # The layered painter is only for the cartoon.
    # This scales the sentences. A unit vector's numbers are so small that the noise would drown them.
    gain: float = 1

    @property
    def gist(self) -> int:
        return self.kernels * self.state

    @property
    def judged_size(self) -> tuple[int, int]:
        """What the discriminators are trained on: whole frames, or the layered painter's crops."""
        return (64, 64) if self.painter == "layered" else self.size

    @property
    def discriminator_width(self) -> int:
        """Halved for our wide frames, where the discriminators would otherwise cost more than the generator."""
        return self.width if self.painter == "table" else max(1, self.width // 2)


class Noise(NamedTuple):
    """The generator's three standard normal inputs."""

    story: Tensor  # (stories, state): for the conditioning augmentation
    start: Tensor  # (stories, state): the GRU's first state
    frames: Tensor  # (stories, length, noise)


class Latents(NamedTuple):
    """What the encoders make of a story, before any pixel is painted."""

    codes: Tensor  # (stories, length, code): the painter's input, which is the gists or the facts.
    story: Tensor  # (stories, state): h_0
    kl: Tensor
    state: Tensor  # (stories, state): Text2Gist's after the last frame, from which a longer story goes on.


def draw_noise(config: NetworkConfig, stories: int, device: torch.device) -> Noise:
    sizes = ((config.state,), (config.state,), (config.length, config.noise))
    return Noise(*(torch.randn(stories, *size, device=device) for size in sizes))


class StoryEncoder(nn.Module):
    """Encodes a whole story as the first state h_0, with conditioning augmentation."""

    def __init__(self, config: NetworkConfig):
        super().__init__()
        self.read = _Dense(config.sentence * config.length, config.state, nn.ReLU())
        # Table 5 has no layer for the mean and the variance.
        self.heads = nn.Linear(config.state, 2 * config.state)

    def forward(self, sentences: Tensor, noise: Tensor) -> tuple[Tensor, Tensor]:
        """h_0, and the KL term as a mean over stories and dimensions."""
        mean, log_variance = self.heads(self.read(sentences.flatten(1))).float().chunk(2, dim=-1)
        kl = 0.5 * (mean.square() + log_variance.exp() - log_variance - 1).mean()
        return mean + (0.5 * log_variance).exp() * noise, kl


def apply_kernels(states: Tensor, kernels: Tensor) -> Tensor:
    """Convolves each state (n, state) with its own kernels (n, kernels, taps), to (n, kernels, state).

    It is a gather and a matrix product, since ONNX providers need a convolution's weights to be constant.
    """
    taps, width = int(kernels.shape[-1]), int(states.shape[-1])
    padded = functional.pad(states, ((taps - 1) // 2, taps // 2))
    windows = torch.arange(taps, device=states.device)[:, None] + torch.arange(width, device=states.device)
    return kernels @ (padded[:, windows] if torch.onnx.is_in_onnx_export() else padded.unfold(1, width, 1))


class ContextEncoder(nn.Module):
    """Turns sentences and noise into each frame's gist. Only the full model has the GRU and Text2Gist."""

    def __init__(self, config: NetworkConfig):
        super().__init__()
        self.config = config
        self.read = _Dense(config.noise + config.sentence, config.state, nn.ReLU())
        if config.variant == "storygan":
            self.gru = nn.GRU(config.state, config.state, batch_first=True)
            # Text2Gist's gates are a GRU's.
            self.text2gist = nn.GRU(config.state, config.state, batch_first=True)
        if config.variant in {"storygan", "svfn"}:
            self.filter = _Dense(config.state, config.kernels * TAPS, nn.Tanh())
        else:
            self.join = _Dense(2 * config.state, config.gist, nn.ReLU())

    def initialise_constant_kernels(self) -> None:
        """Starts the kernels nearly constant. A linear layer cannot read a state through filters that keep changing."""
        if hasattr(self, "filter"):
            norm = self.filter.layers[1]
            assert isinstance(norm, nn.BatchNorm1d)
            nn.init.constant_(norm.weight, 0.05)
            nn.init.normal_(norm.bias, std=2)

    @torch.no_grad()
    def initialise_as_identity(self, values: Tensor) -> None:
        """Starts each unit copying one of the sentence's `values` (state,) through both GRUs, as in Le et al., 2015.

        From random weights, most of a run would go on sorting the facts into their own units.
        """
        units, linear = self.config.state, self.read.layers[0]
        assert isinstance(linear, nn.Linear)
        linear.weight.mul_(0.01)[torch.arange(units), self.config.noise + values] = 1
        for gru in (self.gru, self.text2gist):
            # Their rows are the reset gate's, the update gate's and the new state's.
            weights = dict(gru.named_parameters())
            for weight in weights.values():
                weight.mul_(0.1)
            weights["weight_ih_l0"][2 * units :] += 2 * torch.eye(units)
            weights["bias_ih_l0"][units : 2 * units] = -5  # The update gate starts open.

    @torch.no_grad()
    def initialise_gates(self) -> None:
        """Starts both GRUs passing their input on. Text2Gist's units range from keeping nothing to keeping most."""
        units = self.config.state
        for gru, update_bias in ((self.gru, -5), (self.text2gist, torch.linspace(-4, 1, units))):
            weights = dict(gru.named_parameters())
            for weight in weights.values():
                weight.mul_(0.1)
            weights["weight_ih_l0"][2 * units :] += torch.eye(units)
            weights["bias_ih_l0"][units : 2 * units] = update_bias

    def forward(self, sentences: Tensor, story: Tensor, noise: Noise, writable: Tensor | None) -> tuple[Tensor, Tensor]:
        """The gists (stories, length, gist), and the last state. For `writable`, see `_states`."""
        config = self.config
        inputs = self.read(torch.cat([noise.frames, sentences], dim=-1))
        states = story[:, None].expand(-1, config.length, -1)
        if config.variant in {"svc", "imagegan"}:
            return self.join(torch.cat([inputs, states], dim=-1)), story
        if config.variant == "storygan":
            inputs, _ = self.gru(inputs, noise.start[None])
            states = self._states(inputs, story[None].contiguous(), writable)
        kernels = self.filter(inputs).view(-1, config.kernels, TAPS)
        gists = apply_kernels(states.reshape(-1, config.state), kernels).view(-1, config.length, config.gist)
        return gists / TAPS**0.5, states[:, -1]

    def _states(self, inputs: Tensor, state: Tensor, writable: Tensor | None) -> Tensor:
        """Text2Gist's state at each frame. With `writable` (stories, length, state), only those units may change.

        The paper's update gate never quite shuts, so whatever a sentence tells also disturbs what it does not.
        """
        if writable is None:
            return torch.as_tensor(self.text2gist(inputs, state)[0])
        states = []
        for step in range(self.config.length):
            state = torch.where(writable[:, step], self.text2gist(inputs[:, step : step + 1], state)[1], state)
            states.append(state[0])
        return torch.stack(states, dim=1)


class Generator(nn.Module):
    """The whole generator: the story encoder, the context encoder and a painter."""

    def __init__(self, config: NetworkConfig):
        super().__init__()
        self.config = config
        self.recall = FactDecoder(config.gist, config.state) if config.painter == "layered" else None
        encoder_config = replace(config, sentence=len(self.recall.lasting)) if self.recall else config
        self.story_encoder, self.context_encoder = StoryEncoder(encoder_config), ContextEncoder(encoder_config)
        self.painter: nn.Module
        if self.recall:
            self.painter = LayeredPainter(config.size, config.width)
        else:
            painter = SteeredPainter if config.painter == "steered" else TablePainter
            self.painter = painter(config.gist, config.size, config.width)
        if config.painter != "table":
            self.context_encoder.initialise_constant_kernels()
        if config.painter == "steered":
            # From random weights a gist is nearly all noise, and the painter takes long to find the sentence in it.
            nn.init.constant_(self.story_encoder.heads.bias[config.state :], -6)  # The log of h_0's variance.
            if config.variant == "storygan":
                self.context_encoder.initialise_gates()
        if self.recall and config.variant == "storygan":
            self.context_encoder.initialise_as_identity(self.recall.unit_values)

    def gists(self, sentences: Tensor, noise: Noise, state: Tensor | None = None) -> Latents:
        """A story goes on from `state`, unless its row there is all zeros."""
        writable = self.recall.writable(sentences) if self.recall else None
        sentences = sentences * self.config.gain
        story, kl = self.story_encoder(sentences, noise.story)
        first = story if state is None else torch.where(state.abs().sum(dim=1, keepdim=True) > 0, state, story)
        gists, last = self.context_encoder(sentences, first, noise, writable)
        return Latents(gists, story, kl, last)

    def encode(self, sentences: Tensor, noise: Noise, state: Tensor | None = None) -> Latents:
        if self.recall is None:
            return self.gists(sentences, noise, state)
        latents = self.gists(sentences[..., self.recall.lasting], noise, state)
        return latents._replace(codes=self.recall.facts(self.recall(latents.codes), sentences, noise.frames))

    def forward(self, sentences: Tensor, noise: Noise) -> Tensor:
        """(stories, length, sentence) to (stories * length, 3, height, width), from -1 to 1."""
        return torch.as_tensor(self.painter(self.encode(sentences, noise).codes.flatten(0, 1)))


class _Dense(nn.Module):
    """Linear, batch norm and an activation, over the last axis."""

    def __init__(self, inputs: int, outputs: int, activation: nn.Module):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(inputs, outputs, bias=False), nn.BatchNorm1d(outputs), activation)
        self.outputs = outputs

    def forward(self, x: Tensor) -> Tensor:
        return torch.as_tensor(self.layers(x.flatten(0, -2)).view(*x.shape[:-1], self.outputs))
