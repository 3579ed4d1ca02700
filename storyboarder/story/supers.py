"""Finds the words that a script puts on the screen, as in `SUPER: "Paris, 1942"`."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from storyboarder.story.model import Beat
from storyboarder.story.vocabulary import any_of, words_for

Style = Literal["super", "title", "legal"]
_WORDS: dict[Style, str] = {"super": "supers", "title": "title_cards", "legal": "small_print"}
_STYLES = {word: style for style, kind in _WORDS.items() for word in words_for(kind)}
_LABEL = re.compile(rf"(?<!\w)(?P<name>{any_of(_STYLES)})(?: ?#?\d)?(?: ?\([^()]{{0,40}}\))? ?[:：]\s*")
_QUOTED = re.compile(r"[\"“„«「]([^\"“”„«»「」]+)[\"”“»」][\s/,]*|['‘](.+?)['’](?!\w)[\s/,]*")
# Another direction ends words that have no quotation marks: a label, or a sentence in capitals such as "LOGO."
_NEXT_LABEL = re.compile(rf"\s(?={any_of(words_for('labels'))}:)(?=[A-Z]+:)")
_NEXT_IN_CAPITALS = re.compile(r"(?<=[a-z][.!?])\s(?=[A-Z][A-Z ]{3,}(?:[.:]|$))")


class Super(NamedTuple):
    """Words to show over a shot, and the sort of line that asked for them."""

    text: str
    style: Style


def find_supers(text: str, is_list: bool = False) -> list[Super]:
    """A label is in capitals. If the text `is_list`, as a table's cells are, one that opens a line need not be."""
    if ":" not in text and "：" not in text:
        return []
    found = []
    for line in text.split("\n"):
        labels = [label for label in _LABEL.finditer(line) if _is_label(label, is_list)]
        for label, following in zip(labels, [*labels[1:], None], strict=False):
            if words := _words_shown(line[label.end() : following.start() if following else None]):
                found.append(Super(words, _STYLES.get(label["name"].lower(), "super")))
    return found


def labelled_actions(beats: Sequence[Beat]) -> dict[str, str]:
    """Each beat's action, by id. Words for the screen that are a beat of their own get the label that ends the last."""
    actions = {beat.id: beat.action for beat in beats}
    for above, beat in pairwise(beats):
        if above.action.endswith(":") and (beat.action.isupper() or _QUOTED.match(beat.action)):
            for label in _LABEL.finditer(above.action):
                if label.end() == len(above.action) and _is_label(label, is_list=False):
                    actions[beat.id] = f"{label[0]} {beat.action}"
    return actions


def _is_label(label: re.Match[str], is_list: bool) -> bool:
    """In "JOB TITLE: Nurse" the word only ends another label, and in "BLACK. TITLE: Dawn" it stands alone."""
    before = label.string[: label.start()].rstrip()
    if not before:
        return is_list or not any(map(str.islower, label["name"]))
    return label["name"].isupper() and (not before[-1].isupper() or label["name"].startswith("SUPER"))


def _words_shown(rest: str) -> str:
    """Several quotations in a row are the lines of one super."""
    lines, position = [], 0
    while quoted := _QUOTED.match(rest, position):
        lines.append((quoted[1] or quoted[2]).strip())
        position = quoted.end()
    if lines:
        return "\n".join(lines)
    return _NEXT_IN_CAPITALS.split(_NEXT_LABEL.split(rest)[0])[0].strip().rstrip(")]" if "(" not in rest else "")
