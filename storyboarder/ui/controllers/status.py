"""Turns the state of the board, the library and the workers into the banner and the status bar."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QStatusBar

from storyboarder.board.source_info import SKETCH, source_named
from storyboarder.errors import ModelUnavailable, StoryboarderError
from storyboarder.progress import counted
from storyboarder.ui.controllers.draft_scheduler import DraftScheduler
from storyboarder.ui.controllers.file_commands import FileCommands
from storyboarder.ui.controllers.indexing import IndexingController
from storyboarder.ui.controllers.model_choice import ask_picture_model
from storyboarder.ui.controllers.suggestions import suggestions
from storyboarder.ui.document import Document
from storyboarder.ui.theme import label, tooltip
from storyboarder.ui.widgets.banner import Banner, Notice, as_sentence


def _identity(notice: Notice | None) -> object:
    """The part of a notice that stays the same while its task's progress ticks on."""
    return notice and (notice.progress.task if notice.progress else notice.text)


class Status(QObject):
    """Fills the status bar, and picks the banner's notice: a failed save, a message, an error, or a suggestion."""

    def __init__(
        self,
        document: Document,
        indexer: IndexingController,
        scheduler: DraftScheduler,
        file_commands: FileCommands,
        bar: QStatusBar,
    ):
        super().__init__(bar)
        self.banner = Banner()
        self._ask_model = partial(ask_picture_model, indexer, scheduler, bar.window())
        self._document, self._indexer = document, indexer
        self._scheduler, self._file_commands = scheduler, file_commands
        self._message: Notice | None = None  # The last thing told.
        self._last_urgent: object = None
        self._dismissed: set[str] = set()  # The texts of suggestions.
        self.library, self.length, self.device, self.saved = label(), label(), label(), label()
        bar.setSizeGripEnabled(False)
        bar.addWidget(self.library, 1)
        for part in (self.length, self.device, self.saved):
            bar.addPermanentWidget(part)
        document.settled.connect(self._refresh)
        for source in (indexer, scheduler, file_commands):
            source.changed.connect(self._refresh)
        document.replaced.connect(self._dismiss_message)
        self._refresh()

    def tell(self, text: str, choices: dict[str, Callable[[], object]] | None = None, is_error: bool = False) -> None:
        """Shows a message until the user acts on it or a newer one comes. An empty text clears the last."""

        def then_dismiss(choice: Callable[[], object]) -> Callable[[], object]:
            def act() -> None:
                self._dismiss_message()
                choice()

            return act

        buttons = {name: then_dismiss(choice) for name, choice in (choices or {}).items()}
        self._message = Notice(text, {**buttons, "Dismiss": self._dismiss_message}, is_error=is_error) if text else None
        self._refresh()

    def withdraw(self, text: str) -> None:
        """Clears this message, if it is the one that is showing."""
        if self._message and self._message.text == text:
            self._dismiss_message()

    def fail(self, error: StoryboarderError) -> None:
        self.tell(str(error), is_error=True)

    def _dismiss_message(self) -> None:
        self._message = None
        self._refresh()

    def _refresh(self) -> None:
        board, indexer, scheduler = self._document.board, self._indexer, self._scheduler
        parts = [counted(indexer.pictures, "picture"), indexer.progress, self._file_commands.activity]
        self.library.setText("   ·   ".join(str(part) for part in parts if part))
        self.length.setText(counted(len(board.panels), "panel"))
        self.device.setText(scheduler.device + (" (GPU not used)" if scheduler.fallback else ""))
        self.device.setToolTip(tooltip(scheduler.fallback or "Where the models run"))
        self.saved.setText(self._file_commands.state)
        urgent = self._error_notice() or self._library_notice()
        if urgent and self._message and not self._message.is_error and _identity(urgent) != self._last_urgent:
            self._message = None  # Old good news must not hide new trouble.
        self._last_urgent = _identity(urgent)
        self.banner.show_notice(self._file_commands.trouble or self._message or urgent or self._suggestion())

    def _error_notice(self) -> Notice | None:
        indexer, scheduler = self._indexer, self._scheduler
        error = indexer.error or scheduler.error
        if error is None:
            return None

        choices: dict[str, Callable[[], object]] = {"Try Again": indexer.retry if indexer.error else scheduler.retry}
        if isinstance(error, ModelUnavailable):
            choices["Use a Model Folder…"] = self._file_commands.ask_model_folder
        if not indexer.error and self._document.board.generator:
            choices["Use the Bundled Model"] = lambda: scheduler.set_generator(None)
        if indexer.error:
            choices["Dismiss"] = indexer.dismiss_error
        return Notice(str(error), choices, is_error=True)

    def _library_notice(self) -> Notice | None:
        indexer = self._indexer
        if progress := indexer.progress:
            if indexer.is_on_large_model:
                hint = "Keep writing: the base model serves until this is done."
            elif progress.task.startswith("Downloading"):
                hint = "It is 1.5 GB and needed once. Sketches work meanwhile."
            elif indexer.is_searchable and indexer.folders:
                hint = f"Keep writing: frames come from the {indexer.pictures:,} pictures read so far."
            else:
                hint = "Write your story meanwhile; frames will follow."
            return Notice(f"{as_sentence(progress)} {hint}", {"Pause": indexer.pause}, progress)
        if indexer.is_paused:
            return Notice("Paused. What is done so far is kept.", {"Resume": indexer.resume})
        board = self._document.board
        if indexer.folders is None or indexer.is_searchable or indexer.is_busy:
            return None
        awaited = {board.source, *(entry.settings.source for entry in board.entries if entry.is_stale)}
        if not any(source_named(name).searches_library for name in awaited):
            return None
        sketch = {"Sketch Instead": lambda: self._scheduler.set_source(SKETCH.name)}
        if not indexer.has_model:
            return Notice("The library needs the picture model.", {"Download": indexer.retry, **sketch})
        text = "The library's pictures are out of reach. Plug their drive in, or add another folder."
        return Notice(text, {"Look Again": indexer.rescan, **sketch})

    def _suggestion(self) -> Notice | None:
        """The first that the user has not dismissed, with a button to dismiss it."""
        all_suggestions = suggestions(
            self._document, self._indexer, self._scheduler, self._file_commands, self._ask_model
        )
        notice = next((notice for notice in all_suggestions if notice.text not in self._dismissed), None)
        if notice is None:
            return None
        return replace(notice, choices={**notice.choices, "Dismiss": partial(self._dismiss_suggestion, notice.text)})

    def _dismiss_suggestion(self, text: str) -> None:
        self._dismissed.add(text)
        self._refresh()
