"""The open board, its history and its selection. Every view shows this, and every edit goes through it."""

from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from storyboarder.board import edits, retelling, seeking
from storyboarder.board.history import History
from storyboarder.board.model import Board, Frame, Shot
from storyboarder.board.stills import Stills
from storyboarder.errors import StoryboarderError
from storyboarder.library.catalogue import has_folders
from storyboarder.stage.edits import in_chosen_looks
from storyboarder.story.revise import has_swallowed

UNTITLED = "Untitled"


def blank_board() -> Board:
    source = "sketch"
    with suppress(StoryboarderError):  # the library pane reports a broken catalogue
        source = "library" if has_folders() else source
    return Board(source=source, k=12)  # the strip shows four alternatives at a time


@dataclass
class _Typing:
    earlier: Board  # see `retelling.retell`
    run: int
    most_panels: int


class Document(QObject):
    replaced = Signal()  # by another board; `changed` and `selected` follow
    changed = Signal()
    selected = Signal()
    previewed = Signal()
    refused = Signal(StoryboarderError)

    def __init__(self, parent: QObject | None = None):
        super().__init__(parent)
        self.replace(blank_board(), Stills())

    def replace(self, board: Board, stills: Stills, path: Path | None = None, name: str = UNTITLED) -> None:
        self.history = History(board)
        self.stills = stills
        self.path = path
        self.name = name
        self.place = 0  # of the selected panel
        self.preview: Frame | None = None  # an alternative being looked at
        self._saved = board
        self._typing: _Typing | None = None
        self.replaced.emit()
        self.changed.emit()
        self.selected.emit()

    @property
    def board(self) -> Board:
        return self.history.board

    @property
    def shot(self) -> Shot | None:
        """The selected one; only an empty board has none."""
        return self.board.shots[self.place] if self.board.panels else None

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
            self.changed.emit()

    def select(self, place: int) -> None:
        if place != self.place and 0 <= place < len(self.board.panels):
            self.place = place
            self.show_preview(None)
            self.selected.emit()

    def show_preview(self, frame: Frame | None) -> None:
        if frame != self.preview:
            self.preview = frame
            self.previewed.emit()

    def edit(self, name: str, board: Board, run: Hashable = None) -> None:
        before, self._typing = self.board, None
        self.history.push(name, board, run)
        self._moved_on(before)

    def toggle_lock(self) -> None:
        if self.shot:
            panel = self.shot.panel
            self.edit("Unlock" if panel.locked else "Lock", edits.set_locked(self.board, panel.id, not panel.locked))

    def toggle_grey(self) -> None:
        self.edit("Black and White", replace(self.board, grey=not self.board.grey))

    def take_from(self, source: str) -> None:
        if self.shot:
            self.edit("Source", edits.take_from(self.board, self.shot.panel.id, source))

    def more_like(self, frame: Frame | None = None) -> None:
        """Like `frame`, or else the one in the viewer."""
        if self.shot and (frame := frame or self.preview or self.shot.panel.frame):
            self.edit("More Like This", seeking.more_like(self.board, self.shot.panel.id, frame))

    def back_to_words(self) -> None:
        if self.shot:
            self.edit("Back to the Words", seeking.back_to_words(self.board, self.shot.panel.id))

    def sketch_weak(self) -> None:
        self.edit("Sketch Weak Matches", edits.fill_weak(self.board, "sketch"))

    def move(self, panel_id: str, gap: int) -> None:
        """Gap 0 is in front of the first panel."""
        panels = self.board.panels
        before = panels[max(gap, 0)].id if gap < len(panels) else None
        try:
            self.edit("Move Panel", retelling.move(self.board, panel_id, before))
        except StoryboarderError as error:
            self.refused.emit(error)

    def type(self, text: str, run: int) -> None:
        """The story's text after a change that belongs to this run of keystrokes."""
        before = self.board
        if self._typing is None or self._typing.run != run:
            merged = self._typing and has_swallowed(before.story, self._typing.earlier.story)
            self._typing = _Typing(self._typing.earlier if self._typing and merged else before, run, len(before.panels))
        board = retelling.retell(before, text, self._typing.earlier)
        self._typing.most_panels = max(self._typing.most_panels, len(board.panels))
        self.history.push("Typing", board, (run, self._typing.most_panels))  # a step for each new sentence
        self._moved_on(before)

    def take(self, offers: Mapping[str, edits.Offer]) -> None:
        board = edits.take_offers(self.board, offers)
        board = in_chosen_looks(board) if board.looks else board  # one may have changed while these were sought
        if self.path is None and not self.is_modified:
            self._saved = board  # a story that was only opened holds no work to lose
        self.history.amend(board)
        self.changed.emit()

    def undo(self) -> None:
        before, self._typing = self.board, None
        self.history.undo()
        self._moved_on(before, reveal=True)

    def redo(self) -> None:
        before, self._typing = self.board, None
        self.history.redo()
        self._moved_on(before, reveal=True)

    def _moved_on(self, before: Board, reveal: bool = False) -> None:
        """Keep the selection on its panel, or with `reveal` take it to the panel that changed."""
        panels = self.board.panels
        wanted = {before.panels[self.place].id} if before.panels else set()
        if reveal:
            was = {panel.id: panel for panel in before.panels}
            different = {panel.id for panel in panels if was.get(panel.id) != panel}
            wanted = different if different and not different & wanted else wanted
        nearest = max(0, min(self.place, len(panels) - 1))
        self.place = next((place for place, panel in enumerate(panels) if panel.id in wanted), nearest)
        self.preview = None
        self.changed.emit()
        self.selected.emit()
