import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import pictures
from storyboarder.errors import StoryboarderError
from storyboarder.files import sha256
from storyboarder.inference.checkpoint import ENCODER
from storyboarder.library.catalogue import Catalogue, has_folders, open_catalogue, read_folders
from storyboarder.library.copies import as_jpeg, pixels
from storyboarder.library.decoder_versions import decoder_versions
from storyboarder.library.indexing import finish_rebuilding, index, refresh
from storyboarder.library.search import Library
from storyboarder.library.thumbnails import thumbnail
from storyboarder.progress import silent
from storyboarder.storage.media import MediaStore

VERSION_1 = """
PRAGMA journal_mode = WAL;
CREATE TABLE folders (path TEXT PRIMARY KEY);
CREATE TABLE files (path TEXT PRIMARY KEY, size INTEGER, modified INTEGER, digest TEXT, problem TEXT);
CREATE INDEX files_by_digest ON files (digest);
CREATE TABLE vectors (digest TEXT, encoder TEXT, vector BLOB NOT NULL, PRIMARY KEY (digest, encoder));
CREATE TABLE revision (number INTEGER);
INSERT INTO revision VALUES (7);
PRAGMA user_version = 1;
"""
BACK_TO_VERSION_2 = [
    "ALTER TABLE files DROP COLUMN decoders",
    "DROP TABLE timecodes",
    "DROP TABLE faces",
    "DROP TABLE metadata",
    "DROP TABLE large_vectors",
    "DROP TABLE unchecked",
    "PRAGMA user_version = 2",
]


def test_a_version_1_catalogue_keeps_its_vectors(bare_home, hub, tmp_path):
    files = sorted(pictures.draw_all(tmp_path).iterdir())
    vectors = np.eye(len(files), 768, dtype=np.float32)
    with closing(sqlite3.connect(bare_home / "catalogue.db")) as db, db:
        db.executescript(VERSION_1)
        db.execute("INSERT INTO folders VALUES (?)", (str(tmp_path),))
        for file, vector in zip(files, vectors, strict=True):
            row = (str(file), file.stat().st_size, file.stat().st_mtime_ns, sha256(file))
            db.execute("INSERT INTO files VALUES (?, ?, ?, ?, NULL)", row)
            db.execute("INSERT INTO vectors VALUES (?, ?, ?)", (sha256(file), ENCODER, vector.tobytes()))
    found = Library().index()
    assert [picture.path for picture in found.pictures] == list(map(str, files))
    assert (found.vectors(np.arange(len(files))) == vectors).all()
    assert [result.encoded for result in refresh(silent)] == [0]
    with open_catalogue() as catalogue:
        assert thumbnail(catalogue, found.pictures[0]).startswith(b"\xff\xd8")


@pytest.fixture
def released(bare_home, hub, tmp_path):
    """The catalogue that version 0.1.0 wrote of two pictures, a clip and an empty file. No model can be had."""
    fixture = Path(__file__).parents[1] / "fixtures/catalogue-2"
    folder = shutil.copytree(fixture / "pictures", tmp_path / "pictures")
    shutil.copy(fixture / "catalogue.db", bare_home)
    with closing(sqlite3.connect(bare_home / "catalogue.db")) as db, db:
        assert db.execute("PRAGMA user_version").fetchone() == (2,)
        for table in ("folders", "files", "pictures"):
            db.execute(f"UPDATE {table} SET path = ? || replace(path, '/', ?)", (str(tmp_path), os.sep))
        for file in folder.iterdir():
            db.execute("UPDATE files SET modified = ? WHERE path = ?", (file.stat().st_mtime_ns, str(file)))
    return folder


def test_the_released_catalogue_opens_whole_and_nothing_is_encoded_again(released, bare_home):
    with closing(sqlite3.connect(bare_home / "catalogue.db")) as db:
        stored = dict(db.execute("SELECT digest, vector FROM vectors"))
    (result,) = refresh(silent)
    assert (result.encoded, [path.name for path, _ in result.folder.skipped]) == (0, ["empty.jpg"])
    found = Library().index()
    assert [Path(picture.path).name for picture in found.pictures] == ["arrow.mp4", "blue-square.jpg", "red-circle.png"]
    assert [vector.tobytes() for vector in found.vectors(np.arange(3))] == [stored[p.digest] for p in found.pictures]
    with open_catalogue() as catalogue:
        assert all(catalogue.thumbnail(picture.digest) for picture in found.pictures)
    assert [picture.faces for picture in found.pictures] == [()] * 3


def _as_skipped(home, path, *statements):
    with closing(sqlite3.connect(home / "catalogue.db")) as db, db:
        db.execute("UPDATE files SET problem = 'it is not a picture' WHERE path = ?", (str(path),))
        db.execute("DELETE FROM pictures WHERE path = ?", (str(path),))
        for statement in statements:
            db.execute(statement)


