"""Reads what someone looks like, as traits of the stage's `Appearance`."""

import functools
import re
from collections.abc import Sequence

from storyboarder.analysis.lexicon import by_phrase, people_words, vocabulary
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.word_lists import Traits
from storyboarder.analysis.words import Word, phrase_ending, phrases_in, plain_words

YOUNG = ("small child", "child")
MINORS = (*YOUNG, "teenager")
_AGES = ((6, "small child"), (13, "child"), (20, "teenager"), (45, "adult"), (60, "middle-aged"), (120, "elder"))
_YEARS_OLD = re.compile(r"\b(\w+(?: (?:one|two|three|four|five|six|seven|eight|nine))?) (?:years?|yrs?) old\b")
_FIGURES = re.compile(r"(?:(?:mid|early|late) )?(\d\d?)(?:s| ish| something)?")
_WITH_AN_AGE = frozenset("age aged early mid late only barely maybe".split())
_NO_AGES = frozenset("one two both pair couple trio few several dozen dozens".split())
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fifth": 5, "eighth": 8, "ninth": 9, "twelfth": 12}
_WORN = ("outfit", "hat")


def described_traits(noun: NounPhrase) -> Traits:
    """From the adjectives of a phrase for a person, and from the brackets after it: "a big bald man (40s)"."""
    adjectives = [word for word in noun.words if not word.is_name and not word.text.isdecimal()]
    is_relative = noun.role in ("brother", "sister", "friend")  # A big brother need not be big, nor an old friend old.
    traits = {} if is_relative else adjective_traits(adjectives)
    if noun.role in ("girl", "boy", "sister", "brother") and "little" in (word.lower for word in adjectives):
        traits["age"] = "child"
    return traits | aside_traits(noun.head.aside)


def stated_age(noun: NounPhrase) -> str:
    """From a number of years, as in "a six-year-old girl" and "Ann (40s)". "Old" alone is too loose to change one."""
    said = " ".join(word.lower for word in noun.words)
    traits = age_traits(plain_words(noun.head.aside)) or _years_old(noun.words)
    return str(traits.get("age", "adult" if said.startswith(("grown up ", "grown ")) else ""))


def age_in(noun: NounPhrase) -> str:
    """From a phrase that is only an age, such as "age 8", "ninety" or "her sixties"."""
    words = [word.lower for word in noun.words if word.lower not in _WITH_AN_AGE]
    if len(words) != 1 or noun.of or noun.article or words[0] in _NO_AGES:
        return ""
    parts = [_years(part) for part in words[0].split()]  # "Sixty-one" has two.
    years = _years(words[0]) or (sum(parts) if all(parts) else 0)
    return age_at(years) if 0 < years < 100 else ""


def birthday_age(noun: NounPhrase) -> str:
    """As in "her fourth birthday" and "his 80th birthday"."""
    word = noun.words[-2].lower if noun.head.lower == "birthday" and len(noun.words) > 1 else ""
    years = _ORDINALS.get(word) or _years(re.sub(r"(?:st|nd|rd|th)$", "", word.replace("ieth", "yth")))
    return age_at(years) if years else ""


def age_at(years: int) -> str:
    return next((age for limit, age in _AGES if years < limit), "elder")


def _years(word: str) -> int:
    found = _FIGURES.fullmatch(word)
    return int(found[1]) if found else vocabulary().numbers.get(word, 0)


def costume_in(words: Sequence[Word]) -> Traits:
    """From a phrase for what nobody wears every day, such as "her wedding dress"."""
    return dict(_costumes()[phrase]) if (phrase := phrase_ending(words, _costumes())) else {}


def aside_traits(text: str) -> Traits:
    words = plain_words(text)
    return adjective_traits(words) | worn_traits(words) | age_traits(words)


def adjective_traits(words: Sequence[Word]) -> Traits:
    traits = {key: value for key, value in _listed_traits(words).items() if key not in _WORN}
    return traits | _years_old(words)


def age_traits(words: Sequence[Word]) -> Traits:
    for word in words:
        years = _years(word.lower)
        if years and (_FIGURES.fullmatch(word.lower) or 12 < years < 100):
            return {"age": age_at(years)}
    return _years_old(words)


def _years_old(words: Sequence[Word]) -> Traits:
    found = _YEARS_OLD.search(" ".join(word.lower for word in words))
    years = next(filter(None, map(_years, found[1].split())), 0) if found else 0
    return {"age": age_at(years)} if years else {}


def worn_traits(words: Sequence[Word]) -> Traits:
    """From a phrase for clothes or hair, such as "a grey coat". Any other phrase gives nothing."""
    traits: Traits = {}
    for end, phrase in phrases_in(words, _traits_by_phrase()):
        found = _traits_by_phrase()[phrase]
        is_modifier = end + 1 < len(words) and words[end + 1].tag[:2] == "NN"
        if not is_modifier and found.keys().isdisjoint(("age", "physique", "height")):
            traits |= found
            colours = [vocabulary().colours.get(word.lower) for word in words[max(0, end - 3) : end]]
            if "outfit" in found and (colour := next(filter(None, colours), None)):
                traits["top"] = colour
    return traits | _hair_colour(words)


def is_worn(noun: NounPhrase) -> bool:
    return (
        phrase_ending(noun.words, _traits_by_phrase()) is not None
        or noun.head.lower == "hair"
        or bool(costume_in(noun.words))
    )


def _listed_traits(words: Sequence[Word]) -> Traits:
    found = (_traits_by_phrase()[phrase] for _, phrase in phrases_in(words, _traits_by_phrase()))
    return {key: value for traits in found for key, value in traits.items()} | _hair_colour(words)


def _hair_colour(words: Sequence[Word]) -> Traits:
    parts = " ".join(word.lower for word in words).split()
    for at, part in enumerate(parts):
        is_of_hair = part.startswith(("blond", "brunette", "redhead")) or {"hair", "haired"} & set(parts[at : at + 3])
        if is_of_hair and part in people_words().hair_colours:
            return {"hair_colour": people_words().hair_colours[part]}
    return {}


@functools.cache
def _costumes() -> dict[str, Traits]:
    return {phrase: costume.traits for costume in people_words().costumes for phrase in costume.words}


@functools.cache
def _traits_by_phrase() -> dict[str, Traits]:
    table: dict[str, Traits] = {phrase: {name: True} for phrase, name in by_phrase(people_words().features).items()}
    for trait, values in people_words().looks.items():
        for phrase, value in by_phrase(values).items():
            table.setdefault(phrase, {})[trait] = value
    return table
