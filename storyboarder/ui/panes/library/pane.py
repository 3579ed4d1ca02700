"""The Library pane: browse and search the user's pictures, and put them on the board."""

import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QImage, QShowEvent
from PySide6.QtWidgets import QDialog, QHBoxLayout, QLineEdit, QMenu, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from storyboarder.board.frame import Picture
from storyboarder.drafting import library_search
from storyboarder.drafting.library_search import Example
from storyboarder.errors import StoryboarderError
from storyboarder.library.catalogue import Folder, Ids, open_catalogue
from storyboarder.library.copies import as_jpeg, import_picture, pixels
from storyboarder.library.database import retry_if_rebuilt
from storyboarder.library.listing import Listing
from storyboarder.library.tags import TagFilter
from storyboarder.painting.pixels import as_png
from storyboarder.storage.media import MediaStore
from storyboarder.ui import drag_data
from storyboarder.ui.background.tasks import Tasks
from storyboarder.ui.controllers.draft_scheduler import DraftScheduler
from storyboarder.ui.controllers.frame_placer import FramePlacer
from storyboarder.ui.controllers.indexing import IndexingController
from storyboarder.ui.document import Document
from storyboarder.ui.panes.library.filters import FilterMenu
from storyboarder.ui.panes.library.folders import LimitMenu, SkippedFiles, folder_labels
from storyboarder.ui.panes.library.grid import LibraryGrid
from storyboarder.ui.panes.library.scrubber import Scrubber
from storyboarder.ui.theme import icon, label, tooltip
from storyboarder.ui.widgets.choice import Choice

_DEBOUNCE_MS = 250  # How long typing must pause before a search.
_RELIST_SHARE = 0.05  # At most this share of the time goes on listing a library that is growing.
_PROMPT = "Search, or drop a picture here"
_NO_FOLDERS = "No folders yet. Your photos and clips are searched where they are, and never changed."


