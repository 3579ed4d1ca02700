"""The text tower's table of token vectors, read a row at a time from the checkpoint."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from storyboarder.inference.integrity import stamp_of
from storyboarder.inference.vectors import Vectors

_TENSOR = "text_model.embeddings.token_embedding.weight"


class TokenEmbeddings:
    """Looks tokens up in a table that is too large to load (786 MB or more).

    The safetensors library would map the file into memory, and a mapped file that is then cut short kills the process.
    """

    def __init__(self, weights: Path):
        self._weights, self._stamp = weights, stamp_of(weights)
        with weights.open("rb") as file:
            # The format is the header's length in eight bytes, the header in JSON, and then the tensors.
            header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
            self._start = file.tell() + header[_TENSOR]["data_offsets"][0]
        self._row_bytes = 4 * header[_TENSOR]["shape"][1]

    def look_up(self, ids: Sequence[int]) -> Vectors:
        """(len(ids), width)."""
        rows = {}
        with self._weights.open("rb", buffering=0) as file:
            for token in set(ids):
                file.seek(self._start + token * self._row_bytes)
                rows[token] = np.frombuffer(file.read(self._row_bytes), "<f4")
        if stamp_of(self._weights) != self._stamp:
            raise OSError(f"{self._weights} has changed")
        return np.stack([rows[token] for token in ids])
