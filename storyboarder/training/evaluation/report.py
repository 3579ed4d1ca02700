"""Runs every method over the stories, and gathers the figures."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from storyboarder.errors import StoryboarderError
from storyboarder.inference.vectors import TextEncoder
from storyboarder.library.search import Rows
from storyboarder.progress import Progress, Report
from storyboarder.sources.cnsi.encoder import BACKGROUND_QUERIES, ORDER_MODEL, STORY_MODEL
from storyboarder.training.cnsi.paper_models import PaperModels
from storyboarder.training.evaluation.judge import Judge, caption_nouns, siglip_judge
from storyboarder.training.evaluation.methods import (
    BASELINE,
    SOURCE_DEPTH,
    Method,
    default_source,
    methods,
    paper_methods,
    propose,
)
from storyboarder.training.evaluation.metrics import Estimate, mean, median, rank_of, salient_rank
from storyboarder.training.evaluation.pool import Dataset, PicturePool, Story, load
from storyboarder.training.evaluation.situations import Situation, situations
from storyboarder.training.features import Features

DEPTHS = (1, 5, 10, 100)
SALIENCY_DEPTHS = (1, 2, 5)


@dataclass(frozen=True)
class Retrieval:
    """How highly one method ranks each sentence's true picture."""

    recalls: list[Estimate]  # At each of DEPTHS.
    median_rank: Estimate
    gains: list[Estimate]  # In each recall over the baseline's, on the same sentences.


@dataclass(frozen=True)
class Consistency:
    """How well a story's frames go together. All but saliency compare neighbours, and are None without any."""

    saliency: list[Estimate]  # At each of SALIENCY_DEPTHS, by story.
    likeness: Estimate | None
    same_album: Estimate | None  # Different pictures of one album.
    repeats: Estimate | None  # Frames that the story has shown already.


@dataclass(frozen=True)
class Evaluation:
    """Everything that `storyboarder evaluate` prints. Shares run from 0 to 1."""

    stories: list[Story]
    pool: PicturePool
    judge: str
    retrieval: dict[str, Retrieval]
    consistency: dict[str, Consistency]
    situations: dict[str, Retrieval]  # Each one's gains are over the same sentences on pixels alone, or with no lock.
    # The share marked weak in the whole pool, and without their own album's pictures.
    weak: tuple[Estimate, Estimate] | None


def evaluate(
    dataset: Dataset, models: Path, paper_folder: Path | None, report: Report, notify: Callable[[str], None]
) -> Evaluation:
    for name in (STORY_MODEL, ORDER_MODEL, BACKGROUND_QUERIES):
        if not (models / name).is_file():
            raise StoryboarderError(f"There is no {name} in {models}; give the folder that training wrote.")
    if paper_folder and not dataset.pictures:
        raise StoryboarderError("The paper's networks need real pictures; give --pictures, or leave --paper out.")
    paper = PaperModels(paper_folder) if paper_folder else None
    texts = Features(report)
    stories, pool = load(dataset, texts, notify)
    nouns = caption_nouns(pool, notify)
    if paper and paper.manifest.classes:
        features, scores = paper.run_cnn(pool.files, report)
        classes = paper.manifest.classes
        judge = Judge(f"{paper.manifest.cnn} over {len(classes):,} ImageNet classes", features, scores, classes, nouns)
    else:
        judge = siglip_judge(pool, nouns)

    networks = paper_methods(paper, paper.features(pool.files, report)) if paper else {}
    compared = methods(pool.index, texts, models, networks, notify)
    ranks, tops = {}, {}
    for name, method in compared.items():
        ranks[name], tops[name] = _run(method, _with_progress(stories, name, report))
    rng, deepest = np.random.default_rng(0), max(SALIENCY_DEPTHS)
    tops = {
        "Chance": [[rng.permutation(len(pool.index))[:deepest].copy() for _ in s.truths] for s in stories],
        **tops,
        "The true pictures": [list(story.truths[:, None]) for story in stories],
    }
    albums = [story.album for story in stories for _ in story.sentences]
    return Evaluation(
        stories,
        pool,
        judge.name,
        {name: retrieval(found, ranks[BASELINE], albums) for name, found in ranks.items()},
        {name: consistency(stories, found, judge) for name, found in tops.items()},
        in_situations(situations(stories, pool), texts, models, report),
        _weak_shares(stories, pool, texts, models, report) if pool.files else None,
    )


