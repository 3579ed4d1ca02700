"""What can be dragged in the timeline, and the edit that dragging it makes."""

from bisect import bisect_left
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt

from storyboarder.board import sound_edits, timing_edits
from storyboarder.board.model import Board
from storyboarder.board.sound import PlacedClip, Track
from storyboarder.board.timing import exact_time
from storyboarder.ui.timeline.geometry import GUTTER, Geometry

FADE_HANDLE = 7  # Its side, in pixels.
_REACH = 6  # How near the pointer must be to an edge, and a dragged edge to what it snaps to, in pixels.
_FINE_SCALE = 200  # From this many pixels a second, a drag goes by hundredths of a second and not by tenths.


class Pull(NamedTuple):
    """Where a drag has got to."""

    shift: float  # In seconds.
    track: Track | None  # The one under the pointer.
    is_rolling: bool  # Shift is held.


@dataclass(frozen=True)
class Grip:
    """One part under the pointer. `edit` is always given the board as it was before the drag."""

    name: str  # For Undo.
    hint: str
    cursor: Qt.CursorShape
    edit: Callable[[Board, Pull], Board]
    readout: Callable[[Board], str]  # What to show beside the pointer, given the edited board.
    clip: str | None = None  # The id of the clip that it belongs to.
    edge: int | None = None  # Or the cut.


def grip_at(geometry: Geometry, point: QPointF, playhead: float, picked: PlacedClip | None) -> Grip | None:
    """Only the `picked` clip has handles for its fades."""
    if point.x() < GUTTER or not geometry.board.panels:
        return None
    if track := geometry.track_at(point.y()):
        boxes = ((stacked.placed, geometry.clip_box(stacked)) for stacked in geometry.clips(track))
        found = next(((placed, box) for placed, box in boxes if box.contains(point)), None)
        return _clip_grip(geometry, *found, point, playhead, found[0] == picked) if found else None
    if not geometry.pictures.contains(point):
        return None
    starts, time = geometry.board.starts, geometry.time_at(point.x())
    after = min(bisect_left(starts, time), len(starts) - 1)
    edge = min(after, max(0, after - 1), key=lambda edge: abs(starts[edge] - time))
    if (box := geometry.transition_box(edge)) and box.adjusted(-_REACH / 2, 0, _REACH / 2, 0).contains(point):
        return _transition_grip(geometry, edge, is_after=edge == 0 or starts[edge] < time <= starts[-1])
    # Short panels keep their middles for clicks.
    reach = min(
        _REACH,
        min(entry.duration for entry in geometry.board.entries[max(0, edge - 1) : edge + 1]) * geometry.scale / 3,
    )
    return (
        _edge_grip(geometry, edge, playhead) if edge and abs(geometry.x_of(starts[edge]) - point.x()) <= reach else None
    )


def fade_handles(box: QRectF, placed: PlacedClip, scale: float) -> list[QRectF]:
    """Where a clip's fade in ends and its fade out starts. A clip too small to show them has none."""
    if box.width() < 5 * FADE_HANDLE or box.height() < 2 * FADE_HANDLE:
        return []
    rise = min(box.left() + placed.clip.fade_in * scale, box.right() - 2 * FADE_HANDLE)
    fall = max(box.right() - placed.clip.fade_out * scale - FADE_HANDLE, rise + FADE_HANDLE)
    return [QRectF(left, box.top(), FADE_HANDLE, FADE_HANDLE) for left in (rise, fall)]


def _edge_grip(geometry: Geometry, edge: int, playhead: float) -> Grip:
    start, time = geometry.board.starts[edge - 1 : edge + 1]

    def edit(board: Board, pull: Pull) -> Board:
        # Clips that follow a later beat move with the edge, so it snaps only to the playhead.
        to = _snapped(geometry, time + pull.shift, [playhead] if playhead != time else [], origin=start)
        return timing_edits.move_edge(board, edge, to, pull.is_rolling)

    def readout(board: Board) -> str:
        return f"{board.entries[edge - 1].duration:.2f} s, of {exact_time(board.duration)}"

    hint = "Drag to retime the shot; with Shift, the next one takes up the change. Double-click for a dissolve"
    return Grip("Duration", hint, Qt.CursorShape.SplitHCursor, edit, readout, edge=edge)


