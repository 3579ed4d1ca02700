"""Splits a beat into sentences and words, with what spaCy can tell of each word if it is there."""

import functools
import re
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from storyboarder.analysis.lexicon import first_names, people_words, vocabulary
from storyboarder.inference.english import LONGEST

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Token

POSSESSIVES = frozenset("my our your his her its their whose".split())
ARTICLES = frozenset("a an the this that these those some another each every no any".split())
PRONOUNS = frozenset("i me we us you he him she her it they them someone somebody everyone everybody nobody".split())
REFLEXIVES = frozenset("myself ourselves himself herself itself themselves".split())
PARTICLES = frozenset("up down out off away back over in on around round by past through along outside inside".split())
PREPOSITIONS = (PARTICLES - {"away", "back"}) | frozenset(
    "into at onto across near beside under toward towards from of with without for behind like about above below "
    "beneath within among against to between opposite after before alongside atop upon aboard beyond during than "
    "underneath amid except".split()
)
CONJUNCTIONS = frozenset("and but or then".split())
SUBORDINATORS = frozenset(
    "as while when because if until where although though since whether unless so how why".split()
)
RELATIVES = frozenset("who which whom what".split())
BE = frozenset("be is are was were am been being 're 'm".split())
MODALS = frozenset("will would could should might may must can ca wo 'll 'd shall".split())
AUXILIARIES = BE | MODALS | frozenset("do does did has have had 've".split())
DENIALS = frozenset("not n't never cannot almost nearly".split())
ADVERBS = frozenset(
    "just still now again also too very already even only here there soon later once twice always finally together "
    "alone home forward forwards ahead aside apart upright meanwhile today tonight yesterday quite rather ever "
    "yet nearby overboard backward backwards sideways uphill downhill upstairs downstairs indoors outdoors onward "
    "onwards upward upwards downward downwards aloft ashore astride headlong perhaps somehow anyway".split()
)
FUNCTION_WORDS = frozenset().union(
    POSSESSIVES, ARTICLES, PRONOUNS, REFLEXIVES, PARTICLES, PREPOSITIONS, CONJUNCTIONS, SUBORDINATORS, RELATIVES
) | (AUXILIARIES | DENIALS | ADVERBS)

_WORD = re.compile(
    r"\([^()]*\)|n't\b|(?<=\w)'(?:s|re|m|ll|d|ve)\b|(?<=s)'(?!\w)|\w+?(?=n't\b)"
    r"|\b[OD]'\w{3,}|\w+(?:-\w+)*|--+|\.{2,}|\S",
    re.IGNORECASE,
)
_QUOTED = re.compile(r"\"[^\"]*(?:\"|$)|“[^”]*(?:”|$)|(?<!\w)‘.*?[,.!?]’(?!\w)|(?<!\w)'[A-Z].*?[,.!?]'(?!\w)")
_ONE_SHORT_SYLLABLE = re.compile(r"[^aeiou]+[aeiou][^aeiouwxy]")
_ABBREVIATED = frozenset("mr mrs ms dr st sgt lt det capt prof".split())
_LONGEST_PHRASE = 3  # In words.
_REMEMBERED = 20_000  # How many texts' words are kept.
_BATCH = 64


@dataclass(frozen=True)
class Word:
    """A word or a punctuation mark."""

    text: str
    forms: tuple[str, ...]  # Itself in lower case, then what it may be an inflection of. Hyphens become spaces.
    tag: str = ""  # spaCy's Penn Treebank tag, such as "VBZ". It is often wrong about a script's short sentences.
    is_in_dictionary: bool | None = None  # None without spaCy, whose dictionary it is.
    may_be_verb: bool = False  # By that dictionary.
    aside: str = ""  # What follows it in brackets.
    is_name: bool = False

    @property
    def lower(self) -> str:
        return self.forms[0]

    @property
    def is_plural(self) -> bool:
        is_inflected = len(self.forms) > 1 and self.lower.endswith(("s", "men", "children", "feet", "teeth"))
        return self.lower == "people" or (is_inflected and not self.lower.endswith(("ss", "us")))

    @property
    def may_be_present_tense(self) -> bool:
        """Whether it could be a verb like "runs", which spaCy often takes for a plural."""
        return self.may_be_verb and self.is_plural and self.lower.endswith("s")

    @property
    def noun_forms(self) -> tuple[str, ...]:
        """A "painting" is not paint, and "parked" is no park."""
        return self.forms if self.is_plural else self.forms[:1]

    @property
    def is_punctuation(self) -> bool:
        return not self.text[-1].isalnum()


Sentence = tuple[Word, ...]


class _Dictionary(NamedTuple):
    """The English words that spaCy's lemmatiser knows."""

    words: frozenset[str]
    verbs: frozenset[str]


def sentences_of(text: str, pipeline: "Language | None") -> tuple[Sentence, ...]:
    parse_ahead([text], pipeline)
    return _parsed(pipeline)[text]


def plain_words(text: str) -> list[Word]:
    """For headings and other scraps, which spaCy would make nothing of."""
    return [word for sentence in sentences_of(re.sub(r"[()]", " , ", text), None) for word in sentence]


def parse_ahead(texts: Iterable[str], pipeline: "Language | None") -> None:
    """Has these ready for `sentences_of`. spaCy is much quicker with many at once."""
    known = _parsed(pipeline)
    if len(known) > _REMEMBERED:
        known.clear()
    split = {text: _split(text) for text in texts if text not in known}
    if pipeline and (spoken := [text for text, words in split.items() if words]):
        parses = pipeline.pipe([" ".join(map(_for_spacy, split[text])) for text in spoken], batch_size=_BATCH)
        for text, tokens in zip(spoken, parses, strict=True):
            split[text] = _tagged(split[text], tokens, _dictionary(pipeline))
    known.update((text, _sentences(words)) for text, words in split.items())


