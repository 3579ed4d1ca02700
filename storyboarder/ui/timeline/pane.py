"""The timeline with its bar of controls."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QMenu, QToolButton, QVBoxLayout, QWidget

from storyboarder.board import sound_edits
from storyboarder.board.sound import TRACKS
from storyboarder.board.timing import exact_time
from storyboarder.ui.controllers.frame_cache import FrameCache
from storyboarder.ui.controllers.player import Player
from storyboarder.ui.document import Document
from storyboarder.ui.theme import icon, label
from storyboarder.ui.timeline.editor import TimelineEditor
from storyboarder.ui.timeline.fields import ClipFields, TransitionFields
from storyboarder.ui.timeline.scroller import ZOOM_STEP
from storyboarder.ui.timeline.view import TimelineView


class TimelinePane(QWidget):
    """Has the playhead's time, the fields for what is picked, Fit and the zoom over the tracks."""

    def __init__(self, document: Document, frame_cache: FrameCache, player: Player, fit: QAction):
        super().__init__()
        self.editor = TimelineEditor(document, player, self)
        self.view = TimelineView(self.editor, frame_cache)
        self.time, self.total = label(role="clock"), label(role="soft")
        self.transitions = [TransitionFields(self.editor, name, side) for side, name in enumerate(("In", "Out"))]
        self.clip_fields = ClipFields(self.editor)
        self.setFocusProxy(self.view)
        self._lay_out(fit)
        self.editor.changed.connect(self._refresh)
        player.moved.connect(self._show_time)
        self.view.clip_menu_requested.connect(self._show_clip_menu)

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _lay_out(self, fit: QAction) -> None:
        bar = QHBoxLayout()
        bar.setContentsMargins(10, 3, 6, 3)
        bar.setSpacing(2)
        self.time.setAccessibleName("Playhead")
        self.time.setMinimumWidth(58)
        self.total.setMinimumWidth(64)
        self.total.setIndent(3)
        for part in (self.time, self.total, *self.transitions, self.clip_fields):
            bar.addWidget(part)
        bar.addStretch()
        fit_button = QToolButton()
        fit_button.setDefaultAction(fit)
        fit_button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        bar.addWidget(fit_button)
        bar.addWidget(_button("magnify-minus-outline", "Zoom out (-)", lambda: self.view.zoom(1 / ZOOM_STEP)))
        bar.addWidget(_button("magnify-plus-outline", "Zoom in (+)", lambda: self.view.zoom(ZOOM_STEP)))
        bar.addWidget(_button("arrow-expand-horizontal", "Show the whole board (Z)", self.view.zoom_to_board))
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(bar)
        column.addWidget(self.view)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        placed, has_panels = self.editor.picked, self.editor.document.panel is not None
        self.clip_fields.setVisible(placed is not None)
        if placed:
            self.clip_fields.refresh(placed.clip)
        for fields in self.transitions:
            fields.setVisible(placed is None)
            fields.setEnabled(has_panels)
            fields.refresh()
        self.total.setText(f"/ {exact_time(self.editor.tracks.board.duration)}")
        self._show_time()

    def _show_time(self) -> None:
        if self.isVisible():
            self.time.setText(exact_time(self.editor.playhead))

    def _show_clip_menu(self, point: QPoint) -> None:
        if (placed := self.editor.picked) is None:
            return
        clip, edit, menu = placed.clip, self.editor.edit, QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        mute = partial(sound_edits.switch, clip_id=clip.id, is_muted=not clip.is_muted)
        menu.addAction("Un&mute" if clip.is_muted else "&Mute", partial(edit, "Mute", mute))
        for track in TRACKS:
            if track != clip.track and not clip.line:
                move = partial(sound_edits.set_track, clip_id=clip.id, track=track)
                menu.addAction(f"Move to {track.title()}", partial(edit, "Move Sound", move))
        menu.addAction("&Remove", partial(edit, "Remove Sound", partial(sound_edits.remove, clip_ids=[clip.id])))
        menu.popup(point)


def _button(glyph: str, name: str, run: Callable[[], None]) -> QToolButton:
    button = QToolButton()
    button.setIcon(icon(glyph))
    button.setToolTip(name)
    button.setAccessibleName(name)
    button.clicked.connect(run)
    return button
