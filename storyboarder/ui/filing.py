"""Opening and saving. The work itself is off the GUI thread."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from storyboarder.board import file, retelling
from storyboarder.board.model import Board
from storyboarder.board.stills import Stills
from storyboarder.library.copies import keep_all
from storyboarder.library.decode import SUFFIXES
from storyboarder.story.reading import read_file
from storyboarder.ui.chooser import Chooser
from storyboarder.ui.document import Document, blank_board
from storyboarder.ui.errands import Errands
from storyboarder.ui.exporting import Exporting
from storyboarder.ui.librarian import Librarian
from storyboarder.ui.tasks import Tasks
from storyboarder.ui.transfer import OPENABLE, Placer


class Filing(QObject):
    changed = Signal()
    told = Signal(str, object, bool)  # as Status.tell

    def __init__(self, document: Document, librarian: Librarian, placer: Placer, tasks: Tasks, window: QWidget):
        super().__init__(window)
        self._document, self._librarian, self._placer = document, librarian, placer
        self._window = window
        self.chooser, self.errands = Chooser(window), Errands(tasks, self)
        self.chooser.refused.connect(lambda text: self.errands.tell(text, is_error=True))
        self.errands.changed.connect(self.changed)
        self.errands.told.connect(self.told)
        exporting = Exporting(document, self.chooser, self.errands)
        self.ask_export, self.ask_export_frames = exporting.ask_export, exporting.ask_export_frames

    @property
    def activity(self) -> str:
        return self.errands.activity

    def new(self) -> None:
        self.when_safe(lambda: self._document.replace(blank_board(), Stills()))

    def open(self, path: Path, remember_folder: bool = True) -> None:
        is_board = path.suffix.lower() == file.SUFFIX
        if remember_folder:
            self.chooser.last_folder = path.absolute().parent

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

            self.errands.run("Opening…", read, show)

        self.when_safe(start)

    def save(self, then: Callable[[], object] | None = None) -> None:
        if self._document.path:
            self.save_to(self._document.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        if path := self.chooser.target("Save Board", "Storyboard", self._document.title, file.SUFFIX):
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

        self.errands.run("Saving…", work, saved, {"Save As…": self.save_as})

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
        if path := self.chooser.file("Open", "Boards, stories and scripts", list(OPENABLE)):
            self.open(path)

    def ask_picture(self) -> None:
        if path := self.chooser.file("Choose a Picture", "Pictures", sorted(SUFFIXES)):
            self._placer.bring_in(self._document.place, [path])

    def ask_library_folder(self) -> None:
        if folder := self.chooser.folder("Add a Folder of Pictures"):
            self._librarian.add(folder)

    def ask_model_folder(self) -> None:
        if folder := self.chooser.folder("Choose the Folder with SigLIP 2"):
            self._librarian.use_model_from(folder)
