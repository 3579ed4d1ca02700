"""Makes the probe that tells night from day and inside from out, from SigLIP's vectors of descriptions of each."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from storyboarder.files import replacing
from storyboarder.inference.vectors import TextEncoder, Vectors, unit
from storyboarder.library.surroundings import SURROUNDINGS_PROBE

_ROOMS = """a kitchen, a living room, a bedroom, a bathroom, an office, a corridor, a restaurant, a bar, a shop, \
a classroom, a hospital ward, a church interior, a warehouse interior, a theatre, a museum gallery, a sports hall, \
the inside of a car, the inside of a train""".split(", ")
_OPEN_PLACES = """a street, a field, a forest, a beach, mountains, a garden, the front of a house, \
the outside of a building, a city skyline, a road, a harbour, a desert, a stadium, a railway track, the sky, a lake, \
a market square, a car park""".split(", ")
_SUBJECTS = ("a person", "people", "a close-up of a face", "a film still", "a dog", "a scene")
# For night and for inside: the cosine at which a picture could be either, and how much more makes a unit of log-odds.
# They were read off the training stills of shot sizes, laid out in order of cosine.
_THRESHOLDS, _SPREADS = np.array([0.018, 0.003]), np.array([0.015, 0.018])


def write_probe(out: Path, texts: TextEncoder) -> None:
    def direction(towards: Sequence[str], away: Sequence[str]) -> Vectors:
        return unit(texts.encode(towards).mean(axis=0) - texts.encode(away).mean(axis=0))

    scenes = [*_OPEN_PLACES[:10], *_ROOMS[:4], *_SUBJECTS]
    night = direction(
        [f"{scene} at night, in the dark" for scene in scenes],
        [f"{scene} in the daytime, in daylight" for scene in scenes],
    )
    by_place = direction(
        [f"a photo of {place}, indoors" for place in _ROOMS],
        [f"a photo of {place}, outdoors" for place in _OPEN_PLACES],
    )
    by_subject = direction(
        [f"{subject} indoors, in a room" for subject in _SUBJECTS],
        [f"{subject} outdoors, in the open air" for subject in _SUBJECTS],
    )
    weights = np.column_stack([night, unit(by_place + by_subject)]) / _SPREADS
    out.mkdir(parents=True, exist_ok=True)
    with replacing(out / SURROUNDINGS_PROBE) as temporary, temporary.open("wb") as file:
        np.savez(file, weights=weights.astype(np.float32), biases=(-_THRESHOLDS / _SPREADS).astype(np.float32))
