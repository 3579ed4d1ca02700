"""Makes Qt's actions and menus from the commands, and keeps their states up to date."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from storyboarder.ui import theme
from storyboarder.ui.commands import (
    board_menu,
    edit_menu,
    file_menu,
    frame_menu,
    help_menu,
    library_menu,
    panel_menu,
    sound_menu,
    view_menu,
)
from storyboarder.ui.commands.context import Context
from storyboarder.ui.commands.model import Command, KeyScope, Menu, Separator, SharedAction

MENUS = (
    file_menu.MENU,
    edit_menu.MENU,
    board_menu.MENU,
    panel_menu.MENU,
    frame_menu.MENU,
    sound_menu.MENU,
    view_menu.MENU,
    library_menu.MENU,
    help_menu.MENU,
)


@dataclass(frozen=True)
class _Line:
    """A command or a shared action, with the action that stands for it and the menus that it is in, outermost first."""

    item: Command | SharedAction
    action: QAction
    parents: tuple[Menu, ...]
    menu: QMenu


class MenuBar(QObject):
    """Fills a window's menu bar in two steps.

    The actions are made first, so that panes can put them on buttons. Once the panes exist too, `bind` gives the
    commands their context.
    """

    def __init__(self, window: QMainWindow):
        super().__init__(window)
        self.actions: dict[str, QAction] = {}  # By the id of the command.
        self.menus: dict[str, QMenu] = {}  # By the id of the menu.
        self._lines: list[_Line] = []
        self._context: Context  # `bind` sets it.
        for menu in MENUS:
            window.menuBar().addMenu(self._build(menu, (), window))

    def bind(self, context: Context) -> None:
        self._context = context
        for line in self._lines:
            if isinstance(line.item, SharedAction):
                line.menu.insertAction(line.action, line.item.find(context))
                line.menu.removeAction(line.action)
                continue
            line.action.triggered.connect(partial(self._run, line.item))
            for widget in _widgets_in(line.item.scope, context):
                line.action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
                widget.addAction(line.action)
        document = context.document
        for signal in (document.settled, document.selected, document.previewed, context.player.changed):
            signal.connect(self._refresh)
        context.scratch_reader.changed.connect(self._refresh)
        context.workspace.view_changed.connect(self._refresh)
        context.panes.viewer.tool_changed.connect(self._refresh)
        self._refresh()

    def _build(self, menu: Menu, parents: tuple[Menu, ...], owner: QWidget) -> QMenu:
        built, parents = QMenu(menu.title, owner), (*parents, menu)
        if menu.id:
            self.menus[menu.id] = built
        for item in menu.items:
            match item:
                case Separator():
                    built.addSeparator()
                case Menu():
                    built.addMenu(self._build(item, parents, built))
                case SharedAction():
                    placeholder = built.addSeparator()  # `bind` replaces it.
                    self._lines.append(_Line(item, placeholder, parents, built))
                case Command():
                    built.addAction(action := _new_action(item, built))
                    self._lines.append(_Line(item, action, parents, built))
                    if item.id:
                        self.actions[item.id] = action
        return built

    def _run(self, command: Command, *_: object) -> None:
        command.run(self._context)
        self._refresh()  # Qt has toggled the tick, even if the command changed nothing.

    def _refresh(self) -> None:
        context = self._context
        for line in self._lines:
            command, action = line.item, line.action
            if not isinstance(command, Command):
                continue
            applies = all(menu.when(context) for menu in line.parents if menu.when)
            action.setEnabled(applies and (command.when is None or bool(command.when(context))))
            if command.checked:
                action.setChecked(applies and bool(command.checked(context)))
            if command.current_text:
                action.setText(command.current_text(context))
            if command.current_icon:
                action.setIcon(theme.icon(command.current_icon(context), "text"))


def _new_action(command: Command, menu: QMenu) -> QAction:
    action = QAction(command.text, menu, checkable=command.checked is not None, iconVisibleInMenu=False)
    keys = command.keys
    action.setShortcuts(QKeySequence.listFromString(keys) if isinstance(keys, str) else QKeySequence.keyBindings(keys))
    if command.tooltip:
        action.setToolTip(command.tooltip)
    elif shortcut := action.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
        action.setToolTip(f"{action.iconText()} ({shortcut})")
    if command.button_text:
        action.setIconText(command.button_text)
    if command.icon:
        action.setIcon(theme.icon(command.icon))
    return action


def _widgets_in(scope: KeyScope, context: Context) -> Iterator[QWidget]:
    """Yields none for the whole window, which is Qt's default."""
    panes = context.panes
    if scope != "window":
        yield from (panes.strip, panes.grid, panes.timeline.view)
    if scope == "pictures":
        yield panes.viewer
