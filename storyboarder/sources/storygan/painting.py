"""Has a generator paint the wanted panels, from the facts of their sketches or from their captions."""

import zlib
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from storyboarder.board.frame import Alternative, Picture, ranked, sketch_in
from storyboarder.board.request import DraftResult, FrameRequest
from storyboarder.board.source_info import STORYGAN
from storyboarder.directing.cartoon.director import CartoonDirector
from storyboarder.inference.checkpoint import ENCODER, WIDTH
from storyboarder.inference.vectors import TextEncoder
from storyboarder.library import picture_cache
from storyboarder.library.copies import as_jpeg
from storyboarder.sources.storygan.facts import sentence_vectors
from storyboarder.sources.storygan.model import Floats, StoryGan
from storyboarder.sources.storygan.setups import Setup, setup_of

_MAX_SETUPS = 4  # Each of a panel's set-ups has two takes. More would be too slow to type with.
_MAX_SAMPLES = 2 * _MAX_SETUPS
Found = dict[int, tuple[Alternative, ...]]


class FactPainter:
    """Paints with a model of the cartoon. `director` proposes sketches, and the generator gets their facts."""

    def __init__(self, model: StoryGan, director: CartoonDirector):
        self._model, self._director = model, director

    def paint(self, requests: Sequence[FrameRequest], k: int, seed: int) -> DraftResult:
        model, setups = self._model, setups_for(self._director, requests, min(k // 2 + 1, _MAX_SETUPS), seed)
        indices, found, state = list(setups), Found(), None
        ranks = range(max(map(len, setups.values()), default=0))
        stories = [[own[min(rank, len(own) - 1)] for own in setups.values()] for rank in ranks]
        told = [self._tell(story) for story in stories]
        for start in range(0, len(indices), model.length):
            part = slice(start, start + model.length)
            sentences = np.stack([vectors[part] for vectors in told]).repeat(2, axis=0)
            takes = {index: _takes(len(setups[index]), k) for index in indices[part]}
            painted, state = self._paint(takes, sentences, state, requests, seed)
            found |= {index: _alternatives(frames[:k]) for index, frames in painted.items()}
        return _answer(requests, found)

    def _tell(self, story: list[Setup]) -> Floats:
        """Its sentence vectors, padded to a multiple of the model's length."""
        model = self._model
        story = story + story[-1:] * (-len(story) % model.length)
        if model.remembers:
            return sentence_vectors(story, model.vocabulary)
        return np.vstack([sentence_vectors([setup], model.vocabulary) for setup in story])

    def _paint(
        self,
        takes: dict[int, list[int]],
        sentences: Floats,
        state: Floats | None,
        requests: Sequence[FrameRequest],
        seed: int,
    ) -> tuple[dict[int, list[NDArray[np.uint8]]], Floats | None]:
        """Each panel's frames, the best first, and the next state. `takes` are the stories that it is painted from."""
        model = self._model
        noise = model.noise(len(sentences), _rng(seed, ""))
        # Noise is seeded by a panel's words, so that its frames do not depend on its position.
        for step, index in enumerate(takes):
            noise[-1][:, step] = model.noise(len(sentences), _rng(seed, requests[index].beat.caption))[-1][:, 0]
        noise[-1][1::2] = -noise[-1][::2]
        wanted = [story * model.length + step for step, own in enumerate(takes.values()) for story in own]
        painted = model.paint(sentences, noise, wanted, state)
        results = dict(zip(wanted, zip(painted.frames, painted.scores, strict=True), strict=True))
        found = {
            index: _in_order({story: results[story * model.length + step] for story in own})
            for step, (index, own) in enumerate(takes.items())
        }
        return found, painted.state


def _takes(setups: int, k: int) -> list[int]:
    """Stories 2n and 2n + 1 are two takes of a panel's nth set-up, with opposite staging bits.

    The first set-up always gets both, so that the discriminator has a choice. Others do only to make up `k`.
    """
    return [story for story in range(2 * setups) if story % 2 == 0 or story // 2 < max(1, k - setups)]


def _in_order(takes: dict[int, tuple[NDArray[np.uint8], float]]) -> list[NDArray[np.uint8]]:
    """Each set-up's better take, and then the others by their scores."""
    by_score = sorted(takes, key=lambda story: -takes[story][1])
    better = {story // 2: story for story in reversed(by_score)}.values()
    return [takes[story][0] for story in (*sorted(better), *(story for story in by_score if story not in better))]


class CaptionPainter:
    """Paints with a model of the user's own sequences, which reads SigLIP's vectors of the captions."""

    def __init__(self, model: StoryGan, texts: Callable[[], TextEncoder]):
        if (model.sentence_format, model.width) != (ENCODER, WIDTH):
            raise model.unusable(f"it reads {model.sentence_format} vectors, which a story cannot be turned into")
        self._model, self._texts = model, texts()

    def paint(self, requests: Sequence[FrameRequest], k: int, seed: int) -> DraftResult:
        model, found, samples = self._model, Found(), min(k + 2, _MAX_SAMPLES)
        for start in range(0, len(requests), model.length):
            story = list(requests[start : start + model.length])
            if steps := [step for step, request in enumerate(story) if request.wanted]:
                story += story[-1:] * (model.length - len(story))
                sentences = self._texts.encode([request.search or request.beat.caption for request in story])
                wanted = [sample * model.length + step for sample in range(samples) for step in steps]
                noise = model.noise(samples, _rng(seed, ""))
                frames, scores, _ = model.paint(sentences[None].repeat(samples, axis=0), noise, wanted)
                # Samples are ranked as whole stories, so that the first choices belong together.
                best = np.argsort(-scores.reshape(samples, -1).mean(axis=1), kind="stable")[:k]
                found |= {
                    start + step: _alternatives(list(frames[best * len(steps) + n])) for n, step in enumerate(steps)
                }
        return _answer(requests, found)


def setups_for(
    director: CartoonDirector, requests: Sequence[FrameRequest], most: int, seed: int
) -> dict[int, list[Setup]]:
    """Different set-ups for each wanted request, by its index. The best comes first."""
    wanted, setups = [index for index, request in enumerate(requests) if request.wanted], {}
    for index, result in zip(wanted, director.direct(requests, 12, seed).results, strict=True):
        sketches = filter(None, (sketch_in(shot.background) for shot in result.alternatives))
        setups[index] = list(dict.fromkeys(map(setup_of, sketches)))[:most]
    return setups


def _answer(requests: Sequence[FrameRequest], found: Found) -> DraftResult:
    return DraftResult(tuple(requests[index].result(alternatives) for index, alternatives in found.items()))


def _rng(seed: int, words: str) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(f"{seed} {words}".encode(errors="replace")))


def _alternatives(frames: Sequence[NDArray[np.uint8]]) -> tuple[Alternative, ...]:
    digests = dict.fromkeys(picture_cache.put(as_jpeg(Image.fromarray(frame))) for frame in frames)
    return ranked(Picture(STORYGAN.name, digest) for digest in digests)
