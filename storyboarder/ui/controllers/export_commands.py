"""The export commands. Exports have a thread and a banner of their own, so that a long one holds nothing up."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from storyboarder.board.revisions import record
from storyboarder.errors import StoryboarderError
from storyboarder.export.exporter import export, title_of
from storyboarder.export.job import Cancelled, Job
from storyboarder.export.options import Options
from storyboarder.progress import Progress
from storyboarder.ui.background.tasks import Tasks
from storyboarder.ui.controllers.file_operations import Choices, FileOperations
from storyboarder.ui.dialogs.export_kinds import Kind, last_kind, remember_kind
from storyboarder.ui.dialogs.file_chooser import FileChooser, as_file_name
from storyboarder.ui.document import Document
from storyboarder.ui.widgets.banner import Banner, Notice, as_sentence

_REFRESH_MS = 200


class _Export:
    """The state of one export, shared by its thread and the window."""

    def __init__(self, target: str):
        self.target, self.progress, self.cancelled = target, Progress("Starting"), threading.Event()

    def report(self, progress: Progress) -> None:
        self.progress = progress
        if self.cancelled.is_set():
            raise Cancelled


class ExportCommands(QObject):
    """Asks what to export, queues the exports, and reports their progress and outcome."""

    def __init__(self, document: Document, chooser: FileChooser, operations: FileOperations, window: QWidget):
        super().__init__(window)
        self.banner = Banner()
        self._document, self._chooser, self._operations, self._window = document, chooser, operations, window
        self._tasks = Tasks(self)
        self._exports: list[_Export] = []  # The first is under way.
        self._problems: list[str] = []  # The warnings and errors since the queue was last empty.
        self._close_window: Callable[[], object] | None = None
        self._refresh_timer = QTimer(self, interval=_REFRESH_MS)
        self._refresh_timer.timeout.connect(self._refresh)
        document.replaced.connect(lambda: self._digest_ahead() if document.board.revisions else None)

    @property
    def is_busy(self) -> bool:
        return bool(self._exports)

    def ask(self, family: str) -> None:
        from storyboarder.ui.dialogs.export import ExportDialog  # Importing it at launch would slow the start.

        document = self._document
        dialog = ExportDialog(self._job(), last_kind(family), self._window)

        def edit_paperwork() -> None:
            self.ask_paperwork(dialog)
            dialog.preview.show_job(self._job())

        dialog.paperwork.clicked.connect(edit_paperwork)
        is_wanted, kind, options = dialog.exec(), dialog.kind, dialog.options
        dialog.deleteLater()
        if not is_wanted:
            return
        remember_kind(kind)
        if not kind.suffix:
            if folder := self._chooser.folder("Choose a Folder for the Numbered Frames"):
                self.export_to(f"{_frames_folder(folder, document.title)}{os.sep}", options)
        elif path := self._chooser.target(f"Export {kind.name}", kind.name, self._file_name(kind), kind.suffix):
            self.export_to(str(path), options)

    def ask_paperwork(self, parent: QWidget | None = None) -> None:
        from storyboarder.ui.dialogs.paperwork import PaperworkDialog

        document = self._document
        dialog = PaperworkDialog(document, self._chooser, parent or self._window)
        if dialog.exec():
            document.edit("Paperwork", replace(document.board, paperwork=dialog.paperwork))
        dialog.deleteLater()

    def ask_revision(self) -> None:
        from storyboarder.ui.dialogs.issue_revision import IssueDialog

        dialog = IssueDialog(self._document.board, self._window)
        self._digest_ahead()
        if dialog.exec() and self._document.attempt("Issue Revision", dialog.issued):
            exports = {"Client's PDF…": "client", "Review Page…": "review"}
            self._operations.tell(
                f"Issued {self._document.board.revisions[-1].name}. Later exports mark what changes from here.",
                {name: partial(self.ask, family) for name, family in exports.items()},
            )
        dialog.deleteLater()

    def export_to(self, target: str, options: Options | None = None) -> None:
        """Exports the board as it is now, whatever is done to it meanwhile."""
        document, current = self._document, _Export(target)
        self._exports.append(current)
        work = partial(export, document.board, document.media, target, document.name, options, current.report)
        self._tasks.run(work, self._finished, self._failed)
        self._refresh()

    def then_close(self, close_window: Callable[[], object]) -> None:
        """Closes the window once the exports have ended, unless one has a warning or an error to show."""
        self._close_window = close_window
        self._refresh()

    def close(self) -> None:
        for current in self._exports:
            current.cancelled.set()
        self._tasks.close()

    def _digest_ahead(self) -> None:
        """A feature takes half a second to compare with a revision at first, so no dialog is left to do that."""
        self._tasks.run(partial(record, self._document.board), lambda _: None)

    def _job(self) -> Job:
        document = self._document
        return Job(document.board, document.media, title_of(document.board, document.name), Options())

    def _file_name(self, kind: Kind) -> str:
        """A client's file is named for its version, so that it replaces neither the crew's nor the last one."""
        if kind.usual.audience != "client":
            return self._document.title
        job = self._job()
        return f"{job.title[:40]} {job.credits.version or 'for client'}"

    def _finished(self, warnings: list[str]) -> None:
        target = Path(self._exports[0].target)
        self._problems += warnings
        paths = {"Open": target, "Show Folder": target.parent}
        self._end(f"Exported {target}.", {name: partial(_open, path) for name, path in paths.items()})

    def _failed(self, error: StoryboarderError) -> None:
        if isinstance(error, Cancelled):
            self._end("The export was cancelled, and no file was changed.")
        else:
            self._problems.append(str(error))
            self._end("")

    def _end(self, message: str, choices: Choices | None = None) -> None:
        del self._exports[0]
        problems = list(dict.fromkeys(self._problems))
        self._operations.tell(" ".join([message, *problems]).strip(), choices, bool(problems))
        self._refresh()
        if not self._exports:
            close_window, self._close_window, self._problems = self._close_window, None, []
            if close_window and not problems:
                close_window()

    def _refresh(self) -> None:
        if not self._exports:
            self._refresh_timer.stop()
            self.banner.show_notice(None)
            return
        current, waiting = self._exports[0], len(self._exports) - 1
        text = f"{Path(current.target).name}: {as_sentence(current.progress)}"
        if waiting:
            text += f" {waiting} more to follow."
        if self._close_window:
            text += " The window will then close."
        self.banner.show_notice(Notice(text, {"Cancel": current.cancelled.set}, current.progress))
        self._refresh_timer.start()


def _frames_folder(folder: Path, title: str) -> Path:
    """Hundreds of frames are not strewn among other files: they get a folder of their own there."""
    with suppress(OSError):
        if any(not (path.stem.isdigit() or path.name.startswith(".")) for path in folder.iterdir()):
            return folder / f"{as_file_name(title)} frames"  # With a hyphen, it would replace a timeline's frames.
    return folder


def _open(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))
