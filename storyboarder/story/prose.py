"""Finds the beats that a reader would count in prose, lists and plain lines."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import sentencex

from storyboarder.story.model import Beat, Split, Story, new_id

_END = r"[.!?…。！？؟।][\"'”’»」』)\]*_]*"
_ENDED = re.compile(_END + r"\s*$")
MARKER = re.compile(r"(?:[-*+•◦▪‣–]|\(?\d{1,3}[.)])(?:\s+|$)")
_ENDS_OF_SPEECH = ('?"', '!"', "?”", "!”", "?’", "!’", "?'", "!'")
# As in '"Who is it?" Ann asked', which is one sentence.
_SPEECH_TAG = re.compile(
    r"(?:(?:Mrs?|Ms|Dr)\.? )?[A-Z][\w-]*(?: [A-Z][\w-]*)? "
    r"(?:(?:ask|shout|yell|call|scream|whisper|demand|exclaim|answer|gasp|hiss|roar|bellow|shriek)(?:ed|s|es)"
    r"|said|says|cried|cries|replied|replies|snapped|snaps)\b"
)
_HEADING = re.compile(r"#{1,6}(?:\s+|$)")
_NAMED_TITLE = re.compile(r"(?:#{1,6}\s+|title:\s*)", re.IGNORECASE)
_WRAP_BETWEEN_CJK = re.compile(r"(?<=[\u3000-\u9fff])\n(?=[\u3000-\u9fff])")
FRONT_MATTER = re.compile(r"---\n[\w-]+:.*\n(?:.+\n)*?---(?:\n|$)")
_LONGEST_TITLE = 10  # Words.
_NARROWEST_WRAP = 38  # Characters. Shorter lines that each open with a capital were broken on purpose.


class Span(NamedTuple):
    """A piece of a text, and the offset at which it starts."""

    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def strip(self) -> "Span":
        return Span(self.end - len(self.text.lstrip()), self.text.strip())


def is_finished(sentence: str) -> bool:
    return bool(_ENDED.search(sentence[-20:]))


def add_full_stop(sentence: str) -> str:
    """Leaves a sentence that has its closing punctuation as it is."""
    if is_finished(sentence) or not (bare := sentence.rstrip(" ,;:—，、；")):
        return sentence
    return bare + ("。" if "\u3040" <= bare[-1] <= "\u9fff" else ".")


def parse(text: str, split: Split = "auto") -> Story:
    """Returns the story in `text`. Its beats have fresh ids."""
    paragraphs = _find_paragraphs(text)
    if split == "lines":
        lines = (line for paragraph in paragraphs for line in paragraph)
        return Story(text, split, beats=tuple(Beat(new_id(), s.start, s.end, s.text) for s in lines))

    title = ""
    if split == "auto" and (front := FRONT_MATTER.match(text)):
        named = re.search(r"^title:(.*)", front[0], re.IGNORECASE | re.MULTILINE)
        title = named[1].strip().strip("\"'") if named else ""
        paragraphs = [kept for lines_of in paragraphs if (kept := [s for s in lines_of if s.start >= front.end()])]
    if split == "auto" and not title and (title := _find_title(paragraphs)):
        paragraphs[0] = paragraphs[0][1:]
    spans: list[Span] = []
    for lines_of in filter(None, paragraphs):
        if split == "auto":
            spans += _find_beats(text, lines_of)
        else:
            spans += find_sentences(text, lines_of[0].start, lines_of[-1].end)
    beats = (Beat(new_id(), s.start, s.end, join_lines(s.text)) for s in spans if has_words(s.text))
    return Story(text, split, title, beats=tuple(beats))


def _find_paragraphs(text: str) -> list[list[Span]]:
    paragraphs: list[list[Span]] = [[]]
    start = 0
    for line in text.split("\n"):
        if line.strip():
            paragraphs[-1].append(Span(start, line).strip())
        elif paragraphs[-1]:
            paragraphs.append([])
        start += len(line) + 1
    return [lines for lines in paragraphs if lines]


def _find_title(paragraphs: list[list[Span]]) -> str:
    lines = [line.text for paragraph in paragraphs for line in paragraph]
    if not lines:
        return ""
    first, rest = lines[0], lines[1:]
    if named := _NAMED_TITLE.match(first):
        return first[named.end() :]
    if not rest or is_finished(first) or MARKER.match(first) or len(first.split()) > _LONGEST_TITLE:
        return ""
    set_apart = len(paragraphs[0]) == 1
    underlined = not has_words(rest[0])
    in_title_case = not any(word[0].islower() for word in first.split() if len(word) > 4)
    # Among other bare lines, a bare first line is only the first beat.
    unlike_the_rest = is_finished(rest[-1]) or is_finished(rest[0]) or bool(MARKER.match(rest[0]))
    if set_apart:
        is_title = unlike_the_rest or len(paragraphs[1]) > 1
    else:
        in_title_case = in_title_case and not first.split()[-1][0].islower() and not first.endswith(",")
        is_title = underlined or (unlike_the_rest and in_title_case and not rest[0][0].islower())
    return first.strip("*_") if is_title and has_words(first) else ""


def _find_beats(text: str, lines: list[Span]) -> Iterator[Span]:
    """A list item is one beat, a Markdown heading none, and anything else a beat a sentence."""
    width = max(len(line.text) for line in lines)
    punctuated = any(is_finished(line.text) for line in lines)
    capitalised = not lines[0].text[0].islower()
    wrapped = width >= _NARROWEST_WRAP or (capitalised and any(line.text[0].islower() for line in lines))

    def runs_on(line: Span, following: Span) -> bool:
        if MARKER.match(following.text) or _HEADING.match(following.text) or _HEADING.match(line.text):
            return False
        if is_finished(line.text) or line.text.endswith(","):
            return True  # The sentence splitter decides, since it knows "Dr." from a full stop.
        if following.text[0].islower() and capitalised:
            return True
        full = len(line.text) + 1 + len(following.text.split()[0]) > 0.85 * width
        return punctuated and wrapped and full

    runs = [[lines[0]]]
    for line, following in pairwise(lines):
        indented = text[following.start - 1] != "\n" and not MARKER.match(following.text)
        if MARKER.match(runs[-1][0].text):
            joined = indented or (not is_finished(line.text) and runs_on(line, following))
        else:
            joined = runs_on(line, following)
        if joined:
            runs[-1].append(following)
        else:
            runs.append([following])

    for run in runs:
        start, end = run[0].start, run[-1].end
        if marker := MARKER.match(run[0].text):
            yield Span(start + marker.end(), text[start + marker.end() : end]).strip()
        elif not _HEADING.match(run[0].text):
            yield from find_sentences(text, start, end)


def find_sentences(text: str, start: int, end: int) -> Iterator[Span]:
    flat = re.sub(r"\s", " ", text[start:end])  # The length is the same, so offsets still hold.
    cuts = [0]
    for sentence in sentencex.segment("en", flat):
        cut = flat.index(sentence, cuts[-1]) + len(sentence)
        if flat[: cuts[-1]].rstrip().endswith(_ENDS_OF_SPEECH) and _SPEECH_TAG.match(sentence.strip()):
            cuts.pop()
        cuts.append(cut)
    for left, right in pairwise([*cuts, len(flat)]):
        yield Span(start + left, text[start + left : start + right]).strip()


def join_lines(text: str) -> str:
    return " ".join(_WRAP_BETWEEN_CJK.sub("", text).split())


def has_words(text: str) -> bool:
    """Rules and stray punctuation have none. An emoji counts as a word."""
    return any(character.isalnum() or unicodedata.category(character) == "So" for character in text)
