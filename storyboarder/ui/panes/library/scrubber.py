"""Chooses another frame of the shot that a clip's still comes from."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QSlider, QVBoxLayout, QWidget

from storyboarder.board.frame import Face, Picture
from storyboarder.errors import StoryboarderError
from storyboarder.library.catalogue import open_catalogue
from storyboarder.library.copies import faces_in, original
from storyboarder.library.decode import UnreadablePicture, unreadable_on_failure
from storyboarder.library.digests import split_digest, still_digest
from storyboarder.painting.pixels import as_image
from storyboarder.ui.background.tasks import Tasks
from storyboarder.ui.panes.library.grid import timecode_text
from storyboarder.ui.theme import label

if TYPE_CHECKING:
    from storyboarder.library.clips import Clip

_SCREEN = QSize(720, 405)


class Scrubber(QDialog):
    """Has a slider over the shot's frames. The caller reads `picture` once the dialog is accepted."""

    def __init__(self, picture: Picture, parent: QWidget):
        super().__init__(parent)
        self.picture = picture
        self._clip: Clip | None = None
        self._timecodes: list[float] = []
        self._tasks = Tasks(self)
        self.setWindowTitle(Path(picture.path or "Clip").name)
        self.screen_label = label("Opening the clip…", "soft")
        self.screen_label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.screen_label.setWordWrap(True)
        self.screen_label.setFixedSize(_SCREEN)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setEnabled(False)
        self.slider.setAccessibleName("Frame of the shot")
        self._timecode_label = label(timecode_text(picture.timecode or 0), "soft")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.use = buttons.addButton("Use This Frame", QDialogButtonBox.ButtonRole.AcceptRole)
        self.use.setProperty("primary", True)
        self.use.setEnabled(False)

        row = QHBoxLayout()
        row.addWidget(self.slider, 1)
        row.addWidget(self._timecode_label)
        column = QVBoxLayout(self)
        column.addWidget(self.screen_label)
        column.addLayout(row)
        column.addWidget(buttons)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self._close)
        self.slider.valueChanged.connect(self._seek)
        self._tasks.failed.connect(lambda error: self.screen_label.setText(str(error)))
        self._tasks.run(partial(_open_shot, picture), self._opened)

    def _opened(self, shot: tuple["Clip", list[float]]) -> None:
        self._clip, self._timecodes = shot
        self.picture = replace(self.picture, path=str(self._clip.path))
        self.slider.setRange(0, len(self._timecodes) - 1)
        self.slider.setValue(sum(timecode < (self.picture.timecode or 0) - 0.005 for timecode in self._timecodes))
        self.slider.setEnabled(True)
        self.slider.setFocus()
        self._seek()

    def _seek(self) -> None:
        timecode = self._timecodes[self.slider.value()]
        self.picture = replace(
            self.picture,
            digest=still_digest(split_digest(self.picture.digest)[0], timecode),
            timecode=timecode,
            embedded_timecode=self._clip.embedded_timecode(timecode) if self._clip else None,
            crop=None,  # The face may have moved out of it.
        )
        self._timecode_label.setText(timecode_text(timecode))
        if self._clip and not self._tasks.pending:  # Frames passed on the way are never decoded.
            self._tasks.run(partial(_frame, self._clip, timecode), partial(self._show, timecode))

    def _show(self, timecode: float, frame: tuple[QImage, tuple[Face, ...]]) -> None:
        image, faces = frame
        self.picture = replace(self.picture, faces=faces)
        pixmap = QPixmap.fromImage(image).scaled(
            _SCREEN * self.devicePixelRatio(),
            Qt.AspectRatioMode.KeepAspectRatio,
            Qt.TransformationMode.SmoothTransformation,
        )
        pixmap.setDevicePixelRatio(self.devicePixelRatio())
        self.screen_label.setPixmap(pixmap)
        self.use.setEnabled(True)
        if timecode != self.picture.timecode:
            self._seek()

    def _close(self) -> None:
        self._tasks.close()
        if self._clip:
            self._clip.close()


def _open_shot(picture: Picture) -> tuple["Clip", list[float]]:
    """The clip, and the timecode of each frame of the shot; of the whole clip if it is not in the library."""
    from storyboarder.library.clips import Clip  # This import loads FFmpeg.

    if (path := original(picture)) is None:
        raise StoryboarderError(f"{picture.path} is out of reach or has changed; plug its drive in and try again.")
    with open_catalogue() as catalogue:
        shot = catalogue.shot_of(picture.digest)
    clip = Clip(path)
    clip.embedded_timecode(0)  # This reads the file now, so that the window need not.
    first, last = (shot.first, shot.last) if shot else (0, max(0, clip.duration - 1 / clip.rate))
    return clip, [round(first + step / clip.rate, 3) for step in range(round((last - first) * clip.rate) + 1)]


def _frame(clip: "Clip", timecode: float) -> tuple[QImage, tuple[Face, ...]]:
    try:
        with unreadable_on_failure():
            frame = clip.still(timecode)
    except UnreadablePicture as error:
        raise StoryboarderError(f"Cannot show this frame ({error}); try another.") from error
    return as_image(frame), faces_in(frame)
