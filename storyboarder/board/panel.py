"""One shot of a beat, with all that the director has done to it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from storyboarder.board.frame import Alternative, Background, Frame, is_same
from storyboarder.board.framing import Framing
from storyboarder.board.move_names import name_of_move
from storyboarder.board.recipes import StageRecipe
from storyboarder.board.shot import Shot
from storyboarder.board.transition import Transition

SHORTEST, LONGEST = 0.1, 3600.0  # seconds
MAX_MOMENTS = 16
MAX_NUMBER = 12  # letters

Duration = Annotated[float, Field(ge=SHORTEST, le=LONGEST)]


@dataclass(frozen=True)
class Panel:
    """Its words are its beat's, and its number comes from where it stands: `Entry` has the three together."""

    id: str
    beat: str  # An id.
    frame: Frame = Frame()
    locked: bool = False  # The user chose the background, so only the user replaces it.

    alternatives: tuple[Alternative, ...] = ()
    drafted_for: str | None = None  # The digest of the request that the alternatives answer.
    weak: bool = False  # Even the best alternative fits the words badly.
    moments: Annotated[int, Field(ge=1, le=MAX_MOMENTS)] = 1  # How many frames its source found its beat to need.
    moment: Annotated[int, Field(ge=0, lt=MAX_MOMENTS)] | None = None  # Which of those it is. None is the last.
    source: str | None = None  # None stands for the board's.
    search: str = ""  # These three are as in `FrameRequest`.
    like: Background | None = None
    anchor: str = ""

    framing: Framing | None = None  # None stands for the default crop.
    end_framing: Framing | None = None  # Where a camera move ends. It starts at `framing`.
    flipped: bool = False
    shot: Shot = Shot()
    duration: Duration | None = None  # As the user set it. With None it is worked out: see `Entry.duration`.
    fitted: Duration | None = None  # Its share of the length that the board was last fitted to.
    transition: Transition | None = None  # From the panel before. None is a cut.
    notes: str = ""  # For the crew. No export for a client has them.
    client_notes: str = ""
    number: Annotated[str, Field(max_length=MAX_NUMBER)] = ""  # One that the user fixed; otherwise it is counted.
    changed: bool = False  # A new draft brought or reworded its beat.

    @property
    def is_worked_on(self) -> bool:
        """Whether losing it would lose something that the user did."""
        chosen = self.locked or self.search or self.like
        drawn = self.framing or self.end_framing or self.flipped or self.frame.layers
        timed = self.duration or self.transition
        written = self.notes or self.client_notes or self.frame.has_own_overlays
        return bool(chosen or drawn or timed or written or self.number or self.shot != Shot())

    @property
    def details(self) -> Shot:
        """The shot as it is shown and exported: the user's words, and for the rest what a staged camera measures."""
        if isinstance(recipe := self.frame.background, StageRecipe):
            start, end = recipe.staging.camera, recipe.staging.end_camera
            move = name_of_move(start, end, self.flipped) if end and not self.end_framing else None
            return self.shot.filled(recipe.size, recipe.angle, start.lens, move)
        return self.shot

    def backgrounds(self) -> Iterator[Background]:
        """Its own, if it has one, and then its alternatives'."""
        if self.frame.background:
            yield self.frame.background
        yield from (alternative.background for alternative in self.alternatives)

    def with_background(self, background: Background | None) -> "Panel":
        """A crop is dropped with the picture that it was made on, unless a camera move or a drawing depends on it."""
        panel = replace(self, frame=replace(self.frame, background=background))
        if is_same(background, self.frame.background) or self.end_framing or self.frame.layers:
            return panel
        return replace(panel, framing=None, flipped=False)


@dataclass(frozen=True)
class Parked:
    """A panel with the user's work on it, kept in case its beat comes back."""

    caption: str
    panel: Panel
