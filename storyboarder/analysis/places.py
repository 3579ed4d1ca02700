"""Where and when a beat happens. Both carry on until the story changes them."""

import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from storyboarder.analysis.beats import Place
from storyboarder.analysis.clause import Clause
from storyboarder.analysis.lexicon import by_phrase, listed, piece_phrases, piece_rests, place_words, roles, set_phrases
from storyboarder.analysis.meanings import meaning_of, phrases_of
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.word_matcher import WordMatcher
from storyboarder.analysis.words import DENIALS, Word, phrase_ending, phrases_in, plain_words, without_quotations
from storyboarder.cartoon.world import Setting, settings
from storyboarder.stage.scenery.builder import build_set
from storyboarder.stage.scenery.library import NEUTRAL_GROUND, NEUTRAL_ROOM, piece_kinds, set_design, set_names
from storyboarder.stage.staging import Time, Weather

WATERSIDE = frozenset({"beach", "lake", "harbour", "river"})
VEHICLE_HOUSES = ("garage", "warehouse", "station hall", "barn", "tunnel")  # The interiors that have room for one.
_DENIAL_REACH = 5  # words
_INTO = ("in", "into", "at", "inside", "through", "across", "along", "to", "on", "onto", "down", "up", "around", "by")
_ARRIVING = frozenset("board enter reach visit explore cross climb tour roam wander walk".split())
_OF_THE_HOUR = frozenset("sky air light sun sunlight mist fog breeze shift train bus rush traffic".split())
_SLEEPING_PLACES = frozenset(
    listed(
        "living room, hospital, cabin, cell, train carriage, cave, classroom, hotel room, office, plane cabin, "
        "car interior, barn, tent interior, attic, bus interior"
    )
)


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


def outside_of(location: str) -> str:
    return by_phrase(place_words().exteriors).get(location, "street") if is_inside(location) else location


def opening_location(words: Sequence[Word], matcher: WordMatcher | None) -> str:
    """The story has not said where it starts, so this takes whatever its first words suggest."""

    def fits(setting: Setting) -> bool:
        return not (setting.is_water or setting.is_airless)  # Nobody is put to sea or into space on a guess.

    named = [phrase for end, phrase in phrases_in(words, set_phrases()) if _names_a_place(words, end)]
    if phrase := min(named, key=is_hint, default=None):
        return "beach" if set_phrases()[phrase] == "sea" else set_phrases()[phrase]
    if guess := matcher.scene(" ".join(word.text for word in words), fits) if matcher and words else "":
        return guess
    rests = {piece_rests()[piece_phrases()[phrase]] for _, phrase in phrases_in(words, piece_phrases())}
    is_active = any(not {"walk", "run", "ride", "jump", "kick", "climb"}.isdisjoint(word.forms) for word in words)
    if "vehicle" in rests:
        return "road"
    return NEUTRAL_GROUND if is_active or rests - {"hand", "table", "ground"} or _weather_in(words) else NEUTRAL_ROOM


def _names_a_place(words: Sequence[Word], end: int) -> bool:
    """There is no ice in "ice cream", nor a factory in "not made in a factory". Nobody starts where they go to."""
    is_part_of_a_piece = " " in (phrase_ending(words[end : end + 2], piece_phrases()) or "")
    is_denied = any(word.lower in DENIALS for word in words[max(0, end - _DENIAL_REACH) : end])
    is_gone_to = any(word.lower in ("to", "into") for word in words[max(0, end - 2) : end])
    return words[end].tag[:2] not in ("VB", "RB") and not (is_part_of_a_piece or is_denied or is_gone_to)


