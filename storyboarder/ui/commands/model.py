"""Commands and menus as data. `menu_bar` makes Qt's actions and menus from them."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from PySide6.QtGui import QAction, QKeySequence

from storyboarder.ui.commands.context import Context

Condition = Callable[[Context], object]  # It holds if it returns anything true.
# Where the focus must be for a command's keys to work. A plain letter must not work in the window, or nobody could
# type it. "panels" is the strip, the grid and the timeline, and "pictures" is those and the viewer.
KeyScope = Literal["window", "panels", "pictures"]


@dataclass(frozen=True)
class Command:
    """One line of a menu: what it is called, what it does and when it applies."""

    text: str  # With & before its access key.
    run: Callable[[Context], object]
    keys: QKeySequence.StandardKey | str = ""  # Several are separated by "; ".
    _: KW_ONLY
    when: Condition | None = None  # It is greyed out unless this holds.
    checked: Condition | None = None  # It has a tick while this holds.
    scope: KeyScope = "window"
    id: str = ""  # For a command that a button also shows: its key in `MenuBar.actions`.
    icon: str = ""  # These three are for such a button. The icon is a name for `theme.icon`.
    button_text: str = ""
    tooltip: str = ""
    current_text: Callable[[Context], str] | None = None  # These two are for a command whose label changes.
    current_icon: Callable[[Context], str] | None = None


@dataclass(frozen=True)
class SharedAction:
    """A line for an action or a submenu that a pane or a controller owns and keeps up to date."""

    find: Callable[[Context], QAction]


@dataclass(frozen=True)
class Separator:
    """A rule between groups of commands."""


@dataclass(frozen=True)
class Menu:
    """A menu of the bar, or a submenu."""

    title: str
    items: Sequence["Command | Menu | SharedAction | Separator"]
    _: KW_ONLY
    when: Condition | None = None  # All its commands need this, and their own conditions are asked only if it holds.
    id: str = ""  # For a menu that is also shown elsewhere: its key in `MenuBar.menus`.
