"""Draws the detector's training examples: small crops of labelled pictures, in every kind of light."""

import io
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter, ImageOps

from storyboarder.inference.vectors import Vectors
from storyboarder.library.face_detector import STRIDE

SURE = 0.73  # The teacher's faces with lower scores count neither as faces nor as background.
_SIDE = 128  # Of a crop, in pixels.
_SMALLEST, _LARGEST = 9, 96  # The heights of the faces that are learned, in pixels.
_LEAST_SCALE, _MOST_SCALE = 0.3, 2.5
_ON_A_FACE = 0.7  # This share of the crops is taken round a face.


class LabelledPicture(NamedTuple):
    """A training picture, with what the teacher found in it."""

    picture: Image.Image
    faces: Vectors  # As `Teacher.faces` gives them.
    weight: float  # How often it is drawn, beside other pictures.

    @property
    def sure_faces(self) -> Vectors:
        return np.asarray(self.faces[self.faces[:, 3] >= SURE])


class Crops:
    """An endless supply of batches."""

    def __init__(self, pictures: Sequence[LabelledPicture], seed: int):
        self._pictures, self._rng = pictures, np.random.default_rng(seed)
        self._faceless = [one.picture for one in pictures if not len(one.faces)]
        weights = np.array([one.weight for one in pictures])
        by_faces = weights * np.sqrt([len(one.sure_faces) for one in pictures])
        self._any_shares, self._face_shares = weights / weights.sum(), by_faces / by_faces.sum()

    def batch(self, size: int) -> tuple[Vectors, Vectors]:
        """(size, 128, 128, 3) pixels, and (size, 5, 16, 16) of what `_targets` gives."""
        crops = [self._crop() for _ in range(size)]
        pixels = np.array([np.asarray(self._degraded(picture)) for picture, _ in crops], np.float32)
        return pixels, np.array([_targets(faces) for _, faces in crops], np.float32)

    def _crop(self) -> tuple[Image.Image, Vectors]:
        rng = self._rng
        is_on_a_face = rng.random() < _ON_A_FACE
        one = self._pictures[rng.choice(len(self._pictures), p=self._face_shares if is_on_a_face else self._any_shares)]
        if is_on_a_face:
            face = rng.choice(one.sure_faces)
            least, most = np.clip(np.array([_SMALLEST, _LARGEST]) / face[2], _LEAST_SCALE, _MOST_SCALE)
            scale, centre, reach = np.exp(rng.uniform(np.log(least), np.log(most))), face[:2], 0.4
        else:
            scale, centre, reach = rng.uniform(0.3, 1.4), rng.uniform(0.2, 0.8, 2) * one.picture.size, 0.1

        # The resize does the shrinking, since an affine transform would alias.
        stretch = np.exp(rng.uniform(-0.15, 0.15))
        size = np.maximum(1, np.round(np.array(one.picture.size) * min(1, scale))).astype(int)
        resized = one.picture.resize(tuple(size), Image.Resampling.BILINEAR)
        angle, mirror = rng.normal(0, 0.2), rng.choice([-1, 1])
        turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
        forward = turn * [mirror * scale * stretch, scale]
        shift = _SIDE * (0.5 + rng.uniform(-reach, reach, 2)) - forward @ centre
        back = (size / one.picture.size)[:, None] * np.linalg.inv(forward)
        matrix = np.column_stack([back, -back @ shift]).ravel().tolist()
        moved = resized.convert("RGBA").transform(
            (_SIDE, _SIDE), Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR
        )
        crop = self._backdrop()
        crop.paste(moved, mask=moved)
        return crop, np.column_stack([one.faces[:, :2] @ forward.T + shift, one.faces[:, 2:] * [scale, 1]])

    def _backdrop(self) -> Image.Image:
        if self._faceless and self._rng.random() < 0.7:
            return self._faceless[self._rng.integers(len(self._faceless))].resize((_SIDE, _SIDE), reducing_gap=1)
        return Image.new("RGB", (_SIDE, _SIDE))

    def _degraded(self, crop: Image.Image) -> Image.Image:
        """Colour and brightness must not be what gives a face away: skin is of every shade, and film is often dark."""
        rng = self._rng
        crop = ImageEnhance.Color(crop).enhance(rng.uniform(0.5, 1.4))
        if rng.random() < 0.25:
            crop = ImageOps.grayscale(crop).convert("RGB")
        gamma, gains = np.exp(rng.normal(0.1, 0.35)), rng.uniform(0.5, 1.15) * np.exp(rng.normal(0, 0.08, (3, 1)))
        crop = crop.point(np.clip(255 * gains * np.linspace(0, 1, 256) ** gamma, 0, 255).astype(int).ravel().tolist())
        if rng.random() < 0.15:
            crop = crop.filter(ImageFilter.GaussianBlur(rng.uniform(0.4, 1.1)))
        if rng.random() < 0.3:
            crop.save(jpeg := io.BytesIO(), "JPEG", quality=int(rng.integers(50, 90)))
            crop = Image.open(jpeg)
        return crop


def _targets(faces: Vectors) -> Vectors:
    """For each cell: how near it is to a face's centre, that face as the network gives it, and whether it counts."""
    centres = (np.arange(_SIDE // STRIDE) + 0.5) * STRIDE
    targets = np.zeros((5, len(centres), len(centres)), np.float32)
    nearness, boxes, counts = targets[0], targets[1:4], targets[4]
    counts[:] = 1
    for x, y, height, score in faces:
        across, down = np.meshgrid(x - centres, y - centres)
        distance = np.hypot(across, down)
        is_learned = _SMALLEST <= height <= _LARGEST and min(x, y) >= 0 and max(x, y) < _SIDE
        if score < SURE or not is_learned:
            counts[distance < max(STRIDE, 0.4 * height)] = 0
            continue
        bell = np.exp(-0.5 * (distance**2 - distance.min() ** 2) / max(0.5 * STRIDE, 0.15 * height) ** 2)
        is_nearer = bell > nearness
        box = np.stack([across / height, down / height, np.full_like(down, np.log(height / STRIDE))])
        nearness[is_nearer], boxes[:, is_nearer] = bell[is_nearer], box[:, is_nearer]
    return targets
