"""Finds the faces in a picture, with the small network in `models/`."""

import functools
from pathlib import Path

import numpy as np
from PIL import Image

from storyboarder.board.frame import MAX_FACES, Face
from storyboarder.board.framing import FURTHEST
from storyboarder.inference import bundled
from storyboarder.inference.vectors import Vectors
from storyboarder.paths import TRAINED_MODELS

FACE_DETECTOR = "faces.onnx"
STRIDE = 8  # The network describes cells of this many pixels.
# The network knows faces from 9 to 96 pixels high, so it looks at two sizes of a picture. These are their areas.
_AREAS = (300 * 200, 108 * 72)
_LARGE = 80  # A face that is this many pixels high at the first size is left to the second.
_LONGEST = 1024  # pixels
# These two were chosen on the pictures that training leaves out.
_LEAST_SCORE = 0.55
_LEADING_SHARE = 0.8  # The largest face must have this share of the best score, since the crop goes to it.


class FaceDetector:
    """Any thread may use it. Each call runs on one core."""

    def __init__(self, models: Path):
        self._session = bundled.open_model(models / FACE_DETECTOR, threads=1)

    def faces(self, picture: Image.Image) -> tuple[Face, ...]:
        """The largest faces, largest first."""
        found = with_a_sure_leader(self.detect(picture, _LEAST_SCORE))
        largest = found[np.argsort(-found[:, 2], kind="stable")[:MAX_FACES], :3]
        lengths = (largest - [picture.width / 2, picture.height / 2, 0]) / picture.width
        lengths = lengths[np.abs(lengths).max(axis=1) <= FURTHEST]  # A board could not store the rest.
        return tuple(Face(*(round(float(length), 3) for length in face)) for face in lengths)

    def detect(self, picture: Image.Image, least_score: float) -> Vectors:
        """(faces, 4): each face's centre, its height and its score. Lengths are in pixels."""
        pixels, most = picture.width * picture.height, _LONGEST / max(picture.size)
        scales = [min(np.sqrt(area / pixels), most) for area in _AREAS]
        fine, coarse = (self._detect_at(picture, scale, least_score) for scale in scales)
        # At the finer size, a face that is too large is taken for a smaller one within it.
        for x, y, height, _ in coarse[coarse[:, 2] * scales[0] > _LARGE]:
            fine = fine[np.hypot(fine[:, 0] - x, fine[:, 1] - y) > height / 2]
        return suppress_overlaps(np.vstack([fine, coarse]))

    def _detect_at(self, picture: Image.Image, scale: float, least_score: float) -> Vectors:
        width, height = (max(1, round(side * scale)) for side in picture.size)
        resized = picture.resize((width, height), Image.Resampling.BILINEAR, reducing_gap=3).convert("RGB")
        padded = resized.crop((0, 0, width + -width % 16, height + -height % 16))
        logits, across, down, log_heights = self._session.run(None, {"pixels": np.asarray(padded, np.float32)[None]})[
            0
        ][0]
        scores = 0.5 + 0.5 * np.tanh(logits / 2)
        rows, columns = cells = np.nonzero(scores > least_score)
        heights = np.exp(log_heights[cells])
        lengths = np.column_stack(
            [columns + 0.5 + across[cells] * heights, rows + 0.5 + down[cells] * heights, heights]
        )
        return np.column_stack([lengths * STRIDE / scale, scores[cells]]).astype(np.float32)


def with_a_sure_leader(found: Vectors) -> Vectors:
    """Of rows as `FaceDetector.detect` gives them, drops the doubtful ones that are larger than every sure one."""
    heights, scores = found[:, 2], found[:, 3]
    is_sure = scores >= _LEADING_SHARE * scores.max(initial=0)
    return np.asarray(found[heights <= heights[is_sure].max(initial=0)])


def suppress_overlaps(found: Vectors) -> Vectors:
    """Of rows as `FaceDetector.detect` gives them, keeps each that no better one overlaps. The best comes first."""
    found, kept = found[np.argsort(-found[:, 3], kind="stable")], []
    while len(found):
        best = found[0]
        kept.append(best)
        found = found[np.hypot(*(found[:, :2] - best[:2]).T) > 0.45 * np.maximum(found[:, 2], best[2])]
    return np.array(kept, np.float32).reshape(-1, 4)


@functools.cache
def bundled_detector() -> FaceDetector:
    return FaceDetector(TRAINED_MODELS)
