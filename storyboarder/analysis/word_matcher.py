"""Lands wording that the lexicon lacks on the nearest setting or prop, through the text encoder."""

from collections.abc import Callable

import numpy as np

from storyboarder.analysis.lexicon import people_words
from storyboarder.analysis.word_lists import listed
from storyboarder.analysis.word_vectors import word_vectors
from storyboarder.cartoon import world
from storyboarder.cartoon.world import Setting
from storyboarder.inference.vectors import TextEncoder, Vectors, unit

_LEAST_FOR_A_SCENE = 0.3  # This is in standard deviations.
_NOT_THINGS = (
    "time, idea, trip, moment, thing, way, feeling, plan, event, view, end, surprise, sound, story, problem, face, "
    "hand, hair, side, corner, middle, air, ground, sky, wall, floor, shadow, light, colour, picture, show, game, "
    "display, building, device, holiday, work, conversation, lot, hour, year, place, room, water, weather, wind, "
    "smile, ceremony, music, name"
)
_NOT_ACTIONS = "is, has, seems, wants, knows, likes, begins, becomes, gets, tries, needs, feels, keeps, uses, lives"


def _thing(noun: str) -> str:
    return f"a photo of a {noun}."


def _action(verb: str) -> str:
    return f"a photo of a person who {verb}."


def choices() -> dict[str, dict[str, str]]:
    """For each question, the texts to compare with, and the answer that each gives; empty for "none of them"."""
    abstract = dict.fromkeys(map(_thing, listed(_NOT_THINGS)), "")
    places = {_thing(word): name for name, setting in world.settings().items() for word in setting.words[:4]}
    things = {_thing(name): name for name in world.props()}
    # The poses are only a baseline for `scene`. The retriever also uses all these texts as background queries.
    verbs = {_action(f"{verb}s"): name for name, pose in world.poses().items() for verb in listed(pose.words)[:4]}
    return {
        "scene": {setting.description: name for name, setting in world.settings().items()} | places,
        "place": abstract | dict.fromkeys(things, "") | places,
        "prop": abstract | dict.fromkeys(places, "") | things,
        "person": abstract
        | dict.fromkeys([*places, *things], "")
        | dict.fromkeys(map(_thing, people_words().typical), "person"),
        "pose": dict.fromkeys(map(_action, listed(_NOT_ACTIONS)), "") | verbs,
    }


class WordMatcher:
    """Compares a word's vector with those of the known words, and answers only if one is close."""

    def __init__(self, texts: TextEncoder):
        self._texts = texts
        self._options = {
            question: (list(answers.values()), np.stack(list(map(self._vector, answers))))
            for question, answers in choices().items()
        }
        # Some descriptions of scenes are near every text, so each is measured against its usual score.
        others = np.vstack([self._options[question][1] for question in ("prop", "pose")])
        self._usual = others @ self._options["scene"][1].T

    def scene(self, text: str, fits: Callable[[Setting], bool]) -> str:
        """The setting that a whole sentence suggests, if it suggests one."""
        names, vectors = self._options["scene"]
        scores = (vectors @ self._vector(text) - self._usual.mean(axis=0)) / self._usual.std(axis=0)
        fitting = (name for name, setting in world.settings().items() if fits(setting))
        score, best = max((float(scores[np.equal(names, name)].mean()), name) for name in fitting)
        return best if score >= _LEAST_FOR_A_SCENE else ""

    def is_person(self, noun: str) -> bool:
        return bool(self._ask("person", _thing(noun), 0.3))

    def place(self, noun: str) -> str:
        return self._ask("place", _thing(noun), 0.42)

    def prop(self, noun: str) -> str:
        return self._ask("prop", _thing(noun), 0.45)

    def _vector(self, text: str) -> Vectors:
        bundled = word_vectors().get(text)
        return self._texts.encode([text])[0] if bundled is None else bundled

    def _ask(self, question: str, text: str, least: float) -> str:
        answers, vectors = self._options[question]
        centre = vectors.mean(axis=0)  # All texts are much alike until what they share is taken off.
        likeness = unit(vectors - centre) @ unit(self._vector(text) - centre)
        return answers[likeness.argmax()] if likeness.max() >= least else ""
