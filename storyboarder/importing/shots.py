"""A list of shots as a file gives it, before it is a board."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from storyboarder.board.frame import Picture
from storyboarder.board.shot import Shot
from storyboarder.story.model import Speech
from storyboarder.story.supers import Super

_MOST_NAMED = 8


@dataclass
class ListedShot:
    """One row of a table, or one board of another app. It becomes one beat with one panel."""

    action: str = ""
    speeches: list[Speech] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    client_notes: list[str] = field(default_factory=list)
    supers: list[Super] = field(default_factory=list)  # Those outside its action. A column of notes has none.
    shot: Shot = Shot()
    duration: float | None = None  # Seconds.
    number: str = ""
    heading: str = ""  # With no heading and no scene number, it stays in the scene of the shot before it.
    scene_number: str = ""
    picture: Picture | None = None
    remarks: list[str] = field(default_factory=list)  # Text that stood above it and belongs to no shot.


@dataclass
class ShotList:
    """The shots of one file, and what the user should know about how they were read."""

    shots: list[ListedShot] = field(default_factory=list)
    title: str = ""
    closing_remarks: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    aspect: float | None = None


def name_some(names: Sequence[str]) -> str:
    """Lists the first few for a notice, and counts the rest."""
    rest = len(names) - _MOST_NAMED
    return ", ".join(name[:80] for name in names[:_MOST_NAMED]) + (f" and {rest:,} more" if rest > 0 else "")
