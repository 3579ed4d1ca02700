"""The choices that shape an export. Each format reads those that concern it."""

from dataclasses import dataclass
from fractions import Fraction

PAPERS = {"a4": (595.28, 841.89), "letter": (612.0, 792.0)}  # Width and height in portrait, in points.
ORIENTATIONS = ("landscape", "portrait")
PANELS_A_PAGE = (1, 3, 6, 12)
FIELDS = ("title", "scene", "number", "details", "duration", "action", "dialogue", "notes", "page")
RATES = {
    "23.976": Fraction(24000, 1001),
    "24": Fraction(24),
    "25": Fraction(25),
    "29.97": Fraction(30000, 1001),
    "30": Fraction(30),
}
SEPARATORS = {"comma": ",", "semicolon": ";"}
AUDIENCES = ("crew", "client")
SMALLEST, LARGEST = 160, 4096  # In pixels.


@dataclass(frozen=True)
class Options:
    """An export's settings. The defaults are the command line's."""

    paper: str = "a4"
    orientation: str = "landscape"
    per_page: int = 6
    cover: bool = False
    fields: frozenset[str] = frozenset(FIELDS)
    size: int | None = None  # A frame's longer side, or a sheet's width; None leaves it to the format.
    captions: bool | None = None  # None leaves it to the format.
    subtitles: bool = False  # An animatic is captioned, with the spoken words alone.
    fps: str = "24"
    separator: str = "comma"
    plans: bool = False
    audience: str = "crew"  # A client is never shown the crew's notes.
    marks: bool = True  # Whether changes since a revision are marked and listed.

    @property
    def rate(self) -> Fraction:
        return RATES[self.fps]
