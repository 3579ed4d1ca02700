"""Works out which people and things a sentence's nouns stand for, and which of them are really there."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from storyboarder.analysis.beats import Target, Thing
from storyboarder.analysis.clause import Clause
from storyboarder.analysis.crowds import is_a_crowd, tells_of_a_crowd
from storyboarder.analysis.descriptions import describe
from storyboarder.analysis.introductions import name_by_role, name_one_of_a_group, name_strangers
from storyboarder.analysis.lexicon import people_words
from storyboarder.analysis.looks import birthday_age, is_worn
from storyboarder.analysis.meanings import Meaning
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.on_set import patients_in, picked_out, pose_by_role, put_to_bed
from storyboarder.analysis.people import people_meant
from storyboarder.analysis.presence import (
    PICTURES,
    denies_presence,
    is_an_office,
    is_in_hand,
    is_not_there,
    is_only_had,
    is_thought,
    looks_elsewhere,
    unseen_in,
)
from storyboarder.analysis.roster import BUILDS, NARRATOR, Roster
from storyboarder.analysis.scene import SceneState, posture_of
from storyboarder.analysis.thing_finder import ThingFinder
from storyboarder.analysis.things import rests, thing_named
from storyboarder.analysis.things_by_use import things_in_use
from storyboarder.analysis.word_matcher import WordMatcher
from storyboarder.analysis.words import REFLEXIVES

# People touch these on someone else.
_ANOTHERS = frozenset("shoulder cheek throat collar wrist sleeve waist elbow pulse".split())
_BEING = frozenset("become remain seem fancy".split())  # After these, a noun says what someone is.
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

    def __init__(self, scene: SceneState, roster: Roster, pets: dict[str, str], matcher: WordMatcher | None):
        self._scene, self._roster, self._pets, self._matcher = scene, roster, pets, matcher
        self._things = ThingFinder(scene, roster, pets, matcher)
        self._found: dict[NounPhrase, Referent] = {}
        self._in_use: dict[NounPhrase, Thing] = {}
        self._is_elsewhere = False  # The rest of the sentence is beyond a window, or in a picture.
        self._is_outside = False  # It is the first of those.
        self._named_later: list[str] = []
        self._subjects: list[NounPhrase] = []  # Of all the sentence's clauses.
        self._foretold: dict[NounPhrase, list[str]] = {}  # Whom a pronoun means that comes before their name.
        self._unseen: set[NounPhrase] = set()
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
        self._subjects = [noun for clause in clauses for noun in clause.subjects]
        self._unseen = set(unseen_in(clauses))
        if clauses[1:] and clauses[0].is_reason and clauses[0].subjects:  # In "As he goes, Tom waves", he is.
            pronoun, main = clauses[0].subjects[0], next((c for c in clauses if not c.is_reason), clauses[0])
            for name in (self._roster.find(noun.name, self._roster.recent) for noun in main.subjects if noun.name):
                if name and self._roster.records[name].build == BUILDS.get(pronoun.pronoun):
                    self._foretold[pronoun] = [name]

    def resolve(self, clause: Clause, meaning: Meaning) -> None:
        self._in_use = things_in_use(clause, meaning, self._scene)
        is_beyond = looks_elsewhere(clause, meaning, self._scene.place.location, bool(self._scene.parts))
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
        for patient in patients_in(clause) if is_real and self._scene.place.location == "hospital" else ():
            self._resolve(patient, True, subjects)
            put_to_bed(self._scene, self.people([patient]), subjects)
        if clause.is_copula:
            self._name_strangers(clause)
        if "enter" not in meaning.acts and (posture_of(meaning.pose or "") != "moving" or clause.complements):
            named = self.people([noun for noun in clause.subjects if noun.name])
            name_one_of_a_group(self._scene, self._roster, [name for name in named if name in self._scene.newcomers])
        self._dismiss_others(clause, subjects)
        describe(clause, meaning, self._roster, self.people)
        if tells_of_a_crowd(clause, self._roster.is_script) and not self._is_elsewhere:
            self._scene.place = replace(self._scene.place, crowd=True)
        if len(subjects) > 1 and any(noun.pronoun in ("i", "me") for noun in clause.subjects):
            self._roster.party = [name for name in subjects if self._roster.records[name].role != NARRATOR]
        # After someone new comes, "they" are the newcomer and whoever the story was last about.
        company = self.people(list(clause.nouns()))
        if len(company) == 1 and company[0] in self._scene.newcomers and not self._is_passing(company[0]):
            company += self._roster.latest(name for name in self._scene.parts if name not in self._scene.newcomers)[:1]
        if plurals := [noun for noun in clause.subjects if noun.head.is_plural and not noun.is_body_part]:
            is_of_things = not any(self[noun].people for noun in plurals)
            self._roster.are_they_things = is_of_things and not self._scene.parts
        self._roster.are_they_things &= not subjects
        self._roster.recall(subjects)
        self._roster.join(subjects if len(subjects) > 1 else company)

    def _is_passing(self, newcomer: str) -> bool:
        """Whether "they" will go on meaning the same people, as after a waiter has come to a couple's table."""
        is_with_a_group = len([name for name in self._roster.group if name in self._scene.parts]) > 1
        return self._roster.is_script or (is_with_a_group and self._roster.is_an_extra(newcomer))

    def _stands_for_nobody(self, subject: NounPhrase, clause: Clause) -> bool:
        if subject.pronoun == "we":  # Those who "see" are the audience.
            return clause.verb_forms[0] in ("see", "hear", "find")
        if subject.pronoun == "it":  # As in "It's the summer of 1960".
            return clause.is_copula and any(noun.article == "the" for noun in clause.objects)
        if is_an_office(subject):  # As in "how man first flew", and unlike "mother and son".
            return subject.role in people_words().generic and not self._roster.is_script
        is_inert = clause.is_copula or "have" in clause.verb_forms
        return subject.pronoun in ("they", "them") and is_inert and not self._scene.parts  # They may well be things.

    def _resolve_objects(self, clause: Clause, meaning: Meaning, is_real: bool) -> None:
        # "Her heart was a drum" says what something is like, and "It is a drum" what it is.
        if clause.is_copula and any(noun.head.lower not in ("it", "this", "that") for noun in clause.subjects):
            for noun in (
                noun for noun in clause.objects if noun.role and not noun.name
            ):  # As in "is a girl who sings".
                self._found.setdefault(noun, Referent(self.people(clause.subjects)))
            return
        subjects = self.people(clause.subjects)
        for noun in clause.objects:
            if noun.role and not noun.name and not _BEING.isdisjoint(clause.verb_forms):
                continue
            is_put_on = "wear" in meaning.acts and is_worn(noun)
            is_met = bool(meaning.contact) or "visit" in clause.verb_forms
            is_spoken_of = is_thought(meaning) or (self._is_only_spoken_of(noun) and not is_met)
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
            if (
                preposition == "with"
                and noun.is_indefinite
                and tells_of_a_crowd(clause, is_script=True)
                and clause.is_passive
            ):
                continue  # As in "is packed with parents".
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
            elif (noun.is_body_part and noun.owner) or (noun.is_person and noun in clause.at_the_wheel()):
                self._resolve(noun, is_real, subjects)

    def _resolve(self, noun: NounPhrase, is_there: bool, others: Sequence[str]) -> None:
        if noun in self._found:
            return
        present = list(self._scene.parts)
        is_there &= noun not in self._unseen
        is_of_them = noun.is_body_part or noun.head.lower == "voice" or (noun.is_a_feeling and noun in self._subjects)
        owner = noun.owner if is_of_them else None
        while owner and owner.owner and owner.is_body_part:
            owner = owner.owner
        if noun.owner and not owner and noun.owner.name not in self._pets:  # After "Ann's birthday", "she" is Ann.
            self._speak_of(noun.owner)
        if noun.owner and noun.owner.is_person and (age := birthday_age(noun)):
            for name in people_meant(self._roster, noun.owner, present, (), noun.owner.role)[:1]:
                self._roster.tell_age(name, age)
        if thing := self._in_use.get(noun) or self._things.find(noun, others):
            self._found[noun] = Referent(thing=thing if is_there else None)
            return
        if self._is_crowd(noun):
            self._scene.place = replace(self._scene.place, crowd=self._scene.place.crowd or is_there)
            return
        person = owner or noun
        role = person.role or ("person" if person.head.lower == "people" else self._unlisted_role(person))
        if not role and (known := picked_out(noun, self._scene, self._roster, others)):
            self._found[noun] = Referent(known)
            return
        role = "corpse" if noun.head.lower == "body" and noun.article and not (noun.owner or noun.of) else role
        if not (person.is_person or role) or person.article == "no" or person.pronoun in REFLEXIVES:
            return
        if not (is_there or person.name or person.pronoun or self._is_only_spoken_of(person)):
            self._speak_of(person)
            return
        is_there &= noun.head.lower != "voice"
        may_be_subject = owner is not None and noun.head.lower not in _ANOTHERS
        others = () if may_be_subject else others
        names = self._foretold.get(noun) or people_meant(self._roster, person, present, others, role)
        if owner and not names:
            names = people_meant(self._roster, person, present, (), role)
        for name in names if is_there else ():
            self._scene.bring(name)
            if person.name or any(other.name for other in person.descriptions):
                name_by_role(self._scene, self._roster, person, name)
            pose_by_role(self._scene, self._roster, name, person, role)
        self._found[noun] = Referent([name for name in names if name in self._scene.parts])
        self.mentioned += names
        self._roster.recall([*self.mentioned])

    def _speak_of(self, noun: NounPhrase) -> None:
        """Someone who is not here may yet be whom a pronoun means, as after "Ann missed her brother"."""
        is_kin = noun.role in people_words().relatives and noun.owner is not None and not self._roster.is_script
        if noun.name or (is_kin and not noun.head.is_plural):
            self._roster.recall_later(people_meant(self._roster, noun, list(self._scene.parts), (), noun.role))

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
        name_strangers(scene, roster, filter(is_meant, roster.latest(scene.parts)), named)
        roster.recall(named)

    def _unlisted_role(self, noun: NounPhrase) -> str:
        word = noun.head.noun_forms[-1]
        if not (self._matcher and noun.article and word[2:].endswith(_DOER_ENDINGS)) or noun.name or noun.is_body_part:
            return ""
        is_introduced = noun.head.text.isupper() or (not self._roster.is_script and noun in self._subjects)
        is_known = self._roster.find(word, list(self._scene.parts)) is not None
        return word if is_known or (is_introduced and self._matcher.is_person(word)) else ""

    def _is_crowd(self, noun: NounPhrase) -> bool:
        return len(self._scene.parts) < 2 if noun.pronoun in ("everyone", "everybody") else is_a_crowd(noun)
