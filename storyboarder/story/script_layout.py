"""Writes passages into a screenplay's text, leaving its headings, transitions and notes where they are."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from storyboarder.story.fountain import SAME_PANEL, beats_of
from storyboarder.story.markup import as_action, escaped
from storyboarder.story.model import Beat, Story
from storyboarder.story.passages import Passage, Slots, kept

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_NOTE_AT_END = re.compile(r" *\[\[[^\[\]\n]*\]\] *$", re.MULTILINE)
_LEADING_SPACE = re.compile(r"\A(?:\s*\n| +(?=\S)(?<!  ))")  # but not a line's indent


def layouts(story: Story, slots: Slots) -> Iterator[str]:
    """Texts that should read as these passages, the one that changes least first."""
    text = _rewritten(story, slots)
    yield text
    if not story.scenes and not story.title:  # too little may be left to tell it from prose
        yield f"FADE IN:\n\n{text}"


def alone(text: str, beat: Beat) -> str:
    """The beat as a paragraph: as it was written, unless that reads otherwise out of its place."""
    before = text[text.rfind("\n", 0, beat.start) + 1 : beat.start]
    written = (before if before.isspace() else "") + text[beat.start : beat.end]
    if beat.dialogue or [found.caption for found in beats_of(written)] == [beat.caption]:
        return written
    return _as_one(as_action(beat.action))


def joined(text: str, beats: Sequence[Beat]) -> str:
    """Text that reads as one beat with the words of them all."""
    parts = [alone(text, beat) for beat in beats]
    cues = {part.lstrip().partition("\n")[0] for part in parts}
    if not any(beat.dialogue for beat in beats):
        plain = " ".join(part.strip() for part in parts)
        if [found.caption for found in beats_of(plain)] == [" ".join(beat.action for beat in beats)]:
            return plain
    elif len(cues) == 1 and all(len(beat.dialogue) == 1 and not beat.action for beat in beats):
        return "\n".join([parts[0], *(part.lstrip().partition("\n")[2] for part in parts[1:])])
    return f"\n\n{SAME_PANEL}\n\n".join(parts)


def written_for(caption: str, speakers: Collection[str]) -> str:
    """A caption does not say whether "SUPER: Paris" is a speech, so only those who speak elsewhere get cues."""
    parts = []
    for line in caption.split("\n"):
        name, _, said = line.partition(": ")
        if name in speakers and said:
            forms = [f"{name}\n{escaped(said)}", f"@{name}\n{escaped(said)}"]
            readable = (form for form in forms if [len(beat.dialogue) for beat in beats_of(form)] == [1])
        else:
            readable = (form for form in [line] if " ".join(beat.action for beat in beats_of(form)) == line)
        parts.append(next(readable, as_action(line)))
    return "\n\n".join(parts)


def _rewritten(story: Story, slots: Slots) -> str:
    text = story.text
    # Beats that share a paragraph would be grouped anew, so each of them gets a paragraph of its own.
    paragraphs = [[beat] for beat in story.beats[:1]]
    for above, beat in pairwise(story.beats):
        if _BLANK_LINE.search(text, above.end, beat.start):
            paragraphs.append([])
        paragraphs[-1].append(beat)
    touched = [beat for shared in paragraphs if any(slots.get(b.id) != [kept(b)] for b in shared) for beat in shared]
    if not touched:
        return text

    pieces, position = [], 0
    for beat in touched:
        pieces.append(text[position : beat.start])
        position = beat.end
        for guest in slots.get(beat.id, []):
            pieces.append(_paragraph(text, guest))
            if guest.id == beat.id and (note := _NOTE_AT_END.match(text, position)):
                pieces[-1], position = pieces[-1] + note[0], note.end()
    pieces.append(text[position:])
    trimmed = (_LEADING_SPACE.sub("", piece).rstrip() for piece in pieces)
    return "\n\n".join(filter(None, trimmed)) + text[len(text.rstrip()) :]


def _paragraph(text: str, passage: Passage) -> str:
    return alone(text, passage.words) if isinstance(passage.words, Beat) else _as_one(passage.words)


def _as_one(written: str) -> str:
    """With whatever it takes to read as a single beat."""
    beats = beats_of(written)
    if not beats or any(beat.scene is not None for beat in beats):
        written = as_action(" ".join(written.split()))
        beats = beats_of(written)
    for above, beat in reversed(list(pairwise(beats))):
        gap = "\n\n" if _BLANK_LINE.search(written, above.end, beat.start) else " "
        written = f"{written[: above.end]}{gap}{SAME_PANEL}{written[above.end :]}"
    return written
