"""Finds who does what in a sentence: one clause for each verb, with its subjects, objects and prepositions."""

from collections.abc import Sequence

from storyboarder.analysis.apposition import described_by
from storyboarder.analysis.chunk_row import ChunkRow
from storyboarder.analysis.chunks import Chunk
from storyboarder.analysis.clause import Clause, Complement
from storyboarder.analysis.clause_revision import revise
from storyboarder.analysis.lexicon import (
    act_phrases,
    contact_phrases,
    pose_phrases,
    verb_words,
    vocabulary,
)
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.phrases import chunks_of
from storyboarder.analysis.words import BE, MODALS, PARTICLES, Word

_PERCEIVING = frozenset("see watch notice spot find reveal discover catch".split())
_REPORTING = frozenset("say tell ask explain insist announce reply admit promise warn claim whisper shout".split())
_CARRYING_OUT = frozenset(
    "start begin try continue manage struggle stop keep go come turn run rush hurry kneel bend crouch sit stand "
    "lean reach stoop pause move step rise help gather meet".split()
)
_GOING_AHEAD = frozenset("decide get love proceed".split())  # Whoever "decided to swim" swam.
_INVERTING = frozenset(
    "be stand sit lie kneel crouch lounge sprawl perch wait hang come walk step stride run ride rush burst stroll "
    "march limp crawl swim fly jump appear emerge loom lurk sleep".split()
)
_THINKING = frozenset(
    "think dream imagine remember recall wish hope want wonder believe know suppose suspect expect fear forget plan "
    "intend hear realise realize pretend refuse consider learn picture need mean convince".split()
)


def clauses_of(sentence: Sequence[Word]) -> list[Clause]:
    return _ClauseFinder(chunks_of(sentence)).clauses()


def _is_a_measure(noun: NounPhrase, verb: Word) -> bool:
    """As in "walks a few yards". With "take" it is the object, as in "takes a step back"."""
    is_listed = not vocabulary().measures.isdisjoint(noun.head.noun_forms)
    return is_listed and not noun.owner and not pose_phrases().keys().isdisjoint(verb.forms)


