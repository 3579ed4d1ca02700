"""The area under the toolbar: how the panes are arranged, and which of them are showing."""

from dataclasses import dataclass

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QStackedWidget, QVBoxLayout, QWidget

from storyboarder.board.source_info import source_named
from storyboarder.ui import preferences, theme
from storyboarder.ui.controllers.sketch_editor import SketchEditor
from storyboarder.ui.controllers.stage_editor import StageEditor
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
from storyboarder.ui.viewer.toolbox import Toolbox
from storyboarder.ui.viewer.viewer import Viewer
from storyboarder.ui.views.grid import Grid
from storyboarder.ui.views.strip import Strip
from storyboarder.ui.widgets.banner import Banner
from storyboarder.ui.widgets.layout import beside, show_tab, split, stacked, tabbed

_TALL_SIDEBAR = 340  # In pixels: room for a search and a few rows of its results, or for a clip's settings.


@dataclass(frozen=True, kw_only=True)
class Panes:
    """The widgets that the workspace arranges."""

    editor: StoryEditor
    find_field: FindField
    source: SourcePane
    cast: CastPane
    library: LibraryPane
    parked: ParkedPane
    sound: SoundPane
    toolbox: Toolbox
    viewer: Viewer
    frame: FramePane
    overlays: OverlayPane
    sketch: SketchPane
    stage: StagePane
    plan: PlanPane
    shot: ShotPane
    strip: Strip
    grid: Grid
    timeline: TimelinePane
    status_banner: Banner
    export_banner: Banner


