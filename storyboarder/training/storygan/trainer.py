"""One step of learning: by reconstruction alone, or against both discriminators."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from storyboarder.training.storygan.discriminators import ImageDiscriminator, StoryDiscriminator
from storyboarder.training.storygan.layered.painter import LayeredPainter
from storyboarder.training.storygan.layered.staging import STAGING_BITS
from storyboarder.training.storygan.networks import Generator, Latents, NetworkConfig, Noise, draw_noise
from storyboarder.training.storygan.optimisers import Optimisers
from storyboarder.training.storygan.runs import Stateful
from storyboarder.training.storygan.stories import CELL
from storyboarder.training.storygan.story_buffer import Batch

_PAPER_RATE, _PAPER_BETAS = 2e-4, (0.5, 0.999)
_RELATIVISTIC_WEIGHT, _DISCRIMINATOR_RATE = 3, 1e-3
_KL_BESIDE_RECONSTRUCTION = 1e-3  # At the paper's 1 it would swamp an L1 loss.


@dataclass(frozen=True)
class TrainingOptions:
    """The hyperparameters of a run."""

    batch_size: int = 8  # In stories.
    # The share of the run that uses reconstruction alone. At 0 the losses are the paper's throughout.
    warm_up: float = 0.6
    rate: float = 3e-3
    # The size of the adversarial gradient on the pixels, relative to reconstruction's.
    adversarial_weight: float = 0.25
    uses_l2: bool = False  # L2 suits small things on bare ground, where L1 settles on the ground alone.
    contrast_weight: float = 0  # Of `contrast_loss`, as a part of reconstruction.
    relativistic: bool = False  # This suits frames so near the truth that the paper's discriminators stay at chance.
    # How much the image discriminator's verdict and the story discriminator's count, in the generator's loss.
    verdict_weights: tuple[float, float] = (1, 1)


class Trainer:
    """Holds the generator, the discriminators and their optimisers, and takes one step at a time."""

    def __init__(self, config: NetworkConfig, options: TrainingOptions, device: torch.device):
        self.config, self.options, self.device = config, options, device
        self.generator, self.image_discriminator = Generator(config), ImageDiscriminator(config)
        self.story_discriminator = None if config.variant == "imagegan" else StoryDiscriminator(config)
        self._discriminators = nn.ModuleList(filter(None, [self.image_discriminator, self.story_discriminator]))
        networks = nn.ModuleList([self.generator, self._discriminators])
        networks.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        painter = self.generator.painter
        self._layered = painter if isinstance(painter, LayeredPainter) else None
        self._trainable = self._layered.finisher if self._layered else self.generator
        self._optimiser = Optimisers(self._trainable) if options.warm_up else _paper_optimiser(self._trainable)
        self._discriminator_optimiser = (
            Optimisers(self._discriminators) if options.relativistic else _paper_optimiser(self._discriminators)
        )
        self.parts: list[Stateful] = [networks, self._optimiser, self._discriminator_optimiser]

    def noise_for(self, batch: Batch) -> Noise:
        """Noise whose staging bits are the true frames', so that reconstruction has one right answer."""
        noise = draw_noise(self.config, len(batch.sentences), self.device)
        if self._layered:
            noise.frames[..., : len(STAGING_BITS)] = 2 * batch.facts[..., -len(STAGING_BITS) :] - 1
        return noise

    def step(
        self, batch: Batch, rate: float, adversarial_share: float | None, composites: Tensor | None = None
    ) -> dict[str, Tensor]:
        """Returns the losses. `adversarial_share` runs from 0 to 1; with None the discriminators are not used.

        The layered painter learns only to finish its `composites`, which are cut as the batch's frames are.
        """
        self.generator.eval().requires_grad_(False).zero_grad()
        self._trainable.train().requires_grad_(True)
        real, latents = batch.pixels(), self.generator.encode(batch.sentences, self.noise_for(batch))
        fake = self._trainable(composites) if self._layered else self.generator.painter(latents.codes.flatten(0, 1))
        losses = {"kl": latents.kl}
        total = latents.kl * (_KL_BESIDE_RECONSTRUCTION if self.options.warm_up else 1)
        if adversarial_share is None:
            losses["reconstruction"] = self._reconstruction(fake, real, batch.emphasis)
            torch.autograd.backward(total + losses["reconstruction"])
        else:
            losses["discriminators"] = self._train_discriminators(real, fake.detach(), batch.sentences, latents)
            gradient = self._pixel_gradient(
                fake.detach().requires_grad_(), real, batch, latents, adversarial_share, losses
            )
            torch.autograd.backward(total + (fake * gradient).sum())
        _step(self._optimiser, rate)
        return {name: loss.detach() for name, loss in losses.items()}

    def _pixel_gradient(
        self,
        fake: Tensor,
        real: Tensor,
        batch: Batch,
        latents: Latents,
        adversarial_share: float,
        losses: dict[str, Tensor],
    ) -> Tensor:
        # Their running statistics are those of real and generated frames together.
        self._discriminators.eval().requires_grad_(False)
        all_logits = self._logits(fake, batch.sentences, latents.story.detach())
        verdicts = zip(self.options.verdict_weights, all_logits, strict=False)
        losses["adversarial"] = torch.stack(
            [own * functional.softplus(-logits).mean() for own, logits in verdicts]
        ).sum()
        (adversarial,) = torch.autograd.grad(losses["adversarial"], fake)
        if not self.options.warm_up:
            return adversarial
        losses["reconstruction"] = self._reconstruction(fake, real, batch.emphasis)
        (reconstruction,) = torch.autograd.grad(losses["reconstruction"], fake)
        # A fixed weight is either negligible or ruinous as the discriminators learn, so the two gradients are kept in
        # proportion.
        weight: Tensor = (
            adversarial_share * self.options.adversarial_weight * reconstruction.norm() / (adversarial.norm() + 1e-12)
        )
        return reconstruction + weight * adversarial

    def _reconstruction(self, fake: Tensor, real: Tensor, emphasis: Tensor) -> Tensor:
        loss, weight = reconstruction_loss(fake, real, emphasis, self.options.uses_l2), self.options.contrast_weight
        return loss + weight * contrast_loss(fake, real) if weight else loss

    def _train_discriminators(self, real: Tensor, fake: Tensor, sentences: Tensor, latents: Latents) -> Tensor:
        self._discriminators.train().requires_grad_(True)
        story = latents.story.detach()
        # The batch has three parts: real, generated, and real with another story's sentences.
        texts, states = (torch.cat([part, part, part.roll(1, 0)]) for part in (sentences, story))
        all_logits = self._logits(torch.cat([real, fake]), texts, states)
        thirds = (logits.chunk(3) for logits in all_logits)
        softplus = functional.softplus
        loss = torch.zeros((), device=self.device)
        for true, made, other in thirds:
            loss = loss + (softplus(-true) + (softplus(made) + softplus(other)) / 2).mean()
            # In the relativistic loss (Jolicoeur-Martineau, 2019), what both frames show cancels out.
            if self.options.relativistic:
                loss = loss + _RELATIVISTIC_WEIGHT * softplus(made - true).mean()
        self._discriminators.zero_grad()
        torch.autograd.backward(loss)
        _step(self._discriminator_optimiser, _DISCRIMINATOR_RATE)
        return loss

    def _logits(self, frames: Tensor, sentences: Tensor, story: Tensor) -> list[Tensor]:
        """Each discriminator's logits. With more sentences than frames, the first frames' features are reused."""

        def repeat_to(features: Tensor, count: int) -> Tensor:
            return torch.cat([features, features[: count - len(features)]]) if count > len(features) else features

        each, length = sentences.flatten(0, 1), self.config.length
        features = repeat_to(self.image_discriminator.extract_features(frames), len(each))
        all_logits = [self.image_discriminator(features, each, story[:, None].expand(-1, length, -1).flatten(0, 1))]
        if self.story_discriminator:
            features = repeat_to(self.story_discriminator.extract_features(frames), len(sentences))
            all_logits.append(self.story_discriminator(features, sentences))
        return all_logits


