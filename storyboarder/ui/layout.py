"""Boxes and splitters for arranging the window, and the memory of how the user left them."""

from collections.abc import Collection
from contextlib import suppress

from PySide6.QtCore import QByteArray, QSettings, Qt
from PySide6.QtWidgets import QHBoxLayout, QSplitter, QTabWidget, QVBoxLayout, QWidget

from storyboarder.errors import StoryboarderError
from storyboarder.paths import home


def recall(key: str) -> object:
    with suppress(StoryboarderError):  # with no home folder, the window opens as new
        return _settings().value(key)
    return None


def remember(key: str, value: object) -> None:
    with suppress(StoryboarderError):
        _settings().setValue(key, value)


def recall_layout(window: QWidget) -> None:
    if isinstance(geometry := recall("geometry"), QByteArray):
        window.restoreGeometry(geometry)
    for splitter in window.findChildren(QSplitter):
        if isinstance(state := recall(f"splitters/{splitter.objectName()}"), QByteArray):
            splitter.restoreState(state)


def remember_layout(window: QWidget) -> None:
    remember("geometry", window.saveGeometry())
    for splitter in window.findChildren(QSplitter):
        if splitter.objectName():
            remember(f"splitters/{splitter.objectName()}", splitter.saveState())


def stacked(top: QWidget, rest: QWidget, *below: QWidget, margin: int = 0) -> QWidget:
    box = QWidget()
    column = QVBoxLayout(box)
    column.setContentsMargins(margin, margin * 5 // 6, margin, margin)
    column.setSpacing(margin * 2 // 3)
    for widget in (top, rest, *below):
        column.addWidget(widget, int(widget is rest))
    return box


def beside(*widgets: QWidget, fixed: Collection[QWidget] = ()) -> QWidget:
    box = QWidget()
    row = QHBoxLayout(box)
    row.setContentsMargins(0, 0, 0, 0)
    row.setSpacing(0)
    for widget in widgets:
        row.addWidget(widget, int(widget not in fixed))
    return box


def split(name: str, direction: Qt.Orientation, sizes: dict[QWidget, int], stretching: int | None) -> QSplitter:
    splitter = QSplitter(direction, childrenCollapsible=False, handleWidth=1)
    splitter.setObjectName(name)
    for widget in sizes:
        splitter.addWidget(widget)
    splitter.setSizes(list(sizes.values()))
    if stretching is not None:
        splitter.setStretchFactor(stretching, 1)
    return splitter


def tabbed(name: str, panes: dict[str, QWidget]) -> QTabWidget:
    tabs = QTabWidget(documentMode=True)
    tabs.tabBar().setDrawBase(False)
    tabs.tabBar().setAccessibleName(name)
    for title, pane in panes.items():
        tabs.addTab(pane, title)
    return tabs


def _settings() -> QSettings:
    return QSettings(str(home() / "window.ini"), QSettings.Format.IniFormat)
