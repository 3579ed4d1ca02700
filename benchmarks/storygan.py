"""Whether generated frames keep to stories that were never trained on, and how like the true frames they look.

python benchmarks/storygan.py JUDGE.pt [MODEL.onnx...] [--stories N]    (storygan_judge.py trains the judge)
"""

from argparse import ArgumentParser
from pathlib import Path

import numpy as np
import torch
from storygan_judge import OF_FRAME, OF_PERSON, SIZE, Judge, halve, person_in, whole
from torch import Tensor
from torch.nn import functional

from storyboarder.paths import TRAINED_MODELS
from storyboarder.sources.storygan.facts import LASTING, SIDES, vocabulary
from storyboarder.sources.storygan.model import StoryGan
from storyboarder.sources.storygan.training_run import MODEL
from storyboarder.training.storygan.layered.cartoon_world import CartoonWorld
from storyboarder.training.storygan.layered.facts import columns, counts
from storyboarder.training.storygan.story_buffer import Batch, as_batch


def generated(model: StoryGan, batch: Batch) -> Tensor:
    """The model's frames, with the true frames' staging bits so that pixels can be compared too."""
    stories = []
    for number, (sentences, facts) in enumerate(zip(batch.sentences.numpy(), batch.facts.numpy(), strict=True)):
        noise = model.noise(1, np.random.default_rng(number))
        noise[-1][0, :, : model.staging_bits] = 2 * facts[:, -model.staging_bits :] - 1
        stories.append(model.paint(sentences[None], noise, list(range(model.length)))[0])
    return torch.from_numpy(np.stack(stories))


@torch.no_grad()
def accuracies(judge: Judge, made: Tensor, batch: Batch) -> dict[str, Tensor]:
    """Hits in frames 2 to 5. Place, time and colours count only where that frame's own sentence does not give them."""
    frames, facts, placements, sentences = (
        part[:, 1:].flatten(0, 1) for part in (made, batch.facts, batch.placements, batch.sentences)
    )
    frames = halve(frames)
    predictions = dict(zip(OF_FRAME, judge.frame(whole(frames)), strict=True))
    for side in SIDES:
        predictions |= zip(
            (f"{side}.{name}" for name in OF_PERSON), judge.person(person_in(frames, placements, side)), strict=True
        )
    said = dict(zip(vocabulary(), sentences.split([counts()[name] for name in vocabulary()], dim=1), strict=True))
    size = np.array(vocabulary()["size"])[facts[:, columns(["size"])[0]]]
    seen = {"pose": size != "close-up", "expression": np.isin(size, ["medium", "close-up"])}
    hits: dict[str, list[Tensor]] = {}
    for name, logits in predictions.items():
        fact, truths = name.rpartition(".")[2], facts[:, columns([name])[0]]
        counted = (truths > 0 if fact in OF_PERSON else truths >= 0) & torch.as_tensor(seen.get(fact, True))
        if name in LASTING:
            counted &= ~said[name].any(dim=1)
        hits.setdefault(fact, []).append((logits.argmax(dim=1) == truths)[counted])
    return {fact: torch.cat(own).float() for fact, own in hits.items()}


def texture(made: Tensor, true: Tensor) -> tuple[float, float]:
    """The Laplacian's root mean square against the true frames': at their edges, and where they are flat."""

    def squared_laplacian(story: Tensor) -> Tensor:
        return (story.float().diff(2, 1)[:, :, 1:-1] + story.float().diff(2, 2)[:, 1:-1]).square().mean(dim=-1)

    sums = torch.zeros(2, 2)
    for pair in zip(made, true, strict=True):
        both = torch.stack([squared_laplacian(story) for story in pair])
        edges, flats = both[1] > 30**2, functional.max_pool2d(both[1], 9, 1, 4) < 6**2
        sums += torch.stack([both[:, edges].sum(dim=1), both[:, flats].sum(dim=1)])
    edge, grain = (sums[:, 0] / sums[:, 1]).sqrt().tolist()
    return edge, grain


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("judge", type=Path)
    parser.add_argument("models", type=Path, nargs="*", default=[TRAINED_MODELS / MODEL])
    parser.add_argument("--stories", type=int, default=200)
    arguments = parser.parse_args()
    judge, world = Judge().eval(), CartoonWorld(held_out=True)
    judge.load_state_dict(torch.load(arguments.judge, weights_only=True))
    batch = as_batch([world.story(number, SIZE) for number in range(arguments.stories)], torch.device("cpu"))
    results = {"True frames": batch.frames} | {path.name: generated(StoryGan(path), batch) for path in arguments.models}
    for name, frames in results.items():
        figures = [
            f"{fact} {hits.mean():.1%} of {len(hits)}" for fact, hits in accuracies(judge, frames, batch).items()
        ]
        errors = [(made.float() - true).square().mean() for made, true in zip(frames, batch.frames, strict=True)]
        if error := np.mean(errors):
            edge, grain = texture(frames, batch.frames)
            figures += [f"PSNR {10 * np.log10(255**2 / error):.1f} dB", f"edges {edge:.0%}", f"grain {grain:.2f}x"]
        print(f"{name}: {', '.join(figures)}")


if __name__ == "__main__":
    main()
