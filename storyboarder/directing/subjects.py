"""Who and what a beat's cameras are on."""

import numpy as np

from storyboarder.analysis.beats import BeatAnalysis, CameraCue, Target
from storyboarder.analysis.things import OPENINGS
from storyboarder.directing.floor import Floor, distance
from storyboarder.directing.line import open_side, side_for_direction
from storyboarder.directing.parts import is_at_work
from storyboarder.directing.pieces import corners_of, facts_of, stands_for
from storyboarder.stage.geometry import Array, Point, as_point, facing, vector
from storyboarder.stage.posing.actors import postures
from storyboarder.stage.sight import Sight

_LARGE = 2.5  # metres
_TOGETHER = 3.5  # People further apart than this are not asked to share a close frame.
_IN_SIGHT = 10  # Nor is someone asked to share any frame with what they look at, beyond this.


class Subjects:
    """The actors that a beat features, the `main` one, the `other` whom they deal with, and any thing that it shows."""

    def __init__(self, beat: BeatAnalysis, sight: Sight, floor: Floor, last_speaker: str | None):
        self._beat, self._sight, self._floor = beat, sight, floor
        self._actors = sight.blocking.actors
        self.names = [part.who for part in beat.parts[: len(self._actors)]]
        targets = beat.cue.subjects or beat.featured
        self.featured = self.indices(
            *([beat.speaker] if beat.speaker and not beat.cue.subjects else []), *_people(targets)
        )
        self.thing = next((target.name for target in targets if target.kind == "thing"), None)
        self.is_of_a_thing = bool(targets) and targets[0].kind == "thing" and not beat.speaker
        self.main = self.featured[0] if self.featured else len(self._actors) - 1 if self._actors else None
        self.other = self._find_other(last_speaker)

    @property
    def has_a_large_thing(self) -> bool:
        """Whether a closer shot would leave out a large thing that the beat is about."""
        return self.thing is not None and not facts_of(self.thing).is_small and bool(self.thing_points())

    def thing_points(self) -> tuple[Point, ...]:
        """The corners of what the beat features, wherever it is."""
        if self.thing is None:
            return ()
        if props := [prop for prop in self._sight.blocking.props if stands_for(prop, self.thing)]:
            corners = np.concatenate([corners_of(prop) for prop in props])
            if self.featured and np.ptp(corners, axis=0).max() > _LARGE:  # It may be cut, or they would be specks.
                people = self._sight.body(self.featured[0]).mean(axis=0)
                corners += 0.45 * (people - corners) * (1, 0, 1)
            return tuple(map(as_point, corners))
        if holders := [n for n, actor in enumerate(self._actors) if actor.holding == self.thing]:
            return points_round(self._sight.people[holders[0]].grip[:3, 3], 0.12)
        near = (0, 0, 0) if self.main is None else self._actors[self.main].position
        there = self._floor.find(self.thing, near)
        is_watched = self.main is not None and self._beat.parts[self.main].attends_to == Target("thing", self.thing)
        reach = _IN_SIGHT if is_watched and self.thing not in OPENINGS else _TOGETHER
        if there is None or (self.featured and not self._beat.cue.from_person and distance(there, near) > reach):
            return ()
        if self.thing in OPENINGS:
            return points_round(vector(there) * (1, 0, 1) + (0, 1.4, 0), 0.7)
        facts = facts_of(self.thing)
        # A table is found by its mark, which is on top of it. Anything else is found by its foot, on a shelf perhaps.
        foot = 0 if self._floor.marks(self.thing) else there[1]
        return points_round(vector((there[0], foot + facts.height / 2, there[2])), min(facts.radius, facts.height / 2))

    def thing_front(self) -> float | None:
        """The way that the thing faces, if it stands upright as a clock does, and so has a back that tells nothing."""
        facts, props = facts_of(self.thing or ""), self._sight.blocking.props
        is_upright = facts.height > max(1.2 * facts.radius, 0.1)
        return next((prop.yaw for prop in props if prop.piece == self.thing and is_upright), None)

    def thing_points_at_hand(self) -> tuple[Point, ...]:
        """As `thing_points`, if the thing is with the main actor. A shot of them should not have it hidden."""
        points = self.thing_points()
        is_at_hand = points and self.main is not None and distance(points[0], self._actors[self.main].position) < 2
        return points if is_at_hand else ()

    def is_near(self, other: int | None) -> bool:
        if other is None or self.main is None:
            return False
        return distance(self._actors[self.main].position, self._actors[other].position) < _TOGETHER

    def indices(self, *names: str) -> tuple[int, ...]:
        return tuple(self.names.index(name) for name in dict.fromkeys(names) if name in self.names)

    def side(self, cue: CameraCue) -> Point | None:
        """The side of the line that the beat's cameras keep to."""
        if self.main is None:
            return None
        actor, blocking = self._actors[self.main], self._sight.blocking
        if cue.direction:
            return side_for_direction(facing(actor.yaw), cue.direction == "left to right")
        if postures(blocking)[self.main] in ("moving", "airborne"):
            return open_side(blocking.set, actor.position, as_point(actor.position + facing(actor.yaw)))
        if is_at_work(self._beat.parts[self.main]) and self.thing and not self._beat.speaker:
            return None  # They are dealing with a thing, so there is no line.
        if self.other is not None and distance(actor.position, self._actors[self.other].position) > 0.3:
            side = open_side(blocking.set, actor.position, self._actors[self.other].position)
            # Two who sit side by side are shot from in front, whatever room there is behind them.
            ahead = float(facing(actor.yaw) @ side + facing(self._actors[self.other].yaw) @ side)
            return as_point(-vector(side)) if ahead < -0.9 else side
        return None

    def _find_other(self, last_speaker: str | None) -> int | None:
        """Whom the subject is dealing with."""
        if self.main is None:
            return None
        part, here = self._beat.parts[self.main], self._actors[self.main].position
        named = [*(part.contact or ("",))[1:], *_people([part.attends_to] if part.attends_to else [])]
        ahead = here + facing(self._actors[self.main].yaw)
        by_distance = sorted(range(len(self._actors)), key=lambda n: distance(self._actors[n].position, ahead))
        likely = [
            *self.indices(*named),
            *self.featured,
            *self.indices(last_speaker or ""),
            *by_distance,
        ]
        return next((actor for actor in likely if actor != self.main), None)


def points_round(centre: Array, reach: float) -> tuple[Point, ...]:
    """Six points at that distance from it, for a camera to frame."""
    return tuple(as_point(centre + reach * side) for side in (*np.eye(3), *-np.eye(3)))


def _people(targets: tuple[Target, ...] | list[Target]) -> list[str]:
    return [target.name for target in targets if target.kind == "person"]
