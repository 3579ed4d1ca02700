"""Finds the faces of pictures that were catalogued without them. It reads thumbnails, so a drive may be unplugged."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from storyboarder.board.frame import Face, Picture
from storyboarder.library.catalogue import UNTAGGED, Catalogue
from storyboarder.library.copies import THUMBNAIL_SIZE, faces_in
from storyboarder.library.decode import UnreadablePicture, decode
from storyboarder.library.thumbnails import thumbnail
from storyboarder.progress import Progress, Report

TAGGING = "Finding faces"
_REPORT_EVERY = 20  # pictures


def tag_missing(catalogue: Catalogue, folders: Sequence[Path], report: Report) -> None:
    """Each picture is committed alone, so the work can stop at any moment."""
    ids, started = catalogue.ids_with_faces(UNTAGGED, UNTAGGED), time.monotonic()
    if len(ids):
        ids = np.intersect1d(ids, catalogue.ids(folders))
    for done, id in enumerate(ids.tolist()):
        if done and done % _REPORT_EVERY == 0:
            report(Progress(TAGGING, done, len(ids), (time.monotonic() - started) * (len(ids) - done) / done))
        with_faces(catalogue, catalogue.picture(id, folders))


def with_faces(catalogue: Catalogue, picture: Picture) -> Picture:
    """The library picture with its faces, which are found now if need be. Without a thumbnail it stays as it is."""
    if picture.faces is not None:
        return picture
    faces = catalogue.faces(picture.digest)
    return replace(picture, faces=_find_faces(catalogue, picture) if faces is None else faces)


def _find_faces(catalogue: Catalogue, picture: Picture) -> tuple[Face, ...] | None:
    with suppress(UnreadablePicture):
        if jpeg := thumbnail(catalogue, picture):
            catalogue.add_faces(picture.digest, faces := faces_in(decode(jpeg, THUMBNAIL_SIZE)))
            return faces
    return None
