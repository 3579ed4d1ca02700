"""What each format of timeline is written from."""

from dataclasses import dataclass
from fractions import Fraction

from storyboarder.export.editing.sounds import SoundTrack
from storyboarder.export.editing.stills import ShotFiles


@dataclass(frozen=True)
class Sequence:
    """The shots in order, and the sound under them."""

    title: str
    rate: Fraction
    size: tuple[int, int]
    shots: list[ShotFiles]
    sound: list[SoundTrack]


def one_line(text: str) -> str:
    return " ".join(text.split())
