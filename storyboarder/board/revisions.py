"""Issues revisions, and tells how a board differs from the one that its readers last saw."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Literal, NamedTuple

from storyboarder.board.frame import Frame, Picture
from storyboarder.board.framing import Framing
from storyboarder.board.model import MAX_PANELS, Board, Entry
from storyboarder.board.overlays import Overlay, TextOverlay
from storyboarder.board.paperwork import MAX_CREDIT, MAX_REVISIONS, IssuedShot, Revision
from storyboarder.board.sound import SoundClip
from storyboarder.board.transition import Transition
from storyboarder.errors import StoryboarderError
from storyboarder.schemas import lasting_digest

_CAPTION = 140  # How many characters of a caption a revision keeps.
_DIGITS = 10
_NUDGE = 0.3  # Fitting again moves most shots by fewer seconds than this, and their marks would bury the real ones.

Mark = Literal["New", "Changed", "Omitted"]
_Picture = tuple[str | None, Frame, Framing | None, Framing | None, bool, str, float]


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
    others: tuple[str, ...]  # What has changed without marking any shot, such as "the music".

    def __bool__(self) -> bool:
        return bool(self.by_panel or self.omitted or self.others)

    def __str__(self) -> str:
        new = sum(change.mark == "New" for change in self.by_panel.values())
        counts = {"new": new, "changed": len(self.by_panel) - new, "omitted": len(self.omitted)}
        parts = [f"{count:,} {what}" for what, count in counts.items() if count]
        return ", ".join(parts or [f"changes to {other}" for other in self.others]) or "no changes"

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
        lines += [ListedChange("Omitted", shot.number, shot.caption) for shot in self.omitted]
        return lines + [ListedChange("Changed", "", other.capitalize()) for other in self.others]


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
    revisions = (*summaries, *earlier[-1:], record(board, name, date))[-MAX_REVISIONS:]
    return replace(board, revisions=revisions, paperwork=replace(board.paperwork, version="", date=""))


def standing(board: Board) -> Standing:
    if not board.revisions:
        return Standing(None, None)
    current, (*earlier, last) = record(board), board.revisions
    if changes := _compare(last, current):
        return Standing(None, changes)
    return Standing(last, _compare(earlier[-1], current) if earlier else None)


def record(board: Board, name: str = "", date: str = "") -> Revision:
    """The board as it would be issued. Only the first call is slow, since the digests are remembered."""
    heard: dict[str | None, list[SoundClip]] = {}
    for placed in board.placed_clips:
        heard.setdefault(placed.clip.beat, []).append(placed.clip)
    shots = []
    for entry in board.entries:
        digests = _digests(board, entry, heard.pop(entry.beat.id, []))  # A beat's sound counts for its first shot.
        caption, duration = _shortened(entry.beat.caption), round(entry.duration, 2)
        shots.append(IssuedShot(entry.panel.id, entry.number, caption, digests, duration))
    return Revision(name, date, tuple(shots), _sound_digest(heard[None]) if None in heard else "")


def _compare(revision: Revision, current: Revision) -> Changes:
    then, now = ({shot.panel: shot for shot in listed.shots} for listed in (revision, current))
    order_then, order_now = [panel for panel in then if panel in now], [panel for panel in now if panel in then]
    runs = SequenceMatcher(None, order_then, order_now, autojunk=False).get_matching_blocks()
    in_place = {panel for start, _, size in runs for panel in order_then[start : start + size]}
    by_panel, is_nudged = {}, False
    for panel, shot in now.items():
        if (old := then.get(panel)) is None:
            by_panel[panel] = Change("New")
            continue
        parts = [part for part, digest in shot.digests.items() if old.digests.get(part, digest) != digest]
        retimed = round(abs(shot.duration - old.duration), 2)
        is_nudged |= 0 < retimed < _NUDGE
        if retimed >= _NUDGE and "timing" not in parts:
            parts.append("timing")
        if panel not in in_place:
            parts.append("order")
        if parts:
            by_panel[panel] = Change("Changed", tuple(parts), old.number if old.number != shot.number else "")
    omitted = tuple(shot for shot in revision.shots if shot.panel not in now)
    others = {"the music": revision.music != current.music, f"timing of under {_NUDGE} s": is_nudged}
    return Changes(revision, by_panel, omitted, tuple(other for other, differs in others.items() if differs))


def _digests(board: Board, entry: Entry, clips: list[SoundClip]) -> dict[str, str]:
    """They cover what a client sees and hears. The crew's notes are left out, or a mark would give one away."""
    panel, frame = entry.panel, entry.panel.frame
    background = frame.background
    shown = background.digest if isinstance(background, Picture) else background and background.lasting_key
    picture = shown, Frame(None, frame.layers, card=frame.card), panel.framing, panel.end_framing, panel.flipped
    overlays = tuple(replace(o, is_automatic=False) if isinstance(o, TextOverlay) else o for o in frame.overlays)
    return {
        "picture": _digest(_Picture, (*picture, board.look, board.aspect)),
        "words": _digest(tuple[str, str], (entry.scene.heading, entry.beat.caption)),
        "supers and logos": _digest(tuple[Overlay, ...], overlays),
        "camera": _digest(str, str(panel.details)),
        "timing": _digest(Transition | None, panel.transition),
        "sound": _sound_digest(clips),
        "notes": _digest(str, panel.client_notes.strip()),
    }


def _sound_digest(clips: list[SoundClip]) -> str:
    """A clip's id and name are not heard."""
    heard = tuple((c.sound, c.ducks, (c.offset, c.trim, c.length, c.fade_in, c.fade_out, c.gain)) for c in clips)
    return _digest(tuple[tuple[str, bool, tuple[float, ...]], ...], heard)


@lru_cache(maxsize=4 * MAX_PANELS)
def _digest(kind: Hashable, value: Hashable) -> str:
    return lasting_digest(kind, value)[:_DIGITS]


def _shortened(caption: str) -> str:
    line = " ".join(caption.split())
    return line if len(line) <= _CAPTION else f"{line[: _CAPTION - 1].rstrip()}…"
