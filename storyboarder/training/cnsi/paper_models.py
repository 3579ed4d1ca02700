"""The paper's trained networks, on ONNX Runtime alone."""

import functools
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import onnxruntime as ort

from storyboarder.errors import StoryboarderError
from storyboarder.inference.devices import cpu_session
from storyboarder.inference.runner import ModelRunner
from storyboarder.inference.vectors import Vectors
from storyboarder.progress import Report
from storyboarder.training.cnsi.cnn_outputs import cnn_outputs
from storyboarder.training.cnsi.manifest import (
    CNN_MODEL,
    PICTURE_MODEL,
    SENTENCE_MODEL,
    SIGLIP,
    STORY_MODELS,
    read_manifest,
)
from storyboarder.training.cnsi.vocabulary import Vocabulary
from storyboarder.training.features import Features


class PaperModels:
    """Runs the models that `train cnsi --paper` wrote to a folder."""

    def __init__(self, folder: Path):
        self.manifest = read_manifest(folder)
        self._folder = folder
        self._vocabulary = Vocabulary(self.manifest.words)
        self._sentence = cpu_session(folder / SENTENCE_MODEL)
        self._picture = cpu_session(folder / PICTURE_MODEL)
        self._stories = {name: cpu_session(folder / file) for name, file in STORY_MODELS.items()}

    @functools.cached_property
    def _cnn(self) -> ModelRunner:
        return ModelRunner(self.manifest.cnn, lambda device: self._folder / CNN_MODEL)

    def _run_cnn(self, pixels: Vectors) -> Vectors:
        return np.stack([self._cnn.run(picture) for picture in pixels])

    def run_cnn(self, pictures: Mapping[str, Path], report: Report) -> tuple[Vectors, Vectors]:
        """The CNN's (pictures, features) and (pictures, classes), for files by digest."""
        outputs = cnn_outputs(self.manifest.cnn, self._run_cnn, pictures, report)
        if unread := next((path for digest, path in pictures.items() if digest not in outputs), None):
            raise StoryboarderError(f"Cannot read {unread}; replace or remove it.")
        features, classes = np.hsplit(np.stack([outputs[digest] for digest in pictures]), [-len(self.manifest.classes)])
        return features, classes

    def features(self, pictures: Mapping[str, Path], report: Report) -> Vectors:
        """What the picture encoder was trained on, for files by digest: the CNN's features, or SigLIP's."""
        if self.manifest.cnn == SIGLIP:
            return Features(report).pictures(list(pictures.values()))
        return self.run_cnn(pictures, report)[0]

    def pictures(self, features: Vectors) -> Vectors:
        return _run(self._picture, features=features)

    def sentences(self, sentences: Sequence[str]) -> Vectors:
        """BL's queries: (sentences, width)."""
        return np.stack([_run(self._sentence, words=self._vocabulary.encode(sentence)) for sentence in sentences])

    def story(self, network: str, sentences: Vectors, coherence: Vectors) -> Vectors:
        """NSI's or CNSI's queries, from BL's and the (64,) coherence vector."""
        queries: Vectors = _run(self._stories[network], sentences=sentences[None], coherence=coherence[None])[0]
        return queries


def _run(session: ort.InferenceSession, **offered: object) -> Vectors:
    """Gives the model the inputs that it asks for: NSI has no use for the coherence vector."""
    output: Vectors = session.run(None, {wanted.name: offered[wanted.name] for wanted in session.get_inputs()})[0]
    return output
