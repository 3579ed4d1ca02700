"""`--audio` and `--voices`: the sound that `draft` and `export` give a board before they write it."""

from collections.abc import Sequence
from pathlib import Path

from storyboarder.board import sound_edits
from storyboarder.board.model import Board
from storyboarder.cli.console import Meter, say
from storyboarder.storage.media import MediaStore


def add_audio(board: Board, media: MediaStore, paths: Sequence[Path]) -> Board:
    """Each file is music from the board's start, unless the board has it there already."""
    for path in paths:
        from storyboarder.audio.reading import read_sound  # This loads FFmpeg.

        sound = read_sound(path.expanduser(), media, Meter())
        if not any(clip.sound == sound.key and clip.beat is None for clip in board.clips):
            board = sound_edits.add(board, sound, "music")
    return board


def add_voices(board: Board, media: MediaStore) -> Board:
    from storyboarder.audio.scratch_read import read_aloud

    board, notices = read_aloud(board, media, Meter())
    for notice in notices:
        say(notice)
    return board
