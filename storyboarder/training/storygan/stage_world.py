"""Endless five-frame stories, painted by the stage."""

import random
import zlib
from dataclasses import replace
from typing import get_args

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF

from storyboarder.render.pixels import as_picture
from storyboarder.render.sketch import Backdrops, render_sketch
from storyboarder.render.sketch.players import box_of
from storyboarder.sources.storygan.facts import facts_of, sentence_vectors, vocabulary
from storyboarder.sources.storygan.setups import HELD, MOUNTS, SEATED, SEATS, THINGS, Setup, Size, settled
from storyboarder.stage.actors import head_of
from storyboarder.stage.lens import Lens
from storyboarder.stage.sketch import Age, Build, Figure, Hair, Hat, Look, Outfit, Sketch, Time, Weather
from storyboarder.stage.wardrobe import TOPS, dress
from storyboarder.stage.world import expressions, poses, settings
from storyboarder.training.storygan.staging import COINS, staged
from storyboarder.training.storygan.stories import CELL, Language, Story

_SIZES: dict[Size, int] = {"establishing": 1, "wide": 5, "full": 5, "medium": 5, "close-up": 4}
_COMMON_POSES = ["stand", "stand", "walk", "walk", "run", "talk", "talk", "hold", "hold", "hold", "sit", "sit"]


class StageWorld:
    """An eighth of all possible frames are kept for measuring: `held_out` stories have only those, the rest none."""

    length = 5
    count = None

    def __init__(self, seed: int = 0, held_out: bool = False):
        self._seed, self._held_out = seed, held_out
        self._backdrops: Backdrops = {}
        words = vocabulary()
        self.language = Language("stage", sum(map(len, words.values())), words, COINS)

    def story(self, number: int, size: tuple[int, int]) -> Story:
        chance, words = random.Random(f"{self._seed} {self._held_out} {number}"), self.language.vocabulary
        setups = self._setups(chance)
        coins = [[chance.random() < 0.5 for _ in range(COINS)] for _ in setups]
        sketches = [staged(setup, *tossed) for setup, tossed in zip(setups, coins, strict=True)]
        values = [[words[name].index(facts[name]) for name in words] for facts in map(facts_of, setups)]
        return Story(
            sentence_vectors(setups, words),
            np.stack([self._pixels(sketch, *size) for sketch in sketches]),
            np.stack([_emphasis(sketch, *size) for sketch in sketches]),
            np.hstack([values, coins]).astype(np.int64),
        )

    def _pixels(self, sketch: Sketch, width: int, height: int) -> NDArray[np.uint8]:
        is_common = sketch.weather == "clear" and sketch.camera.size != "insert"  # 2,000 of those: 300 MB
        image = render_sketch(sketch, width, height, self._backdrops if is_common else None)
        assert image is not None
        return np.asarray(as_picture(image))

    def _setups(self, chance: random.Random) -> list[Setup]:
        place, cast = _place(chance), [_look(chance), _look(chance)]
        setups: list[Setup] = []
        while len(setups) < self.length:
            if chance.random() < 0.25:
                moved = _place(chance)
                place = chance.choice([moved, replace(place, setting=moved.setting), replace(place, time=moved.time)])
            if chance.random() < 0.12:
                cast[chance.randrange(2)] = _look(chance)
            shots = iter(lambda: settled(_shot(place, cast, chance)), None)  # noqa: B023 (used at once)
            setups.append(next(shot for shot in shots if _is_held_out(shot) == self._held_out))
        return setups


def _is_held_out(setup: Setup) -> bool:
    return zlib.crc32(" ".join(facts_of(setup).values()).encode()) % 8 == 0


def _place(chance: random.Random) -> Setup:
    (weather,) = chance.choices(get_args(Weather), [14, 1, 2, 1, 1, 1])
    (time,) = chance.choices(get_args(Time), [2, 4, 2, 3])
    return Setup(chance.choice(sorted(settings())), time, weather)


def _look(chance: random.Random) -> Look:
    (age,) = chance.choices(get_args(Age), [2, 5, 1])
    look = replace(dress(str(chance.random()), chance.choice(get_args(Build)), age), top=chance.choice(TOPS))
    # The user can give anyone anything.
    rare = {"hair": get_args(Hair), "outfit": get_args(Outfit), "hat": get_args(Hat), "glasses": (True,)}
    return replace(look, **{trait: chance.choice(values) for trait, values in rare.items() if chance.random() < 0.13})


def _shot(place: Setup, cast: list[Look], chance: random.Random) -> Setup:
    (shown,) = chance.choices([(), (0,), (1,), (0, 1)], [3, 6, 4, 6])
    left, right = (_figure(look, place, chance) if side in shown else None for side, look in enumerate(cast))
    if left and right and chance.random() < 0.3:
        right = replace(left, look=right.look)
    sizes: list[Size] = chance.choices(list(_SIZES), list(_SIZES.values())) if shown else list(_SIZES)[:4]
    thing = chance.choice(THINGS) if chance.random() < 0.65 else None
    return replace(place, size=chance.choice(sizes), left=left, right=right, thing=thing)


def _figure(look: Look, place: Setup, chance: random.Random) -> Figure:
    pose = chance.choice([*poses(), *_COMMON_POSES])
    on = None
    if pose in SEATED and (pose in {"sit", "work"} or chance.random() < 0.2):
        on = chance.choice([settings()[place.setting].seat, *SEATS[:1], chance.choice(SEATS)])
    elif mounts := [mount for mount, needed in MOUNTS.items() if needed == pose]:
        on = chance.choice([*mounts, None] if pose == "lie" else mounts)
    if settings()[place.setting].is_water and chance.random() < 0.5:
        on = "boat"
    holding = chance.choice([*HELD.get(pose, ()), None])
    return Figure("", look, pose, chance.choice([*expressions(), "calm", "calm", "happy"]), holding, on)


def _emphasis(sketch: Sketch, width: int, height: int) -> NDArray[np.uint8]:
    """People and things count for more than their few pixels, and faces most."""
    emphasis = np.ones((height // CELL, width // CELL), np.uint8)
    lens = Lens(sketch.camera, width / CELL, height / CELL)
    boxes = [(box_of(lens, actor), 3) for actor in sketch.actors]
    for figure in sketch.figures:
        (x, y), reach = lens.project(head_of(figure)), 0.13 * lens.pixels_a_metre(0)
        boxes.append((QRectF(x - reach, y - reach, 2 * reach, 2 * reach), 6 if reach > 3 else 10))
    for box, weight in boxes:
        cells = box.toAlignedRect()
        emphasis[max(0, cells.top()) : max(0, cells.bottom() + 1), max(0, cells.left()) : max(0, cells.right() + 1)] = (
            weight
        )
    return emphasis
