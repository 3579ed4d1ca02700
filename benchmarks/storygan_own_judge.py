"""A classifier that reads the facts off a frame of `storygan_own_boards`. It never learns from a generated one."""

import random
from itertools import pairwise, product
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from storygan_own_boards import ACTIONS, CASTS, PLACES, SIZES, Facts, Shot, staged, true_frames
from torch import Tensor, nn
from torch.nn import functional

from storyboarder.training.storygan.optimisers import Optimisers

SIZE = (128, 80)
_VALUES: list[list[Any]] = [list(PLACES), CASTS, list(ACTIONS), list(SIZES)]  # In the order of the fields of `Facts`.
_TAKES, _STEPS, _BATCH = 2, 500, 32


class Judge(nn.Module):
    """A small CNN."""

    def __init__(self) -> None:
        super().__init__()
        layers: list[nn.Module] = []
        for before, after in pairwise((1, 16, 32, 48, 64)):
            layers += [nn.Conv2d(before, after, 3, 2, 1, bias=False), nn.BatchNorm2d(after), nn.ReLU()]
        head = [nn.Flatten(), nn.Linear(64 * 8 * 5, 128), nn.BatchNorm1d(128), nn.ReLU()]
        self.layers = nn.Sequential(*layers, *head, nn.Linear(128, sum(map(len, _VALUES))))

    def forward(self, greys: Tensor) -> list[Tensor]:
        """(n, 1, height, width), to logits for each fact."""
        return list(self.layers(greys).split(list(map(len, _VALUES)), 1))

    @torch.no_grad()
    def is_right(self, frames: NDArray[np.uint8], shots: list[Shot]) -> NDArray[np.bool_]:
        """(frames, facts): whether each frame shows each of its shot's facts."""
        read = torch.stack([logits.argmax(1) for logits in self.eval()(_greys(frames))], dim=1)
        return (read == _truths(shots)).numpy()


def judge_at(path: Path) -> Judge:
    """It is trained first, if there is no such file."""
    torch.manual_seed(0)
    judge = Judge()
    if not path.exists():
        _fit(judge)
        torch.save(judge.state_dict(), path)
    judge.load_state_dict(torch.load(path))
    return judge


def _fit(judge: Judge) -> None:
    """It learns from takes of its own, of every combination of facts."""
    rng, every = random.Random("judge"), [Facts(*values) for values in product(*_VALUES)]
    shots = [Shot(facts, "A take.", True, staged(facts, rng)) for facts in every for _ in range(_TAKES)]
    greys, truths, optimisers = _greys(true_frames(shots, SIZE)), _truths(shots), Optimisers(judge)
    for step in range(_STEPS):
        rows = torch.randint(len(shots), (_BATCH,))
        judge.zero_grad()
        torch.autograd.backward(list(map(functional.cross_entropy, judge(_softened(greys[rows])), truths[rows].T)))
        optimisers.step(4e-3 * min((step + 1) / 30, 1 - step / _STEPS))


def _softened(greys: Tensor) -> Tensor:
    """Blurs each by a random amount, so that the judge goes by what a frame shows and not by how sharp it is."""
    blurred = functional.avg_pool2d(greys, 3, 1, 1, count_include_pad=False)
    return greys.lerp(blurred, torch.rand(len(greys), 1, 1, 1))


def _greys(frames: NDArray[np.uint8]) -> Tensor:
    return torch.from_numpy(frames).float().mean(-1)[:, None] / 127.5 - 1


def _truths(shots: list[Shot]) -> Tensor:
    return torch.tensor([list(map(list.index, _VALUES, shot.facts)) for shot in shots])
