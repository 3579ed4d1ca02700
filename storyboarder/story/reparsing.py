"""Reads an edited text by parsing only the paragraphs around the edit, with the result that a full parse would give."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from storyboarder.story.model import Beat, Story
from storyboarder.story.parsing import has_heading, parse

_OPENING = 4  # This many paragraphs of prose settle its title. In a script, the first heading does.
_BONEYARD = re.compile(r"/\*|\*/")
# A cue or a transition can turn prose into a script from any distance. This matches all of them, and a little more.
_SCRIPT_SIGN = re.compile(
    r"\n[^a-z\n(\[/@>]*+(?:(?:[(\[/@>].*)?(?<!\n)\n[^\S\n]*\S|>)|TO[*_]*:|FADE|CUT|DISSOLVE|\[\[|/\*"
)


class ReparseResult(NamedTuple):
    """The edited story, and how much of it was taken over from the old one without being parsed again."""

    story: Story
    head: int  # This many beats at its start are the old story's.
    tail: int  # So are this many at its end. Those between have fresh ids.


def reparse(story: Story, text: str) -> ReparseResult:
    return _reparse_locally(story, text) or ReparseResult(parse(text, story.split), 0, 0)


def _reparse_locally(story: Story, text: str) -> ReparseResult | None:
    """An empty line ends every element, so a stretch between two reads the same wherever it stands.

    The stretch takes in an untouched paragraph on either side, which keeps a `[[same panel]]` inside it. It is parsed
    between the story's opening and its last line, since those decide the title and whether this is a script.
    """
    old, beats = story.text, story.beats
    scened = bisect_left(beats, 0, key=lambda beat: -1 if beat.scene is None else 0) if story.scenes else 0
    opening = _nth(_paragraphs(story, range(scened, len(beats))), 1 if story.scenes else _OPENING)
    if opening is None:
        return None
    same = _common_length(old, text, lambda a, b, n: a[:n] == b[:n])
    same_end = _common_length(old[same:], text[same:], lambda a, b, n: a[len(a) - n :] == b[len(b) - n :])
    above = range(bisect_left(beats, same, key=lambda beat: beat.start) - 1, opening.beat_index - 1, -1)
    first = _nth(_paragraphs(story, above), 2) or _Paragraph(0, 0)
    after = bisect_left(beats, len(old) - same_end, key=lambda beat: beat.start)
    below = _paragraphs(story, range(max(after, opening.beat_index), len(beats)))
    untouched = (paragraph for paragraph in below if paragraph.start - 2 >= len(old) - same_end)
    last = _nth(untouched, 2 if first.start else _OPENING) or _Paragraph(len(beats), len(old))

    growth = len(text) - len(old)
    before, stretch = old[first.start : last.start], text[first.start : last.start + growth]
    prefix = old[: opening.start] if first.start else ""
    is_last = last.beat_index == len(beats)
    abridged = prefix + stretch + ("" if is_last or story.scenes else text.rstrip().rpartition("\n")[2])
    if _BONEYARD.search(f"{before} {stretch}"):
        return None
    part = parse(abridged, story.split)
    if (first.start and part.title != story.title) or not _is_same_kind(story, text, before, part):
        return None
    # Scenes are counted up to and with the heading above each paragraph.
    in_prefix, in_head = (_count_scenes_to(story, p.beat_index) if first.start else 0 for p in (opening, first))
    inside = (beat for beat in part.beats if len(prefix) <= beat.start < len(prefix) + len(stretch))
    scenes = (
        *story.scenes[:in_head],
        *part.scenes[in_prefix:],
        *story.scenes[_count_scenes_to(story, last.beat_index) :],
    )
    fresh = (
        *beats[: first.beat_index],
        *_shift_beats(inside, first.start - len(prefix), in_head - in_prefix),
        *_shift_beats(beats[last.beat_index :], growth, len(scenes) - len(story.scenes)),
    )
    return ReparseResult(
        Story(text, story.split, part.title, scenes, fresh), first.beat_index, len(beats) - last.beat_index
    )


class _Paragraph(NamedTuple):
    """A paragraph that opens with a beat, and its offset in the text."""

    beat_index: int  # The beat that opens it.
    start: int


def _paragraphs(story: Story, indices: range) -> Iterator[_Paragraph]:
    """Yields the paragraphs that open with one of these beats and stand under an empty line."""
    for beat_index in indices:
        start = story.beats[beat_index].start
        line = story.text.rfind("\n", 0, start) + 1
        if story.text.endswith("\n\n", 0, line) and not story.text[line:start].strip():
            yield _Paragraph(beat_index, line)


def _nth(paragraphs: Iterator[_Paragraph], n: int) -> _Paragraph | None:
    return next(islice(paragraphs, n - 1, None), None)


def _common_length(one: str, other: str, agree: Callable[[str, str, int], bool]) -> int:
    sizes = range(1, min(len(one), len(other)) + 1)
    return bisect_left(sizes, True, key=lambda size: not agree(one, other, size))


def _is_same_kind(story: Story, text: str, before: str, abridged: Story) -> bool:
    """Whether the old text, the new one and its abridgement are surely all scripts, or surely all prose."""
    if story.split != "auto":
        return True
    if story.scenes:
        return any(map(str.isupper, abridged.headings)) or has_heading(abridged.text)
    return not (abridged.scenes or _SCRIPT_SIGN.search(f"\n{before}") or _SCRIPT_SIGN.search(f"\n{text}"))


def _count_scenes_to(story: Story, beat_index: int) -> int:
    if beat_index == len(story.beats):
        return len(story.scenes)
    scene = story.beats[beat_index].scene
    return 0 if scene is None else scene + 1


def _shift_beats(beats: Iterable[Beat], letters: int, scenes: int) -> list[Beat]:
    return [
        Beat(
            b.id,
            b.start + letters,
            b.end + letters,
            b.action,
            b.dialogue,
            None if b.scene is None else b.scene + scenes,
            b.is_centred,
        )
        for b in beats
    ]
