"""One step of learning: by reconstruction alone, or against both discriminators."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from storyboarder.training.storygan.discriminators import ImageDiscriminator, StoryDiscriminator
from storyboarder.training.storygan.layered.painter import LayeredPainter
from storyboarder.training.storygan.layered.staging import COINS
from storyboarder.training.storygan.networks import Generator, Noise, Plan, Shape, draw_noise
from storyboarder.training.storygan.optimisers import Optimisers
from storyboarder.training.storygan.pool import Batch
from storyboarder.training.storygan.runs import Stateful
from storyboarder.training.storygan.stories import CELL

_PAPER_RATE, _PAPER_BETAS = 2e-4, (0.5, 0.999)
_PAIRED, _CRITICS_RATE = 3, 1e-3
_KL_BESIDE_RECONSTRUCTION = 1e-3  # at the paper's 1 it would swamp an L1 loss


@dataclass(frozen=True)
class Recipe:
    stories: int = 8  # a batch
    warm_up: float = 0.6  # the share of the run with reconstruction alone; at 0 the losses are the paper's throughout
    rate: float = 3e-3
    sharpening: float = 0.25  # how hard the discriminators pull on the pixels, against reconstruction's 1
    squared: bool = False  # for small things on bare ground, where L1 settles on the ground alone
    paired: bool = False  # for frames so near the truth that the paper's discriminators stay at chance


class Trainer:
    def __init__(self, shape: Shape, recipe: Recipe, device: torch.device):
        self.shape, self.recipe, self.device = shape, recipe, device
        self.generator, self.image_critic = Generator(shape), ImageDiscriminator(shape)
        self.story_critic = None if shape.variant == "imagegan" else StoryDiscriminator(shape)
        self._critics = nn.ModuleList(filter(None, [self.image_critic, self.story_critic]))
        networks = nn.ModuleList([self.generator, self._critics])
        networks.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        painter = self.generator.painter
        self._layered = painter if isinstance(painter, LayeredPainter) else None
        self._taught = self._layered.convolutions() if self._layered else self.generator
        self._optimiser = Optimisers(self._taught) if recipe.warm_up else _paper_optimiser(self._taught)
        self._critics_optimiser = Optimisers(self._critics) if recipe.paired else _paper_optimiser(self._critics)
        self.parts: list[Stateful] = [networks, self._optimiser, self._critics_optimiser]

    def noise_for(self, batch: Batch) -> Noise:
        """Its coins fall as they did when the true frames were staged, so that reconstruction has one answer."""
        noise = draw_noise(self.shape, len(batch.sentences), self.device)
        if self._layered:
            noise.frames[..., : len(COINS)] = 2 * batch.facts[..., -len(COINS) :] - 1
        return noise

    def step(self, batch: Batch, rate: float, contest: float | None) -> dict[str, Tensor]:
        """`contest` is how far the discriminators are heeded, from 0 to 1; with None they rest. Returns the losses."""
        self.generator.eval().requires_grad_(False).zero_grad()
        self._taught.train().requires_grad_(True)
        real, plan = batch.pixels(), self.generator.plan(batch.sentences, self.noise_for(batch))
        if self._layered:  # on the true marks: a figure one pixel off would be taught to blur
            fake = self._layered(batch.facts.flatten(0, 1), batch.marks.flatten(0, 1))
        else:
            fake = self.generator.painter(plan.codes.flatten(0, 1))
        losses = {"kl": plan.kl}
        total = plan.kl * (_KL_BESIDE_RECONSTRUCTION if self.recipe.warm_up else 1)
        if contest is None:
            losses["reconstruction"] = reconstruction_loss(fake, real, batch.emphasis, self.recipe.squared)
            torch.autograd.backward(total + losses["reconstruction"])
        else:
            losses["discriminators"] = self._train_critics(real, fake.detach(), batch.sentences, plan)
            pull = self._pull_on_pixels(fake.detach().requires_grad_(), real, batch, plan, contest, losses)
            torch.autograd.backward(total + (fake * pull).sum())
        _step(self._optimiser, rate)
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
        losses["reconstruction"] = reconstruction_loss(fake, real, batch.emphasis, self.recipe.squared)
        (faithful,) = torch.autograd.grad(losses["reconstruction"], fake)
        # A fixed weight is either unfelt or ruinous as the discriminators grow, so the pulls are held in proportion.
        weight: Tensor = contest * self.recipe.sharpening * faithful.norm() / (adversarial.norm() + 1e-12)
        return faithful + weight * adversarial

    def _train_critics(self, real: Tensor, fake: Tensor, sentences: Tensor, plan: Plan) -> Tensor:
        self._critics.train().requires_grad_(True)
        story = plan.story.detach()
        # Three thirds: real, generated, and real with another story's sentences.
        told, states = (torch.cat([part, part, part.roll(1, 0)]) for part in (sentences, story))
        verdicts = self._verdicts(torch.cat([real, fake]), told, states)
        thirds = (verdict.chunk(3) for verdict in verdicts)
        wrong = functional.softplus
        loss = torch.zeros((), device=self.device)
        for true, made, other in thirds:
            loss = loss + (wrong(-true) + (wrong(made) + wrong(other)) / 2).mean()
            if self.recipe.paired:  # relativistic (Jolicoeur-Martineau, 2019): what both frames show cancels out
                loss = loss + _PAIRED * wrong(made - true).mean()
        self._critics.zero_grad()
        torch.autograd.backward(loss)
        _step(self._critics_optimiser, _CRITICS_RATE)
        return loss

    def _verdicts(self, frames: Tensor, sentences: Tensor, story: Tensor) -> list[Tensor]:
        """Where there are more sentences than frames, the first frames are judged again, though seen only once."""

        def again(seen: Tensor, count: int) -> Tensor:
            return torch.cat([seen, seen[: count - len(seen)]]) if count > len(seen) else seen

        each, length = sentences.flatten(0, 1), self.shape.length
        seen = again(self.image_critic.see(frames), len(each))
        verdicts = [self.image_critic(seen, each, story[:, None].expand(-1, length, -1).flatten(0, 1))]
        if self.story_critic:
            verdicts.append(self.story_critic(again(self.story_critic.see(frames), len(sentences)), sentences))
        return verdicts


def _paper_optimiser(network: nn.Module) -> torch.optim.Adam:
    return torch.optim.Adam(network.parameters(), _PAPER_RATE, _PAPER_BETAS)


def _step(optimiser: Optimisers | torch.optim.Adam, rate: float) -> None:
    """The paper's keeps its own rate."""
    if isinstance(optimiser, Optimisers):
        optimiser.step(rate)
    else:
        optimiser.step()


def reconstruction_loss(fake: Tensor, real: Tensor, emphasis: Tensor, squared: bool) -> Tensor:
    """L1 on the pixels and their edges, or L2 on the pixels. emphasis: (stories, length, rows, columns) of cells."""
    error = fake - real
    if squared:
        wrong = 4 * error.square().mean(1)  # about as large as the other, beside the KL term
    else:
        across, down = error[..., 1:] - error[..., :-1], error[..., 1:, :] - error[..., :-1, :]
        wrong = error.abs().mean(1) + functional.pad(across.abs().mean(1), (0, 1))
        wrong = wrong + functional.pad(down.abs().mean(1), (0, 0, 0, 1))
    weights = emphasis.flatten(0, 1).float()
    return (functional.avg_pool2d(wrong, CELL) * weights).sum() / weights.sum()
