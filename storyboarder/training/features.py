"""SigLIP vectors of training and evaluation data, cached so that a stopped run carries on."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from storyboarder.errors import StoryboarderError
from storyboarder.files import sha256
from storyboarder.inference.checkpoint import BASE, Checkpoint
from storyboarder.inference.siglip import PictureTower, TextTower
from storyboarder.inference.vectors import Vectors
from storyboarder.library.decode import UnreadablePicture, decode_for_encoder
from storyboarder.progress import Progress, Report
from storyboarder.training.cache import VectorCache


class Features:
    """Encodes texts and pictures with SigLIP, loading a tower only when the cache lacks something."""

    def __init__(self, report: Report, model: Checkpoint = BASE):
        self._report, self._model = report, model
        self._cache = VectorCache(model.revision[:8])

    @functools.cached_property
    def _text_tower(self) -> TextTower:
        return TextTower(self._report, model=self._model)

    @functools.cached_property
    def _picture_tower(self) -> PictureTower:
        return PictureTower(self._report, model=self._model)

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Unit vectors (texts, width), as `TextTower.encode` gives them."""
        keys = [f"text:{text}" for text in texts]
        return self._cached("Encoding texts", keys, lambda i: self._text_tower.encode([texts[i]])[0])

    def pictures(self, paths: Sequence[Path]) -> Vectors:
        """The vectors that the library would hold for these files."""

        def encode(i: int) -> Vectors:
            try:
                return self._picture_tower.encode(decode_for_encoder(paths[i], side=self._model.picture_size))
            except UnreadablePicture as error:
                raise StoryboarderError(f"Cannot read {paths[i]} ({error}); replace or remove it.") from error

        return self._cached("Encoding pictures", [f"picture:{sha256(path)}" for path in paths], encode)

    def _cached(self, task: str, keys: Sequence[str], encode: Callable[[int], Vectors]) -> Vectors:
        vectors = np.empty((len(keys), self._model.width), np.float32)
        for i, key in enumerate(keys):
            if (cached := self._cache.get(key)) is not None:
                vectors[i] = cached
                continue
            vectors[i] = encode(i)
            self._cache.put(key, vectors[i])
            if len(keys) > 100:
                self._report(Progress(task, i + 1, len(keys)))
        return vectors
