"""The Piper voices: which ones, and getting an intact copy of each onto this machine."""

from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from storyboarder.errors import StoryboarderError
from storyboarder.inference import integrity
from storyboarder.inference.download import DownloadError, download, hub_url
from storyboarder.paths import home
from storyboarder.progress import Progress, Report

REPOSITORY = "rhasspy/piper-voices"
REVISION = "787e2bde51f316fdd6727dbe37b765f37c766413"


class VoiceUnavailable(StoryboarderError):
    """A voice could not be fetched."""


class _Pinned(NamedTuple):
    """A voice's name on the hub, and the SHA-256 of its model and of its settings."""

    name: str
    model: str
    settings: str


_VOICES = {
    "ljspeech": _Pinned(
        "en_US-ljspeech-medium",
        "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",
        "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860",
    ),
    "kristin": _Pinned(
        "en_US-kristin-medium",
        "5849957f929cbf720c258f8458692d6103fff2f0e3d3b19c8259474bb06a18d4",
        "5681426d4aead22195de70531eeeeddb46493cfaffc5764b2ea3db73428b651c",
    ),
    "cori": _Pinned(
        "en_GB-cori-high",
        "470b4dd634c98f8a4850d7626ffc3dfc90774628eeef6605a6dd8f88f30a5903",
        "9e7fb5b5671612c22f3c81cbe46c1ae87b031a4632bcb509e499dad6f1e2adec",
    ),
    "john": _Pinned(
        "en_US-john-medium",
        "789c6c875726e627ddee93d51d8727859abe9c091c3d141591f4b83c2072e988",
        "af60f177b6b550f3d7a302720c0fb89e7f94a82b5dca464775ef63b1c69ba09a",
    ),
    "norman": _Pinned(
        "en_US-norman-medium",
        "b9739443232a80a59c7d18810dd856899bf16a7964725f5ab81ea49b1351cb71",
        "6c2db7f558a4a8deb9fe822583c1c5105f6c4e834dd0f9de8ad17a888ee9fe1d",
    ),
}
READERS = tuple(_VOICES)


def folder() -> Path:
    return home(f"models/piper-{REVISION[:8]}")


def downloaded() -> list[str]:
    """The readers that have a file here, good or not."""
    return [reader for reader in READERS if any(path.exists() for path in _files(reader))]


def damaged_files() -> list[Path]:
    """Read the downloaded files in full, and return those that are wrong."""
    files = (item for reader in READERS for item in _files(reader).items())
    return [path for path, digest in files if path.exists() and not integrity.is_intact(path, digest, reread=True)]


def fetch(reader: str, report: Report) -> tuple[Path, Path]:
    """A reader's model and settings. One that is missing or damaged is downloaded."""
    files = _files(reader)
    if not all(integrity.is_intact(path, digest) for path, digest in files.items()):
        with FileLock(folder() / "lock"):
            for path, digest in files.items():
                if not integrity.is_intact(path, digest):
                    _download(path, digest, report)
    model, settings = files
    return model, settings


def _files(reader: str) -> dict[Path, str]:
    pinned = _VOICES[reader]
    return {folder() / f"{pinned.name}.onnx": pinned.model, folder() / f"{pinned.name}.onnx.json": pinned.settings}


def _download(path: Path, digest: str, report: Report) -> None:
    locale, reader, quality = path.name.partition(".")[0].split("-")
    url = hub_url(REPOSITORY, REVISION, f"{locale[:2]}/{locale}/{reader}/{quality}/{path.name}")
    report(Progress(task := "Downloading a voice"))
    try:
        download(url, path, task, report, digest)
    except DownloadError as error:
        raise VoiceUnavailable(
            f"Cannot download a voice ({error}); connect to the internet and try again, "
            f"or copy {path.name} from {REPOSITORY} into {path.parent}."
        ) from error
    integrity.write_receipt(path, digest)
