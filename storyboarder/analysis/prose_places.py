"""Follows a prose story from place to place. It stays where it is until its words take it elsewhere."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from storyboarder.analysis import topics
from storyboarder.analysis.beats import Place
from storyboarder.analysis.clause import Clause
from storyboarder.analysis.lexicon import by_phrase, piece_phrases, piece_rests, place_words, set_phrases
from storyboarder.analysis.meanings import meaning_of, phrases_of
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.places import (
    VEHICLE_HOUSES,
    WATERSIDE,
    guessed_location,
    is_hint,
    is_inside,
    is_vehicle,
    outside_of,
    part_of,
    place_at,
)
from storyboarder.analysis.times import is_later, weather_in, with_time_and_weather
from storyboarder.analysis.topics import Clauses
from storyboarder.analysis.word_lists import listed
from storyboarder.analysis.word_matcher import WordMatcher
from storyboarder.analysis.words import Word, phrase_ending, phrases_in
from storyboarder.cartoon.world import Setting
from storyboarder.stage.scenery.builder import build_set
from storyboarder.stage.scenery.library import NEUTRAL_GROUND, NEUTRAL_ROOM, piece_kinds, set_names

_INTO = listed("in, into, at, inside, through, across, along, to, on, onto, down, up, around, by, over")
_PARTS = ("hall", "hallway", "corridor", "courtyard", "yard", "cabin")  # Of the place that the story is in.
_DESCRIBING = frozenset("look seem stretch extend overlook bustle buzz teem".split())  # Their subject is in view.
_VISITING = frozenset("go take rush drive bring".split())
_RIDDEN = frozenset("lift elevator train bus".split())
_COMING_UPON = frozenset("see find spot discover pass admire photograph".split())
_SIGHTS = frozenset(  # These are worth a shot of their own to someone who only sees them.
    listed("church, castle, ruins, mansion, bridge, river, lake, harbour, market, village, farm, cemetery, fairground")
)
_SLEEPING_PLACES = frozenset(
    listed(
        "living room, hospital, cabin, cell, train carriage, cave, classroom, hotel room, office, plane cabin, "
        "car interior, barn, tent interior, attic, bus interior"
    )
)


def scene_ahead(beats: Sequence[Clauses], texts: Sequence[str], location: str) -> Sequence[Clauses]:
    """The first of these beats, and those after it until the story moves on. `location` is the first's, if known."""
    for count in range(1, len(beats)):
        here = location or topics.likeliest(beats[:count])
        is_settled = here not in ("", NEUTRAL_GROUND)
        there = destination(beats[count], here if is_settled else NEUTRAL_ROOM, None)
        is_venue = not location and topics.will_do(there, here)  # A wedding may turn out to be in a church.
        is_elsewhere = there not in ("", here) and not topics.stands_for(there, here)
        if is_later(texts[count]) or (
            is_elsewhere and (any(map(_is_a_journey, beats[count])) or (is_settled and not is_venue))
        ):
            return beats[:count]
    return beats


def _is_a_journey(clause: Clause) -> bool:
    is_arrival = not place_words().arriving.isdisjoint(clause.verb_forms)
    is_going = is_arrival or bool(clause.after("to", "into", "onto") or {"home", "back"} & set(clause.particles))
    return is_going and (not clause.subjects or any(noun.is_person for noun in clause.subjects))


def opening_location(beats: Sequence[Clauses], words: Sequence[Word], matcher: WordMatcher | None) -> str:
    """The story has not said where it starts, so this takes whatever its first beats, or first `words`, suggest."""

    def fits(setting: Setting) -> bool:
        return not (setting.is_water or setting.is_airless)  # Nobody is put to sea or into space on a guess.

    is_blank = topics.likeliest(beats[:1]) in ("", NEUTRAL_GROUND)
    following = destination(beats[1], "", matcher) if len(beats) > 1 and is_blank else ""
    if found := following or topics.likeliest(beats):
        return found
    if guess := matcher.scene(" ".join(word.text for word in words), fits) if matcher and words else "":
        return guess
    rests = {piece_rests()[piece_phrases()[phrase]] for _, phrase in phrases_in(words, piece_phrases())}
    is_active = any(not {"walk", "run", "ride", "jump", "kick", "climb"}.isdisjoint(word.forms) for word in words)
    if "vehicle" in rests:
        return "road"
    return NEUTRAL_GROUND if is_active or rests - {"hand", "table", "ground"} or weather_in(words) else NEUTRAL_ROOM


