"""Says which piece a noun phrase means in a scene."""

from collections.abc import Sequence
from dataclasses import replace

from storyboarder.analysis.beats import Thing
from storyboarder.analysis.lexicon import piece_rests
from storyboarder.analysis.looks import is_worn
from storyboarder.analysis.noun_phrase import NounPhrase
from storyboarder.analysis.places import VEHICLE_HOUSES, is_inside, is_vehicle
from storyboarder.analysis.roster import Roster
from storyboarder.analysis.scene import SceneState
from storyboarder.analysis.things import GUNS, OPEN_DOOR, can_be_held, rests, thing_named
from storyboarder.analysis.word_matcher import WordMatcher
from storyboarder.stage.scenery.library import piece_kinds


class ThingFinder:
    """It knows what "it" would be, what is here already, and what could be."""

    def __init__(self, scene: SceneState, roster: Roster, pets: dict[str, str], matcher: WordMatcher | None):
        self._scene, self._roster, self._pets, self._matcher = scene, roster, pets, matcher

    def find(self, noun: NounPhrase, subjects: Sequence[str]) -> Thing | None:
        scene = self._scene
        held = next((part.holding for name in subjects if (part := scene.parts.get(name)) and part.holding), None)
        is_pet_meant = noun.pronoun in ("he", "she") and self._pets and not self._roster.people
        if noun.pronoun == "it" or (
            (noun.pronoun == "them" or [word.lower for word in noun.words] == ["one"]) and held
        ):
            is_last_meant = noun.pronoun == "it" and scene.last_thing and (can_be_held(scene.last_thing) or not held)
            piece = scene.last_thing if is_last_meant else held
            return scene.things.get(piece, Thing(piece)) if piece else None
        is_of_people = noun.article == "the" and any(self._roster.records[n].is_one_of_several for n in scene.parts)
        is_another = noun.head.lower == "one" and bool(noun.article or noun.owner) and not is_of_people
        if is_another and can_be_held(scene.last_thing or ""):
            return Thing(scene.last_thing or "")  # As in "gives her a new one".
        if is_pet_meant or noun.name in self._pets:
            return Thing(self._pets.get(noun.name) or list(self._pets.values())[-1])
        if not (noun.is_indefinite or noun.is_person) and (piece := self._called_again(noun, held)):
            return scene.things.get(piece, Thing(piece))
        common = replace(noun, words=[word for word in noun.words if not word.is_name])
        thing = thing_named(common) if common.words else None
        if name := noun.name or next((other.name for other in noun.descriptions), ""):
            kinds = [thing, *map(thing_named, noun.descriptions)]
            animal = next((kind for kind in kinds if kind and rests(kind.piece) == "animal"), None)
            if animal and name.title() not in self._roster.speakers:
                self._pets[name] = animal.piece
                return animal
            return None
        if thing and thing.piece == "gun" and not noun.is_indefinite:  # "The gun" is the revolver, if there is one.
            here = [held, *scene.things, *(part.holding for part in scene.parts.values())]
            return Thing(next((piece for piece in here if piece in GUNS), None) or "gun")
        thing = thing or self._guessed_thing(noun)
        return thing if thing and self._could_be_here(thing.piece) else None

    def _called_again(self, noun: NounPhrase, held: str | None) -> str | None:
        """Says that "the bag" is the duffel bag, and "the paper" the newspaper, if that is what is here."""
        scene, word = self._scene, noun.head.noun_forms[-1]
        here = list(filter(None, [held, *(part.holding for part in scene.parts.values()), *scene.things]))
        here = [piece for piece in here if piece != OPEN_DOOR]
        named = thing_named(noun)
        if len(word) < 3 or noun.is_body_part or (named and named.piece in here):
            return None
        kinds = ((piece, kind) for piece in here for kind in piece_kinds(piece))
        return next((piece for piece, kind in kinds if kind.endswith(word) or (named and kind == named.piece)), None)

    def _could_be_here(self, piece: str) -> bool:
        location = self._scene.place.location
        if is_vehicle(location):
            return can_be_held(piece) or rests(piece) == "animal" or piece == "window"
        is_roofed = is_inside(location) and location not in VEHICLE_HOUSES
        is_roofed &= (location, piece) != ("subway platform", "train")
        return not (is_roofed and rests(piece) in ("vehicle", "far") and piece != "bicycle")

    def _guessed_thing(self, noun: NounPhrase) -> Thing | None:
        """Each guess costs a run of the text encoder, so a script, which is long and plain, gets none."""
        is_new = noun.article in ("a", "an") and noun.head.tag == "NN" and not (noun.is_person or noun.of)
        if not (self._matcher and is_new) or self._roster.is_script or noun.is_body_part or is_worn(noun):
            return None
        piece = self._matcher.prop(noun.head.lower)
        return Thing(piece) if piece_rests().get(piece) in ("animal", "vehicle", "water") else None
