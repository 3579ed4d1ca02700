"""A trained StoryGAN, on ONNX Runtime."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from storyboarder.errors import StoryboarderError, reason
from storyboarder.inference import bundled
from storyboarder.inference.devices import cpu_session
from storyboarder.paths import TRAINED_MODELS, is_remote
from storyboarder.sources.storygan.training_run import MODEL

ABOUT = "storyboarder.storygan"  # The key of our entry in the ONNX metadata.
FORMAT = 2  # It adds the state. A model that has none is still written as 1, which earlier versions can run.
INPUTS = ["sentences", "story", "start", "noise", "wanted"]
OUTPUTS = ["frames", "scores"]
STATE, NEXT_STATE = "state", "next_state"  # Only a model that remembers has this input and this output.
_MAX_BYTES = 2**30
Floats = NDArray[np.float32]


class Painted(NamedTuple):
    """What one run of a generator gives."""

    frames: NDArray[np.uint8]  # (n, height, width, 3)
    scores: Floats  # (n,): the image discriminator's.
    state: Floats | None  # (stories, state): for the stories' next frames, if the model remembers.


def stamp_of(path: Path) -> tuple[int, int] | None:
    """The file's size and time. A stranger's board may name any path, so a share or a device counts as missing."""
    with suppress(OSError, ValueError):
        if not is_remote(str(path)) and path.is_file():
            return path.stat().st_size, path.stat().st_mtime_ns
    return None


class StoryGan:
    """A generator loaded from its ONNX file, with what its metadata says of its inputs."""

    def __init__(self, path: Path = TRAINED_MODELS / MODEL):
        self.path = path
        if path.parent == TRAINED_MODELS:
            bundled.check(path)
        if (stamp := stamp_of(path)) is None or stamp[0] > _MAX_BYTES:
            raise self.unusable("it is too large" if stamp else "there is no such file on this machine")
        try:
            # It is loaded from bytes, so that it cannot name other files, and on the CPU, since CoreML has no GRU.
            self._session = cpu_session(path.read_bytes())
        except Exception as error:  # The runtime's errors share no narrower base.
            raise self.unusable("it is damaged, or is not an ONNX file") from error
        try:
            about = json.loads(self._session.get_modelmeta().custom_metadata_map[ABOUT])
            if about["format"] > FORMAT:
                raise self.unusable("it is from a newer Storyboarder")
            self.sentence_format: str = about["name"]
            self.vocabulary: dict[str, list[str]] = dict(about["vocabulary"])
            self.staging_bits = int(about["coins"])
            # Whether its memory passed the check at the end of its training.
            self.remembers = about.get("remembers") is True
            # Every word of the captions that it learned from. It is empty if the model does not say.
            self.caption_words = frozenset(map(str, about.get("caption_words", ())))
            shapes = {given.name: given.shape for given in self._session.get_inputs()}
            self.length, self.width = map(int, shapes["sentences"][1:])
            self._noises = [tuple(map(int, shapes[name][1:])) for name in INPUTS[1:4]]
        except (KeyError, TypeError, ValueError) as error:
            raise self.unusable("it is another kind of model") from error

    def noise(self, stories: int, rng: np.random.Generator) -> list[Floats]:
        """Draws the three noise inputs: for the story code, the GRU's first state, and each frame."""
        return [rng.standard_normal((stories, *shape), np.float32) for shape in self._noises]

    def inputs(self, sentences: Floats, noise: list[Floats], state: Floats | None) -> dict[str, Floats]:
        """All but `wanted`, by name. Without a `state`, the stories start afresh."""
        inputs = dict(zip(INPUTS, [sentences, *noise], strict=False))
        if self.remembers:
            inputs[STATE] = np.zeros_like(inputs["story"]) if state is None else state
        return inputs

    def paint(self, sentences: Floats, noise: list[Floats], wanted: list[int], state: Floats | None = None) -> Painted:
        """`sentences` is (stories, length, width), and the `wanted` frames are counted through all the stories."""
        try:
            inputs = {**self.inputs(sentences, noise, state), "wanted": np.array(wanted, np.int64)}
            frames, scores, *states = self._session.run([*OUTPUTS, NEXT_STATE] if self.remembers else OUTPUTS, inputs)
        except Exception as error:
            raise self.unusable(reason(error)) from error
        if not np.isfinite(scores).all():
            raise self.unusable("it computes nonsense")
        return Painted(frames, scores, next(iter(states), None))

    def unusable(self, cause: str) -> StoryboarderError:
        return StoryboarderError(
            f"Cannot use the StoryGAN model {self.path} ({cause}); choose one that `storyboarder train storygan` wrote."
        )
