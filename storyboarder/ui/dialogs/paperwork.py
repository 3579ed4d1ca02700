"""The dialog for a board's credits, logo and watermark."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QFormLayout, QHBoxLayout, QLineEdit, QPushButton, QWidget

from storyboarder.board.credits import default_credits, today
from storyboarder.board.overlays import Graphic
from storyboarder.board.paperwork import MAX_CREDIT, Paperwork
from storyboarder.board.revisions import standing
from storyboarder.errors import StoryboarderError
from storyboarder.painting.pixels import SMOOTH
from storyboarder.render.graphic_files import SUFFIXES, import_graphic
from storyboarder.render.overlays import fitted_size, paint_graphic
from storyboarder.storage.media import MediaStore
from storyboarder.ui.background.tasks import Tasks
from storyboarder.ui.dialogs.buttons import DialogButtons
from storyboarder.ui.dialogs.file_chooser import FileChooser
from storyboarder.ui.document import Document
from storyboarder.ui.theme import label


class PaperworkDialog(QDialog):
    """Shows in grey what the script fills in. The caller reads `paperwork` afterwards."""

    def __init__(self, document: Document, chooser: FileChooser, parent: QWidget):
        super().__init__(parent)
        self.setWindowTitle("Paperwork")
        self.setMinimumWidth(460)
        board = document.board
        self._chooser, self._media, self._tasks = chooser, document.media, Tasks(self)
        defaults = {"title": board.story.title or document.name, **default_credits(board, standing(board))._asdict()}
        defaults |= {"date": defaults["date"] or today(), "watermark": "None"}
        self.fields: dict[str, QLineEdit] = {}
        form = QFormLayout(self)
        form.addRow(label("These head the pages. Words in grey come from the script or the revision.", "hint"))
        for name, default in defaults.items():
            field = QLineEdit(getattr(board.paperwork, name), placeholderText=default, maxLength=MAX_CREDIT)
            field.setAccessibleName(name.capitalize())
            form.addRow(name.capitalize(), field)
            self.fields[name] = field

        self._logo = _LogoView(document.media)
        self.choose, self.remove = QPushButton("Choose…", autoDefault=False), QPushButton("Remove", autoDefault=False)
        self.problem, self._buttons = label(role="soft"), DialogButtons(self, "Apply")
        self.problem.setWordWrap(True)
        self.problem.setMinimumHeight(self.fontMetrics().height())  # Or the buttons would jump when it is cleared.
        row = QHBoxLayout()
        for widget in (self._logo, self.choose, self.remove):
            row.addWidget(widget, 1 if widget is self._logo else 0)
        form.addRow("Logo", row)
        form.addRow(self.problem)
        form.addRow(self._buttons)
        self.choose.clicked.connect(self._ask_logo)
        self.remove.clicked.connect(lambda: self._show_logo(None))
        self.finished.connect(self._tasks.close)
        self._show_logo(board.paperwork.logo)

    @property
    def paperwork(self) -> Paperwork:
        texts = {name: " ".join(field.text().split()) for name, field in self.fields.items()}
        return replace(Paperwork(logo=self._logo.graphic), **texts)  # type: ignore[arg-type]

    def _ask_logo(self) -> None:
        if path := self._chooser.file("Choose a Logo", "Pictures", SUFFIXES):
            self._buttons.primary.setEnabled(False)
            self.problem.setText(f"Reading {path.name}…")
            self._tasks.run(partial(import_graphic, path, self._media), self._show_logo, self._refuse_logo)

    def _show_logo(self, graphic: Graphic | None) -> None:
        self._logo.graphic = graphic
        self._logo.update()
        self.remove.setEnabled(graphic is not None)
        self._buttons.primary.setEnabled(True)
        self.problem.clear()

    def _refuse_logo(self, error: StoryboarderError) -> None:
        self._show_logo(self._logo.graphic)
        self.problem.setText(str(error))


class _LogoView(QWidget):
    """Shows a logo on the ground that it gets on paper."""

    def __init__(self, media: MediaStore):
        super().__init__()
        self.setMinimumHeight(56)
        self.graphic: Graphic | None = None
        self._media = media

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.graphic:
            with QPainter(self) as painter:
                painter.setRenderHints(SMOOTH)
                box = QRectF(QPointF(6, 6), fitted_size(self.graphic, QSizeF(self.size()) - QSizeF(12, 12)))
                painter.fillRect(box.adjusted(-6, -6, 6, 6), "black" if self.graphic.is_light else "white")
                paint_graphic(painter, box, self.graphic, self._media)
