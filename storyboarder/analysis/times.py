"""When a beat happens, and in what weather. Both carry on until the story changes them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from storyboarder.analysis.beats import Place
from storyboarder.analysis.clause import Clause
from storyboarder.analysis.lexicon import by_phrase, place_words
from storyboarder.analysis.meanings import meaning_of
from storyboarder.analysis.words import Word, phrases_in, plain_words, without_quotations
from storyboarder.stage.staging import Time, Weather

_DAYS_LATER = r"(?:\w+ ){0,3}(?:day|week|month|year)s? (?:later|pass|went by|go by)|(?:the )?(?:next|following) [wmy]"
_OF_THE_HOUR = frozenset("sky air light sun sunlight mist fog breeze shift train bus rush traffic".split())


def is_a_jump(text: str) -> bool:
    """Whether time has passed since the last beat, so that nobody need be where they were."""
    return bool(re.match(rf"(?:{place_words().jump})\b", text, re.IGNORECASE))


def is_later(text: str) -> bool:
    """Whether it tells of the next thing that happened, which may have been somewhere else."""
    return is_a_jump(text) or bool(re.match(r"(?:and )?(?:then|later|after|afterwards?|finally|next)\b", text, re.I))


def with_time_and_weather(place: Place, clauses: Sequence[Clause], text: str, may_change_time: bool) -> Place:
    words = [word for clause in clauses if not clause.is_unreal and not clause.is_denied for word in _scenic(clause)]
    days_later: Time | None = "day" if re.match(_DAYS_LATER, text, re.IGNORECASE) else None
    time = (time_told(text) or time_in(words) or days_later if may_change_time else None) or place.time
    if (place.time, time) == ("night", "dusk") and not (is_a_jump(text) or time_told(text)):
        time = "night"  # It has only been called an evening.
    is_new_day = place.time in ("dusk", "night") and time in ("dawn", "day")
    return replace(place, time=time, weather=weather_in(words) or ("clear" if is_new_day else place.weather))


def time_told(text: str) -> Time | None:
    """By the clock, the sun or the moon."""
    seen = without_quotations(text)
    patterns = place_words().clock.items()
    return next((time for time, told in patterns if re.search(rf"\b(?:{'|'.join(told)})(?!\w)", seen, re.I)), None)


def heading_weather(heading: str) -> Weather:
    return weather_in(plain_words(heading.partition(" - ")[2])) or "clear"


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


def weather_in(words: Sequence[Word]) -> Weather | None:
    table = by_phrase({str(weather): phrases for weather, phrases in place_words().weather.items()})
    found = [table[phrase] for _, phrase in phrases_in(words, table)]
    return cast(Weather, "storm" if "storm" in found else found[-1]) if found else None
