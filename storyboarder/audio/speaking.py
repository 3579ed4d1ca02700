"""Speaks a line with Piper, a VITS model that runs on the CPU. The same line always gives the same sound."""

import functools
import json
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import av
import numpy as np
import onnx
from numpy.typing import NDArray
from onnx.helper import make_node
from onnx.numpy_helper import from_array

from storyboarder.audio.pronunciation import as_said
from storyboarder.audio.samples import RATE, Samples, audible_span, levelling_gain
from storyboarder.board.voice import Line
from storyboarder.errors import StoryboarderError, reason
from storyboarder.inference import voice_files
from storyboarder.inference.devices import cpu_session
from storyboarder.progress import Report

if TYPE_CHECKING:
    from piper import PiperVoice

_MOST_PHONEMES = 400  # In one breath. The model's memory grows with the square of this.
_BETWEEN_SENTENCES = 0.25  # In seconds.
_RHYTHM_NOISE = 0.4  # How much the phonemes' lengths vary. At Piper's usual 0.8, more words are slurred.
_NOISE_SIZE = 100_003


def speak(line: Line, report: Report) -> Iterator[Samples]:
    """In mono, a sentence at a time. The voice is downloaded if need be."""
    piper = _load(*voice_files.fetch(line.voice.reader, report))
    from piper import SynthesisConfig

    # Playing it faster raises its pitch, so it is spoken that much slower.
    speed = 2 ** (line.voice.pitch / 12)
    settings = SynthesisConfig(length_scale=speed / line.voice.pace, noise_w_scale=_RHYTHM_NOISE)
    sentences = ("".join(sentence) for sentence in piper.phonemize(as_said(line.text)))
    breaths = [breath for sentence in sentences for breath in textwrap.wrap(sentence, _MOST_PHONEMES)]
    for number, phonemes in enumerate(breaths):
        if number:
            yield np.zeros((round(_BETWEEN_SENTENCES * RATE), 1), np.float32)
        spoken = np.asarray(piper.phoneme_ids_to_audio(piper.phonemes_to_ids(list(phonemes)), settings), np.float32)
        samples = _resampled(spoken, round(piper.config.sample_rate * speed))
        samples = samples[audible_span(samples)]
        yield samples * np.float32(levelling_gain(samples))
    if not breaths:  # Every line has a sound, so that it counts as spoken.
        yield np.zeros((RATE // 10, 1), np.float32)


def _resampled(samples: NDArray[np.float32], rate: int) -> Samples:
    frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), "flt", "mono")
    frame.sample_rate, resampler = rate, av.AudioResampler("flt", "mono", RATE)
    parts = [*resampler.resample(frame), *resampler.resample(None)]
    return np.concatenate([part.to_ndarray().T for part in parts], dtype=np.float32)


@functools.cache
def _load(model: Path, settings: Path) -> "PiperVoice":
    try:
        from piper import PiperConfig, PiperVoice
    except ImportError as error:
        raise StoryboarderError(
            f"The voices do not run on this system ({reason(error)}); record the lines, or import them."
        ) from error
    return PiperVoice(cpu_session(_with_fixed_noise(model)), PiperConfig.from_dict(json.loads(settings.read_bytes())))


def _with_fixed_noise(path: Path) -> bytes:
    """The model with a table of noise in place of its random numbers, which cannot be seeded for each run."""
    model = onnx.load(path)
    noise = np.random.default_rng(0).standard_normal(_NOISE_SIZE, np.float32)
    constants = {"noise": noise, "noise/size": _NOISE_SIZE, "noise/start": 0, "noise/step": 1}
    model.graph.initializer.extend(
        from_array(np.asarray(value, np.float32 if name == "noise" else np.int64), name)
        for name, value in constants.items()
    )
    nodes = []
    for node in model.graph.node:
        if node.op_type != "RandomNormalLike":
            nodes.append(node)
            continue
        like, out = node.input[0], node.output[0]
        nodes += [
            make_node("Size", [like], [f"{out}/size"]),
            make_node("Shape", [like], [f"{out}/shape"]),
            make_node("Range", ["noise/start", f"{out}/size", "noise/step"], [f"{out}/range"]),
            make_node("Mod", [f"{out}/range", "noise/size"], [f"{out}/indices"]),
            make_node("Gather", ["noise", f"{out}/indices"], [f"{out}/flat"]),
            make_node("Reshape", [f"{out}/flat", f"{out}/shape"], [out]),
        ]
    del model.graph.node[:]
    model.graph.node.extend(nodes)
    return bytes(model.SerializeToString())
