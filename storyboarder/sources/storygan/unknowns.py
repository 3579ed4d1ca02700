"""Names the places and things of a story that a model was never taught, so that its frames mislead nobody."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from storyboarder.analysis.beats import BeatAnalysis, Target
from storyboarder.analysis.story_analyser import StoryAnalyser
from storyboarder.analysis.things import OPENINGS
from storyboarder.analysis.words import phrases_in, plain_words
from storyboarder.board.request import FrameRequest
from storyboarder.cartoon.world import Setting, settings
from storyboarder.directing.cartoon.staged_beat import stage_beat
from storyboarder.directing.stretches import stretches
from storyboarder.sources.storygan.model import StoryGan
from storyboarder.sources.storygan.nouns import Noun, nouns_in
from storyboarder.sources.storygan.setups import belongs
from storyboarder.stage.scenery.library import NEUTRAL_GROUND, NEUTRAL_ROOM, piece_kinds
from storyboarder.story import headings

_MOST_NAMED = 12
_WHEN = re.compile(r"\b(?:CONTINUOUS|LATER|EARLIER|SAME)\b", re.IGNORECASE)


class Unknown(NamedTuple):
    """A place or a thing that the model cannot paint."""

    name: str
    outcome: str = ""  # What the frame shows instead, if that is known.


Unknowns = dict[int, tuple[Unknown, ...]]  # For each wanted request, by its index.


def unknown_to_cartoon(model: StoryGan, requests: Sequence[FrameRequest], analyser: StoryAnalyser) -> Unknowns:
    found, things = Unknowns(), frozenset(model.vocabulary.get("thing", ()))
    for stretch in stretches(requests):
        analysis = analyser.analyse(requests, stretch)
        people = {person.name.lower() for person in analysis.people}
        for index in (index for index in stretch if requests[index].wanted):
            request, beat = requests[index], analysis.beats[index]
            nouns = [noun for noun in nouns_in(request.search or request.beat.action) if noun.phrase not in people]
            setting = settings()[stage_beat(beat).setting]
            if request.scene.slugline and not request.search:
                places = list(_unknown_heading(request.scene.slugline, setting))
            else:
                places = _unknown_places(beat.place.location, nouns, setting)
            found[index] = (
                *(Unknown(name, f"painted as {setting.name}") for name in places),
                *(Unknown(name, "left out") for name in _unknown_things(beat, nouns, things)),
            )
    return found


def unknown_to_captions(model: StoryGan, requests: Sequence[FrameRequest]) -> Unknowns:
    """A model of the user's own sequences knows what its captions named. An older one does not say what that was."""
    if not model.caption_words:
        return {}
    known = {form for word in model.caption_words for parsed in plain_words(word) for form in parsed.noun_forms}

    def unknown(request: FrameRequest) -> Iterator[Unknown]:
        for noun in nouns_in(request.search or request.beat.action):
            if known.isdisjoint(form.split()[-1] for form in noun.word.noun_forms):
                yield Unknown(noun.phrase)

    return {index: tuple(unknown(request)) for index, request in enumerate(requests) if request.wanted}


def notices_of(unknowns: Iterable[Unknown]) -> tuple[str, ...]:
    names = [f"{name} ({outcome})" if outcome else name for name, outcome in dict.fromkeys(unknowns)]
    if not names:
        return ()
    more = f", and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return (f"The StoryGAN model does not know: {', '.join(names[:_MOST_NAMED])}{more}. Try sketches or the library.",)


def _unknown_heading(slugline: str, setting: Setting) -> Iterator[str]:
    if not phrases_in(plain_words(slugline.replace(".", " ")), _phrases_for(setting)):
        parts = re.split(r"\s+[-–—]+\s+", slugline)
        yield " - ".join(
            [parts[0], *(part for part in parts[1:] if not (headings.time_in(part) or _WHEN.search(part)))]
        )


def _unknown_places(location: str, nouns: Sequence[Noun], setting: Setting) -> list[str]:
    """In the beat's own words, if it has any. A neutral location is the one that a story gets when it names none."""
    named = [noun.phrase for noun in nouns if noun.kind == "place" and noun.listed_as in ("", location)]
    known = {NEUTRAL_ROOM, NEUTRAL_GROUND, "", *_phrases_for(setting)}
    return [name for name in named or [location] if name not in known]


def _unknown_things(beat: BeatAnalysis, nouns: Sequence[Noun], known: frozenset[str]) -> Iterator[str]:
    """Of those that the beat is about. A revolver is known if a gun is, but a whale is not known in a kitchen."""
    pieces = [target.name for target in beat.featured if target.kind == "thing" and target.name not in OPENINGS]
    pieces += [part.on for part in beat.parts if part.on and Target("person", part.who) in beat.featured]
    yield from (piece for piece in pieces if known.isdisjoint(piece_kinds(piece)))
    yield from (noun.phrase for noun in nouns if noun.kind == "thing" and not noun.listed_as)
    staged = stage_beat(beat)
    yield from (
        f"{prop.kind} in the {staged.setting}" for prop in staged.props if not belongs(prop.kind, staged.setting)
    )


def _phrases_for(setting: Setting) -> set[str]:
    return {word.replace("-", " ") for word in setting.words}
