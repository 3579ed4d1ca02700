"""The trained story encoder, which turns a passage's sentences into one query for each."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from storyboarder.inference import bundled
from storyboarder.inference.vectors import Vectors, unit
from storyboarder.paths import TRAINED_MODELS

STORY_MODEL, ORDER_MODEL, BACKGROUND_QUERIES = "cnsi-story.onnx", "cnsi-order.onnx", "cnsi-rivals.npz"
STORY_WEIGHT = 0.21  # The weight of the whole passage's vector in each query, before the learned part.


class Encoder(Protocol):
    """Anything that makes queries from a passage."""

    def queries(self, passage: Vectors, coherence: Vectors) -> Vectors:
        """Unit vectors (sentences, 768), from the vectors of `passage_texts` and the (64,) coherence vector."""


def passage_texts(sentences: Sequence[str]) -> list[str]:
    """What the encoder reads: each sentence, then the whole passage."""
    return [*sentences, " ".join(sentences)]


class PlainEncoder:
    """Each sentence plus its passage, with nothing learned, so it suits any model's vectors."""

    def queries(self, passage: Vectors, coherence: Vectors) -> Vectors:
        return unit(passage[:-1] + STORY_WEIGHT * passage[-1])


class StoryEncoder:
    """Runs the trained story encoder."""

    def __init__(self, models: Path = TRAINED_MODELS):
        # It always runs on one core: it takes a millisecond, and CoreML has no GRU.
        self._session = bundled.open_model(models / STORY_MODEL, threads=1)

    def queries(self, passage: Vectors, coherence: Vectors) -> Vectors:
        inputs = {"sentences": passage[None, :-1], "story": passage[None, -1], "coherence": coherence[None]}
        queries: Vectors = self._session.run(None, inputs)[0][0]
        return queries
