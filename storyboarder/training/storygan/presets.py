"""The worlds to learn from, and the network and recipe that suit them."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from storyboarder.progress import Report
from storyboarder.training.fitting import best_device
from storyboarder.training.storygan.clevr import ClevrWorld
from storyboarder.training.storygan.networks import Shape
from storyboarder.training.storygan.stories import World
from storyboarder.training.storygan.trainer import Recipe


def world_named(data: str, pictures: Sequence[Path], seed: int, report: Report) -> World:
    if data == "clevr":
        return ClevrWorld(seed)
    if data == "stage":
        from storyboarder.training.storygan.stage_world import StageWorld  # needs Qt

        return StageWorld(seed)
    from storyboarder.training.storygan.own_world import OwnWorld  # needs the text encoder

    return OwnWorld(Path(data), pictures, report)


def recipe_for(batch: int | None, warm_up: bool) -> Recipe:
    recipe = Recipe(stories=64) if best_device().type == "cuda" else Recipe(stories=8, rate=1e-3)
    return replace(recipe, stories=batch or recipe.stories, warm_up=recipe.warm_up * warm_up)


def shape_for(world: World, paper: bool) -> Shape:
    """Table 5 as it stands, or our widescreen one."""
    language = world.language
    shape = Shape(language.width, world.length)
    if paper:
        return shape
    facts = (*map(len, language.vocabulary.values()), *[2] * language.coins)
    return replace(
        shape, size=(256, 144), width=32, state=320, kernels=4, painter="steered", facts=facts, coins=language.coins
    )
