"""The catalogue's file: its tables, their migration, and its repair.

It is SQLite in WAL mode, so the window, its workers and the command line can use it at once.
"""

import functools
import json
import secrets
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import ParamSpec, TypeVar

from filelock import FileLock

from storyboarder.errors import StoryboarderError, reason
from storyboarder.files import replacing
from storyboarder.paths import home

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# Each takes the file from the version before to its own. A new file goes through them all.
_MIGRATIONS = (
    """
    CREATE TABLE folders (path TEXT PRIMARY KEY);
    CREATE TABLE files (path TEXT PRIMARY KEY, size INTEGER, modified INTEGER, digest TEXT, problem TEXT);
    CREATE INDEX files_by_digest ON files (digest);
    CREATE TABLE vectors (digest TEXT, encoder TEXT, vector BLOB NOT NULL, PRIMARY KEY (digest, encoder));
    CREATE TABLE revision (number INTEGER);
    INSERT INTO revision VALUES (0);
    """,
    """
    ALTER TABLE vectors RENAME TO unnumbered;
    CREATE TABLE vectors (id INTEGER PRIMARY KEY, digest TEXT, encoder TEXT, vector BLOB, UNIQUE (digest, encoder));
    INSERT INTO vectors SELECT NULL, digest, encoder, vector FROM unnumbered;
    DROP TABLE unnumbered;
    CREATE TABLE pictures (path TEXT, encoder TEXT, id INTEGER, PRIMARY KEY (path, encoder, id)) WITHOUT ROWID;
    INSERT INTO pictures SELECT path, encoder, id FROM files JOIN vectors USING (digest);
    CREATE INDEX pictures_by_id ON pictures (id);
    CREATE INDEX files_skipped ON files (path) WHERE problem IS NOT NULL;
    CREATE TABLE shots (clip TEXT, first REAL, still REAL, last REAL, PRIMARY KEY (clip, still));
    CREATE TABLE thumbnails (digest TEXT PRIMARY KEY, jpeg BLOB);
    CREATE TABLE packed (encoder TEXT, edition INTEGER, block INTEGER, data BLOB, UNIQUE (encoder, edition, block));
    ALTER TABLE revision ADD COLUMN identity TEXT;
    ALTER TABLE revision ADD COLUMN rebuilt INTEGER DEFAULT 0;
    """,
    # Version 2 was filled by decoders that misread some clips and HDR pictures. `unchecked` lists the files that may
    # be among them, by digest: all but those known by their ending to be safe. Indexing checks each of them once.
    """
    ALTER TABLE files ADD COLUMN decoders TEXT;
    CREATE TABLE timecodes (digest TEXT PRIMARY KEY, timecode TEXT);
    CREATE TABLE faces (digest TEXT PRIMARY KEY, detector TEXT, faces TEXT);
    CREATE TABLE metadata
        (digest TEXT PRIMARY KEY, taken REAL, latitude REAL, longitude REAL, camera TEXT, keywords TEXT);
    CREATE TABLE large_vectors (digest TEXT, encoder TEXT, vector BLOB, PRIMARY KEY (digest, encoder));
    CREATE TABLE unchecked (digest TEXT PRIMARY KEY);
    INSERT INTO unchecked SELECT substr(digest, 1, 64) FROM vectors
        EXCEPT SELECT digest FROM files WHERE path LIKE '%.jpg' OR path LIKE '%.jpeg';
    """,
)
# The other tables come back when the folders are read again.
_SALVAGED = (
    "folders",
    "vectors",
    "large_vectors",
    "shots",
    "thumbnails",
    "timecodes",
    "faces",
    "metadata",
    "unchecked",
)
_SALVAGE_STEP = 64  # Rows are salvaged this many at a time, so one bad page costs no more.
_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}


class CatalogueRebuilt(StoryboarderError):
    """The catalogue was found damaged and has been replaced, so what was being done can be done again."""


def connect() -> sqlite3.Connection:
    """Opens the catalogue, migrating it if need be. Call it, and use the connection, under `catalogue_errors`."""
    db = sqlite3.connect(_path(), timeout=60, check_same_thread=False)
    try:
        if _version(db) < len(_MIGRATIONS):
            with _lock():
                _bring_up_to_date(db)
        if _version(db) > len(_MIGRATIONS):
            raise StoryboarderError(f"{_path()} is from a newer Storyboarder; update the app to use it.")
        db.execute("PRAGMA synchronous = NORMAL")
    except BaseException:
        db.close()
        raise
    return db


