"""Tells a Fountain text's lines apart: title page, scene headings, action, speeches and the rest."""

import functools
import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from storyboarder.story.cues import is_name, split_cue
from storyboarder.story.markup import ASIDE, mask_asides, mask_marks, remove_masks
from storyboarder.story.prose import is_finished
from storyboarder.story.sluglines import Slugline, read_slugline

_KEY = re.compile(r"(\w+(?: \w+){0,2}):(.*)")
_TITLE_KEYS = {"title", "credit", "author", "authors", "source", "draft date", "contact", "copyright"}
_BYLINE = re.compile(r"(?:(?:written|screenplay) )?by(?: |$)", re.IGNORECASE)
_RIGHTS = re.compile(r"©|\(c\)|copyright|rights reserved|\b(?:inc|ltd|st|ave|rd|jr)\.$", re.IGNORECASE)
_FORCED_HEADING = re.compile(r"\.[^\W_]")
_SCENE_NUMBER = re.compile(r" ?#([^#\s]+)#$")
_TRANSITION = re.compile(r".*\bTO:|FADE (?:IN|OUT|UP)[.:]?|(?:FADE|CUT|DISSOLVE) (?:OUT )?TO (?:BLACK|WHITE)[.:]?")


class Kind(Enum):
    """What a part of a Fountain text is."""

    TITLE = auto()
    HEADING = auto()
    ACTION = auto()
    SPEECH = auto()
    TRANSITION = auto()
    OUTLINE = auto()  # A section, a synopsis or a page break.


class Line(NamedTuple):
    """A line that is not blank, with where it stands in the text."""

    start: int  # The offsets leave out the space and notes around it.
    end: int
    written: str  # Notes are masked.
    words: str
    indented: bool
    gap: str | None  # The blank lines above it, each with its line end, or None if there are none.


class Element(NamedTuple):
    """One heading, paragraph of action, speech or other part of a screenplay, with its lines."""

    kind: Kind
    lines: list[Line]
    name: str = ""  # The title, the heading or the speaker.
    scene_number: str = ""

    @property
    def words(self) -> str:
        """The text without a speech's cue. Lines are read together, since emphasis may run over a whole verse."""
        lines = self.lines[1:] if self.kind is Kind.SPEECH else self.lines
        return (
            lines[0].words if len(lines) == 1 else remove_masks(mask_marks("\n".join(line.written for line in lines)))
        )


@functools.lru_cache(maxsize=1)  # Opening a script asks about the same text several times.
def find_elements(text: str) -> Sequence[Element]:
    lines = list(_read_lines(text))
    page = _read_title_page(lines)
    return [page, *_classify(lines[len(page.lines) :])] if page else _classify(lines)


def find_body_elements(text: str) -> list[Element]:
    """Reads a stretch from the middle of a script, where there can be no title page."""
    return _classify(list(_read_lines(text)))


def _classify(body: Sequence[Line]) -> list[Element]:
    found: list[Element] = []
    tight = False  # Whether no blank line has come since the heading, as in text copied out of a PDF.
    for index, line in enumerate(body):
        last = found[-1] if found else None
        inside = last.kind if last and line.gap is None and last.kind in (Kind.ACTION, Kind.SPEECH) else None
        tight = line.gap is None and (tight or (last is not None and last.kind is Kind.HEADING))
        following = body[index + 1] if index + 1 < len(body) else None
        may_be_cue = inside is None or (tight and is_finished(body[index - 1].words))
        if heading := _read_heading(line):
            found.append(Element(Kind.HEADING, [line], heading.heading, heading.number))
        elif _is_transition(line):
            found.append(Element(Kind.TRANSITION, [line]))
        elif line.written.startswith("===" if inside is Kind.SPEECH else ("#", "=")):
            found.append(Element(Kind.OUTLINE, [line]))
        elif may_be_cue and (speaker := _read_speaker(line, following)):
            found.append(Element(Kind.SPEECH, [line], speaker))
        elif last and (inside or (last.kind is Kind.SPEECH and line.gap == "  \n")):
            last.lines.append(line)  # In Fountain, a line of two spaces holds a speech open.
        else:
            found.append(Element(Kind.ACTION, [line]))
    return found


def _read_lines(text: str) -> Iterator[Line]:
    position, gap, padding = 0, "", ""
    for raw in mask_asides(text).split("\n"):
        content = raw.replace(ASIDE, " ")
        if size := len(content.strip()):
            indent = len(content) - len(content.lstrip())
            written = raw[indent : indent + size]
            start = position + indent
            yield Line(start, start + size, written, remove_masks(mask_marks(written)), raw[0].isspace(), gap or None)
            gap, padding = "", raw[len(raw.rstrip()) :]
        elif ASIDE not in raw:
            gap += raw.removeprefix(padding) + "\n"  # Spaces that end every line mean nothing.
        position += len(raw) + 1


def _read_title_page(lines: Sequence[Line]) -> Element | None:
    values: dict[str, list[str]] = {}
    value: list[str] | None = None
    size, runs_on = 0, False
    for line in lines:
        if (size and line.gap) or _read_heading(line) or _is_transition(line):
            break
        key = _KEY.fullmatch(line.words)
        if value is not None and line.indented and not lines[0].indented:
            value.append(line.words)
        elif key:
            value = values[key[1].lower()] = key[2].split()
            runs_on = not value or key[1].lower() != "title"  # An address or a list of writers may be unindented.
        elif value is not None and (line.indented or not value or (runs_on and not _is_sentence(line))):
            value.append(line.words)
        else:
            break
        size += 1
    if values.keys() & _TITLE_KEYS:
        return Element(Kind.TITLE, list(lines[:size]), " ".join(values.get("title", [])))
    if len(lines) > 2 and lines[2].gap and _BYLINE.match(lines[1].words) and not _read_heading(lines[0]):
        bare = not any(is_finished(line.words) for line in lines[:2])
        if bare and _read_heading(lines[2]):
            return Element(Kind.TITLE, list(lines[:2]), lines[0].words)
    return None


def _is_sentence(line: Line) -> bool:
    return is_finished(line.words) and not _RIGHTS.search(line.words)


def _read_heading(line: Line) -> Slugline | None:
    if line.written[0] in "!~>":
        return None
    number = _SCENE_NUMBER.search(line.words) if line.words.endswith("#") else None
    words = line.words[: number.start()] if number else line.words
    if _FORCED_HEADING.match(words):
        is_calibre = words[1].isdigit() and is_finished(words)  # ".45 shells litter the floor."
        found = None if is_calibre else Slugline(words[1:])
    else:
        found = read_slugline(words)
    return found._replace(number=number[1]) if found and number else found


def _is_transition(line: Line) -> bool:
    if line.written[0] == ">":
        return not line.written.endswith("<")
    return line.written[0] not in "!~" and line.words.isupper() and bool(_TRANSITION.fullmatch(line.words))


def _read_speaker(line: Line, following: Line | None) -> str:
    """Returns who speaks if this line is a cue, and "" otherwise."""
    if following is None or following.gap or line.written[0] in "!~>":
        return ""
    forced = line.words.startswith("@")
    if not forced and not line.words.partition("(")[0].isupper():
        return ""
    name = split_cue(line.words)[0].removeprefix("@").strip()
    if not forced and not (name.isupper() and is_name(name)):
        return ""
    return "" if _read_heading(following) or _is_transition(following) or following.written.startswith("===") else name
