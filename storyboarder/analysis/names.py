"""Tells people's names from other words with capitals."""

import functools
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Literal

from storyboarder.analysis.lexicon import (
    contact_phrases,
    first_names,
    known_verbs,
    people_words,
    piece_phrases,
    roles,
    set_phrases,
    verb_words,
    vocabulary,
)
from storyboarder.analysis.words import ARTICLES, AUXILIARIES, FUNCTION_WORDS, MODALS, POSSESSIVES, PREPOSITIONS, Word

_BEFORE_A_PLACE = frozenset("in into at to from of on across through near outside inside around over toward".split())
_BEFORE_A_PERSON = frozenset("with beside behind opposite named called".split())
_IN_PLACE_NAMES = frozenset("san los las st saint lake mount mt fort port cape new".split())
_TOWNS = frozenset("town city village hamlet suburb island country planet kingdom".split())
_WOMENS_ENDINGS = ("a", "ie", "ine", "nne", "elle", "ette", "ise", "iel", "een", "lyn", "beth", "ude", "rid", "wen")
_ABSTRACT_ENDINGS = ("ment", "ness", "tion", "sion", "ship", "hood")
_AGE = re.compile(r"\W*(?:age[ds]? |early |mid[ -]?|late |about )?\d\d?(?:'?s)?\b", re.IGNORECASE)
_NO_WORD = Word(".", (".",))


def tidy(name: str) -> str:
    """Turns a script's capitals into a name's. Hyphens and apostrophes stay, so that it is found in the story."""
    parts = (part.title() if part.isupper() else part for part in name.replace(".", " ").split())
    return re.sub(r"'S\b", "'s", " ".join(parts))


@functools.lru_cache(maxsize=4096)
def own_words(name: str) -> frozenset[str]:
    """The words of a name, without its titles."""
    return frozenset(word.replace("-", " ") for word in name.lower().split()) - people_words().titles


def role_in(name: str) -> str:
    """The role that a speaker such as OLD MAN or COP #2 goes by. It is empty for someone with a proper name."""
    words = re.findall(r"[^\W\d]{2,}", name.lower())
    is_surname = len(words) > 1 and (words[0] in first_names() or words[0] in ("mr", "mrs", "ms", "miss", "dr"))
    return words[-1] if words and words[-1] in roles() and not is_surname else ""


def likely_build(name: str) -> Literal["woman", "man"]:
    """Only a guess, which the first pronoun may overrule."""
    first = first_name_of(name)
    return first_names().get(first) or ("woman" if first.endswith(_WOMENS_ENDINGS) else "man")


def first_name_of(name: str) -> str:
    return next((word for word in name.lower().split() if word not in people_words().titles), "")


def name_words(names: Iterable[str]) -> frozenset[str]:
    """The words by which these people are known again. A description such as FIRST COP or A VOICE gives none."""
    found: set[str] = set()
    for name in names:
        own = own_words(name)
        if not (role_in(name) or "'s" in name or own & {"voice", "voices", "and", *people_words().crowds}):
            found |= {word for word in own if len(own) == 1 or not _is_known_noun(word)}
    return frozenset(found - (FUNCTION_WORDS - MODALS))


def mark_names(sentence: Sequence[Word], known: Collection[str]) -> list[Word]:
    """`known` has the words of the names that the story has used so far, and of its speakers'."""
    words, start = list(sentence), 0
    while start < len(words):
        end = _end_of_capitals(words, start, known)
        starts = range(0) if _is_a_place(words, start, end, known) else range(start, end)
        first = next((at for at in starts if _is_name(words, at, end, known)), end)
        words[first:end] = [replace(word, is_name=True) for word in words[first:end]]
        start = max(end, start + 1)
    return words


def _is_a_place(words: Sequence[Word], start: int, end: int, known: Collection[str]) -> bool:
    """As in "San Diego", "Lake Louise" and "visited Victoria station"."""
    if start == end or words[end - 1].lower in known:
        return False
    if " ".join(word.lower for word in words[start:end]) in vocabulary().not_names and end - start > 1:
        return True
    is_a_modifier = start > 0 and end < len(words) and words[end].tag == "NN" and words[end].text in set_phrases()
    return is_a_modifier or (end - start > 1 and words[start].lower in _IN_PLACE_NAMES)