@contextmanager
def catalogue_errors() -> Iterator[None]:
    """Turns SQLite's errors into messages for the user, and rebuilds the catalogue if it is damaged."""
    try:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if not _is_damage(error):
                raise
            _rebuild()
            raise CatalogueRebuilt("The library's catalogue was damaged and has been rebuilt; try again.") from error
    except sqlite3.Error as error:
        raise StoryboarderError(
            f"Cannot use the catalogue {_path()} ({reason(error)}); check the disk's free space and try again."
        ) from error


def retry_if_rebuilt(work: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Runs `work` once more if the catalogue had to be rebuilt. The work must be safe to repeat."""

    @functools.wraps(work)
    def attempt(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        with suppress(CatalogueRebuilt):
            return work(*arguments, **keywords)
        return work(*arguments, **keywords)

    return attempt


def note_folders(db: sqlite3.Connection) -> None:
    """The list of folders is all that could not be worked out again, so it has a copy outside the catalogue."""
    folders = [path for (path,) in db.execute("SELECT path FROM folders")]
    with suppress(StoryboarderError), replacing(home() / "folders.json") as temporary:
        temporary.write_text(json.dumps(folders))


def _path() -> Path:
    return home() / "catalogue.db"


def _lock() -> FileLock:
    return FileLock(home() / "catalogue.lock")


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _is_damage(error: Exception) -> bool:
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    signs = ("no such table", "no such column", "unsupported file format", "Could not decode")
    return code in _DAMAGE or str(error).startswith(signs) or isinstance(error, sqlite3.DataError)


def _bring_up_to_date(db: sqlite3.Connection) -> None:
    if (found := _version(db)) >= len(_MIGRATIONS):
        return  # Another process got here first.
    if not found and db.execute("SELECT 1 FROM sqlite_schema").fetchone():
        raise sqlite3.DataError("it has tables but no version")
    db.execute("PRAGMA journal_mode = WAL")
    db.executescript(f"BEGIN IMMEDIATE; {''.join(_MIGRATIONS[found:])}")
    with db:
        db.execute("UPDATE revision SET identity = ?", (secrets.token_hex(8),))
        if not found:  # The file is new, or was deleted or emptied.
            with suppress(OSError, ValueError, TypeError):
                noted = [(str(path),) for path in json.loads((home() / "folders.json").read_text())]
                db.executemany("INSERT OR IGNORE INTO folders VALUES (?)", noted)
                db.execute("UPDATE revision SET rebuilt = ?", (bool(noted),))
        db.execute(f"PRAGMA user_version = {len(_MIGRATIONS)}")
    if found:
        note_folders(db)


def _rebuild() -> None:
    """Replace the catalogue by one with all that can still be read, unless another process just has."""
    fresh = _path().with_suffix(".new")
    with _lock():
        if _is_newly_rebuilt():
            return
        _remove(fresh)
        with closing(sqlite3.connect(fresh)) as new:
            _bring_up_to_date(new)
            with new, suppress(sqlite3.DatabaseError), closing(sqlite3.connect(_path())) as old:
                # Without this, a file that is cut short is not read at all.
                old.execute("PRAGMA writable_schema = ON")
                for table in _SALVAGED:
                    _salvage(old, new, table)
            with new:
                new.execute("UPDATE revision SET rebuilt = 1")
            try:
                # It is copied through SQLite, as other processes may have the file open.
                with closing(sqlite3.connect(_path(), timeout=60)) as old:
                    old.execute("PRAGMA writable_schema = ON")
                    new.backup(old)
            except sqlite3.DatabaseError:  # The file is so damaged that no other process can be using it.
                _remove(_path())
                with closing(sqlite3.connect(_path())) as old:
                    new.backup(old)
        _remove(fresh)


def _is_newly_rebuilt() -> bool:
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(_path(), timeout=60)) as db:
        db.execute(f"SELECT 1 FROM files, pictures, packed, {', '.join(_SALVAGED)} LIMIT 0")
        if db.execute("SELECT 1 FROM revision WHERE rebuilt").fetchone():
            return bool(db.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",))
    return False


def _salvage(old: sqlite3.Connection, new: sqlite3.Connection, table: str) -> None:
    columns = [name for _, name, *_ in new.execute(f"PRAGMA table_info({table})") if name != "id"]
    read = f"SELECT {', '.join(columns)} FROM {table} WHERE rowid BETWEEN ? AND ?"
    write = f"INSERT OR IGNORE INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
    # The last row may be out of reach, but a file has room for only so many.
    for first in range(0, _path().stat().st_size // 64, _SALVAGE_STEP):
        with suppress(sqlite3.DatabaseError):
            for row in old.execute(read, (first, first + _SALVAGE_STEP - 1)):
                new.execute(write, row)


def _remove(path: Path) -> None:
    for ending in ("", "-wal", "-shm"):
        Path(f"{path}{ending}").unlink(missing_ok=True)
