"""What a source is asked for a panel, and what it answers.

A panel's alternatives are current exactly when they were drafted for its request's digest. No other rule makes a panel
stale, or turns away a result that has come too late.
"""

import functools
import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass

from storyboarder.board.character import Character
from storyboarder.board.frame import Alternative, Background
from storyboarder.board.shot import Shot
from storyboarder.story.headings import SceneContext
from storyboarder.story.model import Beat, Speech


@dataclass(frozen=True)
class SourceSettings:
    """The board's settings as they apply to one panel. Those that its source does not read are left at default."""

    source: str = ""
    k: int = 0  # How many alternatives to find.
    seed: int = 0
    continuity: float = 0.0
    folder: str | None = None
    generator: str | None = None
    aspect: float = 0.0


@dataclass(frozen=True)
class FrameRequest:
    """All that a source reads about one panel. A source is given the requests of the whole board, in order."""

    beat: Beat
    scene: SceneContext = SceneContext()
    search: str = ""  # The user's words, in place of the beat's.
    like: Background | None = None  # The alternatives should resemble this.
    anchor: str = ""  # The key of the picture last chosen on a nearby panel, or of the sketch last blocked by hand.
    settings: SourceSettings = SourceSettings()
    shot: Shot = Shot()  # As the user has described it, if the source reads that.

    # The rest is context. It is not in the digest, or every frame would change whenever its neighbour did.
    panel: str = ""  # An id.
    moment: int | None = None  # As its panel's, which never changes.
    wanted: bool = True  # False if this request is given only as context for the others.
    held: Background | None = None  # The background that the panel keeps, whatever is found.
    is_locked: bool = False
    cast: tuple[Character, ...] = ()  # A change to it repaints the frames in place; see `cast_edits`.

    @property
    def digest(self) -> str:
        return request_digest(self.beat, self.scene, self.search, self.like, self.anchor, self.settings, self.shot)

    def result(self, alternatives: Iterable[Alternative], is_weak: bool = False, moments: int = 1) -> "FrameResult":
        return FrameResult(self.panel, self.digest, tuple(alternatives), is_weak, moments)


@dataclass(frozen=True)
class FrameResult:
    """What a source found for one request."""

    panel: str
    digest: str  # The request's.
    alternatives: tuple[Alternative, ...]  # The best comes first.
    is_weak: bool = False  # The best probably does not show the words.
    moments: int = 1  # How many frames it would take to show all that happens in the beat.


@dataclass(frozen=True)
class DraftResult:
    """A source's answer to a list of requests."""

    results: tuple[FrameResult, ...] = ()  # In the order of the requests.
    cast: tuple[Character, ...] = ()  # Everyone in them, including those whom the board does not know yet.
    notices: tuple[str, ...] = ()  # What the user should know about how they were found.
    contradicted: int = 0  # How many unlocked neighbours show a place or people that the story no longer has there.

    def __add__(self, other: "DraftResult") -> "DraftResult":
        return DraftResult(
            self.results + other.results,
            tuple(dict.fromkeys(self.cast + other.cast)),
            tuple(dict.fromkeys(self.notices + other.notices)),
            self.contradicted + other.contradicted,
        )


def request_digest(
    beat: Beat,
    scene: SceneContext,
    search: str,
    like: Background | None,
    anchor: str,
    settings: SourceSettings,
    shot: Shot,
) -> str:
    """`FrameRequest.digest` without making the request: the window asks it of every panel after each edit."""
    action, dialogue = ("", ()) if search else (beat.action, beat.dialogue)
    return _digest(action, dialogue, scene, search, like.key if like else "", anchor, settings, shot.values)


@functools.lru_cache(maxsize=32_768)
def _digest(
    action: str,
    dialogue: tuple[Speech, ...],
    scene: SceneContext,
    search: str,
    like: str,
    anchor: str,
    settings: SourceSettings,
    shot: tuple[object, ...],
) -> str:
    """Boards store it. Empty parts are left out, so that adding a part does not make every saved panel stale."""
    parts = {
        "action": action,
        "dialogue": [(speech.speaker, speech.text, speech.is_unseen) for speech in dialogue],
        "search": search,
        "like": like,
        "anchor": anchor,
        "shot": shot if any(shot) else None,
        **scene._asdict(),
        **asdict(settings),
    }
    given = json.dumps({name: value for name, value in parts.items() if value}, sort_keys=True)
    return hashlib.sha256(given.encode()).hexdigest()[:16]