def destination(clauses: Sequence[Clause], here: str, matcher: WordMatcher | None) -> str:
    """Where these clauses of a prose story take it. It is empty if the story stays where it is."""
    found = ""
    for clause in clauses:
        meaning = meaning_of(clause)
        if clause.is_unreal or clause.is_denied or meaning.is_idiom:
            continue
        implied = by_phrase(place_words().implied)
        wanted = next((implied[form] for form in phrases_of(clause) if form in implied), "")
        is_wet = wanted in ("lake", "sea")
        is_afloat = is_wet or any(piece_rests().get(_piece(noun)) == "water" for noun in clause.nouns())
        if named := list(_locations_in(clause, here, matcher)):
            found = min(named, key=lambda name: name == "living room")  # "At home" gives way to a room.
            if found == "sea" and not is_afloat:  # They are only beside it.
                found = here if here in (*WATERSIDE, "sea") else "beach"
        elif is_wet and _has_water(here):
            continue
        elif wanted and not found and any(noun.is_person for noun in clause.subjects) and not _will_do(here, wanted):
            found = wanted
        elif here and not found:
            found = _needed_for(clause, here)
    return found


def _needed_for(clause: Clause, here: str) -> str:
    """Where to go if what happens cannot happen here, as cycling cannot in a bedroom. It is empty if it can."""
    meaning, is_of_people = meaning_of(clause), any(noun.is_person for noun in clause.subjects)
    used = [_piece(noun) for noun in clause.after("at", "on", "onto", "in", "into", "under", "for", "after")]
    if not is_inside(here):
        furnished = by_phrase(place_words().furnished)
        has_boats = any("boat" in piece_kinds(_piece(noun)) for noun in clause.nouns()) and not _has_water(here)
        is_using = is_of_people and not any(noun.article or noun.owner for noun in clause.objects)
        return "harbour" if has_boats else next((furnished[p] for p in used if p in furnished and is_using), "")
    is_out = "outside" in clause.particles or (is_vehicle(here) and "out" in clause.particles)
    is_on_the_road = meaning.pose in ("ride", "cycle") or any(piece_rests().get(piece) == "vehicle" for piece in used)
    is_on_the_road &= is_of_people and here not in VEHICLE_HOUSES and not is_vehicle(here)
    is_waiting_outside = "outside" in clause.particles and is_of_people and "look" not in meaning.acts
    return outside_of(here) if is_waiting_outside or (meaning.pose and (is_out or is_on_the_road)) else ""


def interior_entered(clauses: Sequence[Clause], here: str, before: Sequence[Word]) -> str:
    """Where "Inside, …" and "she goes inside" lead: to the building that the words `before` named last."""
    is_in = any("inside" in clause.particles and not (clause.is_unreal or clause.is_denied) for clause in clauses)
    if not is_in or not here or is_inside(here):
        return ""
    named = (set_phrases()[phrase] for _, phrase in reversed(phrases_in(before, set_phrases())) if not is_hint(phrase))
    return next(filter(is_inside, named), by_phrase(place_words().interiors).get(here, ""))


def is_a_jump(text: str) -> bool:
    """Whether time has passed since the last beat, so that nobody need be where they were."""
    return bool(re.match(rf"(?:{place_words().jump})\b", text, re.IGNORECASE))


def with_time_and_weather(place: Place, clauses: Sequence[Clause], text: str, may_change_time: bool) -> Place:
    words = [word for clause in clauses if not clause.is_unreal and not clause.is_denied for word in _scenic(clause)]
    time = (time_told(text) or time_in(words) if may_change_time else None) or place.time
    is_new_day = place.time in ("dusk", "night") and time in ("dawn", "day")
    return replace(place, time=time, weather=_weather_in(words) or ("clear" if is_new_day else place.weather))


def time_told(text: str) -> Time | None:
    """By the clock, the sun or the moon."""
    seen = without_quotations(text)
    patterns = place_words().clock.items()
    return next((time for time, told in patterns if re.search(rf"\b(?:{'|'.join(told)})(?!\w)", seen, re.I)), None)


def heading_weather(heading: str) -> Weather:
    return _weather_in(plain_words(heading.partition(" - ")[2])) or "clear"


