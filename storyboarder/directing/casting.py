"""Matches the story's people to the board's characters, and gives each an appearance."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from storyboarder.analysis.beats import BeatAnalysis, Part, Person
from storyboarder.board.appearances import aged
from storyboarder.board.character import Character, name_key, new_character
from storyboarder.directing.wardrobe import dress_person
from storyboarder.stage.appearance import Appearance
from storyboarder.stage.staging import Actor


def characters_for(names: Iterable[str], known: Sequence[Character]) -> dict[str, Character]:
    """By name. Someone whom the board does not know yet becomes a new character."""
    by_key = {name_key(name): character for character in known for name in character.names}
    characters = {}
    for name in names:
        if name_key(name) not in by_key:
            by_key[name_key(name)] = new_character(name, by_key.values())
        characters[name] = by_key[name_key(name)]
    return characters


def actors_for(
    people: Sequence[Person], characters: Mapping[str, Character], shown: Mapping[str, Appearance], seed: int
) -> dict[str, Actor]:
    """By name. Unless the user has dressed them, people look as they do in other frames: `shown`, by character id."""
    colours = {appearance.top for appearance in shown.values()}
    colours |= {character.appearance.top for character in characters.values() if character.appearance}
    actors: dict[str, Actor] = {}
    for person in people:
        character = characters[person.name]
        appearance = character.appearance or shown.get(character.id)
        appearance = (
            appearance or _as_the_stranger(person, actors) or dress_person(person, character.seed, colours, seed)
        )
        actors[person.name] = Actor(character.id, appearance)
        colours.add(appearance.top)
    return actors


def as_dressed(beat: BeatAnalysis, people: Sequence[Person], characters: Mapping[str, Character]) -> BeatAnalysis:
    """Those whom the user has dressed keep that look in every scene. Only the story's other ages still show."""
    ages = {person.name: dict(person.traits).get("age") for person in people if characters[person.name].appearance}

    def kept(part: Part) -> Part:
        looks = (look for look in part.looks if look[0] == "age" and look[1] != ages[part.who])
        return replace(part, looks=tuple(looks)) if part.who in ages else part

    if not ages:
        return beat
    earlier = tuple(as_dressed(moment, people, characters) for moment in beat.earlier)
    return replace(beat, parts=tuple(map(kept, beat.parts)), earlier=earlier)


def _as_the_stranger(person: Person, actors: Mapping[str, Actor]) -> Appearance | None:
    """Someone who has been seen with no name goes on looking as they did."""
    traits: dict[str, Any] = dict(person.traits)
    before = actors[person.was].appearance if person.was in actors else None
    if before is None or before.build != traits.get("build", person.likely_build):
        return None
    return replace(aged(before, traits.get("age", before.age)), **traits)
