"""A story: its text exactly as written, and the beats found in it."""

import re
import secrets
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

Split = Literal["auto", "sentences", "lines"]
_DIRECTION = re.compile(r"\([^()]*\)|（[^（）]*）|\[[^\[\]]*\]")


def new_id() -> str:
    return secrets.token_hex(6)


@dataclass(frozen=True)
class Speech:
    """What one character says at a time, parentheticals included."""

    speaker: str
    text: str
    is_unseen: bool = False  # It is a voice-over, or comes from off screen.

    @cached_property
    def spoken(self) -> str:
        """The words that are heard, on one line: no parentheticals, and no directions in square brackets."""
        return " ".join(_DIRECTION.sub(" ", self.text).split())


@dataclass(frozen=True)
class Beat:
    """A sentence, a piece of action or a speech. Its id outlasts edits of its words."""

    id: str
    start: int  # Where it stands in the story's text, in code points.
    end: int
    action: str
    dialogue: tuple[Speech, ...] = ()
    scene: int | None = None  # An index into Story.scenes; prose has none.
    is_centred: bool = False  # Its words are a title, and not action.

    @property
    def caption(self) -> str:
        if not self.dialogue:
            return self.action
        speeches = (f"{speech.speaker}: {speech.text}" for speech in self.dialogue)
        return "\n".join(filter(None, [self.action, *speeches]))


@dataclass(frozen=True)
class Scene:
    """A stretch of a script in one place and time. Its id outlasts any retyping of its heading."""

    id: str
    heading: str
    number: str = ""  # A shooting script's, such as "12A".

    @property
    def title(self) -> str:
        return f"{self.number}  {self.heading}" if self.number else self.heading


@dataclass(frozen=True)
class Story:
    """A text, with the title, scenes and beats that were found in it."""

    text: str = ""
    split: Split = "auto"
    title: str = ""
    scenes: tuple[Scene, ...] = ()
    beats: tuple[Beat, ...] = ()

    @property
    def headings(self) -> tuple[str, ...]:
        return tuple(scene.heading for scene in self.scenes)

    def scene_of(self, beat: Beat) -> Scene | None:
        return None if beat.scene is None else self.scenes[beat.scene]
