"""Makes the frames follow the story: asks the drafting worker for whatever the board is waiting for."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from storyboarder.board import seeking
from storyboarder.board.edits import Draft, redraft, set_source
from storyboarder.board.model import Board
from storyboarder.errors import StoryboarderError
from storyboarder.library.copies import keep
from storyboarder.ui import jobs
from storyboarder.ui.document import Document
from storyboarder.ui.librarian import Librarian
from storyboarder.ui.mirror import Update
from storyboarder.ui.tasks import Tasks
from storyboarder.ui.worker import Worker

_PAUSE_MS = 300  # in the typing, before frames are sought
_CHUNK = 40  # panels drafted together, so that the next request does not wait long
_ALWAYS_READY = {"sketch", "storygan"}


class Follower(QObject):
    changed = Signal()

    def __init__(self, document: Document, librarian: Librarian, parent: QObject):
        super().__init__(parent)
        self.device = ""
        self.fallback = ""  # why the device is not a GPU
        self.notices: tuple[str, ...] = ()
        self.error: StoryboarderError | None = None
        self.drafted_from = 0  # the smallest library that the frames on show were found in
        self.outdated = 0  # sketches that an edit elsewhere in the story contradicts
        self._document = document
        self._librarian = librarian
        self._is_warm = False
        self._asked: object = None  # so that a fruitless request is not repeated
        self._errand: Callable[[], None] | None = None
        self._in_view = range(0)
        self._sources: list[str] = []  # ready at the last request
        self._mirrored: tuple[object, Board | None] = (None, None)  # the worker's process, and the board that it has
        self._failed_with: object = None
        self._copying: set[str] = set()
        self._worker = Worker(self)
        self._worker.failed.connect(self._failed)
        self._copies = Tasks(self)
        self._copies.failed.connect(self._failed)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._ask)
        document.changed.connect(self._board_changed)
        document.settled.connect(self._copy_frames)
        document.replaced.connect(self._board_replaced)
        librarian.changed.connect(self._library_changed)
        librarian.founded.connect(self._use_library)

    @property
    def is_seeking(self) -> bool:
        """Whether frames are on their way to the stale panels."""
        return self.error is None and (self._worker.is_busy or self._pause.isActive()) and bool(self._sources)

    def redraft(self) -> None:
        self._start_over("Redraft", redraft(self._document.board))

    def new_takes(self) -> None:
        self._start_over("New Takes", seeking.new_takes(self._document.board))

    def set_generator(self, path: str | None) -> None:
        self._start_over("StoryGAN Model", seeking.set_generator(self._document.board, path))

    def set_source(self, source: str) -> None:
        self._start_over("Source", set_source(self._document.board, source))

    def consult(self, job: Callable[..., object], *arguments: object, done: Callable[[Any], object]) -> None:
        """Run a job that needs the warm models, ahead of any drafting. Only the newest one waiting is kept."""

        def answered(result: object) -> None:
            done(result)
            self._ask()

        self._errand = partial(self._worker.run, job, *arguments, done=answered)
        self._ask()

    def look_at(self, places: range) -> None:
        """The panels in view, which are served first."""
        self._in_view = places

    def retry(self) -> None:
        self.error = self._asked = None
        self._ask()

    def close(self) -> None:
        self._pause.stop()
        self._worker.stop()
        self._copies.close()

    def _start_over(self, name: str, board: Board) -> None:
        self.drafted_from = self.outdated = 0
        self._document.edit(name, board)
        self.retry()

    def _ready_sources(self) -> list[str]:
        """Those that some panel is waiting for, and that can answer."""
        board = self._document.board
        wanted = {board.source_of(shot.panel) for shot in board.shots if shot.is_stale}
        return sorted(wanted & (_ALWAYS_READY | ({"library"} if self._librarian.is_searchable else set())))

    def _use_library(self) -> None:
        """New frames come from the first folder. Those on the board hold still until a redraft."""
        board = self._document.board
        if board.source == "sketch":
            self.drafted_from = 1 if board.panels else 0
            self._document.edit("Source", replace(board, source="library"))

    def _board_replaced(self) -> None:
        self.drafted_from, self.outdated, self.notices, self.error = 0, 0, (), None
        self._copying = set()

    def _board_changed(self) -> None:
        self._pause.start()
        if self.error and self._failed_with != (self._document.board.generator, self._ready_sources()):
            self.error = self._asked = None  # its cause may have been undone
            self.changed.emit()

    def _copy_frames(self) -> None:
        """At once, while the library is certainly there."""
        stills, copying = self._document.stills, self._copying
        for picture in self._document.board.pictures():
            if picture.digest not in stills and picture.digest not in copying:
                copying.add(picture.digest)
                self._copies.run(partial(keep, picture, stills), partial(_forget, copying, picture.digest))

    def _library_changed(self) -> None:
        if not self._pause.isActive():
            self._ask()

    def _ask(self) -> None:
        if self._errand and not self._worker.is_busy:
            errand, self._errand = self._errand, None
            errand()
        if self._worker.is_busy or self.error or self._librarian.folders is None:
            return
        warm = self._librarian.has_model
        self._sources = sources = self._ready_sources()
        request = (self._document.board, self._librarian.pictures, sources)
        if not self.device or (warm and not self._is_warm):
            self._is_warm = warm
            self._worker.run(jobs.prepare, warm, done=self._prepared)
        elif sources and request != self._asked:
            self._asked = request
            self._draft(*request)
        self.changed.emit()

    def _draft(self, board: Board, pictures: int, sources: list[str]) -> None:
        process, sent = self._mirrored
        update = Update.between(sent if process is self._worker.process else None, board)
        chunk = self._next_chunk(board, sources)
        self._worker.run(jobs.draft, update, sources, chunk, done=partial(self._drafted, board, pictures))
        self._mirrored = (self._worker.process, board)

    def _next_chunk(self, board: Board, sources: list[str]) -> list[str]:
        """Of many waiting panels, those in view, and then those nearest to them."""
        waiting = [n for n, shot in enumerate(board.shots) if shot.is_stale and board.source_of(shot.panel) in sources]
        if len(waiting) > _CHUNK:
            middle = self._in_view.start + len(self._in_view) // 2
            waiting = [n for n in waiting if n in self._in_view] or sorted(waiting, key=lambda n: abs(n - middle))
        return [board.panels[place].id for place in waiting[:_CHUNK]]

    def _prepared(self, device: tuple[str, str]) -> None:
        self.device, self.fallback = device
        self._ask()

    def _drafted(self, asked: Board, pictures: int, draft: Draft) -> None:
        if seeking.terms_of(asked) != seeking.terms_of(self._document.board):
            self._asked = None
        elif draft.offers:
            self._asked, self.notices, self.outdated = None, draft.notices, draft.outdated
            if any(offer.source == "library" for offer in draft.offers.values()):
                self.drafted_from = min(self.drafted_from or pictures, pictures)
            self._document.take(draft.offers)
        else:
            self._librarian.recount()  # it has gone since it was counted
        self._ask()

    def _failed(self, error: StoryboarderError) -> None:
        self.error, self._is_warm = error, False
        self._mirrored = (None, None)
        self._failed_with = (self._document.board.generator, self._ready_sources())
        self.changed.emit()


def _forget(copying: set[str], digest: str, kept: bool) -> None:
    copying.discard(digest)
