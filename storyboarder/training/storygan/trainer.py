"""One step of learning: by reconstruction alone, or against both discriminators."""

import importlib.util
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from storyboarder.training.storygan.discriminators import ImageDiscriminator, StoryDiscriminator
from storyboarder.training.storygan.networks import Generator, Noise, Plan, Shape, draw_noise
from storyboarder.training.storygan.pool import Batch
from storyboarder.training.storygan.stories import CELL

_PAPER_RATE, _PAPER_BETAS = 2e-4, (0.5, 0.999)
_KL_BESIDE_RECONSTRUCTION = 1e-3  # at the paper's 1 it would swamp an L1 loss


@dataclass(frozen=True)
class Recipe:
    stories: int = 24  # a batch
    warm_up: float = 0.6  # the share of the run with reconstruction alone; at 0 the losses are the paper's throughout
    rate: float = 1.5e-3
    sharpening: float = 0.25  # how hard the discriminators pull on the pixels, against reconstruction's 1


class Trainer:
    def __init__(self, shape: Shape, recipe: Recipe, device: torch.device):
        self.shape, self.recipe, self.device = shape, recipe, device
        self.generator, self.image_critic = Generator(shape), ImageDiscriminator(shape)
        self.story_critic = None if shape.variant == "imagegan" else StoryDiscriminator(shape)
        self._critics = nn.ModuleList(filter(None, [self.image_critic, self.story_critic]))
        self._networks = nn.ModuleList([self.generator, self._critics])
        self._networks.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]

        # Not in the paper: Muon for the painter's matrices, which is meant to memorise sets sooner than Adam.
        # It computes in bfloat16, which takes most CPUs minutes a step.
        fused = device.type == "cuda"
        self._matrices = [p for p in self.generator.painter.parameters() if p.ndim > 1 and recipe.warm_up and fused]
        self._flat = [_as_matrix(matrix.detach()) for matrix in self._matrices]
        others = [p for p in self.generator.parameters() if not any(p is matrix for matrix in self._matrices)]
        self._optimisers: list[torch.optim.Optimizer] = [
            torch.optim.Adam(others, betas=(0.9, 0.99) if recipe.warm_up else _PAPER_BETAS, fused=fused)
        ]
        if self._flat:
            self._optimisers.append(torch.optim.Muon(self._flat, weight_decay=0.08, adjust_lr_fn="match_rms_adamw"))
        self._critics_optimiser = torch.optim.Adam(self._critics.parameters(), _PAPER_RATE, _PAPER_BETAS, fused=fused)
        self.paint: Callable[[Tensor], Tensor] = self.generator.painter
        self.compare: Callable[[Tensor, Tensor, Tensor], Tensor] = reconstruction_loss
        if fused and shape.painter == "steered" and importlib.util.find_spec("triton"):
            self.paint, self.compare = torch.compile(self.paint), torch.compile(self.compare)

    def _stateful(self) -> list[nn.Module | torch.optim.Optimizer]:
        return [self._networks, self._critics_optimiser, *self._optimisers]

    def state_dict(self) -> list[dict[str, Any]]:
        return [part.state_dict() for part in self._stateful()]

    def load_state_dict(self, states: list[dict[str, Any]]) -> None:
        for part, state in zip(self._stateful(), states, strict=True):
            part.load_state_dict(state)

    def noise_for(self, batch: Batch) -> Noise:
        """Its coins fall as they did when the true frames were staged, so that reconstruction has one answer."""
        noise = draw_noise(self.shape, len(batch.sentences), self.device)
        if self.shape.coins:
            noise.frames[..., : self.shape.coins] = 2 * batch.facts[..., -self.shape.coins :] - 1
        return noise

    def step(self, batch: Batch, rate: float, contest: float | None) -> dict[str, Tensor]:
        """`contest` is how far the discriminators are heeded, from 0 to 1; with None they rest. Returns the losses."""
        self.generator.zero_grad()
        self.generator.train()
        real, plan = batch.pixels(), self.generator.plan(batch.sentences, self.noise_for(batch))
        losses = {"kl": plan.kl}
        total = plan.kl * (_KL_BESIDE_RECONSTRUCTION if self.recipe.warm_up else 1)
        codes = plan.codes
        if recall := self.generator.recall:
            losses["recall"] = functional.cross_entropy(plan.recalled.flatten(0, 2), batch.facts.flatten())
            total = total + losses["recall"]
            if contest is None:  # the painter need not wait for the memory to learn
                true = torch.zeros_like(plan.recalled).scatter_(-1, batch.facts[..., None], 1)
                codes = recall.code(true).requires_grad_()  # as in the contest, so that it is compiled once
        with self._fast():
            fake = self.paint(codes.flatten(0, 1))
        if contest is None:
            losses["reconstruction"] = self.compare(fake, real, batch.emphasis)
            torch.autograd.backward(total + losses["reconstruction"])
        else:
            losses["discriminators"] = self._train_critics(real, fake.detach(), batch.sentences, plan)
            pull = self._pull_on_pixels(fake.detach().float().requires_grad_(), real, batch, plan, contest, losses)
            torch.autograd.backward([total, fake], [None, pull.to(fake.dtype)])
        self._update(rate if self.recipe.warm_up else _PAPER_RATE)
        return {name: loss.detach() for name, loss in losses.items()}

    def _pull_on_pixels(
        self, fake: Tensor, real: Tensor, batch: Batch, plan: Plan, contest: float, losses: dict[str, Tensor]
    ) -> Tensor:
        self._critics.eval().requires_grad_(False)  # running statistics: those of real and fake frames together
        verdicts = self._verdicts(fake, batch.sentences, plan.story.detach())
        losses["adversarial"] = sum((functional.softplus(-verdict).mean() for verdict in verdicts), start=plan.kl * 0)
        (adversarial,) = torch.autograd.grad(losses["adversarial"], fake)
        if not self.recipe.warm_up:
            return adversarial
        losses["reconstruction"] = self.compare(fake, real, batch.emphasis)
        (faithful,) = torch.autograd.grad(losses["reconstruction"], fake)
        # A fixed weight is either unfelt or ruinous as the discriminators grow, so the pulls are held in proportion.
        weight: Tensor = contest * self.recipe.sharpening * faithful.norm() / (adversarial.norm() + 1e-12)
        return faithful + weight * adversarial

    def _train_critics(self, real: Tensor, fake: Tensor, sentences: Tensor, plan: Plan) -> Tensor:
        self._critics.train().requires_grad_(True)
        story = plan.story.detach()
        # Three thirds: real, generated, and real with another story's sentences.
        told, states = (torch.cat([part, part, part.roll(1, 0)]) for part in (sentences, story))
        verdicts = self._verdicts(torch.cat([real.to(fake.dtype), fake]), told, states)
        thirds = (verdict.chunk(3) for verdict in verdicts)
        wrong = functional.softplus
        loss = torch.stack([(wrong(-true) + (wrong(made) + wrong(other)) / 2).mean() for true, made, other in thirds])
        self._critics_optimiser.zero_grad()
        torch.autograd.backward(loss.sum())
        self._critics_optimiser.step()
        return loss.sum()

    def _verdicts(self, frames: Tensor, sentences: Tensor, story: Tensor) -> list[Tensor]:
        """Where there are more sentences than frames, the first frames are judged again, though seen only once."""

        def again(seen: Tensor, count: int) -> Tensor:
            return torch.cat([seen, seen[: count - len(seen)]]) if count > len(seen) else seen

        each, length = sentences.flatten(0, 1), self.shape.length
        with self._fast():
            seen = again(self.image_critic.see(frames), len(each))
            verdicts = [self.image_critic(seen, each, story[:, None].expand(-1, length, -1).flatten(0, 1))]
            if self.story_critic:
                verdicts.append(self.story_critic(again(self.story_critic.see(frames), len(sentences)), sentences))
        return [verdict.float() for verdict in verdicts]

    def _update(self, rate: float) -> None:
        for flat, matrix in zip(self._flat, self._matrices, strict=True):
            assert matrix.grad is not None
            flat.grad = _as_matrix(matrix.grad)
        for optimiser in self._optimisers:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()

    def _fast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.device.type == "cuda")


def reconstruction_loss(fake: Tensor, real: Tensor, emphasis: Tensor) -> Tensor:
    """L1 on the pixels and on their edges. emphasis: (stories, length, height / CELL, width / CELL)."""
    error = fake.float() - real
    across, down = error[..., 1:] - error[..., :-1], error[..., 1:, :] - error[..., :-1, :]
    wrong = error.abs().mean(1) + functional.pad(across.abs().mean(1), (0, 1))
    wrong = wrong + functional.pad(down.abs().mean(1), (0, 0, 0, 1))
    weights = emphasis.flatten(0, 1).float()
    return (functional.avg_pool2d(wrong, CELL) * weights).sum() / weights.sum()


def _as_matrix(weight: Tensor) -> Tensor:
    """A view, since convolutions are stored with channels last."""
    return weight.permute(0, 2, 3, 1).reshape(len(weight), -1) if weight.ndim == 4 else weight
