"""Measures the paper's networks alone, over several training runs: what the story level and coherence each add."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from storyboarder.errors import StoryboarderError
from storyboarder.library.search import Rows
from storyboarder.progress import Progress, Report
from storyboarder.training.cnsi.paper_models import PaperModels
from storyboarder.training.evaluation.methods import paper_methods
from storyboarder.training.evaluation.metrics import Estimate, mean
from storyboarder.training.evaluation.pool import Dataset, PicturePool, Story, load
from storyboarder.training.evaluation.report import DEPTHS
from storyboarder.training.features import Features

Recalls = dict[str, list[Estimate]]  # By row of a table, at each of DEPTHS.


@dataclass(frozen=True)
class Ablation:
    """Everything that `storyboarder evaluate --only-paper` prints. All but `runs` are means over the runs."""

    stories: list[Story]
    pool: PicturePool
    recalls: Recalls
    controls: Recalls  # With other albums' sentences: what a network gains by favouring a kind of picture.
    gains: Recalls  # Of each network over the one before it, on the same sentences.
    runs: list[Recalls]


def ablate(dataset: Dataset, folders: Sequence[Path], report: Report, notify: Callable[[str], None]) -> Ablation:
    if not dataset.pictures:
        raise StoryboarderError("The paper's networks need real pictures; give --pictures, or leave --only-paper out.")
    trained = [PaperModels(folder) for folder in folders]
    stories, pool = load(dataset, Features(report), notify)
    runs = [paper_methods(models, models.features(pool.files, report)) for models in trained]
    names = list(runs[0])
    found: list[list[Rows]] = []
    # Stories are the outer loop, so that each is parsed once.
    for done, story in enumerate(stories):
        report(Progress("The paper's networks:", done, len(stories)))
        found.append([np.stack(run[name](story.sentences))[:, : max(DEPTHS)].copy() for name in names for run in runs])
    truths = np.concatenate([story.truths for story in stories])
    albums = [story.album for story in stories for _ in story.sentences]
    tops = np.concatenate(found, axis=1).reshape(len(names), len(runs), len(truths), -1)

    def estimates(values: NDArray[np.float64]) -> list[Estimate]:
        """values: (runs, depths, sentences)."""
        return [mean(row, albums) for row in values.mean(axis=0)]

    hits, controls = {}, {}
    for name, top in zip(names, tops, strict=True):
        hits[name] = np.array([[(run[:, :k] == truths[:, None]).any(axis=1) for k in DEPTHS] for run in top], float)
        controls[name] = np.array([[found_by_others(run[:, :k], truths, albums) for k in DEPTHS] for run in top])
    return Ablation(
        stories,
        pool,
        {name: estimates(hits[name]) for name in names},
        {name: estimates(controls[name]) for name in names},
        {f"{b} over {a.split()[-1]}": estimates(hits[b] - hits[a]) for a, b in itertools.pairwise(names)},
        [{name: estimates(hits[name][[run]]) for name in names} for run in range(len(runs))],
    )


def found_by_others(tops: Rows, truths: Rows, albums: Sequence[str]) -> NDArray[np.float64]:
    """For each sentence, the share of other albums' sentences whose `tops`, (sentences, k), hold its true picture."""
    album_of = np.unique(albums, return_inverse=True)[1]
    counts = np.zeros((album_of.max() + 1, max(tops.max(), truths.max()) + 1))
    np.add.at(counts, (album_of[:, None], tops), 1)
    others = len(albums) - np.bincount(album_of)[album_of]
    return np.asarray((counts.sum(axis=0)[truths] - counts[album_of, truths]) / np.maximum(others, 1))
