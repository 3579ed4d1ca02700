"""The paper's experiments, on our CLEVR-SV-style stories: SSIM, and changing the first sentence.

python benchmarks/storygan_clevr.py FOLDER [STEPS]    (trains the four variants there, unless it has already)
"""

import functools
import random
import sys
from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from skimage.metrics import structural_similarity

from storyboarder.sources.storygan.model import StoryGan
from storyboarder.sources.storygan.training_run import MODEL
from storyboarder.training.storygan.clevr import COLOURS, SHAPES, ClevrWorld, Solid, render, solid_beside
from storyboarder.training.storygan.networks import NetworkConfig, Variant
from storyboarder.training.storygan.runs import Run
from storyboarder.training.storygan.trainer import TrainingOptions
from storyboarder.training.storygan.training import train

STORIES, SIZE = 200, (64, 64)
Frames = NDArray[np.uint8]


class TrainingStories:
    """A fixed set of training stories, the same for every variant."""

    sentence_format, length, count = ClevrWorld.sentence_format, ClevrWorld.length, 4000
    story = staticmethod(functools.cache(ClevrWorld().story))


def train_variant(variant: Variant, folder: Path, steps: int) -> Path:
    """Trains Table 5 at a quarter of its width, unless that is done, and returns the model's path."""
    config = NetworkConfig(TrainingStories.sentence_format.width, TrainingStories.length, width=16, variant=variant)
    out = folder / variant
    if not (out / MODEL).exists():
        train(
            TrainingStories(),
            config,
            TrainingOptions(batch_size=12, warm_up=0.8, rate=6e-3, uses_l2=True),
            Run(10**6, steps),
            out,
            0,
            print,
        )
    return out / MODEL


def generated(model: StoryGan, solids: list[Solid], number: int) -> Frames:
    sentences = np.stack([solid.sentence() for solid in solids])[None]
    return model.paint(sentences, model.noise(1, np.random.default_rng(number)), [0, 1, 2, 3])[0]


def ssim(made: list[Frames], true: list[Frames]) -> float:
    pairs = zip(np.concatenate(made), np.concatenate(true), strict=True)
    return float(np.mean([structural_similarity(a, b, channel_axis=2) for a, b in pairs]))


class Swap:
    """A story with another first solid, and what its frames would be were that solid's colour or shape wrong."""

    def __init__(self, solids: list[Solid], number: int):
        first = solid_beside(solids[1:], random.Random(number))
        self.solids = [first, *solids[1:]]
        frames, regions = render(self.solids, SIZE)
        self.frames, self._regions = np.stack(frames[1:]), regions[1:]
        self._colours = [self._with(replace(first, colour=colour)) for colour in range(len(COLOURS))]
        self._shapes = [self._with(replace(first, shape=shape)) for shape in range(len(SHAPES))]
        before = np.stack(render(solids, SIZE)[0][1:])
        self._untouched = (before == self.frames).all(axis=-1)

    def _with(self, first: Solid) -> Frames:
        return np.stack(render([first, *self.solids[1:]], SIZE)[0][1:])

    def persists(self, made: Frames) -> list[tuple[bool, bool]]:
        """For each of frames 2 to 4 that shows the solid: whether its new colour, and its new shape, were kept."""

        def nearest(options: list[Frames], frame: int) -> int:
            return int(np.argmin([np.square(option[frame] - made[frame].astype(float)).sum() for option in options]))

        first = self.solids[0]
        shown = [frame for frame in (1, 2, 3) if self._regions[frame].sum() >= 4]
        return [(nearest(self._colours, f) == first.colour, nearest(self._shapes, f) == first.shape) for f in shown]

    def spill(self, before: Frames, after: Frames) -> float:
        """The mean change, out of 255, where the true frames do not change."""
        return float(np.abs(after.astype(float) - before)[1:][self._untouched[1:]].mean())


def main(folder: Path, steps: int) -> None:
    paths = [train_variant(variant, folder, steps) for variant in reversed(get_args(Variant))]
    stories = [ClevrWorld(held_out=True).solids(number) for number in range(STORIES)]
    swaps = [Swap(solids, number) for number, solids in enumerate(stories)]
    true = [np.stack(render(solids, SIZE)[0][1:]) for solids in stories]
    empty = [np.stack(render([], SIZE)[0] * 4)] * STORIES
    results = {"True frames": (true, [swap.frames for swap in swaps]), "Empty scene": (empty, empty)}
    for path in paths:
        model = StoryGan(path)
        results[path.parent.name] = (
            [generated(model, solids, number) for number, solids in enumerate(stories)],
            [generated(model, swap.solids, number) for number, swap in enumerate(swaps)],
        )
    print(f"{STORIES} unseen stories    SSIM  new colour  new shape  both  change elsewhere")
    for name, (before, after) in results.items():
        kept = np.array([pair for swap, made in zip(swaps, after, strict=True) for pair in swap.persists(made)])
        spill = np.mean(list(map(Swap.spill, swaps, before, after)))
        shares = "".join(f"{share:10.1%}" for share in (*kept.mean(axis=0), kept.all(axis=1).mean()))
        print(f"{name:<20}{ssim(before, true):7.3f}{shares}{spill:10.2f}")

    # The sheet has a row for each model. It shows two stories, each followed by its changed version.
    del results["Empty scene"]
    gap = np.full((SIZE[1], 8, 3), 255, np.uint8)
    rows = [[part for n in (0, 1) for version in both for part in (*version[n], gap)][:-1] for both in results.values()]
    Image.fromarray(np.vstack([np.hstack(row) for row in rows])).save(folder / "swaps.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 1500)
