"""Gathers a page's words into lines, and takes off what the printing added: numbers, headers, stars and CONTINUEDs."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from statistics import median, mode
from typing import NamedTuple

from storyboarder.story.formats.screenplay import is_heading

_NUMBER = re.compile(r"[A-Z]{0,2}\d{1,4}(?:[-.]?[A-Z\d]{1,4})?\.?")
_PAGE_NUMBER = re.compile(r"(?:page |p\. ?|- )?\(?\d{1,4}[A-Z]?(?: of \d+)?\)?(?:\.| -)?", re.IGNORECASE)
_CONTINUED = re.compile(r"\(CONTINUED\)|CONTINUED:(?: \(\d+\))?|CONTINUED", re.IGNORECASE)
_RIGHT_EDGE = 50  # characters from the margin; numbers and stars stand beyond this
_APART = 2.5  # characters; two spaces after a full stop are less


class Word(NamedTuple):
    text: str
    left: float
    right: float
    depth: float  # of its baseline, growing down the page
    size: float
    is_bold: bool = False


@dataclass(frozen=True)
class Line:
    """Measured in characters across, from the margin, and in lines down."""

    words: tuple[Word, ...]
    gap: float | None = None  # blank lines above it; None at the top of a page
    number: str = ""  # a scene's, from either margin

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def is_set_apart(self) -> bool:
        return self.gap is None or self.gap > 0.4


def lines_of(pages: Sequence[Sequence[Word]]) -> list[list[Line]]:
    """Each page's own lines. There must be a word somewhere."""
    size = max(1.0, median(word.size for page in pages for word in page))
    # Far bigger type is a watermark, unless it is only on the first page.
    watermark = {word for page in pages[1:] for word in page if word.size >= 2 * size}
    rows = [_rows([word for word in page if word not in watermark], size) for page in pages]
    letter = max(0.5, median((word.right - word.left) / len(word.text) for page in pages for word in page))
    steps = Counter(round(b[0].depth - a[0].depth) for page in rows for a, b in pairwise(page))
    leading = min((step for step, n in steps.items() if step >= 0.8 * size and n > steps.total() / 8), default=size)
    if leading > 1.8 * size and any(is_heading(Line(row).text) for page in rows for row in page):
        leading = size  # so short a script that no paragraph has two lines
    margin = _margin([row for page in rows for row in page])

    def measured(word: Word) -> Word:
        left, right = ((edge - margin) / letter for edge in (word.left, word.right))
        return Word(word.text, left, right, word.depth / leading, word.size, word.is_bold)

    lines = [[Line(tuple(map(measured, row))) for row in page] for page in rows]
    running = _running_lines(lines)
    bare = [_bare(page, running) for page in lines]
    # The first page has the header of the rest, but no number to tell it by.
    heights = {round(_depth(page[0])) for page in bare if page and _is_header(page[0])}
    return [_spaced(_without_header(page, heights)) for page in bare]


def _rows(words: Sequence[Word], size: float) -> list[tuple[Word, ...]]:
    rows: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.depth):
        if not rows or word.depth - rows[-1][0].depth > 0.45 * size:
            rows.append([])
        rows[-1].append(word)
    return [_in_order(row, size) for row in rows]


def _in_order(row: list[Word], size: float) -> tuple[Word, ...]:
    words: list[Word] = []
    for word in sorted(row, key=lambda word: word.left):
        if words and word.text == words[-1].text and word.left - words[-1].left < 0.2 * size:
            words[-1] = words[-1]._replace(is_bold=True)  # printed twice over
        elif words and abs(word.left - words[-1].right) < 0.08 * size:  # a change of style in mid-word
            words[-1] = words[-1]._replace(text=words[-1].text + word.text, right=word.right)
        else:
            words.append(word)
    return tuple(words)


def _margin(rows: Sequence[tuple[Word, ...]]) -> float:
    """Where headings and action start."""
    unnumbered = [row[1:] if len(row) > 1 and _NUMBER.fullmatch(row[0].text) else row for row in rows]
    if headings := [round(row[0].left) for row in unnumbered if is_heading(Line(row[:4]).text)]:
        return mode(headings)
    starts = Counter(round(row[0].left) for row in unnumbered)
    return min((left for left, count in starts.items() if count >= len(rows) / 20), default=min(starts, default=0))


def _running_lines(pages: Sequence[Sequence[Line]]) -> set[tuple[str, int]]:
    """Headers and footers: the same words at the same height on most pages, and clear of the line next to them."""
    seen: Counter[tuple[str, int]] = Counter()
    for page in pages:
        pairs = [*pairwise(page[:3]), *pairwise(page[:-4:-1])]
        seen.update({_key(line) for line, inner in pairs if abs(_depth(line) - _depth(inner)) > 1.4})
    return {key for key, count in seen.items() if count >= max(3, len(pages) / 2) and not is_heading(key[0])}


def _key(line: Line) -> tuple[str, int]:
    return " ".join(re.sub(r"[\d*]", "", line.text).split()), round(_depth(line))


def _depth(line: Line) -> float:
    return line.words[0].depth


def _bare(page: Sequence[Line], running: set[tuple[str, int]]) -> list[Line]:
    lines = [bare for line in page if _key(line) not in running and (bare := _without_margins(line)).words]
    lines = [line for line in lines if not _CONTINUED.fullmatch(line.text)]
    if lines and lines[-1].left > _RIGHT_EDGE / 2 and _PAGE_NUMBER.fullmatch(lines[-1].text):
        del lines[-1]
    return lines


def _without_margins(line: Line) -> Line:
    words, number = list(line.words), ""
    while words and words[-1].left > _RIGHT_EDGE and not words[-1].text.strip("*"):
        words.pop()
    if len(words) > 1 and words[0].left < -1 and _NUMBER.fullmatch(words[0].text):
        number = words.pop(0).text
    if len(words) > 1 and words[-1].left > _RIGHT_EDGE and _NUMBER.fullmatch(last := words[-1].text.rstrip("*")):
        rest = Line(tuple(words[:-1]))
        is_apart = words[-1].left - rest.right > _APART
        if last == number or (is_apart and (is_heading(rest.text) or _CONTINUED.fullmatch(rest.text))):
            number, words = last, words[:-1]
    return Line(tuple(words), number=number.rstrip("."))


def _without_header(page: list[Line], heights: set[int]) -> list[Line]:
    is_clear = len(page) > 1 and _depth(page[1]) - _depth(page[0]) > 1.4 and not is_heading(page[0].text)
    return page[1:] if page and (_is_header(page[0]) or (is_clear and round(_depth(page[0])) in heights)) else page


def _is_header(line: Line) -> bool:
    """A page number, with or without the draft's name and date beside it."""
    if _PAGE_NUMBER.fullmatch(line.text):
        return line.left > _RIGHT_EDGE / 2
    last = line.words[-1]
    is_apart = len(line.words) > 1 and last.left - line.words[-2].right > _APART
    return is_apart and last.left > _RIGHT_EDGE and bool(_PAGE_NUMBER.fullmatch(last.text))


def _spaced(page: Sequence[Line]) -> list[Line]:
    return [*page[:1], *(replace(line, gap=_depth(line) - _depth(above) - 1) for above, line in pairwise(page))]
