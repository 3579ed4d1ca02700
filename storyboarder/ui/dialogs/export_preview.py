"""Shows what an export will be, a page or a shot at a time."""

from dataclasses import replace
from functools import partial
from itertools import islice

from PySide6.QtCore import QMargins, QRect, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHBoxLayout,
    QTableWidget,
    QTableWidgetItem,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from storyboarder.errors import StoryboarderError
from storyboarder.export import proofs, shot_list
from storyboarder.export.job import Cancelled, Job
from storyboarder.export.options import Options
from storyboarder.export.pages import Pages
from storyboarder.progress import Progress, counted
from storyboarder.ui.background.tasks import Tasks
from storyboarder.ui.dialogs.export_kinds import Kind
from storyboarder.ui.theme import colour, icon, label

_SIDE = 1200  # In pixels.
_LISTED = 100  # How many rows of a shot list are shown.
_WIDEST_COLUMN = 220
_LONGEST_CELL = 500  # In characters; more would never be seen.


class Preview(QWidget):
    """Shows an export's proofs, which are painted on a thread, or a shot list's first rows."""

    def __init__(self, job: Job):
        super().__init__()
        self.tasks = Tasks(self)
        self.image_view, self.table, self.caption = _ImageView(), QTableWidget(), label(role="soft")
        self.earlier, self.later = self._page_button("Previous", "left", -1), self._page_button("Next", "right", 1)
        self._job, self._index = job, 0
        self._kind: Kind | None = None
        self._request = 0  # The number of the newest request. An older one stops.
        self._pages: tuple[object, Pages] | None = None  # With what they were made from. Only the thread touches it.
        self.table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.table.setAccessibleName("Shot list")
        self.table.setWordWrap(False)
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setMaximumSectionSize(_WIDEST_COLUMN)
        self.caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.caption.setWordWrap(True)
        navigation = QHBoxLayout()
        for part in (self.earlier, self.caption, self.later):
            navigation.addWidget(part, stretch=1 if part is self.caption else 0)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.image_view, 1)
        column.addWidget(self.table, 1)
        column.addLayout(navigation)

    def show_export(self, kind: Kind, options: Options) -> None:
        if kind is not self._kind:
            self._show(self._request, proofs.Proof(QImage(), "Drawing the preview…"))
        self._kind, self._job = kind, replace(self._job, options=options)
        self.table.setVisible(kind.family == "list")
        self.image_view.setVisible(kind.family != "list")
        self._step(0)

    def show_job(self, job: Job) -> None:
        """For a board whose paperwork has changed."""
        self._job = replace(job, options=self._job.options)
        self._step(0)

    def stop(self) -> None:
        self._request += 1
        self.tasks.close()

    def _page_button(self, name: str, side: str, step: int) -> QToolButton:
        button = QToolButton()
        button.setIcon(icon(f"chevron-{side}", "text"))
        button.setAccessibleName(name)
        button.setToolTip(name)
        button.setEnabled(False)
        button.clicked.connect(lambda: self._step(step))
        return button

    def _step(self, step: int) -> None:
        assert self._kind
        self._request += 1
        self._index = max(0, self._index + step)
        if self._kind.family == "list":
            self._show_shot_list()
        else:
            job = replace(self._job, report=partial(self._stop_if_overtaken, self._request))
            work = partial(self._paint_proof, self._kind, job.for_audience(), self._index)
            self.tasks.run(work, partial(self._show, self._request), partial(self._show_error, self._request))

    def _stop_if_overtaken(self, request: int, progress: Progress) -> None:
        if request != self._request:
            raise Cancelled

    def _paint_proof(self, kind: Kind, job: Job, index: int) -> proofs.Proof:
        job.report(Progress("Previewing"))
        family = kind.family
        if kind.suffix == ".pdf":
            if self._pages is None or self._pages[0] != (job.options, job.board.paperwork):
                self._pages = (job.options, job.board.paperwork), Pages(job)
            return proofs.of_page(job, self._pages[1], index, _SIDE)
        if family == "sheet":
            return proofs.of_sheet(job, _SIDE)
        index = min(index, len(job.board.entries) - 1)
        if family == "frames":
            return proofs.of_frame(job, index, _SIDE)
        return proofs.of_cut(job, index, _SIDE, moving=family != "timeline")

    def _show(self, request: int, proof: proofs.Proof) -> None:
        if request == self._request:
            self._index = proof.position
            self.image_view.set_image(proof.image)
            self.caption.setText(proof.caption)
            self.earlier.setEnabled(proof.position > 0)
            self.later.setEnabled(proof.position < proof.total - 1)

    def _show_error(self, request: int, error: StoryboarderError) -> None:
        self._show(request, proofs.Proof(QImage(), str(error)))

    def _show_shot_list(self) -> None:
        rows, count = list(islice(shot_list.rows(self._job), _LISTED)), len(self._job.board.entries)
        self.table.setColumnCount(len(shot_list.COLUMNS))
        self.table.setHorizontalHeaderLabels(shot_list.COLUMNS)
        self.table.setRowCount(len(rows))
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                self.table.setItem(row, column, QTableWidgetItem(" ".join(cell[:_LONGEST_CELL].split())))
        self.table.resizeColumnsToContents()
        caption = counted(count, "shot")
        if count > _LISTED:
            caption = f"The first {_LISTED} of {caption}"
        self._show(self._request, proofs.Proof(QImage(), caption))


class _ImageView(QWidget):
    """Shows an image as large as fits."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Preview")
        self.setMinimumSize(320, 240)
        self.image = QImage()

    def set_image(self, image: QImage) -> None:
        self.image = image
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colour("well"))
            if not self.image.isNull():
                room, fit = self.size().shrunkBy(QMargins(14, 14, 14, 14)), Qt.AspectRatioMode.KeepAspectRatio
                box = QRect(self.rect().topLeft(), self.image.size().scaled(room, fit))
                box.moveCenter(self.rect().center())
                # Scale it first, since a painter would drop thin strokes.
                pixels = box.size() * self.devicePixelRatio()
                painter.drawImage(box, self.image.scaled(pixels, fit, Qt.TransformationMode.SmoothTransformation))
