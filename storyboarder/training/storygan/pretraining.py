"""The layered generator's warm-up, in which each part is pretrained alone against the cartoon's true plates."""

import itertools
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from storyboarder.training.fitting import Log
from storyboarder.training.storygan.layered import examples
from storyboarder.training.storygan.layered.cartoon_world import CartoonWorld
from storyboarder.training.storygan.layered.cells import PlateLayer
from storyboarder.training.storygan.layered.examples import Plate, Rows
from storyboarder.training.storygan.layered.painter import IN_FOCUS, OUT_OF_FOCUS, LayeredPainter, PlacementNetwork
from storyboarder.training.storygan.memory import memory_examples, memory_loss
from storyboarder.training.storygan.networks import Generator
from storyboarder.training.storygan.optimisers import Optimisers
from storyboarder.training.storygan.runs import Checkpoint, Run, run_steps
from storyboarder.training.storygan.sheets import write_sheet

_RECENT_BATCHES = 200  # Examples are drawn from about this many batches' worth of the latest.


@dataclass(frozen=True)
class PretrainingTask:
    """One part of the generator, with the examples and the loss that it is pretrained on."""

    name: str  # It names the checkpoint file too.
    share: float  # Its share of the warm-up's time.
    network: nn.Module
    rate: float
    examples: Callable[[random.Random], Iterator[Rows]]
    batch: int
    fresh: int  # How many new examples a step makes. The rest of its batch is used again, since examples are not cheap.
    loss: Callable[..., Tensor]  # It takes a batch's tensors.
    sheet: Callable[[random.Random], tuple[Tensor, Tensor]] | None = None  # True pictures, and the network's.


def pretraining_tasks(generator: Generator, world: CartoonWorld) -> list[PretrainingTask]:
    painter = generator.painter
    assert isinstance(painter, LayeredPainter)

    def plate_task(
        name: str, share: float, layer: PlateLayer, rate: float, source: Callable[..., Iterator[Plate]]
    ) -> PretrainingTask:
        plates = partial(source, world, layer.size)

        def cells(rng: random.Random) -> Iterator[Rows]:
            numpy_rng = np.random.default_rng(rng.getrandbits(32))
            return (examples.cells_of(plate, numpy_rng) for plate in plates(rng))

        loss, sheet = partial(_cell_loss, layer), partial(_sheet, layer, plates)
        return PretrainingTask(name, share, layer, rate, cells, 1536, 1024, loss, sheet)

    memory = nn.ModuleList(filter(None, [generator.story_encoder, generator.context_encoder, generator.recall]))
    placements, placement_loss = (
        partial(examples.placement_examples, world),
        partial(_placement_loss, painter.placements),
    )
    return [
        PretrainingTask("memory", 0.015, memory, 4e-3, memory_examples, 16, 16, partial(memory_loss, generator)),
        PretrainingTask("placements", 0.06, painter.placements, 2e-3, placements, 512, 64, placement_loss),
        plate_task("things", 0.075, painter.things, 3e-3, examples.thing_plates),
        plate_task("figures", 0.5, painter.figures, 1.6e-3, examples.figure_plates),
        plate_task("foregrounds", 0.02, painter.foregrounds, 3e-3, examples.foreground_plates),
        plate_task("blurred-sets", 0.06, painter.blurred_sets, 3e-3, partial(examples.set_plates, OUT_OF_FOCUS)),
        plate_task("sets", 0.27, painter.sets, 2.4e-3, partial(examples.set_plates, IN_FOCUS)),
    ]


class _RecentExamples:
    """A ring buffer of the latest examples."""

    def __init__(self, source: Iterator[Rows], capacity: int, rng: np.random.Generator):
        self._source, self._capacity, self._rng = source, capacity, rng
        self._parts: list[NDArray[Any]] = []
        self.added = 0

    def add(self, count: int) -> None:
        """Adds at least `count`."""
        enough = self.added + count
        while self.added < enough:
            rows = next(self._source)
            self._parts = self._parts or [np.empty((self._capacity, *part.shape[1:]), part.dtype) for part in rows]
            slots = (self.added + np.arange(len(rows[0]))) % self._capacity
            for stored, part in zip(self._parts, rows, strict=True):
                stored[slots] = part
            self.added += len(slots)

    def sample(self, count: int) -> Rows:
        slots = self._rng.integers(min(self.added, self._capacity), size=count)
        return tuple(part[slots] for part in self._parts)


def pretrain(task: PretrainingTask, settings: dict[str, Any], run: Run, out: Path, seed: int, log: Log) -> None:
    optimisers, device = Optimisers(task.network), next(task.network.parameters()).device
    checkpoint = Checkpoint(out / f"{task.name}.pt", settings, [task.network, optimisers])
    checkpoint.resume(run)
    rng = random.Random(f"{seed} {task.name} {run.steps}")
    numpy_rng = np.random.default_rng(rng.getrandbits(32))
    recent = _RecentExamples(task.examples(rng), _RECENT_BATCHES * task.batch, numpy_rng)

    def step() -> dict[str, Tensor]:
        recent.add(task.fresh if recent.added > 30 * task.batch else task.batch)
        task.network.zero_grad()
        loss = task.loss(*(as_tensor(part, device) for part in recent.sample(task.batch)))
        torch.autograd.backward(loss)
        optimisers.step(task.rate * min(1, (run.steps + 1) / 30, 1.25 * (1 - run.progress)))
        return {task.name: loss.detach()}

    @torch.no_grad()
    def show() -> None:
        if task.sheet:
            write_sheet(*task.sheet(rng), 4, out / f"{task.name}.png")

    task.network.train().requires_grad_(True)
    run_steps(run, step, checkpoint, show, log)


def as_tensor(array: NDArray[Any], device: torch.device) -> Tensor:
    """Bytes are pixels, which become 0 to 1. Other whole numbers are indices."""
    tensor = torch.from_numpy(array).to(device)
    return tensor / 255 if array.dtype == np.uint8 else tensor if tensor.is_floating_point() else tensor.long()


def _cell_loss(layer: PlateLayer, *batch: Tensor) -> Tensor:
    return functional.smooth_l1_loss(layer(*batch[:-1]), batch[-1], beta=0.1)


def _placement_loss(network: PlacementNetwork, facts: Tensor, placements: Tensor) -> Tensor:
    errors = functional.smooth_l1_loss(network(facts), placements, reduction="none", beta=0.002)
    where = errors[..., :5] @ errors.new_tensor([3, 3, 1, 1, 0.2])
    return (where * placements[..., 5] + 0.3 * errors[..., 5]).mean()


def _sheet(
    layer: PlateLayer, plates: Callable[[random.Random], Iterator[Plate]], rng: random.Random
) -> tuple[Tensor, Tensor]:
    device, some = next(layer.parameters()).device, list(itertools.islice(plates(rng), 8))
    given = (as_tensor(np.stack(part), device) for part in zip(*(plate.given for plate in some), strict=True))
    true = as_tensor(np.stack([plate.pixels for plate in some]), device).permute(0, 3, 1, 2)
    made = layer.eval().plates(*given)
    layer.train()
    return _over_grey(true), _over_grey(made)


def _over_grey(plates: Tensor) -> Tensor:
    return plates[:, :3] + 0.7 * (1 - plates[:, 3:]) if plates.shape[1] > 3 else plates
