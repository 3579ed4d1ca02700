"""The scratch read as part of the board: which lines it needs, in whose voices, and where their clips go.

Speakers are told apart by `speaker_key`. The clips hold the voices, so there is no other record to keep in step.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from storyboarder.board.character import character_named, name_key
from storyboarder.board.model import Board
from storyboarder.board.sound import FURTHEST, LEAD_IN, SoundClip
from storyboarder.board.sound_edits import with_clips
from storyboarder.board.voice import Line, Voice
from storyboarder.story.model import Speech, new_id

Casting = Mapping[str, Voice]  # By speaker key.

_BETWEEN_LINES = 0.3  # In seconds.
_NAMED_LETTERS = 40
_LATIN, _OTHER_LETTERS = re.compile(r"[0-9A-Za-zÀ-ɏ]"), re.compile(r"[^\W_0-9A-Za-zÀ-ɏ]")


def is_on(board: Board) -> bool:
    return any(clip.line for clip in board.clips)


def speaker_key(board: Board, speaker: str) -> str:
    """All of one character's names give the same key."""
    character = character_named(speaker, board.cast)
    return name_key(character.name if character else speaker)


def speeches(board: Board) -> dict[str, list[Speech]]:
    """What there is to read, by beat id. A beat that is held by the user's own dialogue clip needs no reading."""
    own = {c.beat for c in board.clips if c.track == "dialogue" and c.holds_beat and not (c.line or c.is_muted)}
    found = {beat.id: list(filter(_is_readable, beat.dialogue)) for beat in board.story.beats if beat.id not in own}
    return {beat: said for beat, said in found.items() if said}


def in_other_scripts(board: Board) -> list[str]:
    """The numbers of the panels with speech in letters that the voices cannot read."""
    return [
        entry.number
        for entry in board.entries
        if any(_OTHER_LETTERS.search(speech.spoken) and not _is_readable(speech) for speech in entry.beat.dialogue)
    ]


def casting_of(board: Board) -> dict[str, Voice]:
    """The voices that the clips have, including those of speakers who have just lost their lines or their names."""
    by_name = {clip.line.speaker: clip.line.voice for clip in board.clips if clip.line}
    return {speaker_key(board, name): voice for name, voice in by_name.items()}


def speaker_keys(board: Board) -> dict[str, str]:
    """By the name in the script, for everyone who has something to read."""
    names = dict.fromkeys(speech.speaker for said in speeches(board).values() for speech in said)
    return {name: speaker_key(board, name) for name in names}


def lines(board: Board, casting: Casting) -> dict[str, list[Line]]:
    """By beat id. A beat with a speaker who has no voice yet is left out."""
    voices = {name: casting[key] for name, key in speaker_keys(board).items() if key in casting}
    return {
        beat: [Line(speech.speaker, speech.spoken, voices[speech.speaker]) for speech in said]
        for beat, said in speeches(board).items()
        if all(speech.speaker in voices for speech in said)
    }


def lengths_of(board: Board) -> dict[str, float]:
    """The seconds of each line that has been spoken, by its key."""
    return {clip.sound: clip.whole_length for clip in board.clips if clip.line}


def place_lines(board: Board, casting: Casting, lengths: Mapping[str, float]) -> Board:
    """Bring the clips up to date, for each beat whose lines all have `lengths`. No other beat's are touched."""
    earlier, needed = _clips_by_beat(board), speeches(board)
    placed = {beat: clips for beat, clips in earlier.items() if beat in needed}
    for beat, own in lines(board, casting).items():
        clips = earlier.get(beat, [])
        if [(c.line, c.sound) for c in clips] != [(line, line.key) for line in own] and all(
            line.key in lengths for line in own
        ):
            placed[beat] = _laid_out(beat, own, lengths, clips)
    if placed == earlier:
        return board
    return with_clips(board, [*remove_all(board).clips, *(clip for clips in placed.values() for clip in clips)])


def out_of_date(board: Board) -> list[str]:
    """The numbers of the panels whose words are not those that the scratch read says."""
    if not is_on(board):
        return []
    clips, needed, wanted = _clips_by_beat(board), speeches(board), lines(board, casting_of(board))

    def is_current(beat: str) -> bool:
        said = [clip.sound for clip in clips.get(beat, [])]
        return (beat in wanted or beat not in needed) and said == [line.key for line in wanted.get(beat, [])]

    return [entry.number for entry in board.entries if not is_current(entry.beat.id)]


def set_voice(board: Board, speaker: str, voice: Voice) -> Board:
    """Their lines are then out of date until they are spoken again."""
    key = speaker_key(board, speaker)
    names = {name for name in {c.line.speaker for c in board.clips if c.line} if speaker_key(board, name) == key}
    clips = (
        replace(clip, line=replace(clip.line, voice=voice)) if clip.line and clip.line.speaker in names else clip
        for clip in board.clips
    )
    return replace(board, clips=tuple(clips))


def remove_all(board: Board) -> Board:
    return replace(board, clips=tuple(clip for clip in board.clips if not clip.line))


@lru_cache(maxsize=20_000)
def _is_readable(speech: Speech) -> bool:
    return len(_LATIN.findall(speech.spoken)) > len(_OTHER_LETTERS.findall(speech.spoken))


def _clips_by_beat(board: Board) -> dict[str, list[SoundClip]]:
    grouped: dict[str, list[SoundClip]] = {}
    for clip in board.clips:
        if clip.line:
            grouped.setdefault(clip.beat or "", []).append(clip)
    return grouped


def _laid_out(
    beat: str, own: Sequence[Line], lengths: Mapping[str, float], earlier: Sequence[SoundClip]
) -> list[SoundClip]:
    """One line after another. Each keeps the level of the clip that it replaces, and its trims if it is unchanged."""
    clips, offset = [], earlier[0].offset if earlier else LEAD_IN
    for index, line in enumerate(own):
        name = f"{line.speaker}: {line.text}"
        name = name if len(name) <= _NAMED_LETTERS else f"{name[: _NAMED_LETTERS - 1]}…"
        clip = SoundClip(new_id(), line.key, name, "dialogue", lengths[line.key], beat, holds_beat=True)
        if index < len(earlier):
            old = earlier[index]
            clip = old if old.sound == line.key else replace(clip, id=old.id, gain=old.gain, is_muted=old.is_muted)
        clips.append(replace(clip, name=name, line=line, offset=offset))
        offset = min(offset + clip.length + _BETWEEN_LINES, FURTHEST)
    return clips