def retrieval(ranks: Sequence[float], baseline: Sequence[float], albums: Sequence[str]) -> Retrieval:
    hits, baseline_hits = (np.less_equal.outer(found, DEPTHS).T.astype(float) for found in (ranks, baseline))
    return Retrieval(
        [mean(row, albums) for row in hits], median(ranks, albums), [mean(row, albums) for row in hits - baseline_hits]
    )


def in_situations(found: Iterable[Situation], texts: TextEncoder, models: Path, report: Report) -> dict[str, Retrieval]:
    ranks: dict[str, list[float]] = {}
    results = {}
    for situation in found:
        ranks[situation.name] = list(_ranks_in(situation, texts, models, report))
        albums = [story.album for story in situation.stories for _ in situation.scored(story)]
        baseline = ranks[situation.compared_with or situation.name]
        results[situation.name] = retrieval(ranks[situation.name], baseline, albums)
    return results


def _ranks_in(situation: Situation, texts: TextEncoder, models: Path, report: Report) -> Iterator[float]:
    source = default_source(lambda: situation.index, texts, models)
    for story in _with_progress(situation.stories, situation.name, report):
        results = source.retrieve(situation.requests(story), SOURCE_DEPTH).results
        offers = {int(result.panel): result.alternatives for result in results}
        for n in situation.scored(story):
            yield rank_of(story.truths[n], np.array([situation.index.row_of[one.background.key] for one in offers[n]]))


def consistency(stories: Sequence[Story], tops: Sequence[Sequence[Rows]], judge: Judge) -> Consistency:
    """`tops` has the first few rows for each sentence of each story."""
    salient = np.array([salient_rank(s.truths, top, judge.entities) for s, top in zip(stories, tops, strict=True)])
    saliency = [mean(salient <= depth, [story.album for story in stories]) for depth in SALIENCY_DEPTHS]
    albums = [story.album for story in stories for _ in story.sentences[1:]]
    if not albums:
        return Consistency(saliency, None, None, None)
    albums_of: dict[int, set[str]] = defaultdict(set)
    for story in stories:
        for row in story.truths:
            albums_of[row].add(story.album)
    strips = [np.array([rows[0] for rows in top]) for top in tops]
    steps = [(frames[:i], frames[i]) for frames in strips for i in range(1, len(frames))]
    return Consistency(
        saliency,
        mean(np.concatenate([judge.likeness(frames) for frames in strips]), albums),
        mean([frame != past[-1] and bool(albums_of[frame] & albums_of[past[-1]]) for past, frame in steps], albums),
        mean([frame in past for past, frame in steps], albums),
    )


def _run(method: Method, stories: Iterator[Story]) -> tuple[list[float], list[list[Rows]]]:
    """Each true picture's rank, and each story's first few rows: whole rankings would fill the memory."""
    ranks: list[float] = []
    tops = []
    for story in stories:
        rankings = method(story.sentences)
        ranks += [rank_of(truth, ranking) for truth, ranking in zip(story.truths, rankings, strict=True)]
        tops.append([ranking[: max(SALIENCY_DEPTHS)].copy() for ranking in rankings])
    return ranks, tops


def _weak_shares(
    stories: list[Story], pool: PicturePool, texts: TextEncoder, models: Path, report: Report
) -> tuple[Estimate, Estimate]:
    own: dict[str, set[int]] = defaultdict(set)
    for story in stories:
        own[story.album].update(story.truths.tolist())
    index = pool.index
    source = default_source(lambda: index, texts, models)

    def weak_flags(story: Story) -> list[bool]:
        if not len(index):
            return [True] * len(story.sentences)
        return [result.is_weak for result in propose(source, story.sentences, 1).results]

    present = [flag for story in _with_progress(stories, "Weak matches", report) for flag in weak_flags(story)]
    removed, without = [], functools.lru_cache(maxsize=1)(lambda album: pool.without(own[album]))
    for story in _with_progress(stories, "Weak matches, album removed", report):
        index = without(story.album)
        removed += weak_flags(story)
    albums = [story.album for story in stories for _ in story.sentences]
    return mean(present, albums), mean(removed, albums)


def _with_progress(stories: Sequence[Story], task: str, report: Report) -> Iterator[Story]:
    for done, story in enumerate(stories):
        report(Progress(f"{task}:", done, len(stories)))
        yield story
