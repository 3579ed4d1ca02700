"""How strongly two pictures belong together, by their likeness and by the library's groups that can be trusted."""

import weakref

import numpy as np

from storyboarder.inference.vectors import Vectors
from storyboarder.library.groups import NO_GROUP, Grouping
from storyboarder.library.search import PictureIndex, Rows
from storyboarder.sources.cnsi.joint_choice import CUT_PROBABILITY
from storyboarder.sources.cnsi.trust import Likeness, Trust

OUTSIDE = -1  # The row of a frame that is not in the library.
_STAYING_ODDS = 30  # The odds that a scene's next frame comes from the same real group.
_STRONGEST_BOND = 2  # Likeness alone gives at most 1.
_LOOKALIKE_DISCOUNT = 0.9  # Likeness counts this much less between two real groups: another wedding is not this one.
_LEAST_SPAN = 6  # Within an ordered group, this many neighbours belong together equally.
_REACH = 20  # A picture's companions are up to this many on either side of it.
_LEAST_TRUST = 0.2  # A group that is trusted less gives no companions.


class Belonging:
    """What one library's groups say of any pictures in it."""

    def __init__(self, index: PictureIndex):
        self._count, groupings = len(index), index.groups.groupings
        # A proxy, or this would keep alive the index that it is cached by.
        likeness = Likeness(weakref.proxy(index)) if groupings else None
        self._trusted = [(grouping, Trust(grouping, likeness)) for grouping in groupings if likeness]

    def bonds(self, rows: Rows, others: Rows, same_scene: Vectors) -> Vectors:
        """(rows, others): `same_scene`, the probabilities by likeness alone, raised or lowered by the groups."""
        bonds, together, apart = np.zeros((3, *same_scene.shape), np.float32)
        for grouping, trust in self._trusted:
            groups, other_groups = (np.where(r == OUTSIDE, NO_GROUP, grouping.group_of[r]) for r in (rows, others))
            trusts = trust.of(groups)[:, None]
            is_shared = groups[:, None] == other_groups
            bonds = np.maximum(bonds, is_shared * trusts * self._strengths(grouping, rows, others))
            if grouping.is_one_place:
                together = np.maximum(together, is_shared * trusts)
                apart = np.maximum(apart, ~is_shared * np.maximum(trusts, trust.of(other_groups)))
        apart[rows == OUTSIDE] = 0  # Nothing is known of where a dropped picture is from.
        bonds[rows[:, None] == others] = 0  # A picture is no evidence for itself.
        return np.asarray(bonds + same_scene * (1 - _LOOKALIKE_DISCOUNT * apart * (1 - together)))

    def companions(self, rows: Rows) -> Rows:
        """The pictures beside these in their trusted groups."""
        rows = np.unique(rows[rows != OUTSIDE])
        runs = [
            grouping.around(row, _REACH)
            for grouping, trust in self._trusted
            if grouping.is_one_place
            for row in rows[trust.of(grouping.group_of[rows]) > _LEAST_TRUST]
        ]
        return np.unique(np.concatenate([rows[:0], *runs]))

    def _strengths(self, grouping: Grouping, rows: Rows, others: Rows) -> Vectors:
        """The bond that sharing a real group gives. The fewer pictures are as near, the more it says."""
        spans = grouping.sizes[grouping.group_of[rows], None].astype(np.float32)
        if grouping.is_ordered:
            distances = np.abs(grouping.position_of[rows, None] - grouping.position_of[others]).astype(np.float32)
            spans = np.minimum(spans, np.maximum(2 * distances, _LEAST_SPAN))
        return np.asarray(np.minimum(CUT_PROBABILITY * _STAYING_ODDS * (self._count / spans - 1), _STRONGEST_BOND))


_cache: weakref.WeakKeyDictionary[PictureIndex, Belonging] = weakref.WeakKeyDictionary()


def belonging_for(index: PictureIndex) -> Belonging:
    if index not in _cache:
        _cache[index] = Belonging(index)
    return _cache[index]
