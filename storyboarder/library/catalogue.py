"""The catalogue: which folders are indexed, which files are in them, and each picture's vector.

A *file* holds one *picture*, or one for each shot if it is a clip. Vectors, shots and thumbnails are kept by
content, and outlive their files. A vector's id never changes, so it is what the rest of the library calls a picture.
"""

import json
import os
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from storyboarder.board.frame import Face, Picture
from storyboarder.inference.checkpoint import ENCODER, WIDTH
from storyboarder.inference.vectors import Vectors
from storyboarder.library import database
from storyboarder.library.decoder_versions import decoder_versions
from storyboarder.library.digests import split_digest
from storyboarder.library.scanning import Stamp, is_online

Ids = NDArray[np.int64]
_INSIDE = "path >= ? AND path < ?"
UNTAGGED = -1
_FACE_DETECTOR = "faces-1"  # Give a new detector a new name, and every picture's faces are found again.
_HAS_WHOLE_VECTOR = f"length(vector) = {4 * WIDTH}"


@dataclass(frozen=True)
class Folder:
    """A folder of the library, with what was found in it."""

    path: Path
    pictures: int
    skipped: tuple[tuple[Path, str], ...]  # Each skipped file, with the reason.
    online: bool


class ClipShot(NamedTuple):
    """The times, in seconds, of a shot's first and last usable frames and of the still that stands for it."""

    first: float
    still: float
    last: float


class FileRecord(NamedTuple):
    """What the catalogue remembers of a file."""

    stamp: Stamp | None  # It is None if the file must be read again although it has not changed.
    problem: str | None


@contextmanager
def open_catalogue() -> Iterator["Catalogue"]:
    with database.catalogue_errors(), closing(Catalogue()) as catalogue:
        yield catalogue


@database.retry_if_rebuilt
def has_folders() -> bool:
    with open_catalogue() as catalogue:
        return bool(catalogue.folder_paths())


@database.retry_if_rebuilt
def read_folders() -> list[Folder]:
    with open_catalogue() as catalogue:
        return catalogue.folders()


