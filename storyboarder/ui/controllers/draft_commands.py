"""Commands that put another draft in place of the board's: an earlier version, or the writer's next."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from storyboarder.board.model import Board
from storyboarder.importing import importer
from storyboarder.importing.importer import Contents
from storyboarder.importing.suffixes import SUFFIXES
from storyboarder.library.copies import replace_lost
from storyboarder.progress import counted
from storyboarder.storage.backup import Version
from storyboarder.story.summary import summarise
from storyboarder.ui.controllers.autosave import Autosave
from storyboarder.ui.controllers.file_operations import Choices, FileOperations
from storyboarder.ui.dialogs.file_chooser import FileChooser
from storyboarder.ui.dialogs.versions import VersionsDialog
from storyboarder.ui.document import Document


class DraftCommands:
    """Carries out Earlier Versions and Import New Draft, each as one edit that can be undone."""

    def __init__(
        self, document: Document, autosave: Autosave, chooser: FileChooser, operations: FileOperations, window: QWidget
    ):
        self._document, self._autosave, self._window = document, autosave, window
        self._chooser, self._operations = chooser, operations

    def show_versions(self) -> None:
        saver = self._autosave.saver

        def choose(versions: list[Version]) -> None:
            if not versions:
                self._operations.tell(
                    "This board has no earlier versions yet. One is kept every two minutes as you work."
                )
                return
            dialog = VersionsDialog(self._document.board, saver, versions, self._window)
            board = dialog.board if dialog.exec() else None
            dialog.deleteLater()
            if board and saver is self._autosave.saver:
                saver.mark("Before restoring")
                # What has been sent out stays sent, so the next PDF still marks changes from that.
                self._document.edit("Restore Version", replace(board, revisions=self._document.board.revisions))
                say_restored()
                if lost := saver.media.missing(board.original_keys()):
                    self._operations.run("Restoring…", partial(replace_lost, board, saver.media, lost), say_restored)

        def say_restored(losses: str = "") -> None:
            undo: Choices = {"Undo": partial(self._undo, "Restore Version")}
            self._operations.tell(f"The earlier version is back. {losses}".strip(), undo, is_error=bool(losses))

        self._operations.run("Looking for versions…", saver.versions, choose)

    def import_new_draft(self, path: Path) -> None:
        saver = self._autosave.saver

        def merge(read: Contents) -> None:
            before = self._document.board
            if saver is self._autosave.saver:
                work = partial(importer.import_new_draft, before, read)
                self._operations.run("Importing…", work, partial(merged, read, before))

        def merged(read: Contents, before: Board, board: Board) -> None:
            if self._document.board is not before:  # The user made an edit meanwhile.
                merge(read)
                return
            saver.mark("Before a new draft")
            self._document.edit("Import New Draft", board)
            undo: Choices = {} if board == before else {"Undo": partial(self._undo, "Import New Draft")}
            summary = summarise(board.story, len(board.panels), read.notices)
            self._operations.tell(f"Imported {path.name}: {_differences(before, board)}. {summary}", undo)

        split = self._document.board.story.split
        self._operations.run("Importing…", partial(importer.read_file, path, split, saver.media), merge)

    def ask_new_draft(self) -> None:
        if path := self._chooser.file("Import New Draft", "Stories and scripts", list(SUFFIXES)):
            self.import_new_draft(path)

    def _undo(self, name: str) -> None:
        if self._document.history.undo_name == name:
            self._document.undo()


def _differences(before: Board, after: Board) -> str:
    old, new = ({entry.panel.id: entry.beat.caption for entry in board.entries} for board in (before, after))
    counts = {
        "added": len(new.keys() - old.keys()),
        "reworded": sum(old[panel] != new[panel] for panel in new.keys() & old.keys()),
        "cut": len(old.keys() - new.keys()),
    }
    return ", ".join(f"{counted(n, 'panel')} {what}" for what, n in counts.items() if n) or "no panel has changed"
