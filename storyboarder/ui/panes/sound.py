"""The clips that are heard during the current panel, and the settings of one of them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QGridLayout,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from storyboarder.board import sound_edits, sound_scratch
from storyboarder.board.model import Board
from storyboarder.board.sound import FURTHEST, LOUDEST, QUIETEST, TRACKS, SoundClip, Track
from storyboarder.board.voice import KINDS, Voice
from storyboarder.ui.controllers.scratch_reader import ScratchReader
from storyboarder.ui.document import Document
from storyboarder.ui.theme import label
from storyboarder.ui.widgets.banner import Banner, Notice, as_sentence
from storyboarder.ui.widgets.choice import Choice
from storyboarder.ui.widgets.number import NumberField

_Edit = Callable[[Board, SoundClip, float], Board]
_TIMES = (0, FURTHEST)
# By the clip's field, or "start" for its time on the board: the label, the unit, the limits and the edit.
_NUMBERS: dict[str, tuple[str, str, tuple[float, float], _Edit]] = {
    "start": ("Starts at", "s", _TIMES, lambda b, c, v: sound_edits.move(b, c.id, v)),
    "gain": ("Level", "dB", (QUIETEST, LOUDEST), lambda b, c, v: sound_edits.level(b, c.id, v)),
    "trim": ("Trim start", "s", _TIMES, lambda b, c, v: sound_edits.set_trims(b, c.id, v, c.trim_end)),
    "trim_end": ("Trim end", "s", _TIMES, lambda b, c, v: sound_edits.set_trims(b, c.id, c.trim, v)),
    "fade_in": ("Fade in", "s", _TIMES, lambda b, c, v: sound_edits.fade(b, c.id, fade_in=v)),
    "fade_out": ("Fade out", "s", _TIMES, lambda b, c, v: sound_edits.fade(b, c.id, fade_out=v)),
}
_NO_CLIP = SoundClip("", "", "", "effects", 0)
_VOICES = {voice: f"{kind} {number}" for kind, voices in KINDS.items() for number, voice in enumerate(voices, 1)}


class SoundPane(QWidget):
    """Lists the clips, with a tick for each that is not muted. Those of cut beats come last."""

    changed = Signal()
    revealed = Signal()  # It has something new that the user should see.

    def __init__(self, document: Document, reader: ScratchReader):
        super().__init__()
        self.clips: list[SoundClip] = []
        self._document, self._reader = document, reader
        self.banner, self.list, self._settings = Banner(), QListWidget(), QWidget()
        self.list.setAccessibleName("Sound during this shot")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)  # Long names are elided.
        self.track = Choice("Track", TRACKS, self._set_track)
        self.voice = Choice("Voice", _VOICES, self._set_voice)
        self.voice.setToolTip("The voice for all of this speaker's lines")
        self.numbers = {
            field: NumberField(name, unit, limits, partial(self._set_number, field))
            for field, (name, unit, limits, _) in _NUMBERS.items()
        }
        self.switches = {
            "holds_beat": QCheckBox("Hold the picture until it ends"),
            "ducks": QCheckBox("Lower under dialogue"),
        }
        self.remove = QPushButton("Remove")
        self._hint = label("This shot is silent. Drop a sound on it, or use the Sound menu.", "soft")
        self._lay_out()

        self.list.currentRowChanged.connect(self._show_clip)
        self.list.itemChanged.connect(self._toggle_mute)
        for field, switch in self.switches.items():
            switch.clicked[bool].connect(partial(self._switch, field))  # type: ignore[index]
        self.remove.clicked.connect(lambda: self._edit("Remove Sound", lambda b, c: sound_edits.remove(b, [c.id])))
        for signal in (document.changed, document.selected, reader.changed):
            signal.connect(self._refresh)
        reader.started.connect(self.revealed)
        self._refresh()

    @property
    def is_needed(self) -> bool:
        return bool(self._document.board.clips or self._reader.progress)

    @property
    def clip(self) -> SoundClip | None:
        return self.clips[self.list.currentRow()] if self.clips else None

    def pick(self, clip_id: str | None) -> None:
        """Selects that clip, if it is listed."""
        row = next((row for row, clip in enumerate(self.clips) if clip.id == clip_id), self.list.currentRow())
        self.list.setCurrentRow(row)

    def reveal(self, clip_id: str) -> None:
        self.pick(clip_id)
        self.revealed.emit()

    def _lay_out(self) -> None:
        self._hint.setWordWrap(True)
        for part in (self.list, self._hint):
            part.setMinimumHeight(50)
        grid = QGridLayout(self._settings)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(5)
        for choice in (self.track, self.voice):
            grid.addWidget(choice, 0, 0, 1, 2)
        grid.addWidget(self.remove, 0, 2, 1, 2)
        for index, field in enumerate(self.numbers.values()):
            grid.addWidget(label(field.accessibleName(), "soft"), 1 + index // 2, 2 * (index % 2))
            grid.addWidget(field, 1 + index // 2, 2 * (index % 2) + 1)
        for switch in self.switches.values():
            grid.addWidget(switch, 4, 0, 1, 4)
        column = QVBoxLayout(self)
        column.setContentsMargins(12, 6, 12, 8)
        column.addWidget(self.banner)
        column.addWidget(self.list, 1)
        column.addWidget(self._hint, 1)
        column.addWidget(self._settings)

    def _refresh(self) -> None:
        progress = self._reader.progress
        self.banner.show_notice(Notice(as_sentence(progress), progress=progress) if progress else None)
        board, picked = self._document.board, self.clip
        clips = _clips_during(board, self._document.index) if board.clips else []
        with QSignalBlocker(self.list):
            # The rows are kept where they can be, since this may be inside a signal of one of them.
            while self.list.count() > len(clips):
                self.list.takeItem(len(clips))
            self.list.addItems([""] * (len(clips) - self.list.count()))
            for row, clip in enumerate(clips):
                self.list.item(row).setText(self._title(clip))
                self.list.item(row).setCheckState(Qt.CheckState.Unchecked if clip.is_muted else Qt.CheckState.Checked)
            self.clips = clips
            self.list.setCurrentRow(0)
            self.pick(picked.id if picked else None)
        self._show_clip()
        self.changed.emit()

    def _title(self, clip: SoundClip) -> str:
        if clip.sound not in self._document.media:
            return f"Lost: {clip.name}"
        return clip.name if clip.beat in self._document.board.anchors else f"Its beat was cut: {clip.name}"

    def _show_clip(self) -> None:
        clip = self.clip
        # The pane keeps its height from panel to panel, or the window would shift in playback.
        self._settings.setVisible(bool(self._document.board.clips))
        self._settings.setEnabled(clip is not None)
        self.list.setVisible(clip is not None)
        self._hint.setVisible(clip is None)
        clip = clip or _NO_CLIP
        self.track.setVisible(not clip.line)
        self.voice.setVisible(bool(clip.line))
        self.track.show_value(clip.track)
        self.voice.show_value(clip.line and clip.line.voice)
        self.remove.setEnabled(not (clip.line and clip.is_muted))
        for field, number in self.numbers.items():
            board = self._document.board
            number.show_value(sound_edits.start_of(board, clip) if field == "start" else getattr(clip, field))
        for field, switch in self.switches.items():
            switch.setChecked(getattr(clip, field))
            switch.setVisible((field == "ducks") == (clip.track == "music"))

    def _edit(self, name: str, edit: Callable[[Board, SoundClip], Board], run: str | None = None) -> None:
        if clip := self.clip:
            self._document.edit(name, edit(self._document.board, clip), run and (clip.id, run))

    def _set_number(self, field: str, value: float) -> None:
        name, *_, edit = _NUMBERS[field]
        self._edit(f"Sound {name.title()}", lambda board, clip: edit(board, clip, value), field)

    def _set_track(self, track: Track) -> None:
        self._edit("Sound Track", lambda board, clip: sound_edits.set_track(board, clip.id, track))

    def _set_voice(self, voice: Voice) -> None:
        if (clip := self.clip) and clip.line:
            self._document.edit("Voice", sound_scratch.set_voice(self._document.board, clip.line.speaker, voice))

    def _switch(self, field: str, is_on: bool) -> None:
        self._edit("Sound", lambda board, clip: sound_edits.switch(board, clip.id, **{field: is_on}))

    def _toggle_mute(self, item: QListWidgetItem) -> None:
        self.list.setCurrentItem(item)
        self._switch("is_muted", item.checkState() == Qt.CheckState.Unchecked)


def _clips_during(board: Board, index: int) -> list[SoundClip]:
    """With those that would otherwise be out of reach: any of a cut beat, and at the last panel any after its end."""
    start, end = board.starts[index : index + 2] if board.panels else (0, 0)
    is_last, beat = index >= len(board.panels) - 1, board.panels[index].beat if board.panels else None

    def is_heard(clip: SoundClip) -> bool:
        first = sound_edits.start_of(board, clip)
        return (beat is not None and clip.beat == beat) or (first + clip.length > start and (first < end or is_last))

    heard = [clip for clip in board.clips if clip.beat in board.anchors and is_heard(clip)]
    cut = [clip for clip in board.clips if clip.beat not in board.anchors and not clip.line]
    return sorted(heard, key=lambda clip: TRACKS.index(clip.track)) + cut
