"""The library obeys shot sizes. The made-up pictures are a subject plus the direction that the real probe reads."""

from dataclasses import replace

import numpy as np
import pytest

from made_up_library import MEANINGS, PICTURES, UNRELATED, picture, propose, request
from storyboarder.board.edits import describe_shots
from storyboarder.board.model import Board
from storyboarder.board.request import FrameRequest
from storyboarder.board.shot import Shot
from storyboarder.board.story_edits import set_text
from storyboarder.inference.vectors import unit
from storyboarder.library.filtering import best_rows
from storyboarder.library.groups import Groups
from storyboarder.library.names import Names
from storyboarder.library.search import PictureIndex
from storyboarder.library.size_probe import bundled_probe
from storyboarder.library.sizes import PICTURE_SIZES
from storyboarder.library.tags import TagFilter
from storyboarder.sources.cnsi.search_words import asked_size, search_words
from storyboarder.story.headings import SceneContext
from storyboarder.story.model import Beat, Speech

DIRECTIONS = dict(zip(PICTURE_SIZES, unit(bundled_probe().weights.T), strict=True))
OTHERS = {name: vector for name, vector in PICTURES.items() if name.startswith("other")}
SIZED = {
    "farm establishing": unit(1.2 * MEANINGS["farm"] + DIRECTIONS["establishing"]),
    "farm close-up": unit(MEANINGS["farm"] + DIRECTIONS["close-up"]),
    "farm medium": unit(0.9 * MEANINGS["farm"] + DIRECTIONS["medium"]),
    "ship extreme close-up": unit(MEANINGS["ship"] + DIRECTIONS["extreme close-up"]),
}


def size(text):
    return Shot().with_text(size=text)


def frames(*requests):
    return [offer[0] for offer in propose(requests, pictures=OTHERS | SIZED)]


def test_a_panel_s_size_is_obeyed_before_its_beat_s_cue():
    assert frames(request("farm")) == ["farm establishing"]
    assert frames(request("Close on farm")) == ["farm close-up"]
    assert frames(request("Close on farm", shot=size("MS"))) == ["farm medium"]
    assert frames(request("ship", search="farm", shot=size("CU"))) == ["farm close-up"]


def test_the_words_come_before_the_size():
    assert frames(request("farm", shot=size("ECU"))) == ["farm establishing"]


def test_a_picture_of_the_right_size_must_show_the_words_and_not_merely_resemble_them():
    rival = 1.5 * MEANINGS["ship"] + 0.1 * UNRELATED[:20]
    lookalike = unit(0.85 * MEANINGS["farm"] + MEANINGS["ship"] + DIRECTIONS["extreme close-up"])
    pictures = OTHERS | SIZED | {"lookalike": lookalike}
    asked = [request("ECU: farm")]
    assert propose(asked, pictures=pictures)[0][0] == "lookalike"
    assert propose(asked, pictures=pictures, background_queries=rival)[0][0] == "farm establishing"


def test_a_size_does_not_lead_out_of_the_folder_that_the_heading_names():
    pictures, heading = OTHERS | SIZED, "EXT. MILL - DAWN"
    groups = Groups(names=Names({"Mill": [list(pictures).index("farm close-up")]}))
    asked = replace(request("farm", shot=size("MS")), scene=SceneContext(heading, heading))
    assert propose([asked], pictures=pictures, groups=groups)[0][0] == "farm close-up"


def test_a_speaker_has_a_set_up_for_each_size():
    def line(text):
        beat = Beat("", 0, 0, "", (Speech("ANN", "Hello.", is_unseen=True),), 0)
        return FrameRequest(beat, SceneContext("EXT. farm"), shot=size(text))

    assert frames(line("MS"), line("CU"), line("MS")) == ["farm medium", "farm close-up", "farm medium"]


@pytest.mark.parametrize(
    ("action", "asked"),
    [
        ("CLOSE ON the key.", "close-up"),
        ("A close-up of her hands.", "close-up"),
        ("Wide on an empty street.", "wide"),
        ("ECU: an eye opens.", "extreme close-up"),
        ("INSERT - THE LETTER", "insert"),
        ("Establishing shot. The harbour.", "establishing"),
        ("Full of hope, she runs on.", None),
        ("Ines hurries along, looking over her shoulder.", None),
        ("Close the door on your way out.", None),
    ],
)
def test_a_cue_is_told_from_ordinary_words(action, asked):
    assert asked_size(request(action)) == asked


def test_a_shot_is_not_searched_for_by_its_cue_nor_a_close_one_by_its_place():
    station = SceneContext("INT. STATION")
    assert search_words(replace(request("Close on her face."), scene=station)) == ("her face.", "")
    assert search_words(replace(request("Wide on the crowd."), scene=station)) == ("the crowd.", "station")


def test_only_the_size_of_a_shot_asks_the_library_again():
    board = set_text(Board(), "A dog runs.")

    def digest(**texts):
        return describe_shots(board, [board.panels[0].id], **texts).entries[0].digest

    assert digest() == digest(angle="Low", lens="85", move="Crane") == digest(size="Something odd")
    assert digest() != digest(size="CU") == digest(size="Close-up")


def test_a_search_by_size_looks_past_the_best_matches():
    index = PictureIndex([picture(name) for name in SIZED], np.array(list(SIZED.values()), np.float32))
    query = MEANINGS["farm"].astype(np.float32)
    assert [best_rows(index, query, 1, TagFilter(asked)).tolist() for asked in (None, "medium", "wide")] == [
        [0],
        [2],
        [],
    ]
