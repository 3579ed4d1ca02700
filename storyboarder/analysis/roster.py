"""Keeps the story's people, and knows them again by name."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import count

from storyboarder.analysis.beats import Person
from storyboarder.analysis.lexicon import Traits, first_names, people_words, roles
from storyboarder.analysis.looks import YOUNG, adjective_traits, age_traits, described_traits, worn_traits
from storyboarder.analysis.names import likely_build, name_words, own_words, role_in, tidy
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.person_record import Build, PersonRecord
from storyboarder.analysis.words import plain_words
from storyboarder.board.character import name_key

GivenNames = tuple[tuple[str, ...], ...]  # For each person whom the user has renamed or merged, their names.
BUILDS: dict[str, Build] = {"she": "woman", "her": "woman", "herself": "woman"}
BUILDS |= {"he": "man", "him": "man", "his": "man", "himself": "man"}
_MOST_REMEMBERED = 12  # How many people back a pronoun may reach.
NARRATOR = "narrator"


class Roster:
    """Everyone in the story so far, by name, and who was mentioned last."""

    def __init__(self, given_names: GivenNames = ()):
        self.speakers: frozenset[str] = frozenset()  # The whole script's, so that a name is known above its first line.
        self.is_script = False
        self.pronouns_ahead: frozenset[str] = frozenset()  # Those of this beat and the next few.
        self.given_names = {name_key(name): names[0] for names in given_names for name in names}
        self.records: dict[str, PersonRecord] = {}  # In order of first appearance.
        self._taken: set[str] = set()  # The names that people were added under.
        self._words = name_words(name for names in given_names for name in names)
        self.recent: list[str] = []  # The likeliest to be meant comes first.
        self.group: list[str] = []  # Whom "they" last meant, or would mean.

    @property
    def people(self) -> list[Person]:
        return [Person(name, tuple(record.all_traits.items()), record.guess) for name, record in self.records.items()]

    @property
    def name_words(self) -> frozenset[str]:
        return self._words

    def speaker(self, cue: str, present: Sequence[str] = ()) -> str:
        name = self.named(re.sub(r"^(?:The|An?) (?=\w)", "", tidy(cue)), present)
        self.recall([name])
        return name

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
        return self.records[name].role in people_words().generic and name not in self.speakers

    def is_nameless(self, name: str) -> bool:
        return self.records[name].role not in ("", NARRATOR) and name not in self.speakers

    def is_one_of_a_group(self, name: str) -> bool:
        return self.records[name].role in ("friend", "kid", "child", "student", "teenager", "person")

    def identify(self, stranger: str, name: str) -> None:
        self.records[name].implied |= self.records[stranger].all_traits
        self.records[name].roles |= self.records[stranger].roles
        self.recent = [other for other in self.recent if other != stranger]
        self.group = [name if other == stranger else other for other in self.group]

    def dress(self, name: str, noun: NounPhrase) -> None:
        self.describe(name, worn_traits(noun.words))

    def join(self, names: Sequence[str]) -> None:
        """These people were mentioned together."""
        self.group = list(dict.fromkeys(names)) if len(set(names)) > 1 else self.group

    def describe(self, name: str, traits: Traits) -> None:
        """A character has one appearance, so the first word on each trait stands. Only a child may yet grow up."""
        record = self.records[name]
        has_grown = record.traits.get("age") in (*YOUNG, "teenager") and traits.get("age", "child") not in YOUNG
        record.traits = traits | record.traits | ({"age": traits["age"]} if has_grown else {})

    def describe_as(self, name: str, noun: NounPhrase) -> None:
        """As in "Nora, a tall detective"."""
        self.records[name].take_role(noun.role)
        self.describe(name, described_traits(noun) | ({} if noun.role or noun.name else age_traits(noun.words)))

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
        own = own_words(name)
        if not role_in(name):
            # ANNA in the action is YOUNG ANNA if that is who is here.
            here = [other for other in present if own_words(other) == own and other.split()[0] in ("Young", "Old")]
            known = [other for other, record in self.records.items() if not record.role and name not in self.records]
            speakers = [] if name in self.speakers | self.records.keys() else sorted(self.speakers)
            same = (other for other in (*self.latest(known), *speakers) if self._is_same_person(name, other))
            name = next(iter(here), None) or next(same, name)
        return name if name in self.records else self._add(name, role_in(name))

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
            record.implied |= adjective_traits(words[:-1]) if role or name.startswith("Old ") else {}
        else:  # The user has merged this role into someone else, who keeps their own clothes.
            self.records[name].roles.add(role)
        self.records[name].take_role(role)
        return name

    def with_role(
        self, role: str, traits: Traits | None = None, unavailable: Collection[str] = (), may_be_named: bool = False
    ) -> str:
        for name in self.latest(self.records):
            record = self.records[name]
            is_one = record.role == role or (may_be_named and record.answers_to(role))
            if is_one and name not in unavailable and self.records[name].fits(traits or {}, False):
                return name
        return self._add(role.title(), role)


def _stated_build(name: str) -> str | bool | None:
    first = name.lower().split()[0]
    return roles()[first].traits.get("build") if first in roles() else first_names().get(first)
