"""The toolbar: the commonest commands, and the transport with the running time."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from storyboarder.board.timing import running_time
from storyboarder.ui.commands.board_menu import ASPECTS, LOOKS
from storyboarder.ui.commands.file_menu import EXPORTS
from storyboarder.ui.commands.menu_bar import MenuBar
from storyboarder.ui.controllers.player import Player
from storyboarder.ui.document import Document
from storyboarder.ui.theme import icon, label
from storyboarder.ui.widgets.slider import Slider

_TICKS_PER_SECOND = 25  # The playhead's resolution.


class Toolbar(QToolBar):
    """Shows the menus' commonest actions, and the playhead."""

    def __init__(self, document: Document, player: Player, menu_bar: MenuBar):
        super().__init__("Main", movable=False, iconSize=QSize(18, 18))
        self.setObjectName("toolbar")
        self.toggleViewAction().setVisible(False)
        self._document, self._player = document, player
        self._starts = document.board.starts  # Kept here, since adding them up reads every panel.
        self.playhead = Slider("Playhead", 0, 0, lambda tick, _: player.seek(tick / _TICKS_PER_SECOND))
        self.playhead.setMaximumWidth(520)
        policy = self.playhead.sizePolicy()
        policy.setHorizontalStretch(4)
        self.playhead.setSizePolicy(policy)
        self.playhead.setSingleStep(_TICKS_PER_SECOND // 5)
        self.playhead.setPageStep(5 * _TICKS_PER_SECOND)
        self.time = label(role="soft")
        self.time.setMinimumWidth(92)
        self.time.setIndent(6)

        actions, menus = menu_bar.actions, menu_bar.menus
        self.addActions([actions["open"], actions["save"], actions["undo"], actions["redo"]])
        self.addSeparator()
        for action in (actions["strip"], actions["grid"], actions["timeline"], actions["plan"]):
            self._add_button().setDefaultAction(action)
        self._add_gap()
        self.addAction(actions["play"])
        self.addWidget(self.playhead)
        self.addWidget(self.time)
        self.addAction(actions["full_screen"])
        self._add_gap()
        self._aspect = self._add_drop_down("Aspect ratio", "aspect-ratio", menus["aspects"].actions())
        self._look = self._add_drop_down("Look", "circle-half-full", menus["looks"].actions())
        self._add_button().setDefaultAction(actions["redraft"])
        self._export = self._add_drop_down("Export", "export-variant", [actions[command.id] for command in EXPORTS])

        document.changed.connect(self._refresh)
        document.settled.connect(self._update_starts)
        player.moved.connect(self._show_time)
        self._refresh()
        self._update_starts()

    def _add_gap(self) -> None:
        gap = QWidget()
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHorizontalStretch(1)
        gap.setSizePolicy(policy)
        self.addWidget(gap)

    def _add_button(self) -> QToolButton:
        button = QToolButton()
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.addWidget(button)
        return button

    def _add_drop_down(self, name: str, glyph: str, actions: list[QAction]) -> QToolButton:
        button = self._add_button()
        button.setText(name)
        button.setAccessibleName(name)
        button.setToolTip(name)
        button.setIcon(icon(glyph))
        button.setMenu(QMenu(button))
        button.menu().addActions(actions)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        return button

    def _refresh(self) -> None:
        board = self._document.board
        names = {aspect: name for name, aspect in ASPECTS.items()}
        self._aspect.setText(names.get(board.aspect, f"{board.aspect:.2f}:1"))
        self._look.setText(LOOKS[board.look])
        for part in (self._export, self.playhead):
            part.setEnabled(bool(board.panels))

    def _update_starts(self) -> None:
        self._starts = self._document.board.starts
        self._show_time()

    def _show_time(self) -> None:
        starts = self._starts
        now = starts[min(self._document.index, len(starts) - 1)] + self._player.seconds
        self.time.setText(f"{running_time(now)} / {running_time(starts[-1])}")
        self.playhead.show_value(round(now * _TICKS_PER_SECOND), round(starts[-1] * _TICKS_PER_SECOND))
