"""Exports of 3-D sketches."""

import shutil
import threading
from dataclasses import replace

import av
import pytest
from PIL import Image

from exported import pages, read_timeline
from staged import CAMERA, NO_OPENGL, board_of, difference, lose_opengl, runner
from storyboarder.board import edits
from storyboarder.board.frame import as_recipe
from storyboarder.board.model import Board
from storyboarder.board.story_edits import set_text
from storyboarder.cartoon.sketch import Sketch
from storyboarder.export.exporter import export
from storyboarder.export.job import Cancelled
from storyboarder.export.options import Options
from storyboarder.export.plans import plan_pages
from storyboarder.render.stage.painter import StagePainter, render_staging
from storyboarder.storage.media import MediaStore

SMALL = Options(size=160)


def film(board, media, path):
    warnings = export(edits.change(board, [board.panels[0].id], duration=0.375), media, str(path), "", SMALL)
    with av.open(str(path)) as video:
        return [frame.to_image() for frame in video.decode(video=0)], warnings


def test_the_animatic_travels_a_move(tmp_path):
    crane = runner("crane")
    frames, warnings = film(board_of(crane), MediaStore(), tmp_path / "cut.mp4")
    views = [render_staging(crane.staging, 160, 90, moment=moment) for moment in (0, 0.5, 1)]
    assert (len(frames), warnings) == (9, [])
    for index, frame in enumerate(frames[::4]):
        assert min(range(3), key=lambda view: difference(frame, views[view])) == index
        assert difference(frame, views[index]) < 6


def test_the_xml_plays_a_move_as_a_movie_with_handles_and_removes_only_its_own(tmp_path):
    board, media, shots = board_of(runner("crane")), MediaStore(), tmp_path / "cut-frames/shots"
    played, _ = film(board, media, tmp_path / "cut.mp4")
    board = edits.change(board, [board.panels[0].id], duration=0.375)
    for name in ("cut.xml", "cut.xml", "cut.otio"):
        assert export(board, media, str(tmp_path / name), "", SMALL) == []
    (clip,), (movie,) = read_timeline(tmp_path / "cut.xml").find_clips(), shots.glob("*.mp4")
    assert clip.media_reference.target_url == movie.as_uri()
    with av.open(str(movie)) as video:
        frames = [frame.to_image() for frame in video.decode(video=0)]
    first = int(clip.source_range.start_time.value)
    assert (first, len(frames)) == (120, 249)
    held = [frames[0], *frames[first : first + 9], frames[-1]]
    assert max(map(difference, held, [played[0], *played, played[-1]])) < 3 < difference(frames[0], frames[-1])

    theirs = shutil.copy(movie, shots / "mine.mp4")
    export(edits.choose(board, board.panels[0].id, runner()), media, str(tmp_path / "cut.xml"), "", SMALL)
    assert list(shots.glob("*.mp4")) == [theirs]


def test_without_opengl_a_stored_move_is_made_from_its_stills(tmp_path, monkeypatch):
    board, media = board_of(runner("push in"), locked=True, aspect=4.0), MediaStore()
    export(board, media, str(tmp_path / "board.sbrd"), "")
    lose_opengl(monkeypatch)
    frames, warnings = film(board, media, tmp_path / "cut.mp4")
    assert warnings == [f"The move of panel 1 is made from its two stills. {NO_OPENGL}"]
    assert 0 < difference(frames[0], frames[3]) < difference(frames[0], frames[-1])


@pytest.mark.parametrize("name", ["a.pdf", "a.png", "frames/", "a.mp4", "a.gif", "a.xml"])
def test_a_sketch_that_cannot_be_drawn_is_named(tmp_path, monkeypatch, name):
    lose_opengl(monkeypatch)
    board = board_of(runner(), as_recipe(Sketch("moon base")), as_recipe(Sketch("beach")), runner("zoom"))
    board = edits.change(board, [panel.id for panel in board.panels], duration=0.2)
    warnings = export(board, MediaStore(), f"{tmp_path}/{name}", "", Options(size=640, cover=True))
    assert warnings[0] == f"The sketch for panel 1, 4 cannot be drawn and is left blank. {NO_OPENGL}"
    assert warnings[1].startswith("The sketch for panel 2 cannot be drawn and is left blank. This version")
    assert len(warnings) == 2


@pytest.mark.parametrize(("name", "quality"), [("a.pdf", "print"), ("a.png", "final"), ("frames/", "final")])
def test_two_sketches_are_drawn_at_once_and_only_paper_is_antialiased_less(tmp_path, monkeypatch, name, quality):
    both, drawn = threading.Barrier(2, timeout=60), []

    def render(_, request):
        both.wait()
        drawn.append(request.quality)
        return Image.new("RGB", (request.width, request.height))

    monkeypatch.setattr(StagePainter, "render", render)
    export(board_of(runner(), runner(yaw=5)), MediaStore(), f"{tmp_path}/{name}", "", Options(size=320))
    assert drawn == [quality] * 2


@pytest.mark.parametrize("name", ["a.pdf", "a.png", "frames/", "a.mp4", "a.sbrd"])
def test_an_export_can_be_cancelled_after_any_frame(tmp_path, monkeypatch, name):
    drawn = []

    def render(_, request):
        drawn.append(request)
        return Image.new("RGB", (request.width, request.height))

    def report(_):
        if drawn:
            raise Cancelled("Cancelled")

    monkeypatch.setattr(StagePainter, "render", render)
    board = board_of(*(runner(yaw=yaw) for yaw in range(6)), locked=True)
    with pytest.raises(Cancelled):
        export(replace(board, aspect=2.39), MediaStore(), f"{tmp_path}/{name}", "", Options(size=1280), report)
    assert len(drawn) <= 3  # Two are drawn ahead.
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("orientation", ["landscape", "portrait"])
def test_each_scene_gets_a_floor_plan_with_its_numbered_cameras(tmp_path, monkeypatch, orientation):
    lose_opengl(monkeypatch)  # A plan needs none.
    board = set_text(
        Board(source="none"), "EXT. FIELD - DAY\n\nOne.\n\nTwo.\n\nThree.\n\nEXT. HILL - DAY\n\nFour.\n\nFive."
    )
    recipes = runner(), runner(camera=replace(CAMERA, position=(5, 1, 0), lens=85)), runner("zoom"), None, runner()
    for panel, recipe in zip(board.panels, recipes, strict=True):
        board = edits.choose(board, panel.id, recipe)
    export(board, MediaStore(), str(tmp_path / "a.pdf"), "", Options(plans=True, orientation=orientation))
    _, field, hill = pages(tmp_path / "a.pdf")
    assert "FLOOR PLAN · EXT. FIELD - DAY 1 Wide · Eye level · 35 mm 2 Wide · Eye level · 85 mm" in field
    assert "35 mm (from 1) 1 2 Page 2 of 3" in field
    assert hill.endswith("EXT. HILL - DAY 5 Wide · Eye level · 35 mm 5 Page 3 of 3")


def test_a_long_scene_gets_several_plans_and_a_board_without_sketches_a_warning(write):
    assert [len(page.shots) for page in plan_pages(board_of(*[runner()] * 45))] == [15, 15, 15]
    assert len(pages(write("a.pdf", plans=True))) == 1
    assert write.warnings[0].startswith("There are no floor plans")
