"""Google's SigLIP 2 checkpoint: which one, and getting it onto this machine."""

import shutil
from pathlib import Path
from typing import Literal

from storyboarder.errors import ModelUnavailable, reason
from storyboarder.files import replacing, sha256
from storyboarder.inference.download import DownloadError, download, hub_url
from storyboarder.paths import home
from storyboarder.progress import Progress, Report

REPOSITORY = "google/siglip2-base-patch16-224"
REVISION = "75de2d55ec2d0b4efc50b3e9ad70dba96a7b2fa2"
ENCODER = f"{REPOSITORY}@{REVISION[:8]}"  # names the vector space
WEIGHTS = "model.safetensors"
TOKENIZER = "tokenizer.json"
_DIGESTS = {
    WEIGHTS: "612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
    TOKENIZER: "cb9140fae3ac5122c972d37adf83e1248471a38147ad76f8215c8872c6fd8322",
}

WIDTH = 768
PICTURE_SIZE = 224
TOKENS = 64

Tower = Literal["text", "vision"]
Precision = Literal["fp32", "int8"]


def folder() -> Path:
    return home(f"models/siglip2-{REVISION[:8]}")


def is_present() -> bool:
    return all((folder() / name).is_file() for name in _DIGESTS)


def fetch(report: Report) -> None:
    """Download whatever is missing from the hub."""
    for name, digest in _DIGESTS.items():
        if (folder() / name).is_file():
            continue
        task = f"Downloading the picture {'model' if name == WEIGHTS else 'vocabulary'}"
        report(Progress(task))
        try:
            download(hub_url(REPOSITORY, REVISION, name), folder() / name, task, report, digest)
        except DownloadError as error:
            raise ModelUnavailable(
                f"Cannot download the picture model ({error}); connect to the internet and try again, "
                f"or give a folder with a copy of {REPOSITORY} to `storyboarder setup --siglip FOLDER`."
            ) from error


def adopt(source: Path, report: Report) -> None:
    """Take the checkpoint from the user's folder. It is copied, as the folder may be on a borrowed drive."""
    report(Progress("Copying the picture model"))
    remedy = f"choose a folder that holds {WEIGHTS} and {TOKENIZER} from {REPOSITORY}"
    for name, digest in _DIGESTS.items():
        try:
            found = sha256(source / name)
        except OSError as error:
            raise ModelUnavailable(f"Cannot read {source / name} ({reason(error)}); {remedy}.") from error
        if found != digest:
            raise ModelUnavailable(f"{source / name} is damaged or from another model; {remedy}.")
    for name in _DIGESTS:
        with replacing(folder() / name) as temporary:
            shutil.copyfile(source / name, temporary)
