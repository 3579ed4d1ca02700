"""StoryGAN on a GPU. The "GPU" is the CPU under another name, as in inference/test_devices.py; the trial is real."""

import lzma
from pathlib import Path

import numpy as np
import pytest

from storyboarder.errors import StoryboarderError
from storyboarder.inference import devices
from storyboarder.inference.device_trial import samples_for
from storyboarder.inference.devices import Device
from storyboarder.sources.storygan.model import StoryGan


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "mine.onnx"
    path.write_bytes(lzma.decompress((Path(__file__).parents[1] / "fixtures/format-2/own.onnx.xz").read_bytes()))
    return path


def choose(key, monkeypatch):
    monkeypatch.setattr(devices, "GPUS", (Device(key, "CPUExecutionProvider"),))
    monkeypatch.setenv("STORYBOARDER_DEVICE", key)


def frames_of(model):
    sentences = np.full((1, model.length, model.width), 0.03, np.float32)
    return model.paint(sentences, model.noise(1, np.random.default_rng(0)), [0, 4]).frames


def test_it_paints_on_the_gpu_and_finishes_on_the_cpu_if_that_fails(path, monkeypatch):
    choose("directml", monkeypatch)
    trials = []
    model = StoryGan(path, trials.append)
    frames = frames_of(model)
    assert (str(model.runner.device), len(trials)) == ("DirectML", 1)

    def out_of_memory(*_):
        raise RuntimeError("out of memory")

    monkeypatch.setattr(model.runner.session, "run", out_of_memory)
    path.unlink()  # The fallback must not read the file again, since training may have replaced it.
    assert np.array_equal(frames_of(model), frames)
    assert str(model.runner.device) == "CPU (DirectML failed: out of memory)"


def test_the_trial_s_samples_suit_a_model_of_the_cartoon():
    runner = StoryGan().runner
    one, other = (runner.run_named({**sample, "wanted": np.arange(1)})[0] for sample in samples_for(runner.session))
    assert not np.array_equal(one, other)


def test_coreml_is_not_tried(path, monkeypatch):
    choose("coreml", monkeypatch)
    trials = []
    assert (str(StoryGan(path, trials.append).runner.device), trials) == ("CPU (CoreML cannot run it)", [])


def test_a_mistyped_device_is_not_blamed_on_the_model(path, monkeypatch):
    monkeypatch.setenv("STORYBOARDER_DEVICE", "gpu")
    with pytest.raises(StoryboarderError, match=r"^STORYBOARDER_DEVICE is 'gpu'"):
        StoryGan(path)