class Workspace(QWidget):
    """Has the story and the sidebar on the left. On the right is the viewer over a strip or a timeline, or a grid."""

    view_changed = Signal()  # The strip, the grid, the timeline or the floor plan was asked for or dismissed.

    def __init__(self, panes: Panes, document: Document, sketch_editor: SketchEditor, stage_editor: StageEditor):
        super().__init__()
        self.panes, self._document, self._sketch_editor = panes, document, sketch_editor
        self._stage_editor = stage_editor
        self.wants_plan = preferences.recall("floor_plan") == "shown"
        self.wants_timeline = preferences.recall("timeline") == "shown"
        self._picked: object = None  # What was last seen to be picked in a sketch.
        self.sidebar = tabbed(
            "Cast, library, sound and parked panels",
            {"CAST": panes.cast, "LIBRARY": panes.library, "SOUND": panes.sound, "PARKED": panes.parked},
        )
        uses_library = source_named(document.board.source).searches_library
        self.sidebar.setCurrentWidget(panes.library if uses_library else panes.cast)
        self._sketch_panes = QStackedWidget()
        for pane in (panes.stage, panes.sketch):
            self._sketch_panes.addWidget(pane)
        self.inspector = tabbed(
            "Frame and sketch", {"FRAME": panes.frame, "SKETCH": self._sketch_panes, "TEXT": panes.overlays}
        )
        self.inspector.setFixedWidth(226)
        self._lay_out()

        document.changed.connect(self._show_board_panes)
        sketch_editor.changed.connect(self._show_sketch_pane)
        self.sidebar.tabBarClicked.connect(self._make_room_for)
        panes.sound.changed.connect(self._show_sound_tab)
        panes.sound.revealed.connect(lambda: self._show_in_sidebar(panes.sound))
        panes.grid.opened.connect(lambda: self.show_grid(False))
        panes.viewer.tool_changed.connect(self._show_overlay_pane)
        self._show_overlay_pane()
        self._show_board_panes()
        self._show_sound_tab()
        self._show_sketch_pane()

    @property
    def is_grid(self) -> bool:
        return not self.panes.grid.isHidden()

    @property
    def under_viewer(self) -> QWidget:
        return self.panes.timeline if self.wants_timeline else self.panes.strip

    def show_grid(self, shown: bool) -> None:
        if shown != self.is_grid:
            self.panes.grid.setVisible(shown)
            for part in (self._viewer_row, self._lower):
                part.setVisible(not shown)
            (self.panes.grid if shown else self.under_viewer).setFocus()
            self.view_changed.emit()

    def show_timeline(self, shown: bool) -> None:
        """It takes the strip's place, since a small screen has no room for both."""
        self.wants_timeline = shown
        preferences.remember("timeline", "shown" if shown else "hidden")
        self._show_under_viewer()
        self.show_grid(False)
        self.under_viewer.setFocus()
        self.view_changed.emit()

    def toggle_plan(self) -> None:
        self.wants_plan = not self.wants_plan
        preferences.remember("floor_plan", "shown" if self.wants_plan else "hidden")
        self._show_sketch_pane()
        self.view_changed.emit()

    def search_library(self) -> None:
        self._show_in_sidebar(self.panes.library)
        self.panes.library.setFocus()

    def focus_next_pane(self) -> None:
        panes = self.panes
        targets: dict[QWidget, QWidget] = {  # For each pane, the widget in it that takes the focus.
            **{pane: pane for pane in (panes.editor, self.under_viewer, panes.grid, panes.viewer, panes.plan)},
            self.inspector: self.inspector.tabBar(),
            panes.shot: panes.shot.duration,
            self.sidebar: self.sidebar.tabBar(),
        }
        usable = [pane for pane, target in targets.items() if target.isVisible() and target.isEnabled()]
        current = next(
            (index for index, pane in enumerate(usable) if pane.isAncestorOf(self.window().focusWidget())), -1
        )
        targets[usable[(current + 1) % len(usable)]].setFocus(Qt.FocusReason.TabFocusReason)

    def _lay_out(self) -> None:
        """The splitters' names are keys in the settings."""
        panes, across, down = self.panes, Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        story = stacked(
            beside(theme.label("STORY", "heading"), panes.find_field), panes.editor, panes.source, margin=12
        )
        self._left = split("left", down, {story: 430, self.sidebar: 230}, stretching=0)
        pictures = split("plan", across, {panes.viewer: 520, panes.plan: 200}, stretching=None)
        self._viewer_row = beside(panes.toolbox, pictures, self.inspector, fixed=(panes.toolbox, self.inspector))
        panes.grid.hide()
        above = split("shot", across, {beside(self._viewer_row, panes.grid): 830, panes.shot: 240}, stretching=0)
        with_banners = stacked(panes.status_banner, above, panes.export_banner)
        self._lower = beside(panes.strip, panes.timeline)
        self._show_under_viewer()
        right = split("strip", down, {with_banners: 326, self._lower: 340}, stretching=None)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(split("sides", across, {self._left: 296, right: 1070}, stretching=1))
        self.setTabOrder(panes.editor, panes.strip)

    def _show_under_viewer(self) -> None:
        for pane in (self.panes.strip, self.panes.timeline):
            pane.setVisible(pane is self.under_viewer)

    def _show_in_sidebar(self, pane: QWidget) -> None:
        self.sidebar.setCurrentWidget(pane)
        self._make_room_for(self.sidebar.currentIndex())

    def _make_room_for(self, tab: int) -> None:
        if self.sidebar.widget(tab) in (self.panes.library, self.panes.sound) and self.sidebar.height() < _TALL_SIDEBAR:
            self._left.setSizes([self._left.height() - _TALL_SIDEBAR, _TALL_SIDEBAR])

    def _show_board_panes(self) -> None:
        parked = self.panes.parked
        self.panes.toolbox.setVisible(self._document.entry is not None)
        show_tab(self.sidebar, parked, bool(parked.items))
        self.sidebar.setTabText(self.sidebar.indexOf(parked), f"PARKED ({len(parked.items):,})")

    def _show_overlay_pane(self) -> None:
        is_wanted = self.panes.viewer.tool_name == "overlay"
        if is_wanted:
            show_tab(self.inspector, self.panes.overlays, True)
            self.inspector.setCurrentWidget(self.panes.overlays)
        else:
            if self.inspector.currentWidget() is self.panes.overlays:
                self.inspector.setCurrentWidget(self.panes.frame)
            show_tab(self.inspector, self.panes.overlays, False)

    def _show_sound_tab(self) -> None:
        show_tab(self.sidebar, self.panes.sound, self.panes.sound.is_needed)

    def _show_sketch_pane(self) -> None:
        is_staged = self._stage_editor.is_active
        self.panes.plan.setVisible(is_staged and self.wants_plan)
        self._sketch_panes.setCurrentWidget(self.panes.stage if is_staged else self.panes.sketch)
        show_tab(self.inspector, self._sketch_panes, is_staged or self._sketch_editor.sketch is not None)
        picked = self._stage_editor.item or self._sketch_editor.index
        if picked is not None and picked != self._picked:
            self.inspector.setCurrentWidget(self._sketch_panes)
        self._picked = picked
