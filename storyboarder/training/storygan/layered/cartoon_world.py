"""Endless five-frame stories, painted as cartoon sketches."""

import random
import zlib
from dataclasses import replace
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from storyboarder.cartoon.painter.actors import box_of
from storyboarder.cartoon.painter.scene import render_sketch
from storyboarder.cartoon.projection import Projection
from storyboarder.cartoon.sketch import Age, Appearance, Build, Figure, Hair, Hat, Outfit, Sketch, Time, Weather
from storyboarder.cartoon.wardrobe import TOPS, dress
from storyboarder.cartoon.world import expressions, poses, settings
from storyboarder.painting.pixels import as_picture
from storyboarder.sources.storygan.facts import facts_of, sentence_vectors, vocabulary
from storyboarder.sources.storygan.setups import MOUNTS, SEATED, SEATS, Setup, Size, nearest_trained
from storyboarder.training.storygan.layered.plates import emphasise, face_of, placements_of
from storyboarder.training.storygan.layered.staging import STAGING_BITS, to_sketch
from storyboarder.training.storygan.stories import CELL, SentenceFormat, Story

_SIZES: dict[Size, int] = {"establishing": 1, "wide": 4, "full": 4, "medium": 7, "close-up": 5}
_COMMON_POSES = ["stand", "stand", "walk", "walk", "run", "talk", "talk", "hold", "hold", "sit", "sit"]


class CartoonWorld:
    """Makes random cartoon stories to train on.

    An eighth of all possible frames are kept for measuring. `held_out` stories have only those, and others none.
    """

    length = 5
    count = None

    def __init__(self, seed: int = 0, held_out: bool = False):
        self._seed, self._held_out = seed, held_out
        words = vocabulary()
        self._indices = {name: {value: index for index, value in enumerate(words[name])} for name in words}
        self.sentence_format = SentenceFormat("stage", sum(map(len, words.values())), words, len(STAGING_BITS))

    def story(self, number: int, size: tuple[int, int]) -> Story:
        rng = random.Random(f"{self._seed} {self._held_out} {number}")
        setups = self.setups(rng)
        staging_bits = [random_staging_bits(rng) for _ in setups]
        stagings = [to_sketch(setup, *bits) for setup, bits in zip(setups, staging_bits, strict=True)]
        return Story(
            sentence_vectors(setups, self.sentence_format.vocabulary),
            np.stack([_pixels(sketch, *size) for sketch, _ in stagings]),
            np.stack([_emphasis(sketch, *size) for sketch, _ in stagings]),
            np.stack([self.facts(setup, bits) for setup, bits in zip(setups, staging_bits, strict=True)]),
            np.stack([placements_of(*staging) for staging in stagings]),
        )

    def facts(self, setup: Setup, staging_bits: list[bool]) -> NDArray[np.int64]:
        """Each value's index in the vocabulary, then the staging bits."""
        facts = facts_of(setup)
        return np.array([indices[facts[name]] for name, indices in self._indices.items()] + staging_bits, np.int64)

    def setups(self, rng: random.Random) -> list[Setup]:
        location, cast = random_location(rng), [_random_appearance(rng), _random_appearance(rng)]
        setups: list[Setup] = []
        while len(setups) < self.length:
            if rng.random() < 0.25:
                moved = random_location(rng)
                location = rng.choice(
                    [moved, replace(location, setting=moved.setting), replace(location, time=moved.time)]
                )
            if rng.random() < 0.12:
                cast[rng.randrange(2)] = _random_appearance(rng)
            shots = iter(lambda: nearest_trained(self._random_shot(location, cast, rng)), None)  # noqa: B023 (used at once)
            setups.append(next(shot for shot in shots if is_held_out(shot) == self._held_out))
        return setups

    def _random_shot(self, location: Setup, cast: list[Appearance], rng: random.Random) -> Setup:
        (shown,) = rng.choices([(), (0,), (1,), (0, 1)], [3, 6, 4, 6])
        words = self.sentence_format.vocabulary
        left, right = (
            _random_figure(appearance, location, words["left.holding"], rng) if side in shown else None
            for side, appearance in enumerate(cast)
        )
        if left and right and rng.random() < 0.3:
            right = replace(left, appearance=right.appearance)
        sizes: list[Size] = rng.choices(list(_SIZES), list(_SIZES.values())) if shown else list(_SIZES)[:4]
        thing = rng.choice(words["thing"]) if rng.random() < 0.75 else None
        return replace(location, size=rng.choice(sizes), left=left, right=right, thing=thing)


def is_held_out(setup: Setup) -> bool:
    if settings()[setup.setting].is_airless and not (setup.figures or setup.thing):
        return False  # Such a set has only one light, so it would never be seen.
    return zlib.crc32(" ".join(facts_of(setup).values()).encode()) % 8 == 0


def random_staging_bits(rng: random.Random) -> list[bool]:
    return [rng.random() < 0.5 for _ in STAGING_BITS]


def random_location(rng: random.Random) -> Setup:
    (weather,) = rng.choices(get_args(Weather), [14, 1, 2, 1, 1, 1])
    (time,) = rng.choices(get_args(Time), [2, 4, 2, 3])
    return Setup(rng.choice(sorted(settings())), time, weather)


def _random_appearance(rng: random.Random) -> Appearance:
    (age,) = rng.choices(get_args(Age), [2, 5, 1])
    appearance = replace(dress(str(rng.random()), rng.choice(get_args(Build)), age), top=rng.choice(TOPS))
    return with_any_traits(appearance, 0.2, rng)


def with_any_traits(appearance: Appearance, odds: float, rng: random.Random) -> Appearance:
    """The user can give anyone anything. Each trait is drawn afresh at these odds."""
    rare = {"hair": get_args(Hair), "outfit": get_args(Outfit), "hat": get_args(Hat), "glasses": (True,)}
    return replace(appearance, **{trait: rng.choice(values) for trait, values in rare.items() if rng.random() < odds})


def _random_figure(appearance: Appearance, location: Setup, portable: list[str], rng: random.Random) -> Figure:
    pose = rng.choice([*poses(), *_COMMON_POSES])
    on = None
    if pose in SEATED and (pose in {"sit", "work"} or rng.random() < 0.2):
        on = rng.choice([settings()[location.setting].seat, *SEATS[:1], rng.choice(SEATS)])
    elif mounts := [mount for mount, needed in MOUNTS.items() if needed == pose]:
        on = rng.choice([*mounts, None] if pose == "lie" else mounts)
    if settings()[location.setting].is_water and rng.random() < 0.5:
        on = "boat"
    holding = rng.choice(portable) if rng.random() < (0.9 if pose in {"hold", "drink"} else 0.25) else None
    return Figure("", appearance, pose, rng.choice([*expressions(), "calm", "calm", "happy"]), holding, on)


def _pixels(sketch: Sketch, width: int, height: int) -> NDArray[np.uint8]:
    image = render_sketch(sketch, width, height)
    assert image is not None
    return np.asarray(as_picture(image))


def _emphasis(sketch: Sketch, width: int, height: int) -> NDArray[np.uint8]:
    """People and things count for more than their few pixels, and faces most."""
    emphasis = np.ones((height // CELL, width // CELL), np.uint8)
    projection = Projection(sketch.camera, width / CELL, height / CELL)
    for actor in sketch.actors:
        emphasise(emphasis, box_of(projection, actor), 3)
    for figure in sketch.figures:
        emphasise(emphasis, face_of(projection, figure), 8)
    return emphasis
