"""How a panel comes on, where that is not a cut."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field


@dataclass(frozen=True)
class Transition:
    """It is centred on the cut, so it changes no panel's length. A fade goes through black."""

    style: Literal["dissolve", "fade"]
    length: Annotated[float, Field(gt=0, le=10)] = 1.0  # In seconds.
