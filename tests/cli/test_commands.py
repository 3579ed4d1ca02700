import json
import shutil
import subprocess
import sys
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image

from pictures import STORY, STORY_FRAMES, is_near
from storyboarder.inference import checkpoint


@pytest.fixture(autouse=True)
def _story(tmp_path):
    (tmp_path / "story.txt").write_text(STORY)


def frames(line):
    return [Path(panel["frame"]["path"]).stem for panel in json.loads(line)["panels"]]


def test_a_story_becomes_a_board_that_outlives_its_library(command, shapes, tmp_path, hub):
    outputs = ["-o", "board.pdf", "-o", "board.png", "-o", "board.sbrd"]
    drafted = command("draft", "story.txt", "--library", shapes, "-k", "3", *outputs, "--json")
    assert frames(drafted.stdout) == STORY_FRAMES
    first = json.loads(drafted.stdout)["panels"][0]
    frame = {"source": "library", "path": str(shapes / "red-circle.png")}
    assert first.items() >= {"number": "1", "scene": None, "action": "A red circle rolls in.", "dialogue": []}.items()
    assert (first["frame"], first["duration"], len(first["alternatives"])) == (frame, 2.0, 3)
    assert first["alternatives"][0].items() > frame.items()
    assert "yellow star" in pypdfium2.PdfDocument(tmp_path / "board.pdf")[0].get_textpage().get_text_bounded()
    assert Image.open(tmp_path / "board.png").width > 2000
    assert hub.starts == []  # it works offline

    shutil.rmtree(shapes)
    exported = command("export", "board.sbrd", "-o", "frames/", "--json")
    assert exported.stdout == drafted.stdout
    assert is_near(Image.open(tmp_path / "frames/002.png").getpixel((960, 540)), (0, 0, 255))


def test_a_board_is_fitted_to_a_length_or_nothing_is_written(command, tmp_path):
    drafted = command("draft", "story.txt", "--source", "none", "--fit", ":30", "-o", "board.sbrd", "--json")
    assert sum(panel["duration"] for panel in json.loads(drafted.stdout)["panels"]) == pytest.approx(30)
    refused = command("export", "board.sbrd", "--fit", "1", "-o", "shots.csv")
    assert (refused.returncode, "need 2.5 s" in refused.stderr, (tmp_path / "shots.csv").exists()) == (1, True, False)


def test_a_guessed_encoding_is_named_on_standard_error(command, tmp_path):
    (tmp_path / "old.txt").write_bytes("It’s late.".encode("cp1252"))
    drafted = command("draft", "old.txt", "--source", "none", "--json")
    assert json.loads(drafted.stdout)["panels"][0]["action"] == "It’s late."
    assert "old.txt: The file is not valid UTF-8, so its encoding was guessed to be Windows-1252." in drafted.stderr


def test_indexed_folders_are_searched_and_a_missing_pipeline_is_mentioned(command, shapes, tmp_path):
    (shapes / "bad.jpg").touch()
    indexed = command("index", shapes)
    assert "bad.jpg: it is empty" in indexed.stderr
    assert "8 pictures, 0 new, 1 skipped" in indexed.stderr
    drafted = command("draft", "-", "--json", stdin=STORY, STORYBOARDER_SPACY=str(tmp_path / "nothing"))
    assert frames(drafted.stdout) == STORY_FRAMES
    assert "without the coherence vector: STORYBOARDER_SPACY names" in drafted.stderr


def test_text_only_drafts_need_no_model_and_each_story_gets_its_own_file(command, bare_home, hub, tmp_path):
    (tmp_path / "other.txt").write_text("Title\n1. One. Two.")
    result = command("draft", "story.txt", "other.txt", "--source=none", "--split=lines", "-o", "{story}.pdf", "--json")
    _, other = map(json.loads, result.stdout.splitlines())
    assert [(panel["action"], panel["frame"]) for panel in other["panels"]] == [("Title", None), ("1. One. Two.", None)]
    assert sorted(path.name for path in tmp_path.glob("*.pdf")) == ["other.pdf", "story.pdf"]
    assert hub.starts == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("draft empty.txt -o out.pdf", "empty.txt has no story in it"),
        ("draft missing.txt -o out.pdf", "Cannot read missing.txt"),
        ("draft pictures -o out.pdf", "Cannot read pictures"),
        ("draft pictures/a.png -o out.pdf", "is not plain text"),
        ("draft story.txt --library missing -o out.pdf", "Cannot read the folder"),
        ("draft story.txt --library empty -o out.pdf", "There are no pictures in"),
        ("draft story.txt --library pictures -o out.pdf", "Cannot download the picture model"),
        ("draft story.txt --source none -o out.pdf -o missing/out.pdf", "there is no folder missing"),
        ("draft story.txt --source none -o out.pdf -o out.docx", "Cannot export to out.docx"),
        ("draft story.txt --source none -o story.txt/", "is not a folder"),
        ("draft story.txt story.txt --source none -o out.pdf", "Several stories would be written to out.pdf"),
        ("draft story.txt -k 0", "not a whole number from 1"),
        ("export story.txt -o out.pdf", "is not a board"),
        ("missing.sbrd", "There is no file or command"),
    ],
)
def test_bad_input_gets_one_sentence_and_writes_nothing(command, bare_home, hub, tmp_path, arguments, message):
    (tmp_path / "empty.txt").write_text(" \n")
    (tmp_path / "empty").mkdir()
    (tmp_path / "pictures").mkdir()
    Image.new("RGB", (8, 8)).save(tmp_path / "pictures/a.png")
    before = sorted(tmp_path.rglob("*"))
    result = command(*arguments.split())
    (line,) = result.stderr.splitlines()
    assert message in line
    assert "; " in line  # the remedy
    assert (result.returncode != 0, result.stdout, sorted(tmp_path.rglob("*"))) == (True, "", before)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(
    ("platform", "message"), [("", "There is no display"), ("xcb", "Cannot open a window|Qt needs")]
)
def test_without_a_display_qt_does_not_abort(command, platform, message):
    result = command(QT_QPA_PLATFORM=platform, DISPLAY="", WAYLAND_DISPLAY="")
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1
    assert line.startswith(tuple(message.split("|")))


