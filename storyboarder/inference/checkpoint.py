"""Google's SigLIP 2 checkpoints: which ones, and getting an intact copy of each onto this machine."""

import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from filelock import FileLock

from storyboarder.errors import ModelUnavailable, StoryboarderError, reason
from storyboarder.files import remove_leftovers, replacing, sha256
from storyboarder.inference import integrity
from storyboarder.inference.download import DownloadError, download, hub_url
from storyboarder.paths import TRAINED_MODELS, home
from storyboarder.progress import Progress, Report

WEIGHTS = "model.safetensors"
TOKENIZER = "tokenizer.json"
TOKENS = 64
_LOCK = "lock"

Tower = Literal["text", "vision"]
Precision = Literal["fp32", "int8"]


@dataclass(frozen=True)
class PinnedFile:
    """What one file of a checkpoint must be: its size in bytes and its SHA-256."""

    size: int
    digest: str


@dataclass(frozen=True)
class Checkpoint:
    """One size of SigLIP 2: where it comes from, its shape, and its copy on this machine."""

    title: str  # Messages call it by this name.
    repository: str
    revision: str
    files: Mapping[str, PinnedFile]
    width: int
    layers: int
    picture_size: int
    peaks: Path  # The largest value of each channel of the picture tower; benchmarks/calibrate.py writes it.

    @property
    def encoder(self) -> str:
        """The catalogue stores this name with its vectors."""
        return f"{self.repository}@{self.revision[:8]}"

    def folder(self) -> Path:
        return home(f"models/siglip2-{self.revision[:8]}")

    def lock(self) -> FileLock:
        """Hold this to write in the folder, since the window and a command may both want to."""
        return FileLock(self.folder() / _LOCK)

    def is_present(self) -> bool:
        """Whether the model seems usable without a download. It reads no large file, so the window may ask often."""
        weights = self.folder() / WEIGHTS
        stamp = integrity.stamp_of(weights)
        is_whole = stamp is not None and stamp[0] == self.files[WEIGHTS].size and not integrity.is_suspect(weights)
        return is_whole and all((self.folder() / name).is_file() for name in self.files)

    def size_on_disk(self) -> int:
        """In bytes, with the converted files and any unfinished download."""
        return sum(stamp[0] for stamp in map(integrity.stamp_of, self.folder().iterdir()) if stamp)

    def delete(self) -> None:
        with self.lock():
            for path in self.folder().iterdir():
                try:
                    if path.name != _LOCK:
                        path.unlink()
                except OSError as error:
                    remedy = "close Storyboarder's other windows and try again"
                    raise StoryboarderError(f"Cannot delete {path} ({reason(error)}); {remedy}.") from error

    def is_intact(self, name: str, reread: bool = False) -> bool:
        return integrity.is_intact(self.folder() / name, self.files[name].digest, reread)

    def damaged_files(self) -> list[Path]:
        """Read the downloaded files in full, and return those that are wrong."""
        paths = (self.folder() / name for name in self.files)
        return [path for path in paths if path.exists() and not self.is_intact(path.name, reread=True)]

    def fetch(self, report: Report) -> None:
        """Download whatever is missing or damaged from the hub."""
        with self.lock():
            for name in self.files:
                if not self.is_intact(name):
                    self._download(name, report)

    def copy_from(self, source: Path, report: Report) -> None:
        """Take the checkpoint from the user's folder. It is copied, as the folder may be on a borrowed drive."""
        report(Progress(f"Copying the {self.title}"))
        remedy = f"choose a folder that holds {' and '.join(self.files)} from {self.repository}"
        for name, pinned in self.files.items():
            try:
                found = sha256(source / name)
            except OSError as error:
                raise ModelUnavailable(f"Cannot read {source / name} ({reason(error)}); {remedy}.") from error
            if found != pinned.digest:
                raise ModelUnavailable(f"{source / name} is damaged or from another model; {remedy}.")
        with self.lock():
            for name in self.files:
                remove_leftovers(self.folder() / name)
                with replacing(self.folder() / name) as temporary:
                    shutil.copyfile(source / name, temporary)

    def _download(self, name: str, report: Report) -> None:
        path, digest = self.folder() / name, self.files[name].digest
        task = f"Downloading the {self.title if name == WEIGHTS else 'picture vocabulary'}"
        report(Progress(task))
        try:
            download(hub_url(self.repository, self.revision, name), path, task, report, digest)
        except DownloadError as error:
            again = f" again to replace the damaged {path}" if path.exists() else ""
            raise ModelUnavailable(
                f"Cannot download the {self.title}{again} ({error}); connect to the internet and try again, "
                f"or give a folder with a copy of {self.repository} to `storyboarder setup --siglip FOLDER`."
            ) from error
        integrity.write_receipt(path, digest)


BASE = Checkpoint(
    "picture model",
    "google/siglip2-base-patch16-224",
    "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2",
    {
        WEIGHTS: PinnedFile(1_500_800_904, "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b"),
        TOKENIZER: PinnedFile(34_363_039, "cb9140fae3ac5122c972d37adf83e1248471a38147ad76f8215c8872c6fd8322"),
    },
    width=768,
    layers=12,
    picture_size=224,
    peaks=TRAINED_MODELS / "siglip-peaks.npz",
)
# Its tokenizer is the same file as the base model's, so that one serves both.
LARGE = Checkpoint(
    "large picture model",
    "google/siglip2-large-patch16-256",
    "787800c8990e6f058423089178e718139608408c",
    {WEIGHTS: PinnedFile(3_526_204_360, "fa34f822f016dbb167d8d0e3a8af99b5e199aa28573360d4295252b9ec418e2a")},
    width=1024,
    layers=24,
    picture_size=256,
    peaks=TRAINED_MODELS / "siglip-large-peaks.npz",
)

# Every picture has a vector from the base model, and every bundled model was trained on those.
ENCODER, WIDTH, PICTURE_SIZE = BASE.encoder, BASE.width, BASE.picture_size


def checkpoint_in(source: Path) -> Checkpoint:
    """Which model the user's folder seems to hold. `copy_from` makes sure."""
    stamp = integrity.stamp_of(source / WEIGHTS)
    return LARGE if stamp and stamp[0] == LARGE.files[WEIGHTS].size else BASE
