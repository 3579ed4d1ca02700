"""A trained StoryGAN, on ONNX Runtime."""

import hashlib
import json
import math
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from storyboarder.errors import StoryboarderError, reason
from storyboarder.inference import bundled
from storyboarder.inference.runner import ModelRunner
from storyboarder.paths import TRAINED_MODELS, is_remote
from storyboarder.progress import Report, silent
from storyboarder.sources.storygan.training_run import MODEL

ABOUT = "storyboarder.storygan"  # The key of our entry in the ONNX metadata.
FORMAT = 2  # It adds the state. A model that has none is still written as 1, which earlier versions can run.
INPUTS = ["sentences", "story", "start", "noise", "wanted"]
OUTPUTS = ["frames", "scores"]
STATE, NEXT_STATE = "state", "next_state"  # Only a model that remembers has this input and this output.
_MAX_BYTES = 2**30
_FRAMES_A_RUN = 10  # Each takes about 30 MB while it is painted.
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

    def __init__(self, path: Path = TRAINED_MODELS / MODEL, report: Report = silent):
        self.path = path
        if path.parent == TRAINED_MODELS:
            bundled.check(path)
        if (stamp := stamp_of(path)) is None or stamp[0] > _MAX_BYTES:
            raise self.unusable("it is too large" if stamp else "there is no such file on this machine")
        try:
            # It is loaded from bytes, so that it cannot name other files. CoreML has no GRU.
            content = path.read_bytes()
            name = f"StoryGAN {hashlib.sha256(content).hexdigest()[:16]}"
            self.runner = ModelRunner(name, lambda device: content, report, unsuited=["coreml"])
        except StoryboarderError:  # The fault is in the choice of device, and not in the file.
            raise
        except Exception as error:  # The runtime's errors share no narrower base.
            raise self.unusable("it is damaged, or is not an ONNX file") from error
        try:
            about = json.loads(self.runner.session.get_modelmeta().custom_metadata_map[ABOUT])
            if about["format"] > FORMAT:
                raise self.unusable("it is from a newer Storyboarder")
            self.sentence_format: str = about["name"]
            self.vocabulary: dict[str, list[str]] = dict(about["vocabulary"])
            self.staging_bits = int(about["coins"])
            # Whether its memory passed the check at the end of its training.
            self.remembers = about.get("remembers") is True
            # Every word of the captions that it learned from. It is empty if the model does not say.
            self.caption_words = frozenset(map(str, about.get("caption_words", ())))
            shapes = {given.name: given.shape for given in self.runner.session.get_inputs()}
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
        inputs, outputs = self.inputs(sentences, noise, state), [*OUTPUTS, NEXT_STATE] if self.remembers else OUTPUTS
        parts = np.array_split(np.array(wanted, np.int64), math.ceil(len(wanted) / _FRAMES_A_RUN))
        try:
            runs = [self.runner.run_named({**inputs, "wanted": part}, outputs) for part in parts]
        except Exception as error:
            raise self.unusable(reason(error)) from error
        frames, scores, *states = zip(*runs, strict=True)
        return Painted(np.concatenate(frames), np.concatenate(scores), states[0][0] if states else None)

    def unusable(self, cause: str) -> StoryboarderError:
        return StoryboarderError(
            f"Cannot use the StoryGAN model {self.path} ({cause}); choose one that `storyboarder train storygan` wrote."
        )
