"""Gives each speaker a voice that suits their sex and age, and that nobody else has."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from storyboarder.analysis.beats import Person
from storyboarder.analysis.lexicon import roles
from storyboarder.analysis.roster import Roster
from storyboarder.analysis.story_analyser import StoryAnalyser
from storyboarder.board import sound_scratch
from storyboarder.board.cast_edits import appearances
from storyboarder.board.character import name_key
from storyboarder.board.model import Board
from storyboarder.board.voice import KINDS, Voice, voices_for

_TOLD_APART = 1.5  # The fewest semitones between two voices of one reader that sound like two people.
_SEXES = {"female": "woman", "male": "man"}


def cast_voices(board: Board, can_use: Callable[[Voice], bool]) -> dict[str, Voice]:
    """By speaker key. Whoever has a voice keeps it, and is left out only if no voice for them can be used.

    Those with the most lines choose first. Once all the voices that suit someone are taken, they share the one that
    is heard least in their own scenes.
    """
    keys, had = sound_scratch.speaker_keys(board), sound_scratch.casting_of(board)
    casting = {key: had[key] for key in keys.values() if key in had}
    if len(casting) == len(set(keys.values())):
        return casting
    suited, inherited = _suited_voices(board, keys), _inherited_voices(board, keys)
    scenes: dict[str, Counter[int | None]] = {key: Counter() for key in keys.values()}  # Their lines in each scene.
    for beat in board.story.beats:
        for speech in beat.dialogue:
            if speech.speaker in keys:
                scenes[keys[speech.speaker]][beat.scene] += 1

    def clash(key: str, voice: Voice) -> tuple[int, int]:
        """How many lines sound like this voice: in this speaker's scenes, and anywhere."""
        alike = [scenes[other] for other, taken in casting.items() if _sound_alike(voice, taken)]
        return sum(lines[scene] for lines in alike for scene in scenes[key]), sum(lines.total() for lines in alike)

    for key in sorted(scenes, key=lambda key: (key not in inherited, -scenes[key].total())):
        if key not in casting:
            own = [inherited[key]] if key in inherited and _has_same_sex(inherited[key], suited[key][0]) else []
            ranked = sorted([*own, *suited[key]], key=lambda voice: clash(key, voice))
            if voice := next(filter(can_use, ranked), None):
                casting[key] = voice
    return casting


def _sound_alike(one: Voice, other: Voice) -> bool:
    return one.reader == other.reader and abs(one.pitch - other.pitch) < _TOLD_APART


def _has_same_sex(one: Voice, other: Voice) -> bool:
    men = {voice.reader for voice in KINDS["Man"]}
    return (one.reader in men) == (other.reader in men)


def _inherited_voices(board: Board, keys: Mapping[str, str]) -> dict[str, Voice]:
    """A speaker who has been renamed has the voice that their lines had."""
    speakers = {beat.id: beat.dialogue[0].speaker for beat in board.story.beats if len(beat.dialogue) == 1}
    return {
        keys[speakers[clip.beat]]: clip.line.voice
        for clip in board.clips
        if clip.line and clip.line.speaker not in keys and clip.beat in speakers and speakers[clip.beat] in keys
    }


def _suited_voices(board: Board, keys: Mapping[str, str]) -> dict[str, tuple[Voice, ...]]:
    """By speaker key: for how they look in the sketches, or else for what the story says of them."""
    looks = {character: character.appearance for character in board.cast if character.appearance} | appearances(board)
    suited = {name_key(character.name): voices_for(look.build, look.age) for character, look in looks.items()}
    if unknown := {name: key for name, key in keys.items() if key not in suited}:
        requests = [replace(entry.request, cast=board.cast) for entry in board.entries]
        people = StoryAnalyser().analyse(requests, range(len(requests))).people
        for name, key in unknown.items():
            person = _person_called(name, people)
            traits: dict[str, Any] = dict(person.traits)
            suited.setdefault(key, voices_for(traits.get("build", person.likely_build), traits.get("age", "adult")))
    return suited


def _person_called(cue: str, people: Iterable[Person]) -> Person:
    """Someone who is only heard is known by their cue alone, such as OLD MAN, GIRL'S VOICE or FEMALE VO."""
    cue = re.sub(r"(?i)['’]s voice$", "", cue)
    roster = Roster()
    name = roster.speaker(cue)
    if seen := next((person for person in people if name_key(person.name) == name_key(name)), None):
        return seen
    for word in re.findall(r"\w+", cue.lower()):
        if (role := _SEXES.get(word, word)) in roles() and "build" in dict(roles()[role].traits):
            roster.describe(name, {"build": dict(roles()[role].traits)["build"]})
    return roster.people[0]
