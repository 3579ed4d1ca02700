"""What is known of each location: its set, which side of a door it is on, and what is on the other."""

import functools
from collections.abc import Sequence

from storyboarder.analysis.beats import Place
from storyboarder.analysis.lexicon import by_phrase, piece_phrases, piece_rests, place_words, roles, set_phrases
from storyboarder.analysis.word_matcher import WordMatcher
from storyboarder.cartoon.world import settings
from storyboarder.stage.scenery.library import NEUTRAL_GROUND, NEUTRAL_ROOM, set_design, set_names
from storyboarder.stage.staging import Time, Weather

WATERSIDE = frozenset({"beach", "lake", "harbour", "river"})
# The interiors that have room for a vehicle.
VEHICLE_HOUSES = ("garage", "parking garage", "warehouse", "station hall", "barn", "tunnel")
SEATED_PLACES = (
    "car interior",
    "truck cab",
    "plane cabin",
    "cockpit",
    "cinema",
)  # People there sit, unless told not to.


def place_at(location: str, time: Time = "day", weather: Weather = "clear") -> Place:
    """A location that the stage has no set for is played on a neutral one."""
    neutral = NEUTRAL_ROOM if is_inside(location) else NEUTRAL_GROUND
    return Place(location if location in set_names() else neutral, time, weather, location=location)


def is_inside(location: str) -> bool:
    if location in set_names():
        return set_design(location).is_inside
    return settings()[location].is_inside if location in settings() else location not in ("car park", "playground")


def is_vehicle(location: str) -> bool:
    return location in ("car interior", "truck cab")


def outside_of(location: str, phrase: str = "") -> str:
    """The story's own `phrase` for the place may tell more than its set does."""
    exteriors = by_phrase(place_words().exteriors)
    return exteriors.get(phrase) or (exteriors.get(location, "street") if is_inside(location) else location)


def part_of(part: str, wholes: Sequence[str]) -> str:
    """The set for that part of one of those places, if it has one of its own: a hospital's hallway is a corridor."""
    sets = by_phrase(place_words().parts.get(part, {}))
    return next((sets[whole] for whole in wholes if whole in sets), "")


def guessed_location(noun: str, matcher: WordMatcher | None) -> str:
    guess = matcher.place(noun) if matcher and noun else ""
    return "beach" if guess == "sea" else guess


@functools.cache
def is_hint(phrase: str) -> bool:
    if phrase == set_phrases()[phrase] and phrase != NEUTRAL_ROOM:
        return False
    is_piece = phrase in piece_phrases() and piece_rests()[piece_phrases()[phrase]] != "far"
    return phrase in place_words().hints or phrase in roles() or is_piece
