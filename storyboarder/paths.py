"""Where the app keeps its own data, and where its bundled files are."""

import os
import re
from pathlib import Path

import platformdirs

from storyboarder.errors import StoryboarderError, reason

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries resources/, models/ and docs/ inside the package; a checkout has them beside it.
_BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent

RESOURCES = _BUNDLED / "resources"
MANUAL = _BUNDLED / "docs"
TRAINED_MODELS = _BUNDLED / "models"


def home(subfolder: str = "") -> Path:
    """The folder for the catalogue, settings and converted models, or one inside it. It is created if need be."""
    root = os.environ.get("STORYBOARDER_HOME") or platformdirs.user_data_path("storyboarder", appauthor=False)
    folder = Path(root).expanduser() / subfolder
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StoryboarderError(
            f"Cannot create {folder} ({reason(error)}); set STORYBOARDER_HOME to a folder you can write to."
        ) from error
    return folder


def is_remote(path: str) -> bool:
    """Whether `path` names a network share. Windows logs in to one as soon as a program looks at it."""
    return bool(re.match(r"[\\/]{2}|[\\/]\?\?", path))
