"""The timeline's keys, which reach all that the pointer does."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from storyboarder.board import sound_edits, timing_edits
from storyboarder.board.sound import TRACKS, PlacedClip
from storyboarder.ui.timeline.editor import TimelineEditor

_Key = Qt.Key
DELETE_KEYS = (_Key.Key_Delete, _Key.Key_Backspace)
_ACROSS: dict[int, int] = {_Key.Key_Left: -1, _Key.Key_Right: 1}
_DOWN: dict[int, int] = {_Key.Key_Up: -1, _Key.Key_Down: 1}
_NUDGES: dict[int, float] = {_Key.Key_Comma: -0.1, _Key.Key_Period: 0.1, _Key.Key_Less: -1, _Key.Key_Greater: 1}


def press(editor: TimelineEditor, event: QKeyEvent) -> bool:
    """Returns whether the key meant anything."""
    key, held = event.key(), event.modifiers()
    is_shifted = bool(held & Qt.KeyboardModifier.ShiftModifier)
    if key in _ACROSS and held & Qt.KeyboardModifier.ControlModifier:
        editor.seek(round(editor.playhead + _ACROSS[key] * (1 if is_shifted else 0.1), 3))
        return True
    if key in _DOWN:
        _change_track(editor, _DOWN[key])
        return True
    if placed := editor.picked:
        return _press_on_clip(editor, placed, key)
    return _press_on_panel(editor, key, is_shifted)


def _press_on_panel(editor: TimelineEditor, key: int, is_shifted: bool) -> bool:
    document, index = editor.document, editor.document.index
    ends: dict[int, int] = {_Key.Key_Home: 0, _Key.Key_End: len(document.board.panels) - 1}
    if key in _ACROSS or key in ends:
        (document.extend_to if is_shifted else document.select)(ends[key] if key in ends else index + _ACROSS[key])
    elif key in _NUDGES:
        seconds = document.board.entries[index].duration + _NUDGES[key]
        run = document.board.panels[index].id, "nudge"
        editor.edit("Duration", lambda board: timing_edits.set_duration(board, index, seconds), run)
    elif key == _Key.Key_BracketRight and editor.player.seconds:
        editor.edit("Duration", lambda board: timing_edits.move_edge(board, index + 1, editor.playhead))
    elif key == _Key.Key_BracketLeft and editor.player.seconds and index:
        editor.edit("Duration", lambda board: timing_edits.move_edge(board, index, editor.playhead, roll=True))
    else:
        return False
    return True


def _press_on_clip(editor: TimelineEditor, placed: PlacedClip, key: int) -> bool:
    clip, playhead = placed.clip, editor.playhead
    ids = [stacked.placed.clip.id for stacked in editor.tracks.clips[clip.track]]
    if key in _ACROSS:
        editor.pick(ids[max(0, min(len(ids) - 1, ids.index(clip.id) + _ACROSS[key]))])
    elif key in _NUDGES:
        start = round(placed.start + _NUDGES[key], 3)
        editor.edit("Move Sound", lambda board: sound_edits.move(board, clip.id, start), (clip.id, "nudge"))
    elif key == _Key.Key_BracketLeft:
        editor.edit("Trim Sound", lambda board: sound_edits.trim(board, clip.id, start=playhead))
    elif key == _Key.Key_BracketRight:
        editor.edit("Trim Sound", lambda board: sound_edits.trim(board, clip.id, end=playhead))
    elif key in DELETE_KEYS:
        editor.edit("Remove Sound", lambda board: sound_edits.remove(board, [clip.id]))
    elif key == _Key.Key_Escape:
        editor.pick(None)
    else:
        return False
    return True


def _change_track(editor: TimelineEditor, step: int) -> None:
    """Picks the nearest clip of the next track that has any. Above the first is the picture."""
    placed = editor.picked
    time, here = (placed.start, TRACKS.index(placed.clip.track)) if placed else (editor.playhead, -1)
    for track in TRACKS[here + 1 :] if step > 0 else TRACKS[: max(0, here)][::-1]:
        if clips := [stacked.placed for stacked in editor.tracks.clips[track]]:
            editor.pick(min(clips, key=lambda other: max(other.start - time, time - other.end)).clip.id)
            return
    if step < 0:
        editor.pick(None)