def arrival(location: str, before: Place, beats: Sequence[Clauses], text: str) -> Place:
    """The place that the story moves to, before `text` has set its time. With no `location`, only time has passed."""
    if not location:
        is_late = with_time_and_weather(before, beats[0], text, True).time in ("dusk", "night")
        location = "living room" if is_late and before.location in place_words().shut_at_night else before.location
        location = "harbour" if location == "sea" else location
    location = topics.dressed(location, beats)
    time = "day" if before.time == "dawn" else before.time  # Dawn does not outlast a journey.
    place = place_at(location, topics.usual_time(location) or time, before.weather)
    return replace(place, crowd=topics.draws_a_crowd(location, beats[:2]))


def destination(clauses: Clauses, here: str, matcher: WordMatcher | None) -> str:
    """Where these clauses take the story. It is empty if the story stays where it is."""
    found = needed = ""
    for clause in clauses:
        if clause.is_unreal or clause.is_denied or meaning_of(clause).is_idiom:
            continue
        implied = by_phrase(place_words().implied)
        wanted = next((implied[form] for form in phrases_of(clause) if form in implied), "")
        has_a_berth = any(_piece(noun) not in ("", "bed") for noun in clause.after("on", "in"))
        if wanted == "bedroom" and (has_a_berth or any(noun.is_person for noun in clause.objects)):
            wanted = ""  # They sleep, or are woken, where they are.
        is_wet = wanted in ("lake", "sea")
        is_afloat = is_wet or any(piece_rests().get(_piece(noun)) == "water" for noun in clause.nouns())
        if named := list(_locations_in(clause, found or here, matcher)):
            found = min(named, key=lambda name: name in ("living room", "street"))  # "Home" and "town" say least.
            if found == "living room" and wanted in ("kitchen", "bathroom", "bedroom"):
                found = wanted
            if found == "sea" and not is_afloat:  # They are only beside it.
                found = here if here in (*WATERSIDE, "sea", "ship deck") else "beach"
        elif is_wet and _has_water(here):
            continue
        elif wanted and not found and any(noun.is_person for noun in clause.subjects) and not _will_do(here, wanted):
            found = wanted
        elif here and not found:
            needed = needed or _needed_for(clause, here)
    return found or (topics.called_for(clauses, here) if here else "") or needed


def _needed_for(clause: Clause, here: str) -> str:
    """Where to go if what happens cannot happen here, as cycling cannot in a bedroom. It is empty if it can."""
    meaning, is_of_people = meaning_of(clause), any(noun.is_person for noun in clause.subjects)
    used = [_piece(noun) for noun in clause.after("at", "on", "onto", "in", "into", "under", "for", "after", "to")]
    if not is_inside(here):
        furnished = by_phrase(place_words().furnished)
        has_boats = any("boat" in piece_kinds(_piece(noun)) for noun in clause.nouns()) and not _has_water(here)
        is_using = is_of_people and not (meaning.acts & {"put down", "throw"} or _has_an_object(clause))
        return "harbour" if has_boats else next((furnished[p] for p in used if p in furnished and is_using), "")
    is_outside = not {"outside", "outdoors"}.isdisjoint(clause.particles)
    is_out = is_outside or (is_vehicle(here) and "out" in clause.particles)
    is_on_the_road = meaning.pose in ("ride", "cycle") or any(piece_rests().get(piece) == "vehicle" for piece in used)
    is_on_the_road &= is_of_people and here not in VEHICLE_HOUSES and not is_vehicle(here)
    is_waiting_outside = is_outside and is_of_people and "look" not in meaning.acts
    return outside_of(here) if is_waiting_outside or (meaning.pose and (is_out or is_on_the_road)) else ""


def interior_entered(clauses: Clauses, here: str, before: Sequence[Word]) -> str:
    """Where "Inside, …" and "she goes inside" lead: to the building that the words `before` named last."""
    is_in = any("inside" in clause.particles and not (clause.is_unreal or clause.is_denied) for clause in clauses)
    if not is_in or not here or is_inside(here):
        return ""
    named = (set_phrases()[phrase] for _, phrase in reversed(phrases_in(before, set_phrases())) if not is_hint(phrase))
    return next(filter(is_inside, named), by_phrase(place_words().interiors).get(here, ""))


