"""The worlds to learn from, and the network and recipe that suit them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from storyboarder.inference.checkpoint import ENCODER
from storyboarder.progress import Report
from storyboarder.training.storygan.clevr import ClevrWorld
from storyboarder.training.storygan.layered.stage_world import StageWorld
from storyboarder.training.storygan.networks import Shape
from storyboarder.training.storygan.stories import World
from storyboarder.training.storygan.trainer import Recipe


def world_named(data: str, pictures: Sequence[Path], seed: int, report: Report) -> World:
    if data == "clevr":
        return ClevrWorld(seed)
    if data == "stage":
        return StageWorld(seed)
    from storyboarder.training.storygan.own_world import OwnWorld  # needs the text encoder

    return OwnWorld(Path(data), pictures, report)


def shape_for(world: World, paper: bool, warm_up: bool = True) -> Shape:
    """Table 5 as it stands, or one of our widescreen ones. Only the warm-up's lessons can teach the layered painter."""
    shape = Shape(world.language.width, world.length)
    if world.language.name == ENCODER:
        shape = replace(shape, gain=shape.sentence**0.5)
    if paper:
        return shape
    wide = replace(shape, size=(256, 144), width=32, state=320, kernels=4, painter="steered")
    return replace(wide, kernels=3, painter="layered") if isinstance(world, StageWorld) and warm_up else wide


def recipe_for(world: World, shape: Shape, batch: int | None, warm_up: bool) -> Recipe:
    recipe = Recipe(squared=isinstance(world, ClevrWorld))
    if shape.painter == "layered":
        recipe = Recipe(stories=2, warm_up=0.85, sharpening=2, paired=True)
    return replace(recipe, stories=batch or recipe.stories, warm_up=recipe.warm_up * warm_up)
