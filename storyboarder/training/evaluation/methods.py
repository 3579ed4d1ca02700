"""The methods that are compared. Each ranks the pool for every sentence of a story."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from storyboarder.analysis.coherence import coherence_of
from storyboarder.board.request import DraftResult, FrameRequest
from storyboarder.inference.vectors import TextEncoder, Vectors
from storyboarder.library.search import PictureIndex, Rows
from storyboarder.sources.cnsi.background_queries import BackgroundQueries
from storyboarder.sources.cnsi.encoder import Encoder, PlainEncoder, StoryEncoder
from storyboarder.sources.cnsi.retriever import Ranking, Retriever
from storyboarder.sources.cnsi.scores import Cosine, Order, Score, order_violation
from storyboarder.story.model import Beat
from storyboarder.training.cnsi.manifest import STORY_MODELS
from storyboarder.training.cnsi.paper_models import PaperModels
from storyboarder.training.evaluation.resolved_people import resolved_coherence_of

# A method returns, for each sentence, rows of the pool with the best first.
Method = Callable[[Sequence[str]], Sequence[Rows]]
BASELINE = "Each sentence alone"
SOURCE_DEPTH = 100  # The source ranks a shortlist, not the whole pool.


def methods(
    index: PictureIndex, texts: TextEncoder, models: Path, paper: dict[str, Method], notify: Callable[[str], None]
) -> dict[str, Method]:
    """Every method by name, in the table's order."""
    background_queries = BackgroundQueries.load(models)

    def drafting(source: Retriever) -> Method:
        def rank(sentences: Sequence[str]) -> list[Rows]:
            proposal = propose(source, sentences, SOURCE_DEPTH)
            for notice in proposal.notices:
                notify(notice)
            results = (result.alternatives for result in proposal.results)
            return [np.array([index.row_of[found.background.key] for found in offer]) for offer in results]

        return rank

    def source(encoder: Encoder, score: Score, **ranking: Any) -> Method:
        return drafting(Retriever(lambda: index, texts, encoder, score, background_queries, Ranking(**ranking)))

    return {
        **paper,
        BASELINE: lambda sentences: list(index.nearest(texts.encode(sentences), len(index))),
        "+ the passage, and no repeats": source(PlainEncoder(), Cosine(), whitened=False, joint=False),
        "+ a whitened library": source(PlainEncoder(), Cosine(), joint=False),
        "+ joint choice": source(PlainEncoder(), Cosine(), penalises_hubs=False),
        "+ rival sentences": source(PlainEncoder(), Cosine()),
        "+ the story encoder, without the coherence vector": source(_EncoderWithoutCoherence(models), Cosine()),
        "+ the coherence vector (the default)": drafting(default_source(lambda: index, texts, models)),
        "The default, with its people resolved": source(
            StoryEncoder(models), Cosine(), coherence_of=resolved_coherence_of
        ),
        "The default, by order violation": source(StoryEncoder(models), Order(models)),
    }


def default_source(index: Callable[[], PictureIndex], texts: TextEncoder, models: Path) -> Retriever:
    """As the app sets it up."""
    return Retriever(index, texts, StoryEncoder(models), Cosine(), BackgroundQueries.load(models))


def propose(source: Retriever, sentences: Sequence[str], k: int) -> DraftResult:
    return source.retrieve([FrameRequest(Beat("", 0, 0, sentence)) for sentence in sentences], k)


def paper_methods(models: PaperModels, features: Vectors) -> dict[str, Method]:
    """As in the paper, each query takes the pictures that it violates least, and repeats are allowed."""
    pictures = models.pictures(features)

    def rank(network: str, sentences: Sequence[str]) -> list[Rows]:
        queries = models.sentences(sentences)
        if network in STORY_MODELS:
            queries = models.story(network, queries, coherence_of(sentences)[0])
        return list(np.argsort(order_violation(queries, pictures), axis=1, kind="stable"))

    return {f"The paper's {network}": functools.partial(rank, network) for network in ("BL", *STORY_MODELS)}


class _EncoderWithoutCoherence(StoryEncoder):
    """The story encoder with its coherence vector set to zero."""

    def queries(self, passage: Vectors, coherence: Vectors) -> Vectors:
        return super().queries(passage, np.zeros_like(coherence))