def time_in(words: Sequence[Word]) -> Time | None:
    times = by_phrase({str(time): phrases for time, phrases in place_words().times.items()})
    for end, phrase in phrases_in(words, times):
        before = words[end - 1].lower if end else ""
        following = words[end + 1] if end + 1 < len(words) else None
        if phrase in ("dark", "darkness") and (
            before not in ("after", "until", "is") or (following and following.tag == "NN")
        ):
            continue
        if following and following.tag in ("NN", "NNS", "POS") and following.lower not in _OF_THE_HOUR:
            continue  # As in "evening clothes".
        # "A great day" and "the end of the day" do not bring the sun back, and "last night" is over.
        if not (phrase == "day" and before not in ("next", "following", "one")) and before not in ("last", "good"):
            return cast(Time, times[phrase])
    return None


def _locations_in(clause: Clause, here: str, matcher: WordMatcher | None) -> Iterator[str]:
    acts = meaning_of(clause).acts
    is_seeing = bool(acts & {"look", "address", "imagine", "throw", "give"})
    is_of_people = not clause.subjects or any(noun.is_person for noun in clause.subjects) or not here
    nouns = clause.after(*(("in", "inside") if is_seeing else _INTO))
    if clause.complements and not clause.complements[0].host and clause.complements[0].preposition in ("at", "on"):
        first = clause.complements[0]
        is_looked_at = bool(here) and "look" in acts and not (first.preposition == "on" and _piece(first.noun))
        nouns += [] if is_looked_at else [first.noun]
    nouns += clause.objects if not _ARRIVING.isdisjoint(clause.verb_forms) else []
    nouns += clause.after("for") if "exit" in acts else []
    nouns += clause.after("from", "off") if meaning_of(clause).pose in ("leap", "jump", "dive", "fall") else []
    nouns += clause.subjects if clause.is_copula and not clause.is_reason else []
    nouns = [*clause.objects, *nouns] if clause.is_copula and "there" in clause.particles else nouns
    is_pointed_out = clause.is_copula and any(noun.head.lower in ("it", "this", "stop") for noun in clause.subjects)
    nouns += [noun for noun in clause.objects if is_pointed_out and noun.article]  # As in "It is a museum".
    for noun in nouns:
        words = noun.words
        phrase = phrase_ending(words, set_phrases())
        if (not phrase or is_hint(phrase)) and _piece(noun):  # As in "the kitchen table".
            phrase = phrase_ending(words[:-1], set_phrases()) if len(words) > 1 else None
        if (noun.is_body_part and noun.owner) or (noun.head.is_plural and not noun.article and not noun.owner):
            continue
        if phrase == NEUTRAL_ROOM and noun in clause.after("in") and not (here and is_inside(here)):
            yield NEUTRAL_ROOM
        if phrase == "moon" and noun not in clause.after("on", "to", "onto"):
            continue
        is_sure = phrase and (not is_hint(phrase) or (here == NEUTRAL_ROOM and not _piece(noun)))
        if phrase and is_sure and not (noun.of and noun.of.is_indefinite) and not noun.is_person:
            is_already_home = phrase in ("home", "house") and here and outside_of(here) == "suburb" and is_inside(here)
            is_on_the_way = noun in clause.after("to") and clause.verb_forms[0].endswith("ing")
            location = outside_of(set_phrases()[phrase]) if is_on_the_way else set_phrases()[phrase]
            is_in_the_terminal = phrase in ("airport", "station") and noun in clause.after("in", "inside", "through")
            is_in_the_terminal |= phrase == "airport" and bool(clause.subjects) and clause.subjects[0].is_person
            yield here if is_already_home else "station hall" if is_in_the_terminal else location
        elif (cabin := by_phrase(place_words().vehicles).get(_piece(noun))) and _is_aboard(clause, noun, here):
            yield cabin
        elif _piece(noun) == "bed" and not (here in _SLEEPING_PLACES and is_inside(here)) and is_of_people:
            yield "bedroom"
        elif noun.article == "the" and not (phrase or _piece(noun) or noun.is_person or noun.is_body_part):
            # A guess is not enough to leave a place by, unless someone goes into the new one.
            is_entered = noun in clause.objects or noun in clause.after("into", "inside")
            is_entered |= noun in clause.after("in", "at") and (not here or "enter" in acts)
            if is_entered and is_of_people and (guess := guessed_location(noun.head.lower, matcher)):
                yield guess
    if "home" in clause.particles and not (
        clause.objects or clause.is_perfect or clause.after("along", "through", "across", "down")
    ):
        is_there = clause.is_copula or not {"go", "come", "get", "arrive", "return"}.isdisjoint(clause.verb_forms)
        yield "living room" if is_there else "suburb"


