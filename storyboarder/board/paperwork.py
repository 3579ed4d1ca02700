"""What a board's pages say about the job, and the record of the revisions that have been sent out."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from storyboarder.board.overlays import Graphic

MAX_CREDIT = 120  # In characters.
MAX_REVISIONS = 500

Credit = Annotated[str, Field(max_length=MAX_CREDIT)]


@dataclass(frozen=True)
class Paperwork:
    """The user's own entries. Where one is empty, the script's title page fills it."""

    title: Credit = ""
    client: Credit = ""
    agency: Credit = ""
    director: Credit = ""
    version: Credit = ""
    date: Credit = ""
    logo: Graphic | None = None
    watermark: Credit = ""


@dataclass(frozen=True)
class IssuedShot:
    """A panel as it was in a revision: enough to tell what has changed since, and to list it once it is cut."""

    panel: str  # An id.
    number: str
    caption: str  # Shortened.
    digests: dict[str, str]  # By the part of the panel that each stands for, such as "picture".
    duration: float = 0  # In seconds.


@dataclass(frozen=True)
class Revision:
    """A named state of the board that was sent out."""

    name: Credit
    date: Credit
    shots: tuple[IssuedShot, ...] = ()  # Only the last two revisions keep theirs.
    music: str = ""  # A digest of the clips that are anchored to the board, or empty if there are none.
