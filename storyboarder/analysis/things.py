"""Says which piece a noun phrase names."""

from storyboarder.analysis.beats import Thing
from storyboarder.analysis.lexicon import piece_phrases, piece_rests, set_phrases, vocabulary
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.words import phrase_ending
from storyboarder.cartoon.world import props
from storyboarder.stage.scenery.builder import build_piece

OPENINGS = ("door", "window")  # Every set has its own, or none. They are never brought on.
OPEN_DOOR = "open door"  # The piece that is laid over a set's door while it stands open.
TABLES = ("table", "desk", "counter", "picnic table")
_SEATS = frozenset("seat saddle pew step".split())  # These are no pieces, but one sits in or on them.
GUNS = ("gun", "revolver", "rifle", "shotgun", "machine gun", "ray gun", "crossbow")
_PORTABLE = ("box", "suitcase", "ball", "toolbox", "rock", "pumpkin", "shoe", "crate", "cooler", "tyre")
_FIXTURES = {"window": "window", "windscreen": "window", "windshield": "window", "doorway": "door", "exit": "door"}
_FIXTURES |= {"booth": "booth", "counter": "counter"}
_POSES_ON = {"seat": "sit", "bed": "lie", "driver": "drive", "saddle": "ride"}
_PLAYTHING = frozenset("toy stuffed plush cuddly plastic miniature".split())
_TOYS = {"animal": "teddy bear", "vehicle": "toy car"}  # What stands for a toy one, by where the real one rests.
_MOST_COPIES = 4
_TALLEST_HANDY = 0.32  # metres


def thing_named(noun: NounPhrase) -> Thing | None:
    """There is none in "a ring of smoke", "his chest", "no dog" or "by phone"."""
    if noun.is_person or noun.pronoun or noun.article in ("no", "any") or (noun.is_body_part and noun.owner):
        return None
    if fixture := phrase_ending(noun.words, _FIXTURES):
        return Thing(_FIXTURES[fixture])
    phrase = phrase_ending(noun.words, piece_phrases())
    if noun.of and not vocabulary().containers.intersection(noun.head.noun_forms):
        return None
    is_a_place = len(phrase_ending(noun.words, set_phrases()) or "") > len(phrase or "")
    if phrase is None or (is_a_place and rests(piece_phrases()[phrase]) not in ("water", "vehicle")):
        return None
    is_bare = not (
        noun.article or noun.owner or noun.head.is_plural or len(noun.words) > 1 or noun.head.text[0].isupper()
    )
    if is_bare and phrase not in vocabulary().uncounted:
        return None
    piece = piece_phrases()[phrase]
    if noun.of and phrase in ("glass", "bottle"):  # A glass of water is a water glass.
        piece = piece_phrases().get(f"{noun.of.head.lower} {phrase}", piece)
    if rests(piece) in _TOYS and any(word.lower in _PLAYTHING for word in noun.words[:-1]):
        return Thing(_TOYS[rests(piece)])
    if phrase == "bag" and noun.of:  # A bag of rice is no handbag.
        piece = "duffel bag" if noun.of.head.lower in ("money", "cash", "tools", "guns", "clothes") else "paper bag"
    colour = next(filter(None, (vocabulary().colours.get(word.lower) for word in noun.words[:-1])), None)
    is_counted = noun.head.is_plural and phrase != noun.head.lower and piece != "key"
    count = noun.number or (3 if piece_rests()[piece] in ("animal", "sky") else 2)
    return Thing(piece, colour, min(count, _MOST_COPIES) if is_counted else 1)


def rests(piece: str) -> str:
    return piece_rests().get(piece, "ground")


def is_small(piece: str) -> bool:
    return rests(piece) in ("hand", "table")


def can_be_held(piece: str) -> bool:
    return is_small(piece) or piece in _PORTABLE


def is_handy(piece: str) -> bool:
    """Whether one would pick it up in order to use it, as one would a plate but not a lamp."""
    is_bulky = rests(piece) == "table" and height_of(piece) > _TALLEST_HANDY
    return (is_small(piece) and not is_bulky) or piece in ("ball", "shoe")


def height_of(piece: str) -> float:
    """In metres. A cut-out has the height of the cartoon's prop."""
    if len(boxes := build_piece(piece).boxes):
        return float(boxes[:, 1, 1].max())
    return props()[piece].extent[3] if piece in props() else 0


def can_be_picked_up(piece: str) -> bool:
    """These are held only where the story says so outright."""
    return can_be_held(piece) or piece in vocabulary().liftable


def is_a_seat(noun: NounPhrase) -> bool:
    return not _SEATS.isdisjoint(noun.head.noun_forms)


def pose_on(piece: str) -> str | None:
    """The pose of someone who is on or in this piece, if that is what it is for."""
    if piece in props() and props()[piece].seat and props()[piece].pose != "stand":
        return props()[piece].pose
    marks = build_piece(piece).marks if piece in piece_rests() and piece not in TABLES else ()
    return next((_POSES_ON[mark.kind] for mark in marks if mark.kind in _POSES_ON), None)


def can_be_lain_on(piece: str) -> bool:
    return is_bed(piece) or piece in ("sofa", "bench")


def is_bed(piece: str | None) -> bool:
    """A stretcher is one, and so is a bath."""
    return piece is not None and pose_on(piece) == "lie"
