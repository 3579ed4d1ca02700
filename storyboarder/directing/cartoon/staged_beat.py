"""Puts a beat's analysis into the cartoon's terms. The cartoon draws only those whom the beat is about."""

from dataclasses import dataclass, replace

from storyboarder.analysis.beats import BeatAnalysis, Part, Place
from storyboarder.analysis.places import WATERSIDE, is_inside, is_vehicle
from storyboarder.analysis.scene import posture_of
from storyboarder.cartoon.sketch import Prop
from storyboarder.cartoon.world import Setting, poses, props, settings
from storyboarder.stage.posing.library import poses as stage_poses
from storyboarder.stage.scenery.library import piece_kinds

_MOST_PEOPLE, _MOST_PROPS = 4, 4


def _by_word(names: dict[str, str]) -> dict[str, str]:
    return {word: name for name, words in names.items() for word in words.split(", ")}


# The cartoon's nearest name for each of the stage's that it lacks.
_SETTINGS = _by_word(
    {
        "cafe": "diner, cafe terrace",
        "bar": "nightclub, casino, bowling alley",
        "dining room": "restaurant",
        "road": "car interior, truck cab, car park, petrol station, bridge, diner front",
        "office": "interrogation room, courtroom, police station, boardroom, banking hall, control room, study",
        "hallway": "stairwell, lift, lobby, station hall, corridor, locker room, waiting room",
        "bedroom": "hotel room",
        "warehouse": "gym, basement, factory, boxing ring, storeroom",
        "train carriage": "plane cabin, bus interior, cockpit",
        "suburb": "porch, house front",
        "lake": "river",
        "street": "building site, building front, parade route, bus stop",
        "alley": "industrial yard, prison yard",
        "village": "western street, church front",
        "cabin": "barn, attic, tent interior",
        "cave": "tunnel",
        "hospital": "operating theatre, consulting room",
        "laboratory": "morgue",
        "classroom": "lecture hall, assembly hall",
        "theatre": "television studio, big top, concert stage, cinema",
        "station": "subway platform",
        "pool": "indoor pool",
        "rooftop": "balcony",
        "stadium": "playing field, baseball field, tennis court, ice rink, basketball court",
        "meadow": "battlefield, fireworks display, golf course",
        "castle": "ruins",
        "garden": "wedding garden",
        "shop": "boutique, gift shop, laundromat",
        "garage": "parking garage",
        "museum": "aquarium",
        "savanna": "zoo",
        "forest": "cabin front",
    }
)
_POSES = _by_word(
    {
        "run": "sprint, jog, skate, tackle",
        "sneak": "peek, tiptoe",
        "sit on the ground": "sit cross-legged, hug knees",
        "drive": "row",
        "fall": "trip",
        "crouch": "bend over, dig, crawl",
        "fight": "punch, slap, strangle",
        "throw": "swing",
        "push": "pull, lift, shove",
        "recoil": "cower, stagger, back away, hands up, cover mouth",
        "embrace": "hug, kiss, comfort",
        "cheer": "clap",
        "wave": "beckon, salute, raise hand, stop, high five",
        "point": "aim, aim rifle, shout, explain, shake fist",
        "talk": "plead, whisper, sing",
        "weep": "head in hands",
        "hands on hips": "laugh",
        "reach": "hold out, hold up, reach up, knock, open door, handshake, hand over, grab, help up, hold hands",
        "hold": "carry, read, text, cook, sweep, play guitar, write",
        "drink": "eat, smoke, phone, photograph, look through",
    }
)
_BY_POSTURE = {
    "moving": "walk",
    "sitting": "sit",
    "lying": "lie",
    "kneeling": "kneel",
    "crouching": "crouch",
    "airborne": "jump",
    "swimming": "swim",
}
_EXPRESSIONS = {"calm": "", "disgusted": "angry", "sly": "happy"}
_SIZES = {"two-shot": "medium", "medium close-up": "close-up", "extreme close-up": "close-up"}


@dataclass(frozen=True)
class StagedPart:
    """What one figure does in a beat."""

    who: str  # A person's name.
    pose: str
    expression: str
    holding: str | None
    on: str | None


@dataclass(frozen=True)
class StagedBeat:
    """What the cartoon shows of one beat."""

    setting: str
    place: Place
    is_new_place: bool
    parts: list[StagedPart]  # The subject comes first.
    props: list[Prop]
    listener: StagedPart | None  # Someone else who is there.
    cue: str  # A shot size that the text asks for.
    is_speech: bool
    is_about_a_thing: bool


