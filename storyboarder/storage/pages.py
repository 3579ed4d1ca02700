"""Lays a board out as pages that are named by their content, so that a save writes only those an edit touched."""

import hashlib
import json
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from itertools import islice, pairwise
from operator import attrgetter, sub
from typing import Any, NamedTuple

from storyboarder.board.model import Board
from storyboarder.board.panel import Panel, Parked
from storyboarder.schemas import adapter_for
from storyboarder.storage.document import Oversized, Parser, check_size, weight
from storyboarder.storage.migrations import Document
from storyboarder.story.model import Beat, Story

_PANELS_A_PAGE, _BEATS_A_PAGE = 8, 32  # On average.
_LARGEST_PAGE = 128_000_000  # In bytes, uncompressed.
_Content = tuple[object, frozenset[str]]  # A page's JSON, and the keys of the media that it needs.
_PAGED: Any = {"panels": True, "parked": True, "story": {"text", "beats"}}
_ALL_BUT_OFFSETS = attrgetter(*(field.name for field in fields(Beat) if field.name not in {"start", "end"}))


@dataclass(frozen=True)
class Snapshot:
    """A board made ready to store."""

    board: Board
    contents: str  # The board as JSON, with the keys of pages standing for its long parts.
    pages: dict[str, bytes]  # Compressed, by key.
    media_keys: frozenset[str]


class StoredPage(NamedTuple):
    """A page of panels as it was read."""

    panels: int
    key: str
    packed: bytes
    weight: int


@dataclass(frozen=True)
class _Page:
    """An encoded page, kept so that it need not be encoded again."""

    made_from: object  # The page is current for as long as this compares equal.
    key: str
    packed: bytes
    weight: int
    media_keys: frozenset[str]


class _PagedList:
    """Keeps a long list of things with ids as pages."""

    def __init__(self, average: int):
        self.pages: list[_Page] = []
        self._average = average
        self._ids: list[str] | None = None
        self._ranges: list[tuple[int, int]] = []
        self._by_first_id: dict[str, _Page] = {}

    def remember(self, first: str, page: _Page) -> None:
        self._by_first_id[first] = page

    def update(
        self, ids: list[str], made_from: Callable[[int, int], object], encode: Callable[[int, int], _Content]
    ) -> None:
        """The functions take a page's range in the list. `encode` is called only for pages that have changed."""
        if ids != self._ids:
            # The ids decide where pages begin, so that an insertion disturbs only its own page.
            checksums = (zlib.crc32(name.encode(errors="replace")) for name in ids)
            starts = [at for at, checksum in enumerate(checksums) if at and not checksum % self._average]
            self._ids, self._ranges = ids, list(pairwise([0, *starts, len(ids)]))
        pages = []
        for start, end in self._ranges:
            page, source = self._by_first_id.get(ids[start] if ids else ""), made_from(start, end)
            pages.append(page if page and page.made_from == source else _encode_page(source, *encode(start, end)))
        self.pages = pages
        self._by_first_id = {ids[start]: page for (start, _), page in zip(self._ranges, pages, strict=True) if ids}


