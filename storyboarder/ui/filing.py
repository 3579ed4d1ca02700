"""Opening, saving and exporting, and the dialogs that ask where. The work itself is off the GUI thread."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, QStandardPaths, Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from storyboarder.board import file, retelling
from storyboarder.board.model import Board
from storyboarder.board.stills import Stills
from storyboarder.errors import StoryboarderError
from storyboarder.export import export
from storyboarder.library.copies import keep_all
from storyboarder.library.decode import SUFFIXES
from storyboarder.story.reading import read_file
from storyboarder.ui.document import Document, blank_board
from storyboarder.ui.librarian import Librarian
from storyboarder.ui.tasks import Tasks
from storyboarder.ui.transfer import OPENABLE, Placer

Result = TypeVar("Result")
_KINDS = {file.SUFFIX: "Storyboard", ".pdf": "PDF", ".png": "PNG sheet"}


class Filing(QObject):
    changed = Signal()
    told = Signal(str, object, bool)  # as Status.tell

    def __init__(self, document: Document, librarian: Librarian, placer: Placer, tasks: Tasks, window: QWidget):
        super().__init__(window)
        self.activity = ""
        self._document, self._librarian, self._placer = document, librarian, placer
        self._tasks, self._window = tasks, window
        documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        self._folder = Path(documents) if os.path.isdir(documents) else Path.home()

    def new(self) -> None:
        self.when_safe(lambda: self._document.replace(blank_board(), Stills()))

    def open(self, path: Path, remember_folder: bool = True) -> None:
        is_board = path.suffix.lower() == file.SUFFIX
        if remember_folder:
            self._folder = path.absolute().parent

        def read() -> tuple[Board, Stills]:
            return file.load(path) if is_board else (retelling.retell(blank_board(), read_file(path)), Stills())

        def start() -> None:
            given_up = self._document.board

            def show(opened: tuple[Board, Stills]) -> None:
                # A story file is never the board's file, so it is never written to.
                replace = partial(self._document.replace, *opened, path.absolute() if is_board else None, path.stem)
                if self._document.board == given_up:
                    replace()
                else:  # edited while the file was being read
                    self.when_safe(replace)

            self._run("Opening…", read, show)

        self.when_safe(start)

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self._document.path:
            self.save_to(self._document.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        if path := self._ask_target("Save Board", file.SUFFIX):
            self.save_to(path, then)

    def save_to(self, path: Path, then: Callable[[], object] | None = None) -> None:
        document, board, stills = self._document, self._document.board, self._document.stills
        write = file.save if path == document.path else file.save_as

        def work() -> list[str]:
            warnings = keep_all(board, stills)
            write(board, stills, path)
            return warnings

        def saved(warnings: list[str]) -> None:
            if document.stills is stills:
                document.mark_saved(board, path)
            self.told.emit(" ".join(warnings), {}, True)  # with none, this clears an earlier failure
            if then and not warnings:
                then()

        self._run("Saving…", work, saved, {"Save As…": self.save_as})

    def export_to(self, target: str) -> None:
        board, stills, name = self._document.board, self._document.stills, self._document.name

        def exported(warnings: list[str]) -> None:
            look = {"Open": lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(target))}
            self.told.emit(" ".join([f"Exported {target}.", *warnings]), look, bool(warnings))

        self._run("Exporting…", lambda: export(board, stills, target, name), exported)

    def when_safe(self, proceed: Callable[[], object]) -> None:
        """Proceed once the board's changes are saved or given up."""
        if not self._document.is_modified:
            proceed()
            return
        buttons = QMessageBox.StandardButton
        question = f"Save the changes to “{self._document.title}”?"
        choices = buttons.Save | buttons.Discard | buttons.Cancel
        box = QMessageBox(QMessageBox.Icon.NoIcon, "Storyboarder", question, choices, self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setDefaultButton(buttons.Save)
        answer = box.exec()
        box.deleteLater()
        if answer == buttons.Save:
            self.save(lambda: self.when_safe(proceed))  # asks again only if they typed on meanwhile
        elif answer == buttons.Discard:
            proceed()

    def ask_open(self) -> None:
        kinds = f"Boards, stories and scripts (*{' *'.join(OPENABLE)});;All files (*)"
        if name := QFileDialog.getOpenFileName(self._window, "Open", str(self._folder), kinds)[0]:
            self.open(Path(name))

    def ask_export(self, suffix: str) -> None:
        if path := self._ask_target(f"Export {_KINDS[suffix]}", suffix):
            self.export_to(str(path))

    def ask_export_frames(self) -> None:
        if folder := self._ask_folder("Choose a Folder for the Numbered Frames"):
            self.export_to(f"{folder}{os.sep}")

    def ask_picture(self) -> None:
        kinds = f"Pictures ({' '.join(f'*{suffix}' for suffix in sorted(SUFFIXES))});;All files (*)"
        if name := QFileDialog.getOpenFileName(self._window, "Choose a Picture", str(self._folder), kinds)[0]:
            self._placer.bring_in(self._document.place, [Path(name)])

    def ask_library_folder(self) -> None:
        if folder := self._ask_folder("Add a Folder of Pictures"):
            self._librarian.add(folder)

    def ask_model_folder(self) -> None:
        if folder := self._ask_folder("Choose the Folder with SigLIP 2"):
            self._librarian.use_model_from(folder)

    def _ask_folder(self, title: str) -> Path | None:
        name = QFileDialog.getExistingDirectory(self._window, title, str(self._folder))
        return Path(name) if name else None

    def _ask_target(self, title: str, suffix: str) -> Path | None:
        dialog = QFileDialog(self._window, title, str(self._folder), f"{_KINDS[suffix]} (*{suffix})")
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix)
        dialog.selectFile(re.sub(r'[\\/:*?"<>|]', "-", self._document.title).strip(". ")[:60] + suffix)
        path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
        dialog.deleteLater()
        if path and path.suffix.lower() != suffix:  # "Scene 1.5" has a dot, but no ending
            path = path.with_name(path.name + suffix)
            if path.exists():  # the dialog asked about another name
                self.told.emit(f"{path} already exists; choose it in the list to replace it.", {}, True)
                return None
        self._folder = path.parent if path else self._folder
        return path

    def _run(
        self,
        activity: str,
        work: Callable[[], Result],
        done: Callable[[Result], None],
        remedies: dict[str, Callable[[], object]] | None = None,
    ) -> None:
        def show(activity: str) -> None:
            self.activity = activity
            self.changed.emit()

        def succeeded(result: Result) -> None:
            show("")
            done(result)

        def failed(error: StoryboarderError) -> None:
            show("")
            self.told.emit(str(error), remedies, True)

        show(activity)
        self._tasks.run(work, succeeded, failed)
