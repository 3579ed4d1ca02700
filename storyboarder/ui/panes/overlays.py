"""The Text pane: the current frame's supers, titles and logos."""

import math
from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor, QKeyEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QColorDialog,
    QFrame,
    QGridLayout,
    QPushButton,
    QScrollArea,
    QToolButton,
    QWidget,
)

from storyboarder.board.overlays import SMALLEST_OVERLAY, Overlay, TextOverlay
from storyboarder.ui.document import Document
from storyboarder.ui.theme import icon, label
from storyboarder.ui.viewer.viewer import Viewer
from storyboarder.ui.widgets.choice import Choice
from storyboarder.ui.widgets.fields import TextField
from storyboarder.ui.widgets.layout import beside
from storyboarder.ui.widgets.slider import Slider

_SIZE_STEPS = 12  # The slider's steps for each doubling.
_OTHER = "other"
_TEXT_COLOURS = {None: "Auto colour", "#ffffff": "White", "#000000": "Black", "#ffd23c": "Yellow"}
_CARD_COLOURS = {None: "On a white card", "#000000": "On a black card"}


class OverlayPane(QScrollArea):
    """Adds overlays, and has the picked one's words, size and colour."""

    def __init__(self, document: Document, viewer: Viewer, actions: Mapping[str, QAction]):
        """`actions` are the menus' own, by id."""
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._document, self._viewer = document, viewer
        self._editor = editor = viewer.overlay_editor
        self.add_text, self.add_graphic = QPushButton("Add Text"), QPushButton("Add Logo…")
        self.picked = Choice("Text or logo", [], editor.pick)
        self.remove = QToolButton()
        self.remove.setDefaultAction(QAction(icon("delete-outline"), "Remove", self))
        self.words = TextField("Words", "Words on the screen")
        self.words.setFixedHeight(54)
        self.scale = Slider("Size", _step_of(SMALLEST_OVERLAY), 0, self._set_size)
        self.colour = _ColourChoice("Text colour", _TEXT_COLOURS, lambda colour: editor.change("Colour", colour=colour))
        self.band = QCheckBox("Band")
        self.band.setToolTip("A strip behind the words")
        self.card = _ColourChoice("Card colour", _CARD_COLOURS, editor.set_card)
        self._list_row = beside(self.picked, self.remove, fixed=[self.remove])
        self._size_row = beside(name := label("Size   ", "soft"), self.scale, fixed=[name])
        self._lay_out()

        self.add_text.clicked.connect(actions["add_text"].trigger)
        self.add_graphic.clicked.connect(actions["add_graphic"].trigger)
        self.remove.clicked.connect(editor.remove)
        self.words.typed.connect(lambda text, run: editor.change("Text", ("words", run), text=text))
        self.band.clicked.connect(lambda has_band: editor.change("Band", has_band=has_band))
        editor.words_wanted.connect(self._start_typing)
        for signal in (document.changed, document.selected, editor.changed):
            signal.connect(self._refresh)
        self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._viewer.setFocus()
        else:
            super().keyPressEvent(event)

    def _lay_out(self) -> None:
        self.setWidget(body := QWidget())
        grid = QGridLayout(body)
        grid.setContentsMargins(12, 6, 6, 6)
        grid.setSpacing(5)
        rows: list[list[QWidget]] = [
            [self.add_text, self.add_graphic],
            [self._list_row],
            [self.words],
            [self._size_row],
            [self.colour, self.band],
            [self.card],
        ]
        for line, widgets in enumerate(rows):
            for column, widget in enumerate(widgets):
                grid.addWidget(widget, line, column, 1, 2 // len(widgets))
        grid.setRowStretch(len(rows), 1)

    def _refresh(self) -> None:
        overlay, panel = self._editor.overlay, self._document.panel
        for row in (self._list_row, self._size_row):
            row.setVisible(overlay is not None)
        for part in (self.words, self.colour, self.band):
            part.setVisible(isinstance(overlay, TextOverlay))
        self.card.setVisible(bool(overlay and panel and panel.frame.background is None))
        if overlay and panel:
            self.picked.set_options(dict(enumerate(map(_name_of, self._editor.overlays))))
            self.picked.show_value(self._editor.index)
            self.scale.show_value(_step_of(overlay.size))
            self.card.show_colour(panel.frame.card)
        if isinstance(overlay, TextOverlay):
            self.words.show_text(overlay.text)
            self.colour.show_colour(overlay.colour)
            self.band.setChecked(overlay.has_band)

    def _set_size(self, step: int, run: object) -> None:
        self._editor.resize(2 ** (step / _SIZE_STEPS), run)

    def _start_typing(self) -> None:
        self._viewer.set_tool("overlay")  # That brings this pane forward.
        self.words.setFocus()
        self.words.selectAll()


class _ColourChoice(Choice):
    """A few usual colours, and any other from a dialog."""

    def __init__(self, name: str, usual: Mapping[str | None, str], on_choice: Callable[[str | None], object]):
        super().__init__(name, [], self._choose)
        self._usual, self._on_choice = usual, on_choice
        self._colour: str | None = None

    def show_colour(self, colour: str | None) -> None:
        self._colour = colour
        self.set_options({**self._usual, colour: self._usual.get(colour, str(colour)), _OTHER: "Other…"})
        self.show_value(colour)

    def _choose(self, colour: str | None) -> None:
        if colour == _OTHER:
            chosen = QColorDialog.getColor(QColor(self._colour or "white"), self, self.accessibleName())
            colour = chosen.name() if chosen.isValid() else self._colour
        self.show_colour(colour)
        self._on_choice(colour)


def _name_of(overlay: Overlay) -> str:
    return " ".join(overlay.text.split())[:40] if isinstance(overlay, TextOverlay) else overlay.graphic.name


def _step_of(size: float) -> int:
    return round(math.log2(size) * _SIZE_STEPS)
