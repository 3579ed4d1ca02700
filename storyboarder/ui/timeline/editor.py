"""The timeline's state and its edits, apart from any widget."""

from collections.abc import Callable, Hashable

from PySide6.QtCore import QObject, Signal

from storyboarder.board.model import Board
from storyboarder.board.sound import PlacedClip
from storyboarder.ui.controllers.player import Player
from storyboarder.ui.document import Document
from storyboarder.ui.timeline.geometry import Tracks
from storyboarder.ui.timeline.grips import Grip, Pull


class TimelineEditor(QObject):
    """Keeps which clip is picked and the drag that is under way. A drag reaches the board only when it ends."""

    changed = Signal()
    clip_picked = Signal(object)  # It carries the clip's id, or None.

    def __init__(self, document: Document, player: Player, parent: QObject):
        super().__init__(parent)
        self.document, self.player = document, player
        self.grip: Grip | None = None  # What is being dragged.
        self._pull: Pull | None = None
        self._clip_id: str | None = None
        self._tracks: Tracks | None = None
        self._index, self._is_seeking = document.index, False
        document.changed.connect(self._follow_board)
        document.selected.connect(self._follow_selection)  # Every edit signals this, but frames that arrive do not.

    @property
    def tracks(self) -> Tracks:
        """Of the board as the drag would leave it."""
        if self._tracks is None:
            board = self.document.board
            self._tracks = Tracks(self.grip.edit(board, self._pull) if self.grip and self._pull else board)
        return self._tracks

    @property
    def picked(self) -> PlacedClip | None:
        """With no clip picked, the keys and the fields act on the current panel."""
        stacked = self.tracks.by_id.get(self._clip_id) if self._clip_id else None
        return stacked.placed if stacked else None

    @property
    def playhead(self) -> float:
        return self.document.board.starts[self.document.index] + self.player.seconds

    def pick(self, clip_id: str | None) -> None:
        self._clip_id = clip_id
        self.clip_picked.emit(clip_id)
        self.changed.emit()

    def seek(self, seconds: float) -> None:
        self._is_seeking = True
        self.player.seek(max(0, min(seconds, self.document.board.duration)))
        self._is_seeking = False

    def edit(self, name: str, edit: Callable[[Board], Board], run: Hashable = None) -> None:
        """The playhead stays where it is, though a change to the panels would send it to the start of its own."""
        playhead, is_parked = self.playhead, self.player.moment is not None
        self.document.edit(name, edit(self.document.board), run)
        is_in_panel = playhead < self.document.board.starts[self.document.index + 1]
        if is_parked and playhead != self.playhead and (self._clip_id or is_in_panel):
            self.seek(playhead)

    def start_drag(self, grip: Grip) -> None:
        self.player.pause()
        self.grip = grip
        self.pick(grip.clip)

    def drag(self, pull: Pull) -> None:
        self._pull = pull
        self.document.dragged.emit()
        self._refresh()

    def end_drag(self) -> None:
        grip, pull = self.grip, self._pull
        self.grip = self._pull = self._tracks = None
        if grip and pull:
            self.edit(grip.name, lambda board: grip.edit(board, pull))

    def cancel_drag(self) -> None:
        self.grip = self._pull = None
        self._refresh()

    def _follow_selection(self) -> None:
        """Choosing another panel lets go of the clip, but moving the playhead over one does not."""
        if self.document.index != self._index and not (self._is_seeking or self.player.is_playing):
            self._clip_id = None
        self._index = self.document.index
        self.cancel_drag()

    def _follow_board(self) -> None:
        if self.grip and self.grip.clip and all(clip.id != self.grip.clip for clip in self.document.board.clips):
            self.grip = None  # The scratch read has replaced it.
        elif self.grip and self._tracks and len(self._tracks.board.panels) != len(self.document.board.panels):
            self.grip = None
        self._refresh()

    def _refresh(self) -> None:
        self._tracks = None
        self.changed.emit()
