"""The board as a folder of numbered PNGs, picture only."""

import os
import tempfile
import zlib
from contextlib import suppress
from pathlib import Path

from PySide6.QtGui import QImage

from storyboarder.board.model import Board
from storyboarder.board.stills import Stills
from storyboarder.errors import StoryboarderError, reason
from storyboarder.export.png import encoded
from storyboarder.files import cannot_write
from storyboarder.render.panels import render_panel

_WIDTH = 1920
_SIGNATURE_KEY = "Storyboarder"


def write(board: Board, stills: Stills, folder: Path) -> None:
    """Replaces an earlier export's frames, stale ones too, and touches no other file."""
    digits = max(3, len(str(len(board.panels))))
    names = [f"{number:0{digits}}.png" for number in range(1, len(board.panels) + 1)]
    created = not folder.exists()
    try:
        folder.mkdir(exist_ok=True)
        ours = {path.name for path in folder.glob("[0-9]*.png") if _is_untouched_frame(path)}
        if taken := next((name for name in names if name not in ours and os.path.lexists(folder / name)), None):
            raise StoryboarderError(
                f"{folder / taken} is in the way and is not a frame as exported; move it or choose another folder."
            )
        with tempfile.TemporaryDirectory(dir=folder, prefix=".storyboarder-") as staging:
            for name, panel in zip(names, board.panels, strict=True):
                image = render_panel(board, panel, stills, _WIDTH)
                image.setText(_SIGNATURE_KEY, _signature(name, image))
                Path(staging, name).write_bytes(encoded(image))
            for name in names:
                Path(staging, name).replace(folder / name)
        for name in ours.difference(names):
            (folder / name).unlink()
    except OSError as error:
        raise cannot_write(folder, reason(error)) from error
    finally:
        if created:
            with suppress(OSError):
                folder.rmdir()  # succeeds only if the export failed and left it empty


def _signature(name: str, image: QImage) -> str:
    return f"{name} {zlib.crc32(image.constBits()):08x}"


def _is_untouched_frame(path: Path) -> bool:
    """A frame that someone has renamed or painted on is theirs."""
    image = QImage(str(path))
    return not image.isNull() and image.text(_SIGNATURE_KEY) == _signature(path.name, image)
