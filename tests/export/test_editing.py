"""What goes to the editor and the assistant director, read back as their programs would."""

import csv
import json
from dataclasses import replace
from urllib.parse import unquote, urlparse

import av
import pytest
from defusedxml import ElementTree
from PIL import Image, ImageSequence

from boards import described, quartered
from exported import COLOURS, read_timeline, timed, watched
from pictures import is_near
from storyboarder.board import edits
from storyboarder.board.frame import Frame, Picture
from storyboarder.board.framing import Framing
from storyboarder.export.options import RATES
from storyboarder.export.timing import cuts

LENGTHS = [48, 60, 37]


def in_frames(fps):
    return timed(*(float(length / RATES[fps]) for length in LENGTHS))


def listed(path, **dialect):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **dialect))


@pytest.mark.parametrize("fps", RATES)
@pytest.mark.parametrize("suffix", [".otio", ".xml", ".edl"])
def test_a_timeline_is_frame_exact_and_finds_its_frames(write, suffix, fps):
    timeline = read_timeline(write(f"Zoë's cut #1{suffix}", change=in_frames(fps), fps=fps, size=160), fps)
    clips = list(timeline.find_clips())
    assert [clip.duration().value for clip in clips] == LENGTHS
    assert [clip.range_in_parent().start_time.value for clip in clips] == [0, 48, 108]
    assert (timeline.duration().value, timeline.duration().rate) == (145, pytest.approx(float(RATES[fps])))
    links = [clip.media_reference.target_url for clip in clips]
    files = links if suffix == ".edl" else [unquote(urlparse(link).path) for link in links]
    assert all(map(is_near, (Image.open(file).getpixel((80, 45)) for file in files), COLOURS))


def test_the_otio_file_is_what_the_library_would_write(write):
    def annotate(board):
        return edits.change(board, [board.panels[0].id], notes='Hold "long" \\ 雨\nthen cut')

    path = write("cut.otio", "Zoë runs. It rains.", annotate, fps="23.976", size=160)
    timeline = read_timeline(path)
    assert json.loads(path.read_bytes()) == json.loads(timeline.to_json_string())
    clip = next(iter(timeline.find_clips()))
    assert (clip.name, clip.markers[0].name, clip.markers[0].comment) == ("1", "Zoë runs.", write.board.panels[0].notes)
    assert set(clip.metadata["storyboarder"]) >= {"caption", "notes", "size", "angle", "movement", "lens"}


@pytest.mark.parametrize("fps", RATES)
def test_the_video_is_frame_exact_h264_in_true_colours(write, fps):
    path = write("cut.mp4", change=in_frames(fps), fps=fps, size=160)
    with av.open(path) as video:
        stream = video.streams.video[0]
        assert (stream.codec.name, stream.pix_fmt, stream.average_rate) == ("h264", "yuv420p", RATES[fps])
        assert stream.duration * stream.time_base * RATES[fps] == 145
    expected = [colour for colour, length in zip(COLOURS, LENGTHS, strict=True) for _ in range(length)]
    for frame, colour in zip(watched(path), expected, strict=True):
        assert frame.getpixel((80, 45)) == pytest.approx(colour, abs=5)


def test_cuts_do_not_drift_from_the_board(write):
    write("list.csv", "Go. " * 100, timed(*[2.5] * 100))
    assert cuts(write.board, RATES["25"])[-1].end == 6250


def test_an_odd_ratio_still_gives_video(write):
    assert watched(write("cut.mp4", "One.", lambda board: replace(board, aspect=2.39), size=321))[0].size == (320, 134)


def test_the_gif_loops_and_keeps_time(write):
    gif = Image.open(write("cut.gif", change=timed(2, 0.1, 700), size=160))
    frames = [
        (frame.convert("RGB").getpixel((80, 45)), frame.info["duration"]) for frame in ImageSequence.Iterator(gif)
    ]
    assert [delay for _, delay in frames] == [2000, 100, 655_000, 45_000]
    assert all(map(is_near, (colour for colour, _ in frames), [*COLOURS, COLOURS[2]]))
    assert gif.info["loop"] == 0


