"""Faces and surroundings, on the photographs that scikit-image ships."""

import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
from PIL import Image

import pictures
from storyboarder.library import indexing
from storyboarder.library.catalogue import open_catalogue
from storyboarder.library.copies import faces_in
from storyboarder.library.face_detector import with_a_sure_leader
from storyboarder.library.filtering import matching_rows
from storyboarder.library.search import Library
from storyboarder.library.tagging import TAGGING, tag_missing, with_faces
from storyboarder.library.tags import TagFilter
from storyboarder.progress import silent


@pytest.mark.parametrize("grade", pictures.GRADES)
def test_a_face_is_found_in_any_light(grade):
    (face,) = faces_in(pictures.GRADES[grade](pictures.photo("astronaut")))
    assert (face.x, face.y, face.height) == pytest.approx(pictures.ASTRONAUT_FACE, abs=0.04)


def test_faces_come_largest_first_from_one_that_fills_the_picture_to_small_ones():
    astronaut = pictures.photo("astronaut")
    assert [face.height > 0.6 for face in faces_in(astronaut.crop((150, 40, 300, 190)))] == [True]
    pair = Image.new("RGB", (1200, 700), "grey")
    pair.paste(astronaut.resize((260, 260)), (0, 400))
    pair.paste(astronaut.resize((700, 700)), (500, 0))
    assert [face.x > 0 for face in faces_in(pair)] == [True, False]


@pytest.mark.parametrize("size", [(1, 1), (4000, 3), (3, 4000)])
def test_a_picture_of_any_shape_can_be_looked_at(size):
    assert faces_in(Image.new("RGB", size, "tan")) == ()


def test_a_doubtful_face_cannot_take_the_crop_from_a_sure_one():
    sure, large, small = [10, 10, 40, 0.93], [90, 10, 60, 0.6], [50, 50, 20, 0.6]
    assert with_a_sure_leader(np.array([sure, large, small])).tolist() == [sure, small]
    assert with_a_sure_leader(np.array([large, small])).tolist() == [large, small]


def matching(**wanted):
    index = Library().index()
    return [index.pictures[row].path.rpartition("-")[2] for row in matching_rows(index, TagFilter(**wanted))]


def test_indexing_tags_every_picture(photos):
    assert matching(faces="any") == matching(faces="one") == ["astronaut.jpg"]
    assert matching(faces="none") == ["coffee.jpg", "rocket.jpg"]
    assert matching(faces="two") == matching(faces="group") == []
    assert matching(inside=False, faces="none") == matching(time="night") == ["rocket.jpg"]
    assert matching(inside=True, time="day", faces="none") == ["coffee.jpg"]


@pytest.mark.parametrize(
    "statement",
    ["DELETE FROM faces", "UPDATE faces SET detector = 'an earlier one'", "UPDATE faces SET faces = '[[0.'"],
)
def test_faces_that_are_lacking_are_found_from_thumbnails_with_the_drive_unplugged(photos, home, statement):
    first = list(Library().index().pictures)
    with closing(sqlite3.connect(home / "catalogue.db")) as db, db:
        db.execute(statement)
    assert matching(faces="any") == matching(faces="none") == []
    away = shutil.move(photos, photos.with_name("away"))
    assert indexing.refresh(silent) == []
    shutil.move(away, photos)
    again = list(Library().index().pictures)
    assert [len(picture.faces) for picture in again] == [1, 0, 0]
    assert np.allclose(*([face.x, face.y, face.height] for face in (first[0].faces[0], again[0].faces[0])), atol=0.02)


def test_a_picture_that_is_needed_before_its_turn_is_tagged_at_once(photos, home):
    with closing(sqlite3.connect(home / "catalogue.db")) as db, db:
        db.execute("UPDATE faces SET faces = '[[0.1, '")
    picture = Library().index().pictures[0]
    with open_catalogue() as catalogue:
        assert (picture.faces, len(with_faces(catalogue, picture).faces)) == (None, 1)
    assert matching(faces="one") == ["astronaut.jpg"]


def test_tagging_reports_its_progress_and_is_not_done_twice(photos, home, monkeypatch):
    monkeypatch.setattr("storyboarder.library.tagging._REPORT_EVERY", 1)
    with closing(sqlite3.connect(home / "catalogue.db")) as db, db:
        db.execute("DELETE FROM faces")
    reports = []
    with open_catalogue() as catalogue:
        for _ in range(2):
            tag_missing(catalogue, [photos], reports.append)
    assert [(report.task, report.done, report.total) for report in reports] == [(TAGGING, 1, 3), (TAGGING, 2, 3)]
