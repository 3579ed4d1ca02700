"""The user's choice of device. The window imports this module, so it loads no model library."""

import os
from contextlib import suppress

from storyboarder.errors import StoryboarderError
from storyboarder.files import replacing
from storyboarder.paths import home

VARIABLE = "STORYBOARDER_DEVICE"
AUTOMATIC = "auto"
NAMES = {AUTOMATIC: "Automatic", "cpu": "CPU", "cuda": "CUDA", "directml": "DirectML", "coreml": "CoreML"}
_SETTING_FILE = "device.txt"
TRIALS_FILE = "device-trials.json"
_MAX_STREAMS = 8  # Each stream of indexing has a decoder process.


def chosen() -> str:
    """A key of `NAMES`. The environment variable comes before the setting."""
    if value := os.environ.get(VARIABLE, "").strip():
        if value.lower() not in NAMES:
            raise StoryboarderError(f"{VARIABLE} is {value!r}; set it to one of {', '.join(NAMES)}, or unset it.")
        return value.lower()
    with suppress(OSError, ValueError):
        if (stored := (home() / _SETTING_FILE).read_text().strip()) in NAMES:
            return stored
    return AUTOMATIC


def choose(key: str) -> None:
    """Store the setting, and give every GPU a new trial."""
    with replacing(home() / _SETTING_FILE) as temporary:
        temporary.write_text(key)
    forget_trials()


def streams_and_threads() -> tuple[int, int]:
    """How many pictures to encode at once, and how many threads each gets, so that every core is used."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    streams = min(cores, _MAX_STREAMS)
    return streams, cores // streams


def forget_trials() -> None:
    with suppress(OSError):
        (home() / TRIALS_FILE).unlink()
