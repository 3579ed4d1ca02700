"""The library's folders."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QToolButton, QVBoxLayout, QWidget

from storyboarder.library.catalogue import Folder
from storyboarder.progress import counted
from storyboarder.ui.librarian import Librarian
from storyboarder.ui.theme import icon, label, tooltip

_REASONS_SHOWN = 12


class LibraryPane(QWidget):
    def __init__(self, librarian: Librarian, add: QAction, rescan: QAction, *board_parts: object):
        super().__init__()
        self.scrub = QAction("Choose Another Frame of the Shot…", self, enabled=False)
        self._librarian = librarian
        self._shown: list[Folder] = []
        self.list = QListWidget()
        self.list.setAccessibleName("Library folders")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setMinimumHeight(50)
        self.remove = QAction(icon("minus"), "Remove Folder from Library", self, enabled=False)
        self.remove.setShortcut(QKeySequence.StandardKey.Delete)
        self.remove.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.remove.triggered.connect(lambda: librarian.remove(self._shown[self.list.currentRow()].path))
        self.list.addActions([self.remove])
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.list.currentRowChanged.connect(lambda row: self.remove.setEnabled(row >= 0))
        self._hint = label("No folders yet. Your pictures are searched where they are, and never changed.", "soft")
        self._hint.setWordWrap(True)
        self._hint.setAlignment(Qt.AlignmentFlag.AlignTop)

        top = QHBoxLayout()
        top.setSpacing(0)
        top.addWidget(label("Folders", "soft"), 1)
        for action in (rescan, self.remove, add):
            button = QToolButton()
            button.setDefaultAction(action)
            top.addWidget(button)
        column = QVBoxLayout(self)
        column.setContentsMargins(12, 2, 12, 8)
        column.addLayout(top)
        column.addWidget(self.list, 1)
        column.addWidget(self._hint, 1)
        self.list.hide()
        librarian.changed.connect(self._refresh)

    def sizeHint(self) -> QSize:
        return QSize(280, 150)

    def _refresh(self) -> None:
        folders, row = self._librarian.folders or [], self.list.currentRow()
        if folders == self._shown:
            return
        self._shown = folders
        self.list.clear()
        for folder in folders:
            state = counted(folder.pictures, "picture") if folder.online else "Offline"
            skipped = f", {len(folder.skipped):,} skipped" if folder.skipped else ""
            glyph = icon("folder-outline" if folder.online else "folder-off-outline")
            item = QListWidgetItem(glyph, f"{folder.path.name or folder.path}\n{state}{skipped}", self.list)
            reasons = [f"Skipped {path.name}: {problem}" for path, problem in folder.skipped[:_REASONS_SHOWN]]
            item.setToolTip(tooltip("\n".join([str(folder.path), *reasons])))
        self.list.setCurrentRow(min(row, len(folders) - 1))
        self.list.setVisible(bool(folders))
        self._hint.setVisible(not folders)
