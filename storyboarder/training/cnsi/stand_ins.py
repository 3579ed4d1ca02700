"""The training stories come without their photos, so what other people wrote of each photo stands in for it."""

from collections.abc import Mapping, Sequence

import numpy as np

from storyboarder.inference.vectors import Vectors

_CAPTION = 0.75  # against the other stories' sentences, which name the occasion as a caption seldom does


def stand_ins(stems: Sequence[Sequence[str]], sentences: Vectors, captions: Mapping[str, Vectors]) -> Vectors:
    """For each sentence, its photo's caption and the other sentences about it, centred. Zeros if there are none.

    stems: (stories, steps). sentences, and the result: (stories, steps, 768).
    """
    photos, shown, tellings = np.unique(np.ravel(stems), return_inverse=True, return_counts=True)
    told = sentences.reshape(len(shown), -1) - sentences.mean(axis=(0, 1))
    totals = np.zeros((len(photos), told.shape[1]), np.float32)
    np.add.at(totals, shown, told)
    # A sentence's own share stays empty, so that a single other teller counts for less than several.
    others = (totals[shown] - told) / tellings[shown, None]

    described = np.zeros_like(totals)
    if rows := [row for row, stem in enumerate(photos) if stem in captions]:
        described[rows] = [captions[photos[row]] for row in rows]
        described[rows] -= described[rows].mean(axis=0)
    return np.asarray(_CAPTION * described[shown] + others, np.float32).reshape(sentences.shape)
