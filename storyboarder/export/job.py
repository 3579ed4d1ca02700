"""What every export format is given."""

import time
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import TypeVar

from storyboarder.board.credits import shown_credits, today
from storyboarder.board.model import Board
from storyboarder.board.panel import Panel
from storyboarder.board.revisions import Changes, Standing, standing
from storyboarder.errors import StoryboarderError
from storyboarder.export.options import Options
from storyboarder.progress import Progress, Report, silent
from storyboarder.storage.media import MediaStore
from storyboarder.story.credits import Credits

Item = TypeVar("Item")
Result = TypeVar("Result")
_DRAWN_AT_ONCE = 2  # One is with the renderer while the other is finished and compressed.
_ESTIMATE_AFTER = 3  # How many seconds must pass before the time left can be estimated.
_MOST_NAMED = 20  # How many panels a warning lists.


class Cancelled(StoryboarderError):
    """A job's `report` raises this to stop the export."""


@dataclass(frozen=True)
class Job:
    """All that an export format needs, and the list that it adds its warnings to."""

    board: Board
    media: MediaStore
    title: str
    options: Options
    report: Report = silent  # It cancels the export by raising.
    warnings: list[str] = field(default_factory=list)
    _faults: dict[tuple[str, str], set[str]] = field(default_factory=dict)  # Panels' ids, by warning and cause.

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    @cached_property
    def credits(self) -> Credits:
        return shown_credits(self.board, self._standing)

    @property
    def dated_credits(self) -> Credits:
        return self.credits._replace(date=self.credits.date or today())

    @property
    def changes(self) -> Changes | None:
        """Those to mark."""
        return self._standing.changes if self.options.marks else None

    @cached_property
    def _standing(self) -> Standing:
        return standing(self.board)

    def for_audience(self) -> "Job":
        """For a client, the crew's notes are replaced before any format sees the board, so that none can leak them."""
        if self.options.audience != "client":
            return self
        panels = tuple(replace(panel, notes=panel.client_notes) for panel in self.board.panels)
        return replace(self, board=replace(self.board, panels=panels))

    def note_fault(self, panel: Panel, warning: str, cause: str) -> None:
        """`warning` has {} for the numbers of all the panels with this fault."""
        self._faults.setdefault((warning, cause), set()).add(panel.id)

    def all_warnings(self) -> list[str]:
        warnings = list(self.warnings)
        # Pictures are drawn ahead on other threads, so the faults are noted in no fixed order.
        order = {panel.id: index for index, panel in enumerate(self.board.panels)}
        faults = sorted(self._faults.items(), key=lambda fault: min(order.get(panel, 0) for panel in fault[1]))
        for (warning, cause), panels in faults:
            numbers = [entry.number for entry in self.board.entries if entry.panel.id in panels]
            more = f" and {len(numbers) - _MOST_NAMED:,} more" if len(numbers) > _MOST_NAMED else ""
            warnings.append(f"{warning.format(', '.join(numbers[:_MOST_NAMED]) + more)} {cause}")
        return warnings

    def tracked(self, task: str, items: Collection[Item]) -> Iterator[Item]:
        started = time.monotonic()
        for done, item in enumerate(items):
            spent = time.monotonic() - started
            left = spent * (len(items) - done) / done if done and spent > _ESTIMATE_AFTER else None
            self.report(Progress(task, done, len(items), left))
            yield item

    def drawn(self, task: str, items: Sequence[Item], draw: Callable[[Item], Result]) -> Iterator[Result]:
        """As `tracked`, but gives each item's picture. The next ones are drawn meanwhile, on other threads."""
        with ThreadPoolExecutor(_DRAWN_AT_ONCE) as pool:
            started = (pool.submit(draw, item) for item in items)
            ahead = deque(islice(started, _DRAWN_AT_ONCE))
            for _ in self.tracked(task, items):
                picture = ahead.popleft().result()
                ahead.extend(islice(started, 1))
                yield picture

    def frame_size(self, usual: int, even: bool = False) -> tuple[int, int]:
        """`usual` is the longer side if the user chose none. Video needs `even` sides."""
        longer, aspect, step = self.options.size or usual, self.board.aspect, 2 if even else 1
        width, height = (longer, longer / aspect) if aspect >= 1 else (longer * aspect, longer)
        return step * round(width / step), step * round(height / step)
