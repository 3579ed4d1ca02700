"""Icons from qtawesome's Material Design font, read directly: importing qtawesome is a fifth of the launch."""

import functools
import importlib.util
import json
from pathlib import Path

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QIconEngine, QPainter, QPainterPath, QPixmap, QRawFont

_EM = 512


def glyph_icon(name: str, colour: QColor, disabled: QColor) -> QIcon:
    """The colours are read at each paint, so changing them changes the icon."""
    font, codes = _font()
    path = font.pathForGlyph(font.glyphIndexesForString(chr(int(codes[name], 16)))[0])
    return QIcon(_Engine(path.translated(0, font.ascent()), colour, disabled))


@functools.cache
def _font() -> tuple[QRawFont, dict[str, str]]:
    package = importlib.util.find_spec("qtawesome")
    assert package is not None
    folder, stem = Path(str(package.origin)).with_name("fonts"), "materialdesignicons6-webfont"
    codes = json.loads(next(folder.glob(f"{stem}-charmap-*.json")).read_text(encoding="utf-8"))
    return QRawFont(str(next(folder.glob(f"{stem}-*.ttf"))), _EM), codes


class _Engine(QIconEngine):
    def __init__(self, path: QPainterPath, colour: QColor, disabled: QColor):
        super().__init__()
        self._path, self._colour, self._disabled = path, colour, disabled

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        scale = 0.9 * min(rect.width(), rect.height()) / _EM
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(QRectF(rect).center())
        painter.scale(scale, scale)
        painter.translate(-_EM / 2, -_EM / 2)
        painter.fillPath(self._path, self._disabled if mode == QIcon.Mode.Disabled else self._colour)
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, pixmap.rect(), mode, state)
        return pixmap
