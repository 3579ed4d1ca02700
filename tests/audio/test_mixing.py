import numpy as np
import pytest

from sounds import beeps, heard_in, level, onsets, stored_sound, tone
from storyboarder.audio.mixing import mix
from storyboarder.audio.peaks import known_peaks, peaks
from storyboarder.audio.samples import RATE
from storyboarder.audio.stored import read
from storyboarder.audio.writing import write_samples
from storyboarder.board import edits, sound_edits, story_edits
from storyboarder.board.model import Board
from storyboarder.board.sound import Sound
from storyboarder.storage.media import MediaStore


@pytest.fixture
def media():
    return MediaStore()


@pytest.fixture
def board():
    """Three panels of four seconds."""
    board = story_edits.set_text(Board(), "A dog runs. A cat hides. A bird sings.")
    return edits.change(board, [panel.id for panel in board.panels], duration=4)


def mixed(board, media, start=0, **options):
    return np.concatenate(list(mix(board, media, start, **options)))


@pytest.mark.parametrize("start", [0, 0.3, 1.234, 2.6, 5.777, 9.9])
def test_the_mix_is_in_time_from_any_start(board, media, start):
    board = sound_edits.add(board, stored_sound(media, "beeps", beeps(11, range(11))), "music", 0.5)
    samples = mixed(board, media, start)
    assert samples.shape == (round((12 - start) * RATE), 2)
    assert onsets(samples) == pytest.approx([t + 0.5 - start for t in range(11) if t + 0.5 > start], abs=0.001)


def test_trims_fades_and_levels_are_heard(board, media):
    board = sound_edits.add(board, stored_sound(media, "tone", tone(10)), "effects", 1)
    clip = board.clips[0].id
    board = sound_edits.level(sound_edits.fade(sound_edits.trim(board, clip, 2, 8), clip, 2, 1), clip, -6.02)
    samples = mixed(board, media)
    heard = [level(samples, time - 0.05, time + 0.05) for time in (1.9, 3, 5, 7.5, 8.1)]
    assert heard == pytest.approx([0, 0.125, 0.25, 0.125, 0], abs=0.01)


def test_music_ducks_under_dialogue_and_fades_with_the_board(board, media):
    board = sound_edits.add(board, stored_sound(media, "music", tone(14)), "music")
    board = sound_edits.add(board, stored_sound(media, "line", tone(2, level=0)), "dialogue", 4)
    samples = mixed(board, media)
    heard = [level(samples, time - 0.05, time + 0.05) for time in (3, 5, 8, 11.75)]
    assert heard == pytest.approx([0.5, 0.125, 0.5, 0.25], abs=0.02)
    assert level(mixed(board, media, 6.3), 0, 0.1) == pytest.approx(level(samples, 6.3, 6.4), abs=0.01)
    steady = sound_edits.switch(board, board.clips[0].id, ducks=False)
    assert level(mixed(steady, media, 5, end=6), 0, 1) == pytest.approx(0.5, abs=0.02)


def test_a_loud_sum_stays_within_full_scale(board, media):
    sound = stored_sound(media, "tone", tone(1, level=0.8))
    board = sound_edits.add(sound_edits.add(board, sound, "effects"), sound, "effects")
    assert 0.95 < np.abs(mixed(board, media, end=1)).max() <= 1


@pytest.mark.parametrize("data", [None, b"", b"OggS not really", b"#EXTM3U\n"])
def test_a_lost_sound_is_named_and_the_rest_plays(board, media, data):
    if data is not None:
        media.add("sound-gone", data, "audio/ogg")
    board = sound_edits.add(board, Sound("sound-gone", "Door", 2), "effects")
    board = sound_edits.add(board, stored_sound(media, "beep", beeps(2, [1])), "effects")
    warnings = []
    assert onsets(mixed(board, media, warn=warnings.append)) == pytest.approx([1], abs=0.001)
    assert ["“Door”" in warning for warning in warnings] == [True]


def test_a_sound_plays_while_the_store_is_written(board, media):
    board = sound_edits.add(board, stored_sound(media, "beeps", beeps(11, range(11))), "music")
    blocks = []
    for number, block in enumerate(mix(board, media)):
        media.add(f"picture-{number}", bytes(50_000))
        blocks.append(block)
    assert onsets(np.concatenate(blocks)) == pytest.approx(range(11), abs=0.001)


def test_peaks_outline_the_sound_and_are_kept(media):
    key = stored_sound(media, "outlined", beeps(2, [1.5])).key
    found = peaks(media, key)
    assert (len(found), np.flatnonzero(found > 0.3).tolist()) == (200, [150, 151, 152, 153, 154])
    assert known_peaks(key) is found
    assert not len(peaks(media, "sound-gone"))


def test_a_sound_is_written_whole(media, tmp_path):
    write_samples(read(media, stored_sound(media, "beep", beeps(2, [1])).key), tmp_path / "one.wav")
    samples = heard_in(tmp_path / "one.wav")
    assert [*onsets(samples), len(samples) / RATE] == pytest.approx([1, 2], abs=0.002)
