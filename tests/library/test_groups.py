from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from PIL.ExifTags import IFD, Base

import pictures
from storyboarder.library.groups import Grouping, places, sessions
from storyboarder.library.indexing import index
from storyboarder.library.large.search import LargeModel, search_words
from storyboarder.library.names import telling_words
from storyboarder.library.search import Library
from storyboarder.library.tags import TagFilter
from storyboarder.progress import silent


def members(grouping):
    return sorted(grouping.around(row, 99).tolist() for row in grouping.members[grouping.starts])


def test_a_session_ends_with_a_long_pause_or_another_camera():
    times = np.array([1200, 0, 2400, 9000, 9100, 100, 200, np.nan, np.nan])
    cameras = np.array([0, 0, 0, 0, 0, 1, 1, 0, 0])
    assert members(Grouping(sessions(times, cameras), sort_by=times)) == [[1, 0, 2], [3, 4], [5, 6]]


def test_a_place_is_within_a_short_walk_even_across_the_date_line():
    latitudes = np.array([51.5, 51.5005, 51.51, 0, 0, np.nan, np.nan])
    longitudes = np.array([0.0002, -0.0002, 0, 179.9998, -179.9998, np.nan, np.nan])
    assert members(Grouping(places(latitudes, longitudes))) == [[0, 1], [3, 4]]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("2024-05_Lighthouses (scout)", {"lighthouse"}),
        ("EXT_OldChurches_night", {"old", "church"}),
        ("Café", {"cafe"}),
        ("灯台", {"灯", "台"}),
        ("New folder (2)", set()),
        ("3fa9bed0c1", set()),
    ],
)
def test_a_name_is_read_for_what_it_tells(name, words):
    assert telling_words(name) == words


def test_an_indexed_library_knows_its_folders_clips_sessions_cameras_and_names(shapes):
    (folder := shapes / "Lighthouse" / "day 1").mkdir(parents=True)
    for minute, name in enumerate(["red-circle", "blue-square"]):
        exif = Image.Exif()
        exif.update({Base.Model: "One", Base.XPKeywords: name.encode("utf-16-le")})
        exif[IFD.Exif] = {Base.DateTimeOriginal: f"2024:05:06 12:0{minute}:00"}
        pictures.shape(name).save(folder / f"{minute}.jpg", exif=exif.tobytes())
    pictures.film(folder / "2.mp4", pictures.still("red-circle") + pictures.still("blue-square"))
    index([shapes], silent)
    groups = Library().index().groups
    folders, clips, shoots, cameras = map(members, groups.groupings)
    assert (folders, clips, shoots, cameras) == ([[0, 1, 2, 3], [*range(4, 12)]], [[2, 3]], [[0, 1]], [[0, 1]])
    found = groups.names.sharing(frozenset({"lighthouse", "blue"}))
    assert [(name.words, name.rows.tolist()) for name in found] == [
        ({"blue", "square"}, [1]),
        ({"lighthouse"}, [0, 1, 2, 3]),
    ]


def test_a_search_by_words_counts_folder_names_and_keywords(shapes, text_tower):
    (folder := shapes / "Old Pelham").mkdir()
    for name in ("red-circle", "blue-square"):
        pictures.shape(name).save(folder / f"{name}-there.jpg")
    exif = Image.Exif()
    exif[Base.XPKeywords] = "Ines".encode("utf-16-le")
    pictures.shape("yellow-star").save(shapes / "tagged.jpg", exif=exif.tobytes())
    index([shapes], silent)
    found = Library().index()

    def best(words, count=1, **tags):
        rows, scores = search_words(words, found, text_tower, LargeModel(silent), count, TagFilter(**tags))
        assert scores.tolist() == sorted(scores, reverse=True)
        return {Path(found.pictures[row].path).stem for row in rows}

    assert best("pelham", 2) == {"red-circle-there", "blue-square-there"}
    assert best("a blue square at Old Pelham") == {"blue-square-there"}
    assert best("INES") == {"tagged"}
    assert best("Ines", faces="group") == set()
