import json

import numpy as np
import pytest

from storyboarder.errors import StoryboarderError
from storyboarder.files import sha256
from storyboarder.inference import checkpoint
from storyboarder.inference.vectors import unit
from storyboarder.library.size_probe import SizeProbe
from storyboarder.library.sizes import PICTURE_SIZES
from storyboarder.progress import silent
from storyboarder.training.cache import VectorCache
from storyboarder.training.shot_sizes import train

CENTRES = unit(np.random.default_rng(0).normal(size=(len(PICTURE_SIZES), 768)))


def write_data(folder, per_size=6, dev_labels=PICTURE_SIZES):
    """Files whose cached vectors lie around a centre for each size. Each size's first is a dev row."""
    (folder / "shots/pictures").mkdir(parents=True)
    rng, cache, rows = np.random.default_rng(1), VectorCache(checkpoint.BASE.revision[:8]), []
    for size, dev_label, centre in zip(PICTURE_SIZES, dev_labels, CENTRES, strict=True):
        for number in range(per_size):
            path = folder / f"shots/pictures/{size} {number}.jpg"
            path.write_text(path.stem)
            cache.put(f"picture:{sha256(path)}", unit(centre + unit(rng.normal(size=768))))
            rows.append(
                {"picture": path.stem, "size": size if number else dev_label, "split": "train" if number else "dev"}
            )
    (folder / "shots/sizes.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return folder


def test_the_probe_learns_the_sizes_and_the_dev_rows_only_measure_it(tmp_path):
    said = []
    train(write_data(tmp_path / "right"), tmp_path / "a", silent, said.append)
    train(write_data(tmp_path / "wrong", dev_labels=PICTURE_SIZES[::-1]), tmp_path / "b", silent, said.append)
    first, second = SizeProbe.load(tmp_path / "a"), SizeProbe.load(tmp_path / "b")
    assert tuple(first.sizes(CENTRES)) == PICTURE_SIZES
    assert np.array_equal(first.weights, second.weights)
    assert said[1].startswith("On 5 dev pictures, 100.0% are right")
    assert said[3].startswith("On 5 dev pictures, 20.0% are right")


def test_too_few_pictures_of_a_size_are_refused(tmp_path):
    with pytest.raises(StoryboarderError, match="too few extreme close-up pictures"):
        train(write_data(tmp_path, per_size=3), tmp_path / "out", silent, print)
