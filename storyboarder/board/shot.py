"""A shot's size, angle, lens and move: typed values for the app, and the director's own words for the page."""

import re
from dataclasses import dataclass, replace
from typing import Annotated, Generic, Literal, TypeVar

from pydantic import Field

MAX_TERM = 40  # letters

Size = Literal[
    "establishing",
    "wide",
    "full",
    "medium",
    "two-shot",
    "over the shoulder",
    "medium close-up",
    "close-up",
    "extreme close-up",
    "insert",
]
Angle = Literal["eye", "low", "high", "overhead", "dutch", "point of view", "aerial"]
Move = Literal[
    "static",
    "push in",
    "pull out",
    "pan left",
    "pan right",
    "tilt up",
    "tilt down",
    "tracking",
    "crane",
    "handheld",
    "steadicam",
    "zoom",
    "whip pan",
]
_SHORTEST_LENS, _LONGEST_LENS = 4, 2000
Lens = Annotated[float, Field(ge=_SHORTEST_LENS, le=_LONGEST_LENS)]  # Millimetres, on a sensor 36 mm wide.
Value = TypeVar("Value")

# The ways that each value is written. The first is the one that the window offers.
_SIZES: dict[Size, tuple[str, ...]] = {
    "establishing": ("Establishing", "EST", "EWS", "ELS", "extreme wide", "extreme long"),
    "wide": ("Wide", "WS", "long", "LS"),
    "full": ("Full", "FS"),
    "medium": ("Medium", "MS", "mid"),
    "two-shot": ("Two-shot", "2-shot", "2S"),
    "over the shoulder": ("Over the shoulder", "OTS"),
    "medium close-up": ("Medium close-up", "MCU", "medium close"),
    "close-up": ("Close-up", "CU", "close"),
    "extreme close-up": ("Extreme close-up", "ECU", "XCU", "BCU"),
    "insert": ("Insert", "pack shot", "product shot"),
}
_ANGLES: dict[Angle, tuple[str, ...]] = {
    "eye": ("Eye level", "eye"),
    "low": ("Low angle",),
    "high": ("High angle",),
    "overhead": ("Overhead", "top", "top down", "bird's eye"),
    "dutch": ("Dutch", "canted"),
    "point of view": ("POV", "point of view"),
    "aerial": ("Aerial", "drone"),
}
_MOVES: dict[Move, tuple[str, ...]] = {
    "static": ("Static", "locked off"),
    "push in": ("Push in", "dolly in"),
    "pull out": ("Pull out", "dolly out", "pull back"),
    "pan left": ("Pan left",),
    "pan right": ("Pan right",),
    "tilt up": ("Tilt up",),
    "tilt down": ("Tilt down",),
    "tracking": ("Tracking", "track"),
    "crane": ("Crane", "jib"),
    "handheld": ("Handheld",),
    "steadicam": ("Steadicam",),
    "zoom": ("Zoom",),
    "whip pan": ("Whip pan",),
}
USUAL_TEXTS = {
    "size": [spellings[0] for spellings in _SIZES.values()],
    "angle": [spellings[0] for spellings in _ANGLES.values()],
    "move": [spellings[0] for spellings in _MOVES.values()],
    "lens": [f"{length} mm" for length in (14, 18, 24, 35, 50, 85, 135, 200)],
}


@dataclass(frozen=True)
class Term(Generic[Value]):
    """One detail of a shot. `text` is shown and exported as it was written; `value` is None if it is free text."""

    text: Annotated[str, Field(max_length=MAX_TERM)] = ""
    value: Value | None = None


@dataclass(frozen=True)
class Shot:
    """How the camera sees a panel."""

    size: Term[Size] = Term()
    angle: Term[Angle] = Term()
    move: Term[Move] = Term()
    lens: Term[Lens] = Term()

    def with_text(
        self, size: str | None = None, angle: str | None = None, move: str | None = None, lens: str | None = None
    ) -> "Shot":
        """Sets the details that are given, each with the value that its words stand for."""
        return replace(
            self,
            size=self.size if size is None else _term(size, _SIZES),
            angle=self.angle if angle is None else _term(angle, _ANGLES),
            move=self.move if move is None else _term(move, _MOVES),
            lens=self.lens if lens is None else Term(lens, _focal_length(lens)),
        )

    @property
    def values(self) -> tuple[Size | None, Angle | None, Move | None, float | None]:
        return self.size.value, self.angle.value, self.move.value, self.lens.value

    def filled(self, size: Size, angle: Angle, lens: float, move: Move | None = None) -> "Shot":
        """With these for the details that are blank."""
        return replace(
            self,
            size=self.size if self.size.text else Term(_SIZES[size][0], size),
            angle=self.angle if self.angle.text else Term(_ANGLES[angle][0], angle),
            move=self.move if self.move.text or move is None else Term(_MOVES[move][0], move),
            lens=self.lens if self.lens.text else Term(f"{lens:.0f} mm", lens),
        )

    @property
    def texts(self) -> dict[str, str]:
        """Under the keys, and in the order, that the JSON and the exports promise."""
        return {"size": self.size.text, "angle": self.angle.text, "movement": self.move.text, "lens": self.lens.text}

    def __str__(self) -> str:
        return " · ".join(filter(None, map(str.strip, self.texts.values())))


def _term(text: str, spellings: dict[Value, tuple[str, ...]]) -> Term[Value]:
    letters = _letters(text)
    return Term(text, next((value for value, known in spellings.items() if letters in map(_letters, known)), None))


def _letters(text: str) -> str:
    """Makes "Close up shot" and "close-up" the same, and "C.U." the same as "CU"."""
    return re.sub(r"[\W_]", "", text.lower()).removesuffix("shot").removesuffix("angle")


def _focal_length(text: str) -> float | None:
    found = re.fullmatch(r"\s*(\d+(?:[.,]\d)?)\s*(?:mm)?\s*", text, re.IGNORECASE)
    length = float(found[1].replace(",", ".")) if found else 0
    return length if _SHORTEST_LENS <= length <= _LONGEST_LENS else None
