"""Asks sources for the frames that a board is waiting for. The window and the command line share it."""

import functools
import os
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from storyboarder.board.edits import Draft, Offer
from storyboarder.board.model import Board, Picture
from storyboarder.errors import ModelUnavailable, StoryboarderError
from storyboarder.inference import checkpoint, english
from storyboarder.inference.devices import Device
from storyboarder.inference.siglip import TextTower
from storyboarder.library.catalogue import has_folders
from storyboarder.library.search import Library, PictureIndex
from storyboarder.progress import Report
from storyboarder.sources import Brief, Proposal
from storyboarder.sources.cnsi.encoder import StoryEncoder
from storyboarder.sources.cnsi.scores import ScoreName, named_score
from storyboarder.sources.cnsi.source import CnsiSource
from storyboarder.sources.cnsi.starter import starter_index
from storyboarder.sources.sketch.nearest import Nearest
from storyboarder.sources.sketch.source import SketchSource
from storyboarder.stage.edits import chosen_looks
from storyboarder.story.model import Beat

SOURCES = ("library", "sketch")


class Drafter:
    """Loads models on first use and keeps them warm. Without `may_download`, it makes do with what is here."""

    def __init__(
        self, report: Report, folders: Sequence[Path] = (), score: ScoreName = "cosine", may_download: bool = True
    ):
        self._library = Library(folders)
        self._report = report
        self._score: ScoreName = score
        self._may_download = may_download

    @functools.cached_property
    def texts(self) -> TextTower:
        return TextTower(self._report)

    @functools.cached_property
    def _cnsi(self) -> CnsiSource:
        return CnsiSource(self.index, self.texts, StoryEncoder(), named_score(self._score))

    @functools.cached_property
    def _nearest(self) -> Nearest:
        return Nearest(self.texts)

    def index(self) -> PictureIndex:
        return self._library.index() if has_folders() else starter_index()

    def warm_up(self) -> Device:
        """Load what the first draft would wait for."""
        self._cnsi.propose([Brief(Beat("", 0, 0, "A dog runs."))], 1)
        return self.texts.device

    def draft(self, board: Board, sources: Collection[str] = SOURCES, panels: Collection[str] | None = None) -> Draft:
        """Offers for the stale panels that take their frames from `sources`; with `panels`, only for those ids."""
        offers: dict[str, Offer] = {}
        notices: list[str] = []
        outdated = 0
        for source in sources:
            briefs = _briefs(board, source, panels)
            if any(brief.wanted for brief in briefs):
                proposal = (self._retrieve if source == "library" else self._sketch)(briefs, board)
                notices += proposal.notices
                outdated += sum(not board.panels[place].locked for place in proposal.outdated)
                for place, found in proposal.alternatives.items():
                    offer = Offer(board.shots[place].request, found, source, place in proposal.weak)
                    offers[board.panels[place].id] = offer
        return Draft(offers, tuple(notices), outdated)

    def _retrieve(self, briefs: list[Brief], board: Board) -> Proposal:
        if not len(self.index()):
            return Proposal()
        proposal = self._cnsi.propose(briefs, board.k)
        frames = (found.frame for alternatives in proposal.alternatives.values() for found in alternatives)
        if all(os.path.isfile(frame.path or "") for frame in frames if isinstance(frame, Picture)):
            return proposal
        self._library.forget()  # files have gone since it was loaded
        return self._cnsi.propose(briefs, board.k)

    def _sketch(self, briefs: list[Brief], board: Board) -> Proposal:
        nearest = pipeline = None
        lacking = "The picture model is not here yet."
        try:
            if self._may_download or checkpoint.is_present():
                nearest, lacking = self._nearest, ""
        except ModelUnavailable as error:
            self._may_download, lacking = False, str(error)
        try:
            pipeline = english.load()
        except StoryboarderError as error:
            lacking = lacking or str(error)
        notices = [f"Sketching from the words alone. {lacking}"] if lacking else []
        if not english.is_english(board.story.text[:2000]):
            notices.append("Sketches follow English only; for this story, use the library or edit them by hand.")
        proposal = SketchSource(pipeline, nearest, chosen_looks(board)).propose(briefs, board.k, board.seed)
        return replace(proposal, notices=tuple(notices))


def _briefs(board: Board, source: str, panels: Collection[str] | None) -> list[Brief]:
    return [
        Brief(
            shot.beat,
            wanted=shot.is_stale
            and board.source_of(shot.panel) == source
            and (panels is None or shot.panel.id in panels),
            held=shot.panel.frame if shot.panel.locked or not shot.is_stale else None,
            heading=board.heading_of(shot.beat),
            search=shot.panel.search,
            like=shot.panel.like,
        )
        for shot in board.shots
    ]
