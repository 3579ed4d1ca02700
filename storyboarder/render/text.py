"""Users' text broken into lines: always plain, shaped, and in its own direction."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QTextLayout, QTextOption

_LEADING = 1.3


@dataclass(frozen=True)
class Line:
    layout: QTextLayout
    number: int
    colour: QColor
    height: float

    def paint(self, painter: QPainter, x: float, y: float) -> None:
        painter.setPen(self.colour)
        line = self.layout.lineAt(self.number)
        # By the baseline, since a fallback font makes its line taller.
        line.draw(painter, QPointF(x, y + self.layout.font().pixelSize() - line.ascent()))


def wrap(text: str, font: QFont, colour: QColor, width: float) -> list[Line]:
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    lines = []
    for paragraph in text.splitlines():
        layout = QTextLayout(paragraph.replace("\t", " "), font)
        from_right = _runs_from_right(paragraph)
        option.setTextDirection(Qt.LayoutDirection.RightToLeft if from_right else Qt.LayoutDirection.LeftToRight)
        option.setAlignment(Qt.AlignmentFlag.AlignRight if from_right else Qt.AlignmentFlag.AlignLeft)
        layout.setTextOption(option)
        layout.setCacheEnabled(True)
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
        layout.endLayout()
        lines += [Line(layout, n, colour, _LEADING * font.pixelSize()) for n in range(layout.lineCount())]
    return lines


def height_of(lines: Iterable[Line]) -> float:
    return sum(line.height for line in lines)


def paint_lines(painter: QPainter, lines: Iterable[Line], left: float, top: float) -> float:
    """Returns where they end."""
    for line in lines:
        line.paint(painter, left, top)
        top += line.height
    return top


def write(
    painter: QPainter,
    box: QRectF,
    text: str,
    face: QFont,
    colour: QColor,
    side: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft,
) -> None:
    painter.setFont(face)
    painter.setPen(colour)
    flags = side | Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignAbsolute
    painter.drawText(box, flags.value | Qt.TextFlag.TextDontClip.value, text)


def _runs_from_right(paragraph: str) -> bool:
    """As Unicode decides it: by the first letter that has a direction."""
    return next((kind for kind in map(unicodedata.bidirectional, paragraph) if kind in ("L", "R", "AL")), "L") != "L"