def stage_beat(beat: BeatAnalysis) -> StagedBeat:
    is_swimming = any(posture_of(part.pose) == "swimming" for part in beat.parts)
    # The cartoon's shores have no water to be in.
    location = "sea" if is_swimming and beat.place.location in WATERSIDE else beat.place.location
    neutral = "living room" if is_inside(location) else "park"
    setting = settings()[location if location in settings() else _SETTINGS.get(location, neutral)]
    present = {part.who: _staged_part(part, beat, setting) for part in beat.parts}
    names = [target.name for target in beat.featured if target.kind == "person"]
    pieces = [target.name for target in beat.featured if target.kind == "thing"]
    if not names:
        names = [part.who for part in beat.parts if part.holding in pieces]
    if not (names or pieces):
        names = list(present)[:-3:-1]
    parts = [present[name] for name in names[:_MOST_PEOPLE]]
    if driver := next((part for part in parts if part.on and props()[part.on].encloses), None):
        parts = [part for part in parts if part is driver or not part.on]  # Only the driver's seat is seen.
    shown = [
        Prop(kind, thing.colour)
        for thing in beat.things
        if thing.piece in pieces and (kind := _prop(thing.piece)) and not _is_in_the_setting(kind, setting)
        for _ in range(thing.count if props()[kind].rests in ("animal", "sky", "water") else 1)
    ]
    addressed = [part.attends_to.name for part in beat.parts if part.who == beat.speaker and part.attends_to]
    others = [present[name] for name in (*addressed, *reversed(present)) if name in present and name not in names]
    return StagedBeat(
        setting.name,
        beat.place,
        beat.is_new_place,
        parts,
        shown[:_MOST_PROPS],
        replace(others[0], expression="", pose="sit" if others[0].on else "stand") if others else None,
        _SIZES.get(beat.cue.size or "", beat.cue.size or ("establishing" if beat.cue.angle == "aerial" else "")),
        is_speech=names == [beat.speaker] and not shown,
        is_about_a_thing=beat.is_about_hands or (bool(pieces) and beat.featured[0].kind == "thing"),
    )


def _staged_part(part: Part, beat: BeatAnalysis, setting: Setting) -> StagedPart:
    pose, holding, on = _pose(part.pose), _prop(part.holding), _prop(part.on)
    if is_vehicle(beat.place.location):
        pose, on = "drive", "truck" if beat.place.location == "truck cab" else "car"
    on = on if on and props()[on].seat else _usual_seat(part.pose, pose, setting)
    if not on:
        pose = {"sit": "sit on the ground", "work": "kneel"}.get(pose, pose)
    received = [other.contact[0] for other in beat.parts if other.contact and other.contact[1] == part.who]
    embraces = [contact for contact in received if _POSES.get(contact) == "embrace"]
    action = next(filter(None, [part.contact and part.contact[0], *embraces, part.gesture]), None)
    if pose in ("stand", "sit") or (pose == "drive" and action):
        upper_body = _pose(action) if action else "stand"
        pose = upper_body if upper_body != "stand" else "hold" if holding else pose
    if pose == "swim" and not setting.is_water:
        pose = "stand"
    if setting.is_submerged:
        pose, on = "swim", None
    expression = _EXPRESSIONS.get(part.expression, part.expression) or poses()[pose].expression
    return StagedPart(part.who, pose, expression, holding, on)


def _pose(name: str) -> str:
    posture = stage_poses()[name].posture if name in stage_poses() else "standing"
    return name if name in poses() else _POSES.get(name) or _BY_POSTURE.get(posture, "stand")


def _usual_seat(stage_pose: str, pose: str, setting: Setting) -> str | None:
    has_bed = setting.name in ("bedroom", "hospital")
    if has_bed and (pose == "lie" or stage_pose == "sit up in bed"):
        return "bed"
    seats = {"drive": "boat" if setting.is_water else "car", "ride": "bicycle", "sit": setting.seat}
    return setting.seat if pose == "work" and setting.is_inside else seats.get(pose)


def _prop(piece: str | None) -> str | None:
    return next((kind for kind in piece_kinds(piece or "") if kind in props()), None)


def _is_in_the_setting(kind: str, setting: Setting) -> bool:
    return props()[kind].rests in ("far", "ground") and not props()[kind].seat and kind in setting.words
