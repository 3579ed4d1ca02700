"""Finds a picture tower's outliers, which its int8 conversion has to know, and writes them in models/.

python benchmarks/calibrate.py PICTURES [COUNT] [base|large]

Use pictures that no figure is measured on.
"""

import sys
from pathlib import Path

import numpy as np
import onnx

from storyboarder.inference.checkpoint import BASE, LARGE
from storyboarder.inference.devices import cpu_session
from storyboarder.inference.model_files import tower_file
from storyboarder.inference.siglip import tower_pixels
from storyboarder.library.decode import decode_for_encoder


def main(folder: str, count: str = "100", size: str = "base") -> None:
    model = {"base": BASE, "large": LARGE}[size]
    tower = onnx.load(tower_file(model, "vision", "fp32"))
    norms, hidden = (
        [n.output[0] for n in tower.graph.node if n.op_type == op] for op in ("LayerNormalization", "Gelu")
    )
    watched = {"attention": norms[0::2], "mlp": norms[1::2], "hidden": hidden}
    watched = {kind: layers[: model.layers] for kind, layers in watched.items()}  # The rest are the pooling head's.
    names = [name for layers in watched.values() for name in layers]
    tower.graph.output.extend(map(onnx.helper.make_empty_tensor_value_info, names))
    session = cpu_session(tower.SerializeToString())

    files = sorted(Path(folder).iterdir())
    peaks = dict.fromkeys(names, np.zeros(1))
    for path in files[:: max(1, len(files) // int(count))][: int(count)]:
        picture = decode_for_encoder(path, side=model.picture_size)
        values = session.run(names, {"input": tower_pixels(picture, model.picture_size)[None]})
        peaks = {
            n: np.maximum(peaks[n], np.abs(value).max(axis=(0, 1))) for n, value in zip(names, values, strict=True)
        }
    stacked = {kind: np.array([peaks[name] for name in layers], np.float16) for kind, layers in watched.items()}
    np.savez_compressed(model.peaks, allow_pickle=False, **stacked)


if __name__ == "__main__":
    main(*sys.argv[1:])
