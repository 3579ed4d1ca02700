"""A whole training run: its schedule, checkpoints, sample sheets and the exported model."""

import pickle
import time
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from PIL import Image

from storyboarder.errors import StoryboarderError, reason
from storyboarder.files import cannot_write, replacing
from storyboarder.sources.storygan.model import MODEL
from storyboarder.training.fitting import Log, best_device
from storyboarder.training.storygan.export import export
from storyboarder.training.storygan.networks import Shape
from storyboarder.training.storygan.pool import Batch, Pool
from storyboarder.training.storygan.stories import World
from storyboarder.training.storygan.trainer import Recipe, Trainer

CHECKPOINT, SAMPLES, WARMED = "checkpoint.pt", "samples.png", "warm-up.onnx"
_REPORT_EVERY, _SAVE_EVERY = 15, 120  # seconds


@dataclass
class Run:
    """It ends at whichever limit comes first."""

    minutes: float
    most_steps: int | None = None
    steps: int = 0
    seconds: float = 0

    @property
    def progress(self) -> float:
        return max(self.seconds / 60 / self.minutes, self.steps / self.most_steps if self.most_steps else 0)


def schedule(run: Run, recipe: Recipe) -> tuple[float, float | None]:
    """The learning rate, and `Trainer.step`'s contest. Each stage's rate falls to nothing, so each ends settled."""
    if run.progress < recipe.warm_up:
        return recipe.rate * min(1, (run.steps + 1) / 50, 1.5 * (1 - run.progress / recipe.warm_up)), None
    through = (run.progress - recipe.warm_up) / (1 - recipe.warm_up)
    eased_in = min(1, 10 * through)
    return recipe.rate / 4 * min(eased_in, 1.3 * (1 - through)), eased_in


def train(world: World, shape: Shape, recipe: Recipe, run: Run, out: Path, seed: int, log: Log) -> Trainer:
    """Carries on from the checkpoint in `out`, if there is one."""
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cannot_write(out, reason(error)) from error
    device = best_device()
    torch.backends.cudnn.benchmark = True
    torch.set_float32_matmul_precision("high")
    torch.manual_seed(seed)
    trainer = Trainer(shape, recipe, device)
    _resume(trainer, run, out / CHECKPOINT)
    weights = sum(parameter.numel() for parameter in trainer.generator.parameters())
    log(f"Training {weights / 1e6:.1f} million weights on the {'GPU' if device.type == 'cuda' else 'CPU'}")
    with Pool(world, shape.size, device, first=run.steps * 1000) as pool:
        reported = saved = run.seconds
        began = None
        while run.progress < 1:
            rate, contest = schedule(run, recipe)
            batch = pool.draw(recipe.stories)
            losses = trainer.step(batch, rate, contest)
            began = began or time.monotonic() - run.seconds  # after the first step, which waits for the compiler
            run.steps, run.seconds = run.steps + 1, time.monotonic() - began
            if run.seconds > reported + _REPORT_EVERY or run.progress >= 1:
                reported = run.seconds
                figures = ", ".join(f"{name} {loss:.4f}" for name, loss in losses.items())
                log(f"{min(run.progress, 1):.0%}, step {run.steps:,}, {pool.told:,} stories: {figures}")
                _write_samples(trainer, batch, out / SAMPLES)
            if contest is None and recipe.warm_up <= run.progress < 1:
                export(trainer.generator, trainer.image_critic, world.language, out / WARMED)
            if run.seconds > saved + _SAVE_EVERY or run.progress >= 1:
                saved = run.seconds
                _save(trainer, run, out / CHECKPOINT)
    export(trainer.generator, trainer.image_critic, world.language, out / MODEL)
    log(f"Wrote {out / MODEL}")
    return trainer


def _save(trainer: Trainer, run: Run, path: Path) -> None:
    state = {"shape": asdict(trainer.shape), "run": (run.steps, run.seconds), "trainer": trainer.state_dict()}
    with replacing(path) as temporary, temporary.open("wb") as file:
        torch.save(state, file)


def _resume(trainer: Trainer, run: Run, path: Path) -> None:
    if not path.exists():
        return
    try:
        state = torch.load(path, trainer.device, weights_only=True)
        if state["shape"] != asdict(trainer.shape):
            raise ValueError("it was trained with other settings")
        trainer.load_state_dict(state["trainer"])
        run.steps, run.seconds = state["run"]
    except (OSError, RuntimeError, ValueError, KeyError, EOFError, pickle.UnpicklingError) as error:
        raise StoryboarderError(
            f"Cannot carry on from {path} ({reason(error)}); delete it, or choose another folder."
        ) from error


def _write_samples(trainer: Trainer, batch: Batch, path: Path) -> None:
    """A few training stories: each true row, then the generated one."""
    batch = Batch(*(part[:4] for part in batch))
    with torch.no_grad():
        fake = trainer.generator.eval()(batch.sentences, trainer.noise_for(batch))
    made = (fake.clamp(-1, 1) * 127.5 + 128).byte().permute(0, 2, 3, 1).reshape(batch.frames.shape)
    rows = torch.stack([batch.frames, made], dim=1).flatten(0, 1)  # (rows, length, height, width, 3)
    with replacing(path) as temporary:
        Image.fromarray(rows.transpose(1, 2).flatten(2, 3).flatten(0, 1).cpu().numpy()).save(temporary, "PNG")
