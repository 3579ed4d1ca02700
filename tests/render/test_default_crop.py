"""The default crop keeps the faces, and a board that the release saved is cropped as it was."""

import io
from dataclasses import replace

import pytest
from PIL import Image
from PySide6.QtCore import QRectF

import pictures
from storyboarder.board.frame import Face, Frame, Picture
from storyboarder.board.framing import Framing
from storyboarder.board.model import Board
from storyboarder.board.panel import Panel
from storyboarder.library.copies import import_picture
from storyboarder.render.panels import plate_for
from storyboarder.render.plates import Plate, plate_key
from storyboarder.render.subject import default_crop
from storyboarder.storage.media import MediaStore


def imported(picture, media):
    picture.save(file := io.BytesIO(), "JPEG")
    return import_picture(file.getvalue(), media)


def box(face):
    return QRectF(face.x - 0.4 * face.height, face.y - face.height / 2, 0.8 * face.height, face.height)


def view(faces, size, aspect):
    crop = default_crop(Picture("import", "a", faces=faces), Image.new("RGB", size), aspect)
    return Plate(None, aspect, 1, size[1] / size[0]).view(crop)


@pytest.mark.parametrize("top", [0, 900])
@pytest.mark.parametrize("grade", pictures.GRADES)
def test_a_dropped_portrait_keeps_its_face_whatever_else_looks_like_skin(grade, top):
    portrait, media = pictures.photo("coffee").resize((768, 1412)), MediaStore()
    portrait.paste(pictures.photo("astronaut"), (128, top))
    panel = Panel("", "", Frame(imported(pictures.GRADES[grade](portrait), media)))
    x, y, height = (512 * length for length in pictures.ASTRONAUT_FACE)
    face = Face(x / 768, (y + top + 256 - 706) / 768, height / 768)
    assert plate_for(Board(aspect=2.39), panel, media, 64).view(None).contains(box(face))


def test_the_others_are_kept_beside_the_largest_face_if_they_fit():
    parent, child, far, tiny = Face(0, -0.3, 0.1), Face(0.2, -0.05, 0.07), Face(0, 0.6, 0.06), Face(0, -0.6, 0.02)
    shown = view((parent, child, far, tiny), (600, 900), 2.39)
    assert [shown.contains(box(face)) for face in (parent, child, far, tiny)] == [True, True, False, False]


def test_a_face_that_is_well_placed_leaves_the_crop_in_the_middle_and_one_at_the_side_moves_it():
    assert view((Face(0.1, -0.05, 0.04),), (1600, 900), 4 / 3).center().x() == 0
    assert view((face := Face(0.4, -0.05, 0.1),), (1600, 900), 9 / 16).contains(box(face))


def test_a_picture_whose_faces_were_never_looked_for_is_cropped_as_the_release_cropped_it():
    media = MediaStore()
    picture = replace(imported(pictures.photo("astronaut"), media), faces=None)
    homes = [
        plate_for(Board(aspect=aspect), Panel("", "", Frame(picture)), media, 256).home for aspect in (2.39, 9 / 16)
    ]
    assert [(home.x, home.y) for home in homes] == [(0, -0.2448), (-0.0573, 0)]  # As version 0.1.0 gives.


def test_a_close_up_is_the_default_crop_and_is_loaded_sharp():
    media = MediaStore()
    whole = imported(pictures.photo("astronaut"), media)
    close = replace(whole, crop=Framing(-0.06, -0.26, 3))
    plate = plate_for(Board(), Panel("", "", Frame(close)), media, 100)
    assert (plate.home, plate.image.width()) == (close.crop, 300)
    assert plate_key(close) != plate_key(whole)


def test_choosing_a_picture_again_keeps_its_crop_although_its_faces_are_now_known():
    old = Picture("library", "a")
    panel = Panel("", "", Frame(old), framing=Framing(zoom=2))
    assert panel.with_background(replace(old, faces=())).framing == panel.framing
    assert panel.with_background(replace(old, digest="b")).framing is None
