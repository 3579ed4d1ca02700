"""The paragraphs of a Word file, with as much of their formatting as tells what they are."""

import io
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from storyboarder.story.formats.limits import MAX_BYTES, MAX_DOCUMENT, damaged, too_big, too_long
from storyboarder.story.formats.safe_xml import parsed
from storyboarder.story.tidying import tidied

_KIND = "Word document"
_SYMBOLS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Tracked deletions, settings, furigana, and text boxes, which stand outside the flow and are stored twice.
_UNSEEN = {"del", "moveFrom", "pPr", "rPr", "rt", "txbxContent"}
_TAB, _SPACE = 720, 144  # twentieths of a point; a space of 12-point Courier
_DEEPEST_STYLE = 10


class WordParagraph(NamedTuple):
    text: str
    style: str  # its name, in lower case
    indent: int  # in twentieths of a point, typed tabs and spaces included
    is_centred: bool
    is_listed: bool


def paragraphs_of(data: bytes) -> list[WordParagraph]:
    document, sheet = _parts(data)
    styles = {style.get("styleId", ""): style for style in sheet.iterfind("style")}
    if sum(len(run.text or "") for run in document.iter("t")) > MAX_BYTES:
        raise too_long()
    return [_paragraph(element, styles) for element in _seen(document, {"p"})]


def _parts(data: bytes) -> tuple[Element, Element]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as package:
            links = _part(package, "_rels/.rels")
            (main,) = (link.get("Target", "") for link in links if link.get("Type", "").endswith("/officeDocument"))
            has_styles = "word/styles.xml" in package.namelist()
            document = _part(package, main.lstrip("/"))
            sheet = _part(package, "word/styles.xml") if has_styles else Element("styles")
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, OverflowError, RuntimeError, ValueError) as error:
        raise damaged(_KIND) from error
    if document.tag != "document":  # a workbook or slides
        raise damaged(_KIND)
    return document, sheet


def _part(package: zipfile.ZipFile, name: str) -> Element:
    """Without namespaces, of which Word has two sets."""
    entry = package.getinfo(name)
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # the others unpack without a limit
        raise damaged(_KIND)
    if entry.file_size > MAX_DOCUMENT:
        raise too_big()
    with package.open(entry) as packed:
        root = parsed(packed.read(entry.file_size + 1), _KIND)  # the size may be a lie
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.attrib.items()}
    return root


def _seen(root: Element, tags: set[str]) -> Iterator[Element]:
    """The outermost elements of these kinds that a reader sees, in order, through tables, links and insertions."""
    waiting = list(reversed(root))
    while waiting:
        element = waiting.pop()
        if element.tag in tags:
            yield element
        elif element.tag not in _UNSEEN:
            waiting += reversed(element)


def _paragraph(element: Element, styles: dict[str, Element]) -> WordParagraph:
    lineage: list[Element] = []
    parent = _setting([element], "pPr/pStyle")
    while parent in styles and len(lineage) < _DEEPEST_STYLE:
        lineage.append(styles[parent])
        parent = _setting(lineage[-1:], "basedOn")
    formats = [element, *lineage]
    text = tidied("".join(_run(run, lineage) for run in _seen(element, {"r"})))
    typed = text[: len(text) - len(text.lstrip())]
    left = _setting(formats, "pPr/ind", "left") or _setting(formats, "pPr/ind", "start") or ""
    return WordParagraph(
        text.strip(),
        (_setting(lineage[:1], "name") or "").lower(),
        (int(left[:6]) if left.isdecimal() else 0) + _TAB * typed.count("\t") + _SPACE * typed.count(" "),
        _setting(formats, "pPr/jc") == "center",
        _setting(formats, "pPr/numPr/numId") not in (None, "0"),
    )


def _run(run: Element, styles: Sequence[Element]) -> str:
    if _is_on([run, *styles], "rPr/vanish"):
        return ""
    text = "".join(_SYMBOLS.get(part.tag) or part.text or "" for part in _seen(run, {"t", *_SYMBOLS}))
    return text.upper() if _is_on([run, *styles], "rPr/caps") else text


def _setting(formats: Sequence[Element], path: str, attribute: str = "val") -> str | None:
    """From the first of them that sets it."""
    values = (found.get(attribute) for element in formats for found in element.iterfind(path))
    return next((value for value in values if value is not None), None)


def _is_on(formats: Sequence[Element], path: str) -> bool:
    switch = next((found for element in formats for found in element.iterfind(path)), None)
    return switch is not None and switch.get("val") not in ("0", "false", "off")
