"""What the installed fonts make of the user's letters: which they lack, and which they cannot tell apart."""

import unicodedata
from collections.abc import Iterable

from PySide6.QtGui import QColor, QGlyphRun

from storyboarder.export.job import Job
from storyboarder.painting.fonts import font
from storyboarder.render.text import wrap

_SCRIPTS = {"Cjk": "Chinese characters", "Hiragana": "Japanese kana", "Katakana": "Japanese kana", "Hangul": "Korean"}
_RADICALS = "".join(map(chr, range(0x2E80, 0x2FE0)))
# The initial, medial and final forms.
_ARABIC_FORMS = "".join(map(chr, [*range(0xFB50, 0xFC00), *range(0xFE80, 0xFEF5)]))


def warn_of_missing_fonts(job: Job, texts: Iterable[str]) -> None:
    missing = [letter for letter in _letters(texts) if any(0 in run.glyphIndexes() for run in _runs(letter))]
    if missing:
        # Punctuation comes with its script's font, and is named only if it is all that is missing.
        named = [letter for letter in missing if unicodedata.category(letter)[0] in "LS"] or missing
        job.warnings.append(
            f"No installed font covers {', '.join(dict.fromkeys(map(_script_of, named)))}, so boxes stand in the "
            "text; install one, such as Noto, and export again."
        )


def words_on_frames(job: Job) -> list[str]:
    return [job.board.paperwork.watermark, *(text for panel in job.board.panels for text in panel.frame.texts)]


def look_alikes(texts: Iterable[str]) -> dict[str, str]:
    """Characters that share a glyph with a letter of these texts, with that letter: the radical ⾬ for 雨."""
    letters, found = _letters(texts), {}
    for letter in letters:
        for run in _runs(letter) if letter >= "\u3400" else ():
            glyphs = run.rawFont().glyphIndexesForString(_RADICALS)
            if (glyph := run.glyphIndexes()[0]) and glyph in glyphs:
                found[_RADICALS[glyphs.index(glyph)]] = letter
    for form in _ARABIC_FORMS:
        if len(letter := unicodedata.normalize("NFKC", form)) == 1:
            found[form] = letter
    return {other: found[other] for other in found.keys() - letters}


def _letters(texts: Iterable[str]) -> list[str]:
    found = {letter for text in texts if not text.isascii() for letter in text}
    return sorted(letter for letter in found if unicodedata.category(letter)[0] in "LNPS")


def _runs(letter: str) -> list[QGlyphRun]:
    return [run for line in wrap(letter, font(20), QColor(), 100) for run in line.layout.glyphRuns()]


def _script_of(letter: str) -> str:
    """Python knows no scripts, but a letter's name starts with its own."""
    if not unicodedata.category(letter).startswith("L"):
        return "emoji" if letter >= "\U0001f000" else "some symbols"
    name = unicodedata.name(letter, "some-letters").split()[0].split("-")[0].title()
    return _SCRIPTS.get(name, name)
