"""The `storygan` source: every pixel comes from the generator."""

import functools
from collections.abc import Sequence
from pathlib import Path

from storyboarder.board.request import DraftResult, FrameRequest, SourceSettings
from storyboarder.directing.cartoon.director import CartoonDirector
from storyboarder.library import picture_cache
from storyboarder.paths import TRAINED_MODELS
from storyboarder.progress import Report
from storyboarder.sources.resources import Resources
from storyboarder.sources.storygan.model import StoryGan, stamp_of
from storyboarder.sources.storygan.painting import CaptionPainter, FactPainter
from storyboarder.sources.storygan.training_run import MODEL
from storyboarder.sources.storygan.unknowns import (
    Unknown,
    Unknowns,
    notices_of,
    unknown_to_captions,
    unknown_to_cartoon,
)


class StoryGanSource:
    """Loads the board's generator, and tells it the story in the form that it was trained on."""

    def __init__(self, resources: Resources):
        self._resources = resources
        self._cached_model = functools.lru_cache(maxsize=1)(_load)
        self._unknowns: dict[tuple[str, str], tuple[Unknown, ...]] = {}  # By panel and request's digest.

    def draft(self, requests: Sequence[FrameRequest], settings: SourceSettings) -> DraftResult:
        path = Path(settings.generator) if settings.generator else TRAINED_MODELS / MODEL
        model = self._cached_model(path, stamp_of(path), self._resources.report)
        if model.sentence_format != "stage":
            draft = CaptionPainter(model, lambda: self._resources.texts).paint(requests, settings.k, settings.seed)
            return draft + DraftResult(notices=self._notices(requests, unknown_to_captions(model, requests)))
        analyser, notices = self._resources.analyser(requests, "Generating")
        draft = FactPainter(model, CartoonDirector(analyser)).paint(requests, settings.k, settings.seed)
        notices += self._notices(requests, unknown_to_cartoon(model, requests, analyser))
        return draft + DraftResult(notices=notices)

    def _notices(self, requests: Sequence[FrameRequest], found: Unknowns) -> tuple[str, ...]:
        """The window drafts a few panels at a time, so earlier drafts' unknowns follow while their panels stand."""
        current = {(request.panel, request.digest) for request in requests if not request.wanted}
        earlier = {key: unknowns for key, unknowns in self._unknowns.items() if unknowns and key in current}
        self._unknowns = {(requests[index].panel, requests[index].digest): found[index] for index in found} | earlier
        return notices_of(unknown for unknowns in self._unknowns.values() for unknown in unknowns)


def _load(path: Path, stamp: object, report: Report) -> StoryGan:
    """`stamp` keys the cache, so that a model trained again is loaded again."""
    picture_cache.prune()
    return StoryGan(path, report)
