"""A story's text from a file, however it was saved. The content decides the format, not the name."""

import re
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from storyboarder.errors import StoryboarderError, reason
from storyboarder.story.formats.limits import MAX_BYTES, MAX_DOCUMENT, Unreadable, too_big, too_long
from storyboarder.story.tidying import tidied

SUFFIXES = (".txt", ".md", ".markdown", ".fountain", ".spmd", ".fdx", ".docx", ".pdf")
_OTHER_DOCUMENTS = (b"{\\rtf", b"\xd0\xcf\x11\xe0", b"SQLite format")
_XML = re.compile(r"\s*<(?:\?xml|FinalDraft|!DOCTYPE FinalDraft)")


def read_file(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return read_stream(file, str(path))
    except OSError as error:
        raise StoryboarderError(f"Cannot read {path} ({reason(error)}); check the name and try again.") from error


def read_stream(stream: BinaryIO, name: str) -> str:
    try:
        text = _text(stream.read(MAX_DOCUMENT + 1))
        if len(text.encode()) > MAX_BYTES:
            raise too_long()
    except Unreadable as error:
        raise StoryboarderError(f"{name} {error}") from error
    return text


def _text(data: bytes) -> str:
    """Each format's reader is imported when it is needed, so that the window opens without them."""
    if len(data) > MAX_DOCUMENT:
        raise too_big()
    if data[:1024].lstrip(b"\xef\xbb\xbf \r\n").startswith(b"%PDF"):
        from storyboarder.story.formats import pdf

        return pdf.text_of(data)
    if data.startswith(b"PK\x03\x04"):
        from storyboarder.story.formats import docx

        return docx.text_of(data)
    is_xml = _XML.match(data[:200].replace(b"\0", b"").decode("ascii", "ignore"))
    if len(data) > 2 * MAX_BYTES and not is_xml:  # even as UTF-16
        raise too_long()
    text = None if data.startswith(_OTHER_DOCUMENTS) else _decoded(data)
    if text is None or "\0" in text or (is_xml and "<FinalDraft" not in text):
        raise Unreadable("is not plain text, .fdx, .docx or PDF; save the story as one of those and open that.")
    if is_xml:
        from storyboarder.story.formats import fdx

        return fdx.text_of(tidied(text))
    return tidied(text)


def _decoded(data: bytes) -> str | None:
    if data.count(0) <= len(data) // 50:  # a stray one is dropped, but UTF-16 is full of them
        with suppress(UnicodeDecodeError):
            return data.replace(b"\0", b"").decode("utf-8")
    if b"\0" not in data and sum(byte > 127 for byte in data) < 8:  # too few odd bytes to tell an encoding by
        with suppress(UnicodeDecodeError):
            return data.decode("cp1252")
    import charset_normalizer

    matches = list(charset_normalizer.from_bytes(data))
    if not matches:
        return None
    # Western text fits several code pages equally well, and Windows-1252 is the one that people use.
    equals = (m for m in matches if m.chaos <= matches[0].chaos and m.coherence >= matches[0].coherence - 0.1)
    return str(next((match for match in equals if "cp1252" in match.could_be_from_charset), matches[0]))
