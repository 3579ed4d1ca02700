"""One character's appearance, on the stage and in the cartoon. The stage's is the one that boards keep."""

import functools
from dataclasses import asdict, fields, replace
from typing import Any

from storyboarder.cartoon import sketch
from storyboarder.cartoon.wardrobe import GREY_HAIR, HAIR_COLOURS
from storyboarder.stage.appearance import Age, Appearance

# The cartoon's nearest value to each that it lacks.
_NEAREST = {
    "age": {"small child": "child", "teenager": "adult", "middle-aged": "adult"},
    "hair": {"cropped": "short", "afro": "curly", "braids": "ponytail", "balding": "bald"},
    "outfit": {
        "hoodie": "jumper",
        "shirt": "jumper",
        "apron": "t-shirt",
        "overalls": "jumper",
        "scrubs": "t-shirt",
        "white coat": "coat",
        "police": "jacket",
        "military": "jacket",
        "robe": "coat",
    },
    "hat": {"beanie": "cap", "peaked cap": "cap"},
}


@functools.lru_cache(maxsize=1024)
def for_cartoon(appearance: Appearance) -> sketch.Appearance:
    traits: dict[str, Any] = {trait.name: getattr(appearance, trait.name) for trait in fields(sketch.Appearance)}
    traits |= {name: nearest[traits[name]] for name, nearest in _NEAREST.items() if traits[name] in nearest}
    return sketch.Appearance(**traits)


@functools.lru_cache(maxsize=1024)
def for_stage(appearance: sketch.Appearance) -> Appearance:
    """Nothing is lost: `for_cartoon` gives it back."""
    return Appearance(**asdict(appearance))


def aged(appearance: Appearance, age: Age) -> Appearance:
    """The same person, younger or older."""
    if age == appearance.age:
        return appearance
    if age == "elder":
        return replace(appearance, age=age, hair_colour=GREY_HAIR)
    if appearance.age == "elder" and appearance.hair_colour == GREY_HAIR:
        appearance = replace(appearance, hair_colour=HAIR_COLOURS[1])
    if age in ("adult", "middle-aged"):
        return replace(appearance, age=age)
    hair = "short" if appearance.hair in ("bald", "balding") else appearance.hair
    outfit = appearance.outfit if appearance.outfit in ("dress", "jumper", "hoodie") else "t-shirt"
    return replace(appearance, age=age, hair=hair, outfit=outfit, hat="none", beard=False, moustache=False)
