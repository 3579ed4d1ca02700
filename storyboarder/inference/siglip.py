"""SigLIP 2's towers, which put texts and pictures into one space of unit vectors."""

import functools
import unicodedata
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
from PIL import Image

from storyboarder.errors import StoryboarderError, reason
from storyboarder.inference import model_files
from storyboarder.inference.checkpoint import BASE, TOKENS, WEIGHTS, Checkpoint, Precision, Tower
from storyboarder.inference.devices import Device
from storyboarder.inference.runner import ModelRunner
from storyboarder.inference.token_embeddings import TokenEmbeddings
from storyboarder.inference.vectors import Vectors, unit
from storyboarder.inference.vocabulary import Vocabulary
from storyboarder.progress import Report, silent

Result = TypeVar("Result")
_PAD_TOKEN, _END_TOKEN = 0, 1


class _Tower:
    """What the two towers share: a running model, which is opened again from repaired files if it fails."""

    def __init__(self, model: Checkpoint, tower: Tower, report: Report, precision: Precision | None, threads: int = 0):
        self._model = model
        self._tower: Tower = tower
        self._precision: Precision | None = precision
        self._report, self._threads = report, threads
        self._with_repair(self._open, reopen=False)

    @property
    def device(self) -> Device:
        return self._runner.device

    def _open(self) -> None:
        name = model_files.graph_name(self._model, self._tower)
        self._runner = ModelRunner(name, self._model_for, self._report, self._threads)

    def _model_for(self, device: Device) -> Path:
        precision = self._precision or ("fp32" if device.is_gpu else "int8")
        # DirectML has a kernel for FastGelu and none for opset 20's Gelu. With CoreML it is the other way round.
        fast_gelu = device.key == "directml"
        return model_files.tower_file(self._model, self._tower, precision, self._report, fast_gelu)

    def _with_repair(self, action: Callable[[], Result], reopen: bool = True) -> Result:
        """If `action` fails, replace whichever files are damaged and try it once more."""
        try:
            return action()
        except StoryboarderError:
            raise
        except Exception:  # A damaged file can make the runtime, SQLite or the tokenizer raise anything.
            model_files.damaged_files(self._model)
        try:
            if reopen:
                self._open()
            return action()
        except StoryboarderError:
            raise
        except Exception as error:
            raise StoryboarderError(
                f"The {self._model.title} in {self._model.folder()} does not run ({reason(error)}); "
                "close other programs to free memory, or run `storyboarder doctor`."
            ) from error

    def _run(self, one: Vectors) -> Vectors:
        # Inputs go one at a time: int8 scales span the batch, so a vector would depend on its neighbours.
        return unit(self._runner.run(one))


class PictureTower(_Tower):
    """Encodes pictures. Several threads may use it at once, which with `threads=1` is the fastest way to do many."""

    def __init__(
        self, report: Report = silent, precision: Precision | None = None, threads: int = 0, model: Checkpoint = BASE
    ):
        super().__init__(model, "vision", report, precision, threads)

    def encode(self, picture: Image.Image) -> Vectors:
        """An RGB picture to (width,)."""
        pixels = tower_pixels(picture, self._model.picture_size)
        return self._with_repair(lambda: self._run(pixels))


def tower_pixels(picture: Image.Image, size: int) -> Vectors:
    """(3, size, size), from -1 to 1."""
    square = picture.resize((size, size), Image.Resampling.BILINEAR)
    return np.asarray(square, np.float32).transpose(2, 0, 1) / np.float32(127.5) - 1


class TextTower(_Tower):
    """Encodes texts of any length, and caches their vectors."""

    def __init__(self, report: Report = silent, precision: Precision | None = None, model: Checkpoint = BASE):
        super().__init__(model, "text", report, precision)
        self._cached_vector = functools.lru_cache(maxsize=8192)(self._encode_one)

    def _open(self) -> None:
        self._embeddings = TokenEmbeddings(model_files.checkpoint_file(self._model, WEIGHTS, self._report))
        self._vocabulary = Vocabulary(model_files.vocabulary_file(self._report))
        super()._open()

    def tokenise(self, text: str) -> list[list[int]]:
        """Windows of 64 tokens, as the tower was trained: lower case, an end token, then padding."""
        plain = " ".join(unicodedata.normalize("NFC", text).lower().split())
        ids = self._vocabulary.ids(plain)
        windows = np.array_split(np.array(ids, int), max(1, -(-len(ids) // (TOKENS - 1))))
        return [[*window.tolist(), _END_TOKEN] + [_PAD_TOKEN] * (TOKENS - 1 - len(window)) for window in windows]

    def encode(self, texts: Sequence[str]) -> Vectors:
        """(len(texts), width). A text too long for one window gets the mean of its windows."""
        vectors = self._with_repair(lambda: [self._cached_vector(text) for text in texts])
        return np.array(vectors, np.float32).reshape(-1, self._model.width)

    def _encode_one(self, text: str) -> Vectors:
        return unit(np.mean([self._run(self._embeddings.look_up(ids)) for ids in self.tokenise(text)], axis=0))
