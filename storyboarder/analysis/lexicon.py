"""Every word and phrase that the reader knows, from resources/analysis and from the stage's and the cartoon's data."""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import BeforeValidator, TypeAdapter

from storyboarder.cartoon import world
from storyboarder.paths import RESOURCES
from storyboarder.stage.posing.library import contacts, poses
from storyboarder.stage.scenery.library import piece_designs, read_design, set_design, set_names
from storyboarder.stage.staging import Expression, Time, Weather

_FOLDER = RESOURCES / "analysis"
_LEFT_OUT_OF_VERB_PHRASES = frozenset("a an the their his her".split())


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


@functools.cache
def cue_spellings() -> list[CueSpelling]:
    return read_design(_FOLDER / "cues.toml", TypeAdapter(dict[str, list[CueSpelling]]))["cues"]


@functools.cache
def vocabulary() -> Vocabulary:
    return read_design(_FOLDER / "vocabulary.toml", TypeAdapter(Vocabulary))


@functools.cache
def people_words() -> PeopleWords:
    return read_design(_FOLDER / "people.toml", TypeAdapter(PeopleWords))


@functools.cache
def place_words() -> PlaceWords:
    return read_design(_FOLDER / "places.toml", TypeAdapter(PlaceWords))


@functools.cache
def topics() -> dict[str, Topic]:
    return read_design(_FOLDER / "topics.toml", TypeAdapter(dict[str, Topic]))


@functools.cache
def verb_words() -> VerbWords:
    return read_design(_FOLDER / "verbs.toml", TypeAdapter(VerbWords))


@functools.cache
def activities() -> dict[str, Activity]:
    return read_design(_FOLDER / "activities.toml", TypeAdapter(dict[str, Activity]))


def by_phrase(names: Mapping[str, Iterable[str]]) -> dict[str, str]:
    """Turns each name's phrases into each phrase's name."""
    return {phrase.replace("-", " "): name for name, phrases in names.items() for phrase in phrases}


@functools.cache
def roles() -> dict[str, Role]:
    return {word: role for role in people_words().roles for word in role.words}


@functools.cache
def first_names() -> dict[str, Literal["woman", "man"]]:
    lists = read_design(_FOLDER / "names.toml", TypeAdapter(dict[Literal["woman", "man"], str]))
    return {name: build for build, names in lists.items() for name in names.split()}


@functools.cache
def piece_rests() -> dict[str, str]:
    """Every piece that a story can bring on, and where it belongs."""
    solids = {name: design.rests for name, design in piece_designs().items() if design.rests}
    return {name: prop.rests for name, prop in world.props().items()} | solids


@functools.cache
def piece_phrases() -> dict[str, str]:
    unsure = vocabulary().unsure_things | vocabulary().things_by_use
    return {phrase: name for phrase, name in _every_piece_phrase().items() if phrase not in unsure}


@functools.cache
def piece_phrases_by_use() -> dict[str, str]:
    return {phrase: name for phrase, name in _every_piece_phrase().items() if phrase in vocabulary().things_by_use}


def _every_piece_phrase() -> dict[str, str]:
    """A piece's own name outranks the same word as another's synonym."""
    table = by_phrase({name: prop.words for name, prop in world.props().items()})
    table |= by_phrase({name: design.words for name, design in piece_designs().items() if design.rests})
    return table | by_phrase({name: [name] for name in piece_rests()}) | by_phrase(vocabulary().things)


@functools.cache
def set_phrases() -> dict[str, str]:
    table = by_phrase({name: setting.words for name, setting in world.settings().items()})
    table |= by_phrase({name: set_design(name).words for name in set_names()})
    table |= {name: name for name in (*world.settings(), *set_names())}
    return table | by_phrase({name: words for name, words in place_words().sets.items() if name in set_names()})


@functools.cache
def pose_phrases() -> dict[str, str]:
    table = _by_verb_phrase({name: (name, *pose.words) for name, pose in poses().items()})
    ours = verb_words()
    taken = ours.vague.union(*ours.acts.values(), *ours.contacts.values())
    table = {phrase: name for phrase, name in table.items() if phrase not in taken}
    return table | by_phrase({name: phrases for name, phrases in ours.poses.items() if name in poses()})


@functools.cache
def attitude_phrases() -> dict[str, str]:
    return by_phrase(verb_words().attitudes)


@functools.cache
def contact_phrases() -> dict[str, str]:
    table = _by_verb_phrase({name: contact.words for name, contact in contacts().items() if name != "hand over"})
    return table | by_phrase({name: phrases for name, phrases in verb_words().contacts.items() if name in contacts()})


@functools.cache
def act_phrases() -> dict[str, frozenset[Act]]:
    acts = verb_words().acts
    return {
        phrase: frozenset(act for act in acts if phrase in acts[act]) for phrase in frozenset().union(*acts.values())
    }


@functools.cache
def known_verbs() -> frozenset[str]:
    ours = verb_words()
    phrases = ours.vague.union(ours.idioms, ours.impersonal, act_phrases(), *ours.poses.values())
    phrases = phrases.union(ours.handiwork, ours.upsetting, *(activity.verbs for activity in activities().values()))
    single = {phrase for phrase in pose_phrases() if " " not in phrase}
    return frozenset(phrase.split()[0] for phrase in phrases.union(single, *ours.contacts.values()))


def _by_verb_phrase(names: Mapping[str, Iterable[str]]) -> dict[str, str]:
    return {
        " ".join(word for word in phrase.split() if word not in _LEFT_OUT_OF_VERB_PHRASES): name
        for phrase, name in by_phrase(names).items()
    }
