"""What an editor finds in a timeline besides its cuts: clean stills, moves, handles, dissolves and sound."""

import json
import wave
from pathlib import Path

import numpy as np
import pytest
from defusedxml import ElementTree
from PIL import Image

from boards import quartered
from exported import read_timeline, timed, watched, with_every_transition
from sounds import beeps, heard_in, onsets, stored_sound, tone
from storyboarder.board import edits, sound_edits, story_edits
from storyboarder.board.frame import Frame
from storyboarder.board.framing import Framing
from storyboarder.board.model import Board
from storyboarder.board.overlays import TextOverlay
from storyboarder.board.sound import Sound
from storyboarder.errors import StoryboarderError
from storyboarder.export.exporter import export
from storyboarder.export.options import RATES, Options

BOTH = pytest.mark.parametrize("suffix", [".otio", ".xml"])


def file_of(clip):
    from opentimelineio.url_utils import filepath_from_url

    return Path(filepath_from_url(clip.media_reference.target_url))


def stills(path):
    return [file_of(clip) for clip in read_timeline(path).video_tracks()[0].find_clips()]


def panned(media, **fields):
    def change(board):
        move = {"framing": Framing(-0.2, -0.15, 3), "end_framing": Framing(0.15, 0.1, 2), "duration": 2}
        return edits.change(board, [board.panels[0].id], **({"frame": Frame(quartered(media))} | move | fields))

    return change


def test_the_otio_has_plain_paths_unless_they_would_be_misread(write):
    for clip in read_timeline(write("Zoë's cut 100%.otio", size=160)).find_clips():
        assert Path(clip.media_reference.target_url).is_file()
    assert write.warnings == []
    assert all(still.is_file() for still in stills(write("cut #2.otio", size=160)))
    assert "Resolve" in write.warnings[0]


@BOTH
def test_a_still_keeps_its_name_as_shots_come_and_go_and_the_numbered_frames_stay(write, suffix):
    first, second, third = stills(path := write(f"cut{suffix}", size=160))
    board = story_edits.insert(write.board, write.board.panels[0].id, "Before.", before=True)
    board = story_edits.delete(story_edits.set_text(board, "Before. One. Two. Three again."), [board.panels[2].id])
    export(board, write.media, str(path), "cut", Options(size=160))
    new, *kept = stills(path)
    assert (kept, second.exists()) == ([first, third], False)
    numbered = sorted((write.folder / "cut-frames").glob("*.png"))
    assert [file.name for file in numbered] == ["001.png", "002.png", "003.png"]
    assert [file.read_bytes() for file in numbered] == [file.read_bytes() for file in (new, first, third)]


def test_a_script_that_is_read_again_gives_its_shots_the_same_ids():
    def ids(text):
        return [panel.id for panel in edits.with_repeatable_ids(story_edits.set_text(Board(), text)).panels]

    first, second = ids("Go. Stop. Go."), ids("Wait. Go. Stop. Go.")
    assert (second[1:], len(set(second))) == (first, 4)


def test_a_still_that_the_editor_painted_on_is_never_replaced(write):
    still = stills(path := write("cut.xml", size=160))[0]
    still.unlink()
    Image.new("RGB", (160, 90), "pink").save(still)
    with pytest.raises(StoryboarderError, match="in the way"):
        export(write.board, write.media, str(path), "cut", Options(size=160))


@pytest.mark.parametrize("flipped", [False, True])
def test_stills_are_clean_and_the_xmls_keyframes_make_the_videos_move(write, flipped):
    frames = watched(write("cut.mp4", "One.", panned(write.media, flipped=flipped), size=320))
    clip = ElementTree.parse(path := write("cut.xml", "One.", panned(write.media, flipped=flipped), size=320)).find(
        ".//clipitem"
    )
    still = Image.open(stills(path)[0]).convert("RGB")
    assert np.asarray(still).min(axis=2).max() < 100  # The picture has no white in it, as boxes and letters would.
    scale, centre = clip.findall("filter/effect/parameter")

    def value_at(frame, parameter, tag):
        keys = [(int(key.findtext("when")), float(key.findtext(tag))) for key in parameter.findall("keyframe")]
        return np.interp(int(clip.findtext("in")) + frame, *zip(*keys, strict=True))

    for number, frame in enumerate(frames):
        zoom = value_at(number, scale, "value") / 100
        x, y = (0.5 - (0.5 + value_at(number, centre, f"value/{tag}")) / zoom for tag in ("horiz", "vert"))
        seen = still.transform(still.size, Image.Transform.AFFINE, (1 / zoom, 0, 320 * x, 0, 1 / zoom, 180 * y))
        assert np.abs(np.asarray(seen, int) - np.asarray(frame)).mean() < 6
    opening = Image.open(write.folder / "cut-frames/001.png").convert("RGB")
    assert np.abs(np.asarray(opening, int) - np.asarray(frames[0])).mean() < 3


