"""Puts a table's audio on its shots, and decides who says the words that have no label."""

from collections.abc import Sequence

from storyboarder.importing.shots import ListedShot
from storyboarder.importing.tables.audio import Part, describes_sound, is_sound_cue, opens_with_quote, split_audio
from storyboarder.importing.tables.columns import Column
from storyboarder.importing.tables.model import Table
from storyboarder.story.supers import find_supers


class AudioReader:
    """Reads one table's audio cells in order, so that a speech can carry on from the row above."""

    def __init__(self, columns: Sequence[Column], rows: Table):
        self.notices: list[str] = []
        self._last_speech: Part | None = None
        audio = (row[index] for index, column in enumerate(columns) if column.role == "audio" for row in rows)
        parts = (part for cell in audio for part in split_audio(cell))
        # Where speeches have a column, labels or quotation marks, what has none of those is a sound.
        self._marks_speeches = any(column.role in ("dialogue", "narration") for column in columns) or any(
            part.kind == "speech" or opens_with_quote(part.text) for part in parts
        )

    def read(self, column: Column, cell: str, speaker: str, shot: ListedShot) -> None:
        """`speaker` is the row's, if the table has a column for that."""
        for part in split_audio(cell, has_names=column.role in ("audio", "dialogue")):
            if part.kind == "unlabelled":
                part = self._attribute(column, part.text, speaker)
            if part.kind == "speech":
                self._last_speech = part
                shot.speeches.append(part.speech)
            else:
                shot.notes.append(part.text)
                shot.supers += find_supers(part.text, is_list=True)
                if is_sound_cue(part.text.upper()):  # It is part of the script, which the client reads too.
                    shot.client_notes.append(part.text)

    def _attribute(self, column: Column, text: str, speaker: str) -> Part:
        """Decides whether words with no label are spoken, and by whom."""
        sound = Part("note", f"{column.header}: {text}")
        last = self._last_speech
        if column.role == "sound" and not opens_with_quote(text):
            return sound
        if text[0] in "([" and describes_sound(text):
            return sound
        if speaker:
            return Part("speech", text, " ".join(speaker.upper().split()), column.role == "narration")
        if last and text.lstrip('"“').startswith(("...", "…")):
            return last._replace(text=text)
        if column.role == "dialogue":
            self.notices.append(f"Lines in “{column.header}” that name no speaker were given to VOICE.")
            return Part("speech", text, "VOICE", True)
        if column.role != "narration" and not opens_with_quote(text):
            is_sound = self._marks_speeches or describes_sound(text)
            self.notices.append(
                f"Words in “{column.header}” with no label were taken for {'sound' if is_sound else 'voice-over'}; "
                "start a line with VO:, SFX: or a name to say which it is."
            )
            if is_sound:
                return sound
        return Part("speech", text, "VO", True)
