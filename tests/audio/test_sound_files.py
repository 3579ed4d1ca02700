"""Audio files as people really have them are read in time, and bad ones are refused by name."""

import struct

import numpy as np
import pytest

from sounds import beeps, level, onsets, tone, write_audio
from storyboarder.audio import reading, stored
from storyboarder.audio.reading import read_sound
from storyboarder.errors import StoryboarderError
from storyboarder.storage.media import MediaStore

CODECS = {".wav": "pcm_s16le", ".mp3": "libmp3lame", ".m4a": "aac", ".flac": "flac"}


def read(path):
    sound = read_sound(path, media := MediaStore())
    return sound, np.concatenate(list(stored.read(media, sound.key)))


def refusal(path):
    with pytest.raises(StoryboarderError, match=path.name) as caught:
        read_sound(path, media := MediaStore())
    assert media.count == 0
    return str(caught.value)


@pytest.mark.parametrize(
    ("name", "codec", "rate", "layout", "channels"),
    [
        ("Take 1.WAV", "pcm_s16le", 44_100, "stereo", 2),
        ("雨.wav", "pcm_s24le", 96_000, "mono", 1),
        ("phone.wav", "pcm_u8", 8_000, "mono", 1),
        ("surround.wav", "pcm_f32le", 48_000, "5.1", 6),
        ("bed.mp3", "libmp3lame", 44_100, "stereo", 2),
        ("memo.m4a", "aac", 44_100, "mono", 1),
        ("lossless.m4a", "alac", 44_100, "stereo", 2),
        ("bed.flac", "flac", 22_050, "stereo", 2),
        ("cue.aiff", "pcm_s16be", 48_000, "stereo", 2),
    ],
)
def test_each_format_is_read_in_time(tmp_path, name, codec, rate, layout, channels):
    written = beeps(2, [0.5, 1.5], rate).repeat(channels, axis=1)
    sound, samples = read(write_audio(tmp_path / name, written, codec, rate, layout))
    assert (sound.name, sound.length) == (name.partition(".")[0], pytest.approx(2, abs=0.03))
    assert (samples.shape[1], onsets(samples)) == (min(channels, 2), pytest.approx([0.5, 1.5], abs=0.003))
    assert level(samples, 0.51, 0.54) == pytest.approx(0.5, abs=0.07)


@pytest.mark.parametrize("ending", CODECS)
def test_a_file_is_known_by_its_content(tmp_path, ending):
    path = write_audio(tmp_path / f"true{ending}", tone(1), CODECS[ending])
    misnamed = path.rename(tmp_path / ("named.wav" if ending == ".mp3" else "named.mp3"))
    assert read(misnamed)[0].length == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize("tag", [b"TAG" + bytes(125), b"APETAGEX" + bytes(range(256)) * 8], ids=["ID3", "APE"])
def test_a_tag_after_an_mp3_is_no_damage(tmp_path, tag):
    path = write_audio(tmp_path / "song.mp3", tone(2), "libmp3lame")
    path.write_bytes(path.read_bytes() + tag)
    assert read(path)[0].length == pytest.approx(2, abs=0.06)


def test_a_wav_that_was_written_as_a_stream_is_read(tmp_path):
    data = bytearray((path := write_audio(tmp_path / "piped.wav", tone(1), "pcm_s16le")).read_bytes())
    for size in (4, data.index(b"data") + 4):
        struct.pack_into("<I", data, size, 0xFFFF_FFFF)
    path.write_bytes(data)
    assert read(path)[0].length == pytest.approx(1, abs=0.001)


@pytest.mark.parametrize("ending", CODECS)
@pytest.mark.parametrize("kept", [0, 0.001, 0.6])
def test_a_file_that_was_cut_short_is_refused(tmp_path, ending, kept):
    noise = np.random.default_rng(0).uniform(-0.3, 0.3, (96_000, 1)).astype(np.float32)
    data = (path := write_audio(tmp_path / f"cut{ending}", noise, CODECS[ending])).read_bytes()
    path.write_bytes(data[: round(kept * len(data))])
    assert "damaged" in refusal(path)


@pytest.mark.parametrize("ending", [".mp3", ".m4a", ".flac"])
def test_a_hole_in_a_file_is_refused(tmp_path, ending):
    noise = np.random.default_rng(0).uniform(-0.3, 0.3, (192_000, 1)).astype(np.float32)
    data = bytearray((path := write_audio(tmp_path / f"holed{ending}", noise, CODECS[ending])).read_bytes())
    data[len(data) // 3 : len(data) // 3 + 4096] = bytes(4096)
    path.write_bytes(data)
    assert "damaged" in refusal(path)


def test_what_is_not_audio_is_refused(tmp_path):
    write_audio(tmp_path / "other.wav", tone(1), "pcm_s16le")
    (playlist := tmp_path / "list.mp3").write_text("ffconcat version 1.0\nfile other.wav\n")
    assert "not WAV, MP3, M4A or FLAC" in refusal(playlist)
    assert "not a file" in refusal(tmp_path / "missing.wav")
    assert "not a file" in refusal(tmp_path)


def test_an_oversized_file_is_refused(tmp_path, monkeypatch):
    with (large := tmp_path / "large.wav").open("wb") as file:
        file.truncate(reading.MAX_BYTES + 1)
    assert "over 2 GB" in refusal(large)
    monkeypatch.setattr(reading, "MAX_SECONDS", 2)
    assert "minutes long" in refusal(write_audio(tmp_path / "long.flac", tone(3), "flac"))
    unstated = write_audio(tmp_path / "long.mp3", tone(3), "libmp3lame", options={"write_xing": "0"})
    assert "minutes long" in refusal(unstated)
