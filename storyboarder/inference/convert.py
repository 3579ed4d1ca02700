"""Builds SigLIP 2's two towers as ONNX graphs straight from its safetensors, without torch."""

from collections.abc import Callable

import numpy as np
import onnx
from numpy.typing import NDArray
from safetensors import safe_open

from storyboarder.inference import bundled
from storyboarder.inference.checkpoint import TOKENS, WEIGHTS, Checkpoint, Precision, Tower
from storyboarder.inference.graph import CONTRIB_DOMAIN, Graph, Layer
from storyboarder.inference.vectors import Vectors

_HEAD_WIDTH = 64
_PATCH = 16
_OUTLIER_UNITS = 64  # This many hidden units of each layer stay in float.


def build(model: Checkpoint, tower: Tower, precision: Precision, fast_gelu: bool = False) -> onnx.ModelProto:
    """Text: token vectors (batch, 64, width). Vision: pixels (batch, 3, size, size). Both give (batch, width)."""
    int8 = precision == "int8"
    with safe_open(model.folder() / WEIGHTS, framework="numpy") as tensors:

        def weight(name: str) -> Vectors:
            return np.asarray(tensors.get_tensor(f"{tower}_model.{name}"), np.float32)

        if tower == "text":
            text = _Transformer(model, weight, int8, fast_gelu)
            return text.model([TOKENS, model.width], _text_tower(text), model.width)
        vision = (
            _CalibratedTransformer(model, weight, fast_gelu) if int8 else _Transformer(model, weight, int8, fast_gelu)
        )
        return vision.model([3, model.picture_size, model.picture_size], _vision_tower(vision), model.width)


class _Transformer(Graph):
    """A graph with the encoder layers that both towers share. `weight` looks a tensor up by name."""

    def __init__(self, model: Checkpoint, weight: Callable[[str], Vectors], int8: bool, fast_gelu: bool):
        super().__init__(fast_gelu)
        self.weight = weight
        self.width, self.heads = model.width, model.width // _HEAD_WIDTH
        self._layers, self._int8 = model.layers, int8

    def layer(self, name: str) -> Layer:
        return self.weight(f"{name}.weight"), self.weight(f"{name}.bias")

    def encoder(self, x: str) -> str:
        x = self.op("Add", x, self.weight("embeddings.position_embedding.weight"))
        for depth in range(self._layers):
            name = f"encoder.layers.{depth}"
            out = self.layer(f"{name}.self_attn.out_proj")
            x = self.op("Add", x, self.linear(self._attention(x, name, depth), out, self._int8))
            x = self.op("Add", x, self._mlp(x, name, depth))
        return x

    def patch_tokens(self) -> str:
        """The input picture as (batch, patches, width)."""
        patches = self.op("Conv", "input", *self.layer("embeddings.patch_embedding"), strides=(_PATCH, _PATCH))
        return self.op("Transpose", self.reshape(patches, 0, self.width, -1), perm=(0, 2, 1))

    def _projections(self, name: str) -> list[Layer]:
        return [self.layer(f"{name}.self_attn.{part}_proj") for part in "qkv"]

    def _attention(self, x: str, name: str, depth: int) -> str:
        def heads(x: str, *order: int) -> str:
            return self.op("Transpose", self.reshape(x, 0, 0, self.heads, _HEAD_WIDTH), perm=order)

        x = self.norm(x, self.layer(f"{name}.layer_norm1"))
        query, key, value = (self.linear(x, layer, self._int8) for layer in self._projections(name))
        scores = self.op("MatMul", heads(query, 0, 2, 1, 3), heads(key, 0, 2, 3, 1))
        scores = self.op("Mul", scores, np.array([_HEAD_WIDTH**-0.5], np.float32))
        mixed = self.op("MatMul", self.op("Softmax", scores), heads(value, 0, 2, 1, 3))
        return self.reshape(self.op("Transpose", mixed, perm=(0, 2, 1, 3)), 0, 0, self.width)

    def _mlp(self, x: str, name: str, depth: int) -> str:
        x = self.norm(x, self.layer(f"{name}.layer_norm2"))
        hidden = self.gelu(self.linear(x, self.layer(f"{name}.mlp.fc1"), self._int8))
        # This layer is never int8. A few hidden units are hundreds of times the rest, which would silently ruin it.
        return self.linear(hidden, self.layer(f"{name}.mlp.fc2"))


