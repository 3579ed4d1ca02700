"""The catalogue's table of the large model's vectors. They are kept by content, apart from the base model's."""

import json
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from storyboarder.inference import checkpoint
from storyboarder.inference.vectors import Vectors
from storyboarder.library import database
from storyboarder.library.catalogue import Catalogue, Ids
from storyboarder.library.scanning import is_online


def unread_among(ids: Ids) -> Ids:
    """Those of these pictures that have no vector from the large model."""
    known = "SELECT 1 FROM large_vectors AS large WHERE large.digest = vectors.digest AND large.encoder = ?"
    # This reads only the two tables' indexes. Their rows would be gigabytes in a large library.
    query = f"SELECT group_concat(id) FROM vectors WHERE NOT EXISTS ({known})"
    with closing(database.connect()) as db:
        (listed,) = db.execute(query, (checkpoint.LARGE.encoder,)).fetchone()
    return ids[np.isin(ids, np.fromstring(listed or "", np.int64, sep=","))]


def unread_in(catalogue: Catalogue, folders: Sequence[Path]) -> Ids:
    """As `unread_among`, for those of the folders that are plugged in."""
    return unread_among(catalogue.ids([*filter(is_online, folders)]))


def add_vector(digest: str, vector: Vectors) -> None:
    row = digest, checkpoint.LARGE.encoder, vector.astype(np.float16).tobytes()
    with closing(database.connect()) as db, db:
        db.execute("INSERT OR REPLACE INTO large_vectors VALUES (?, ?, ?)", row)


def announce_vectors() -> None:
    """Makes every process's search index stale, so that each sees whether the large model can serve now."""
    with closing(database.connect()) as db, db:
        db.execute("UPDATE revision SET number = number + 1")


def vectors(ids: Ids) -> Vectors:
    """(len(ids), 1024), with zeros for a picture that has no vector."""
    width = checkpoint.LARGE.width
    query = """SELECT id, large.vector FROM vectors JOIN large_vectors AS large USING (digest)
        WHERE id IN (SELECT value FROM json_each(?)) AND large.encoder = ? AND length(large.vector) = ?"""
    with closing(database.connect()) as db:
        found = dict(db.execute(query, (json.dumps(ids.tolist()), checkpoint.LARGE.encoder, 2 * width)))
    stored = np.frombuffer(b"".join(found.get(id) or bytes(2 * width) for id in ids.tolist()), np.float16)
    # A value out of range is damage that SQLite cannot see.
    return np.where(np.abs(stored) <= 1, stored, 0).astype(np.float32).reshape(-1, width)
