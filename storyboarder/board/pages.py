"""A board as pages that are named by their content, so that a save writes only those that an edit touched."""

import hashlib
import json
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import partial
from itertools import pairwise
from operator import attrgetter
from typing import Any

from pydantic import TypeAdapter

from storyboarder.board.document import Document, Oversized, Parser, check_size, weight
from storyboarder.board.model import Board, Panel, Parked
from storyboarder.story.model import Beat, Story

_PANELS_A_PAGE, _BEATS_A_PAGE = 8, 32  # on average
_LARGEST_PAGE = 128_000_000
_BOARD, _BEATS = TypeAdapter(Board), TypeAdapter(tuple[Beat, ...])
_PANELS, _PARKED = TypeAdapter(tuple[Panel, ...]), TypeAdapter(tuple[Parked, ...])
_PAGED: Any = {"panels": True, "parked": True, "story": {"text", "beats"}}
_ALL_BUT_OFFSETS = attrgetter(*(field.name for field in fields(Beat) if field.name not in {"start", "end"}))


@dataclass(frozen=True)
class Snapshot:
    """A board made ready to store."""

    board: Board
    contents: str  # JSON: the board, with the keys of pages standing for its long parts
    pages: dict[str, bytes]
    pictures: frozenset[str]


@dataclass(frozen=True)
class _Page:
    made_from: object
    key: str
    packed: bytes
    weight: int


_Run = tuple[str, object, Callable[[], object]]  # its first id, what tells whether it has changed, and its JSON


class Pager:
    """Takes snapshots of one board as it changes, encoding only what differs from the last."""

    def __init__(self) -> None:
        self._last: dict[str, tuple[object, list[str], list[_Page]]] = {}

    def snapshot(self, board: Board) -> Snapshot:
        passages = self._paged("story", board.story, _passages(board.story))
        panels = self._paged("panels", board.panels, _runs(board.panels, attrgetter("id"), _PANELS))
        parked = self._paged("parked", board.parked, _runs(board.parked, attrgetter("panel.id"), _PARKED))
        contents = _BOARD.dump_python(board, mode="json", exclude=_PAGED)
        _BOARD.validate_python(contents)
        contents["story"]["passages"] = [page.key for page in passages]
        contents["panels"], contents["parked"] = [page.key for page in panels], [page.key for page in parked]
        encoded, pages = _json(contents), passages + panels + parked
        total = weight(encoded) + sum(page.weight for page in pages)
        check_size(panels=len(board.panels), characters=len(board.story.text), weight=total)
        pictures = frozenset(picture.digest for picture in board.pictures())
        return Snapshot(board, encoded.decode(), {page.key: page.packed for page in pages}, pictures)

    def _paged(self, part: str, whole: object, runs: Iterator[_Run]) -> list[_Page]:
        last, firsts, pages = self._last.get(part, (None, [], []))
        if whole is not last:
            known, firsts, pages = dict(zip(firsts, pages, strict=True)), [], []
            for first, made_from, dump in runs:
                page = known.get(first)
                firsts.append(first)
                pages.append(page if page and page.made_from == made_from else _page(made_from, dump()))
            self._last[part] = whole, firsts, pages
        return pages


def assembled(contents: bytes, fetch: Callable[[str], bytes]) -> Document:
    """The whole document that a snapshot's contents and pages stand for."""
    parse = Parser()
    document: Document = parse(contents)

    def read(keys: list[str]) -> Iterator[Any]:
        check_size(panels=len(keys))
        for key in keys:
            data = zlib.decompressobj().decompress(fetch(key), _LARGEST_PAGE + 1)
            _check_page(data)
            if _key(data) != key:
                raise ValueError("a page does not match its key")
            yield parse(data)

    story, texts, beats, offset = document["story"], [], [], 0
    for passage in read(story.pop("passages")):
        texts.append(passage["text"])
        beats += _shifted(passage["beats"], offset)
        offset += len(passage["text"])
        check_size(panels=len(beats), characters=offset)
    story.update(text="".join(texts), beats=beats)
    for part in ("panels", "parked"):
        document[part] = [item for page in read(document[part]) for item in page]
    return document


def _cuts(ids: list[str], average: int) -> Iterator[tuple[int, int]]:
    """The ids decide where pages begin, so that an insertion disturbs only its own page."""
    starts = [at for at, name in enumerate(ids) if not (at and zlib.crc32(name.encode(errors="replace")) % average)]
    return pairwise([*starts, len(ids)])


def _runs(items: Sequence[Any], id_of: Callable[[Any], str], adapter: TypeAdapter[Any]) -> Iterator[_Run]:
    ids = list(map(id_of, items))
    for start, end in _cuts(ids, _PANELS_A_PAGE):
        run = items[start:end]
        yield ids[start], run, partial(_dumped, adapter, run)


def _dumped(adapter: TypeAdapter[Any], value: object) -> Any:
    """Checked, since a value out of its range would otherwise save well and never open."""
    dumped = adapter.dump_python(value, mode="json")
    adapter.validate_python(dumped)
    return dumped


def _passages(story: Story) -> Iterator[_Run]:
    """Stretches of text with their beats. Offsets count from the passage, or typing would change all that follow."""
    beats = story.beats
    for start, end in _cuts([beat.id for beat in beats], _BEATS_A_PAGE) if beats else [(0, 0)]:
        offset = beats[start].start if start else 0
        text, run = story.text[offset : beats[end].start if end < len(beats) else None], beats[start:end]
        made_from = text, [(b.start - offset, b.end - offset) for b in run], list(map(_ALL_BUT_OFFSETS, run))
        yield run[0].id if run else "", made_from, partial(_passage, text, run, offset)


def _passage(text: str, beats: tuple[Beat, ...], offset: int) -> object:
    return {"text": text, "beats": _shifted(_dumped(_BEATS, beats), -offset)}


def _shifted(beats: list[Document], by: int) -> list[Document]:
    return [{**beat, "start": beat["start"] + by, "end": beat["end"] + by} for beat in beats]


def _page(made_from: object, value: object) -> _Page:
    data = _json(value)
    _check_page(data)
    return _Page(made_from, _key(data), zlib.compress(data, 3), weight(data))


def _check_page(data: bytes) -> None:
    if len(data) > _LARGEST_PAGE:
        raise Oversized(f"a few of its panels take over {_LARGEST_PAGE // 1_000_000} MB")


def _key(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]


def _json(value: object) -> bytes:
    # Not pydantic's encoder, which fails on a file name that is not valid Unicode.
    return json.dumps(value, separators=(",", ":"), allow_nan=False).encode()
