"""Users' text broken into lines: always plain, shaped, and in its own direction."""

import functools
import threading
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QTextLayout, QTextOption

Result = TypeVar("Result")
_LEADING = 1.3
_PIECE = 2_000  # How many characters of a paragraph are laid out at a time.


@dataclass(frozen=True)
class Line:
    """One line of a paragraph's layout, ready to paint."""

    layout: QTextLayout
    number: int
    colour: QColor
    height: float

    @property
    def ink(self) -> QRectF:
        """The part of its width that its letters fill."""
        return self.layout.lineAt(self.number).naturalTextRect()

    def paint(self, painter: QPainter, x: float, y: float) -> None:
        painter.setPen(self.colour)
        line = self.layout.lineAt(self.number)
        # Lines are placed by their baselines, since a fallback font makes its line taller.
        line.draw(painter, QPointF(x, y + self.layout.font().pixelSize() - line.ascent()))


def cached_per_thread(function: Callable[..., Result]) -> Callable[..., Result]:
    """An LRU cache for lines. Their fonts belong to the thread that set them, and are destroyed when it ends."""
    local = threading.local()

    @functools.wraps(function)
    def cached(*arguments: object) -> Result:
        if not hasattr(local, "call"):
            local.call = functools.lru_cache(maxsize=32)(function)
        result: Result = local.call(*arguments)
        return result

    return cached


def wrap(text: str, font: QFont, colour: QColor, width: float) -> list[Line]:
    return [
        Line(layout, number, colour, _LEADING * font.pixelSize())
        for paragraph in text.splitlines()
        for layout, count in _lay_out_in_pieces(paragraph.replace("\t", " "), font, width)
        for number in range(count)
    ]


def _lay_out_in_pieces(paragraph: str, font: QFont, width: float) -> Iterator[tuple[QTextLayout, int]]:
    """Yields each piece's layout, and how many of its lines to use.

    Qt's time for one layout grows with the square of its length. The last two lines of a piece might break elsewhere
    if Qt could see what follows, so they are set again at the start of the next.
    """
    from_right = _runs_from_right(paragraph)
    start, length = 0, _PIECE
    while start + length < len(paragraph):
        piece = paragraph[start : start + length]
        layout = _lay_out(piece, font, width, from_right)
        count = layout.lineCount() - 2
        if count < 2:  # The lines are so long that the piece must be longer too.
            length *= 2
            continue
        yield layout, count
        used = piece.encode("utf-16-le", "surrogatepass")[: 2 * layout.lineAt(count).textStart()]  # As Qt counts.
        start += len(used.decode("utf-16-le", "surrogatepass"))
    layout = _lay_out(paragraph[start:], font, width, from_right)
    yield layout, layout.lineCount()


def _lay_out(text: str, font: QFont, width: float, from_right: bool) -> QTextLayout:
    option = QTextOption(Qt.AlignmentFlag.AlignRight if from_right else Qt.AlignmentFlag.AlignLeft)
    option.setTextDirection(Qt.LayoutDirection.RightToLeft if from_right else Qt.LayoutDirection.LeftToRight)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    layout = QTextLayout(text, font)
    layout.setTextOption(option)
    layout.setCacheEnabled(True)
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
    layout.endLayout()
    return layout


def height_of(lines: Iterable[Line]) -> float:
    return sum(line.height for line in lines)


def paint_lines(painter: QPainter, lines: Iterable[Line], left: float, top: float) -> float:
    """Returns the y at which they end."""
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
    """Unicode's rule is that the first letter with a direction decides."""
    return next((kind for kind in map(unicodedata.bidirectional, paragraph) if kind in ("L", "R", "AL")), "L") != "L"
