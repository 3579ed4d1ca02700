"""A frame alone, in its default crop."""

from PySide6.QtGui import QImage

from storyboarder.board.model import Board, Frame, Panel
from storyboarder.board.stills import Stills
from storyboarder.render.panels import plate_for, render_panel


def render_frame(frame: Frame | None, stills: Stills, width: int, aspect: float, grey: bool) -> QImage | None:
    """The frame filling a panel `width` pixels wide, or None if there is nothing to show."""
    board, panel = Board(aspect=aspect, grey=grey), Panel("", "", frame)
    plate = plate_for(board, panel, stills, width)
    return plate.image and render_panel(board, panel, stills, width, plate=plate)
