"""Reads the designs of sets and pieces from resources/stage."""

import functools
import tomllib
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from storyboarder.errors import StoryboarderError
from storyboarder.paths import RESOURCES
from storyboarder.schemas import adapter_for
from storyboarder.stage.scenery.design import PieceDesign, SetDesign

FOLDER = RESOURCES / "stage"
NEUTRAL_ROOM, NEUTRAL_GROUND = "room", "open ground"  # These stand for places that the stage lacks.
BARE_FLOOR = "bare floor"  # The set under a location's photo. No story or list offers it.
Design = TypeVar("Design")


@functools.cache
def set_names() -> tuple[str, ...]:
    return tuple(sorted(path.stem.replace("-", " ") for path in (FOLDER / "sets").glob("*.toml")))


@functools.cache
def set_design(name: str) -> SetDesign:
    """A set that this version lacks gives the neutral ground."""
    if name == BARE_FLOOR:
        return SetDesign(parts=(), floor_space=(12, 10))
    known = name if name in set_names() else NEUTRAL_GROUND
    adapter: TypeAdapter[SetDesign] = adapter_for(SetDesign)
    design = read_design(FOLDER / "sets" / f"{known.replace(' ', '-')}.toml", adapter)
    if design.like is None:
        return design
    base, own = set_design(design.like), {key: getattr(design, key) for key in design.model_fields_set}
    return base.model_copy(update=own | {"words": design.words, "parts": base.parts + design.parts})


@functools.cache
def piece_designs() -> dict[str, PieceDesign]:
    designs: dict[str, PieceDesign] = {}
    for path in sorted((FOLDER / "pieces").glob("*.toml")):
        found = read_design(path, adapter_for(dict[str, PieceDesign]))
        if twice := found.keys() & designs.keys():
            raise StoryboarderError(f"{path} has a second {min(twice)}; rename one of them.")
        designs |= found
    return designs


def piece_kinds(name: str) -> list[str]:
    """The piece itself, and then each commoner one that it is a kind of."""
    design = piece_designs().get(name)
    return [name, *(piece_kinds(design.kind_of) if design and design.kind_of else [])]


def read_design(path: Path, adapter: TypeAdapter[Design]) -> Design:
    try:
        return adapter.validate_python(tomllib.loads(path.read_text(encoding="utf-8")))
    except tomllib.TOMLDecodeError as error:
        raise StoryboarderError(f"{path} is not valid TOML ({error}); correct it.") from error
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"]))
        raise StoryboarderError(f"{path} is wrong at {where} ({fault['msg']}); see docs/stage.md.") from error