def _locations_in(clause: Clause, here: str, matcher: WordMatcher | None) -> Iterator[str]:
    unseen = topics.spoken_of(clause)
    for noun in _settings_of(clause, here):
        is_general = noun.head.is_plural and not noun.article and not noun.owner
        is_leaving_for = noun in clause.after("for", "from")
        if not (is_general or (noun.is_body_part and noun.owner) or (noun in unseen and not is_leaving_for)):
            yield from filter(None, [_location_of(noun, clause, here, matcher)])
    yield from (view for noun in clause.nouns() if noun not in unseen and (view := _view_of(noun, clause, here)))
    if "ashore" in clause.particles:
        yield "beach"
    is_on_the_way = bool(clause.after("along", "through", "across", "down")) and not (here and is_inside(here))
    if "home" in clause.particles and not (clause.objects or clause.is_perfect or clause.after("to") or is_on_the_way):
        is_there = clause.is_copula or not {"go", "come", "get", "arrive", "return"}.isdisjoint(clause.verb_forms)
        yield "living room" if is_there else "car interior" if "drive" in clause.verb_forms else "suburb"


def _settings_of(clause: Clause, here: str) -> list[NounPhrase]:
    """The nouns that may say where the clause happens."""
    acts = meaning_of(clause).acts
    if acts & {"look", "throw"}:
        nouns = clause.after("in", "inside")
    else:
        nouns = clause.after(*(("in", "inside", "at", "on") if acts & {"address", "imagine", "give"} else _INTO))
    if clause.complements and not clause.complements[0].host and clause.complements[0].preposition in ("at", "on"):
        first = clause.complements[0]
        is_looked_at = bool(here) and "look" in acts and not (first.preposition == "on" and _piece(first.noun))
        nouns += [] if is_looked_at else [first.noun]
    nouns += clause.objects if not place_words().arriving.isdisjoint(clause.verb_forms) else []
    nouns += clause.after("for") if "exit" in acts else []
    nouns += clause.after("from", "off") if meaning_of(clause).pose in ("leap", "jump", "dive", "fall") else []
    is_described = clause.is_copula or not _DESCRIBING.isdisjoint(clause.verb_forms)
    nouns += clause.subjects if is_described and not clause.is_reason else []
    nouns = [*clause.objects, *nouns] if clause.is_copula and "there" in clause.particles else nouns
    is_pointed_out = clause.is_copula and any(noun.head.lower in ("it", "this", "stop") for noun in clause.subjects)
    nouns += [noun for noun in clause.objects if is_pointed_out and noun.article]  # As in "It is a museum".
    nouns += [noun.of for noun in clause.objects if noun.of and noun.head.lower == "tour"]
    if not {"ride", "take"}.isdisjoint(clause.verb_forms):
        nouns += [
            noun for noun in clause.objects if noun.article and not _RIDDEN.isdisjoint(w.lower for w in noun.words)
        ]
    return nouns


def _location_of(noun: NounPhrase, clause: Clause, here: str, matcher: WordMatcher | None) -> str:
    end = _end_of_name(noun)
    words, noun_piece = noun.words[:end], _piece(noun, end)
    phrase = phrase_ending(words, set_phrases())
    if (not phrase or is_hint(phrase)) and noun_piece:  # As in "the kitchen table".
        phrase = phrase_ending(words[:-1], set_phrases())
    is_of_people = not clause.subjects or any(subject.is_person for subject in clause.subjects) or not here
    if phrase == NEUTRAL_ROOM and noun in clause.after("in") and not (here and is_inside(here)):
        return NEUTRAL_ROOM
    if phrase and (
        topics.is_an_occasion(phrase) or (phrase == "moon" and noun not in clause.after("on", "to", "onto"))
    ):
        return ""
    premises = by_phrase(place_words().premises).get(noun.head.lower, "")
    is_a_visit = noun.article == "the" and noun in clause.after("to") and not _VISITING.isdisjoint(clause.verb_forms)
    if premises and is_a_visit and not topics.will_do(here, premises):
        return premises
    is_sure = phrase and (not is_hint(phrase) or (here == NEUTRAL_ROOM and phrase not in place_words().hints))
    is_someone = noun.is_person and not (noun.name and (len(words) > 1 or noun.article) and not noun.role)
    if phrase and is_sure and not (noun.of and noun.of.is_indefinite) and not is_someone:
        return _named_location(phrase, noun, clause, here)
    if (cabin := by_phrase(place_words().vehicles).get(noun_piece)) and _is_aboard(clause, noun, cabin, here):
        return cabin
    if noun_piece == "bed" and not (here in _SLEEPING_PLACES and is_inside(here)) and is_of_people:
        return "bedroom"
    if noun.article != "the" or phrase or noun_piece or noun.is_person or noun.is_body_part or not is_of_people:
        return ""
    # A guess is not enough to leave a place by, unless someone goes into the new one.
    is_entered = noun in clause.objects or noun in clause.after("into", "inside")
    return guessed_location(noun.head.lower, matcher) if is_entered and not topics.is_a_clue(noun) else ""


