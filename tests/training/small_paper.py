"""The real command, but with narrow networks and a CNN that needs no torchvision."""

import sys

import torch
from torch import nn

from storyboarder.cli import main
from storyboarder.training.cnsi import cnn, paper
from storyboarder.training.fitting import Schedule


def small_cnn(name, report, log):
    torch.manual_seed(0)
    body = nn.Sequential(nn.Conv2d(3, 8, 32, 32), nn.Flatten(), nn.LayerNorm(392), nn.Linear(392, 32))
    return cnn.Cnn("small", body, nn.Linear(32, 40), [f"class {number}" for number in range(40)])


if __name__ == "__main__":
    torch.set_num_threads(1)
    fit, small = paper.fit, paper.Configuration(32, (32, 32, 32), *[Schedule(20, 32, rate=0.01, patience=20)] * 3)
    paper.fit = lambda corpus, configuration, trainer: fit(corpus, small, trainer)
    cnn.load_cnn = small_cnn
    status = main()
    assert "faiss" not in sys.modules
    sys.exit(status)
