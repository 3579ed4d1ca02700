"""The shapes of the files in resources/analysis."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import BeforeValidator

from storyboarder.stage.staging import Expression, Time, Weather


def listed(text: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in text.split(",") if phrase.strip()]


Phrases = Annotated[frozenset[str], BeforeValidator(listed)]
Traits = dict[str, str | bool]
Act = Literal[
    "enter",
    "exit",
    "chase",
    "approach",
    "take",
    "put down",
    "put away",
    "throw",
    "give",
    "look",
    "address",
    "imagine",
    "wear",
]


@dataclass(frozen=True)
class Vocabulary:
    """The contents of vocabulary.toml, which explains each list."""

    not_names: Phrases
    labels: Phrases
    body: Phrases
    hands: Phrases
    face: Phrases
    feelings: Phrases
    measures: Phrases
    untouched: Phrases
    portions: Phrases
    containers: Phrases
    uncounted: Phrases
    liftable: Phrases
    pored_over: Phrases
    abstract: Phrases
    effigies: Phrases
    unsure_things: Phrases
    things_by_use: Phrases
    things: dict[str, Phrases]
    numbers: dict[str, int]
    expressions: dict[Expression, Phrases]
    colours: dict[str, str]
    irregular: dict[str, str]


@dataclass(frozen=True)
class Role:
    """Some nouns for a person, and what they say of that person's looks."""

    words: Phrases
    traits: Traits = field(default_factory=dict)
    likely_build: Literal["woman", "man"] | None = None
    is_for_a_day: bool = False  # Someone who has a name is dressed for it in that scene only.


@dataclass(frozen=True)
class Costume:
    """Some nouns for what is worn for one scene, and how it is drawn."""

    words: Phrases
    traits: Traits


@dataclass(frozen=True)
class PeopleWords:
    """The contents of people.toml."""

    crowds: Phrases
    titles: Phrases
    generic: Phrases
    passing: Phrases
    relatives: Phrases
    companions: Phrases
    epithets: Phrases
    stranger_epithets: Phrases
    partners: Phrases
    gatherings: Phrases
    childish: Phrases
    same: list[Phrases]
    costumes: list[Costume]
    typical: Annotated[list[str], BeforeValidator(listed)]
    roles: list[Role]
    groups: dict[str, list[str]]
    looks: dict[str, dict[str, Phrases]]
    features: dict[str, Phrases]
    hair_colours: dict[str, str]
    owners: dict[str, Phrases]
    synonyms: dict[str, Phrases]


@dataclass(frozen=True)
class PlaceWords:
    """The contents of places.toml."""

    hints: Phrases
    depictions: Phrases
    photographs: Phrases
    arriving: Phrases
    attending: Phrases
    at_hand: Phrases
    scenery: Phrases
    intangible: Phrases
    private: Phrases
    shut_at_night: Phrases
    jump: str
    sets: dict[str, Phrases]
    vehicles: dict[str, Phrases]
    interiors: dict[str, Phrases]
    exteriors: dict[str, Phrases]
    parts: dict[str, dict[str, Phrases]]
    implied: dict[str, Phrases]
    premises: dict[str, Phrases]
    furnished: dict[str, Phrases]
    times: dict[Time, Phrases]
    clock: dict[Time, tuple[str, ...]]
    weather: dict[Weather, Phrases]


@dataclass(frozen=True)
class Topic:
    """One table of topics.toml, which explains each key."""

    occasions: Phrases = frozenset()
    sure: Phrases = frozenset()
    likely: Phrases = frozenset()
    also: Phrases = frozenset()
    instead_of: Phrases = frozenset()
    time: Time | None = None


@dataclass(frozen=True)
class VerbWords:
    """The contents of verbs.toml."""

    idioms: Phrases
    vague: Phrases
    impersonal: Phrases
    lifting: Phrases
    light: Phrases
    tending: Phrases
    handiwork: Phrases
    upsetting: Phrases
    adverbials: Phrases
    sayings: Phrases
    attitudes: dict[str, Phrases]
    poses: dict[str, Phrases]
    contacts: dict[str, Phrases]
    acts: dict[Act, Phrases]
    held: dict[str, Phrases]
    serving: dict[str, Phrases]


@dataclass(frozen=True)
class Activity:
    """One entry of activities.toml: the words for something that people spend time at, and how it is staged."""

    verbs: Phrases = frozenset()
    nouns: Phrases = frozenset()  # As in "does yoga" and "goes for a swim".
    light_verbs: Phrases = frozenset()  # Those that go with the nouns, if not all the usual ones do.
    players: Phrases = frozenset()  # When these people play or perform, this is what they do.
    grounds: Phrases = frozenset()  # The sets where it is the game that is played.
    strokes: Phrases = frozenset()  # Verbs that mean it there, with no object but the ball.
    is_played_apart: bool = False  # The players face each other from a distance.
    is_outdoors: bool = False  # Indoors it is only spoken of.
    inside: str | None = None  # The activity that the same words mean indoors, unless its tool is in hand.

    pose: str | None = None
    gesture: str | None = None
    expression: Expression | None = None
    holding: tuple[str, ...] = ()  # The first is put in their hand, unless they have one of the others.
    others: str | None = None  # If only the first person does it, the pose of the rest.
    on: str | None = None  # What they sit or lie on.
    at: str | None = None  # What they stand or sit at.
    things: tuple[str, ...] = ()  # What else it brings on.
    faces: str | None = None  # Which of those they look at.
    lasts: bool = True  # They keep at it until they do something else.
    is_kept: bool = False  # They keep what they hold afterwards.


@dataclass(frozen=True)
class CueSpelling:
    """One entry of cues.toml."""

    sets: dict[str, str | float]  # Fields of a `CameraCue`.
    anywhere: tuple[str, ...]
    opening: tuple[str, ...] = ()