def _end_of_capitals(words: Sequence[Word], start: int, known: Collection[str]) -> int:
    end = start
    while end < len(words) and _may_be_in_a_name(words[end], known):
        word, is_later = words[end], end > start
        # A script puts verbs and sounds in capitals too, as in "Tom SLAMS the door".
        is_shouted = word.text.isupper() and word.lower not in known and not word.aside
        is_after_title = is_later and words[end - 1].lower in people_words().titles
        if is_later and is_shouted and not is_after_title and (_is_verb(word) or not words[end - 1].text.isupper()):
            break
        end += 1
        if word.aside:
            break
    return end


def _may_be_in_a_name(word: Word, known: Collection[str]) -> bool:
    if not word.text[0].isupper():
        return False
    if word.lower in known or _AGE.match(word.aside):
        return True
    return word.lower not in FUNCTION_WORDS - {"will", "may"} and word.lower not in vocabulary().not_names


def _is_name(words: Sequence[Word], start: int, end: int, known: Collection[str]) -> bool:
    """Whether the capitalised words from `start` to `end` are a name."""
    run, first = words[start:end], words[start]
    before = words[start - 1] if start else _NO_WORD
    after = [*words[end : end + 5], _NO_WORD, _NO_WORD]
    own = [word for word in run if word.lower not in people_words().titles]
    has_age = bool(_AGE.match(run[-1].aside)) or (
        after[0].text == "," and bool(_AGE.match(" ".join(word.text for word in after[1:3])))
    )
    has_article = before.lower in ARTICLES - {"that", "this"} or before.lower in POSSESSIVES - {"her"}
    if not own:
        return False
    is_counted = vocabulary().numbers.get(before.lower, 0) > 1
    is_a_thing = before.tag == "JJ" and start > 1 and words[start - 2].lower == "the" and before.lower not in roles()
    if (is_counted or is_a_thing) and not (has_age or own[0].lower in known or own[0].lower in first_names()):
        return False  # As in "TWO HUGE HANDS" and "the empty Pepsi".
    if own[0].lower in known:
        return not (has_article and own[0].is_in_dictionary)
    if own[-1].lower in roles() and own[0].lower not in first_names() and first.lower not in ("mr", "mrs", "ms", "dr"):
        return False
    if first.lower in people_words().titles:
        return not (has_article or (first.lower in ("old", "young", "little") and _is_known_noun(own[-1].lower)))
    if has_article or (len(run) > 1 and own[-1].lower in set_phrases() and not has_age):
        return has_age and len(run) == 1
    if first.lower in first_names():
        is_a_month_or_place = first.lower in ("june", "april") and before.lower in (
            "in",
            "of",
            "since",
            "until",
            "last",
            "next",
        )
        is_a_month_or_place |= (
            before.lower == "in" and before.tag == "IN" and first.text.istitle() and after[0].text == "."
        )
        return not is_a_month_or_place and (
            start > 0 or has_age or not _is_known_noun(first.lower) or _is_verb(after[0])
        )
    if len(run) > 1 and run[1].lower in {*known, *first_names(), *people_words().titles} and not has_age:
        return False  # The name starts later, as in "Poor Tom".
    is_in_apposition = before.text == "," and start > 1 and words[start - 2].lower in roles()
    is_in_apposition &= after[0].is_punctuation and not (run[-1].is_plural and run[-1].is_in_dictionary)
    return has_age or is_in_apposition or _is_new_name(run, words[start - 2] if start > 1 else _NO_WORD, before, after)