def test_a_super_is_on_the_still_but_has_a_track_of_its_own_over_a_move(write):
    frame = Frame(quartered(write.media), overlays=(TextOverlay("SALE", size=0.3),))
    timeline = read_timeline(write("cut.xml", "One.", panned(write.media, frame=frame), size=320))
    move, titles = (Image.open(file_of(track[0])) for track in timeline.video_tracks())
    opening = Image.open(write.folder / "cut-frames/001.png")
    has_white = [np.asarray(image.convert("RGB")).min(axis=2).max() > 240 for image in (move, titles, opening)]
    assert (has_white, titles.getpixel((5, 5))[3]) == ([False, True, True], 0)
    write("cut.xml", "One.", size=160)
    assert len(list((write.folder / "cut-frames/shots").iterdir())) == 1


@BOTH
def test_transitions_lie_on_the_cuts_and_within_the_handles(write, suffix):
    track = read_timeline(write(f"cut{suffix}", change=with_every_transition, size=160)).video_tracks()[0]
    clips = list(track.find_clips())
    assert [(c.range_in_parent().start_time.value, c.duration().value) for c in clips] == [(0, 48), (48, 48), (96, 48)]
    reaches = [(item.in_offset.value, item.out_offset.value) for item in track if item.schema_name() == "Transition"]
    through_black = [(12, 0), (0, 12)] if suffix == ".otio" else [(12, 12)]
    assert reaches == [(0, 12), (12, 12), *through_black, (12, 0)]
    assert {(c.source_range.start_time.value, c.available_range().duration.value) for c in clips} == {(120, 288)}


def with_sound(media):
    """Each clip beeps once: at 0.5, 2.75, 3 and 5 seconds. The music runs on past the board's end."""

    def change(board):
        door = stored_sound(media, "a/<door>", beeps(2, [1]))
        board = sound_edits.add(timed(2, 2, 2)(board), stored_sound(media, "line", beeps(1, [0.3])), "dialogue", 0.2)
        board = sound_edits.add(sound_edits.add(board, door, "effects", 1.75), door, "effects", 2)
        board = sound_edits.trim(board, board.clips[-1].id, start=2.5)
        board = sound_edits.add(board, stored_sound(media, "music", beeps(9, [5]).repeat(2, axis=1)), "music")
        return sound_edits.level(sound_edits.fade(board, board.clips[-1].id, 1, 2), board.clips[-1].id, -6.0206)

    return change


@BOTH
@pytest.mark.parametrize("fps", ["24", "29.97"])
def test_each_sound_is_on_its_track_within_half_a_frame_of_its_time(write, suffix, fps):
    timeline = read_timeline(write(f"cut{suffix}", change=with_sound(write.media), fps=fps, size=160), fps)
    heard = [
        onsets(heard_in(file_of(clip)))[0]
        + (clip.range_in_parent().start_time - clip.source_range.start_time).to_seconds()
        for track in timeline.audio_tracks()
        for clip in track.find_clips()
    ]
    assert heard == pytest.approx([0.5, 2.75, 3, 5], abs=0.51 / RATES[fps])
    for clip in (clip for track in timeline.audio_tracks() for clip in track.find_clips()):
        assert len(heard_in(file_of(clip))) / 48_000 >= clip.available_range().duration.to_seconds()
    assert (len(timeline.audio_tracks()), timeline.duration().value) == (4, round(6 * RATES[fps]))
    assert len(list((write.folder / "cut-frames/sounds").iterdir())) == 3


def test_the_xml_has_both_channels_of_music_with_the_levels_of_the_mix(write):
    tracks = ElementTree.parse(write("cut.xml", change=with_sound(write.media), size=160)).findall(".//audio/track")
    assert [track.findtext("clipitem/sourcetrack/trackindex") for track in tracks] == ["1", "1", "1", "1", "2"]
    keys = [(int(key.findtext("when")), float(key.findtext("value"))) for key in tracks[-1].iter("keyframe")]
    assert keys == [(0, 0), (5, 0.025), (24, 0.125), (29, 0.125), (48, 0.5), (132, 0.5), (144, 0)]
    assert list(tracks[0].iter("keyframe")) == []
    with wave.open(str(next((write.folder / "cut-frames/sounds").glob("music-*")))) as music:
        assert (music.getnchannels(), music.getframerate()) == (2, 48_000)


def test_the_otio_with_sound_and_transitions_is_what_the_library_would_write(write):
    path = write("cut.otio", change=lambda board: with_every_transition(with_sound(write.media)(board)), size=160)
    assert json.loads(path.read_bytes()) == json.loads(read_timeline(path).to_json_string())


def test_a_lost_sound_is_named_and_left_out(write):
    path = write("cut.otio", change=lambda board: sound_edits.add(board, Sound("gone", "Door", 1), "effects"), size=160)
    assert (read_timeline(path).audio_tracks(), "Door" in write.warnings[0]) == ([], True)


def test_an_export_that_is_cancelled_leaves_no_sound_behind(write):
    def cancel(progress):
        if progress.task == "Drawing frames":
            raise KeyboardInterrupt

    sound = stored_sound(write.media, "tone", tone(1))
    with pytest.raises(KeyboardInterrupt):
        write("cut.xml", change=lambda board: sound_edits.add(board, sound, "music"), report=cancel, size=160)
    assert list(write.folder.iterdir()) == []
