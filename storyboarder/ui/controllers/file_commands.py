"""The File menu's commands. The work itself is off the GUI thread."""

import os
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from storyboarder.board.model import Board
from storyboarder.importing.importer import import_file
from storyboarder.importing.suffixes import SUFFIXES
from storyboarder.library.copies import copy_all, copy_picture, replace_lost
from storyboarder.library.file_types import PICTURES, RAWS
from storyboarder.render.sketch_copies import copy_sketch, missing_copies
from storyboarder.storage import board_file, opening
from storyboarder.storage.backup import Backup
from storyboarder.storage.media import MediaStore
from storyboarder.storage.opening import Opened
from storyboarder.storage.saver import BoardSaver
from storyboarder.storage.watch import FileChange
from storyboarder.story.summary import summarise
from storyboarder.ui.background import garbage
from storyboarder.ui.background.tasks import Tasks
from storyboarder.ui.controllers.autosave import Autosave
from storyboarder.ui.controllers.draft_commands import DraftCommands
from storyboarder.ui.controllers.file_operations import Choices, FileOperations
from storyboarder.ui.controllers.frame_placer import FramePlacer
from storyboarder.ui.controllers.indexing import IndexingController
from storyboarder.ui.controllers.recovery import Recovery
from storyboarder.ui.controllers.save_trouble import SaveTrouble
from storyboarder.ui.dialogs.file_chooser import FileChooser
from storyboarder.ui.dialogs.question import ask
from storyboarder.ui.document import LONG_BOARD, Document, blank_board
from storyboarder.ui.widgets.banner import Notice
from storyboarder.ui.widgets.recent_menu import RecentMenu, remember

_COPYING_SECONDS = 10  # How long leaving a board may wait for its pictures to be copied.


