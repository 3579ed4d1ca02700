"""Turns a stored document, of any format and from anyone, into a board that the app can rely on."""

import functools
import json
import re
from itertools import groupby, pairwise
from typing import Any

from pydantic import ConfigDict, TypeAdapter

from storyboarder.board.frame import picture_in
from storyboarder.board.model import MAX_PANELS, Board
from storyboarder.board.panel import Panel
from storyboarder.storage import format_2
from storyboarder.storage.migrations import Document, migrated

_MAX_CHARACTERS = 5_000_000
_MAX_WEIGHT = 1_000_000_000
# A digest must be valid Unicode, and a clip's still must be at a possible time.
_BAD_DIGEST = re.compile(r"[\ud800-\udfff]|@\d{16}")


class Oversized(Exception):
    """The board is past a limit on its size. The message is a clause that names the limit."""


def weight(data: bytes) -> int:
    """Roughly the bytes of memory that this JSON takes once parsed, which its length alone does not bound."""
    return len(data) + 64 * (data.count(b"{") + data.count(b"[")) + 16 * data.count(b",")


def check_size(*, panels: int = 0, characters: int = 0, weight: int = 0) -> None:
    """Saving applies these limits too, so that whatever is saved will open."""
    if panels > MAX_PANELS:
        raise Oversized(f"it has over {MAX_PANELS:,} panels")
    if characters > _MAX_CHARACTERS:
        raise Oversized(f"its story is over {_MAX_CHARACTERS // 1_000_000} MB")
    if weight > _MAX_WEIGHT:
        raise Oversized(f"it would take over {_MAX_WEIGHT // 1_000_000_000} GB of memory")


class Parser:
    """Parses the pieces of one document, and raises `Oversized` once together they are too large."""

    def __init__(self) -> None:
        self._weight = 0

    def __call__(self, data: bytes) -> Any:
        self._weight += weight(data)
        check_size(weight=self._weight)
        return json.loads(data)


def board_from(document: Document, version: int) -> Board:
    document = migrated(document, version)
    stored = document.get("panels", [])
    check_size(panels=len(stored))
    # Panels are validated one at a time, because validating holds Python's lock and would freeze the window.
    panels = [_finite(Panel).validate_python([panel])[0] for panel in stored]
    (board,) = _finite(Board).validate_python([{**document, "panels": panels}])
    check_size(characters=len(board.story.text))
    if not _is_consistent(board):
        raise ValueError("its parts do not fit together")
    return format_2.with_digests(board) if version <= 2 else board


@functools.cache
def _finite(kind: Any) -> TypeAdapter[Any]:
    """Validates a list of one, since a dataclass on its own cannot be told to refuse infinities."""
    return TypeAdapter(tuple[kind], config=ConfigDict(allow_inf_nan=False))


def _is_consistent(board: Board) -> bool:
    """Checks what the rest of the app takes for granted and types alone do not say."""
    story = board.story
    beats = [beat.id for beat in story.beats]
    offsets = [0, *(offset for beat in story.beats for offset in (beat.start, beat.end)), len(story.text)]
    backgrounds = (background for panel in board.all_panels() for background in (*panel.backgrounds(), panel.like))
    return (
        len(set(beats)) == len(beats)
        and beats == [beat for beat, _ in groupby(panel.beat for panel in board.panels)]
        and len({panel.id for panel in board.panels}) == len(board.panels)
        and len({scene.id for scene in story.scenes}) == len(story.scenes)
        and len({character.id for character in board.cast}) == len(board.cast)
        and all(left <= right for left, right in pairwise(offsets))
        and all(beat.scene is None or 0 <= beat.scene < len(story.scenes) for beat in story.beats)
        and not any(_BAD_DIGEST.search(picture.digest) for picture in filter(None, map(picture_in, backgrounds)))
    )
