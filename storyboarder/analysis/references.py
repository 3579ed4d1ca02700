"""Works out which people and things a sentence's nouns stand for, and which of them are really there."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from storyboarder.analysis.beats import Target, Thing
from storyboarder.analysis.clause import Clause
from storyboarder.analysis.lexicon import people_words
from storyboarder.analysis.looks import adjective_traits, age_traits, is_worn
from storyboarder.analysis.meanings import Meaning
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.people import LARGEST_GROUP, people_meant
from storyboarder.analysis.places import is_vehicle
from storyboarder.analysis.presence import (
    PICTURES,
    denies_presence,
    is_an_office,
    is_in_hand,
    is_not_there,
    is_only_had,
    is_thought,
    looks_elsewhere,
)
from storyboarder.analysis.roster import Roster
from storyboarder.analysis.scene import SceneState
from storyboarder.analysis.thing_finder import ThingFinder
from storyboarder.analysis.things import rests, thing_named
from storyboarder.analysis.things_by_use import things_in_use
from storyboarder.analysis.word_matcher import WordMatcher
from storyboarder.analysis.words import REFLEXIVES

# People touch these on someone else.
_ANOTHERS = frozenset("shoulder cheek throat collar wrist sleeve waist elbow pulse".split())
_DOER_ENDINGS = ("er", "or", "ist", "ian", "ant", "ent", "man", "maid", "mate", "ess", "ee")


@dataclass
class Referent:
    """What one noun phrase stands for. It is empty if that is nothing on the set."""

    people: list[str] = field(default_factory=list)
    thing: Thing | None = None

    @property
    def piece(self) -> str:
        return self.thing.piece if self.thing else ""

    @property
    def targets(self) -> list[Target]:
        return [Target("thing", self.piece)] if self.thing else [Target("person", name) for name in self.people]


class Referents:
    """Resolves the nouns of one sentence, clause by clause, and brings the people who are there on to the set."""

    def __init__(
        self,
        scene: SceneState,
        roster: Roster,
        pets: dict[str, str],
        expected: Sequence[str],
        matcher: WordMatcher | None,
    ):
        self._scene, self._roster, self._pets, self._expected, self._matcher = scene, roster, pets, expected, matcher
        self._things = ThingFinder(scene, roster, pets, matcher)
        self._found: dict[NounPhrase, Referent] = {}
        self._in_use: dict[NounPhrase, Thing] = {}
        self._is_elsewhere = False  # The rest of the sentence is beyond a window, or in a picture.
        self._is_outside = False  # It is the first of those.
        self._named_later: list[str] = []
        self.mentioned: list[str] = []

    def __getitem__(self, noun: NounPhrase | None) -> Referent:
        return self._found.get(noun, Referent()) if noun else Referent()

    def people(self, nouns: Sequence[NounPhrase]) -> list[str]:
        """Only those who are still on the set."""
        return list(dict.fromkeys(name for noun in nouns for name in self[noun].people if name in self._scene.parts))

    def look_ahead(self, clauses: Sequence[Clause]) -> None:
        """In "he turns and helps Tom up", "he" is not Tom."""
        names = (noun.name for clause in clauses if clause.subjects for noun in clause.objects if noun.name)
        self._named_later = list(filter(None, (self._roster.find(name, list(self._scene.parts)) for name in names)))

    def resolve(self, clause: Clause, meaning: Meaning) -> None:
        self._in_use = things_in_use(clause, meaning, self._scene)
        is_beyond = looks_elsewhere(clause, meaning, self._scene.place.location)
        is_watching = "look" in meaning.acts and not self._is_elsewhere
        self._is_elsewhere |= is_beyond
        self._is_outside |= is_beyond and all(PICTURES.isdisjoint(noun.head.noun_forms) for noun in clause.nouns())
        is_past = self._roster.is_script and not {"was", "were"}.isdisjoint(clause.auxiliaries)
        has_subject = not (clause.is_unreal or is_past or denies_presence(clause, meaning))
        for noun in clause.subjects:
            if not self._stands_for_nobody(noun, clause):
                others = [*self.people(clause.subjects), *(self._named_later if noun.pronoun else ())]
                self._resolve(noun, has_subject and (is_watching or not self._is_elsewhere), others)
        subjects = self.people(clause.subjects)
        is_real = has_subject and not (self._is_elsewhere or (meaning.is_idiom and meaning.pose is None))
        is_real &= not clause.is_denied or "look" in meaning.acts or bool(meaning.contact)
        self._resolve_objects(clause, meaning, is_real)
        self._resolve_complements(clause, meaning, is_real, is_beyond)
        self._resolve_remarks(clause, is_real)
        if self._is_elsewhere and self._is_outside and has_subject:
            things = filter(None, map(thing_named, (*clause.subjects, *clause.objects)))
            self._scene.seen_outside += [thing for thing in things if rests(thing.piece) in ("vehicle", "animal")][:1]
        if clause.is_copula:
            self._name_strangers(clause)
        elif not self._roster.is_script and "enter" not in meaning.acts and meaning.pose is None:
            self._name_one_of_a_group(clause)
        self._dismiss_others(clause, subjects)
        self._describe(clause, meaning)
        # After someone new comes, "they" are the newcomer and whoever the story was last about.
        company = self.people(list(clause.nouns()))
        if len(company) == 1 and company[0] in self._scene.newcomers and not self._roster.is_script:
            company += self._roster.latest(name for name in self._scene.parts if name not in self._scene.newcomers)[:1]
        self._roster.recall(subjects)
        self._roster.join(subjects if len(subjects) > 1 else company)

    def _stands_for_nobody(self, subject: NounPhrase, clause: Clause) -> bool:
        if subject.pronoun == "we":  # Those who "see" are the audience.
            return clause.verb_forms[0] in ("see", "hear", "find")
        if subject.pronoun == "it":  # As in "It's the summer of 1960".
            return clause.is_copula and any(noun.article == "the" for noun in clause.objects)
        is_inert = clause.is_copula or "have" in clause.verb_forms
        return subject.pronoun == "they" and is_inert and not self._scene.parts  # They may well be things.

    def _resolve_objects(self, clause: Clause, meaning: Meaning, is_real: bool) -> None:
        # "Her heart was a drum" says what something is like, and "It is a drum" what it is.
        if clause.is_copula and any(noun.head.lower not in ("it", "this", "that") for noun in clause.subjects):
            return
        subjects = self.people(clause.subjects)
        for noun in clause.objects:
            is_put_on = "wear" in meaning.acts and is_worn(noun)
            is_spoken_of = is_thought(meaning) or (self._is_only_spoken_of(noun) and not meaning.contact)
            is_spoken_of &= not (meaning.act_phrase in ("love", "like") and noun.owner and not noun.is_person)
            is_absent = is_put_on or is_spoken_of or is_an_office(noun) or is_only_had(clause, noun)
            self._resolve(noun, is_real and not is_absent, subjects)
            if noun.of and (noun.is_person or meaning.pose == "photograph"):  # As in "relieves him of the gun".
                self._resolve(noun.of, is_real, subjects)

    def _resolve_complements(self, clause: Clause, meaning: Meaning, is_real: bool, is_beyond: bool) -> None:
        subjects, has_thing = self.people(clause.subjects), any(self[noun].thing for noun in clause.objects)
        for complement in clause.complements:
            preposition, noun, host = complement
            if has_thing and noun.pronoun and preposition in ("behind", "with", "around"):
                continue  # As in "shuts the door behind her".
            is_company = bool(meaning.contact) or preposition in ("with", "beside")
            is_absent = is_not_there(complement, clause, meaning) or (self._is_only_spoken_of(noun) and not is_company)
            is_there = (is_real or (meaning.is_idiom and noun.is_person)) and not is_absent
            others = self[host].people if host and host.is_person and not meaning.contact else subjects
            self._resolve(noun, is_there or (is_beyond and noun.head.lower == "window"), others)

    def _resolve_remarks(self, clause: Clause, is_real: bool) -> None:
        """As in "Ann comes in, gun in hand, her dog behind her"."""
        subjects = self.people(clause.subjects)
        for noun in clause.remarks:
            is_a_prop = not noun.is_person and (not is_worn(noun) or is_in_hand(noun, clause))
            is_a_prop &= is_real and noun.article not in ("that", "this")
            if is_a_prop and (thing := self._things.find(replace(noun, article=noun.article or "a"), subjects)):
                self._found[noun] = Referent(thing=thing)
            elif noun.is_body_part and noun.owner:
                self._resolve(noun, is_real, subjects)

    def _resolve(self, noun: NounPhrase, is_there: bool, others: Sequence[str]) -> None:
        if noun in self._found:
            return
        present = list(self._scene.parts)
        owner = noun.owner if noun.is_body_part or noun.head.lower == "voice" else None
        while owner and owner.owner and owner.is_body_part:
            owner = owner.owner
        if noun.owner and noun.owner.name and not owner and noun.owner.name not in self._pets:
            # After "It is Ann's birthday", "she" is Ann.
            self._roster.recall_later(people_meant(self._roster, noun.owner, present, (), (), ""))
        if thing := self._in_use.get(noun) or self._things.find(noun, others):
            self._found[noun] = Referent(thing=thing if is_there else None)
            return
        if self._is_crowd(noun):
            self._scene.place = replace(self._scene.place, crowd=self._scene.place.crowd or is_there)
            return
        person = owner or noun
        role = person.role or ("person" if person.head.lower == "people" else self._unlisted_role(person))
        role = "corpse" if noun.head.lower == "body" and noun.article and not (noun.owner or noun.of) else role
        if not role and noun.article == "the" and noun.head.is_plural and noun.number == len(present) > 1:
            self._found[noun] = Referent(present)  # As in "the two conspirators".
        if not (person.is_person or role) or person.article == "no" or person.pronoun in REFLEXIVES:
            return
        if not (is_there or person.name or person.pronoun or self._is_only_spoken_of(person)):
            return
        is_there &= noun.head.lower != "voice"
        may_be_subject = owner is not None and noun.head.lower not in _ANOTHERS
        names = people_meant(self._roster, person, present, () if may_be_subject else others, self._expected, role)
        if owner and not names:
            names = people_meant(self._roster, person, present, (), self._expected, role)
        for name in names if is_there else ():
            self._scene.bring(name)
            if role in ("driver", "cabbie") and is_vehicle(self._scene.place.location):
                self._scene.set_pose(name, "drive")
        self._found[noun] = Referent([name for name in names if name in self._scene.parts])
        self.mentioned += names
        self._roster.recall([*self.mentioned])

    def _dismiss_others(self, clause: Clause, subjects: Sequence[str]) -> None:
        """Takes off the set whoever is said to be gone, and the company of anyone who is now alone."""
        if clause.is_unreal or clause.is_denied:
            return
        is_gone = "gone" in (clause.verb.lower if clause.verb else "", *(noun.head.lower for noun in clause.objects))
        is_alone = "alone" in clause.particles and bool(subjects) and not (clause.objects or clause.after("with"))
        for name in list(self._scene.parts):
            if (is_alone and name not in subjects) or (is_gone and name in subjects and not clause.complements):
                if name in self._scene.busy:  # As in "walks off and is gone".
                    self._scene.change(name, exits=True)
                else:
                    self._scene.remove(name)

    def _is_only_spoken_of(self, noun: NounPhrase) -> bool:
        """A script would put "his wife" in capitals if she were new to the scene."""
        is_relative = noun.owner is not None and noun.role in people_words().relatives
        return self._roster.is_script and is_relative and noun.head.text.islower() and not noun.descriptions

    def _name_one_of_a_group(self, clause: Clause) -> None:
        """In "Two friends go fishing. Sam catches a pike", Sam is one of the two."""
        scene, roster = self._scene, self._roster
        members = [name for name in scene.parts if name not in scene.newcomers and roster.is_one_of_a_group(name)]
        named = [
            name for name in self.people([noun for noun in clause.subjects if noun.name]) if name in scene.newcomers
        ]
        for member, name in zip(members, named, strict=False):
            roster.identify(member, name)
            scene.recast(member, name)

    def _name_strangers(self, clause: Clause) -> None:
        """In "A figure waits. This is Ann", the figure is Ann. "Her name is Ann" names anyone who has no name."""
        scene, roster = self._scene, self._roster
        said = {noun.head.lower for noun in clause.subjects}
        is_afterthought = not clause.auxiliaries and not clause.complements and len(self.mentioned) > 1
        nouns = clause.objects if said & {"this", "it", "name", "they", "these", "he", "she"} else []
        nouns = [noun for noun in nouns or (clause.subjects if is_afterthought else []) if noun.name]
        for noun in nouns:
            self._found.pop(noun, None)
            self._resolve(noun, True, ())
        is_meant = roster.is_nameless if "name" in said or is_afterthought else roster.is_stranger
        named = [name for name in self.people(nouns) if name in scene.newcomers]
        for stranger, name in zip(filter(is_meant, roster.latest(scene.parts)), named, strict=False):
            roster.identify(stranger, name)
            scene.recast(stranger, name)
        roster.recall(named)

    def _unlisted_role(self, noun: NounPhrase) -> str:
        word = noun.head.noun_forms[-1]
        if not (self._matcher and noun.article and word[2:].endswith(_DOER_ENDINGS)) or noun.name or noun.is_body_part:
            return ""
        is_introduced = noun.head.text.isupper() or not self._roster.is_script
        is_known = self._roster.find(word, list(self._scene.parts)) is not None
        return word if is_known or (is_introduced and self._matcher.is_person(word)) else ""

    def _is_crowd(self, noun: NounPhrase) -> bool:
        crowds = people_words().crowds
        if any(word.lower in crowds for word in noun.words[:-1]) and not noun.is_person:  # As in "a crowded bar".
            self._scene.place = replace(self._scene.place, crowd=True)
        if noun.pronoun in ("everyone", "everybody"):
            return len(self._scene.parts) < 2
        is_many = (noun.number or 0) > LARGEST_GROUP and noun.head.is_plural and bool(noun.role)
        is_few = noun.number is not None and noun.number <= LARGEST_GROUP
        return not noun.name and noun.article != "no" and (is_many or (noun.head.lower in crowds and not is_few))

    def _describe(self, clause: Clause, meaning: Meaning) -> None:
        if clause.is_denied or clause.is_unreal:
            return
        roster, subjects = self._roster, self.people([noun for noun in clause.subjects if noun.is_person])
        for preposition, noun, host in clause.complements:
            is_on_them = preposition == "in" or (preposition == "with" and not (host and host.pronoun))
            for name in (self[host].people or subjects) if is_on_them and is_worn(noun) else ():
                roster.dress(name, noun)
        for name in subjects:
            for noun in clause.objects if "wear" in meaning.acts or "have" in clause.verb_forms else ():
                roster.dress(name, noun)
            for noun in [*clause.remarks, *(clause.objects if clause.is_copula else ())]:
                if noun.role and noun.article != "no" and not noun.head.is_plural and noun in clause.objects:
                    roster.describe_as(name, noun)
                elif not (noun.article or noun.owner) and len(noun.words) < 4:
                    is_adjective = bool(adjective_traits(noun.words[-1:])) or is_worn(noun)
                    roster.describe(name, adjective_traits(noun.words) if is_adjective else age_traits(noun.words[-1:]))
