"""How a panel comes on, where that is not a cut, and what that does to the picture around the cut."""

from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

USUAL_LENGTH, LONGEST_TRANSITION = 1.0, 10.0  # In seconds.

Style = Literal["dissolve", "fade"]
FadeLength = Annotated[float, Field(ge=0, le=LONGEST_TRANSITION)]


@dataclass(frozen=True)
class Transition:
    """It is centred on the cut, so it changes no panel's length. A fade goes through black."""

    style: Style
    length: Annotated[float, Field(gt=0, le=LONGEST_TRANSITION)] = USUAL_LENGTH


class Blend(NamedTuple):
    """Another picture that is laid over a panel's own, at one instant."""

    neighbour: Literal[-1, 0, 1]  # The panel before, plain black, or the panel after.
    opacity: float


class Ramp(NamedTuple):
    """The part of a transition that lies within one panel, at its head or its tail."""

    style: Style
    length: float  # In seconds or in frames, as the caller counts.


def blend_at(time: float, length: float, head: Ramp | None, tail: Ramp | None) -> Blend | None:
    """At `time` into a panel of this `length`. At the cut itself, a dissolve is half done and a fade is black."""
    if head and time < head.length:
        nearness = 1 - time / head.length
        return Blend(0, nearness) if head.style == "fade" else Blend(-1, nearness / 2)
    if tail and length - time < tail.length:
        nearness = 1 - max(0, length - time) / tail.length
        return Blend(0, nearness) if tail.style == "fade" else Blend(1, nearness / 2)
    return None
