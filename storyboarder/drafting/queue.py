"""What the drafting process does next."""

from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from storyboarder.board.model import Board, Entry
from storyboarder.board.source_info import SKETCH

_CHUNK = 40  # So few panels are drafted together that the next request does not wait long.
_READING_STEP = 100  # Reading this many panels takes less time than drafting a chunk.

# Frames are for stale panels. Alternatives are for sketches that have only their frame. A reading goes as far as its
# one panel, and draws nothing.
Work = Literal["frames", "alternatives", "reading"]


class Batch(NamedTuple):
    """One job's worth of work."""

    work: Work
    entries: list[Entry]


class DraftQueue:
    """Orders a board's work by how soon the user will look at it."""

    def __init__(self) -> None:
        self.in_view = range(0)  # The indices of the panels on screen.
        self.read_until = 0  # The index that the story has been read to.
        self._unanswered: dict[str, str] = {}  # The digests of requests that found nothing, by panel.
        self._exhausted: set[tuple[str, str]] = set()  # The panels and digests that have no other alternatives.

    def next(self, board: Board, sources: Collection[str]) -> Batch | None:
        """A few stale panels go together. Of many, those in view go first, and then those nearest to them."""
        entries = board.entries
        stale = [
            index
            for index, entry in enumerate(entries)
            if entry.settings.source in sources
            and entry.digest not in (entry.panel.drafted_for, self._unanswered.get(entry.panel.id))
        ]
        if urgent := stale if len(stale) <= _CHUNK else [index for index in stale if index in self.in_view]:
            return Batch("frames", [entries[index] for index in urgent[:_CHUNK]])
        if lacking := self.lacking_alternatives(board):
            return Batch("alternatives", lacking)
        # A sketch depends on all that comes before it. Reading that first makes a jump to any scene quick.
        until = self.read_until + _READING_STEP
        if any(index >= until and entries[index].settings.source == SKETCH.name for index in stale):
            return Batch("reading", [entries[until]])
        middle = self.in_view.start + len(self.in_view) // 2
        nearest = sorted(stale, key=lambda index: abs(index - middle))[:_CHUNK]
        return Batch("frames", [entries[index] for index in nearest]) if nearest else None

    def lacking_alternatives(self, board: Board) -> list[Entry]:
        """Those in view. Only a short board gets the rest too, since they would make a feature ten times the size."""
        shown = board.entries[self.in_view.start : self.in_view.stop]
        for entries in (shown, board.entries if len(board.entries) <= _CHUNK else ()):
            if found := [e for e in entries if e.lacks_alternatives and (e.panel.id, e.digest) not in self._exhausted]:
                return found[:_CHUNK]
        return []

    def pass_over(self, entries: Iterable[Entry]) -> None:
        """Their source had nothing for them. They are not asked for again until they change, or `start_over`."""
        self._unanswered.update((entry.panel.id, entry.digest) for entry in entries)

    def settle_for_one(self, entries: Iterable[Entry]) -> None:
        """Their source had no other alternatives for them."""
        self._exhausted.update((entry.panel.id, entry.digest) for entry in entries)

    def start_over(self) -> None:
        self._unanswered, self._exhausted = {}, set()
