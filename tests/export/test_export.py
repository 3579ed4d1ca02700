import re

import pypdfium2
import pytest
from PIL import Image

from boards import coloured
from pictures import is_near
from storyboarder.board import edits, retelling
from storyboarder.board.model import Board, Picture
from storyboarder.board.stills import Stills
from storyboarder.errors import StoryboarderError
from storyboarder.export import export
from storyboarder.library.copies import import_picture

COLOURS = [(255, 0, 0), (0, 128, 0), (0, 0, 255)]


@pytest.fixture
def write(tmp_path):
    def run(name, text="One. Two. Three.", change=lambda board: board):
        stills = Stills()
        run.warnings = export(change(coloured(text, COLOURS, stills)), stills, f"{tmp_path}/{name}", "untitled")
        return tmp_path / name

    return run


def pages(path):
    """Only the text that is really on each page."""
    return [" ".join(page.get_textpage().get_text_bounded().split()) for page in pypdfium2.PdfDocument(path)]


def colours_across(picture, y):
    row = [picture.getpixel((x, round(y * picture.height))) for x in range(picture.width)]
    found = [colour for pixel in row for colour in COLOURS if is_near(pixel, colour)]
    return list(dict.fromkeys(found))


def test_the_pdf_has_the_frames_in_order_and_real_plain_text(write):
    text = "First / Final\n\n<b>Run</b> & hide. The office floods in Zürich. Иван ждёт."
    path = write("board.pdf", text, lambda board: edits.set_notes(board, board.panels[0].id, "Low angle"))
    (page,) = pages(path)
    for words in ("First / Final", "<b>Run</b> & hide.", "The office floods in Zürich.", "Иван ждёт.", "Low angle"):
        assert words in page
    assert colours_across(pypdfium2.PdfDocument(path)[0].render().to_pil(), 0.25) == COLOURS


def test_six_panels_go_on_a_page_with_or_without_frames(write):
    first, second = pages(write("board.pdf", " ".join(f"Beat number {n} here." for n in range(1, 8))))
    assert ("number 6" in first, "number 7" in second, "Page 2 of 2" in second) == (True, True, True)


def test_long_text_is_never_clipped(write):
    words = [f"w{number}x" for number in range(900)]
    text = " ".join(pages(write("board.pdf", f"Short. {' '.join(words)}. Z{'z' * 299}.")))
    assert re.findall(r"w\d+x", text) == words
    assert text.lower().count("z") == 300


def test_a_scene_is_headed_once_and_speakers_stand_above_their_lines(write):
    script = "INT. SHED - DAY\n\nRain drips.\n\nMARA\nFound it.\n\nINT. SHED - DAY\n\nA dog barks."
    text = pypdfium2.PdfDocument(write("board.pdf", script))[0].get_textpage().get_text_bounded()
    lines = re.findall(r"^(?:INT.*DAY|Rain drips.|MARA|Found it.|A dog barks.)", text, re.MULTILINE)
    assert lines == ["INT. SHED - DAY", "Rain drips.", "MARA", "Found it.", "INT. SHED - DAY", "A dog barks."]


def test_a_long_scene_heading_is_never_clipped(write):
    words = [f"W{number}X" for number in range(400)]
    text = " ".join(pages(write("board.pdf", f"INT. {' '.join(words)}\n\nRain drips.")))
    assert (re.findall(r"W\d+X", text), "Rain drips." in text) == (words, True)


def test_the_png_sheet_has_the_frames_in_order(write):
    assert colours_across(Image.open(write("board.png")), 0.45) == COLOURS


def test_frames_are_numbered_pictures_in_board_order(write):
    frames = [Image.open(path) for path in sorted(write("frames/", "One. Two. Three. None.").iterdir())]
    assert [frame.size for frame in frames] == [(1920, 1080)] * 4
    assert all(map(is_near, (frame.getpixel((900, 1070)) for frame in frames), [*COLOURS, (255, 255, 255)]))


def test_exporting_frames_again_removes_stale_frames_and_nobodys_files(write):
    folder = write("frames/", "One. Two. Three. Four.")
    Image.new("RGB", (4, 4)).save(folder / "007.png")
    (folder / "004.png").rename(folder / "009.png")
    write("frames/", "One. Two.")
    assert sorted(path.name for path in folder.iterdir()) == ["001.png", "002.png", "007.png", "009.png"]


def test_someone_elses_file_is_not_overwritten_by_a_frame(write, tmp_path):
    (tmp_path / "frames").mkdir()
    (tmp_path / "frames/002.png").write_text("mine")
    with pytest.raises(StoryboarderError, match=r"002\.png is in the way"):
        write("frames/")
    assert [path.read_text() for path in (tmp_path / "frames").iterdir()] == ["mine"]


def test_a_path_that_now_holds_another_picture_is_not_used(write, tmp_path):
    Image.new("RGB", (40, 30), "black").save(tmp_path / "private.png")
    frame = Picture("library", "0" * 64, str(tmp_path / "private.png"))
    folder = write("frames/", change=lambda board: edits.choose(board, board.panels[1].id, frame))
    assert Image.open(folder / "002.png").getpixel((9, 9)) == (255, 255, 255)
    assert "panel 2 has changed or gone" in write.warnings[0]


def test_a_portrait_keeps_more_of_its_top(tmp_path):
    portrait = Image.new("RGB", (300, 450), "blue")
    portrait.paste("red", (0, 60, 300, 110))  # where a face would be
    portrait.save(tmp_path / "portrait.png")
    stills, board = Stills(), retelling.retell(Board(), "A face.")
    board = edits.choose(board, board.panels[0].id, import_picture(tmp_path / "portrait.png", stills))
    export(board, stills, f"{tmp_path}/frames/", "")
    assert is_near(Image.open(tmp_path / "frames/001.png").getpixel((900, 150)), (255, 0, 0))
