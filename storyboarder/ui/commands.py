"""The window's commands, and the menus and toolbar that offer them."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QSizePolicy, QToolButton, QWidget

from storyboarder.board.edits import weak_panels
from storyboarder.board.model import Frame, Picture
from storyboarder.paths import RESOURCES
from storyboarder.ui.theme import icon

if TYPE_CHECKING:
    from storyboarder.ui.window import Window

SAMPLE = RESOURCES / "samples" / "the-lantern.txt"
_Keys = QKeySequence.StandardKey


class Commands:
    def __init__(self, window: "Window"):
        self._window = window
        document, filing, action = window.document, window.filing, self._action

        self.new = action("&New Board", filing.new, _Keys.New)
        self.open = action("&Open…", filing.ask_open, _Keys.Open, "folder-open-outline")
        self.open.setIconText("Open a File…")
        self.sample = action("Try the Sa&mple Story", lambda: filing.open(SAMPLE, remember_folder=False))
        self.save = action("&Save", filing.save, _Keys.Save, "content-save-outline")
        self.save_as = action("Save &As…", filing.save_as, "Ctrl+Shift+S")
        self.export_pdf = action("Export &PDF…", lambda: filing.ask_export(".pdf"), "Ctrl+E")
        self.export_png = action("Export PN&G Sheet…", lambda: filing.ask_export(".png"), "Ctrl+Shift+E")
        self.export_frames = action("Export Numbered &Frames…", filing.ask_export_frames)
        self.quit = action("&Quit", window.close, "Ctrl+Q")

        self.undo = action("Undo", document.undo, _Keys.Undo, "undo")
        self.redo = action("Redo", document.redo, _Keys.Redo, "redo")
        self.redraft = action("Re&draft", window.follower.redraft, "Ctrl+R", "autorenew")
        self.redraft.setToolTip("Find new frames for every unlocked panel")
        self.new_takes = action("New &Takes", window.follower.new_takes, "Ctrl+Shift+R")
        self.generator = action("Use a Story&GAN Model…", self._ask_generator)
        self.bundled = action("Use the Bundled StoryGAN M&odel", lambda: window.follower.set_generator(None))
        self.sketch_weak = action("S&ketch Weak Matches", document.sketch_weak, "Ctrl+K")
        self.grey = action("&Black and White", document.toggle_grey, "Ctrl+B", "circle-half-full")
        self.grey.setCheckable(True)
        self.switch = action("S&witch Between Story and Panels", window.switch_focus, "F6")

        self.paste = action("&Paste Picture", self._paste, _Keys.Paste)
        self.choose = action("Choose a Picture &File…", filing.ask_picture, "Ctrl+I")
        self.from_library = action("Frame from the Li&brary", lambda: document.take_from("library"))
        self.from_sketch = action("Frame from a &Sketch", lambda: document.take_from("sketch"))
        self.from_storygan = action("Frame from Story&GAN", lambda: document.take_from("storygan"))
        self.more_like = action("&More Like This", document.more_like, "Ctrl+M")
        self.back_to_words = action("Back to the &Words", document.back_to_words, "Ctrl+Shift+M")
        self.clear = action("&Clear Frame", lambda: window.placer.choose(document.place, None))
        self.lock = action("&Lock Frame", document.toggle_lock, "Ctrl+L")
        self.earlier = action("Move &Earlier", lambda: self._move(-1), "Ctrl+[")
        self.later = action("Move La&ter", lambda: self._move(2), "Ctrl+]")

        self.add_folder = action("&Add Folder…", filing.ask_library_folder, "Ctrl+Shift+O", "plus")
        self.rescan = action("Look for &Changes", window.librarian.rescan, "F5", "refresh")
        self.model = action("Use a &Model Folder…", filing.ask_model_folder)

        self._exports = [self.export_pdf, self.export_png, self.export_frames]
        self._menu("&File", [self.new, self.open, self.sample], [self.save, self.save_as], self._exports, [self.quit])
        self._menu(
            "&Edit",
            [self.undo, self.redo],
            [self.redraft, self.new_takes, self.sketch_weak, self.grey],
            [self.generator, self.bundled],
            [self.switch],
        )
        self.panel_menu = self._menu(
            "&Panel",
            [self.from_library, self.from_sketch, self.from_storygan, self.paste, self.choose, self.clear],
            [self.more_like, self.back_to_words],
            [self.lock],
            [self.earlier, self.later],
        )
        self._menu("&Library", [self.add_folder, self.rescan], [self.model])
        self._on_panels = self.panel_menu.actions()
        self._toolbar()
        for signal in (document.changed, document.selected, document.previewed):
            signal.connect(self._refresh)
        self._refresh()

    def _action(self, text: str, slot: Callable[[], object], keys: _Keys | str = "", glyph: str = "") -> QAction:
        action = QAction(text, self._window)
        action.triggered.connect(lambda: slot())  # without Qt's `checked`
        if isinstance(keys, str):
            action.setShortcut(keys)
        else:
            action.setShortcuts(keys)
        if glyph:
            action.setIcon(icon(glyph))
            action.setIconVisibleInMenu(False)
        return action

    def _menu(self, title: str, *groups: list[QAction]) -> QMenu:
        menu = QMenu(title, self._window)
        self._window.menuBar().addMenu(menu)
        for group in groups:
            menu.addActions(group)
            menu.addSeparator()
        return menu

    def _toolbar(self) -> None:
        bar = self._window.addToolBar("Main")
        bar.setMovable(False)
        bar.setIconSize(QSize(18, 18))
        bar.toggleViewAction().setVisible(False)
        bar.addActions([self.open, self.save])
        bar.addSeparator()
        bar.addActions([self.undo, self.redo])
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.addWidget(gap)
        grey, redraft = QToolButton(), QToolButton()
        grey.setDefaultAction(self.grey)
        redraft.setDefaultAction(self.redraft)
        self._export = QToolButton()
        self._export.setText("Export")
        self._export.setIcon(icon("export-variant"))
        self._export.setMenu(QMenu(self._export))
        self._export.menu().addActions(self._exports)
        self._export.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        for button in (grey, redraft, self._export):
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            bar.addWidget(button)

    def pop_up(self, point: QPoint, alternative: Frame | None) -> None:
        """The menu for the selected panel, or for one of its alternatives."""
        if alternative is None:
            self.panel_menu.popup(point)
            return
        document, menu = self._window.document, QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("&Use This Frame", lambda: self._window.placer.choose(document.place, alternative))
        like = menu.addAction(self.more_like.text(), lambda: document.more_like(alternative))
        like.setEnabled(isinstance(alternative, Picture))
        menu.popup(point)

    def _ask_generator(self) -> None:
        if name := QFileDialog.getOpenFileName(self._window, "Choose a StoryGAN Model", "", "ONNX model (*.onnx)")[0]:
            self._window.follower.set_generator(name)

    def _paste(self) -> None:
        self._window.placer.drop(self._window.document.place, QApplication.clipboard().mimeData())

    def _move(self, offset: int) -> None:
        document = self._window.document
        document.move(document.board.panels[document.place].id, document.place + offset)

    def _refresh(self) -> None:
        document = self._window.document
        shot, history = document.shot, document.history
        for action, verb, name in ((self.undo, "&Undo", history.undo_name), (self.redo, "&Redo", history.redo_name)):
            action.setEnabled(name is not None)
            action.setText(f"{verb} {name or ''}".strip())
        for action in (*self._exports, *self._on_panels):
            action.setEnabled(shot is not None)
        self._export.setEnabled(shot is not None)
        self.earlier.setEnabled(document.place > 0)
        self.later.setEnabled(document.place < len(document.board.panels) - 1)
        self.lock.setText("Un&lock Frame" if shot and shot.panel.locked else "&Lock Frame")
        self.redraft.setEnabled(shot is not None and document.board.source != "none")
        self.new_takes.setEnabled(self.redraft.isEnabled())
        self.bundled.setEnabled(document.board.generator is not None)
        self.more_like.setEnabled(isinstance(shot and (document.preview or shot.panel.frame), Picture))
        self.back_to_words.setEnabled(bool(shot and shot.panel.like))
        self.sketch_weak.setEnabled(bool(weak_panels(document.board)))
        self.grey.setChecked(document.board.grey)
