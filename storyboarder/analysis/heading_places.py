"""Says which set a scene heading calls for."""

import re
from collections.abc import Iterable, Sequence

from storyboarder.analysis import topics
from storyboarder.analysis.clause import Clause
from storyboarder.analysis.lexicon import by_phrase, piece_phrases, place_words, set_phrases
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.places import guessed_location, is_hint, is_inside, outside_of, part_of
from storyboarder.analysis.word_matcher import WordMatcher
from storyboarder.analysis.words import Word, phrases_in, plain_words
from storyboarder.stage.scenery.library import NEUTRAL_GROUND, NEUTRAL_ROOM
from storyboarder.story import headings

_SLUG = re.compile(r"(?:(?:INT|EXT|EST|INTERIOR|EXTERIOR|I|E)\b[./ -]*)+", re.IGNORECASE)
_NEARBY = re.compile(r" (?:at|by|near|outside|behind|beside) .*", re.IGNORECASE)
_SPOT = re.compile(r"(?:back )?(?:at|by|near|nearby|behind|beside|under|further|farther|same|another part)\b", re.I)
_ENOUGH_CLUES = 1.5  # It takes two likely clues, or one that is sure.
# Whose place it is, or its number, can tell what a vague word cannot.
_TELLING = {
    r"['’]s? (?:room|chambers?|quarters)\b": "bedroom",
    r"['’]s? (?:place|pad)\b": "living room",
    r"\broom \d": "hotel room",
}
# The rest of a heading can make one set of another.
_KINDS = {
    ("office", r"\b(?:dr|doctor)\b"): "consulting room",
    ("office", r"['’]s? office\b"): "study",
    ("lobby", r"\b(?:office|headquarters)\b.*\bfloor\b"): "office",
    (
        "shop",
        r"^(?!.*(?:grocer|food|convenience|corner|liquor|general|village|farm|drug)).*\w s(?:hop|tore)\b",
    ): "gift shop",
    ("hallway", r"^(?!.*(?:front|back|stairs|entr|house|home|apartment|['’]s|the))\w+ hall\b"): "assembly hall",
    ("village", r"^(?!.*(?:village|town))\w+ square\b"): "street",
    ("road", r"\b(?:school|college|university)\b.*\btrack\b"): "stadium",
    ("subway platform", r"\bmoving\b"): "train carriage",
}


def scene_location(heading: str, before: str, beats: Iterable[topics.Clauses], matcher: WordMatcher | None) -> str:
    """A heading may give only a name, such as THE BLUE LANTERN. Then its first beats say what kind of place it is.

    One that gives only a spot, such as BY THE GATE, is still in the place `before`.
    """
    location, inside = heading_location(heading, None), headings.is_inside(heading)
    if location not in (NEUTRAL_ROOM, NEUTRAL_GROUND):
        return location
    found = before if _SPOT.match(_where(heading)) else topics.likeliest(list(beats), least=_ENOUGH_CLUES)
    return found if found and inside in (None, is_inside(found)) else heading_location(heading, matcher)


def heading_location(heading: str, matcher: WordMatcher | None) -> str:
    """The last part of a heading that names a place wins, as the kitchen does in HOTEL - KITCHEN."""
    inside, where = headings.is_inside(heading), _where(heading)
    words = _with_owners_whole(plain_words(_NEARBY.sub("", where).replace(".", " ").replace("&", "and")))
    named = phrases_in(words, set_phrases())[::-1]
    ours = by_phrase(place_words().sets)
    sure = [phrase for _, phrase in named if not is_hint(phrase) or phrase in ours]
    # The vaguest words give way: VAULT CHAMBER is a vault, and OUTSIDE HOME has a house in it.
    sure = [phrase for phrase in sure if set_phrases()[phrase] not in (NEUTRAL_ROOM, NEUTRAL_GROUND)] or sure
    hints = [phrase for end, phrase in named if phrase not in sure and _is_head(words, end)]
    wholes = [set_phrases()[phrase] for phrase in sure]
    cabin = _cabin(words, named)
    if cabin and not (cabin == "ship deck" and inside and any(map(is_inside, wholes))):  # A ship has rooms.
        around = [name for phrase in sure[:1] if not is_inside(name := set_phrases()[phrase])]
        return _fitting([cabin], inside) if inside is not False else next(iter(around), outside_of(cabin))
    if named and (part := part_of(set_phrases()[named[0][1]], [*wholes, cabin])) and inside in (None, is_inside(part)):
        return part
    if found := _fitting(sure, inside):
        return _particular(found, where)
    told = (name for pattern, name in _TELLING.items() if inside and re.search(pattern, where, re.IGNORECASE))
    if found := next(told, "") or _fitting(hints, inside):
        return _particular(found, where)
    occasion = topics.likeliest([[Clause([NounPhrase(words)])]], least=_ENOUGH_CLUES) if words else ""
    if occasion and inside in (None, is_inside(occasion)):
        return occasion
    guess = guessed_location(re.sub(r"^.*'s | [-–—] .*|\(.*", "", where.lower()).strip(), matcher)
    if guess and inside in (None, is_inside(guess)):
        return guess
    return NEUTRAL_GROUND if inside is False else NEUTRAL_ROOM


def _where(heading: str) -> str:
    slug = _SLUG.match(heading)
    return heading[slug.end() if slug else 0 :]


def _particular(location: str, where: str) -> str:
    kinds = (name for (plain, pattern), name in _KINDS.items() if plain == location and re.search(pattern, where, re.I))
    return next(kinds, location)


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
    return outside_of(names[0], phrases[0])


def _cabin(words: Sequence[Word], named: Sequence[tuple[int, str]]) -> str:
    """The set for the vehicle that is named, unless its word ends a place's, as in DINING CAR."""
    vehicles = by_phrase(place_words().vehicles)
    for end, phrase in phrases_in(words, piece_phrases()):
        is_a_place = any(at == end and len(place) > len(phrase) for at, place in named)
        if piece_phrases()[phrase] in vehicles and _is_head(words, end) and not is_a_place:
            return vehicles[piece_phrases()[phrase]]
    return ""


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
