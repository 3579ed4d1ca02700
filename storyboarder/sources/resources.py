"""The models and the library that the sources share."""

import functools
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from storyboarder.analysis.story_analyser import StoryAnalyser
from storyboarder.analysis.word_matcher import WordMatcher
from storyboarder.board.request import FrameRequest
from storyboarder.errors import ModelUnavailable, StoryboarderError
from storyboarder.inference import checkpoint, english
from storyboarder.inference.siglip import PictureTower, TextTower
from storyboarder.library.catalogue import has_folders
from storyboarder.library.large.search import LargeModel
from storyboarder.library.search import Library, PictureIndex
from storyboarder.library.starter import starter_index
from storyboarder.progress import Report

ScoreName = Literal["cosine", "order"]  # How the library ranks pictures; see `cnsi.scores`.
_LANGUAGE_SAMPLE = 2000  # letters


class Resources:
    """Loads each model on first use and keeps it warm. Without `may_download`, it makes do with what is here."""

    def __init__(
        self, report: Report, folders: Sequence[Path] = (), score: ScoreName = "cosine", may_download: bool = True
    ):
        self.library = Library(folders)
        self.large = LargeModel(report)
        self.score: ScoreName = score
        # Why the 3-D stage cannot be drawn here, with the remedy. Whoever will draw the frames sets it.
        self.why_no_stage: str | None = None
        self.report = report
        self._may_download = may_download

    @functools.cached_property
    def texts(self) -> TextTower:
        return TextTower(self.report)

    @functools.cached_property
    def pictures(self) -> PictureTower:
        return PictureTower(self.report)

    def index(self, within: str | None = None) -> PictureIndex:
        """Until the user has a folder of their own, it is the starter library."""
        return self.library.index(within) if within or has_folders() else starter_index()

    def analyser(self, requests: Sequence[FrameRequest], doing: str) -> tuple[StoryAnalyser, tuple[str, ...]]:
        """The best analyser that can be had, and notices of its shortcomings. `doing` is such as "Sketching"."""
        matcher = pipeline = None
        lacking = "The picture model is not here yet."
        try:
            if self._may_download or checkpoint.BASE.is_present():
                matcher, lacking = self._matcher, ""
        except ModelUnavailable as error:
            self._may_download, lacking = False, str(error)
        try:
            pipeline = english.load()
        except StoryboarderError as error:
            lacking = lacking or str(error)
        notices = [f"{doing} from the words alone. {lacking}"] if lacking else []
        if not english.is_english(" ".join(request.beat.caption for request in requests[:100])[:_LANGUAGE_SAMPLE]):
            notices.append(f"{doing} follows English only; for this story, use the library.")
        return StoryAnalyser(pipeline, matcher), tuple(notices)

    @functools.cached_property
    def _matcher(self) -> WordMatcher:
        return WordMatcher(self.texts)
