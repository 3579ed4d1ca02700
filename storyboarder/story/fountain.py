"""Makes scenes and beats of a screenplay's elements."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from storyboarder.story.cues import is_unseen
from storyboarder.story.elements import Element, Kind, find_body_elements
from storyboarder.story.markup import ASIDE, MARK, mask_marks, remove_masks
from storyboarder.story.model import Beat, Scene, Speech, Story, new_id
from storyboarder.story.prose import find_sentences, has_words

SAME_PANEL = "[[same panel]]"  # It is a note, so other Fountain apps pass over it.
_WORDS_A_BEAT = 30  # Longer action is cut into several beats.
_LONGEST_SENTENCE = 36  # Words. A slightly long beat is better than a cut in mid-sentence.
_CENTRED = re.compile(r"[\s\0]*>.*<[\s\0]*")
_IDEOGRAPH = re.compile(r"[\u3040-\u9fff]")
_CLAUSE_END = re.compile(r"(?:[,;:]| --?)\s+(?=\S)|[—，、；]\s*(?=\S)|\n\s*(?=[-A-Z])")


def build_story(text: str, elements: Sequence[Element]) -> Story:
    """Returns the screenplay's story. Its scenes and beats have fresh ids."""
    title = ""
    scenes: list[Scene] = []
    beats: list[Beat] = []
    for element in elements:
        scene = len(scenes) - 1 if scenes else None
        if element.kind is Kind.TITLE:
            title = element.name
        elif element.kind is Kind.HEADING:
            scenes.append(Scene(new_id(), element.name, element.scene_number))
        elif element.kind is Kind.SPEECH:
            speech = Speech(element.name, element.words, is_unseen(element.lines[0].words))
            beats.append(Beat(new_id(), element.lines[0].start, element.lines[-1].end, "", (speech,), scene))
        elif element.kind is Kind.ACTION:
            shots = (shot for shot in _cut_action(element) if has_words(shot[2]))
            is_centred = all(_CENTRED.fullmatch(line.written) for line in element.lines)
            beats += (Beat(new_id(), start, end, words, (), scene, is_centred) for start, end, words in shots)
    return Story(text, "auto", title, tuple(scenes), _join_same_panels(text, beats))


def parse_beats(stretch: str) -> tuple[Beat, ...]:
    """Returns the beats that this text would give in the middle of a script."""
    return build_story(stretch, find_body_elements(stretch)).beats


def _join_same_panels(text: str, beats: Sequence[Beat]) -> tuple[Beat, ...]:
    panels = [[beat] for beat in beats[:1]]
    for above, beat in pairwise(beats):
        if above.scene != beat.scene or SAME_PANEL not in text[above.end : beat.start].lower():
            panels.append([])
        panels[-1].append(beat)
    return tuple(_combine(parts) if len(parts) > 1 else parts[0] for parts in panels)


def _combine(parts: Sequence[Beat]) -> Beat:
    action = " ".join(part.action for part in parts if part.action)
    dialogue, is_centred = tuple(s for p in parts for s in p.dialogue), all(part.is_centred for part in parts)
    return replace(parts[0], end=parts[-1].end, action=action, dialogue=dialogue, is_centred=is_centred)


def _cut_action(action: Element) -> Iterator[tuple[int, int, str]]:
    """Yields the start, end and words of each beat in a paragraph of action."""
    lines, whole = action.lines, action.words
    start = lines[0].start
    if _count_words(whole) <= _WORDS_A_BEAT:
        yield start, lines[-1].end, whole
        return
    below = ("\n".ljust(line.start - above.end, ASIDE) + line.written for above, line in pairwise(lines))
    masked = mask_marks(lines[0].written + "".join(below))
    indices = [index for index, character in enumerate(masked) if character not in (ASIDE, MARK)]
    shown = masked.replace(ASIDE, "").replace(MARK, "")
    reached = 0
    for left, right in pairwise(_find_cuts(shown)):
        piece = shown[left:right]
        first = indices[right - len(piece.lstrip())]
        last = indices[left + len(piece.rstrip()) - 1] + 1
        while first > reached and masked[first - 1] == MARK:
            first -= 1
        while masked[last : last + 1] == MARK:
            last += 1
        reached = last
        yield start + first, start + last, remove_masks(piece)


def _find_cuts(paragraph: str) -> list[int]:
    """Returns where each beat starts, and the end. The beats are as few as will do, and of about one length."""
    starts = [0]
    for sentence in find_sentences(paragraph, 0, len(paragraph)):
        if has_words(sentence.text):
            starts.append(sentence.start)
        if _count_words(sentence.text) > _LONGEST_SENTENCE:
            starts += (sentence.start + clause.end() for clause in _CLAUSE_END.finditer(sentence.text))
    left = _count_words(paragraph)
    cuts, held = [0], 0.0
    for start, end in pairwise([*starts, len(paragraph)]):
        length = _count_words(paragraph[start:end])
        even = left / max(1, math.ceil(left / _WORDS_A_BEAT))
        if held and length and (held + length > _WORDS_A_BEAT or held + length / 2 > even):
            cuts.append(start)
            left, held = left - held, 0
        held += length
    return [*cuts, len(paragraph)]


def _count_words(words: str) -> float:
    """Two Chinese or Japanese characters count as one word."""
    return len(words.split()) + (0 if words.isascii() else len(_IDEOGRAPH.findall(words)) / 2)
