"""The pictures and other media that a board stores, so that it opens and exports without their originals."""

import hashlib
import io
import sqlite3
import threading
import weakref
from collections.abc import Set
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from typing import NamedTuple

from storyboarder.board.model import Board
from storyboarder.board.paperwork import Paperwork
from storyboarder.errors import StoryboarderError, reason

JPEG = "image/jpeg"


def checksum_of(*values: object) -> str:
    """The SHA-256 of these values joined by newlines. Any that is not bytes is written as UTF-8 text."""
    parts = (value if isinstance(value, bytes) else str(value).encode(errors="replace") for value in values)
    return hashlib.sha256(b"\n".join(parts)).hexdigest()


class Media(NamedTuple):
    """One stored picture, sound or other file. Its fields are the columns of the `media` table."""

    key: str
    type: str  # A media type, such as "image/png".
    checksum: str
    data: bytes

    @classmethod
    def of(cls, key: str, data: bytes, media_type: str = JPEG) -> "Media":
        # The key is covered too, or damage to it could put a sound picture on the wrong panel.
        return cls(key, media_type, checksum_of(key, media_type, data), data)


def panels_needing(board: Board, keys: Set[str]) -> list[str]:
    """The numbers of the panels that need any of these media."""
    if not keys:
        return []
    bare = replace(board, parked=(), clips=(), paperwork=Paperwork())
    return [e.number for e in board.entries if replace(bare, panels=(e.panel,)).media_keys() & keys]


def sound_names(board: Board, keys: Set[str]) -> list[str]:
    """The names of the clips that play any of these media."""
    return list(dict.fromkeys(clip.name for clip in board.clips if clip.sound in keys))


def graphic_names(board: Board, keys: Set[str]) -> list[str]:
    """The names of the files that the logos and pack shots among these media came from."""
    return list(dict.fromkeys(graphic.name for graphic in board.graphics() if graphic.key in keys))


class MediaStore:
    """An open board's media by key. Any thread may use it.

    They are kept in a temporary database that the system deletes. So they fill no memory, outlast the loss of
    the library or the board file, and are still there when undo goes back past a save.
    """

    def __init__(self) -> None:
        self._db = sqlite3.connect("", check_same_thread=False, isolation_level=None)
        self._db.execute("CREATE TABLE media (key TEXT PRIMARY KEY, type TEXT, checksum TEXT, data BLOB)")
        self._keys: set[str] = set()
        self._lock = threading.Lock()
        weakref.finalize(self, self._db.close)

    def __contains__(self, key: str) -> bool:
        return key in self._keys

    @property
    def count(self) -> int:
        return len(self._keys)

    def missing(self, keys: Set[str]) -> frozenset[str]:
        return frozenset(key for key in keys if key not in self._keys)

    def keys_starting(self, prefix: str) -> list[str]:
        with self._lock:
            return [key for key in self._keys if key.startswith(prefix)]

    def add(self, key: str, data: bytes, media_type: str = JPEG) -> None:
        """A key names its content, so one that is already stored is left as it is."""
        if key not in self:
            self.put(Media.of(key, data, media_type))

    def put(self, item: Media) -> None:
        """Store an item with the checksum that it already has, in place of any other of its key."""
        with self._lock:
            try:
                self._db.execute("REPLACE INTO media VALUES (?, ?, ?, ?)", item)
            except sqlite3.Error as error:
                raise StoryboarderError(
                    f"Cannot keep a copy of a frame or a sound ({reason(error)}); free some disk space."
                ) from error
            self._keys.add(item.key)

    def item(self, key: str) -> Media | None:
        with self._lock:
            row = self._db.execute("SELECT * FROM media WHERE key = ?", (key,)).fetchone()
        return Media(*row) if row else None

    def get(self, key: str) -> bytes | None:
        item = self.item(key)
        return item.data if item else None

    def open(self, key: str) -> io.RawIOBase:
        """An item's data as a file, so that a long sound is never in memory whole. The item must be here."""
        with self._lock:
            (row,) = self._db.execute("SELECT rowid FROM media WHERE key = ?", (key,)).fetchone()
            return _BlobFile(self, self._db.blobopen("media", "data", row, readonly=True), self._lock)


class _BlobFile(io.RawIOBase):
    """Reads a blob under its store's lock, and keeps the store open meanwhile."""

    def __init__(self, store: MediaStore, blob: sqlite3.Blob, lock: AbstractContextManager[bool]):
        self._store, self._blob, self._lock = store, blob, lock

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        with self._lock:
            return self._blob.read(size)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._blob.tell(), len(self._blob))[whence]
        self._blob.seek(max(0, min(position, len(self._blob))))
        return self._blob.tell()

    def close(self) -> None:
        # This takes no lock, since the garbage collector may call it on a thread that holds the lock.
        with suppress(sqlite3.Error):
            self._blob.close()
        super().close()
