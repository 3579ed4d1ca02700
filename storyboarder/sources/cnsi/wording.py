"""The words that a panel's frame is sought by."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from storyboarder.sources import Brief
from storyboarder.sources.sketch.lexicon import first_names, roles
from storyboarder.sources.sketch.names import likely_build

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

_SLUG = re.compile(r"(?:(?:INT|EXT|EST|I|E)\b[./ ]*)+", re.IGNORECASE)
_NO_TIME = re.compile(r"\b(continuous|(moments )?later|same( time)?|cont'd)\b|#\S+#", re.IGNORECASE)
_SEXES = {"he": "man", "him": "man", "she": "woman", "her": "woman"}


def sought_by(brief: Brief) -> str:
    """The user's own words; or else the action, or who speaks, with the scene's place and time. Never what is said."""
    if brief.search.strip():
        return brief.search
    seen = [speech.speaker for speech in brief.beat.dialogue if not speech.is_unseen]
    action = brief.beat.action or (f"Close on a {_speaker(seen[0])} talking." if seen else "")
    return " ".join(filter(None, [action, _place(brief.heading)])) or brief.beat.caption


def _speaker(name: str) -> str:
    return next((word for word in reversed(name.lower().split()) if word in roles()), None) or likely_build(name)


def _place(heading: str) -> str:
    slug = _SLUG.match(heading)
    parts = re.split(r"\s[-–—]+\s", _NO_TIME.sub("", heading[slug.end() if slug else 0 :]) + " ")
    return ", ".join(filter(None, (part.strip(" -").lower() for part in parts)))


def resolved(sentences: Sequence["Doc"]) -> list[str]:
    """Names and pronouns as things that a picture can show: "She climbs it" as "a woman climbs the lighthouse"."""
    latest: dict[str, str] = {}  # by "man", "woman" and "it"
    return ["".join(_plain(token, latest) for token in sentence).strip() for sentence in sentences]


def _plain(token: "Token", latest: dict[str, str]) -> str:
    word, meaning = token.lower_, None
    if word in _SEXES and token.dep_ != "poss":
        meaning = f"a {latest.get(_SEXES[word], _SEXES[word])}"
    elif word == "it" and token.dep_ in {"dobj", "pobj"} and "it" in latest:
        meaning = f"the {latest['it']}"
    elif token.pos_ == "PROPN" and word in first_names() and token.dep_ not in {"appos", "compound"}:
        meaning = f"a {latest.get(first_names()[word], first_names()[word])}"
    elif word in roles():
        latest[roles()[word].get("build", "")] = word
    elif token.tag_ == "NN" and token.dep_ in {"dobj", "pobj", "nsubj"}:
        latest["it"] = word
    return (meaning or token.text) + token.whitespace_
