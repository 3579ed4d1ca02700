"""Obeys a panel's shot size, where the library has a picture of that size that fits the words."""

from collections.abc import Sequence

import numpy as np

from storyboarder.board.shot import Size
from storyboarder.inference.vectors import Vectors
from storyboarder.library.size_probe import bundled_probe
from storyboarder.library.sizes import SIZES_FOR_SHOT
from storyboarder.sources.cnsi.search_words import CLOSE_SIZES
from storyboarder.sources.cnsi.sentence_fit import SentenceFit

# A cost in log-odds. It is more than any difference between pictures, and less than a repeat within a scene.
_WRONG_SIZE_COST = 100.0


def size_costs(sizes: Sequence[Size | None], pictures: Vectors, fit: SentenceFit, naming: Vectors) -> Vectors:
    """(slots, candidates) costs that put first the pictures of each slot's size, among those that show its words.

    naming: (slots, candidates), which is 1 where a slot names a picture outright. A size does not lead away from those.
    """
    costs = np.zeros(naming.shape, np.float32)
    if any(sizes):
        picture_sizes = bundled_probe().sizes(pictures)
        for slot, size in enumerate(sizes):
            if size:
                is_sized, is_named = np.isin(picture_sizes, SIZES_FOR_SHOT[size]), naming[slot] == 1
                keeps_to_name = is_named.any() and size not in CLOSE_SIZES
                is_right = is_sized & is_named if keeps_to_name else fit.showing(slot, is_sized)
                costs[slot, ~is_right] = _WRONG_SIZE_COST * is_right.any()
    return costs
