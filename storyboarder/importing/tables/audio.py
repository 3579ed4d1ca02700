"""Divides a cell of audio into speeches, sounds and the words that no label explains."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from storyboarder.importing.tables.vocabulary import is_listed, term_key, word_lists
from storyboarder.story.model import Speech

_LABEL = re.compile(
    r"(?:^|(?<=[.!?…;\"”)\]] )|(?<= [/|+] )|(?<=[。！？]))[(\[]?"
    r"(?P<name>(?:(?i:dr|mr|mrs|ms)\. )?[^\W\d_](?:[\w'’&/#-]|\.(?! [^(])| (?=[\w#&])){0,30}?)"
    r"(?P<extension>(?: ?[(\[][^()\[\]]{0,60}[)\]]){0,2}) ?[:：](?!//|(?<=\d:)\d) ?"
)
_CUE = re.compile(r"(?P<name>[^\W\d_][\w'’.&/# -]{0,30}?)(?P<extension>(?: ?\([^()]{0,60}\)){0,2})")
_UNSEEN = re.compile(
    r"\b(?:V[./]? ?O|O[./]?S|O[./]?C|voice[- ]?over|off(?:[- ](?:screen|camera))?)\b\.?", re.IGNORECASE
)
_VOICE_AND_DASH = re.compile(r"^(V[./]?O\.? ?\d?|ANNCR|NARRATOR) ?[-–—] ")
_CONTINUED = re.compile(r"\bcont(?:['’]?d|inued)?\b\.?", re.IGNORECASE)
_ASIDE = re.compile(r"[(\[]([^()\[\]]{1,200})[)\]]")
_QUOTED = re.compile(r"[\"“„«「]([^\"“”„«»「」]*)[\"”“»」]")
_LONGEST_NAME = 4  # Words.


class Part(NamedTuple):
    """A stretch of an audio cell. Only a speech has a speaker."""

    kind: Literal["speech", "note", "unlabelled"]
    text: str
    speaker: str = ""
    is_unseen: bool = False

    @property
    def speech(self) -> Speech:
        return Speech(self.speaker, without_quotes(self.text), self.is_unseen)


def split_audio(cell: str, has_names: bool = True) -> list[Part]:
    """Without `has_names`, only a label in capitals is a speaker's, so that narration may say "Remember: ..."."""
    parts: list[Part] = []
    runs_on: list[list[str]] = []  # For each part, its lines.
    lines = [" ".join(line.split()) for line in cell.split("\n") if line.strip()]
    for index, line in enumerate(lines):
        awaits_words = bool(parts) and not any(runs_on[-1])
        is_cue_allowed = index + 1 < len(lines) and not awaits_words
        for part in _split_line(line, has_names, is_cue_allowed):
            last = parts[-1] if parts else None
            is_open = last and (last.kind != "note" or runs_on[-1][-1].endswith(":") or part.text[:1].islower())
            if part.kind == "unlabelled" and is_open:
                runs_on[-1].append(part.text)
            else:
                parts.append(part)
                runs_on.append([part.text])
    joined = (part._replace(text=" ".join(words).strip()) for part, words in zip(parts, runs_on, strict=True))
    return [piece for part in joined for piece in _without_sound_asides(part)]


def describes_sound(text: str) -> bool:
    """Guesses whether words with no label describe a sound, and are not spoken."""
    words = set(re.findall(r"\w+", text.lower()))
    is_addressed = bool(words & {"i", "you", "your", "we", "our"}) or text.endswith("?")
    return bool(_ASIDE.fullmatch(text)) or (bool(words & word_lists("cells")["noises"]) and not is_addressed)


def opens_with_quote(text: str) -> bool:
    return bool(_QUOTED.match(text))


def without_quotes(text: str) -> str:
    return found[1].strip() or text if (found := _QUOTED.fullmatch(text)) else text


def has_trade_label(cell: str) -> bool:
    """Whether it starts with a label such as VO or SFX, which only an audio column would."""
    label = _LABEL.match(cell)
    return label is not None and (_is_sound(label["name"]) or _speaker(label).is_unseen)


