"""The FAISS index over the library: a cache, rebuilt from the catalogue's vectors."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import faiss
import numpy as np
from numpy.typing import NDArray

from storyboarder.board.frame import Background
from storyboarder.inference.checkpoint import WIDTH
from storyboarder.inference.vectors import Vectors
from storyboarder.library.catalogue import Catalogue, open_catalogue
from storyboarder.library.database import catalogue_errors, retry_if_rebuilt
from storyboarder.library.groups import Groups
from storyboarder.library.listing import Listing, RowsByDigest
from storyboarder.library.packing import Codebook, PackedVectors, pack_ahead
from storyboarder.library.scanning import is_online

Rows = NDArray[np.int64]
EXACT_UP_TO = 10_000  # A library with more pictures than this is searched packed.
_SAMPLE = 2048
_EXTRA_CANDIDATES = 600  # A packed search re-ranks this many candidates beyond those asked for.
_CACHED_INDEXES = 8  # The indexes of this many folder limits are kept.


class PictureIndex:
    """Finds the pictures whose vectors are nearest to a query, exactly. A picture is known by its row."""

    def __init__(self, pictures: Sequence[Background], vectors: Vectors, groups: Groups | None = None):
        """A listing's groups are read from the catalogue, unless others are given."""
        self._index: faiss.Index = faiss.IndexFlatIP(WIDTH)
        self._index.add(vectors)
        self._list(pictures, groups)

    def _list(self, pictures: Sequence[Background], groups: Groups | None = None) -> None:
        self.pictures, self._groups = pictures, groups
        self.row_of: Mapping[str, int] = (
            RowsByDigest(pictures)
            if isinstance(pictures, Listing)
            else {picture.key: row for row, picture in enumerate(pictures)}
        )
        # The sample stands for the whole library wherever a mean or a spread is needed.
        self.sample = self.vectors(np.arange(0, len(pictures), len(pictures) // _SAMPLE + 1))

    def __len__(self) -> int:
        return len(self.pictures)

    @property
    def groups(self) -> Groups:
        if self._groups is None:
            with catalogue_errors():
                self._groups = Groups.of(self.pictures) if isinstance(self.pictures, Listing) else Groups()
        return self._groups

    def nearest(self, queries: Vectors, count: int) -> Rows:
        """The (queries, count) rows with the highest cosines, best first."""
        return np.asarray(self._index.search(queries, min(count, len(self)))[1], np.int64)

    def keys(self, rows: Rows) -> list[str]:
        """It is quicker than looking each picture up."""
        if isinstance(self.pictures, Listing):
            with catalogue_errors():
                return self.pictures.catalogue.digests(self.pictures.ids[rows])
        return [self.pictures[row].key for row in rows]

    def vectors(self, rows: Rows) -> Vectors:
        return np.asarray(self._index.reconstruct_batch(rows), np.float32)


class PackedIndex(PictureIndex):
    """An index for large libraries. It is very nearly exact, in a third of the memory and far less time."""

    def __init__(self, pictures: Listing, packed: PackedVectors):
        self._ids, self._packed = pictures.ids, packed
        self._index = packed.scanner(pictures.ids)
        self._list(pictures)

    def nearest(self, queries: Vectors, count: int) -> Rows:
        shortlists = super().nearest(queries @ self._packed.codebook.rotation, count + _EXTRA_CANDIDATES)
        best = [
            rows[np.argsort(-self._packed.scores(query, self._ids[rows]), kind="stable")[:count]]
            for query, rows in zip(queries, shortlists, strict=True)
        ]
        return np.array(best, np.int64).reshape(len(queries), min(count, len(self)))

    def vectors(self, rows: Rows) -> Vectors:
        return self._packed.vectors(self._ids[rows])


def prepare_search(catalogue: Catalogue) -> None:
    if catalogue.last_id() > EXACT_UP_TO:
        pack_ahead(catalogue)


class Library:
    """The pictures that can be searched now: those of `folders`, or of every folder that is plugged in."""

    def __init__(self, folders: Sequence[Path] = ()):
        self._folders = list(folders)
        self._revision = ("", 0)
        # This is an LRU cache, with the most recently used last.
        self._indexes: dict[tuple[Path, ...], PictureIndex] = {}
        self._packed: PackedVectors | None = None
        self._checks_files = False

    def forget(self) -> None:
        """Makes the next search check which files are still there. Until then, the catalogue is trusted."""
        self._indexes.clear()
        self._checks_files = True

    @retry_if_rebuilt
    def index(self, within: str | None = None) -> PictureIndex:
        """With `within`, only the pictures under that folder."""
        with open_catalogue() as catalogue:
            if (revision := catalogue.revision()) != self._revision:
                self._packed = self._packed if revision[0] == self._revision[0] else None
                self._revision, self._checks_files = revision, self._checks_files and not self._indexes
                self._indexes.clear()
            wanted = self._folders or catalogue.folder_paths()
            if within:  # It comes from a board, which may be a stranger's, so it must be inside the library.
                is_in_library = any(map(Path(within).is_relative_to, catalogue.folder_paths()))
                wanted = [Path(within)] if is_in_library else []
            folders = tuple(filter(is_online, wanted))
            index = self._indexes.pop(folders, None)
            self._indexes[folders] = index = self._build(catalogue, folders) if index is None else index
        if len(self._indexes) > _CACHED_INDEXES:
            del self._indexes[next(iter(self._indexes))]
        return index

    def _build(self, catalogue: Catalogue, folders: Sequence[Path]) -> PictureIndex:
        ids = catalogue.ids(folders)
        if self._checks_files:
            there = [id for folder in folders for id, path in catalogue.picture_paths(folder) if os.path.isfile(path)]
            ids = ids[np.isin(ids, there)]
        if len(ids) <= EXACT_UP_TO:
            return PictureIndex(Listing(ids, folders), catalogue.vectors(ids))
        if self._packed is None or not self._packed.codebook.is_current(catalogue):
            self._packed = PackedVectors(Codebook.of(catalogue))
        self._packed.catch_up(catalogue)
        return PackedIndex(Listing(ids, folders), self._packed)
