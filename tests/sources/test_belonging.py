"""What the made-up library gains when it says which pictures belong together, and what they are called."""

import numpy as np
import pytest

from made_up_library import MEANINGS, PICTURES, PLACES, SHOTS, UNRELATED, picture, propose, request
from storyboarder.board.request import FrameRequest
from storyboarder.inference.vectors import unit
from storyboarder.library.groups import Grouping, Groups
from storyboarder.library.names import Names
from storyboarder.library.search import PictureIndex
from storyboarder.sources.cnsi.belonging import Belonging
from storyboarder.sources.cnsi.search_words import place_in
from storyboarder.sources.cnsi.trust import Likeness, Trust
from storyboarder.story.headings import SceneContext
from storyboarder.story.model import Beat

FOLDERS = np.arange(len(PICTURES)) // 5  # A folder for each place, then sixty dumps.
SHUFFLED = np.random.default_rng(0).permutation(FOLDERS)
VECTORS = np.array(list(PICTURES.values()), np.float32)


def index_with(*groupings):
    return PictureIndex(list(map(picture, PICTURES)), VECTORS, Groups(groupings))


def named(**places):
    rows = {name.replace("_", " "): np.flatnonzero(PLACES.index(place) == FOLDERS) for name, place in places.items()}
    return Groups(names=Names({name: found.tolist() for name, found in rows.items()}))


def scene(number, heading, *actions):
    return [FrameRequest(Beat("", 0, 0, action, scene=number), SceneContext(heading, heading)) for action in actions]


def firsts(requests, **options):
    return [offer[0] for offer in propose(requests, **options)]


def test_real_folders_are_trusted_and_dumps_are_not():
    def trusts(folders):
        return Trust(Grouping(folders), Likeness(index_with())).of(np.arange(folders.max() + 1))

    assert trusts(FOLDERS)[:6].min() > 0.99
    assert trusts(FOLDERS)[6:].mean() < 0.05
    assert trusts(SHUFFLED).mean() < 0.02


def test_a_folder_holds_a_story_together_where_its_pictures_do_not_look_alike():
    pictures = PICTURES | {"farm door": unit(0.25 * MEANINGS["door"] + UNRELATED[0])}
    story = [*(request(f"farm {shot}") for shot in SHOTS[:4]), request("door")]

    def last(*groupings):
        return firsts(story, pictures=pictures, groups=Groups(groupings))[-1]

    assert last(Grouping(FOLDERS)) == "farm door"
    assert last(Grouping(SHUFFLED)) == last() != "farm door"


def test_a_plain_sentence_leaves_the_folder():
    story = [*(request(f"farm {shot}") for shot in SHOTS[:4]), request("ship door")]
    assert firsts(story, groups=Groups([Grouping(FOLDERS)]), continuity=1)[-1] == "ship door"


def test_one_folder_for_everything_changes_nothing():
    story = [request("farm wide"), *map(request, SHOTS[1:])]
    assert propose(story, groups=Groups([Grouping(np.zeros(len(PICTURES)))])) == propose(story)


def test_a_clip_s_neighbouring_shots_belong_together_more_than_distant_ones():
    clip = Grouping(np.where(FOLDERS < 6, 0, -1), sort_by=np.arange(len(PICTURES)))
    (bonds,) = Belonging(index_with(clip)).bonds(np.array([0]), np.array([0, 1, 29, 30]), np.zeros((1, 4)))
    assert bonds[1] > bonds[2] > bonds[3] == bonds[0] == 0


@pytest.mark.parametrize(
    ("heading", "found"),
    [
        ("EXT. LIGHTHOUSE - DAY", "cave"),
        ("INT. OLD LIGHTHOUSE - LAMP ROOM - NIGHT", "cave"),
        ("EXT. LIGHTHOUSE KEEPER'S COTTAGE", "wood"),
        ("INT. CAFE NOIR - DAY", "ship"),
    ],
)
def test_a_heading_looks_in_the_folder_of_its_name(heading, found):
    groups = named(Lighthouse_recce_2024="cave", LighthouseKeepersCottage="wood", Café_Noir="ship")
    assert firsts(scene(0, heading, "walk", "door"), groups=groups) == [f"{found} walk", f"{found} door"]


def test_a_name_that_only_overlaps_the_heading_or_says_nothing_is_ignored():
    story = scene(0, "INT. LAMP ROOM - DAY", "walk", "door")
    assert propose(story, groups=named(Hotel_room="beach", Day_2="town", INT_photos="ship")) == propose(story)


@pytest.mark.parametrize("place", PLACES[:2])
def test_a_keyword_counts_as_a_word_of_the_sentence(place):
    assert firsts([request("Zanzibar meal")], groups=named(zanzibar=place)) == [f"{place} meal"]


@pytest.mark.parametrize("place", PLACES[:3])
def test_a_place_keeps_its_pictures_when_the_script_returns_to_it(place):
    first, between = scene(0, "INT. HOME - DAY", f"{place} wide", f"{place} walk"), scene(1, "EXT. PIER", "ship wide")
    again = firsts([*first, *between, *scene(2, "INT. HOME - NIGHT", "meal", "door")])[3:]
    assert again == [f"{place} meal", f"{place} door"]


@pytest.mark.parametrize(
    ("heading", "place"),
    [
        ("INT. NIGHT CLUB - EARLY MORNING", "night club"),
        ("INT. HOTEL - BREAKFAST ROOM - CONTINUOUS", "hotel, breakfast room"),
        ("INT. BEDROOM - NIGHT (1973)", "bedroom"),
        ("EXT. PIER 2, NIGHT", "pier 2"),
        ("KÜCHE - INNEN/TAG", "küche"),
    ],
)
def test_a_place_is_the_same_at_any_time(heading, place):
    assert place_in(heading) == place
