"""The layered generator's warm-up, in which each part is pretrained alone against the cartoon's true plates."""

import itertools
import random
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from storyboarder.cartoon.world import settings
from storyboarder.sources.storygan.facts import vocabulary
from storyboarder.sources.storygan.setups import Setup, Size, nearest_trained
from storyboarder.training.fitting import Log
from storyboarder.training.storygan.layered import plates
from storyboarder.training.storygan.layered.cartoon_world import (
    CartoonWorld,
    is_held_out,
    random_location,
    random_staging_bits,
)
from storyboarder.training.storygan.layered.painter import LayeredPainter
from storyboarder.training.storygan.layered.staging import to_sketch
from storyboarder.training.storygan.memory import memory_examples, memory_loss
from storyboarder.training.storygan.networks import Generator
from storyboarder.training.storygan.optimisers import Optimisers
from storyboarder.training.storygan.runs import Checkpoint, Run, run_steps
from storyboarder.training.storygan.sheets import write_sheet
from storyboarder.training.storygan.stories import CELL

Examples = Iterator[tuple[Any, ...]]
_SET_SIZES: dict[Size, int] = {"establishing": 4, "wide": 5, "full": 4, "medium": 2, "close-up": 1, "insert": 1}


@dataclass(frozen=True)
class PretrainingTask:
    """One part of the generator, with the examples and the loss that it is pretrained on."""

    name: str  # It names the checkpoint file too.
    share: float  # Its share of the warm-up's time.
    network: nn.Module
    rate: float
    examples: Callable[[random.Random], Examples]
    batch: int
    # How many of a batch's examples are new. The rest are recent ones, since painting them costs nearly as much as
    # learning.
    fresh: int
    loss: Callable[..., Tensor]  # It takes a batch's tensors.
    # It takes all but the last two of a batch's tensors, which are the true plates and their emphasis.
    paint: Callable[..., Tensor] | None = None


def pretraining_tasks(generator: Generator, world: CartoonWorld) -> list[PretrainingTask]:
    painter = generator.painter
    assert isinstance(painter, LayeredPainter)

    def plate_task(
        name: str, share: float, layer: nn.Module, examples: Callable[..., Examples], size: Any, batch: int, fresh: int
    ) -> PretrainingTask:
        def loss(*parts: Tensor) -> Tensor:
            return plate_loss(layer(*parts[:-2]), _channels(parts[-2]), parts[-1])

        return PretrainingTask(name, share, layer, 4e-3, partial(examples, world, size), batch, fresh, loss, layer)

    memory = nn.ModuleList(filter(None, [generator.story_encoder, generator.context_encoder, generator.recall]))
    return [
        PretrainingTask("memory", 0.1, memory, 4e-3, memory_examples, 16, 16, partial(memory_loss, generator)),
        PretrainingTask(
            "marks", 0.06, painter.marks, 2e-3, partial(_placement_examples, world), 256, 40, _placement_loss(painter)
        ),
        plate_task("things", 0.07, painter.things, _thing_examples, painter.thing_size, 16, 8),
        plate_task("sets", 0.23, painter.sets, _set_examples, painter.size, 8, 3),
        plate_task("figures", 0.54, painter.figures, _figure_examples, painter.figure_size, 16, 4),
    ]


def pretrain(task: PretrainingTask, settings: dict[str, Any], run: Run, out: Path, seed: int, log: Log) -> None:
    optimisers, device = Optimisers(task.network), next(task.network.parameters()).device
    checkpoint = Checkpoint(out / f"{task.name}.pt", settings, [task.network, optimisers])
    checkpoint.resume(run)
    rng = random.Random(f"{seed} {task.name} {run.steps}")
    examples, recent = task.examples(rng), deque[tuple[Any, ...]](maxlen=300 * task.batch)

    def next_batch() -> list[Tensor]:
        count = task.fresh if len(recent) > 30 * task.batch else task.batch
        recent.extend(fresh := list(itertools.islice(examples, count)))
        chosen = fresh + rng.choices(recent, k=task.batch - count)
        return [torch.from_numpy(np.stack(part)).to(device) for part in zip(*chosen, strict=True)]

    def step() -> dict[str, Tensor]:
        task.network.zero_grad()
        loss = task.loss(*next_batch())
        torch.autograd.backward(loss)
        optimisers.step(task.rate * min(1, (run.steps + 1) / 30, 1.25 * (1 - run.progress)))
        return {task.name: loss.detach()}

    @torch.no_grad()
    def show() -> None:
        if task.paint:
            *given, true, _ = next_batch()
            write_sheet(_composite(_channels(true)), _composite(task.paint(*given)), 4, out / f"{task.name}.png")

    task.network.train().requires_grad_(True)
    run_steps(run, step, checkpoint, show, log)


