"""Final Draft's .fdx."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from storyboarder.story.formats.limits import damaged
from storyboarder.story.formats.safe_xml import parsed
from storyboarder.story.formats.screenplay import Paragraph, Role, fountain, role_named
from storyboarder.story.tidying import tidied

_KIND = "Final Draft script"
_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*>")  # the encoding that it names is not always the one it was saved in


def text_of(xml: str) -> str:
    root = parsed(_DECLARATION.sub("", xml).encode(), _KIND)
    if root.tag != "FinalDraft":
        raise damaged(_KIND)
    # Only these: notes, summaries, headers and omitted scenes hold paragraphs too.
    body = [paragraph for element in root.iterfind("Content/Paragraph") for paragraph in _paragraphs(element)]
    return fountain(body, [_text(element) for element in root.iterfind("TitlePage/Content/Paragraph")])


def _paragraphs(element: Element) -> Iterator[Paragraph]:
    yield _paragraph(element)
    cues = 0
    for side in map(_paragraph, element.iterfind("DualDialogue/Paragraph")):
        cues += side.role is Role.CUE
        yield side._replace(role=Role.SECOND_CUE) if side.role is Role.CUE and cues > 1 else side


def _paragraph(element: Element) -> Paragraph:
    role = role_named(element.get("Type", ""))
    if role is Role.ACTION and element.get("Alignment") == "Center":
        role = Role.CENTRED
    return Paragraph(role, _text(element), element.get("Number", ""))


def _text(paragraph: Element) -> str:
    return tidied("".join(run.text or "" for run in paragraph.iterfind("Text")))
