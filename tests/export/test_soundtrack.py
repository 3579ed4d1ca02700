"""The MP4's sound and subtitles, and the sound flags of the commands."""

import json
from dataclasses import replace

import av
import numpy as np
import pytest

from exported import watched
from sounds import beeps, heard_in, level, onsets, stored_sound, tone, write_audio
from stored import flip
from storyboarder.audio.stored import store
from storyboarder.board import edits, sound_edits, sound_scratch, story_edits
from storyboarder.board.model import Board
from storyboarder.board.voice import Voice
from storyboarder.cli import main
from storyboarder.export.options import RATES
from storyboarder.render.captions import spoken_only
from storyboarder.storage import board_file
from storyboarder.storage.opening import open_board
from storyboarder.story.model import Speech

SCRIPT = "INT. HALL - DAY\n\nA door opens.\n\nANNA\n(softly)\nCome in, and shut the door behind you.\n"


@pytest.mark.parametrize("fps", ["23.976", "25"])
def test_each_beats_sound_is_within_half_a_frame_of_its_cut(write, fps):
    def with_beeps(board):
        board = edits.change(board, [panel.id for panel in board.panels], duration=1.23)
        for start in board.starts[:-1]:
            board = sound_edits.add(board, stored_sound(write.media, "beep", beeps(0.1, [0])), "effects", start)
        return board

    path, rate = write("cut.mp4", change=with_beeps, size=160, fps=fps), float(RATES[fps])
    colours = [np.argmax(frame.getpixel((80, 45))) for frame in watched(path)]
    cuts = [colours.index(colour) / rate for colour in range(3)]
    samples = heard_in(path)
    assert onsets(samples) == pytest.approx(cuts, abs=0.5 / rate + 0.002)
    with av.open(path) as video:
        sound = video.streams.audio[0]
        assert (sound.codec_context.name, sound.channels) == ("aac", 2)
        assert float(sound.duration * sound.time_base) == pytest.approx(len(colours) / rate, abs=0.002)


def test_subtitles_are_the_spoken_words_alone(write):
    def lettered(**options):
        frames = watched(write("cut.mp4", SCRIPT, size=320, **options))
        return [int((np.asarray(frame).min(axis=2) > 120).sum()) for frame in (frames[0], frames[-1])]

    (action, speech), (no_action, words) = lettered(captions=True), lettered(subtitles=True)
    assert (action > no_action == 0, speech > words > 0) == (True, True)
    entry = story_edits.set_text(Board(), SCRIPT).entries[-1]
    both = entry._replace(beat=replace(entry.beat, dialogue=(*entry.beat.dialogue, Speech("BO", "No."))))
    assert [s.text for s in spoken_only(both).beat.dialogue] == ["– Come in, and shut the door behind you.", "– No."]


def test_a_scratch_read_of_earlier_words_is_warned_of(write):
    def reworded(board):
        casting = {"anna": Voice("cori")}
        ((line,),) = sound_scratch.lines(board, casting).values()
        board = sound_scratch.place_lines(board, casting, {line.key: store(write.media, line.key, [tone(1)])})
        return story_edits.set_text(board, SCRIPT.replace("shut", "close"))

    write("cut.mp4", SCRIPT, reworded, size=160)
    assert write.warnings == ["The scratch read does not say the latest words of panel 2; have it read again."]


@pytest.fixture
def scored(tmp_path):
    """The path of a board with music, whose original is gone."""
    (story := tmp_path / "story.fountain").write_text(SCRIPT)
    music, path = write_audio(tmp_path / "Piano.flac", tone(8), "flac"), tmp_path / "film.sbrd"
    assert main(["draft", str(story), "--source", "none", "--audio", str(music), "-o", str(path)]) == 0
    music.unlink()
    return path


def test_the_voices_are_heard_over_the_music(voices, scored, tmp_path, capsys):
    assert main(["export", str(scored), "--voices", "--size", "160", "-o", f"{tmp_path}/cut.mp4", "--json"]) == 0
    action, speech = (panel["duration"] for panel in json.loads(capsys.readouterr().out)["panels"])
    samples = heard_in(tmp_path / "cut.mp4")
    assert (len(samples) / 48_000, level(samples, 0.5, 1.5)) == pytest.approx((action + speech, 0.5), abs=0.05)
    assert 0.17 < level(samples, action + 0.3, action + speech - 0.4) < 0.3  # The ducked music alone is 0.125.


def test_a_bad_audio_file_stops_the_command_before_it_writes(scored, tmp_path, capsys):
    (bad := tmp_path / "bad.mp3").write_bytes(b"ID3" + bytes(500))
    before = scored.read_bytes()
    assert main(["export", str(scored), "--audio", str(bad), "-o", str(scored)]) == 1
    assert ("bad.mp3 is damaged" in capsys.readouterr().err, scored.read_bytes()) == (True, before)


@pytest.mark.parametrize(
    ("has_backup", "status", "words"),
    [(True, 0, "restored the sound “Piano” from the backup."), (False, 3, "no good copy of the sound “Piano”")],
)
def test_a_damaged_sound_is_mended_or_named(scored, tmp_path, capsys, has_backup, status, words):
    board, media = board_file.load(scored)
    if has_backup:
        open_board(scored).saver.close()
    flip(scored, media.get(board.clips[0].sound)[600:640])
    assert main(["export", str(scored), "--size", "160", "-o", f"{tmp_path}/cut.mp4"]) == status
    said = capsys.readouterr().err
    assert (words in said, "picture" in said) == (True, False)
    assert level(heard_in(tmp_path / "cut.mp4"), 0.5, 1.5) == pytest.approx(0.5 * has_backup, abs=0.05)
