"""Divides an action paragraph into moments: the runs of sentences that one frame can show."""

from collections.abc import Sequence
from itertools import pairwise

from storyboarder.analysis.beats import CameraCue
from storyboarder.analysis.clause import Clause
from storyboarder.analysis.cues import directions_in
from storyboarder.analysis.meanings import meaning_of
from storyboarder.analysis.scene import posture_of
from storyboarder.story.prose import find_sentences

Sentences = Sequence[Sequence[Clause]]
_SENTENCES_A_MOMENT = 2  # Past two moments, a paragraph gets no more than one for every so many sentences.
_MOST_MOMENTS = 4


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
    """A new one starts wherever people do something of another kind. Description stays with the event before it."""
    starts, so_far = [], frozenset[str]()
    for index, kinds in enumerate(map(_events_in, sentences)):
        if kinds and so_far and not kinds <= so_far:
            starts.append(index)
            so_far = frozenset()
        so_far |= kinds
    most = min(_MOST_MOMENTS, max(2, len(sentences) // _SENTENCES_A_MOMENT))
    if len(starts) >= most:  # Those that are kept are evenly spread.
        starts = [starts[n * (len(starts) + 1) // most - 1] for n in range(1, most)]
    return [sentences[start:end] for start, end in pairwise([0, *starts, len(sentences)])]


def _events_in(sentence: Sequence[Clause]) -> frozenset[str]:
    """The postures that people take in it, and their contacts and dealings with things."""
    kinds = set()
    for clause in sentence:
        is_of_people = not clause.subjects or any(noun.is_person for noun in clause.subjects)
        if clause.is_unreal or clause.is_denied or not is_of_people:
            continue
        meaning = meaning_of(clause)
        if meaning.contact and any(noun.is_person for noun in clause.objects):
            kinds.add(meaning.contact)
        elif meaning.acts & {"give", "throw"} or meaning.pose == "aim":
            kinds.add("hands")
        elif (pose := meaning.attitude or meaning.pose) and (pose == "stand" or posture_of(pose) != "standing"):
            kinds.add(posture_of(pose))
    return frozenset(kinds)
