"""A whole training run: the warm-up, the contest with the discriminators, and the exported model."""

from dataclasses import asdict
from pathlib import Path

import torch
from torch import Tensor

from storyboarder.errors import reason
from storyboarder.files import cannot_write
from storyboarder.sources.storygan.model import MODEL
from storyboarder.training.fitting import Log, best_device
from storyboarder.training.storygan.export import export
from storyboarder.training.storygan.layered.lessons import lessons, teach
from storyboarder.training.storygan.layered.stage_world import StageWorld
from storyboarder.training.storygan.networks import Shape
from storyboarder.training.storygan.pool import Pool
from storyboarder.training.storygan.runs import Checkpoint, Run, keep_stepping
from storyboarder.training.storygan.sheets import write_sheet
from storyboarder.training.storygan.stories import World
from storyboarder.training.storygan.trainer import Recipe, Trainer

CHECKPOINT, SAMPLES, WARMED = "checkpoint.pt", "samples.png", "warm-up.onnx"


def schedule(progress: float, steps: int, recipe: Recipe) -> tuple[float, float | None]:
    """The learning rate, and `Trainer.step`'s contest. Each stage's rate falls to nothing, so each ends settled."""
    if progress < recipe.warm_up:
        return recipe.rate * min(1, (steps + 1) / 50, 1.5 * (1 - progress / recipe.warm_up)), None
    through = (progress - recipe.warm_up) / (1 - recipe.warm_up)
    eased_in = min(1, 10 * through)
    return recipe.rate / 10 * min(eased_in, 1.3 * (1 - through)), eased_in


def train(world: World, shape: Shape, recipe: Recipe, run: Run, out: Path, seed: int, log: Log) -> Trainer:
    """Carries on from the checkpoints in `out`, if there are any."""
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cannot_write(out, reason(error)) from error
    device = best_device()
    torch.set_flush_denormal(True)  # saturated sigmoids make many, and each is slow on a CPU
    torch.manual_seed(seed)
    trainer = Trainer(shape, recipe, device)
    weights = sum(parameter.numel() for parameter in trainer.generator.parameters())
    log(f"Training {weights / 1e6:.1f} million weights on the {'GPU' if device.type == 'cuda' else 'CPU'}")
    done = 0.0
    if isinstance(world, StageWorld) and shape.painter == "layered":
        for lesson in lessons(trainer.generator, world):
            log(f"Lesson: {lesson.name}")
            teach(lesson, asdict(shape), run.part(recipe.warm_up * lesson.share), out, seed, log)
        export(trainer.generator, trainer.image_critic, world.language, out / WARMED)
        done, run = recipe.warm_up, run.part(1 - recipe.warm_up)
    _train_on_frames(trainer, world, run, done, out, log)
    export(trainer.generator, trainer.image_critic, world.language, out / MODEL)
    log(f"Wrote {out / MODEL}")
    return trainer


def _train_on_frames(trainer: Trainer, world: World, run: Run, done: float, out: Path, log: Log) -> None:
    """`run` is what is left after the share of the schedule that is `done`."""
    recipe, checkpoint = trainer.recipe, Checkpoint(out / CHECKPOINT, asdict(trainer.shape), trainer.parts)
    checkpoint.resume(run)
    is_warming = done + (1 - done) * run.progress < recipe.warm_up
    with Pool(world, trainer.shape.size, trainer.device, first=run.steps * 1000) as pool:

        def step() -> dict[str, Tensor]:
            nonlocal is_warming
            rate, contest = schedule(done + (1 - done) * run.progress, run.steps, recipe)
            if is_warming and contest is not None:
                is_warming = False
                export(trainer.generator, trainer.image_critic, world.language, out / WARMED)
            return trainer.step(pool.draw(recipe.stories), rate, contest)

        @torch.no_grad()
        def show() -> None:
            batch = pool.draw(4)
            made = trainer.generator.eval()(batch.sentences, trainer.noise_for(batch))
            write_sheet((batch.pixels() + 1) / 2, (made + 1) / 2, world.length, out / SAMPLES)

        keep_stepping(run, step, checkpoint, show, log)
