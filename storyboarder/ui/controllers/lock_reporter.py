"""Says which other panels a chosen picture has changed, once they have been drafted again."""

from collections.abc import Collection
from dataclasses import replace

from PySide6.QtCore import QObject

from storyboarder.board import edits
from storyboarder.board.model import Board, Entry
from storyboarder.board.panel import Panel
from storyboarder.storage import wording
from storyboarder.ui.controllers.status import Status
from storyboarder.ui.document import Document


class LockReporter(QObject):
    """Follows the panels that a choice pulled on, and offers to give back their frames to those that changed."""

    def __init__(self, document: Document, status: Status, parent: QObject):
        super().__init__(parent)
        self._document, self._status = document, status
        self._chosen: Collection[str] = ()
        self._pulled: dict[str, Entry] = {}  # By panel id, as they were just after the choice.
        self._told = ""
        document.settled.connect(self._report_if_drafted)
        document.rewound.connect(self._forget)

    def follow(self, chosen: Collection[str]) -> None:
        """Call it as soon as pictures have been chosen for these panels."""
        self._forget()
        entries = self._document.board.entries
        keys = {e.panel.frame.background.key for e in entries if e.panel.id in chosen and e.panel.frame.background}
        self._chosen = chosen
        self._pulled = {
            e.panel.id: e for e in entries if e.panel.anchor in keys and e.awaits_frame and e.panel.frame.background
        }

    def _forget(self) -> None:
        self._pulled = {}
        self._status.withdraw(self._told)

    def _report_if_drafted(self) -> None:
        if not self._pulled:
            return
        board = self._document.board
        followed = _untouched(board, self._pulled)
        if any(entry.is_stale for entry in followed):
            return
        pulled, self._pulled = self._pulled, {}
        changed = [e for e in followed if e.panel.frame.background != pulled[e.panel.id].panel.frame.background]
        chosen = [entry.number for entry in board.entries if entry.panel.id in self._chosen]
        if changed and chosen:
            earlier = {entry.panel.id: pulled[entry.panel.id] for entry in changed}
            self._told = f"To go with {wording.panels(chosen)}, {wording.panels([e.number for e in changed])} changed."
            self._status.tell(self._told, {"Change Back": lambda: self._change_back(earlier)})

    def _change_back(self, earlier: dict[str, Entry]) -> None:
        def restored(panel: Panel) -> Panel:
            old = earlier[panel.id].panel
            frame = replace(panel.frame, background=old.frame.background)
            kept = {field: getattr(old, field) for field in ("framing", "flipped", "alternatives", "weak")}
            return replace(panel, frame=frame, **kept)

        board = self._document.board
        panel_ids = [entry.panel.id for entry in _untouched(board, earlier)]
        self._document.edit("Change Frames Back", edits.update(board, panel_ids, restored))


def _untouched(board: Board, earlier: dict[str, Entry]) -> list[Entry]:
    """Those of these panels that the user has not reworded or locked since."""
    same = (entry for entry in board.entries if entry.panel.id in earlier and not entry.panel.locked)
    return [entry for entry in same if entry.digest == earlier[entry.panel.id].digest]
