"""Opens the trained models that ship in `models/`, and names any that is damaged.

An `.npz` file carries checksums of its own. Those of the ONNX files are listed in `models/SHA256SUMS`.
"""

import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime as ort
from numpy.typing import NDArray

from storyboarder.errors import StoryboarderError
from storyboarder.files import replacing, sha256
from storyboarder.inference.devices import cpu_session
from storyboarder.paths import TRAINED_MODELS

_DIGESTS = "SHA256SUMS"


def read_arrays(path: Path) -> dict[str, NDArray[Any]]:
    """Every array of an `.npz` file, by name."""
    check(path)
    with np.load(path) as stored:
        return dict(stored)


def open_model(path: Path, threads: int = 0) -> ort.InferenceSession:
    """A session on the CPU. Each run uses `threads`, or else every core."""
    check(path)
    try:
        return cpu_session(path, threads)
    except Exception as error:  # The runtime's errors share no narrower base.
        raise damage_error(path) from error


def check(path: Path) -> None:
    """Raise if a model is missing or fails its checksum. The user's own ONNX files have none, and pass."""
    if not _is_intact(path):
        raise damage_error(path)


def damaged_files() -> list[Path]:
    paths = {TRAINED_MODELS / name for name in _listed_digests()} | set(TRAINED_MODELS.glob("*.npz"))
    return sorted(path for path in paths if not _is_intact(path))


def damage_error(path: Path) -> StoryboarderError:
    remedy = "train or copy it again"
    if path.parent == TRAINED_MODELS:
        remedy = f"install Storyboarder again (in a clone, run `git restore models/{path.name}`)"
    return StoryboarderError(f"The model {path} is {'damaged' if path.exists() else 'missing'}; {remedy}.")


def update_digests(folder: Path) -> None:
    """Call this after training into `folder`, so that a new model in `models/` is not taken for a damaged one."""
    if folder.resolve() == TRAINED_MODELS:
        with replacing(folder / _DIGESTS) as temporary:
            lines = (f"{sha256(path)}  {path.name}\n" for path in sorted(folder.glob("*.onnx")))
            temporary.write_bytes("".join(lines).encode())


def _is_intact(path: Path) -> bool:
    try:
        if path.suffix == ".npz":
            with zipfile.ZipFile(path) as archive:
                return archive.testzip() is None
        expected = _listed_digests().get(path.name) if path.parent == TRAINED_MODELS else None
        return sha256(path) == expected if expected else path.is_file()
    except Exception:  # A damaged archive raises errors of many kinds.
        return False


def _listed_digests() -> dict[str, str]:
    listing = TRAINED_MODELS / _DIGESTS
    lines = listing.read_text(errors="replace").splitlines() if listing.is_file() else []
    return {name: digest for digest, _, name in (line.partition("  ") for line in lines) if name.endswith(".onnx")}