class FileCommands(QObject):
    """Opens, saves and leaves boards, asking first whenever work would be lost."""

    changed = Signal()
    told = Signal(str, object, bool)  # With the arguments of `Status.tell`.

    def __init__(
        self, document: Document, indexer: IndexingController, placer: FramePlacer, tasks: Tasks, window: QWidget
    ):
        super().__init__(window)
        self._document, self._indexer, self._placer, self._window = document, indexer, placer, window
        self.chooser, self.operations = FileChooser(window), FileOperations(tasks, self)
        self.recent_menu = RecentMenu(window)
        self._autosave = Autosave(document, self)
        self._recovery = Recovery(self.recent_menu, self.operations, tasks, window)
        self.drafts = DraftCommands(document, self._autosave, self.chooser, self.operations, window)
        self._save_trouble = SaveTrouble(self._autosave, self.operations, self.save_as, window)
        self._save_trouble.reopen_chosen.connect(self._reopen)
        self.chooser.refused.connect(lambda text: self.operations.tell(text, is_error=True))
        self.operations.changed.connect(self.changed)
        self.operations.told.connect(self.told)
        self.recent_menu.file_chosen.connect(self.open)
        self._recovery.chosen.connect(self._recover)
        self._autosave.changed.connect(self.changed)

    @property
    def activity(self) -> str:
        return self.operations.activity

    @property
    def state(self) -> str:
        return self._autosave.state

    @property
    def is_modified(self) -> bool:
        return self._autosave.is_modified

    @property
    def trouble(self) -> Notice | None:
        return self._save_trouble.notice

    def new(self) -> None:
        self.when_safe(self._clear)

    def open(self, path: Path, remember_folder: bool = True) -> None:
        path = path.absolute()
        if remember_folder:
            self.chooser.last_folder = path.parent

        def read() -> Opened:
            opened = opening.open_board(path) if path.suffix.lower() == board_file.SUFFIX else _open_story(path)
            if remember_folder:
                remember(path)
            return opened

        own = self._document.path
        is_open = own is not None and os.path.realpath(own) == os.path.realpath(path)
        self.when_safe(partial(self._reopen if is_open else self._open, read))

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self._document.path:
            self._save(partial(self._autosave.saver.save, force=True), then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        if path := self.chooser.target("Save Board", "Storyboard", self._document.title, board_file.SUFFIX):
            self.save_to(path, then)

    def save_to(self, path: Path, then: Callable[[], object] | None = None) -> None:
        saver = self._autosave.saver

        def write() -> None:
            saver.save_as(path.absolute())
            remember(path)

        self._save(write, then)

    def when_safe(self, proceed: Callable[[], object]) -> None:
        """Proceed once the board's changes are saved or given up. It asks only if autosave cannot keep them."""
        saver, board = self._autosave.saver, self._document.board

        def saved(_: None) -> None:
            self._autosave.refresh()
            if saver.failure:
                self._ask_before(proceed)
            else:
                proceed()

        if not (self.is_modified or (self._document.path and any(missing_copies(board, saver.media)))):
            proceed()
        elif self._document.path:
            self.operations.run("Saving…", partial(_copy_and_save, saver, board), saved)
        else:
            self._ask_before(proceed)

    def ask_open(self) -> None:
        if path := self.chooser.file("Open", "Boards, stories and scripts", [board_file.SUFFIX, *SUFFIXES]):
            self.open(path)

    def ask_picture(self) -> None:
        if path := self.chooser.file("Choose a Picture", "Pictures", sorted(PICTURES | RAWS)):
            self._placer.import_pictures(self._document.index, [path])

    def ask_library_folder(self) -> None:
        if folder := self.chooser.folder("Add a Folder of Pictures"):
            self._indexer.add(folder)

    def ask_model_folder(self) -> None:
        if folder := self.chooser.folder("Choose the Folder with SigLIP 2"):
            self._indexer.use_model_from(folder)

    def close(self) -> None:
        self._autosave.close()

    def _clear(self) -> None:
        self._document.replace(blank_board(), MediaStore())

    def _recover(self, backup: Backup) -> None:
        self.when_safe(partial(self._open, partial(opening.recover, backup)))

    def _open(self, read: Callable[[], Opened]) -> None:
        left = self._document.board

        def show(opened: Opened) -> None:
            self._autosave.show(opened)
            remedies: Choices = {} if opened.saver.path else {"Save As…": self.save_as}
            if opened.damaged_file:
                remedies["Repair the File…"] = partial(self._repair, opened.damaged_file)
            self.operations.tell(opened.notice, remedies, is_error=True)
            if opened.summary:
                self.operations.tell(opened.summary)
            self._recovery.look_again(offering=not opened.notice)

        def was_read(opened: Opened) -> None:
            if self._document.board == left:
                show(opened)
            else:  # The user made an edit while the file was being read.
                self.when_safe(partial(show, opened))

        self.operations.run("Opening…", partial(_read_and_prepare, read), was_read)

    def _repair(self, path: Path) -> None:
        if self._save_trouble.confirm_overwrite(path):
            self.save_to(path)

    def _reopen(self, read: Callable[[], Opened]) -> None:
        self._clear()
        self._autosave.after_closing(partial(self._open, read))  # Until then, our own lock is in the way.
        self._autosave.after_closing(partial(self._recovery.look_again, offering=False))

    def _save(self, write: Callable[[], None], then: Callable[[], object] | None) -> None:
        saver, board = self._autosave.saver, self._document.board

        def work() -> list[str]:
            write()  # The edits go first, since copying pictures can take minutes.
            warnings = copy_all(board, saver.media)
            for still in missing_copies(board, saver.media):
                copy_sketch(still, board, saver.media)
            saver.save()
            return warnings

        def saved(warnings: list[str]) -> None:
            self._autosave.refresh()
            self.operations.tell(" ".join(warnings), is_error=True)  # With no warnings, this clears the banner.
            if then and not (warnings or saver.failure):
                then()

        saver.mark("Saved")
        self.operations.run("Saving…", work, saved, {"Save As…": self.save_as})

    def _ask_before(self, proceed: Callable[[], object]) -> None:
        buttons, title = QMessageBox.StandardButton, self._document.title
        saver = self._autosave.saver
        failure = saver.failure if self._document.path else None
        question = f"{failure}\n\nSave “{title}” somewhere else?" if failure else f"Save the changes to “{title}”?"
        # The user did not choose to lose a file that another program took away, so that work is never given up here.
        stays_on_offer = isinstance(failure, FileChange) and saver.is_backed_up
        if stays_on_offer:
            question += " If you do not, it is offered again the next time Storyboarder starts."
        answer = ask(self._window, question, buttons.Save, buttons.Discard | buttons.Cancel)
        if answer == buttons.Save:
            self.save_as(proceed)
        elif answer == buttons.Discard:
            if not stays_on_offer:
                self._autosave.give_up()
            proceed()


def _with_lost_pictures_replaced(opened: Opened) -> Opened:
    outcome = replace_lost(opened.board, opened.saver.media, opened.lost_media)
    return replace(opened, notice=f"{opened.notice} {outcome}".strip())


def _read_and_prepare(read: Callable[[], Opened]) -> Opened:
    """It fills the caches that the window reads of every panel, which for a feature would stall it."""
    with garbage.no_full_collections():
        opened = _with_lost_pictures_replaced(read())
        _ = opened.board.starts, [entry.digest for entry in opened.board.entries]
        if len(opened.board.panels) > LONG_BOARD:
            garbage.freeze()
    return opened


def _open_story(path: Path) -> Opened:
    """A story file is never the board's file, so it is never written to."""
    board, media, notices = import_file(path, blank_board())
    summary = summarise(board.story, len(board.panels), notices)
    return Opened(board, BoardSaver(board, media), path.stem, summary=summary)


def _copy_and_save(saver: BoardSaver, board: Board) -> None:
    """Pictures that there is no time to copy are copied when the board is next open."""
    deadline = time.monotonic() + _COPYING_SECONDS
    for picture in board.pictures():
        if time.monotonic() < deadline:
            copy_picture(picture, saver.media)
    for still in missing_copies(board, saver.media):
        if time.monotonic() < deadline:
            copy_sketch(still, board, saver.media)
    saver.save()
