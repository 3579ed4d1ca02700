"""Tests that import torchvision. test_training.py runs them where it is installed."""

from urllib.error import URLError

import numpy as np
import pytest
import torch
from torchvision import models

import pictures
from storyboarder.errors import StoryboarderError
from storyboarder.inference.devices import cpu_session
from storyboarder.progress import silent
from storyboarder.training.cnsi.cnn import load_cnn

PIXELS = np.asarray(pictures.shape("red-circle").resize((224, 224)), np.float32)[None]


@pytest.fixture
def no_vgg(monkeypatch):
    def refuse(weights):
        raise URLError("no route")

    monkeypatch.setattr(models, "vgg16", refuse)


def test_vgg_16_gives_its_second_dense_layer_and_its_classes(monkeypatch):
    whole = models.vgg16().eval()  # with random weights: the real ones are half a gigabyte
    with torch.no_grad():
        levels = torch.from_numpy(PIXELS).permute(0, 3, 1, 2) / 255
        scores = whole(models.VGG16_Weights.DEFAULT.transforms(resize_size=224)(levels))
    monkeypatch.setattr(models, "vgg16", lambda weights: whole)
    outputs = load_cnn(None, silent, print).run(PIXELS)
    assert outputs.shape == (1, 4096 + 1000)
    np.testing.assert_allclose(outputs[:, 4096:], scores, atol=1e-5)


def test_resnet_50_stands_in_and_is_exported(no_vgg, tmp_path):
    said = []
    cnn = load_cnn(None, silent, said.append)
    assert (cnn.name, len(cnn.classes)) == ("resnet50", 1000)
    assert said[0].endswith("using ResNet-50.")
    cnn.export(tmp_path / "cnn.onnx")
    batch = np.concatenate([PIXELS, 255 - PIXELS])
    exported = cpu_session(tmp_path / "cnn.onnx").run(None, {"pixels": batch})[0]
    np.testing.assert_allclose(exported, cnn.run(batch), atol=1e-3)


def test_a_cnn_that_was_asked_for_is_not_swapped(no_vgg):
    with pytest.raises(StoryboarderError, match=r"Cannot download VGG-16 .* use --cnn resnet50"):
        load_cnn("vgg16", silent, print)
