"""The catalogue's table of what files say about themselves. It is kept by content, and filled after their pictures."""

import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from storyboarder.inference.checkpoint import ENCODER
from storyboarder.library import database
from storyboarder.library.catalogue import path_range
from storyboarder.progress import Progress, Report

if TYPE_CHECKING:
    from storyboarder.library.decoder_process import DecoderProcess
    from storyboarder.library.metadata import Metadata

_BATCH = 200  # This many files are committed together, since each commit makes the search index stale.


def fill_metadata(folder: Path, report: Report) -> None:
    """Reads the headers of those files in the folder whose metadata the catalogue lacks. Nothing is encoded."""
    unread = """SELECT digest, min(path) FROM files
        WHERE path >= ? AND path < ? AND problem IS NULL AND digest NOT IN (SELECT digest FROM metadata)
        GROUP BY digest ORDER BY 2"""
    with closing(database.connect()) as db:
        if not (files := db.execute(unread, path_range(folder)).fetchall()):
            return
        from storyboarder.library.decoder_process import DecoderProcess  # A rescan with no changes does without it.

        with closing(DecoderProcess()) as decoder:
            for start in range(0, len(files), _BATCH):
                report(Progress("Reading dates and keywords", start, len(files)))
                found = [(digest, _read(decoder, path)) for digest, path in files[start : start + _BATCH]]
                rows = [(digest, *metadata) for digest, metadata in found if metadata]
                with db:
                    db.executemany("INSERT OR REPLACE INTO metadata VALUES (?, ?, ?, ?, ?, ?)", rows)
                    if any(field is not None for row in rows for field in row[1:]):
                        db.execute("UPDATE revision SET number = number + 1")


def _read(decoder: "DecoderProcess", path: str) -> "Metadata | None":
    """None if the file has gone, as it has when its drive is pulled out. It is then read another time."""
    from storyboarder.library.decode import UnreadablePicture
    from storyboarder.library.metadata import Metadata, read_metadata

    try:
        return decoder.call(read_metadata, Path(path))
    except UnreadablePicture:
        return Metadata() if os.access(path, os.R_OK) else None


def stored_metadata(folders: Sequence[Path]) -> Iterator[Any]:
    """For each picture in the folders whose file says anything: its id, then the fields of a `Metadata`."""
    query = """SELECT id, taken, latitude, longitude, camera, keywords
        FROM pictures JOIN files USING (path) JOIN metadata USING (digest)
        WHERE path >= ? AND path < ? AND encoder = ? AND coalesce(taken, latitude, camera, keywords) NOT NULL"""
    with closing(database.connect()) as db:
        for folder in folders:
            yield from db.execute(query, (*path_range(folder), ENCODER))
