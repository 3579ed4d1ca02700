"""Rewrites what Piper would misread in a line, as an actor would say it."""

import re

_CURRENCIES = {"$": "dollar", "£": "pound", "€": "euro"}
_PRICE = re.compile(r"([$£€])(\d+(?:,\d{3})*)(?:\.(\d\d)\b(?! [mb]illion)|(\.\d+))?( (?:thousand|[mb]illion))?")
_RULES = (
    (r"[\[\]*_\x00-\x1f\ud800-\udfff]", " "),  # Piper reads text in double square brackets as phonemes.
    (r" ?(?:\.{2,}|…|--+)", ", "),  # It would join the words on either side.
    (r"(?i)\b(mrs?|ms|dr|prof)\.", r"\1"),  # It would end the sentence there.
    (r"(?i)\b(\d\d?):00(?= ?[ap]\.?m\b)", r"\1"),
    (r"\b(\d\d?):00\b", r"\1 o'clock"),
    (r"\b(19)([1-9]\d)\b(?![,.]\d| dollars| pounds| euros)", r"\1 \2"),
    (r"\bIT\b", "it"),
)


def as_said(text: str) -> str:
    if text.isupper() and " " in text:  # Some words in capitals would be spelled out.
        text = text.lower()
    text = _PRICE.sub(_price, text)
    for pattern, replacement in _RULES:
        text = re.sub(pattern, replacement, text)
    return " ".join(text.split()).strip(", ")


def _price(match: re.Match[str]) -> str:
    sign, whole, cents, fraction, scale = match.groups("")
    amount = whole + fraction + scale
    return f"{amount} {_CURRENCIES[sign]}{'' if amount == '1' else 's'} {cents.lstrip('0')}".rstrip()
