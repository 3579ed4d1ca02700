"""Keeps the story's people, and knows them again by name."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import count
from typing import NamedTuple

from storyboarder.analysis.beats import Person
from storyboarder.analysis.lexicon import first_names, people_words, roles
from storyboarder.analysis.looks import (
    MINORS,
    adjective_traits,
    age_in,
    described_traits,
    stated_age,
)
from storyboarder.analysis.names import first_name_of, likely_build, name_words, own_words, role_in, tidy
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.person_record import Build, PersonRecord
from storyboarder.analysis.word_lists import Traits
from storyboarder.analysis.words import plain_words
from storyboarder.board.character import name_key

GivenNames = tuple[tuple[str, ...], ...]  # For each person whom the user has renamed or merged, their names.
BUILDS: dict[str, Build] = {"she": "woman", "her": "woman", "herself": "woman"}
BUILDS |= {"he": "man", "him": "man", "his": "man", "himself": "man"}
_MOST_REMEMBERED = 12  # How many people back a pronoun may reach.
_TEAMMATES = ("girl", "boy", "player", "singer", "guitarist", "swimmer", "runner", "dancer")
NARRATOR = "narrator"
_AGE_WORDS = {"Young": "child", "Younger": "child", "Little": "child", "Teenage": "teenager", "Teen": "teenager"}
_AGE_WORDS |= {"Adult": "adult", "Old": "elder", "Older": "middle-aged", "Elderly": "elder"}


class Outlook(NamedTuple):
    """What the heading and the next few beats tell of the people in this one."""

    is_flashback: bool = False
    is_present_day: bool = False  # The heading says so.
    is_untimed: bool = False  # The heading gives no time, so it follows on from the last.
    pronouns: frozenset[str] = frozenset()
    speakers: tuple[str, ...] = ()  # Those who are about to speak on this set, in order.
    unintroduced: tuple[str, ...] = ()  # Those of them whom no action names first.
    kin: tuple[str, ...] = ()  # The nouns for those who may be in a narrator's company, as in "my wife".
    is_first_person: bool = False
    childlike: frozenset[Build] = frozenset()  # A woman is, after "her teddy".


class Roster:
    """Everyone in the story so far, by name, and who was mentioned last."""

    def __init__(self, given_names: GivenNames = ()):
        self.speakers: frozenset[str] = frozenset()  # The whole script's, so that a name is known above its first line.
        self.is_script = False
        self.outlook = Outlook()
        self.scene = 0  # How many have ended.
        self.is_continuous = False  # This one follows straight on from the last.
        self.in_scene: set[str] = set()  # Those who have been seen in it.
        self.in_last_scene: set[str] = set()
        self.given_names = {name_key(name): names[0] for names in given_names for name in names}
        self.records: dict[str, PersonRecord] = {}  # In order of first appearance.
        self._taken: set[str] = set()  # The names that people were added under.
        self._replaced: set[str] = set()  # The strangers who have been given names.
        self._words = name_words(name for names in given_names for name in names)
        self.recent: list[str] = []  # The likeliest to be meant comes first.
        self.group: list[str] = []  # Whom "they" last meant, or would mean.
        self.are_they_things = False  # The last plural that did anything was of things, or of a crowd.
        self.party: list[str] = []  # Whom the narrator means by "we".

    @property
    def people(self) -> list[Person]:
        records = self.records.items()
        return [Person(name, tuple(record.usual_traits.items()), record.guess, record.was) for name, record in records]

    @property
    def name_words(self) -> frozenset[str]:
        return self._words

    def speaker(self, cue: str, present: Sequence[str] = ()) -> str:
        name = self.person_called(cue, present)
        self.recall([name])
        return name

    def person_called(self, cue: str, present: Sequence[str] = ()) -> str:
        """The cue KING is King Lear, and DAD is the father, if that is who is here."""
        name = re.sub(r"^(?:The|An?) (?=\w)", "", tidy(cue))
        if name.lower() in roles() and name not in present and name.lower() not in people_words().generic:
            holders = (other for other in self.latest(present) if self.records[other].answers_to(name.lower()))
            if holder := next((other for other in holders if other not in self.outlook.speakers), None):
                return holder
        return self.named(name, present)

    def may_be_one_person(self, stranger: str, name: str) -> bool:
        record = self.records[name]
        is_told = "build" in record.usual_traits or first_name_of(name) in first_names()
        return not is_told or self.records[stranger].usual_traits.get("build", record.build) == record.build

    def recall(self, names: Sequence[str]) -> None:
        """Makes these the first people whom a pronoun may mean."""
        self.recent = list(dict.fromkeys([*names, *self.recent]))[:_MOST_REMEMBERED]

    def recall_later(self, names: Sequence[str]) -> None:
        """Makes these the last people whom a pronoun may mean, unless they are likelier already."""
        self.recent = list(dict.fromkeys([*self.recent[: _MOST_REMEMBERED - 1], *names]))

    def latest(self, names: Iterable[str]) -> list[str]:
        """Sorts people by how lately they were mentioned."""
        ranks = {name: rank for rank, name in enumerate(self.recent)}
        return sorted(names, key=lambda name: ranks.get(name, len(ranks)))

    def is_stranger(self, name: str) -> bool:
        return self.records[name].role in people_words().generic | people_words().passing and name not in self.speakers

    def is_unseen(self, name: str) -> bool:
        return self.records[name].first_scene is None

    def is_a_relative(self, name: str) -> bool:
        return not self.records[name].roles.isdisjoint(people_words().companions - {"friend"})

    def is_an_extra(self, name: str) -> bool:
        is_a_minor = self.records[name].all_traits.get("age") in MINORS
        is_with_family = is_a_minor and any(map(self.is_a_relative, self.in_scene))
        return self.is_nameless(name) and not (name in self.party or self.is_a_relative(name) or is_with_family)

    def is_nameless(self, name: str) -> bool:
        return self.records[name].role not in ("", NARRATOR) and name not in self.speakers

    def is_one_of_a_group(self, name: str) -> bool:
        role = self.records[name].role
        is_counted = role in _TEAMMATES and self.records[name].is_one_of_several
        return is_counted or role in ("friend", "kid", "child", "student", "teenager", "person")

    def identify(self, stranger: str, name: str) -> None:
        record, before = self.records[name], self.records[stranger]
        record.implied |= before.all_traits
        record.roles |= before.roles
        self._replaced.add(stranger)
        record.costume, record.was = before.costume | record.costume, stranger
        if first_name_of(name) not in first_names():
            record.guess = before.build
        self.party = [name if other == stranger else other for other in self.party]
        self.recent = [other for other in self.recent if other != stranger]
        self.group = [name if other == stranger else other for other in self.group]

    def tell_age(self, name: str, age: str) -> None:
        """Someone who has been seen in earlier scenes was an adult in them, unless they are now said to be a child."""
        record = self.records[name]
        if record.first_scene not in (None, self.scene) and age not in MINORS and "age" not in record.usual_traits:
            record.traits["age"] = "adult"
        record.take_age(age, self.outlook.is_flashback and not self.is_nameless(name))

    def join(self, names: Sequence[str]) -> None:
        """These people were mentioned together."""
        self.group = list(dict.fromkeys(names)) if len(set(names)) > 1 else self.group

    def describe(self, name: str, traits: Traits) -> None:
        """The first word on each trait stands."""
        record = self.records[name]
        if "age" in traits and not (record.ages.now or "age" in record.traits):
            self.tell_age(name, str(traits["age"]))
        record.traits = {trait: value for trait, value in traits.items() if trait != "age"} | record.traits

    def describe_as(self, name: str, noun: NounPhrase) -> None:
        """As in "Nora, a tall detective"."""
        self.records[name].take_role(noun.role)
        if age := stated_age(noun) or age_in(noun):
            self.tell_age(name, age)
        self.describe(name, described_traits(noun))

    def find(self, words: str, present: Sequence[str]) -> str | None:
        """Whom on the set some words mean, as in "(to the nurse)". It casts nobody."""
        parts = [word.lower for word in plain_words(words)]
        if len(parts) == 1 and parts[0] in BUILDS:
            return next((n for n in self.latest(present) if self.records[n].build == BUILDS[parts[0]]), None)
        given = self.given_names.get(name_key(words))
        for name in self.latest(present):
            if name == given or not (own_words(name) | self.records[name].roles).isdisjoint(parts):
                return name
        return None

    def named(self, name: str, present: Sequence[str] = ()) -> str:
        name = self.given_names.get(name_key(name), name)
        if name in self.records and (name in present or not present):
            return name
        if older_or_younger := self._at_another_age(name, present):
            return older_or_younger
        own = own_words(name)
        if not role_in(name):
            # ANNA in the action is YOUNG ANNA if that is who is here.
            here = [other for other in present if own_words(other) == own and other.split()[0] in ("Young", "Old")]
            known = [other for other, record in self.records.items() if not record.role and name not in self.records]
            speakers = [] if name in self.speakers | self.records.keys() else sorted(self.speakers)
            speakers.sort(key=lambda speaker: speaker.split()[0] in _AGE_WORDS)
            same = (other for other in (*self.latest(known), *speakers) if self._is_same_person(name, other))
            name = next(iter(here), None) or next(same, name)
        return name if name in self.records else self._add(name, role_in(name))

    def _at_another_age(self, name: str, present: Sequence[str]) -> str | None:
        """YOUNG ANN is Ann, as a child for this scene. They are two only if they are on the set together."""
        word, _, rest = name.partition(" ")
        is_known = rest in self.speakers or rest in self.records
        if word not in _AGE_WORDS or not is_known or role_in(rest) or name in self.records:
            return None
        same = self.named(rest, present)
        record, age = self.records[same], _AGE_WORDS[word]
        if age == "child" and record.ages.now in MINORS:
            return same
        has_a_title = rest.split()[0].lower() in people_words().titles
        has_a_childhood = not set(record.ages.by_company.values()).isdisjoint(MINORS)
        if age == "child" and (has_a_title or (record.ages.oldest == "elder" and not has_a_childhood)):
            age = "adult"
        if same in present and (record.ages.now or "adult") != age and {name, same} <= set(self.outlook.speakers):
            return None
        if not (record.ages.is_told and same in present):
            record.take_age(age, is_passing=self.is_script)
        return same

    def _is_same_person(self, name: str, other: str) -> bool:
        """Ann is Ann Lee, but Mr Lee is neither Ann Lee nor Mrs Lee."""
        own, theirs = own_words(name), own_words(other)
        if {name, other} <= self.speakers or role_in(other) or "'s" in other or "and" in theirs or not (own and theirs):
            return False
        builds = {_stated_build(name), _stated_build(other)} - {None}
        is_another_age = name.startswith(("Young ", "Little ")) != other.startswith(("Young ", "Little "))
        return (own <= theirs or theirs <= own) and len(builds) < 2 and not (is_another_age and other in self.speakers)

    def _add(self, name: str, role: str) -> str:
        """The second doctor is Doctor 2. If the user has said that the doctor is Mara, this may return her."""
        name = next(free for n in count(1) if (free := name if n == 1 else f"{name} {n}") not in self._taken)
        self._taken.add(name)
        name = self.given_names.get(name_key(name), name)
        if name not in self.records:
            by_turns: Build = "man" if len(self.records) % 2 else "woman"
            guess = (roles()[role].likely_build if role in roles() else None) or by_turns
            record = self.records[name] = PersonRecord(guess if role else likely_build(name), role)
            self._words |= name_words([] if role else [name])
            words = plain_words(name)
            for word in words if role else words[:-1]:
                self.records[name].take_role(word.lower)
            record.implied |= adjective_traits(words[:-1]) if role else {}
            if not role and len(words) > 1 and words[0].text in _AGE_WORDS and words[1].lower not in roles():
                is_a_nickname = self.is_script and words[0].text == "Little"  # As in Little John.
                record.implied |= {} if is_a_nickname else {"age": _AGE_WORDS[words[0].text]}
        else:  # The user has merged this role into someone else, who keeps their own clothes.
            self.records[name].roles.add(role)
        self.records[name].take_role(role)
        return name

    def with_role(
        self, role: str, traits: Traits | None = None, unavailable: Collection[str] = (), may_be_named: bool = False
    ) -> str:
        for name in self.latest(self.records):
            record = self.records[name]
            is_one = record.role == role or ((may_be_named or bool(record.role)) and record.answers_to(role))
            is_one &= name not in self._replaced
            if is_one and name not in unavailable and self.records[name].fits(traits or {}, False):
                return name
        return self._add(role.title(), role)


def _stated_build(name: str) -> str | bool | None:
    first = name.lower().split()[0]
    return roles()[first].traits.get("build") if first in roles() else first_names().get(first)