class LibraryPane(QWidget):
    """Has the folder list, the search field and the thumbnails, and runs the searches."""

    def __init__(
        self,
        indexer: IndexingController,
        add: QAction,
        rescan: QAction,
        document: Document,
        frame_placer: FramePlacer,
        scheduler: DraftScheduler,
    ):
        super().__init__()
        self._indexer, self._document, self._frame_placer, self._scheduler = indexer, document, frame_placer, scheduler
        self._folder: Path | None = None  # None stands for all.
        self._example: Example | None = None
        self._labels: dict[Path, str] = {}
        self._listed: object = None  # The library's state when it was last listed.
        self._shown: object = None  # The folder, query and filter that the grid shows.
        self._tasks = Tasks(self)
        self._debounce = QTimer(self, singleShot=True, interval=_DEBOUNCE_MS)
        self._relist = QTimer(self, singleShot=True)

        self.search = QLineEdit(placeholderText=_PROMPT, clearButtonEnabled=True)
        self.search.setAcceptDrops(False)  # The pane takes drops, as pictures to search by.
        self.search.setAccessibleName("Search the library")
        self.folders = Choice("Library folder", {}, self.show_folder)
        self.filters = FilterMenu(self)
        self.limits = LimitMenu(document, self)
        self.grid = LibraryGrid()
        self.note = label("", "soft")
        self.note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

        self.scrub = self._action("Choose Another Frame of the Shot…", self._scrub_panel)
        self.remove = self._action("Remove Folder from Library", self._remove_folder)
        self.skipped = self._action("Skipped Files…", lambda: self._open(SkippedFiles(self._skipped_files(), self)))
        self.use = self._action("Use on the Selected Panel", lambda: self._use_picture(self.grid.current))
        self.similar = self._action("Find Similar Pictures", lambda: self.search_by(self.grid.current))
        self._scrub_tile = self._action("Use Another Frame of the Shot…", lambda: self._scrub(self.grid.current))
        self._show_its_folder = self._action("Show Its Folder", self._show_folder_of_tile)
        self._lay_out(add, rescan)

        self.search.textChanged.connect(self._typed)
        self.search.returnPressed.connect(self._search)
        self.filters.changed.connect(self._search)
        self.filters.changed.connect(self._board_changed)
        self._debounce.timeout.connect(self._search)
        self._relist.timeout.connect(self._library_changed)
        self.grid.chosen.connect(self.use.trigger)
        self.grid.customContextMenuRequested.connect(self._pop_up)
        for tasks in (self._tasks, self.grid.tiles.tasks):
            tasks.failed.connect(document.refused)
        indexer.changed.connect(self._library_changed)
        document.changed.connect(self._board_changed)
        document.selected.connect(self._board_changed)
        self.setAcceptDrops(True)
        self.setFocusProxy(self.search)
        self._board_changed()

    def show_folder(self, folder: Path | None) -> None:
        self._folder = self.limits.folder = folder
        self._fill_folder_list()
        self._search()

    def search_by(self, source: Picture | Path | QImage | None) -> None:
        if source is not None:
            self._tasks.run(partial(_example, source, self._document.media), self._search_by_example)

    def _action(self, text: str, act: Callable[[], object]) -> QAction:
        action = QAction(text, self)
        action.triggered.connect(lambda: act())
        return action

    def _lay_out(self, add: QAction, rescan: QAction) -> None:
        more = QMenu(self)
        more.addActions([rescan, self.skipped, self.remove])
        add_button = QToolButton()
        add_button.setDefaultAction(add)
        add_button.setAccessibleName("Add a folder")
        top = QHBoxLayout()
        top.setSpacing(0)
        top.addWidget(self.folders, 1)
        top.addSpacing(4)
        top.addWidget(_menu_button("filter-outline", "Limit the board or a scene to this folder", self.limits))
        top.addWidget(add_button)
        top.addWidget(_menu_button("dots-horizontal", "More library commands", more))
        finding = QHBoxLayout()
        finding.addWidget(self.search, 1)
        finding.addWidget(_menu_button("tune-variant", "Filter by shot size, faces, place and time", self.filters))
        self.grid.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        column = QVBoxLayout(self)
        column.setContentsMargins(12, 6, 8, 6)
        column.setSpacing(4)
        column.addLayout(top)
        column.addLayout(finding)
        column.addWidget(self.grid, 1)
        column.addWidget(self.note)

    # What the grid shows

    @property
    def _query(self) -> str | Example:
        return self._example or self.search.text().strip()

    @property
    def _asked(self) -> tuple[Path | None, str | Example, TagFilter]:
        return self._folder, self._query, self.filters.wanted

    def _typed(self) -> None:
        self._example = None
        self._debounce.start()

    def _search_by_example(self, example: Example) -> None:
        self.search.setText(f"Like {Path(example.picture.path or 'the picture').name}")
        self.search.selectAll()  # Typing replaces it.
        self._example = example
        self._search()

    def _library_changed(self) -> None:
        folders = self._indexer.folders
        too_soon = self._relist.isActive() and self._indexer.is_busy
        if folders is None or folders == self._listed or too_soon or not self.isVisible():
            return
        self._listed, started = folders, time.monotonic()

        def show_labels(labels: dict[Path, str]) -> None:
            self._relist.start(round(1000 * (time.monotonic() - started) / _RELIST_SHARE))
            self._labels = labels
            roots = [folder.path for folder in folders]
            if self._folder and not any(self._folder.is_relative_to(root) for root in roots):
                self._folder = self.limits.folder = None
            self._fill_folder_list()
            if not (
                (self._query or self.filters.wanted) and self._indexer.is_busy
            ):  # Results hold still while indexing.
                self._search()

        self._tasks.run(partial(_labels, folders), show_labels)

    def _fill_folder_list(self) -> None:
        folders = self._indexer.folders or []
        if not self.folders.view().isVisible():
            options: dict[Path | None, str] = {None: f"All folders  ({self._indexer.pictures:,})"}
            options.update(self._labels.items())
            if self._folder:  # It may be too deep to have been listed.
                options.setdefault(self._folder, self._folder.name)
            self.folders.set_options(options)
            self.folders.show_value(self._folder)
        self.folders.setToolTip(tooltip(str(self._folder or "")))
        self.search.setEnabled(bool(folders))
        self.filters.setEnabled(bool(folders))
        self.remove.setEnabled(self._removable() is not None)
        skipped = len(self._skipped_files())
        self.skipped.setText(f"Skipped Files ({skipped:,})…")
        self.skipped.setEnabled(bool(skipped))
        self._board_changed()

    def _search(self) -> None:
        self._debounce.stop()
        asked, known = self._asked, self._indexer.folders or []
        folders = [self._folder] if self._folder else [folder.path for folder in known if folder.online]
        offline = [folder for folder in known if not folder.online and self._folder in {None, folder.path}]
        hint = "No pictures like that here." if self.filters.wanted else "No pictures here yet."
        if offline:
            hint = "Plug the drive in to search these pictures."

        def show(listing: Listing) -> None:
            if asked == self._asked:
                self.grid.show_listing(listing, hint if known else _NO_FOLDERS, from_the_top=asked != self._shown)
                self._shown = asked

        def list_these(ids: Ids | None) -> None:
            self._tasks.run(partial(_listing, folders, ids), show)

        query = self._query if self._indexer.has_model else ""
        if known and (query or self.filters.wanted):
            self._scheduler.run_first(library_search.search, query, self._folder, self.filters.wanted, done=list_these)
        else:
            list_these(None)

    def _skipped_files(self) -> list[tuple[Path, str]]:
        return [file for folder in self._indexer.folders or () for file in folder.skipped]

    def _removable(self) -> Path | None:
        roots = [folder.path for folder in self._indexer.folders or ()]
        return self._folder if self._folder in roots else roots[0] if len(roots) == 1 and not self._folder else None

    # What the user does with it

    def _board_changed(self) -> None:
        frame = self._document.entry.panel.frame.background if self._document.entry else None
        self.scrub.setEnabled(isinstance(frame, Picture) and frame.timecode is not None)
        self.use.setEnabled(self._document.entry is not None)
        skipped = sum(len(folder.skipped) for folder in self._indexer.folders or ())
        parts = [self.filters.summary, self.limits.summary, f"{skipped:,} skipped" if skipped else ""]
        self.note.setText("  ·  ".join(filter(None, parts)))
        self.note.setVisible(any(parts))

    def _pop_up(self, point: QPoint) -> None:
        if picture := self.grid.current:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            self._scrub_tile.setVisible(picture.timecode is not None and self.use.isEnabled())
            menu.addActions([self.use, self._scrub_tile, self.similar, self._show_its_folder])
            menu.popup(self.grid.viewport().mapToGlobal(point))

    def _use_picture(self, picture: Picture | None) -> None:
        if picture and self._document.entry:
            self._frame_placer.choose(self._document.index, picture)

    def _scrub_panel(self) -> None:
        if self._document.entry and isinstance(frame := self._document.entry.panel.frame.background, Picture):
            self._scrub(frame)

    def _scrub(self, picture: Picture | None) -> None:
        if picture:
            scrubber = Scrubber(picture, self.window())
            scrubber.accepted.connect(lambda: self._use_picture(scrubber.picture))
            self._open(scrubber)

    def _open(self, dialog: QDialog) -> None:
        dialog.finished.connect(dialog.deleteLater)
        dialog.open()

    def _show_folder_of_tile(self) -> None:
        if (picture := self.grid.current) and picture.path:
            self.search.clear()
            self.show_folder(Path(picture.path).parent)

    def _remove_folder(self) -> None:
        if folder := self._removable():
            self._indexer.remove(folder)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self._indexer.folders and drag_data.has_pictures(event.mimeData()):  # The window takes folders.
            drag_data.accept(event)

    def dropEvent(self, event: QDropEvent) -> None:
        data = event.mimeData()
        if event.source() is self.grid and not self.search.geometry().contains(event.position().toPoint()):
            return  # The user has given up a drag from the grid.
        drag_data.accept(event)
        if frame := drag_data.background_in(data):
            self.search_by(frame if isinstance(frame, Picture) else None)
        else:
            self.search_by(next(iter(drag_data.files_in(data)), None) or QImage(data.imageData()))

    def showEvent(self, event: QShowEvent) -> None:
        self._library_changed()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._debounce.stop()
        self._relist.stop()
        self._tasks.close()
        self.grid.tiles.tasks.close()


def _menu_button(glyph: str, name: str, menu: QMenu) -> QToolButton:
    button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
    button.setIcon(icon(glyph))
    button.setToolTip(name)
    button.setAccessibleName(name)
    button.setMenu(menu)
    return button


@retry_if_rebuilt
def _labels(folders: Sequence[Folder]) -> dict[Path, str]:
    with open_catalogue() as catalogue:
        return folder_labels(catalogue, folders)


@retry_if_rebuilt
def _listing(folders: Sequence[Path], ids: Ids | None) -> Listing:
    """Lists the pictures with these ids, or with None all those in the folders."""
    with open_catalogue() as catalogue:
        return Listing(catalogue.ids(folders) if ids is None else ids, folders)


def _example(source: Picture | Path | QImage, media: MediaStore) -> Example:
    if not isinstance(source, Picture):
        media = MediaStore()  # It is no part of the board.
        source = import_picture(as_png(source) if isinstance(source, QImage) else source, media)
    if (found := pixels(source, media, 1024)) is None:
        raise StoryboarderError("That picture is out of reach; plug its drive in and try again.")
    return Example(source, as_jpeg(found))
