"""Makes the frames follow the story: asks the drafting worker for whatever the board is waiting for."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from storyboarder.board import request_edits
from storyboarder.board.model import Board, Entry
from storyboarder.board.request import DraftResult
from storyboarder.board.request_edits import redraft, set_source
from storyboarder.board.results import keep_results
from storyboarder.board.source_info import SKETCH, SOURCES, default_source, source_named
from storyboarder.drafting import jobs
from storyboarder.drafting.board_delta import BoardDelta
from storyboarder.drafting.queue import Batch, DraftQueue
from storyboarder.errors import StoryboarderError
from storyboarder.inference import device_setting
from storyboarder.library.copies import copy_picture
from storyboarder.render.stage.painter import known_failure, why_unavailable
from storyboarder.ui.background.tasks import Tasks
from storyboarder.ui.background.worker import Worker
from storyboarder.ui.controllers.indexing import IndexingController
from storyboarder.ui.controllers.sketch_copier import SketchCopier
from storyboarder.ui.document import Document

_DEBOUNCE_MS = 300  # How long typing must pause before frames are drafted.


class _WorkerBoard(NamedTuple):
    """The board that a worker's process was last sent. It only needs to be told what has changed since."""

    process: object
    board: Board


class DraftScheduler(QObject):
    """Sends the stale panels to the drafting worker, a batch at a time, and puts the results on the board.

    Every event that might have made work, or freed the worker, ends in `_run_next`.
    """

    changed = Signal()

    def __init__(self, document: Document, indexer: IndexingController, parent: QObject):
        super().__init__(parent)
        self.device = ""
        self.fallback = ""  # Why the device is not a GPU.
        self.notices: tuple[str, ...] = ()
        self.error: StoryboarderError | None = None
        self.library_size_searched = 0  # The fewest pictures that any frame on show was chosen from.
        self.contradicted = 0  # How many sketches an edit elsewhere in the story contradicts.
        self._document = document
        self._indexer = indexer
        self._are_models_loaded = False  # In the worker.
        self._library_size = 0  # When the queue was last read.
        self._queue = DraftQueue()
        self._priority_job: Callable[[], None] | None = None
        self._has_work = False  # Whether the queue had any panels when it was last read.
        self._synced: _WorkerBoard | None = None
        self._settings_at_failure: object = None
        self._copying: set[str] = set()  # The digests of the pictures that are being copied.
        self._worker = Worker(self)
        self._worker.failed.connect(self._failed)
        self._copies = Tasks(self)
        self._copies.failed.connect(self._failed)
        self._sketch_copier = SketchCopier(document, self)
        self._sketch_copier.failed.connect(self._failed)
        self._has_tried_stage = False
        self._stage_trial = Tasks(self)
        self._stage_trial.failed.connect(self._failed)
        self._debounce = QTimer(self, singleShot=True, interval=_DEBOUNCE_MS)
        self._debounce.timeout.connect(self._run_next)
        document.changed.connect(self._board_changed)
        document.dragged.connect(self._debounce.start)
        document.settled.connect(self._copy_pictures)
        document.replaced.connect(self._board_replaced)
        indexer.changed.connect(self._library_changed)
        indexer.first_folder_added.connect(self._switch_to_library)

    @property
    def is_drafting(self) -> bool:
        """Whether frames are on their way to the stale panels."""
        can_serve = self._has_work or self._document.board.source in self._ready_sources
        is_working = self._worker.is_busy or self._debounce.isActive() or bool(self._stage_trial.pending)
        return self.error is None and is_working and can_serve

    @property
    def owes_alternatives(self) -> bool:
        return self.error is None and bool(self._queue.lacking_alternatives(self._document.board))

    def redraft(self) -> None:
        self._edit_and_redraft("Redraft", redraft(self._document.board))

    def new_takes(self) -> None:
        self._edit_and_redraft("New Takes", request_edits.new_takes(self._document.board))

    def set_generator(self, path: str | None) -> None:
        self._edit_and_redraft("StoryGAN Model", replace(self._document.board, generator=path))

    def set_source(self, source: str) -> None:
        self._edit_and_redraft("Source", set_source(self._document.board, source))

    def run_first(self, job: Callable[..., object], *arguments: object, done: Callable[[Any], object]) -> None:
        """Runs a job that needs the loaded models, ahead of any drafting. A newer job replaces one that is waiting."""

        def answered(result: object) -> None:
            done(result)
            self._run_next()

        self._priority_job = partial(self._worker.run, job, *arguments, done=answered)
        self._run_next()

    def prioritise(self, indices: range) -> None:
        """The panels at these indices are in view, so they are drafted first."""
        self._queue.in_view = indices
        if not (self._worker.is_busy or self._debounce.isActive()) and self.owes_alternatives:
            self._debounce.start()

    def retry(self) -> None:
        self.error = None
        self._queue.start_over()
        self._run_next()

    @property
    def uses_gpu(self) -> bool:
        return self.device not in {"", device_setting.NAMES["cpu"]}

    def reload_models(self) -> None:
        """Start a new worker, which reads the device setting again."""
        self._worker.stop()
        self.device, self.fallback, self._synced = "", "", None
        self.retry()

    def close(self) -> None:
        self._debounce.stop()
        self._worker.stop()
        self._copies.close()
        self._sketch_copier.close()
        self._stage_trial.close()

    def _edit_and_redraft(self, name: str, board: Board) -> None:
        self.library_size_searched = self.contradicted = 0
        self._document.edit(name, board)
        self.retry()

    @property
    def _ready_sources(self) -> set[str]:
        return {source.name for source in SOURCES if self._indexer.is_searchable or not source.searches_library}

    def _failure_settings(self) -> object:
        """The settings that could have caused a failure. If the user changes them, drafting is tried again."""
        board = self._document.board
        return board.generator, {board.source_of(entry.panel) for entry in board.entries if entry.is_stale}

    def _switch_to_library(self) -> None:
        """Once there is a folder, new frames come from it. Those on the board hold still until a redraft."""
        board = self._document.board
        if board.source == default_source(has_library=False).name:
            self.library_size_searched = 1 if board.panels else 0  # The banner will then suggest a redraft.
            switched = replace(board, source=default_source(has_library=True).name)
            self._document.edit("Source", keep_results(board, switched))

    def _board_replaced(self) -> None:
        self.library_size_searched = self.contradicted = 0
        self.notices, self.error = (), None
        self._copying = set()
        self._queue.read_until = 0

    def _board_changed(self) -> None:
        self._debounce.start()
        if self.error and self._settings_at_failure != self._failure_settings():
            self.error = None
            self.changed.emit()

    def _copy_pictures(self) -> None:
        """Copies the board's pictures now, since their drive may be unplugged later."""
        media, copying = self._document.media, self._copying
        for picture in self._document.board.pictures():
            if picture.digest not in media and picture.digest not in copying:
                copying.add(picture.digest)
                self._copies.run(partial(copy_picture, picture, media), partial(_copied, copying, picture.digest))

    def _library_changed(self) -> None:
        if not self._debounce.isActive():
            self._run_next()

    def _run_next(self) -> None:
        if self._priority_job and not self._worker.is_busy:
            job, self._priority_job = self._priority_job, None
            job()
        if not (self._worker.is_busy or self.error or self._indexer.folders is None):
            self._prepare_or_draft()
        self.changed.emit()

    def _prepare_or_draft(self) -> None:
        """The worker first finds its device, and loads its models as soon as they have been downloaded."""
        board, has_model = self._document.board, self._indexer.has_model
        if self._indexer.pictures != self._library_size:  # A request that found nothing may find something now.
            self._library_size = self._indexer.pictures
            self._queue.start_over()
        batch = self._queue.next(board, self._ready_sources)
        self._has_work = batch is not None
        will_sketch = batch is not None and any(entry.settings.source == SKETCH.name for entry in batch.entries)
        if (will_sketch or board.source == SKETCH.name) and not self._has_tried_stage:
            self._has_tried_stage = True  # OpenGL starts while the models load. Without it, sketches are cartoons.
            self._stage_trial.run(why_unavailable, lambda _: self._run_next())
        if not self.device or (has_model and not self._are_models_loaded):
            self._are_models_loaded = has_model
            self._worker.run(jobs.prepare, has_model, done=self._prepared)
        elif batch and not (will_sketch and self._stage_trial.pending):
            self._draft(board, batch)

    def _draft(self, board: Board, batch: Batch) -> None:
        synced = self._synced
        known = synced.board if synced and synced.process is self._worker.process else None
        delta = BoardDelta.between(known, board)
        ids = [entry.panel.id for entry in batch.entries]
        done: Callable[[DraftResult], None]
        match batch.work:
            case "frames":
                done = partial(self._drafted, batch.entries, self._indexer.pictures)
            case "alternatives":
                done = partial(self._completed, batch.entries)
            case "reading":
                self._queue.read_until, done = board.index_of(ids[-1]), lambda _: self._run_next()
        self._worker.run(jobs.draft, delta, batch.work, ids, known_failure(), done=done)
        self._synced = _WorkerBoard(self._worker.process, board)

    def _prepared(self, device: tuple[str, str]) -> None:
        self.device, self.fallback = device
        self._run_next()

    def _drafted(self, asked: list[Entry], library_size: int, draft: DraftResult) -> None:
        self.notices, self.contradicted = draft.notices, draft.contradicted
        answered = {result.panel for result in draft.results}
        if library_size == self._indexer.pictures:  # If it has changed, asking again may find something.
            self._queue.pass_over(entry for entry in asked if entry.panel.id not in answered)
        if any(source_named(entry.settings.source).searches_library for entry in asked if entry.panel.id in answered):
            self.library_size_searched = min(self.library_size_searched or library_size, library_size)
        if answered:
            self._document.accept_results(draft)
        else:
            self._indexer.recount()  # The library may have gone since it was counted.
        self._run_next()

    def _completed(self, asked: list[Entry], draft: DraftResult) -> None:
        self._document.accept_alternatives(draft)
        ids = {entry.panel.id for entry in asked}
        entries = self._document.board.entries
        self._queue.settle_for_one(entry for entry in entries if entry.panel.id in ids and entry.lacks_alternatives)
        self._run_next()

    def _failed(self, error: StoryboarderError) -> None:
        self.error, self._are_models_loaded = error, False
        self._synced = None
        self._settings_at_failure = self._failure_settings()
        self.changed.emit()


def _copied(copying: set[str], digest: str, was_found: bool) -> None:
    copying.discard(digest)
