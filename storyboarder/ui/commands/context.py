"""All that a command may use."""

from dataclasses import dataclass

from PySide6.QtWidgets import QWidget

from storyboarder.board.model import Board
from storyboarder.board.panel import Panel
from storyboarder.ui.controllers.draft_scheduler import DraftScheduler
from storyboarder.ui.controllers.export_commands import ExportCommands
from storyboarder.ui.controllers.file_commands import FileCommands
from storyboarder.ui.controllers.frame_cache import FrameCache
from storyboarder.ui.controllers.frame_placer import FramePlacer
from storyboarder.ui.controllers.indexing import IndexingController
from storyboarder.ui.controllers.location_placer import LocationPlacer
from storyboarder.ui.controllers.player import Player
from storyboarder.ui.controllers.scratch_reader import ScratchReader
from storyboarder.ui.controllers.sketch_editor import SketchEditor
from storyboarder.ui.controllers.sound_placer import SoundPlacer
from storyboarder.ui.controllers.stage_editor import StageEditor
from storyboarder.ui.document import Document
from storyboarder.ui.workspace import Panes, Workspace


@dataclass(frozen=True, kw_only=True)
class Context:
    """The controllers and views that commands act on. Each function of a `Command` is given it."""

    window: QWidget  # To close, and to be the parent of dialogs.
    workspace: Workspace
    document: Document
    scheduler: DraftScheduler
    indexer: IndexingController
    frame_cache: FrameCache
    frame_placer: FramePlacer
    location_placer: LocationPlacer
    sketch_editor: SketchEditor
    stage_editor: StageEditor
    player: Player
    sound_placer: SoundPlacer
    scratch_reader: ScratchReader
    file_commands: FileCommands
    export_commands: ExportCommands

    @property
    def panes(self) -> Panes:
        return self.workspace.panes

    @property
    def board(self) -> Board:
        return self.document.board

    @property
    def panel(self) -> Panel:
        """The current one. Only for commands that apply while the board has panels."""
        return self.board.panels[self.document.index]


def has_panels(context: Context) -> bool:
    return bool(context.board.panels)
