"""Writes a screenplay's paragraphs as Fountain that reads back as the same scenes, action and speeches."""

import functools
import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from storyboarder.story.elements import Kind, find_body_elements
from storyboarder.story.formats.limits import MAX_BYTES, too_long
from storyboarder.story.markup import escape_marks
from storyboarder.story.parsing import is_screenplay
from storyboarder.story.sluglines import read_slugline

BYLINE = re.compile(
    r"(?:(?:an? |original |written |directed |and |& |short |feature |screen ?play |teleplay |story |script |film "
    r"|play |created |adapted |adaptation )*by|an? (?:original|screenplay|short|film)(?: screenplay| film| script)?"
    r"|(?:original )?screenplay$|(?:drehbuch |buch )?von|(?:écrit |scénario )(?:par|de)|(?:escrito |guion |guión "
    r"|roteiro )(?:por|de)|(?:scritto |sceneggiatura )(?:da|di)|автор(?: сценария)?|编剧|脚本)\b",
    re.IGNORECASE,
)
_STAR = re.compile(r"(?<!\S)\*(?=\w)|(?<=[^\s*/\\])\*(?!\S)")


class Role(Enum):
    """What a paragraph of a screenplay is, as screenwriting apps classify it."""

    HEADING = auto()
    ACTION = auto()
    CENTRED = auto()
    CUE = auto()
    SECOND_CUE = auto()  # The second speaker of dual dialogue.
    PARENTHETICAL = auto()
    DIALOGUE = auto()
    TRANSITION = auto()
    OUTLINE = auto()


_NAMED = {
    Role.HEADING: r"scene[ _-]?head(?:ing|er)|slug ?(?:line)?|scene$",
    Role.OUTLINE: r"new act|end of act|outline|summary|sequence|cast list|^note$",
    Role.CUE: r"character|speaker",
    Role.PARENTHETICAL: r"parenthe|wryly",
    Role.DIALOGUE: r"dialog|lyric|singing",
    Role.TRANSITION: r"transition",
}


class Paragraph(NamedTuple):
    """A paragraph whose role is known, in plain words with no Fountain markup."""

    role: Role
    text: str
    number: str = ""  # A scene's number.


def role_for_style(style: str) -> Role:
    """Goes by the names that screenwriting apps and Word templates use. Shot and General are action."""
    return next((role for role, name in _NAMED.items() if re.search(name, style, re.IGNORECASE)), Role.ACTION)


def is_heading(line: str) -> bool:
    return read_slugline(line) is not None


@functools.lru_cache(maxsize=1024)  # A script's cues are the same few, over and over.
def is_cue(line: str) -> bool:
    return "\n" not in line and _kinds(f"{line}\nHello.") == [Kind.SPEECH]


def is_transition(line: str) -> bool:
    return line[:1].isalpha() and _kinds(line) == [Kind.TRANSITION]


def write_fountain(paragraphs: Sequence[Paragraph], front: str = "") -> str:
    """`front` is the title page, as `title_block` writes it."""
    if sum(len(paragraph.text) for paragraph in paragraphs) > MAX_BYTES:
        raise too_long()
    body = "\n\n".join(_write_blocks([paragraph for paragraph in paragraphs if paragraph.text.strip()]))
    for text in (f"{front}{body}\n", f"{front}FADE IN:\n\n{body}\n"):  # With no heading, it takes another sign.
        if is_screenplay(text):
            return text
    return front + "\n\n".join(filter(None, (paragraph.text.strip() for paragraph in paragraphs))) + "\n"


def title_block(page: Sequence[str]) -> str:
    """Returns Fountain's title page. `page` holds the lines of a printed one, with an empty line for each gap."""
    lines = _lines("\n".join(page))
    if not lines:
        return ""
    together = len(_lines(re.split(r"\n\s*\n", "\n".join(page).strip())[0]))
    size = next((index for index in range(1, together) if BYLINE.match(lines[index])), together)
    credits = "".join(f"    {_force_plain(line, '!')}\n" for line in lines[size:])
    return f"Title: {_escape_markup(' '.join(lines[:size]))}\n" + (credits and f"Credit:\n{credits}") + "\n"


def _write_blocks(paragraphs: Sequence[Paragraph]) -> Iterator[str]:
    index = 0
    while index < len(paragraphs):
        paragraph, spoken = paragraphs[index], []
        index += 1
        if paragraph.role in (Role.CUE, Role.SECOND_CUE):
            while index < len(paragraphs) and paragraphs[index].role in (Role.PARENTHETICAL, Role.DIALOGUE):
                spoken.append(paragraphs[index])
                index += 1
        yield _write_speech(paragraph, spoken) if spoken else write_paragraph(paragraph)


def write_paragraph(paragraph: Paragraph) -> str:
    line = _escape_markup(" ".join(paragraph.text.split()))
    match paragraph.role:
        case Role.HEADING if line.upper().strip(".()").removeprefix("SCENE ") in ("OMITTED", "OMIT"):
            return f"= {paragraph.number} {line}".replace("  ", " ")
        case Role.HEADING:
            number = re.sub(r"[#\s]", "", paragraph.number)
            forms = (line.upper(), f".{line.upper()}", "." + re.sub(r"^[\W_]+|\W+$", "", line.upper()))
            heading = next((form for form in forms if _kinds(form) == [Kind.HEADING]), f"!{line}")
            return f"{heading} #{number}#" if number and heading[0] != "!" else heading
        case Role.TRANSITION:
            return line.upper() if _kinds(line.upper()) == [Kind.TRANSITION] else f"> {line.rstrip('<')}"
        case Role.OUTLINE:
            return f"= {line}"
        case Role.CENTRED:
            return "\n".join(f"> {_escape_markup(part)} <" for part in _lines(paragraph.text))
    return "\n\n".join(_write_action(lines) for part in re.split(r"\n\s*\n", paragraph.text) if (lines := _lines(part)))


def _write_action(lines: Sequence[str]) -> str:
    """Writers type headings and FADE IN: as action too, so a line that reads as one of those is not forced."""
    if len(lines) == 1 and lines[0][0].isalpha():
        return _escape_markup(lines[0])
    return "\n".join(f"!{_escape_markup(line)}" if is_cue(line) else _force_plain(line, "!") for line in lines)


def _write_speech(cue: Paragraph, spoken: Sequence[Paragraph]) -> str:
    name = _escape_markup(" ".join(cue.text.upper().split()))  # Apps show it in capitals, however it was typed.
    lines = [name if is_cue(name) and name[0] != "@" else f"@{name}"]
    if cue.role is Role.SECOND_CUE:
        lines[0] += " ^"
    for role, text, _ in spoken:
        is_bare = role is Role.PARENTHETICAL and "(" not in text
        lines += (_force_plain(line, "~") for line in _lines(f"({text.strip()})" if is_bare else text))
    speech = "\n".join(lines)
    return (
        speech if _kinds(speech) == [Kind.SPEECH] else _write_action(_lines("\n".join(p.text for p in (cue, *spoken))))
    )


def _force_plain(line: str, mark: str) -> str:
    """Puts `mark` in front of the line if it would not otherwise be read as plain words."""
    literal = _escape_markup(line)
    return literal if line[0] not in "!~>@" and _kinds(literal) == [Kind.ACTION] else mark + literal


def _escape_markup(line: str) -> str:
    """Escapes all that Fountain would take for markup, except *starred words*, which mean emphasis in any app."""
    return "*".join(map(escape_marks, _STAR.split(re.sub(r"\[(?=\[)", "[ ", line))))


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def _kinds(text: str) -> list[Kind]:
    return [element.kind for element in find_body_elements(text)]
