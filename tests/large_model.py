"""A real SigLIP checkpoint with random weights, small enough to stand in for the large one."""

from dataclasses import replace

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

from storyboarder.files import sha256
from storyboarder.inference.checkpoint import BASE, LARGE, WEIGHTS, PinnedFile

WIDTH, HIDDEN, LAYERS, SIZE = 64, 256, 2, 48
_SMALLER = {768: WIDTH, 3 * 768: 3 * WIDTH, 3072: HIDDEN, 196: (SIZE // 16) ** 2}


def write_checkpoint(folder):
    """It has the base model's tensors, in fewer and narrower layers."""
    rng, tensors = np.random.default_rng(0), {}
    with safe_open(BASE.folder() / WEIGHTS, framework="numpy") as base:
        for name in sorted(base.keys()):
            if ".layers." not in name or int(name.split(".")[3]) < LAYERS:
                shape = [_SMALLER.get(length, length) for length in base.get_slice(name).get_shape()]
                is_gain = "norm" in name and name.endswith("weight")
                tensors[name] = np.asarray(is_gain + (rng.random(shape, np.float32) - 0.5) / 4, np.float32)
    save_file(tensors, weights := folder / WEIGHTS)
    widths = {"attention": WIDTH, "mlp": WIDTH, "hidden": HIDDEN}
    np.savez(peaks := folder / "peaks.npz", **{kind: np.ones((LAYERS, width)) for kind, width in widths.items()})
    files = {WEIGHTS: PinnedFile(weights.stat().st_size, sha256(weights))}
    return replace(LARGE, files=files, width=WIDTH, layers=LAYERS, picture_size=SIZE, peaks=peaks)
