"""Writes a generator, with its image discriminator to rank samples, as the one ONNX file that the app runs."""

import json
import tempfile
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from storyboarder.files import replacing
from storyboarder.sources.storygan.model import ABOUT, FORMAT, INPUTS, NEXT_STATE, OUTPUTS, STATE
from storyboarder.training import onnx_export
from storyboarder.training.storygan.discriminators import ImageDiscriminator
from storyboarder.training.storygan.memory import remembers
from storyboarder.training.storygan.networks import Generator, Noise, draw_noise
from storyboarder.training.storygan.stories import SentenceFormat

_LARGE = 20_000  # Tensors with fewer weights than this cost little and matter most, so they stay as floats.


class Exported(nn.Module):
    """The network that the app runs: the generator, and the image discriminator to score its frames."""

    def __init__(self, generator: Generator, discriminator: ImageDiscriminator):
        super().__init__()
        self.generator, self.discriminator = generator, discriminator

    def forward(
        self,
        sentences: Tensor,
        story: Tensor,
        start: Tensor,
        noise: Tensor,
        wanted: Tensor,
        state: Tensor | None = None,
    ) -> tuple[Tensor, ...]:
        """Paints only the `wanted` frames, counted through all the stories: (n, height, width, 3) bytes, and (n,).

        Given the `state` that the stories have reached, it also returns the next.
        """
        latents = self.generator.encode(sentences, Noise(story, start, noise), state)
        frames = self.generator.painter(latents.codes.flatten(0, 1)[wanted]).clamp(-1, 1)
        states = latents.story[:, None].expand(-1, self.generator.config.length, -1).flatten(0, 1)
        scores = self.discriminator(
            self.discriminator.extract_features(frames), sentences.flatten(0, 1)[wanted], states[wanted]
        )
        pixels = (frames * 127.5 + 128).to(torch.uint8).permute(0, 2, 3, 1)
        # Variants with no GRU would otherwise lose the `start` input.
        painted = pixels, scores.mean(dim=1) + 0 * start.sum()
        return painted if state is None else (*painted, latents.state)


def export(
    generator: Generator, discriminator: ImageDiscriminator, sentence_format: SentenceFormat, path: Path
) -> None:
    config, cpu = generator.config, torch.device("cpu")
    network = Exported(Generator(config), ImageDiscriminator(config)).eval()
    network.load_state_dict(Exported(generator, discriminator).state_dict())
    example = (torch.zeros(2, config.length, config.sentence), *draw_noise(config, 2, cpu), torch.arange(3))
    inputs, outputs = dict(zip(INPUTS, example, strict=True)), OUTPUTS
    if has_memory := remembers(network.generator):
        inputs, outputs = {**inputs, STATE: torch.zeros(2, config.state)}, [*outputs, NEXT_STATE]
    axes = {name: {0: "n" if name in ("wanted", *OUTPUTS) else "stories"} for name in (*inputs, *outputs)}
    with tempfile.TemporaryDirectory() as folder:
        onnx_export.export(network, inputs, outputs, axes, Path(folder, path.name))
        model = onnx.load(Path(folder, path.name))
    _store_as_bytes(model.graph)
    about = {
        "format": FORMAT if has_memory else 1,
        "name": sentence_format.name,
        "width": sentence_format.width,
        "vocabulary": sentence_format.vocabulary,
        "coins": sentence_format.staging_bits,
        "remembers": has_memory,
        "caption_words": sentence_format.caption_words,
    }
    helper.set_model_props(model, {ABOUT: json.dumps(about)})
    with replacing(path) as temporary:
        temporary.write_bytes(model.SerializeToString())


def _store_as_bytes(graph: onnx.GraphProto) -> None:
    """Stores large weights as a byte each. The runtime turns them back into floats as it loads."""
    restoring = []
    for tensor in list(graph.initializer):
        weights, name = numpy_helper.to_array(tensor), tensor.name
        if weights.dtype == np.float32 and weights.size > _LARGE:
            within = tuple(range(1, weights.ndim)) if len(weights) > 1 else -1
            within = 0 if len(weights) > _LARGE else within  # A learned map's rows are too short to have a scale each.
            scale = np.abs(weights).max(axis=within, keepdims=True) / 127 + 1e-12
            tensor.CopyFrom(numpy_helper.from_array(np.round(weights / scale).astype(np.int8), f"{name}.bytes"))
            graph.initializer.append(numpy_helper.from_array(scale, f"{name}.scale"))
            restoring += [
                helper.make_node("Cast", [f"{name}.bytes"], [f"{name}.steps"], to=onnx.TensorProto.FLOAT),
                helper.make_node("Mul", [f"{name}.steps", f"{name}.scale"], [name]),
            ]
    nodes = [*restoring, *graph.node]
    del graph.node[:]
    graph.node.extend(nodes)
