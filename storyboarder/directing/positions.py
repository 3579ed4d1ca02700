"""Where each person of a scene is. They take their place once, and keep it until the story moves them."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations, takewhile

import numpy as np

from storyboarder.analysis.beats import BeatAnalysis, Part, Target
from storyboarder.analysis.scene import RESTING, posture_of
from storyboarder.analysis.things import OPENINGS, TABLES, is_bed
from storyboarder.directing.floor import Floor, Spot, distance
from storyboarder.directing.parts import AIMS, attention, is_at_work, support_for
from storyboarder.directing.pieces import STOOD_ON, facts_of, working_spot
from storyboarder.directing.seating import take_support
from storyboarder.stage.geometry import Array, Point, as_point, euler, facing, unit, vector, wrapped, yaw_towards
from storyboarder.stage.posing.library import contacts, poses
from storyboarder.stage.staging import SupportKind

_ACROSS = 80  # The yaw of someone who faces the right of the screen.
_FIRST_PLACE = Spot((-0.6, 0, 0), _ACROSS)  # The next person will join them there.
_TALKING, _CHASING, _STRIDE, _FAR = 1.25, 2.0, 1.3, 7  # Distances.
_RUN_UP = 2.0  # How far short of their place someone is seen who arrives on the move.
_JOINED = 2.5  # Someone whose move ends this near to their companion turns to them.
_CHEAT = 22  # degrees
_FROM_BEHIND = ("tackle", "restrain")  # Someone who arrives to do these has caught their partner up.
_RING = (180, 105, 255, 140, 220, 60, 300, 20)  # Where round a group a newcomer may stand. Upstage is best.
_ELBOW_ROOM, _LEG_ROOM, _LYING_RADIUS = 0.6, 1.7, 0.85
_AT_A_TABLE, _ABREAST, _STRUCK_FROM = 1.2, 0.62, 1.6  # Distances.
_IN_LINE = 0.35  # Someone is in the way if going by them is no more than this much further.
_ON_THE_WAY = 0.55  # A move is shown this far along, and is over by the next beat.


class Positions:
    """Moves people about one floor, a beat at a time."""

    def __init__(self, floor: Floor):
        self.floor = floor
        self.spots: dict[str, Spot] = {}  # By person's name.
        self._destinations: dict[str, Point] = {}  # Of those who were on their way somewhere in the last beat.
        self._lying: set[str] = set()  # Those who have been given room to lie on the floor.
        self._in_touch: set[str] = set()  # Those who have not yet stepped back from a contact.
        self._at_work: set[str] = set()  # Those whom this beat has put at a piece, facing the way that it needs.

    def move(self, parts: list[Part], beat: BeatAnalysis, bring: Callable[[Target], None]) -> None:
        """`bring` puts a thing on the set, when someone is about to be placed by it."""
        self.spots = {part.who: self.spots[part.who] for part in parts if part.who in self.spots}
        self._at_work.clear()
        self._finish_moves(parts)
        self._change_drivers(parts)
        for part in sorted(parts, key=lambda one: (one.pose != "drive", _is_placed_by_another(one), bool(one.contact))):
            self.spots[part.who] = self._place(part, beat, bring)

    def put(self, name: str, spot: Spot) -> None:
        """The user's choice. It ends any move that they were making."""
        if self.spots.get(name, spot) != spot:
            self.spots[name] = spot
            self._destinations.pop(name, None)

    def clear_tables(self) -> None:
        """Nobody leans on a table that is no longer there."""
        tables = self.floor.marks("table")
        for name, spot in self.spots.items():
            if spot.support and all(distance(table.position, spot.position) > _AT_A_TABLE for table in tables):
                self.spots[name] = spot._replace(support=replace(spot.support, table=None))

    def step_clear(self, part: Part) -> None:
        """Of a vehicle that has been brought on where they stand, or of someone who has come there to work."""
        spot = self.spots[part.who]
        workers = (self.spots[name].position for name in self._at_work if part.who not in self._at_work)
        is_in_the_way = not part.contact and any(distance(spot.position, worker) < _ELBOW_ROOM for worker in workers)
        if not (spot.support or spot.position[1]) and (is_in_the_way or self.floor.is_in_a_vehicle(spot.position)):
            self.spots[part.who] = spot._replace(position=self._room(part.who, spot.position))

    def locate(self, target: Target, near: Point = (0, 0, 0)) -> Point | None:
        if target.kind == "thing":
            return self.floor.find(target.name, near)
        return self.spots[target.name].position if target.name in self.spots else None

    def _finish_moves(self, parts: list[Part]) -> None:
        for part in parts:
            if (end := self._destinations.get(part.who)) and part.who in self.spots:
                spot, host = self.spots[part.who]._replace(position=self._room(part.who, end)), self._companion(part)
                if host and part.pose == "stand" and distance(host.position, spot.position) < _JOINED:
                    spot = spot._replace(yaw=_cheated(yaw_towards(spot.position, host.position)))
                self.spots[part.who] = spot
        self._destinations = {}

    def _change_drivers(self, parts: list[Part]) -> None:
        """When a passenger takes the wheel, both they and the last driver have to be seated again."""
        seats = {name: spot.support.kind for name, spot in self.spots.items() if spot.support}
        misplaced = [p for p in parts if p.who in seats and (p.pose == "drive") != (seats[p.who] == "driver")]
        for part in misplaced if any(part.pose == "drive" for part in misplaced) else ():
            del self.spots[part.who]

    def _place(self, part: Part, beat: BeatAnalysis, bring: Callable[[Target], None]) -> Spot:
        spot, kind = self.spots.get(part.who), support_for(part)
        if kind:
            if spot and _stays_on(spot, part, kind):
                return spot
            near = spot.position if spot else _FIRST_PLACE.position
            if found := take_support(self.floor, part, kind, self._others(part.who), self._companion(part), near):
                return found
        if part.placing and part.placing.target.kind == "thing":
            bring(part.placing.target)
        return self._on_the_floor(part, spot, beat)

    def _on_the_floor(self, part: Part, spot: Spot | None, beat: BeatAnalysis) -> Spot:
        if poses()[part.pose].posture == "swimming" and (water := self.floor.marks("water")):
            abreast = 1.6 * [*self.spots, part.who].index(part.who) * facing(water[0].yaw + 40)
            return Spot(as_point(water[0].position + abreast), water[0].yaw)
        is_new = spot is None
        if spot is None:
            spot = self._arrival(part, beat)
        elif part.who in self._in_touch and not part.contact and poses()[part.pose].posture == "standing":
            self._in_touch.remove(part.who)
            spot = spot._replace(position=self._room(part.who, spot.position - 0.3 * facing(spot.yaw)))
        elif spot.support or not self.floor.is_underfoot(spot.position):
            spot = Spot(self._room(part.who, spot.position + 0.4 * facing(spot.yaw)), spot.yaw)
        if poses()[part.pose].posture != "lying":
            self._lying.discard(part.who)
        elif part.who not in self._lying:  # Where they stood, their head might end up under the furniture.
            self._lying.add(part.who)
            spot = spot._replace(position=self.floor.room_near(spot.position, [], _LYING_RADIUS))
        if posture_of(part.pose) == "sitting" or part.pose in ("lie", "sleep"):
            spot = self._side_by_side(part, spot, beat)
        if part.pose == "dive" and not part.placing and (water := self.floor.marks("water")):
            edge = self._room(part.who, water[0].position)
            yaw = round(yaw_towards(edge, water[0].position))
            return Spot(as_point(edge + 0.6 * distance(edge, water[0].position) * facing(yaw)), yaw)
        if part.pose == "fall" and not is_new:
            return self._fallen(part, spot)
        if part.gesture == "fish" and not part.placing and (water := self.floor.marks("water")):
            return spot._replace(position=self._room(part.who, water[0].position))  # As near as there is ground.
        if part.pose == "pose for photo":
            return self._in_line(part, beat)
        if beat.cue.direction and poses()[part.pose].posture == "moving":
            spot = spot._replace(yaw=_ACROSS if beat.cue.direction == "left to right" else -_ACROSS)
        if part.contact and (partner := self.spots.get(part.contact[1])) and part.contact[0] in contacts():
            return self._in_contact(part, spot, partner, contacts()[part.contact[0]].distance)
        is_moving = poses()[part.pose].posture in ("moving", "airborne") or part.pose == "swim"
        if part.placing and (placed := self._by_target(part, spot, is_moving)):
            return placed
        if part.exits:
            way_out = self.floor.find("door", spot.position) or as_point(spot.position + 3 * facing(spot.yaw))
            return self._on_the_way(part.who, spot, way_out)
        if part.enters and is_new and (door := self.floor.find("door", spot.position)):
            end = spot.position
            if (host := self._companion(part)) and not host.support:  # They stop short, and so do not cross the line.
                end = self._room(part.who, host.position + _TALKING * unit((vector(door) - host.position) * (1, 0, 1)))
            return self._on_the_way(part.who, Spot(door, 0), end, share=0.3)
        return self._moving_on(part, spot, is_new, beat) if is_moving else spot

    def _moving_on(self, part: Part, spot: Spot, is_new: bool, beat: BeatAnalysis) -> Spot:
        """With nowhere to go, a newcomer is on the way to those who are still, and anyone else heads clear of them."""
        people = [other.position for other in self._still(beat)]
        if is_new:
            is_on_foot = posture_of(part.pose) == "moving"
            start = Spot(self._room(part.who, spot.position - _RUN_UP * facing(spot.yaw)), spot.yaw)
            return self._on_the_way(part.who, start, spot.position, share=0) if people and is_on_foot else spot
        for turn in (0,) if beat.cue.direction else (0, 60, -60, 120, -120, 180):
            ends = [spot.position + share * _STRIDE * facing(spot.yaw + turn) for share in (0.5, 1, 1.6)]
            if all(distance(end, person) > _ELBOW_ROOM for end in ends for person in people):
                break
        return Spot(self._room(part.who, ends[1]), wrapped(spot.yaw + turn))

    def _arrival(self, part: Part, beat: BeatAnalysis) -> Spot:
        """A newcomer joins the group: opposite one person, or in a ring. Those who travel together go abreast."""
        others, companion = self._others(part.who), self._companion(part)
        if companion is None:
            is_still = poses()[part.pose].posture == "standing"
            return Spot(self._room(part.who, _FIRST_PLACE.position), _cheated(_ACROSS) if is_still else _ACROSS)
        if part.contact and part.contact[0] in _FROM_BEHIND and (partner := self.spots.get(part.contact[1])):
            return Spot(as_point(partner.position - facing(partner.yaw)), partner.yaw)
        is_in_step = posture_of(part.pose) == "moving" and companion not in self._still(beat)
        if is_in_step and not part.enters and not companion.support:
            return Spot(self._room(part.who, companion.position + 0.8 * facing(companion.yaw + 70)), companion.yaw)
        centre = np.mean([other.position for other in others], axis=0)
        if len(others) == 1:
            is_abed = companion.support and companion.support.kind == "bed"
            wanted = companion.position + _TALKING * facing(
                companion.yaw + (90 if is_abed else 0 if companion.support else _CHEAT)
            )
        elif all(other.support for other in others):
            wanted = centre + facing(40)  # At the open end of their table, and a little aside from the camera.
        else:
            places = [self._room(part.who, centre + (0.9 + 0.08 * len(others)) * facing(yaw)) for yaw in _RING]
            wanted = vector(min(places, key=lambda place: _masked([place, *(other.position for other in others)])))
        position = self._room(part.who, wanted)
        return Spot(position, _cheated(yaw_towards(position, centre)))

    def _by_target(self, part: Part, spot: Spot, is_moving: bool) -> Spot | None:
        assert part.placing
        relation, target = part.placing.relation, part.placing.target
        there = self.locate(target, spot.position)
        if there is None or target.name == part.who:
            return None
        other = self.spots.get(target.name) if target.kind == "person" else None
        outwards = unit((vector(spot.position) - there) * (1, 0, 1)) if distance(spot.position, there) else facing(0)
        if relation == "away from":
            return Spot(self._room(part.who, spot.position + 1.5 * outwards), round(yaw_towards(there, spot.position)))
        if relation == "far from":
            position = self._room(part.who, there + _FAR * facing(130))
            return Spot(position, round(yaw_towards(position, there)))
        if relation == "back to":
            return Spot(spot.position, round(yaw_towards(there, spot.position)))
        is_worked_at = facts_of(target.name).rests == "ground" and target.name not in (*TABLES, *OPENINGS)
        is_used = (is_worked_at and is_at_work(part)) or (target.name in STOOD_ON and part.pose != "stand")
        if relation == "at" and is_used and (piece := self.floor.piece_at(target.name, there)):
            is_fitted = self.floor.set.design.is_inside and piece not in self.floor.props
            self._at_work.add(part.who)
            return Spot(*working_spot(piece, is_fitted))
        if other and relation == "behind":
            position = self._room(
                part.who, other.position - (_CHASING if is_moving or part.gesture in AIMS else 1) * facing(other.yaw)
            )
        elif other and relation == "beside":
            return Spot(self._room(part.who, other.position + 0.8 * facing(other.yaw + 90)), other.yaw)
        elif other and relation == "opposite":
            position = self._room(part.who, other.position + _TALKING * facing(other.yaw))
        else:
            gap = 1.0 if other else 0 if target.name in ("door", "window") else 0.3
            position = self._room(part.who, there + gap * outwards)
        if relation == "towards" and is_moving:
            return self._on_the_way(part.who, spot, position)
        marks = [mark for mark in self.floor.marks(target.name) if mark.position == there and not other]
        is_idle = part.pose == "stand" and not (part.gesture or part.attends_to)
        if is_idle and not (other or marks):  # They stand by it, and not with their nose to it.
            return Spot(position, _cheated(yaw_towards(position, (0, 0, 1))))
        return Spot(position, marks[0].yaw if marks and relation != "towards" else round(yaw_towards(position, there)))

    def _side_by_side(self, part: Part, spot: Spot, beat: BeatAnalysis) -> Spot:
        """On the ground, two who were face to face would have their legs through each other."""
        for other in takewhile(lambda other: other.who != part.who, beat.parts):
            there = self.spots.get(other.who)
            is_alike = there is not None and not there.support and posture_of(other.pose) == posture_of(part.pose)
            if there and is_alike and distance(there.position, spot.position) < _LEG_ROOM and there.yaw != spot.yaw:
                return Spot(self._room(part.who, there.position + 0.8 * facing(there.yaw + 90)), there.yaw)
        return spot

    def _fallen(self, part: Part, spot: Spot) -> Spot:
        """They go over backwards, away from whoever hit them."""
        near = (other for other in self._others(part.who) if distance(other.position, spot.position) < _STRUCK_FROM)
        yaw = next((round(yaw_towards(spot.position, other.position)) for other in near), spot.yaw)
        return Spot(self._room(part.who, spot.position - 0.9 * facing(yaw)), yaw)

    def _in_line(self, part: Part, beat: BeatAnalysis) -> Spot:
        """Those who pose for a picture stand shoulder to shoulder, and face the front of the set."""
        posing = [other.who for other in beat.parts if other.pose == part.pose]
        rest = [spot.position for name, spot in self.spots.items() if name not in posing]
        middle = self.floor.room_near((0, 0, 0), rest, 0.5 * _ABREAST * len(posing))
        across = (posing.index(part.who) - (len(posing) - 1) / 2) * _ABREAST
        return Spot(as_point(middle + vector((across, 0, 0))), round(-12 * across))

    def _on_the_way(self, name: str, start: Spot, end: Point, share: float = _ON_THE_WAY) -> Spot:
        self._destinations[name] = end
        position = self._room(name, start.position + share * (vector(end) - start.position))
        return Spot(position, round(yaw_towards(start.position, end)) if distance(start.position, end) else start.yaw)

    def _in_contact(self, part: Part, spot: Spot, partner: Spot, gap: float) -> Spot:
        """They go to their partner, who need not move, on a side where nobody else is."""
        outwards = unit((vector(spot.position) - partner.position) * (1, 0, 1))
        turns = vector([euler(turn) @ outwards for turn in (0, 45, -45, 90, -90, 180)])
        places = (partner.position + gap * turns) * (1, 0, 1)
        bystanders = [other.position for other in self._others(part.who) if other is not partner]
        clear = (place for place in places if all(distance(place, other) > _ELBOW_ROOM for other in bystanders))
        position = as_point(next(clear, places[0]))
        self._in_touch.add(part.who)
        if partner.support:
            position = self.floor.room_near(position, [], 0.2)
        return Spot(position, round(yaw_towards(position, partner.position)))

    def turn(self, part: Part, beat: BeatAnalysis) -> None:
        """Someone who is standing turns to what they attend to. In a group they turn only part of the way."""
        spot, target = self.spots[part.who], attention(part, beat)
        there = target and self.locate(target, spot.position)
        if part.gesture == "fish" and not beat.speaker:
            there = next((mark.position for mark in self.floor.marks("water")), there)
        is_free = not spot.support and poses()[part.pose].posture in ("standing", "kneeling", "crouching")
        is_free &= part.who not in self._at_work
        if there and is_free and not part.contact and distance(there, spot.position) > 0.2:
            turn = wrapped(yaw_towards(spot.position, there) - spot.yaw)
            if abs(turn) > (25 if part.attends_to else 65):
                self.spots[part.who] = spot._replace(yaw=round(wrapped(spot.yaw + 0.85 * turn)))

    def _companion(self, part: Part) -> Spot | None:
        """Whom they are placed by: whom the story names, or else whoever came last."""
        named = (target.name for target in (part.placing and part.placing.target, part.attends_to) if target)
        others = [name for name in (*named, *reversed(self.spots)) if name in self.spots and name != part.who]
        return self.spots[others[0]] if others else None

    def _still(self, beat: BeatAnalysis) -> list[Spot]:
        still = (part.who for part in beat.parts if posture_of(part.pose) in ("standing", *RESTING))
        return [self.spots[name] for name in still if name in self.spots]

    def _others(self, name: str) -> list[Spot]:
        return [spot for other, spot in self.spots.items() if other != name]

    def _room(self, name: str, wanted: Array | Point) -> Point:
        return self.floor.room_near(wanted, [spot.position for spot in self._others(name)])


def _stays_on(spot: Spot, part: Part, kind: SupportKind) -> bool:
    """Whether what they are on will still do."""
    if spot.support is None or (part.on and part.placing and part.on not in spot.support.piece):
        return False
    return (spot.support.kind == "bed") == (kind == "bed" or is_bed(part.on))


def _masked(people: Sequence[Point]) -> int:
    """How often one of them stands between two of the others."""
    return sum(
        distance(one, third) + distance(third, other) < distance(one, other) + _IN_LINE
        for index, third in enumerate(people)
        for one, other in combinations([*people[:index], *people[index + 1 :]], 2)
    )


def _cheated(yaw: float) -> float:
    """Someone in profile is turned a little towards the front of the set, as actors cheat to the camera."""
    return round(yaw - math.copysign(_CHEAT, yaw) if 50 < abs(yaw) < 130 else yaw)


def _is_placed_by_another(part: Part) -> bool:
    return part.placing is not None and part.placing.target.kind == "person"
