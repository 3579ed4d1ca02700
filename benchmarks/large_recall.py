"""Recall with the large picture model, beside the base model's, on a pool that a CPU can encode.

python benchmarks/large_recall.py STORIES.jsonl PICTURES DISTRACTORS [COUNT]

The pool is PICTURES and the first COUNT of DISTRACTORS. Of the stories about one run of pictures, the first is used.
"""

import functools
import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from storyboarder.board.frame import Picture
from storyboarder.cli.console import Meter
from storyboarder.files import sha256
from storyboarder.inference.checkpoint import LARGE
from storyboarder.inference.vectors import Vectors
from storyboarder.library.large.search import LargeIndex
from storyboarder.library.search import PictureIndex, Rows
from storyboarder.sources.cnsi.background_queries import BackgroundQueries
from storyboarder.sources.cnsi.encoder import StoryEncoder
from storyboarder.sources.cnsi.retriever import Retriever
from storyboarder.sources.cnsi.scores import Cosine
from storyboarder.training.data import pictures_in
from storyboarder.training.evaluation import metrics
from storyboarder.training.evaluation.methods import Method, propose
from storyboarder.training.features import Features
from storyboarder.training.official import read_stories

DEPTHS = (1, 5, 10)


def alone(texts: Features, pictures: Vectors, sentences: Sequence[str]) -> list[Rows]:
    return list(np.argsort(-texts.encode(sentences) @ pictures.T, axis=1))


def drafted(index: PictureIndex, texts: Features, large: LargeIndex | None) -> Method:
    source = Retriever(lambda: index, texts, StoryEncoder(), Cosine(), BackgroundQueries.load(), large=large)
    return lambda sentences: [
        np.array([index.row_of[found.background.key] for found in result.alternatives])
        for result in propose(source, sentences, max(DEPTHS)).results
    ]


def main(story_file: str, pictures: str, distractors: str, count: str = "160") -> None:
    stories = list({tuple(story.pictures): story for story in reversed(read_stories(Path(story_file)))}.values())
    files = pictures_in(Path(pictures)) | {p.stem: p for p in sorted(Path(distractors).iterdir())[: int(count)]}
    digests = {stem: sha256(path) for stem, path in files.items()}
    pool = dict(sorted((digests[stem], path) for stem, path in files.items()))  # No name or order can help.
    base, large = Features(Meter()), Features(Meter(), LARGE)
    base_vectors, large_vectors = (features.pictures([*pool.values()]) for features in (base, large))
    index = PictureIndex([Picture("library", digest) for digest in pool], base_vectors)
    methods: dict[str, Method] = {
        "Each sentence alone, base": functools.partial(alone, base, base_vectors),
        "Each sentence alone, large": functools.partial(alone, large, large_vectors),
        "The app, base": drafted(index, base, None),
        "The app, large": drafted(index, base, LargeIndex(large, large_vectors.__getitem__, len(pool))),
    }

    albums = [story.album for story in stories for _ in story.sentences]
    print(f"{len(stories)} stories, {len(albums)} sentences, {len(pool)} pictures; recall at {DEPTHS}")
    hits = []
    for name, method in methods.items():
        ranks = [
            metrics.rank_of(index.row_of[digests[stem]], ranking)
            for story in stories
            for stem, ranking in zip(story.pictures, method(story.sentences), strict=True)
        ]
        hits.append(100.0 * (np.array(ranks)[:, None] <= DEPTHS))
        print(f"{name:<28}", *(f"{recall:5.1f}" for recall in hits[-1].mean(axis=0)))
        if name.endswith("large"):
            gains = (metrics.mean(gain, albums) for gain in (hits[-1] - hits[-2]).T)
            print("  gain, with its 95% interval:", *(f"{g.value:+.1f} ({g.low:+.1f} to {g.high:+.1f})" for g in gains))


if __name__ == "__main__":
    main(*sys.argv[1:])
