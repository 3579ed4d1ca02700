"""Divides an action paragraph into moments: the runs of sentences that one frame can show."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from storyboarder.analysis.beats import CameraCue
from storyboarder.analysis.clause import Clause
from storyboarder.analysis.cues import directions_in
from storyboarder.analysis.meanings import meaning_of
from storyboarder.analysis.scene import posture_of
from storyboarder.analysis.words import REFLEXIVES
from storyboarder.story.prose import find_sentences

Sentences = Sequence[Sequence[Clause]]
_SENTENCES_A_MOMENT = 2  # Past two moments, a paragraph gets no more than one for every so many sentences.
_MOST_MOMENTS = 4


class _Event(NamedTuple):
    """A posture that someone takes, a contact that they make, or something that they do with a thing."""

    who: str  # It is empty for a pronoun.
    kind: str
    is_a_posture: bool = False


def cued_parts(text: str) -> list[str]:
    """Each camera cue starts a part, unless the part before it is only a cue too, as in "LOW ANGLE. CLOSE ON Ann"."""
    if directions_in(text).cue == CameraCue():
        return [text]
    parts = [""]
    for sentence in (span.text for span in find_sentences(text, 0, len(text))):
        cue = directions_in(sentence).cue
        is_new_shot = bool(cue.size or cue.angle) and len(directions_in(parts[-1]).action.split()) > 2
        if is_new_shot and directions_in(sentence).action and len(parts) < _MOST_MOMENTS:
            parts.append("")
        parts[-1] = f"{parts[-1]} {sentence}".strip()
    return parts if len(parts) > 1 else [text]


def moments_in(sentences: Sentences) -> list[Sentences]:
    """A new one starts at an event that cannot share a frame with those before it. Description starts none."""
    starts: list[int] = []
    so_far: list[_Event] = []
    for index, events in enumerate(map(_events_in, sentences)):
        if any(_clashes(event, earlier) for event in events for earlier in so_far):
            starts.append(index)
            so_far = []
        so_far += events
    most = min(_MOST_MOMENTS, max(2, len(sentences) // _SENTENCES_A_MOMENT))
    if len(starts) >= most:  # Those that are kept are evenly spread.
        starts = [starts[n * (len(starts) + 1) // most - 1] for n in range(1, most)]
    return [sentences[start:end] for start, end in pairwise([0, *starts, len(sentences)])]


def _clashes(one: _Event, other: _Event) -> bool:
    """Two people can take two postures in one frame, but one person cannot."""
    may_be_the_same = not (one.who and other.who) or one.who == other.who
    return one.kind != other.kind and (may_be_the_same or not (one.is_a_posture and other.is_a_posture))


def _events_in(sentence: Sequence[Clause]) -> list[_Event]:
    events = []
    for clause in sentence:
        is_of_people = not clause.subjects or any(noun.is_person for noun in clause.subjects)
        if clause.is_unreal or clause.is_denied or not is_of_people:
            continue
        meaning, who = meaning_of(clause), next((noun.name or noun.role for noun in clause.subjects), "").lower()
        if meaning.contact and any(noun.is_person and noun.pronoun not in REFLEXIVES for noun in clause.objects):
            events.append(_Event(who, meaning.contact))
        elif meaning.acts & {"give", "throw"} or meaning.pose == "aim":
            events.append(_Event(who, "hands"))
        elif (pose := meaning.attitude or meaning.pose) and (pose == "stand" or posture_of(pose) != "standing"):
            events.append(_Event(who, posture_of(pose), is_a_posture=True))
    return events
