"""Covers a blocked beat as a director would: the shot to cut to, and the others that a DP would offer."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from storyboarder.analysis.beats import BeatAnalysis, CameraCue
from storyboarder.directing import views
from storyboarder.directing.cues import ANGLES, DUTCH_ROLL
from storyboarder.directing.floor import Floor, distance
from storyboarder.directing.pieces import facts_of
from storyboarder.directing.setup import Setup
from storyboarder.directing.subjects import Subjects, points_round
from storyboarder.stage.geometry import as_point, facing, vector, wrapped
from storyboarder.stage.posing.actors import postures
from storyboarder.stage.scenery.library import piece_designs
from storyboarder.stage.sight import EMBRACES, Sight
from storyboarder.stage.staging import ShotSize

_PLAIN_FACES = ("calm", "talking", "determined")
_AT_REST = ("stand", "relaxed", "sit", "sit back", "sit forward", "slump", "lie", "drive", "work", "sleep")
_GENTLE_CONTACTS = ("handshake", "hug", "kiss", "hold hands", "hand over", "comfort", "whisper", "slap", "high five")
_LEVEL = 0.6  # Metres between two people's eye heights.
_FLAT, _NEXT_TO = 0.04, 1.5  # metres
_MOST_IN_A_MEDIUM = 3  # More people would hide one another.
_TIGHTEN_AFTER = (4, 8)  # After so many speeches in a row, singles; after so many more, close-ups.


@dataclass(frozen=True)
class SceneSoFar:
    """How a scene has gone so far."""

    speeches: int = 0  # In a row, before this beat.
    last_speaker: str | None = None
    moved: frozenset[str] = frozenset()  # The people who have just arrived, moved, sat down or stood up.
    last_setup: Setup | None = None


class Coverage:
    """The set-ups for one beat."""

    def __init__(self, beat: BeatAnalysis, sight: Sight, floor: Floor, so_far: SceneSoFar):
        self._beat, self._sight, self._so_far = beat, sight, so_far
        self._is_inside = floor.set.design.is_inside
        self._actors = sight.blocking.actors
        self._subjects = Subjects(beat, sight, floor, so_far.last_speaker)

    def setups(self, cue: CameraCue) -> list[Setup]:
        """The best comes first. It obeys the cue, and is no jump cut from the shot before."""
        natural = list(self._natural())
        last = self._so_far.last_setup
        is_same_shot = last is not None and (natural[0].size, natural[0].actors) == (last.size, last.actors)
        if is_same_shot and len(natural) > 1 and not (self._subjects.has_a_large_thing or self._is_turned(natural[0])):
            natural.append(natural.pop(0))
        offered = [*natural, *self._others(natural[0])]
        if cue != CameraCue(subjects=cue.subjects, move=cue.move):
            asked = self._asked(cue, natural[0])
            offered = [replace(asked, is_asked_for=True), replace(asked, off_axis=80), *offered]
        side = self._subjects.side(cue)
        # A wide shot of nobody has no line to keep.
        return list(dict.fromkeys(replace(s, side=side) if s.actors or s.size == "insert" else s for s in offered))

    def _natural(self) -> Iterator[Setup]:
        """What the beat calls for, and then the next best things."""
        beat, subject = self._beat, self._subjects.main
        if beat.interest == "crowd" and not beat.is_new_place:
            yield from views.of_crowd(self._sight.blocking)
        if beat.is_new_place and not (beat.speaker or beat.is_about_hands):
            yield from views.with_audience(self._master(), self._sight.blocking)
        if beat.is_new_place and len(self._actors) > 1 and not beat.is_about_hands and self._subjects.is_of_a_thing:
            yield self._master()
        if beat.is_about_hands or (self._subjects.is_of_a_thing and facts_of(self._subjects.thing or "").is_small):
            yield from self._inserts()
        if self._subjects.is_of_a_thing and (points := self._subjects.thing_points()):
            # Whoever is next to it is shown whole, and not from the neck down.
            nearby = (n for n, actor in enumerate(self._actors) if distance(actor.position, points[0]) < _NEXT_TO)
            shown = tuple(dict.fromkeys([*self._subjects.featured, *nearby]))
            yield Setup("wide" if beat.is_new_place else "full", shown, points, off_axis=60)
        if subject is None:
            yield from views.of_empty_set(beat, self._so_far.last_setup, self._is_inside)
            return
        posture, actor = postures(self._sight.blocking)[subject], self._actors[subject]
        is_action = posture in ("moving", "airborne", "swimming")
        is_of_nobody = not (self._subjects.featured or self._subjects.thing or beat.is_about_a_face)
        if (beat.interest == "view" or is_of_nobody) and not (beat.speaker or is_action or actor.contact):
            master = replace(self._master(), points=self._subjects.thing_points())
            is_far = beat.interest == "view" and not (self._is_inside or self._subjects.featured)
            yield from views.of_place(master, None if beat.is_new_place else self._so_far.last_setup, is_far)
        if beat.is_about_a_face and not (is_action or actor.contact or beat.is_new_place):
            yield Setup("close-up", (subject,), off_axis=20)
            yield Setup("medium close-up", (subject,), off_axis=55)  # For when the last shot was that close-up.
        if actor.pose == "pose for photo":  # The camera is the photographer's.
            posing = [n for n, other in enumerate(self._actors) if other.pose == actor.pose]
            yield replace(self._group("medium", subject, *posing), bearing=0)
            yield replace(self._group("full", subject, *posing), bearing=0)
        if actor.gesture == "fish" and not beat.speaker:  # From in front, the water would be behind the camera.
            yield Setup("wide", self._subjects.featured or (subject,), bearing=wrapped(actor.yaw + 110))
        if beat.is_new_place and (not is_action or (actor.pose == "walk" and not self._is_inside)):
            is_busy = actor.contact or (len(self._actors) <= 2 and (actor.gesture or actor.holding))
            yield replace(self._master(), size="full" if is_busy else "wide", points=self._subjects.thing_points())
        if actor.contact:
            action = actor.contact.action
            pair = self._group("medium" if action in _GENTLE_CONTACTS else "full", subject, actor.contact.partner)
            if action not in _GENTLE_CONTACTS and self._subjects.has_a_large_thing:
                pair = replace(pair, points=self._subjects.thing_points())
            yield replace(pair, off_axis=90) if action in EMBRACES else pair
        if beat.speaker:
            yield from self._speech(subject)
        has_moved = self._so_far.moved & {self._subjects.names[n] for n in self._subjects.featured}
        large_thing = self._subjects.thing_points() if self._subjects.has_a_large_thing else ()
        thing = large_thing or self._subjects.thing_points_at_hand()
        if is_action or has_moved or large_thing or actor.pose not in _AT_REST:
            company = (
                [self._subjects.other]
                if has_moved and self._subjects.is_near(self._subjects.other) and not is_action
                else []
            )
            yield replace(self._group("full", *self._subjects.featured or [subject], *company), points=thing)
        if len(self._subjects.featured) > 1:
            is_held = any(other.holding == self._subjects.thing for other in self._actors)
            size: ShotSize = "medium" if len(self._subjects.featured) <= _MOST_IN_A_MEDIUM else "full"
            yield replace(self._group(size, *self._subjects.featured), points=() if is_held else thing)
        if actor.expression not in _PLAIN_FACES and not (actor.gesture or actor.holding or beat.interest != "people"):
            yield Setup("close-up", (subject,))
        if (
            self._subjects.thing
            and not large_thing
            and (points := self._subjects.thing_points())
            and actor.holding != self._subjects.thing
        ):
            # A flat thing on a table can be made out only from above.
            is_flat = facts_of(self._subjects.thing).height < _FLAT and points[0][1] < 1.2
            yield Setup("medium", (subject,), points, angle="high" if is_flat else "eye", off_axis=40)
            yield from self._inserts()
        if not self._subjects.featured:
            yield self._master()
        # A cut to the same person needs another angle as well as another size.
        is_same_subject = self._so_far.last_setup and self._so_far.last_setup.actors == (subject,)
        yield Setup("medium", (subject,), off_axis=68 if is_same_subject else 40)
        if beat.interest != "people":
            yield self._group("full", subject)
        yield Setup("medium close-up", (subject,))

    def _is_turned(self, setup: Setup) -> bool:
        """Whether it looks another way than the shot before, so that the cut is no jump whatever their sizes."""
        last = self._so_far.last_setup
        return last is not None and setup.bearing is not None and setup.bearing != last.bearing

    def _speech(self, speaker: int) -> Iterator[Setup]:
        """Over the shoulder at first, and tighter as the talk goes on."""
        actor, speeches = self._actors[speaker], self._so_far.speeches
        if self._subjects.names[speaker] in self._so_far.moved and self._subjects.is_near(self._subjects.other):
            yield self._group("medium", speaker, self._subjects.other)
        if actor.expression not in _PLAIN_FACES or speeches >= _TIGHTEN_AFTER[1]:
            yield Setup("close-up", (speaker,), off_axis=22)
        if speeches < _TIGHTEN_AFTER[0]:
            yield from self._over(self._subjects.other, speaker)
        yield Setup("medium close-up", (speaker,), off_axis=25)
        yield from self._over(self._subjects.other, speaker)

    def _others(self, best: Setup) -> Iterator[Setup]:
        subject, other = self._subjects.main, self._subjects.other
        if subject is None:
            yield from (Setup("wide", bearing=bearing) for bearing in (50, -50, 180, 120, -120))
        else:
            yield Setup("close-up", (subject,))
            yield self._master()
            yield from self._over(other, subject)
            if other is not None and self._subjects.is_near(other):
                yield self._group("medium", subject, other)
                yield Setup("medium close-up", (other,))
        yield replace(best, angle="low", over=None, size="medium" if best.over is not None else best.size)
        yield replace(self._master(), size="wide", angle="high")
        yield from self._inserts()
        if subject is not None:
            yield self._group("full", subject)
            yield Setup("medium close-up", (subject,), off_axis=85)
            yield Setup("extreme close-up", (subject,), off_axis=15)
        yield replace(self._master(), angle="overhead", bearing=0)
        yield replace(self._master(), size="wide" if self._is_inside else "establishing", off_axis=110)

    def _asked(self, cue: CameraCue, natural: Setup) -> Setup:
        viewer = next(iter(self._subjects.indices(cue.from_person or "")), None)
        shown = tuple(actor for actor in self._subjects.featured if actor != viewer)
        setup = natural
        if cue.angle == "point of view" and viewer is not None:
            return Setup("medium", shown, self._subjects.thing_points(), lens=cue.lens, seen_by=viewer)
        if cue.size == "over the shoulder":
            subject = (
                shown[0] if shown else self._subjects.other if viewer == self._subjects.main else self._subjects.main
            )
            near = viewer if viewer is not None else self._subjects.other
            if subject is not None and near is not None and near != subject:
                setup = Setup("over the shoulder", (subject,), over=near)
        elif cue.size == "two-shot":
            setup = (
                self._group("medium", *[*self._subjects.featured, self._subjects.other][:2])
                if self._actors
                else natural
            )
        elif cue.size == "insert" or (
            cue.size and "close" in cue.size and (self._subjects.is_of_a_thing or self._beat.is_about_hands)
        ):
            setup = next(self._inserts(), natural)
        elif cue.size in ("wide", "establishing") or (cue.angle == "aerial" and not cue.size):
            setup = replace(self._master(), size=cue.size or "establishing", points=self._subjects.thing_points())
        elif cue.size and self._subjects.main is not None:
            setup = Setup(
                cue.size,
                self._subjects.featured[:2] if cue.size in ("medium", "full") and shown else (self._subjects.main,),
            )
        elif cue.angle == "low" and natural.actors and not self._actors[natural.actors[0]].contact:
            # A lens far enough back for several people, or for a table, cannot look up at anyone.
            is_seated = self._actors[natural.actors[0]].support is not None
            size: ShotSize = "medium close-up" if is_seated else "medium" if natural.size == "medium" else "full"
            setup = Setup(size, natural.actors[:1]) if is_seated or len(natural.actors) > 1 else natural
        elif cue.angle == "overhead" and natural.size not in ("insert", "full", "wide"):
            setup = replace(self._group("full", *self._subjects.featured), points=self._subjects.thing_points())
        return replace(
            setup,
            angle=ANGLES.get(cue.angle, setup.angle),
            lens=cue.lens,
            roll=DUTCH_ROLL if cue.angle == "dutch" else 0,
            off_axis=80 if cue.direction else setup.off_axis,
            bearing=0 if cue.angle == "overhead" else setup.bearing,  # It is square to the set.
        )

    def _master(self) -> Setup:
        everyone = dict.fromkeys([*self._subjects.featured, *range(len(self._actors))])
        return self._group("wide", *everyone)

    def _group(self, size: ShotSize, *actors: int | None) -> Setup:
        """People together, or on the move, are seen from the side. One who is still is seen more from the front."""
        shown = tuple(dict.fromkeys(actor for actor in actors if actor is not None))
        is_lone = len(shown) == 1 and postures(self._sight.blocking)[shown[0]] in ("standing", "sitting")
        return Setup(size, shown, off_axis=32 if is_lone else 56)

    def _over(self, near: int | None, subject: int) -> Iterator[Setup]:
        """Only of two who look at one another, from about the same height."""
        if near is not None and self._subjects.is_near(near):
            one, other = self._actors[subject], self._actors[near]
            towards = (vector(one.position) - other.position) / max(distance(one.position, other.position), 0.1)
            is_level = abs(self._sight.people[subject].eyes[1] - self._sight.people[near].eyes[1]) < _LEVEL
            if is_level and self._sight.facing(near) @ towards > 0.3 and self._sight.facing(subject) @ towards < -0.3:
                yield Setup("over the shoulder", (subject,), over=near)

    def _open_end(self, actor: int) -> float:
        """The bearing from which one can see under their table: from the side that is towards the middle of the set."""
        sitter = self._actors[actor]
        return sitter.yaw + (75 if facing(sitter.yaw + 90) @ sitter.position < 0 else -75)

    def _inserts(self) -> Iterator[Setup]:
        holders = [n for n, actor in enumerate(self._actors) if actor.holding and actor.holding == self._subjects.thing]
        if (
            not holders
            and self._subjects.thing
            and facts_of(self._subjects.thing).is_small
            and (points := self._subjects.thing_points())
        ):
            hands = (
                self._sight.people[n].joint("hand_r") for n in self._subjects.featured if self._actors[n].right_hand
            )
            insert = Setup("insert", points=(*points, *map(as_point, hands)), angle="high")
            if (front := self._subjects.thing_front()) is not None:
                yield replace(insert, angle="eye", bearing=front)
            yield insert
        elif (actor := holders[0] if holders else self._subjects.main) is not None:
            held = self._actors[actor].holding
            if held or self._beat.is_about_hands:
                reach = max(0.1, min(facts_of(held).height, 0.5) / 2 if held else 0)
                grip, yaw = self._sight.people[actor].grip, self._actors[actor].yaw
                points, design = points_round(grip[:3, 3], reach), piece_designs().get(held or "")
                if self._actors[actor].gesture == "under table":
                    yield Setup(
                        "insert", points=points_round(grip[:3, 3], 0.17), elevation=0, bearing=self._open_end(actor)
                    )
                if design and design.grip.style == "flat":  # Its face is towards its holder.
                    yield Setup(
                        "insert", points=points_round(grip[:3, 3] + 0.05 * grip[:3, 1], 1.3 * reach), seen_by=actor
                    )
                yield Setup("insert", points=points, bearing=yaw - 60)
                yield Setup("insert", points=points, bearing=yaw + 50, angle="high")
