"""Changes to a board's sound clips, each as a function from the board to the next one.

Times are seconds on the board. A value that is out of range is brought to the nearest that is not.
"""

from bisect import bisect_right
from collections.abc import Callable, Collection
from dataclasses import replace

from storyboarder.board.model import Board
from storyboarder.board.sound import (
    FURTHEST,
    LEAD_IN,
    LOUDEST,
    MAX_CLIPS,
    QUIETEST,
    Sound,
    SoundClip,
    Track,
    held_times,
)
from storyboarder.board.timing import speaking_time
from storyboarder.errors import StoryboarderError
from storyboarder.story.model import new_id

SHORTEST_CLIP = 0.05  # In seconds.


def add(board: Board, sound: Sound, track: Track, start: float = 0, holds_beat: bool = False) -> Board:
    """The new clip is the last of `clips`. Music is anchored to the board, and the rest to the beat at `start`."""
    clip = SoundClip(new_id(), sound.key, sound.name, track, sound.length, ducks=track == "music")
    clip = _anchored(board, clip, start)
    return with_clips(board, [*board.clips, replace(clip, holds_beat=holds_beat and clip.beat is not None)])


def choose_take(board: Board, clip_id: str) -> Board:
    """Mute the user's other takes of this clip's line. The scratch read gives way by itself."""
    beat = clip_with(board, clip_id).beat
    others = {c.id for c in board.clips if (c.beat, c.track) == (beat, "dialogue") and c.holds_beat and not c.line}
    return replace(
        board, clips=tuple(replace(c, is_muted=c.id != clip_id) if c.id in others else c for c in board.clips)
    )


def move(board: Board, clip_id: str, start: float) -> Board:
    """A clip joins the beat that it is moved to, unless it is music or its own beat's line."""
    return _update(board, clip_id, lambda clip: _anchored(board, clip, max(0, start)))


def trim(board: Board, clip_id: str, start: float | None = None, end: float | None = None) -> Board:
    """Move either edge of a clip. What is left of the sound plays when it did before."""
    clip = clip_with(board, clip_id)
    now = start_of(board, clip)
    head = clip.trim if start is None else clip.trim + max(0, start) - now
    head = _within(head, 0, clip.trim + clip.length - SHORTEST_CLIP)
    tail = clip.trim_end if end is None else clip.trim_end + now + clip.length - end
    offset = _within(clip.offset + head - clip.trim, -FURTHEST, FURTHEST)
    return _update(set_trims(board, clip_id, head, tail), clip_id, lambda clip: replace(clip, offset=offset))


def set_trims(board: Board, clip_id: str, head: float, tail: float) -> Board:
    """Leave out so many seconds of the sound's beginning and end. The clip starts when it did before."""
    clip = clip_with(board, clip_id)
    spare = min(clip.whole_length, FURTHEST) - SHORTEST_CLIP
    head = _within(head, 0, spare)
    tail = _within(tail, 0, spare - head)
    length = min(clip.whole_length - head - tail, FURTHEST)
    return fade(_update(board, clip_id, lambda clip: replace(clip, trim=head, trim_end=tail, length=length)), clip_id)


def fade(board: Board, clip_id: str, fade_in: float | None = None, fade_out: float | None = None) -> Board:
    def edit(clip: SoundClip) -> SoundClip:
        rise = _within(clip.fade_in if fade_in is None else fade_in, 0, clip.length)
        fall = _within(clip.fade_out if fade_out is None else fade_out, 0, clip.length - rise)
        return replace(clip, fade_in=rise, fade_out=fall)

    return _update(board, clip_id, edit)


def level(board: Board, clip_id: str, gain: float) -> Board:
    return _update(board, clip_id, lambda clip: replace(clip, gain=_within(gain, QUIETEST, LOUDEST)))


def switch(board: Board, clip_id: str, **switches: bool) -> Board:
    """Takes any of `is_muted`, `holds_beat` and `ducks`."""
    return _update(board, clip_id, lambda clip: replace(clip, **switches))  # type: ignore[arg-type]


def set_track(board: Board, clip_id: str, track: Track) -> Board:
    """The clip plays when it did before, and is anchored as its new track's clips are."""

    def edit(clip: SoundClip) -> SoundClip:
        if clip.track == track or clip.line:
            return clip
        moved = replace(clip, track=track, holds_beat=False, ducks=track == "music")
        return _anchored(board, moved, start_of(board, clip))

    return _update(board, clip_id, edit)


def remove(board: Board, clip_ids: Collection[str]) -> Board:
    """A line of the scratch read is muted instead, or it would only be spoken again."""
    kept = (clip for clip in board.clips if clip.id not in clip_ids or clip.line)
    return with_clips(board, [replace(clip, is_muted=True) if clip.id in clip_ids else clip for clip in kept])


def speech_times(board: Board) -> dict[str, float]:
    """The shortest that each beat with speech can last without cutting a line short, by the beat's id.

    That is until its clips have been heard or, where it has none, as long as a brisk reader would take.
    """
    held = held_times(board.clips)
    times = {beat.id: held.get(beat.id) or speaking_time(beat) for beat in board.story.beats}
    return {beat: seconds if beat in held else LEAD_IN + seconds for beat, seconds in times.items() if seconds > 0}


def clip_with(board: Board, clip_id: str) -> SoundClip:
    return next(clip for clip in board.clips if clip.id == clip_id)


def start_of(board: Board, clip: SoundClip) -> float:
    """A clip whose beat was cut counts from the board's start."""
    return board.anchors.get(clip.beat, 0) + clip.offset


def with_clips(board: Board, clips: Collection[SoundClip]) -> Board:
    if len(clips) > MAX_CLIPS:
        raise StoryboarderError(f"A board holds {MAX_CLIPS:,} sound clips; remove some first.")
    return replace(board, clips=tuple(clips))


def _update(board: Board, clip_id: str, edit: Callable[[SoundClip], SoundClip]) -> Board:
    return replace(board, clips=tuple(edit(clip) if clip.id == clip_id else clip for clip in board.clips))


def _anchored(board: Board, clip: SoundClip, start: float) -> SoundClip:
    beat = clip.beat
    if clip.track == "music" or not board.panels:
        beat = None
    elif beat not in board.anchors or not (clip.holds_beat or clip.line):
        beat = board.panels[max(0, bisect_right(board.starts, start, hi=len(board.panels)) - 1)].beat
    return replace(clip, beat=beat, offset=_within(start - board.anchors[beat], -FURTHEST, FURTHEST))


def _within(value: float, lowest: float, highest: float) -> float:
    return max(lowest, min(value, highest))