def _end_of_name(noun: NounPhrase) -> int | None:
    """The parser takes in too much of "the bus home" and "the beach last weekend"."""
    if noun.head.lower == "home" and _piece(noun, -1):
        return -1
    return next((at for at, word in enumerate(noun.words) if at and word.lower in ("last", "next", "early")), None)


def _named_location(phrase: str, noun: NounPhrase, clause: Clause, here: str) -> str:
    location = set_phrases()[phrase]
    is_already_home = phrase in ("home", "house") and here and outside_of(here) == "suburb" and is_inside(here)
    is_parked = location in place_words().vehicles and clause.is_copula and noun in (*clause.subjects, *clause.objects)
    if is_parked or is_already_home or topics.stands_for(here, location):
        return here
    if (
        location == "building front"
        and phrase in ("building", "buildings")
        and noun in (*clause.subjects, *clause.objects)
    ):
        return here or location
    if phrase in _PARTS and (part := part_of(location, [here])):
        return part
    is_in_the_terminal = phrase in ("airport", "station") and noun in clause.after("in", "inside", "through")
    if is_in_the_terminal or (phrase == "airport" and clause.subjects and clause.subjects[0].is_person):
        return "station hall"
    is_on_the_way = noun in clause.after("to") and clause.verb_forms[0].endswith("ing")
    return outside_of(location) if is_on_the_way else location


def _view_of(noun: NounPhrase, clause: Clause, here: str) -> str:
    """The outside of a place that someone stands before, or that they come upon out of doors."""
    phrase = phrase_ending(noun.words, set_phrases())
    if not phrase or is_hint(phrase) or noun.is_person or topics.is_an_occasion(phrase):
        return ""
    location = set_phrases()[phrase]
    if noun in clause.after("outside", "opposite") and is_inside(location):
        return outside_of(location, phrase)
    is_found = noun in clause.objects and not _COMING_UPON.isdisjoint(clause.verb_forms) and bool(noun.article)
    if not (is_found and here and not is_inside(here)) or topics.stands_for(here, location):
        return ""
    return outside_of(location, phrase) if location in _SIGHTS else ""


def _is_aboard(clause: Clause, noun: NounPhrase, cabin: str, here: str) -> bool:
    """A car can be shown from outside with people in it, unless the story opens there. A bus or a plane cannot."""
    is_roomy = not is_vehicle(cabin)
    is_riding = noun in clause.after("on", "in", "aboard", "inside") and meaning_of(clause).pose != "ride"
    if noun in clause.objects:
        return is_roomy and not {"board", "enter", "ride", "take"}.isdisjoint(clause.verb_forms)
    return (
        is_riding and not (_has_an_object(clause) and here) and (is_roomy or (not here and noun in clause.after("in")))
    )


def _has_an_object(clause: Clause) -> bool:
    """The "asleep" of "falls asleep" is parsed as one, and is none."""
    return any(noun.article or noun.owner or noun.pronoun for noun in clause.objects)


def _has_water(location: str) -> bool:
    return location == "sea" or (
        location in set_names() and any(mark.kind == "water" for mark in build_set(location).whole.marks)
    )


def _will_do(here: str, wanted: str) -> bool:
    if wanted == "car interior":
        return is_vehicle(here)
    if wanted in ("kitchen", "bathroom"):  # One can cook or shave almost anywhere, but at home there is a room for it.
        return bool(here) and not (is_inside(here) and outside_of(here) in ("suburb", "house front"))
    if wanted == "bedroom":  # People nap out of doors too.
        return here in _SLEEPING_PLACES or (bool(here) and not is_inside(here))
    return here in ("moon", "underwater", "pool")


def _piece(noun: NounPhrase, end: int | None = None) -> str:
    return piece_phrases().get(phrase_ending(noun.words[:end], piece_phrases()) or "", "")
