"""Sounds for tests, and ways to measure them."""

import av
import numpy as np

from storyboarder.audio.samples import RATE
from storyboarder.audio.stored import store
from storyboarder.board.sound import Sound


def tone(seconds, pitch=440, level=0.5, rate=RATE):
    return (level * np.sin(2 * np.pi * pitch * np.arange(round(seconds * rate)) / rate)).astype(np.float32)[:, None]


def beeps(seconds, times, rate=RATE):
    """Silence, with a twentieth of a second of tone at each of `times`."""
    samples, beep = np.zeros((round(seconds * rate), 1), np.float32), tone(0.05, 2000, rate=rate)
    for time in times:
        samples[round(time * rate) :][: len(beep)] = beep
    return samples


def onsets(samples, threshold=0.1):
    """The seconds at which each beep starts."""
    loud = np.flatnonzero(np.abs(samples[:, 0]) > threshold)
    return (loud[np.diff(loud, prepend=-RATE) > RATE // 20] / RATE).tolist()


def level(samples, start, end):
    """The height of a tone between two times."""
    return float(np.sqrt(2 * np.mean(samples[round(start * RATE) : round(end * RATE), 0] ** 2)))


def stored_sound(media, name, samples):
    return Sound(f"sound-{name}", name, store(media, f"sound-{name}", [samples]))


def write_audio(path, samples, codec, rate=RATE, layout=None, format=None, options=None):
    layout = layout or ("mono", "stereo")[samples.shape[1] - 1]
    with av.open(str(path), "w", format, options=options) as container:
        stream = container.add_stream(codec, rate, layout=layout)
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples).reshape(1, -1), "flt", layout)
        frame.sample_rate, frame.pts = rate, 0
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def heard_in(path):
    """A file's sound as a player would time it, (samples, channels). It must be at 48 kHz."""
    with av.open(str(path)) as container:
        resampler = av.AudioResampler("fltp")
        frames = [part for frame in container.decode(audio=0) for part in resampler.resample(frame)]
    assert (frames[0].sample_rate, frames[0].time) == (RATE, 0)
    return np.concatenate([frame.to_ndarray().T for frame in frames])
