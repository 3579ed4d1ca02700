"""The library source on a made-up library whose right answers are known: six places, each with the same five shots."""

from dataclasses import replace

import numpy as np
import pytest

from made_up_library import MEANINGS, PICTURES, PLACES, SHOTS, UNRELATED, Words, locked, picture, propose, request
from storyboarder.board.frame import Picture
from storyboarder.board.request import FrameRequest
from storyboarder.inference.vectors import unit
from storyboarder.sources.cnsi.joint_choice import anchor_weights
from storyboarder.sources.cnsi.picking import assign, duplicate_groups, rankings
from storyboarder.sources.cnsi.search_words import search_words
from storyboarder.sources.cnsi.segments import segments
from storyboarder.story.headings import SceneContext
from storyboarder.story.model import Beat, Speech


def places(offers):
    return [top[0].split()[0] for top in offers]


def test_continuity_runs_from_each_sentence_alone_to_one_place():
    story = [request("farm wide"), *map(request, SHOTS[1:])]
    assert len(set(places(propose(story, continuity=0)))) > 2
    assert [top[0] for top in propose(story)] == [f"farm {shot}" for shot in SHOTS]


def test_a_sentence_that_names_another_place_goes_there_whatever_the_continuity():
    story = [*(locked(shot, picture(f"farm {shot}")) for shot in SHOTS[:4]), request("ship door")]
    story = [replace(one, is_locked=False) for one in story]
    assert places(propose(story)) == places(propose(story, continuity=1)) == ["ship"]


@pytest.mark.parametrize("place", PLACES)
def test_a_locked_frame_draws_the_others_to_its_place(place):
    story = [locked("wide", picture(f"{place} wide")), *map(request, SHOTS[1:])]
    commonplaces = np.array([MEANINGS[shot] for shot in SHOTS] * 10)  # They make the sentences vague.
    assert places(propose(story, background_queries=commonplaces)) == [place] * 4


def test_so_does_one_from_outside_the_library():
    story = [locked("wide", Picture("import", "dropped")), *map(request, SHOTS[1:])]
    assert places(propose(story, vector_of=lambda frame: MEANINGS["wood"])) == ["wood"] * 4


def test_a_lock_does_not_reach_into_the_next_scene():
    def second_scene(place):
        first = replace(locked("wide", picture(f"{place} wide")), beat=Beat("", 0, 0, "wide", scene=0))
        return propose([first, *(request(shot, scene=1) for shot in SHOTS[1:])])

    assert second_scene("beach") == second_scene("cave")


def test_a_search_text_is_taken_at_its_word():
    story = [*(locked(shot, picture(f"farm {shot}")) for shot in SHOTS[:4]), request("farm door", search="cave meal")]
    assert propose(story, continuity=1)[0][0] == "cave meal"


def test_more_like_this_offers_the_picture_s_kin():
    (offer,) = propose([request("farm door", like=picture("ship face"), held=picture("ship face"))])
    assert {name.split()[0] for name in offer} == {"ship"}


def test_of_two_pictures_that_fit_alike_the_one_that_suits_any_story_loses():
    quirks = dict(zip("ab", UNRELATED[:2], strict=True))
    pictures = PICTURES | {name: unit(MEANINGS["meal"] + quirk) for name, quirk in quirks.items()}
    story = [request(text) for text in ("meal", "farm wide", "town walk", "ship face", "cave door")]
    for commonplace, other in ("ab", "ba"):
        assert propose(story, pictures=pictures, background_queries=quirks[commonplace][None])[0][0] == other


def test_a_burst_counts_as_one_picture():
    burst = {f"farm wide {n}": unit(PICTURES["farm wide"] + 0.1 * PICTURES[f"other {n}"]) for n in range(3)}
    offers = propose([request("farm wide"), request("farm wide")], pictures=PICTURES | burst)
    assert [sum("farm wide" in name for name in top) for top in offers] == [1, 1]
    assert sum("farm wide" in top[0] for top in offers) == 1


def test_a_speaker_keeps_one_set_up_through_a_scene():
    def line(speaker, **fields):
        return FrameRequest(
            Beat("", 0, 0, "", (Speech(speaker, "cave meal"),), 0), scene=SceneContext("EXT. farm - DAY"), **fields
        )

    first, second, third, fourth = (top[0] for top in propose([line("ANN"), line("TOM"), line("ANN"), line("TOM")]))
    assert (first, second) == (third, fourth)
    assert first != second
    chosen = line("ANN", wanted=False, held=picture("town face"), is_locked=True)
    assert propose([chosen, line("TOM"), line("ANN")])[1][0] == "town face"