class _ClauseFinder:
    """Goes through one sentence's chunks from left to right."""

    def __init__(self, chunks: Sequence[Chunk]):
        self._row = ChunkRow(chunks)
        self._clauses = [Clause()]
        self._main: list[NounPhrase] = []  # The subjects that a later verb shares, if it has none of its own.
        self._last: list[NounPhrase] | str = []  # The list that the last noun joined, or its preposition.
        self._last_noun: NounPhrase | None = None
        self._inverted: Clause | None = None  # One whose subject is still to come, as in "On the bed lies Ann".

    @property
    def _clause(self) -> Clause:
        return self._clauses[-1]

    @property
    def _has_predicate(self) -> bool:
        return bool(self._clause.verb or self._clause.auxiliaries)

    def clauses(self) -> list[Clause]:
        for at, chunk in enumerate(self._row):
            if chunk.noun and self._row.heads_a_list_of_names(at, chunk.noun):
                continue
            if chunk.noun:
                self._noun(at, chunk.noun)
            elif chunk.kind in ("verb", "auxiliary"):
                self._verb(at, chunk)
            elif chunk.kind == "denial" and self._row.kind(self._row.after(at)) != "verb":
                is_afterthought = self._has_predicate and self._row.kind(at - 1) == "comma"
                self._clause.is_denied |= chunk.word.lower not in ("almost", "nearly") and not is_afterthought
            elif chunk.kind == "adverb" or (chunk.kind == "preposition" and self._is_particle(at)):
                self._clause.particles.append(chunk.word.lower)
            elif chunk.kind == "subordinator":
                self._subordinate(at, chunk.word.lower)
        if self._row.kind(0) == "subordinator" and self._row[0].word.lower in ("if", "unless"):
            for clause in self._clauses:  # In "if he moves, he is dead", he is not.
                clause.is_unreal = True
        revise(self._clauses)
        return [clause for clause in self._clauses if clause.verb or clause.particles or any(clause.nouns())]

    def _noun(self, at: int, noun: NounPhrase) -> None:
        clause, before = self._clause, self._row.before(at)
        kind = self._row.kind(before)
        if self._last_noun and (host := described_by(self._row, at, noun, self._last_noun, self._has_predicate)):
            host.descriptions.append(noun)
            return
        if kind == "preposition" and not self._is_particle(before):
            preposition = self._row[before].word.lower
            if preposition in ("after", "before") and self._row.kind(at + 1) == "verb" and noun.is_person:
                self._start([noun])
            else:
                is_hosted = self._row.kind(before - 1) == "noun" or not self._has_predicate
                is_hosted |= self._row.kind(self._row.before(before)) == "noun" and self._last_noun in clause.remarks
                host = self._last_noun if is_hosted else None
                clause.complements.append(Complement(preposition, noun, host))
                self._last = preposition
        elif not self._has_predicate:
            self._noun_before_verb(at, noun, kind)
        elif clause is self._inverted and kind in ("verb", "auxiliary") and (noun.is_person or noun.article):
            clause.subjects = self._main = self._last = [noun]
        elif kind == "noun" and self._opens_an_aside(at, noun):
            self._clauses.append(Clause([noun], is_unreal=True))
            self._last = []
        elif self._is_new_subject(at, noun, kind):
            self._start([noun], is_unreal=kind not in ("comma", "and") and self._opens_a_thought())
        elif self._is_a_remark(at, kind):
            clause.remarks.append(noun)
        elif kind in ("and", "comma") and isinstance(self._last, str):
            clause.complements.append(Complement(self._last, noun, None))
        elif clause.verb and _is_a_measure(noun, clause.verb):
            clause.remarks.append(noun)
        else:
            clause.objects.append(noun)
            self._last = clause.objects
        self._last_noun = noun

    def _noun_before_verb(self, at: int, noun: NounPhrase, link: str) -> None:
        clause = self._clause
        is_adjective = not (noun.article or noun.owner or noun.is_person or noun.head.is_plural)
        if link == "and" and isinstance(self._last, str) and not noun.is_person:
            clause.complements.append(Complement(self._last, noun, clause.complements[-1].host))
        elif clause.subjects and is_adjective:
            clause.remarks.append(noun)
        elif clause.subjects and link == "comma" and clause.subjects[-1].is_person and not noun.is_person:
            clause.remarks.append(noun)  # As in "Ann, a gun in her hand, waits".
        elif noun.is_person and link == "comma" and clause.complements and self._is_only_an_opening():
            clause.subjects, clause.remarks = [noun], [*clause.subjects, *clause.remarks]
        elif clause.subjects and link != "and" and noun.is_person and not self._row.is_in_list(at):
            self._start([noun])  # What came before was a fragment, as in "That night, she runs".
        else:
            clause.subjects.append(noun)
            self._last = clause.subjects

    def _is_a_remark(self, at: int, link: str) -> bool:
        """Both "her gun" and "ready" are, in "Ann waits, her gun ready"."""
        is_listed = self._row.is_in_list(at) and self._row.kind(self._row.before(at) - 1) == "noun"
        return (link == "comma" and not is_listed) or (link == "noun" and self._last_noun in self._clause.remarks)

    def _is_only_an_opening(self) -> bool:
        """Whether the clause so far is like "Torch in hand", which describes the subject that follows it."""
        clause = self._clause
        is_of_a_thing = bool(clause.subjects) and not any(noun.is_person for noun in clause.subjects)
        return is_of_a_thing and clause.complements[-1].noun.is_body_part

    def _opens_an_aside(self, at: int, noun: NounPhrase) -> bool:
        """As in "sits at the wheel his father built"."""
        host = self._last_noun
        verb = self._row[at + 1].word if self._row.kind(at + 1) in ("verb", "auxiliary") else None
        is_past = verb is not None and (verb.tag in ("VBD", "VBN") or verb.lower in ("has", "have"))
        is_of_a_thing = host is not None and not host.is_person and host not in self._clause.remarks
        return noun.is_person and is_past and is_of_a_thing and not (self._clause.is_reason or self._opens_a_thought())

    def _verb(self, at: int, chunk: Chunk) -> None:
        before = self._row.before(at)
        kind, word = self._row.kind(before), chunk.word
        is_continued = kind == "auxiliary" and not self._clause.verb
        if self._has_predicate and not is_continued:
            self._start_with_verb(before, word)
        elif not self._has_predicate:
            self._first_verb(before, word)
        clause = self._clause
        between = self._row[before + 1 : at]
        clause.is_denied |= any(other.kind == "denial" for other in between)
        if chunk.kind == "auxiliary":
            clause.auxiliaries.append(word.lower)
            clause.is_unreal |= word.lower in MODALS and (clause.is_reason or word.lower not in ("can", "ca", "could"))
            clause.is_perfect |= word.lower in ("had", "has", "have", "'ve")
        else:
            clause.verb = word
        self._last = []

    def _first_verb(self, before: int, word: Word) -> None:
        clause, noun = self._clause, self._last_noun
        if noun and noun in clause.remarks and self._row.kind(before) == "noun" and word.lower.endswith("ing"):
            self._clauses.append(Clause([noun]))  # As in "Ann, phone ringing".
            return
        is_fronted = not clause.subjects and bool(clause.complements or {"here", "there"} & set(clause.particles))
        is_inverted = not _INVERTING.isdisjoint(word.forms) and not word.lower.endswith("ing")
        is_inverted &= noun is None or not noun.is_person or noun.pronoun in ("him", "her", "me", "them", "us")
        if is_fronted and is_inverted and ("there" not in clause.particles or word.lower not in BE):
            self._inverted = clause
        elif (
            not clause.subjects and self._row.kind(before) == "noun" and noun and noun.is_person and clause.complements
        ):
            clause.complements.pop()  # As in "On Tom running", or "At home Tom sits".
            clause.subjects.append(noun)
        if not clause.subjects:
            clause.subjects = [] if "there" in clause.particles else self._main
        elif not (clause.is_reason and self._main):
            self._main = clause.subjects

    def _start_with_verb(self, before: int, word: Word) -> None:
        """Another verb has begun, with no subject of its own. It takes the noun before it, or an earlier subject."""
        previous, kind, noun = self._clause, self._row.kind(before), self._last_noun
        subjects, is_participle = previous.subjects, word.lower.endswith(("ing", "ed")) or word.tag == "VBN"
        is_perceived = not _PERCEIVING.isdisjoint(previous.verb_forms)
        is_infinitive = kind == "preposition" and self._row[before].word.lower == "to"
        if kind == "who" and noun:
            people = [other for other in previous.nouns() if other.is_person and self._row[before].word.lower == "who"]
            subjects = people[-1:] or [noun]
        elif kind == "noun" and noun:
            is_object = noun in previous.objects and (is_perceived or previous.is_copula or not is_participle)
            if previous.is_reason and word.tag in ("VBZ", "VBD") and self._main is not subjects:
                subjects = self._main
            elif (
                noun.is_person
                or (is_object and word.tag != "VBZ")
                or word.tag == "VBN"
                or noun in previous.remarks
                or (is_perceived and not previous.objects)
            ):
                subjects = [noun]
        elif kind == "comma" and is_participle and is_perceived and any(n.is_person for n in previous.objects):
            subjects = previous.objects if previous.is_denied or previous.complements else subjects
        elif kind == "comma" and previous.is_copula and not any(other.is_person for other in subjects):
            subjects = [other for other in previous.objects if other.is_person] or subjects  # "It is Ann, waving."
        elif kind == "comma" and not is_participle:
            subjects = self._main or subjects
        elif (
            kind == "and" and len(word.forms) > 1 and not is_participle and previous.verb and previous.verb.tag == "VB"
        ):
            subjects = self._main or subjects  # As in "watches him go and sighs".
        is_unreal = previous.is_unreal and kind != "comma" and (kind != "and" or not previous.auxiliaries)
        if kind in ("preposition", "verb", "noun"):
            is_unreal |= not _THINKING.isdisjoint(previous.verb_forms) or (previous.is_denied and not is_perceived)
            is_done = not _GOING_AHEAD.isdisjoint(previous.verb_forms) and self._row.kind(before - 1) == "verb"
            is_done |= not _CARRYING_OUT.isdisjoint(previous.verb_forms)
            is_unreal |= is_infinitive and not is_done and _PERCEIVING.isdisjoint(word.forms)
            is_unreal |= kind == "preposition" and self._row[before].word.lower in ("without", "of", "about", "like")
        if is_infinitive and "going" in previous.verb_forms:
            previous.is_unreal = is_unreal = True
        is_perfect = previous.is_perfect and kind != "comma" and (kind != "and" or word.tag != "VBZ")
        self._clauses.append(Clause(subjects, is_unreal=is_unreal, is_perfect=is_perfect, is_reason=kind == "who"))
        if kind == "and" and previous.is_passive and is_participle and not word.lower.endswith("ing"):
            self._clause.auxiliaries = list(previous.auxiliaries)

    def _subordinate(self, at: int, word: str) -> None:
        has_verb = any(chunk.kind in ("verb", "auxiliary") for chunk in self._row[at + 1 :])
        is_unreal = word in ("if", "unless", "whether", "though") or (word == "as" and not has_verb)
        if word not in ("as", "while", "when", "until", "so"):
            is_unreal |= self._opens_a_thought()
        if word in ("how", "why") and self._clause.verb and not self._clause.objects:  # As in "hides how it hurts".
            self._clause.objects.append(NounPhrase([self._row[at].word], article="the"))
        self._clauses.append(Clause(is_unreal=is_unreal or self._clause.is_unreal, is_reason=True))
        self._last = []

    def _start(self, subjects: list[NounPhrase], is_unreal: bool = False) -> None:
        self._clauses.append(Clause(subjects, is_unreal=is_unreal))
        self._last = subjects
        self._main = self._main if is_unreal else subjects

    def _opens_a_thought(self) -> bool:
        return not (_THINKING | _REPORTING).isdisjoint(self._clause.verb_forms)

    def _is_new_subject(self, at: int, noun: NounPhrase, link: str) -> bool:
        is_linked = link in ("comma", "and", "who")
        if noun.pronoun in ("he", "she", "they", "we", "i"):
            return not (self._clause.verb and not self._clause.subjects and link == "verb")  # As in "said she".
        if link == "comma" and noun.name and self._clause.is_participle and not self._clause.subjects:
            return True  # As in "Carrying a bag, Ann (30), tired, waits".
        ahead = at + 1
        while self._row.kind(ahead) in ("adverb", "denial") or (is_linked and self._row.continues_subject(ahead, noun)):
            ahead += 1
        if is_linked and noun.name and self._row.kind(ahead) == "comma" and self._row.kind(ahead + 1) == "noun":
            commas = (n for n in range(ahead + 1, len(self._row)) if self._row.kind(n) == "comma")
            ahead = next(commas, ahead) + 1  # Past a description, as in "and Ann, his sister, waves".
        if self._row.kind(ahead) not in ("verb", "auxiliary"):
            return False
        verb = self._row[ahead].word
        is_finite = not verb.lower.endswith("ing") and verb.tag not in ("VBN", "VB")
        return is_linked or (is_finite and self._opens_a_thought())

    def _is_particle(self, at: int) -> bool:
        """In "picks up the gun", the gun is the object. In "runs up the stairs", the stairs are not."""
        word, verb = self._row[at].word.lower, self._clause.verb
        if self._row.kind(at + 1) != "noun":
            return word != "to"
        if word not in PARTICLES or verb is None or self._row.kind(at - 1) != "verb":
            return False
        phrases = [f"{form} {word}" for form in verb.forms]
        acts = {act for phrase in phrases for act in act_phrases().get(phrase, ())}
        is_listed = any(phrase in contact_phrases() or phrase in verb_words().idioms for phrase in phrases)
        is_fetching = word == "in" and not {"bring", "carry", "wheel", "drag"}.isdisjoint(verb.forms)
        is_fetching |= word == "on" and not {"switch", "turn", "flick", "click"}.isdisjoint(verb.forms)
        if word in ("on", "in", "around", "over", "through") and not acts & {"wear", "give"}:
            return is_fetching
        is_moving = any(pose_phrases().get(form) in ("walk", "run", "climb") for form in verb.forms)
        return is_listed or bool(acts - {"enter", "exit", "look"}) or (word in ("away", "back") and not is_moving)
