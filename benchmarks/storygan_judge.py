"""Classifiers that read facts off a frame. They learn from true cartoon frames and never see a generated one.

python benchmarks/storygan_judge.py JUDGE.pt [STORIES]
"""

import sys
from itertools import pairwise
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from storyboarder.sources.storygan.facts import SIDES
from storyboarder.training.storygan.layered.cartoon_world import CartoonWorld
from storyboarder.training.storygan.layered.facts import columns, counts
from storyboarder.training.storygan.layered.staging import ASPECT, Actors
from storyboarder.training.storygan.optimisers import Optimisers
from storyboarder.training.storygan.story_buffer import as_batch

OF_FRAME, OF_PERSON = ("setting", "time", "size"), ("top", "pose", "expression")
SIZE = (512, 288)  # The judge sees frames at half of this.
_PASSES, _BATCH = 5, 48


class Classifier(nn.Module):
    """A small CNN that predicts several facts from one picture."""

    def __init__(self, facts: list[str], cells: int):
        super().__init__()
        self.counts = [counts()[name] for name in facts]
        layers: list[nn.Module] = []
        for before, after in pairwise((3, 24, 48, 64, 96)):
            layers += [nn.Conv2d(before, after, 3, 2, 1, bias=False), nn.BatchNorm2d(after), nn.ReLU()]
        head = [nn.Flatten(), nn.Linear(96 * cells, 192), nn.BatchNorm1d(192), nn.ReLU()]
        self.layers = nn.Sequential(*layers, *head, nn.Linear(192, sum(self.counts)))

    def forward(self, pictures: Tensor) -> list[Tensor]:
        """(n, 3, height, width) bytes, to logits for each fact."""
        return list(
            self.layers(pictures.contiguous(memory_format=torch.channels_last) / 127.5 - 1).split(self.counts, 1)
        )


class Judge(nn.Module):
    """One classifier for whole frames and one for the people cut from them."""

    def __init__(self) -> None:
        super().__init__()
        self.frame = Classifier(list(OF_FRAME), 8 * 5)
        self.person = Classifier([f"left.{name}" for name in OF_PERSON], 6 * 6)


def halve(frames: Tensor) -> Tensor:
    """(n, height, width, 3) bytes, at half the size."""
    halves = (functional.avg_pool2d(some.permute(0, 3, 1, 2).float(), 2).byte() for some in frames.split(50))
    return torch.cat([some.permute(0, 2, 3, 1) for some in halves])


def whole(frames: Tensor) -> Tensor:
    """What `Judge.frame` takes, from halved frames."""
    return halve(frames).permute(0, 3, 1, 2)


def person_in(frames: Tensor, placements: Tensor, side: str) -> Tensor:
    """Cuts a person from where the cartoon would put them, so a generator that misplaces them is marked wrong."""
    x, y, wide, high, facing, _ = placements[:, Actors._fields.index(side)].T
    rows = [facing * wide.exp() / ASPECT * 0.8, 0 * x, 2 * x / ASPECT, 0 * x, high.exp(), 2 * y]
    crops = []
    for some, windows in zip(frames.split(200), torch.stack(rows, dim=1).view(-1, 2, 3).split(200), strict=True):
        grid = functional.affine_grid(windows, [len(some), 3, 96, 96], align_corners=False)
        crops.append(functional.grid_sample(some.permute(0, 3, 1, 2).float(), grid, align_corners=False).byte())
    return torch.cat(crops)


def fit(classifier: Classifier, pictures: Tensor, truths: Tensor) -> None:
    optimisers, steps = Optimisers(classifier), _PASSES * len(pictures) // _BATCH
    for step in range(steps):
        rows = torch.randint(len(pictures), (_BATCH,))
        classifier.zero_grad()
        torch.autograd.backward(list(map(functional.cross_entropy, classifier(pictures[rows]), truths[rows].T)))
        optimisers.step(4e-3 * min((step + 1) / 30, 1 - step / steps))


def examples(world: CartoonWorld, first: int) -> tuple[Tensor, Tensor, Tensor]:
    """The halved frames, facts and placements of fifty stories. At full size, all the stories would take 5 GB."""
    batch = as_batch([world.story(number, SIZE) for number in range(first, first + 50)], torch.device("cpu"))
    return halve(batch.frames.flatten(0, 1)), batch.facts.flatten(0, 1), batch.placements.flatten(0, 1)


def main(out: Path, stories: int) -> None:
    torch.manual_seed(0)
    world, judge = CartoonWorld(seed=1), Judge()
    frames, facts, placements = map(
        torch.cat, zip(*(examples(world, first) for first in range(0, stories, 50)), strict=True)
    )
    fit(judge.frame, whole(frames), facts[:, columns(OF_FRAME)])
    people = torch.cat([person_in(frames, placements, side) for side in SIDES])
    truths = torch.cat([facts[:, columns([f"{side}.{name}" for name in OF_PERSON])] for side in SIDES])
    fit(judge.person, people[truths[:, 0] > 0], truths[truths[:, 0] > 0])
    torch.save(judge.state_dict(), out)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 2400)
