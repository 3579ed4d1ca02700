"""Blocks a scene, beat by beat."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from storyboarder.analysis.beats import BeatAnalysis, Part, Target, Thing
from storyboarder.analysis.things import OPEN_DOOR, TABLES
from storyboarder.directing.acting import act
from storyboarder.directing.floor import Floor, Spot, distance
from storyboarder.directing.pieces import facts_of, stands_for
from storyboarder.directing.positions import Positions
from storyboarder.directing.props import OBSTACLE_POSES, place_obstacle, place_thing
from storyboarder.directing.thing_states import open_door, overturn
from storyboarder.stage.furniture import set_of, set_without, taken_by
from storyboarder.stage.posing.library import poses
from storyboarder.stage.staging import MAX_ACTORS, Actor, Blocking, Prop

_AT_THE_TABLE = 1.6  # Metres from its middle.


class SceneBlocker:
    """Keeps one location's geography. Give it each of the scene's beats, in order."""

    def __init__(self, set_name: str):
        self.floor = Floor(set_name)
        self._positions = Positions(self.floor)
        self._props: dict[Thing, list[Prop]] = {}
        self._obstacles: list[Thing] = []  # What was climbed or jumped in the last beat.
        self._holders: dict[str, str] = {}  # Who last held each piece.

    def block(self, beat: BeatAnalysis, cast: Mapping[str, Actor]) -> Blocking:
        """`cast` has each person's id and appearance, by name. The actors are in the order of the beat's parts."""
        parts = [self._as_possible(part) for part in beat.parts[:MAX_ACTORS]]
        self._clear_away(beat)
        for thing in [thing for thing in beat.things if thing.is_overturned and thing not in self._props]:
            parts = [self._overturning(part, thing, beat) for part in parts]
        self._positions.move(parts, beat, partial(self._bring_things, beat))
        self._bring_things(beat)
        for part in parts:
            self._positions.step_clear(part)
            self._positions.turn(part, beat)
        self._holders |= {part.holding: part.who for part in parts if part.holding}
        actors, place = act(self._positions, parts, beat, cast), beat.place
        props, fixtures = tuple(self.floor.props), self._fixtures(beat)
        return Blocking(place.set, place.time, place.weather, actors, props, place.crowd, fixtures)

    def adopt(self, blocking: Blocking, names: Mapping[str, str]) -> None:
        """Carry on from a blocking that the user has changed. `names` has each character id's person."""
        for actor in blocking.actors:
            if name := names.get(actor.character):
                self._positions.put(name, Spot(actor.position, actor.yaw, actor.support))
        if list(blocking.props) != self.floor.props:
            self.floor.set = set_of(blocking)
            self.floor.props = list(blocking.props)
            self._props = {thing: [p for p in blocking.props if stands_for(p, thing.piece)] for thing in self._props}

    def _fixtures(self, beat: BeatAnalysis) -> tuple[Prop, ...]:
        near = next((spot.position for spot in self._positions.spots.values()), (0, 0, 0))
        own = (thing.piece for thing in beat.things if not self._props.get(thing))
        return tuple(Prop(piece, (at[0], 0, at[2])) for piece in own if (at := self.floor.find(piece, near)))

    def _as_possible(self, part: Part) -> Part:
        """Nobody stands up in a car, or on the sea."""
        part = part if part.pose in poses() else replace(part, pose="stand")
        posture = poses()[part.pose].posture
        if not self.floor.has_standing_room and posture != "sitting":
            return replace(part, pose="sit")
        if self.floor.set.design.medium in ("afloat", "underwater") and not part.on and posture != "swimming":
            return replace(part, pose="swim" if posture == "moving" else "tread water")
        return part

    def _overturning(self, part: Part, thing: Thing, beat: BeatAnalysis) -> Part:
        """Someone who is on the set tips a thing over from where they are, before they go anywhere."""
        spot = self._positions.spots.get(part.who)
        if spot is None or part.pose == "fall" or beat.featured[:1] != (Target("person", part.who),):
            return part
        self._props[thing] = self._change_state(thing, spot, part.pose)
        return replace(part, placing=None) if part.placing and part.placing.target.name == thing.piece else part

    def _clear_away(self, beat: BeatAnalysis) -> None:
        """An obstacle has been left behind by the next beat, or everyone would be on the wrong side of it."""
        gone = [prop for thing in self._obstacles for prop in self._props.get(thing, ())]
        self._props |= {thing: [] for thing in self._obstacles}
        self._obstacles = []
        overturned = {thing.piece for thing in beat.things if thing.is_overturned}
        for thing in [thing for thing in self._props if thing not in beat.things]:
            props = self._props.pop(thing)
            gone += [] if thing.piece in overturned else props  # Those are about to be tipped over where they are.
        self.floor.props = [prop for prop in self.floor.props if prop not in gone]
        self.floor.set = set_without(self.floor.set.name, taken_by(self.floor.props))

    def _bring_things(self, beat: BeatAnalysis, only: Target | None = None) -> None:
        featured = [target.name for target in beat.featured if target.kind == "person"]
        doing = {part.who: part.pose for part in beat.parts if part.pose in poses()}
        table = next(
            (target.name for target in beat.featured if target.kind == "thing" and target.name in TABLES), None
        )
        things = (thing for thing in beat.things if only is None or only.name == thing.piece)
        for thing in sorted(things, key=lambda thing: (thing.piece != table, thing.on is not None)):
            owners = [thing.thrown_by, self._holders.get(thing.piece), *featured, *self._positions.spots]
            name = next((name for name in owners if name in self._positions.spots), None) or ""
            owner, pose = self._positions.spots.get(name), doing.get(name, "stand")
            is_in_the_way = pose in OBSTACLE_POSES and Target("thing", thing.piece) in beat.featured and only is None
            if thing.is_overturned or thing.piece == OPEN_DOOR:
                if thing not in self._props and only is None:
                    self._props[thing] = self._change_state(thing, owner, pose)
            elif owner and is_in_the_way and (obstacle := place_obstacle(self.floor, thing, owner, pose)):
                self.floor.props = [p for p in self.floor.props if p not in self._props.get(thing, ()) or p in obstacle]
                self._props[thing] = obstacle
                self._obstacles.append(thing)
            elif thing not in self._props:
                is_moving = poses()[doing.get(name or next(iter(featured), ""), "stand")].posture == "moving"
                if table and facts_of(thing.piece).is_small:  # It goes on the table that is named with it.
                    owner = _at_the_table(self.floor, table, owner)
                self._props[thing] = place_thing(
                    self.floor, thing, list(self._positions.spots.values()), owner, is_moving
                )

    def _change_state(self, thing: Thing, owner: Spot | None, pose: str) -> list[Prop]:
        if thing.piece == OPEN_DOOR:
            return open_door(self.floor, owner.position if owner else (0, 0, 0))
        tipped = overturn(self.floor, thing, list(self._positions.spots.values()), owner, pose == "fall")
        self._positions.clear_tables()
        return tipped


def _at_the_table(floor: Floor, table: str, owner: Spot | None) -> Spot | None:
    """Where someone would be to put a thing on it. They need not really go there."""
    near = owner.position if owner else (0, 0, 0)
    there = floor.find(table, near)
    if there is None or (owner and distance(there, near) < _AT_THE_TABLE):
        return owner
    return Spot((there[0], 0, there[2] + 0.6), 180)
