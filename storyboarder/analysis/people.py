"""Keeps the story's people, and knows them again by name, role or pronoun."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import count

from storyboarder.analysis.beats import Person
from storyboarder.analysis.lexicon import Traits, first_names, people_words, roles
from storyboarder.analysis.looks import YOUNG, adjective_traits, age_traits, described_traits, worn_traits
from storyboarder.analysis.names import first_name_of, likely_build, name_words, own_words, role_in, tidy
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.person_record import Build, PersonRecord
from storyboarder.analysis.words import plain_words
from storyboarder.board.character import name_key

GivenNames = tuple[tuple[str, ...], ...]  # For each person whom the user has renamed or merged, their names.
LARGEST_GROUP = 8  # More people than this are a crowd.
_BUILDS: dict[str, Build] = {"she": "woman", "her": "woman", "herself": "woman"}
_BUILDS |= {"he": "man", "him": "man", "his": "man", "himself": "man"}
_MOST_REMEMBERED = 12  # How many people back a pronoun may reach.
_NARRATOR = "narrator"


class PersonTracker:
    """Says whom a noun phrase means, and casts whoever is new. People are known by their names."""

    def __init__(self, given_names: GivenNames = ()):
        self.speakers: frozenset[str] = frozenset()  # The whole script's, so that a name is known above its first line.
        self.is_script = False
        self.pronouns_ahead: frozenset[str] = frozenset()  # Those of this beat and the next few.
        self._given_names = {name_key(name): names[0] for names in given_names for name in names}
        self._records: dict[str, PersonRecord] = {}  # In order of first appearance.
        self._taken: set[str] = set()  # The names that people were added under.
        self._words = name_words(name for names in given_names for name in names)
        self._recent: list[str] = []  # The likeliest to be meant comes first.
        self._group: list[str] = []  # Whom "they" last meant, or would mean.

    @property
    def people(self) -> list[Person]:
        return [Person(name, tuple(record.all_traits.items()), record.guess) for name, record in self._records.items()]

    @property
    def name_words(self) -> frozenset[str]:
        return self._words

    def speaker(self, cue: str, present: Sequence[str] = ()) -> str:
        name = self._named(re.sub(r"^(?:The|An?) (?=\w)", "", tidy(cue)), present)
        self.recall([name])
        return name

    def recall(self, names: Sequence[str]) -> None:
        """Makes these the first people whom a pronoun may mean."""
        self._recent = list(dict.fromkeys([*names, *self._recent]))[:_MOST_REMEMBERED]

    def recall_later(self, names: Sequence[str]) -> None:
        """Makes these the last people whom a pronoun may mean, unless they are likelier already."""
        self._recent = list(dict.fromkeys([*self._recent[: _MOST_REMEMBERED - 1], *names]))

    def latest(self, names: Iterable[str]) -> list[str]:
        """Sorts people by how lately they were mentioned."""
        ranks = {name: rank for rank, name in enumerate(self._recent)}
        return sorted(names, key=lambda name: ranks.get(name, len(ranks)))

    def is_stranger(self, name: str) -> bool:
        return self._records[name].role in people_words().generic and name not in self.speakers

    def is_nameless(self, name: str) -> bool:
        return self._records[name].role not in ("", _NARRATOR) and name not in self.speakers

    def identify(self, stranger: str, name: str) -> None:
        self._records[name].implied |= self._records[stranger].all_traits
        self._records[name].roles |= self._records[stranger].roles
        self._recent = [other for other in self._recent if other != stranger]

    def dress(self, name: str, noun: NounPhrase) -> None:
        self.describe(name, worn_traits(noun.words))

    def join(self, names: Sequence[str]) -> None:
        """These people were mentioned together."""
        self._group = list(dict.fromkeys(names)) if len(set(names)) > 1 else self._group

    def describe(self, name: str, traits: Traits) -> None:
        """A character has one appearance, so the first word on each trait stands. Only a child may yet grow up."""
        record = self._records[name]
        has_grown = record.traits.get("age") in (*YOUNG, "teenager") and traits.get("age", "child") not in YOUNG
        record.traits = traits | record.traits | ({"age": traits["age"]} if has_grown else {})

    def describe_as(self, name: str, noun: NounPhrase) -> None:
        """As in "Nora, a tall detective"."""
        self._records[name].take_role(noun.role)
        self.describe(name, described_traits(noun) | ({} if noun.role or noun.name else age_traits(noun.words)))

    def resolve(
        self, noun: NounPhrase, present: Sequence[str], others: Collection[str], expected: Sequence[str], role: str
    ) -> list[str]:
        """`others` are those whom it cannot mean. `expected` are the speakers who are about to be heard here."""
        if noun.pronoun:
            return self._by_pronoun(noun.pronoun, present, others)[: noun.number]
        if name := noun.name or next((other.name for other in noun.descriptions if other.name), ""):
            names = [self._named(tidy(name), present)]
        elif relatives := self._relatives(noun, role, present, others):
            names = relatives
        elif role in people_words().groups or noun.head.is_plural:
            names = self._several(noun, role, present, others, expected)
        else:
            names = [self._one(noun, role, present, others)]
        for name in names:
            for description in (noun, *noun.descriptions):
                self.describe_as(name, description)
            titles = [word.lower for word in noun.words[:-1] if word.is_name and word.lower in people_words().titles]
            for word in (*titles, *re.findall(r"\w+", noun.head.aside.lower())):
                self._records[name].take_role(word)
            self._records[name].roles.update(titles)
        self._relate(noun, role, [name for name in present if name not in names])
        return names

    def _relate(self, noun: NounPhrase, role: str, others: Sequence[str]) -> None:
        """After "her son", she may be called the mother."""
        owner = self.find(noun.owner.head.text, others) if noun.owner else None
        for relation, relatives in people_words().owners.items():
            if owner and role in relatives:
                self._records[owner].roles.add(relation)

    def find(self, words: str, present: Sequence[str]) -> str | None:
        """Whom on the set some words mean, as in "(to the nurse)". It casts nobody."""
        parts = [word.lower for word in plain_words(words)]
        if len(parts) == 1 and parts[0] in _BUILDS:
            return next((n for n in self.latest(present) if self._records[n].build == _BUILDS[parts[0]]), None)
        given = self._given_names.get(name_key(words))
        for name in self.latest(present):
            if name == given or not (own_words(name) | self._records[name].roles).isdisjoint(parts):
                return name
        return None

    def _named(self, name: str, present: Sequence[str] = ()) -> str:
        name = self._given_names.get(name_key(name), name)
        if name in self._records and (name in present or not present):
            return name
        own = own_words(name)
        if not role_in(name):
            # ANNA in the action is YOUNG ANNA if that is who is here.
            here = [other for other in present if own_words(other) == own and other.split()[0] in ("Young", "Old")]
            known = [other for other, record in self._records.items() if not record.role and name not in self._records]
            speakers = [] if name in self.speakers | self._records.keys() else sorted(self.speakers)
            same = (other for other in (*self.latest(known), *speakers) if self._is_same_person(name, other))
            name = next(iter(here), None) or next(same, name)
        return name if name in self._records else self._add(name, role_in(name))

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
        name = self._given_names.get(name_key(name), name)
        if name not in self._records:
            by_turns: Build = "man" if len(self._records) % 2 else "woman"
            guess = (roles()[role].likely_build if role in roles() else None) or by_turns
            record = self._records[name] = PersonRecord(guess if role else likely_build(name), role)
            self._words |= name_words([] if role else [name])
            words = plain_words(name)
            for word in words if role else words[:-1]:
                self._records[name].take_role(word.lower)
            record.implied |= adjective_traits(words[:-1]) if role or name.startswith("Old ") else {}
        else:  # The user has merged this role into someone else, who keeps their own clothes.
            self._records[name].roles.add(role)
        self._records[name].take_role(role)
        return name

    def _by_pronoun(self, word: str, present: Sequence[str], others: Collection[str]) -> list[str]:
        if word in _BUILDS:
            return self._of_build(_BUILDS[word], present, others, is_subject=word in ("he", "she") or not self._records)
        if word in ("i", "me", "my", "myself", "we", "us", "our", "ourselves"):
            if self.is_script:  # In a script, "we" are the audience.
                return []
            narrator = self._with_role(_NARRATOR)
            company = [name for name in self._group if narrator in self._group and name != narrator]
            return [narrator] if word[0] in "im" else [narrator, *(company[:3] or [self._companion(present, narrator)])]
        if word in ("someone", "somebody"):
            return [self._with_role("stranger")]
        if word in ("everyone", "everybody"):
            return list(present)
        if word not in ("they", "them", "their", "themselves"):
            return []
        may_be_absent = not (self.is_script and present)
        group = [name for name in self._group if name in present or may_be_absent]
        for names in (group, present, self._recent[:2] if may_be_absent else []):
            if len(names := [name for name in names if name not in others]) > 1:
                return names
        if word == "they" and not self._records:
            return [self._with_role("woman"), self._with_role("man")]
        return list(present) if word == "they" and not self.is_script else []

    def _companion(self, present: Sequence[str], narrator: str) -> str:
        return next((name for name in self.latest(present) if name != narrator), None) or self._with_role("friend")

    def _of_build(self, build: Build, present: Sequence[str], others: Collection[str], is_subject: bool) -> list[str]:
        """Whoever was last mentioned and fits. Only "he" or "she" may overrule a common name, or cast someone new."""

        self._guess_by_elimination(present)

        def doubt(name: str) -> int:
            record = self._records[name]
            mismatch = 0 if record.build == build else 4 if first_name_of(name) in first_names() else 1
            if record.role and "build" not in record.all_traits:
                mismatch = 1
            return mismatch + (2 if self.is_script and name not in present else 0)

        def is_possible(name: str) -> bool:
            record = self._records[name]
            return name not in others and record.role != _NARRATOR and record.all_traits.get("build", build) == build

        name = min(filter(is_possible, [*self._recent, *present]), key=doubt, default=None)
        # An earlier pronoun is likelier to have been misread than "he" is to be someone whom nobody has mentioned.
        misread = (other for other in self.latest(present) if not self._is_told_apart(other))
        name = name or next((other for other in misread if is_subject and not self._records[other].role), None)
        if name is None:
            return [self._with_role(build)] if is_subject else []
        if doubt(name) > 1 and not is_subject and (present or doubt(name) > 3):
            return []
        if doubt(name) < 4 or not (self.is_script and len(self._records) > len(present)):
            self._records[name].traits["build"] = build
        return [name]

    def _is_told_apart(self, name: str) -> bool:
        """Whether their name or their role says if they are a woman or a man."""
        return "build" in self._records[name].implied or first_name_of(name) in first_names()

    def _guess_by_elimination(self, present: Sequence[str]) -> None:
        """If the story is about to say "she", and only one person here could be meant, they are a woman."""
        records = {name: self._records[name] for name in present if self._records[name].role != _NARRATOR}
        unknown = [r for name, r in records.items() if not self._is_told_apart(name) and "build" not in r.traits]
        known = {record.build for record in records.values() if record not in unknown}
        unclaimed = {_BUILDS[word] for word in self.pronouns_ahead & _BUILDS.keys()} - known
        if len(unknown) == len(unclaimed) == 1:
            unknown[0].guess = unclaimed.pop()

    def _relatives(self, noun: NounPhrase, role: str, present: Sequence[str], others: Collection[str]) -> list[str]:
        """Whom on the set "her son" or "the brothers" would be."""
        if role not in people_words().relatives or noun.is_indefinite:
            return []
        owner = noun.owner.name if noun.owner else ""
        here = [name for name in self.latest(present) if name not in others and not own_words(name) & own_words(owner)]
        known = [name for name in here if self._records[name].answers_to(role)]
        is_family_here = any(self._records[name].roles & people_words().relatives for name in present)
        if known or not (self.is_script or (is_family_here and others)) or noun.head.text.isupper():
            return known if noun.head.is_plural and len(known) > 1 else [] if noun.head.is_plural else known[:1]
        build = roles()[role].traits.get("build")
        fitting = [name for name in here if build in (None, self._records[name].build)]
        if noun.owner and noun.owner.pronoun and not others:  # In "Her son waves", the last person named is the mother.
            fitting = [name for name in fitting if name != self.latest(present)[0]]
        return fitting[:2] if noun.head.is_plural else fitting[:1]

    def _one(self, noun: NounPhrase, role: str, present: Sequence[str], others: Collection[str]) -> str:
        said = {word.lower for word in noun.words}
        is_another = noun.article == "another" or not said.isdisjoint(("other", "second", "third"))
        traits = (roles()[role].traits if role in roles() else {}) | described_traits(noun)
        speakers = sorted(
            (name for name in self.speakers if role_in(name) == role), key=lambda name: (-len(name), name)
        )
        for name in speakers:
            is_named = set(name.lower().split()) - {"the", "a", "an"} <= said | {role}
            is_meant = len(name.split()) > 1 or noun.article != "the" or noun.head.text.isupper()
            if is_meant and (is_named or name.lower().endswith(f"'s {role}")) and not is_another and name not in others:
                return self.speaker(name)
        here = [name for name in self.latest(present) if name not in others]
        if not noun.is_indefinite:
            known = [
                name
                for name in here
                if self._records[name].answers_to(role) and self._records[name].fits(traits, False)
            ]
            if role in people_words().generic and not noun.head.text.isupper():
                known += [name for name in here if name not in known and self._records[name].fits(traits, True)]
                # A story calls someone "the girl" without having said that she is young.
                lately = here if self.is_script else [name for name in self._recent[:3] if name not in others]
                named = [name for name in lately if name not in known and not self._is_nobody_special(name)]
                known += [name for name in named if self._could_be(name, traits)]
            if known[is_another:]:
                return known[is_another]
        is_theirs = self.is_script and noun.owner is not None and noun.head.text.islower() and bool(others)
        if is_theirs and len(here) == 1 and self._could_be(here[0], traits):  # A newcomer would be in capitals.
            return here[0]
        is_introduced = not noun.owner and (
            noun.is_indefinite or noun.head.text.isupper() or role not in people_words().relatives
        )
        unavailable = [*others, *(present if noun.is_indefinite or is_another else ())]
        return self._with_role(role, traits, unavailable, may_be_named=not (self.is_script and is_introduced))

    def _is_nobody_special(self, name: str) -> bool:
        return self._records[name].role in (*people_words().generic, _NARRATOR)

    def _could_be(self, name: str, traits: Traits) -> bool:
        record = self._records[name]
        is_grown = bool(record.role) and traits.get("age") not in YOUNG  # The hermit may be old, but is no child.
        fits = record.fits(
            {"build": traits.get("build", "")} if is_grown and "age" not in record.all_traits else traits, False
        )
        return fits and traits.get("build", record.build) == record.build

    def _several(
        self, noun: NounPhrase, role: str, present: Sequence[str], others: Collection[str], expected: Sequence[str]
    ) -> list[str]:
        members = people_words().groups.get(role, [role] * 2)
        if noun.number and noun.number <= LARGEST_GROUP:
            members = [members[n % len(members)] for n in range(noun.number)]
        is_generic = role in people_words().generic or role in (
            "friend",
            "couple",
            "group",
            "family",
            "kids",
            "children",
        )
        traits = {} if role not in roles() else roles()[role].traits
        here = [name for name in present if name not in others and self._records[name].fits(traits, True)]
        if role in ("kids", "children"):
            young = (
                name for name in present if name not in others and self._records[name].fits({"age": "child"}, False)
            )
            here = [name for name in young if "age" in self._records[name].all_traits or not self._records[name].role]
        if (
            is_generic
            and len(here) > 1
            and not noun.owner
            and (not noun.is_indefinite or noun.words[0].lower == "both")
        ):
            return here[: noun.number]
        if is_generic and not noun.owner and (noun.article == "the" or noun.words[0].lower == "both"):
            lately = [name for name in (*present, *self._recent[: len(members)]) if name not in others]
            known = [name for name in dict.fromkeys(lately) if self._could_be(name, traits)]
            if len(known) >= len(members):
                return known[: len(members)]
        names: list[str] = []
        if is_generic and not noun.owner:  # "Three people sit at a table" are those who are about to speak there.
            for speaker in map(self.speaker, expected):
                is_free = speaker not in (*present, *others, *names) and len(names) < len(members)
                names += (
                    [speaker]
                    if is_free and self._records[speaker].fits({"build": traits.get("build", "")}, True)
                    else []
                )
        for member in members[len(names) :]:
            names.append(self._with_role(member, {}, [*others, *names], may_be_named=not self.is_script))
        return names

    def _with_role(
        self, role: str, traits: Traits | None = None, unavailable: Collection[str] = (), may_be_named: bool = False
    ) -> str:
        for name in self.latest(self._records):
            record = self._records[name]
            is_one = record.role == role or (may_be_named and record.answers_to(role))
            if is_one and name not in unavailable and self._records[name].fits(traits or {}, False):
                return name
        return self._add(role.title(), role)


def _stated_build(name: str) -> str | bool | None:
    first = name.lower().split()[0]
    return roles()[first].traits.get("build") if first in roles() else first_names().get(first)
