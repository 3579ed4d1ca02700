"""Boils the training sentences down to the typical ones that a user's sentence must outdo."""

import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from scipy.cluster.vq import kmeans2

from storyboarder.files import replacing
from storyboarder.inference.vectors import Vectors, unit

_MOST = 768  # of each kind of writing, so that the largest does not crowd the others out
_MEMBERS, _FEWEST = 8, 3  # sentences that each one sums up, at least: on average, and in every case


def typical_sentences(sentences: Vectors, seed: int) -> Vectors:
    """The mean direction of each k-means cluster. Clustering is of centred vectors, as all texts are much alike."""
    distinct = np.unique(sentences, axis=0)
    count = min(_MOST, max(1, len(distinct) // _MEMBERS))
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # of empty clusters, which are left out
        _, cluster = kmeans2(unit(distinct - distinct.mean(axis=0)), count, minit="points", seed=seed)
    members = np.bincount(cluster)
    # A cluster of one or two would only copy somebody's sentence.
    kept = np.flatnonzero(members >= min(_FEWEST, members.max()))
    return unit(np.stack([distinct[cluster == number].mean(axis=0) for number in kept]))


def write_rivals(kinds: Iterable[Vectors], seed: int, path: Path) -> None:
    """kinds: for each kind of writing, (sentences, 768)."""
    rivals = np.vstack([typical_sentences(sentences, seed) for sentences in kinds])
    with replacing(path) as temporary, temporary.open("wb") as file:
        np.savez_compressed(file, sentences=rivals.astype(np.float16))
