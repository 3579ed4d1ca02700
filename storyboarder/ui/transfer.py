"""Drags, drops and pastes: what they carry, and putting their pictures on panels."""

import re
from collections.abc import Sequence
from pathlib import Path

from pydantic import TypeAdapter
from PySide6.QtCore import QMimeData, QObject, Qt, Signal
from PySide6.QtGui import QDropEvent, QImage

from storyboarder.board import edits, file, seeking
from storyboarder.board.model import Frame, Picture
from storyboarder.library.copies import import_picture
from storyboarder.progress import counted
from storyboarder.render.pixels import as_png
from storyboarder.story import reading
from storyboarder.ui.document import Document
from storyboarder.ui.tasks import Tasks

OPENABLE = (file.SUFFIX, *reading.SUFFIXES)
_FRAME_TYPE = "application/x-storyboarder-frame"
_PANEL_TYPE = "application/x-storyboarder-panel"
_FRAME: TypeAdapter[Frame] = TypeAdapter(Frame)


def frame_data(frame: Frame) -> QMimeData:
    data = QMimeData()
    data.setData(_FRAME_TYPE, _FRAME.dump_json(frame))
    return data


def frame_in(data: QMimeData) -> Frame | None:
    return _FRAME.validate_json(bytes(data.data(_FRAME_TYPE).data())) if data.hasFormat(_FRAME_TYPE) else None


def panel_data(panel_id: str) -> QMimeData:
    data = QMimeData()
    data.setData(_PANEL_TYPE, panel_id.encode())
    return data


def panel_in(data: QMimeData) -> str:
    return bytes(data.data(_PANEL_TYPE).data()).decode()


def files_in(data: QMimeData) -> list[Path]:
    """In the order that a person would count them: 1, 2, 11."""
    paths = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
    return sorted(paths, key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name.lower()))


def has_pictures(data: QMimeData) -> bool:
    return data.hasFormat(_FRAME_TYPE) or bool(_picture_files(data)) or data.hasImage()


def accept(event: QDropEvent) -> None:
    """Always as a copy: after a move, a file manager would delete the user's file."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()


def _picture_files(data: QMimeData) -> list[Path]:
    """Whatever is not a story, a board or a folder is taken for a picture, and fails as one if it is not."""
    return [path for path in files_in(data) if path.suffix.lower() not in OPENABLE and not path.is_dir()]


class Placer(QObject):
    """Puts the user's own choice on a panel, which locks it and pulls its neighbours towards it."""

    told = Signal(str)

    def __init__(self, document: Document, tasks: Tasks, parent: QObject):
        super().__init__(parent)
        self._document = document
        self._tasks = tasks

    def choose(self, place: int, frame: Frame | None) -> None:
        panel = self._document.board.panels[place]
        board = edits.choose(self._document.board, panel.id, frame)
        if isinstance(frame, Picture):
            board = seeking.pull_neighbours(board, [panel.id])
        self._document.select(place)
        self._document.edit("Choose Frame", board)

    def drop(self, place: int, data: QMimeData) -> None:
        if not has_pictures(data):
            self.told.emit("There is no picture to paste; copy one, or its file, first.")
        elif place >= len(self._document.board.panels):
            self.told.emit("Write a sentence first, then drop the picture on its panel.")
        elif frame := frame_in(data):
            self.choose(place, frame)
        else:
            self.bring_in(place, _picture_files(data) or [QImage(data.imageData())])

    def bring_in(self, place: int, pictures: Sequence[Path | QImage]) -> None:
        """Several pictures fill this panel and those after it, as one step."""
        document, stills = self._document, self._document.stills
        panels = document.board.panels[place : place + len(pictures)]
        document.select(place)

        def read() -> list[Frame]:
            sources = (as_png(p) if isinstance(p, QImage) else p for p in pictures[: len(panels)])
            return [import_picture(source, stills) for source in sources]

        def put(frames: list[Frame]) -> None:
            if document.stills is not stills:
                return  # another board has been opened
            board = document.board
            for panel, frame in zip(panels, frames, strict=True):
                board = edits.choose(board, panel.id, frame)
            document.edit("Place Picture", seeking.pull_neighbours(board, [panel.id for panel in panels]))
            if spare := len(pictures) - len(panels):
                self.told.emit(f"{counted(spare, 'picture')} had no panel to go on; write more sentences for them.")

        self._tasks.run(read, put)
