"""Groups a sentence's words into noun phrases, verbs, prepositions and the words that link them.

spaCy's tags are only evidence here. Its parser takes "Danny bolts" and "Ray drives" for compound nouns, so a word is
judged by its neighbours and by the lexicon first.
"""

from collections.abc import Sequence
from itertools import takewhile

from storyboarder.analysis import words as kinds
from storyboarder.analysis.chunks import Chunk, Kind, with_portions_joined
from storyboarder.analysis.fixed_expressions import fixed_expression
from storyboarder.analysis.lexicon import (
    act_phrases,
    attitude_phrases,
    contact_phrases,
    known_verbs,
    pose_phrases,
    vocabulary,
)
from storyboarder.analysis.listed_nouns import is_listed_compound, is_listed_noun, names_an_animal
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.words import Word

_LETTING = frozenset("fall drop go slip slide".split())  # As in "lets the gun fall".
_SIGHTING = frozenset("see watch find hear pass visit admire wear have".split())  # As in "saw rolling hills".
_DEGREES = frozenset("right straight directly close far high deep well flat hard halfway".split())  # As in "far below".
_SUBJECT_PRONOUNS = frozenset("i we you he she they it who someone somebody everyone everybody nobody".split())
_ALSO_NOUNS = frozenset("wave step light hand eye face head shot drink smoke fire rise fall cheer scream".split())


def chunks_of(sentence: Sequence[Word]) -> list[Chunk]:
    return _Chunker(sentence).chunks()