def has_quotation(text: str) -> bool:
    """Whether someone speaks in it. A quoted word with no punctuation, such as a sign's, is not speech."""
    return any(re.search(r"[,.!?…—]", quoted) for quoted in _QUOTED.findall(text[:LONGEST]))


def without_quotations(text: str) -> str:
    """What is in quotation marks is said, not seen."""
    return _QUOTED.sub(" , ", text[:LONGEST]).replace("’", "'")


def phrase_ending(words: Sequence[Word], known: Container[str]) -> str | None:
    """The longest known noun phrase that these words end with."""
    for start in range(max(0, len(words) - _LONGEST_PHRASE), len(words)):
        for form in words[-1].noun_forms:
            if (phrase := " ".join([*(word.lower for word in words[start:-1]), form])) in known:
                return phrase
    return None


def phrases_in(words: Sequence[Word], known: Container[str]) -> list[tuple[int, str]]:
    """Every known noun phrase, with the index of its last word. One that is part of a longer one is left out."""
    found: list[tuple[int, str]] = []
    for end in range(len(words)):
        if phrase := phrase_ending(words[max(0, end + 1 - _LONGEST_PHRASE) : end + 1], known):
            start = end - phrase.count(" ") + words[end].lower.count(" ")
            found = [*(earlier for earlier in found if earlier[0] < start), (end, phrase)]
    return found


@functools.cache
def _parsed(pipeline: "Language | None") -> dict[str, tuple[Sentence, ...]]:
    return {}


@functools.cache
def _dictionary(pipeline: "Language") -> _Dictionary:
    lookups = getattr(dict(pipeline.pipeline).get("lemmatizer"), "lookups", None)
    index = lookups.get_table("lemma_index", {}) if lookups else {}
    return _Dictionary(frozenset(word for words in index.values() for word in words), frozenset(index.get("verb", ())))


def _split(text: str) -> list[Word]:
    words: list[Word] = []
    text = re.sub(r"(?<=\b\d0)'(?=[sS]\b)", "", without_quotations(text))  # As in "Ann, 40's".
    for found in _WORD.findall(re.sub(r"(?i)\b(high) (five[sd]?)\b", r"\1-\2", text)):
        if len(found) > 1 and found.startswith("("):
            words[-1:] = [replace(word, aside=found[1:-1]) for word in words[-1:]]
        elif not (found == "." and words and words[-1].lower in _ABBREVIATED):
            lower = "'s" if found == "'" and words and words[-1].lower.endswith("s") else found.lower()
            lower = lower.replace("-", " ") if found[0].isalnum() else lower
            words.append(Word(found, tuple(dict.fromkeys([lower, *_stems(lower)]))))
    return words


def _for_spacy(word: Word) -> str:
    """A script's capitals would make a proper noun of every word."""
    if not word.text.isupper() or len(word.text) == 1:
        return word.text
    is_name = word.lower in first_names() or word.lower in people_words().titles or word.aside
    return word.text.title() if is_name else word.text.lower()


def _tagged(words: Sequence[Word], tokens: Iterable["Token"], dictionary: _Dictionary) -> list[Word]:
    by_end = {token.idx + len(token): token for token in tokens}
    tagged, end = [], -1
    for word in words:
        end += 1 + len(_for_spacy(word))
        token = by_end.get(end)
        lemma = [token.lemma_.lower()] if token and len(token) == len(word.text) and token.tag_[:1] in "NV" else []
        forms = tuple(dict.fromkeys([word.lower, *filter(None, lemma), *word.forms]))
        is_listed = any(form.split()[-1] in dictionary.words for form in forms if form.strip())
        tagged.append(
            replace(
                word,
                forms=forms,
                tag=token.tag_ if token else "",
                is_in_dictionary=is_listed if dictionary.words else None,
                may_be_verb=not dictionary.verbs.isdisjoint(forms),
            )
        )
    return tagged


def _sentences(words: Sequence[Word]) -> tuple[Sentence, ...]:
    sentences: list[list[Word]] = [[]]
    for word in words:
        if word.text in ".!?;":
            sentences.append([])
        elif sentences[-1] or not word.is_punctuation:
            sentences[-1].append(word)
    return tuple(tuple(sentence) for sentence in sentences if sentence)


def _stems(word: str) -> list[str]:
    if word in vocabulary().irregular:
        return [vocabulary().irregular[word]]
    if word.startswith("re "):  # As in "re-enters".
        return _stems(word[3:])
    if len(word) > 4 and word.endswith("men"):
        return [word[:-3] + "man"]
    if len(word) > 4 and word.endswith(("ies", "ied")):
        return [word[:-3] + "y", word[:-1]]
    if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us")):
        return [word[:-1], *([word[:-2]] if word.endswith(("ches", "shes", "sses", "xes", "oes")) else [])]
    for ending in ("ing", "ed"):
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) > 1 and len(word) > 3:
            if _ONE_SHORT_SYLLABLE.fullmatch(stem):  # "Hoping" is from "hope", since "hop" would double its p.
                return [stem + "e"]
            return [stem + "e", stem, *([stem[:-1]] if stem[-1] == stem[-2] else [])]
    return []
