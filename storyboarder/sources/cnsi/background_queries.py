"""Background queries: typical sentences of other stories, which a sentence must outscore to count as a match."""

import weakref
from pathlib import Path
from typing import Self

import numpy as np

from storyboarder.analysis.word_vectors import word_vectors
from storyboarder.inference import bundled
from storyboarder.inference.vectors import Vectors, unit
from storyboarder.library.search import PictureIndex
from storyboarder.paths import TRAINED_MODELS
from storyboarder.sources.cnsi.encoder import BACKGROUND_QUERIES
from storyboarder.sources.cnsi.whitening import whitening_for

# A picture is judged by its best few queries, since most of the thousand are about something else.
_TOP_K = 10


class BackgroundQueries:
    """Says how well pictures match text in general, whatever the story."""

    def __init__(self, sentences: Vectors, words: Vectors):
        self._sentences, self._all = sentences, np.vstack([sentences, words])
        self._centre = self._all.mean(axis=0)  # All texts share much of this, whatever they say.
        self._standardised: weakref.WeakKeyDictionary[PictureIndex, tuple[Vectors, Vectors]]
        self._standardised = weakref.WeakKeyDictionary()

    @classmethod
    def load(cls, models: Path = TRAINED_MODELS) -> Self:
        stored = bundled.read_arrays(models / BACKGROUND_QUERIES)
        return cls(stored["sentences"].astype(np.float32), np.stack([*word_vectors().values()]))

    def threshold(self, pictures: Vectors, count: int = _TOP_K) -> Vectors:
        """For each picture, the lowest cosine among its best `count` background queries.

        Everyday words compete too. The training stories are vague, and any vivid sentence would outscore them alone.
        """
        return np.asarray(_top_k(pictures @ self._all.T, count).min(axis=1))

    def agreement(self, sentences: Vectors, pictures: Vectors) -> Vectors:
        """For each sentence and its picture, how like the sentence the picture's best k queries are, from -1 to 1."""
        best = np.argsort(pictures @ self._all.T, axis=1)[:, -_TOP_K:]
        described = unit(self._all[best] - self._centre).mean(axis=1)
        return np.asarray((unit(sentences - self._centre) * described).sum(axis=1))

    def hubness(self, pictures: Vectors, index: PictureIndex) -> Vectors:
        """For each picture, its top k's mean standardised score. A hub, which matches everything, scores high."""
        if index not in self._standardised:
            queries = whitening_for(index).query(self._sentences)
            typical = queries @ index.sample.T
            spread = typical.std(axis=1) + 1e-6
            self._standardised[index] = queries / spread[:, None], typical.mean(axis=1) / spread
        queries, usual = self._standardised[index]
        return np.asarray(_top_k(pictures @ queries.T - usual, _TOP_K).mean(axis=1))


def _top_k(scores: Vectors, count: int) -> Vectors:
    count = min(count, scores.shape[1])
    return np.partition(scores, -count, axis=1)[:, -count:]