def test_doctor_names_the_device_and_what_is_missing(command, bare_home):
    rows = {line[:15].strip(): line[15:] for line in command("doctor").stdout.splitlines()}
    assert rows["Device"].endswith(("int8", "float"))
    assert rows["Picture model"].startswith("not downloaded")
    assert float(rows["OpenGL"][:3]) >= 3.3


def test_the_model_can_come_from_a_folder(siglip, command, hub, tmp_path):
    fresh = {"STORYBOARDER_HOME": str(tmp_path / "fresh"), "STORYBOARDER_SPACY": str(tmp_path)}
    result = command("setup", "--siglip", checkpoint.BASE.folder(), **fresh)
    converted = sorted(path.name.partition("-")[0] for path in tmp_path.rglob("*.onnx"))
    shutil.rmtree(tmp_path / "fresh")  # 2 GB
    assert "The picture model is ready" in result.stderr
    assert (converted, hub.starts) == (["text", "vision"], [])


def test_the_app_never_imports_torch(library, pipeline, tmp_path):
    script = """
import importlib.util, sys
import storyboarder.ui.application
from storyboarder.cli import main
assert importlib.util.find_spec("torch"), "this proves nothing where torch is not installed"
assert main(["draft", "story.txt", "-o", "board.pdf"]) == 0
print("loaded:", [name for name in ("spacy", "faiss", "torch") if name in sys.modules])
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=tmp_path)
    assert result.stdout.endswith("loaded: ['spacy', 'faiss']\n"), result.stderr


def test_with_no_library_and_no_model_a_story_is_sketched_from_its_words(command, bare_home, hub, tmp_path):
    outputs = ["-o", "frames/", "--size", "320", "--json"]
    result = command("draft", "-", "--grey", *outputs, stdin="A girl stands on the beach.")
    frame = json.loads(result.stdout)["panels"][0]["frame"]
    assert frame.pop("staging")["setting"] == "beach"
    assert frame == {"source": "sketch", "path": None}
    assert "Sketching from the words alone. Cannot download" in result.stderr
    red, green, blue = Image.open(tmp_path / "frames/001.png").split()
    assert (red.tobytes() == green.tobytes() == blue.tobytes(), len(red.getcolors()) > 100) == (True, True)


def test_weak_matches_can_be_sketched_in_the_same_command(command, library):
    result = command("draft", "-", "--sketch-weak", "--json", stdin="A red circle. A submarine surfaces.")
    assert [panel["frame"]["source"] for panel in json.loads(result.stdout)["panels"]] == ["library", "sketch"]


def test_a_sketched_paragraph_gets_a_panel_for_each_event(command, bare_home, hub):
    result = command("draft", "-", "--json", stdin="INT. OFFICE - DAY\n\nAnn runs in. She sits down.\n")
    people = [panel["frame"]["staging"]["people"][0] for panel in json.loads(result.stdout)["panels"]]
    assert [person["posture"] for person in people] == ["moving", "sitting"]


@pytest.mark.skipif(sys.platform != "linux", reason="It hides the drivers from Linux's EGL.")
def test_without_opengl_sketches_are_cartoons_and_the_remedy_is_given(command, bare_home, hub, tmp_path):
    hidden = {"__EGL_VENDOR_LIBRARY_DIRS": str(tmp_path)}
    result = command("draft", "-", "-o", "frames/", "--size", "160", "--json", stdin="A girl runs.", **hidden)
    assert json.loads(result.stdout)["panels"][0]["frame"] == {"source": "sketch", "path": None}
    assert len(Image.open(tmp_path / "frames/001.png").getcolors(1 << 16)) > 50
    assert "Sketching as flat cartoons. The 3-D stage needs OpenGL" in result.stderr
    assert "libgl1-mesa-dri" in command("doctor", **hidden).stdout
