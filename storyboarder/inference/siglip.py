"""SigLIP 2's towers, which put texts and pictures into one space of unit vectors."""

import functools
import threading
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from pathlib import Path

import numpy as np
from filelock import FileLock
from PIL import Image
from safetensors import safe_open

from storyboarder.files import replacing
from storyboarder.inference import checkpoint, english
from storyboarder.inference.checkpoint import PICTURE_SIZE, TOKENS, WIDTH, Precision, Tower
from storyboarder.inference.devices import Device, choose_device, open_session
from storyboarder.inference.vectors import Vectors, unit
from storyboarder.inference.vocabulary import Vocabulary, write_table
from storyboarder.progress import Progress, Report, silent

_CONVERSION = {"text": 1, "vision": 2}  # raised when `convert` builds different graphs
_PAD, _END = 0, 1


def converted(tower: Tower, precision: Precision, report: Report = silent) -> Path:
    """The tower's ONNX file."""

    def write(path: Path) -> None:
        from storyboarder.inference import convert  # slow to import, and needed only this once

        path.write_bytes(convert.build(checkpoint.folder() / checkpoint.WEIGHTS, tower, precision).SerializeToString())
        for earlier in range(1, _CONVERSION[tower]):
            with suppress(OSError):
                path.with_name(f"{tower}-{precision}-v{earlier}.onnx").unlink()

    return _prepared(f"{tower}-{precision}-v{_CONVERSION[tower]}.onnx", write, report)


def _prepared(name: str, write: Callable[[Path], None], report: Report) -> Path:
    """A file that is made from the checkpoint on first use, after downloading that if need be."""
    path = checkpoint.folder() / name
    if path.is_file() and checkpoint.is_present():
        return path
    report(Progress("Preparing the picture model"))
    with FileLock(checkpoint.folder() / "lock"):  # the window and a command may both get here
        if not checkpoint.is_present():
            checkpoint.fetch(report)
            english.install(report)  # now, while the network is known to work
        if not path.is_file():
            report(Progress("Preparing the picture model"))
            with replacing(path) as temporary:
                write(temporary)
    return path


class _Tower:
    def __init__(self, tower: Tower, report: Report, precision: Precision | None, threads: int = 0):
        def model_for(device: Device) -> Path:
            return converted(tower, precision or ("fp32" if device.is_gpu else "int8"), report)

        self._session, self.device = open_session(model_for, choose_device(), threads)
        self._turn = threading.Lock() if self.device.is_gpu else nullcontext()  # DirectML takes one run at a time

    def _run(self, one: Vectors) -> Vectors:
        # One at a time: int8 scales span the batch, so a vector would depend on its neighbours.
        with self._turn:
            return unit(self._session.run(None, {"input": one[None]})[0][0])


class PictureTower(_Tower):
    """Several threads may encode at once, which with `threads=1` is the fastest way through many pictures."""

    def __init__(self, report: Report = silent, precision: Precision | None = None, threads: int = 0):
        super().__init__("vision", report, precision, threads)

    def encode(self, picture: Image.Image) -> Vectors:
        """An RGB picture to (768,)."""
        return self._run(tower_pixels(picture))


def tower_pixels(picture: Image.Image) -> Vectors:
    """(3, 224, 224), from -1 to 1."""
    square = picture.resize((PICTURE_SIZE, PICTURE_SIZE), Image.Resampling.BILINEAR)
    return np.asarray(square, np.float32).transpose(2, 0, 1) / np.float32(127.5) - 1


class TextTower(_Tower):
    def __init__(self, report: Report = silent, precision: Precision | None = None):
        super().__init__("text", report, precision)
        write = functools.partial(write_table, checkpoint.folder() / checkpoint.TOKENIZER)
        self._vocabulary = Vocabulary(_prepared("vocabulary-v1.db", write, report))
        # The table is 786 MB, so it stays mapped and only the rows in use are read.
        self._weights = safe_open(checkpoint.folder() / checkpoint.WEIGHTS, framework="numpy")
        self._table = self._weights.get_slice("text_model.embeddings.token_embedding.weight")
        self._remembered = functools.lru_cache(maxsize=8192)(self._encode_one)

    def tokenise(self, text: str) -> list[list[int]]:
        """Windows of 64 tokens, as the tower was trained: lower case, an end token, then padding."""
        plain = " ".join(unicodedata.normalize("NFC", text).lower().split())
        ids = self._vocabulary.ids(plain)
        windows = np.array_split(np.array(ids, int), max(1, -(-len(ids) // (TOKENS - 1))))
        return [[*window.tolist(), _END] + [_PAD] * (TOKENS - 1 - len(window)) for window in windows]

    def encode(self, texts: Sequence[str]) -> Vectors:
        """(len(texts), 768). A text too long for one window gets the mean of its windows."""
        return np.array([self._remembered(text) for text in texts], np.float32).reshape(-1, WIDTH)

    def _encode_one(self, text: str) -> Vectors:
        rows = (np.concatenate([self._table[i : i + 1] for i in ids]) for ids in self.tokenise(text))
        return unit(np.mean([self._run(window) for window in rows], axis=0))
