"""The margin and the inks that every part of a page shares. Lengths are tenths of a point."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF

MARGIN = 380
INK, SOFT = QColor("#1b1c1e"), QColor("#5f6267")
DOT = "  ·  "  # It stands between the items of a line.


def advance(text: str, face: QFont) -> float:
    return QFontMetricsF(face).horizontalAdvance(text)


def elided(text: str, face: QFont, width: float) -> str:
    return QFontMetricsF(face).elidedText(text, Qt.TextElideMode.ElideRight, width)