@pytest.mark.parametrize("name", ["cut.mp4", "cut.gif"])
def test_the_camera_moves_from_its_start_to_its_end(write, name):
    def pan(board):
        move = {"framing": Framing(-0.25, -0.2, 3), "end_framing": Framing(0.25, -0.2, 3), "duration": 1.0}
        return edits.change(
            edits.choose(board, board.panels[0].id, quartered(write.media)), [board.panels[0].id], **move
        )

    frames = watched(write(name, "One.", pan, size=160))
    greens = [sum(frame.getpixel((x, 45))[1] > 127 for x in range(160)) for frame in frames]
    assert (greens[0], greens[-1], greens == sorted(greens), len(set(greens)) > 4) == (0, 160, True, True)


def test_captions_are_optional_and_a_long_one_turns_its_pages(write):
    text = " ".join(["Long", *(f"word{number}" for number in range(60))]) + "."
    (bare,) = watched(write("bare.gif", text, size=320))
    captioned = watched(write("captioned.gif", text, size=320, captions=True))
    assert len(bare.getcolors()) == 1
    assert len({frame.tobytes() for frame in captioned}) == len(captioned) > 1


def test_a_panel_with_no_frame_shows_its_words_in_the_animatic(write):
    last = watched(write("cut.gif", "One. Two. Three. No frame here.", size=320))[-1]
    assert (last.getpixel((160, 40)), last.convert("L").getextrema()[1] > 150) == ((0, 0, 0), True)


def test_users_text_stays_text_in_every_timeline(write):
    text = "A / B <i> & Co\n\n<b>Run</b> & hide. Two."

    def direct(board):
        return edits.change(board, [board.panels[0].id], number="4A", notes="Bell\x07\n002  AX V C")

    for suffix in (".otio", ".xml"):
        timeline = read_timeline(write(f"cut{suffix}", text, direct, size=160))
        clip = timeline.find_clips()[0]
        assert (timeline.name, clip.name, clip.markers[0].name) == ("A / B <i> & Co", "4A", "<b>Run</b> & hide.")
    assert len(read_timeline(write("cut.edl", text, direct, size=160)).find_clips()) == 2
    size = ElementTree.parse(write.folder / "cut.xml").find("sequence/media/video/format/samplecharacteristics")
    assert (size.findtext("width"), size.findtext("height")) == ("160", "90")


def test_the_shot_list_has_each_shots_words_times_and_source(write):
    def direct(board):
        frame = Picture("library", "0" * 64, "/clips/take 1.mov", 72.5)
        work = {
            "frame": Frame(frame),
            "shot": described(size="CU", lens="50mm"),
            "duration": 2.5,
            "notes": 'Say "go",\nthen run',
        }
        return edits.change(board, [board.panels[1].id], **work)

    path = write("shots.csv", "INT. CAFÉ - DAY\n\nRain.\n\nИВАН\nДа.", direct)
    assert path.read_bytes().startswith(b"\xef\xbb\xbfShot,")
    assert list(listed(path)[1].values()) == [
        *("2", "INT. CAFÉ - DAY", "CU", "", "", "50mm", "", "ИВАН: Да.", 'Say "go",\nthen run'),
        *("00:00:02:00", "2.5", "60", "library", "/clips/take 1.mov", "00:01:12:12", "", "", "", ""),
    ]
    assert listed(write("de.csv", change=direct, separator="semicolon"), delimiter=";")[1]["Seconds"] == "2,5"


@pytest.mark.parametrize("text", ["=SUM(A1)", " +1", "-x", "@a", "1-2", "007", "4E2", "1.10", "24/70"])
def test_a_spreadsheet_is_kept_from_reading_text_as_anything_else(write, text):
    path = write("shots.csv", "One.", lambda board: edits.change(board, [board.panels[0].id], number=text, notes=text))
    assert (listed(path)[0]["Shot"], listed(path)[0]["Notes"]) == (f"'{text}", f"'{text}")


def test_a_held_picture_does_not_change_by_a_pixel_between_moves(write):
    def direct(board):
        panels = [panel.id for panel in board.panels]
        board = edits.change(timed(4.5, 9, 0.5)(board), panels, frame=Frame(quartered(write.media)))
        return edits.change(board, [panels[0], panels[2]], end_framing=Framing(0, 0, 2))

    path = write("cut.mp4", change=direct, size=320)
    with av.open(path) as video:
        video.streams.video[0].codec_context.options = {"err_detect": "explode+bitstream+compliant"}
        frames = [(frame.key_frame, frame.to_ndarray().tobytes()) for frame in video.decode(video=0)]
    assert [number for number, (is_key, _) in enumerate(frames) if is_key] == [0, 96, 108, 204, 300, 324]
    assert (len(frames), len({pixels for _, pixels in frames[108:324]})) == (336, 1)
