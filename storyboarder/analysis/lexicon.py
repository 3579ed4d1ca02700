"""Every word and phrase that the reader knows, from resources/analysis and from the stage's and the cartoon's data."""

import functools
from collections.abc import Iterable, Mapping
from typing import Literal

from pydantic import TypeAdapter

from storyboarder.analysis.word_lists import (
    Act,
    Activity,
    CueSpelling,
    PeopleWords,
    PlaceWords,
    Role,
    Topic,
    VerbWords,
    Vocabulary,
)
from storyboarder.cartoon import world
from storyboarder.paths import RESOURCES
from storyboarder.stage.posing.library import contacts, poses
from storyboarder.stage.scenery.library import piece_designs, read_design, set_design, set_names

_FOLDER = RESOURCES / "analysis"
_LEFT_OUT_OF_VERB_PHRASES = frozenset("a an the their his her".split())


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
