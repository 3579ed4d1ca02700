"""A whole training run: the warm-up, adversarial training, and the exported model."""

from dataclasses import asdict, replace
from pathlib import Path

import torch
from torch import Tensor

from storyboarder.errors import reason
from storyboarder.files import cannot_write
from storyboarder.sources.storygan.training_run import CHECKPOINT, MODEL, SAMPLES
from storyboarder.training.fitting import Log, best_device
from storyboarder.training.storygan.export import export
from storyboarder.training.storygan.layered.cartoon_world import CartoonWorld
from storyboarder.training.storygan.layered.crops import Crops
from storyboarder.training.storygan.layered.painter import LayeredPainter
from storyboarder.training.storygan.networks import NetworkConfig
from storyboarder.training.storygan.pretraining import pretrain, pretraining_tasks
from storyboarder.training.storygan.runs import Checkpoint, Run, run_steps, saved_settings
from storyboarder.training.storygan.sheets import write_sheet
from storyboarder.training.storygan.stories import World
from storyboarder.training.storygan.story_buffer import StoryBuffer
from storyboarder.training.storygan.trainer import Trainer, TrainingOptions

WARM_UP_MODEL = "warm-up.onnx"


def schedule(progress: float, steps: int, options: TrainingOptions) -> tuple[float, float | None]:
    """The learning rate and the adversarial share. In each phase the rate falls to nothing by the end."""
    if progress < options.warm_up:
        return options.rate * min(1, (steps + 1) / 50, 1.5 * (1 - progress / options.warm_up)), None
    phase_progress = (progress - options.warm_up) / (1 - options.warm_up)
    eased_in = min(1, 10 * phase_progress)
    return options.rate / 10 * min(eased_in, 1.3 * (1 - phase_progress)), eased_in


def train(
    world: World, config: NetworkConfig, options: TrainingOptions, run: Run, out: Path, seed: int, log: Log
) -> Trainer:
    """Carries on from the checkpoints in `out`, if there are any."""
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cannot_write(out, reason(error)) from error
    # No option sets the state's size, so a run keeps the one that it began with, whatever today's default.
    config = replace(config, state=saved_settings(out / CHECKPOINT).get("state", config.state))
    device = best_device()
    torch.set_flush_denormal(True)  # Saturated sigmoids make many denormals, and each is slow on a CPU.
    torch.manual_seed(seed)
    trainer = Trainer(config, options, device)
    weights = sum(parameter.numel() for parameter in trainer.generator.parameters())
    log(f"Training {weights / 1e6:.1f} million weights on the {'GPU' if device.type == 'cuda' else 'CPU'}")
    done = 0.0
    if isinstance(world, CartoonWorld) and config.painter == "layered":
        for task in pretraining_tasks(trainer.generator, world):
            log(f"Pretraining: {task.name}")
            pretrain(task, asdict(config), run.part(options.warm_up * task.share), out, seed, log)
        export(trainer.generator, trainer.image_discriminator, world.sentence_format, out / WARM_UP_MODEL)
        done, run = options.warm_up, run.part(1 - options.warm_up)
    train_on_frames(trainer, world, run, done, out, log)
    export(trainer.generator, trainer.image_discriminator, world.sentence_format, out / MODEL)
    log(f"Wrote {out / MODEL}")
    return trainer


def train_on_frames(trainer: Trainer, world: World, run: Run, done: float, out: Path, log: Log) -> None:
    """`run` is what is left after the share of the schedule that is `done`."""
    options, checkpoint = trainer.options, Checkpoint(out / CHECKPOINT, asdict(trainer.config), trainer.parts)
    checkpoint.resume(run)
    is_warming = done + (1 - done) * run.progress < options.warm_up
    with StoryBuffer(world, trainer.config.size, trainer.device, first=run.steps * 1000) as buffer:
        painter = trainer.generator.painter
        crops = Crops(buffer, painter, trainer.config.judged_size) if isinstance(painter, LayeredPainter) else None

        def step() -> dict[str, Tensor]:
            nonlocal is_warming
            rate, adversarial_share = schedule(done + (1 - done) * run.progress, run.steps, options)
            if is_warming and adversarial_share is not None:
                is_warming = False
                export(trainer.generator, trainer.image_discriminator, world.sentence_format, out / WARM_UP_MODEL)
            batch, composites = crops.sample(options.batch_size) if crops else (buffer.sample(options.batch_size), None)
            return trainer.step(batch, rate, adversarial_share, composites)

        @torch.no_grad()
        def show() -> None:
            batch = buffer.sample(2 if crops else 4)  # The layered painter's frames are large.
            made = trainer.generator.eval()(batch.sentences, trainer.noise_for(batch))
            write_sheet((batch.pixels() + 1) / 2, (made + 1) / 2, world.length, out / SAMPLES)

        run_steps(run, step, checkpoint, show, log)
