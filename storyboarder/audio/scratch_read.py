"""Casts and speaks a board's scratch read. The window runs `cast` and `speak_lines` in a process of their own.

The model libraries are imported only inside those two.
"""

import functools
from collections.abc import Sequence

from storyboarder.audio.packed import Packed
from storyboarder.board import sound_scratch
from storyboarder.board.model import Board
from storyboarder.board.voice import Line, Voice
from storyboarder.progress import Progress, Report
from storyboarder.storage.media import MediaStore
from storyboarder.storage.wording import panels

NOTHING_TO_READ = "There is no speech for the voices to read; write dialogue or a voice-over, as a script does."
_LANGUAGE_SAMPLE = 2000  # In letters.


def read_aloud(board: Board, media: MediaStore, report: Report) -> tuple[Board, list[str]]:
    """The board with its scratch read up to date, and notices. A line that it already has is not spoken again."""
    casting, notices = cast(report, board)
    lengths = {key: length for key, length in sound_scratch.lengths_of(board).items() if key in media}
    unspoken = unspoken_lines(board, casting, lengths)
    for done, line in enumerate(unspoken):
        report(Progress("Speaking the lines", done, len(unspoken)))
        (packed,) = speak_lines(report, [line])
        lengths[line.key] = packed.keep(media, line.key)
    board = sound_scratch.place_lines(board, casting, lengths)
    return board, notices + cut_short_notices(board)


def unspoken_lines(board: Board, casting: sound_scratch.Casting, lengths: dict[str, float]) -> list[Line]:
    wanted = {line.key: line for own in sound_scratch.lines(board, casting).values() for line in own}
    return [line for key, line in wanted.items() if key not in lengths]


def cast(report: Report, board: Board) -> tuple[dict[str, Voice], list[str]]:
    """Everyone's voice, and notices. Where one reader cannot be downloaded, another is pitched to stand in."""
    from storyboarder.audio.casting import cast_voices
    from storyboarder.inference import voice_files

    failures = []

    @functools.cache
    def can_fetch(reader: str) -> bool:
        try:
            voice_files.fetch(reader, report)
        except voice_files.VoiceUnavailable as error:
            failures.append(error)
            return False
        return True

    casting = cast_voices(board, lambda voice: can_fetch(voice.reader))
    if set(sound_scratch.speaker_keys(board).values()) - casting.keys():
        raise failures[0]
    notices = [f"Some voices are more alike than they need be. {failures[0]}"] if failures else []
    return casting, notices + _language_notices(board)


def speak_lines(report: Report, lines: Sequence[Line]) -> list[Packed]:
    from storyboarder.audio.speaking import speak
    from storyboarder.audio.stored import pack

    return [pack(speak(line, report)) for line in lines]


def cut_short_notices(board: Board) -> list[str]:
    ends = {entry.beat.id: (entry.number, end) for entry, end in zip(board.entries, board.starts[1:], strict=True)}
    lines = (placed for placed in board.placed_clips if placed.clip.line)
    late = {ends[beat][0]: None for line in lines if (beat := line.clip.beat) and line.end > ends[beat][1] + 0.05}
    if not late:
        return []
    return [f"The speech runs past the duration that is set for {panels(list(late))}; lengthen it, or cut words."]


def _language_notices(board: Board) -> list[str]:
    from storyboarder.inference import english

    text = " ".join(speech.spoken for said in sound_scratch.speeches(board).values() for speech in said)
    notices = []
    if unread := sound_scratch.in_other_scripts(board):
        notices.append(f"The voices read only English, so the speech of {panels(unread)} is left out; record it.")
    elif not text:
        notices.append(NOTHING_TO_READ)
    if text and not english.is_english(text[:_LANGUAGE_SAMPLE]):
        notices.append("The voices read only English, so they will mispronounce this script; record its lines.")
    return notices