class _Chunker:
    """Goes through one sentence from left to right."""

    def __init__(self, words: Sequence[Word]):
        self._words = [*words, *[Word(".", (".",))] * 2]
        self._chunks: list[Chunk] = []
        self._open: NounPhrase | None = None  # The noun phrase that the next word may belong to.
        self._has_verb = False  # Since the last link.

    def chunks(self) -> list[Chunk]:
        at = 0
        while at < len(self._words) - 2:
            fixed = fixed_expression(self._words, at)
            if fixed and fixed.word.lower in attitude_phrases() and self._is_put_there():
                fixed = None
            if fixed:
                self._add(fixed.kind, fixed.word)
            else:
                self._take(at)
            at += fixed.length if fixed else 1
        self._close()
        return with_portions_joined(self._chunks)

    def _take(self, at: int) -> None:
        word, following = self._words[at], self._words[at + 1]
        lower, is_awaiting_noun = word.lower, self._open is not None and not self._open.words
        if lower in ("named", "called") and following.is_name and self._open and self._open.words:
            return
        if word.is_name:
            if self._open and self._open.words and (self._open.head.aside or not self._may_precede_name(self._open)):
                self._close()
            self._extend(word)
        elif lower == "'s":
            self._apostrophe(word, following)
        elif word.is_punctuation:
            if not (word.text == "," and self._is_between_adjectives(following)):
                self._add("comma", word)
        elif lower in kinds.POSSESSIVES and (lower != "her" or self._is_owned(following, self._words[at + 2])):
            self._close()
            self._open = NounPhrase(owner=NounPhrase([word]))
        elif lower in kinds.PRONOUNS or lower in kinds.REFLEXIVES:
            self._add("noun", word, NounPhrase([word]))
        elif lower == "that" and self._chunks and (word.tag != "DT" or following.is_name):
            self._add("who" if self._open else "subordinator", word)
        elif lower in kinds.ARTICLES:
            self._close()
            self._open = NounPhrase(article=lower)
        elif lower in ("back", "home", "can", "will", "past") and (is_awaiting_noun or self._ends_compound(word)):
            self._extend(word)
        elif lower == "back" and self._last_word() == "to" and following.lower in kinds.PARTICLES:
            self._add("verb", word)
        elif (lower in _LETTING and self._is_letting()) or (self._is_degree(word, following) and not is_awaiting_noun):
            self._add("adverb", word)
        elif kind := self._function_kind(word, following):
            if not (kind == "adverb" and is_awaiting_noun):
                self._add(kind, word)
        elif self._is_verb(word, following):
            self._add("verb", word)
        else:
            if self._open and self._open.words and self._ends_before(word, following):
                self._close()
            self._extend(word)

    def _function_kind(self, word: Word, following: Word) -> Kind | None:
        lower = word.lower
        if lower in kinds.AUXILIARIES:
            is_main_verb = lower in ("has", "have", "had", "do", "does", "did") and (
                following.lower in kinds.ARTICLES | kinds.POSSESSIVES or following.tag[:2] in ("NN", "JJ", "CD")
            )
            is_main_verb &= lower[0] == "h" or not (following.is_name or (self._last_kind() is None and not self._open))
            return "verb" if is_main_verb else "auxiliary"
        if lower in ("as", "since") and self._has_no_verb_ahead(word):
            return "preposition"
        if lower == "home" and self._last_kind() == "preposition":
            return None
        listed: tuple[tuple[frozenset[str], Kind], ...] = (
            (kinds.DENIALS, "denial"),
            (kinds.CONJUNCTIONS, "and"),
            (kinds.SUBORDINATORS, "subordinator"),
            (kinds.RELATIVES, "who"),
            (kinds.PREPOSITIONS | kinds.PARTICLES, "preposition"),
            (kinds.ADVERBS, "adverb"),
        )
        is_adverb = lower.endswith("ly") and word.tag in ("", "RB") and not is_listed_noun([word]) and len(lower) > 5
        return next((kind for words, kind in listed if lower in words), "adverb" if is_adverb else None)

    def _has_no_verb_ahead(self, word: Word) -> bool:
        """Before the next mark, as in "upright as a pin,"."""
        start = self._index_of(word) + 1
        ahead = list(takewhile(lambda other: not other.is_punctuation, self._words[start:]))
        is_verb = (other.tag[:2] in ("VB", "MD", "") or other.may_be_present_tense for other in ahead)
        return bool(ahead) and not any(is_verb)

    def _is_put_there(self) -> bool:
        """Nobody lies down in "lays a hand on her back", or kneels in "with a basket on her knees"."""
        phrase = self._open
        if not (phrase and phrase.words and self._has_verb):
            return False
        return phrase.is_body_part or (self._last_kind() == "preposition" and self._chunks[-1].word.lower == "with")

    def _is_letting(self) -> bool:
        verb = next((chunk.word for chunk in reversed(self._chunks) if chunk.kind in ("verb", "and", "comma")), None)
        return verb is not None and "let" in verb.forms

    def _is_degree(self, word: Word, following: Word) -> bool:
        is_adjective = self._open is not None and bool(self._open.words) and self._open.head.tag == "JJ"
        is_before_place = following.lower in kinds.PREPOSITIONS - {"of"}
        return word.lower in _DEGREES and is_before_place and word.tag[:2] != "VB" and not is_adjective

    def _is_verb(self, word: Word, following: Word) -> bool:
        is_known, is_tagged = not known_verbs().isdisjoint(word.forms), word.tag.startswith("VB")
        is_thing = is_listed_noun([word]) or not vocabulary().body.isdisjoint(word.noun_forms)
        is_known |= word.may_be_present_tense and not is_thing and bool(self._chunks)
        is_inflected, is_participle = (
            len(word.forms) > 1,
            word.lower.endswith(("ing", "ed", "wn")) and len(word.forms) > 1,
        )
        if self._open:
            if not self._open.words:
                return self._open.article in ("this", "that") and word.tag in ("VBZ", "VBD")
            return self._is_verb_after_noun(self._open, word, following)
        last = next((chunk for chunk in reversed(self._chunks) if chunk.kind not in ("adverb", "denial")), None)
        has_object = following.is_name or following.lower in kinds.ARTICLES | kinds.POSSESSIVES | kinds.PRONOUNS
        if last is None and word.may_be_present_tense and not pose_phrases().keys().isdisjoint(word.forms[1:]):
            # A script drops the subject, as in "Falls in behind her".
            is_followed = following.lower in kinds.PARTICLES | {"face", "flat"}
            if is_followed and (is_tagged or _ALSO_NOUNS.isdisjoint(word.forms)):
                return True
        if last is None or last.kind in ("comma", "and", "subordinator"):
            if following.lower == "in" and self._words[self._index_of(following) + 1].lower == "hand":
                return False
            if last is not None and last.kind == "and" and is_known and self._is_second_verb(word, following):
                return True
            if not has_object and (is_listed_noun([word]) or (last is None and _ALSO_NOUNS & set(word.forms))):
                return is_tagged and last is not None and is_known
            is_followed_as_a_verb = has_object or following.is_punctuation or following.lower in kinds.FUNCTION_WORDS
            if last is not None and last.kind == "and" and is_known and is_inflected and following.tag[:2] != "VB":
                return True
            return is_tagged or (is_known and is_followed_as_a_verb and (is_inflected or has_object))
        if len(self._chunks) == 1 and last.word.lower in kinds.PARTICLES and has_object:  # As in "Out flies a dove".
            return is_known and is_inflected
        if last.kind == "auxiliary" and last.word.lower in kinds.BE:
            return (is_tagged or is_known) and (is_participle or word.tag == "VBN" or word.lower in ("shot", "hit"))
        if last.kind in ("auxiliary", "who") or last.word.lower in _SUBJECT_PRONOUNS - {"it", "you"}:
            return is_known or is_tagged or is_inflected
        if last.word.lower == "to":
            return is_tagged or (is_known and not is_inflected and not is_listed_noun([word]) and has_object)
        if last.kind == "noun":
            agrees = is_inflected or last.word.is_plural
            return is_tagged or (is_known and (has_object or (agrees and not is_listed_noun([word]))))
        is_gerund = word.lower.endswith("ing") and (word.tag == "VBG" or (is_known and not word.tag))
        is_of_the_object = (
            last.kind == "verb" and following.tag[:2] == "NN" and not _SIGHTING.isdisjoint(last.word.forms)
        )
        return (is_gerund and not is_of_the_object) or (
            last.kind == "verb" and is_participle and is_known and following.tag[:2] != "NN"
        )

    def _is_second_verb(self, word: Word, following: Word) -> bool:
        """As in "stops and drinks from it", and unlike "sells food and drinks"."""
        verb = next((chunk.word for chunk in reversed(self._chunks) if chunk.kind == "verb"), None)
        before = self._chunks[-2].noun if len(self._chunks) > 1 else None
        is_a_list = before is not None and not (before.article or before.owner or before.pronoun or before.name)
        is_ended = following.is_punctuation or following.lower in kinds.FUNCTION_WORDS - kinds.AUXILIARIES - {"of"}
        is_in_step = verb is not None and verb.lower.endswith("s") and word.lower.endswith("s")
        is_a_deed = any(form in pose_phrases() or form in act_phrases() for form in word.forms[1:])
        return is_in_step and is_a_deed and is_ended and not is_a_list

    def _is_verb_after_noun(self, phrase: NounPhrase, word: Word, following: Word) -> bool:
        head, is_known = phrase.head, not known_verbs().isdisjoint(word.forms)
        is_tagged, is_inflected = word.tag.startswith("VB"), len(word.forms) > 1
        if is_listed_compound([head, word]) and not head.is_name:
            return False
        if word.may_be_present_tense and self._awaits_verb(phrase, word, following):
            return True
        if head.tag in ("VBN", "VBD") and not (phrase.name or phrase.role or is_listed_noun([head])):
            return False  # As in "his cracked hands".
        if phrase.name or phrase.role:
            if phrase.role and not (phrase.name or is_inflected or head.is_plural or self._last_kind() == "and"):
                return is_tagged and self._last_kind() != "preposition"  # As in "the passenger seat".
            if self._has_verb:
                return is_tagged or (is_known and not is_listed_noun([word]))
            return (
                is_known
                or is_tagged
                or word.lower in contact_phrases()
                or (is_inflected and following.tag not in ("VBZ", "VBP", "VBD"))
            )
        if self._is_whole_subject(phrase, word, following) and is_known and not is_listed_noun([word]):
            return True
        if head.tag in ("JJ", "CD") and not is_listed_noun([head]) and not head.is_plural:
            has_object = following.lower in kinds.ARTICLES | kinds.POSSESSIVES
            return (word.tag in ("VBZ", "VBD") and not is_listed_noun([word])) or (is_tagged and has_object)
        if is_tagged:
            return not (word.tag in ("VBG", "VBN") and following.tag[:2] == "NN" and not is_listed_noun([head]))
        agrees = is_inflected != head.is_plural or word.lower.endswith(("ed", "ing"))
        is_before_verb = following.tag in ("VBZ", "VBP", "VBD") or following.lower in kinds.AUXILIARIES
        is_modifier = head.lower in vocabulary().colours or head.lower in vocabulary().numbers
        is_in_subject = not self._has_verb and self._last_kind() != "preposition"
        return is_known and agrees and is_in_subject and not (is_before_verb or is_modifier)

    def _is_whole_subject(self, phrase: NounPhrase, word: Word, following: Word) -> bool:
        """As in "the two shake hands" and "the other bends down"."""
        said = " ".join([phrase.article, *(own.lower for own in phrase.words)])
        if said == "the other" and not self._has_verb and self._last_kind() != "preposition":
            return word.may_be_present_tense and following.lower in kinds.PARTICLES | kinds.ARTICLES
        return said in ("the two", "the three") and word.tag == "VBP"

    def _awaits_verb(self, phrase: NounPhrase, word: Word, following: Word) -> bool:
        """Whether the phrase is a whole subject in the singular, so that a word in -s is its verb."""
        head = phrase.head
        is_noun = head.is_name or is_listed_noun(phrase.words) or phrase.is_body_part or head.tag in ("NN", "NNP")
        if self._has_verb or head.is_plural or not is_noun or following.lower in kinds.AUXILIARIES | {"of"}:
            return False
        if head.is_name or phrase.article in ("a", "an"):  # Neither goes with a plural.
            return following.tag != "VBZ"
        is_ended = following.is_punctuation or following.is_name or following.lower in kinds.FUNCTION_WORDS
        has_object = following.lower in kinds.ARTICLES | kinds.POSSESSIVES
        is_subject = self._last_kind() != "preposition" and bool(phrase.article or phrase.owner)
        return is_subject and (has_object or ((is_ended or following.tag == "RB") and not is_listed_noun([word])))

    def _apostrophe(self, word: Word, following: Word) -> None:
        """It is "is" in "Tom's running", and marks an owner in "Tom's dog"."""
        is_verb = following.lower in kinds.FUNCTION_WORDS - {"back", "home"} or word.tag == "VBZ"
        if self._open and self._open.words and not is_verb:
            self._open = NounPhrase(owner=self._open)
        else:
            self._add("auxiliary", Word("has", ("has",)) if following.tag == "VBN" else Word("is", ("is",)))

    def _is_owned(self, following: Word, next_again: Word) -> bool:
        """Whether "her" is the owner of the word that follows, and not an object."""
        if following.lower == "back":
            return self._last_kind() == "preposition" or following.tag == "NN"
        if following.is_punctuation or following.is_name or following.lower in kinds.FUNCTION_WORDS:
            return False
        if (
            following.tag == "RB"
            or following.lower == "one"
            or (following.lower in ("close", "tight") and next_again.tag[:2] != "NN")
        ):
            return False
        has_object = next_again.is_name or next_again.lower in kinds.PRONOUNS | kinds.ARTICLES
        is_verb = following.tag in ("VB", "VBP") or (has_object and following.lower in known_verbs())
        return not is_verb or following.lower in vocabulary().body or is_listed_noun([following])

    def _may_precede_name(self, phrase: NounPhrase) -> bool:
        return bool(phrase.name or phrase.role) or names_an_animal(phrase.words) or not is_listed_noun(phrase.words)

    def _ends_before(self, word: Word, following: Word) -> bool:
        """A person ends a phrase, as in "gives Tom money". A name may be a modifier, as in "the Bloom house"."""
        assert self._open
        if self._open.name:
            return not self._open.article
        is_trailing = word.tag in ("JJ", "RB") and following.tag[:2] not in ("NN", "JJ") and not is_listed_noun([word])
        return is_trailing and (self._open.head.tag[:2] == "NN" or is_listed_noun(self._open.words))

    def _ends_compound(self, word: Word) -> bool:
        return bool(self._open and self._open.words and is_listed_compound([self._open.head, word]))

    def _is_between_adjectives(self, following: Word) -> bool:
        """As in "a tall, thin man"."""
        phrase = self._open
        if not (phrase and phrase.words and (phrase.article or phrase.owner)) or is_listed_noun(phrase.words):
            return False
        is_verb = following.tag in ("VBG", "VBZ")
        return phrase.head.tag in ("JJ", "VBN") and following.lower not in kinds.FUNCTION_WORDS and not is_verb

    def _extend(self, word: Word) -> None:
        self._open = self._open or NounPhrase()
        self._open.words.append(word)

    def _close(self) -> None:
        phrase, self._open = self._open, None
        if phrase and not phrase.words:
            is_pointing = phrase.article in ("this", "that", "these", "those")
            phrase = NounPhrase([Word(phrase.article, (phrase.article,))]) if is_pointing else phrase.owner
        if phrase:
            self._chunks.append(Chunk("noun", phrase.head, phrase))

    def _add(self, kind: Kind, word: Word, noun: NounPhrase | None = None) -> None:
        self._close()
        self._chunks.append(Chunk(kind, word, noun))
        if kind in ("verb", "auxiliary", "comma", "and", "subordinator"):
            self._has_verb = kind in ("verb", "auxiliary")

    def _index_of(self, word: Word) -> int:
        return next(at for at, other in enumerate(self._words) if other is word)

    def _last_word(self) -> str:
        return self._chunks[-1].word.lower if self._chunks and not self._open else ""

    def _last_kind(self) -> Kind | None:
        return self._chunks[-1].kind if self._chunks else None
