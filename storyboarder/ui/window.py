"""The main window: puts the views together around one document."""

from functools import partial

from PySide6.QtCore import QMargins, QMimeData, QSize
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow

from storyboarder.ui import drag_data, preferences, theme
from storyboarder.ui.background.tasks import Tasks
from storyboarder.ui.background.thumbnails import Thumbnails
from storyboarder.ui.background.training_process import TrainingProcess
from storyboarder.ui.commands.context import Context
from storyboarder.ui.commands.context_menu import show_context_menu
from storyboarder.ui.commands.menu_bar import MenuBar
from storyboarder.ui.commands.toolbar import Toolbar
from storyboarder.ui.controllers.draft_scheduler import DraftScheduler
from storyboarder.ui.controllers.export_commands import ExportCommands
from storyboarder.ui.controllers.file_commands import FileCommands
from storyboarder.ui.controllers.frame_cache import FrameCache
from storyboarder.ui.controllers.frame_placer import FramePlacer
from storyboarder.ui.controllers.indexing import IndexingController
from storyboarder.ui.controllers.live_preview import LivePreview
from storyboarder.ui.controllers.location_placer import LocationPlacer
from storyboarder.ui.controllers.lock_reporter import LockReporter
from storyboarder.ui.controllers.player import Player
from storyboarder.ui.controllers.scratch_reader import ScratchReader
from storyboarder.ui.controllers.sketch_editor import SketchEditor
from storyboarder.ui.controllers.sound_placer import SoundPlacer
from storyboarder.ui.controllers.stage_editor import StageEditor
from storyboarder.ui.controllers.status import Status
from storyboarder.ui.document import Document
from storyboarder.ui.panes.cast import CastPane
from storyboarder.ui.panes.find_field import FindField
from storyboarder.ui.panes.frame import FramePane
from storyboarder.ui.panes.library.pane import LibraryPane
from storyboarder.ui.panes.overlays import OverlayPane
from storyboarder.ui.panes.parked import ParkedPane
from storyboarder.ui.panes.plan import PlanPane
from storyboarder.ui.panes.shot import ShotPane
from storyboarder.ui.panes.sketch import SketchPane
from storyboarder.ui.panes.sound import SoundPane
from storyboarder.ui.panes.source import SourcePane
from storyboarder.ui.panes.stage import StagePane
from storyboarder.ui.panes.story import StoryEditor
from storyboarder.ui.timeline.pane import TimelinePane
from storyboarder.ui.timeline.sound_drops import SoundDrops
from storyboarder.ui.viewer.toolbox import Toolbox
from storyboarder.ui.viewer.viewer import Viewer
from storyboarder.ui.views.grid import Grid
from storyboarder.ui.views.strip import Strip
from storyboarder.ui.workspace import Panes, Workspace

_TITLE_BAR = QMargins(0, 32, 0, 0)


