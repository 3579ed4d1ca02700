"""The export commands."""

import os

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from storyboarder.export import export
from storyboarder.ui.chooser import Chooser
from storyboarder.ui.document import Document
from storyboarder.ui.errands import Choices, Errands

_KINDS = {".pdf": "PDF", ".png": "PNG sheet"}


class Exporting:
    def __init__(self, document: Document, chooser: Chooser, errands: Errands):
        self._document, self._chooser, self._errands = document, chooser, errands

    def ask_export(self, suffix: str) -> None:
        kind = _KINDS[suffix]
        if path := self._chooser.target(f"Export {kind}", kind, self._document.title, suffix):
            self.export_to(str(path))

    def ask_export_frames(self) -> None:
        if folder := self._chooser.folder("Choose a Folder for the Numbered Frames"):
            self.export_to(f"{folder}{os.sep}")

    def export_to(self, target: str) -> None:
        board, stills, name = self._document.board, self._document.stills, self._document.name

        def exported(warnings: list[str]) -> None:
            look: Choices = {"Open": lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(target))}
            self._errands.tell(" ".join([f"Exported {target}.", *warnings]), look, bool(warnings))

        self._errands.run("Exporting…", lambda: export(board, stills, target, name), exported)
