"""What each format of timeline is written from."""

from dataclasses import dataclass
from fractions import Fraction

from storyboarder.board.transition import LONGEST_TRANSITION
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

    @property
    def handle(self) -> int:
        """The spare frames of each still before its shot and after it: enough for the longest dissolve."""
        return round(LONGEST_TRANSITION / 2) * round(self.rate)


def one_line(text: str) -> str:
    return " ".join(text.split())
