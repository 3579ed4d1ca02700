"""The libraries that speed.py measures on, made once in its scratch folder.

The large ones are SYNTHETIC: their vectors are drawn around those of real photos, in bursts of near-duplicates,
and their files are links to one photo.
"""

import json
import os
import shutil
import sqlite3
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PIL import Image

from storyboarder.inference.checkpoint import ENCODER
from storyboarder.inference.vectors import Vectors, unit
from storyboarder.library.catalogue import _FACE_DETECTOR, open_catalogue
from storyboarder.library.decode import decode_for_encoder
from storyboarder.library.search import prepare_search
from storyboarder.library.thumbnails import thumbnail_of
from storyboarder.paths import home
from storyboarder.progress import silent
from storyboarder.training.data import CaptionedPicture, pictures_in, read_rows
from storyboarder.training.features import Features

CAMERA_PHOTOS = 200
_ROLL = 1000  # Files in a folder.
_BURST = 10
_QUERIES = 100
_MAX_ON_DISK = 100_000  # A larger library is never scanned or browsed, so its folders are links to one.


@dataclass(frozen=True)
class Bench:
    """Makes and finds the libraries in the scratch folder."""

    photos: Path
    captions: Path
    scratch: Path

    def fresh_home(self, name: str) -> Path:
        """A home folder with an empty catalogue and the user's models."""
        shutil.rmtree(folder := self.scratch / name, ignore_errors=True)
        folder.mkdir(parents=True)
        (folder / "models").symlink_to(home("models"))
        (folder / "launched").touch()
        return folder

    def rows(self) -> list[CaptionedPicture]:
        return read_rows(self.captions, CaptionedPicture)[:CAMERA_PHOTOS]

    def stories(self) -> str:
        """Eight stories of five sentences, as JSON."""
        sentences = [f"{row.captions[0].strip(' .').capitalize()}." for row in self.rows()]
        return json.dumps([sentences[start : start + 5] for start in range(0, 40, 5)])

    def caption_vectors(self) -> Vectors:
        return Features(silent).encode([caption for row in self.rows() for caption in row.captions])

    def camera(self) -> Path:
        """The first photos enlarged to 12 megapixels, with grain that gives them a camera's file size."""
        folder, files = self.scratch / "camera", pictures_in(self.photos)
        folder.mkdir(parents=True, exist_ok=True)
        grain = Image.effect_noise((4000, 3000), 64).convert("RGB")

        def enlarge(number: int, row: CaptionedPicture) -> None:
            if not (target := folder / f"{number:03}.jpg").exists():
                large = decode_for_encoder(files[row.picture]).resize(grain.size, Image.Resampling.BICUBIC)
                Image.blend(large, grain, 0.06).save(partial := self.scratch / target.name, quality=92)
                partial.replace(target)

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            list(pool.map(enlarge, range(CAMERA_PHOTOS), self.rows()))
        return folder

    def synthetic(self, count: int) -> Path:
        """A home whose library has `count` pictures. truth.npz there has queries with their exact top ten."""
        if (self.scratch / str(count) / "truth.npz").exists():
            return self.scratch / str(count)
        files = list(pictures_in(self.photos).values())
        real = Features(silent).pictures(files)
        queries = Features(silent).encode([row.captions[0] for row in self.rows()[:_QUERIES]])
        thumbnails = [thumbnail_of(decode_for_encoder(file)) for file in files[:100]]
        root, scores = self.fresh_home(str(count)), []
        with _at_home(root), open_catalogue() as catalogue, closing(sqlite3.connect(root / "catalogue.db")) as db:
            catalogue.add_folder(root / "pictures")
            for start, vectors in zip(range(0, count, _ROLL), _rolls_like(real), strict=False):
                paths = _roll_of_files(root / "pictures", start // _ROLL, files[0], linked=count > _MAX_ON_DISK)
                _insert(db, start, paths, vectors, thumbnails if count <= _MAX_ON_DISK else [])
                scores.append(queries @ vectors.T)
            prepare_search(catalogue)
        best = np.argpartition(-np.hstack(scores), 10, axis=1)[:, :10]
        np.savez(root / "truth.npz", queries=queries, ids=best + 1)
        return root


@contextmanager
def _at_home(folder: Path) -> Iterator[None]:
    with patch.dict(os.environ, STORYBOARDER_HOME=str(folder)):
        yield


def _rolls_like(real: Vectors) -> Iterator[Vectors]:
    """A burst's centre is a real photo, displaced; displacements are mixtures of other real photos."""
    rng, mean = np.random.default_rng(0), real.mean(axis=0)
    centred = real - mean

    def displacements(count: int) -> Vectors:
        picks = centred[rng.integers(len(real), size=(4, count))]
        return np.asarray((picks[0] - picks[1] + picks[2] - picks[3]) / 2)

    while True:
        centres = 0.8 * centred[rng.integers(len(real), size=_ROLL // _BURST)] + 0.5 * displacements(_ROLL // _BURST)
        yield unit(mean + np.repeat(centres, _BURST, axis=0) + 0.33 * displacements(_ROLL))


def _roll_of_files(root: Path, roll: int, photo: Path, linked: bool) -> list[Path]:
    folder = root / f"roll {roll:04}"
    paths = [folder / f"{number:04}.jpg" for number in range(_ROLL)]
    if linked and roll:
        folder.symlink_to(root / "roll 0000")
    else:
        folder.mkdir(parents=True)
        shutil.copyfile(photo, paths[0])
        for path in paths[1:]:
            path.hardlink_to(paths[0])
    return paths


def _taken(id: int) -> float:
    """Seconds. A burst takes ten, and the next comes an hour later."""
    return 3600 * ((id - 1) // _BURST) + (id - 1) % _BURST


def _insert(db: sqlite3.Connection, start: int, paths: list[Path], vectors: Vectors, thumbnails: list[bytes]) -> None:
    """Inserts rows in bulk. A commit for each picture, as in indexing, would take an hour."""
    status = paths[0].stat()
    with db:
        for id, (path, vector) in enumerate(zip(map(str, paths), vectors, strict=True), start + 1):
            digest = f"{id:064x}"
            db.execute(
                "INSERT INTO files VALUES (?, ?, ?, ?, NULL, NULL)", (path, status.st_size, status.st_mtime_ns, digest)
            )
            db.execute("INSERT INTO vectors VALUES (?, ?, ?, ?)", (id, digest, ENCODER, vector.tobytes()))
            db.execute("INSERT INTO pictures VALUES (?, ?, ?)", (path, ENCODER, id))
            db.execute("INSERT INTO metadata (digest, taken, camera) VALUES (?, ?, 'Acme')", (digest, _taken(id)))
            db.execute("INSERT INTO faces VALUES (?, ?, '[]')", (digest, _FACE_DETECTOR))
            if thumbnails:
                db.execute("INSERT INTO thumbnails VALUES (?, ?)", (digest, thumbnails[id % len(thumbnails)]))
