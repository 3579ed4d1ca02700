"""How long panels last."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

from storyboarder.board.panel import LONGEST, Panel
from storyboarder.board.sound import TAIL
from storyboarder.story.model import Beat

SLACK = 1e-6  # Sums of seconds that differ by less than this are equal.

_RUNNING_TIME = re.compile(r"(?:([0-9]{0,4}):)?([0-9]{1,6}(?:[.,][0-9]+)?) ?s?")
_BRISK = 3.2  # Words a second, as a commercial is read.
_SHORTEST_SPOKEN = 1.0  # The seconds for a panel of a beat that takes its length from its sound.


def running_time(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}:{rest:02}"


def exact_time(seconds: float) -> str:
    """To the hundredth of a second: 1:05.25."""
    whole, hundredths = divmod(round(100 * max(0, seconds)), 100)
    return f"{running_time(whole)}.{hundredths:02}"


def read_running_time(text: str) -> float | None:
    """The seconds in "30", "7.5 s", ":30" or "1:30". None if it is no such length, or is nothing."""
    if found := _RUNNING_TIME.fullmatch(text.strip()):
        return 60 * int(found[1] or 0) + float(found[2].replace(",", ".")) or None
    return None


@lru_cache(maxsize=20_000)
def guessed_duration(caption: str, panels: int) -> float:
    """A second to see the frame, then its share of the words at four a second, to the nearest half."""
    return max(2.0, round(2 * (1 + _words(caption) / panels / 4)) / 2)


def speaking_time(beat: Beat) -> float:
    """A guess, in seconds, for a beat that has not been read aloud."""
    return sum(_words(speech.spoken) for speech in beat.dialogue) / _BRISK


def spoken_durations(panels: Iterable[Panel], beats: Mapping[str, Beat], held: Mapping[str, float]) -> dict[str, float]:
    """By beat id, the duration of each panel that has none set. `held` gives the seconds of the beats' sound.

    Together a beat's panels outlast its sound, and leave time to see its action. A beat that was fitted is left out
    for as long as its sound still fits.
    """
    shots: dict[str, list[Panel]] = {}
    for panel in panels:
        if panel.beat in held:
            shots.setdefault(panel.beat, []).append(panel)
    spoken = {}
    for beat, its_panels in shots.items():
        own, given = [p.duration for p in its_panels], [p.duration or p.fitted or 0 for p in its_panels]
        if (free := own.count(None)) and not (all(given) and sum(given) + SLACK >= held[beat]):
            share, action = (held[beat] + TAIL - sum(filter(None, own))) / free, beats[beat].action
            least = guessed_duration(action, len(own)) if action else _SHORTEST_SPOKEN
            spoken[beat] = min(max(least, math.ceil(10 * share) / 10), LONGEST)
    return spoken


def _words(text: str) -> float:
    ideographs = sum(unicodedata.east_asian_width(character) == "W" for character in text)
    return len(text.split()) + ideographs / 2