@pytest.mark.parametrize(
    ("heading", "action", "speech", "words"),
    [
        ("", "A dog runs.", None, "A dog runs."),
        ("EXT. BRICK'S PATIO - DAY", "A dog runs.", None, "A dog runs. brick's patio, day"),
        ("INT./EXT. CAR - CONTINUOUS", "", Speech("OLD NURSE", "Sharks!"), "Close on a nurse talking. car"),
        ("EXT. FOREST - DAY [CONTINUOUS]", "A dog runs.", None, "A dog runs. forest, day"),
        ("INTERROGATION ROOM", "", Speech("ANNA", "Sharks!"), "Close on a woman talking. interrogation room"),
        ("EXT. SEA - NIGHT", "", Speech("ANNA", "Sharks!", is_unseen=True), "sea, night"),
        ("INNEN. WERKSTATT - SPÄTER", "Greta fegt.", None, "Greta fegt. werkstatt"),
        ("ИНТ. БУЛОЧНАЯ - УТРО", "Олег ждёт.", None, "Олег ждёт. булочная, утро"),
        ("CUISINE - INT/JOUR", "Léa lit.", None, "Léa lit. cuisine, jour"),
        ("面馆 日 内", "猫跳。", None, "猫跳。 面馆 日"),
        ("EXTERIOR - INTERIOR MINISTRY - DAY", "A car waits.", None, "A car waits. interior ministry, day"),
    ],
)
def test_a_frame_is_sought_by_action_place_and_time(heading, action, speech, words):
    assert (
        " ".join(
            search_words(FrameRequest(Beat("", 0, 0, action, (speech,) if speech else ()), SceneContext(heading)))
        ).strip()
        == words
    )


def test_one_edit_in_a_long_story_reads_only_what_is_near():
    def texts_read(length):
        story = [request(f"walk {n}", wanted=n == 100, held=None if n == 100 else picture("x")) for n in range(length)]
        propose(story, words=(words := Words()))
        return len(words.asked)

    assert texts_read(150) == texts_read(3000) == 18


@pytest.mark.parametrize("length", [1, 2, 7, 8, 23, 100])
def test_segments_hold_every_beat_once_and_in_order(length):
    found = list(segments([request(str(number)) for number in range(length)]))
    assert [slot.wanted for segment in found for slot in segment.slots] == [(number,) for number in range(length)]
    assert max(len(passage) for segment in found for passage in segment.passages) <= 7


def test_the_panel_that_needs_a_picture_most_gets_it():
    assert assign(np.array([[5.0, 4.0], [5.0, 0.0]]), np.zeros(2)).tolist() == [1, 0]


def test_repeats_are_spread_evenly_when_there_must_be_some():
    assert sorted(assign(np.tile([5.0, 0.0], (3, 1)), np.array([1000, 0]))) == [0, 1, 1]


def test_twins_go_last_and_share_their_cost():
    groups = duplicate_groups(unit(np.array([[1, 0], [1, 0.1], [0, 1], [1, 1]])))
    assert groups.tolist() == [0, 0, 2, 3]
    (order,) = rankings(np.array([[8.0, 9, 1, 2]]), np.array([1000.0, 0, 0, 0]), groups, [0])
    assert order.tolist() == [3, 1, 2, 0]


def test_a_continuous_scene_is_searched_at_the_time_that_it_carries_on_from():
    scene = SceneContext("INT. HALL - CONTINUOUS", time="night")
    assert search_words(FrameRequest(Beat("", 0, 0, "A dog barks."), scene)) == ("A dog barks.", "hall, night")


def test_an_unrelated_lock_does_not_take_over_plain_sentences():
    plain = {name: unit(MEANINGS[name] + 2 * PICTURES[f"other {n}"]) for n, name in enumerate(SHOTS[1:])}
    film = {f"film {n}": unit(MEANINGS["ship"] + 0.12 * MEANINGS[SHOTS[n % 5]] + 0.7 * UNRELATED[n]) for n in range(8)}
    others = {name: vector for name, vector in PICTURES.items() if name.startswith("other") and len(name) > 7}
    story = [locked("wide", picture("film 0")), *map(request, plain)]
    offers = propose(story, continuity=1, pictures=others | film | plain, background_queries=UNRELATED[10:])
    assert [top[0] for top in offers] == list(plain)


def test_a_lock_counts_only_as_far_as_its_scene_could_serve_its_neighbours():
    own = np.tile([8.0, 0, 0, 0], (4, 1))
    bonds = np.array([[1.0, 1, 0, 0], [0, 0, 1, 1], [0, 0, 1, 1]])
    related, unrelated, unlocked = anchor_weights(own, bonds, np.array([True, True, False]), 100)
    assert (related, unrelated, unlocked) == pytest.approx((2, 0, 1), abs=0.01)


@pytest.mark.parametrize("place", PLACES)
def test_one_alternative_always_answers_the_sentence_alone(place):
    (sentence,) = Words().encode(["door"])
    (offer,) = propose([locked("wide", picture(f"{place} wide")), request("door")], continuity=1)
    assert offer[0] == f"{place} door"
    assert max(PICTURES, key=lambda name: PICTURES[name] @ sentence) in offer
