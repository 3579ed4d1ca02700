"""Word's .docx: prose, or a screenplay laid out by styles, by indents or by blank lines."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from storyboarder.story.formats.docx_paragraphs import WordParagraph, paragraphs_of
from storyboarder.story.formats.screenplay import Paragraph, Role, fountain, is_cue, is_heading, role_named, title_block
from storyboarder.story.prose import is_finished

_CHAPTER = re.compile(r"heading \d|subtitle")
_INDENT = 500  # twentieths of a point; a third of an inch
_SPACED = 0.15  # of its paragraphs have an empty one under them, in a document typed as on a typewriter
_LONGEST_TITLE_PAGE = 12  # paragraphs


def text_of(data: bytes) -> str:
    paragraphs = paragraphs_of(data)
    roles = {role_named(style) for style in {paragraph.style for paragraph in paragraphs if paragraph.text}}
    if {Role.CUE, Role.DIALOGUE} <= roles:
        size = _title_page(paragraphs)
        return fountain([_typed(paragraph) for paragraph in paragraphs[size:]], [p.text for p in paragraphs[:size]])
    if size := _title_page(paragraphs):
        return title_block([paragraph.text for paragraph in paragraphs[:size]]) + _as_typed(paragraphs[size:])
    return _as_typed(paragraphs)


def _title_page(paragraphs: Sequence[WordParagraph]) -> int:
    """How many paragraphs it takes: the few above a screenplay's start, if they open centred or as a title."""

    def is_front(paragraph: WordParagraph) -> bool:
        opens = is_heading(paragraph.text) or paragraph.text.upper().startswith(("FADE", "OVER BLACK"))
        return not opens and role_named(paragraph.style) is Role.ACTION

    front = list(takewhile(is_front, paragraphs))
    said = [paragraph for paragraph in front if paragraph.text]
    if len(front) == len(paragraphs) or not 0 < len(said) <= _LONGEST_TITLE_PAGE:
        return 0
    if not (said[0].is_centred or said[0].style == "title"):
        return 0
    # Action may come before the first heading, and it is written in sentences.
    return len(list(takewhile(lambda p: p.is_centred or p.style == "title" or not is_finished(p.text), front)))


def _typed(paragraph: WordParagraph) -> Paragraph:
    role = Role.OUTLINE if _is_chapter(paragraph) else role_named(paragraph.style)
    return Paragraph(Role.CENTRED if role is Role.ACTION and paragraph.is_centred else role, paragraph.text)


def _as_typed(paragraphs: Sequence[WordParagraph]) -> str:
    """The text as its writer would have typed it with no formatting to lean on, and so as Fountain if it is one."""
    said = [paragraph for paragraph in paragraphs if paragraph.text]
    gaps = [not below.text for paragraph, below in pairwise(paragraphs) if paragraph.text]
    spaced = sum(gaps) > _SPACED * len(said)
    margin = min((paragraph.indent for paragraph in said), default=0)

    def is_set_in(paragraph: WordParagraph) -> bool:
        return paragraph.is_centred or paragraph.indent > margin + _INDENT

    indented = any(is_set_in(a) and is_set_in(b) and is_cue(a.text) for a, b in pairwise(said))
    text, speaking = [], False
    for (above, below), gap in zip(pairwise(said), gaps, strict=False):
        cue = is_cue(above.text) and not _is_chapter(above) and (is_set_in(above) or not indented)
        if gap and not (cue and indented and is_set_in(below) and not below.text.isupper()):
            speaking = False
        elif cue or (speaking and (above.text.endswith(")") or below.text.startswith("("))):
            speaking = is_set_in(below) or not indented
        else:
            speaking = speaking and (is_set_in(below) and not is_cue(below.text) if indented else spaced)
        in_list = above.is_listed and below.is_listed
        in_paragraph = spaced and not gap and above.indent == below.indent and above.style == below.style
        text += [_marked(above), "\n" if speaking or in_list or in_paragraph else "\n\n"]
    return "".join([*text, *map(_marked, said[-1:]), "\n"])


def _marked(paragraph: WordParagraph) -> str:
    line = " ".join(paragraph.text.split())
    if paragraph.style == "title":
        return f"Title: {line}"
    if role_named(paragraph.style) is Role.HEADING:
        return line if is_heading(line) else f".{line.upper()}"
    if _is_chapter(paragraph):
        return f"## {line}"
    return f"- {line}" if paragraph.is_listed and not is_heading(line) else paragraph.text


def _is_chapter(paragraph: WordParagraph) -> bool:
    return bool(_CHAPTER.fullmatch(paragraph.style)) and not is_heading(paragraph.text)
