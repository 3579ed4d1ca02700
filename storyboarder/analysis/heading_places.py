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


def heading_location(heading: str, matcher: WordMatcher | None) -> str:
    """The last part of a heading that names a place wins, as the kitchen does in HOTEL - KITCHEN."""
    inside, slug = headings.is_inside(heading), _SLUG.match(heading)
    where = heading[slug.end() if slug else 0 :]
    words = plain_words(re.sub(r"(?i) (?:at|by|near|outside|behind|beside) .*", "", where).replace(".", " "))
    named = [(end, phrase) for end, phrase in phrases_in(words, set_phrases()) if not _is_owner(words, end)]
    ours = by_phrase(place_words().sets)
    sure = [set_phrases()[phrase] for _, phrase in reversed(named) if not is_hint(phrase) or phrase in ours]
    vehicles = by_phrase(place_words().vehicles)
    for end, phrase in phrases_in(words, piece_phrases()):
        is_head = end + 1 == len(words) or words[end + 1].is_punctuation or words[end + 1].lower == "cab"
        if is_head and piece_phrases()[phrase] in vehicles and not any(at == end and " " in p for at, p in named):
            cabin = vehicles[piece_phrases()[phrase]]
            return cabin if inside is not False else sure[0] if sure and not is_inside(sure[0]) else outside_of(cabin)
    if fitting := [name for name in sure if inside in (None, is_inside(name))]:
        return fitting[0]
    if sure:
        return by_phrase(place_words().interiors).get(sure[0], NEUTRAL_ROOM) if inside else outside_of(sure[0])
    if inside and re.search(r"['’]s room\b", where, re.IGNORECASE):
        return "bedroom"
    hinted = (set_phrases()[phrase] for _, phrase in reversed(named))
    guess = next((name for name in hinted if inside in (None, is_inside(name))), "")
    guess = guess or guessed_location(re.sub(r"^.*'s | [-–—] .*|\(.*", "", where.lower()).strip(), matcher)
    return (
        guess if guess and inside in (None, is_inside(guess)) else NEUTRAL_GROUND if inside is False else NEUTRAL_ROOM
    )


def _is_owner(words: Sequence[Word], at: int) -> bool:
    """There is no hill in JENNY HILL'S KITCHEN."""
    return at + 1 < len(words) and words[at + 1].lower == "'s"