def _paper_optimiser(network: nn.Module) -> torch.optim.Adam:
    return torch.optim.Adam(network.parameters(), _PAPER_RATE, _PAPER_BETAS)


def _step(optimiser: Optimisers | torch.optim.Adam, rate: float) -> None:
    """The paper's optimiser keeps its own learning rate."""
    if isinstance(optimiser, Optimisers):
        optimiser.step(rate)
    else:
        optimiser.step()


def reconstruction_loss(fake: Tensor, real: Tensor, emphasis: Tensor, uses_l2: bool) -> Tensor:
    """L1 on the pixels and their edges, or L2 on the pixels. emphasis: (stories, length, rows, columns) of cells."""
    error = fake - real
    if uses_l2:
        errors = 4 * error.square().mean(1)  # The factor makes it about as large as L1, beside the KL term.
    else:
        across, down = error[..., 1:] - error[..., :-1], error[..., 1:, :] - error[..., :-1, :]
        errors = error.abs().mean(1) + functional.pad(across.abs().mean(1), (0, 1))
        errors = errors + functional.pad(down.abs().mean(1), (0, 0, 0, 1))
    weights = emphasis.flatten(0, 1).float()
    return (functional.avg_pool2d(errors, CELL) * weights).sum() / weights.sum()


def contrast_loss(fake: Tensor, real: Tensor) -> Tensor:
    """Compares the strength of the fine detail in each cell, wherever in the cell it lies.

    A loss on pixels blurs an edge that may be a pixel out. This one keeps it hard, and keeps flat cells flat.
    """

    def strength(frames: Tensor) -> Tensor:
        laplacian = frames.diff(2, dim=2)[..., 1:-1] + frames.diff(2, dim=3)[:, :, 1:-1]
        return (functional.avg_pool2d(laplacian.square().mean(1), CELL, ceil_mode=True) + 1e-6).sqrt()

    return functional.l1_loss(strength(fake), strength(real))
