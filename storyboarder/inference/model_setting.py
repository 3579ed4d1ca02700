"""The user's choice of picture model for the library. The window imports this module, so it loads no model library."""

from contextlib import suppress
from typing import Literal, get_args

from storyboarder.files import replacing
from storyboarder.paths import home

ModelSize = Literal["base", "large"]
MODEL_SIZES: tuple[ModelSize, ...] = get_args(ModelSize)
_SETTING_FILE = "picture-model.txt"


def chosen() -> ModelSize | None:
    """None until the user has chosen. The base model serves then."""
    with suppress(OSError, ValueError):
        stored = (home() / _SETTING_FILE).read_text().strip()
        return next((size for size in MODEL_SIZES if size == stored), None)
    return None


def choose(size: ModelSize) -> None:
    with replacing(home() / _SETTING_FILE) as temporary:
        temporary.write_text(size)
