"""A classifier that reads facts off a frame. It learns from true stage frames and never sees a generated one.

python benchmarks/storygan_judge.py JUDGE.pt [STEPS]
"""

import sys
from itertools import pairwise
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from storyboarder.sources.storygan.facts import vocabulary
from storyboarder.training.fitting import best_device
from storyboarder.training.storygan.pool import Pool
from storyboarder.training.storygan.stage_world import StageWorld

JUDGED = ("setting", "time", "size", "left.top", "right.top", "left.pose", "right.pose")
SIZE = (256, 144)


class Judge(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.counts = [len(vocabulary()[name]) for name in JUDGED]
        layers: list[nn.Module] = []
        for before, after in pairwise((3, 32, 64, 96, 128, 128)):
            layers += [nn.Conv2d(before, after, 3, 2, 1, bias=False), nn.BatchNorm2d(after), nn.ReLU()]
        head = [nn.Flatten(), nn.Linear(128 * 8 * 5, 384), nn.BatchNorm1d(384), nn.ReLU()]
        self.layers = nn.Sequential(*layers, *head, nn.Linear(384, sum(self.counts)))

    def forward(self, frames: Tensor) -> list[Tensor]:
        """(n, 3, 144, 256) from -1 to 1, to logits for each of JUDGED."""
        return list(self.layers(frames).float().split(self.counts, dim=1))


def teach(pool: Pool, steps: int, device: torch.device) -> Judge:
    judge, columns = Judge().to(device), [list(vocabulary()).index(name) for name in JUDGED]
    optimiser = torch.optim.AdamW(judge.parameters())
    rates = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=steps, pct_start=0.1)
    for _ in range(steps):
        batch = pool.draw(64)
        with torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda"):
            verdicts = judge(batch.pixels())
        truths = batch.facts.flatten(0, 1)[:, columns].unbind(1)
        optimiser.zero_grad()
        torch.autograd.backward(list(map(functional.cross_entropy, verdicts, truths)))
        optimiser.step()
        rates.step()
    return judge.cpu().eval()


def main(out: Path, steps: int) -> None:
    device = best_device()
    with Pool(StageWorld(), SIZE, device) as pool:
        torch.save(teach(pool, steps, device).state_dict(), out)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 2500)
