"""Shows a staging at draft quality while it is being changed. The frame cache refines it afterwards."""

from functools import partial

from PySide6.QtCore import QObject, QTimer

from storyboarder.render.plates import Plate, draft_plate
from storyboarder.stage.staging import Staging
from storyboarder.ui.background.tasks import Tasks
from storyboarder.ui.controllers.frame_cache import FrameCache
from storyboarder.ui.controllers.stage_editor import StageEditor
from storyboarder.ui.document import Document

_LONGER_SIDE = 480  # pixels
_SETTLE_MS = 200  # Longer than the gap between a held key's repeats, or a wheel's notches.


class LivePreview(QObject):
    """Draws the newest staging and skips any that it has fallen behind on. Meanwhile no other frame is loaded."""

    def __init__(self, document: Document, editor: StageEditor, frame_cache: FrameCache, parent: QObject):
        super().__init__(parent)
        self._document, self._editor, self._frame_cache = document, editor, frame_cache
        self._panel: str | None = None  # The id of the one being previewed.
        self._next: Staging | None = None
        self._generation = 0  # It counts cancellations, so that a draft from before one is thrown away.
        self._tasks = Tasks(self)
        self._timer = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._timer.timeout.connect(self._settle)
        editor.restaged.connect(self._show)
        editor.cancelled.connect(self._cancel)
        document.selected.connect(self._cancel_if_elsewhere)

    def close(self) -> None:
        self._tasks.close()

    def _show(self, staging: Staging) -> None:
        if panel := self._document.panel:
            self._panel, self._next = panel.id, staging
            self._frame_cache.pause()
            self._draw_next()

    def _draw_next(self) -> None:
        if self._next and not self._tasks.pending:
            board, staging, self._next = self._document.board, self._next, None
            width = round(_LONGER_SIDE * min(1, board.aspect))
            work = partial(draft_plate, staging, self._document.media, width, board.aspect, board.look)
            self._tasks.run(work, partial(self._drawn, self._generation), lambda _: self._cancel())

    def _drawn(self, generation: int, plate: Plate) -> None:
        if generation == self._generation:
            self._frame_cache.show_draft(plate)
            self._timer.start()
        self._draw_next()

    def _settle(self) -> None:
        if self._editor.is_dragging or self._editor.is_busy or self._tasks.pending:
            self._timer.start()
        else:
            self._cancel()

    def _cancel_if_elsewhere(self) -> None:
        if self._panel and (self._document.panel is None or self._document.panel.id != self._panel):
            self._cancel()

    def _cancel(self) -> None:
        """A draft that fails ends here too: the frame cache then meets the same fault, and reports it."""
        self._panel = self._next = None
        self._generation += 1
        self._timer.stop()
        self._frame_cache.resume()
