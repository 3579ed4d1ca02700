"""The FAISS index over the library: a cache, rebuilt from the catalogue's vectors."""

import os
from collections.abc import Sequence
from pathlib import Path

import faiss
import numpy as np
from numpy.typing import NDArray

from storyboarder.board.model import Frame, Picture
from storyboarder.inference.checkpoint import WIDTH
from storyboarder.inference.vectors import Vectors
from storyboarder.library.catalogue import open_catalogue

Rows = NDArray[np.int64]
_SAMPLE = 2048


class PictureIndex:
    def __init__(self, pictures: Sequence[Frame], vectors: Vectors):
        self.pictures = pictures
        self.row_of = {picture.key: row for row, picture in enumerate(pictures)}
        self._index = faiss.IndexFlatIP(WIDTH)
        self._index.add(vectors)
        # Stands for the whole library wherever a mean or a spread is needed.
        self.sample: Vectors = vectors[:: len(vectors) // _SAMPLE + 1].copy()

    def __len__(self) -> int:
        return len(self.pictures)

    def nearest(self, queries: Vectors, count: int) -> Rows:
        """(queries, count) rows, by exact cosine, best first."""
        return np.asarray(self._index.search(queries, min(count, len(self)))[1], np.int64)

    def vectors(self, rows: Rows) -> Vectors:
        return np.asarray(self._index.reconstruct_batch(rows), np.float32)


class Library:
    """The pictures that can be searched now: those of `folders`, or of every folder that is plugged in."""

    def __init__(self, folders: Sequence[Path] = ()):
        self._folders = list(folders)
        self._cached: tuple[object, PictureIndex] | None = None

    def forget(self) -> None:
        """Look again at which files are there."""
        self._cached = None

    def index(self, within: str | None = None) -> PictureIndex:
        """With `within`, only the pictures under that folder."""
        with open_catalogue() as catalogue:
            folders = [path for path in self._folders or catalogue.folder_paths() if os.path.isdir(path)]
            folders = [Path(within)] if within else folders
            state = (catalogue.revision(), folders)
            if self._cached is None or self._cached[0] != state:
                pictures: dict[str, Picture] = {}  # by digest: copies of a file are one picture
                vectors = bytearray()
                for path, digest, vector in catalogue.vectors(folders):
                    if digest not in pictures and os.path.isfile(path):
                        pictures[digest] = Picture("library", digest, path)
                        vectors += vector
                matrix = np.frombuffer(vectors, np.float32).reshape(-1, WIDTH)
                self._cached = state, PictureIndex(list(pictures.values()), matrix)
        return self._cached[1]
