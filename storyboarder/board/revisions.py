"""Issues revisions, and tells how a board differs from the one that its readers last saw."""

from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from storyboarder.board.frame import Frame, Picture
from storyboarder.board.framing import Framing
from storyboarder.board.model import Board, Entry
from storyboarder.board.overlays import Overlay, TextOverlay
from storyboarder.board.paperwork import MAX_CREDIT, MAX_REVISIONS, IssuedShot, Revision
from storyboarder.board.transition import Transition
from storyboarder.errors import StoryboarderError
from storyboarder.schemas import lasting_digest

_CAPTION = 140  # How many characters of a caption a revision keeps.
_DIGITS = 10

Mark = Literal["New", "Changed", "Omitted"]


class ListedChange(NamedTuple):
    """A line in a list of changes."""

    mark: Mark
    number: str
    words: str


class Change(NamedTuple):
    """How one panel differs from a revision."""

    mark: Mark
    parts: tuple[str, ...] = ()  # Such as "picture" and "timing".
    was: str = ""  # Its number then, if that was another.


@dataclass(frozen=True)
class Changes:
    """How a board differs from a revision."""

    since: Revision
    by_panel: dict[str, Change]
    omitted: tuple[IssuedShot, ...]

    def __bool__(self) -> bool:
        return bool(self.by_panel or self.omitted)

    def __str__(self) -> str:
        new = sum(change.mark == "New" for change in self.by_panel.values())
        counts = {"new": new, "changed": len(self.by_panel) - new, "omitted": len(self.omitted)}
        return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) or "no changes"

    @property
    def heading(self) -> str:
        return f"Changes since {self.since.name}" + (f" ({self.since.date})" if self.since.date else "")

    def listed(self, board: Board) -> list[ListedChange]:
        """The new and changed shots in their order, and then the omitted ones under the numbers that they had."""
        lines = []
        for entry in board.entries:
            if change := self.by_panel.get(entry.panel.id):
                words = ", ".join(change.parts).capitalize() or _shortened(entry.beat.caption)
                was = f" (was shot {change.was})" if change.was else ""
                lines.append(ListedChange(change.mark, entry.number, words + was))
        return [*lines, *(ListedChange("Omitted", shot.number, shot.caption) for shot in self.omitted)]


class Standing(NamedTuple):
    """Where a board stands among its revisions."""

    issued: Revision | None  # The revision that it is, if nothing has changed since the last was issued.
    changes: Changes | None  # From the revision before that one, or else from the last.


def issue(board: Board, name: str, date: str) -> Board:
    """Issuing the last revision's name again replaces it. The name and the date take the place of any typed ones."""
    name, earlier = " ".join(name.split())[:MAX_CREDIT], list(board.revisions)
    if earlier and earlier[-1].name == name:
        earlier.pop()
    if not name or any(revision.name == name for revision in earlier):
        raise StoryboarderError("A revision needs a name that no earlier one has, such as v2; choose another.")
    summaries = [replace(revision, shots=()) for revision in earlier[:-1]]
    revisions = (*summaries, *earlier[-1:], Revision(name, date, _issued_shots(board)))[-MAX_REVISIONS:]
    return replace(board, revisions=revisions, paperwork=replace(board.paperwork, version="", date=""))


def standing(board: Board) -> Standing:
    if not board.revisions:
        return Standing(None, None)
    shots, (*earlier, last) = _issued_shots(board), board.revisions
    if changes := _compare(last, shots):
        return Standing(None, changes)
    return Standing(last, _compare(earlier[-1], shots) if earlier else None)


def _compare(revision: Revision, shots: tuple[IssuedShot, ...]) -> Changes:
    then, now = ({shot.panel: shot for shot in listed} for listed in (revision.shots, shots))
    order_then, order_now = [panel for panel in then if panel in now], [panel for panel in now if panel in then]
    runs = SequenceMatcher(None, order_then, order_now, autojunk=False).get_matching_blocks()
    in_place = {panel for start, _, size in runs for panel in order_then[start : start + size]}
    by_panel = {}
    for panel, shot in now.items():
        if (old := then.get(panel)) is None:
            by_panel[panel] = Change("New")
            continue
        parts = [part for part, digest in shot.digests.items() if old.digests.get(part, digest) != digest]
        if panel not in in_place:
            parts.append("order")
        if parts:
            by_panel[panel] = Change("Changed", tuple(parts), old.number if old.number != shot.number else "")
    return Changes(revision, by_panel, tuple(shot for shot in revision.shots if shot.panel not in now))


def _issued_shots(board: Board) -> tuple[IssuedShot, ...]:
    return tuple(
        IssuedShot(entry.panel.id, entry.number, _shortened(entry.beat.caption), _digests(board, entry))
        for entry in board.entries
    )


def _digests(board: Board, entry: Entry) -> dict[str, str]:
    """They cover what a client sees. The crew's notes are left out, or a mark would give one away."""
    panel, frame = entry.panel, entry.panel.frame
    background = frame.background
    shown = Picture("", background.digest) if isinstance(background, Picture) else background
    picture = Frame(shown, frame.layers, card=frame.card), panel.framing, panel.end_framing, panel.flipped
    overlays = tuple(replace(o, is_automatic=False) if isinstance(o, TextOverlay) else o for o in frame.overlays)
    timing = round(entry.duration, 2), panel.transition
    digests = {
        "picture": lasting_digest(
            tuple[Frame, Framing | None, Framing | None, bool, str, float], (*picture, board.look, board.aspect)
        ),
        "words": lasting_digest(tuple[str, str], (entry.scene.heading, entry.beat.caption)),
        "supers and logos": lasting_digest(tuple[Overlay, ...], overlays),
        "camera": lasting_digest(str, str(panel.details)),
        "timing": lasting_digest(tuple[float, Transition | None], timing),
        "notes": lasting_digest(str, panel.client_notes.strip()),
    }
    return {part: digest[:_DIGITS] for part, digest in digests.items()}


def _shortened(caption: str) -> str:
    line = " ".join(caption.split())
    return line if len(line) <= _CAPTION else f"{line[: _CAPTION - 1].rstrip()}…"
