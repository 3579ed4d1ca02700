"""The open board, its history and its selection. Every view shows this, and every edit goes through it."""

from collections.abc import Callable, Collection, Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from storyboarder.board import edits, request_edits, story_edits
from storyboarder.board.frame import Background
from storyboarder.board.history import History
from storyboarder.board.layers import Layer
from storyboarder.board.model import Board, Entry
from storyboarder.board.panel import Panel
from storyboarder.board.request import DraftResult
from storyboarder.board.results import take_alternatives, take_results
from storyboarder.board.source_info import default_source
from storyboarder.errors import StoryboarderError
from storyboarder.library.catalogue import has_folders
from storyboarder.storage.media import MediaStore
from storyboarder.story.typing_runs import continues_edit
from storyboarder.ui.background import garbage

UNTITLED = "Untitled"
LONG_BOARD = 100  # With more panels than this, `settled` is throttled.
_SETTLE_MS = 400


def blank_board() -> Board:
    has_library = False
    with suppress(StoryboarderError):  # The Library pane reports a broken catalogue.
        has_library = has_folders()
    return Board(source=default_source(has_library).name, k=12)  # The strip shows four alternatives at a time.


@dataclass
class _Typing:
    """What is remembered from one keystroke in the story to the next."""

    earlier: Board  # The board before this typing; see `story_edits.set_text`.
    run: int
    most_panels: int