class Catalogue:
    """A connection to the catalogue, which any thread may use."""

    def __init__(self) -> None:
        self._db = database.connect()
        self._lock = threading.RLock()

    def close(self) -> None:
        self._db.close()

    def revision(self) -> tuple[str, int]:
        """Which catalogue this is, and a number that changes whenever what can be found in it does."""
        ((identity, number),) = self._rows("SELECT identity, number FROM revision")
        return identity, number

    def was_rebuilt(self) -> bool:
        """Whether its folders have yet to be read again after damage."""
        return bool(self._rows("SELECT 1 FROM revision WHERE rebuilt"))

    def mark_rebuild_finished(self) -> None:
        self._write("UPDATE revision SET rebuilt = 0 WHERE rebuilt")

    # Folders

    def folder_paths(self) -> list[Path]:
        return [Path(path) for (path,) in self._rows("SELECT path FROM folders ORDER BY path")]

    def folder(self, path: Path) -> Folder:
        count = f"SELECT count(*) FROM pictures WHERE {_INSIDE} AND encoder = ?"
        ((pictures,),) = self._rows(count, *path_range(path), ENCODER)
        problems = f"SELECT path, problem FROM files WHERE {_INSIDE} AND problem IS NOT NULL ORDER BY path"
        skipped = tuple((Path(file), problem) for file, problem in self._rows(problems, *path_range(path)))
        return Folder(path, pictures, skipped, is_online(path))

    def folders(self) -> list[Folder]:
        return [self.folder(path) for path in self.folder_paths()]

    def subfolders(self, folder: Path) -> dict[Path, int]:
        """The folders at any depth that hold pictures themselves, each with how many."""
        parent = "rtrim(path, replace(path, ?, ''))"
        query = f"SELECT {parent} AS parent, count(*) FROM pictures WHERE {_INSIDE} AND encoder = ? GROUP BY parent"
        return {Path(path): count for path, count in self._rows(query, os.sep, *path_range(folder), ENCODER)}

    def add_folder(self, path: Path) -> None:
        if path not in self.folder_paths():
            with self._changing():
                self._db.execute("INSERT OR IGNORE INTO folders VALUES (?)", (str(path),))
                database.note_folders(self._db)

    def remove_folder(self, path: Path) -> None:
        """Its vectors are kept, so adding the folder again encodes nothing."""
        with self._changing():
            self._db.execute("DELETE FROM folders WHERE path = ?", (str(path),))
            overlapping = [path_range(other) for other in self.folder_paths()]
            alone = _INSIDE + "".join(f" AND NOT ({_INSIDE})" for _ in overlapping)
            for table in ("files", "pictures"):
                self._db.execute(f"DELETE FROM {table} WHERE {alone}", [*path_range(path), *chain(*overlapping)])
            database.note_folders(self._db)

    # Files

    def files(self, folder: Path) -> dict[str, FileRecord]:
        encoded = "(SELECT count(*) FROM pictures WHERE path = files.path AND encoder = ?)"
        expected = "max(1, (SELECT count(*) FROM shots WHERE clip = digest))"
        is_read = f"{encoded} >= {expected} AND digest NOT IN unchecked"
        is_done = f"({is_read}) OR (problem NOT NULL AND digest NOT NULL AND decoders IS ?)"
        query = f"SELECT path, size, modified, {is_done}, problem FROM files WHERE {_INSIDE}"
        rows = self._rows(query, ENCODER, decoder_versions(), *path_range(folder))
        return {path: FileRecord((size, time) if done else None, problem) for path, size, time, done, problem in rows}

    def paths_of(self, digest: str) -> list[str]:
        return [path for (path,) in self._rows("SELECT path FROM files WHERE digest = ?", digest)]

    def recorded_digest(self, path: str, stamp: Stamp) -> str | None:
        """The file's digest, if it has not changed since it was read."""
        rows = self._rows("SELECT digest FROM files WHERE (path, size, modified) = (?, ?, ?)", path, *stamp)
        return rows[0][0] if rows else None

    def record(self, path: str, stamp: Stamp, digest: str | None, problem: str | None = None) -> None:
        """Notes the file as it now is. It has no pictures until they are linked."""
        row = path, *stamp, digest, problem, decoder_versions() if problem else None
        with self._changing():
            self._db.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?)", row)
            self._db.execute("DELETE FROM pictures WHERE path = ?", (path,))

    def link(self, path: str, digest: str) -> None:
        """Make a picture with a vector searchable, as being in this file."""
        known = "SELECT path, encoder, id FROM files, vectors WHERE path = ? AND vectors.digest = ? AND encoder = ?"
        with self._changing():
            self._db.execute(f"INSERT OR IGNORE INTO pictures {known}", (path, digest, ENCODER))

    def forget(self, paths: Iterable[str]) -> None:
        if rows := [(path,) for path in paths]:
            with self._changing():
                for table in ("files", "pictures"):
                    self._db.executemany(f"DELETE FROM {table} WHERE path = ?", rows)

    # Pictures

    def ids(self, folders: Sequence[Path]) -> Ids:
        """The pictures in the folders, in the order of their paths. Copies count once."""
        listed = f"SELECT group_concat(id) FROM (SELECT id FROM pictures WHERE {_INSIDE} AND encoder = ? ORDER BY path)"
        texts = [self._rows(listed, *path_range(folder), ENCODER)[0][0] for folder in folders]
        # Fetching a million rows one by one would be slow.
        ids = np.fromstring(",".join(filter(None, texts)), np.int64, sep=",")
        return ids[np.sort(np.unique(ids, return_index=True)[1])]

    def id_of(self, digest: str) -> int | None:
        rows = self._rows("SELECT id FROM vectors WHERE digest = ? AND encoder = ?", digest, ENCODER)
        return rows[0][0] if rows else None

    def digests(self, ids: Ids) -> list[str]:
        query = "SELECT id, digest FROM vectors WHERE id IN (SELECT value FROM json_each(?))"
        found = dict(self._rows(query, json.dumps(ids.tolist())))
        return [found.get(id, "") for id in ids.tolist()]

    def picture_paths(self, folder: Path) -> list[tuple[int, str]]:
        return self._rows(
            f"SELECT id, path FROM pictures WHERE {_INSIDE} AND encoder = ?", *path_range(folder), ENCODER
        )

    def picture(self, id: int, folders: Sequence[Path]) -> Picture:
        """The picture with its path in one of the folders, or with no path if it has just left them."""
        query = "SELECT digest, path FROM vectors LEFT JOIN pictures USING (id) WHERE id = ? ORDER BY path"
        rows = self._rows(query, id)
        digest = rows[0][0] if rows else ""
        inside = [path for low, high in map(path_range, folders) for _, path in rows if path and low <= path < high]
        if len(inside) > 1:
            inside = [path for path in inside if os.path.isfile(path)] or inside
        seconds = split_digest(digest)[1]
        embedded = None if seconds is None else self._embedded_timecode(digest)
        return Picture("library", digest, next(iter(inside), None), seconds, embedded, self.faces(digest))

    # What is kept by content

    def add_vector(self, digest: str, vector: Vectors) -> None:
        self._write("INSERT OR IGNORE INTO vectors VALUES (NULL, ?, ?, ?)", digest, ENCODER, vector.tobytes())

    def vectors(self, ids: Ids) -> Vectors:
        """Returns (len(ids), 768), with zeros for an id that has no vector from this encoder."""
        query = f"SELECT id, vector FROM vectors WHERE id IN (SELECT value FROM json_each(?)) AND {_HAS_WHOLE_VECTOR}"
        found = dict(self._rows(f"{query} AND +encoder = ?", json.dumps(ids.tolist()), ENCODER))
        joined = b"".join(found.get(id) or bytes(4 * WIDTH) for id in ids.tolist())
        vectors = np.frombuffer(joined, np.float32).reshape(-1, WIDTH)
        # A value out of range is damage that SQLite cannot see.
        return np.where(np.abs(vectors) <= 1, vectors, np.float32(0))

    def last_id(self) -> int:
        return self._rows("SELECT max(id) FROM vectors")[0][0] or 0

    def shots(self, clip: str) -> list[ClipShot]:
        query = "SELECT first, still, last FROM shots WHERE clip = ? ORDER BY still"
        return [ClipShot(*row) for row in self._rows(query, clip)]

    def shot_of(self, digest: str) -> ClipShot | None:
        """The shot that a clip's frame is in."""
        clip, seconds = split_digest(digest)
        shots = self.shots(clip) if seconds is not None else []
        return next((shot for shot in shots if shot.first - 0.01 <= (seconds or 0) <= shot.last + 0.01), None)

    def add_shots(self, clip: str, shots: Sequence[ClipShot]) -> None:
        with self._lock, self._db:
            self._db.executemany("INSERT OR IGNORE INTO shots VALUES (?, ?, ?, ?)", [(clip, *shot) for shot in shots])

    def drop_shot(self, clip: str, still: float) -> None:
        self._write("DELETE FROM shots WHERE clip = ? AND still = ?", clip, still)

    def thumbnail(self, digest: str) -> bytes | None:
        return next((jpeg for (jpeg,) in self._rows("SELECT jpeg FROM thumbnails WHERE digest = ?", digest)), None)

    def add_thumbnail(self, digest: str, jpeg: bytes) -> None:
        self._write("INSERT OR IGNORE INTO thumbnails VALUES (?, ?)", digest, jpeg)

    def add_timecodes(self, timecodes: Mapping[str, str]) -> None:
        """The embedded timecodes of a clip's stills, by their digests."""
        with self._changing():
            self._db.executemany("INSERT OR REPLACE INTO timecodes VALUES (?, ?)", timecodes.items())

    def _embedded_timecode(self, digest: str) -> str | None:
        return next((text for (text,) in self._rows("SELECT timecode FROM timecodes WHERE digest = ?", digest)), None)

    # Faces

    def faces(self, digest: str) -> tuple[Face, ...] | None:
        """Returns None if they have not been looked for."""
        rows = self._rows("SELECT faces FROM faces WHERE digest = ? AND detector = ?", digest, _FACE_DETECTOR)
        try:
            return tuple(Face(*face) for face in json.loads(rows[0][0])) if rows else None
        except (ValueError, TypeError):  # This is damage that SQLite cannot see.
            return None

    def add_faces(self, digest: str, faces: Sequence[Face]) -> None:
        listed = json.dumps([astuple(face) for face in faces])
        self._write("INSERT OR REPLACE INTO faces VALUES (?, ?, ?)", digest, _FACE_DETECTOR, listed)

    def ids_with_faces(self, fewest: int, most: float) -> Ids:
        """In or out of the folders. A picture whose faces have not been looked for counts as `UNTAGGED`."""
        # This reads only the index of the vectors' table. Its rows would be gigabytes in a large library.
        known = "SELECT faces FROM faces WHERE digest = vectors.digest AND detector = ? AND json_valid(faces)"
        count = f"coalesce(json_array_length(({known})), {UNTAGGED})"
        query = f"SELECT group_concat(id) FROM vectors WHERE encoder = ? AND {count} BETWEEN ? AND ?"
        return np.fromstring(self._rows(query, ENCODER, _FACE_DETECTOR, fewest, most)[0][0] or "", np.int64, sep=",")

    # What earlier decoders left

    def is_unchecked(self, digest: str) -> bool:
        """Whether the file was read by decoders that may have got it wrong."""
        return bool(self._rows("SELECT 1 FROM unchecked WHERE digest = ?", digest))

    def mark_checked(self, digest: str, misread: Iterable[str] = ()) -> None:
        """Discards the vectors, thumbnails and faces of the file's `misread` pictures, so that they are made again."""
        with self._changing():
            for picture in misread:
                for table in ("large_vectors", "thumbnails", "faces"):
                    self._db.execute(f"DELETE FROM {table} WHERE digest = ?", (picture,))
                ids = "SELECT id FROM vectors WHERE digest = ?"
                self._db.execute(f"DELETE FROM pictures WHERE id IN ({ids})", (picture,))
                # The rows stay, with no encoder, because the search index's cache needs ids never to be reused.
                self._db.execute("UPDATE vectors SET encoder = NULL, vector = NULL WHERE digest = ?", (picture,))
            self._db.execute("DELETE FROM unchecked WHERE digest = ?", (digest,))

    def was_misread(self, digest: str) -> bool:
        return bool(self._rows("SELECT 1 FROM vectors WHERE digest = ? AND encoder IS NULL", digest))

    # The search index's cache

    def packed_edition(self) -> int:
        return self._rows("SELECT max(edition) FROM packed WHERE encoder = ?", ENCODER)[0][0] or 0

    def packed(self, edition: int, block: int) -> bytes | None:
        query = "SELECT data FROM packed WHERE encoder = ? AND edition = ? AND block = ?"
        return next((data for (data,) in self._rows(query, ENCODER, edition, block)), None)

    def add_packed(self, edition: int, block: int, data: bytes) -> None:
        self._write("DELETE FROM packed WHERE encoder = ? AND edition < ?", ENCODER, edition)
        self._write("INSERT OR REPLACE INTO packed VALUES (?, ?, ?, ?)", ENCODER, edition, block, data)

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            return self._db.execute(query, values).fetchall()

    def _write(self, statement: str, *values: object) -> None:
        with self._lock, self._db:
            self._db.execute(statement, values)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock, self._db:
            self._db.execute("UPDATE revision SET number = number + 1")
            yield


def path_range(folder: Path) -> tuple[str, str]:
    """The bounds between which the paths inside `folder` sort."""
    stem = str(folder).removesuffix(os.sep)
    return stem + os.sep, stem + chr(ord(os.sep) + 1)