def _is_new_name(run: Sequence[Word], earlier: Word, before: Word, after: Sequence[Word]) -> bool:
    """With nothing else to go by, a name is a word that is not ordinary English, or one that does what people do."""
    first, last = run[0], run[-1]
    if first.tag[:2] in ("RB", "VB", "JJ") and first.is_in_dictionary and not (_acts(after) or last.aside):
        return False
    if len(run) == 1 and len(first.text) > 6 and first.lower.endswith("ed") and not _acts(after):
        return False  # As in "Unfazed, he goes on".
    if before.lower in roles() or before.lower in ("named", "called"):
        return not (first.text.isupper() and first.is_in_dictionary) or before.lower in ("named", "called")
    is_described = after[0].text == "," and after[1].lower in ("a", "an", "his", "her", "the")
    is_a_town = after[0].is_punctuation and after[1].lower == "a" and not _TOWNS.isdisjoint(w.lower for w in after[2:])
    if is_a_town:
        return False
    if (is_described and any(word.lower in roles() for word in after[2:])) or any(
        word in roles() for word in re.findall(r"\w+", last.aside.lower())
    ):
        return not _is_known_noun(last.lower)
    if after[0].lower == "the" and any(word.lower in roles() for word in after[1:3]) and first.tag[:2] != "VB":
        return not _is_verb(first)  # As in "Karl the giant".
    is_with_a_name = before.lower == "and" and first.text.isupper() and earlier.is_name and earlier.text.isupper()
    if is_with_a_name and not last.is_plural and (after[0].is_punctuation or _is_verb(after[0])):
        return True
    if len(run) == 1 and first.is_in_dictionary and first.text.istitle() and first.lower.endswith(_ABSTRACT_ENDINGS):
        return False
    if any(map(_is_known_noun, last.noun_forms)) or first.lower in vocabulary().numbers or len(first.text) < 2:
        return False
    if last.text.isupper() and last.lower.endswith(("ers", "ies")) and not after[0].lower.endswith("s"):
        return False  # A script puts groups in capitals too.
    if len(run) > 1 and last.is_in_dictionary is False and before.lower not in _BEFORE_A_PLACE:
        return True
    if first.lower in vocabulary().labels or (
        len(first.forms) > 1
        and first.is_in_dictionary is not False
        and not (_acts(after) and after[0].lower.endswith("s"))
    ):
        return False
    is_capital_telling = before is not _NO_WORD and not before.is_punctuation and not first.text.isupper()
    is_unusual = first.is_in_dictionary is False or is_capital_telling
    if _acts(after) and before.lower not in _BEFORE_A_PLACE:
        return is_unusual or first.tag[:2] in ("", "NN") or first.text.isupper()
    if before.lower in _BEFORE_A_PLACE:
        if before.lower in ("to", "at", "toward", "over", "on") and last.is_in_dictionary is False and len(run) == 1:
            return first.text.isupper() or after[0].lower == "'s"
        return after[0].lower == "'s" and after[1].lower in vocabulary().body
    if _is_verb(after[0]) and after[0].lower not in AUXILIARIES and first.tag in ("", "NNP") and first.text.istitle():
        return True
    # Only a name or a mass noun can be a subject with no article, and the common mass nouns are listed.
    is_subject = after[0].tag in ("VBZ", "VBD") or after[0].may_be_present_tense or is_described
    if is_subject and first.tag == "NNP" and not last.lower.endswith(("ing", "ness", "tion", "less", "ful", "ous")):
        return True
    is_capitals = first.text.isupper()
    is_introduced = is_capitals and first.is_in_dictionary is False and len(first.text) > 3
    if is_introduced and (after[0].lower in PREPOSITIONS or "see" in before.forms) and not _is_a_noise(first.lower):
        return True
    if first.tag == "NNP" and after[0].lower == "and" and after[1].tag == "NNP" and before.is_punctuation:
        return True
    is_set_off = before.text == "," and after[0].is_punctuation and first.is_in_dictionary is False
    is_set_off |= before.is_punctuation and after[0].text == "," and first.is_in_dictionary is False and is_capitals
    is_set_off |= is_capital_telling and before.tag in ("VBD", "VBZ") and len(run) == 1
    is_dealt_with = is_set_off or before.lower in _BEFORE_A_PERSON or _takes_a_person(before) or before.is_name
    has_verb = after[0].lower in AUXILIARIES or after[0].tag.startswith("VB") or _is_verb(after[0])
    is_paired = "and" in (after[0].lower, before.lower) or (after[0].text == "," and after[1].text[0].isupper())
    if first.is_in_dictionary is None and not is_unusual:
        return after[0].lower == "'s" or (after[0].lower == "and" and after[1].text[0].isupper())
    return is_unusual and (is_dealt_with or has_verb or is_paired or after[0].lower == "'s")


def _is_a_noise(word: str) -> bool:
    return bool(re.search(r"(.)\1\1|oo[mfs]h?$|ack$|unk$|ump$|zz", word))


def _acts(after: Sequence[Word]) -> bool:
    """Whether these words start with a verb that things seldom do."""
    verb = after[1] if after[0].lower.endswith("ly") else after[0]
    return _is_verb(verb) and verb_words().impersonal.isdisjoint(verb.forms) and not verb.lower.endswith("ing")


def _is_verb(word: Word) -> bool:
    return not known_verbs().isdisjoint(word.forms[1:])


def _takes_a_person(verb: Word) -> bool:
    acts = verb_words().acts
    return any(form in contact_phrases() or form in acts["chase"] or form in acts["address"] for form in verb.forms)


def _is_known_noun(word: str) -> bool:
    return word in piece_phrases() or word in set_phrases() or word in roles() or word in people_words().crowds