class Pager:
    """Takes snapshots of one board as it changes, encoding only what differs from the last."""

    def __init__(self) -> None:
        self._last: Board | None = None
        self._passages, self._panels, self._parked = (
            _PagedList(_BEATS_A_PAGE),
            _PagedList(_PANELS_A_PAGE),
            _PagedList(_PANELS_A_PAGE),
        )
        self._panel_media: frozenset[str] = frozenset()

    def adopt(self, panels: tuple[Panel, ...], pages: list[StoredPage]) -> None:
        """Start from the pages that `panels` were read from: encoding a film's again takes seconds."""
        rest = iter(panels)
        for page in pages:
            if run := tuple(islice(rest, page.panels)):
                media_keys = Board(panels=run).picture_keys()
                self._panels.remember(run[0].id, _Page(run, page.key, page.packed, page.weight, media_keys))

    def snapshot(self, board: Board) -> Snapshot:
        last, self._last = self._last, None  # If this fails half-way, the next call looks at everything.
        if not last or board.story is not last.story:
            self._page_story(board.story)
        if not last or (board.panels, board.parked) != (last.panels, last.parked):
            self._page_panels(board.panels, board.parked)
        self._last = board

        contents = adapter_for(Board).dump_python(board, mode="json", exclude=_PAGED)
        adapter_for(Board).validate_python(contents)
        contents["story"]["passages"] = [page.key for page in self._passages.pages]
        contents["panels"] = [page.key for page in self._panels.pages]
        contents["parked"] = [page.key for page in self._parked.pages]
        encoded, pages = _json(contents), self._passages.pages + self._panels.pages + self._parked.pages
        total = weight(encoded) + sum(page.weight for page in pages)
        check_size(panels=len(board.panels), characters=len(board.story.text), weight=total)
        # The panels' keys are known page by page, so only those of the rest of the board are worked out each time.
        # A sketch's key depends on the board's look and aspect ratio, so a page cannot remember it.
        media_keys = self._panel_media.union(board.sketch_copies(), replace(board, panels=(), parked=()).media_keys())
        return Snapshot(board, encoded.decode(), {page.key: page.packed for page in pages}, media_keys)

    def _page_panels(self, panels: tuple[Panel, ...], parked: tuple[Parked, ...]) -> None:
        def encode_panels(start: int, end: int) -> _Content:
            return _dump(Panel, panels[start:end]), Board(panels=panels[start:end]).picture_keys()

        def encode_parked(start: int, end: int) -> _Content:
            return _dump(Parked, parked[start:end]), Board(parked=parked[start:end]).picture_keys()

        self._panels.update([panel.id for panel in panels], lambda start, end: panels[start:end], encode_panels)
        self._parked.update([spot.panel.id for spot in parked], lambda start, end: parked[start:end], encode_parked)
        self._panel_media = frozenset().union(*(page.media_keys for page in self._panels.pages + self._parked.pages))

    def _page_story(self, story: Story) -> None:
        """A page is a passage of text with its beats. Offsets count from its start, or typing would change all."""
        beats = story.beats
        starts, ends = [beat.start for beat in beats], [beat.end for beat in beats]
        edges = [0, *starts[1:], len(story.text)]
        shapes = list(zip(map(sub, starts, edges), map(sub, ends, edges), map(sub, edges[1:], edges), strict=False))
        words = list(map(_ALL_BUT_OFFSETS, beats))

        def text(start: int, end: int) -> str:
            return story.text[edges[start] : edges[max(end, 1)]]

        def made_from(start: int, end: int) -> object:
            return text(start, end), shapes[start:end], words[start:end]

        def encode(start: int, end: int) -> _Content:
            return {
                "text": text(start, end),
                "beats": _shift_beats(_dump(Beat, beats[start:end]), -edges[start]),
            }, frozenset()

        self._passages.update([beat.id for beat in beats], made_from, encode)


def assemble(contents: bytes, fetch: Callable[[str], bytes]) -> tuple[Document, list[StoredPage]]:
    """The whole document that a snapshot's contents and pages stand for, and its pages of panels."""
    parse = Parser()
    document: Document = parse(contents)

    def read(keys: list[str]) -> Iterator[tuple[Any, StoredPage]]:
        check_size(panels=len(keys))
        for key in keys:
            data = _decompress(packed := fetch(key))
            _check_page(data)
            if _key(data) != key:
                raise ValueError("a page does not match its key")
            page = parse(data)
            yield page, StoredPage(len(page), key, packed, weight(data))

    story, texts, beats, offset = document["story"], [], [], 0
    for passage, _ in read(story.pop("passages")):
        texts.append(passage["text"])
        beats += _shift_beats(passage["beats"], offset)
        offset += len(passage["text"])
        check_size(panels=len(beats), characters=offset)
    story.update(text="".join(texts), beats=beats)
    panels = list(read(document["panels"]))
    document["panels"] = [panel for page, _ in panels for panel in page]
    document["parked"] = [spot for page, _ in read(document["parked"]) for spot in page]
    return document, [stored for _, stored in panels]


def is_page(key: str, packed: bytes) -> bool:
    """Whether this is the compressed page that the key names."""
    with suppress(zlib.error, TypeError):
        return _key(_decompress(packed)) == key
    return False


def _decompress(packed: bytes) -> bytes:
    """It stops just past the limit, since a small page can unpack to any size."""
    return zlib.decompressobj().decompress(packed, _LARGEST_PAGE + 1)


def _dump(kind: Any, items: tuple[object, ...]) -> Any:
    """The result is validated, since a value out of its range would otherwise save well and never open."""
    adapter = adapter_for(tuple[kind, ...])
    dumped = adapter.dump_python(items, mode="json", serialize_as_any=True)
    adapter.validate_python(dumped)
    return dumped


def _shift_beats(beats: list[Document], by: int) -> list[Document]:
    return [{**beat, "start": beat["start"] + by, "end": beat["end"] + by} for beat in beats]


def _encode_page(made_from: object, value: object, media_keys: frozenset[str]) -> _Page:
    data = _json(value)
    _check_page(data)
    return _Page(made_from, _key(data), zlib.compress(data, 3), weight(data), media_keys)


def _check_page(data: bytes) -> None:
    if len(data) > _LARGEST_PAGE:
        raise Oversized(f"a few of its panels take over {_LARGEST_PAGE // 1_000_000} MB")


def _key(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]


def _json(value: object) -> bytes:
    # Pydantic's own encoder fails on a file name that is not valid Unicode.
    return json.dumps(value, separators=(",", ":"), allow_nan=False).encode()
