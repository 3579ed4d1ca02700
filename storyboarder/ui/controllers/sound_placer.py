"""Puts the sounds that the user imports, drops or records on the board."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from storyboarder.audio.suffixes import SUFFIXES
from storyboarder.board import sound_edits
from storyboarder.board.model import Board
from storyboarder.board.sound import LEAD_IN, TRACKS, Sound, Track
from storyboarder.errors import StoryboarderError
from storyboarder.ui.controllers.file_operations import FileOperations
from storyboarder.ui.dialogs.file_chooser import FileChooser
from storyboarder.ui.document import Document

if TYPE_CHECKING:
    from storyboarder.audio.recording import Take

_LONGEST_EFFECT = 20  # In seconds. A dropped sound that is longer is taken for music.
_LINE_MARGIN = 3  # A sound is taken for a beat's line if it is within this factor of the time that the words need.


class SoundPlacer(QObject):
    """Reads or records a sound off the GUI thread, and adds its clip as one undo step."""

    placed = Signal(str)  # It carries the new clip's id.

    def __init__(self, document: Document, chooser: FileChooser, operations: FileOperations, window: QWidget):
        super().__init__(window)
        self._document, self._chooser, self._operations, self._window = document, chooser, operations, window

    def ask_file(self, track: Track) -> None:
        if path := self._chooser.file(f"Import {track.capitalize()}", "Sound", list(SUFFIXES)):
            self.import_files(self._document.index, [path], track)

    def import_files(
        self, index: int, paths: Sequence[Path], track: Track | None = None, start: float | None = None
    ) -> None:
        """Several go on this panel and those after it. With no `track`, it is guessed.

        The first starts at `start`, if that is given, and not with its panel.
        """
        panels, media = self._document.board.panels, self._document.media
        if not panels:
            self._operations.tell("Write a sentence first, then drop the sound on its panel.")
            return

        def read(path: Path) -> Sound:
            from storyboarder.audio.reading import read_sound  # This loads FFmpeg.

            return read_sound(path, media)

        def put(panel_id: str, start: float | None, sound: Sound) -> None:
            if self._document.media is media:  # Otherwise another board has been opened.
                self._place(panel_id, sound, track, start)

        for number, path in enumerate(paths, index):
            panel = panels[min(number, len(panels) - 1)]
            self._operations.run(f"Reading {path.name}…", partial(read, path), partial(put, panel.id, start))
            start = None

    def record(self) -> None:
        from storyboarder.audio.recording import Recorder
        from storyboarder.ui.dialogs.record import RecordDialog

        entry, media = self._document.entry, self._document.media
        if entry is None:
            return
        try:
            recorder = Recorder()
        except StoryboarderError as error:
            self._operations.tell(str(error), is_error=True)
            return
        dialog = RecordDialog(recorder, entry, self._window)
        is_kept, track = dialog.exec(), dialog.track
        recorder.close()
        dialog.deleteLater()

        def put(take: "Take") -> None:
            if self._document.media is media:
                self._place(entry.panel.id, take.sound, track, take=take)

        if is_kept:
            self._operations.run("Keeping the take…", partial(recorder.keep, media, f"Take, shot {entry.number}"), put)

    def _place(
        self, panel_id: str, sound: Sound, track: Track | None, start: float | None = None, take: "Take | None" = None
    ) -> None:
        board = self._document.board
        if not board.panels:
            return
        index = next((n for n, panel in enumerate(board.panels) if panel.id == panel_id), self._document.index)
        is_line = _could_be_line(board, index, sound)
        chosen = track or ("dialogue" if is_line else "music" if sound.length > _LONGEST_EFFECT else "effects")
        holds_beat = chosen == "dialogue" and (is_line or take is not None)

        def edit(board: Board) -> Board:
            with_panel = board.starts[index] + (LEAD_IN if holds_beat else 0)
            board = sound_edits.add(board, sound, chosen, with_panel if start is None else start, holds_beat)
            if take and holds_beat:
                board = sound_edits.set_trims(board, board.clips[-1].id, take.head, take.tail)
                board = sound_edits.level(board, board.clips[-1].id, take.gain)
            return sound_edits.choose_take(board, board.clips[-1].id) if holds_beat else board

        if self._document.attempt("Record" if take else "Import Sound", edit):
            clip_id = self._document.board.clips[-1].id
            self._document.select(index)
            self.placed.emit(clip_id)
            if track is None:
                self._offer_other_tracks(clip_id, sound.name, chosen)

    def _offer_other_tracks(self, clip_id: str, name: str, track: Track) -> None:
        def move(other: Track) -> None:
            if any(clip.id == clip_id for clip in self._document.board.clips):  # It may have been undone.
                self._document.attempt("Sound Track", sound_edits.set_track, clip_id, other)

        others = [other for other in TRACKS if other != track]
        self._operations.tell(
            f"“{name}” is on the {track} track.", {f"Make It {other.title()}": partial(move, other) for other in others}
        )


def _could_be_line(board: Board, index: int, sound: Sound) -> bool:
    words = sound_edits.speech_times(board).get(board.panels[index].beat, 0)
    return bool(words) and words / _LINE_MARGIN < sound.length < (words + 1) * _LINE_MARGIN
