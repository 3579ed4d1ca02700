"""Reads a story beat by beat, keeping track of where it is and who is there."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING

from storyboarder.analysis import places, prose_places, times, topics
from storyboarder.analysis.actions import play_event
from storyboarder.analysis.beats import BeatAnalysis, CameraCue, Person, Place, Target
from storyboarder.analysis.clause import Clause
from storyboarder.analysis.clause_finder import clauses_of
from storyboarder.analysis.continuity import end_scene, pass_years, with_looks
from storyboarder.analysis.cues import Directions, combined, directions_in
from storyboarder.analysis.event import Event
from storyboarder.analysis.heading_places import scene_location
from storyboarder.analysis.interest import interest_of
from storyboarder.analysis.meanings import meaning_of
from storyboarder.analysis.moments import Sentences, cued_parts, moments_in
from storyboarder.analysis.names import mark_names, name_words, tidy
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.outlook import LOOK_AHEAD, outlook_at, years_passed
from storyboarder.analysis.references import Referents
from storyboarder.analysis.roster import GivenNames, Roster
from storyboarder.analysis.scene import SceneState
from storyboarder.analysis.speech import directions_for, give_quotation, play_speech
from storyboarder.analysis.things import can_be_held
from storyboarder.analysis.titles import without_titles
from storyboarder.analysis.word_matcher import WordMatcher
from storyboarder.analysis.words import Word, has_quotation, parse_ahead, plain_words, sentences_of
from storyboarder.board.request import FrameRequest
from storyboarder.story.headings import is_slugline
from storyboarder.story.model import Beat, Speech

if TYPE_CHECKING:
    from spacy.language import Language


def parse_actions(requests: Iterable[FrameRequest], pipeline: "Language | None") -> None:
    parse_ahead((directions_in(part).action for request in requests for part in _parts(request)), pipeline)


class BeatReader:
    """Reads requests in order. What it makes of one depends only on the story, and never on which are wanted."""

    def __init__(
        self,
        requests: Sequence[FrameRequest],
        pipeline: "Language | None",
        matcher: WordMatcher | None,
        given_names: GivenNames = (),
    ):
        self._pipeline, self._matcher = pipeline, matcher
        self._roster = Roster(given_names)
        self._follow(requests)
        self.position = 0  # The index of the next request to read.
        self.scene_start = 0  # The index of the last request that began a new place.
        self._scene = SceneState(Place(""))
        self._latest: BeatAnalysis | None = None
        self._pending_cue = CameraCue()  # A cue on a line of its own governs the next beat too.
        self._pets: dict[str, str] = {}  # Each named animal's piece.
        self._last_seen: dict[str, str] = {}  # Each person's last location.
        self._extras: dict[str, Person] = {}  # Those whom a panel's search words have brought on.

    @property
    def people(self) -> list[Person]:
        """Everyone who has been on a set so far."""
        seen = {person.name: person for person in self._roster.people if person.name in self._last_seen}
        return [*seen.values(), *(person for name, person in self._extras.items() if name not in seen)]

    def read(self, until: int | None = None) -> list[BeatAnalysis]:
        """Reads the requests from `position` on."""
        requests = self._requests[self.position : until]
        parse_actions(requests, self._pipeline)
        analyses: list[BeatAnalysis] = []
        for request in requests:
            previous = self._requests[self.position - 1] if self.position else None
            if self._latest and previous and previous.beat.id and previous.beat.id == request.beat.id:
                self._latest = replace(self._latest, is_new_place=False)
            else:
                self._latest = self._read_beat(without_titles(self._requests, self.position), previous)
            self.scene_start = self.position if self._latest.is_new_place else self.scene_start
            analyses.append(self._searched(self._latest, request) if request.search.strip() else self._latest)
            self.position += 1
        return analyses

    def continued(self, requests: Sequence[FrameRequest]) -> "BeatReader":
        """A reader of its own that knows what this one does, for a story that is the same so far."""
        reader = self._copy()
        reader._follow(requests)
        return reader

    def _copy(self) -> "BeatReader":
        shared = (
            self._pipeline,
            self._matcher,
            self._requests,
            self._latest,
            self._speaker_words,
            self._roster.speakers,
        )
        return copy.deepcopy(self, {id(kept): kept for kept in shared})

    def _follow(self, requests: Sequence[FrameRequest]) -> None:
        self._requests = requests
        cues = {speech.speaker for request in requests for speech in request.beat.dialogue}
        self._roster.speakers = frozenset(map(tidy, cues))
        self._speaker_words = name_words(self._roster.speakers)

    def _read_beat(self, request: FrameRequest, previous: FrameRequest | None) -> BeatAnalysis:
        if previous:
            self._scene.next_beat()
            self._scene.thin_out(list(filter(self._roster.is_an_extra, self._scene.parts)))
            if not self._roster.is_script:
                self._scene.put_away_forgotten()
        self._roster.is_script = bool(self._roster.speakers or request.scene.slugline)
        self._roster.outlook = outlook_at(self._requests, self.position)
        directions = directions_in(request.beat.action)
        cue, self._pending_cue = self._pending_cue, CameraCue()
        if previous is None or previous.beat.scene != request.beat.scene:
            cue = combined(cue, self._start_scene(request))
        pass_years(self._roster, years_passed(self._requests, self.position))
        earlier: list[BeatAnalysis] = []
        for number, (part, sentences) in enumerate(self._moments(request)):
            if number:
                self._scene.seat_diners()
                earlier.append(with_looks(self._roster, self._scene.analysis(cue)))
                self._last_seen |= dict.fromkeys(self._scene.parts, self._scene.place.location)
                self._scene.next_beat()
                cue = CameraCue()
            cue = combined(cue, self._play_action(part, sentences, request, may_move=not request.scene.slugline))
        upcoming = next((beat.dialogue for beat in self._beats_ahead()), ())
        for speech, reply in zip(request.beat.dialogue, [*request.beat.dialogue, *upcoming, None][1:], strict=False):
            self._play_speech(speech, reply)
        self._scene.seat_diners()
        if not request.beat.dialogue and _stands_alone(request.beat.action, directions):
            self._pending_cue = cue
        self._last_seen |= dict.fromkeys(self._scene.parts, self._scene.place.location)
        return self._ending(request, earlier, cue)

    def _ending(self, request: FrameRequest, earlier: list[BeatAnalysis], cue: CameraCue) -> BeatAnalysis:
        """The analysis of the beat as it ends. What it saw through a window comes just before that."""
        is_new_place = earlier[0].is_new_place if earlier else self._scene.is_new
        if _may_have_moments(request) and not is_new_place and (cutaway := self._scene.cutaway()):
            earlier.append(cutaway)
            if cue.angle == "point of view" and cue.from_person:  # That was the cutaway, and this is their reaction.
                cue = CameraCue(size="medium close-up", subjects=(Target("person", cue.from_person),))
                self._scene.change(cue.subjects[0].name, attends_to=Target("thing", "window"))
        # The end of the beat may be its only frame, so it keeps in view those whom the beat began with.
        self._scene.featured += [target for moment in earlier for target in moment.featured if target.kind == "person"]
        analysis = with_looks(self._roster, self._scene.analysis(cue))
        return replace(analysis, is_new_place=is_new_place, earlier=tuple(earlier))

    def _moments(self, request: FrameRequest) -> Iterator[tuple[str, Sentences]]:
        """Each one's sentences, and the text that has its cue. A cue is for the first moment after it."""
        for part in _parts(request):
            sentences = self._clauses(part)
            first, *later = moments_in(sentences) if _may_have_moments(request) else [sentences]
            yield part, first
            yield from ((directions_in(part).action, moment) for moment in later)

    def _searched(self, told: BeatAnalysis, request: FrameRequest) -> BeatAnalysis:
        """Reads the user's words for one panel. They start from where the story is, and leave it there."""
        aside = self._copy()
        aside._scene.next_beat()
        cue = aside._play_action(request.search, aside._clauses(request.search), request, may_move=True)
        analysis = with_looks(aside._roster, aside._scene.analysis(cue))
        cast = {part.who for part in analysis.parts}
        self._extras |= {person.name: person for person in aside._roster.people if person.name in cast}
        return replace(analysis, is_new_place=analysis.is_new_place or told.is_new_place)

    def _start_scene(self, request: FrameRequest) -> CameraCue:
        """Returns the cue that the heading gives. One that names no place, such as ANN'S POV, is a shot."""
        heading, before = request.scene.heading, self._scene
        if not is_slugline(heading):
            time = request.scene.time or before.place.time
            before.place = replace(before.place, time=time)
            directions = directions_in(heading)
            if directions.cue == CameraCue() or not before.place.location:
                return directions.cue
            return self._play_action(heading, self._clauses(heading), request, may_move=False)
        actions = (request.beat.action, *self._actions_ahead())
        location = scene_location(heading, before.place.location, map(self._all_clauses, actions), self._matcher)
        is_continuous = "CONTINUOUS" in heading.upper()
        weather = before.place.weather if is_continuous else times.heading_weather(heading)
        time = request.scene.time or times.time_told(heading) or before.place.time
        self._move_to(places.place_at(location, time, weather), is_continuous)
        return directions_in(heading.partition(" - ")[2]).cue

    def _move_to(self, place: Place, is_continuous: bool) -> None:
        before, self._scene = self._scene, SceneState(place)
        end_scene(self._roster, is_continuous)
        if is_continuous:
            self._scene.carried_in = before.carried_out()
            self._scene.last_thing = before.last_thing if can_be_held(before.last_thing or "") else None

    def _play_action(self, text: str, sentences: Sentences, request: FrameRequest, may_move: bool) -> CameraCue:
        directions = directions_in(text)
        clauses = [clause for sentence in sentences for clause in sentence]
        has_moved = may_move and self._follow_prose(clauses, directions.action)
        scene = self._scene
        scene.place = times.with_time_and_weather(
            scene.place, clauses, directions.action, may_move or not request.scene.time
        )
        scene.interest = interest_of(clauses)
        subjects: tuple[Target, ...] = ()
        for sentence in sentences:
            self._play(sentence)
            if directions.names_subject and not subjects and sentence is sentences[0]:
                subjects = tuple(dict.fromkeys(scene.featured))
        for part in [part for part in scene.parts.values() if part.who in scene.newcomers - scene.busy]:
            if not (part.enters or part.holding or part.placing or part.contact or self._roster.is_nameless(part.who)):
                scene.seat_with_the_rest(part.who)
        said = {word.lower for word in plain_words(directions.action)}
        if not said.isdisjoint(("alone", "empty", "deserted")):
            scene.place = replace(scene.place, crowd=False)
        scene.has_arrived = has_moved and any(clause.after("to", "into") for clause in clauses)
        is_opening = may_move and scene.is_new and self.position == 0
        for name in scene.parts if has_moved or is_opening else ():  # In "she leaves for the beach", she has arrived.
            scene.change(name, enters=scene.parts[name].enters and not has_moved, exits=False)
        if has_quotation(text):
            give_quotation(scene, self._roster)
        elif self._roster.is_script:  # A script's action may tell of talk, but its speeches are set apart.
            scene.speaker = None
        viewer = self._roster.find(directions.viewer, list(scene.parts)) if directions.viewer else None
        return replace(directions.cue, subjects=subjects, from_person=viewer)

    def _clauses(self, text: str) -> list[list[Clause]]:
        known = self._speaker_words | self._roster.name_words | {name.lower() for name in self._pets}
        sentences = []
        for sentence in sentences_of(directions_in(text).action, self._pipeline):
            words = mark_names(sentence, known)
            known |= name_words(word.text for word in words if word.is_name)
            sentences.append(clauses_of(words))
        return sentences

    def _play(self, sentence: Sequence[Clause]) -> None:
        scene = self._scene
        referents = Referents(scene, self._roster, self._pets, self._matcher)
        referents.look_ahead(sentence)
        for clause in sentence:
            # A script drops the subject, as in "Ann turns. Looks at him."
            if not clause.subjects and clause.verb and clause.verb.lower.endswith(("s", "ing")):
                people = [target.name for target in scene.featured if target.kind == "person"]
                clause.subjects = [_named(name) for name in self._roster.latest(people or scene.parts)[:1]]
            if "address" in meaning_of(clause).acts and not clause.subjects:  # As in '"Go," said Ann.'
                clause.subjects, clause.objects = clause.objects[:1], clause.objects[1:]
            meaning = meaning_of(clause, scene.place.location)
            referents.resolve(clause, meaning)
            play_event(Event(clause, meaning, referents, scene))

    def _play_speech(self, speech: Speech, reply: Speech | None) -> None:
        scene = self._scene
        speaker = play_speech(speech, reply, scene, self._roster)
        if speaker and (aside := directions_for(speech)):
            spoken, featured = scene.parts[speaker], list(scene.featured)
            words = mark_names(plain_words(aside), self._speaker_words | self._roster.name_words)
            clauses = [clause for clause in clauses_of([_named(speaker).head, *words]) if clause.verb]
            self._play([clause for clause in clauses if len(clause.verb_forms) > 1])
            scene.change(speaker, expression=spoken.expression)
            scene.featured = featured

    def _follow_prose(self, clauses: Sequence[Clause], text: str) -> bool:
        """Moves to wherever the words take the story, and returns whether they did. Only those they name go along."""
        before = self._scene.place
        location = prose_places.destination(clauses, before.location, self._matcher)
        if not location and self.position:
            last_words = plain_words(self._requests[self.position - 1].beat.action)
            location = prose_places.interior_entered(clauses, before.location, last_words)
        if not location and clauses and "meanwhile" in clauses[0].particles and clauses[0].subjects:
            name = self._roster.find(clauses[0].subjects[0].head.text, list(self._last_seen))
            location = self._last_seen.get(name or "", "")
        is_a_jump = bool(before.location) and times.is_a_jump(text)
        if before.location and location in ("", before.location) and not is_a_jump:
            return False
        later = self._actions_ahead()
        beats = prose_places.scene_ahead([clauses, *map(self._all_clauses, later)], [text, *later], location)
        if not (location or before.location):
            sentences = sentences_of(" ".join([text, *later[: len(beats) - 1][:1]]), self._pipeline)
            location = prose_places.opening_location(beats, [*chain(*sentences)], self._matcher)
        place = prose_places.arrival(location, before, beats, text)
        is_same_time = times.with_time_and_weather(before, clauses, text, True).time == before.time
        dog = self._scene.things.get("dog")
        self._move_to(place, is_continuous=is_same_time and not is_a_jump)
        if dog and any(noun.pronoun in ("they", "we") for clause in clauses for noun in clause.subjects):
            self._scene.put(dog)
            self._scene.featured.append(Target("thing", dog.piece))
        return bool(before.location)

    def _beats_ahead(self) -> list[Beat]:
        """The scene's next few."""
        own, *others = (request.beat for request in self._requests[self.position : self.position + 1 + LOOK_AHEAD])
        return [beat for beat in others if beat.scene == own.scene and (not beat.id or beat.id != own.id)]

    def _actions_ahead(self) -> list[str]:
        actions = dict.fromkeys(beat.action for beat in self._beats_ahead())
        return [directions_in(action).action for action in actions if action][: topics.BEATS_AHEAD]

    def _all_clauses(self, text: str) -> list[Clause]:
        return [clause for sentence in self._clauses(text) for clause in sentence]


def _may_have_moments(request: FrameRequest) -> bool:
    """Only a screenplay's action may. Prose has a beat for each sentence already."""
    return bool(request.scene.slugline) and not request.beat.dialogue


def _parts(request: FrameRequest) -> list[str]:
    return cued_parts(request.beat.action) if _may_have_moments(request) else [request.beat.action]


def _named(name: str) -> NounPhrase:
    return NounPhrase([Word(name, (name.lower(),), is_name=True)])


def _stands_alone(text: str, directions: Directions) -> bool:
    """Whether the beat is only a cue, such as "LOW ANGLE" or "CLOSE ON ANN", for the beat that follows."""
    is_shot_heading = text.isupper() and len(directions.action.split()) < 5
    return directions.cue != CameraCue() and (not directions.action or is_shot_heading or text.rstrip().endswith(":"))
