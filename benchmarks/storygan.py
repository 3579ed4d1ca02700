"""Whether generated frames keep to stories that were never trained on.

python benchmarks/storygan.py JUDGE.pt [MODEL.onnx...]    (storygan_judge.py trains the judge)
"""

import sys
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from storygan_judge import JUDGED, SIZE, Judge

from storyboarder.paths import TRAINED_MODELS
from storyboarder.sources.storygan.facts import NONE, vocabulary
from storyboarder.sources.storygan.model import MODEL, StoryGan
from storyboarder.training.storygan.stage_world import StageWorld
from storyboarder.training.storygan.stories import Story

STORIES = 200
Frames = NDArray[np.uint8]


def generated(model: StoryGan, story: Story, number: int) -> Frames:
    """With the coins as they fell for the true frames, so that pixels can be compared too."""
    noise = model.noise(1, np.random.default_rng(number))
    noise[-1][0, :, : model.coins] = 2 * story.facts[:, -model.coins :] - 1
    return model.paint(story.sentences[None], noise, list(range(model.length)))[0]


def accuracies(judge: Judge, frames: list[Frames], stories: list[Story]) -> dict[str, float]:
    """Of frames 2 to 5. Place, time and colours count only where that frame's own sentence does not give them."""
    words = vocabulary()
    starts = dict(zip(words, np.cumsum([0, *map(len, words.values())]), strict=False))
    with torch.no_grad():
        verdicts = [judge(torch.from_numpy(own[1:]).permute(0, 3, 1, 2) / 127.5 - 1) for own in frames]
    facts, sentences = np.vstack([s.facts[1:] for s in stories]), np.vstack([s.sentences[1:] for s in stories])
    truths = {name: np.array(values)[facts[:, column]] for column, (name, values) in enumerate(words.items())}
    right: dict[str, list[bool]] = {}
    for name, logits in zip(JUDGED, zip(*verdicts, strict=True), strict=True):
        fact = name.rpartition(".")[2]
        counts = truths[name] != NONE
        if fact == "pose":
            counts &= truths["size"] != "close-up"  # which shows none
        elif fact != "size":
            counts &= ~sentences[:, starts[name] : starts[name] + len(words[name])].any(axis=1)
        judged = np.array(words[name])[torch.cat(logits).argmax(dim=1).numpy()]
        right.setdefault(fact, []).extend((judged == truths[name])[counts])
    return {fact: 100 * float(np.mean(hits)) for fact, hits in right.items()}


def detail(frames: NDArray[np.float32]) -> float:
    """The root mean square of the Laplacian, which blur lowers."""
    return float(
        np.sqrt(np.square(np.diff(frames, 2, axis=2)[..., 1:-1, :] + np.diff(frames, 2, axis=3)[:, :, 1:-1]).mean())
    )


def main(judge_file: str, *paths: str) -> None:
    judge, world = Judge().eval(), StageWorld(held_out=True)
    judge.load_state_dict(torch.load(judge_file, weights_only=True))
    stories = [world.story(number, SIZE) for number in range(STORIES)]
    results = {"True frames": [story.frames for story in stories]}
    for path in map(Path, paths or [TRAINED_MODELS / MODEL]):
        model = StoryGan(path)
        results[path.name] = [generated(model, story, number) for number, story in enumerate(stories)]
    true = np.array(results["True frames"], np.float32)
    for name, frames in results.items():
        figures = [f"{fact} {share:.1f}%" for fact, share in accuracies(judge, frames, stories).items()]
        made = np.array(frames, np.float32)
        if error := np.square(made - true).mean():
            figures += [f"PSNR {10 * np.log10(255**2 / error):.1f} dB", f"detail {detail(made) / detail(true):.0%}"]
        print(f"{name}: {', '.join(figures)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
