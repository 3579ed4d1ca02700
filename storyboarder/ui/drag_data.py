"""Drags, drops and pastes: what they carry."""

import re
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QDropEvent

from storyboarder.audio.suffixes import SUFFIXES as SOUNDS
from storyboarder.board.frame import Background
from storyboarder.importing.suffixes import SUFFIXES
from storyboarder.schemas import adapter_for
from storyboarder.storage import board_file

OPENABLE = (board_file.SUFFIX, *SUFFIXES)
_FRAME_TYPE = "application/x-storyboarder-frame"
_PANEL_TYPE = "application/x-storyboarder-panel"


def background_data(background: Background) -> QMimeData:
    data = QMimeData()
    data.setData(_FRAME_TYPE, adapter_for(Background).dump_json(background))
    return data


def background_in(data: QMimeData) -> Background | None:
    packed = bytes(data.data(_FRAME_TYPE).data())
    return adapter_for(Background).validate_json(packed) if data.hasFormat(_FRAME_TYPE) else None


def panel_data(panel_id: str) -> QMimeData:
    data = QMimeData()
    data.setData(_PANEL_TYPE, panel_id.encode())
    return data


def panel_in(data: QMimeData) -> str:
    return bytes(data.data(_PANEL_TYPE).data()).decode()


def files_in(data: QMimeData) -> list[Path]:
    """Returns them in the order that a person would count them: 1, 2, 11."""
    paths = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
    return sorted(paths, key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name.lower()))


def has_pictures(data: QMimeData) -> bool:
    return data.hasFormat(_FRAME_TYPE) or bool(picture_files(data)) or data.hasImage()


def accept(event: QDropEvent) -> None:
    """Accepts a drag as a copy. After a move, a file manager would delete the user's file."""
    event.setDropAction(Qt.DropAction.CopyAction)
    event.accept()


def picture_files(data: QMimeData) -> list[Path]:
    """Whatever is not a story, a board, a sound or a folder is taken for a picture, and fails as one if it is not."""
    return [path for path in files_in(data) if path.suffix.lower() not in (*OPENABLE, *SOUNDS) and not path.is_dir()]


def sound_files(data: QMimeData) -> list[Path]:
    return [path for path in files_in(data) if path.suffix.lower() in SOUNDS and not path.is_dir()]


def suits_a_panel(data: QMimeData) -> bool:
    return has_pictures(data) or bool(sound_files(data))
