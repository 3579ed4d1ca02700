"""Takes sound files that are dropped on the timeline."""

from bisect import bisect_right

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QDropEvent

from storyboarder.ui import drag_data
from storyboarder.ui.controllers.sound_placer import SoundPlacer
from storyboarder.ui.timeline.view import TimelineView


class SoundDrops(QObject):
    """A sound goes on the track under the pointer, at the time there. Any other drop is left to the window."""

    def __init__(self, view: TimelineView, placer: SoundPlacer):
        super().__init__(view)
        self._view, self._placer = view, placer
        view.viewport().setAcceptDrops(True)
        view.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent) or not (paths := drag_data.sound_files(event.mimeData())):
            return False
        drag_data.accept(event)
        if event.type() == QEvent.Type.Drop:
            shown, point = self._view.shown, event.position()
            starts = shown.board.starts[:-1]
            start = max(0, min(shown.time_at(point.x()), shown.board.duration))
            track = next((track for track, lane in shown.lanes.items() if lane.contains(point)), None)
            self._placer.import_files(bisect_right(starts, start) - 1, paths, track, start if track else None)
        return True
