"""The worlds to learn from, and the network and the training options that suit each."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from storyboarder.inference.checkpoint import ENCODER
from storyboarder.progress import Report
from storyboarder.training.storygan.clevr import ClevrWorld
from storyboarder.training.storygan.layered.cartoon_world import CartoonWorld
from storyboarder.training.storygan.networks import NetworkConfig
from storyboarder.training.storygan.stories import World
from storyboarder.training.storygan.trainer import TrainingOptions


def world_named(data: str, pictures: Sequence[Path], seed: int, report: Report) -> World:
    if data == "clevr":
        return ClevrWorld(seed)
    if data == "stage":
        return CartoonWorld(seed)
    from storyboarder.training.storygan.own_world import OwnWorld  # Only this world loads the text encoder.

    return OwnWorld(Path(data), pictures, report)


def network_config_for(world: World, paper: bool, warm_up: bool = True) -> NetworkConfig:
    """Table 5 as it stands, or one of our widescreen networks. The layered painter needs the warm-up."""
    config = NetworkConfig(world.sentence_format.width, world.length)
    if world.sentence_format.name == ENCODER:
        config = replace(config, gain=config.sentence**0.5)
    if paper:
        return config
    # With captions, a state larger than the paper's would spend most of each step in the optimiser.
    state = config.state if world.sentence_format.name == ENCODER else 320
    wide = replace(config, size=(256, 144), width=32, state=state, kernels=4, painter="steered")
    if isinstance(world, CartoonWorld) and warm_up:
        return replace(wide, size=(512, 288), kernels=3, painter="layered")
    return wide


def options_for(world: World, config: NetworkConfig, batch: int | None, warm_up: bool) -> TrainingOptions:
    options = TrainingOptions(uses_l2=isinstance(world, ClevrWorld))
    if config.painter == "steered" and world.sentence_format.name == ENCODER:
        options = replace(options, warm_up=0.85)
    if config.painter == "layered":
        options = TrainingOptions(
            batch_size=4, warm_up=0.9, rate=6e-2, adversarial_weight=0.5, contrast_weight=8, relativistic=True
        )
    return replace(options, batch_size=batch or options.batch_size, warm_up=options.warm_up if warm_up else 0.0)
