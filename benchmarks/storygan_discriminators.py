"""What each discriminator adds: trains a finished run's finisher again with neither, with each, and with both.

python benchmarks/storygan_discriminators.py RUN_FOLDER STEPS OUT_FOLDER [neither|image|story|both...]

storygan.py measures the models that it writes.
"""

import sys
from dataclasses import asdict, replace
from pathlib import Path

import torch

from storyboarder.training.fitting import best_device
from storyboarder.training.storygan.export import export
from storyboarder.training.storygan.layered.cartoon_world import CartoonWorld
from storyboarder.training.storygan.optimisers import Optimisers
from storyboarder.training.storygan.presets import network_config_for, options_for
from storyboarder.training.storygan.pretraining import pretraining_tasks
from storyboarder.training.storygan.runs import Checkpoint, Run, Stateful
from storyboarder.training.storygan.trainer import Trainer
from storyboarder.training.storygan.training import train_on_frames

VERDICT_WEIGHTS = {"neither": (0, 0), "image": (1, 0), "story": (0, 1), "both": (1, 1)}


def main(run_folder: str, steps: str, out_folder: str, *names: str) -> None:
    torch.set_flush_denormal(True)
    world, out = CartoonWorld(), Path(out_folder)
    config = network_config_for(world, paper=False)
    for name in names or VERDICT_WEIGHTS:
        torch.manual_seed(0)
        options = replace(options_for(world, config, None, warm_up=True), verdict_weights=VERDICT_WEIGHTS[name])
        trainer = Trainer(config, options, best_device())
        for task in pretraining_tasks(trainer.generator, world):
            parts: list[Stateful] = [task.network, Optimisers(task.network)]
            Checkpoint(Path(run_folder, f"{task.name}.pt"), asdict(config), parts).resume(Run(1))
        (out / name).mkdir(parents=True, exist_ok=True)
        train_on_frames(trainer, world, Run(10**6, int(steps)), options.warm_up, out / name, print)
        export(trainer.generator, trainer.image_discriminator, world.sentence_format, out / f"{name}.onnx")


if __name__ == "__main__":
    main(*sys.argv[1:])
