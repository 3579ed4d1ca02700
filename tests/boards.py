"""Boards for the tests, made without any model."""

import io

from PIL import Image

from storyboarder.board import edits, retelling
from storyboarder.board.model import Alternative, Board, Picture
from storyboarder.library.copies import import_picture


def drafted(text):
    """Each panel's frame is named after its words."""
    return filled(retelling.retell(Board(), text))


def filled(board):
    offers = {
        shot.panel.id: edits.Offer(shot.beat.caption, (Alternative(Picture("library", shot.beat.caption), 1.0),))
        for shot in board.shots
    }
    return edits.take_offers(board, offers)


def coloured(text, colours, stills):
    board = retelling.retell(Board(), text)
    for panel, colour in zip(board.panels, colours, strict=False):
        png = io.BytesIO()
        Image.new("RGB", (400, 300), colour).save(png, "PNG")
        board = edits.choose(board, panel.id, import_picture(png.getvalue(), stills))
    return board


def captions(board):
    return [shot.beat.caption for shot in board.shots]
