"""The board's sound: clips of stored audio, each anchored to a beat or to the board."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

MAX_CLIPS = 20_000

Track = Literal["dialogue", "effects", "music"]
Seconds = Annotated[float, Field(ge=0, le=86_400)]


@dataclass(frozen=True)
class SoundClip:
    """A stretch of one stored sound, and where it plays."""

    id: str
    sound: str  # Its key in the board's media.
    name: str
    track: Track
    length: Seconds  # How long it plays, once trimmed.
    beat: str | None = None  # The id of the beat that it follows. None anchors it to the board's start.
    offset: Annotated[float, Field(ge=-86_400, le=86_400)] = 0  # Seconds after its anchor.
    trim: Seconds = 0  # How much of the sound's beginning is left out.
    fade_in: Seconds = 0
    fade_out: Seconds = 0
    gain: Annotated[float, Field(ge=-60, le=24)] = 0  # In decibels.


class PlacedClip(NamedTuple):
    """A clip with the time on the board at which it starts, in seconds."""

    clip: SoundClip
    start: float

    @property
    def end(self) -> float:
        return self.start + self.clip.length
