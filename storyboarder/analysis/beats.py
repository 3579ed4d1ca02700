"""What the story says of one beat. It is immutable, and holds no geometry: directing works that out.

Sets, pieces, poses and contacts have the stage's names. A piece may also be one of the cartoon's props.
"""

from dataclasses import dataclass, replace
from typing import Literal

from storyboarder.board.shot import Angle, Move, Size
from storyboarder.stage.staging import Expression, Time, Weather


@dataclass(frozen=True)
class Person:
    """Someone in the story, as far as it has been read."""

    name: str  # No two share one. Someone who is never named has their role, such as "Nurse".
    traits: tuple[tuple[str, str | bool], ...] = ()  # What the story says of them, as fields of an `Appearance`.
    likely_build: Literal["woman", "man"] = "man"  # A guess, for when the traits do not say.
    was: str = ""  # The name of the stranger whom they turned out to be, and look like.


@dataclass(frozen=True)
class Target:
    """Someone or something that an action refers to."""

    kind: Literal["person", "thing"]
    name: str  # A person's name; or a piece's, or "door" or "window".


Relation = Literal["at", "beside", "opposite", "behind", "back to", "far from", "towards", "away from"]
# What a beat's frame must have room for: only its people, what they do with a thing, the place itself, or its crowd.
Interest = Literal["people", "business", "view", "crowd"]
FLOOR = "floor"  # Where a thing is that has been dropped.
BACK_SEAT = Target("thing", "back seat")  # Of the vehicle that the scene is in.


@dataclass(frozen=True)
class Placing:
    """Where someone is put, or goes, in relation to a target. "at" also serves for "by" and "next to" a thing."""

    relation: Relation
    target: Target


@dataclass(frozen=True)
class Part:
    """One person on the set during a beat. `pose`, `on` and `holding` last until the story changes them."""

    who: str  # A person's name.
    pose: str = "stand"
    gesture: str | None = None  # A pose of the upper body, laid over `pose`.
    expression: Expression = "calm"
    on: str | None = None  # The piece that they sit, lie or ride on, if the story has said.
    holding: str | None = None
    placing: Placing | None = None  # Only in the beat that says it.
    attends_to: Target | None = None  # Whom they address, or what they look, point or aim at.
    contact: tuple[str, str] | None = None  # What they do to someone in this beat, such as "hug", and to whom.
    enters: bool = False
    exits: bool = False  # They are on the set for this beat, and gone in the next.
    looks: tuple[tuple[str, str | bool], ...] = ()  # Their age and costume here, over the person's own traits.


@dataclass(frozen=True)
class Thing:
    """A piece that the story has put on the set, and that nobody is holding."""

    piece: str
    colour: str | None = None
    count: int = 1
    on: str | None = None  # The seat or the bed that it is on, or `FLOOR`.
    thrown_by: str | None = None  # It is in the air, having just left this person's hand.
    is_overturned: bool = False


@dataclass(frozen=True)
class CameraCue:
    """What the text asks of the camera. Whatever it leaves open is None."""

    size: Size | None = None
    angle: Angle | None = None
    move: Move | None = None
    lens: float | None = None  # millimetres
    subjects: tuple[Target, ...] = ()  # What the cue says to be on.
    from_person: str | None = None  # Whose shoulder it is over, or whose point of view it is.
    direction: Literal["left to right", "right to left"] | None = None  # Of the subject, across the screen.


@dataclass(frozen=True)
class Place:
    """Where and when a beat is."""

    set: str
    time: Time = "day"
    weather: Weather = "clear"
    crowd: bool = False
    location: str = ""  # The set that the story asks for. `set` is a neutral one if the stage lacks it.


@dataclass(frozen=True)
class BeatAnalysis:
    """The state of the set during one beat, and what in it the beat is about."""

    place: Place
    is_new_place: bool = False  # A new scene or location starts here, so nobody has a position yet.
    parts: tuple[Part, ...] = ()  # Everyone on the set, in order of arrival. Not those only heard or spoken of.
    things: tuple[Thing, ...] = ()  # In order of arrival.
    featured: tuple[Target, ...] = ()  # Who and what this beat shows, the most important first. It may be empty.
    speaker: str | None = None  # The person on the set who speaks in it.
    is_about_hands: bool = False  # What matters is a hand or the small thing in it.
    is_about_a_face: bool = False
    cue: CameraCue = CameraCue()
    interest: Interest = "people"
    # The rest is of the beat's end. These are its moments before that, if one frame cannot show all that happens.
    earlier: "tuple[BeatAnalysis, ...]" = ()

    @property
    def moments(self) -> "tuple[BeatAnalysis, ...]":
        return (*self.earlier, replace(self, is_new_place=False, earlier=())) if self.earlier else (self,)
