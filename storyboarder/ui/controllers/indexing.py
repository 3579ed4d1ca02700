"""Keeps the library indexed for the window, and knows what state it is in."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from storyboarder.errors import ModelUnavailable, StoryboarderError
from storyboarder.inference import checkpoint, model_setting
from storyboarder.inference.model_setting import ModelSize
from storyboarder.library import jobs
from storyboarder.library.catalogue import Folder, open_catalogue
from storyboarder.library.database import retry_if_rebuilt
from storyboarder.library.large.cost import Cost, estimate_cost
from storyboarder.progress import Progress
from storyboarder.ui.background.tasks import Tasks
from storyboarder.ui.background.worker import Worker

_ENOUGH_TO_START = 60  # In pictures. Frames hold still, so the first should not be chosen from a handful.
_RECOUNT_MS = 1000

_Job = tuple[Callable[..., object], object]  # A function of `jobs`, and its argument.
_Snapshot = tuple[list[Folder], bool]  # The folders, and whether the catalogue has just been rebuilt.


class IndexingController(QObject):
    """Queues downloads and indexing for a low-priority worker, and polls the catalogue for its folders."""

    changed = Signal()
    first_folder_added = Signal()  # The first folder has been added.

    def __init__(self, parent: QObject):
        super().__init__(parent)
        self.folders: list[Folder] | None = None  # None until the catalogue has been read.
        self.progress: Progress | None = None
        self.error: StoryboarderError | None = None
        self.is_paused = self.has_model = False
        self.model_size: ModelSize | None = None  # None until the user has chosen one.
        self._queue: list[_Job] = []  # The first is running, or paused.
        self._failed_jobs: list[_Job] = []
        self._worker = Worker(self, low_priority=True)
        self._worker.progressed.connect(self._progressed)
        self._worker.failed.connect(self._job_failed)
        self._tasks = Tasks(self)
        self._tasks.failed.connect(self._failed)
        self._recount_timer = QTimer(self, interval=_RECOUNT_MS)
        self._recount_timer.timeout.connect(self.recount)
        self._tasks.run(_read_folders, self._first_read)
        if isinstance(application := QGuiApplication.instance(), QGuiApplication):
            # Drives come and go, and the command line indexes, while the user is in another window.
            application.focusWindowChanged.connect(self.recount)

    @property
    def pictures(self) -> int:
        """How many can be searched now."""
        online = [folder for folder in self.folders or () if folder.online]
        paths = {folder.path for folder in online}
        return sum(folder.pictures for folder in online if paths.isdisjoint(folder.path.parents))

    @property
    def is_busy(self) -> bool:
        return self._worker.is_busy

    @property
    def is_on_large_model(self) -> bool:
        """Whether only the large model's work is left. The base model serves in full meanwhile."""
        return bool(self._queue) and _is_large(self._queue[0])

    @property
    def is_searchable(self) -> bool:
        if self.is_on_large_model:
            return self.has_model and (self.pictures > 0 or not self.folders)
        if not self.folders:  # The starter library serves, unless the first folder is on its way.
            return self.has_model and not self._queue
        return self.has_model and self.pictures >= (_ENOUGH_TO_START if self.progress else 1)

    def add(self, folder: Path) -> None:
        self._enqueue(jobs.index, [folder])

    def rescan(self) -> None:
        self._enqueue(jobs.index, [])

    def use_model_from(self, folder: Path) -> None:
        self._worker.stop()
        waiting = (queued for queued in (*self._failed_jobs, *self._queue) if queued[0] is not jobs.get_model)
        self._queue, self._failed_jobs = [(jobs.get_model, folder), *waiting], []
        self.retry()

    def estimate_large_model(self, has_gpu: bool, done: Callable[[Cost], object]) -> None:
        self._tasks.run(lambda: estimate_cost(has_gpu), done)

    def choose_model(self, size: ModelSize) -> None:
        try:
            model_setting.choose(size)
        except StoryboarderError as error:
            self._failed(error)
            return
        self.model_size = size
        self._drop_large_model_jobs()
        if not self._failed_jobs:
            self.error = None
        if size == "large":
            self._queue.append((jobs.use_large_model, True))
        self.resume()
        self.changed.emit()

    def delete_large_model(self) -> None:
        self._enqueue(jobs.delete_large_model, None)

    def remove(self, folder: Path) -> None:
        was_busy = self.is_busy
        self._worker.stop()  # It may be indexing that very folder.
        self._queue = [queued for queued in self._queue if queued != (jobs.index, [folder])]

        def removed(snapshot: _Snapshot) -> None:
            self._take_snapshot(snapshot)
            if was_busy or not self._queue:
                self.resume()

        self._tasks.run(lambda: _read_folders(without=folder), removed)

    def pause(self) -> None:
        self._worker.stop()
        self.is_paused = True
        self._go_idle()

    def resume(self) -> None:
        self.is_paused = False
        self._run_next()

    def retry(self) -> None:
        if self.is_on_large_model:
            self._worker.stop()
        self._queue = sorted(self._queue + self._failed_jobs, key=_is_large)
        if not self._queue and not self.has_model:
            self._queue.append((jobs.get_model, None))
        self.error, self._failed_jobs = None, []
        self.resume()

    def dismiss_error(self) -> None:
        self.error = None
        self.changed.emit()

    def recount(self) -> None:
        if not self._tasks.pending:
            self._tasks.run(_read_folders, self._take_snapshot)

    def close(self) -> None:
        self._recount_timer.stop()
        self._worker.stop()
        self._tasks.close()

    def _enqueue(self, job: Callable[..., object], argument: object) -> None:
        self.error = None
        # The large model can take hours, so it gives way to other work, and then reads what that has added.
        self._drop_large_model_jobs()
        if (job, argument) not in self._queue:
            self._queue.append((job, argument))
        if self.model_size == "large":
            self._queue.append((jobs.use_large_model, False))
        self.resume()

    def _drop_large_model_jobs(self) -> None:
        if self.is_on_large_model:
            self._worker.stop()
            self.progress = None
        self._queue = [queued for queued in self._queue if not _is_large(queued)]
        self._failed_jobs = [queued for queued in self._failed_jobs if not _is_large(queued)]

    def _run_next(self) -> None:
        if self.is_busy:
            self.changed.emit()
        elif self._queue:
            self._worker.run(*self._queue[0], done=self._finished)
            self._recount_timer.start()
            self.changed.emit()
        else:
            self._worker.stop()  # This frees the picture model's memory.
            self._go_idle()

    def _go_idle(self) -> None:
        self._recount_timer.stop()

        def show_idle(snapshot: _Snapshot) -> None:
            self.progress = self.progress if self.is_busy else None
            self._take_snapshot(snapshot)

        self._tasks.run(_read_folders, show_idle)

    def _finished(self, result: None) -> None:
        self._queue.pop(0)
        self._run_next()

    def _failed(self, error: StoryboarderError) -> None:
        self.error = error
        self.changed.emit()

    def _job_failed(self, error: StoryboarderError) -> None:
        # Without the model, the jobs that follow would only bury this error under theirs.
        lost = len(self._queue) if isinstance(error, ModelUnavailable) else 1
        self._failed_jobs, self._queue = self._queue[:lost], self._queue[lost:]
        self.error = error
        self._run_next()

    def _progressed(self, progress: Progress) -> None:
        self.progress = progress
        self.changed.emit()

    def _first_read(self, snapshot: _Snapshot) -> None:
        self._take_snapshot(snapshot)
        if not self.has_model:
            self._enqueue(jobs.get_model, None)
        if self.folders:
            self.rescan()

    def _take_snapshot(self, snapshot: _Snapshot) -> None:
        folders, was_rebuilt = snapshot
        online = {folder.path for folder in folders if folder.online}
        plugged_in = any(not folder.online and folder.path in online for folder in self.folders or ())
        is_first = self.folders == [] and bool(folders)
        self.folders, self.has_model = folders, checkpoint.BASE.is_present()
        self.model_size = model_setting.chosen()
        if is_first:
            self.first_folder_added.emit()
        is_free = not self._queue or (self.is_on_large_model and not self.is_paused)
        if (was_rebuilt or plugged_in) and is_free and not (self._failed_jobs or self.error):
            self.rescan()
        self.changed.emit()


def _is_large(queued: _Job) -> bool:
    return queued[0] is jobs.use_large_model


@retry_if_rebuilt
def _read_folders(without: Path | None = None) -> _Snapshot:
    with open_catalogue() as catalogue:
        if without:
            catalogue.remove_folder(without)
        return catalogue.folders(), catalogue.was_rebuilt()
