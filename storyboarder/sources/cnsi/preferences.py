"""Among the pictures that fit a panel's words, prefers those that obey its heading, and a face for a speech."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from storyboarder.analysis.cues import directions_in
from storyboarder.analysis.lexicon import first_names, people_words, roles
from storyboarder.board.frame import Background, Picture
from storyboarder.board.request import FrameRequest
from storyboarder.inference.vectors import Vectors
from storyboarder.library.surroundings import bundled_surroundings_probe
from storyboarder.sources.cnsi.search_words import asked_size
from storyboarder.story.headings import is_inside

_COST = 8.0  # In log-odds, for each preference that a picture plainly fails.
_DOUBTFUL, _PLAIN = 0.55, 0.85  # Between these probabilities, a picture comes to contradict the heading.
_UNREADABLE, _READABLE = 0.03, 0.09  # Between these heights, in picture widths, a face comes to carry a speech.
_FACE_SIZES = {"medium", "two-shot", "over the shoulder", "medium close-up", "close-up"}
_FACE_WORDS = {"face", "faces", "expression", "profile", "smile"}
_PRONOUNS = {"he", "she", "him", "they", "them"}
_END_OF_SUBJECT = re.compile(r"[,.;:!?(]| (?:[-–—]+|in|on|of|at|as|with|by|from|to|that|which) ", re.IGNORECASE)


@dataclass(frozen=True)
class Preferences:
    """What a panel would like of its picture, beyond its words. None leaves it open."""

    night: bool | None = None
    inside: bool | None = None
    face: bool = False


def preferences_of(request: FrameRequest) -> Preferences:
    """A search, by words or by example, is taken at its word, whatever the heading."""
    if request.like:
        return Preferences()
    if request.search.strip():
        return Preferences(face=is_close_on_a_person(request))
    night = {"day": False, "night": True}.get(request.scene.time or "")  # Dawn and dusk can pass for either.
    is_speech = _has_speaker(request) and asked_size(request) in {None, *_FACE_SIZES}
    return Preferences(night, is_inside(request.scene.slugline), is_speech or is_close_on_a_person(request))


def is_close_on_a_person(request: FrameRequest) -> bool:
    """Whether it asks for a close-up of someone, as "Close on Ines" does and "Close on Ines's key" does not."""
    if asked_size(request) not in {"close-up", "medium close-up"}:
        return False
    if not (text := request.search.strip() or request.beat.action):
        return _has_speaker(request)
    # The subject is at the start, as in "the old keeper's face" or "Ines smiles".
    subject = _END_OF_SUBJECT.split(directions_in(text).action, maxsplit=1)[0].split()[:4]
    for word in subject:
        plain = word.lower()
        if plain in _FACE_WORDS or plain in _PRONOUNS or plain in roles() or plain in people_words().relatives:
            return True
        if plain in first_names() and word[0].isupper():
            return True
    return len(subject) == 1 and (subject[0].istitle() or subject[0].lower() == "her")


def preference_costs(
    preferences: Sequence[Preferences], frames: Sequence[Background], pictures: Vectors, fits: Vectors, naming: Vectors
) -> Vectors:
    """(slots, candidates) costs. `naming` is 1 where a slot names a picture: a heading never leads away from those."""
    costs = np.zeros(fits.shape, np.float32)
    if all(wanted == Preferences() for wanted in preferences):
        return costs
    night, inside = bundled_surroundings_probe().surroundings(pictures)
    facelessness = np.interp([_largest_face(frame) for frame in frames], [_UNREADABLE, _READABLE], [1, 0])
    for slot, wanted in enumerate(preferences):
        eligible = naming[slot] if naming[slot].max() == 1 else fits[slot]
        if wanted.face:
            costs[slot] += _cost(facelessness, fits[slot])
        if wanted.inside is not None:
            costs[slot] += _cost(_contradiction(1 - inside if wanted.inside else inside), eligible)
        if wanted.night is not None:
            # Lamps and curtains hide the time of day, so a room is only half to blame.
            costs[slot] += _cost(_contradiction(1 - night if wanted.night else night) * (1 - inside / 2), eligible)
    return np.asarray(costs - costs.min(axis=1, keepdims=True))


def _cost(failures: NDArray[np.floating], eligible: Vectors) -> Vectors:
    """A picture that is not eligible pays as much as the worst, so that it never gains by the preference."""
    return np.asarray(_COST * np.maximum(failures, failures.max() * (1 - eligible)), np.float32)


def _has_speaker(request: FrameRequest) -> bool:
    return any(not speech.is_unseen for speech in request.beat.dialogue)


def _largest_face(frame: Background) -> float:
    """A picture whose faces are unknown has the benefit of the doubt."""
    if not isinstance(frame, Picture) or frame.faces is None:
        return _READABLE
    return frame.faces[0].height if frame.faces else 0


def _contradiction(probabilities: Vectors) -> Vectors:
    return np.asarray(np.interp(probabilities, [_DOUBTFUL, _PLAIN], [0, 1]), np.float32)
