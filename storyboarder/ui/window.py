"""The main window: puts the views together around one document."""

from PySide6.QtCore import QMargins, QMimeData, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QHBoxLayout, QMainWindow, QSplitter, QTabWidget, QVBoxLayout, QWidget

from storyboarder.ui import transfer
from storyboarder.ui.cast_pane import CastPane
from storyboarder.ui.commands import Commands
from storyboarder.ui.document import Document
from storyboarder.ui.editor import StoryEditor
from storyboarder.ui.filing import Filing
from storyboarder.ui.follower import Follower
from storyboarder.ui.frame_cache import FrameCache
from storyboarder.ui.frame_pane import FramePane
from storyboarder.ui.inspector import Inspector
from storyboarder.ui.librarian import Librarian
from storyboarder.ui.library_pane import LibraryPane
from storyboarder.ui.sketch_pane import SketchPane
from storyboarder.ui.source_pane import SourcePane
from storyboarder.ui.stage_hand import StageHand
from storyboarder.ui.status import Status
from storyboarder.ui.strip import Strip
from storyboarder.ui.tasks import Tasks
from storyboarder.ui.theme import label
from storyboarder.ui.viewer import Viewer

_TITLE_BAR = QMargins(0, 32, 0, 0)


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.document = Document(self)
        self.tasks = Tasks(self)
        self.librarian = Librarian(self)
        self.follower = Follower(self.document, self.librarian, self)
        self.frames = FrameCache(self.document, self)
        self.placer = transfer.Placer(self.document, self.tasks, self)
        self.filing = Filing(self.document, self.librarian, self.placer, self.tasks, self)
        self.status = Status(self.document, self.librarian, self.follower, self.filing, self.statusBar())
        self.commands = Commands(self)

        self.editor = StoryEditor(self.document)
        self.library = LibraryPane(
            self.librarian, self.commands.add_folder, self.commands.rescan, self.document, self.placer, self.follower
        )
        self.commands.panel_menu.addAction(self.library.scrub)
        self.sources = SourcePane(self.document, self.follower, self.commands.new_takes)
        self.frame_pane = FramePane(self.document, self.commands.more_like, self.commands.back_to_words)
        self.cast = CastPane(self.document)
        self.hand = StageHand(self.document, self)
        self.sketch_pane = SketchPane(self.document, self.hand)
        self.viewer = Viewer(self.document, self.frames, self.hand, [self.commands.sample, self.commands.open])
        self.inspector = Inspector(self.document)
        self.strip = Strip(self.document, self.frames, self.placer)
        self._lay_out()

        self.document.changed.connect(self._refresh)
        self.follower.changed.connect(lambda: self.strip.set_seeking(self.follower.is_seeking))
        self.librarian.changed.connect(self.frames.forget_missing)
        self.librarian.founded.connect(lambda: self.tabs.setCurrentWidget(self.library))
        self.strip.menu_requested.connect(self.commands.pop_up)
        self.editor.brought.connect(self._take_in)
        self.document.refused.connect(self.status.fail)
        self.tasks.failed.connect(self.status.fail)
        self.placer.told.connect(self.status.tell)
        self.filing.told.connect(self.status.tell)
        self.hand.changed.connect(self._show_sketch_pane)
        self._may_close = False
        self._refresh()
        self._show_sketch_pane()
        self.setAcceptDrops(True)
        self.editor.setFocus()

    def switch_focus(self) -> None:
        (self.strip if self.editor.hasFocus() else self.editor).setFocus()

    def _lay_out(self) -> None:
        story = _stacked(label("STORY", "heading"), self.editor, self.sources, margin=12)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setDrawBase(False)
        self.tabs.addTab(self.cast, "CAST")
        self.tabs.addTab(self.library, "LIBRARY")
        self.tabs.setCurrentWidget(self.library if self.document.board.source == "library" else self.cast)
        left = _split(Qt.Orientation.Vertical, story, self.tabs, sizes=(470, 190), stretching=0)
        self.details = QTabWidget(documentMode=True)
        self.details.tabBar().setDrawBase(False)
        self.details.setFixedWidth(232)
        self.details.addTab(self.frame_pane, "FRAME")
        self.details.addTab(self.sketch_pane, "SKETCH")
        stage = _beside(self.viewer, self.details)
        above = _split(Qt.Orientation.Horizontal, stage, self.inspector, sizes=(870, 200), stretching=0)
        pictures = _split(
            Qt.Orientation.Vertical, _stacked(self.status.banner, above), self.strip, sizes=(310, 356), stretching=None
        )
        self.setCentralWidget(_split(Qt.Orientation.Horizontal, left, pictures, sizes=(296, 1070), stretching=1))
        self.setTabOrder(self.editor, self.strip)
        self.resize(self.screen().availableSize().shrunkBy(_TITLE_BAR).boundedTo(QSize(1560, 920)))

    def _refresh(self) -> None:
        self.setWindowTitle(f"{self.document.title}[*] – Storyboarder")
        self.setWindowModified(self.document.is_modified)

    def _show_sketch_pane(self) -> None:
        self.details.setTabVisible(1, self.hand.sketch is not None)
        if self.hand.actor:
            self.details.setCurrentWidget(self.sketch_pane)

    def _take_in(self, data: QMimeData) -> None:
        """Pictures go on the selected panel, folders into the library, and any other file is opened."""
        paths = transfer.files_in(data)
        if transfer.has_pictures(data):
            self.placer.drop(self.document.place, data)
        elif folders := [path for path in paths if path.is_dir()]:
            for folder in folders:
                self.librarian.add(folder)
        elif paths:
            self.filing.open(paths[0])

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if transfer.has_pictures(event.mimeData()) or transfer.files_in(event.mimeData()):
            transfer.accept(event)

    def dropEvent(self, event: QDropEvent) -> None:
        transfer.accept(event)
        self._take_in(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._may_close or not (self.document.is_modified or self.tasks.pending):
            self.stop_work()
            return
        event.ignore()
        # Queued behind any save or export under way, so that it finishes first.
        self.tasks.run(lambda: None, lambda _: self.filing.when_safe(self.close_unasked))

    def close_unasked(self) -> None:
        self._may_close = True
        self.close()

    def stop_work(self) -> None:
        for part in (self.library, self.follower, self.librarian, self.frames, self.tasks):
            part.close()


def _stacked(top: QWidget, rest: QWidget, *below: QWidget, margin: int = 0) -> QWidget:
    box = QWidget()
    column = QVBoxLayout(box)
    column.setContentsMargins(margin, margin * 5 // 6, margin, margin)
    column.setSpacing(margin * 2 // 3)
    column.addWidget(top)
    column.addWidget(rest, 1)
    for widget in below:
        column.addWidget(widget)
    return box


def _beside(left: QWidget, right: QWidget) -> QWidget:
    box = QWidget()
    row = QHBoxLayout(box)
    row.setContentsMargins(0, 0, 0, 0)
    row.setSpacing(0)
    row.addWidget(left, 1)
    row.addWidget(right, 1)
    return box


def _split(
    direction: Qt.Orientation, first: QWidget, second: QWidget, sizes: tuple[int, int], stretching: int | None
) -> QSplitter:
    splitter = QSplitter(direction, childrenCollapsible=False, handleWidth=1)
    splitter.addWidget(first)
    splitter.addWidget(second)
    splitter.setSizes(list(sizes))
    if stretching is not None:
        splitter.setStretchFactor(stretching, 1)
    return splitter
