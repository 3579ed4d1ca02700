import csv
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
from PIL import Image

from exported import pages
from storyboarder.board import edits, story_edits
from storyboarder.board.model import Board
from storyboarder.board.paperwork import MAX_CREDIT, Paperwork
from storyboarder.board.revisions import issue
from storyboarder.export.exporter import SUFFIXES
from storyboarder.render.graphic_files import import_graphic

SCRIPT = """Title: Tide
Client: <b>Acme</b> & Co
Director: Ann Lee
Version: Second cut
Draft date: 3 May 2026

INT. HALL - DAY

Ann waits.

Bo runs.

A dog barks.
"""


def with_paperwork(**fields):
    return lambda board: replace(board, paperwork=Paperwork(**fields))


def noted(board):
    return edits.change(board, [board.panels[0].id], notes="They are cheap\nSFX: Bell", client_notes="SFX: Bell\nWarm")


def revised(board):
    first = edits.freeze_numbers(issue(board, "v1", "3 May"))
    cut = story_edits.delete(edits.change(first, [first.panels[0].id], duration=9), [first.panels[1].id])
    return issue(story_edits.insert(cut, None, "Rain falls."), "v2", "4 May")


def rendered(path):
    return [np.asarray(page.render(scale=0.5).to_pil().convert("RGB"), int) for page in pypdfium2.PdfDocument(path)]


def test_the_title_page_fills_the_cover_and_the_heading_unless_the_user_types_over_it(write):
    for page in pages(write("a.pdf", SCRIPT, with_paperwork(director="Bo Diaz"), cover=True)):
        assert all(words in page for words in ("Tide", "<b>Acme</b> & Co", "Bo Diaz", "Second cut", "3 May 2026"))
        assert "Ann Lee" not in page


@pytest.mark.parametrize("orientation", ["landscape", "portrait"])
def test_the_longest_credits_are_whole_on_the_cover(write, orientation):
    names = ("title", "client", "agency", "director", "version", "date")
    long = {name: f"{'WIDE ' * 30}"[: MAX_CREDIT - 10] + f" {name}." for name in names}
    cover, page = pages(write("a.pdf", change=with_paperwork(**long), cover=True, orientation=orientation))
    assert all(f"{name}." in cover for name in names)
    assert "Three." in page


@pytest.mark.parametrize(("colour", "shown"), [((255, 0, 255), (255, 0, 255)), ((255, 255, 255), (27, 28, 30))])
def test_the_logo_is_on_every_page_and_a_white_one_gets_a_dark_ground(write, tmp_path, colour, shown):
    logo = Image.new("RGBA", (300, 100))
    logo.paste((*colour, 255), (10, 10, 290, 90))
    logo.paste((0, 0, 0, 0), (60, 30, 240, 70))
    logo.save(tmp_path / "logo.png")
    change = with_paperwork(logo=import_graphic(tmp_path / "logo.png", write.media))
    both = (rendered(write("a.pdf", change=each, cover=True)) for each in (with_paperwork(), change))
    for plain, branded in zip(*both, strict=True):
        assert (branded == shown).all(axis=2).sum() > (plain == shown).all(axis=2).sum() + 100


def test_the_watermark_crosses_every_page_and_is_part_of_the_pictures(write):
    path = write("a.pdf", change=with_paperwork(watermark="Not final"), cover=True, per_page=1)
    assert all("Not final" in page for page in pages(path))
    (picture,) = pypdfium2.PdfDocument(path)[1].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
    green = np.asarray(picture.get_bitmap().to_pil().convert("RGB"))[20:-20, 20:-20, 1]
    assert 0.01 < (green > 40).mean() < 0.3  # The frame is pure red.


@pytest.mark.parametrize(("name", "file"), [("f/", "f/001.png"), ("a.gif", "a.gif"), ("a.png", "a.png")])
def test_the_watermark_is_on_pictures_that_are_passed_on(write, tmp_path, name, file):
    def pixels(watermark):
        write(name, change=with_paperwork(watermark=watermark), size=960 if name == "a.png" else 160)
        return np.asarray(Image.open(tmp_path / file).convert("L"), int)

    assert (abs(pixels("") - pixels("Not final")) > 20).sum() > 100


def test_a_sheet_with_no_pictures_has_the_watermark_too(write):
    def sheet(watermark):
        bare = story_edits.set_text(Board(paperwork=Paperwork(watermark=watermark)), "One.")
        return write("a.png", change=lambda _: bare, size=640).read_bytes()

    assert sheet("") == sheet("") != sheet("Not final")


def test_the_crew_reads_both_notes_once(write):
    (page,) = pages(write("a.pdf", change=noted))
    assert "They are cheap SFX: Bell For the client: Warm" in page


@pytest.mark.parametrize("suffix", sorted(set(SUFFIXES) - {".sbrd"}))
def test_no_export_for_a_client_has_the_crews_notes(write, suffix):
    path = write(f"a{suffix}", change=noted, audience="client", size=320)
    if suffix == ".pdf":
        assert "One. SFX: Bell Warm 2" in pages(path)[0]
    elif suffix == ".png":
        bare = write(
            "b.png", change=lambda b: edits.change(noted(b), [b.panels[0].id], notes=""), audience="client", size=320
        )
        assert path.read_bytes() == bare.read_bytes()
    assert b"cheap" not in path.read_bytes()


def test_a_revision_marks_new_and_changed_shots_and_lists_the_omitted(write):
    cover, page = pages(write("a.pdf", SCRIPT, revised, cover=True))
    assert "SINCE V1 1 new, 1 changed, 1 omitted" in cover
    for words in ("v2 · 4 May", "1 CHANGED", "4 NEW", "Changes since v1 (3 May)", "OMITTED 2 Bo runs."):
        assert words in page
    assert "3 CHANGED" not in page
    assert "CHANGED" not in pages(write("b.pdf", SCRIPT, revised, marks=False))[0]
    with write("a.csv", SCRIPT, revised).open(encoding="utf-8-sig") as file:
        assert [row["Revision mark"] for row in csv.DictReader(file)] == ["Changed", "", "New"]


def test_a_long_list_of_omitted_shots_runs_on(write):
    def cut(board):
        return story_edits.delete(issue(board, "v1", ""), [panel.id for panel in board.panels[1:]])

    text = " ".join(pages(write("a.pdf", " ".join(f"Beat {n} is here." for n in range(1, 81)), cut)))
    assert all(f"OMITTED {n} Beat {n} is here." in text for n in range(2, 81))
