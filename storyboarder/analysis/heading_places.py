"""Says which set a scene heading calls for."""

import re
from collections.abc import Sequence

from storyboarder.analysis.lexicon import by_phrase, piece_phrases, place_words, set_phrases
from storyboarder.analysis.places import guessed_location, is_hint, is_inside, outside_of
from storyboarder.analysis.word_matcher import WordMatcher
from storyboarder.analysis.words import Word, phrases_in, plain_words
from storyboarder.stage.scenery.library import NEUTRAL_GROUND, NEUTRAL_ROOM
from storyboarder.story import headings

_SLUG = re.compile(r"(?:(?:INT|EXT|EST|INTERIOR|EXTERIOR|I|E)\b[./ -]*)+", re.IGNORECASE)
_NEARBY = re.compile(r" (?:at|by|near|outside|behind|beside) .*", re.IGNORECASE)
# Whose place it is, or its number, can tell what a vague word cannot.
_TELLING = {
    r"['’]s? (?:room|chambers?|quarters)\b": "bedroom",
    r"['’]s? (?:place|pad)\b": "living room",
    r"\broom \d": "hotel room",
}


def heading_location(heading: str, matcher: WordMatcher | None) -> str:
    """The last part of a heading that names a place wins, as the kitchen does in HOTEL - KITCHEN."""
    inside, slug = headings.is_inside(heading), _SLUG.match(heading)
    where = heading[slug.end() if slug else 0 :]
    words = _with_owners_whole(plain_words(_NEARBY.sub("", where).replace(".", " ").replace("&", "and")))
    named = phrases_in(words, set_phrases())[::-1]
    ours = by_phrase(place_words().sets)
    sure = [phrase for _, phrase in named if not is_hint(phrase) or phrase in ours]
    hints = [phrase for end, phrase in named if phrase not in sure and _is_head(words, end)]
    if cabin := _cabin(words, named):
        around = [name for phrase in sure[:1] if not is_inside(name := set_phrases()[phrase])]
        return _fitting([cabin], inside) if inside is not False else next(iter(around), outside_of(cabin))
    wholes = [set_phrases()[phrase] for phrase in sure]
    if named and (part := _part_of(set_phrases()[named[0][1]], wholes)) and inside in (None, is_inside(part)):
        return part
    if found := _fitting(sure, inside):
        return found
    told = (name for pattern, name in _TELLING.items() if inside and re.search(pattern, where, re.IGNORECASE))
    if found := next(told, "") or _fitting(hints, inside):
        return found
    guess = guessed_location(re.sub(r"^.*'s | [-–—] .*|\(.*", "", where.lower()).strip(), matcher)
    if guess and inside in (None, is_inside(guess)):
        return guess
    return NEUTRAL_GROUND if inside is False else NEUTRAL_ROOM


def _fitting(phrases: Sequence[str], inside: bool | None) -> str:
    """The first of these places that is on the right side of the door, or else the other side of the first."""
    names = [set_phrases()[phrase] for phrase in phrases]
    if fitting := [name for name in names if inside in (None, is_inside(name))]:
        return fitting[0]
    if not phrases:
        return ""
    if inside:
        interiors = by_phrase(place_words().interiors)
        return interiors.get(phrases[0]) or interiors.get(names[0], NEUTRAL_ROOM)
    return by_phrase(place_words().exteriors).get(phrases[0]) or outside_of(names[0])


def _cabin(words: Sequence[Word], named: Sequence[tuple[int, str]]) -> str:
    """The set for the vehicle that is named, unless its word ends a place's, as in DINING CAR."""
    vehicles = by_phrase(place_words().vehicles)
    for end, phrase in phrases_in(words, piece_phrases()):
        is_a_place = any(at == end and len(place) > len(phrase) for at, place in named)
        if piece_phrases()[phrase] in vehicles and _is_head(words, end) and not is_a_place:
            return vehicles[piece_phrases()[phrase]]
    return ""


def _part_of(part: str, wholes: Sequence[str]) -> str:
    sets = by_phrase(place_words().parts.get(part, {}))
    return next((sets[whole] for whole in wholes if whole in sets), "")


def _is_head(words: Sequence[Word], at: int) -> bool:
    """There is no car in CAR DEALERSHIP."""
    return at + 1 == len(words) or words[at + 1].is_punctuation or words[at + 1].lower in ("cab", "area", "interior")


def _with_owners_whole(words: Sequence[Word]) -> list[Word]:
    """Joins each "'s" to its word, so that MEN'S ROOM is a phrase and JENNY HILL'S KITCHEN has no hill."""
    joined: list[Word] = []
    for word in words:
        if word.lower == "'s" and joined:
            owner = joined.pop()
            joined.append(Word(owner.text, (owner.lower + ("'" if owner.lower.endswith("s") else "'s"),)))
        else:
            joined.append(word)
    return joined