class _CalibratedTransformer(_Transformer):
    """The picture tower with every large product in int8, which is accurate only because its outliers are known."""

    def __init__(self, model: Checkpoint, weight: Callable[[str], Vectors], fast_gelu: bool):
        super().__init__(model, weight, int8=True, fast_gelu=fast_gelu)
        self._peaks = {name: peaks.astype(np.float32) for name, peaks in bundled.read_arrays(model.peaks).items()}

    def patch_tokens(self) -> str:
        """On a CPU, cutting the patches out and multiplying them is quicker than the same convolution."""
        weight, bias = self.layer("embeddings.patch_embedding")
        stacked = self.op("SpaceToDepth", "input", blocksize=_PATCH)  # Its channels go by row, column and colour.
        patches = self.op("Transpose", self.reshape(stacked, 0, 0, -1), perm=(0, 2, 1))
        return self.linear(patches, (weight.transpose(0, 2, 3, 1).reshape(self.width, -1), bias))

    def _attention(self, x: str, name: str, depth: int) -> str:
        norm, layers = _smooth_outliers(
            self.layer(f"{name}.layer_norm1"), self._projections(name), self._peaks["attention"][depth]
        )
        x = self.norm(x, norm)
        projected = [self.linear(x, layer, int8=True) for layer in layers]
        return self.op("MultiHeadAttention", *projected, num_heads=self.heads, domain=CONTRIB_DOMAIN)

    def _mlp(self, x: str, name: str, depth: int) -> str:
        """An MLP is a sum over its hidden units, so the few outliers can be a small float MLP beside the rest."""
        norm, ((up, up_bias),) = _smooth_outliers(
            self.layer(f"{name}.layer_norm2"), [self.layer(f"{name}.mlp.fc1")], self._peaks["mlp"][depth]
        )
        down, down_bias = self.layer(f"{name}.mlp.fc2")
        x = self.norm(x, norm)

        def part(units: NDArray[np.intp], bias: Vectors, int8: bool) -> str:
            hidden = self.gelu(self.linear(x, (up[units], up_bias[units]), int8))
            return self.linear(hidden, (down[:, units], bias), int8)

        outliers, ordinary = np.split(np.argsort(-self._peaks["hidden"][depth], kind="stable"), [_OUTLIER_UNITS])
        return self.op(
            "Add", part(ordinary, down_bias, int8=True), part(outliers, np.zeros_like(down_bias), int8=False)
        )


def _smooth_outliers(norm: Layer, layers: list[Layer], peaks: Vectors) -> tuple[Layer, list[Layer]]:
    """The same function, with the norm's outlier channels scaled down and their weights scaled up (SmoothQuant)."""
    weight_peaks = np.abs(np.concatenate([weight for weight, _ in layers])).max(axis=0)
    scale = np.sqrt(np.maximum(peaks, 1e-3) / np.maximum(weight_peaks, 1e-4))
    return (norm[0] / scale, norm[1] / scale), [(weight * scale, bias) for weight, bias in layers]


def _text_tower(graph: _Transformer) -> str:
    # SigLIP pools the last position, which is usually padding.
    last = graph.op("Gather", graph.encoder("input"), np.array([TOKENS - 1], np.int64), axis=1)
    normalised = graph.norm(last, graph.layer("final_layer_norm"))
    return graph.linear(graph.reshape(normalised, 0, graph.width), graph.layer("head"))


def _vision_tower(graph: _Transformer) -> str:
    x = graph.encoder(graph.patch_tokens())
    pooled = graph.linear(
        _attention_pool(graph, graph.norm(x, graph.layer("post_layernorm"))), graph.layer("head.attention.out_proj")
    )
    hidden = graph.gelu(graph.linear(graph.norm(pooled, graph.layer("head.layernorm")), graph.layer("head.mlp.fc1")))
    return graph.op("Add", pooled, graph.linear(hidden, graph.layer("head.mlp.fc2")))


def _attention_pool(graph: _Transformer, x: str) -> str:
    """One learned probe attends over the patches: (batch, patches, width) to (batch, width).

    The probe is constant, so it is folded into the keys' weights, and values are projected after pooling.
    """
    projections = graph.weight("head.attention.in_proj_weight")
    to_query, to_key, to_value = projections.reshape(3, graph.heads, _HEAD_WIDTH, graph.width)
    query_bias, _, value_bias = graph.weight("head.attention.in_proj_bias").reshape(3, graph.heads, _HEAD_WIDTH)
    query = (to_query @ graph.weight("head.probe").ravel() + query_bias) * np.float32(_HEAD_WIDTH**-0.5)
    scores = graph.op("MatMul", x, np.einsum("hd,hdw->wh", query, to_key))  # (batch, patches, heads)
    scores = graph.op("Transpose", scores, perm=(0, 2, 1))
    mixed = graph.op("MatMul", graph.op("Softmax", scores), x)  # (batch, heads, width)
    values = graph.op("MatMul", graph.reshape(mixed, 0, graph.heads, 1, graph.width), to_value.transpose(0, 2, 1))
    return graph.op("Add", graph.reshape(values, 0, graph.width), value_bias.ravel())