def _is_aboard(clause: Clause, noun: NounPhrase, here: str) -> bool:
    """A car can be shown from outside with people in it, unless the story opens there. A bus or a plane cannot."""
    is_roomy = not is_vehicle(by_phrase(place_words().vehicles)[_piece(noun)])
    is_riding = noun in clause.after("on", "in", "aboard", "inside") and meaning_of(clause).pose != "ride"
    if noun in clause.objects:
        return is_roomy and not {"board", "enter"}.isdisjoint(clause.verb_forms)
    return is_riding and not (clause.objects and here) and (is_roomy or (not here and noun in clause.after("in")))


def _has_water(location: str) -> bool:
    return location == "sea" or (
        location in set_names() and any(mark.kind == "water" for mark in build_set(location).whole.marks)
    )


def guessed_location(noun: str, matcher: WordMatcher | None) -> str:
    guess = matcher.place(noun) if matcher and noun else ""
    return "beach" if guess == "sea" else guess


def _will_do(here: str, wanted: str) -> bool:
    if wanted == "car interior":
        return is_vehicle(here)
    if wanted in ("kitchen", "bathroom"):  # One can cook or shave almost anywhere, but at home there is a room for it.
        return bool(here) and not (is_inside(here) and outside_of(here) in ("suburb", "house front"))
    if wanted == "bedroom":  # People nap out of doors too.
        return here in _SLEEPING_PLACES or (bool(here) and not is_inside(here))
    return here in ("moon", "underwater", "pool")


@functools.cache
def is_hint(phrase: str) -> bool:
    if phrase == set_phrases()[phrase] and phrase != NEUTRAL_ROOM:
        return False
    is_piece = phrase in piece_phrases() and piece_rests()[piece_phrases()[phrase]] != "far"
    return phrase in place_words().hints or phrase in roles() or is_piece


def _piece(noun: NounPhrase) -> str:
    return piece_phrases().get(phrase_ending(noun.words, piece_phrases()) or "", "")


def _scenic(clause: Clause) -> Iterator[Word]:
    """The words of a clause that may tell of the time or the weather, with a comma after each phrase."""
    comma = Word(",", (",",))
    acts = meaning_of(clause).acts
    unseen = [*clause.after("like", "about", "of", "for"), *(clause.objects if "imagine" in acts else ())]
    is_of_people = any(noun.is_person and noun.pronoun != "it" for noun in clause.subjects)
    for noun in (*clause.nouns(), *clause.remarks):
        if noun not in unseen and not (noun.is_person or noun.of or (noun.owner and noun.owner.pronoun)):
            link = next((c.preposition for c in clause.complements if c.noun is noun), noun.article)
            link = link or ("is" if noun in clause.objects and any(n.pronoun == "it" for n in clause.subjects) else "")
            yield from (Word(link or ",", (link or ",",)), *noun.words)
            yield from [clause.verb] if clause.verb and noun in clause.subjects else []
            yield comma
        elif noun.name and not noun.role:  # In "That night Tom runs", the time has joined the name.
            yield from (*(word for word in noun.words if not word.is_name), comma)
    if clause.verb and not is_of_people and any(noun.pronoun == "it" for noun in clause.subjects):
        yield clause.verb


def _weather_in(words: Sequence[Word]) -> Weather | None:
    table = by_phrase({str(weather): phrases for weather, phrases in place_words().weather.items()})
    found = [table[phrase] for _, phrase in phrases_in(words, table)]
    return cast(Weather, "storm" if "storm" in found else found[-1]) if found else None
