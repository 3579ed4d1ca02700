"""Labels pictures with YuNet (Wu, Peng and Yu, 2023), which the app cannot fetch for itself."""

from pathlib import Path

import numpy as np
from PIL import Image

from storyboarder.inference import bundled
from storyboarder.inference.vectors import Vectors
from storyboarder.library.face_detector import suppress_overlaps

_STRIDES = (8, 16, 32)
_SIDES = (512, 160)  # It misses faces that are too small or too large, so it looks at two sizes of the picture.
_LEAST_SCORE = 0.45


class Teacher:
    """Runs a YuNet ONNX file that takes pictures of any size."""

    def __init__(self, model: Path):
        self._session = bundled.open_model(model, threads=1)

    def faces(self, picture: Image.Image) -> Vectors:
        """(faces, 4): each face's centre, its height and its score. Lengths are in pixels."""
        return suppress_overlaps(np.vstack([self._faces_at(picture, side / max(picture.size)) for side in _SIDES]))

    def _faces_at(self, picture: Image.Image, scale: float) -> Vectors:
        width, height = (max(1, round(side * scale)) for side in picture.size)
        padded = picture.resize((width, height)).crop((0, 0, width + -width % 32, height + -height % 32))
        blue_first = np.asarray(padded, np.float32)[..., ::-1].transpose(2, 0, 1)
        names = [f"{kind}_{stride}" for stride in _STRIDES for kind in ("cls", "obj", "bbox")]
        outputs = dict(zip(names, self._session.run(names, {"input": blue_first[None]}), strict=True))
        found = []
        for stride in _STRIDES:
            scores = np.sqrt(outputs[f"cls_{stride}"] * outputs[f"obj_{stride}"]).ravel()
            cells = np.flatnonzero(scores > _LEAST_SCORE)
            rows, columns = np.divmod(cells, padded.width // stride)
            across, down, _, log_height = outputs[f"bbox_{stride}"][0, cells].T
            lengths = np.column_stack([columns + across, rows + down, np.exp(log_height)]) * stride / scale
            found.append(np.column_stack([lengths, scores[cells]]))
        return np.vstack(found).astype(np.float32)
