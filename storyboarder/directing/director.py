"""Directs the wanted panels on the 3-D stage: has the story analysed, blocks each scene once, and covers its beats."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from storyboarder.analysis.beats import BeatAnalysis
from storyboarder.analysis.story_analyser import StoryAnalyser
from storyboarder.board.frame import ranked
from storyboarder.board.recipes import Recipe, StageRecipe
from storyboarder.board.request import DraftResult, FrameRequest, FrameResult, SourceSettings
from storyboarder.board.source_info import SKETCH
from storyboarder.directing.blocking import SceneBlocker
from storyboarder.directing.casting import actors_for, as_dressed, characters_for
from storyboarder.directing.coverage import Coverage, SceneSoFar
from storyboarder.directing.cues import cue_for
from storyboarder.directing.floor import Floor, distance
from storyboarder.directing.shooting import Take, best_takes
from storyboarder.directing.stretches import stretches
from storyboarder.stage.sight import sight_of
from storyboarder.stage.staging import Actor, Blocking

_NEW_TAKE = -15, 30  # How many degrees another seed may swing a camera by.
_A_MOVE = 0.5  # Someone who has gone this many metres has moved.


class Director:
    """Turns requests into recipes for the stage."""

    def __init__(self, analyser: StoryAnalyser):
        self._analyser = analyser

    def direct(self, requests: Sequence[FrameRequest], settings: SourceSettings) -> DraftResult:
        held = [r.held for r in requests if isinstance(r.held, Recipe) and r.held.source == SKETCH.name]
        shown = {character: looks for recipe in reversed(held) for character, looks in recipe.cast().items()}
        cast = requests[0].cast if requests else ()
        results: list[FrameResult] = []
        contradicted = 0
        for stretch in stretches(requests):
            analysis = self._analyser.analyse(requests, stretch)
            characters = characters_for((person.name for person in analysis.people), cast)
            cast = tuple(dict.fromkeys([*cast, *characters.values()]))
            actors = actors_for(analysis.people, characters, shown, settings.seed)
            shown |= {actor.character: actor.appearance for actor in actors.values()}
            dressed = {index: as_dressed(beat, analysis.people, characters) for index, beat in analysis.beats.items()}
            for beats in _locations(dressed):
                if any(requests[index].wanted and index in stretch for index in beats):
                    results += _Scene(requests, beats, actors, settings).shoot(stretch)
                contradicted += sum(_is_contradicted(requests[n], beats[n], actors) for n in beats if n in stretch)
        return DraftResult(tuple(results), cast, contradicted=contradicted)


class _Moment(NamedTuple):
    """One moment of a beat, once it is blocked."""

    analysis: BeatAnalysis
    blocking: Blocking
    floor: Floor
    moved: frozenset[str]  # The people who have moved since the moment before.


class _Scene:
    """The beats in one location, by the index of their request. All are blocked, and the wanted ones are shot."""

    def __init__(
        self,
        requests: Sequence[FrameRequest],
        beats: Mapping[int, BeatAnalysis],
        actors: Mapping[str, Actor],
        settings: SourceSettings,
    ):
        self._requests, self._beats, self._actors, self._settings = requests, beats, actors, settings
        self._set = next(iter(beats.values())).place.set
        self._blocker = SceneBlocker(self._set)
        self._names = {actor.character: name for name, actor in actors.items()}
        self._blocked: list[_Moment] = []  # Those of the beat in hand, so far.
        self._latest: Blocking | None = None

    def shoot(self, stretch: range) -> Iterator[FrameResult]:
        wanted = {index for index in self._beats if self._requests[index].wanted and index in stretch}
        so_far, used = SceneSoFar(), set[str]()
        for index, beat in self._beats.items():
            request = self._requests[index]
            if index > max(wanted):
                return
            if not self._continues_beat(index):
                self._blocked, used = [], self._sizes_held(index)
            at = len(beat.earlier) if request.moment is None else min(request.moment, len(beat.earlier))
            self._block(beat.moments[: at + 1])
            moment = self._blocked[at] = self._as_directed(request, self._blocked[at])
            so_far = replace(so_far, moved=moment.moved)
            # The shot before a wanted one is worked out too, so that the cut between them is no jump.
            if index in wanted or index + 1 in wanted:
                is_varied = not beat.earlier or self._continues_moment(index)
                takes = self._takes(request, moment, so_far, used if is_varied else set(), index in wanted)
                so_far = replace(so_far, last_setup=takes[0].setup)
                if index in wanted:
                    used.add(takes[0].recipe.size)
                    yield request.result(ranked(take.recipe for take in takes), moments=len(beat.moments))
            if not self._continues_beat(index + 1):
                self._block(beat.moments)
                speeches = so_far.speeches + 1 if beat.speaker else so_far.speeches // 2
                so_far = replace(so_far, speeches=speeches, last_speaker=beat.speaker or so_far.last_speaker)

    def _block(self, moments: Sequence[BeatAnalysis]) -> None:
        """Blocks those of the beat's moments that have not been yet. All are, whether or not they have a panel."""
        for moment in moments[len(self._blocked) :]:
            is_cutaway = moment.place.set != self._set
            blocker = SceneBlocker(moment.place.set) if is_cutaway else self._blocker
            blocking = blocker.block(moment, self._actors)
            self._blocked.append(_Moment(moment, blocking, blocker.floor, self._moved(self._latest, blocking)))
            self._latest = self._latest if is_cutaway else blocking

    def _takes(
        self, request: FrameRequest, moment: _Moment, so_far: SceneSoFar, used: set[str], is_wanted: bool
    ) -> list[Take]:
        """`used` has the sizes of the beat's other panels. Another panel is there to show the beat another way."""
        cue, sight = cue_for(moment.analysis.cue, request.shot), sight_of(moment.blocking)
        setups = Coverage(moment.analysis, sight, moment.floor, so_far).setups(cue)
        if self._settings.seed:
            rng = random.Random(f"{self._settings.seed} {request.beat.caption}")
            setups = [replace(setup, off_axis=setup.off_axis + rng.uniform(*_NEW_TAKE)) for setup in setups]
        if not request.shot.size.value:
            setups.sort(key=lambda setup: setup.size in used)
        return best_takes(setups, sight, self._settings.aspect, self._settings.k if is_wanted else 1, cue.move)

    def _as_directed(self, request: FrameRequest, moment: _Moment) -> _Moment:
        """A locked sketch of this set has the user's blocking, which holds from here on."""
        if not (request.is_locked and isinstance(request.held, StageRecipe)):
            return moment
        directed, count = request.held.staging.blocking, len(moment.analysis.parts)
        if not directed.set == moment.blocking.set == self._set:
            return moment
        self._blocker.adopt(directed, self._names)
        theirs, ours = ([actor.character for actor in one.actors[:count]] for one in (directed, moment.blocking))
        if theirs != ours:
            return moment
        self._latest = directed
        return moment._replace(blocking=directed)

    def _continues_beat(self, index: int) -> bool:
        """Whether this panel is one more of the beat before it."""
        if index not in self._beats or index - 1 not in self._beats:
            return False
        one, other = self._requests[index - 1], self._requests[index]
        return bool(one.beat.id) and (one.beat.id, one.search) == (other.beat.id, other.search)

    def _continues_moment(self, index: int) -> bool:
        return self._continues_beat(index) and self._requests[index - 1].moment == self._requests[index].moment

    def _sizes_held(self, first: int) -> set[str]:
        last = first
        while self._continues_beat(last + 1):
            last += 1
        others = (request for request in self._requests[first : last + 1] if last > first and not request.wanted)
        return {request.held.size for request in others if isinstance(request.held, StageRecipe)}

    def _moved(self, before: Blocking | None, after: Blocking) -> frozenset[str]:
        were = {actor.character: actor for actor in before.actors} if before else {}
        return frozenset(
            self._names[actor.character]
            for actor in after.actors
            if (was := were.get(actor.character)) is None
            or was.support != actor.support
            or distance(was.position, actor.position) > _A_MOVE
        )


def _locations(beats: Mapping[int, BeatAnalysis]) -> list[dict[int, BeatAnalysis]]:
    runs: list[dict[int, BeatAnalysis]] = []
    for index, beat in beats.items():
        if not runs or beat.is_new_place or beat.place.set != runs[-1][index - 1].place.set:
            runs.append({})
        runs[-1][index] = beat
    return runs


def _is_contradicted(request: FrameRequest, beat: BeatAnalysis, actors: Mapping[str, Actor]) -> bool:
    """Whether an edit elsewhere has changed the place, the time or the people of a frame that is being kept."""
    if request.is_locked or not isinstance(request.held, StageRecipe):
        return False
    drawn, places = request.held.staging.blocking, (moment.place for moment in beat.moments)
    if (drawn.set, drawn.time, drawn.weather) not in ((place.set, place.time, place.weather) for place in places):
        return True
    people = {actors[part.who].character for moment in beat.moments for part in moment.parts}
    return not {actor.character for actor in drawn.actors} <= people
