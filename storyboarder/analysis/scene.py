"""Who and what is on the set. It lasts from beat to beat, until the story moves on."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from storyboarder.analysis.beats import BeatAnalysis, CameraCue, Interest, Part, Place, Target, Thing
from storyboarder.analysis.places import SEATED_PLACES, outside_of, place_at
from storyboarder.analysis.things import GUNS, OPENINGS, can_be_held, can_be_lain_on, pose_on, rests
from storyboarder.analysis.word_lists import Activity, listed
from storyboarder.stage.posing.library import poses
from storyboarder.stage.staging import Expression

RESTING = ("sitting", "lying", "kneeling", "crouching", "swimming")  # The postures that last.
_LASTING_GESTURES = listed(
    "aim, aim rifle, phone, hands up, hands behind back, hands on head, arms folded, play guitar, under table"
)
_AFTERWARDS = {"fall": "lie", "trip": "lie face down", "duck": "stand", "bowled over": "lie", "hang": "hang"}
_AFTERWARDS |= {"swim": "tread water"}
_UNCROWDED, _LINGERING = 3, 2  # So many people, and so many beats.
_STROKES = ("kick", "throw", "swing", "punch")  # The game goes on, but these are over at once.
_DINING = ("restaurant", "cafe", "diner", "dining room")
_STAFF = frozenset("waiter waitress server chef cook barista host hostess cashier butler maid manager owner".split())
_POOLS = ("pool", "indoor pool", "lake", "river", "sea")
_RIDING = ("ride", "cycle")
_KEPT_IN_HAND = (*GUNS, *listed("baby, umbrella, torch, lantern, sword, staff, walking stick, suitcase, guitar"))
_MOST_PEOPLE, _MOST_THINGS = 12, 8


def posture_of(pose: str) -> str:
    return poses()[pose].posture if pose in poses() else "standing"


def _is_staff(name: str) -> bool:
    return not _STAFF.isdisjoint(name.lower().split())


class SceneState:
    """One location's people and things, and what the beat in hand has said of them."""

    def __init__(self, place: Place):
        self.place = place
        self.parts: dict[str, Part] = {}  # By name, in order of arrival.
        self.things: dict[str, Thing] = {}  # By piece, in order of arrival.
        self.last_thing: str | None = None  # What "it" would mean.
        self.last_speakers: list[str] = []  # The latest comes first.
        self.carried_in: dict[str, str] = {}  # What people held in the location before, if they come straight here.
        self._left_with: dict[str, str] = {}  # What those who have gone were holding.
        self._beats = 0  # How many there have been here.
        self._last_featured: dict[str, int] = {}
        self.posed: set[str] = set()  # Those whose posture the story has ever given here.
        self.activities: dict[str, Activity] = {}  # What each person is at, until they do something else.
        self.is_new = True
        self.has_arrived = False  # This beat ends a journey, so the riders will dismount.
        self.featured: list[Target] = []
        self.newcomers: set[str] = set()
        self.busy: set[str] = set()  # Those whom this beat has given a pose.
        self.just_left: set[str] = set()  # In the beat before.
        self.just_moved: set[str] = set()
        self.seen_outside: list[Thing] = []  # Through a window.
        self.speaker: str | None = None
        self.is_about_hands = self.is_about_a_face = False
        self.interest: Interest = "people"

    def analysis(self, cue: CameraCue) -> BeatAnalysis:
        held = {part.holding for part in self.parts.values()}

        def is_here(target: Target) -> bool:
            if target.kind == "person":
                return target.name in self.parts
            return target.name in (*self.things, *held, *OPENINGS)

        return BeatAnalysis(
            self.place,
            self.is_new,
            tuple(self.parts.values()),
            tuple(self.things.values()),
            tuple(sorted(filter(is_here, dict.fromkeys(self.featured)), key=self._matters_less)),
            self.speaker if self.speaker in self.parts else None,
            self.is_about_hands,
            self.is_about_a_face,
            replace(cue, subjects=tuple(filter(is_here, cue.subjects))),
            self.interest,
        )

    def cutaway(self) -> BeatAnalysis | None:
        """A shot of what this beat has seen through a window."""
        if not self.seen_outside:
            return None
        place = place_at(outside_of(self.place.location), self.place.time, self.place.weather)
        featured = tuple(Target("thing", thing.piece) for thing in self.seen_outside)
        return BeatAnalysis(place, things=tuple(self.seen_outside), featured=featured)

    def next_beat(self) -> None:
        """Keeps what lasts, and forgets what belonged to the beat that is over."""
        for part in [part for part in self.parts.values() if self.has_arrived and part.pose in _RIDING]:
            self.set_pose(part.who, "stand")
        for name in [name for name, activity in self.activities.items() if not activity.lasts]:
            self.end_activity(name)
        self.just_left = {name for name, part in self.parts.items() if part.exits}
        self.just_moved = {name for name, part in self.parts.items() if posture_of(part.pose) == "moving"}
        after = {name: self._afterwards(part) for name, part in self.parts.items()}
        self._left_with |= {
            name: part.holding for name, part in after.items() if part.holding and self.parts[name].exits
        }
        self.parts = {name: part for name, part in after.items() if not self.parts[name].exits}
        self._last_featured |= dict.fromkeys((*self.newcomers, *(target.name for target in self.featured)), self._beats)
        for piece in filter(None, (part.holding for part in self.parts.values())):
            self._last_featured.setdefault(piece, self._beats)
        self._beats += 1
        self.things = {piece: thing for piece, thing in self.things.items() if not thing.thrown_by}
        self.seen_outside, self.interest = [], "people"
        self.is_new = self.has_arrived = self.is_about_hands = self.is_about_a_face = False
        self.speaker, self.featured, self.newcomers, self.busy = None, [], set(), set()

    def bring(self, name: str) -> None:
        if name not in self.parts:
            pose = "sit" if self.place.location in SEATED_PLACES else "stand"
            self.parts[name] = Part(name, pose, holding=self.carried_in.pop(name, None))
            self.newcomers.add(name)
        if len(self.parts) > _MOST_PEOPLE:
            self.remove(next(iter(self.parts)))

    def seat_with_the_rest(self, name: str) -> None:
        """Someone who has not been seen to enter was there all along, so they are sitting if all the others are."""
        others = [part for part in self.parts.values() if part.who != name]
        if (
            others
            and not _is_staff(name)
            and all(posture_of(part.pose) == "sitting" and part.pose != "sit up in bed" for part in others)
        ):
            self.set_pose(name, "sit")

    def seat_diners(self) -> None:
        """Whoever is found in a restaurant is at a table, unless they work there or the story has them elsewhere."""
        for name in self.newcomers - self.busy if self.place.location in _DINING else ():
            part = self.parts.get(name)
            is_in_company = any(  # With someone who is on their feet.
                other.who in self.posed and posture_of(other.pose) != "sitting" and not _is_staff(other.who)
                for other in self.parts.values()
            )
            is_placed = part is None or part.enters or part.exits or part.placing or part.contact
            if not (is_placed or is_in_company or _is_staff(name)):
                self.set_pose(name, "sit")

    def thin_out(self, extras: Collection[str]) -> None:
        """The extras whom the story has stopped mentioning drift away, and sooner from a crowded set."""
        for name in extras:
            lingering = _LINGERING if len(self.parts) > _UNCROWDED else 2 * _LINGERING
            is_forgotten = self._beats - self._last_featured.get(name, self._beats) > lingering
            if is_forgotten and len(self.parts) > 2 and self.parts[name].pose == "stand":
                self.remove(name)

    def put_away_forgotten(self) -> None:
        """Prose seldom says that a thing is put down. It is gone once the story has stopped mentioning it."""
        for part in [part for part in self.parts.values() if part.holding and not part.gesture]:
            is_forgotten = self._beats - self._last_featured.get(part.holding or "", self._beats) > _LINGERING
            if is_forgotten and part.holding not in _KEPT_IN_HAND and part.who not in self.activities:
                self.empty_hands(part.who)

    def remove(self, name: str) -> None:
        self.parts.pop(name, None)

    def recast(self, old: str, new: str) -> None:
        self.parts.pop(new, None)
        self.parts = {(new if name == old else name): part for name, part in self.parts.items()}
        self.change(new, who=new)
        self.featured = [Target("person", new) if target.name == old else target for target in self.featured]

    def change(self, name: str, **values: Any) -> None:
        if name in self.parts:
            self.parts[name] = replace(self.parts[name], **values)

    def set_pose(self, name: str, pose: str, on: str | None = None) -> None:
        """They keep their seat if they can take the pose on it."""
        if part := self.parts.get(name):
            on = on or (part.on if posture_of(pose) in ("sitting", "lying") and "ground" not in pose else None)
            if on and posture_of(pose) == "lying" and not can_be_lain_on(on):
                pose, on = ("sleep sitting", on) if pose == "sleep" else (pose, None)
            if part.on and not on and rests(part.on) in ("animal", "vehicle"):  # The horse stays when they dismount.
                self.things.setdefault(part.on, Thing(part.on))
            is_settled = posture_of(pose) == posture_of(part.pose) or part.who in self.newcomers
            self.change(name, pose=pose, on=on, gesture=part.gesture if is_settled else None)
            self.busy.add(name)
            self.posed.add(name)
            if posture_of(pose) == "moving" and part.contact and part.contact[0] == "comfort":
                self.change(name, contact=("hold hands", part.contact[1]))  # It is the one touch that walks.
            if posture_of(pose) == "swimming":
                self.empty_hands(name)

    def put_down_bulky(self, name: str) -> None:
        if (held := self.parts[name].holding) and not can_be_held(held) and rests(held) == "ground":
            self.empty_hands(name)
            self.put(Thing(held))

    def end_activity(self, name: str) -> None:
        """They put down its tool, and stay sitting or lying if they were."""
        activity, part = self.activities.pop(name, None), self.parts.get(name)
        if not (activity and part):
            return
        if part.holding in activity.holding and not activity.is_kept:
            self.empty_hands(name)
        if part.gesture == activity.gesture:
            self.change(name, gesture=None)
        if part.pose in (activity.pose, activity.others) and posture_of(part.pose) not in (
            "sitting",
            "lying",
            "swimming",
        ):
            self.change(name, pose="stand")

    def wake(self, name: str) -> None:
        if (part := self.parts.get(name)) and part.expression == "asleep":
            awake = {"sleep": "lie", "sleep sitting": "sit"}
            self.change(name, pose=awake.get(part.pose, part.pose), expression="calm")

    def put(self, thing: Thing) -> None:
        is_occupied = pose_on(thing.piece) and any(part.on == thing.piece for part in self.parts.values())
        if thing.piece not in OPENINGS and not is_occupied:
            self.things.setdefault(thing.piece, thing)
        if len(self.things) > _MOST_THINGS:
            del self.things[next(iter(self.things))]

    def take(self, name: str, piece: str) -> None:
        if name in self.parts and self.parts[name].holding != piece:
            self.change(name, holding=piece, gesture=None)
            self.things.pop(piece, None)

    def release(self, name: str, piece: str) -> None:
        if self.parts[name].holding == piece:
            self.empty_hands(name)

    def empty_hands(self, name: str) -> None:
        self.change(name, holding=None, gesture=None)

    def carried_out(self) -> dict[str, str]:
        """What each person would take with them. Someone who is sitting leaves their cup behind, but not a gun."""
        taking = (part for part in self.parts.values() if posture_of(part.pose) not in RESTING or part.holding in GUNS)
        held = {part.who: part.holding for part in taking if part.holding and part.who not in self.activities}
        return self._left_with | held

    def holder_of(self, piece: str) -> str | None:
        return next((part.who for part in self.parts.values() if part.holding == piece), None)

    def _matters_less(self, target: Target) -> bool:
        """In "The door opens and Ann comes in" and "The phone rings and Ann sits up", Ann matters most."""
        is_scenery = rests(target.name) in ("ground", "far") and not can_be_held(target.name)
        return target.kind == "thing" and (is_scenery or (bool(self.busy) and can_be_held(target.name)))

    def _afterwards(self, part: Part) -> Part:
        pose = _AFTERWARDS.get(part.pose) or (part.pose if posture_of(part.pose) in RESTING else "stand")
        pose = "swim" if part.pose == "dive" and self.place.location in _POOLS else pose
        gesture = part.gesture if part.gesture in _LASTING_GESTURES else None
        if part.who in self.activities and posture_of(part.pose) in ("standing", "sitting", "kneeling"):
            pose = pose if part.pose in _STROKES else part.pose
            gesture = gesture or self.activities[part.who].gesture if part.gesture else None
        is_asleep = part.expression == "asleep" and posture_of(pose) in RESTING
        aimed_at = part.attends_to if gesture in ("aim", "aim rifle") else None
        expression: Expression = "asleep" if is_asleep else "calm"
        return Part(part.who, pose, gesture, expression, part.on, part.holding, attends_to=aimed_at)