@pytest.mark.parametrize(
    ("statements", "is_tried_again"),
    [
        (BACK_TO_VERSION_2, True),
        (["UPDATE files SET decoders = 'earlier ones'"], True),
        ([f"UPDATE files SET decoders = '{decoder_versions()}'"], False),
    ],
    ids=["by a version 2 catalogue", "by earlier decoders", "by these decoders"],
)
def test_a_skipped_file_is_tried_again_only_after_an_update(library, home, statements, is_tried_again):
    _as_skipped(home, library / "red-circle.png", *statements)
    (result,) = refresh(silent)
    assert result.folder.pictures == len(pictures.SHAPES) - (not is_tried_again)
    assert bool(result.folder.skipped) != is_tried_again
    assert result.encoded == 0


def test_only_what_the_released_decoders_misread_is_encoded_again_and_boards_keep_their_copies(home, tmp_path):
    arrow = pictures.still("pink-arrow", 12)
    pictures.film(tmp_path / "mirrored.mp4", arrow, lambda stream: stream.set_display_rotation(0, hflip=True))
    pictures.film(tmp_path / "plain.mov", arrow, lambda stream: stream.metadata.update(timecode="01:00:00:00"))
    pictures.shape("red-circle").save(tmp_path / "hdr.heic", color_primaries=9, transfer_characteristics=16)
    pictures.shape("blue-square").save(tmp_path / "plain.heic")
    index([tmp_path], silent)
    right = Library().index()
    listed, vectors = list(right.pictures), right.vectors(np.arange(4))
    wrong = as_jpeg(Image.new("RGB", (32, 24), "olive"))
    with closing(sqlite3.connect(home / "catalogue.db")) as db, db:
        for picture in listed[:2]:
            db.execute("UPDATE thumbnails SET jpeg = ? WHERE digest = ?", (wrong, picture.digest))
            db.execute("UPDATE vectors SET vector = zeroblob(3072) WHERE digest = ?", (picture.digest,))
        for statement in BACK_TO_VERSION_2:
            db.execute(statement)
    (media := MediaStore()).add(listed[1].digest, wrong)

    assert [[result.encoded for result in refresh(silent)] for _ in range(2)] == [[2], [0]]
    found = Library().index()
    assert list(found.pictures) == listed
    assert np.allclose(found.vectors(np.arange(4)), vectors, atol=1e-5)
    assert pixels(listed[1], None, 256).size == (256, 192)
    assert pixels(listed[1], media, 256).size == pixels(listed[1], media, 900).size == (32, 24)


def test_a_newer_catalogue_is_refused_untouched(home):
    with closing(sqlite3.connect(home / "catalogue.db")) as db:
        db.execute("PRAGMA user_version = 99")
    before = (home / "catalogue.db").read_bytes()
    with pytest.raises(StoryboarderError, match="newer Storyboarder"):
        has_folders()
    assert (home / "catalogue.db").read_bytes() == before


DAMAGE = {
    "overwritten": lambda data: b"not a database" * 999,
    "emptied": lambda data: b"",
    "cut short": lambda data: data[: len(data) * 2 // 3],
    "holed": lambda data: data[:4096] + b"\xff" * 4 * 4096 + data[5 * 4096 :],
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_catalogue_is_rebuilt(shapes, home, damage):
    for name in list(pictures.SHAPES)[2:]:
        (shapes / f"{name}.png").unlink()
    with open_catalogue() as catalogue:
        catalogue.add_folder(shapes)
    refresh(silent)
    (home / "catalogue.db").write_bytes(DAMAGE[damage]((home / "catalogue.db").read_bytes()))

    assert [folder.path for folder in read_folders()] == [shapes]
    with open_catalogue() as catalogue:
        assert (catalogue.last_id() == len(pictures.SHAPES)) or damage != "holed"  # what could be read is kept
    assert finish_rebuilding(silent)
    assert len(Library().index()) == 2
    assert not finish_rebuilding(silent)


def test_a_reader_that_had_it_open_sees_the_rebuilt_catalogue(library, home):
    with closing(Catalogue()) as reader:
        before, _ = reader.revision()
        with closing(sqlite3.connect(home / "catalogue.db")) as db:
            db.execute("DROP TABLE pictures")
        assert [result.encoded for result in refresh(silent)] == [0]
        assert reader.revision()[0] != before
        assert len(reader.ids([library])) == len(pictures.SHAPES)


def test_two_processes_index_into_one_catalogue_at_once(shapes, tmp_path):
    other = shutil.copytree(shapes, tmp_path / "other")
    pictures.shape("pink-arrow").rotate(90).save(other / "new.png")
    command = [sys.executable, "-m", "storyboarder", "index", other]
    processes = [subprocess.Popen(command), subprocess.Popen([*command, shapes])]
    assert [process.wait() for process in processes] == [0, 0]
    assert [folder.pictures for folder in read_folders()] == [9, 8]
    assert len(Library().index()) == 9