def plate_loss(made: Tensor, true: Tensor, emphasis: Tensor) -> Tensor:
    errors = functional.smooth_l1_loss(made, true, reduction="none", beta=0.1).sum(dim=1)
    # L1 alone loses thin limbs, once the sigmoid has saturated on the empty space around them.
    if made.shape[1] == 4:
        errors = errors + 0.2 * functional.binary_cross_entropy(made[:, 3], true[:, 3], reduction="none")
    return (functional.avg_pool2d(errors, CELL) * emphasis).mean()


def _channels(plates: Tensor) -> Tensor:
    return plates.permute(0, 3, 1, 2).contiguous() / 255


def _composite(plates: Tensor) -> Tensor:
    """Composites plates over what is behind them, or else over grey."""
    return plates[:, -4:-1] + (1 - plates[:, -1:]) * (plates[:, :3] if plates.shape[1] > 4 else 0.7)


def _even_emphasis(size: tuple[int, int]) -> Any:
    return np.ones((size[1] // CELL, size[0] // CELL), np.uint8)


def _set_examples(world: CartoonWorld, size: tuple[int, int], rng: random.Random) -> Examples:
    while True:
        (shot,) = rng.choices(list(_SET_SIZES), list(_SET_SIZES.values()))
        setup, staging_bits = replace(nearest_trained(random_location(rng)), size=shot), random_staging_bits(rng)
        # A room has a sixth of the lights, and no establishing shot.
        is_skipped = settings()[setup.setting].is_inside and (shot == "establishing" or rng.random() < 0.3)
        if not is_skipped and not is_held_out(setup):  # An empty set is a frame too, so it may be held out.
            yield (
                world.facts(setup, staging_bits),
                plates.set_plate(to_sketch(setup, *staging_bits)[0], size),
                _even_emphasis(size),
            )


def _thing_examples(world: CartoonWorld, size: tuple[int, int], rng: random.Random) -> Examples:
    things = vocabulary()["thing"]
    while True:
        setup = nearest_trained(random_location(rng))
        staging_bits = random_staging_bits(rng)
        thing = rng.randrange(1, len(things))
        if not settings()[setup.setting].is_water:
            plate = plates.thing_plate(to_sketch(setup, *staging_bits)[0], things[thing], size)
            yield world.facts(setup, staging_bits), thing, plate, _even_emphasis(size)


def _setups(world: CartoonWorld, rng: random.Random) -> Iterator[tuple[Setup, list[bool]]]:
    while True:
        for setup in world.setups(rng):
            yield setup, random_staging_bits(rng)


def _figure_examples(world: CartoonWorld, size: tuple[int, int], rng: random.Random) -> Examples:
    for setup, staging_bits in _setups(world, rng):
        (sketch, actors), side = to_sketch(setup, *staging_bits), rng.randrange(2)
        if figure := (actors.left, actors.right)[side]:
            yield (
                world.facts(setup, staging_bits),
                side,
                int(figure.facing < 0),
                *plates.figure_plate(sketch, figure, size),
            )


def _placement_examples(world: CartoonWorld, rng: random.Random) -> Examples:
    for setup, staging_bits in _setups(world, rng):
        yield world.facts(setup, staging_bits), plates.placements_of(*to_sketch(setup, *staging_bits))


def _placement_loss(painter: LayeredPainter) -> Callable[..., Tensor]:
    def loss(facts: Tensor, placements: Tensor) -> Tensor:
        errors = functional.smooth_l1_loss(painter.marks(facts), placements, reduction="none", beta=0.01)
        return (
            (errors[..., :5] @ errors.new_tensor([3, 3, 1, 1, 0.2])) * placements[..., 5] + 0.3 * errors[..., 5]
        ).mean()

    return loss
