"""Works out which people and things a sentence's nouns stand for, and which of them are really there."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from storyboarder.analysis.beats import Target, Thing
from storyboarder.analysis.clause import Clause
from storyboarder.analysis.lexicon import people_words, piece_rests, set_phrases
from storyboarder.analysis.looks import adjective_traits, age_traits, is_worn
from storyboarder.analysis.meanings import Meaning
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.people import LARGEST_GROUP, PersonTracker
from storyboarder.analysis.places import is_inside, is_vehicle
from storyboarder.analysis.scene import SceneState, posture_of
from storyboarder.analysis.things import GUNS, can_be_held, rests, thing_named
from storyboarder.analysis.things_by_use import things_in_use
from storyboarder.analysis.word_matcher import WordMatcher
from storyboarder.analysis.words import REFLEXIVES, phrase_ending
from storyboarder.stage.scenery.library import piece_kinds

_NOT_THERE = (
    "about",
    "of",
    "like",
    "without",
    "than",
    "during",
    "as",
    "since",
)  # What follows these is only spoken of.
_PICTURES = frozenset("tv television screen monitor photo photograph picture painting poster portrait video".split())
_AT_A_PANE = ("on", "against", "behind", "down", "through")  # After these, "the glass" is a window.
_PANES = frozenset("window windscreen windshield glass porthole peephole blind curtain".split())
_ANOTHERS = (
    "shoulder",
    "cheek",
    "throat",
    "collar",
    "wrist",
    "sleeve",
    "waist",
    "elbow",
    "pulse",
)  # People touch these on someone else.
_ABSENT = frozenset("gone away absent missing late nowhere abroad".split())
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
        tracker: PersonTracker,
        pets: dict[str, str],
        expected: Sequence[str],
        matcher: WordMatcher | None,
    ):
        self._scene, self._tracker, self._pets, self._expected, self._matcher = scene, tracker, pets, expected, matcher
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
        names = (noun.name for clause in clauses for noun in clause.objects if noun.name)
        self._named_later = list(filter(None, (self._tracker.find(name, list(self._scene.parts)) for name in names)))

    def resolve(self, clause: Clause, meaning: Meaning) -> None:
        self._in_use = things_in_use(clause, meaning, self._scene)
        is_beyond = self._looks_elsewhere(clause, meaning)
        is_watching = "look" in meaning.acts and not self._is_elsewhere
        self._is_elsewhere |= is_beyond
        self._is_outside |= is_beyond and all(_PICTURES.isdisjoint(noun.head.noun_forms) for noun in clause.nouns())
        is_past = self._tracker.is_script and not {"was", "were"}.isdisjoint(clause.auxiliaries)
        has_subject = not (clause.is_unreal or is_past or _denies_presence(clause, meaning))
        is_inert = clause.is_copula or "have" in clause.verb_forms
        for noun in clause.subjects:
            if noun.pronoun == "we" and not {"see", "hear", "find"}.isdisjoint(clause.verb_forms[:1]):
                continue  # They are the audience.
            if noun.pronoun == "it" and clause.is_copula and any(other.article == "the" for other in clause.objects):
                continue  # As in "It's the summer of 1960".
            if noun.pronoun == "they" and is_inert and not self._scene.parts:  # They may well be things.
                continue
            is_there = has_subject and (is_watching or not self._is_elsewhere)
            self._resolve(noun, is_there, [*self.people(clause.subjects), *(self._named_later if noun.pronoun else ())])
        subjects = self.people(clause.subjects)
        is_real = has_subject and not (self._is_elsewhere or (meaning.is_idiom and meaning.pose is None))
        is_real &= not clause.is_denied or "look" in meaning.acts or bool(meaning.contact)
        is_thought = "imagine" in meaning.acts and not (meaning.pose and " " in meaning.pose_phrase)
        for noun in clause.objects:
            # "Her heart was a drum" says what something is like, and "It is a drum" what it is.
            if not clause.is_copula or all(s.head.lower in ("it", "this", "that") for s in clause.subjects):
                is_there = is_real and not is_thought and not ("wear" in meaning.acts and is_worn(noun))
                is_there &= (bool(meaning.contact) or not self._is_only_spoken_of(noun)) and not _is_an_office(noun)
                self._resolve(noun, is_there and not _is_only_had(clause, noun), subjects)
        for preposition, noun, host in clause.complements:
            is_there = (is_real or (meaning.is_idiom and noun.is_person)) and preposition not in _NOT_THERE
            is_there |= is_real and preposition == "like" and noun.article in ("this", "these")
            is_there |= is_real and meaning.act_phrase == f"let go {preposition}"
            is_there &= not (is_thought and meaning.act_phrase.endswith(f" {preposition}"))
            is_there &= not (
                preposition in ("for", "from", "to") and noun.is_person and (is_thought or meaning.pose == "phone")
            )
            is_there &= not (preposition in ("for", "from") and noun.name and not meaning.pose and noun.is_person)
            is_there &= not (preposition in ("in", "with") and is_worn(noun) and not _is_in_hand(noun, clause))
            is_there &= not (preposition in _AT_A_PANE and noun.article == "the" and noun.head.lower == "glass")
            is_there &= not _is_an_office(noun)
            is_there &= noun.is_person or preposition not in ("after", "before") or bool(noun.article)
            is_there &= bool(meaning.contact) or preposition in ("with", "beside") or not self._is_only_spoken_of(noun)
            is_their_own = preposition in ("behind", "with", "around") and any(self[n].thing for n in clause.objects)
            if not (is_their_own and noun.pronoun):
                others = self[host].people if host and host.is_person and not meaning.contact else subjects
                self._resolve(noun, is_there or (is_beyond and noun.head.lower == "window"), others)
        if self._is_elsewhere and self._is_outside and has_subject:
            things = filter(None, map(thing_named, (*clause.subjects, *clause.objects)))
            self._scene.seen_outside += [thing for thing in things if rests(thing.piece) in ("vehicle", "animal")][:1]
        for noun in clause.remarks:  # As in "Ann comes in, gun in hand, her dog behind her".
            bare = replace(noun, article=noun.article or "a")
            is_a_prop = not noun.is_person and (not is_worn(noun) or _is_in_hand(noun, clause))
            if (
                is_real
                and is_a_prop
                and noun.article not in ("that", "this")
                and (thing := self._thing(bare, subjects))
            ):
                self._found[noun] = Referent(thing=thing)
            elif noun.is_body_part and noun.owner:
                self._resolve(noun, is_real, subjects)
        for noun in clause.objects:
            if noun.of and (noun.is_person or meaning.pose == "photograph"):  # As in "relieves him of the gun".
                self._resolve(noun.of, is_real, subjects)
        if clause.is_copula:
            self._name_strangers(clause)
        self._dismiss_others(clause, subjects)
        self._describe(clause, meaning)
        self._tracker.recall(subjects)
        self._tracker.join(subjects if len(subjects) > 1 else self.people(list(clause.nouns())))

    def _resolve(self, noun: NounPhrase, is_there: bool, others: Sequence[str]) -> None:
        if noun in self._found:
            return
        present = list(self._scene.parts)
        owner = noun.owner if noun.is_body_part or noun.head.lower == "voice" else None
        while owner and owner.owner and owner.is_body_part:
            owner = owner.owner
        if noun.owner and noun.owner.name and not owner and noun.owner.name not in self._pets:
            # After "It is Ann's birthday", "she" is Ann.
            self._tracker.recall_later(self._tracker.resolve(noun.owner, present, (), (), ""))
        if thing := self._in_use.get(noun) or self._thing(noun, others):
            self._found[noun] = Referent(thing=thing if is_there else None)
            return
        if self._is_crowd(noun):
            self._scene.place = replace(self._scene.place, crowd=self._scene.place.crowd or is_there)
            return
        person = owner or noun
        role = person.role or ("person" if person.head.lower == "people" else self._unlisted_role(person))
        if not role and noun.article == "the" and noun.head.is_plural and noun.number == len(present) > 1:
            self._found[noun] = Referent(present)  # As in "the two conspirators".
        if not (person.is_person or role) or person.article == "no" or person.pronoun in REFLEXIVES:
            return
        if not (is_there or person.name or person.pronoun or self._is_only_spoken_of(person)):
            return
        is_there &= noun.head.lower != "voice"
        may_be_subject = owner is not None and noun.head.lower not in _ANOTHERS
        names = self._tracker.resolve(person, present, () if may_be_subject else others, self._expected, role)
        if owner and not names:
            names = self._tracker.resolve(person, present, (), self._expected, role)
        for name in names if is_there else ():
            self._scene.bring(name)
            if role in ("driver", "cabbie") and is_vehicle(self._scene.place.location):
                self._scene.set_pose(name, "drive")
        self._found[noun] = Referent([name for name in names if name in self._scene.parts])
        self.mentioned += names
        self._tracker.recall([*self.mentioned])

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
        return self._tracker.is_script and is_relative and noun.head.text.islower() and not noun.descriptions

    def _name_strangers(self, clause: Clause) -> None:
        """In "A figure waits. This is Ann", the figure is Ann. "Her name is Ann" names anyone who has no name."""
        scene, tracker = self._scene, self._tracker
        said = {noun.head.lower for noun in clause.subjects}
        is_afterthought = not clause.auxiliaries and not clause.complements and len(self.mentioned) > 1
        nouns = clause.objects if said & {"this", "it", "name", "they", "these", "he", "she"} else []
        nouns = [noun for noun in nouns or (clause.subjects if is_afterthought else []) if noun.name]
        for noun in nouns:
            self._found.pop(noun, None)
            self._resolve(noun, True, ())
        is_meant = tracker.is_nameless if "name" in said or is_afterthought else tracker.is_stranger
        named = [name for name in self.people(nouns) if name in scene.newcomers]
        for stranger, name in zip(filter(is_meant, tracker.latest(scene.parts)), named, strict=False):
            tracker.identify(stranger, name)
            scene.recast(stranger, name)

    def _thing(self, noun: NounPhrase, subjects: Sequence[str]) -> Thing | None:
        scene = self._scene
        held = next((part.holding for name in subjects if (part := scene.parts.get(name)) and part.holding), None)
        is_pet_meant = noun.pronoun in ("he", "she") and self._pets and not self._tracker.people
        if noun.pronoun == "it" or (
            (noun.pronoun == "them" or [word.lower for word in noun.words] == ["one"]) and held
        ):
            is_last_meant = noun.pronoun == "it" and scene.last_thing and (can_be_held(scene.last_thing) or not held)
            piece = scene.last_thing if is_last_meant else held
            return scene.things.get(piece, Thing(piece)) if piece else None
        if is_pet_meant or noun.name in self._pets:
            return Thing(self._pets.get(noun.name) or list(self._pets.values())[-1])
        if not (noun.is_indefinite or noun.is_person) and (piece := self._called_again(noun, held)):
            return scene.things.get(piece, Thing(piece))
        common = replace(noun, words=[word for word in noun.words if not word.is_name])
        thing = thing_named(common) if common.words else None
        if name := noun.name or next((other.name for other in noun.descriptions), ""):
            kinds = [thing, *map(thing_named, noun.descriptions)]
            animal = next((kind for kind in kinds if kind and rests(kind.piece) == "animal"), None)
            if animal and name.title() not in self._tracker.speakers:
                self._pets[name] = animal.piece
                return animal
            return None
        if thing and thing.piece == "gun" and not noun.is_indefinite:  # "The gun" is the revolver, if there is one.
            here = [held, *scene.things, *(part.holding for part in scene.parts.values())]
            return Thing(next((piece for piece in here if piece in GUNS), None) or "gun")
        thing = thing or self._guessed_thing(noun)
        return thing if thing and self._could_be_here(thing.piece) else None

    def _called_again(self, noun: NounPhrase, held: str | None) -> str | None:
        """Says that "the bag" is the duffel bag, and "the paper" the newspaper, if that is what is here."""
        scene, word = self._scene, noun.head.noun_forms[-1]
        here = list(filter(None, [held, *(part.holding for part in scene.parts.values()), *scene.things]))
        named = thing_named(noun)
        if len(word) < 3 or noun.is_body_part or (named and named.piece in here):
            return None
        kinds = ((piece, kind) for piece in here for kind in piece_kinds(piece))
        return next((piece for piece, kind in kinds if kind.endswith(word) or (named and kind == named.piece)), None)

    def _could_be_here(self, piece: str) -> bool:
        location = self._scene.place.location
        if is_vehicle(location):
            return can_be_held(piece) or rests(piece) == "animal" or piece == "window"
        is_roofed = is_inside(location) and location not in ("garage", "warehouse", "station hall", "barn", "tunnel")
        is_roofed &= (location, piece) != ("subway platform", "train")
        return not (is_roofed and rests(piece) in ("vehicle", "far") and piece != "bicycle")

    def _guessed_thing(self, noun: NounPhrase) -> Thing | None:
        """Each guess costs a run of the text encoder, so a script, which is long and plain, gets none."""
        is_new = noun.article in ("a", "an") and noun.head.tag == "NN" and not (noun.is_person or noun.of)
        if not (self._matcher and is_new) or self._tracker.is_script or noun.is_body_part or is_worn(noun):
            return None
        piece = self._matcher.prop(noun.head.lower)
        return Thing(piece) if piece_rests().get(piece) in ("animal", "vehicle", "water") else None

    def _unlisted_role(self, noun: NounPhrase) -> str:
        word = noun.head.noun_forms[-1]
        if not (self._matcher and noun.article and word.endswith(_DOER_ENDINGS)) or noun.name or noun.is_body_part:
            return ""
        is_introduced = noun.head.text.isupper() or not self._tracker.is_script
        is_known = self._tracker.find(word, list(self._scene.parts)) is not None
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

    def _looks_elsewhere(self, clause: Clause, meaning: Meaning) -> bool:
        if not is_inside(self._scene.place.location):
            return False
        is_seen = not meaning.pose or not any(noun.is_person for noun in clause.subjects)
        for preposition, noun, host in clause.complements:
            forms, is_fronted = set(noun.head.noun_forms), host is None and not meaning.acts
            if preposition in ("through", "out", "out of", "outside", "beyond") and forms & _PANES:
                is_passing = not is_seen and posture_of(meaning.pose or "") in ("moving", "airborne")
                return "throw" not in meaning.acts and not is_passing
            if preposition in ("on", "in") and forms & _PICTURES and is_fronted:
                return True
        is_going = any(noun.name or noun.pronoun for noun in clause.subjects) and bool(meaning.pose)
        return ("outside" in clause.particles or bool(clause.after("outside"))) and not is_going

    def _describe(self, clause: Clause, meaning: Meaning) -> None:
        if clause.is_denied or clause.is_unreal:
            return
        tracker, subjects = self._tracker, self.people([noun for noun in clause.subjects if noun.is_person])
        for preposition, noun, host in clause.complements:
            is_on_them = preposition == "in" or (preposition == "with" and not (host and host.pronoun))
            for name in (self[host].people or subjects) if is_on_them and is_worn(noun) else ():
                tracker.dress(name, noun)
        for name in subjects:
            for noun in clause.objects if "wear" in meaning.acts or "have" in clause.verb_forms else ():
                tracker.dress(name, noun)
            for noun in [*clause.remarks, *(clause.objects if clause.is_copula else ())]:
                if noun.role and noun.article != "no" and not noun.head.is_plural and noun in clause.objects:
                    tracker.describe_as(name, noun)
                elif not (noun.article or noun.owner) and len(noun.words) < 4:
                    is_adjective = bool(adjective_traits(noun.words[-1:])) or is_worn(noun)
                    tracker.describe(
                        name, adjective_traits(noun.words) if is_adjective else age_traits(noun.words[-1:])
                    )


def _denies_presence(clause: Clause, meaning: Meaning) -> bool:
    """As in "Tom never came", "Tom is away" and "Tom calls from the kitchen"."""
    is_from_afar = any(phrase_ending(noun.words, set_phrases()) for noun in clause.after("from"))
    if is_from_afar and not {"call", "shout", "yell", "phone", "ring"}.isdisjoint(clause.verb_forms):
        return True
    said = {*clause.particles, *(noun.head.lower for noun in clause.objects)}
    if clause.is_copula:
        return not said.isdisjoint(_ABSENT) or (clause.is_denied and not said.isdisjoint(("here", "there", "home")))
    return clause.is_denied and "enter" in meaning.acts


def _is_an_office(noun: NounPhrase) -> bool:
    """Nobody else is there in "stands guard" or "on guard"."""
    is_bare = not (noun.name or noun.article or noun.owner or noun.head.text[0].isupper() or noun.number)
    return bool(noun.role) and is_bare and not noun.head.is_plural


def _is_in_hand(noun: NounPhrase, clause: Clause) -> bool:
    return any(host is noun and link == "in" and part.is_body_part for link, part, host in clause.complements)


def _is_only_had(clause: Clause, noun: NounPhrase) -> bool:
    """To have a sister or a boat is not to have them here."""
    thing = thing_named(noun)
    return "have" in clause.verb_forms and not (thing and can_be_held(thing.piece))
