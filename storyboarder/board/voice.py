"""The voices of the scratch read, and which of them suit whom."""

import hashlib
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from storyboarder.stage.appearance import Age, Build

Reader = Literal["ljspeech", "kristin", "cori", "john", "norman"]


@dataclass(frozen=True)
class Voice:
    """One of the recorded readers, played higher or lower. That moves the formants too, so it is another person."""

    reader: Reader
    pitch: Annotated[float, Field(ge=-12, le=12)] = 0  # In semitones.
    pace: Annotated[float, Field(ge=0.5, le=2)] = 1


@dataclass(frozen=True)
class Line:
    """Words of the scratch read, and who says them in what voice."""

    speaker: str
    text: str
    voice: Voice

    @property
    def key(self) -> str:
        """Of its sound in the board's media."""
        said = f"{self.voice.reader} {self.voice.pitch:g} {self.voice.pace:g} {self.text}"
        return f"sound-{hashlib.sha256(said.encode(errors='replace')).hexdigest()[:32]}"


def _voices(readers: tuple[Reader, ...], pitches: tuple[float, ...], pace: float = 1) -> tuple[Voice, ...]:
    return tuple(Voice(reader, pitch, pace) for pitch in pitches for reader in readers)


_WOMEN: tuple[Reader, ...] = ("ljspeech", "kristin", "cori")
_MEN: tuple[Reader, ...] = ("john", "norman")

# Each kind has its most natural voices first. Children are read by women, as they are in cartoons.
KINDS = {
    "Woman": _voices(_WOMEN, (0, -2, 1.5)),
    "Man": _voices(_MEN, (0, 2, -2, 3.5)),
    "Old woman": _voices(_WOMEN, (-3.5, -1), pace=0.88),
    "Old man": _voices(_MEN, (-1, -3.5, 1), pace=0.88),
    "Young woman": _voices(_WOMEN, (1.5, 3), pace=1.05),
    "Young man": _voices(_MEN, (3.5, 2, 5), pace=1.05),
    "Child": _voices(_WOMEN, (4.5, 3, 6)),
}


def voices_for(build: Build, age: Age) -> tuple[Voice, ...]:
    if age in ("small child", "child"):
        return KINDS["Child"]
    return KINDS[{"teenager": f"Young {build}", "elder": f"Old {build}"}.get(age, build.capitalize())]