def starts_with_label(cell: str) -> bool:
    label = _LABEL.match(cell)
    return label is not None and _is_label(label, has_names=False)


def _split_line(line: str, has_names: bool, is_cue_allowed: bool) -> Iterator[Part]:
    line = _VOICE_AND_DASH.sub(r"\1: ", line)
    labels = [label for label in _LABEL.finditer(line) if _is_label(label, has_names)]
    # A bracketed sound in the middle of a speech is taken out later, so that the speech goes on after it.
    labels = [label for label in labels if not (label.start() and label[0][0] in "([")]
    opening = line[: labels[0].start()].strip() if labels else line
    if opening:
        cue = _CUE.fullmatch(opening) if is_cue_allowed and not labels else None
        if is_sound_cue(opening):
            yield Part("note", opening.rstrip(";"))
        elif cue and _is_name(cue["name"]) and (cue["name"].isupper() or is_listed(cue["name"], "voices")):
            yield _speaker(cue)
        else:
            yield Part("unlabelled", opening)
    for index, label in enumerate(labels):
        end = labels[index + 1].start() if index + 1 < len(labels) else len(line)
        words = line[label.end() : end].rstrip(" ;/|+")
        if _is_sound(label["name"]) or is_listed(label["name"], "directions"):
            note = (label[0] + words).strip()
            aside = _ASIDE.match(note)
            yield Part("note", aside[1] if aside else note)
            if aside and (rest := note[aside.end() :].strip()):
                yield Part("unlabelled", rest)
        else:
            speech = _speaker(label)
            words = words.removesuffix({"(": ")", "[": "]"}.get(label[0][0], ""))
            yield speech._replace(text=f"{speech.text} {words}".strip())


def _is_label(label: re.Match[str], has_names: bool) -> bool:
    name = label["name"]
    if _is_sound(name, wholly=True) or is_listed(name, "voices") or is_listed(name, "directions"):
        return True
    is_capitalised = all(not word[0].islower() for word in name.split())
    return _is_name(name) and (name.isupper() or (has_names and label.start() == 0 and is_capitalised))


def _is_name(name: str) -> bool:
    return len(name.split()) <= _LONGEST_NAME and not re.search(r"\w{4}\.$", name)


def _is_sound(label: str, wholly: bool = False) -> bool:
    """Unless it must be one `wholly`, a label such as "MUSIC UP" or "BG MUSIC" is a sound too."""
    words = term_key(label).split()
    return is_listed(label, "sounds") or (not wholly and bool(set(words) & word_lists("cells")["sounds"]))


def is_sound_cue(line: str) -> bool:
    """Such as "MUSIC swells" or "(Music up and under)", which have no colon."""
    first = re.match(r"[(\[]?(\w+)", line)
    is_marked = first is not None and (first[1].isupper() or bool(_ASIDE.fullmatch(line)))
    return first is not None and is_marked and is_listed(first[1], "sounds")


def _speaker(label: re.Match[str]) -> Part:
    """Returns a speech whose text is the label's directions, such as "(whispering)"."""
    name, extension = label["name"].strip(), label["extension"]
    is_voice = is_listed(name.rstrip("0123456789 #"), "voices")
    is_unseen = is_voice or bool(_UNSEEN.search(f"{name} {extension}"))
    if not is_voice:
        name = _UNSEEN.sub("", name).strip(" /-") or name
    directions = (_CONTINUED.sub("", _UNSEEN.sub("", aside)).strip(" ,;/") for aside in _ASIDE.findall(extension))
    return Part("speech", " ".join(f"({words})" for words in directions if words), name.upper(), is_unseen)


def _without_sound_asides(part: Part) -> Iterator[Part]:
    if part.kind == "note":
        yield part
        return
    sounds = {aside[0]: aside[1] for aside in _ASIDE.finditer(part.text) if is_sound_cue(aside[0])}
    words = " ".join(_ASIDE.sub(lambda aside: "" if aside[0] in sounds else aside[0], part.text).split())
    if words:
        yield part._replace(text=words)
    elif part.speaker:
        yield Part("note", part.speaker)
    yield from (Part("note", sound) for sound in sounds.values())
