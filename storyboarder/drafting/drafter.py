"""Asks the sources for the frames that a board is waiting for. The window and the command line share it."""

from collections.abc import Collection
from dataclasses import replace

from storyboarder.board.model import Board
from storyboarder.board.request import DraftResult, FrameRequest, SourceSettings
from storyboarder.board.source_info import LIBRARY, SKETCH
from storyboarder.sources.registry import SOURCE_TYPES
from storyboarder.sources.resources import Resources
from storyboarder.story.model import Beat


class Drafter:
    """Keeps one of each source, and hands each the requests that are its own."""

    def __init__(self, resources: Resources):
        self.resources = resources
        self._sources = {name: make(resources) for name, make in SOURCE_TYPES.items()}

    def warm_up(self) -> None:
        """Load the models that the first draft would wait for. The library uses them all."""
        request = FrameRequest(Beat("", 0, 0, "A dog runs."))
        self._sources[LIBRARY.name].draft([request], SourceSettings(LIBRARY.name, k=1))

    def draft(self, board: Board, panels: Collection[str] | None = None) -> DraftResult:
        """Results for the stale panels or, given some panels' ids, for the stale ones among those."""
        return self._answer(_requests(board, _stale(board, panels)))

    def draft_frames(self, board: Board, panels: Collection[str]) -> DraftResult:
        """As `draft`, but a 3-D sketch comes sooner, with no alternatives but itself."""
        return self._answer(_requests(board, _stale(board, panels)), is_hasty=not self.resources.why_no_stage)

    def draft_alternatives(self, board: Board, panels: Collection[str]) -> DraftResult:
        """Results for these panels, although they are not stale."""
        return self._answer(_requests(board, set(panels)))

    def read_until(self, board: Board, panel_id: str) -> None:
        """Has the story analysed that far, so that a sketch there will not wait for it."""
        requests, index = _requests(board, ()), board.index_of(panel_id)
        analyser, _ = self.resources.analyser(requests, "Sketching")
        analyser.analyse(requests, range(index, index + 1))

    def _answer(self, requests: list[FrameRequest], is_hasty: bool = False) -> DraftResult:
        draft = DraftResult()
        for settings in dict.fromkeys(request.settings for request in requests if request.wanted):
            if source := self._sources.get(settings.source):
                own = [replace(r, wanted=False) if r.wanted and r.settings != settings else r for r in requests]
                is_lone = is_hasty and settings.source == SKETCH.name
                draft += source.draft(own, replace(settings, k=1) if is_lone else settings)
        return draft


def _stale(board: Board, among: Collection[str] | None) -> set[str]:
    return {entry.panel.id for entry in board.entries if (among is None or entry.panel.id in among) and entry.is_stale}


def _requests(board: Board, wanted_ids: Collection[str]) -> list[FrameRequest]:
    requests = []
    for entry in board.entries:
        panel, wanted = entry.panel, entry.panel.id in wanted_ids
        held = panel.frame.background if panel.locked or not entry.is_stale else None
        requests.append(replace(entry.request, wanted=wanted, held=held, is_locked=panel.locked, cast=board.cast))
    return requests
