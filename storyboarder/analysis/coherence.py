"""The coherence vector for a passage, or the reason that there is none."""

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING

from storyboarder.analysis.entities import coherence_vector, entity_grid
from storyboarder.errors import StoryboarderError
from storyboarder.inference import english
from storyboarder.inference.vectors import Vectors

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

_WITHOUT = "Drafting without the coherence vector"
_MOST_KEPT = 256  # Parsed sentences.


def coherence_of(sentences: Sequence[str]) -> tuple[Vectors, str | None]:
    """(64,), and a notice if it is zeros because the passage could not be parsed."""
    if not english.is_english(" ".join(sentences)):
        return coherence_vector([]), f"{_WITHOUT}: the story is not in English."
    try:
        pipeline = english.load()
    except StoryboarderError as error:
        return coherence_vector([]), f"{_WITHOUT}: {error}"
    return coherence_vector(entity_grid(_parse(pipeline, sentences)).values()), None


def _parse(pipeline: "Language", sentences: Sequence[str]) -> list["Doc"]:
    """Those that are new are parsed together, which takes half the time of parsing each alone."""
    parsed = _parsed_by(pipeline)
    if len(parsed) > _MOST_KEPT:
        parsed.clear()
    new = [sentence for sentence in sentences if sentence not in parsed]
    parsed.update(zip(new, pipeline.pipe(sentence[: english.LONGEST] for sentence in new), strict=True))
    return [parsed[sentence] for sentence in sentences]


@functools.lru_cache(maxsize=1)
def _parsed_by(pipeline: "Language") -> dict[str, "Doc"]:
    return {}
