"""The board's sound: clips of stored audio, each anchored to a beat or to the board."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple, get_args

from pydantic import Field

from storyboarder.board.voice import Line

MAX_CLIPS = 20_000
QUIETEST, LOUDEST = -60, 24  # In decibels.
FURTHEST = 86_400  # In seconds.
LEAD_IN, TAIL = 0.2, 0.3  # The seconds of picture before a beat's first word, and after its last.

Track = Literal["dialogue", "effects", "music"]
TRACKS: tuple[Track, ...] = get_args(Track)
Seconds = Annotated[float, Field(ge=0, le=FURTHEST)]


class Sound(NamedTuple):
    """A recording in the board's media."""

    key: str
    name: str
    length: float  # In seconds.


@dataclass(frozen=True)
class SoundClip:
    """A stretch of one stored sound, and where it plays."""

    id: str
    sound: str  # Its key in the board's media.
    name: str
    track: Track
    length: Seconds  # How long it plays, once trimmed.
    beat: str | None = None  # The id of the beat that it follows. None anchors it to the board's start.
    offset: Annotated[float, Field(ge=-FURTHEST, le=FURTHEST)] = 0  # Seconds after its anchor.
    trim: Seconds = 0  # How much of the sound's beginning is left out.
    trim_end: Seconds = 0  # The same of its end.
    fade_in: Seconds = 0
    fade_out: Seconds = 0
    gain: Annotated[float, Field(ge=QUIETEST, le=LOUDEST)] = 0  # In decibels.
    is_muted: bool = False
    holds_beat: bool = False  # Its beat lasts until it has been heard.
    ducks: bool = False  # It is lowered while dialogue plays.
    line: Line | None = None  # For a clip of the scratch read, which replaces it when the line changes.

    @property
    def whole_length(self) -> float:
        return self.trim + self.length + self.trim_end


class PlacedClip(NamedTuple):
    """A clip with the time on the board at which it starts, in seconds."""

    clip: SoundClip
    start: float

    @property
    def end(self) -> float:
        return self.start + self.clip.length


def held_times(clips: Iterable[SoundClip]) -> dict[str, float]:
    """For each beat that clips hold, by its id: the seconds from its start to the end of the last of them."""
    times: dict[str, float] = {}
    for clip in clips:
        if clip.holds_beat and clip.beat and not clip.is_muted:
            times[clip.beat] = max(times.get(clip.beat, 0), clip.offset + clip.length)
    return times
