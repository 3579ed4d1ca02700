"""Limits a board, or one of its scenes, to a folder of the library."""

from dataclasses import replace

from storyboarder.board.edits import change
from storyboarder.board.model import Board

WHOLE_BOARD = ""  # in place of a scene's heading


def limit(board: Board, heading: str, folder: str | None) -> Board:
    """No folder lifts the limit. The library's panels that it affects are sought again; locked frames will stay."""
    folders = {other: path for other, path in board.folders.items() if other != heading}
    limited = replace(board, folders=folders | {heading: folder} if folder else folders)
    affected = {
        shot.panel.id
        for shot in board.shots
        if board.source_of(shot.panel) == "library" and board.folder_of(shot.beat) != limited.folder_of(shot.beat)
    }
    return change(limited, affected, sought=None)
