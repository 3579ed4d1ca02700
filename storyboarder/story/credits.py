"""Reads the client, the director and the like from a title page, or from the lines above an AV script's table."""

import re
from typing import NamedTuple

from storyboarder.story.markup import mask_asides, mask_marks, remove_masks
from storyboarder.story.model import Story
from storyboarder.story.vocabulary import any_of, words_for

_OPENING = 5_000  # How many characters above the first beat are read.
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"\b(?:(?:{_DAY} )?{_MONTH}(?: {_DAY})?,? \d{{4}}|\d{{4}}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d\d(?:\d\d)?)\b",
    re.IGNORECASE,
)
_VERSION = re.compile(
    r"(?:[\w.]+ ){1,2}(?:draft|revision)|shooting script|(?:draft|version|revision|rev\.?|v) ?#?\d[\w.]*", re.IGNORECASE
)
_DIRECTED_BY = re.compile(r"(?:written (?:and|&) )?directed by\b:?", re.IGNORECASE)


class Credits(NamedTuple):
    """Whom a job is for and by, and which version it is. Each is as it was written, or empty."""

    client: str = ""
    agency: str = ""
    director: str = ""
    version: str = ""
    date: str = ""


_FIELDS = {word: field for field in Credits._fields for word in words_for(field)}
# Several labels may share a line. Any label ends the value before it, whether or not it is one that is kept.
_KNOWN = any_of([*_FIELDS, *words_for("other_credits")])
_LABEL = re.compile(rf"(?:^|(?<=\s))({_KNOWN}) ?(?:#|(?i:no)\.?)? ?[:：]|^([^:：]{{1,30}})[:：]")


def read_credits(story: Story) -> Credits:
    opening = story.text[: min(story.beats[0].start if story.beats else _OPENING, _OPENING)]
    lines = (remove_masks(mask_marks(line)).lstrip("=#> ") for line in mask_asides(opening).split("\n"))
    labelled: dict[str, str] = {}
    unlabelled: dict[str, str] = {}
    waiting = ""  # A field whose label had its line to itself.
    for line in filter(None, (_DIRECTED_BY.sub("Director:", line) for line in lines)):
        labels = list(_LABEL.finditer(line))
        if not labels and waiting:
            labelled.setdefault(waiting, line)
        elif not labels:
            unlabelled |= _unlabelled(line)
        waiting = ""
        for label, following in zip(labels, [*labels[1:], None], strict=False):
            field = _FIELDS.get((label[1] or "").lower(), "")
            value = line[label.end() : following.start() if following else None].strip(' |;,"“”')
            if field and value:
                labelled.setdefault(field, value)
            waiting = "" if value else field
    return Credits(**(unlabelled | labelled))


def _unlabelled(line: str) -> dict[str, str]:
    """A printed title page has lines such as "Second Draft" and "Revised 3 May 2026". The last of each counts."""
    found = {"date": date[0]} if (date := _DATE.search(line)) else {}
    rest = _DATE.sub("", line).strip(" ,-–—()")
    if _VERSION.fullmatch(rest):
        return found | {"version": rest}
    return found if rest.lower() in ("", "revised", "rev.") else {}
