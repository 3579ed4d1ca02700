"""The fields over the timeline: the current panel's transitions, or the picked clip's level and fades."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QWidget

from storyboarder.board import sound_edits
from storyboarder.board.model import Board
from storyboarder.board.panel import SHORTEST
from storyboarder.board.sound import FURTHEST, LOUDEST, QUIETEST, SoundClip
from storyboarder.board.timing_edits import set_transition
from storyboarder.board.transition import LONGEST_TRANSITION, Style, Transition
from storyboarder.ui.theme import label
from storyboarder.ui.timeline.editor import TimelineEditor
from storyboarder.ui.widgets.choice import Choice
from storyboarder.ui.widgets.number import NumberField

_STYLES: dict[Style | None, str] = {None: "Cut", "dissolve": "Dissolve", "fade": "Fade"}


class TransitionFields(QWidget):
    """The style and the length of the transition at one side of the current panel."""

    def __init__(self, editor: TimelineEditor, name: str, side: int):
        """`side` is 0 for its start and 1 for its end."""
        super().__init__()
        self._editor, self._side = editor, side
        self.style_choice = Choice(f"Transition {name.lower()}", _STYLES, self._set_style)
        self.length = NumberField(
            f"Length of the transition {name.lower()}", "s", (SHORTEST, LONGEST_TRANSITION), self._set_length
        )
        _fill(self, label(name, "soft"), self.style_choice, self.length)

    def refresh(self) -> None:
        transition = self._editor.tracks.board.transition(self._edge)
        self.style_choice.show_value(transition.style if transition else None)
        self.length.setVisible(transition is not None)
        self.length.show_value(transition.length if transition else SHORTEST)

    @property
    def _edge(self) -> int:
        return self._editor.document.index + self._side

    def _set_style(self, style: Style | None) -> None:
        now = self._editor.document.board.transition(self._edge)
        self._set((replace(now, style=style) if now else Transition(style)) if style else None)

    def _set_length(self, length: float) -> None:
        if now := self._editor.document.board.transition(self._edge):
            self._set(replace(now, length=length), run=("transition", self._edge))

    def _set(self, transition: Transition | None, run: tuple[str, int] | None = None) -> None:
        self._editor.edit("Transition", lambda board: set_transition(board, self._edge, transition), run)


class ClipFields(QWidget):
    """The level and the fades of the picked clip."""

    def __init__(self, editor: TimelineEditor):
        super().__init__()
        self._editor = editor
        self.level = NumberField(
            "Level", "dB", (QUIETEST, LOUDEST), partial(self._set, "Level", sound_edits.level, "gain")
        )
        self.fade_in, self.fade_out = (
            NumberField(name, "s", (0, FURTHEST), partial(self._set, "Fade Sound", sound_edits.fade, argument))
            for name, argument in (("Fade in", "fade_in"), ("Fade out", "fade_out"))
        )
        fields = (self.level, self.fade_in, self.fade_out)
        _fill(self, *(part for field in fields for part in (label(field.accessibleName(), "soft"), field)))

    def refresh(self, clip: SoundClip) -> None:
        self.level.show_value(clip.gain)
        self.fade_in.show_value(clip.fade_in)
        self.fade_out.show_value(clip.fade_out)

    def _set(self, name: str, edit: Callable[..., Board], argument: str, value: float) -> None:
        if placed := self._editor.picked:
            clip_id = placed.clip.id
            self._editor.edit(name, lambda board: edit(board, clip_id, **{argument: value}), (clip_id, argument))


def _fill(box: QWidget, *parts: QWidget) -> None:
    row = QHBoxLayout(box)
    row.setContentsMargins(10, 0, 0, 0)
    for part in parts:
        row.addWidget(part)
