"""A made-up library whose right answers are known: six places, each with the same five shots."""

import numpy as np

from storyboarder.board.frame import Picture
from storyboarder.board.request import FrameRequest
from storyboarder.inference.vectors import unit
from storyboarder.library.search import PictureIndex
from storyboarder.sources.cnsi.background_queries import BackgroundQueries
from storyboarder.sources.cnsi.retriever import Ranking, Retriever
from storyboarder.sources.cnsi.scores import Cosine
from storyboarder.story.model import Beat

PLACES = ["beach", "town", "farm", "wood", "ship", "cave"]
SHOTS = ["wide", "walk", "face", "meal", "door"]
rng = np.random.default_rng(0)
MEANINGS = dict(zip([*PLACES, *SHOTS], unit(rng.normal(size=(11, 768))), strict=True))
PICTURES = {
    f"{place} {shot}": unit(MEANINGS[place] + 0.3 * MEANINGS[shot] + 0.7 * unit(rng.normal(size=768)))
    for place in PLACES
    for shot in SHOTS
} | {f"other {number}": unit(rng.normal(size=768)) for number in range(300)}
UNRELATED = unit(rng.normal(size=(1000, 768)))
NOTHING = np.linalg.svd(list(PICTURES.values()))[2][-1]  # What any other word means. No picture shows it.


class Words:
    def __init__(self):
        self.asked = []

    def encode(self, texts):
        self.asked += texts
        return unit(np.array([sum(MEANINGS.get(word, 1e-3 * NOTHING) for word in text.split()) for text in texts]))


class Unchanged:
    def queries(self, passage, coherence):
        return passage[:-1]


def picture(name):
    return Picture("library", name)


def request(text, scene=None, **fields):
    return FrameRequest(Beat("", 0, 0, text, scene=scene), **fields)


def locked(text, frame):
    return request(text, wanted=False, held=frame, is_locked=True)


def propose(
    requests, continuity=0.5, pictures=PICTURES, words=None, background_queries=UNRELATED, groups=None, **options
):
    index = PictureIndex([picture(name) for name in pictures], np.array(list(pictures.values()), np.float32), groups)
    parts = (
        words or Words(),
        Unchanged(),
        Cosine(),
        BackgroundQueries(background_queries, UNRELATED),
        Ranking(continuity),
    )
    source = Retriever(lambda: index, *parts, **options)
    return [[found.background.key for found in result.alternatives] for result in source.retrieve(requests, 4).results]
