"""The face detector's training examples. Its network is tested in with_torch.py."""

import numpy as np
from PIL import Image, ImageDraw

from storyboarder.library.face_detector import STRIDE
from storyboarder.training.faces.crops import Crops, LabelledPicture


def disc(score):
    picture = Image.new("RGB", (300, 200))
    ImageDraw.Draw(picture).ellipse((180, 40, 220, 80), "white")
    return LabelledPicture(picture, np.array([[200, 60, 40, score]], np.float32), 1)


def test_a_label_follows_its_face_through_every_turn_mirror_and_scale():
    checked = 0
    for pixels, targets in zip(*Crops([disc(0.9)], seed=0).batch(40), strict=True):
        grey = pixels.mean(axis=2)
        is_lit = grey > grey.max() / 2
        if (targets[0] == 1).any() and not (is_lit[[0, -1]].any() or is_lit[:, [0, -1]].any()):
            row, column = np.argwhere(targets[0] == 1)[0]
            height = STRIDE * np.exp(targets[3, row, column])
            centre = STRIDE * (np.array([column, row]) + 0.5) + height * targets[1:3, row, column]
            assert np.allclose(centre, np.argwhere(is_lit).mean(axis=0)[::-1] + 0.5, atol=1)
            assert abs(height - 2 * np.sqrt(is_lit.sum() / np.pi)) < 0.1 * height + 2
            checked += 1
    assert checked > 10


def test_a_doubtful_face_counts_neither_as_a_face_nor_as_background():
    _, targets = Crops([disc(0.6), disc(0.9)._replace(weight=1e-9)], seed=0).batch(40)
    doubtful = targets[~targets[:, 0].any(axis=(1, 2))]
    assert (doubtful[:, 4] == 0).any(axis=(1, 2)).sum() > 3
