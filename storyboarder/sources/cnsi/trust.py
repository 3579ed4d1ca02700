"""Learns how far to trust each of a library's groups, since some folders are dumps and some dates are wrong.

A group that means something holds pictures that are more alike than two taken from the library at random.
"""

import numpy as np
from scipy.special import expit, logit, ndtr, ndtri

from storyboarder.inference.vectors import Vectors, unit
from storyboarder.library.groups import NO_GROUP, Grouping
from storyboarder.library.search import PictureIndex, Rows

_MEMBERS = 10  # A group is judged by this many of its pictures.
_GROUPS = 200  # The library's share of real groups is learned from this many.
_CHANCE_PICTURES = 200  # The likeness of strangers is learned from all the pairs of this many pictures.
# Likeness is in standard deviations of that. These are its mean and spread over real groups, and its spread over dumps.
_REAL_MEAN, _REAL_SPREAD, _DUMP_SPREAD = 0.5, 0.8, 0.2
_LEAST_LIKENESS = 0.3
_ROUNDS = 20


class Likeness:
    """Measures how alike pictures are, on a scale on which two strangers from this library are a standard normal."""

    def __init__(self, index: PictureIndex):
        self._index, self._centre = index, index.sample.mean(axis=0)
        chosen = np.random.default_rng(0).permutation(len(index.sample))[:_CHANCE_PICTURES]
        strangers = unit(index.sample[chosen] - self._centre)
        self._by_chance = np.sort((strangers @ strangers.T)[np.triu_indices(len(strangers), 1)])
        self._deviations = ndtri((np.arange(len(self._by_chance)) + 0.5) / len(self._by_chance))

    def within(self, rows: Rows) -> Vectors:
        """The mean over each group's pairs. `rows` is (groups, members)."""
        members = unit(self._index.vectors(rows.ravel()) - self._centre).reshape(*rows.shape, -1)
        cosines = (members @ members.transpose(0, 2, 1))[:, *np.triu_indices(rows.shape[1], 1)]
        return np.asarray(np.interp(cosines, self._by_chance, self._deviations).mean(axis=1))


class Trust:
    """The probability that each group of one grouping is a real one. A group is judged when it is first needed."""

    def __init__(self, grouping: Grouping, likeness: Likeness):
        self._grouping, self._likeness = grouping, likeness
        self._measured = np.full(len(grouping.sizes), np.nan)
        evidence = self._evidence(np.arange(0, len(grouping.sizes), len(grouping.sizes) // _GROUPS + 1))
        # Where most of a library's groups are real, a doubtful one probably is too. The share is found by EM.
        self._prior = 0.0
        for _ in range(_ROUNDS):
            self._prior = logit((expit(self._prior + evidence).sum() + 0.5) / (len(evidence) + 1))

    def of(self, groups: Rows) -> Vectors:
        """It is 0 for NO_GROUP."""
        trust, real = np.zeros(len(groups), np.float32), groups[groups != NO_GROUP]
        likeness, pairs = self._measure(real)
        # A large dump's pictures can be a little alike beyond doubt, and that is not enough.
        is_enough = ndtr((likeness - _LEAST_LIKENESS) * np.sqrt(pairs))
        trust[groups != NO_GROUP] = expit(self._prior + self._evidence(real)) * is_enough
        return trust

    def _evidence(self, groups: Rows) -> Vectors:
        """The log-likelihood ratio of each group's being real to its being a dump."""
        likeness, pairs = self._measure(groups)
        likeness, real, dump = likeness.clip(0), _REAL_SPREAD**2 + 1 / pairs, _DUMP_SPREAD**2 + 1 / pairs
        return np.asarray((likeness**2 / dump - (likeness - _REAL_MEAN) ** 2 / real - np.log(real / dump)) / 2)

    def _measure(self, groups: Rows) -> tuple[Vectors, Rows]:
        """Each group's likeness, and the number of pairs that it is the mean of."""
        grouping, unmeasured = self._grouping, np.unique(groups[np.isnan(self._measured[groups])])
        counts = np.minimum(grouping.sizes, _MEMBERS)
        for count in np.unique(counts[unmeasured]):
            some = unmeasured[counts[unmeasured] == count]
            sizes, steps = grouping.sizes[some, None], np.arange(count)
            # An ordered group is judged by a run from its middle, and any other by pictures from all through it.
            places = (sizes - count) // 2 + steps if grouping.is_ordered else steps * sizes // count
            self._measured[some] = self._likeness.within(grouping.members[grouping.starts[some, None] + places])
        return self._measured[groups].astype(np.float32), counts[groups] * (counts[groups] - 1) // 2
