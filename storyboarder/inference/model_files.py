"""The files that SigLIP 2 runs from. One that is missing or damaged is downloaded or built again."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from storyboarder.files import remove_leftovers, replacing, sha256
from storyboarder.inference import english, integrity
from storyboarder.inference.checkpoint import BASE, TOKENIZER, WEIGHTS, Checkpoint, Precision, Tower
from storyboarder.inference.devices import cpu_session
from storyboarder.inference.vocabulary import Vocabulary, write_table
from storyboarder.progress import Progress, Report, silent

_GRAPH_VERSIONS = {"text": 1, "vision": 3}  # Raise one whenever `convert` builds a different graph.
_VOCABULARY_TABLE = "vocabulary-v1.db"


def checkpoint_file(model: Checkpoint, name: str, report: Report = silent) -> Path:
    if not (model.is_intact(name) and model.is_present()):
        model.fetch(report)
        english.install(report)  # The network is known to work now, and may not later.
    return model.folder() / name


def graph_name(model: Checkpoint, tower: Tower) -> str:
    return f"{model.encoder} {tower} v{_GRAPH_VERSIONS[tower]}"


def tower_file(
    model: Checkpoint, tower: Tower, precision: Precision, report: Report = silent, fast_gelu: bool = False
) -> Path:
    """The tower as an ONNX model."""
    stem = f"{tower}-{precision}-fastgelu" if fast_gelu else f"{tower}-{precision}"

    def write(weights: Path, path: Path) -> None:
        from storyboarder.inference import convert  # It is slow to import, and needed only this once.

        path.write_bytes(convert.build(model, tower, precision, fast_gelu).SerializeToString())
        for earlier in range(1, _GRAPH_VERSIONS[tower]):
            for outdated in path.parent.glob(f"{stem}-v{earlier}.onnx*"):
                with suppress(OSError):
                    outdated.unlink()

    return _derived_file(model, f"{stem}-v{_GRAPH_VERSIONS[tower]}.onnx", WEIGHTS, write, report)


def vocabulary_file(report: Report = silent) -> Path:
    return _derived_file(BASE, _VOCABULARY_TABLE, TOKENIZER, write_table, report)


def damaged_files(model: Checkpoint) -> list[Path]:
    """Read every file in full, and return those that are wrong. Each is then replaced when it is next asked for."""
    return model.damaged_files() + [path for path in _derived_files(model) if _is_damaged(path)]


def repair(model: Checkpoint, report: Report) -> None:
    """Make the checkpoint whole, and clear away damaged files that no tower may ask for."""
    for name in model.files:
        checkpoint_file(model, name, report)
    for path in _derived_files(model):
        if not _is_usable(path):
            path.unlink()


def _derived_files(model: Checkpoint) -> list[Path]:
    return sorted([*model.folder().glob("*.onnx"), *model.folder().glob(_VOCABULARY_TABLE)])


def _is_damaged(derived: Path) -> bool:
    if digest := integrity.recorded_digest(derived):
        return not integrity.is_intact(derived, digest, reread=True)
    # A file with no receipt can only be tried, which finds a cut but not a flipped bit.
    try:
        if derived.suffix == ".onnx":
            cpu_session(derived)
        else:
            Vocabulary(derived).ids("a test")
    except Exception:  # The runtime's errors share no narrower base.
        return True
    return False


def _derived_file(
    model: Checkpoint, name: str, source: str, write: Callable[[Path, Path], None], report: Report
) -> Path:
    """The file `name`, which `write` makes from the checkpoint's file `source`."""
    path = model.folder() / name
    if not _is_usable(path):
        report(Progress(f"Preparing the {model.title}"))
        original = checkpoint_file(model, source, report)
        with model.lock():
            if not _is_usable(path):  # Another process may have built it while this one waited.
                report(Progress(f"Preparing the {model.title}"))
                remove_leftovers(path)
                with replacing(path) as temporary:
                    write(original, temporary)
                    digest = sha256(temporary)
                integrity.write_receipt(path, digest)
    return path


def _is_usable(derived: Path) -> bool:
    if digest := integrity.recorded_digest(derived):
        return integrity.is_intact(derived, digest)
    # With no receipt there is nothing to check it against, so it is built again wherever that is possible.
    return derived.is_file() and not os.access(derived.parent, os.W_OK)