def _transition_grip(geometry: Geometry, edge: int, is_after: bool) -> Grip:
    sides = 2 if 0 < edge < len(geometry.board.panels) else 1

    def length(board: Board) -> float:
        return ramp.length * sides if (ramp := board.ramp(edge)) else 0

    def edit(board: Board, pull: Pull) -> Board:
        wanted = _snapped(geometry, length(board) + sides * (pull.shift if is_after else -pull.shift))
        transition = board.transition(edge)
        return timing_edits.set_transition(board, edge, transition and replace(transition, length=wanted))

    hint = "Drag to change its length. Double-click for a plain cut"
    return Grip(
        "Transition", hint, Qt.CursorShape.SizeHorCursor, edit, lambda board: f"{length(board):.2f} s", edge=edge
    )


def _clip_grip(
    geometry: Geometry, placed: PlacedClip, box: QRectF, point: QPointF, playhead: float, is_picked: bool
) -> Grip:
    clip, cursors = placed.clip, Qt.CursorShape
    targets = [playhead, *geometry.board.starts[geometry.panels.start : geometry.panels.stop + 1]]

    def fade_in(board: Board, pull: Pull) -> Board:
        return sound_edits.fade(board, clip.id, fade_in=_snapped(geometry, clip.fade_in + pull.shift))

    def fade_out(board: Board, pull: Pull) -> Board:
        return sound_edits.fade(board, clip.id, fade_out=_snapped(geometry, clip.fade_out - pull.shift))

    def trim_start(board: Board, pull: Pull) -> Board:
        return sound_edits.trim(board, clip.id, start=_snapped(geometry, placed.start + pull.shift, targets))

    def trim_end(board: Board, pull: Pull) -> Board:
        return sound_edits.trim(board, clip.id, end=_snapped(geometry, placed.end + pull.shift, targets))

    def move(board: Board, pull: Pull) -> Board:
        starts = [placed.start, *targets, *(target - clip.length for target in targets)]
        board = sound_edits.set_track(board, clip.id, pull.track or clip.track)
        return sound_edits.move(board, clip.id, _snapped(geometry, placed.start + pull.shift, starts))

    def fades(board: Board) -> str:
        now = sound_edits.clip_with(board, clip.id)
        return f"Fades: {now.fade_in:.2f} s in, {now.fade_out:.2f} s out"

    def span(board: Board) -> str:
        start = sound_edits.start_of(board, now := sound_edits.clip_with(board, clip.id))
        return f"{exact_time(start)} to {exact_time(start + now.length)}"

    for handle, fade in zip(fade_handles(box, placed, geometry.scale), (fade_in, fade_out), strict=False):
        if is_picked and handle.adjusted(-3, 0, 3, 3).contains(point):
            return Grip("Fade Sound", "Drag to fade", cursors.PointingHandCursor, fade, fades, clip.id)
    for x, trim in ((box.left(), trim_start), (box.right(), trim_end)):
        if abs(point.x() - x) <= min(_REACH, box.width() / 4):
            return Grip("Trim Sound", "Drag to trim", cursors.SizeHorCursor, trim, span, clip.id)
    return Grip("Move Sound", clip.name, cursors.OpenHandCursor, move, span, clip.id)


def _snapped(geometry: Geometry, seconds: float, targets: Iterable[float] = (), origin: float = 0) -> float:
    """The nearest target if one is within reach, and otherwise a round number of seconds after `origin`."""
    nearest = min(targets, key=lambda target: abs(target - seconds), default=None)
    if nearest is not None and abs(nearest - seconds) * geometry.scale <= _REACH:
        return nearest
    return origin + round(seconds - origin, 2 if geometry.scale >= _FINE_SCALE else 1)
