"""Trains and checks the layered generator's memory, on stories that are several times its own length."""

import random
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from storyboarder.training.storygan.layered.examples import Rows
from storyboarder.training.storygan.layered.memory_stories import UNTOLD, memory_story
from storyboarder.training.storygan.networks import Generator, draw_noise

_TRAINING_PANELS = 20
_CHECKED_STORIES, _CHECKED_PANELS = 200, 30
_MOST_LOST = 0.01  # This is the share of those stories that may lose a fact, in a memory that is relied on.
_KL_BESIDE_RECALL = 1e-3


def memory_examples(rng: random.Random) -> Iterator[Rows]:
    numpy_rng = np.random.default_rng(rng.getrandbits(32))
    while True:
        yield tuple(part[None] for part in memory_story(_TRAINING_PANELS, numpy_rng))


def memory_loss(generator: Generator, sentences: Tensor, facts: Tensor) -> Tensor:
    # A batch lacks most of the rare values, and normalising by its own statistics would blow their units up into noise.
    for module in generator.context_encoder.modules():
        if isinstance(module, nn.BatchNorm1d):
            module.eval()
    assert generator.recall
    scores, kl = recall(generator, sentences)
    # Cross-entropy stops teaching once an answer is barely right, and a long board then finds the rare wrong one.
    errors = scores - functional.one_hot(facts.clamp(min=0), scores.shape[-1])
    is_counted = (facts != UNTOLD)[..., None] & (generator.recall.missing == 0)
    return errors[is_counted].square().sum() / (facts != UNTOLD).sum() + _KL_BESIDE_RECALL * kl


def recall(generator: Generator, sentences: Tensor) -> tuple[Tensor, Tensor]:
    """Scores (stories, panels, lasting facts, most values), and the KL term. The state is carried as in the app."""
    assert generator.recall
    parts, state = [], None
    for part in sentences.split(generator.config.length, dim=1):
        parts.append(generator.gists(part, draw_noise(generator.config, len(part), part.device), state))
        state = parts[-1].state
    gists = torch.cat([part.codes for part in parts], dim=1)
    return generator.recall(gists), torch.stack([part.kl for part in parts]).mean()


@torch.no_grad()
def share_lost(generator: Generator) -> float:
    """The share of new stories in which any fact is ever recalled wrongly. `generator` is on the CPU, in eval mode."""
    rng = np.random.default_rng(0)
    stories = [memory_story(_CHECKED_PANELS, rng) for _ in range(_CHECKED_STORIES)]
    sentences, facts = (torch.from_numpy(np.stack(part)) for part in zip(*stories, strict=True))
    is_wrong = (recall(generator, sentences)[0].argmax(dim=-1) != facts) & (facts != UNTOLD)
    return int(is_wrong.flatten(1).any(dim=1).sum()) / _CHECKED_STORIES


def remembers(generator: Generator) -> bool:
    """Whether the app may tell it each lasting fact only once. A short run's memory is not good enough."""
    return generator.recall is not None and share_lost(generator) <= _MOST_LOST