class Window(QMainWindow):
    """Makes the controllers, the menus and the panes, in that order, and connects them."""

    def __init__(self) -> None:
        super().__init__()
        self._may_close = False
        theme.choose(str(preferences.recall("appearance")))
        self._make_controllers()
        self.menu_bar = MenuBar(self)
        self._make_panes()
        self._bind_commands()
        self._connect()
        self._lay_out()
        self._show_title()
        self.setAcceptDrops(True)
        self.editor.setFocus()

    def _make_controllers(self) -> None:
        self.document = document = Document(self)
        self.tasks = Tasks(self)
        self.indexer = IndexingController(self)
        self.scheduler = DraftScheduler(document, self.indexer, self)
        self.frame_cache = FrameCache(document, self)
        self.player = Player(document, self)
        self.stage_editor = StageEditor(document, self.player, self)
        self.live_preview = LivePreview(document, self.stage_editor, self.frame_cache, self)
        self.thumbnails = Thumbnails(self)
        self.sketch_editor = SketchEditor(document, self.stage_editor, self)
        self.frame_placer = FramePlacer(document, self.tasks, self)
        self.location_placer = LocationPlacer(document, self.tasks, self)
        self.file_commands = FileCommands(document, self.indexer, self.frame_placer, self.tasks, self)
        self.export_commands = ExportCommands(document, self.file_commands.chooser, self.file_commands.operations, self)
        self.sound_placer = SoundPlacer(document, self.file_commands.chooser, self.file_commands.operations, self)
        self.scratch_reader = ScratchReader(document, self)
        self.status = Status(document, self.indexer, self.scheduler, self.file_commands, self.statusBar())

    def _make_panes(self) -> None:
        document, actions, menus = self.document, self.menu_bar.actions, self.menu_bar.menus
        self.editor = StoryEditor(document)
        self.find_field = FindField(self.editor)
        self.viewer = Viewer(document, self.frame_cache, self.sketch_editor, self.stage_editor, self.player)
        self.strip = Strip(document, self.frame_cache, self.frame_placer)
        self.grid = Grid(document, self.frame_cache, self.frame_placer)
        self.timeline = TimelinePane(document, self.frame_cache, self.player, actions["fit"])
        self.toolbar = Toolbar(document, self.player, self.menu_bar)
        self.toolbox = Toolbox(self.viewer, menus["tools"].actions())
        self.source_pane = SourcePane(document, self.scheduler, actions["new_takes"])
        self.cast = CastPane(document, self.thumbnails)
        self.library = LibraryPane(
            self.indexer, actions["add_folder"], actions["rescan"], document, self.frame_placer, self.scheduler
        )
        self.parked = ParkedPane(document, self.frame_cache)
        self.sound_pane = SoundPane(document, self.scratch_reader)
        self.frame_pane = FramePane(document, self.viewer, actions, menus["moves"])
        self.overlay_pane = OverlayPane(document, self.viewer, actions)
        self.sketch_pane = SketchPane(document, self.sketch_editor)
        self.stage_pane = StagePane(document, self.stage_editor, self.thumbnails)
        self.plan = PlanPane(document, self.stage_editor)
        self.shot_pane = ShotPane(document, self.stage_editor)
        for action in (actions["sample"], actions["open"]):
            self.viewer.add_welcome_button(action)
        panes = Panes(
            editor=self.editor,
            find_field=self.find_field,
            source=self.source_pane,
            cast=self.cast,
            library=self.library,
            parked=self.parked,
            sound=self.sound_pane,
            toolbox=self.toolbox,
            viewer=self.viewer,
            frame=self.frame_pane,
            overlays=self.overlay_pane,
            sketch=self.sketch_pane,
            stage=self.stage_pane,
            plan=self.plan,
            shot=self.shot_pane,
            strip=self.strip,
            grid=self.grid,
            timeline=self.timeline,
            status_banner=self.status.banner,
            export_banner=self.export_commands.banner,
        )
        self.workspace = Workspace(panes, document, self.sketch_editor, self.stage_editor)

    def _bind_commands(self) -> None:
        context = Context(
            window=self,
            workspace=self.workspace,
            document=self.document,
            scheduler=self.scheduler,
            indexer=self.indexer,
            frame_cache=self.frame_cache,
            frame_placer=self.frame_placer,
            location_placer=self.location_placer,
            sketch_editor=self.sketch_editor,
            stage_editor=self.stage_editor,
            player=self.player,
            sound_placer=self.sound_placer,
            scratch_reader=self.scratch_reader,
            file_commands=self.file_commands,
            export_commands=self.export_commands,
        )
        self.menu_bar.bind(context)
        for view in (self.strip, self.grid, self.timeline.view):
            view.menu_requested.connect(partial(show_context_menu, self.menu_bar, context))

    def _connect(self) -> None:
        for view in (self.strip, self.grid, self.timeline.view):
            view.panels_shown.connect(self.scheduler.prioritise)
        self.document.changed.connect(self._show_title)
        self.file_commands.changed.connect(self._show_title)
        self.scheduler.changed.connect(self._show_drafting)
        for pane in (self.sketch_pane, self.stage_pane):
            self.cast.cast_changed.connect(pane.set_cast)
        self.indexer.changed.connect(self.frame_cache.forget_missing)
        self.indexer.first_folder_added.connect(lambda: self.workspace.sidebar.setCurrentWidget(self.library))
        self.editor.media_received.connect(self._receive)
        self.editor.told.connect(self.status.tell)
        self.document.refused.connect(self.status.fail)
        self.frame_cache.failed.connect(self.status.fail)
        self.tasks.failed.connect(self.status.fail)
        self.frame_placer.told.connect(self.status.tell)
        self.frame_placer.covered.connect(self.location_placer.offer)
        self.frame_placer.restaged.connect(self.stage_editor.edit)
        self.location_placer.told.connect(self.status.tell)
        self.frame_placer.chosen.connect(LockReporter(self.document, self.status, self).follow)
        self.file_commands.told.connect(self.status.tell)
        self.player.clock.told.connect(self.status.tell)
        self.scratch_reader.told.connect(self.status.tell)
        self.frame_placer.sounds_dropped.connect(self.sound_placer.import_files)
        self.sound_placer.placed.connect(self.sound_pane.reveal)
        self.timeline.editor.clip_picked.connect(self.sound_pane.pick)
        SoundDrops(self.timeline.view, self.sound_placer)

    def _lay_out(self) -> None:
        self.setCentralWidget(self.workspace)
        self.addToolBar(self.toolbar)
        self.resize(self.screen().availableSize().shrunkBy(_TITLE_BAR).boundedTo(QSize(1560, 920)))
        preferences.recall_layout(self)

    def _show_title(self) -> None:
        self.setWindowTitle(f"{self.document.title}[*] – Storyboarder")
        self.setWindowModified(self.file_commands.is_modified)

    def _show_drafting(self) -> None:
        for view in (self.strip, self.grid, self.viewer):
            view.set_drafting(self.scheduler.is_drafting)

    def _receive(self, data: QMimeData) -> None:
        """Pictures and sounds go on the selected panel, folders into the library, and any other file is opened."""
        paths = drag_data.files_in(data)
        if self.document.panel and self.viewer.tool_name == "overlay" and (graphics := drag_data.picture_files(data)):
            self.viewer.overlay_editor.add_graphic(graphics[0], self.file_commands.operations)
        elif drag_data.suits_a_panel(data):
            self.frame_placer.drop(self.document.index, data)
        elif folders := [path for path in paths if path.is_dir()]:
            for folder in folders:
                self.indexer.add(folder)
        elif paths:
            self.file_commands.open(paths[0])

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if drag_data.has_pictures(event.mimeData()) or drag_data.files_in(event.mimeData()):
            drag_data.accept(event)

    def dropEvent(self, event: QDropEvent) -> None:
        drag_data.accept(event)
        self._receive(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.export_commands.is_busy and not self._may_close:
            event.ignore()
            self.export_commands.then_close(self.close)
            return
        if self._may_close or not (self.file_commands.is_modified or self.tasks.pending):
            preferences.remember_layout(self)
            self.stop_work()
            return
        event.ignore()
        # Queued behind any save under way, so that it finishes first.
        self.tasks.run(lambda: None, lambda _: self.file_commands.when_safe(self.close_unasked))

    def close_unasked(self) -> None:
        self._may_close = True
        self.close()

    def stop_work(self) -> None:
        self.player.close()
        self.scratch_reader.close()
        self.export_commands.close()
        for training in self.findChildren(TrainingProcess):
            training.close()
        for drawer in (self.stage_editor, self.live_preview, self.thumbnails, self.timeline.view.waveforms):
            drawer.close()
        for part in (self.file_commands, self.library, self.scheduler, self.indexer, self.frame_cache, self.tasks):
            part.close()
