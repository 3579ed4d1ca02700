"""Boards such as a user might train on: three people in four places, in the stage's grey look, with captions.

Each place has three camera set-ups. The validation and test boards have wordings of their own, and put people in places
where training never has them.
"""

import random
from dataclasses import replace
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import ImageOps

from storyboarder.board import story_edits
from storyboarder.board.model import Board
from storyboarder.board.recipes import StageRecipe
from storyboarder.board.source_info import SKETCH
from storyboarder.painting.pixels import as_picture
from storyboarder.render.panels import render_panel
from storyboarder.stage.appearance import Appearance
from storyboarder.stage.camera import Camera
from storyboarder.stage.staging import Actor, Blocking, ShotSize, Staging
from storyboarder.storage.media import MediaStore
from storyboarder.story.model import Story

Split = Literal["training", "validation", "test"]

PEOPLE = {
    "Mara": Appearance("woman", hair="long", hair_colour="#16120f", outfit="dress", top="#f4f1ea"),
    "Otto": Appearance(
        "man", "elder", hair="bald", outfit="coat", top="#17181c", hat="brimmed", beard=True, physique="heavy"
    ),
    "Felix": Appearance("man", "teenager", hair="curly", hair_colour="#e6d39a", outfit="t-shirt", top="#7d8794"),
}
CASTS = [cast for count in (1, 2) for cast in combinations(PEOPLE, count)]
# In each list of wordings, the last is the test's, the one before it is validation's, and the rest are training's.
PLACES = {
    "kitchen": [
        "in the kitchen",
        "in a kitchen",
        "inside the kitchen",
        "by the kitchen sink",
        "at home in the kitchen",
    ],
    "forest": ["in the forest", "in a forest", "among the trees", "on a forest path", "deep in the woods"],
    "street": ["in the street", "on a street", "on the city street", "at the street corner", "on a road in town"],
    "library": ["in the library", "in a library", "among the books", "by the bookshelves", "at the public library"],
}
ACTIONS = {
    "stand": ["standing", "waiting", "standing there", "standing still"],
    "wave": ["waving", "waving hello", "waving a hand", "waving goodbye"],
    "cheer": ["cheering", "celebrating", "cheering loudly", "cheering with joy"],
    "point": ["pointing", "pointing at something", "pointing ahead", "pointing the way"],
    "arms folded": ["folding their arms", "crossing their arms", "keeping their arms folded", "sulking, arms crossed"],
}
SIZES: dict[ShotSize, list[str]] = {
    "wide": ["wide shot", "long shot", "wide view", "wide angle"],
    "medium": ["medium shot", "mid shot", "medium view", "medium angle"],
    "close-up": ["close-up", "close shot", "close view", "tight close-up"],
}
SENTENCES = [
    "{size}: {who} {be} {doing} {where}",
    "{where}, {who} {be} {doing}, {size}",
    "{size} of {who} {doing} {where}",
    "{who}, {doing} {where} ({size})",
    "now {who} {be} {doing} {where}, in a {size}",
    "here {be} {who} {where}, {doing}, seen in a {size}",
    "we cut to a {size} {where} and find {who} {doing}",
]
CAMERAS = {
    "wide": Camera((0.9, 1.5, 3.6), (0, 0.98, 0), 30),
    "medium": Camera((-0.7, 1.5, 2.3), (0, 1.38, 0), 36),
    "close-up": Camera((0.4, 1.55, 1.9), (0, 1.52, 0), 52),
}
HELD_OUT = {
    "training": [],
    "validation": [("kitchen", ("Mara", "Felix")), ("street", ("Otto",))],
    "test": [
        ("kitchen", ("Otto",)),
        ("forest", ("Mara",)),
        ("street", ("Otto", "Felix")),
        ("library", ("Mara", "Otto")),
    ],
}
_BOARDS_AND_PANELS = {"training": (20, 25), "validation": (20, 5), "test": (40, 5)}


class Facts(NamedTuple):
    """What a frame shows."""

    place: str
    cast: tuple[str, ...]
    action: str
    size: ShotSize


class Shot(NamedTuple):
    """A panel, with the truth about it."""

    facts: Facts
    caption: str
    names_place: bool  # If not, the place is that of the shot before.
    recipe: StageRecipe


def sequences(split: Split) -> list[list[Shot]]:
    """Each board's shots. A scene's first caption names its place, and so do half of the others."""
    rng, (boards, panels) = random.Random(split), _BOARDS_AND_PANELS[split]
    found: list[list[Shot]] = [[] for _ in range(boards)]
    for shots in found:
        place = ""
        for _ in range(panels):
            if moves := not place or rng.random() < 0.2:
                place = rng.choice([other for other in PLACES if other != place])
            facts = Facts(place, _cast_in(place, split, rng), rng.choice(list(ACTIONS)), rng.choice(list(SIZES)))
            names_place = moves or rng.random() < 0.5
            shots.append(Shot(facts, _caption(facts, names_place, split, rng), names_place, staged(facts, rng)))
    return found


def staged(facts: Facts, rng: random.Random) -> StageRecipe:
    """No caption says just where people stand or which way they turn, so no two frames are the same."""
    marks = [0.0] if len(facts.cast) == 1 else [-0.36, 0.36]
    actors = tuple(
        Actor(
            name,
            PEOPLE[name],
            (x + rng.uniform(-0.03, 0.03), 0, 0),
            yaw=-50 * x + rng.uniform(-12, 12),
            gesture=None if facts.action == "stand" else facts.action,
        )
        for name, x in zip(facts.cast, marks, strict=True)
    )
    staging = Staging(Blocking(facts.place, actors=actors), CAMERAS[facts.size])
    return StageRecipe(SKETCH.name, staging, facts.size, "eye")


def board_of(shots: list[Shot]) -> Board:
    blank = Board(Story(split="lines"), source=SKETCH.name, look="grey")
    board = story_edits.set_text(blank, "\n".join(shot.caption for shot in shots))
    panels = (panel.with_background(shot.recipe) for panel, shot in zip(board.panels, shots, strict=True))
    return replace(board, panels=tuple(panels))


def true_frames(shots: list[Shot], size: tuple[int, int]) -> NDArray[np.uint8]:
    """(shots, height, width, 3), as training sees them."""
    board = board_of(shots)
    pictures = (as_picture(render_panel(board, panel, MediaStore(), 2 * size[0], moment=0)) for panel in board.panels)
    return np.stack([np.asarray(ImageOps.fit(picture, size)) for picture in pictures])


def _cast_in(place: str, split: Split, rng: random.Random) -> tuple[str, ...]:
    """Half of the time it is one that is kept for this split, if the place has one."""
    kept = [cast for where, cast in HELD_OUT[split] if where == place]
    trained = [cast for cast in CASTS if not any((place, cast) in pairs for pairs in HELD_OUT.values())]
    return rng.choice(kept if kept and rng.random() < 0.5 else trained)


def _caption(facts: Facts, names_place: bool, split: Split, rng: random.Random) -> str:
    def worded(wordings: list[str]) -> str:
        return rng.choice({"training": wordings[:-2], "validation": wordings[-2:-1], "test": wordings[-1:]}[split])

    words = worded(SENTENCES).format(
        who=" and ".join(rng.sample(facts.cast, len(facts.cast))),
        be="is" if len(facts.cast) == 1 else "are",
        doing=worded(ACTIONS[facts.action]),
        where=worded(PLACES[facts.place]) if names_place else "",
        size=worded(SIZES[facts.size]),
    )
    words = " ".join(words.split()).replace(" ,", ",").lstrip(", ")
    return f"{words[0].upper()}{words[1:]}."
