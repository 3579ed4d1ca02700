"""The words by which a panel's frame is searched for."""

import functools
import re
from typing import NamedTuple

from storyboarder.analysis.cues import directions_in
from storyboarder.analysis.lexicon import roles
from storyboarder.analysis.names import likely_build
from storyboarder.board.request import FrameRequest
from storyboarder.board.shot import Size
from storyboarder.story.headings import SceneContext, time_in
from storyboarder.story.sluglines import SETTING
from storyboarder.story.vocabulary import any_of, words_for

_OPENING = re.compile(rf"(?:[○◯〇] ?|(?:{SETTING}|EST|I|E)\b[./:, ]*)+", re.IGNORECASE)
# Other languages put it after the place, as in "KÜCHE - INNEN/TAG". There it has at most a time of day after it.
_TIME = any_of(words_for("dawn", "day", "dusk", "night"))
_CLOSING = re.compile(rf"\b{SETTING}\b[./ ]*(?=(?:[-–—] )?{_TIME}\W*$|$)")
_NO_TIME = re.compile(rf"\b({any_of(words_for('other_times'))}|same|cont'd)\b|#\S+#", re.IGNORECASE)
_EMPTY_BRACKETS = re.compile(r"[(\[]\s*[)\]]")
_NOTE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")  # Such as "(1973)".
_ENDS_IN_TIME = re.compile(rf"\W*\b{_TIME}\W*$")
CLOSE_SIZES = {"close-up", "extreme close-up", "insert"}


class SearchWords(NamedTuple):
    """They are encoded apart, so that a long heading cannot drown the sentence."""

    sentence: str
    setting: str = ""  # The scene's place and time.


def asked_size(request: FrameRequest) -> Size | None:
    """The panel's own Size, or else the one that a cue in its words asks for."""
    return request.shot.size.value or directions_in(request.search.strip() or request.beat.action).cue.size


def search_words(request: FrameRequest) -> SearchWords:
    """The user's own words, or else the action or the speaker with the scene's place and time. Never the speech."""
    if request.search.strip():
        return SearchWords(_without_size(request.search))
    seen = [speech.speaker for speech in request.beat.dialogue if not speech.is_unseen]
    action = _without_size(request.beat.action) or (f"Close on a {_describe_speaker(seen[0])} talking." if seen else "")
    if action and asked_size(request) in CLOSE_SIZES:
        return SearchWords(action)  # A close shot shows little of its place, whose name would find views of it.
    setting = _setting(request.scene)
    return SearchWords(action, setting) if action else SearchWords(setting or request.beat.caption)


def naming_words(request: FrameRequest) -> str:
    """The words in which a folder's name or a keyword may be mentioned."""
    seen = (speech.speaker for speech in request.beat.dialogue if not speech.is_unseen)
    return request.search.strip() or " ".join([request.beat.action, *seen])


@functools.lru_cache(maxsize=4096)
def place_in(heading: str) -> str:
    """Its place alone, in lower case, such as "lighthouse, lamp room"."""
    parts = _parts(_NOTE.sub("", heading))
    while len(parts) > 1 and _ENDS_IN_TIME.search(parts[-1]):
        parts.pop()
    return _ENDS_IN_TIME.sub("", ", ".join(parts))


def _without_size(text: str) -> str:
    """With its cue left in, "Close on a giraffe" would fit any close-up. The size is obeyed apart from the words."""
    directions = directions_in(text)
    return directions.action if directions.cue.size and any(map(str.isalpha, directions.action)) else text


def _describe_speaker(name: str) -> str:
    return next((word for word in reversed(name.lower().split()) if word in roles()), None) or likely_build(name)


def _setting(scene: SceneContext) -> str:
    carried_on = [scene.time] if scene.time and not time_in(scene.heading) else []
    return ", ".join([*_parts(scene.heading), *carried_on])


def _parts(heading: str) -> list[str]:
    opening = _OPENING.match(heading)
    place = heading[opening.end() :] if opening else _CLOSING.sub("", heading)
    parts = re.split(r"\s[-–—]+\s", _EMPTY_BRACKETS.sub("", _NO_TIME.sub("", place)) + " ")
    return list(filter(None, (part.strip(" -").lower() for part in parts)))