class Document(QObject):
    """Applies edits to the open board, keeps the selection valid, and signals each change."""

    replaced = Signal()  # Another board has been opened. `changed` and `selected` follow.
    changed = Signal()
    settled = Signal()  # Like `changed`, but throttled on a long board. Use it to read every panel.
    selected = Signal()
    rewound = Signal()  # Undo, redo or another board is about to make any edit that is under way out of date.
    dragged = Signal()  # A drag that is not on the board yet has moved. Background work should give way to it.
    previewed = Signal()
    refused = Signal(StoryboarderError)

    def __init__(self, parent: QObject | None = None):
        super().__init__(parent)
        self._settle_timer = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settle_timer.timeout.connect(self._settle)
        self.replace(blank_board(), MediaStore())

    def replace(self, board: Board, media: MediaStore, path: Path | None = None, name: str = UNTITLED) -> None:
        self.rewound.emit()
        self.history = History(board)
        self.media = media
        self.path = path
        self.name = name
        self.index = 0  # The current panel's index.
        self.others: frozenset[str] = frozenset()  # The ids of the other selected panels.
        self.preview: Background | None = None  # An alternative that the viewer is showing.
        self._anchor = 0  # The index that a Shift-click selects from.
        self._saved = board
        self._typing: _Typing | None = None
        self.replaced.emit()
        self._emit_changed()
        self.selected.emit()

    @property
    def board(self) -> Board:
        return self.history.board

    @property
    def entry(self) -> Entry | None:
        """The current panel's entry. Only an empty board has none."""
        return self.board.entries[self.index] if self.board.panels else None

    @property
    def panel(self) -> Panel | None:
        return self.board.panels[self.index] if self.board.panels else None

    @property
    def selection(self) -> frozenset[str]:
        return self.others | {self.panel.id} if self.panel else frozenset()

    @property
    def title(self) -> str:
        return self.name if self.path else self.board.story.title or self.name

    @property
    def is_modified(self) -> bool:
        return self.board != self._saved

    def mark_saved(self, board: Board, path: Path) -> None:
        self._saved = board
        if path != self.path:
            self.path, self.name = path, path.stem
            self._emit_changed()

    # Selecting

    def select(self, index: int) -> None:
        if 0 <= index < len(self.board.panels):
            self._anchor = index
            self._select(index, ())

    def extend_to(self, index: int) -> None:
        if 0 <= index < len(self.board.panels):
            first, last = sorted((self._anchor, index))
            self._select(index, [panel.id for panel in self.board.panels[first : last + 1]])

    def toggle(self, index: int) -> None:
        chosen = self.selection ^ {self.board.panels[index].id}
        self.select_panels(chosen, index)

    def select_panels(self, ids: Collection[str], index: int | None = None) -> None:
        """The panel at `index` becomes the current one if it is among them, and otherwise the first does."""
        if indices := [number for number, panel in enumerate(self.board.panels) if panel.id in ids]:
            self._anchor = index if index is not None and index in indices else indices[0]
            self._select(self._anchor, ids)

    def select_all(self) -> None:
        self.select_panels({panel.id for panel in self.board.panels}, self.index)

    def select_next_changed(self) -> None:
        panels = self.board.panels
        onward = (index % len(panels) for index in range(self.index + 1, self.index + 1 + len(panels)))
        self.select(next((index for index in onward if panels[index].changed), self.index))

    def show_preview(self, background: Background | None) -> None:
        if background != self.preview:
            self.preview = background
            self.previewed.emit()

    def _select(self, index: int, ids: Collection[str]) -> None:
        others = frozenset(ids) - {self.board.panels[index].id}
        if (index, others) != (self.index, self.others):
            self.index, self.others = index, others
            self.show_preview(None)
            self.selected.emit()

    # Editing

    def edit(self, name: str, board: Board, run: Hashable = None) -> None:
        before, self._typing = self.board, None
        self.history.push(name, board, run)
        self._after_edit(before)

    def attempt(self, name: str, edit: Callable[..., Board], *arguments: object) -> bool:
        """Make an edit that may be refused, and select any panels that it brings."""
        before = self.board
        try:
            self.edit(name, edit(before, *arguments))
        except StoryboarderError as error:
            self.refused.emit(error)
            return False
        self.select_panels(story_edits.added(before, self.board))
        return True

    def change(self, name: str, run: Hashable = None, **fields: Any) -> None:
        """Set these on every selected panel."""
        self.edit(name, edits.change(self.board, self.selection, **fields), run and (self.selection, run))

    def work_on(self, name: str, run: Hashable = None, **fields: Any) -> None:
        """Set these on the current panel, as work on its frame."""
        if panel := self.panel:
            self.edit(name, edits.work_on(self.board, panel.id, **fields), run and (panel.id, run))

    def set_layers(self, name: str, layers: tuple[Layer, ...], run: Hashable = None) -> None:
        if panel := self.panel:
            self.work_on(name, run, frame=replace(panel.frame, layers=layers))

    def toggle_lock(self) -> None:
        if panel := self.panel:
            self.change("Unlock" if panel.locked else "Lock", locked=not panel.locked)

    def take_from(self, source: str) -> None:
        self.edit("Source", request_edits.take_from(self.board, self.selection, source))

    def more_like(self, background: Background | None = None) -> None:
        """Like `background`, or else the one in the viewer."""
        if self.panel and (background := background or self.preview or self.panel.frame.background):
            self.edit("More Like This", request_edits.more_like(self.board, self.panel.id, background))

    def sketch_weak(self) -> None:
        self.edit("Sketch Weak Matches", request_edits.sketch_weak(self.board))

    def type_text(self, text: str, run: int) -> None:
        """Sets the story's text. Changes with the same `run` are undone together."""
        before = self.board
        if self._typing is None or self._typing.run != run:
            earlier = self._typing.earlier if self._typing else before
            if not continues_edit(earlier.story, before.story, text):
                earlier = before
            self._typing = _Typing(earlier, run, len(before.panels))
        board = story_edits.set_text(before, text, self._typing.earlier)
        self._typing.most_panels = max(self._typing.most_panels, len(board.panels))
        self.history.push("Typing", board, (run, self._typing.most_panels))  # Each new sentence starts an undo step.
        self._after_edit(before)

    def accept_results(self, results: DraftResult) -> None:
        self._amend(take_results(self.board, results))

    def accept_alternatives(self, results: DraftResult) -> None:
        self._amend(take_alternatives(self.board, results))

    def _amend(self, board: Board) -> None:
        if self.path is None and not self.is_modified:
            self._saved = board  # A story that was only opened holds no work to lose.
        self.amend(board)

    def amend(self, board: Board) -> None:
        """Takes work that was done in the background, as part of the latest edit."""
        self.history.amend(board)
        self._emit_changed()

    def undo(self) -> None:
        before, self._typing = self.board, None
        self.rewound.emit()
        self.history.undo()
        self._after_edit(before, reveal=True)

    def redo(self) -> None:
        before, self._typing = self.board, None
        self.rewound.emit()
        self.history.redo()
        self._after_edit(before, reveal=True)

    def _after_edit(self, before: Board, reveal: bool = False) -> None:
        """Keeps the same panels selected. With `reveal`, it selects a panel that the edit changed."""
        panels = self.board.panels
        wanted = {before.panels[self.index].id} if before.panels else set()
        if reveal:
            was = {panel.id: panel for panel in before.panels}
            different = {p.id for p in panels if (old := was.get(p.id)) is not p and old != p}
            if different and not different & wanted:
                wanted, self.others = different, frozenset()
        index = max(0, min(self.index, len(panels) - 1))
        if panels and panels[index].id not in wanted:
            index = next((number for number, panel in enumerate(panels) if panel.id in wanted), index)
        if index != self.index:
            self.index = self._anchor = index
        if self.others:
            self.others &= {panel.id for number, panel in enumerate(panels) if number != index}
        self.preview = None
        self._emit_changed()
        self.selected.emit()

    def _emit_changed(self) -> None:
        self.changed.emit()
        if len(self.board.panels) <= LONG_BOARD:
            self.settled.emit()
        elif not self._settle_timer.isActive():
            self._settle_timer.start()

    def _settle(self) -> None:
        if len(self.board.panels) > LONG_BOARD:
            garbage.freeze()
        self.settled.emit()
