"""Keeps which of the current frame's overlays is picked, and makes the edits to it."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from storyboarder.board import overlay_edits
from storyboarder.board.overlays import SMALLEST_OVERLAY, Graphic, Overlay
from storyboarder.story.supers import Super, find_supers, labelled_actions
from storyboarder.ui.controllers.file_operations import FileOperations
from storyboarder.ui.document import Document

NEW_TEXT = "Text"


class OverlayEditor(QObject):
    """Shared by the viewer's tool and the Text pane. On a frame with any overlays, one is always picked."""

    changed = Signal()  # Another overlay was picked.
    words_wanted = Signal()  # The user is about to type the picked text's words.

    def __init__(self, document: Document, parent: QObject):
        super().__init__(parent)
        self._document = document
        self._picked = ("", 0)  # A panel's id, and an index in its overlays.

    @property
    def overlays(self) -> tuple[Overlay, ...]:
        panel = self._document.panel
        return panel.frame.overlays if panel else ()

    @property
    def index(self) -> int:
        """The topmost, until the user picks another on this panel. It is -1 if there is none."""
        panel, (panel_id, index), top = self._document.panel, self._picked, len(self.overlays) - 1
        return min(index, top) if panel and panel.id == panel_id else top

    @property
    def overlay(self) -> Overlay | None:
        return self.overlays[self.index] if self.overlays else None

    def pick(self, index: int) -> None:
        if (panel := self._document.panel) and self.overlays:
            self._picked = (panel.id, index % len(self.overlays))
            self.changed.emit()

    def add_text(self) -> None:
        """It starts with any super of the beat that the frame lacks."""
        if entry := self._document.entry:
            action = labelled_actions(self._document.board.story.beats)[entry.beat.id]
            lacking = (words for words in find_supers(action) if words.text not in entry.panel.frame.texts)
            words = next(lacking, Super(NEW_TEXT, "title" if entry.panel.frame.is_empty else "super"))
            if self._document.attempt("Add Text", overlay_edits.add_text, entry.panel.id, words):
                self.pick(-1)
                self.words_wanted.emit()

    def add_graphic(self, path: Path, operations: FileOperations) -> None:
        from storyboarder.render.graphic_files import import_graphic

        document, media, panel = self._document, self._document.media, self._document.panel

        def put(graphic: Graphic) -> None:
            if panel and document.media is media:  # Otherwise another board has been opened.
                document.attempt("Add Logo", overlay_edits.add_graphic, panel.id, graphic)
                self.pick(-1)

        operations.run(f"Reading {path.name}…", partial(import_graphic, path, media), put)

    def change(self, name: str, run: Hashable = None, **fields: Any) -> None:
        if overlay := self.overlay:
            self._set(name, replace(overlay, **fields), run)

    def move_to(self, x: float, y: float, run: Hashable) -> None:
        self.change("Move", run, x=round(max(0, min(1, x)), 4), y=round(max(0, min(1, y)), 4))

    def resize(self, size: float, run: Hashable) -> None:
        self.change("Resize", run, size=round(max(SMALLEST_OVERLAY, min(1, size)), 4))

    def remove(self) -> None:
        if self.overlay:
            self._set("Remove", None, None)

    def set_card(self, colour: str | None) -> None:
        if panel := self._document.panel:
            self._document.edit("Card Colour", overlay_edits.set_card(self._document.board, panel.id, colour))

    def _set(self, name: str, overlay: Overlay | None, run: Hashable) -> None:
        if panel := self._document.panel:
            board = overlay_edits.set_overlay(self._document.board, panel.id, self.index, overlay)
            self._document.edit(name, board, None if run is None else (panel.id, self.index, name, run))
