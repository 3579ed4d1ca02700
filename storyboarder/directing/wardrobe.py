"""Makes up whatever the story does not say of a person's looks. The same name always gives the same ones."""

import colorsys
import random
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from storyboarder.analysis.beats import Part, Person
from storyboarder.board.appearances import aged, for_cartoon, for_stage
from storyboarder.cartoon.wardrobe import dress
from storyboarder.stage.appearance import Appearance
from storyboarder.stage.staging import Actor

_COSTUME_COLOURS = {"scrubs": "#4fa6a0", "white coat": "#eeeeea", "police": "#26355a", "military": "#5c6640"}


def dress_person(person: Person, name: str, taken: Collection[str], seed: int) -> Appearance:
    """It starts from the cartoon's choice, so that StoryGAN's frames show the same people. See `dress` for `taken`."""
    traits: dict[str, Any] = dict(person.traits)
    outline = for_cartoon(Appearance(traits.get("build", person.likely_build), traits.get("age", "adult")))
    made_up = for_stage(dress(name, outline.build, outline.age, taken, seed))
    rng = random.Random(f"{name} {seed} stage")
    if made_up.top in taken:  # A large cast has used up the cartoon's colours.
        shade = colorsys.hsv_to_rgb(rng.random(), rng.uniform(0.35, 0.7), rng.uniform(0.4, 0.85))
        made_up = replace(made_up, top="#" + bytes(round(255 * channel) for channel in shade).hex())
    if "build" not in traits or traits.get("age") == "teenager" or rng.random() < 0.5:
        made_up = replace(made_up, beard=False)  # A beard hides the mouth, and would make a wrong guess worse.
    if "hat" in traits and made_up.outfit == "dress":
        made_up = replace(made_up, outfit="jacket")
    if colour := _COSTUME_COLOURS.get(traits.get("outfit", "")):
        made_up = replace(made_up, top=colour)
    return replace(replace(made_up, face=rng.randrange(10_000)), **traits)


def dress_for_scene(actor: Actor, part: Part) -> Actor:
    """Gives them the age and the costume that they have in this scene."""
    looks: dict[str, Any] = dict(part.looks)
    if colour := _COSTUME_COLOURS.get(looks.get("outfit", "")):
        looks.setdefault("top", colour)
    appearance = replace(aged(actor.appearance, looks.get("age", actor.appearance.age)), **looks)
    return actor if appearance == actor.appearance else replace(actor, appearance=appearance, usual=actor.appearance)
