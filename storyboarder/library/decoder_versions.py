"""Identifies the code that reads pictures, so that a file which it could not read is tried again after an update."""

import functools
import hashlib
from pathlib import Path

_PACKAGES = ("storyboarder", "av", "Pillow", "pillow-heif", "rawpy")


@functools.cache
def decoder_versions() -> str:
    """A checkout is updated without a new version number, so its source counts too. A bundle has no source."""
    from importlib.metadata import version  # The window opens without it.

    digest = hashlib.sha256(" ".join(map(version, _PACKAGES)).encode())
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]
