"""Pretrains only the memory of the cartoon's generator, for storygan_memory.py to measure.

python benchmarks/storygan_pretrain_memory.py FOLDER STEPS    (the model's painter is tiny and untrained)
"""

import sys
import time
from dataclasses import asdict, replace
from pathlib import Path

import torch

from storyboarder.sources.storygan.training_run import MODEL
from storyboarder.training.storygan.discriminators import ImageDiscriminator
from storyboarder.training.storygan.export import export
from storyboarder.training.storygan.layered.cartoon_world import CartoonWorld
from storyboarder.training.storygan.memory import share_lost
from storyboarder.training.storygan.networks import Generator
from storyboarder.training.storygan.presets import network_config_for
from storyboarder.training.storygan.pretraining import pretrain, pretraining_tasks
from storyboarder.training.storygan.runs import Run


def main(folder: str, steps: str) -> None:
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    world, out = CartoonWorld(), Path(folder)
    config = replace(network_config_for(world, paper=False), width=4, size=(64, 64))
    generator = Generator(config)
    (task,) = (task for task in pretraining_tasks(generator, world) if task.name == "memory")
    out.mkdir(parents=True, exist_ok=True)
    start = time.process_time()
    pretrain(task, asdict(config), Run(minutes=10**6, max_steps=int(steps)), out, 0, print)
    print(f"That took {time.process_time() - start:.0f} s of CPU time")
    print(f"{share_lost(generator.eval()):.1%} of the check's random stories lose a fact")
    export(generator, ImageDiscriminator(config), world.sentence_format, out / MODEL)


if __name__ == "__main__":
    main(*sys.argv[1:])
