"""`storyboarder search`, and `draft --frame`."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image

import pictures
from storyboarder.cli.dispatch import main
from storyboarder.library.sizes import PICTURE_SIZES


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """Runs a command in this process, and gives its status, its JSON lines and its messages."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "story.txt").write_text(pictures.STORY)

    def run(*arguments):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        out, errors = capsys.readouterr()
        return status, [json.loads(line) if "--json" in arguments else line for line in out.splitlines()], errors

    return run


def test_words_find_pictures_best_first(run, shapes):
    _, found, _ = run("search", "a purple ring", "--library", shapes, "-k", "3", "--json")
    assert [list(line) for line in found] == [["path", "score", "size", "faces", "time", "inside"]] * 3
    assert found[0]["path"] == str(shapes / "purple-ring.png")
    assert found[0]["score"] > found[1]["score"] >= found[2]["score"]
    _, (line,), _ = run("search", "a", "purple", "ring", "-k", "1")
    assert line.endswith(found[0]["path"])


def test_without_words_the_library_is_listed_and_the_sizes_divide_it(run, library):
    _, listed, _ = run("search", "--json")
    assert [(Path(line["path"]).stem, line["score"]) for line in listed] == [(n, None) for n in sorted(pictures.SHAPES)]
    assert {line["size"] for line in listed} < set(PICTURE_SIZES)
    for size in PICTURE_SIZES:
        status, found, errors = run("search", "--size", size, "--json")
        assert (status, found) == (0, [line for line in listed if line["size"] == size])
        assert ("No picture's size" in errors) == (not found)
    assert run("search", "--size", "ECU", "--json")[1] == run("search", "--size", "extreme close-up", "--json")[1]


def test_pictures_are_filtered_by_faces_and_surroundings(run, photos, home):
    def found(*options):
        return [Path(line["path"]).stem.removeprefix("photo-") for line in run("search", "--json", *options)[1]]

    with closing(sqlite3.connect(home / "catalogue.db")) as db, db:
        db.execute("DELETE FROM faces")  # As in a catalogue that has just been migrated.
    assert found("--faces", "one") == ["astronaut"]
    assert found("--outside", "--faces", "none") == found("--time", "NIGHT") == ["rocket"]
    assert found("a rocket", "--inside", "--time", "day", "--faces", "none") == ["coffee"]
    tags = [(line["faces"], line["time"], line["inside"]) for line in run("search", "--json")[1]]
    assert (tags[0][0], tags[1:]) == (1, [(0, "day", True), (0, "night", False)])
    assert run("search", "--faces", "group") == (0, [], "No picture passes these filters; leave one out.\n")


def test_a_library_that_is_unplugged_is_named_as_the_cause(run, library):
    shutil.rmtree(library)
    status, _, errors = run("search", "a ring")
    assert status == 1
    assert "plug their drive in" in errors


def test_a_frame_is_locked_and_saved_and_the_rest_are_drafted(run, library, tmp_path):
    Image.new("RGB", (64, 36), "teal").save(tmp_path / "a=b.png")
    _, (board,), _ = run("draft", "story.txt", "--frame", "2=a=b.png", "-o", "board.sbrd", "--json")
    first, second, *_ = board["panels"]
    assert (second["frame"], second["locked"]) == ({"source": "import", "path": str(tmp_path / "a=b.png")}, True)
    assert (Path(first["frame"]["path"]).stem, first["locked"]) == (pictures.STORY_FRAMES[0], False)
    (tmp_path / "a=b.png").unlink()
    assert run("export", "board.sbrd", "-o", "frames/")[0] == 0
    assert pictures.is_near(Image.open(tmp_path / "frames/002.png").getpixel((960, 540)), (0, 128, 128))


def test_a_frame_s_panel_is_named_as_the_board_numbers_it(run, tmp_path):
    (tmp_path / "script.fountain").write_text("INT. HALL - DAY\n\nAnn waits.\n\nEXT. PIER - DAY\n\nTom runs.\n")
    Image.new("RGB", (8, 8)).save(tmp_path / "a.png")
    options = "--source=none", "--numbering=scene", "--frame=2a=a.png", "--json"
    _, (board,), _ = run("draft", "script.fountain", *options)
    assert [(panel["number"], panel["locked"]) for panel in board["panels"]] == [("1A", False), ("2A", True)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("search dog", "The library is empty"),
        ("search dog --library missing", "Cannot read the folder"),
        ("search --size huge", "'huge' is not one of extreme close-up"),
        ("search dog -k 0", "not a whole number from 1"),
        ("draft story.txt --frame a.png", "such as 3=door.jpg"),
        ("draft story.txt --frame 99=a.png", "story.txt has no panel 99; give --frame a number from 1 to"),
        ("draft story.txt --frame 0=a.png", "has no panel 0"),
        ("draft story.txt --frame 1=missing.png", "There is no file missing.png"),
        ("draft story.txt --frame 1=story.txt", "Cannot use story.txt"),
        ("draft story.txt --frame 1=a.png --frame 01=a.png", "two pictures"),
    ],
)
def test_a_mistake_gets_one_sentence_with_its_remedy(run, bare_home, tmp_path, arguments, message):
    Image.new("RGB", (8, 8)).save(tmp_path / "a.png")
    status, printed, errors = run(*arguments.split())
    (line,) = errors.splitlines()
    assert message in line
    assert "; " in line
    assert (bool(status), printed) == (True, [])
