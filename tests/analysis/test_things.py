"""The things that stories name reach the right pieces, and words that only look like things reach none."""

from collections import Counter

import pytest

from readings import beats, parts, pieces
from storyboarder.analysis import lexicon
from storyboarder.analysis.story_analyser import StoryAnalyser
from storyboarder.directing.cartoon.staged_beat import stage_beat
from storyboarder.stage.scenery.library import piece_designs, piece_kinds


def last_beat(*lines):
    return beats(StoryAnalyser(None), "Ann waits.", *lines, heading="EXT. MEADOW - DAY")[-1]


@pytest.mark.parametrize(
    ("line", "piece"),
    [
        ("Ann picks up a towel.", "towel"),
        ("Ann holds a bunch of flowers.", "bunch of flowers"),
        ("Ann carries a bowl.", "bowl"),
        ("Ann grabs the frying pan.", "frying pan"),
        ("Ann raises her staff.", "staff"),
        ("Ann leans on her staff.", "staff"),
        ("Ann drinks from the canteen.", "canteen"),
        ("Ann coils a rope.", "rope"),
        ("Ann cradles the baby.", "baby"),
        ("Ann carries her baby.", "baby"),
        ("Ann stands with a baby in her arms.", "baby"),
    ],
)
def test_what_is_handled_is_held(line, piece):
    assert [(part.who, part.holding) for part in last_beat(line).parts] == [("Ann", piece)]


@pytest.mark.parametrize(
    "line",
    ["Ann thanks the staff.", "Ann takes a swing.", "Ann takes a bow.", "Ann joins the club."],
)
def test_a_word_with_another_meaning_brings_nothing_on(line):
    assert pieces(last_beat(line)) == set()


def test_a_baby_in_arms_stays_there_when_it_cries():
    assert [(part.who, part.holding) for part in last_beat("Ann lifts the baby.", "The baby cries.").parts] == [
        ("Ann", "baby")
    ]


@pytest.mark.parametrize(
    ("line", "pose", "piece"),
    [
        ("Ann is on a stretcher.", "lie", "stretcher"),
        ("Ann sits on the swing.", "sit", "swing"),
        ("Ann sits on a crate.", "sit", "crate"),
        ("Ann rows the canoe.", "row", "canoe"),
    ],
)
def test_a_piece_with_a_mark_is_sat_or_lain_on(line, pose, piece):
    ann = parts(last_beat(line))["Ann"]
    assert (ann.pose, ann.on) == (pose, piece)


def test_a_cartoon_draws_the_commoner_piece():
    assert [part.holding for part in stage_beat(last_beat("Ann holds a machine gun.")).parts] == ["gun"]


def test_the_words_of_pieces_agree():
    designs = {name: design for name, design in piece_designs().items() if design.rests}
    counts = Counter(word for name, design in designs.items() for word in {name, *design.words})
    assert [word for word, count in counts.items() if count > 1] == []
    assert {kind for name in designs for kind in piece_kinds(name)} <= lexicon.piece_rests().keys()
    assert lexicon.vocabulary().things_by_use == lexicon.piece_phrases_by_use().keys()
