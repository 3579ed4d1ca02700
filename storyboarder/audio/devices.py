"""Opens the system's default speakers and microphone, through miniaudio."""

import os
from contextlib import closing
from typing import Any

import miniaudio

from storyboarder.audio.samples import RATE
from storyboarder.errors import StoryboarderError

# Left to itself, miniaudio falls back on a device that plays to nobody. PipeWire answers as PulseAudio.
BACKENDS = [miniaudio.Backend[name] for name in ("WASAPI", "DSOUND", "COREAUDIO", "PULSEAUDIO")]
if os.path.isdir("/dev/snd"):  # With no card, ALSA prints a page of errors.
    BACKENDS.append(miniaudio.Backend.ALSA)
# A device asks for this many seconds at a time, while it still holds about as many. Its request waits for Python's
# lock, so a shorter period would crackle whenever the window paints.
PERIOD = 0.08

_FLOAT = miniaudio.SampleFormat.FLOAT32


def open_speakers() -> Any:
    try:
        return miniaudio.PlaybackDevice(_FLOAT, 2, **_settings())
    except miniaudio.MiniaudioError as error:
        raise StoryboarderError("There is no sound device, so playback is silent. Exports have the sound.") from error


def open_microphone() -> Any:
    try:
        return miniaudio.CaptureDevice(_FLOAT, 1, **_settings())
    except miniaudio.MiniaudioError as error:
        raise StoryboarderError("There is no microphone; connect one, or import a recording.") from error


def describe_speakers() -> str:
    try:
        with closing(open_speakers()) as speakers:
            return f"through {speakers.backend}"
    except StoryboarderError:
        return "no device, so playback is silent; exports have the sound"


def _settings() -> dict[str, Any]:
    return {
        "sample_rate": RATE,
        "buffersize_msec": round(1000 * PERIOD),
        "callback_periods": 2,
        "backends": BACKENDS,
        "app_name": "Storyboarder",
    }
