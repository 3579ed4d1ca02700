"""A heading is obeyed, a speech prefers a face, and a close-up may be a crop."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageFilter

import made_up_library
import pictures
from made_up_library import MEANINGS, PICTURES, propose, request
from storyboarder.board.frame import Alternative, Face, Picture
from storyboarder.board.request import DraftResult, FrameRequest
from storyboarder.board.shot import Shot
from storyboarder.files import sha256
from storyboarder.inference.vectors import unit
from storyboarder.library.copies import faces_in
from storyboarder.library.surroundings import bundled_surroundings_probe
from storyboarder.sources.cnsi.default_crops import with_default_crops
from storyboarder.sources.cnsi.preferences import Preferences, is_close_on_a_person, preferences_of
from storyboarder.story.headings import scene_contexts
from storyboarder.story.model import Beat, Scene, Speech

NIGHT, INSIDE = 0.3 * unit(bundled_surroundings_probe().weights.T)
OTHERS = {name: vector for name, vector in PICTURES.items() if name.startswith("other")}


def under(heading, asked):
    return replace(asked, scene=scene_contexts([Scene("", heading)])[0])


def speech(action="", is_unseen=False, **fields):
    return FrameRequest(Beat("", 0, 0, action, (Speech("ANN", "Hello.", is_unseen=is_unseen),)), **fields)


def chosen(asked, library):
    return propose([asked], pictures=OTHERS | library)[0][0]


def test_a_heading_chooses_among_the_pictures_that_fit_and_never_instead_of_them():
    farm, noise = MEANINGS["farm"], list(OTHERS.values())
    library = {
        "yard by day": unit(farm + 0.90 * noise[0] - NIGHT - INSIDE),
        "yard by night": unit(farm + 0.95 * noise[1] + NIGHT - INSIDE),
        "barn by night": unit(farm + 1.00 * noise[2] + NIGHT + INSIDE),
        "deck by day": unit(MEANINGS["ship"] + noise[3] - NIGHT - INSIDE),
    }
    assert chosen(request("farm"), library) == "yard by day"
    assert chosen(under("EXT. YARD - NIGHT", request("farm")), library) == "yard by night"
    assert chosen(under("INT. BARN - NIGHT", request("farm")), library) == "barn by night"
    assert chosen(under("INT. BARN - NIGHT", request("ship")), library) == "deck by day"


def test_a_speech_prefers_a_face_that_can_be_seen(monkeypatch):
    faces = {"empty": (), "far off": (Face(0, 0, 0.02),), "near": (Face(0, 0, 0.15),)}
    monkeypatch.setattr(made_up_library, "picture", lambda name: Picture("library", name, faces=faces.get(name, ())))
    noise = list(OTHERS.values())
    library = {name: unit(MEANINGS["farm"] + (0.9 + 0.05 * n) * noise[n]) for n, name in enumerate(faces)}
    assert chosen(speech("farm"), library) == "near"
    assert chosen(request("farm"), library) == chosen(speech("farm", is_unseen=True), library) == "empty"


def test_what_a_panel_prefers():
    assert preferences_of(under("INT. HALL - NIGHT", speech())) == Preferences(night=True, inside=True, face=True)
    assert preferences_of(under("INT./EXT. CAR - DUSK", request("She drives."))) == Preferences()
    assert preferences_of(under("INT. HALL - NIGHT", speech(search="a beach"))) == Preferences()
    assert preferences_of(speech("INSERT - THE LETTER")) == Preferences()


@pytest.mark.parametrize(
    ("action", "is_person"),
    [
        ("Close on Ines's face.", True),
        ("CLOSE ON MARA, who has heard.", True),
        ("Close on Okonkwo.", True),
        ("A close-up of the old man as he sleeps.", True),
        ("CU: She smiles.", True),
        ("Close on her.", True),
        ("Close on her hands.", False),
        ("Close on Ines's key.", False),
        ("Close on the ring on the woman's finger.", False),
        ("CLOSE ON THE KEY.", False),
        ("Wide on Ines.", False),
        ("Ines smiles.", False),
    ],
)
def test_a_close_up_of_a_person_is_told_from_one_of_a_thing(action, is_person):
    assert is_close_on_a_person(request(action)) == is_person


def crop_for(asked, picture, tmp_path):
    picture.save(path := tmp_path / "wide.png", compress_level=0)
    found = Picture("library", sha256(path), str(path), faces=faces_in(picture))
    draft = with_default_crops(DraftResult((asked.result([Alternative(found, 1)]),)), [asked])
    return draft.results[0].alternatives[0].background.crop


def test_a_close_up_is_cropped_from_a_wider_picture_only_if_the_face_is_sharp(tmp_path):
    wide = Image.new("RGB", (2400, 1350), "grey")
    wide.paste(pictures.photo("astronaut").resize((1100, 1100), Image.Resampling.LANCZOS), (1300, 250))
    close = speech(shot=Shot().with_text(size="CU"))
    crop = crop_for(close, wide, tmp_path)
    x, y, height = 1100 * np.array(pictures.ASTRONAUT_FACE) + (650, 125, 0)
    assert (2400 * crop.x, 2400 * crop.y, 1350 / crop.zoom) == pytest.approx((x, y + 30, 2 * height), abs=60)
    assert crop_for(speech(shot=Shot().with_text(size="MCU")), wide, tmp_path).zoom < crop.zoom
    assert crop_for(close, wide.filter(ImageFilter.GaussianBlur(5)), tmp_path) is None
    assert crop_for(close, wide.reduce(3), tmp_path) is None
    assert crop_for(speech(), wide, tmp_path) is crop_for(request("Close on the key."), wide, tmp_path) is None
