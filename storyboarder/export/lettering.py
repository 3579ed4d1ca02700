"""Finds the letters that no installed font can draw."""

import unicodedata
from collections.abc import Iterable

from PySide6.QtGui import QColor

from storyboarder.export.job import Job
from storyboarder.render.fonts import font
from storyboarder.render.text import wrap

_SCRIPTS = {"Cjk": "Chinese characters", "Hiragana": "Japanese kana", "Katakana": "Japanese kana", "Hangul": "Korean"}


def warn_of_missing_fonts(job: Job, texts: Iterable[str]) -> None:
    letters = {letter for text in texts if not text.isascii() for letter in text}
    missing = [letter for letter in sorted(letters) if unicodedata.category(letter)[0] in "LNPS" and _is_box(letter)]
    if missing:
        # Punctuation comes with its script's font, and is named only if it is all that is missing.
        named = [letter for letter in missing if unicodedata.category(letter)[0] in "LS"] or missing
        job.warnings.append(
            f"No installed font covers {', '.join(dict.fromkeys(map(_script_of, named)))}, so boxes stand in the "
            "text; install one, such as Noto, and export again."
        )


def _is_box(letter: str) -> bool:
    lines = wrap(letter, font(20), QColor(), 100)
    return any(0 in run.glyphIndexes() for line in lines for run in line.layout.glyphRuns())


def _script_of(letter: str) -> str:
    """Python knows no scripts, but a letter's name starts with its own."""
    if not unicodedata.category(letter).startswith("L"):
        return "emoji" if letter >= "\U0001f000" else "some symbols"
    name = unicodedata.name(letter, "some-letters").split()[0].split("-")[0].title()
    return _SCRIPTS.get(name, name)
